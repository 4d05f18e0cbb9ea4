//! What a fight costs one team, and the word for that.

use super::Matchup;
use super::odds::Odds;
use crate::terms::{TeamId, words};

/// The shares of its health that a team takes in damage, from which a fight is medium and hard.
pub const HURT: [f64; 2] = [0.2, 0.45];
/// The chances of a death or a defeat, from which it is hard and deadly.
pub const RISK: [f64; 2] = [0.03, 0.15];

words! {
    pub enum Difficulty { Easy, Medium, Hard, Deadly }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cost {
    /// The damage that it takes, as a share of its health. With healing that may be more than all.
    pub hurt: f64,
    /// The chance of a death, or that of not winning if that is greater.
    pub risk: f64,
}

impl Cost {
    pub fn new(hurt: f64, any_death: f64, win: f64) -> Self {
        Self { hurt, risk: any_death.max(1.0 - win) }
    }

    pub fn difficulty(self) -> Difficulty {
        match self {
            _ if self.risk >= RISK[1] => Difficulty::Deadly,
            _ if self.risk >= RISK[0] || self.hurt >= HURT[1] => Difficulty::Hard,
            _ if self.hurt >= HURT[0] => Difficulty::Medium,
            _ => Difficulty::Easy,
        }
    }

    /// The same on a smooth scale: easy is from 0 to 1, and deadly from 3 on.
    pub fn severity(self) -> f64 {
        let by_hurt = [(0.0, 0.0), (HURT[0], 1.0), (HURT[1], 2.0), (1.0, 2.7)];
        let by_risk = [(0.0, 0.0), (RISK[0], 2.0), (RISK[1], 3.0), (0.6, 4.0), (1.0, 6.0)];
        along(&by_hurt, self.hurt).max(along(&by_risk, self.risk))
    }
}

/// The height of the line through some points, which is level after the last.
fn along(points: &[(f64, f64)], at: f64) -> f64 {
    let rise = |pair: &[(f64, f64)]| {
        let [(from, low), (to, high)] = [pair[0], pair[1]];
        (high - low) * ((at - from) / (to - from)).clamp(0.0, 1.0)
    };
    points.windows(2).map(rise).sum()
}

/// Means for a battle. Scenery and the summoned are no loss, and do not count.
#[derive(Clone, Copy, Default)]
pub struct Side {
    /// Both are shares of all its health.
    pub hurt: f64,
    pub health: f64,
    pub deaths: f64,
}

pub struct Sides {
    pub own: Side,
    pub enemies: Side,
}

impl Sides {
    pub fn of(matchup: Matchup, odds: &Odds, team: TeamId) -> Self {
        let cast = odds.cast(matchup.compiled);
        let (fights, name) = (Vec::from_iter(matchup.fights()), &matchup.compiled.team(team).name);
        let (mut sides, mut wholes) = ([Side::default(); 2], [0.0; 2]);
        for ((at, id), its) in cast.into_iter().zip(&odds.combatants) {
            let (compiled, start) = (fights[at], fights[at].blank.one(id));
            let is_past =
                at == 0 && matchup.is_at_a_pause() && !compiled.members[id.index()].travels;
            if is_past || !compiled.profile(id).comes_of_its_own_accord() {
                continue;
            }
            // Whoever is not reached in a series has all its health left.
            let fight = odds.series.iter().flat_map(|it| &it.fights).find(|it| it.at == at);
            let reached = fight.map_or(1.0, |fight| fight.reached.value);
            let whole = if reached > 0.0 { its.max_health } else { start.max_health.into() };
            let side = usize::from(compiled.team(start.team).name != *name);
            wholes[side] += whole;
            sides[side].hurt += its.doings.taken;
            sides[side].health += its.health * reached + whole * (1.0 - reached);
            sides[side].deaths += its.death.value;
        }
        let [own, enemies] = [0, 1].map(|at| {
            let (Side { hurt, health, deaths }, whole) = (sides[at], wholes[at].max(1.0));
            Side { hurt: hurt / whole, health: health / whole, deaths }
        });
        Self { own, enemies }
    }
}

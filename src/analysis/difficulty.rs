//! What a fight costs one team, and the difficulty that this amounts to.

use super::Matchup;
use super::estimate::Estimate;
use super::odds::Odds;
use crate::terms::{TeamId, words};

/// The values of `FightCost::hurt` at which a fight becomes medium and hard.
pub const HURT_THRESHOLDS: [f64; 2] = [0.2, 0.45];
/// The values of `FightCost::risk` at which a fight becomes hard and deadly.
pub const RISK_THRESHOLDS: [f64; 2] = [0.03, 0.15];

words! {
    pub enum Difficulty { Easy, Medium, Hard, Deadly }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct FightCost {
    /// The damage taken, as a fraction of the team's health. With healing it can exceed 1.
    pub hurt: f64,
    /// The greater of the chance of a death and the chance of not winning.
    pub risk: f64,
}

impl FightCost {
    /// The cost at the best ends of the confidence intervals, as measured, and at the worst ends.
    pub fn range(hurt: Estimate, any_death: Estimate, win: Estimate) -> [Self; 3] {
        let cost = |hurt, any_death: f64, win: f64| Self { hurt, risk: any_death.max(1.0 - win) };
        [
            cost(hurt.low, any_death.low, win.high),
            cost(hurt.value, any_death.value, win.value),
            cost(hurt.high, any_death.high, win.low),
        ]
    }

    pub fn difficulty(self) -> Difficulty {
        if self.risk >= RISK_THRESHOLDS[1] {
            Difficulty::Deadly
        } else if self.risk >= RISK_THRESHOLDS[0] || self.hurt >= HURT_THRESHOLDS[1] {
            Difficulty::Hard
        } else if self.hurt >= HURT_THRESHOLDS[0] {
            Difficulty::Medium
        } else {
            Difficulty::Easy
        }
    }

    /// The difficulty on a continuous scale: easy is 0 to 1, and deadly is 3 or more.
    pub fn severity(self) -> f64 {
        let ([medium, hard], [risky, deadly]) = (HURT_THRESHOLDS, RISK_THRESHOLDS);
        let by_hurt = [(0.0, 0.0), (medium, 1.0), (hard, 2.0), (1.0, 2.7)];
        let by_risk = [(0.0, 0.0), (risky, 2.0), (deadly, 3.0), (0.6, 4.0), (1.0, 6.0)];
        interpolate(&by_hurt, self.hurt).max(interpolate(&by_risk, self.risk))
    }
}

/// The piecewise linear function through `points`, which is flat after the last.
fn interpolate(points: &[(f64, f64)], x: f64) -> f64 {
    let rise = |pair: &[(f64, f64)]| {
        let [(x0, y0), (x1, y1)] = [pair[0], pair[1]];
        (y1 - y0) * ((x - x0) / (x1 - x0)).clamp(0.0, 1.0)
    };
    points.windows(2).map(rise).sum()
}

/// One side's means per battle. Scenery and summoned creatures are no loss, and do not count.
#[derive(Clone, Copy, Default)]
pub struct SideStats {
    /// The damage taken, as a fraction of the side's total health.
    pub hurt: f64,
    /// The health left, as a fraction of the side's total health.
    pub health: f64,
    pub deaths: f64,
}

/// The stats of `team`, and of all its enemies together.
pub fn side_stats(matchup: Matchup, odds: &Odds, team: TeamId) -> [SideStats; 2] {
    let (fights, name) = (Vec::from_iter(matchup.fights()), &matchup.compiled.team(team).name);
    let (mut sides, mut totals) = ([SideStats::default(); 2], [0.0; 2]);
    let ids = odds.combatant_ids(matchup.compiled);
    for ((index, id), combatant) in ids.into_iter().zip(&odds.combatants) {
        let (compiled, initial) = (fights[index], fights[index].base_state.combatant(id));
        let is_left_behind = index == 0
            && matchup.is_between_fights()
            && !compiled.instances[id.index()].is_in_party;
        if is_left_behind
            || index == 0 && matchup.has_left(id)
            || !compiled.template(id).is_regular()
        {
            continue;
        }
        // A combatant whose fight is not reached keeps all its health.
        let fight = odds.series.iter().flat_map(|it| &it.fights).find(|it| it.index == index);
        let reached = fight.map_or(1.0, |fight| fight.reached.value);
        let max_health =
            if reached > 0.0 { combatant.max_health } else { initial.max_health.into() };
        let side = usize::from(compiled.team(initial.team).name != *name);
        totals[side] += max_health;
        sides[side].hurt += combatant.stats.taken;
        sides[side].health += combatant.health * reached + max_health * (1.0 - reached);
        sides[side].deaths += combatant.death.value;
    }
    for (side, total) in sides.iter_mut().zip(totals) {
        side.hurt /= total.max(1.0);
        side.health /= total.max(1.0);
    }
    sides
}

//! The odds of a series: who is in it, and how each fight is entered and left.

use std::collections::HashMap;

use super::Matchup;
use super::estimate::Estimate;
use crate::battle::compiled::{Supply, SupplyKind};
use crate::battle::{CompiledScenario, View};
use crate::terms::{CombatantId, TeamId};

#[derive(Clone, Debug, PartialEq)]
pub struct SeriesOdds {
    pub cast: Cast,
    /// Those that are still to be fought.
    pub fights: Vec<FightOdds>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FightOdds {
    /// Its place among the fights of the matchup.
    pub at: usize,
    pub reached: Estimate,
    /// It, and all before it.
    pub won: Estimate,
    /// `None` if it is never reached.
    pub if_reached: Option<IfReached>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IfReached {
    pub won: Estimate,
    /// A traveller is dead when it is over.
    pub any_death: Estimate,
    pub turns: f64,
    pub entered_with: Stock,
}

/// What the travellers have. It is also summed over battles.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stock {
    /// A share of all their health.
    pub health: f64,
    /// The mean share that is left of each resource; 1 if they have none.
    pub resources: f64,
    /// For each of `resources()`: how much is left, and how much there is when rested.
    pub each: Vec<[f64; 2]>,
}

/// What can run out, of each traveller.
pub fn resources(compiled: &CompiledScenario) -> impl Iterator<Item = (CombatantId, &Supply)> {
    compiled.travellers().flat_map(|id| {
        let supplies = compiled.profile(id).supplies.iter();
        supplies.filter(|it| it.kind == SupplyKind::Resource).map(move |supply| (id, supply))
    })
}

impl Stock {
    /// `None` in a single fight. What the dead have counts for nothing.
    pub(super) fn of(view: View) -> Option<Self> {
        view.compiled.in_series.as_ref()?;
        let travellers = view.compiled.travellers().map(|id| view.state.one(id));
        let fighters =
            travellers.filter(|one| !one.gone && !view.compiled.profile(one.id).is_scenery);
        let health = fighters.clone().map(|one| f64::from(one.health)).sum::<f64>();
        let most = fighters.map(|one| f64::from(one.max_health)).sum::<f64>();
        let each = resources(view.compiled).map(|(id, supply)| {
            let is_alive = view.state.one(id).is_alive();
            let left = if is_alive { view.without_effects(id, supply.value) } else { 0 };
            [left, view.when_rested(id, supply.value)].map(f64::from)
        });
        let each: Vec<_> = each.collect();
        let shares = each.iter().filter(|it| it[1] > 0.0).map(|it| (it[0] / it[1]).clamp(0.0, 1.0));
        let resources = match shares.clone().count() {
            0 => 1.0,
            count => shares.sum::<f64>() / count as f64,
        };
        Some(Self { health: health / most.max(1.0), resources, each })
    }

    pub(super) fn add(&mut self, other: &Self, weight: f64) {
        self.health += other.health * weight;
        self.resources += other.resources * weight;
        self.each.resize(self.each.len().max(other.each.len()), [0.0; 2]);
        for (sum, term) in self.each.as_flattened_mut().iter_mut().zip(other.each.as_flattened()) {
            *sum += term * weight;
        }
    }
}

/// Everyone in a series, each once, and each team once. Those of its first fight keep their ids.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Cast {
    /// Each is given by the place of the first fight that it is in, and its id there.
    pub teams: Vec<(usize, TeamId)>,
    pub combatants: Vec<(usize, CombatantId)>,
    /// For each fight, the places in the cast of its teams and of its combatants.
    pub(super) teams_of: Vec<Vec<usize>>,
    pub(super) combatants_of: Vec<Vec<usize>>,
}

impl Cast {
    pub(super) fn of(matchup: Matchup) -> Self {
        let (mut cast, mut teams) = (Self::default(), HashMap::new());
        for (at, compiled) in matchup.fights().enumerate() {
            let own = compiled.team_ids().map(|team| {
                *teams.entry(compiled.team(team).name.to_lowercase()).or_insert_with(|| {
                    cast.teams.push((at, team));
                    cast.teams.len() - 1
                })
            });
            cast.teams_of.push(own.collect());
            let pause = at.checked_sub(1).map(|last| &matchup.ahead[last].pause);
            let own = compiled.blank.ids().map(|id| match pause.and_then(|pause| pause.was(id)) {
                Some(was) => cast.combatants_of[at - 1][was.index()],
                None => {
                    cast.combatants.push((at, id));
                    cast.combatants.len() - 1
                }
            });
            let own = own.collect();
            cast.combatants_of.push(own);
        }
        cast
    }
}

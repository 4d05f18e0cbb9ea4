//! The odds of a series: who is in it, and how each fight is entered and left.

use std::collections::HashMap;

use super::Matchup;
use super::estimate::Estimate;
use crate::battle::compiled::{Resource, ResourceKind};
use crate::battle::{CompiledScenario, View};
use crate::dice::Number;
use crate::scenario::model::name_key;
use crate::terms::{CombatantId, TeamId};

#[derive(Clone, Debug, PartialEq)]
pub struct SeriesOdds {
    pub roster: Roster,
    /// The fights that are not over yet.
    pub fights: Vec<FightOdds>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FightOdds {
    /// Its index among the fights of the matchup.
    pub index: usize,
    pub reached: Estimate,
    /// The chance of winning this fight and all before it.
    pub won: Estimate,
    /// `None` if it is never reached.
    pub if_reached: Option<IfReached>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct IfReached {
    pub won: Estimate,
    /// The chance that a party member is dead when the fight ends.
    pub any_death: Estimate,
    pub turns: f64,
    pub entered_with: Reserves,
}

/// The health and resources that the party has left, or a weighted sum of those.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reserves {
    /// A fraction of their total maximum health.
    pub health: f64,
    /// The mean fraction left of each resource; 1 if they have none.
    pub resources: f64,
    /// For each of `resources()`: the amount left, and the amount after a rest.
    pub amounts: Vec<[f64; 2]>,
}

/// Everything that a party member can run out of. What several share is listed for the first.
pub fn resources(compiled: &CompiledScenario) -> impl Iterator<Item = (CombatantId, &Resource)> {
    resources_of(compiled, compiled.party_side())
}

pub fn resources_of(
    compiled: &CompiledScenario,
    members: impl Iterator<Item = CombatantId>,
) -> impl Iterator<Item = (CombatantId, &Resource)> {
    let all = members.flat_map(|id| {
        let all = compiled.template(id).resources.iter();
        all.filter(|it| it.kind == ResourceKind::Consumable).map(move |resource| (id, resource))
    });
    let mut seen = std::collections::HashSet::new();
    all.filter(move |(id, resource)| {
        !compiled.is_shared(*id, resource) || seen.insert(resource.attribute)
    })
}

impl Reserves {
    /// `None` outside a series. The resources of the dead count as spent.
    pub(super) fn from_view(view: View) -> Option<Self> {
        view.compiled.series.as_ref()?;
        let party = view.compiled.party_side().map(|id| view.state.combatant(id));
        let fighters = party.filter(|it| !it.removed && !view.compiled.template(it.id).is_scenery);
        let health = fighters.clone().map(|it| f64::from(it.health)).sum::<f64>();
        let max_health = fighters.map(|it| f64::from(it.max_health)).sum::<f64>();
        let amounts = resources(view.compiled).map(|(id, resource)| {
            let is_usable =
                view.state.combatant(id).is_alive() || view.compiled.is_shared(id, resource);
            let left =
                if is_usable { view.base_attribute(id, resource.attribute) } else { 0.into() };
            [left, view.rested_value(id, resource.attribute)].map(Number::as_f64)
        });
        let amounts: Vec<_> = amounts.collect();
        let owned = amounts.iter().filter(|[_, max]| *max > 0.0);
        let fractions = owned.map(|[left, max]| (left / max).clamp(0.0, 1.0));
        let resources = match fractions.clone().count() {
            0 => 1.0,
            count => fractions.sum::<f64>() / count as f64,
        };
        Some(Self { health: health / max_health.max(1.0), resources, amounts })
    }

    pub(super) fn add(&mut self, other: &Self, weight: f64) {
        self.health += other.health * weight;
        self.resources += other.resources * weight;
        self.amounts.resize(self.amounts.len().max(other.amounts.len()), [0.0; 2]);
        let terms = other.amounts.as_flattened();
        for (sum, term) in self.amounts.as_flattened_mut().iter_mut().zip(terms) {
            *sum += term * weight;
        }
    }
}

/// Every team and combatant of a series, listed once. Those of the first fight keep their ids.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Roster {
    /// Each is given as the index of its first fight and its id in that fight.
    pub teams: Vec<(usize, TeamId)>,
    pub combatants: Vec<(usize, CombatantId)>,
    /// For each fight, a map from its ids to indexes in the roster.
    pub(super) team_indexes: Vec<Vec<usize>>,
    pub(super) combatant_indexes: Vec<Vec<usize>>,
}

impl Roster {
    pub(super) fn new(matchup: Matchup) -> Self {
        let (mut roster, mut by_name) = (Self::default(), HashMap::new());
        for (fight, compiled) in matchup.fights().enumerate() {
            let teams = compiled.team_ids().map(|team| {
                *by_name.entry(name_key(&compiled.team(team).name)).or_insert_with(|| {
                    roster.teams.push((fight, team));
                    roster.teams.len() - 1
                })
            });
            roster.team_indexes.push(teams.collect());
            let pause = fight.checked_sub(1).map(|previous| &matchup.later_fights[previous].pause);
            let combatants =
                compiled.base_state.ids().map(|id| match pause.and_then(|it| it.previous_id(id)) {
                    Some(previous_id) => roster.combatant_indexes[fight - 1][previous_id.index()],
                    None => {
                        roster.combatants.push((fight, id));
                        roster.combatants.len() - 1
                    }
                });
            let combatants = combatants.collect();
            roster.combatant_indexes.push(combatants);
        }
        roster
    }
}

//! From one fight of a series to the next: what the travellers take with them.

use std::collections::HashMap;

use super::TriggerContext;
use super::carry_over::matching_counters;
use super::compiled::{Attribute, Counter};
use super::{Battle, CompiledScenario, View};
use crate::combatant::Life;
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, Rest, StatId};

/// Maps combatant and stat ids from one fight to the next, as each fight is compiled by itself.
#[derive(Clone, Debug)]
pub struct Pause {
    travellers: Vec<Traveller>,
    /// For each combatant of the next fight, its id in the previous one.
    previous_ids: Vec<Option<CombatantId>>,
    stats: Vec<(StatId, StatId)>,
}

#[derive(Clone, Debug)]
struct Traveller {
    was: CombatantId,
    is: CombatantId,
    /// Its uses, and the actions that a person holds back. Cooldowns and recharges start afresh.
    counters: Vec<(Counter, Counter)>,
    /// Indices in `State::rested_values`.
    resources: Vec<(usize, usize)>,
}

/// Each stat and counter as a pair of attributes: in the previous fight, and in the next.
fn values<'a>(
    stats: &'a [(StatId, StatId)],
    counters: &'a [(Counter, Counter)],
) -> impl Iterator<Item = (Attribute, Attribute)> + 'a {
    let stats = stats.iter().map(|it| (Attribute::Stat(it.0), Attribute::Stat(it.1)));
    stats.chain(counters.iter().map(|it| (Attribute::Counter(it.0), Attribute::Counter(it.1))))
}

impl Pause {
    pub fn between(last: &CompiledScenario, next: &CompiledScenario) -> Self {
        let ids: HashMap<_, _> = next.base_state.ids().map(|id| (next.name(id), id)).collect();
        let stats = |compiled: &CompiledScenario| {
            let names = compiled.symbols.stats.iter().map(|name| name.to_lowercase());
            Vec::from_iter(names.zip((0..).map(StatId::from_index)))
        };
        let known: HashMap<_, _> = stats(next).into_iter().collect();
        let stats =
            stats(last).into_iter().filter_map(|(name, was)| Some((was, *known.get(&name)?)));
        let stats: Vec<_> = stats.collect();
        let traveller = |was| {
            let is = *ids.get(last.name(was))?;
            let template = next.template(is);
            let mut counters = matching_counters(&last.template(was).actions, &template.actions);
            counters.retain(|&(_, counter)| {
                template
                    .resources
                    .iter()
                    .any(|resource| resource.value == Attribute::Counter(counter))
                    || template.actions.iter().any(|action| action.held() == Some(counter))
            });
            let resources = values(&stats, &counters).filter_map(|(old, new)| {
                Some((last.resource_index(was, old)?, next.resource_index(is, new)?))
            });
            Some(Traveller { was, is, resources: resources.collect(), counters })
        };
        let travellers: Vec<_> = last.travellers().filter_map(traveller).collect();
        let mut previous_ids = vec![None; next.names.len()];
        travellers.iter().for_each(|it| previous_ids[it.is.index()] = Some(it.was));
        Self { travellers, previous_ids, stats }
    }

    /// Each traveller's stats, with the ids of the previous fight and then those of the next.
    pub fn carried_stats(
        &self,
    ) -> impl Iterator<Item = ((CombatantId, StatId), (CombatantId, StatId))> {
        let of = |combatant: &Traveller| {
            let (was, is) = (combatant.was, combatant.is);
            self.stats.iter().map(move |&(old, new)| ((was, old), (is, new)))
        };
        self.travellers.iter().flat_map(of)
    }

    /// The id that a combatant of the next fight had in the previous one, if it was there.
    pub fn previous_id(&self, id: CombatantId) -> Option<CombatantId> {
        self.previous_ids[id.index()]
    }
}

impl View<'_> {
    /// Whether the fight is won, and another follows.
    pub fn has_next_fight(self) -> bool {
        self.state.outcome.is_some() && self.state.outcome == self.compiled.advancing_outcome()
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// The travellers come from the `last` fight, and take the rest that is due.
    pub fn enter_from(&mut self, pause: &Pause, last: View) {
        let rest = self.compiled.series.as_ref().and_then(|series| series.rest);
        self.state.clone_from(&self.compiled.base_state);
        if let Some(rest) = rest {
            self.emit(Event::Rest(rest));
        }
        for traveller in &pause.travellers {
            self.carry_values(pause, traveller, last);
            self.renew_resources(
                traveller.is,
                rest,
                last.state.combatant(traveller.was).is_alive(),
            );
            self.carry_health(traveller, last);
        }
        if let Some(rest) = rest {
            self.recover(&Vec::from_iter(pause.travellers.iter().map(|it| it.is)), rest);
        }
    }

    /// Call this after `enter_from`. Of the travellers' initial values, only initiative is rolled again.
    pub fn begin_next_fight(&mut self, pause: &Pause) {
        self.roll_initial_values(|id, value| {
            value == Attribute::Initiative || pause.previous_id(id).is_none()
        });
        self.begin();
    }

    pub(super) fn rest_before_first_fight(&mut self, rest: Rest) {
        let travellers: Vec<_> = self.compiled.travellers().collect();
        self.emit(Event::Rest(rest));
        travellers.iter().for_each(|id| self.apply_traits(*id));
        self.recover(&travellers, rest);
    }

    fn carry_values(&mut self, pause: &Pause, traveller: &Traveller, last: View) {
        let Traveller { was, is, counters, resources } = traveller;
        for (old, new) in values(&pause.stats, counters) {
            self.state.set(self.compiled, *is, new, last.base_attribute(*was, old));
        }
        resources
            .iter()
            .for_each(|&(old, new)| self.state.rested_values[new] = last.state.rested_values[old]);
    }

    /// The dead stay dead, and the downed have 1 health.
    fn carry_health(&mut self, traveller: &Traveller, last: View) {
        let (id, was) = (traveller.is, last.state.combatant(traveller.was));
        let max_health = was.max_health.saturating_sub(was.modifiers().max_health);
        self.state.set(self.compiled, id, Attribute::Health, max_health);
        self.state.set(self.compiled, id, Attribute::Armor, was.base_armor);
        self.apply_traits(id);
        self.state.update(id, |combatant| {
            (combatant.has_fallen, combatant.removed) = (was.has_fallen, was.removed);
            match was.life {
                Life::Standing => combatant.health = was.health.min(combatant.max_health),
                Life::Down { .. } | Life::Stable => combatant.health = 1,
                Life::Dead => (combatant.health, combatant.life) = (0, Life::Dead),
                Life::Scenery | Life::NotArrived | Life::Left => {}
            }
        });
    }

    fn apply_traits(&mut self, id: CombatantId) {
        let effects = &self.compiled.template(id).starting_effects;
        for rule in effects.iter().filter(|rule| rule.applies_between_fights()) {
            self.roll_effects(std::slice::from_ref(rule), &TriggerContext::new(id), None);
        }
    }
}

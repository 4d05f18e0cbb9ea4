//! From one fight of a series to the next: what the travellers take along.

use std::collections::HashMap;

use super::carry_over::same_counters;
use super::compiled::{Attribute, Counter, EffectRule};
use super::occasion::Occasion;
use super::{Battle, CompiledScenario, View};
use crate::combatant::Life;
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, Rest, StatId};

/// Each fight has tables of its own. This says who and what of the one is who and what of the next.
#[derive(Clone, Debug)]
pub struct Pause {
    travellers: Vec<Traveller>,
    /// For each combatant of the next fight, who it was in the last.
    were: Vec<Option<CombatantId>>,
    stats: Vec<(StatId, StatId)>,
}

#[derive(Clone, Debug)]
struct Traveller {
    was: CombatantId,
    is: CombatantId,
    /// Its uses, and what a person holds back. Cooldowns and recharges start afresh.
    counters: Vec<(Counter, Counter)>,
    /// Places in `State::rested`.
    supplies: Vec<(usize, usize)>,
}

/// Each as it was, and as it is.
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
            let profile = next.template(is);
            let mut counters = same_counters(&last.template(was).actions, &profile.actions);
            counters.retain(|&(_, counter)| {
                profile.resources.iter().any(|supply| supply.value == Attribute::Counter(counter))
                    || profile.actions.iter().any(|action| action.held() == Some(counter))
            });
            let supplies = values(&stats, &counters).filter_map(|(old, new)| {
                Some((last.resource_index(was, old)?, next.resource_index(is, new)?))
            });
            Some(Traveller { was, is, supplies: supplies.collect(), counters })
        };
        let travellers: Vec<_> = last.travellers().filter_map(traveller).collect();
        let mut were = vec![None; next.names.len()];
        travellers.iter().for_each(|it| were[it.is.index()] = Some(it.was));
        Self { travellers, were, stats }
    }

    /// Whose and which it was, and whose and which it is.
    pub fn carried_stats(
        &self,
    ) -> impl Iterator<Item = ((CombatantId, StatId), (CombatantId, StatId))> {
        let of = |one: &Traveller| {
            let (was, is) = (one.was, one.is);
            self.stats.iter().map(move |&(old, new)| ((was, old), (is, new)))
        };
        self.travellers.iter().flat_map(of)
    }

    /// Who this one of the next fight was in the last, if it was there.
    pub fn previous_id(&self, id: CombatantId) -> Option<CombatantId> {
        self.were[id.index()]
    }
}

impl EffectRule {
    /// A trait, unless it has to wait for an initiative to change.
    pub(super) fn counts_in_a_pause(&self) -> bool {
        self.flags.is_trait && !self.parts.iter().any(|part| part.kind.changes_initiative())
    }
}

impl View<'_> {
    /// It is won, and another fight follows.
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
            self.take_along_numbers(pause, traveller, last);
            self.renew_supplies(traveller.is, rest, last.state.combatant(traveller.was).is_alive());
            self.take_along_health(traveller, last);
        }
        if let Some(rest) = rest {
            self.recover(&Vec::from_iter(pause.travellers.iter().map(|it| it.is)), rest);
        }
    }

    /// After `arrive`. Of the travellers' starting values only initiative is rolled again.
    pub fn begin_next_fight(&mut self, pause: &Pause) {
        self.roll_starting_values(|id, value| {
            value == Attribute::Initiative || pause.previous_id(id).is_none()
        });
        self.begin();
    }

    pub(super) fn rest_before_the_first_fight(&mut self, rest: Rest) {
        let travellers: Vec<_> = self.compiled.travellers().collect();
        self.emit(Event::Rest(rest));
        travellers.iter().for_each(|id| self.give_traits(*id));
        self.recover(&travellers, rest);
    }

    fn take_along_numbers(&mut self, pause: &Pause, traveller: &Traveller, last: View) {
        let Traveller { was, is, counters, supplies } = traveller;
        for (old, new) in values(&pause.stats, counters) {
            self.state.set(self.compiled, *is, new, last.base_attribute(*was, old));
        }
        supplies
            .iter()
            .for_each(|&(old, new)| self.state.rested_values[new] = last.state.rested_values[old]);
    }

    /// The dead stay dead, and the downed have 1 health.
    fn take_along_health(&mut self, traveller: &Traveller, last: View) {
        let (id, was) = (traveller.is, last.state.combatant(traveller.was));
        let most = was.max_health.saturating_sub(was.modifiers().max_health);
        self.state.set(self.compiled, id, Attribute::Health, most);
        self.state.set(self.compiled, id, Attribute::Armor, was.base_armor);
        self.give_traits(id);
        self.state.change(id, |one| {
            (one.has_fallen, one.removed) = (was.has_fallen, was.removed);
            match was.life {
                Life::Standing => one.health = was.health.min(one.max_health),
                Life::Down { .. } | Life::Stable => one.health = 1,
                Life::Dead => (one.health, one.life) = (0, Life::Dead),
                Life::Scenery | Life::NotArrived | Life::Left => {}
            }
        });
    }

    fn give_traits(&mut self, id: CombatantId) {
        let effects = &self.compiled.template(id).starting_effects;
        for rule in effects.iter().filter(|rule| rule.counts_in_a_pause()) {
            self.land_all(std::slice::from_ref(rule), &Occasion::of(id), None);
        }
    }
}

//! From one fight of a series to the next: what the party takes with it.

use std::collections::HashMap;

use super::carry_over::matching_counters;
use super::compiled::{Attribute, Counter};
use super::{Battle, CompiledScenario, TriggerContext, View};
use crate::combatant::Life;
use crate::dice::Chance;
use crate::effects::Effect;
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, Rest, StatId, Trigger};

/// Maps combatant and stat ids from one fight to the next, as each fight is compiled by itself.
#[derive(Clone, Debug)]
pub struct Pause {
    party: Vec<PartyMember>,
    /// For each combatant of the next fight, its id in the previous one.
    previous_ids: Vec<Option<CombatantId>>,
    stats: Vec<(StatId, StatId)>,
}

#[derive(Clone, Debug)]
struct PartyMember {
    old_id: CombatantId,
    new_id: CombatantId,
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
            let name = |stat: StatId| compiled.symbols.stats[stat.index()].to_lowercase();
            let listed = compiled.listed_stats().into_iter();
            let carried = listed.filter(|stat| !compiled.may_move(Attribute::Stat(*stat)));
            Vec::from_iter(carried.map(|stat| (name(stat), stat)))
        };
        let known: HashMap<_, _> = stats(next).into_iter().collect();
        let stats =
            stats(last).into_iter().filter_map(|(name, old)| Some((old, *known.get(&name)?)));
        let stats: Vec<_> = stats.collect();
        let member = |old_id| {
            let new_id = *ids.get(last.name(old_id))?;
            let template = next.template(new_id);
            let mut counters = matching_counters(&last.template(old_id).actions, &template.actions);
            counters.retain(|&(_, counter)| {
                next.resource_index(new_id, Attribute::Counter(counter)).is_some()
                    || template.actions.iter().any(|action| action.hold_counter() == Some(counter))
            });
            let resources = values(&stats, &counters).filter_map(|(old, new)| {
                Some((last.resource_index(old_id, old)?, next.resource_index(new_id, new)?))
            });
            Some(PartyMember { old_id, new_id, resources: resources.collect(), counters })
        };
        let party: Vec<_> = last.party_members().filter_map(member).collect();
        let mut previous_ids = vec![None; next.names.len()];
        party.iter().for_each(|it| previous_ids[it.new_id.index()] = Some(it.old_id));
        Self { party, previous_ids, stats }
    }

    /// Each party member's stats, with the ids of the previous fight and then those of the next.
    pub fn carried_stats(
        &self,
    ) -> impl Iterator<Item = ((CombatantId, StatId), (CombatantId, StatId))> {
        self.party.iter().flat_map(|&PartyMember { old_id, new_id, .. }| {
            self.stats.iter().map(move |&(old, new)| ((old_id, old), (new_id, new)))
        })
    }

    /// The id that a combatant of the next fight had in the previous one, if it was there.
    pub fn previous_id(&self, id: CombatantId) -> Option<CombatantId> {
        self.previous_ids[id.index()]
    }
}

impl CompiledScenario {
    /// Whether it is a place that may change. Everyone goes back to its own for the next fight.
    fn may_move(&self, attribute: Attribute) -> bool {
        self.has_distance && self.is_place(attribute)
    }
}

impl View<'_> {
    /// Whether the fight is won, and another follows.
    pub fn has_next_fight(self) -> bool {
        self.state.outcome.is_some() && self.state.outcome == self.compiled.advancing_outcome()
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// The party comes from the `last` fight, and takes the rest that is due.
    pub fn enter_from(&mut self, pause: &Pause, last: View) {
        let rest = self.compiled.series.as_ref().and_then(|series| series.rest);
        self.state.clone_from(&self.compiled.base_state);
        if let Some(rest) = rest {
            self.emit(Event::Rest(rest));
        }
        pause.party.iter().for_each(|member| self.carry_values(pause, member, last));
        self.state.share_stats_of(self.compiled, pause.party.iter().map(|it| it.new_id));
        for member in &pause.party {
            let is_alive = last.state.combatant(member.old_id).life != Life::Dead;
            self.renew_resources(member.new_id, rest, is_alive);
            self.carry_effects(pause, member, last, rest);
            self.carry_health(member, last);
        }
        let party = Vec::from_iter(pause.party.iter().map(|it| it.new_id));
        if let Some(rest) = rest {
            self.recover(&party, rest);
        }
        self.fire_rest_triggers(&party, Trigger::BetweenFights);
    }

    /// Call this after `enter_from`. Of the party's initial values, only initiative and places are
    /// rolled again.
    pub fn begin_next_fight(&mut self, pause: &Pause) {
        let compiled = self.compiled;
        self.roll_initial_values(|id, attribute| {
            attribute == Attribute::Initiative
                || compiled.may_move(attribute)
                || pause.previous_id(id).is_none()
        });
        self.begin();
    }

    pub(super) fn rest_before_first_fight(&mut self, rest: Rest) {
        let party: Vec<_> = self.compiled.party_members().collect();
        self.emit(Event::Rest(rest));
        party.iter().for_each(|id| self.apply_traits(*id));
        self.recover(&party, rest);
    }

    fn carry_values(&mut self, pause: &Pause, member: &PartyMember, last: View) {
        let PartyMember { old_id, new_id, counters, resources } = member;
        for (old, new) in values(&pause.stats, counters) {
            self.state.set(self.compiled, *new_id, new, last.base_attribute(*old_id, old));
            // A stat that was no resource before renews to the value that it has now.
            if let Some(index) = self.compiled.resource_index(*new_id, new)
                && self.compiled.is_adjusted(*new_id, new)
            {
                self.state.rested_values[index] = last.base_attribute(*old_id, old);
            }
        }
        for &(old, new) in resources {
            self.state.rested_values[new] = last.state.rested_values[old];
        }
    }

    /// Effects that persist keep their ids, because such a series shares its symbols. They are not
    /// applied again, so they have no events.
    fn carry_effects(
        &mut self,
        pause: &Pause,
        member: &PartyMember,
        last: View,
        rest: Option<Rest>,
    ) {
        let new_id = |old| pause.party.iter().find(|it| it.old_id == old).map(|it| it.new_id);
        let active = last.state.combatant(member.old_id).effects.iter();
        for effect in active.filter(|effect| last.compiled.persists(effect, rest)) {
            let effect = Effect { source: effect.source.and_then(new_id), fresh: false, ..effect };
            self.state
                .rebuild(|combatants, _| combatants[member.new_id.index()].effects.add(effect));
        }
    }

    /// The dead stay dead, and the downed have 1 health.
    fn carry_health(&mut self, member: &PartyMember, last: View) {
        let (id, before) = (member.new_id, last.state.combatant(member.old_id));
        let max_health =
            before.base_max_health().saturating_add(self.combatant(id).modifiers().max_health);
        self.state.set(self.compiled, id, Attribute::Health, max_health.into());
        self.state.set(self.compiled, id, Attribute::Armor, before.base_armor.into());
        self.apply_traits(id);
        self.state.update(id, |combatant| {
            combatant.has_fallen = before.has_fallen;
            combatant.removed = before.removed;
            match before.life {
                Life::Standing | Life::Left => {
                    combatant.health = before.own_health().clamp(1, combatant.max_health);
                }
                Life::Down { .. } | Life::Stable | Life::Dormant => combatant.health = 1,
                Life::Dead => combatant.set_without_health(Life::Dead),
                Life::Scenery | Life::HiddenScenery | Life::NotArrived => {}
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

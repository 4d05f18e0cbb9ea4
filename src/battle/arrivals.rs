//! Latecomers and summons: joining a battle that has begun, and leaving it.

use super::Battle;
use super::compiled::{Arrival, Attribute};
use crate::combatant::{Combatant, Life};
use crate::dice::Chance;
use crate::effects::{AppliesTo, DefRange, Effect, EffectPart};
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, Trigger};

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Call this once it has its initial values. A latecomer then waits, and scenery has no health.
    pub(super) fn set_up_life(&mut self, id: CombatantId) {
        let template = self.compiled.template(id);
        if template.arrives != Arrival::AtStart {
            self.state.update(id, |combatant| combatant.set_without_health(Life::NotArrived));
        } else if template.is_scenery && self.combatant(id).is_alive() {
            self.state
                .update(id, |combatant| combatant.set_without_health(template.life_on_joining()));
        }
    }

    /// The members of a group beyond the number that is rolled take no part in this battle.
    pub(super) fn roll_group_sizes(&mut self) {
        let mut end = 0;
        for group in self.compiled.instances.chunk_by(|a, b| a.def_index == b.def_index) {
            end += group.len();
            let Some(min) = group[0].template.min_count else { continue };
            let absent = self.chance.pick(group.len() as u32 - min + 1) as usize;
            for id in (end - absent..end).map(CombatantId::from_index) {
                self.state.update(id, |combatant| {
                    combatant.set_without_health(Life::Dead);
                    combatant.removed = true;
                });
            }
        }
    }

    /// Those who are due join. `now` is the round, or the turn in an order without rounds.
    pub(super) fn admit_latecomers(&mut self, now: u32) {
        for id in self.state.ids() {
            if self.combatant(id).life == Life::NotArrived {
                match self.compiled.template(id).arrives {
                    Arrival::In(due) if due > now => {}
                    Arrival::Summoned | Arrival::Form => {}
                    Arrival::In(_) | Arrival::AtStart => self.join(id),
                }
            }
        }
    }

    fn join(&mut self, target: CombatantId) {
        let template = self.compiled.template(target);
        self.state.update(target, |combatant| {
            combatant.life = template.life_on_joining();
            combatant.health = if template.is_scenery { 0 } else { combatant.max_health };
            combatant.acted = false;
            combatant.charge = 0;
        });
        self.apply_starting_wounds(target);
        self.emit(Event::Joins { target });
        self.state.order().emit_order(self.state.combatants(), &mut self.subscriber);
        self.apply_starting_effects(target);
        self.fire(Trigger::Joining, target);
    }

    /// Wounds are the last of the initial values.
    fn apply_starting_wounds(&mut self, id: CombatantId) {
        let last_first = self.compiled.initial_values.iter().rev();
        let wounds = last_first.take_while(|initial| initial.attribute == Attribute::Wounds);
        for initial in wounds.filter(|it| it.combatants.contains(&id.index())) {
            let wounds = self.roll_initial_value(id, initial);
            self.state.set(self.compiled, id, Attribute::Wounds, wounds);
        }
    }

    /// As many as the effect's amount join, in file order. If the effect can end, the summoner
    /// gets a part of it for each of them. If the summoner has fallen, each gets its own.
    pub(super) fn summon(&mut self, summoner: CombatantId, defs: DefRange, effect: Effect) {
        let is_waiting = |id: &CombatantId| {
            defs.contains(self.compiled.instances[id.index()].def_index)
                && self.combatant(*id).life == Life::NotArrived
        };
        let waiting = self.state.ids().filter(is_waiting);
        for id in waiting.take(effect.part.whole_amount() as usize).collect::<Vec<_>>() {
            self.join(id);
            if effect.lifetime().is_none() {
                let applies_to = AppliesTo::Summoned(id);
                let part =
                    EffectPart { applies_to, amount: 1.into(), only_while: None, ..effect.part };
                let bearer = if self.combatant(summoner).is_in_play() { summoner } else { id };
                self.change_effects(bearer, |effects, _| effects.apply(&Effect { part, ..effect }));
            }
        }
    }

    /// It leaves with its health, which it has again in the next fight of a series.
    pub(super) fn flee(&mut self, target: CombatantId) {
        let health = self.combatant(target).own_health();
        self.leave(target);
        self.state.update(target, |combatant| combatant.stored_health = health);
    }

    /// A summoned combatant leaves when the effect ends. If it has died, its body goes.
    pub(super) fn leave(&mut self, target: CombatantId) {
        let Combatant { life, has_fallen, .. } = *self.combatant(target);
        if self.combatant(target).is_alive() {
            self.emit(Event::Leaves { target });
            self.set_defeated(target, Life::Left);
            self.state.update(target, |combatant| {
                combatant.has_fallen = has_fallen;
                combatant.delayed = false;
            });
        } else if life == Life::Dead {
            self.state.update(target, |combatant| combatant.removed = true);
        }
    }
}

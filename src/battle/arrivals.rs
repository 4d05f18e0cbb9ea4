//! Latecomers and summons: joining a battle that has begun, and leaving it.

use super::Battle;
use super::compiled::{Arrival, Attribute};
use crate::combatant::Life;
use crate::dice::Chance;
use crate::effects::{AppliesTo, DefRange, Effect, EffectPart};
use crate::event::{Event, Subscriber};
use crate::terms::CombatantId;

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Once it has its starting values: a latecomer steps back, and scenery has no health.
    pub(super) fn take_place(&mut self, id: CombatantId) {
        let profile = self.compiled.template(id);
        if profile.arrives != Arrival::AtStart {
            self.state.change(id, |one| (one.health, one.life) = (0, Life::NotArrived));
        } else if profile.is_scenery && self.one(id).is_alive() {
            self.state.change(id, |one| (one.health, one.life) = (0, Life::Scenery));
        }
    }

    /// Those who are due by this round or, in an order with no rounds, this turn.
    pub(super) fn let_latecomers_join(&mut self, now: u32) {
        if !self.state.has_latecomers() {
            return;
        }
        for id in self.state.ids() {
            if self.one(id).life == Life::NotArrived {
                match self.compiled.template(id).arrives {
                    Arrival::In(due) if due > now => {}
                    Arrival::Summoned => {}
                    Arrival::In(_) | Arrival::AtStart => self.join(id),
                }
            }
        }
    }

    fn join(&mut self, target: CombatantId) {
        let is_scenery = self.compiled.template(target).is_scenery;
        self.state.change(target, |one| {
            (one.health, one.life) =
                if is_scenery { (0, Life::Scenery) } else { (one.max_health, Life::Standing) };
            (one.acted, one.charge) = (false, 0);
        });
        self.open_wounds(target);
        self.emit(Event::Joins { target });
        self.state.order().emit_order(self.state.combatants(), &mut self.subscriber);
        self.give_starting_effects(target);
    }

    /// They are the last of the starting values.
    fn open_wounds(&mut self, id: CombatantId) {
        let wounds = self
            .compiled
            .initial_values
            .iter()
            .rev()
            .take_while(|it| it.value == Attribute::Wounds);
        for start in wounds.filter(|it| it.members.contains(&id.index())) {
            let wounds = self.roll_initial_value(id, start);
            self.state.set(self.compiled, id, Attribute::Wounds, wounds);
        }
    }

    /// So many of them who are still to come join, in file order. If the effect can end, the
    /// summoner bears a part of it for each; if the summoner has fallen, each bears its own.
    pub(super) fn summon(&mut self, summoner: CombatantId, entries: DefRange, effect: Effect) {
        let is_awaited = |id: &CombatantId| {
            entries.contains(self.compiled.instances[id.index()].def_index)
                && self.one(*id).life == Life::NotArrived
        };
        let awaited = self.state.ids().filter(is_awaited);
        for id in awaited.take(effect.part.amount as usize).collect::<Vec<_>>() {
            self.join(id);
            if effect.lifetime().is_none() {
                let applies_to = AppliesTo::Summoned(id);
                let part = EffectPart { applies_to, amount: 1, only_while: None, ..effect.part };
                let bearer =
                    if self.one(summoner).check_can_take_effects().is_ok() { summoner } else { id };
                self.change_effects(bearer, |borne, _| borne.apply(&Effect { part, ..effect }));
            }
        }
    }

    /// One who was summoned, when the effect ends. If it has died, its body goes.
    pub(super) fn leave(&mut self, target: CombatantId) {
        let (is_alive, has_fallen) = (self.one(target).is_alive(), self.one(target).has_fallen);
        if is_alive {
            self.emit(Event::Leaves { target });
            self.lay_low(target, Life::Left);
            self.state.change(target, |one| (one.has_fallen, one.delayed) = (has_fallen, false));
        } else if self.one(target).life == Life::Dead {
            self.state.change(target, |one| one.removed = true);
        }
    }
}

//! What a referee may do to a battle. None of it starts a turn again, or makes anything tick twice.

use super::Battle;
use super::health::Harm;
use super::tables::Timing;
use crate::combatant::Life;
use crate::dice::Chance;
use crate::event::*;
use crate::turn_order::USUAL_COST;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Side {
    Before,
    After,
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub fn deal(&mut self, target: CombatantId, amount: i32, kind: DamageType) {
        let amount = self.view().defense(target, kind).lessen(amount);
        self.hurt(target, Harm { cause: Cause::Referee, amount, critical: false });
        self.end_if_beaten(target);
    }

    pub fn set_initiative(&mut self, target: CombatantId, to: i32) -> Result<(), EffectError> {
        let state = &mut self.state;
        state.order.update_initiative(
            &mut state.combatants,
            target,
            &mut self.subscriber,
            |one, _| {
                one.initiative = to;
                Ok(())
            },
        )
    }

    /// Gives `mover` the other's initiative, and settles the tie.
    pub fn place(&mut self, mover: CombatantId, side: Side, other: CombatantId) {
        let (from, to) = (self.one(mover).initiative, self.one(other).initiative);
        self.one_mut(mover).initiative = to;
        if from != to {
            self.emit(Event::Initiative { target: mover, from, to });
        }
        let list = self.state.order.list_mut();
        list.retain(|id| *id != mover);
        let row = list
            .iter()
            .position(|id| *id == other)
            .map_or(0, |row| row + usize::from(side == Side::After));
        list.insert(row, mover);
        self.state.order.sort_by_initiative(&self.state.combatants, &mut self.subscriber);
    }

    /// Puts off the rest of the open turn until `other` has had its own.
    pub fn delay_after(&mut self, other: CombatantId) {
        if let Some(open) = self.state.open.take() {
            let one = self.one_mut(open.actor);
            (one.acted, one.delayed) = (false, true);
            self.place(open.actor, Side::After, other);
        }
    }

    /// Each keeps its id and, unseen, its place, so that what waits for its turn still ends.
    pub fn remove(&mut self, targets: &[CombatantId]) {
        for &target in targets {
            self.lay_low(target, Life::Dead);
            self.one_mut(target).gone = true;
        }
        self.state.order.sort_by_initiative(&self.state.combatants, &mut self.subscriber);
        self.end_if_decided();
    }

    /// Down or dead, whatever its health was.
    pub fn fell(&mut self, target: CombatantId, dead: bool) {
        self.emit(if dead { Event::Death { target } } else { Event::Down { target } });
        self.lay_low(
            target,
            if dead { Life::Dead } else { Life::Down { successes: 0, failures: 0 } },
        );
        self.end_if_decided();
    }

    fn lay_low(&mut self, target: CombatantId, life: Life) {
        self.lift(target, &|effect| !effect.outlasts_a_fall(), false);
        let one = self.one_mut(target);
        (one.health, one.life, one.has_fallen, one.element, one.delayed) =
            (0, life, true, None, false);
        self.state.order.look_again();
        self.state.recount(self.tables.teams.len());
    }

    pub fn dispel(&mut self, target: CombatantId, mark: Mark) {
        self.expire(target, |effect| mark.fits(effect));
    }

    /// An action whose dice are thrown at the table: it is told and paid for, and that is all.
    pub fn declare(&mut self, actor: CombatantId, id: ActionId) {
        let action = self.tables.action(actor, id);
        self.emit(Event::Action { actor, action: id });
        if let Some(price) = &action.price {
            self.pay(actor, price);
        }
        let cost =
            self.view().suppose(&action.cost, super::Pair::alone(actor), crate::dice::Dice::middle);
        if let Some(open) = &mut self.state.open {
            match action.timing {
                Timing::Main => open.main_taken = Some(cost.try_into().unwrap_or(USUAL_COST)),
                _ => open.free_taken = true,
            }
        }
    }

    /// `false` if it was not waiting for one.
    pub fn give_recharge(&mut self, owner: CombatantId, id: ActionId) -> bool {
        let recharge =
            self.tables.action(owner, id).price.as_ref().and_then(|price| price.recharge.as_ref());
        recharge.is_some_and(|(spent, _)| {
            std::mem::take(&mut self.state.counters[self.tables.counter_at(owner, *spent)]) != 0
        })
    }

    /// Between turns there is no turn for an effect to have landed in.
    pub fn settle_effects(&mut self) {
        if self.state.open.is_none() {
            self.state
                .combatants
                .iter_mut()
                .flat_map(|one| &mut one.effects)
                .for_each(|effect| effect.fresh = false);
        }
    }
}

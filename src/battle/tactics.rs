//! How a combatant chooses when nobody chooses for it.

use smallvec::SmallVec;

use super::Battle;
use super::formulas::{Held, Pair};
use super::tables::{Action, Profile, When};
use super::targets::Aim;
use crate::dice::Chance;
use crate::event::Subscriber;
use crate::terms::{ActionId, CombatantId};

/// Keeps the sum of all weights well within what can be drawn.
const MOST_WEIGHT: i32 = 1_000_000;

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Step 2 of a turn: takes up to one free action and one main action, if they are left to take.
    pub(super) fn follow_tactics(&mut self) {
        let Some(actor) = self.state.open.map(|open| open.actor) else { return };
        let Profile { actions, repertoire, .. } = self.tables.profile(actor);
        for (timing, ids) in &repertoire.by_timing {
            if self.state.open.is_some_and(|open| open.allows(*timing)) && self.one(actor).can_act()
            {
                // The dice of `when` are rolled once for the choice, and for the aiming after it.
                let mut aim = Aim::by_rule();
                if let Some(id) = self.decide(actor, actions, ids, &aim.dice) {
                    self.take_on_turn(actor, id, &actions[id.index()], &mut aim);
                }
            }
        }
    }

    /// The first of `ids` that could be taken or, if that has a weight, one drawn by weight.
    fn decide(
        &mut self,
        actor: CombatantId,
        actions: &[Action],
        ids: &[ActionId],
        dice: &Held,
    ) -> Option<ActionId> {
        for (at, &id) in ids.iter().enumerate() {
            let action = &actions[id.index()];
            if !self.could_take(actor, action, dice) {
                continue;
            }
            if action.weight.is_none() {
                return Some(id);
            }
            if let Some(drawn) = self.draw_by_weight(actor, &ids[at..], dice) {
                return Some(drawn);
            }
        }
        None
    }

    /// It is available, its `when` holds, and it has a target.
    #[inline(always)]
    fn could_take(&mut self, actor: CombatantId, action: &Action, dice: &Held) -> bool {
        if !self.view().can_pay(actor, action.price.as_ref()) {
            return false;
        }
        if let When::Holds(when) = &action.when
            && self.roll_held(when, Pair::alone(actor), Some(dice)) == 0
        {
            return false;
        }
        self.has_a_target(actor, action, dice)
    }

    /// Among those that could be taken and have one; the first is known to. `None` if every weight is 0.
    #[inline(never)]
    fn draw_by_weight(
        &mut self,
        actor: CombatantId,
        ids: &[ActionId],
        dice: &Held,
    ) -> Option<ActionId> {
        let mut weights = SmallVec::<[u32; 8]>::new();
        for (at, &id) in ids.iter().enumerate() {
            let action = self.tables.action(actor, id);
            let weight = match &action.weight {
                Some(weight) if at == 0 || self.could_take(actor, action, dice) => {
                    self.roll_held(weight, Pair::alone(actor), Some(dice))
                }
                _ => 0,
            };
            weights.push(weight.clamp(0, MOST_WEIGHT) as u32);
        }
        weights.iter().any(|weight| *weight > 0).then(|| ids[self.chance.pick_weighted(&weights)])
    }
}

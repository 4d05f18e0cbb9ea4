//! The short way through the turn of one who always does the same, in a battle where nothing can
//! answer. It takes the steps of turn.rs, less those that would find nothing to do.

use super::Battle;
use super::compiled::Action;
use super::strike::Attempt;
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::CombatantId;
use crate::turn_order::DEFAULT_TIME_COST;

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Plays the next turn by tactics, or the rest of one that is open.
    #[inline(always)]
    pub fn play_turn(&mut self) {
        if self.state.is_lively() || self.state.open.is_some() || self.is_over() {
            return self.play_turn_in_full();
        }
        let Some(actor) = self.name_the_actor() else {
            return self.close_turn_of_nobody();
        };
        let member = &self.compiled.instances[actor.index()];
        match member.routine {
            Some(id) if !self.may_have_upkeep(actor) => {
                self.follow_routine(actor, &member.template.actions[id.index()])
            }
            _ => self.play_turn_of(actor),
        }
    }

    #[inline(always)]
    fn follow_routine(&mut self, actor: CombatantId, action: &Action) {
        self.emit(Event::Action { actor, action: action.id });
        if let Some(target) = self.pick_one(actor, action, None) {
            self.strike(Attempt::bare(actor, action), target);
        }
        if self.compiled.always_has_a_closing || self.state.has_effects_with_an_end() {
            self.close_routine_turn(actor);
        } else {
            self.end_if_out_of_turns();
        }
    }

    #[cold]
    fn close_routine_turn(&mut self, actor: CombatantId) {
        self.close_turn(Some(actor), DEFAULT_TIME_COST);
    }
}

//! Points in a turn at which exact odds may pause it. Outcomes that reach one checkpoint in the same
//! state continue in the same way, so the work grows with the sum of a turn's attacks and not with
//! their product.

use super::Battle;
use super::targets::Aim;
use crate::dice::Chance;
use crate::event::Subscriber;
use crate::terms::{ActionId, CombatantId, Outcome};

/// Together with the checkpoints before it, it says how far the turn has come.
#[derive(Clone, Copy, Hash)]
pub(super) enum Checkpoint {
    Action(ActionId),
    /// Before an attack of this strike, with this many more left.
    Attack {
        strike: usize,
        left: i32,
    },
    TurnEnd {
        actor: Option<CombatantId>,
        time_cost: i32,
    },
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Whether `chance` pauses the battle here. The rest of the turn must then depend only on the
    /// state, the checkpoints and the aim, so it never pauses inside a trigger or a rest.
    pub(super) fn pauses_at(&mut self, checkpoint: Checkpoint, aim: Option<&Aim>) -> bool {
        let may_roll_again = !matches!(checkpoint, Checkpoint::TurnEnd { .. })
            || self.compiled.exact_hints.rolls_between_turns;
        let pauses = may_roll_again
            && self.triggers.is_idle()
            && !self.is_over()
            && self.chance.pauses_at(checkpoint, aim);
        if pauses {
            self.paused_state.get_or_insert_default().as_mut().clone_from(&self.state);
            // Every rule stops at the end of a battle, so this unwinds the turn.
            self.state.outcome = Some(Outcome::Draw);
            self.state.open = None;
        }
        pauses
    }
}

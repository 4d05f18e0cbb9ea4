//! Points in a turn at which ways that have come to the same state go on alike. Exact odds join
//! them there, so that their work grows with the sum of a turn's attacks and not with the product.

use super::Battle;
use super::targets::Aim;
use crate::dice::Chance;
use crate::event::Subscriber;
use crate::terms::{ActionId, CombatantId, Outcome};

/// With the waypoints before it, it says how far the turn has come.
#[derive(Clone, Copy, Hash)]
pub(super) enum Waypoint {
    Action(ActionId),
    /// Of an action that is under way: so many attacks of this strike are left.
    Attack {
        strike: usize,
        left: i32,
    },
    Closing {
        actor: Option<CombatantId>,
        cost: i32,
    },
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Whether chance breaks the battle off here. Beside the state, the rest of the turn may depend
    /// on nothing but the waypoints and the aim, so there are none inside an answer or a rest.
    #[inline(always)]
    pub(super) fn is_broken_off_at(&mut self, waypoint: Waypoint, aim: Option<&Aim>) -> bool {
        let is_needless = matches!(waypoint, Waypoint::Closing { .. })
            && !self.compiled.listeners.dice_may_follow_a_turn;
        let is_broken_off = !is_needless
            && self.answering.is_idle()
            && !self.is_over()
            && self.chance.pauses_at(waypoint, aim);
        if is_broken_off {
            self.paused_state.get_or_insert_default().as_mut().clone_from(&self.state);
            (self.state.outcome, self.state.open) = (Some(Outcome::Draw), None);
        }
        is_broken_off
    }
}

//! How a combatant chooses when nobody chooses for it.

use super::Battle;
use super::reading::{Pair, Throws};
use super::state::OpenTurn;
use super::tables::{Action, Profile, TargetRule, Timing, When};
use crate::dice::Chance;
use crate::event::{ActionId, CombatantId, Subscriber};

/// Keeps the sum of all weights well within what can be drawn.
const MOST_WEIGHT: i64 = 1_000_000;

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    /// Takes what is left to take in an open turn.
    #[inline(always)]
    pub(super) fn follow_tactics(&mut self, open: OpenTurn) {
        let profile = self.tables.profile(open.actor);
        if open.main_taken.is_none() {
            let has_free = !PLAIN && profile.has_free_before;
            if has_free {
                self.try_free_action(profile, Timing::FreeBefore);
            }
            if (!has_free || self.view().actor().is_some())
                && let Some((id, action)) = self.decide(open.actor, &profile.actions, Timing::Main)
            {
                self.carry_out(open.actor, id, action, &[]);
            }
        }
        if !PLAIN && profile.has_free_after {
            self.try_free_action(profile, Timing::FreeAfter);
        }
    }

    #[inline(always)]
    fn try_free_action(&mut self, profile: &Profile, timing: Timing) {
        if let Some(actor) = self.view().actor()
            && self.state.open.is_some_and(|open| open.allows(timing))
            && let Some((id, _)) = self.decide(actor, &profile.actions[..profile.free_end], timing)
        {
            self.perform_apart(actor, id, &[]);
        }
    }

    /// The first action that could be taken or, if that has a weight, one drawn by weight.
    #[inline(always)]
    fn decide<'t>(
        &mut self,
        actor: CombatantId,
        actions: &'t [Action],
        timing: Timing,
    ) -> Option<(ActionId, &'t Action)> {
        if PLAIN {
            return Some((ActionId::at(0), actions.first()?));
        }
        self.scratch.when_dice.clear();
        for (at, action) in actions.iter().enumerate() {
            if action.timing == timing && self.would_take(actor, action) {
                if action.weight.is_none() {
                    return Some((ActionId::at(at), action));
                }
                if let Some(drawn) = self.draw_by_weight(actor, &actions[at..]) {
                    return Some((ActionId::at(at + drawn), &actions[at + drawn]));
                }
            }
        }
        None
    }

    #[inline(always)]
    fn would_take(&mut self, actor: CombatantId, action: &Action) -> bool {
        // Spares a search that can find nobody.
        if action.target == TargetRule::Fallen
            && matches!(action.when, When::Always)
            && self.state.all_stand()
        {
            return false;
        }
        if !self.view().can_pay(actor, action.price.as_ref()) {
            return false;
        }
        if let When::Holds(when) = &action.when
            && !self.holds(when, Pair::alone(actor))
        {
            return false;
        }
        // While a battle lasts there is an enemy standing, and the actor is its own ally.
        let may_lack_a_target = matches!(action.when, When::Filters(_))
            || matches!(action.target, TargetRule::Wounded | TargetRule::Fallen);
        if may_lack_a_target {
            self.gather(actor, action, true);
        }
        !may_lack_a_target || !self.scratch.pool.is_empty()
    }

    /// `None` if every weight is 0.
    #[inline(never)]
    fn draw_by_weight(&mut self, actor: CombatantId, actions: &[Action]) -> Option<usize> {
        self.scratch.weights.clear();
        for (at, action) in actions.iter().enumerate() {
            let weight = match &action.weight {
                Some(weight)
                    if at == 0
                        || action.timing == actions[0].timing && self.would_take(actor, action) =>
                {
                    self.look_up(weight, Pair::alone(actor), Throws::OfWhen)
                }
                _ => 0,
            };
            self.scratch.weights.push(weight.clamp(0, MOST_WEIGHT) as u32);
        }
        let weights = &self.scratch.weights;
        weights.iter().any(|weight| *weight > 0).then(|| self.chance.pick_weighted(weights))
    }
}

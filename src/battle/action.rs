//! Taking an action: paying for it, and making each of its strikes.

use super::Battle;
use super::checkpoints::Checkpoint;
use super::compiled::{Action, Pair, Strike, TargetScope, Timing, TriggerContext};
use super::formulas::SharedRolls;
use super::hit::Hit;
use super::state::OpenTurn;
use super::targets::Aim;
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::{Among, CombatantId, Trigger};
use crate::turn_order::{DEFAULT_TIME_COST, Scheme};

pub const MAX_ATTACKS: i32 = 1_000;

/// An action that is being taken.
struct ActionUse<'a> {
    actor: CombatantId,
    action: &'a Action,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Unpaid,
    Started,
    Cancelled,
}

impl OpenTurn {
    pub fn allows(self, timing: Timing) -> bool {
        match timing {
            Timing::FreeBefore => !self.free_taken && self.main_taken.is_none(),
            Timing::Main => self.main_taken.is_none(),
            Timing::FreeAfter => !self.free_taken,
            Timing::Triggered => false,
        }
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Takes an action as the free or the main action of the open turn.
    pub(super) fn take_on_turn(&mut self, actor: CombatantId, action: &Action, aim: &mut Aim) {
        if self.pauses_at(Checkpoint::Action(action.id), Some(aim)) {
            return;
        }
        if action.timing == Timing::FreeAfter {
            self.finish_main_action();
            // A declared action may have ended the battle, or left the actor unable to act.
            if self.view().actor().is_none() {
                return;
            }
        }
        let time_cost = match (action.timing, self.compiled.scheme) {
            (Timing::Main, Scheme::Timeline) => {
                self.roll(&action.time_cost, Pair::alone(actor), None)
            }
            _ => DEFAULT_TIME_COST,
        };
        self.mark_taken(action.timing, time_cost);
        self.emit(Event::Action { actor, action: action.id });
        self.take_action(actor, action, aim);
        self.clear_paid(actor, action.cost.as_ref());
        if action.is_fallback && !self.is_over() {
            self.close_in(actor);
        }
        self.grant_extra_action();
    }

    /// Uses up the free or the main action of the open turn.
    pub(super) fn mark_taken(&mut self, timing: Timing, time_cost: i32) {
        if let Some(turn) = &mut self.state.open {
            turn.free_taken |= timing.is_free();
            if timing == Timing::Main {
                turn.main_taken = Some(time_cost);
            }
        }
    }

    /// An actor who has taken its main action may take another, for each that its effects give.
    pub(super) fn grant_extra_action(&mut self) {
        if let Some(turn @ OpenTurn { main_taken: Some(_), .. }) = self.state.open
            && turn.extra_actions < self.combatant(turn.actor).modifiers().extra_actions
        {
            let extra_actions = turn.extra_actions + 1;
            self.state.open = Some(OpenTurn { main_taken: None, extra_actions, ..turn });
        }
    }

    /// Makes the action's strikes, and then applies its effects to the actor. It knows nothing of
    /// the turn, so a triggered action can run inside another. Returns `false` if it was cancelled.
    pub(super) fn take_action(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
    ) -> bool {
        let mut current = ActionUse { actor, action, stage: Stage::Unpaid };
        self.make_strikes(&mut current, aim);
        if current.stage == Stage::Unpaid {
            // An action that struck nobody is still paid for.
            self.pay_and_announce(&mut current);
        }
        if current.stage == Stage::Started && !action.own_effects.is_empty() && !self.is_over() {
            let context = TriggerContext::new(actor).caused_by(actor, action.traits);
            self.roll_effects(&action.own_effects, &context, None);
            self.resolve_queue();
        }
        current.stage != Stage::Cancelled
    }

    /// Each strike in order, as often as its `attacks` says, for as long as the actor is able.
    fn make_strikes(&mut self, current: &mut ActionUse, aim: &mut Aim) {
        let ActionUse { actor, action, .. } = *current;
        let only_strike = self.triggers.circumstances.only_strike;
        for strike in action.strikes.iter().skip(only_strike.unwrap_or(0).into()) {
            let attacks =
                self.roll(&strike.attacks, Pair::alone(actor), None).clamp(0, MAX_ATTACKS);
            self.count_strikes(attacks as usize);
            for left in (0..attacks).rev() {
                let checkpoint = Checkpoint::Attack { strike: strike.index, left };
                if current.stage == Stage::Started && self.pauses_at(checkpoint, Some(aim)) {
                    return;
                }
                if !self.view().is_able(actor, action) {
                    break;
                }
                if !matches!(action.scope, TargetScope::One) {
                    self.strike_many(current, strike, aim);
                } else if !self.strike_one(current, strike, aim) {
                    break;
                }
                self.resolve_queue();
                if self.is_over() || current.stage == Stage::Cancelled || only_strike.is_some() {
                    return;
                }
            }
        }
    }

    /// Returns `false` if there is nobody to target.
    fn strike_one(&mut self, current: &mut ActionUse, strike: &Strike, aim: &mut Aim) -> bool {
        let ActionUse { actor, action, .. } = *current;
        let Some(mut target) = self.next_target(current, strike, aim) else { return false };
        if current.stage == Stage::Unpaid {
            let was_targetable = self.combatant(target).is_targetable();
            if !self.pay_and_announce(current) {
                return true;
            }
            aim.is_paid = true;
            if was_targetable && !self.combatant(target).is_targetable() {
                // A response to the announcement has removed the target.
                let Some(other) = self.next_target(current, strike, aim) else { return false };
                target = other;
            }
        }
        aim.lock(action, &[target]);
        aim.advance(target);
        self.strike(action, strike, &mut Hit::new(Pair { actor, target }, &strike.on_hit));
        true
    }

    /// Picks the target of one attack, and goes within reach of it.
    #[inline(always)]
    fn next_target(
        &mut self,
        current: &ActionUse,
        strike: &Strike,
        aim: &mut Aim,
    ) -> Option<CombatantId> {
        let ActionUse { actor, action, .. } = *current;
        let target = self.aim_at_one(actor, action, strike, aim)?;
        self.approach(Pair { actor, target }, action, &strike.reach).then_some(target)
    }

    /// A strike on everyone or on an area rolls its dice once. With several `targets`, only damage
    /// that allows a save is rolled once. With `separate_dice`, nothing is.
    #[inline(never)]
    fn strike_many(&mut self, current: &mut ActionUse, strike: &Strike, aim: &mut Aim) {
        let ActionUse { actor, action, .. } = *current;
        let targets = self.aim_at_many(actor, action, strike, aim);
        if current.stage == Stage::Unpaid && !self.pay_and_announce(current) {
            return;
        }
        aim.is_paid = true;
        aim.lock(action, &targets);
        self.count_strikes(targets.len());
        let rolls = SharedRolls::default();
        let may_share = !action.has_separate_dice;
        let shares_all = may_share && !matches!(action.scope, TargetScope::Several(_));
        let shares_damage = shares_all || may_share && strike.on_hit.save.is_some();
        let reaches_the_dead = matches!(action.among, Among::Fallen | Among::Itself);
        for &target in &targets {
            // A triggered action may have removed a target before the strike gets to it.
            if self.combatant(target).is_targetable() || reaches_the_dead {
                let mut hit = Hit::new(Pair { actor, target }, &strike.on_hit);
                hit.damage_rolls = shares_damage.then_some(&rolls);
                hit.other_rolls = shares_all.then_some(&rolls);
                self.strike(action, strike, &mut hit);
            }
        }
    }

    /// Pays for the action and fires `acting`. This waits until the first target is
    /// picked, because paying may change what `when` reads. Returns whether to go on.
    #[inline(always)]
    fn pay_and_announce(&mut self, current: &mut ActionUse) -> bool {
        let ActionUse { actor, action, .. } = *current;
        current.stage = Stage::Started;
        if let Some(cost) = &action.cost {
            self.pay(actor, cost);
        }
        // Earlier concentration ends even if the new action is cancelled.
        if action.needs_concentration {
            self.end_concentration(actor);
        }
        if action.is_announced {
            let mut context = TriggerContext::new(actor).caused_by(actor, action.traits);
            if self.fire_before(Trigger::Acting, &mut context) {
                current.stage = Stage::Cancelled;
            }
        }
        self.resolve_queue();
        current.stage == Stage::Started && !self.is_over() && self.view().is_able(actor, action)
    }
}

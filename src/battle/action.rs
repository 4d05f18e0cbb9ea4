//! Taking an action: aiming each of its strikes, and paying for it.

use super::compiled::{Action, Strike, TargetScope, Timing};
use super::formulas::{Held, Pair};
use super::occasion::Occasion;
use super::state::OpenTurn;
use super::strike::Attempt;
use super::targets::Aim;
use super::{Battle, Waypoint};
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, Trigger};
use crate::turn_order::{DEFAULT_TIME_COST, Scheme};

pub const MAX_ATTACKS: i32 = 1_000;

/// How far an action has come.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Unpaid,
    UnderWay,
    Cancelled,
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Takes an action as the free or the main one of the open turn.
    pub(super) fn take_on_turn(&mut self, actor: CombatantId, action: &Action, aim: &mut Aim) {
        if self.is_broken_off_at(Waypoint::Action(action.id), Some(aim)) {
            return;
        }
        if action.timing == Timing::FreeAfter {
            self.forgo_main_action();
            // What it declared may have been its undoing, or the battle's end.
            if self.view().actor().is_none() {
                return;
            }
        }
        self.spend_turn_on(actor, action, action.timing);
        self.take_action(actor, action, aim);
        self.forget_what_was_paid(actor, action.cost.as_ref());
        self.grant_extra_action();
    }

    /// What is left of the same for a bare main action.
    #[inline(always)]
    pub(super) fn take_bare_on_turn(&mut self, actor: CombatantId, action: &Action, aim: &mut Aim) {
        if self.is_broken_off_at(Waypoint::Action(action.id), Some(aim)) {
            return;
        }
        self.spend_turn_on(actor, action, Timing::Main);
        if let Some(target) = self.aim_at_one(actor, action, aim) {
            if let Some(price) = &action.cost {
                self.pay(actor, price);
            }
            self.strike(Attempt::bare(actor, action), target);
        }
    }

    #[inline(always)]
    fn spend_turn_on(&mut self, actor: CombatantId, action: &Action, timing: Timing) {
        let cost = match (timing, self.compiled.scheme) {
            (Timing::Main, Scheme::Timeline) => self.roll(&action.time_cost, Pair::alone(actor)),
            _ => DEFAULT_TIME_COST,
        };
        self.use_up_turn(timing, cost);
        self.emit(Event::Action { actor, action: action.id });
    }

    pub(super) fn use_up_turn(&mut self, timing: Timing, cost: i32) {
        if let Some(OpenTurn { free_taken, main_taken, .. }) = &mut self.state.open {
            *free_taken |= timing.is_free();
            if timing == Timing::Main {
                *main_taken = Some(cost);
            }
        }
    }

    /// An actor who has taken its main action may take another, for each that its effects give.
    pub(super) fn grant_extra_action(&mut self) {
        if let Some(open @ OpenTurn { main_taken: Some(_), .. }) = self.state.open
            && open.extra_actions < self.one(open.actor).modifiers().extra_actions
        {
            let extra_actions = open.extra_actions + 1;
            self.state.open = Some(OpenTurn { main_taken: None, extra_actions, ..open });
        }
    }

    /// Its strikes, and then its effects on the actor.
    /// It knows nothing of the turn, so one action may be taken inside another.
    /// Returns `false` if it was cancelled.
    #[inline(always)]
    pub(super) fn take_action(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
    ) -> bool {
        let mut stage = Stage::Unpaid;
        match &action.strikes[..] {
            [only] if action.shortcuts.is_one_attack => {
                self.make_attack(actor, action, only, aim, &mut stage);
                self.conclude_if_lively();
            }
            _ => self.make_attacks(actor, action, aim, &mut stage),
        }
        if stage == Stage::Unpaid || !action.own_effects.is_empty() {
            self.finish_action(actor, action, &mut stage);
        }
        stage != Stage::Cancelled
    }

    #[cold]
    fn finish_action(&mut self, actor: CombatantId, action: &Action, stage: &mut Stage) {
        self.set_going(actor, action, stage);
        if *stage == Stage::UnderWay && !action.own_effects.is_empty() && !self.is_over() {
            self.land_all(
                &action.own_effects,
                &Occasion::of(actor).brought_by(actor, action.traits),
                None,
            );
            self.conclude_if_lively();
        }
    }

    /// Each strike in order, as often as its `attacks` says, while the actor is able.
    fn make_attacks(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
        stage: &mut Stage,
    ) {
        for strike in &action.strikes {
            let attacks = self.roll(&strike.attacks, Pair::alone(actor)).clamp(0, MAX_ATTACKS);
            self.count_toward_limit(attacks as usize);
            for left in (0..attacks).rev() {
                let waypoint = Waypoint::Attack { strike: strike.index, left };
                if *stage == Stage::UnderWay && self.is_broken_off_at(waypoint, Some(aim)) {
                    return;
                }
                if !self.view().is_able(actor, action)
                    || !self.make_attack(actor, action, strike, aim, stage)
                {
                    break;
                }
                self.conclude_if_lively();
                if self.is_over() || *stage == Stage::Cancelled {
                    return;
                }
            }
        }
    }

    /// It is paid for once it is first aimed, as paying may change what `when` reads. Returns
    /// whether it can go on as it was aimed.
    #[inline(always)]
    fn set_going(&mut self, actor: CombatantId, action: &Action, stage: &mut Stage) -> bool {
        if *stage != Stage::Unpaid {
            return true;
        }
        *stage = Stage::UnderWay;
        if let Some(price) = &action.cost {
            self.pay(actor, price);
        }
        !self.state.is_lively() || self.let_others_answer(actor, action, stage)
    }

    /// It ends any earlier concentration, whatever the answers make of it.
    #[inline(always)]
    fn let_others_answer(
        &mut self,
        actor: CombatantId,
        action: &Action,
        stage: &mut Stage,
    ) -> bool {
        if action.needs_concentration {
            self.end_concentration(actor);
        }
        if self.compiled.listeners.heed_the_taking_of(action)
            && self.ask(Trigger::Acting, &mut Occasion::of(actor).brought_by(actor, action.traits))
        {
            *stage = Stage::Cancelled;
        }
        self.conclude();
        *stage == Stage::UnderWay && !self.is_over() && self.view().is_able(actor, action)
    }

    /// One of a strike's `attacks`, on everyone that it reaches. `false` if it has nobody to aim at.
    fn make_attack(
        &mut self,
        actor: CombatantId,
        action: &Action,
        strike: &Strike,
        aim: &mut Aim,
        stage: &mut Stage,
    ) -> bool {
        if !matches!(action.scope, TargetScope::One) {
            self.strike_many(actor, action, strike, aim, stage);
            return true;
        }
        let Some(mut target) = self.aim_at_one(actor, action, aim) else { return false };
        if *stage == Stage::Unpaid {
            let could_be_struck = self.one(target).is_targetable();
            if !self.set_going(actor, action, stage) {
                return true;
            }
            if could_be_struck && !self.one(target).is_targetable() {
                // An answer has taken it away.
                let Some(other) = self.aim_at_one(actor, action, aim) else { return false };
                target = other;
            }
        }
        aim.move_on(target);
        self.strike_in_full(action, strike, Pair { actor, target }, [None; 2]);
        true
    }

    /// All and an area share one roll of the dice; so does the damage of several `targets` who may save.
    #[inline(never)]
    fn strike_many(
        &mut self,
        actor: CombatantId,
        action: &Action,
        strike: &Strike,
        aim: &mut Aim,
        stage: &mut Stage,
    ) {
        let targets = self.aim_at_many(actor, action, aim);
        if !self.set_going(actor, action, stage) {
            return;
        }
        self.count_toward_limit(targets.len());
        let held = Held::default();
        let shared = match action.scope {
            TargetScope::Several(_) => [strike.on_hit.save.as_ref().map(|_| &held), None],
            _ => [Some(&held); 2],
        };
        for &target in &targets {
            if !self.is_over() && self.view().is_still_there(action, target) {
                self.strike_in_full(action, strike, Pair { actor, target }, shared);
            }
        }
    }

    /// In a battle that is not lively there is nothing to answer, and a strike ends it by itself.
    pub(super) fn conclude_if_lively(&mut self) {
        if self.state.is_lively() {
            self.conclude();
        }
    }
}

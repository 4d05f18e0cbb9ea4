//! Taking an action: aiming each of its strikes, and paying for it.

use super::Battle;
use super::formulas::{Held, Pair};
use super::state::OpenTurn;
use super::strike::Attempt;
use super::tables::{Action, Price, Reach, Strike, Timing};
use super::targets::Aim;
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::CombatantId;
use crate::turn_order::{Scheme, USUAL_COST};

pub const MOST_ATTACKS: i32 = 1_000;

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Takes an action as the free or the main one of the open turn.
    #[inline(always)]
    pub(super) fn take_on_turn(&mut self, actor: CombatantId, action: &Action, aim: &mut Aim) {
        if action.timing == Timing::FreeAfter {
            self.forgo_main_action();
        }
        let cost = match (action.timing, self.tables.scheme) {
            (Timing::Main, Scheme::Timeline) => self.roll(&action.cost, Pair::alone(actor)),
            _ => USUAL_COST,
        };
        self.use_up_turn(action.timing, cost);
        self.take_action(actor, action, aim);
    }

    pub(super) fn use_up_turn(&mut self, timing: Timing, cost: i32) {
        if let Some(OpenTurn { free_taken, main_taken, .. }) = &mut self.state.open {
            match timing {
                Timing::Main => *main_taken = Some(cost),
                Timing::FreeBefore | Timing::FreeAfter => *free_taken = true,
            }
        }
    }

    /// For an actor who can act. It knows nothing of the turn, and keeps all that it needs to itself,
    /// so one action may be taken inside another.
    #[inline(always)]
    pub(super) fn take_action(&mut self, actor: CombatantId, action: &Action, aim: &mut Aim) {
        self.emit(Event::Action { actor, action: action.id });
        if !action.shortcuts.is_bare {
            return self.make_strikes(actor, action, aim);
        }
        if let Some(target) = self.aim_at_one(actor, action, aim) {
            if let Some(price) = &action.price {
                self.pay(actor, price);
            }
            self.strike(Attempt::bare(actor, action, &action.strikes[0]), target);
        }
    }

    /// Few actions are more than bare, so this stays out of their way.
    #[inline(never)]
    fn make_strikes(&mut self, actor: CombatantId, action: &Action, aim: &mut Aim) {
        // It is paid for once it is aimed, as paying may change what `when` reads.
        let mut unpaid = action.price.as_ref();
        self.make_attacks(actor, action, aim, &mut unpaid);
        if self.is_over() {
            return;
        }
        if let Some(price) = unpaid {
            self.pay(actor, price);
        }
        if !action.own_effects.is_empty() {
            self.land_all(&action.own_effects, Pair::alone(actor), None);
        }
    }

    /// Each strike in order, as often as its `attacks` says, while the actor can act.
    fn make_attacks(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
        unpaid: &mut Option<&Price>,
    ) {
        for strike in &action.strikes {
            for _ in 0..self.roll(&strike.attacks, Pair::alone(actor)).min(MOST_ATTACKS) {
                if !self.one(actor).can_act()
                    || !self.make_attack(actor, action, strike, aim, unpaid)
                {
                    break;
                }
                if self.is_over() {
                    return;
                }
            }
        }
    }

    /// One of a strike's `attacks`, on everyone that it reaches. `false` if it has nobody to aim at.
    fn make_attack(
        &mut self,
        actor: CombatantId,
        action: &Action,
        strike: &Strike,
        aim: &mut Aim,
        unpaid: &mut Option<&Price>,
    ) -> bool {
        if let Reach::One = action.reach {
            let Some(target) = self.aim_at_one(actor, action, aim) else { return false };
            aim.move_on();
            if let Some(price) = unpaid.take() {
                self.pay(actor, price);
            }
            self.strike(Attempt::of(actor, action, strike), target);
            return true;
        }
        self.strike_many(Attempt::of(actor, action, strike), aim, unpaid.take());
        true
    }

    /// All and an area share one roll of the dice; so does the damage of several `targets` who may save.
    #[inline(never)]
    fn strike_many(&mut self, attempt: Attempt, aim: &mut Aim, unpaid: Option<&Price>) {
        let Attempt { actor, action, strike, .. } = attempt;
        let targets = self.aim_at_many(actor, action, aim);
        if let Some(price) = unpaid {
            self.pay(actor, price);
        }
        let held = Held::default();
        let (damage_dice, other_dice) = match action.reach {
            Reach::Several(_) => (strike.on_hit.save.as_ref().map(|_| &held), None),
            _ => (Some(&held), Some(&held)),
        };
        let attempt = Attempt { damage_dice, other_dice, ..attempt };
        for target in targets {
            if !self.is_over() {
                self.strike(attempt, target);
            }
        }
    }
}

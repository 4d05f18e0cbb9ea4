//! Rolls that a referee asks for, and the triggered actions that are taken at a referee's table.

use super::Battle;
use super::bearing::Replaces;
use super::compiled::{Action, Concentration, Timing, Variable, Walk, When};
use super::occasion::Occasion;
use super::targets::Aim;
use crate::dice::{Chance, Dice};
use crate::effects::{Effect, EffectError, EffectFlags, EffectType, Expiry};
use crate::event::{Activation, Cause, Event, PendingRoll, Subscriber};
use crate::terms::{ActionId, CombatantId, DamageType, Difficulty, LabelId};

/// A referee's word that someone takes an answer to what is about to be done, at its first chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approval {
    pub actor: CombatantId,
    pub action: ActionId,
    /// Only a chance at which its `when` holds.
    pub checks_when: bool,
}

/// How a triggered action comes to be taken, or not.
#[derive(PartialEq)]
pub(super) enum Leave {
    /// If its `when` holds, and it has a target.
    AsUsual,
    Ordered,
    Withheld,
}

impl Action {
    pub fn can_cancel(&self) -> bool {
        self.trigger.as_ref().is_some_and(|rule| rule.trigger.can_be_cancelled())
    }

    pub fn is_rest_action(&self) -> bool {
        self.trigger.as_ref().is_some_and(|rule| rule.trigger.is_rest())
    }

    pub fn reads_roll(&self) -> bool {
        let When::Actor(when) = &self.when else { return false };
        when.names().into_iter().any(|it| matches!(it, Variable::EventRoll | Variable::EventMargin))
    }

    /// Nobody chooses it, it costs nothing, and it only keeps the rules' books: a troll is seared,
    /// or a rogue evades.
    fn goes_without_saying(&self) -> bool {
        let costs = self.cost.as_ref().is_some_and(|price| {
            !price.spend.is_empty() || price.counters().iter().any(Option::is_some)
        });
        self.trigger.as_ref().is_some_and(|rule| rule.is_passive)
            && !costs
            && !self.rolls_dice()
            && !self.usage().has_damage()
    }
}

/// The triggered actions that these events offer to a referee.
pub fn offered_activations(events: &[Event]) -> Vec<Activation> {
    let answer = |event: &Event| match *event {
        Event::Reminder(PendingRoll::Trigger(answer)) => Some(answer),
        _ => None,
    };
    events.iter().filter_map(answer).collect()
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// A referee is reminded of one that is withheld.
    #[cold]
    pub(super) fn leave_of_the_referee(&mut self, answer: Activation) -> Leave {
        let is_meant = |it: &Approval| {
            (it.actor, it.action) == (answer.actor, answer.action)
                && !(it.checks_when && self.view().rules_out(PendingRoll::Trigger(answer)))
        };
        if let Some(at) = self.answering.approvals.iter().position(is_meant) {
            self.answering.approvals.remove(at);
            return Leave::Ordered;
        }
        match self.compiled.action(answer.actor, answer.action).goes_without_saying() {
            true if !self.answering.is_supposed => return Leave::AsUsual,
            true => {}
            false => _ = self.call_for(PendingRoll::Trigger(answer)),
        }
        Leave::Withheld
    }

    pub fn approve(&mut self, approvals: &[Approval]) {
        self.answering.approvals = approvals.into();
    }

    pub fn has_taken_all_approved(&self) -> bool {
        self.answering.approvals.is_empty()
    }

    /// Any action, in or out of turn, at whoever is named: who can be reached is the referee's to say.
    pub fn roll_action(&mut self, actor: CombatantId, id: ActionId, targets: &[CombatantId]) {
        let action = self.compiled.action(actor, id);
        if self.whose_turn() == Some(actor) && action.timing != Timing::Triggered {
            let cost =
                self.view().evaluate(&action.time_cost, super::Pair::alone(actor), Dice::average);
            self.use_up_turn(action.timing, cost);
            self.grant_extra_action();
        }
        self.emit(Event::Action { actor, action: id });
        self.take_action(actor, action, &mut Aim::decreed(targets));
        self.forget_what_was_paid(actor, action.cost.as_ref());
    }

    /// A save, and damage that it halves.
    pub fn roll_referee_save(
        &mut self,
        target: CombatantId,
        difficulty: Difficulty,
        damage: Option<(i32, DamageType)>,
    ) -> bool {
        let mut blow = Occasion { is_half: damage.is_some(), ..self.by_the_referee(target) };
        self.emit(Event::Check { target });
        let tell = |roll, saved| Event::Save { target, stat: difficulty.stat, roll, saved };
        blow.is_saved = self.saving_throw(&mut blow, difficulty, tell);
        if let Some((amount, kind)) = damage {
            blow.amount = if blow.is_saved { amount / 2 } else { amount };
            self.hurt(blow, Some(kind), Cause::Referee);
        }
        self.conclude();
        blow.is_saved
    }

    /// For a spell that the rules do not know: a mark that its bearer holds by concentration.
    pub fn concentrate(
        &mut self,
        holder: CombatantId,
        name: LabelId,
        expiry: Expiry,
    ) -> Result<(), EffectError> {
        let flags = EffectFlags { needs_concentration: true, ..EffectFlags::default() };
        let mark = Effect { name: Some(name), expiry, ..Effect::plain(EffectType::Tag, 0) };
        let mark = Effect { source: Some(holder), flags, ..mark };
        self.view().admits(&mark, &Occasion::of(holder))?;
        self.land(&mark, Replaces::ItsNamesake, &Occasion::of(holder))
    }

    pub fn roll_concentration(&mut self, holder: CombatantId, dc: i32) {
        if let Concentration::Save { stat, .. } = self.compiled.concentration {
            let difficulty = Difficulty { stat, dc, tags: Default::default() };
            self.save_to_concentrate(Occasion::of(holder), difficulty);
        }
    }
}

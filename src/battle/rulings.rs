//! Rolls that a referee asks for, and the triggered actions that are taken at a referee's table.

use super::Battle;
use super::bearing::Replaces;
use super::compiled::{Action, Concentration, Timing, Var, Walk, When};
use super::occasion::Occasion;
use super::targets::Aim;
use crate::dice::{Chance, Dice};
use crate::effects::{Effect, EffectError, EffectType, Ends, Ties};
use crate::event::{Answer, Cause, DueRoll, Event, Subscriber};
use crate::terms::{ActionId, CombatantId, DamageType, Difficulty, LabelId};

/// A referee's word that someone takes an answer to what is about to be done, at its first chance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approval {
    pub actor: CombatantId,
    pub action: ActionId,
    /// Only a chance at which its `when` holds.
    pub heeds_when: bool,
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
    pub fn comes_before(&self) -> bool {
        self.trigger.as_ref().is_some_and(|rule| rule.trigger.comes_before())
    }

    pub fn is_for_a_rest(&self) -> bool {
        self.trigger.as_ref().is_some_and(|rule| rule.trigger.is_a_rest())
    }

    pub fn depends_on_the_roll(&self) -> bool {
        let When::Holds(when) = &self.when else { return false };
        when.names().into_iter().any(|it| matches!(it, Var::EventRoll | Var::EventMargin))
    }

    /// Nobody chooses it, it costs nothing, and it only keeps the rules' books: a troll is seared,
    /// or a rogue evades.
    fn goes_without_saying(&self) -> bool {
        let costs = self.price.as_ref().is_some_and(|price| {
            !price.spend.is_empty() || price.counters().iter().any(Option::is_some)
        });
        self.trigger.as_ref().is_some_and(|rule| rule.is_passive)
            && !costs
            && !self.throws_dice()
            && !self.contents().has_damage()
    }
}

/// The triggered actions that these events offer to a referee.
pub fn answers_offered(events: &[Event]) -> Vec<Answer> {
    let answer = |event: &Event| match *event {
        Event::Reminder(DueRoll::Answer(answer)) => Some(answer),
        _ => None,
    };
    events.iter().filter_map(answer).collect()
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// A referee is reminded of one that is withheld.
    #[cold]
    pub(super) fn leave_of_the_referee(&mut self, answer: Answer) -> Leave {
        let is_meant = |it: &Approval| {
            (it.actor, it.action) == (answer.actor, answer.action)
                && !(it.heeds_when && self.view().rules_out(DueRoll::Answer(answer)))
        };
        if let Some(at) = self.answering.approvals.iter().position(is_meant) {
            self.answering.approvals.remove(at);
            return Leave::Ordered;
        }
        match self.compiled.action(answer.actor, answer.action).goes_without_saying() {
            true if !self.answering.is_supposed => return Leave::AsUsual,
            true => {}
            false => _ = self.call_for(DueRoll::Answer(answer)),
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
        if self.whose_turn() == Some(actor) && action.timing != Timing::Answer {
            let cost = self.view().value_if(&action.cost, super::Pair::alone(actor), Dice::middle);
            self.use_up_turn(action.timing, cost);
            self.grant_extra_action();
        }
        self.emit(Event::Action { actor, action: id });
        self.take_action(actor, action, &mut Aim::decreed(targets));
        self.forget_what_was_paid(actor, action.price.as_ref());
    }

    /// A save, and damage that it halves.
    pub fn call_for_a_save(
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
        ends: Ends,
    ) -> Result<(), EffectError> {
        let ties = Ties { is_held: true, ..Ties::default() };
        let mark = Effect { name: Some(name), ends, ..Effect::plain(EffectType::Tag, 0) };
        let mark = Effect { source: Some(holder), ties, ..mark };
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

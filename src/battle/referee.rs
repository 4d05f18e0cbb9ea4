//! What is left to a referee, and what a referee may do. None of it starts a turn again, or makes
//! anything tick twice.

use super::bearing::Replaces;
use super::compiled::{Attribute, Fact, InitialValue, Variable, When};
use super::formulas::Pair;
use super::health::JUST_DOWN;
use super::occasion::Occasion;
use super::{Battle, CompiledScenario, State, View};
use crate::combatant::Life;
use crate::dice::{Chance, Dice, FixedDice};
use crate::effects::{Effect, EffectError, EffectFilter, EffectType, Expiry};
use crate::event::{Activation, Cause, Event, PendingRoll, Subscriber};
use crate::terms::{ActionId, ActionTraitsId, CombatantId, DamageType, LabelId, Trigger};
use crate::turn_order::{Declaration, Scheme};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    Before,
    After,
}

/// What is left to a referee. The rules ask nowhere else whether there is one.
impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Whether the rules make a roll that is due. If not, the referee is reminded of it.
    pub(super) fn call_for(&mut self, roll: PendingRoll) -> bool {
        if self.compiled.refereed && !self.view().rules_out(roll) {
            self.emit(Event::Reminder(roll));
        }
        !self.compiled.refereed
    }

    /// No turn is lost or spent waiting, and no battle ends, unless the referee says so.
    pub(super) fn waits_for_the_referee(&self) -> bool {
        self.compiled.refereed
    }

    /// A referee gets the middle value of any dice, but an initiative that was not given is rolled.
    pub fn roll_initial_value(&mut self, id: CombatantId, start: &InitialValue) -> i32 {
        match self.compiled.refereed && start.value != Attribute::Initiative {
            true => self.view().evaluate(&start.formula, Pair::alone(id), Dice::average),
            false => self.roll(&start.formula, Pair::alone(id)),
        }
    }
}

impl State {
    /// Whether the battle is over, or lively, follows from the rest, however that was changed.
    pub fn update_outcome(&mut self, compiled: &CompiledScenario) {
        self.liven(false);
        self.outcome = self.final_outcome(compiled.max_turns).filter(|_| !compiled.refereed);
        if compiled.scheme != Scheme::Declared {
            self.schedule_mut().clear_declarations(|_| true);
        }
        self.close_what_cannot_be_open();
    }

    fn close_what_cannot_be_open(&mut self) {
        let is_awaited = |id| self.schedule().declaration(id) == Some(&Declaration::Pending);
        if self.outcome.is_some() || self.declarer().is_some_and(|id| !is_awaited(id)) {
            self.open = None;
        }
    }
}

impl View<'_> {
    /// An answer that suits nobody, or whose `when` fails, where that can be told without the dice that are on the table.
    pub(super) fn rules_out(self, roll: PendingRoll) -> bool {
        let PendingRoll::Trigger(Activation { actor, action, .. }) = roll else { return false };
        let action = self.compiled.action(actor, action);
        if !self.state.ids().any(|target| self.meets_needs(target, actor, action)) {
            return true;
        }
        let When::Actor(when) = &action.when else { return false };
        let is_unknown = |var: &Variable| match var {
            Variable::EventRoll | Variable::EventMargin => self.occasion.natural == 0,
            Variable::Concentrating(_) => true,
            Variable::EventIs(word) => {
                let fact = self.compiled.keywords[word.index()].fact;
                self.occasion.about == ActionTraitsId::default()
                    || self.occasion.natural == 0
                        && fact
                            .is_some_and(|it| !matches!(it, Fact::Attack | Fact::D20 | Fact::Half))
            }
            Variable::EventAmount => self.occasion.amount == 0,
            _ => false,
        };
        !when.has_dice()
            && !when.names().into_iter().any(is_unknown)
            && self.evaluate(when, Pair::alone(actor), Dice::average) == 0
    }

    /// The reminders of the open turn, and the effects that end with it, as the rules tell them
    /// when they are tried on a copy. There are none without a referee.
    pub fn preview_reminders(self) -> Vec<Event> {
        let Some(open) = self.state.turn_in_progress().filter(|_| self.compiled.refereed) else {
            return Vec::new();
        };
        let mut copy =
            Battle::resume(self.compiled, self.state.clone(), FixedDice(Dice::average), Vec::new());
        copy.roll_death_save(open.actor);
        copy.roll_recharges(open.actor);
        copy.remind_of_regeneration(open.actor);
        if copy.state.is_lively() {
            copy.announce(Trigger::TurnEnd, open.actor);
        }
        copy.count_down_effects(Some(open.actor));
        copy.subscriber
    }
}

/// What a referee may do.
impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub fn deal_referee_damage(&mut self, target: CombatantId, amount: i32, kind: DamageType) {
        let mut blow = self.by_the_referee(target);
        blow.amount = amount;
        self.hurt(blow, Some(kind), Cause::Referee);
        self.conclude();
    }

    /// At a table, what happens to someone is most likely the doing of whoever's turn it is.
    pub(super) fn by_the_referee(&self, subject: CombatantId) -> Occasion {
        let mut occasion = Occasion::of(subject);
        let actor = self.state.turn_in_progress().map(|open| open.actor);
        occasion.source = actor.filter(|actor| self.compiled.refereed && *actor != subject);
        occasion
    }

    pub fn set_initiative(&mut self, target: CombatantId, to: i32) {
        self.state.set_initiative(target, to, &mut self.subscriber);
    }

    /// Gives `mover` the other's initiative, and settles the tie.
    pub fn place(&mut self, mover: CombatantId, side: Placement, other: CombatantId) {
        let (from, to) = (self.one(mover).initiative(), self.one(other).initiative());
        if from != to {
            self.emit(Event::Initiative { target: mover, from, to });
        }
        self.state.rebuild(|combatants, order| {
            combatants[mover.index()].set_initiative(to);
            order.list_mut().retain(|id| *id != mover);
            let row = order.before(Some(other)).len() + usize::from(side == Placement::After);
            order.list_mut().insert(row, mover);
        });
        self.state.sort_by_initiative(&mut self.subscriber);
    }

    /// Puts off the rest of the open turn until `other` has had its own.
    pub fn delay_after(&mut self, other: CombatantId) {
        if let Some(open) = self.state.open.take() {
            self.state.change(open.actor, |one| (one.acted, one.delayed) = (false, true));
            self.place(open.actor, Placement::After, other);
        }
    }

    /// Each keeps its id and, unseen, its place, so that what waits for its turn still ends.
    pub fn remove(&mut self, targets: &[CombatantId]) {
        for &target in targets {
            self.lay_low(target, Life::Dead);
            self.state.change(target, |one| (one.removed, one.delayed) = (true, false));
        }
        self.state.sort_by_initiative(&mut self.subscriber);
        self.end_if_decided();
    }

    /// Down or dead, whatever its health was.
    pub fn knock_out(&mut self, target: CombatantId, dead: bool) {
        self.strike_down(self.by_the_referee(target), if dead { Life::Dead } else { JUST_DOWN });
        self.state.change(target, |one| one.delayed = false);
        self.conclude();
    }

    /// One of the scenario's conditions, from whoever's turn it is; or else a bare tag of that name.
    pub fn apply_condition(
        &mut self,
        target: CombatantId,
        name: LabelId,
        expiry: Expiry,
    ) -> Result<(), EffectError> {
        let tag = Effect { name: Some(name), expiry, ..Effect::plain(EffectType::Tag, 0) };
        let mut blow = Occasion::of(target);
        let Some(rule) = self.compiled.conditions.iter().find(|rule| rule.name == Some(name))
        else {
            return self.land(&tag, Replaces::ItsNamesake, &blow);
        };
        self.view().admits(&tag, &blow)?;
        blow.source = self.state.turn_in_progress().map(|open| open.actor);
        self.land_by_rule(rule, &blow, None, Some(expiry));
        Ok(())
    }

    pub fn dispel(&mut self, target: CombatantId, word: EffectFilter) {
        self.expire(target, |effect| word.matches(effect));
    }

    /// An action whose dice are thrown at the table: it is told and paid for, and the referee is
    /// reminded of whatever could answer it, however the dice fall.
    pub fn mark_as_taken(&mut self, actor: CombatantId, id: ActionId, targets: &[CombatantId]) {
        let action = self.compiled.action(actor, id);
        self.emit(Event::Action { actor, action: id });
        if let Some(price) = action.cost.as_ref() {
            self.pay(actor, price);
            self.forget_what_was_paid(actor, Some(price));
        }
        let cost = self.view().evaluate(&action.time_cost, Pair::alone(actor), Dice::average);
        self.use_up_turn(action.timing, cost);
        self.grant_extra_action();
        self.answering.is_supposed = true;
        let at = |subject| Occasion::of(subject).brought_by(actor, action.traits);
        self.note(Trigger::Acting, &at(actor));
        for &target in targets {
            if action.strikes.iter().any(|strike| strike.is_attack) {
                self.note(Trigger::Missing, &at(target).turned_round());
                for trigger in [Trigger::BeingHit, Trigger::Hit, Trigger::Missed] {
                    self.note(trigger, &at(target));
                }
            }
            if !self.compiled.action_traits[action.traits.index()].saves.is_empty() {
                self.note(Trigger::FailingSave, &at(target));
            }
        }
        self.conclude_if_lively();
        self.answering.is_supposed = false;
    }

    /// Keeps a triggered action from being taken, or lets it be taken again.
    pub fn hold(&mut self, owner: CombatantId, id: ActionId, is_held: bool) {
        if let Some(held) = self.compiled.action(owner, id).held() {
            *self.counter(owner, held) = is_held.into();
        }
    }

    /// `false` if it was not waiting for one.
    pub fn recharge(&mut self, owner: CombatantId, id: ActionId) -> bool {
        let recharge = self.compiled.action(owner, id).recharge();
        recharge.is_some_and(|(spent, _)| std::mem::take(self.counter(owner, *spent)) != 0)
    }

    /// After an edit. Between turns there is no turn for an effect to have landed in.
    pub fn finish_edit(&mut self) {
        self.conclude_if_lively();
        self.state.close_what_cannot_be_open();
        if self.state.turn_in_progress().is_none() {
            self.count_answers_anew();
            self.state.age_effects();
        }
    }
}

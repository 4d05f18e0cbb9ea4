//! What the rules leave to a referee, and the referee's edits. No edit starts a turn again, or
//! makes anything tick twice.

use super::apply_effects::Replaces;
use super::compiled::{Action, Attribute, Fact, InitialValue, Variable, When};
use super::health::JUST_DOWN;
use super::{Battle, CompiledScenario, Pair, State, TriggerContext, View};
use crate::combatant::Life;
use crate::dice::{Chance, Dice, FixedDice, Number};
use crate::effects::{Effect, EffectError, EffectFilter, EffectType, Expiry};
use crate::event::{Activation, Cause, Detail, Event, EventLog, PendingRoll, Subscriber};
use crate::terms::{
    ActionId, ActionTraitsId, CombatantId, DamageType, LabelId, StatId, Tags, Trigger,
};
use crate::turn_order::{Declaration, Scheme};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Placement {
    Before,
    After,
}

/// Damage that was rolled at the table.
#[derive(Clone, Copy, Debug, Default)]
pub struct RefereeDamage {
    pub amount: i32,
    pub kind: DamageType,
    pub tags: Tags,
    pub is_critical: bool,
}

/// What the rules leave to a referee.
impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Whether the rules make a roll that is due. If not, the referee is reminded of it.
    pub(super) fn should_roll(&mut self, roll: PendingRoll) -> bool {
        if self.compiled.refereed && !self.view().rules_out(roll) {
            self.emit(Event::Reminder(roll));
        }
        !self.compiled.refereed
    }

    /// With a referee, no turn is skipped and no battle ends unless the referee says so.
    pub(super) fn has_referee(&self) -> bool {
        self.compiled.refereed
    }

    /// A referee gets the average of any dice, but an initiative that was not given is rolled.
    pub fn roll_initial_value(&mut self, id: CombatantId, initial: &InitialValue) -> Number {
        if self.has_referee() && initial.attribute != Attribute::Initiative {
            return self.view().evaluate_exactly(&initial.formula, Pair::alone(id), Dice::average);
        }
        self.roll_exactly(&initial.formula, Pair::alone(id), None)
    }
}

impl State {
    /// Works out whether the battle is over, after the state was changed from outside the rules.
    pub fn update_outcome(&mut self, compiled: &CompiledScenario) {
        self.outcome = self.final_outcome(compiled.max_turns).filter(|_| !compiled.refereed);
        if compiled.scheme != Scheme::Declared {
            let view = View::new(compiled, self);
            let is_cast =
                Vec::from_iter(self.ids().map(|id| view.is_casting(id) && !compiled.refereed));
            self.schedule_mut().clear_declarations(|id| !is_cast[id.index()]);
        }
        self.close_invalid_turn();
    }

    fn close_invalid_turn(&mut self) {
        let is_pending = |id| self.schedule().declaration(id) == Some(&Declaration::Pending);
        if self.outcome.is_some() || self.declarer().is_some_and(|id| !is_pending(id)) {
            self.open = None;
        }
    }
}

impl View<'_> {
    /// Whether a triggered action is not worth a reminder: nobody meets its `needs`, or its `when`
    /// fails whatever the referee's dice show.
    pub(super) fn rules_out(self, roll: PendingRoll) -> bool {
        let PendingRoll::Trigger(Activation { actor, action, .. }) = roll else { return false };
        let action = self.compiled.action(actor, action);
        if !self.state.ids().any(|target| self.meets_needs(target, actor, action)) {
            return true;
        }
        let When::Actor(when) = &action.when else { return false };
        let is_unknown = |variable: &Variable| match variable {
            Variable::EventRoll | Variable::EventMargin => self.context.natural == 0,
            Variable::Concentrating(_) => true,
            Variable::EventIs(keyword) => {
                let fact = self.compiled.keywords[keyword.index()].fact;
                let is_of_the_roll =
                    fact.is_some_and(|it| !matches!(it, Fact::Attack | Fact::D20 | Fact::Half));
                self.context.traits == ActionTraitsId::default()
                    || is_of_the_roll && self.context.natural == 0
            }
            Variable::EventAmount => self.context.amount == 0,
            _ => false,
        };
        !when.has_dice()
            && !when.names().into_iter().any(is_unknown)
            && self.evaluate(when, Pair::alone(actor), Dice::average) == 0
    }

    /// Whether the target could be given an effect of this name.
    pub fn check_tag(self, target: CombatantId, name: LabelId) -> Result<(), EffectError> {
        let tag = Effect { name: Some(name), ..Effect::plain(EffectType::Tag, 0) };
        self.check_effect(&tag, &TriggerContext::new(target))
    }

    /// The reminders of the open turn, and the effects that end with it, found by running
    /// the rules on a copy. There are none without a referee.
    pub fn preview_reminders(self) -> Vec<Event> {
        let Some(open) = self.state.turn_in_progress().filter(|_| self.compiled.refereed) else {
            return Vec::new();
        };
        let (state, log) = (self.state.clone(), EventLog::new(Detail::Lists));
        let mut copy = Battle::resume(self.compiled, state, FixedDice(Dice::average), log);
        copy.roll_death_save(open.actor);
        copy.roll_recharges(open.actor);
        copy.remind_of_regeneration(open.actor);
        copy.fire(Trigger::TurnEnd, open.actor);
        copy.count_down_effects(Some(open.actor));
        copy.subscriber.events
    }
}

/// The referee's edits.
impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub fn deal_referee_damage(&mut self, target: CombatantId, damage: RefereeDamage) {
        let RefereeDamage { amount, kind, tags, is_critical } = damage;
        let context = TriggerContext { amount, tags, is_critical, ..self.referee_context(target) };
        self.deal_fixed_damage(context, Some(kind), Cause::Referee, true);
        self.resolve_queue();
    }

    pub fn referee_heals(&mut self, target: CombatantId, amount: i32) -> Result<(), EffectError> {
        self.heal(target, Cause::Referee, amount).map(|()| self.resolve_queue())
    }

    pub fn referee_revives(&mut self, target: CombatantId, amount: i32) {
        self.revive(target, Cause::Referee, amount);
        self.resolve_queue();
    }

    /// The source of what a referee enters is taken to be the actor of the current turn.
    pub(super) fn referee_context(&self, subject: CombatantId) -> TriggerContext {
        let mut context = TriggerContext::new(subject);
        let actor = self.state.turn_in_progress().map(|open| open.actor);
        context.source = actor.filter(|actor| self.compiled.refereed && *actor != subject);
        context
    }

    pub fn set_initiative(&mut self, target: CombatantId, to: i32) {
        self.state.set_initiative(target, to, &mut self.subscriber);
    }

    /// Gives `mover` the other's initiative, and breaks the tie as told.
    pub fn place(&mut self, mover: CombatantId, side: Placement, other: CombatantId) {
        let (from, to) = (self.combatant(mover).initiative(), self.combatant(other).initiative());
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

    /// A newcomer has a turn in this round only if its place in the order is still to come.
    pub fn schedule_newcomer(&mut self, id: CombatantId) {
        let (order, turn) = (self.state.order(), self.state.turn_in_progress());
        if let (Scheme::Rounds, Some(turn)) = (self.compiled.scheme, turn) {
            let is_passed = order.before(Some(turn.actor)).contains(&id);
            self.state.update(id, |combatant| combatant.acted = is_passed);
        }
    }

    /// Delays the rest of the open turn until `other` has had its own.
    pub fn delay_after(&mut self, other: CombatantId) {
        if let Some(open) = self.state.open.take() {
            self.state.update(open.actor, |combatant| {
                combatant.acted = false;
                combatant.delayed = true;
            });
            self.place(open.actor, Placement::After, other);
        }
    }

    /// Each keeps its id and a hidden place in the order, so that effects that wait for its turn still end.
    pub fn remove(&mut self, targets: &[CombatantId]) {
        for &target in targets {
            self.set_defeated(target, Life::Dead);
            self.state.update(target, |combatant| {
                combatant.removed = true;
                combatant.has_fallen = false;
                combatant.delayed = false;
            });
        }
        self.state.sort_by_initiative(&mut self.subscriber);
        self.end_if_decided();
    }

    /// Down or dead, whatever its health was.
    pub fn knock_out(&mut self, target: CombatantId, dead: bool) {
        self.defeat(&self.referee_context(target), if dead { Life::Dead } else { JUST_DOWN });
        self.state.update(target, |combatant| combatant.delayed = false);
        self.resolve_queue();
    }

    /// Applies the scenario's condition of this name, from the current actor. If there is none, it applies a tag.
    pub fn apply_condition(
        &mut self,
        target: CombatantId,
        name: LabelId,
        expiry: Expiry,
    ) -> Result<(), EffectError> {
        let tag = Effect { name: Some(name), expiry, ..Effect::plain(EffectType::Tag, 0) };
        let mut context = TriggerContext::new(target);
        let Some(rule) = self.compiled.conditions.iter().find(|rule| rule.name == Some(name))
        else {
            return self.apply_effect(&tag, Replaces::WholeEffect, &context);
        };
        self.view().check_tag(target, name)?;
        context.source = self.state.turn_in_progress().map(|open| open.actor);
        self.apply_rule(rule, &context, None, Some(expiry));
        Ok(())
    }

    /// An escape from a grapple, or the like, also ends the restraints that its source applied with it.
    pub fn dispel(&mut self, target: CombatantId, filter: EffectFilter) {
        let mut escaped_from = Vec::new();
        self.expire(target, &mut |effect| {
            if effect.is_like_a_grapple() && filter.matches(effect) {
                escaped_from.push(effect.source);
            }
            filter.matches(effect)
                || effect.is_like_a_grapple() && escaped_from.contains(&effect.source)
        });
    }

    /// An action whose dice are rolled at the table. It is logged and paid for, and the referee is
    /// reminded of every triggered action that it could set off.
    pub fn mark_as_taken(&mut self, actor: CombatantId, id: ActionId, targets: &[CombatantId]) {
        let action = self.compiled.action(actor, id);
        self.emit(Event::Action { actor, action: id });
        if let Some(cost) = action.cost.as_ref() {
            self.pay(actor, cost);
            self.clear_paid(actor, Some(cost));
        }
        self.use_turn_on(actor, action);
        self.triggers.is_hypothetical = true;
        let about = |subject| TriggerContext::new(subject).caused_by(actor, action.traits);
        self.queue(Trigger::Acting, &about(actor));
        for &target in targets {
            if action.strikes.iter().any(|strike| strike.is_attack) {
                self.queue(Trigger::Missing, &about(target).swapped());
                for trigger in [Trigger::BeingHit, Trigger::Hit, Trigger::Missed] {
                    self.queue(trigger, &about(target));
                }
            }
            if !self.compiled.action_traits[action.traits.index()].saves.is_empty() {
                self.queue(Trigger::FailingSave, &about(target));
            }
        }
        self.resolve_queue();
        self.triggers.is_hypothetical = false;
    }

    /// Uses up the part of the open turn that this action takes.
    pub(super) fn use_turn_on(&mut self, actor: CombatantId, action: &Action) {
        let time_cost = self.view().evaluate(&action.time_cost, Pair::alone(actor), Dice::average);
        self.mark_taken(action.timing, time_cost);
        self.grant_extra_action();
    }

    /// Keeps a triggered action from being taken, or lets it be taken again.
    pub fn hold(&mut self, owner: CombatantId, id: ActionId, is_held: bool) {
        if let Some(held) = self.compiled.action(owner, id).hold_counter() {
            *self.counter(owner, held) = is_held.into();
        }
    }

    /// Spends all that is left of a resource.
    pub fn use_up(&mut self, owner: CombatantId, stat: StatId) {
        self.state.set(self.compiled, owner, Attribute::Stat(stat), Number::ZERO);
    }

    /// Returns `false` if the action was not waiting for a recharge.
    pub fn recharge(&mut self, owner: CombatantId, id: ActionId) -> bool {
        let recharge = self.compiled.action(owner, id).recharge();
        recharge.is_some_and(|(spent, _)| std::mem::take(self.counter(owner, *spent)) != 0)
    }

    /// Call this after each edit. An effect that is applied between turns counts from the next one.
    pub fn finish_edit(&mut self) {
        self.resolve_queue();
        self.state.close_invalid_turn();
        if self.state.turn_in_progress().is_none() {
            self.reset_for_next_turn();
        }
    }
}

//! Rolls that a referee asks for, and the triggered actions that are taken at a referee's table.

use super::apply_effects::Replaces;
use super::compiled::{Action, Concentration, Rider, Timing, Variable, Walk, When};
use super::referee::RefereeDamage;
use super::targets::Aim;
use super::{Battle, TriggerContext};
use crate::dice::{Chance, Percent};
use crate::effects::{Effect, EffectError, EffectFlags, EffectType, Expiry, RollMode};
use crate::event::{Activation, Cause, Event, PendingRoll, Subscriber};
use crate::terms::{ActionId, CombatantId, Difficulty, LabelId, StatId};

/// A referee's order that a combatant use a triggered action, at its first opportunity.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Approval {
    pub actor: CombatantId,
    pub action: ActionId,
    /// It waits for an opportunity at which its `when` holds.
    pub checks_when: bool,
}

/// What a referee says about one action or save, and the rules cannot know.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Circumstances {
    /// These count together with what effects give.
    pub attacks: RollMode,
    pub saves: RollMode,
    /// The first attack rolls a natural 20.
    pub is_critical: bool,
    /// The action makes just one attack, with the strike at this index, as an attack of opportunity does.
    pub only_strike: Option<u8>,
    /// No rider that spends a resource joins a hit.
    pub skips_paid_riders: bool,
    /// The action pays with this stat. A rider that may spend it joins a hit whenever it can do so.
    pub payment: Option<StatId>,
}

/// Who decides whether a triggered action runs, or a rider joins a hit.
#[derive(PartialEq)]
pub(super) enum Ruling {
    /// It runs if its `when` holds and it has a target.
    ByTactics,
    Ordered,
    Withheld,
}

impl Action {
    pub fn reads_roll(&self) -> bool {
        let When::Actor(when) = &self.when else { return false };
        when.names().into_iter().any(|it| matches!(it, Variable::EventRoll | Variable::EventMargin))
    }

    /// Whether it runs without asking the referee. It is passive, is free or hidden, and only does the rules'
    /// bookkeeping, such as marking a troll as seared.
    fn is_automatic(&self) -> bool {
        let costs = self.cost.as_ref().is_some_and(|cost| {
            !cost.spend.is_empty() || cost.uses.is_some() || cost.recharge.is_some()
        });
        self.trigger.as_ref().is_some_and(|rule| rule.is_passive)
            && (self.is_hidden || !costs)
            && !self.rolls_dice()
            && !self.usage().has_damage()
    }
}

/// The triggered actions that these events offer to a referee.
pub fn offered_activations(events: &[Event]) -> Vec<Activation> {
    let activation = |event: &Event| match *event {
        Event::Reminder(PendingRoll::Trigger(activation)) => Some(activation),
        _ => None,
    };
    events.iter().filter_map(activation).collect()
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// With a referee, a triggered action runs only if it is approved or automatic. The referee is
    /// reminded of any other.
    pub(super) fn ruling_on(&mut self, activation: Activation) -> Ruling {
        if !self.has_referee() {
            return Ruling::ByTactics;
        }
        let is_meant = |it: &Approval| {
            (it.actor, it.action) == (activation.actor, activation.action)
                && !(it.checks_when && self.view().rules_out(PendingRoll::Trigger(activation)))
        };
        if let Some(index) = self.triggers.approvals.iter().position(is_meant) {
            self.triggers.approvals.remove(index);
            return Ruling::Ordered;
        }
        if !self.compiled.action(activation.actor, activation.action).is_automatic() {
            self.should_roll(PendingRoll::Trigger(activation));
        } else if !self.triggers.is_hypothetical {
            return Ruling::ByTactics;
        }
        Ruling::Withheld
    }

    pub(super) fn ruling_on_rider(&self, actor: CombatantId, rider: &Rider) -> Ruling {
        let Circumstances { skips_paid_riders, payment, .. } = self.triggers.circumstances;
        let Some(cost) = &rider.cost else { return Ruling::ByTactics };
        match payment.filter(|stat| cost.may_spend(*stat)) {
            _ if skips_paid_riders && !cost.spend.is_empty() => Ruling::Withheld,
            Some(stat) if self.view().payment_with(actor, cost, stat).is_some() => Ruling::Ordered,
            Some(_) => Ruling::Withheld,
            None => Ruling::ByTactics,
        }
    }

    pub fn approve(&mut self, approvals: &[Approval]) {
        self.triggers.approvals = approvals.into();
    }

    /// They hold until they are set again, but not for any triggered action.
    pub fn set_circumstances(&mut self, circumstances: Circumstances) {
        self.triggers.circumstances = circumstances;
    }

    pub fn has_taken_all_approved(&self) -> bool {
        self.triggers.approvals.is_empty()
    }

    /// Any action, in or out of turn, at whoever is named: the referee decides who is in reach.
    pub fn roll_action(&mut self, actor: CombatantId, id: ActionId, targets: &[CombatantId]) {
        let action = self.compiled.action(actor, id);
        if self.current_actor() == Some(actor) && action.timing != Timing::Triggered {
            self.use_turn_on(actor, action);
        }
        self.emit(Event::Action { actor, action: id });
        self.take_action(actor, action, &mut Aim::forced(targets));
        self.clear_paid(actor, action.cost.as_ref());
    }

    /// A save, and damage that it halves.
    pub fn roll_referee_save(
        &mut self,
        target: CombatantId,
        difficulty: Difficulty,
        damage: Option<RefereeDamage>,
    ) -> bool {
        let mut context =
            TriggerContext { is_half: damage.is_some(), ..self.referee_context(target) };
        self.emit(Event::Check { target });
        let event = |roll, saved| Event::Save { target, stat: difficulty.stat, roll, saved };
        context.is_saved = self.saving_throw(&mut context, difficulty, false, event);
        if let Some(RefereeDamage { amount, kind, tags, .. }) = damage {
            context.tags = tags;
            context.amount = if context.is_saved {
                self.compiled.rounding.share(Percent::HALF, amount)
            } else {
                amount
            };
            self.deal_fixed_damage(context, Some(kind), Cause::Referee, true);
        }
        self.resolve_queue();
        context.is_saved
    }

    /// For a spell that the rules do not know: a tag that needs its bearer's concentration.
    pub fn concentrate(
        &mut self,
        caster: CombatantId,
        name: LabelId,
        expiry: Expiry,
    ) -> Result<(), EffectError> {
        let flags = EffectFlags { needs_concentration: true, ..EffectFlags::default() };
        let tag = Effect { name: Some(name), expiry, ..Effect::plain(EffectType::Tag, 0) };
        let tag = Effect { source: Some(caster), flags, ..tag };
        self.view().check_effect(&tag, &TriggerContext::new(caster))?;
        self.apply_effect(&tag, Replaces::WholeEffect, &TriggerContext::new(caster))
    }

    pub fn roll_concentration(&mut self, caster: CombatantId, dc: i32) {
        if let Concentration::Save { stat, .. } = self.compiled.concentration {
            let difficulty = Difficulty { stat, dc, tags: Default::default() };
            self.save_to_concentrate(TriggerContext::new(caster), difficulty);
        }
    }
}

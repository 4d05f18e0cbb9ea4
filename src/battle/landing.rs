//! Effects landing on someone.

use super::Battle;
use super::formulas::{Held, Pair};
use super::tables::{EffectRule, Until};
use crate::dice::Chance;
use crate::effects::{AppliesTo, Effect, EffectError, EffectType, Ends, Part};
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, Difficulty};

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub(super) fn land_all(&mut self, rules: &[EffectRule], pair: Pair, held: Option<&Held>) {
        for rule in rules {
            self.land_by_rule(rule, pair, held);
        }
    }

    /// If its `chance` comes up, it lands once for each thing that it applies to.
    #[inline(never)]
    fn land_by_rule(&mut self, rule: &EffectRule, pair: Pair, held: Option<&Held>) {
        let (target, kind, name) = (pair.target, rule.kind, rule.name);
        let percent = self.roll_held(&rule.percent, pair, held);
        if !self.chance.check(percent.into()) {
            return self.emit(Event::EffectFails { target, kind, name, percent });
        }
        let effect = self.roll_effect(rule, pair, held);
        for (at, &applies_to) in rule.applies_to.iter().enumerate() {
            let effect = Effect { part: Part { applies_to, ..effect.part }, ..effect };
            if let Err(reason) = self.land(target, effect, rule.joins || at > 0) {
                return self.emit(Event::Rejected { target, kind: Some(kind), name, reason });
            }
        }
    }

    fn roll_effect(&mut self, rule: &EffectRule, pair: Pair, held: Option<&Held>) -> Effect {
        let mut roll = |formula| self.roll_held(formula, pair, held);
        let (kind, amount) = (rule.kind, roll(&rule.amount));
        let amount = if kind.applier().is_bonus() { amount } else { amount.max(0) };
        let ends = match (&rule.turns, rule.until) {
            (Some(turns), _) => Ends::After(roll(turns).max(0) as u32),
            (None, Some(Until::SourceTurnStart)) => Ends::TurnStart(pair.actor),
            (None, Some(Until::SourceTurnEnd)) => Ends::TurnEnd(pair.actor),
            (None, Some(Until::BearerTurnStart)) => Ends::TurnStart(pair.target),
            (None, Some(Until::BearerTurnEnd)) => Ends::TurnEnd(pair.target),
            (None, None) => Ends::Never,
        };
        let save_ends =
            rule.save_ends.as_ref().map(|(stat, dc)| Difficulty { stat: *stat, dc: roll(dc) });
        let part = Part { kind, applies_to: AppliesTo::Everything, amount, dice: rule.dice };
        Effect { part, name: rule.name, source: Some(pair.actor), ends, save_ends, fresh: false }
    }

    /// An unnamed effect from nobody. An error changes nothing.
    pub fn inflict(
        &mut self,
        target: CombatantId,
        kind: EffectType,
        value: i32,
    ) -> Result<(), EffectError> {
        self.land(target, Effect::plain(kind, value), false)
    }

    /// A named effect replaces its namesake; with `joins`, only the like part of that.
    pub fn land(
        &mut self,
        target: CombatantId,
        effect: Effect,
        joins: bool,
    ) -> Result<(), EffectError> {
        self.admits(target, &effect)?;
        let (part, applier) = (effect.part, effect.part.kind.applier());
        if applier.is_one_to_a_team() {
            for &ally in &self.tables.team(self.one(target).team).members {
                self.expire(ally, |old| old.part.kind == part.kind);
            }
        }
        self.emit(Event::Effect { target, effect });
        if let Some(ended) = applier.ends(&part) {
            self.expire(target, |old| ended.fits(old));
            return Ok(());
        }
        let is_like = |old: &Part| (old.kind, old.applies_to) == (part.kind, part.applies_to);
        self.state.change_initiative(target, &mut self.subscriber, |bearer, _| {
            if effect.name.is_some_and(|name| bearer.conditions.any_is_named(name)) {
                bearer
                    .conditions
                    .end(|old| old.name == effect.name && (!joins || is_like(&old.part)));
            }
            bearer.apply_effect(effect);
        });
        Ok(())
    }

    /// It lands only on someone who is standing, and not immune to its kind or its name.
    fn admits(&self, target: CombatantId, effect: &Effect) -> Result<(), EffectError> {
        let one =
            self.state.combatants().get(target.index()).ok_or(EffectError::UnknownCombatant)?;
        one.can_bear()?;
        match self.tables.profile(target).immune_to_effects.iter().any(|word| word.fits(effect)) {
            true => Err(EffectError::Immune),
            false => Ok(()),
        }
    }
}

//! Effects and elements landing on someone.

use super::Battle;
use super::health::Harm;
use super::reading::{Pair, Throws};
use super::tables::{EffectRule, Until};
use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::dice::formula::narrow;
use crate::event::*;

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    /// An unnamed effect from nobody. An error changes nothing.
    pub fn inflict(
        &mut self,
        target: CombatantId,
        kind: EffectType,
        value: i32,
    ) -> Result<(), EffectError> {
        let effect = Effect::plain(kind, value);
        self.admits(target, &effect)?;
        self.change_bearer(target, effect, |bearer, _| bearer.apply_effect(kind, value))
    }

    fn admits(&self, target: CombatantId, effect: &Effect) -> Result<(), EffectError> {
        self.state
            .combatants
            .get(target.index())
            .ok_or(EffectError::UnknownCombatant)?
            .can_bear()?;
        let immune =
            self.tables.profile(target).immune_to_effects.iter().any(|mark| mark.fits(effect));
        if immune { Err(EffectError::Immune) } else { Ok(()) }
    }

    fn change_bearer(
        &mut self,
        target: CombatantId,
        effect: Effect,
        apply: impl FnOnce(&mut Combatant, &mut S) -> Result<(), EffectError>,
    ) -> Result<(), EffectError> {
        let state = &mut self.state;
        state.census.note(&effect);
        state.order.update_initiative(
            &mut state.combatants,
            target,
            &mut self.subscriber,
            |bearer, out| {
                out.on(Event::Effect { target, effect });
                apply(bearer, out)
            },
        )
    }

    /// `joins` keeps the other parts of an effect that has several under one name.
    pub fn land(
        &mut self,
        target: CombatantId,
        effect: Effect,
        joins: bool,
    ) -> Result<(), EffectError> {
        self.admits(target, &effect)?;
        if effect.kind == EffectType::Guard {
            for &ally in &self.tables.team(self.one(target).team).members {
                self.expire(ally, |old| old.kind == EffectType::Guard);
            }
        }
        let replaced = |old: &Effect| {
            old.name == effect.name
                && (!joins || (old.kind, old.subject) == (effect.kind, effect.subject))
        };
        self.change_bearer(target, effect, |bearer, out| {
            if let Subject::Effects(mark) = effect.subject {
                let cleansed = bearer.effects.iter().filter(|old| mark.fits(old));
                cleansed.for_each(|old| out.on(Event::Expired { target, effect: *old }));
            } else if effect.name.is_some() {
                bearer.end_effects(replaced);
            }
            bearer.bear(effect)
        })
    }

    #[inline(never)]
    pub(super) fn land_all(&mut self, rules: &[EffectRule], pair: Pair, throws: Throws) {
        for rule in rules {
            let (target, kind, name) = (pair.target, rule.kind, rule.name);
            let percent = self.look_up(&rule.percent, pair, throws);
            if !self.chance.check(percent) {
                self.emit(Event::EffectFails { target, kind, name, percent: narrow(percent) });
                continue;
            }
            let effect = self.effect_of(rule, pair, throws);
            let mut subjects = rule.subjects.iter().enumerate();
            let landed = subjects.try_for_each(|(at, &subject)| {
                self.land(target, Effect { subject, ..effect }, rule.joins || at > 0)
            });
            if let Err(reason) = landed {
                self.emit(Event::Rejected { target, kind: Some(kind), name, reason });
            }
        }
    }

    #[inline(always)]
    fn effect_of(&mut self, rule: &EffectRule, pair: Pair, throws: Throws) -> Effect {
        let mut number = |formula| narrow(self.look_up(formula, pair, throws));
        let amount = number(&rule.amount);
        let ends = match (&rule.turns, rule.until) {
            (Some(turns), _) => Ends::After(number(turns).max(0) as u32),
            (None, Some(Until::SourceTurnStart)) => Ends::TurnStart(pair.actor),
            (None, Some(Until::SourceTurnEnd)) => Ends::TurnEnd(pair.actor),
            (None, Some(Until::BearerTurnStart)) => Ends::TurnStart(pair.target),
            (None, Some(Until::BearerTurnEnd)) => Ends::TurnEnd(pair.target),
            (None, None) => Ends::Never,
        };
        Effect {
            kind: rule.kind,
            name: rule.name,
            subject: Subject::Whole,
            amount: if rule.kind == EffectType::Modify { amount } else { amount.max(0) },
            dice: rule.dice,
            ends,
            save_ends: rule
                .save_ends
                .as_ref()
                .map(|(stat, dc)| Difficulty { stat: *stat, dc: number(dc) }),
            fresh: false,
        }
    }

    /// Leaves an element on the target, or sets off its reaction with the one that is there.
    #[inline(never)]
    pub(super) fn touch_with(&mut self, element: Element, pair: Pair) {
        let target = pair.target;
        let Some(reaction) =
            self.one(target).element.and_then(|old| Reaction::between(old, element))
        else {
            self.one_mut(target).element = Some(element);
            return self.emit(Event::Element { target, element });
        };
        self.one_mut(target).element = None;
        let Some((_, blow)) = self.tables.reactions.iter().find(|entry| entry.0 == reaction) else {
            return;
        };
        self.emit(Event::Reaction { target, reaction });
        let (amount, saved) = self.reckon(blow, pair, Hit::Normal, Throws::Fresh, 0);
        if let Some(amount) = amount {
            self.hurt(
                target,
                Harm { cause: Cause::Combatant(pair.actor), amount, critical: false },
            );
        }
        if !saved && self.one(target).is_standing() {
            self.land_all(&blow.effects, pair, Throws::Fresh);
        }
    }
}

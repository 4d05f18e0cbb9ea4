//! An effect joins what someone bears, or does its work at once; and what follows when effects change.

use super::occasion::Occasion;
use super::{Battle, View};
use crate::combatant::{Combatant, Life};
use crate::dice::Chance;
use crate::effects::{
    ActiveEffects, AppliesTo, Effect, EffectApplier, EffectError, EffectPart, EffectType,
    InstantEffect,
};
use crate::event::{Event, Subscriber};
use crate::terms::CombatantId;
use crate::turn_order::Scheme;

/// What a named effect takes the place of as it lands.
#[derive(Clone, Copy, PartialEq)]
pub enum Replaces {
    ItsNamesake,
    /// An earlier effect in its list has its name, and has replaced the rest.
    TheLikePart,
    Nothing,
}

impl View<'_> {
    /// It lands only on someone who is standing, and not immune to its kind or its name.
    #[inline(always)]
    pub(super) fn admits(self, effect: &Effect, blow: &Occasion) -> Result<(), EffectError> {
        let one = self
            .state
            .combatants()
            .get(blow.subject.index())
            .ok_or(EffectError::UnknownCombatant)?;
        one.check_can_take_effects()?;
        let may_ward = one.modifiers().has_effect_immunity || one.effects.any_is_intricate();
        let is_immune =
            self.compiled.template(one.id).immune_to_effects.iter().any(|it| it.matches(effect))
                || may_ward && self.about(blow).wards_off(effect);
        if is_immune { Err(EffectError::Immune) } else { Ok(()) }
    }

    #[cold]
    fn wards_off(self, effect: &Effect) -> bool {
        let wards = |it: &EffectPart| {
            it.kind.applier().immunity(it).is_some_and(|word| word.matches(effect))
        };
        let (pair, borne) =
            (self.occasion.parties(), &self.state.combatant(self.occasion.subject).effects);
        borne.parts().any(|part| wards(part) && self.counts(part, pair))
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// An unnamed effect from nobody. An error changes nothing.
    pub fn apply_plain_effect(
        &mut self,
        target: CombatantId,
        kind: EffectType,
        value: i32,
    ) -> Result<(), EffectError> {
        self.land(&Effect::plain(kind, value), Replaces::Nothing, &Occasion::of(target))
    }

    /// On the subject of the occasion.
    pub(super) fn land(
        &mut self,
        effect: &Effect,
        replaces: Replaces,
        blow: &Occasion,
    ) -> Result<(), EffectError> {
        let (target, applier) = (blow.subject, effect.part.kind.applier());
        if effect.flags.can_break() && self.view().is_broken_already(effect) {
            return Ok(());
        }
        if let Some(deed) = applier.instant_effect(&effect.part) {
            return self.do_at_once(deed, effect, replaces, blow);
        }
        self.view().admits(effect, blow)?;
        if applier.is_unique_in_team() {
            for &ally in &self.compiled.team(self.one(target).team).members {
                self.expire(ally, |old| old.part.kind == effect.part.kind);
            }
        }
        if !effect.flags.is_trait {
            self.emit(Event::Effect { target, effect: *effect });
        }
        self.change_effects(target, |bearer, _| {
            make_way(bearer, effect, replaces);
            bearer.apply(effect);
        });
        if self.state.is_lively() && self.one(target).is_stunned() {
            self.end_concentration(target);
        }
        Ok(())
    }

    /// For a kind that is not borne.
    #[cold]
    fn do_at_once(
        &mut self,
        deed: InstantEffect,
        effect: &Effect,
        replaces: Replaces,
        blow: &Occasion,
    ) -> Result<(), EffectError> {
        let (target, effect) = (blow.subject, *effect);
        if !self.view().about(blow).counts(&effect.part, blow.parties()) {
            return Ok(());
        }
        match (deed, self.view().admits(&effect, blow)) {
            (InstantEffect::Summon(entries), admitted)
                if admitted.is_ok() || self.is_answering_own_fall(target) =>
            {
                self.change_effects(target, |bearer, _| make_way(bearer, &effect, replaces));
                self.summon(target, entries, effect);
            }
            (InstantEffect::Cleanse(word), Ok(())) => {
                self.emit(Event::Effect { target, effect });
                self.expire(target, |old| word.matches(old));
            }
            (InstantEffect::Kill, Ok(()) | Err(EffectError::Down))
                if self.one(target).is_targetable() =>
            {
                self.emit(Event::Effect { target, effect });
                self.strike_down(*blow, Life::Dead);
            }
            (InstantEffect::ExtraTurn, Ok(())) => {
                self.emit(Event::Effect { target, effect });
                self.state.schedule_mut().add_extra_turn(target);
            }
            (InstantEffect::Advance(amount), Ok(()))
                if self.compiled.scheme == Scheme::Timeline =>
            {
                self.emit(Event::Effect { target, effect });
                match self.whose_turn() == Some(target) {
                    true => self.state.schedule_mut().advances.push(amount),
                    false => self.state.change(target, |one| one.advance(amount)),
                }
            }
            (_, admitted) => return admitted,
        }
        Ok(())
    }

    /// Every effect lands and ends through here, so that what hangs on them follows: the order, the
    /// most health, and those who were summoned.
    pub(super) fn change_effects(
        &mut self,
        bearer: CombatantId,
        change: impl FnOnce(&mut ActiveEffects, &mut S),
    ) {
        let one = self.one(bearer);
        let max_health = one.modifiers().max_health;
        let summoned = one.effects.any_summons().then(|| summoned_by(one));
        self.state.change_effects(bearer, &mut self.subscriber, change);
        if summoned.is_some() || self.one(bearer).modifiers().max_health != max_health {
            self.follow_effects(bearer, max_health, summoned.unwrap_or_default());
        }
    }

    /// Given what they added to the most health, and whom they had summoned.
    #[cold]
    fn follow_effects(&mut self, bearer: CombatantId, max_health: i32, summoned: Vec<CombatantId>) {
        let change = self.one(bearer).modifiers().max_health.saturating_sub(max_health);
        if change != 0 {
            self.state.change(bearer, |one| {
                one.max_health = one.max_health.saturating_add(change).max(1);
                one.health = one.health.min(one.max_health);
            });
        }
        let now = summoned_by(self.one(bearer));
        summoned.into_iter().filter(|id| !now.contains(id)).for_each(|id| self.leave(id));
    }
}

#[cold]
fn summoned_by(one: &Combatant) -> Vec<CombatantId> {
    let summoned = one.effects.parts().filter_map(|part| match part.applies_to {
        AppliesTo::Summoned(id) => Some(id),
        _ => None,
    });
    summoned.collect()
}

#[inline(always)]
fn make_way(bearer: &mut ActiveEffects, new: &Effect, replaces: Replaces) {
    let likeness = |part: &EffectPart| (part.kind, part.applies_to, part.only_while);
    if replaces != Replaces::Nothing && new.name.is_some_and(|it| bearer.has_name(it)) {
        bearer.remove_if(&mut |old| {
            old.is_same_effect(new)
                && (replaces == Replaces::ItsNamesake || likeness(&old.part) == likeness(&new.part))
        });
    }
}

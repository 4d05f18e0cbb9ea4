//! Effects landing on someone.

use smallvec::SmallVec;

use super::Battle;
use super::d20::share_of;
use super::formulas::{Held, Pair};
use super::occasion::Occasion;
use super::tables::{EffectRule, PartRule, Until};
use crate::combatant::{Combatant, Life};
use crate::dice::Chance;
use crate::effects::{AppliesTo, AtOnce, Effect, EffectError, EffectType, Ends, Part};
use crate::event::{Cause, Event, Subscriber};
use crate::terms::{CombatantId, Difficulty};

/// What a named effect takes the place of as it lands.
#[derive(Clone, Copy, PartialEq)]
pub enum Replaces {
    ItsNamesake,
    /// An earlier effect in its list has its name, and has replaced the rest.
    TheLikePart,
    Nothing,
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub(super) fn land_all(&mut self, rules: &[EffectRule], pair: Pair, held: Option<&Held>) {
        for rule in rules {
            self.land_by_rule(rule, pair, held);
        }
    }

    /// If its `chance` comes up, each part lands once for each thing that it applies to.
    #[inline(never)]
    fn land_by_rule(&mut self, rule: &EffectRule, pair: Pair, held: Option<&Held>) {
        let (target, kind, name) = (pair.target, rule.parts[0].kind, rule.name);
        let percent = self.roll_held(&rule.chance, pair, held);
        if !self.chance.check(percent.into()) {
            return self.emit(Event::EffectFails { target, kind, name, percent });
        }
        let (mut whole, mut replaces) =
            (None, if rule.joins { Replaces::TheLikePart } else { Replaces::ItsNamesake });
        for part in &rule.parts {
            let amount = self.roll_held(&part.amount, pair, held);
            let whole = *whole.get_or_insert_with(|| self.roll_ends(rule, pair, held));
            for &applies_to in &part.applies_to {
                let part = self.part_for(self.one(target), part, applies_to, amount);
                match self.land(target, Effect { part, ..whole }, replaces) {
                    Ok(()) if rule.ties.is_condition => replaces = Replaces::Nothing,
                    Ok(()) => replaces = Replaces::TheLikePart,
                    Err(reason) => {
                        // Immunity to a kind takes away only that part of a condition.
                        let is_partial = rule.parts.len() > 1
                            && self
                                .admits(
                                    target,
                                    &Effect { part: Part::plain(EffectType::Tag, 0), ..whole },
                                )
                                .is_ok();
                        let (kind, name) = (Some(part.kind), name.filter(|_| !is_partial));
                        self.emit(Event::Rejected { target, kind, name, reason });
                        if is_partial { break } else { return }
                    }
                }
            }
        }
    }

    /// All that the parts of an effect share.
    fn roll_ends(&mut self, rule: &EffectRule, pair: Pair, held: Option<&Held>) -> Effect {
        let mut roll = |formula| self.roll_held(formula, pair, held);
        let ends = match (&rule.turns, rule.until) {
            (Some(turns), _) => Ends::After(roll(turns).max(0) as u32),
            (None, Some(Until::SourceTurnStart)) => Ends::TurnStart(pair.actor),
            (None, Some(Until::SourceTurnEnd)) => Ends::TurnEnd(pair.actor),
            (None, Some(Until::BearerTurnStart)) => Ends::TurnStart(pair.target),
            (None, Some(Until::BearerTurnEnd)) => Ends::TurnEnd(pair.target),
            (None, None) => Ends::Never,
        };
        let EffectRule { name, ties, tags, .. } = *rule;
        let save_ends = rule.save_ends.as_ref().map(|(stat, dc)| Difficulty {
            stat: *stat,
            dc: roll(dc),
            tags,
        });
        let (part, source) = (Part::plain(rule.parts[0].kind, 0), Some(pair.actor));
        Effect { part, name, source, ends, save_ends, ties, fresh: false }
    }

    /// A `percent` of something that the bearer has becomes an amount now, from its value before any effects.
    fn part_for(
        &self,
        bearer: &Combatant,
        rule: &PartRule,
        applies_to: AppliesTo,
        amount: i32,
    ) -> Part {
        let PartRule { kind, dice, is_share, only_while, .. } = *rule;
        let amount = if kind.applier().is_bonus() { amount } else { amount.max(0) };
        let whole = match applies_to {
            _ if !is_share => None,
            AppliesTo::Stat(stat) => Some(self.state.stats[self.tables.stat_at(bearer.id, stat)]),
            AppliesTo::Armor => Some(bearer.base_armor),
            AppliesTo::MaxHealth => {
                Some(bearer.max_health.saturating_sub(bearer.influence().max_health))
            }
            _ => kind.changes_initiative().then_some(bearer.base_initiative.max(0)),
        };
        let amount = whole.map_or(amount, |whole| share_of(whole, amount));
        let amount = match applies_to {
            AppliesTo::MaxHealth => {
                bearer.max_health.saturating_add(amount).max(1) - bearer.max_health
            }
            _ => amount,
        };
        Part { kind, applies_to, amount, dice, is_share: is_share && whole.is_none(), only_while }
    }

    /// An unnamed effect from nobody. An error changes nothing.
    pub fn inflict(
        &mut self,
        target: CombatantId,
        kind: EffectType,
        value: i32,
    ) -> Result<(), EffectError> {
        self.land(target, Effect::plain(kind, value), Replaces::Nothing)
    }

    pub fn land(
        &mut self,
        target: CombatantId,
        effect: Effect,
        replaces: Replaces,
    ) -> Result<(), EffectError> {
        let (part, applier) = (effect.part, effect.part.kind.applier());
        if let Some(deed) = applier.at_once(&part) {
            return self.do_at_once(deed, target, effect, replaces);
        }
        self.admits(target, &effect)?;
        if applier.is_one_to_a_team() {
            for &ally in &self.tables.team(self.one(target).team).members {
                self.expire(ally, |old| old.part.kind == part.kind);
            }
        }
        if !effect.ties.is_trait {
            self.emit(Event::Effect { target, effect });
        }
        let max_health = self.one(target).max_health;
        self.change_effects(target, |bearer, _| {
            make_way(bearer, &effect, replaces);
            bearer.apply_effect(effect);
        });
        if self.state.is_lively() {
            self.after_landing(target, effect, max_health);
        }
        Ok(())
    }

    /// Raising the most health raises health as much, and a stun ends concentration.
    fn after_landing(&mut self, target: CombatantId, effect: Effect, old_max_health: i32) {
        let one = self.one(target);
        if one.max_health > old_max_health && one.is_standing() {
            let cause = Cause::Effect(effect.part.kind, effect.name);
            self.restore(target, cause, one.max_health - old_max_health);
        }
        if self.one(target).is_stunned() {
            self.end_concentration(target);
        }
    }

    /// For a kind that is not borne.
    fn do_at_once(
        &mut self,
        deed: AtOnce,
        target: CombatantId,
        effect: Effect,
        replaces: Replaces,
    ) -> Result<(), EffectError> {
        let source = effect.source.unwrap_or(target);
        if !self.view().counts(&effect.part, Pair { actor: target, target: source }) {
            return Ok(());
        }
        match (deed, self.admits(target, &effect)) {
            (AtOnce::Summons { entry }, _) => {
                self.change_effects(target, |bearer, _| make_way(bearer, &effect, replaces));
                self.summon(target, entry, effect);
            }
            (AtOnce::Ends(word), Ok(())) => {
                self.emit(Event::Effect { target, effect });
                self.expire(target, |old| word.fits(old));
            }
            (AtOnce::Kills, Ok(()) | Err(EffectError::Down))
                if self.one(target).can_be_struck() =>
            {
                self.emit(Event::Effect { target, effect });
                let (source, effect) = (effect.source, Some((effect.part.kind, effect.name)));
                let mut blow = Occasion::of(target, true);
                (blow.source, blow.effect) = (source, effect);
                self.strike_down(blow, Life::Dead);
            }
            (_, admitted) => return admitted,
        }
        Ok(())
    }

    /// It lands only on someone who is standing, and not immune to its kind or its name.
    fn admits(&self, target: CombatantId, effect: &Effect) -> Result<(), EffectError> {
        let one =
            self.state.combatants().get(target.index()).ok_or(EffectError::UnknownCombatant)?;
        one.can_bear()?;
        let pair = Pair { actor: target, target: effect.source.unwrap_or(target) };
        let wards_it_off =
            |part: &Part| part.kind.applier().wards_off(part).is_some_and(|word| word.fits(effect));
        let may_ward = one.influence().wards_off || one.conditions.any_is_intricate();
        let is_immune =
            self.tables.profile(target).immune_to_effects.iter().any(|it| it.fits(effect))
                || may_ward && self.view().parts_that_count(pair, wards_it_off).next().is_some();
        if is_immune { Err(EffectError::Immune) } else { Ok(()) }
    }

    /// Every effect lands and ends through here, so that what hangs on them follows: the order, the
    /// most health, and those who were summoned.
    pub(super) fn change_effects(
        &mut self,
        bearer: CombatantId,
        change: impl FnOnce(&mut Combatant, &mut S),
    ) {
        let before = self.state.is_lively().then(|| Hanging::on(self.one(bearer)));
        self.state.change_initiative(bearer, &mut self.subscriber, change);
        if let Some(before) = before {
            self.follow_effects(bearer, before);
        }
    }

    fn follow_effects(&mut self, bearer: CombatantId, before: Hanging) {
        let now = Hanging::on(self.one(bearer));
        if now.max_health != before.max_health {
            self.state.change(bearer, |one| {
                let change = now.max_health.saturating_sub(before.max_health);
                one.max_health = one.max_health.saturating_add(change).max(1);
                one.health = one.health.min(one.max_health);
            });
        }
        for id in before.summoned.into_iter().filter(|id| !now.summoned.contains(id)) {
            self.leave(id);
        }
    }
}

/// What hangs on someone's effects.
struct Hanging {
    max_health: i32,
    summoned: SmallVec<[CombatantId; 4]>,
}

impl Hanging {
    fn on(one: &Combatant) -> Self {
        let summoned = one.conditions.parts().filter_map(|part| match part.applies_to {
            AppliesTo::Summoned(id) => Some(id),
            _ => None,
        });
        Self { max_health: one.influence().max_health, summoned: summoned.collect() }
    }
}

fn make_way(bearer: &mut Combatant, new: &Effect, replaces: Replaces) {
    let likeness = |part: &Part| (part.kind, part.applies_to, part.only_while);
    if replaces != Replaces::Nothing
        && new.name.is_some_and(|it| bearer.conditions.any_is_named(it))
    {
        bearer.conditions.end(|old| {
            old.is_one_with(new)
                && (replaces == Replaces::ItsNamesake || likeness(&old.part) == likeness(&new.part))
        });
    }
}

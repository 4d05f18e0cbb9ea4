//! From an effect as it is written to the parts that land: its chance, its amounts and its ends.

use super::Battle;
use super::bearing::Replaces;
use super::compiled::{EffectRule, PartRule, Until};
use super::formulas::{Held, Pair};
use super::occasion::Occasion;
use crate::combatant::Combatant;
use crate::dice::{Chance, Percent};
use crate::effects::{
    AppliesTo, Effect, EffectApplier, EffectError, EffectPart, EffectType, Expiry,
};
use crate::event::{Cause, Event, Subscriber};
use crate::terms::Difficulty;

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// On the subject of the occasion, from its source. Each lands if its `chance` comes up.
    pub(super) fn land_all(&mut self, rules: &[EffectRule], blow: &Occasion, held: Option<&Held>) {
        for rule in rules {
            let percent = self.roll_percent(&rule.chance, blow.parties().swapped(), held);
            if self.chance.check(percent) {
                self.land_by_rule(rule, blow, held, None);
            } else {
                let (target, kind, name) = (blow.subject, rule.parts[0].kind, rule.name);
                self.emit(Event::EffectFails { target, kind, name, percent });
            }
        }
    }

    /// Raising the most health raises health as much. A person may give the `ends`.
    pub(super) fn land_by_rule(
        &mut self,
        rule: &EffectRule,
        blow: &Occasion,
        held: Option<&Held>,
        ends: Option<Expiry>,
    ) {
        let target = blow.subject;
        let Combatant { health, max_health, .. } = *self.one(target);
        self.land_parts(rule, blow, held, ends);
        let one = self.one(target);
        if (one.health, one.max_health) != (health, max_health) && one.is_standing() {
            // Whatever it replaced took nothing away in between.
            self.state.change(target, |one| one.health = health.min(one.max_health));
            let rise = self.one(target).max_health - max_health;
            if rise > 0 && rule.flags.is_trait {
                // A trait was always there, so nothing is told.
                self.state
                    .change(target, |one| one.health = (one.health + rise).min(one.max_health));
            } else if rise > 0 {
                self.restore(target, Cause::Effect(rule.parts[0].kind, rule.name), rise);
            }
        }
    }

    /// Each part lands once for each thing that it applies to.
    fn land_parts(
        &mut self,
        rule: &EffectRule,
        blow: &Occasion,
        held: Option<&Held>,
        ends: Option<Expiry>,
    ) {
        let (target, pair) = (blow.subject, blow.parties().swapped());
        let mut replaces = if rule.joins { Replaces::TheLikePart } else { Replaces::ItsNamesake };
        let mut shared = None;
        for part in &rule.parts {
            let amount = self.roll_held(&part.amount, pair, held);
            let effect = shared.get_or_insert_with(|| self.roll_ends(rule, pair, held));
            effect.expiry = ends.unwrap_or(effect.expiry);
            for &applies_to in &part.applies_to {
                effect.part = self.part_for(self.one(target), part, applies_to, amount);
                match self.land(effect, replaces, blow) {
                    Ok(()) if rule.flags.is_condition => replaces = Replaces::Nothing,
                    Ok(()) => replaces = Replaces::TheLikePart,
                    Err(reason) if self.reject(rule, effect, reason, blow) => return,
                    Err(_) => break,
                }
            }
        }
    }

    /// Immunity to a kind takes away only that part of a condition. Returns whether all of it is rejected.
    #[cold]
    fn reject(
        &mut self,
        rule: &EffectRule,
        effect: &Effect,
        reason: EffectError,
        blow: &Occasion,
    ) -> bool {
        let by_its_name = Effect { part: EffectPart::plain(EffectType::Tag, 0), ..*effect };
        let is_whole = rule.parts.len() == 1 || self.view().admits(&by_its_name, blow).is_err();
        let (kind, name) = (Some(effect.part.kind), effect.name.filter(|_| is_whole));
        self.emit(Event::Rejected { target: blow.subject, kind, name, reason });
        is_whole
    }

    /// All that the parts of an effect share.
    fn roll_ends(&mut self, rule: &EffectRule, pair: Pair, held: Option<&Held>) -> Effect {
        let mut roll = |formula| self.roll_held(formula, pair, held);
        let expiry = match (&rule.turns, rule.until) {
            (Some(turns), _) => Expiry::After(roll(turns).max(0) as u32),
            (None, Some(Until::SourceTurnStart)) => Expiry::TurnStart(pair.actor),
            (None, Some(Until::SourceTurnEnd)) => Expiry::TurnEnd(pair.actor),
            (None, Some(Until::BearerTurnStart)) => Expiry::TurnStart(pair.target),
            (None, Some(Until::BearerTurnEnd)) => Expiry::TurnEnd(pair.target),
            (None, None) => Expiry::Never,
        };
        let EffectRule { name, flags, tags, .. } = *rule;
        let save_ends = rule.save_ends.as_ref().map(|(stat, dc)| Difficulty {
            stat: *stat,
            dc: roll(dc),
            tags,
        });
        let (part, source) = (EffectPart::plain(rule.parts[0].kind, 0), Some(pair.actor));
        Effect { part, name, source, expiry, save_ends, flags, fresh: false }
    }

    /// A `percent` of something that the bearer has becomes an amount now, from its value before any effects.
    fn part_for(
        &self,
        bearer: &Combatant,
        rule: &PartRule,
        applies_to: AppliesTo,
        amount: i32,
    ) -> EffectPart {
        let PartRule { kind, dice, is_percent, only_while, .. } = *rule;
        let amount = if kind.applier().is_signed() { amount } else { amount.max(0) };
        let whole = match applies_to {
            _ if !is_percent => None,
            AppliesTo::Stat(stat) => {
                Some(self.state.stats[self.compiled.stat_index(bearer.id, stat)])
            }
            AppliesTo::Armor => Some(bearer.base_armor),
            AppliesTo::MaxHealth => {
                Some(bearer.max_health.saturating_sub(bearer.modifiers().max_health))
            }
            _ => kind.changes_initiative().then_some(bearer.base_initiative.max(0)),
        };
        let amount = whole.map_or(amount, |whole| Percent(amount).of(whole));
        let amount = match applies_to {
            AppliesTo::MaxHealth => {
                bearer.max_health.saturating_add(amount).max(1) - bearer.max_health
            }
            _ => amount,
        };
        EffectPart {
            kind,
            applies_to,
            amount,
            dice,
            is_percent: is_percent && whole.is_none(),
            only_while,
        }
    }
}

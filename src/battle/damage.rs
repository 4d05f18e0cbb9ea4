//! Damage, from its roll to the health that it costs.

use std::cell::RefCell;

use smallvec::SmallVec;

use super::compiled::{AtZero, Damage, Keyword};
use super::d20::{Bonus, Saved};
use super::formulas::{Held, Pair};
use super::occasion::Occasion;
use super::{Battle, View};
use crate::dice::{Chance, Percent};
use crate::effects::{Break, Defenses, EffectApplier, EffectFilter, EffectPart};
use crate::event::{Cause, DamageRoll, Defense, Event, HitResult, Subscriber};
use crate::terms::{CombatantId, DamageType, DamageTypes, KeywordId, Roll, Trigger};

/// All that bears on a roll of damage, beside its formula and the target's defenses.
#[derive(Clone, Copy)]
pub struct Rolled<'a> {
    pub pair: Pair,
    pub hit: HitResult,
    pub saved: Saved,
    pub bonus: Bonus,
    pub held: Option<&'a Held>,
    /// If parts of one type are added up before they are halved.
    pub sums: Option<&'a Sums>,
    pub is_lively: bool,
    /// Nothing hangs on it but its target's health.
    pub is_bare: bool,
}

/// A blow's damage so far, by type: what a save has halved, and what has met the defenses.
#[derive(Default)]
pub struct Sums(RefCell<SmallVec<[SumOfType; 3]>>);

type SumOfType = (DamageType, [i32; 2]);

const HALVED: usize = 0;
const DEFENDED: usize = 1;

impl Sums {
    /// What a part adds to the sum of its type, once that is scaled and rounded as a whole.
    #[cold]
    fn add(&self, kind: DamageType, step: usize, part: i32, scaled: impl Fn(i32) -> i32) -> i32 {
        let mut sums = self.0.borrow_mut();
        let at = sums.iter().position(|it| it.0 == kind).unwrap_or_else(|| {
            sums.push((kind, [0; 2]));
            sums.len() - 1
        });
        let sum = &mut sums[at].1[step];
        let before = std::mem::replace(sum, sum.saturating_add(part));
        scaled(*sum) - scaled(before)
    }
}

impl Defense {
    /// Unless they give a `percent`, `resist` halves and `vulnerable` doubles.
    fn of(defenses: &Defenses, kind: DamageType, percent: Option<Percent>) -> Self {
        let share = |types: DamageTypes, usual| {
            if types.contains(kind) { percent.unwrap_or(usual) } else { Percent::ZERO }
        };
        Self {
            immune: defenses.immune.contains(kind),
            resists: share(defenses.resist, Percent::HALF).min(Percent::HUNDRED),
            vulnerable: share(defenses.vulnerable, Percent::HUNDRED),
        }
    }

    /// Of several only the largest counts.
    fn and(self, other: Self) -> Self {
        Self {
            immune: self.immune | other.immune,
            resists: self.resists.max(other.resists),
            vulnerable: self.vulnerable.max(other.vulnerable),
        }
    }

    /// `immune` makes it 0, then `resist` takes off, then `vulnerable` adds.
    fn applied_to(self, amount: i32) -> i32 {
        if self == Self::default() {
            return amount;
        }
        let amount = if self.immune { 0 } else { self.resists.complement().of(amount) };
        Percent::HUNDRED.plus(self.vulnerable).of(amount)
    }
}

impl View<'_> {
    /// Whether anything of its nature or its effects may bear on such damage.
    fn may_defend(self, id: CombatantId, kind: DamageType) -> bool {
        let mut types = self.compiled.template(id).defended_types;
        types.insert_all(self.state.combatant(id).effects.defended());
        types.contains(kind)
    }

    /// The roll that kills, if that is all there is to it. Exact odds try no higher ones.
    fn deadly(self, how: Rolled, kind: DamageType) -> Option<i32> {
        let (actor, target) =
            (self.state.combatant(how.pair.actor), self.state.combatant(how.pair.target));
        let is_plain = how.is_bare
            && !matches!(how.hit, HitResult::CriticalMultiplier(_))
            && actor.effects.is_empty()
            && target.effects.is_empty()
            && !self.may_defend(target.id, kind);
        let dies =
            target.is_standing() && self.compiled.template(target.id).at_zero == AtZero::Dead;
        (is_plain && dies).then_some(target.health)
    }

    /// `takes("word")`: the percentage that gets through to `pair.actor`, of that type of damage
    /// or that effect.
    #[inline(never)]
    pub(super) fn takes(&self, pair: Pair, word: KeywordId) -> i32 {
        let Keyword { kind, effect_kind, effect_name, .. } = self.compiled.keywords[word.index()];
        let is_it = |it: &EffectFilter| {
            Some(it.name) == effect_name || it.kind.is_some() && it.kind == effect_kind
        };
        // What depends on the blow is left out, as there is none yet.
        let one = self.state.combatant(pair.actor);
        let sure = || one.effects.parts().filter(|part| part.only_while.is_none());
        let (profile, wards) = (
            self.compiled.template(pair.actor),
            sure().filter_map(|part| part.kind.applier().immunity(part)),
        );
        match kind {
            Some(kind) if self.may_defend(pair.actor, kind) => {
                let of = |part: &EffectPart| {
                    Defense::of(&part.modifiers().defenses, kind, part.percent())
                };
                let own = Defense::of(&profile.defenses, kind, None);
                sure()
                    .chain(&profile.percent_defenses)
                    .map(of)
                    .fold(own, Defense::and)
                    .applied_to(100)
            }
            _ if profile.immune_to_effects.iter().copied().chain(wards).any(|it| is_it(&it)) => 0,
            _ => 100,
        }
    }

    /// That of `pair.actor`, against so much from `pair.target`.
    #[cold]
    fn defense(self, pair: Pair, amount: i32, kind: DamageType) -> Defense {
        let (profile, one) = (self.compiled.template(pair.actor), self.state.combatant(pair.actor));
        let plain = Defense::of(&profile.defenses, kind, None).and(Defense::of(
            &one.modifiers().defenses,
            kind,
            None,
        ));
        if profile.percent_defenses.is_empty() && !one.effects.any_is_intricate() {
            return plain;
        }
        let blow = Occasion { amount, types: Some(DamageTypes::single(kind)), ..*self.occasion };
        let of = |part: &EffectPart| Defense::of(&part.modifiers().defenses, kind, part.percent());
        let (mut all, defends) = (plain, |part: &EffectPart| of(part) != Defense::default());
        self.about(&blow).for_each_that_counts(pair, defends, |part| all = all.and(of(part)));
        profile.percent_defenses.iter().map(of).fold(all, Defense::and)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// What the actor's effects add to a strike's own damage.
    #[inline(always)]
    pub(super) fn roll_damage_bonus(
        &mut self,
        parts: &[Damage],
        pair: Pair,
        blow: &Occasion,
    ) -> Bonus {
        match !parts.is_empty() && self.one(pair.actor).effects.any_changes(Roll::Damage) {
            true => self.roll_damage_bonus_of_effects(pair, blow),
            false => Bonus::default(),
        }
    }

    #[cold]
    fn roll_damage_bonus_of_effects(&mut self, pair: Pair, blow: &Occasion) -> Bonus {
        let (view, chance) = self.view_and_chance();
        view.about(blow).roll_bonus(pair, Roll::Damage, chance)
    }

    /// Each part of a hit's damage: never below 0, then the save, then defenses. It is added to the
    /// blow, and not dealt yet. Returns whether there is any at all. The first part gets the bonus.
    #[inline(always)]
    pub(super) fn roll_damage(
        &mut self,
        parts: &[Damage],
        how: Rolled,
        blow: &mut Occasion,
    ) -> bool {
        let Rolled { pair, hit, saved, bonus: mut more, held, sums, is_lively, .. } = how;
        if parts.is_empty() || saved == Saved::Fully {
            return false;
        }
        let (halved, mut types) = (saved == Saved::ForHalf, blow.types.unwrap_or_default());
        for &Damage { ref formula, text, kind } in parts {
            let rolled =
                self.roll_and_tell(formula, pair, hit, held, |view| view.deadly(how, kind));
            let bonus = more.on(rolled);
            more.amount = 0;
            let amount = rolled.saturating_add(bonus).max(0);
            let amount =
                if let HitResult::CriticalMultiplier(by) = hit { by.of(amount) } else { amount };
            let amount = match sums {
                _ if !halved => amount,
                Some(sums) => sums.add(kind, HALVED, amount, |sum| sum / 2),
                None => amount / 2,
            };
            let (defense, alone) =
                self.defend(pair.swapped(), amount, kind, blow.for_whiles(is_lively));
            let amount = match sums {
                Some(sums) => sums.add(kind, DEFENDED, amount, |sum| defense.applied_to(sum)),
                None => alone,
            };
            let roll =
                DamageRoll { formula: text, kind, rolled, bonus, hit, halved, defense, amount };
            self.emit(Event::DamageRoll(roll));
            blow.amount = blow.amount.saturating_add(amount);
            if !defense.immune {
                types.insert_all(DamageTypes::single(kind));
            }
        }
        blow.types = Some(types);
        true
    }

    /// The defense of `pair.actor`, and the damage that it leaves.
    #[inline(always)]
    fn defend(&self, pair: Pair, amount: i32, kind: DamageType, blow: &Occasion) -> (Defense, i32) {
        if !self.view().may_defend(pair.actor, kind) {
            return (Defense::default(), amount);
        }
        let defense = self.view().about(blow).defense(pair, amount, kind);
        (defense, defense.applied_to(amount))
    }

    /// Damage with no roll, such as a tick's. Defenses count only against that of a type.
    #[inline(never)]
    pub(super) fn hurt(&mut self, mut blow: Occasion, kind: Option<DamageType>, cause: Cause) {
        if let Some(kind) = kind {
            blow.amount = self.defend(blow.parties(), blow.amount, kind, &blow).1;
            blow.types = Some(DamageTypes::single(kind));
        }
        self.deal_damage(&mut blow, cause, self.state.is_lively());
    }

    /// Answers may take some off first. Returns the health that it cost.
    #[inline(always)]
    pub(super) fn deal_damage(
        &mut self,
        blow: &mut Occasion,
        cause: Cause,
        is_lively: bool,
    ) -> i32 {
        match is_lively && blow.amount > 0 {
            true => self.deal_watched_damage(blow, cause),
            false => self.lose_health(blow, cause),
        }
    }

    #[inline(always)]
    fn deal_watched_damage(&mut self, blow: &mut Occasion, cause: Cause) -> i32 {
        if self.ask(Trigger::TakingDamage, blow) || !self.one(blow.subject).is_targetable() {
            blow.amount = 0;
            return 0;
        }
        let was_standing = self.one(blow.subject).is_standing();
        let lost = self.lose_health(blow, cause);
        self.note(Trigger::Damaged, blow);
        if was_standing && !self.one(blow.subject).is_standing() {
            self.note(Trigger::Fell, blow);
        }
        if self.one(blow.subject).effects.any_breaks_on(Break::Damaged) {
            self.break_by_damage(blow);
        }
        if self.view().is_concentrating(blow.subject) {
            self.test_concentration(blow);
        }
        lost
    }

    /// Temporary health takes it first.
    #[inline(always)]
    fn lose_health(&mut self, blow: &Occasion, cause: Cause) -> i32 {
        let (target, amount) = (blow.subject, blow.amount);
        let one = self.one(target);
        let absorbed = amount.min(one.modifiers().shield);
        let lost = one.health.min(amount - absorbed);
        let health = one.health - lost;
        self.state.change(target, |one| one.health = health);
        self.emit(Event::Damage { cause, target, amount, absorbed, lost, health });
        if absorbed > 0 {
            self.wear_shield(target, absorbed);
        }
        if health == 0 {
            self.reach_zero(target, amount - absorbed - lost, blow.is_critical);
        }
        lost
    }

    #[cold]
    fn wear_shield(&mut self, bearer: CombatantId, absorbed: i32) {
        if absorbed == self.one(bearer).modifiers().shield {
            self.expire(bearer, |effect| effect.part.modifiers().shield > 0);
        } else {
            self.state.change(bearer, |one| one.effects.wear_shield(absorbed));
        }
    }
}

//! Rolls of a d20: to hit, and to save.

use super::compiled::{Attribute, Listeners, Margins, OnHit, Success};
use super::formulas::{Held, Pair};
use super::occasion::Occasion;
use super::{Battle, View};
use crate::dice::formula::saturate;
use crate::dice::{Chance, Dice, Keep, Percent};
use crate::effects::{AppliesTo, EffectApplier, EffectPart, Modifiers, RollMode};
use crate::event::{D20Roll, Event, HitResult, Subscriber};
use crate::terms::{Difficulty, Roll, StatId, Trigger};

/// How a save against a hit went. With none to make, it is `No`.
#[derive(Clone, Copy, PartialEq)]
pub enum Saved {
    No,
    ForHalf,
    Fully,
}

/// What effects add to a roll: so much, and so many percent of it.
#[derive(Clone, Copy, Default)]
pub struct Bonus {
    pub amount: i32,
    pub percent: Percent,
}

impl Bonus {
    pub fn on(self, base: i32) -> i32 {
        match self.percent {
            Percent::ZERO => self.amount,
            percent => self.amount.saturating_add(percent.of(base)),
        }
    }
}

/// How an attack is rolled, from which roll it is critical, and what it must reach.
struct Terms {
    keep: Keep,
    critical: i64,
    armor: i32,
}

/// A d20 that is about to be rolled.
#[derive(Clone, Copy)]
struct Test<'a> {
    roll: Roll,
    keep: Keep,
    /// Before effects.
    bonus: i32,
    against: i32,
    /// Of an attack: from which natural roll it is critical.
    critical: i64,
    listeners: &'a Listeners,
}

impl Test<'_> {
    /// The natural rolls that make a difference with this bonus, to the rules and to formulas.
    /// `None` if every one does.
    #[inline(always)]
    fn marks(self, bonus: i32) -> Option<[i64; 8]> {
        let Self { critical, listeners, .. } = self;
        let even = i64::from(self.against) - i64::from(bonus);
        let above_a_1 = if listeners.heed(Trigger::Missing) { 2 } else { critical };
        let (margins, [a, b, c]) = match self.roll {
            Roll::ToHit => (listeners.of_attacks, [even.clamp(2, 20), critical, above_a_1]),
            _ => (listeners.of_saves, [even; 3]),
        };
        let Margins::Steps([w, x, y, z]) = margins else { return None };
        Some([a, b, c, even, even + w, even + x, even + y, even + z])
    }

    #[inline(always)]
    fn throw(self, marks: Option<[i64; 8]>, chance: &mut impl Chance) -> i32 {
        let marks = marks.as_ref().map_or(&EVERY_FACE[..], |marks| marks);
        // A lone d20 is named outright, which makes it quicker to roll.
        (match self.keep {
            Keep::All => chance.roll_with_thresholds(Dice::D20, marks),
            keep => chance.roll_with_thresholds(d20s(keep), marks),
        }) as i32
    }
}

/// One d20, or the better or worse of two. Advantage and disadvantage cancel.
fn kept(edge: RollMode) -> Keep {
    match (edge.advantage, edge.disadvantage) {
        (true, false) => Keep::Highest(1),
        (false, true) => Keep::Lowest(1),
        _ => Keep::All,
    }
}

fn d20s(keep: Keep) -> Dice {
    Dice { count: if keep == Keep::All { 1 } else { 2 }, keep, ..Dice::D20 }
}

impl View<'_> {
    /// `pair` is the attacker and its target.
    #[inline(always)]
    fn terms_of_attack(self, pair: Pair, blow: &Occasion) -> Terms {
        let (actor, target) = (self.state.combatant(pair.actor), self.state.combatant(pair.target));
        let is_plain =
            !actor.effects.any_bears_on_attacks() && !target.effects.any_bears_on_attacks();
        match is_plain && target.is_standing() {
            true => Terms { keep: Keep::All, critical: 20, armor: target.base_armor },
            false => self.about(blow).terms_under_effects(pair),
        }
    }

    #[inline(never)]
    fn terms_under_effects(&self, pair: Pair) -> Terms {
        let target = self.state.combatant(pair.target);
        let own = self.influence_on(pair, |own| own.own_attacks);
        let (against, armor) =
            self.influence_on(pair.swapped(), |its| (its.attacks_against, its.armor));
        let mut edge = own.combine(against);
        if target.is_down() {
            edge = edge.combine(self.edge_against_the_downed(pair));
        }
        let armor = target.base_armor.saturating_add(armor);
        Terms { keep: kept(edge), critical: 20 - i64::from(edge.critical_range), armor }
    }

    #[cold]
    fn edge_against_the_downed(self, pair: Pair) -> RollMode {
        let rules = self.compiled.down.iter().flat_map(|rule| &rule.parts);
        let parts = rules.flat_map(|rule| {
            let amount = self.evaluate(&rule.amount, pair, Dice::average);
            rule.samples().map(move |part| EffectPart { amount, ..part })
        });
        let counting = parts.filter(|part| self.counts(part, pair.swapped()));
        counting
            .fold(RollMode::default(), |edge, part| edge.combine(part.modifiers().attacks_against))
    }

    /// What effects add to a roll of `pair.actor`. Their dice are thrown anew each time.
    #[inline(always)]
    pub(super) fn roll_bonus(&self, pair: Pair, roll: Roll, chance: &mut impl Chance) -> Bonus {
        let adds = |it: &EffectPart| {
            matches!(it.applies_to, AppliesTo::Roll(its) if its == roll)
                && it.kind.applier().is_bonus()
        };
        let (mut amount, mut percent) = (0, 0);
        self.for_each_that_counts(pair, adds, |part| {
            *(if part.is_percent { &mut percent } else { &mut amount }) += i64::from(part.amount);
            amount += part.dice.map_or(0, |bonus| bonus.signed(chance.roll(bonus.dice)));
        });
        Bonus { amount: saturate(amount), percent: Percent(saturate(percent)) }
    }

    #[cold]
    fn edge_on_save(self, stat: StatId) -> RollMode {
        let bears_on_it = |part: &EffectPart| {
            [AppliesTo::Stat(stat), AppliesTo::Roll(Roll::Saves)].contains(&part.applies_to)
        };
        let mut influence = Modifiers::default();
        self.for_each_that_counts(self.occasion.parties(), bears_on_it, |part| influence.add(part));
        influence.saves
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// d20 + the bonus must reach armor. A natural 1 misses; a natural 20 hits, and is critical.
    #[inline(always)]
    pub(super) fn attack_roll(
        &mut self,
        pair: Pair,
        bonus: i32,
        blow: &Occasion,
    ) -> (D20Roll, HitResult) {
        let Terms { keep, critical, armor } = self.view().terms_of_attack(pair, blow);
        let listeners = &self.compiled.listeners;
        let test = Test { roll: Roll::ToHit, keep, bonus, against: armor, critical, listeners };
        let roll = self.roll_d20(test, pair, blow);
        let needs = (i64::from(armor) - i64::from(roll.bonus)).clamp(2, 20);
        let hit = match i64::from(roll.natural) {
            natural if natural < needs => HitResult::Miss,
            natural if natural >= critical => HitResult::CriticalDice,
            _ => HitResult::Normal,
        };
        (roll, hit)
    }

    /// By `pair.actor`. The rules ask only which marks it reaches.
    #[inline(always)]
    fn roll_d20(&mut self, test: Test, pair: Pair, occasion: &Occasion) -> D20Roll {
        let [bonus, natural] = match self.one(pair.actor).effects.any_changes(test.roll) {
            true => self.roll_d20_under_effects(test, pair, occasion),
            false => [test.bonus, test.throw(test.marks(test.bonus), &mut self.chance)],
        };
        D20Roll { dice: d20s(test.keep), natural, bonus, against: test.against }
    }

    /// The bonus with what effects add to it, and then the natural roll.
    #[inline(never)]
    fn roll_d20_under_effects(&mut self, test: Test, pair: Pair, occasion: &Occasion) -> [i32; 2] {
        let (view, chance) = self.view_and_chance();
        let throw = |chance: &mut C| {
            let more = view.about(occasion).roll_bonus(pair, test.roll, chance).on(test.bonus);
            let bonus = test.bonus.saturating_add(more);
            [bonus, test.throw(test.marks(bonus), chance)]
        };
        let gist = |both @ [bonus, natural]: [i32; 2]| {
            let reached = |marks: [i64; 8]| marks.map(|mark| i64::from(natural) >= mark);
            test.marks(bonus).map(reached).ok_or(both)
        };
        chance.roll_grouped(throw, gist)
    }

    /// The target's save against a hit.
    #[inline(always)]
    pub(super) fn roll_save(
        &mut self,
        on_hit: &OnHit,
        blow: &mut Occasion,
        held: Option<&Held>,
    ) -> Saved {
        let Some(save) = &on_hit.save else { return Saved::No };
        let (target, stat) = (blow.subject, save.stat);
        let pair = blow.parties().swapped();
        let dc =
            if self.one(target).is_standing() { self.roll_held(&save.dc, pair, held) } else { 0 };
        let about = &self.compiled.action_traits[on_hit.traits.index()];
        let tell = |roll, saved| Event::Save { target, stat, roll, saved };
        let of_the_attack = (blow.margin, blow.natural);
        blow.is_half = save.success == Success::Half && !on_hit.damage.is_empty();
        let edge = RollMode { advantage: save.has_advantage, ..RollMode::default() };
        let difficulty = Difficulty { stat, dc, tags: about.tags };
        blow.is_saved = self.saving_throw_with(edge, blow, difficulty, tell);
        if about.is_d20() {
            (blow.margin, blow.natural) = of_the_attack;
        }
        match save.success {
            _ if !blow.is_saved => Saved::No,
            Success::Half => Saved::ForHalf,
            Success::None => Saved::Fully,
        }
    }

    pub(super) fn saving_throw(
        &mut self,
        occasion: &mut Occasion,
        difficulty: Difficulty,
        tell: impl FnOnce(Option<D20Roll>, bool) -> Event,
    ) -> bool {
        self.saving_throw_with(RollMode::default(), occasion, difficulty, tell)
    }

    /// d20 + the stat must reach the difficulty. An answer may yet turn a failure into a success.
    #[inline(always)]
    fn saving_throw_with(
        &mut self,
        edge: RollMode,
        occasion: &mut Occasion,
        difficulty: Difficulty,
        tell: impl FnOnce(Option<D20Roll>, bool) -> Event,
    ) -> bool {
        occasion.save = Some(difficulty);
        let roll = self.roll_to_save(edge, occasion, difficulty);
        let saved = roll.is_some_and(D20Roll::succeeds);
        self.emit(tell(roll, saved));
        (occasion.margin, occasion.natural) =
            roll.map_or((0, 0), |it| (it.margin(), it.natural as u8));
        saved || self.ask(Trigger::FailingSave, occasion)
    }

    /// One who is down fails without a roll, as does one whose effects say so.
    #[inline(always)]
    fn roll_to_save(
        &mut self,
        mut edge: RollMode,
        occasion: &Occasion,
        difficulty: Difficulty,
    ) -> Option<D20Roll> {
        let (id, Difficulty { stat, dc, .. }) = (occasion.subject, difficulty);
        if self.one(id).effects.any_gives_an_edge_on_saves() {
            edge = edge.combine(self.view().about(occasion).edge_on_save(stat));
        }
        if !self.one(id).is_standing() || edge.is_barred {
            return None;
        }
        let (bonus, listeners) =
            (self.view().attribute(id, Attribute::Stat(stat)), &self.compiled.listeners);
        let (roll, keep) = (Roll::Saves, kept(edge));
        let test = Test { roll, keep, bonus, against: dc, critical: 20, listeners };
        Some(self.roll_d20(test, occasion.parties(), occasion))
    }
}

const EVERY_FACE: [i64; 19] = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20];

//! Rolls of a d20: to hit, and to save.

use super::formulas::{Held, Pair};
use super::occasion::Occasion;
use super::tables::{Margins, OnHit, Success, Value};
use super::{Battle, View};
use crate::dice::formula::narrow;
use crate::dice::{Chance, Dice, Keep, Percent};
use crate::effects::{AppliesTo, Edge, EffectApplier, Influence, Part};
use crate::event::{D20Roll, Event, Hit, Subscriber};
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
            Percent::NONE => self.amount,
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

/// One d20, or the better or worse of two. Advantage and disadvantage cancel.
fn kept(edge: Edge) -> Keep {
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
        let (actor, target) = (self.state.one(pair.actor), self.state.one(pair.target));
        match actor.conditions.is_empty() && target.conditions.is_empty() && target.is_standing() {
            true => Terms { keep: Keep::All, critical: 20, armor: target.base_armor },
            false => self.about(blow).terms_under_effects(pair),
        }
    }

    fn terms_under_effects(self, pair: Pair) -> Terms {
        let (own, its) = (self.influence_on(pair), self.influence_on(pair.turned_round()));
        let mut edge = own.own_attacks.and(its.attacks_against);
        if self.state.one(pair.target).is_down() {
            edge = edge.and(self.edge_against_the_downed(pair));
        }
        let armor = self.state.one(pair.target).base_armor.saturating_add(its.armor);
        Terms { keep: kept(edge), critical: 20 - i64::from(edge.more_critical), armor }
    }

    fn edge_against_the_downed(self, pair: Pair) -> Edge {
        let rules = self.tables.down.iter().flat_map(|rule| &rule.parts);
        let parts = rules.flat_map(|rule| {
            let amount = self.value_if(&rule.amount, pair, Dice::middle);
            rule.samples().map(move |part| Part { amount, ..part })
        });
        let counting = parts.filter(|part| self.counts(part, pair.turned_round()));
        counting.fold(Edge::default(), |edge, part| edge.and(part.influence().attacks_against))
    }

    fn edge_on_save(self, stat: StatId) -> Edge {
        if self.state.one(self.occasion.subject).conditions.is_empty() {
            return Edge::default();
        }
        let bears_on_it = |part: &Part| {
            [AppliesTo::Stat(stat), AppliesTo::Roll(Roll::Saves)].contains(&part.applies_to)
        };
        self.parts_that_count(self.occasion.parties(), bears_on_it).collect::<Influence>().saves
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
    ) -> (D20Roll, Hit) {
        let bonus = self.with_bonus(bonus, pair, Roll::ToHit, blow);
        let Terms { keep, critical, armor } = self.view().terms_of_attack(pair, blow);
        let (even, listeners) = (i64::from(armor) - i64::from(bonus), &self.tables.listeners);
        let needs = even.clamp(2, 20);
        let above_1 = if listeners.heed(Trigger::Missing) { 2 } else { needs };
        let natural = self.roll_d20(keep, [needs, critical, above_1], even, listeners.of_attacks);
        let hit = match natural {
            _ if natural < needs => Hit::Miss,
            _ if natural >= critical => Hit::DiceTwice,
            _ => Hit::Normal,
        };
        (D20Roll { dice: d20s(keep), natural: natural as i32, bonus, against: armor }, hit)
    }

    /// The rules ask only which `marks` it reaches, and formulas some `margins` from the `even` roll.
    #[inline(always)]
    fn roll_d20(&mut self, keep: Keep, [a, b, c]: [i64; 3], even: i64, margins: Margins) -> i64 {
        let marks: &[i64] = match margins {
            Margins::Steps([w, x, y, z]) => {
                &[a, b, c, even, even + w, even + x, even + y, even + z]
            }
            Margins::Every => &EVERY_FACE,
        };
        // A lone d20 is named outright, which makes it quicker to roll.
        match keep {
            Keep::All => self.chance.roll_against(Dice::D20, marks),
            _ => self.chance.roll_against(d20s(keep), marks),
        }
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
        let pair = blow.parties().turned_round();
        let dc =
            if self.one(target).is_standing() { self.roll_held(&save.dc, pair, held) } else { 0 };
        let tags = self.tables.abouts[on_hit.about.index()].tags;
        let tell = |roll, saved| Event::Save { target, stat, roll, saved };
        let of_the_attack =
            self.tables.abouts[blow.about.index()].is_d20().then_some((blow.margin, blow.natural));
        blow.is_half = save.success == Success::Half && !on_hit.damage.is_empty();
        let edge = Edge { advantage: save.has_advantage, ..Edge::default() };
        blow.is_saved = self.saving_throw_with(edge, blow, Difficulty { stat, dc, tags }, tell);
        (blow.margin, blow.natural) = of_the_attack.unwrap_or((blow.margin, blow.natural));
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
        self.saving_throw_with(Edge::default(), occasion, difficulty, tell)
    }

    /// d20 + the stat must reach the difficulty. One who is down fails without a roll, as does one
    /// whose effects say so. An answer may yet turn a failure into a success.
    fn saving_throw_with(
        &mut self,
        edge: Edge,
        occasion: &mut Occasion,
        difficulty: Difficulty,
        tell: impl FnOnce(Option<D20Roll>, bool) -> Event,
    ) -> bool {
        occasion.save = Some(difficulty);
        let (id, Difficulty { stat, dc, .. }) = (occasion.subject, difficulty);
        let edge = edge.and(self.view().about(occasion).edge_on_save(stat));
        let roll = (self.one(id).is_standing() && !edge.is_barred).then(|| {
            let stat = self.view().value(id, Value::Stat(stat));
            let bonus = self.with_bonus(stat, occasion.parties(), Roll::Saves, occasion);
            let keep = kept(edge);
            let needs = i64::from(dc) - i64::from(bonus);
            let natural =
                self.roll_d20(keep, [needs; 3], needs, self.tables.listeners.of_saves) as i32;
            D20Roll { dice: d20s(keep), natural, bonus, against: dc }
        });
        let saved = roll.is_some_and(D20Roll::reaches);
        self.emit(tell(roll, saved));
        (occasion.margin, occasion.natural) =
            roll.map_or((0, 0), |it| (it.margin(), it.natural as u8));
        saved || self.ask(Trigger::FailingSave, *occasion).is_cancelled
    }

    /// With what effects add to a roll of `pair.actor`.
    #[inline(always)]
    fn with_bonus(&mut self, base: i32, pair: Pair, roll: Roll, occasion: &Occasion) -> i32 {
        match self.one(pair.actor).conditions.any_changes_a_roll() {
            true => base.saturating_add(self.roll_bonus(pair, roll, occasion).on(base)),
            false => base,
        }
    }

    /// Their dice are thrown anew each time.
    pub(super) fn roll_bonus(&mut self, pair: Pair, roll: Roll, occasion: &Occasion) -> Bonus {
        let (view, chance) = self.view_and_chance();
        let adds =
            |it: &Part| it.applies_to == AppliesTo::Roll(roll) && it.kind.applier().is_bonus();
        let (mut amount, mut percent) = (0, 0);
        for part in view.about(occasion).parts_that_count(pair, adds) {
            *(if part.is_share { &mut percent } else { &mut amount }) += i64::from(part.amount);
            amount += part.dice.map_or(0, |bonus| bonus.signed(chance.roll(bonus.dice)));
        }
        Bonus { amount: narrow(amount), percent: Percent(narrow(percent)) }
    }
}

const EVERY_FACE: [i64; 19] = [2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 16, 17, 18, 19, 20];

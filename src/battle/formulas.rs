//! Formulas, rolled against the battle as it stands.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::compiled::{Attribute, Formula, Variable};
use super::occasion::Occasion;
use super::{Battle, View};
use crate::combatant::Combatant;
use crate::dice::formula::{Operator, RollId, Scope, saturate};
use crate::dice::notation::{Role, Side};
use crate::dice::{Chance, Dice, FixedDice, Keep, Percent};
use crate::effects::{Effect, EffectFilter, EffectType};
use crate::event::{Detail, Event, HitResult, Subscriber};
use crate::terms::CombatantId;

/// Whom a formula speaks of.
#[derive(Clone, Copy)]
pub struct Pair {
    pub actor: CombatantId,
    pub target: CombatantId,
}

impl Pair {
    pub fn alone(actor: CombatantId) -> Self {
        Self { actor, target: actor }
    }

    pub fn swapped(self) -> Self {
        Self { actor: self.target, target: self.actor }
    }

    fn seen_by(self, whose: Role) -> Self {
        if whose == Role::Actor { self } else { self.swapped() }
    }

    fn of(self, whose: Role) -> CombatantId {
        if whose == Role::Actor { self.actor } else { self.target }
    }
}

/// Dice that stay on the table once they are thrown, for the next target or the next question.
#[derive(Default)]
pub struct Held(RefCell<SmallVec<[Thrown; 2]>>);

/// With its dice, as `dice()` may give each target other ones; and their total.
type Thrown = ((RollId, Dice), i64);

impl Hash for Held {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.borrow().hash(hasher);
    }
}

impl Held {
    #[inline(always)]
    fn roll(&self, chance: &mut impl Chance, dice: Dice, throw: RollId, twice: bool) -> i64 {
        let total = match self.0.borrow()[..] {
            [(only, total)] if only == (throw, dice) => Some(total),
            _ => None,
        };
        let total = total.unwrap_or_else(|| self.find_or_roll(chance, dice, throw));
        if twice { total + roll_again(chance, dice) } else { total }
    }

    #[cold]
    fn find_or_roll(&self, chance: &mut impl Chance, dice: Dice, throw: RollId) -> i64 {
        let mut totals = self.0.borrow_mut();
        let at = totals.binary_search_by_key(&(throw, dice), |held| held.0).unwrap_or_else(|at| {
            totals.insert(at, ((throw, dice), chance.roll(dice)));
            at
        });
        totals[at].1
    }
}

impl View<'_> {
    /// With what effects add to it.
    #[inline(always)]
    pub fn attribute(&self, id: CombatantId, value: Attribute) -> i32 {
        let one = self.state.combatant(id);
        match value {
            Attribute::Health => one.health,
            Attribute::MaxHealth => one.max_health,
            Attribute::Wounds => one.max_health - one.health,
            Attribute::Initiative => one.initiative(),
            Attribute::Armor => one.armor(),
            Attribute::Shield => one.modifiers().shield,
            Attribute::Stat(stat) => {
                one.effects.with_bonuses(stat, self.state.stats[self.compiled.stat_index(id, stat)])
            }
            Attribute::Counter(counter) => {
                self.state.counters[self.compiled.counter_index(id, counter)]
            }
        }
    }

    #[inline(never)]
    pub(super) fn look_up(&self, var: &Variable, pair: Pair) -> i64 {
        self.read(var, pair)
    }

    #[inline(always)]
    pub(super) fn read(&self, var: &Variable, pair: Pair) -> i64 {
        let state = self.state;
        match var {
            Variable::Attribute(whose, value) => self.attribute(pair.of(*whose), *value).into(),
            Variable::Has(whose, word, source) => {
                let conditions = &state.combatant(pair.of(*whose)).effects;
                (conditions.may_have(*word)
                    && self.sees(pair.seen_by(*whose), *word, source.map(|it| pair.of(it))))
                .into()
            }
            Variable::Concentrating(whose) => self.is_concentrating(pair.of(*whose)).into(),
            Variable::EventAmount => self.occasion.amount.into(),
            Variable::Takes(whose, word) => self.takes(pair.seen_by(*whose), *word).into(),
            Variable::Total(side, each) => self.total(*side, pair.actor, |one| {
                self.evaluate(each, Pair { target: one.id, ..pair }, Dice::lowest)
            }),
            Variable::Prepared(formula) => formula.value(self, pair),
            Variable::EventRoll => self.occasion.natural.into(),
            Variable::EventMargin => self.occasion.margin.into(),
            Variable::EventIs(asked) => self.event_is(*asked).into(),
            Variable::Team(join, value, members) => self.read_team(*join, members, *value),
            Variable::Turn => state.turn.into(),
            Variable::Round => state.order().round.into(),
            Variable::FightsLeft => self.compiled.fights_left().into(),
            Variable::Allies => state.standing(state.combatant(pair.actor).team).into(),
            Variable::Enemies => state.standing_against(state.combatant(pair.actor).team).into(),
        }
    }

    /// A tag does nothing but be seen, so it is seen only while it counts.
    #[cold]
    fn sees(&self, pair: Pair, word: EffectFilter, source: Option<CombatantId>) -> bool {
        let conditions = &self.state.combatant(pair.actor).effects;
        let is_seen = |effect: &Effect| {
            word.matches(effect)
                && source.is_none_or(|source| effect.source == Some(source))
                && (effect.part.kind != EffectType::Tag || self.counts(&effect.part, pair))
        };
        conditions.any(is_seen)
    }

    /// Over the enemies who stand, or the allies who stand or are down.
    #[inline(always)]
    pub(super) fn total(
        &self,
        side: Side,
        actor: CombatantId,
        of: impl Fn(&Combatant) -> i32,
    ) -> i64 {
        let team = self.compiled.team(self.state.combatant(actor).team);
        let ids = if side == Side::Allies { &team.members } else { &team.enemies };
        let counts = |one: &&Combatant| one.is_standing() || side == Side::Allies && one.is_down();
        ids.iter()
            .map(|id| self.state.combatant(*id))
            .filter(counts)
            .map(|one| i64::from(of(one)))
            .sum()
    }

    #[inline(never)]
    fn read_team(self, join: Operator, members: &[CombatantId], value: Attribute) -> i64 {
        let values = members.iter().map(|id| i64::from(self.attribute(*id, value)));
        values.reduce(|joined, next| join.apply(joined, next)).unwrap_or(0)
    }

    /// Whether a condition holds.
    #[inline(always)]
    pub(super) fn holds(
        &self,
        when: &Formula,
        pair: Pair,
        chance: &mut impl Chance,
        held: &Held,
    ) -> bool {
        match when {
            Formula::Name(Variable::Prepared(when)) => when.value(self, pair) != 0,
            _ => self.roll(when, pair, chance, Some(held), false) != 0,
        }
    }

    /// The same of one that has no dice.
    #[inline(always)]
    pub(super) fn is_so(&self, condition: &Formula, pair: Pair) -> bool {
        match condition {
            Formula::Name(Variable::Prepared(condition)) => condition.value(self, pair) != 0,
            _ => self.work_out_if(condition, pair, Dice::lowest) != 0,
        }
    }

    /// With what it reads of the actor put in; `None` if it reads a number of the target or the event.
    pub fn substitute_actor(self, formula: &Formula, actor: CombatantId) -> Option<Formula> {
        let mut meaning = |var: &Variable| match var {
            Variable::Attribute(Role::Target, _) | Variable::Total(..) | Variable::EventAmount => {
                Err(())
            }
            _ => Ok(Formula::Number(self.look_up(var, Pair::alone(actor)))),
        };
        formula.resolve(&mut RollId::default(), &mut meaning).ok()
    }

    /// A formula's value if every throw came to `total`. It takes no chance.
    #[inline(always)]
    pub fn evaluate(&self, formula: &Formula, pair: Pair, total: fn(Dice) -> i64) -> i32 {
        match formula {
            Formula::Number(number) => *number as i32,
            _ => self.work_out_if(formula, pair, total),
        }
    }

    #[cold]
    fn work_out_if(&self, formula: &Formula, pair: Pair, total: fn(Dice) -> i64) -> i32 {
        match formula {
            Formula::Name(Variable::Prepared(formula)) => saturate(formula.value(self, pair)),
            _ => self.roll(formula, pair, &mut FixedDice(total), None, false),
        }
    }

    /// Of one with no dice, and not yet narrowed.
    pub(super) fn value_in_full(&self, formula: &Formula, pair: Pair) -> i64 {
        let chance = &mut FixedDice(Dice::lowest);
        formula.evaluate(&mut Table { view: self, pair, chance, held: None, twice: false })
    }

    #[inline(never)]
    fn roll(
        &self,
        formula: &Formula,
        pair: Pair,
        chance: &mut impl Chance,
        held: Option<&Held>,
        twice: bool,
    ) -> i32 {
        saturate(formula.evaluate(&mut Table { view: self, pair, chance, held, twice }))
    }
}

/// Gives a formula its names and its dice.
struct Table<'a, C> {
    view: &'a View<'a>,
    pair: Pair,
    chance: &'a mut C,
    held: Option<&'a Held>,
    /// Every die is thrown a second time, and that one is never shared.
    twice: bool,
}

impl<C: Chance> Scope<Variable> for Table<'_, C> {
    #[inline(always)]
    fn read(&mut self, var: &Variable) -> i64 {
        match var {
            Variable::Prepared(formula) => formula.value(self.view, self.pair),
            _ => self.view.look_up(var, self.pair),
        }
    }

    #[inline(never)]
    fn roll(&mut self, dice: Dice, throw: RollId) -> i64 {
        let twice = self.twice && !throw.is_selector;
        match self.held {
            Some(held) => held.roll(self.chance, dice, throw, twice),
            None => roll_anew(self.chance, dice, twice, || None),
        }
    }
}

#[inline(always)]
fn roll_anew(
    chance: &mut impl Chance,
    dice: Dice,
    twice: bool,
    enough: impl FnOnce() -> Option<i64>,
) -> i64 {
    if twice { roll_twice(chance, dice, enough) } else { chance.roll_with_cap(dice, enough) }
}

#[cold]
fn roll_again(chance: &mut impl Chance, dice: Dice) -> i64 {
    chance.roll(dice)
}

#[cold]
fn roll_twice(chance: &mut impl Chance, dice: Dice, enough: impl FnOnce() -> Option<i64>) -> i64 {
    match dice.keep {
        Keep::All => chance.roll_with_cap(Dice { count: dice.count * 2, ..dice }, enough),
        _ => chance.roll(dice) + chance.roll(dice),
    }
}

/// Keeps what each name and throw came to, for the log.
struct Noting<'a, C>(Table<'a, C>, Vec<i64>);

impl<C: Chance> Scope<Variable> for Noting<'_, C> {
    fn read(&mut self, var: &Variable) -> i64 {
        let number = self.0.read(var);
        self.1.push(number);
        number
    }

    fn roll(&mut self, dice: Dice, throw: RollId) -> i64 {
        let number = self.0.roll(dice, throw);
        self.1.push(number);
        number
    }

    fn evaluates_everything(&self) -> bool {
        true
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub(super) fn roll(&mut self, formula: &Formula, pair: Pair) -> i32 {
        self.roll_held(formula, pair, None)
    }

    #[inline(always)]
    pub(super) fn roll_percent(
        &mut self,
        formula: &Formula,
        pair: Pair,
        held: Option<&Held>,
    ) -> Percent {
        Percent(self.roll_held(formula, pair, held))
    }

    /// With `held`, dice that it has already are not thrown again.
    #[inline(always)]
    pub(super) fn roll_held(&mut self, formula: &Formula, pair: Pair, held: Option<&Held>) -> i32 {
        match formula {
            Formula::Number(number) => *number as i32,
            _ => self.work_out(formula, pair, held),
        }
    }

    #[cold]
    fn work_out(&mut self, formula: &Formula, pair: Pair, held: Option<&Held>) -> i32 {
        let (view, chance) = self.view_and_chance();
        match (formula, held) {
            (Formula::Roll(dice, _, bonus), None) => {
                saturate(chance.roll(*dice) + i64::from(*bonus))
            }
            (Formula::Name(Variable::Prepared(formula)), _) => saturate(formula.value(&view, pair)),
            _ => view.roll(formula, pair, chance, held, false),
        }
    }

    /// For damage and healing, whose working the log shows. A natural 20 rolls every die twice.
    /// More than `enough` would change nothing.
    #[inline(always)]
    pub(super) fn roll_and_tell(
        &mut self,
        formula: &Formula,
        pair: Pair,
        hit: HitResult,
        held: Option<&Held>,
        enough: impl FnOnce(View) -> Option<i32>,
    ) -> i32 {
        let twice = hit == HitResult::CriticalDice;
        match (formula, held) {
            // Most damage is just this.
            (Formula::Roll(dice, _, bonus), None) => {
                let ((view, chance), bonus) = (self.view_and_chance(), i64::from(*bonus));
                let enough = || enough(view).map(|total| i64::from(total) - bonus);
                saturate(roll_anew(chance, *dice, twice, enough) + bonus)
            }
            (Formula::Roll(dice, throw, bonus), Some(held)) => {
                saturate(held.roll(&mut self.chance, *dice, *throw, twice) + i64::from(*bonus))
            }
            (Formula::Number(number), _) => *number as i32,
            _ => self.work_out_and_tell(formula, pair, twice, held),
        }
    }

    #[cold]
    fn work_out_and_tell(
        &mut self,
        formula: &Formula,
        pair: Pair,
        twice: bool,
        held: Option<&Held>,
    ) -> i32 {
        let is_told = self.subscriber.detail() >= Detail::Lists;
        let (view, chance) = self.view_and_chance();
        if !is_told {
            return view.roll(formula, pair, chance, held, twice);
        }
        let mut noting = Noting(Table { view: &view, pair, chance, held, twice }, Vec::new());
        let (value, numbers) = (formula.evaluate(&mut noting), noting.1);
        self.emit(Event::FormulaValues(numbers));
        saturate(value)
    }

    /// With `event` standing for this occasion.
    pub(super) fn on_occasion<R>(
        &mut self,
        occasion: Occasion,
        deed: impl FnOnce(&mut Self) -> R,
    ) -> R {
        let outer = std::mem::replace(&mut self.answering.occasion, occasion);
        let result = deed(self);
        self.answering.occasion = outer;
        result
    }
}

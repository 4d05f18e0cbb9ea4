//! Formulas, rolled against the battle as it stands.

use std::cell::RefCell;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use super::compiled::{Formula, Value, Var};
use super::occasion::Occasion;
use super::{Battle, View};
use crate::combatant::Combatant;
use crate::dice::formula::{Operator, Scope, Throw, narrow};
use crate::dice::notation::{Side, Whose};
use crate::dice::{Chance, Dice, Keep, Percent, Steady};
use crate::effects::{Effect, EffectType, KindOrName};
use crate::event::{Detail, Event, Hit, Subscriber};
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

    pub fn turned_round(self) -> Self {
        Self { actor: self.target, target: self.actor }
    }

    fn seen_by(self, whose: Whose) -> Self {
        if whose == Whose::Actor { self } else { self.turned_round() }
    }

    fn of(self, whose: Whose) -> CombatantId {
        if whose == Whose::Actor { self.actor } else { self.target }
    }
}

/// Dice that stay on the table once they are thrown, for the next target or the next question.
#[derive(Default)]
pub struct Held(RefCell<SmallVec<[Thrown; 2]>>);

/// With its dice, as `dice()` may give each target other ones; and their total.
type Thrown = ((Throw, Dice), i64);

impl Hash for Held {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.0.borrow().hash(hasher);
    }
}

impl Held {
    #[inline(always)]
    fn roll(&self, chance: &mut impl Chance, dice: Dice, throw: Throw, twice: bool) -> i64 {
        let total = match self.0.borrow()[..] {
            [(only, total)] if only == (throw, dice) => Some(total),
            _ => None,
        };
        let total = total.unwrap_or_else(|| self.find_or_roll(chance, dice, throw));
        if twice { total + roll_again(chance, dice) } else { total }
    }

    #[cold]
    fn find_or_roll(&self, chance: &mut impl Chance, dice: Dice, throw: Throw) -> i64 {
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
    pub fn value(&self, id: CombatantId, value: Value) -> i32 {
        let one = self.state.one(id);
        match value {
            Value::Health => one.health,
            Value::MaxHealth => one.max_health,
            Value::Wounds => one.max_health - one.health,
            Value::Initiative => one.initiative(),
            Value::Armor => one.armor(),
            Value::Shield => one.influence().shield,
            Value::Stat(stat) => {
                one.conditions.with_bonuses(stat, self.state.stats[self.compiled.stat_at(id, stat)])
            }
            Value::Counter(counter) => self.state.counters[self.compiled.counter_at(id, counter)],
        }
    }

    #[inline(never)]
    pub(super) fn look_up(&self, var: &Var, pair: Pair) -> i64 {
        self.read(var, pair)
    }

    #[inline(always)]
    pub(super) fn read(&self, var: &Var, pair: Pair) -> i64 {
        let state = self.state;
        match var {
            Var::Of(whose, value) => self.value(pair.of(*whose), *value).into(),
            Var::Has(whose, word, source) => {
                let conditions = &state.one(pair.of(*whose)).conditions;
                (conditions.may_have(*word)
                    && self.sees(pair.seen_by(*whose), *word, source.map(|it| pair.of(it))))
                .into()
            }
            Var::Concentrating(whose) => self.is_concentrating(pair.of(*whose)).into(),
            Var::EventAmount => self.occasion.amount.into(),
            Var::Takes(whose, word) => self.takes(pair.seen_by(*whose), *word).into(),
            Var::Total(side, each) => self.total(*side, pair.actor, |one| {
                self.value_if(each, Pair { target: one.id, ..pair }, Dice::lowest)
            }),
            Var::Prepared(formula) => formula.value(self, pair),
            Var::EventRoll => self.occasion.natural.into(),
            Var::EventMargin => self.occasion.margin.into(),
            Var::EventIs(asked) => self.event_is(*asked).into(),
            Var::Team(join, value, members) => self.read_team(*join, members, *value),
            Var::Turn => state.turn.into(),
            Var::Round => state.order().round.into(),
            Var::FightsLeft => self.compiled.fights_left().into(),
            Var::Allies => state.standing(state.one(pair.actor).team).into(),
            Var::Enemies => state.standing_against(state.one(pair.actor).team).into(),
        }
    }

    /// A tag does nothing but be seen, so it is seen only while it counts.
    #[cold]
    fn sees(&self, pair: Pair, word: KindOrName, source: Option<CombatantId>) -> bool {
        let conditions = &self.state.one(pair.actor).conditions;
        let is_seen = |effect: &Effect| {
            word.fits(effect)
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
        let team = self.compiled.team(self.state.one(actor).team);
        let ids = if side == Side::Allies { &team.members } else { &team.enemies };
        let counts = |one: &&Combatant| one.is_standing() || side == Side::Allies && one.is_down();
        ids.iter().map(|id| self.state.one(*id)).filter(counts).map(|one| i64::from(of(one))).sum()
    }

    #[inline(never)]
    fn read_team(self, join: Operator, members: &[CombatantId], value: Value) -> i64 {
        let values = members.iter().map(|id| i64::from(self.value(*id, value)));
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
            Formula::Name(Var::Prepared(when)) => when.value(self, pair) != 0,
            _ => self.roll(when, pair, chance, Some(held), false) != 0,
        }
    }

    /// The same of one that has no dice.
    #[inline(always)]
    pub(super) fn is_so(&self, condition: &Formula, pair: Pair) -> bool {
        match condition {
            Formula::Name(Var::Prepared(condition)) => condition.value(self, pair) != 0,
            _ => self.work_out_if(condition, pair, Dice::lowest) != 0,
        }
    }

    /// With what it reads of the actor put in; `None` if it reads a number of the target or the event.
    pub fn as_it_stands(self, formula: &Formula, actor: CombatantId) -> Option<Formula> {
        let mut meaning = |var: &Var| match var {
            Var::Of(Whose::Target, _) | Var::Total(..) | Var::EventAmount => Err(()),
            _ => Ok(Formula::Number(self.look_up(var, Pair::alone(actor)))),
        };
        formula.resolve(&mut Throw::default(), &mut meaning).ok()
    }

    /// A formula's value if every throw came to `total`. It takes no chance.
    #[inline(always)]
    pub fn value_if(&self, formula: &Formula, pair: Pair, total: fn(Dice) -> i64) -> i32 {
        match formula {
            Formula::Number(number) => *number as i32,
            _ => self.work_out_if(formula, pair, total),
        }
    }

    #[cold]
    fn work_out_if(&self, formula: &Formula, pair: Pair, total: fn(Dice) -> i64) -> i32 {
        match formula {
            Formula::Name(Var::Prepared(formula)) => narrow(formula.value(self, pair)),
            _ => self.roll(formula, pair, &mut Steady(total), None, false),
        }
    }

    /// Of one with no dice, and not yet narrowed.
    pub(super) fn value_in_full(&self, formula: &Formula, pair: Pair) -> i64 {
        let chance = &mut Steady(Dice::lowest);
        formula.value(&mut Table { view: self, pair, chance, held: None, twice: false })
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
        narrow(formula.value(&mut Table { view: self, pair, chance, held, twice }))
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

impl<C: Chance> Scope<Var> for Table<'_, C> {
    #[inline(always)]
    fn read(&mut self, var: &Var) -> i64 {
        match var {
            Var::Prepared(formula) => formula.value(self.view, self.pair),
            _ => self.view.look_up(var, self.pair),
        }
    }

    #[inline(never)]
    fn throw(&mut self, dice: Dice, throw: Throw) -> i64 {
        let twice = self.twice && !throw.only_decides;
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
    if twice { roll_twice(chance, dice, enough) } else { chance.roll_up_to(dice, enough) }
}

#[cold]
fn roll_again(chance: &mut impl Chance, dice: Dice) -> i64 {
    chance.roll(dice)
}

#[cold]
fn roll_twice(chance: &mut impl Chance, dice: Dice, enough: impl FnOnce() -> Option<i64>) -> i64 {
    match dice.keep {
        Keep::All => chance.roll_up_to(Dice { count: dice.count * 2, ..dice }, enough),
        _ => chance.roll(dice) + chance.roll(dice),
    }
}

/// Keeps what each name and throw came to, for the log.
struct Noting<'a, C>(Table<'a, C>, Vec<i64>);

impl<C: Chance> Scope<Var> for Noting<'_, C> {
    fn read(&mut self, var: &Var) -> i64 {
        let number = self.0.read(var);
        self.1.push(number);
        number
    }

    fn throw(&mut self, dice: Dice, throw: Throw) -> i64 {
        let number = self.0.throw(dice, throw);
        self.1.push(number);
        number
    }

    fn wants_every_name(&self) -> bool {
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
            (Formula::Roll(dice, _, bonus), None) => narrow(chance.roll(*dice) + i64::from(*bonus)),
            (Formula::Name(Var::Prepared(formula)), _) => narrow(formula.value(&view, pair)),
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
        hit: Hit,
        held: Option<&Held>,
        enough: impl FnOnce(View) -> Option<i32>,
    ) -> i32 {
        let twice = hit == Hit::DiceTwice;
        match (formula, held) {
            // Most damage is just this.
            (Formula::Roll(dice, _, bonus), None) => {
                let ((view, chance), bonus) = (self.view_and_chance(), i64::from(*bonus));
                let enough = || enough(view).map(|total| i64::from(total) - bonus);
                narrow(roll_anew(chance, *dice, twice, enough) + bonus)
            }
            (Formula::Roll(dice, throw, bonus), Some(held)) => {
                narrow(held.roll(&mut self.chance, *dice, *throw, twice) + i64::from(*bonus))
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
        let (value, numbers) = (formula.value(&mut noting), noting.1);
        self.emit(Event::Working(numbers));
        narrow(value)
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

//! Working out formulas against the battle as it stands.

use super::tables::{Formula, Value, Var};
use super::{Battle, View};
use crate::dice::formula::{Scope, Throw};
use crate::dice::notation::Whose;
use crate::dice::{Chance, Dice, Keep};
use crate::event::{CombatantId, Subject, Subscriber};

/// Whom a formula speaks of.
#[derive(Clone, Copy)]
pub struct Pair {
    pub actor: CombatantId,
    pub target: CombatantId,
}

impl Pair {
    #[inline(always)]
    pub fn alone(actor: CombatantId) -> Self {
        Self { actor, target: actor }
    }

    #[inline(always)]
    fn of(self, whose: Whose) -> CombatantId {
        if whose == Whose::Actor { self.actor } else { self.target }
    }
}

/// The totals of throws that several targets share.
pub type Held = Vec<Option<i64>>;

/// Where a formula's dice come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Throws {
    Fresh,
    /// Thrown once for all the targets of a strike.
    OfStrike,
    /// Thrown once for a whole decision.
    OfWhen,
}

impl View<'_> {
    #[inline(always)]
    pub fn value(self, id: CombatantId, value: Value) -> i32 {
        let one = self.state.one(id);
        match value {
            Value::Health => one.health,
            Value::MaxHealth => one.max_health,
            Value::Initiative => one.initiative,
            Value::Armor => one.armor(),
            Value::Shield => one.shield(),
            Value::Stat(stat) => {
                one.modified(Subject::Stat(stat), self.state.stats[self.tables.stat_at(id, stat)])
            }
            Value::Counter(counter) => self.state.counters[self.tables.counter_at(id, counter)],
        }
    }

    /// Most names speak of one combatant, and only those are worth a copy in each caller.
    #[inline(always)]
    fn read(self, var: &Var, pair: Pair) -> i64 {
        match var {
            Var::Of(whose, value) => self.value(pair.of(*whose), *value).into(),
            Var::Has(whose, mark) => {
                self.state.one(pair.of(*whose)).effects.iter().any(|it| mark.fits(it)).into()
            }
            _ => self.read_of_battle(var, pair),
        }
    }

    #[inline(never)]
    fn read_of_battle(self, var: &Var, pair: Pair) -> i64 {
        let state = self.state;
        match var {
            Var::Of(..) | Var::Has(..) => self.read(var, pair),
            Var::Team(join, members, value) => {
                let values = members.iter().map(|id| i64::from(self.value(*id, *value)));
                values.reduce(|joined, next| join.apply(joined, next)).unwrap_or(0)
            }
            Var::Turn => state.turn.into(),
            Var::Round => state.order.round.into(),
            Var::Allies => state.standing(state.one(pair.actor).team).into(),
            Var::Enemies => state.standing_against(state.one(pair.actor).team).into(),
        }
    }

    /// A formula's value if every throw came to `total`. It takes no chance.
    #[inline(always)]
    pub fn suppose(self, formula: &Formula, pair: Pair, total: impl Fn(Dice) -> i64) -> i64 {
        match formula {
            Formula::Number(number) => *number,
            _ => formula.work_out_parts(&mut Supposing { view: self, pair, total }),
        }
    }
}

struct Supposing<'a, T> {
    view: View<'a>,
    pair: Pair,
    total: T,
}

impl<T: Fn(Dice) -> i64> Scope<Var> for Supposing<'_, T> {
    fn read(&mut self, var: &Var) -> i64 {
        self.view.read(var, self.pair)
    }

    fn throw(&mut self, dice: Dice, _: Throw) -> i64 {
        (self.total)(dice)
    }
}

/// Gives a formula the battle's own dice.
struct Reader<'r, 'a, C, S, const PLAIN: bool> {
    battle: &'r mut Battle<'a, C, S, PLAIN>,
    pair: Pair,
    throws: Throws,
    twice: bool,
}

impl<C: Chance, S: Subscriber, const PLAIN: bool> Scope<Var> for Reader<'_, '_, C, S, PLAIN> {
    #[inline(always)]
    fn read(&mut self, var: &Var) -> i64 {
        self.battle.view().read(var, self.pair)
    }

    #[inline(always)]
    fn throw(&mut self, dice: Dice, throw: Throw) -> i64 {
        let Battle { chance, scratch, .. } = self.battle;
        match self.throws {
            Throws::Fresh => roll(chance, dice, self.twice),
            Throws::OfStrike => {
                roll_once(chance, dice, self.twice, &mut scratch.strike_dice, throw)
            }
            Throws::OfWhen => roll_once(chance, dice, self.twice, &mut scratch.when_dice, throw),
        }
    }
}

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    #[inline(always)]
    pub(super) fn work_out(&mut self, formula: &Formula, pair: Pair) -> i64 {
        self.work_out_with(formula, pair, Throws::Fresh, false)
    }

    /// For what is nearly always a plain number, and so is not worth a copy of the dice.
    #[inline(always)]
    pub(super) fn look_up(&mut self, formula: &Formula, pair: Pair, throws: Throws) -> i64 {
        match formula {
            Formula::Number(number) => *number,
            _ if PLAIN => 0,
            _ => {
                std::hint::cold_path();
                formula.work_out_parts(&mut Reader { battle: self, pair, throws, twice: false })
            }
        }
    }

    /// A condition, whose dice are thrown once for the whole decision.
    #[inline(always)]
    pub(super) fn holds(&mut self, when: &Formula, pair: Pair) -> bool {
        let value = match when {
            Formula::Name(var @ Var::Has(..)) => self.view().read(var, pair),
            _ => when.work_out_parts(&mut Reader {
                battle: self,
                pair,
                throws: Throws::OfWhen,
                twice: false,
            }),
        };
        value != 0
    }

    /// `twice` throws every die a second time, for a critical hit.
    #[inline(always)]
    pub(super) fn work_out_with(
        &mut self,
        formula: &Formula,
        pair: Pair,
        throws: Throws,
        twice: bool,
    ) -> i64 {
        match formula {
            Formula::Number(number) => *number,
            Formula::Roll(dice, _, bonus) if throws == Throws::Fresh => {
                let dice = if PLAIN { Dice::new(dice.count, dice.sides) } else { *dice };
                roll(&mut self.chance, dice, twice) + i64::from(*bonus)
            }
            _ if PLAIN => 0,
            _ => formula.work_out_parts(&mut Reader { battle: self, pair, throws, twice }),
        }
    }
}

/// The total that is held for this throw, rolled if it is the first to ask.
#[inline(never)]
fn roll_once(
    chance: &mut impl Chance,
    dice: Dice,
    twice: bool,
    held: &mut Held,
    throw: Throw,
) -> i64 {
    let at = throw.0 as usize;
    if held.len() <= at {
        held.resize(at + 1, None);
    }
    let shared = *held[at].get_or_insert_with(|| chance.roll(dice));
    if twice { shared + chance.roll(dice) } else { shared }
}

#[inline(always)]
fn roll(chance: &mut impl Chance, dice: Dice, twice: bool) -> i64 {
    if twice && dice.keep != Keep::All {
        return chance.roll(dice) + chance.roll(dice);
    }
    chance.roll(Dice { count: dice.count << u8::from(twice), ..dice })
}

//! The grammar of formulas.

use super::decimals::{Decimal, FINEST};
use super::words::{Word, next_word};
use super::{MOST_NESTING, Name, NotationError, Read, Side, Whose};
use crate::dice::formula::{Formula, Function, Operator, Throw};
use crate::dice::{MOST_DICE, MOST_SIDES};

/// Toward the limit of a formula, for dice whose number is not known yet.
const UNKNOWN_DICE: i64 = 50;

#[derive(Clone, Copy, PartialEq)]
pub enum Sort {
    Number,
    /// See `Decimal`.
    Decimal {
        over: i64,
        may_round: bool,
    },
    Condition,
    /// `concentrating` is a condition, unless someone has a stat of that name.
    Either,
}

pub struct Part(Formula<Name>, Sort);

impl Part {
    pub fn of(self, sort: Sort) -> Read<Formula<Name>> {
        match (self.1, sort) {
            (own, _) if own == sort || own == Sort::Either => Ok(self.0),
            (_, Sort::Condition) => Err(NotationError::NotACondition),
            (Sort::Decimal { may_round: true, .. }, _) => Ok(self.decimal()?.counted_in(1)),
            (Sort::Decimal { .. }, _) => Err(NotationError::Fraction),
            _ => Err(NotationError::NotANumber),
        }
    }

    pub fn decimal(self) -> Read<Decimal> {
        match self.1 {
            Sort::Decimal { over, may_round } => Ok(Decimal { formula: self.0, over, may_round }),
            _ => self.of(Sort::Number).map(Decimal::whole),
        }
    }
}

impl From<Decimal> for Part {
    fn from(Decimal { formula, over, may_round }: Decimal) -> Self {
        Self(formula, if over == 1 { Sort::Number } else { Sort::Decimal { over, may_round } })
    }
}

/// The operators, loosest first.
const LEVELS: [&[(&str, Operator)]; 5] = [
    &[("or", Operator::Or)],
    &[("and", Operator::And)],
    &[
        ("<", Operator::Less),
        ("<=", Operator::AtMost),
        (">", Operator::Greater),
        (">=", Operator::AtLeast),
        ("==", Operator::Equal),
        ("!=", Operator::Unequal),
    ],
    &[("+", Operator::Add), ("-", Operator::Subtract)],
    &[("*", Operator::Multiply), ("/", Operator::Divide)],
];
const COMPARISON: usize = 2;
const SUM: usize = 3;

pub struct Reader<'a> {
    rest: &'a str,
    /// The word that `rest` begins with, and what follows it; every operator is tried on it.
    ahead: Option<(Word<'a>, &'a str)>,
    /// Products with a decimal factor are rounded to parts of `1 / finest`.
    finest: i64,
    dice: i64,
    depth: usize,
}

impl<'a> Reader<'a> {
    pub fn of(text: &'a str, finest: i64) -> Self {
        let mut reader = Self { rest: text, ahead: None, finest, dice: 0, depth: 0 };
        reader.move_to(text);
        reader
    }

    fn move_to(&mut self, mut rest: &'a str) {
        self.rest = rest;
        self.ahead = next_word(&mut rest).ok().flatten().map(|word| (word, rest));
    }

    pub fn whole(mut self) -> Read<Part> {
        self.peek()?.ok_or(NotationError::Empty)?;
        let part = self.level(0)?;
        match self.peek()? {
            None => Ok(part),
            Some(Word::Sign("%")) => {
                Err(NotationError::Usage("a remainder as mod(a, b), and a share as x * 0.75"))
            }
            Some(_) => Err(self.expected("an operator such as + or *")),
        }
    }

    pub fn next(&mut self) -> Read<Option<Word<'a>>> {
        let word = self.peek()?;
        self.move_to(self.ahead.map_or("", |(_, rest)| rest));
        Ok(word)
    }

    pub fn peek(&self) -> Read<Option<Word<'a>>> {
        self.ahead.map_or_else(|| next_word(&mut { self.rest }), |(word, _)| Ok(Some(word)))
    }

    pub fn take(&mut self, wanted: &str) -> bool {
        match self.ahead {
            Some((Word::Sign(word) | Word::Name(word), rest))
                if word.eq_ignore_ascii_case(wanted) =>
            {
                self.move_to(rest);
                true
            }
            _ => false,
        }
    }

    fn expected(&self, wanted: &'static str) -> NotationError {
        NotationError::Expected { wanted, before: self.rest.trim().chars().take(20).collect() }
    }

    fn close(&mut self) -> Read<()> {
        self.peek()?;
        if self.take(")") { Ok(()) } else { Err(self.expected("a closing )")) }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        self.depth += 1;
        if self.depth > MOST_NESTING {
            return Err(NotationError::TooDeep);
        }
        let inner = read(self);
        self.depth -= 1;
        inner
    }

    fn level(&mut self, level: usize) -> Read<Part> {
        let Some(operators) = LEVELS.get(level) else { return self.signed() };
        if level == COMPARISON && self.take("not") {
            let inner = self.nested(|reader| reader.level(level))?.of(Sort::Condition)?;
            let denied = Formula::chain(inner, vec![(Operator::Equal, Formula::Number(0))]);
            return Ok(Part(denied, Sort::Condition));
        }
        let first = self.level(level + 1)?;
        let mut rest = Vec::new();
        while let Some((_, operator)) = operators.iter().find(|(sign, _)| self.take(sign)) {
            rest.push((*operator, self.level(level + 1)?));
        }
        join(level, first, rest, self.finest)
    }

    fn signed(&mut self) -> Read<Part> {
        let operator = match () {
            () if self.take("-") => Operator::Subtract,
            () if self.take("+") => Operator::Add,
            () => return self.value(),
        };
        let inner = self.nested(Self::signed)?.decimal()?;
        Ok(Decimal::whole(Formula::Number(0)).chain(vec![(operator, inner)]).into())
    }

    fn count_dice(&mut self, count: i64) -> Read<()> {
        self.dice = self.dice.saturating_add(count.max(0));
        if self.dice > MOST_DICE.into() { Err(NotationError::TooManyDice) } else { Ok(()) }
    }

    fn value(&mut self) -> Read<Part> {
        let missing = self.expected("a number, dice or a name");
        match self.next()? {
            Some(Word::Number(number, 1)) => self.after_number(number),
            Some(Word::Number(parts, over)) => {
                Ok(Part(Formula::Number(parts), Sort::Decimal { over, may_round: false }))
            }
            Some(Word::Dice(dice)) => {
                self.count_dice(dice.count.into())?;
                Ok(Part(Formula::Roll(dice, Throw::default(), 0), Sort::Number))
            }
            Some(Word::Sign("(")) => self.bracketed(),
            Some(Word::Name(name)) => self.after_name(name),
            Some(Word::Quoted(name)) => {
                Ok(Part(Formula::Name(Name::Stat(Whose::Actor, name.into())), Sort::Number))
            }
            _ => Err(missing),
        }
    }

    fn bracketed(&mut self) -> Read<Part> {
        // In `(1 + 0.1 * level)` the decimals are all that there is.
        let mut ahead = Self { ..*self };
        let is_a_factor =
            ahead.next()? == Some(Word::Number(1, 1)) && (ahead.take("+") || ahead.take("-"));
        let outer =
            std::mem::replace(&mut self.finest, if is_a_factor { FINEST } else { ahead.finest });
        let inner = self.nested(|reader| reader.level(0))?;
        self.finest = outer;
        self.close()?;
        Ok(inner)
    }

    /// A stat block's `12 (2d6 + 5)` means the dice; `2(d6 + 1)` may mean a product.
    fn after_number(&mut self, number: i64) -> Read<Part> {
        let spaced = self.rest.starts_with(char::is_whitespace);
        if !self.take("(") {
            return Ok(Part(Formula::Number(number), Sort::Number));
        }
        let inner = self.bracketed()?;
        match inner.0 {
            Formula::Roll(dice, _, bonus) if number == dice.middle() + i64::from(bonus) => {}
            _ if spaced && inner.0.has_dice() => {}
            _ => return Err(NotationError::Usage("a product with *, like 2 * (d6 + 1)")),
        }
        Ok(inner)
    }

    fn after_name(&mut self, name: &'a str) -> Read<Part> {
        let (whose, name) = match name.to_lowercase().as_str() {
            "true" => return Ok(Part(Formula::Number(1), Sort::Condition)),
            "false" => return Ok(Part(Formula::Number(0), Sort::Condition)),
            "target" if self.take(".") => (Whose::Target, self.name()?),
            "event" if self.take(".") => return self.of_the_event(),
            _ if self.take(".") => {
                let usage = "target.health for the target, or sum(party.health) for a team";
                return Err(NotationError::Usage(usage));
            }
            _ => (Whose::Actor, name),
        };
        if !self.take("(") {
            let is_either = name.eq_ignore_ascii_case("concentrating");
            let sort = if is_either { Sort::Either } else { Sort::Number };
            return Ok(Part(Formula::Name(Name::Stat(whose, name.into())), sort));
        }
        let call = self.nested(|reader| reader.call(whose, name))?;
        self.close()?;
        Ok(call)
    }

    fn of_the_event(&mut self) -> Read<Part> {
        let (name, sort) = match self.name()?.to_lowercase().as_str() {
            "amount" => (Name::EventAmount, Sort::Number),
            "roll" => (Name::EventRoll, Sort::Number),
            "margin" => (Name::EventMargin, Sort::Number),
            "is" if self.take("(") => {
                let word = self.name()?;
                self.close()?;
                (Name::EventIs(word.into()), Sort::Condition)
            }
            _ => {
                return Err(NotationError::Usage(
                    "event.amount, event.roll, event.margin or event.is(\"word\")",
                ));
            }
        };
        Ok(Part(Formula::Name(name), sort))
    }

    fn name(&mut self) -> Read<&'a str> {
        let missing = self.expected("a name");
        match self.next()? {
            Some(Word::Name(name) | Word::Quoted(name)) => Ok(name),
            _ => Err(missing),
        }
    }

    fn call(&mut self, whose: Whose, function: &str) -> Read<Part> {
        let number = match (function.to_lowercase().as_str(), whose) {
            ("has", _) => return self.has(whose),
            ("takes", _) => Formula::Name(Name::Takes(whose, self.name()?.into())),
            (_, Whose::Target) => return Err(NotationError::Function(function.into())),
            ("min", _) => return self.joined(Operator::Min),
            ("max", _) => return self.joined(Operator::Max),
            ("sum", _) => return self.joined(Operator::Add),
            ("if", _) => return self.choice(Function::If),
            ("at", _) => return self.choice(Function::At),
            ("abs", _) => Formula::Call(Function::Abs, self.numbers::<1>("abs(number)")?.into()),
            ("sqrt", _) => Formula::Call(Function::Sqrt, self.numbers::<1>("sqrt(number)")?.into()),
            ("mod", _) => self.pair(Operator::Modulo, "mod(number, divisor)")?,
            ("pow", _) => self.pair(Operator::Power, "pow(number, exponent)")?,
            ("dice", _) => self.dice()?,
            ("total", _) => self.total()?,
            _ => return Err(NotationError::Function(function.into())),
        };
        Ok(Part(number, Sort::Number))
    }

    /// With commas between them.
    fn list(&mut self) -> Read<Vec<Part>> {
        let mut parts = vec![self.level(0)?];
        while self.take(",") {
            parts.push(self.level(0)?);
        }
        Ok(parts)
    }

    fn numbers<const N: usize>(&mut self, usage: &'static str) -> Read<[Formula<Name>; N]> {
        let numbers = self.list()?.into_iter().map(|part| part.of(Sort::Number));
        numbers.collect::<Read<Vec<_>>>()?.try_into().map_err(|_| NotationError::Usage(usage))
    }

    fn pair(&mut self, operator: Operator, usage: &'static str) -> Read<Formula<Name>> {
        let [left, right] = self.numbers(usage)?;
        Ok(Formula::chain(left, vec![(operator, right)]))
    }

    fn has(&mut self, whose: Whose) -> Read<Part> {
        let word = self.name()?.into();
        let source = match () {
            () if !self.take(",") => None,
            () if self.take("self") => Some(Whose::Actor),
            () if self.take("target") => Some(Whose::Target),
            () => return Err(NotationError::Usage("who landed it as self or target")),
        };
        Ok(Part(Formula::Name(Name::Has(whose, word, source)), Sort::Condition))
    }

    fn dice(&mut self) -> Read<Formula<Name>> {
        let parts = self.numbers("dice(number, sides)")?;
        let [count, sides] = &parts;
        self.count_dice(if let Formula::Number(count) = count { *count } else { UNKNOWN_DICE })?;
        if matches!(sides, Formula::Number(sides) if !(1..=MOST_SIDES.into()).contains(sides)) {
            return Err(NotationError::Sides);
        }
        Ok(Formula::Call(Function::Dice(Throw::default()), parts.into()))
    }

    /// A condition counts as 1 where it holds.
    fn total(&mut self) -> Read<Formula<Name>> {
        let usage = NotationError::Usage(
            "total(allies, ...) or total(enemies, ...), with no dice, event or other total in it",
        );
        let side = match () {
            () if self.take("allies") && self.take(",") => Side::Allies,
            () if self.take("enemies") && self.take(",") => Side::Enemies,
            () => return Err(usage),
        };
        let each = match self.level(0)? {
            Part(condition, Sort::Condition) => condition,
            number => number.of(Sort::Number)?,
        };
        let is_barred = |name: &Name| {
            matches!(
                name,
                Name::Total(..)
                    | Name::EventRoll
                    | Name::EventMargin
                    | Name::EventAmount
                    | Name::EventIs(_)
            )
        };
        match each.has_dice() || each.names().into_iter().any(is_barred) {
            true => Err(usage),
            false => Ok(Formula::Name(Name::Total(side, each.into()))),
        }
    }

    /// `if` and `at`: the first part picks one of the others.
    fn choice(&mut self, function: Function) -> Read<Part> {
        let mut parts = self.list()?;
        let picks = match (function, parts.len()) {
            (Function::If, 3) => parts.remove(0).of(Sort::Condition)?,
            (Function::If, _) => return Err(NotationError::Usage("if(condition, number, number)")),
            (_, 2..) => parts.remove(0).of(Sort::Number)?,
            _ => return Err(NotationError::Usage("at(place, first, second, ...)")),
        };
        let others = parts.into_iter().map(Part::decimal).collect::<Read<_>>()?;
        let call = |others| Formula::Call(function, [vec![picks], others].concat().into());
        Ok(Decimal::joined(others, call).into())
    }

    fn joined(&mut self, join: Operator) -> Read<Part> {
        let start = self.rest;
        if let Ok(team) = self.name()
            && !team.eq_ignore_ascii_case("target")
            && self.take(".")
        {
            let (team, stat) = (team.to_owned(), self.name()?.to_owned());
            let is_of_the_event = team.eq_ignore_ascii_case("event")
                && ["amount", "roll", "margin"].contains(&&*stat.to_lowercase())
                && self.peek()? != Some(Word::Sign(")"));
            if !is_of_the_event {
                return Ok(Part(Formula::Name(Name::Team { join, team, stat }), Sort::Number));
            }
        }
        self.move_to(start);
        let mut parts = self.list()?;
        let first = parts.remove(0).decimal()?;
        let rest = parts.into_iter().map(|part| Ok((join, part.decimal()?)));
        Ok(first.chain(rest.collect::<Read<_>>()?).into())
    }
}

/// The parts of one level of operators, as one.
fn join(level: usize, first: Part, rest: Vec<(Operator, Part)>, finest: i64) -> Read<Part> {
    match level {
        _ if rest.is_empty() => Ok(first),
        COMPARISON if rest.len() > 1 => Err(NotationError::Usage("a < b < c as a < b and b < c")),
        ..=COMPARISON => {
            let takes = if level == COMPARISON { Sort::Number } else { Sort::Condition };
            let rest = each(rest, |part| part.of(takes))?;
            Ok(Part(Formula::chain(first.of(takes)?, rest), Sort::Condition))
        }
        SUM => Ok(first.decimal()?.chain(each(rest, Part::decimal)?).into()),
        _ => Ok(first.decimal()?.product(each(rest, Part::decimal)?, finest).into()),
    }
}

fn each<T>(
    steps: Vec<(Operator, Part)>,
    read: impl Fn(Part) -> Read<T>,
) -> Read<Vec<(Operator, T)>> {
    steps.into_iter().map(|(operator, part)| Ok((operator, read(part)?))).collect()
}

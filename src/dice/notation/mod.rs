//! Reads formulas as people write them.

#[cfg(test)]
mod tests;
mod words;

use std::convert::Infallible;

use super::formula::{Formula, Operator, Scope, Throw};
use super::{BonusDice, Chance, Dice};
use words::{Word, next_word};

pub const MOST_DICE: u16 = 1_000;
pub const MOST_SIDES: u32 = 1_000_000;
pub const MOST_NESTING: usize = 64;
pub const MOST_CHARACTERS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Whose {
    Actor,
    Target,
}

/// A name in a formula, before anyone has said what it stands for.
#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    Stat(Whose, String),
    /// `has("Marked")`; with `has("Marked", self)`, only what that one landed.
    Has(Whose, String, Option<Whose>),
    EventAmount,
    EventMargin,
    EventIs(String),
    /// `sum(party.health)`: the operator joins the values of a whole team.
    Team {
        join: Operator,
        team: String,
        stat: String,
    },
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum NotationError {
    #[error("it is empty; write a number or dice, like 2d6+3")]
    Empty,
    #[error("{0:?} has no meaning in a formula; use + - * / ( ), dice like 2d6, and names")]
    Stray(char),
    #[error("expected {wanted} {}", if .before.is_empty() { "at the end".into() } else { format!("before \"{}\"", .before) })]
    Expected { wanted: &'static str, before: String },
    #[error("formulas use whole numbers only; for 1.5 times x write x * 3 / 2")]
    Fraction,
    /// Nobody who types `5-10` means -5.
    #[error("for a range write dice: d{sides}{:+}", i64::from(*.low) - 1)]
    Range { low: u32, sides: u64 },
    #[error("a number is past the limit of 2,147,483,647")]
    HugeNumber,
    #[error("it has more dice than the limit of 1,000 in a formula")]
    TooManyDice,
    #[error("a die has from 1 to the limit of 1,000,000 sides")]
    Sides,
    #[error("of {0} dice, keep from 1 to {0}")]
    Kept(u16),
    #[error("it is nested deeper than the limit of 64 levels")]
    TooDeep,
    #[error("it is longer than the limit of 10,000 characters in a formula")]
    TooLong,
    #[error("there is no function \"{0}\"; there are min, max, abs, if, sum and has")]
    Function(String),
    #[error("write {0}")]
    Usage(&'static str),
    #[error("a condition stands where a number is needed; write if(condition, 1, 0)")]
    NotANumber,
    #[error("a number stands where a condition is needed; compare it, like health > 0")]
    NotACondition,
}

type Read<T> = Result<T, NotationError>;

pub fn read_number(text: &str) -> Read<Formula<Name>> {
    read(text)?.of(Sort::Number)
}

pub fn read_condition(text: &str) -> Read<Formula<Name>> {
    read(text)?.of(Sort::Condition)
}

/// The text with each name for which `meaning` has a text replaced by that, in parentheses.
/// It stops short once it is too long to be read, or at a mistake that reading it will name.
pub fn with_names_replaced<E>(
    text: &str,
    mut meaning: impl FnMut(&str) -> Result<Option<String>, E>,
) -> Result<String, E> {
    let (mut whole, mut rest, mut before) = (String::new(), text, [None; 2]);
    while whole.len() <= MOST_CHARACTERS * 4 {
        let start = rest;
        let Ok(Some(word)) = next_word(&mut rest) else { return Ok(whole + start) };
        let typed = &start[..start.len() - rest.len()];
        let is_a_key = matches!(next_word(&mut { rest }), Ok(Some(Word::Sign("(" | "."))))
            || before[1] == Some(Word::Sign("."))
            || matches!(before, [Some(Word::Name("has" | "is")), Some(Word::Sign("("))]);
        before = [before[1], Some(word)];
        match word {
            Word::Name(name) if !is_a_key && let Some(meant) = meaning(name)? => {
                if name == text.trim() {
                    return Ok(meant);
                }
                whole += &format!("{}({meant})", &typed[..typed.len() - name.len()]);
            }
            _ => whole += typed,
        }
    }
    Ok(whole)
}

/// Throws a formula that has no names; `None` if the text is no such thing.
pub fn roll_text(text: &str, chance: &mut impl Chance) -> Option<i64> {
    struct Thrower<'a, C>(&'a mut C);
    impl<C: Chance> Scope<Infallible> for Thrower<'_, C> {
        fn read(&mut self, name: &Infallible) -> i64 {
            match *name {}
        }
        fn throw(&mut self, dice: Dice, _: Throw) -> i64 {
            self.0.roll(dice)
        }
    }
    let formula =
        read_number(text).ok()?.resolve::<Infallible, ()>(&mut Throw(0), &mut |_| Err(())).ok()?;
    Some(formula.value(&mut Thrower(chance)))
}

impl std::str::FromStr for BonusDice {
    type Err = NotationError;

    fn from_str(text: &str) -> Read<Self> {
        let mut reader = Reader { rest: text, dice: 0, depth: 0 };
        let subtracts = !reader.take("+") && reader.take("-");
        match (next_word(&mut reader.rest)?, reader.peek()?) {
            (Some(Word::Dice(dice)), None) => Ok(Self { dice, subtracts }),
            _ => Err(NotationError::Usage("plain dice, like d4 or -d4")),
        }
    }
}

fn read(text: &str) -> Read<Part> {
    if text.chars().nth(MOST_CHARACTERS).is_some() {
        // The limit that such a formula was most likely written to try is the one to name.
        let opened = text.chars().take(MOST_CHARACTERS).filter(|c| *c == '(').count();
        let closed = text.chars().take(MOST_CHARACTERS).filter(|c| *c == ')').count();
        let deep = opened > closed + MOST_NESTING;
        return Err(if deep { NotationError::TooDeep } else { NotationError::TooLong });
    }
    if let Some((low, high)) = text.trim().split_once(['-', '–', '—'])
        && let (Ok(low), Ok(high)) = (low.parse::<u32>(), high.parse::<u32>())
        && low < high
    {
        return Err(NotationError::Range { low, sides: u64::from(high - low) + 1 });
    }
    let mut reader = Reader { rest: text, dice: 0, depth: 0 };
    reader.peek()?.ok_or(NotationError::Empty)?;
    let part = reader.level(0)?;
    match reader.peek()? {
        None => Ok(part),
        Some(_) => Err(reader.expected("an operator such as + or *")),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Sort {
    Number,
    Condition,
    /// `concentrating` is a condition, unless someone has a stat of that name.
    Either,
}

struct Part(Formula<Name>, Sort);

impl Part {
    fn of(self, sort: Sort) -> Read<Formula<Name>> {
        match sort {
            _ if sort == self.1 || self.1 == Sort::Either => Ok(self.0),
            Sort::Number | Sort::Either => Err(NotationError::NotANumber),
            Sort::Condition => Err(NotationError::NotACondition),
        }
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

struct Reader<'a> {
    rest: &'a str,
    dice: u32,
    depth: usize,
}

impl<'a> Reader<'a> {
    fn peek(&self) -> Read<Option<Word<'a>>> {
        next_word(&mut { self.rest })
    }

    fn take(&mut self, wanted: &str) -> bool {
        let mut rest = self.rest;
        let found = matches!(next_word(&mut rest),
            Ok(Some(Word::Sign(word) | Word::Name(word))) if word.eq_ignore_ascii_case(wanted));
        if found {
            self.rest = rest;
        }
        found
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
        let takes = if level < COMPARISON { Sort::Condition } else { Sort::Number };
        let first = self.level(level + 1)?;
        let mut rest = Vec::new();
        while let Some((_, operator)) = operators.iter().find(|(sign, _)| self.take(sign)) {
            rest.push((*operator, self.level(level + 1)?.of(takes)?));
        }
        if rest.is_empty() {
            return Ok(first);
        }
        if level == COMPARISON && rest.len() > 1 {
            return Err(NotationError::Usage("a < b < c as a < b and b < c"));
        }
        let gives = if level <= COMPARISON { Sort::Condition } else { Sort::Number };
        Ok(Part(Formula::chain(first.of(takes)?, rest), gives))
    }

    fn signed(&mut self) -> Read<Part> {
        let operator = match () {
            () if self.take("-") => Operator::Subtract,
            () if self.take("+") => Operator::Add,
            () => return self.value(),
        };
        let inner = self.nested(Self::signed)?.of(Sort::Number)?;
        Ok(Part(Formula::chain(Formula::Number(0), vec![(operator, inner)]), Sort::Number))
    }

    fn value(&mut self) -> Read<Part> {
        let missing = self.expected("a number, dice or a name");
        match next_word(&mut self.rest)? {
            Some(Word::Number(number)) => self.after_number(number),
            Some(Word::Dice(dice)) => {
                self.dice += u32::from(dice.count);
                if self.dice > MOST_DICE.into() {
                    return Err(NotationError::TooManyDice);
                }
                Ok(Part(Formula::Roll(dice, Throw::default(), 0), Sort::Number))
            }
            Some(Word::Sign("(")) => self.bracketed(),
            Some(Word::Name(name)) => self.after_name(name),
            _ => Err(missing),
        }
    }

    fn bracketed(&mut self) -> Read<Part> {
        let inner = self.nested(|reader| reader.level(0))?;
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
            "margin" => (Name::EventMargin, Sort::Number),
            "is" if self.take("(") => {
                let word = self.name()?;
                self.close()?;
                (Name::EventIs(word.into()), Sort::Condition)
            }
            _ => {
                return Err(NotationError::Usage(
                    "event.amount, event.margin or event.is(\"word\")",
                ));
            }
        };
        Ok(Part(Formula::Name(name), sort))
    }

    fn name(&mut self) -> Read<&'a str> {
        let missing = self.expected("a name");
        match next_word(&mut self.rest)? {
            Some(Word::Name(name) | Word::Quoted(name)) => Ok(name),
            _ => Err(missing),
        }
    }

    fn call(&mut self, whose: Whose, function: &str) -> Read<Part> {
        let number = match (function.to_lowercase().as_str(), whose) {
            ("has", _) => {
                let word = self.name()?.into();
                let source = match () {
                    () if !self.take(",") => None,
                    () if self.take("self") => Some(Whose::Actor),
                    () if self.take("target") => Some(Whose::Target),
                    () => return Err(NotationError::Usage("who landed it as self or target")),
                };
                return Ok(Part(Formula::Name(Name::Has(whose, word, source)), Sort::Condition));
            }
            ("abs", Whose::Actor) => Formula::Abs(self.level(0)?.of(Sort::Number)?.into()),
            ("min", Whose::Actor) => self.joined(Operator::Min)?,
            ("max", Whose::Actor) => self.joined(Operator::Max)?,
            ("sum", Whose::Actor) => self.joined(Operator::Add)?,
            ("if", Whose::Actor) => {
                let condition = self.level(0)?.of(Sort::Condition)?;
                let mut branch = || match self.take(",") {
                    true => self.level(0)?.of(Sort::Number),
                    false => Err(NotationError::Usage("if(condition, number, number)")),
                };
                Formula::If([condition, branch()?, branch()?].into())
            }
            _ => return Err(NotationError::Function(function.into())),
        };
        Ok(Part(number, Sort::Number))
    }

    fn joined(&mut self, join: Operator) -> Read<Formula<Name>> {
        let start = self.rest;
        if let Ok(team) = self.name()
            && !team.eq_ignore_ascii_case("target")
            && self.take(".")
        {
            let (team, stat) = (team.to_owned(), self.name()?.to_owned());
            let is_of_the_event = team.eq_ignore_ascii_case("event")
                && ["amount", "margin"].contains(&&*stat.to_lowercase())
                && self.peek()? != Some(Word::Sign(")"));
            if !is_of_the_event {
                return Ok(Formula::Name(Name::Team { join, team, stat }));
            }
        }
        self.rest = start;
        let first = self.level(0)?.of(Sort::Number)?;
        let mut rest = Vec::new();
        while self.take(",") {
            rest.push((join, self.level(0)?.of(Sort::Number)?));
        }
        Ok(Formula::chain(first, rest))
    }
}

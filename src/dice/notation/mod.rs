//! Parses formulas as people write them.

mod parser;
#[cfg(test)]
mod tests;
pub mod tokens;

use std::convert::Infallible;

use super::formula::{Formula, Operator, RollId, Scope};
use super::{BonusDice, Chance, Dice, Number, Reroll};
use parser::{Expression, Parser, Type};
use tokens::{Token, next_token};

pub const MAX_NESTING: usize = 64;
pub const MAX_CHARACTERS: usize = 10_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Role {
    Actor,
    Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Allies,
    Enemies,
}

/// A name in a formula, before it is resolved.
#[derive(Clone, Debug, PartialEq)]
pub enum Name {
    Stat(Role, String),
    /// `has("Marked")`; with `has("Marked", self)`, only an effect that this combatant applied.
    Has(Role, String, Option<Role>),
    /// `takes("fire")`.
    Takes(Role, String),
    /// `is("Mage")`.
    Is(Role, String),
    /// `total(enemies, target.health)`: each of them is the target in turn.
    Total(Side, Box<Formula<Name>>),
    EventAmount,
    EventRoll,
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
    #[error("{0:?} has no meaning {cure}", cure = match .0 {
        '!' => "here; it makes plain dice explode, as in 2d6! or 4d6!kh3",
        '^' => "in a formula; write pow(a, b)",
        _ => "in a formula; use + - * / ( ), dice like 2d6, and names",
    })]
    UnexpectedCharacter(char),
    #[error("expected {wanted} {}", if .before.is_empty() { "at the end".into() } else { format!("before \"{}\"", .before) })]
    Expected { wanted: &'static str, before: String },
    /// Nobody who types `5-10` means -5.
    #[error("for a range write dice: d{sides}{:+}", i64::from(*.low) - 1)]
    Range { low: u32, sides: u64 },
    #[error("a number is past the limit of 2,147,483,647")]
    HugeNumber,
    #[error("it has more dice than the limit of 1,000 in a formula")]
    TooManyDice,
    #[error("a die has from 1 to the limit of 1,000,000 sides")]
    Sides,
    #[error("of {0} dice, keep from 1 to {0}, or drop fewer than all")]
    Kept(u16),
    #[error(
        "a die explodes if it has 2 sides or more, and is rerolled up to a face below its highest and below 256, as in 2d6r2"
    )]
    Reroll,
    #[error("it is nested deeper than the limit of 64 levels")]
    TooDeep,
    #[error("it is longer than the limit of 10,000 characters in a formula")]
    TooLong,
    #[error(
        "there is no function \"{0}\"; there are min, max, floor, ceil, round, abs, mod, pow, sqrt, if, at, dice, sum, total, has, is and takes"
    )]
    Function(String),
    #[error("write {0}")]
    Usage(&'static str),
    #[error("this is a condition, but a number is needed; write if(condition, 1, 0)")]
    NotANumber,
    #[error("this is a number, but a condition is needed; compare it, like health > 0")]
    NotACondition,
}

type Parsed<T> = Result<T, NotationError>;

pub fn parse_number(text: &str) -> Parsed<Formula<Name>> {
    parse(text)?.expect(Type::Number)
}

pub fn parse_condition(text: &str) -> Parsed<Formula<Name>> {
    parse(text)?.expect(Type::Condition)
}

/// A name such as `d6r2` is valid. It parses as dice only where no stat has that name.
pub fn is_valid_stat_name(name: &str) -> bool {
    match next_token(&mut { name }) {
        Ok(Some(Token::Dice(Dice { reroll: Reroll::UpTo(_), .. }))) => {
            name.trim().starts_with(char::is_alphabetic)
                && name.trim().chars().all(char::is_alphanumeric)
        }
        _ => parse_number(name) == Ok(Formula::Name(Name::Stat(Role::Actor, name.trim().into()))),
    }
}

/// A name such as `d6r6`, which was more likely meant as dice.
pub fn is_impossible_reroll(name: &str) -> bool {
    parse_number(&format!("1{name}")) == Err(NotationError::Reroll)
}

/// The text with each name for which `meaning` has a text replaced by that, in parentheses.
/// A name that reads as dice, such as `d6r2`, is put in quotes if `is_a_stat` says so.
/// It stops early at the length limit or at a mistake, which parsing will then report.
pub fn substitute_names<E>(
    text: &str,
    is_a_stat: impl Fn(&str) -> bool,
    mut meaning: impl FnMut(&str) -> Result<Option<String>, E>,
) -> Result<String, E> {
    let (mut whole, mut rest, mut before) = (String::new(), text, [None; 2]);
    while whole.len() <= MAX_CHARACTERS * 4 {
        let start = rest;
        let Ok(Some(token)) = next_token(&mut rest) else { return Ok(whole + start) };
        let typed = &start[..start.len() - rest.len()];
        let is_a_key = || {
            matches!(next_token(&mut { rest }), Ok(Some(Token::Symbol("(" | "."))))
                || before[1] == Some(Token::Symbol("."))
                || matches!(
                    before,
                    [Some(Token::Name("has" | "is" | "takes")), Some(Token::Symbol("("))]
                )
        };
        match token {
            Token::Name(name)
                if !is_a_key()
                    && let Some(meant) = meaning(name)? =>
            {
                if name == text.trim() {
                    return Ok(meant);
                }
                whole += &format!("{}({meant})", &typed[..typed.len() - name.len()]);
            }
            Token::Dice(Dice { reroll: Reroll::UpTo(_), .. }) if is_a_stat(typed.trim()) => {
                whole += &format!(" '{}'", typed.trim());
            }
            _ => whole += typed,
        }
        before = [before[1], Some(token)];
    }
    Ok(whole)
}

/// Rolls a formula that has no names. `None` if the text is not such a formula.
pub fn roll_text(text: &str, chance: &mut impl Chance) -> Option<Number> {
    struct Roller<'a, C>(&'a mut C);
    impl<C: Chance> Scope<Infallible> for Roller<'_, C> {
        fn read(&mut self, name: &Infallible) -> Number {
            match *name {}
        }
        fn roll(&mut self, dice: Dice, _: RollId) -> i64 {
            self.0.roll(dice)
        }
    }
    let formula = parse_number(text)
        .ok()?
        .resolve::<Infallible, ()>(&mut RollId::default(), &mut |_| Err(()))
        .ok()?;
    Some(formula.evaluate(&mut Roller(chance)))
}

impl std::str::FromStr for BonusDice {
    type Err = NotationError;

    fn from_str(text: &str) -> Parsed<Self> {
        let mut parser = Parser::new(text);
        let subtracts = !parser.accept("+") && parser.accept("-");
        match (parser.next()?, parser.peek()?) {
            (Some(Token::Dice(dice)), None) => Ok(Self { dice, subtracts }),
            _ => Err(NotationError::Usage("plain dice, like d4 or -d4")),
        }
    }
}

fn parse(text: &str) -> Parsed<Expression> {
    if text.chars().nth(MAX_CHARACTERS).is_some() {
        // A very long formula of opening brackets is past both limits, and nesting is the real cause.
        let opened = text.chars().take(MAX_CHARACTERS).filter(|c| *c == '(').count();
        let closed = text.chars().take(MAX_CHARACTERS).filter(|c| *c == ')').count();
        let deep = opened > closed + MAX_NESTING;
        return Err(if deep { NotationError::TooDeep } else { NotationError::TooLong });
    }
    if let Some((low, high)) = text.trim().split_once(['-', '–', '—'])
        && let (Ok(low), Ok(high)) = (low.parse::<u32>(), high.parse::<u32>())
        && low < high
    {
        return Err(NotationError::Range { low, sides: u64::from(high - low) + 1 });
    }
    Parser::new(text).parse_all()
}

//! Cuts a formula into words, forgiving the ways in which people type dice.

use winnow::ascii::{Caseless, digit0, digit1};
use winnow::combinator::{alt, delimited, not, opt, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_till, take_while};

use super::{MOST_DICE, MOST_SIDES, NotationError};
use crate::dice::{Dice, Keep};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Word<'a> {
    Number(i64),
    Dice(Dice),
    Name(&'a str),
    Quoted(&'a str),
    Sign(&'static str),
}

type Cut<T> = Result<T, EmptyError>;

/// As typed, and as meant. Longer ones come first.
#[rustfmt::skip]
const SIGNS: [(&str, &str); 28] = [
    ("<=", "<="), (">=", ">="), ("==", "=="), ("!=", "!="), ("≤", "<="), ("≥", ">="), ("≠", "!="),
    ("=", "=="), ("<", "<"), (">", ">"), ("+", "+"), ("-", "-"), ("\u{2212}", "-"),
    ("\u{2010}", "-"), ("\u{2011}", "-"), ("\u{2012}", "-"), ("\u{2013}", "-"), ("\u{2014}", "-"),
    ("*", "*"), ("×", "*"), ("·", "*"), ("/", "/"), ("÷", "/"), ("(", "("), (")", ")"),
    (",", ","), (".", "."), ("%", "%"),
];

/// Takes the next word off `input`; `None` at its end.
pub fn next_word<'a>(input: &mut &'a str) -> Result<Option<Word<'a>>, NotationError> {
    *input = input.trim_start_matches(|c: char| c.is_whitespace() || c == '\u{200b}');
    let Some(first) = input.chars().next() else { return Ok(None) };
    let word = if let Some((count, sides, keep)) = attempt(input, dice) {
        Word::Dice(checked_dice(count, sides, keep)?)
    } else if let Some((digits, decimals)) = attempt(input, number) {
        if decimals.is_some_and(|decimals| decimals.bytes().any(|digit| digit != b'0')) {
            return Err(NotationError::Fraction);
        }
        Word::Number(digits.parse::<i32>().map_err(|_| NotationError::HugeNumber)?.into())
    } else if let Some(name) = attempt(input, take_while(1.., in_name)) {
        Word::Name(name)
    } else if let Some(text) = attempt(input, quoted) {
        Word::Quoted(text)
    } else {
        let sign = SIGNS.iter().find(|(typed, _)| input.starts_with(typed));
        let (typed, meant) = sign.ok_or(NotationError::Stray(first))?;
        *input = &input[typed.len()..];
        Word::Sign(meant)
    };
    Ok(Some(word))
}

fn attempt<'a, T>(input: &mut &'a str, parser: impl Parser<&'a str, T, EmptyError>) -> Option<T> {
    opt(parser).parse_next(input).ok().flatten()
}

fn in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

fn number<'a>(input: &mut &'a str) -> Cut<(&'a str, Option<&'a str>)> {
    (digit1, opt(('.', digit1).map(|(_, decimals)| decimals))).parse_next(input)
}

fn quoted<'a>(input: &mut &'a str) -> Cut<&'a str> {
    let between = |open, close| delimited(open, take_till(0.., close), close);
    alt((between('"', '"'), between('\'', '\''), between('“', '”'), between('«', '»')))
        .parse_next(input)
}

type Kept<'a> = Option<(bool, &'a str)>;

fn dice<'a>(input: &mut &'a str) -> Cut<(&'a str, &'a str, Kept<'a>)> {
    let count = opt(terminated(digit1, opt(' '))).map(|count| count.unwrap_or("1"));
    let letter = one_of(['d', 'D', 'w', 'W', 'к', 'К', 'д', 'Д']);
    let sides = alt((digit1, '%'.value("100")));
    let highest = alt((Caseless("kh").value(true), Caseless("kl").value(false)));
    (count, letter, sides, opt((highest, digit0)), not(one_of(in_name)))
        .map(|(count, _, sides, keep, ())| (count, sides, keep))
        .parse_next(input)
}

fn checked_dice(count: &str, sides: &str, keep: Kept) -> Result<Dice, NotationError> {
    let count = count.parse().ok().filter(|count| *count <= MOST_DICE);
    let count = count.ok_or(NotationError::TooManyDice)?;
    let sides = sides.parse().ok().filter(|sides| (1..=MOST_SIDES).contains(sides));
    let sides = sides.ok_or(NotationError::Sides)?;
    let keep = match keep {
        None => Keep::All,
        Some((highest, kept)) => match if kept.is_empty() { Ok(1) } else { kept.parse() } {
            Ok(kept) if kept == count => Keep::All,
            Ok(kept @ 1..) if kept < count && highest => Keep::Highest(kept),
            Ok(kept @ 1..) if kept < count => Keep::Lowest(kept),
            _ => return Err(NotationError::Kept(count)),
        },
    };
    Ok(Dice { count, sides, keep })
}

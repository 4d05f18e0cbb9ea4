//! Parses values that must be constants, with no dice or names.

use super::error::{ErrorKind, FieldPath, Result};
use super::model::Amount;
use crate::dice::Percent;
use crate::dice::formula::{Formula, saturate};
use crate::dice::notation::{Name, NotationError, parse_decimal, parse_number};

pub type Parser = fn(&str) -> Result<Formula<Name>, NotationError>;

pub fn parse(amount: &Amount, parser: Parser, field: &FieldPath) -> Result<Formula<Name>> {
    parser(&amount.0)
        .map_err(|error| field.error(ErrorKind::Notation { text: amount.0.clone(), error }))
}

fn constant(amount: &Amount, parser: Parser, field: &FieldPath) -> Result<i64> {
    match parse(amount, parser, field)? {
        Formula::Number(number) => Ok(number),
        _ => field.must_be("a plain number, with no dice or names"),
    }
}

pub fn constant_integer(amount: &Amount, field: &FieldPath) -> Result<i64> {
    constant(amount, parse_number, field)
}

pub fn constant_percent(amount: &Amount, field: &FieldPath) -> Result<Percent> {
    constant(amount, parse_percent, field).map(|number| Percent(saturate(number)))
}

/// Allows a percent sign only after a number, as in `"75%"`, because `d%` is a die.
pub fn parse_percent(text: &str) -> Result<Formula<Name>, NotationError> {
    let number = text.strip_suffix('%').filter(|number| number.trim().parse::<f64>().is_ok());
    parse_decimal(number.unwrap_or(text), 2)
}

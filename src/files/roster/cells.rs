//! Parses a roster's cells as numbers or formulas, and rejects those that would mislead.

use crate::dice::notation;
use crate::parse::table::{AmbiguousNumber, parse_number};
use crate::scenario::error::shortened;

/// The prefixes of month names in English, Russian and German spreadsheets.
#[rustfmt::skip]
const MONTHS: &[&str] = &[
    "jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
    "янв", "фев", "мар", "апр", "май", "мая", "июн", "июл", "авг", "сен", "окт", "ноя", "дек",
    "mär", "mrz", "mai", "okt", "dez",
];

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum BadCell {
    #[error(
        "\"{0}\" is a date or a time, which a spreadsheet makes of values such as 3-4 and 3/4; format the column as text, and type the value again"
    )]
    Date(String),
    /// Read as a formula, "30/30" would be 1.
    #[error("\"{0}\" holds several values, or a fraction; keep one number, like 30 or 0.25")]
    SeveralValues(String),
    #[error("\"({0})\" may be how a spreadsheet writes a negative number; write -{0} or {0}")]
    Bracketed(String),
    #[error("\"+{0}\" may be a bonus or a total; write d20+{0} or {0}")]
    BonusOrTotal(String),
    #[error(transparent)]
    Thousands(#[from] AmbiguousNumber),
    #[error("\"{0}\" is no number or formula")]
    Text(String),
}

pub fn is_blank(cell: &str) -> bool {
    const BLANKS: [&str; 8] = ["", "-", "–", "—", "n/a", "null", "#n/a", "nan"];
    BLANKS.iter().any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// Like `is_blank`, but #N/A is the error of a failed lookup.
pub fn is_left_blank(cell: &str) -> bool {
    is_blank(cell) && !cell.starts_with('#')
}

/// Whether a cell holds a number or dice. A column that has such cells is a stat.
pub fn is_number(cell: &str) -> bool {
    parse_number(cell) != Ok(None)
        || percentage(cell).is_some()
        || notation::parse_number(cell)
            .is_ok_and(|formula| formula.names().is_empty() || cell.contains('('))
}

/// Whether a cell is a fraction as a challenge rating is written.
pub fn is_challenge(cell: &str) -> bool {
    ["1/2", "1/4", "1/8"].contains(&cell)
}

/// The number in a cell such as `95%` or `12,5 %`.
fn percentage(cell: &str) -> Option<f64> {
    parse_number(cell.strip_suffix('%')?.trim_end()).ok()?
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Read as a formula, 2026-03-04 would be 2019 and 3/4/26 would be 0.
pub fn is_date(cell: &str) -> bool {
    let parts = cell.split(|c| "-–/.,: T年月日".contains(c)).filter(|part| !part.is_empty());
    let parts: Vec<_> = parts.take(3).map(str::to_lowercase).collect();
    let is_month = |part: &String| {
        part.chars().all(char::is_alphabetic) && MONTHS.iter().any(|month| part.starts_with(month))
    };
    let digit_counts: Vec<_> =
        parts.iter().filter(|part| is_digits(part)).map(String::len).collect();
    let months = parts.iter().filter(|part| is_month(part)).count();
    // A leading zero appears in dates but not in formulas.
    let is_padded = parts.iter().any(|part| part.len() == 2 && part.starts_with('0'));
    let has_date_shape = match (months, &digit_counts[..]) {
        (0, [4, 1..=2, 1..=2] | [1..=2, 1..=2, 2 | 4]) | (1, [_, ..]) => true,
        (0, [1..=2 | 4, 1..=2 | 4]) => is_padded || cell.contains([':', '月']),
        _ => false,
    };
    has_date_shape && months + digit_counts.len() == parts.len() && parse_number(cell) == Ok(None)
}

/// Whether it is the number of days by which a spreadsheet stores a date from 1982 to 2064.
pub fn is_serial_date(cell: &str) -> bool {
    matches!(parse_number(cell), Ok(Some(30_000.0..60_000.0)))
}

/// Converts a cell to a formula. `is_known` says which names a formula can use in this table.
pub fn to_formula(cell: &str, is_known: impl Fn(&str) -> bool) -> Result<String, BadCell> {
    if let Some(number) = parse_number(cell)? {
        return Ok(number.to_string());
    }
    if let Some(percent) = percentage(cell) {
        return Ok(format!("{percent}%"));
    }
    let is_formula = notation::parse_number(cell).is_ok();
    if is_formula && super::stat_usage::in_formula(cell).iter().any(|name| is_known(name)) {
        return Ok(cell.into());
    }
    if is_date(cell) {
        return Err(BadCell::Date(shortened(cell)));
    }
    if cell.contains('/') && cell.split('/').all(|part| part.trim().parse::<i32>().is_ok()) {
        return Err(BadCell::SeveralValues(shortened(cell)));
    }
    let in_brackets = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    if let Some(digits) = in_brackets.filter(|inner| is_digits(inner)) {
        return Err(BadCell::Bracketed(shortened(digits)));
    }
    // With no digit and no known name, "half-dragon" is text and not a subtraction.
    let has_math = cell.contains(|c: char| c.is_ascii_digit() || "%(".contains(c));
    if is_formula && has_math { Ok(cell.into()) } else { Err(BadCell::Text(shortened(cell))) }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_are_distinguished_from_formulas() {
        #[rustfmt::skip]
        let dates = [
            "2026-03-04", "2026/3/4", "3/4/2026", "03/04/26", "4-3-26", "04.03.2026", "2026. 03. 04.",
            "2026-03-04 00:00:00", "2026-03-04T00:00:00Z", "3/4/26 0:00", "2026-03", "04-03", "3:04",
            "4-Mar", "Mar-04", "4-Mar-26", "March 4, 2026", "04.мар", "4 марта 2026", "3月4日",
        ];
        for cell in dates {
            assert_eq!(to_formula(cell, |_| false), Err(BadCell::Date(cell.into())));
        }
        for cell in ["10-2", "100-10-5", "20-2-1", "2d6-1", "level-1", "3*4/2", "d%", "dec-1"] {
            assert_eq!(to_formula(cell, |name| name == "dec"), Ok(cell.into()));
        }
        assert_eq!(to_formula("1 250 000", |_| false), Ok("1250000".into()));
        assert_eq!(to_formula("12.00", |_| false), Ok("12".into()));
    }
}

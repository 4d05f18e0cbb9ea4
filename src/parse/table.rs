//! Parses tables as spreadsheets export them, with any separator, title rows and empty rows.

use anyhow::{Result, anyhow, bail, ensure};

use crate::scenario::error::shortened;

const SEPARATORS: [u8; 4] = *b",;\t|";
const MAX_COLUMNS: usize = 1_000;
const TOO_WIDE: &str = "there are more than the limit of 1,000 columns";
/// A spreadsheet may export all of its columns, even the empty ones.
const MAX_EXPORTED_COLUMNS: usize = 16_385;
const MAX_LINES: usize = 2_000_000;
const MAX_ROW_BYTES: usize = 1 << 20;
/// How many rows are searched for the header.
const HEADER_SEARCH_ROWS: usize = 50;
const TOTALS: [&str; 7] = ["total", "totals", "subtotal", "grand total", "sum", "итого", "всего"];

#[derive(Clone, Debug, PartialEq)]
pub struct Row {
    pub line: usize,
    /// The cells, cleaned for parsing.
    pub cells: Vec<String>,
    /// The cells unchanged, for writing out again.
    pub raw: csv::StringRecord,
}

impl Row {
    pub fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    /// The name of a column in messages, if this row is the header.
    pub fn column_name(&self, column: usize) -> String {
        match self.cell(column) {
            "" => format!("#{}", column + 1),
            name => shortened(name),
        }
    }

    /// Whether the first filled cell is a word such as "Total".
    pub fn is_total(&self) -> bool {
        let first = self.cells.iter().find(|cell| !cell.is_empty()).map_or("", String::as_str);
        let word = shortened(first.split(['(', '[']).next().unwrap_or_default()).to_lowercase();
        TOTALS.contains(&word.trim_matches(|c: char| !c.is_alphanumeric()))
    }

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|cell| !cell.is_empty()).count()
    }
}

pub struct Table {
    pub header: Row,
    pub rows: Vec<Row>,
}

pub struct TableOptions<'a> {
    /// Finds the header among the first rows.
    pub find_header: &'a dyn Fn(&[Row]) -> Option<usize>,
    pub no_header_error: &'a str,
    pub max_rows: usize,
    pub too_many_error: &'a str,
    /// Whether a row may have more cells than the header. The caller must then deal with it.
    pub allows_long_rows: bool,
    /// If false, the row that `find_header` picks is also the first row of data.
    pub has_header: bool,
}

impl Table {
    pub fn parse(text: &str, options: &TableOptions) -> Result<Self> {
        let first = text.lines().next().unwrap_or_default().trim_matches(['"', ' ']);
        let has_directive = first.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("sep="));
        let declared = first.as_bytes().get(4).filter(|_| has_directive);
        let separators = declared.map_or(&SEPARATORS[..], std::slice::from_ref);
        let skipped = usize::from(declared.is_some());
        let mut best: Option<(_, u8, usize, Row)> = None;
        let mut failure = None;
        for &separator in separators {
            // An error with one separator does not matter if another separator works.
            let first_rows: Vec<_> = rows(text, separator)
                .take(skipped + HEADER_SEARCH_ROWS)
                .map_while(|row| row.map_err(|error| _ = failure.get_or_insert(error)).ok())
                .skip(skipped)
                .collect();
            let Some(index) = (options.find_header)(&first_rows) else { continue };
            let (header, below) = (&first_rows[index], &first_rows[index..]);
            let width = header.cells.len();
            let regular = below.iter().filter(|row| width > 1 && row.cells.len() == width).count();
            let score = (header.filled().min(2), regular, header.filled());
            if best.as_ref().is_none_or(|(best, ..)| score > *best) {
                best = Some((score, separator, index, header.clone()));
            }
        }
        let Some((_, separator, index, header)) = best else {
            return Err(failure.unwrap_or_else(|| anyhow!("{}", options.no_header_error)));
        };
        let mut body = Vec::new();
        for row in rows(text, separator).skip(skipped + index + usize::from(options.has_header)) {
            let row = row?;
            // A printout repeats the header on every page.
            if options.has_header && row.cells == header.cells {
                continue;
            }
            let extra = row.cells.iter().skip(header.cells.len()).find(|cell| !cell.is_empty());
            if let Some(extra) = extra.filter(|_| !options.allows_long_rows) {
                bail!(
                    "line {}: \"{}\" is in a column with no header; if a cell holds a '{}', put that cell in quotes",
                    row.line,
                    shortened(extra),
                    char::from(separator).escape_default(),
                );
            }
            ensure!(body.len() < options.max_rows, "line {}: {}", row.line, options.too_many_error);
            body.push(row);
        }
        Ok(Self { header, rows: body })
    }
}

/// The rows that are neither empty nor comments.
fn rows(text: &str, separator: u8) -> impl Iterator<Item = Result<Row>> {
    let mut reader = csv::ReaderBuilder::new()
        .has_headers(false)
        .flexible(true)
        .delimiter(separator)
        .from_reader(text.as_bytes());
    let mut record = csv::StringRecord::new();
    let mut next_row = move || loop {
        let start = reader.position().byte() as usize;
        let ahead = text.as_bytes().get(start..).unwrap_or_default();
        let blank = ahead.iter().take_while(|byte| **byte == b'\n').count();
        let line = reader.position().line() as usize + blank;
        check_row(&ahead[blank..], separator, line)?;
        if !reader.read_record(&mut record)? {
            return Ok(None);
        }
        if record.as_slice().trim().is_empty() || record[0].starts_with("# ") {
            continue;
        }
        let fits = record.iter().skip(MAX_COLUMNS).all(|cell| cell.trim().is_empty());
        ensure!(fits, "line {line}: {TOO_WIDE}");
        let cells = || record.iter().take(MAX_COLUMNS);
        let cleaned = cells().map(clean_cell).collect();
        return Ok(Some(Row { line, cells: cleaned, raw: cells().collect() }));
    };
    std::iter::from_fn(move || next_row().transpose())
}

/// Checks the next row before the CSV reader sees it. That reader would allocate a row of any size,
/// and would let an unclosed quote swallow the rest of the file.
fn check_row(ahead: &[u8], separator: u8, line: usize) -> Result<()> {
    ensure!(line <= MAX_LINES, "there are more than the limit of 2,000,000 lines in a table");
    let (mut quoted, mut may_open, mut columns) = (false, true, 1);
    for (index, &byte) in ahead.iter().enumerate() {
        match byte {
            b'"' if quoted || may_open => (quoted, may_open) = (!quoted, true),
            _ if quoted => {}
            b'\n' => break,
            _ if byte == separator => (columns, may_open) = (columns + 1, true),
            _ => may_open = false,
        }
        ensure!(columns <= MAX_EXPORTED_COLUMNS, "line {line}: {TOO_WIDE}");
        ensure!(index < MAX_ROW_BYTES, "line {line}: the row is longer than the limit of 1 MiB");
    }
    ensure!(!quoted, "line {line}: a cell opens with a quote (\") that is never closed; close it");
    Ok(())
}

/// Unwraps a cell, and collapses its white space into single spaces.
pub fn clean_cell(cell: &str) -> String {
    unquote_cell(cell).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Trims a cell, and removes the quoting that stops a spreadsheet from interpreting it.
pub fn unquote_cell(cell: &str) -> &str {
    let cell =
        cell.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}'));
    let quoted =
        |open| cell.strip_prefix(open)?.strip_suffix('"').filter(|inner| !inner.contains('"'));
    let guarded = cell
        .strip_prefix('\'')
        .filter(|rest| rest.starts_with(|c: char| c.is_ascii_digit() || "+-=".contains(c)));
    quoted("=\"").or(quoted("\"")).or(guarded).unwrap_or(cell)
}

#[derive(Debug, PartialEq, thiserror::Error)]
#[error(
    "\"{0}\" may be a fraction or be in thousands; write it without the separator, or with fewer decimals"
)]
pub struct AmbiguousNumber(String);

/// Parses a number with a decimal point or comma. `None` if the cell holds something else.
pub fn parse_number(cell: &str) -> Result<Option<f64>, AmbiguousNumber> {
    let text = cell.replace(|c| matches!(c, '\u{2010}'..='\u{2015}' | '\u{2212}' | '－'), "-");
    let (sign, digits) =
        text.strip_prefix('-').map_or((1.0, text.trim_start_matches('+')), |digits| (-1.0, digits));
    const GROUPING: [char; 5] = [',', '.', ' ', '\'', '’'];
    let is_grouped = |whole: &str| {
        let mut groups = whole.split(GROUPING);
        groups.next().is_some_and(|head| (1..=3).contains(&head.len()) && !head.starts_with('0'))
            && groups.all(|group| group.len() == 3)
    };
    if !digits.starts_with(|c: char| c.is_ascii_digit() || c == '.' || c == ',') {
        return Ok(None);
    }
    let last_point = digits.rfind([',', '.']);
    let split =
        last_point.map(|index| (&digits[..index], &digits[index..=index], &digits[index + 1..]));
    let (whole, decimals) = match split {
        None => (digits, ""),
        Some((whole, point, _)) if whole.contains(point) => (digits, ""),
        Some((whole, point, decimals)) => {
            let thousands = !whole.contains(GROUPING)
                && is_grouped(digits)
                && digits.replace(point, "").parse::<u64>().is_ok();
            // 3.125 is surely a decimal, but 1.000 and 1,250 may be thousands.
            if thousands && (point == "," || decimals.ends_with('0')) {
                return Err(AmbiguousNumber(cell.into()));
            }
            (whole, decimals)
        }
    };
    if whole.contains(GROUPING) && !is_grouped(whole) {
        return Ok(None);
    }
    let whole = whole.replace(GROUPING, "");
    let plain = if decimals.is_empty() { whole } else { format!("{whole}.{decimals}") };
    Ok(plain.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| sign * number))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_are_read_as_spreadsheets_write_them() {
        for (cell, value) in [
            ("30.0", 30.0),
            ("4,5", 4.5),
            ("−2", -2.0),
            ("1 250", 1250.0),
            ("1.250,5", 1250.5),
            ("1,250,000", 1.25e6),
            ("0,125", 0.125),
            ("3.125", 3.125),
            ("1.5E+2", 150.0),
        ] {
            assert_eq!(parse_number(cell), Ok(Some(value)), "{cell}");
        }
        for cell in ["2d6", "", "1 2", "inf", "12.03.2024", "-"] {
            assert_eq!(parse_number(cell), Ok(None), "{cell}");
        }
        assert!(parse_number("1,250").is_err() && parse_number("1.000").is_err());
    }
}

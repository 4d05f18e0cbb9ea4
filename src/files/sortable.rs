//! Parses the input of `turnorder sort`: bare numbers, or a table and the columns to sort by.

use anyhow::{Context, Result, anyhow, bail, ensure};

use crate::parse::headers::key_for;
use crate::parse::table::{Row, Table, TableOptions, parse_number};
use crate::scenario::error::{Suggestion, shortened};
use crate::scenario::model::is_same_name;

const MAX_ROWS: usize = 10_000;
const TOO_MANY: &str =
    "there are more than the limit of 10,000 rows, as the gnome sort is quadratic";

pub struct Item {
    /// The cells exactly as they were written.
    pub cells: Vec<String>,
    pub key: f64,
}

#[derive(Default)]
pub struct Sortable {
    /// Empty for bare numbers, and for a table with no header.
    pub header: Vec<String>,
    /// The line of the top row, if it was a guess whether that row is a header.
    pub guessed_header_line: Option<usize>,
    /// The lines that might be rows but are not sorted: totals, and a title above a headless table.
    pub left_out: Vec<usize>,
    /// Whether the key is the mean of several columns, and so appears in no cell.
    pub is_mean: bool,
    pub items: Vec<Item>,
}

fn parse_value(cell: &str) -> Result<f64> {
    ensure!(!cell.is_empty(), "the cell is empty; fill it in");
    let hint = || anyhow!("\"{}\" is no number; write it like 4 or 4.5", shortened(cell));
    parse_number(cell)?.ok_or_else(hint)
}

/// Splits a line into numbers. One comma in a word is a decimal comma, and several are separators.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let words =
        line.split(|c: char| c.is_whitespace() || c == ';').map(|word| word.trim_matches(','));
    words
        .flat_map(|word| word.split(if word.matches(',').count() > 1 { ',' } else { ' ' }))
        .filter(|word| !word.is_empty())
}

impl Sortable {
    pub fn from_numbers(text: &str) -> Result<Self> {
        let has_lines = text.trim_end().contains('\n');
        let mut items = Vec::new();
        for (line, number) in text.lines().zip(1..) {
            let location =
                || if has_lines { format!("line {number}") } else { "cannot sort".into() };
            for word in words(line) {
                let key = parse_value(word).with_context(location)?;
                items.push(Item { cells: vec![word.into()], key });
                ensure!(items.len() <= MAX_ROWS, TOO_MANY);
            }
        }
        Ok(Self { items, ..Self::default() })
    }

    /// A first line of only numbers means bare numbers. `has_header` is `None` to guess.
    pub fn from_text(text: &str, by: &[String], has_header: Option<bool>) -> Result<Self> {
        let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        let is_bare = words(first).take(100).all(is_number);
        if by.is_empty() && is_bare && has_header != Some(true) {
            return Self::from_numbers(text);
        }
        ensure!(
            !is_document(text),
            "it is JSON or TOML, not a table; give numbers or a CSV, or show a scenario or a save with `turnorder check FILE`"
        );
        let mut table = read_table(text, true)?;
        let guessed_header_line =
            (has_header.is_none() && may_be_data(&table, by)).then_some(table.header.line);
        let has_header = has_header
            .unwrap_or_else(|| guessed_header_line.is_none() || looks_like_labels(&table));
        let mut left_out = Vec::new();
        if !has_header {
            table = read_table(text, false)?;
            table.header.cells =
                (1..=table.header.cells.len()).map(|index| index.to_string()).collect();
            let above = text.lines().zip(1..table.header.line);
            let titles = above.filter(|(text, _)| text.contains(char::is_alphanumeric));
            left_out.extend(titles.map(|(_, line)| line));
        }
        // Only the last row can be totals. Higher up, "Total" may be somebody's name.
        left_out.extend(table.rows.pop_if(|row| row.is_total()).map(|row| row.line));
        let as_written = |row: &Row| -> Vec<String> {
            let cell = |index| row.raw.get(index).unwrap_or_default().into();
            (0..table.header.cells.len()).map(cell).collect()
        };
        let columns = columns(&table, by)?;
        let item = |row: &Row| {
            let cell = |index: &usize| {
                let name = || shortened(table.header.cell(*index));
                let location = || format!("line {}, column \"{}\"", row.line, name());
                parse_value(row.cell(*index)).with_context(location)
            };
            let mean = columns.iter().map(cell).sum::<Result<f64>>()? / columns.len() as f64;
            // Round, so that equal means tie whatever the order in which their values were added.
            let needs_rounding = columns.len() > 1 && mean.abs() < 1e6;
            let key = if needs_rounding { (mean * 1e9).round() / 1e9 } else { mean };
            Ok(Item { cells: as_written(row), key })
        };
        Ok(Self {
            items: table.rows.iter().map(item).collect::<Result<_>>()?,
            is_mean: columns.len() > 1,
            header: if has_header { as_written(&table.header) } else { Vec::new() },
            guessed_header_line,
            left_out,
        })
    }
}

fn is_number(cell: &str) -> bool {
    parse_number(cell) != Ok(None)
}

fn is_document(text: &str) -> bool {
    text.lines().any(|line| line.starts_with("[[combatants]]") || line.starts_with("combatants ="))
        || text.trim_start().starts_with(['{', '['])
            && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
}

fn read_table(text: &str, has_header: bool) -> Result<Table> {
    // A title is narrower than the table under it.
    let find_header = &|rows: &[Row]| {
        let widest = rows.iter().map(Row::filled).max()?;
        rows.iter().position(|row| row.filled() * 2 > widest)
    };
    let options = TableOptions {
        find_header,
        no_header_error: "there is no table in it",
        max_rows: MAX_ROWS,
        too_many_error: TOO_MANY,
        allows_long_rows: false,
        has_header,
    };
    Table::parse(text, &options)
}

/// Whether the top row may be data: it has numbers where the others do, and `--by` names no header.
fn may_be_data(table: &Table, by: &[String]) -> bool {
    let top = &table.header.cells;
    let labels_numbers = |(index, cell): (usize, &String)| {
        let mut below =
            table.rows.iter().map(|row| row.cell(index)).filter(|cell| !cell.is_empty());
        !cell.is_empty()
            && !is_number(cell)
            && below.next().is_some_and(is_number)
            && below.all(is_number)
    };
    let is_position =
        |name: &str| name.trim().parse().is_ok_and(|index| (1..=top.len()).contains(&index));
    top.iter().any(|cell| is_number(cell))
        && !top.iter().enumerate().any(labels_numbers)
        && by.iter().flat_map(|name| name.split("..")).all(is_position)
}

/// Whether a top row with numbers is still a header: "Name,7,14", "Pupil,1,2,3", or a row of years.
fn looks_like_labels(table: &Table) -> bool {
    let integers =
        |row: &Row| -> Vec<u32> { row.cells.iter().filter_map(|cell| cell.parse().ok()).collect() };
    let are_years = |row: &Row| {
        !integers(row).is_empty() && integers(row).iter().all(|year| (1900..=2100).contains(year))
    };
    let top = integers(&table.header);
    key_for(table.header.cell(0)) == Some("name")
        || top.len() > 2 && top.iter().copied().eq(1..=top.len() as u32)
        || are_years(&table.header) && !table.rows.iter().any(are_years)
}

/// Resolves `--by`: names, numbers from 1, or `first..last`. By default, the only numeric column.
fn columns(table: &Table, by: &[String]) -> Result<Vec<usize>> {
    let header = &table.header.cells;
    let find = |name: &str| {
        let named = header.iter().position(|cell| is_same_name(cell, name));
        let number = name.trim().parse::<usize>().ok();
        let numbered =
            number.filter(|number| (1..=header.len()).contains(number)).map(|number| number - 1);
        let hint = || Suggestion::new(name, header.iter().map(String::as_str));
        named.or(numbered).ok_or_else(|| anyhow!("there is no column \"{name}\"; {}", hint()))
    };
    let mut columns = Vec::new();
    for name in by {
        let (first, last) =
            name.split_once("..").filter(|_| find(name).is_err()).unwrap_or((name, name));
        let (first, last) = (find(first)?, find(last)?);
        columns.extend(first.min(last)..=first.max(last));
    }
    if by.is_empty() {
        let has_numbers = |index: &usize| table.rows.iter().any(|row| is_number(row.cell(*index)));
        columns.extend((0..header.len()).filter(has_numbers));
        if columns.is_empty() && header.len() == 1 {
            bail!(
                "it has no column of numbers; put a comma between a name and its score, as in Ann,15"
            );
        } else if columns.len() != 1 {
            let names = header.iter().take(32).map(|cell| shortened(cell)).collect();
            bail!("say which column to sort by, with --by; {}", Suggestion::OneOf(names));
        }
    }
    Ok(columns)
}

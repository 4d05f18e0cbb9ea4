//! What `sort` is given: bare numbers, or a table and the columns to go by.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::table::{Expectation, Row, Table, number};
use crate::scenario::problem::{Suggestion, shortened};

const MOST_ROWS: usize = 10_000;
const TOO_MANY: &str =
    "there are more than the limit of 10,000 rows, as the gnome sort is quadratic";

pub struct Item {
    pub cells: Vec<String>,
    pub key: f64,
}

pub struct Sortable {
    /// Empty for bare numbers.
    pub header: Vec<String>,
    /// The key is a mean, and so stands in no cell.
    pub is_mean: bool,
    pub items: Vec<Item>,
}

fn value(cell: &str) -> Result<f64> {
    let cure = if cell.is_empty() {
        "the cell is empty; fill it in".into()
    } else {
        format!("\"{}\" is no number; write it like 4 or 4.5", shortened(cell))
    };
    number(cell)?.ok_or_else(|| anyhow!(cure))
}

/// One comma in a word is a decimal comma; several make a list.
fn words(line: &str) -> impl Iterator<Item = &str> {
    let words =
        line.split(|c: char| c.is_whitespace() || c == ';').map(|word| word.trim_matches(','));
    words
        .flat_map(|word| word.split(if word.matches(',').count() > 1 { ',' } else { ' ' }))
        .filter(|word| !word.is_empty())
}

impl Sortable {
    pub fn of_numbers(text: &str) -> Result<Self> {
        let numbered =
            text.lines().zip(1..).flat_map(|(line, at)| words(line).map(move |word| (word, at)));
        let place = |line| {
            if text.trim_end().contains('\n') {
                format!("line {line}")
            } else {
                "cannot sort".into()
            }
        };
        let items = numbered.take(MOST_ROWS + 1).map(|(word, line)| {
            Ok(Item { cells: vec![word.into()], key: value(word).with_context(|| place(line))? })
        });
        let items: Vec<_> = items.collect::<Result<_>>()?;
        ensure!(items.len() <= MOST_ROWS, TOO_MANY);
        Ok(Self { header: Vec::new(), is_mean: false, items })
    }

    /// Text that begins with a line of numbers is no table.
    pub fn of_text(text: &str, by: &[String]) -> Result<Self> {
        let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or_default();
        if by.is_empty() && words(first).take(100).all(|word| number(word) != Ok(None)) {
            return Self::of_numbers(text);
        }
        // A title is narrower than the header under it.
        let header = &|rows: &[Row]| {
            rows.iter()
                .position(|row| row.filled() * 2 > rows.iter().map(Row::filled).max().unwrap_or(0))
        };
        let table = Table::read(
            text,
            &Expectation {
                header,
                no_header: "there is no table in it",
                most_rows: MOST_ROWS,
                too_many: TOO_MANY,
                ragged: false,
            },
        )?;
        let columns = columns(&table, by)?;
        let item = |row: &Row| {
            let cell = |at: &usize| {
                value(row.cell(*at)).with_context(|| {
                    format!("line {}, column \"{}\"", row.line, shortened(table.header.cell(*at)))
                })
            };
            let mean = columns.iter().map(cell).sum::<Result<f64>>()? / columns.len() as f64;
            // Equal means must tie, in whatever order their marks were added.
            let key = if columns.len() > 1 && mean.abs() < 1e6 {
                (mean * 1e9).round() / 1e9
            } else {
                mean
            };
            Ok(Item {
                cells: (0..table.header.cells.len()).map(|at| row.cell(at).into()).collect(),
                key,
            })
        };
        Ok(Self {
            items: table.rows.iter().map(item).collect::<Result<_>>()?,
            is_mean: columns.len() > 1,
            header: table.header.cells,
        })
    }
}

/// By name, by number from 1, or as `first..last`. With none given, the only column of numbers.
fn columns(table: &Table, by: &[String]) -> Result<Vec<usize>> {
    let header = &table.header.cells;
    let find = |name: &str| {
        let named =
            header.iter().position(|cell| cell.to_lowercase() == name.trim().to_lowercase());
        let numbered = name
            .trim()
            .parse::<usize>()
            .ok()
            .filter(|at| (1..=header.len()).contains(at))
            .map(|at| at - 1);
        named.or(numbered).ok_or_else(|| {
            anyhow!(
                "there is no column \"{name}\"; {}",
                Suggestion::of(name, header.iter().map(String::as_str))
            )
        })
    };
    let mut columns = Vec::new();
    for name in by {
        let (first, last) =
            name.split_once("..").filter(|_| find(name).is_err()).unwrap_or((name, name));
        let (first, last) = (find(first)?, find(last)?);
        columns.extend(first.min(last)..=first.max(last));
    }
    if by.is_empty() {
        columns.extend(
            (0..header.len())
                .filter(|at| table.rows.iter().any(|row| number(row.cell(*at)) != Ok(None))),
        );
        if columns.len() != 1 {
            bail!(
                "say which column to sort by, with --by; {}",
                Suggestion::OneOf(header.iter().take(32).map(|cell| shortened(cell)).collect())
            );
        }
    }
    Ok(columns)
}

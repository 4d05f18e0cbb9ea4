//! Formats the result of `sort` as text, CSV or JSON.

use anyhow::Result;
use serde::Serialize;

use super::messages::{Messages, tr};
use super::report::csv::to_csv;
use super::text::{Style, column_widths, escape, is_unsafe_char, pad, truncate};
use crate::files::sortable::{Item, Sortable};
use crate::parse::table::{clean_cell, parse_number, unquote_cell};

fn single_line(cell: &str) -> String {
    escape(&clean_cell(cell))
}

/// A cell as it was written, but without terminal control characters, and with a `'` before
/// anything that a spreadsheet would run as a formula.
fn spreadsheet_safe(cell: &str) -> String {
    let is_formula = |cell: &str| {
        cell.trim_start().starts_with(['=', '+', '-', '@']) && parse_number(cell.trim()) == Ok(None)
    };
    // ="007" is how a spreadsheet writes the text 007.
    let cell = if cell.starts_with("=\"") { unquote_cell(cell) } else { cell };
    let kept = cell.replace(|c| is_unsafe_char(c) && !matches!(c, '\n' | '\t'), "\u{fffd}");
    if is_formula(cell) { format!("'{kept}") } else { kept }
}

/// An item's label in the animation.
pub fn label(item: &Item) -> String {
    let first = truncate(&single_line(&item.cells[0]), 30);
    let key = (item.key * 100.0).round() / 100.0;
    if item.cells.len() < 2 { first } else { format!("{first} ({key})") }
}

/// The table's cells, including the header and the column of means if it has them.
fn rows(sortable: &Sortable, messages: &Messages, shown: fn(&str) -> String) -> Vec<Vec<String>> {
    let row = |cells: &[String], mean: String| {
        cells.iter().map(|cell| shown(cell)).chain(sortable.is_mean.then_some(mean)).collect()
    };
    let header =
        (!sortable.header.is_empty()).then(|| row(&sortable.header, tr!(messages, "column-mean")));
    let items = sortable.items.iter().map(|item| row(&item.cells, format!("{:.2}", item.key)));
    header.into_iter().chain(items).collect()
}

pub fn lines(sortable: &Sortable, messages: &Messages) -> Vec<String> {
    let rows = rows(sortable, messages, single_line);
    let widths = column_widths(&rows);
    let lines = rows.iter().enumerate().map(|(index, row)| {
        let line: String =
            row.iter().zip(&widths).map(|(cell, width)| pad(cell, 40.min(*width)) + "  ").collect();
        let is_header = index == 0 && !sortable.header.is_empty();
        if is_header { Style::Dim.paint(line.trim_end()) } else { line.trim_end().into() }
    });
    lines.collect()
}

pub fn csv(sortable: &Sortable, messages: &Messages) -> Result<String> {
    to_csv(rows(sortable, messages, spreadsheet_safe))
}

#[derive(Serialize)]
pub struct SortJson<'a> {
    values: Vec<f64>,
    header: Vec<&'a str>,
    rows: Vec<Vec<&'a str>>,
    comparisons: usize,
    swaps: usize,
}

pub fn json(sortable: &Sortable, comparisons: usize, swaps: usize) -> SortJson<'_> {
    fn texts(cells: &[String]) -> Vec<&str> {
        cells.iter().map(|cell| unquote_cell(cell)).collect()
    }
    let (values, rows) = sortable.items.iter().map(|item| (item.key, texts(&item.cells))).unzip();
    SortJson { values, header: texts(&sortable.header), rows, comparisons, swaps }
}

//! The result of `sort`.

use anyhow::Result;
use serde_json::{Value, json};

use super::messages::{Messages, say};
use super::text::{Tone, clip, harmless, pad, widest};
use crate::files::sortable::{Item, Sortable};
use crate::files::table::number;

/// How an item is known while it moves.
pub fn label(sortable: &Sortable, item: &Item) -> String {
    let first = clip(&harmless(&item.cells[0]), 30);
    if sortable.header.len() < 2 {
        first
    } else {
        format!("{first} ({})", (item.key * 100.0).round() / 100.0)
    }
}

/// With the header, and the mean if there is one.
fn rows(sortable: &Sortable, messages: &Messages) -> Vec<Vec<String>> {
    let row = |cells: &[String], mean: String| {
        cells.iter().map(|cell| harmless(cell)).chain(sortable.is_mean.then_some(mean)).collect()
    };
    let header =
        (!sortable.header.is_empty()).then(|| row(&sortable.header, say!(messages, "column-mean")));
    header
        .into_iter()
        .chain(sortable.items.iter().map(|item| row(&item.cells, format!("{:.2}", item.key))))
        .collect()
}

pub fn lines(sortable: &Sortable, messages: &Messages) -> Vec<String> {
    let rows = rows(sortable, messages);
    let widths: Vec<_> = (0..rows.first().map_or(0, Vec::len))
        .map(|at| widest(rows.iter().map(|row| &row[at])).min(40))
        .collect();
    let lines = rows.iter().enumerate().map(|(at, row)| {
        let line: String =
            row.iter().zip(&widths).map(|(cell, width)| pad(cell, *width) + "  ").collect();
        if at == 0 && !sortable.header.is_empty() {
            Tone::Faint.on(line.trim_end())
        } else {
            line.trim_end().into()
        }
    });
    lines.collect()
}

/// A cell that a spreadsheet would run as a formula gets a `'` before it.
pub fn csv(sortable: &Sortable, messages: &Messages) -> Result<String> {
    let as_text = |cell: &String| {
        if cell.starts_with(['=', '+', '-', '@']) && number(cell) == Ok(None) {
            format!("'{cell}")
        } else {
            cell.clone()
        }
    };
    let mut writer = csv::Writer::from_writer(Vec::new());
    rows(sortable, messages)
        .iter()
        .try_for_each(|row| writer.write_record(row.iter().map(as_text)))?;
    Ok(String::from_utf8(writer.into_inner()?)?)
}

pub fn json(sortable: &Sortable, comparisons: usize, swaps: usize) -> Value {
    let (values, rows): (Vec<_>, Vec<_>) =
        sortable.items.iter().map(|item| (item.key, &item.cells)).unzip();
    json!({"values": values, "header": sortable.header, "rows": rows, "comparisons": comparisons, "swaps": swaps})
}

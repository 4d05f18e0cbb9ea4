//! A report in the terminal.

use anyhow::Result;

use super::figures::percent;
use super::{Bar, Block, Cell};
use crate::ui::output::Output;
use crate::ui::text::{Tone, fit, painted, widest, width};

const SHARE_CELLS: usize = 16;
const HISTOGRAM_CELLS: usize = 44;

pub fn show(blocks: &[Block], out: &mut Output) -> Result<()> {
    for block in blocks {
        match block {
            Block::Title(text) | Block::Text(text) => out.line(text)?,
            Block::Lead(text) => out.line(&Tone::Strong.on(text))?,
            Block::Heading(text) => out.lines([String::new(), Tone::Strong.on(text)])?,
            Block::Command(text) => out.raw(&format!("  {}\n", painted(text)))?,
            Block::Table(rows) => {
                out.line("")?;
                out.lines(table(rows, out.columns))?;
            }
            Block::Histogram(bars) => out.lines(histogram(bars))?,
        }
    }
    out.flush()
}

/// In eighths of a cell.
pub fn bar(share: f64, cells: usize) -> String {
    let eighths = (share.clamp(0.0, 1.0) * cells as f64 * 8.0).round() as usize;
    let part = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    fit(&("█".repeat(eighths / 8) + part), cells)
}

pub fn table(rows: &[Vec<Cell>], columns: usize) -> Vec<String> {
    let text = |cell: &Cell| match cell {
        Cell::Text(text) => text.clone(),
        Cell::Share(share) => bar(*share, SHARE_CELLS),
    };
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(text).collect()).collect();
    let mut widths: Vec<_> =
        (0..rows[0].len()).map(|at| widest(rows.iter().filter_map(|row| row.get(at)))).collect();
    let others: usize = widths[1..].iter().map(|width| width + 2).sum();
    widths[0] = widths[0].min(columns.saturating_sub(others).max(8));
    let lines = rows.iter().enumerate().map(|(at, row)| {
        let cells = row
            .iter()
            .zip(&widths)
            .skip(1)
            .map(|(cell, wide)| " ".repeat(wide + 2 - width(cell)) + cell);
        let line = fit(&row[0], widths[0]) + &cells.collect::<String>();
        if at == 0 { Tone::Faint.on(line.trim_end()) } else { line.trim_end().into() }
    });
    lines.collect()
}

fn histogram(bars: &[Bar]) -> Vec<String> {
    let labels: Vec<_> = bars.iter().map(Bar::label).collect();
    let (column, tallest) = (widest(&labels), bars.iter().map(|bar| bar.share).fold(0.0, f64::max));
    let rows = bars.iter().zip(&labels).map(|(it, label)| {
        format!(
            "{label:>column$} {:>6} {}",
            percent(it.share),
            bar(it.share / tallest, HISTOGRAM_CELLS)
        )
    });
    rows.map(|row| row.trim_end().into()).collect()
}

impl Bar {
    pub fn label(&self) -> String {
        if self.first == self.last {
            self.first.to_string()
        } else {
            format!("{}–{}", self.first, self.last)
        }
    }
}

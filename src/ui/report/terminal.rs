//! A report in the terminal.

use anyhow::Result;

use super::figures::percent;
use super::{Bar, Block, Cell};
use crate::analysis::tuner::Point;
use crate::ui::output::Output;
use crate::ui::text::{Tone, fit, painted, widest, width};

const CURVE_ROWS: usize = 10;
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
            Block::Curve { points, target } => out.lines(curve(points, *target, out.columns))?,
            Block::Course { .. } => {}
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

/// The area under the curve, in eighths of a row. Between two values it runs straight.
fn curve(points: &[Point], target: Option<f64>, columns: usize) -> Vec<String> {
    let (first, last) = (points[0].value, points[points.len() - 1].value);
    let (room, values) = (columns.min(80) - 8, (last - first + 1) as usize);
    let cells = if values < room { room / values * values } else { room };
    let heights = (0..cells).map(|cell| {
        let value = if values < room {
            first + (cell * values / cells) as i64
        } else {
            first + (last - first) * cell as i64 / (cells as i64 - 1)
        };
        let after = points.partition_point(|point| point.value < value).min(points.len() - 1);
        let (low, high) = (&points[after.saturating_sub(1)], &points[after]);
        let win = high.win.value
            + (low.win.value - high.win.value) * (high.value - value) as f64
                / (high.value - low.value).max(1) as f64;
        (win * CURVE_ROWS as f64 * 8.0).round() as usize
    });
    let heights: Vec<_> = heights.collect();
    let target_row = target.map(|target| ((target * CURVE_ROWS as f64).ceil() as usize).max(1) - 1);
    let rows = (0..CURVE_ROWS).rev().map(|row| {
        let blank = if target_row == Some(row) { '┄' } else { ' ' };
        let area = heights.iter().map(|height| {
            [blank, '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][height.saturating_sub(row * 8).min(8)]
        });
        format!("{:>4}% ┤{}", (row + 1) * 100 / CURVE_ROWS, area.collect::<String>().trim_end())
    });
    let ends = format!("       {first}{last:>0$}", cells.saturating_sub(first.to_string().len()));
    [String::new()]
        .into_iter()
        .chain(rows)
        .chain([format!("      └{}", "─".repeat(cells)), ends])
        .collect()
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

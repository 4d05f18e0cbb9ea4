//! A report in the terminal.

use anyhow::Result;

use super::figures::percent;
use super::{Bar, Block, Cell, top_of};
use crate::analysis::estimate::Estimate;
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
            Block::Note(text) => out.lines([String::new(), text.clone()])?,
            Block::Command(text) => out.raw(&format!("  {}\n", painted(text)))?,
            Block::Table(rows) => {
                for part in parts_that_fit(rows, out.columns) {
                    out.line("")?;
                    out.lines(table(&part, out.columns))?;
                }
            }
            Block::Curve { points, target, is_of_shares } => {
                out.lines(curve(points, *target, *is_of_shares, out.columns))?
            }
            Block::Course { .. } | Block::Details(_) => {}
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

fn shown(cell: &Cell) -> String {
    const HALF: usize = 6;
    match cell {
        Cell::Text(text) => text.clone(),
        Cell::Share(share) => bar(*share, SHARE_CELLS),
        Cell::Lean(lean) => {
            let halves = (lean.abs().min(1.0) * HALF as f64 * 2.0).ceil() as usize;
            let (whole, half) = ("█".repeat(halves / 2), halves % 2);
            match *lean < 0.0 {
                true => Tone::Bad.on(format!("{:>HALF$}{:HALF$}", "▐".repeat(half) + &whole, "")),
                false => Tone::Good.on(format!("{:HALF$}{:HALF$}", "", whole + &"▌".repeat(half))),
            }
        }
        Cell::Heat { share, text } => {
            let step = ((share * 5.0) as usize).min(4);
            let tone = [Tone::Bad, Tone::Bad, Tone::Warning, Tone::Good, Tone::Good][step];
            tone.on(format!("{text}{}", ['·', '░', '▒', '▓', '█'][step]))
        }
    }
}

fn widths(rows: &[Vec<String>]) -> Vec<usize> {
    (0..rows[0].len()).map(|at| widest(rows.iter().filter_map(|row| row.get(at)))).collect()
}

/// A heat map that is too wide goes on below, with its first column again.
fn parts_that_fit(rows: &[Vec<Cell>], columns: usize) -> Vec<Vec<Vec<Cell>>> {
    let texts: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(shown).collect()).collect();
    let shaded = |row: &Vec<Cell>| row.iter().filter(|it| matches!(it, Cell::Heat { .. })).count();
    let (widths, is_a_map) = (widths(&texts), rows.iter().any(|row| shaded(row) > 1));
    let (room, mut used) = (columns.saturating_sub(widths[0].min(columns / 2)), 0);
    let mut starts = vec![1];
    for (at, width) in widths.iter().enumerate().skip(1) {
        if is_a_map && used > 0 && used + width + 2 > room {
            starts.push(at);
            used = 0;
        }
        used += width + 2;
    }
    starts.push(widths.len());
    let part = |ends: &[usize]| {
        let row = |row: &Vec<String>| {
            let cells = row[..1].iter().chain(row.iter().take(ends[1]).skip(ends[0]));
            cells.cloned().map(Cell::from).collect()
        };
        texts.iter().map(row).collect()
    };
    starts.windows(2).map(part).collect()
}

pub fn table(rows: &[Vec<Cell>], columns: usize) -> Vec<String> {
    let rows: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(shown).collect()).collect();
    let mut widths = widths(&rows);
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
fn curve(
    points: &[(i64, Estimate)],
    target: Option<f64>,
    is_of_shares: bool,
    columns: usize,
) -> Vec<String> {
    let (first, last) = (points[0].0, points[points.len() - 1].0);
    let top = top_of(points, target, is_of_shares);
    let (room, values) = (columns.min(80) - 8, (last - first + 1) as usize);
    let cells = if values < room { room / values * values } else { room };
    let heights = (0..cells).map(|cell| {
        let value = if values < room {
            first + (cell * values / cells) as i64
        } else {
            first + (last - first) * cell as i64 / (cells as i64 - 1)
        };
        let after = points.partition_point(|point| point.0 < value).min(points.len() - 1);
        let (low, high) = (&points[after.saturating_sub(1)], &points[after]);
        let height = high.1.value
            + (low.1.value - high.1.value) * (high.0 - value) as f64
                / (high.0 - low.0).max(1) as f64;
        (height / top * CURVE_ROWS as f64 * 8.0).round() as usize
    });
    let heights: Vec<_> = heights.collect();
    let target_row =
        target.map(|target| ((target / top * CURVE_ROWS as f64).ceil() as usize).max(1) - 1);
    let rows = (0..CURVE_ROWS).rev().map(|row| {
        let blank = if target_row == Some(row) { '┄' } else { ' ' };
        let area = heights.iter().map(|height| {
            [blank, '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][height.saturating_sub(row * 8).min(8)]
        });
        let label = match is_of_shares {
            true => format!("{}%", (row + 1) * 100 / CURVE_ROWS),
            false => (top * (row + 1) as f64 / CURVE_ROWS as f64).to_string(),
        };
        format!("{label:>5} ┤{}", area.collect::<String>().trim_end())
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

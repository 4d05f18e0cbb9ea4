//! Renders a report for the terminal.

use anyhow::Result;

use super::block::{Bar, Block, Cell, CurveChart};
use super::figures::percent;
use crate::ui::output::Output;
use crate::ui::text::{Style, column_widths, fit, max_width, pad, to_ansi, width, wrap};

const CURVE_ROWS: usize = 10;
const BAR_CELLS: usize = 16;
const HISTOGRAM_CELLS: usize = 44;

pub fn render(blocks: &[Block], out: &mut Output) -> Result<()> {
    for block in blocks {
        match block {
            Block::Title(text) | Block::Text(text) => out.line(text)?,
            Block::Lead(text) => out.line(&Style::Bold.paint(text))?,
            Block::Heading(text) => out.lines([String::new(), Style::Bold.paint(text)])?,
            Block::Note(text) => out.lines([String::new(), text.clone()])?,
            Block::Command(text) => out.raw(&format!("  {}\n", to_ansi(text)))?,
            Block::Table(rows) | Block::SortableTable(rows) => {
                for part in split_to_fit(rows, out.columns) {
                    out.line("")?;
                    out.lines(table(&part, out.columns))?;
                }
            }
            Block::CurveChart(chart) => out.lines(curve(chart, out.columns))?,
            Block::SeriesChart { .. } | Block::LineChart(_) | Block::HtmlOnly(_) => {}
            Block::TerminalOnly(block) => render(std::slice::from_ref(block), out)?,
            Block::Histogram(bars) => out.lines(histogram(bars))?,
        }
    }
    out.flush()
}

/// A horizontal bar, drawn to an eighth of a cell.
fn bar(fraction: f64, cells: usize) -> String {
    let eighths = (fraction.clamp(0.0, 1.0) * cells as f64 * 8.0).round() as usize;
    let part = ["", "▏", "▎", "▍", "▌", "▋", "▊", "▉"][eighths % 8];
    fit(&("█".repeat(eighths / 8) + part), cells)
}

fn render_cell(cell: &Cell) -> String {
    const HALF: usize = 6;
    match cell {
        Cell::Text(text) => text.clone(),
        Cell::Bar(fraction) => bar(*fraction, BAR_CELLS),
        Cell::SignedBar(value) => {
            let halves = (value.abs().min(1.0) * HALF as f64 * 2.0).ceil() as usize;
            let (whole, half) = ("█".repeat(halves / 2), halves % 2);
            if *value < 0.0 {
                Style::Bad.paint(format!("{:>HALF$}{:HALF$}", "▐".repeat(half) + &whole, ""))
            } else {
                Style::Good.paint(format!("{:HALF$}{:HALF$}", "", whole + &"▌".repeat(half)))
            }
        }
        Cell::Heat { fraction, text } => {
            let step = ((fraction * 5.0) as usize).min(4);
            let style = [Style::Bad, Style::Bad, Style::Warning, Style::Good, Style::Good][step];
            style.paint(format!("{text}{}", ['·', '░', '▒', '▓', '█'][step]))
        }
    }
}

/// Renders the cells. A heat map that is too wide is split into parts that repeat the first column.
fn split_to_fit(rows: &[Vec<Cell>], columns: usize) -> Vec<Vec<Vec<String>>> {
    let texts: Vec<Vec<_>> = rows.iter().map(|row| row.iter().map(render_cell).collect()).collect();
    let heat_cells =
        |row: &Vec<Cell>| row.iter().filter(|it| matches!(it, Cell::Heat { .. })).count();
    let (widths, is_heat_map) = (column_widths(&texts), rows.iter().any(|row| heat_cells(row) > 1));
    let (room, mut used) = (columns.saturating_sub(widths[0].min(columns / 2)), 0);
    let mut starts = vec![1];
    for (index, width) in widths.iter().enumerate().skip(1) {
        if is_heat_map && used > 0 && used + width + 2 > room {
            starts.push(index);
            used = 0;
        }
        used += width + 2;
    }
    starts.push(widths.len());
    let part = |ends: &[usize]| {
        let row = |row: &Vec<String>| {
            let cells = row[..1].iter().chain(row.iter().take(ends[1]).skip(ends[0]));
            cells.cloned().collect()
        };
        texts.iter().map(row).collect()
    };
    starts.windows(2).map(part).collect()
}

pub fn table(rows: &[Vec<String>], columns: usize) -> Vec<String> {
    let mut widths = column_widths(rows);
    let others: usize = widths[1..].iter().map(|width| width + 2).sum();
    widths[0] = widths[0].min(columns.saturating_sub(others).max(8));
    let mut lines = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let cells = row.iter().zip(&widths).skip(1);
        let cells: String =
            cells.map(|(cell, room)| " ".repeat(room + 2 - width(cell)) + cell).collect();
        // A name that is too long for its column has a line to itself, and the figures follow.
        let is_long = width(&row[0]) > widths[0];
        let start = if is_long { "" } else { &row[0] };
        let own_line = is_long.then(|| wrap(&row[0], columns)).into_iter().flatten();
        let style = |line: String| if index == 0 { Style::Dim.paint(line) } else { line };
        lines.extend(
            own_line.chain([(pad(start, widths[0]) + &cells).trim_end().into()]).map(style),
        );
    }
    lines
}

fn histogram(bars: &[Bar]) -> Vec<String> {
    let label = |Bar { first, last, .. }: &Bar| {
        if first == last { first.to_string() } else { format!("{first}–{last}") }
    };
    let labels: Vec<_> = bars.iter().map(label).collect();
    let (column, tallest) =
        (max_width(&labels), bars.iter().map(|bar| bar.fraction).fold(0.0, f64::max));
    let rows = bars.iter().zip(&labels).map(|(it, label)| {
        let bar = bar(it.fraction / tallest, HISTOGRAM_CELLS);
        format!("{label:>column$} {:>6} {bar}", percent(it.fraction)).trim_end().into()
    });
    rows.collect()
}

/// Draws the area under the curve in eighths of a row, interpolating linearly between points.
fn curve(chart: &CurveChart, columns: usize) -> Vec<String> {
    let CurveChart { points, step, target, is_probability } = chart;
    let (first, last) = (points[0].0, points[points.len() - 1].0);
    let y_max = chart.y_max();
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
        (height / y_max * CURVE_ROWS as f64 * 8.0).round() as usize
    });
    let heights: Vec<_> = heights.collect();
    let target_row =
        target.map(|target| ((target / y_max * CURVE_ROWS as f64).ceil() as usize).max(1) - 1);
    let rows = (0..CURVE_ROWS).rev().map(|row| {
        let blank = if target_row == Some(row) { '┄' } else { ' ' };
        let area = heights.iter().map(|height| {
            [blank, '▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'][height.saturating_sub(row * 8).min(8)]
        });
        let label = if *is_probability {
            format!("{}%", (row + 1) * 100 / CURVE_ROWS)
        } else {
            (y_max * (row + 1) as f64 / CURVE_ROWS as f64).to_string()
        };
        format!("{label:>5} ┤{}", area.collect::<String>().trim_end())
    });
    let (first, last) = (step.times(first), step.times(last));
    let ends = format!("       {first}{last:>0$}", cells.saturating_sub(first.to_string().len()));
    let axis = format!("      └{}", "─".repeat(cells));
    [String::new()].into_iter().chain(rows).chain([axis, ends]).collect()
}

//! Renders one frame of a sort: the gnome, the rows as bars, and the pseudocode beside them.

use super::playback::{Playback, SortTrace, Stage};
use crate::ui::messages::tr;
use crate::ui::text::{Style, fit, max_width, pad};

const LINES_OF_CODE: usize = 7;
const MAX_BAR_WIDTH: usize = 60;
/// In a narrower window, only the current line of pseudocode is shown, under the rows.
const MIN_COLUMNS_FOR_CODE: usize = 72;
const GNOME_COLUMNS: usize = 6;

pub struct Renderer<'a> {
    sort: &'a SortTrace<'a>,
    code: Vec<String>,
    /// The values at which a bar is empty and full.
    scale: [f64; 2],
    /// The first row in view.
    top: usize,
}

/// The gnome's hat, face and feet.
fn gnome(stage: Stage) -> [String; 3] {
    let (face, feet) = match stage {
        Stage::Compare => ("(oo)>", " || "),
        Stage::Swap => ("(OO)=", " || "),
        Stage::Walk => ("(oo) ", " /\\ "),
        Stage::Done => ("(^^) ", " || "),
    };
    [Style::Bad.paint(" /^\\"), Style::Bold.paint(face), feet.into()]
}

impl<'a> Renderer<'a> {
    pub fn new(sort: &'a SortTrace) -> Self {
        let values = sort.rows.iter().map(|row| row.value);
        let scale = [values.clone().fold(0.0, f64::min), values.fold(f64::MIN, f64::max)];
        let line = |number: usize| tr!(sort.messages, &format!("sort-code-{number}"));
        Self { sort, code: (1..=LINES_OF_CODE).map(line).collect(), scale, top: 0 }
    }

    /// The last line is the help for the keys.
    pub fn render(
        &mut self,
        playback: &Playback,
        keys: Option<String>,
        size: (usize, usize),
    ) -> Vec<String> {
        let (count, room) = (playback.order.len(), size.1.saturating_sub(7).max(2));
        // If there is room, leave a line between rows so that the gnome can be seen walking.
        let row_height = if count * 2 <= room { 2 } else { 1 };
        let (shown, index) = (room.min(count), playback.position());
        self.top = self.top.clamp((index + 1).saturating_sub(shown), index - 1).min(count - shown);
        let code =
            if size.0 >= MIN_COLUMNS_FOR_CODE { self.code_lines(playback) } else { Vec::new() };
        let columns = size.0 - 1 - GNOME_COLUMNS - code.first().map_or(0, |_| max_width(&code) + 2);
        let (rows, figure) = (self.rows(playback, shown, columns), gnome(playback.stage));
        let head = match playback.stage {
            Stage::Walk if playback.walks_back() => (index - self.top) * row_height - 1,
            Stage::Walk | Stage::Done => (index - self.top) * row_height + 1,
            _ => (index - self.top) * row_height,
        };
        let height = ((shown - 1) * row_height + 3).max(code.len());
        let full_width = self.widths(columns).iter().sum::<usize>() + 7;
        let columns = max_width(&rows).max(columns.min(full_width));
        let mut lines = Vec::new();
        for line in 0..height {
            let figure = (line + 1).checked_sub(head).and_then(|part| figure.get(part));
            let row = rows.get(line / row_height).filter(|_| line % row_height == 0);
            let [figure, row, code] =
                [figure, row, code.get(line)].map(|cell| cell.map_or("", String::as_str));
            let line = format!("{}{}  {code}", pad(figure, GNOME_COLUMNS), pad(row, columns));
            lines.push(line.trim_end().into());
        }
        lines.push(self.caption(playback, code.is_empty()));
        lines.push(Style::Dim.paint(keys.unwrap_or_default()));
        lines
    }

    fn current_code_line(playback: &Playback) -> usize {
        match playback.stage {
            Stage::Compare => 2,
            Stage::Walk if !playback.is_out_of_order() => 3,
            Stage::Swap => 5,
            Stage::Walk => 6,
            Stage::Done => 1,
        }
    }

    fn code_lines(&self, playback: &Playback) -> Vec<String> {
        let columns = max_width(&self.code);
        let line = |(index, text): (usize, &String)| {
            let is_current = index == Self::current_code_line(playback);
            let (pointer, style) =
                if is_current { ('▶', Style::Highlight) } else { (' ', Style::Dim) };
            format!("{pointer} {}", style.paint(pad(text, columns)))
        };
        self.code.iter().enumerate().map(line).collect()
    }

    /// The widths of a row's number, label and bar. Marks and spaces take 7 more columns.
    fn widths(&self, columns: usize) -> [usize; 3] {
        let digits = self.sort.rows.len().to_string().len();
        let room = columns.saturating_sub(digits + 7);
        let label = max_width(self.sort.rows.iter().map(|row| &row.label)).min(room * 2 / 3).max(1);
        [digits, label, room.saturating_sub(label).clamp(1, MAX_BAR_WIDTH)]
    }

    fn rows(&self, playback: &Playback, shown: usize, columns: usize) -> Vec<String> {
        let ([digits, labels, cells], is_in_order) = (self.widths(columns), playback.sorted_rows());
        let row = |row: usize| {
            let (item, [empty, full]) = (&self.sort.rows[playback.order[row]], self.scale);
            let length = ((item.value - empty) / (full - empty) * cells as f64).round() as usize;
            let (tick, style, cell) = match is_in_order(row) {
                true => (Style::Good.paint("✓"), Style::Good, "█"),
                false => (" ".into(), Style::Plain, "░"),
            };
            let (style, mark) = match (playback.stage, playback.position().checked_sub(row)) {
                (Stage::Compare, Some(1)) => (Style::Warning, "┐"),
                (Stage::Compare, Some(0)) => (Style::Warning, "┘"),
                (Stage::Swap, Some(1)) => (Style::Warning, "▲"),
                (Stage::Swap, Some(0)) => (Style::Warning, "▼"),
                _ => (style, " "),
            };
            let bar = style.paint(pad(&cell.repeat(length.clamp(1, cells)), cells));
            let label = fit(&item.label, labels);
            format!("{tick} {:>digits$}. {label} {bar} {}", row + 1, style.paint(mark))
        };
        (self.top..self.top + shown).map(row).collect()
    }

    fn caption(&self, playback: &Playback, shows_code: bool) -> String {
        let (messages, index) = (self.sort.messages, playback.position());
        let [upper, lower] =
            [index - 1, index].map(|row| &self.sort.rows[playback.order[row]].label);
        let id = match playback.stage {
            Stage::Compare if playback.is_out_of_order() => "sort-wrong",
            Stage::Compare => "sort-right",
            Stage::Swap => "sort-swapped",
            Stage::Walk if playback.walks_back() => "sort-back",
            Stage::Walk => "sort-on",
            Stage::Done => "sort-done",
        };
        let text = if shows_code {
            format!("▶ {}", self.code[Self::current_code_line(playback)].trim())
        } else {
            tr!(messages, id, upper = upper, lower = lower)
        };
        let (comparisons, swaps) = (playback.comparisons(), playback.swaps);
        let counts = tr!(messages, "sort-counts", comparisons = comparisons, swaps = swaps);
        match playback.stage {
            Stage::Done => format!("  {text}"),
            _ => format!("  {}  {text}", Style::Dim.paint(counts)),
        }
    }
}

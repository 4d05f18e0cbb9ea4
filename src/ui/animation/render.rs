//! Renders one frame of a sort: the gnome, the rows as bars, and the pseudocode beside them.

use super::playback::{Animation, Reel, Stage};
use crate::ui::messages::say;
use crate::ui::text::{Tone, fit, pad, widest};

const LINES_OF_CODE: usize = 7;
const LONGEST_BAR: usize = 60;
/// In a narrower window, only the current line of pseudocode is shown, under the rows.
const ROOM_FOR_CODE: usize = 72;
const GNOME_COLUMNS: usize = 6;

pub struct Picture<'a> {
    sort: &'a Animation<'a>,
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
    [Tone::Bad.on(" /^\\"), Tone::Strong.on(face), feet.into()]
}

impl<'a> Picture<'a> {
    pub fn of(sort: &'a Animation) -> Self {
        let values = sort.rows.iter().map(|row| row.value);
        let scale = [values.clone().fold(0.0, f64::min), values.fold(f64::MIN, f64::max)];
        let line = |number: usize| say!(sort.messages, &format!("sort-code-{number}"));
        Self { sort, code: (1..=LINES_OF_CODE).map(line).collect(), scale, top: 0 }
    }

    /// The last line is the help for the keys.
    pub fn lines(
        &mut self,
        reel: &Reel,
        keys: Option<String>,
        size: (usize, usize),
    ) -> Vec<String> {
        let (count, room) = (reel.order.len(), size.1.saturating_sub(7).max(2));
        // If there is room, leave a line between rows so that the gnome can be seen walking.
        let pitch = if count * 2 <= room { 2 } else { 1 };
        let (shown, at) = (room.min(count), reel.at());
        self.top = self.top.clamp((at + 1).saturating_sub(shown), at - 1).min(count - shown);
        let code = if size.0 >= ROOM_FOR_CODE { self.lit_code(reel) } else { Vec::new() };
        let columns = size.0 - 1 - GNOME_COLUMNS - code.first().map_or(0, |_| widest(&code) + 2);
        let (rows, figure) = (self.rows(reel, shown, columns), gnome(reel.stage));
        let head = match reel.stage {
            Stage::Walk if reel.walks_back() => (at - self.top) * pitch - 1,
            Stage::Walk | Stage::Done => (at - self.top) * pitch + 1,
            _ => (at - self.top) * pitch,
        };
        let height = ((shown - 1) * pitch + 3).max(code.len());
        let columns = widest(&rows).max(columns.min(self.full_width(columns)));
        let mut lines: Vec<_> = (0..height)
            .map(|line| {
                let figure = (line + 1).checked_sub(head).and_then(|part| figure.get(part));
                let row = rows.get(line / pitch).filter(|_| line % pitch == 0);
                let [figure, row, code] =
                    [figure, row, code.get(line)].map(|it| it.map_or("", |it| it));
                format!("{}{}  {code}", pad(figure, GNOME_COLUMNS), pad(row, columns))
                    .trim_end()
                    .into()
            })
            .collect();
        lines.extend([
            self.caption(reel, code.is_empty()),
            Tone::Faint.on(keys.unwrap_or_default()),
        ]);
        lines
    }

    fn lit_line(reel: &Reel) -> usize {
        match reel.stage {
            Stage::Compare => 2,
            Stage::Walk if !reel.is_out_of_order() => 3,
            Stage::Swap => 5,
            Stage::Walk => 6,
            Stage::Done => 1,
        }
    }

    fn lit_code(&self, reel: &Reel) -> Vec<String> {
        let columns = widest(&self.code);
        let line = |(at, text): (usize, &String)| {
            let is_current = at == Self::lit_line(reel);
            let (pointer, tone) = if is_current { ('▶', Tone::Lit) } else { (' ', Tone::Faint) };
            format!("{pointer} {}", tone.on(pad(text, columns)))
        };
        self.code.iter().enumerate().map(line).collect()
    }

    /// The widths of a row's number, label and bar. Marks and spaces take 7 more columns.
    fn widths(&self, columns: usize) -> [usize; 3] {
        let digits = self.sort.rows.len().to_string().len();
        let room = columns.saturating_sub(digits + 7);
        let label = widest(self.sort.rows.iter().map(|row| &row.label)).min(room * 2 / 3).max(1);
        [digits, label, room.saturating_sub(label).clamp(1, LONGEST_BAR)]
    }

    fn full_width(&self, columns: usize) -> usize {
        self.widths(columns).iter().sum::<usize>() + 7
    }

    fn rows(&self, reel: &Reel, shown: usize, columns: usize) -> Vec<String> {
        let ([digits, labels, cells], is_in_order) = (self.widths(columns), reel.in_order());
        let row = |row: usize| {
            let (item, [empty, full]) = (&self.sort.rows[reel.order[row]], self.scale);
            let length = ((item.value - empty) / (full - empty) * cells as f64).round() as usize;
            let (tick, tone, cell) = match is_in_order(row) {
                true => (Tone::Good.on("✓"), Tone::Good, "█"),
                false => (" ".into(), Tone::Plain, "░"),
            };
            let (tone, mark) = match (reel.stage, reel.at().checked_sub(row)) {
                (Stage::Compare, Some(1)) => (Tone::Warning, "┐"),
                (Stage::Compare, Some(0)) => (Tone::Warning, "┘"),
                (Stage::Swap, Some(1)) => (Tone::Warning, "▲"),
                (Stage::Swap, Some(0)) => (Tone::Warning, "▼"),
                _ => (tone, " "),
            };
            let bar = tone.on(pad(&cell.repeat(length.clamp(1, cells)), cells));
            let label = fit(&item.label, labels);
            format!("{tick} {:>digits$}. {label} {bar} {}", row + 1, tone.on(mark))
        };
        (self.top..self.top + shown).map(row).collect()
    }

    fn caption(&self, reel: &Reel, with_the_code: bool) -> String {
        let (messages, at) = (self.sort.messages, reel.at());
        let [upper, lower] = [at - 1, at].map(|row| &self.sort.rows[reel.order[row]].label);
        let id = match reel.stage {
            Stage::Compare if reel.is_out_of_order() => "sort-wrong",
            Stage::Compare => "sort-right",
            Stage::Swap => "sort-swapped",
            Stage::Walk if reel.walks_back() => "sort-back",
            Stage::Walk => "sort-on",
            Stage::Done => "sort-done",
        };
        let said = match with_the_code {
            true => format!("▶ {}", self.code[Self::lit_line(reel)].trim()),
            false => say!(messages, id, upper = upper, lower = lower),
        };
        let counts =
            say!(messages, "sort-counts", comparisons = reel.comparisons(), swaps = reel.swaps);
        match reel.stage {
            Stage::Done => format!("  {said}"),
            _ => format!("  {}  {said}", Tone::Faint.on(counts)),
        }
    }
}

//! Shows a gnome sort step by step, from its real trace.

use std::time::Duration;

use anyhow::Result;

use super::interrupt;
use super::messages::{Messages, say};
use super::output::{self, Output};
use super::text::{Tone, clip, fit, painted, widest};
use crate::event::Step;

/// How long a comparison stays on the screen; a swap takes three times that.
pub const PACE: Duration = Duration::from_millis(130);
/// However many rows there are, a sort at the usual pace is over within this.
const LONGEST: Duration = Duration::from_secs(15);
const SHORTEST_FRAME: Duration = Duration::from_millis(16);

pub struct Animation<'a> {
    pub messages: &'a Messages,
    /// In the order they had before the sort.
    pub rows: Vec<String>,
    pub steps: &'a [Step],
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Compare,
    /// The lower row has stepped out to pass the upper one.
    Pass,
    Swapped,
}

impl Animation<'_> {
    /// Redraws in place on a terminal; elsewhere prints each swap, with no pause.
    pub fn show(mut self, out: &mut Output, pace: Option<Duration>) -> Result<()> {
        out.line(&Tone::Strong.on(say!(self.messages, "sort-title")))?;
        if output::is_screen() {
            out.raw("\x1b[?25l")?;
            let drawn = self.redraw(out, pace);
            out.raw("\r\x1b[J\x1b[?25h")?;
            drawn?;
        } else {
            self.list(out)?;
        }
        let swaps = self.steps.iter().filter(|step| step.swapped).count();
        out.line(&format!("  {}", self.counts(self.steps.len(), swaps)))?;
        out.flush()
    }

    fn counts(&self, comparisons: usize, swaps: usize) -> String {
        say!(self.messages, "sort-counts", comparisons = comparisons, swaps = swaps)
    }

    fn list(&mut self, out: &mut Output) -> Result<()> {
        for step in self.steps.iter().filter(|step| step.swapped) {
            let at = step.at as usize;
            let (up, down) = (&self.rows[at], &self.rows[at - 1]);
            let swap = say!(self.messages, "sort-swap", at = at + 1, up = up, down = down);
            out.line(&format!("  {swap}"))?;
            self.rows.swap(at - 1, at);
        }
        Ok(())
    }

    fn redraw(&mut self, out: &mut Output, pace: Option<Duration>) -> Result<()> {
        let frames: usize = self.steps.iter().map(|step| if step.swapped { 3 } else { 1 }).sum();
        let pace = pace.unwrap_or_else(|| PACE.min(LONGEST.div_f64(frames.max(1) as f64)));
        let column = widest(&self.rows);
        let (mut swaps, mut owed, mut top) = (0, Duration::ZERO, 0);
        for (done, step) in self.steps.iter().enumerate() {
            let at = step.at as usize;
            let stages = [Stage::Compare, Stage::Pass, Stage::Swapped];
            for &stage in &stages[..if step.swapped { 3 } else { 1 }] {
                if stage == Stage::Swapped {
                    self.rows.swap(at - 1, at);
                    swaps += 1;
                }
                // Frames too brief to be seen are left out, and their time goes to the next.
                owed += pace;
                if owed < SHORTEST_FRAME || interrupt::requested() {
                    continue;
                }
                let (columns, height) = output::size();
                let shown = height.saturating_sub(4).max(2).min(self.rows.len());
                top =
                    top.clamp((at + 1).saturating_sub(shown), at - 1).min(self.rows.len() - shown);
                let column = column.min(columns.saturating_sub(30).max(8));
                let mut frame: Vec<_> =
                    (top..top + shown).map(|row| self.row(row, *step, stage, column)).collect();
                frame.push(format!("  {}", self.counts(done + 1, swaps)));
                for line in &frame {
                    out.raw(&format!("\r{}\x1b[K\n", painted(&clip(line, columns - 1))))?;
                }
                out.raw(&format!("\x1b[J\x1b[{}A", frame.len()))?;
                out.flush()?;
                interrupt::pause(std::mem::take(&mut owed));
            }
        }
        Ok(())
    }

    fn row(&self, row: usize, step: Step, stage: Stage, column: usize) -> String {
        let at = step.at as usize;
        let label = fit(&self.rows[row], column);
        let number = format!("{:>1$}.", row + 1, self.rows.len().to_string().len());
        if row != at && row != at - 1 {
            return format!("     {number} {label}");
        }
        let lower = row == at;
        let gnome = Tone::Strong.on(if lower { "Δ>" } else { "  " });
        let (slide, mark) = match (stage, lower) {
            (Stage::Compare, false) => ("", "┐".into()),
            (Stage::Compare, true) if step.swapped => {
                ("", format!("┘ {}", Tone::Warning.on(say!(self.messages, "sort-wrong"))))
            }
            (Stage::Compare, true) => ("", format!("┘ {}", say!(self.messages, "sort-right"))),
            (Stage::Pass, true) => ("    ", Tone::Good.on("▲")),
            (Stage::Swapped, false) => ("  ", Tone::Good.on("▲")),
            (Stage::Pass, false) | (Stage::Swapped, true) => ("", Tone::Bad.on("▼")),
        };
        format!("  {gnome} {number} {slide}{label} {mark}")
    }
}

//! Animates a gnome sort step by step, from the trace of the real sort.

mod playback;
mod render;

use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::crossterm::event::{Event, KeyCode};

use super::interrupt;
use super::messages::{Messages, tr};
use super::output::{self, Output};
use super::terminal::{Keyboard, latin_key_code};
use super::text::{Style, to_ansi, truncate};
use playback::Playback;
pub use playback::{Row, SortTrace};
use render::Renderer;

/// At normal speed, a sort of any size finishes within this time.
const MAX_DURATION: Duration = Duration::from_secs(15);
const MIN_FRAME_TIME: Duration = Duration::from_millis(16);
/// The + and - keys step through these.
const SPEEDS: [f64; 9] = [0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const NORMAL_SPEED_INDEX: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum PlayStatus {
    Playing,
    Paused,
    /// The viewer has quit, so no further sort is animated.
    Dismissed,
}

/// Plays sorts one after another. The viewer's speed and pause carry over between them.
pub struct SortPlayer {
    /// How long each comparison is shown. `None` fits the sort into `MAX_DURATION`, but is never
    /// slower than `default_step_time`.
    step_time: Option<Duration>,
    default_step_time: Duration,
    /// Off while something else is reading the keyboard.
    pub reads_keys: bool,
    keeps_last_frame: bool,
    speed_index: usize,
    status: PlayStatus,
}

impl SortPlayer {
    /// For the many short sorts of a battle.
    pub fn for_battle() -> Self {
        Self {
            step_time: None,
            default_step_time: Duration::from_millis(130),
            reads_keys: true,
            keeps_last_frame: false,
            speed_index: NORMAL_SPEED_INDEX,
            status: PlayStatus::Playing,
        }
    }

    /// For the `sort` command: slower, and the last frame stays on the screen.
    pub fn standalone(step_time: Option<Duration>) -> Self {
        let default_step_time = Duration::from_millis(350);
        Self { step_time, default_step_time, keeps_last_frame: true, ..Self::for_battle() }
    }

    /// On a terminal, animates in place. Otherwise prints each swap without pausing.
    pub fn show(&mut self, sort: &SortTrace, out: &mut Output) -> Result<()> {
        out.line(&Style::Bold.paint(tr!(sort.messages, "sort-title")))?;
        if !output::is_interactive() {
            sort.print_swaps(out)?;
        } else if self.status != PlayStatus::Dismissed && !sort.steps.is_empty() {
            out.flush()?;
            // If the keyboard cannot be captured, play without it.
            let keyboard = self.reads_keys.then(Keyboard::capture).and_then(Result::ok);
            out.raw("\x1b[?25l")?;
            let played = self.play(sort, keyboard.as_ref(), out);
            out.raw("\r\x1b[J\x1b[?25h")?;
            out.flush()?;
            played?;
        }
        let swaps = sort.steps.iter().filter(|step| step.swapped).count();
        let counts =
            tr!(sort.messages, "sort-counts", comparisons = sort.steps.len(), swaps = swaps);
        out.line(&format!("  {counts}"))?;
        out.flush()
    }

    fn play(
        &mut self,
        sort: &SortTrace,
        keyboard: Option<&Keyboard>,
        out: &mut Output,
    ) -> Result<()> {
        let mut playback = Playback::new(sort.rows.len(), sort.steps);
        let mut renderer = Renderer::new(sort);
        let fitted = MAX_DURATION.div_f64(playback.total_length());
        let step_time = self.step_time.unwrap_or(self.default_step_time.min(fitted));
        let mut is_playing = true;
        while is_playing && !interrupt::requested() {
            let keys = keyboard.map(|_| self.key_help(sort.messages));
            let lines = renderer.render(&playback, keys, output::size());
            draw(&lines, out)?;
            out.raw(&format!("\x1b[{}A", lines.len()))?;
            out.flush()?;
            // Skip frames too short to be seen, and add their time to this one.
            let scaled_step = step_time.div_f64(SPEEDS[self.speed_index]);
            let (mut length, mut ahead) =
                (scaled_step.mul_f64(playback.frame_length()), playback.clone());
            while length < MIN_FRAME_TIME && ahead.advance() {
                length += scaled_step.mul_f64(ahead.frame_length());
            }
            is_playing = match self.wait(keyboard, length)? {
                Some(key) => self.handle_key(key, &mut playback),
                None => {
                    playback = ahead;
                    playback.advance()
                }
            };
        }
        if self.keeps_last_frame && !interrupt::requested() {
            while playback.advance() {}
            let mut lines = renderer.render(&playback, None, output::size());
            lines.pop();
            draw(&lines, out)?;
        }
        Ok(())
    }

    fn key_help(&self, messages: &Messages) -> String {
        let id = if self.status == PlayStatus::Paused { "sort-keys-paused" } else { "sort-keys" };
        tr!(messages, id, speed = SPEEDS[self.speed_index].to_string())
    }

    /// Waits for a key, and returns `None` on timeout. A resize counts as a key that does nothing.
    fn wait(&self, keyboard: Option<&Keyboard>, length: Duration) -> Result<Option<KeyCode>> {
        let Some(keyboard) = keyboard else {
            interrupt::sleep(length);
            return Ok(None);
        };
        let start = Instant::now();
        while !interrupt::requested()
            && (self.status == PlayStatus::Paused || start.elapsed() < length)
        {
            let left = length.checked_sub(start.elapsed()).unwrap_or(MIN_FRAME_TIME);
            match keyboard.poll(left.min(MIN_FRAME_TIME))? {
                Some(Event::Key(key)) => return Ok(Some(key.code)),
                Some(Event::Resize(..)) => return Ok(Some(KeyCode::Null)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Returns whether to keep playing this sort.
    fn handle_key(&mut self, key: KeyCode, playback: &mut Playback) -> bool {
        match latin_key_code(key) {
            KeyCode::Char(' ') if self.status == PlayStatus::Paused => {
                self.status = PlayStatus::Playing
            }
            KeyCode::Char(' ') => self.status = PlayStatus::Paused,
            KeyCode::Right | KeyCode::Down => {
                self.status = PlayStatus::Paused;
                return playback.advance();
            }
            KeyCode::Left | KeyCode::Up => {
                self.status = PlayStatus::Paused;
                playback.step_back();
            }
            KeyCode::Char('+' | '=') => {
                self.speed_index = (self.speed_index + 1).min(SPEEDS.len() - 1)
            }
            KeyCode::Char('-' | '_') => self.speed_index = self.speed_index.saturating_sub(1),
            KeyCode::Enter | KeyCode::End => return false,
            KeyCode::Esc | KeyCode::Char('q') => self.status = PlayStatus::Dismissed,
            _ => {}
        }
        self.status != PlayStatus::Dismissed
    }
}

fn draw(lines: &[String], out: &mut Output) -> Result<()> {
    let columns = output::size().0;
    for line in lines {
        out.raw(&format!("\r{}\x1b[K\r\n", to_ansi(&truncate(line, columns - 1))))?;
    }
    out.raw("\x1b[J")
}

impl SortTrace<'_> {
    fn print_swaps(&self, out: &mut Output) -> Result<()> {
        let mut rows: Vec<_> = self.rows.iter().map(|row| &row.label).collect();
        for step in self.steps.iter().filter(|step| step.swapped) {
            let index = step.at as usize;
            let (up, down) = (rows[index], rows[index - 1]);
            let swap = tr!(self.messages, "sort-swap", at = index + 1, up = up, down = down);
            out.line(&format!("  {swap}"))?;
            rows.swap(index - 1, index);
        }
        Ok(())
    }
}

//! Animates a gnome sort step by step, from the trace of the real sort.

mod playback;
mod render;

use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::crossterm::event::{Event, KeyCode};

use super::interrupt;
use super::messages::{Messages, say};
use super::output::{self, Output};
use super::terminal::{Keyboard, on_the_same_key};
use super::text::{Tone, clip, painted};
use playback::Reel;
pub use playback::{Animation, Row};
use render::Picture;

/// At normal speed, a sort of any size finishes within this time.
const LONGEST: Duration = Duration::from_secs(15);
const SHORTEST_FRAME: Duration = Duration::from_millis(16);
/// The + and - keys step through these.
const SPEEDS: [f64; 9] = [0.1, 0.2, 0.3, 0.5, 1.0, 2.0, 4.0, 8.0, 16.0];
const USUAL_SPEED: usize = 4;

#[derive(Clone, Copy, PartialEq)]
enum Running {
    Playing,
    Paused,
    /// The viewer has quit, so no further sort is animated.
    Dismissed,
}

/// Plays sorts one after another. The viewer's speed and pause carry over between them.
pub struct Projector {
    /// How long each comparison is shown. `None` fits the sort into `MAX_DURATION`, but is never
    /// slower than `default_step_time`.
    pub pace: Option<Duration>,
    usual: Duration,
    /// Off while something else is reading the keyboard.
    pub takes_keys: bool,
    keeps_the_last_picture: bool,
    speed: usize,
    running: Running,
}

impl Projector {
    /// For the many short sorts of a battle.
    pub fn in_a_battle() -> Self {
        Self {
            pace: None,
            usual: Duration::from_millis(130),
            takes_keys: true,
            keeps_the_last_picture: false,
            speed: USUAL_SPEED,
            running: Running::Playing,
        }
    }

    /// For the `sort` command: slower, and the last frame stays on the screen.
    pub fn for_one_sort(pace: Option<Duration>) -> Self {
        let usual = Duration::from_millis(350);
        Self { pace, usual, keeps_the_last_picture: true, ..Self::in_a_battle() }
    }

    /// On a terminal, animates in place. Otherwise prints each swap without pausing.
    pub fn show(&mut self, sort: &Animation, out: &mut Output) -> Result<()> {
        out.line(&Tone::Strong.on(say!(sort.messages, "sort-title")))?;
        if !output::is_screen() {
            sort.list(out)?;
        } else if self.running != Running::Dismissed && !sort.steps.is_empty() {
            out.flush()?;
            // If the keyboard cannot be captured, play without it.
            let keyboard = self.takes_keys.then(Keyboard::take).and_then(Result::ok);
            out.raw("\x1b[?25l")?;
            let played = self.play(sort, keyboard.as_ref(), out);
            out.raw("\r\x1b[J\x1b[?25h")?;
            out.flush()?;
            played?;
        }
        let swaps = sort.steps.iter().filter(|step| step.swapped).count();
        let counts =
            say!(sort.messages, "sort-counts", comparisons = sort.steps.len(), swaps = swaps);
        out.line(&format!("  {counts}"))?;
        out.flush()
    }

    fn play(
        &mut self,
        sort: &Animation,
        keyboard: Option<&Keyboard>,
        out: &mut Output,
    ) -> Result<()> {
        let (mut reel, mut picture) = (Reel::new(sort.rows.len(), sort.steps), Picture::of(sort));
        let pace = self.pace.unwrap_or_else(|| self.usual.min(LONGEST.div_f64(reel.beats())));
        let mut is_watched = true;
        while is_watched && !interrupt::requested() {
            let keys = keyboard.map(|_| self.keys(sort.messages));
            let lines = picture.lines(&reel, keys, output::size());
            draw(&lines, out)?;
            out.raw(&format!("\x1b[{}A", lines.len()))?;
            out.flush()?;
            // Skip frames too short to be seen, and add their time to this one.
            let beat = pace.div_f64(SPEEDS[self.speed]);
            let (mut length, mut ahead) = (beat.mul_f64(reel.length()), reel.clone());
            while length < SHORTEST_FRAME && ahead.advance() {
                length += beat.mul_f64(ahead.length());
            }
            is_watched = match self.wait(keyboard, length)? {
                Some(key) => self.press(key, &mut reel),
                None => {
                    reel = ahead;
                    reel.advance()
                }
            };
        }
        if self.keeps_the_last_picture && !interrupt::requested() {
            while reel.advance() {}
            let mut lines = picture.lines(&reel, None, output::size());
            lines.pop();
            draw(&lines, out)?;
        }
        Ok(())
    }

    fn keys(&self, messages: &Messages) -> String {
        let id = if self.running == Running::Paused { "sort-keys-paused" } else { "sort-keys" };
        say!(messages, id, speed = SPEEDS[self.speed].to_string())
    }

    /// Waits for a key, and returns `None` on timeout. A resize counts as a key that does nothing.
    fn wait(&self, keyboard: Option<&Keyboard>, length: Duration) -> Result<Option<KeyCode>> {
        let Some(keyboard) = keyboard else {
            interrupt::pause(length);
            return Ok(None);
        };
        let start = Instant::now();
        while !interrupt::requested()
            && (self.running == Running::Paused || start.elapsed() < length)
        {
            let left = length.checked_sub(start.elapsed()).unwrap_or(SHORTEST_FRAME);
            match keyboard.next(left.min(SHORTEST_FRAME))? {
                Some(Event::Key(key)) => return Ok(Some(key.code)),
                Some(Event::Resize(..)) => return Ok(Some(KeyCode::Null)),
                _ => {}
            }
        }
        Ok(None)
    }

    /// Returns whether to keep playing this sort.
    fn press(&mut self, key: KeyCode, reel: &mut Reel) -> bool {
        let key = if let KeyCode::Char(c) = key { KeyCode::Char(on_the_same_key(c)) } else { key };
        match key {
            KeyCode::Char(' ') if self.running == Running::Paused => {
                self.running = Running::Playing
            }
            KeyCode::Char(' ') => self.running = Running::Paused,
            KeyCode::Right | KeyCode::Down => {
                self.running = Running::Paused;
                return reel.advance();
            }
            KeyCode::Left | KeyCode::Up => {
                self.running = Running::Paused;
                reel.step_back();
            }
            KeyCode::Char('+' | '=') => self.speed = (self.speed + 1).min(SPEEDS.len() - 1),
            KeyCode::Char('-' | '_') => self.speed = self.speed.saturating_sub(1),
            KeyCode::Enter | KeyCode::End => return false,
            KeyCode::Esc | KeyCode::Char('q') => self.running = Running::Dismissed,
            _ => {}
        }
        self.running != Running::Dismissed
    }
}

fn draw(lines: &[String], out: &mut Output) -> Result<()> {
    let columns = output::size().0;
    for line in lines {
        out.raw(&format!("\r{}\x1b[K\r\n", painted(&clip(line, columns - 1))))?;
    }
    out.raw("\x1b[J")
}

impl Animation<'_> {
    fn list(&self, out: &mut Output) -> Result<()> {
        let mut rows: Vec<_> = self.rows.iter().map(|row| &row.label).collect();
        for step in self.steps.iter().filter(|step| step.swapped) {
            let at = step.at as usize;
            let swap =
                say!(self.messages, "sort-swap", at = at + 1, up = rows[at], down = rows[at - 1]);
            out.line(&format!("  {swap}"))?;
            rows.swap(at - 1, at);
        }
        Ok(())
    }
}

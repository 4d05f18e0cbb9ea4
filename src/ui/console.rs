//! Prints a battle's events to standard output, as text or as JSON lines.

use std::time::Duration;

use anyhow::Result;

use super::animation::{SortPlayer, SortTrace};
use super::localizer::Localizer;
use super::log::{Log, LogEntry};
use super::output::Output;
use super::{interrupt, jsonl};
use crate::battle::State;
use crate::event::{Detail, Event, EventLog};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum BattleFormat {
    Text,
    Jsonl,
}

pub struct Console {
    pub out: Output,
    pub format: BattleFormat,
    /// `None` unless sorts are animated.
    sort_player: Option<SortPlayer>,
    log: Log,
}

impl Console {
    pub fn new(format: BattleFormat, animate: bool) -> Self {
        let out = Output::new();
        let sort_player = animate.then(SortPlayer::for_battle);
        Self { log: Log::new(out.columns), out, format, sort_player }
    }

    /// Stops animations from reading the keyboard, for a caller that reads lines from it.
    pub fn release_keyboard(&mut self) {
        self.sort_player.iter_mut().for_each(|sort_player| sort_player.reads_keys = false);
    }

    /// An event log that records as much detail as this console shows.
    pub fn event_log(&self) -> EventLog {
        EventLog::new(if self.sort_player.is_some() { Detail::SortSteps } else { Detail::Lists })
    }

    /// Prints lines in text format only, since they would break a stream of JSON.
    pub fn print_text(&mut self, lines: &[String]) -> Result<()> {
        if self.format == BattleFormat::Text { self.out.lines(lines) } else { Ok(()) }
    }

    /// Shows a battle that is already under way.
    pub fn print_loaded(&mut self, localizer: Localizer, state: &State) -> Result<()> {
        let lines = self.log.format_loaded(localizer, state);
        self.print_text(&lines)
    }

    pub fn reset_log(&mut self) {
        self.log = Log::new(self.out.columns);
    }

    pub fn print_order(&mut self, localizer: Localizer, state: &State) -> Result<()> {
        self.reset_log();
        let lines = self.log.format_order(localizer, state);
        self.print_text(&lines)
    }

    pub fn print_events(
        &mut self,
        localizer: Localizer,
        state: &State,
        events: &[Event],
    ) -> Result<()> {
        if self.format == BattleFormat::Jsonl {
            let mut lines = events
                .iter()
                .filter(|event| self.sort_player.is_some() || !matches!(event, Event::Sort { .. }))
                .flat_map(|event| jsonl::event_objects(&localizer.fight.compiled, event));
            return lines.try_for_each(|line| self.out.json_line(&line));
        }
        for entry in self.log.format_events(localizer, state, events) {
            match (entry, &mut self.sort_player) {
                (LogEntry::Line(line), _) => self.out.line(&line)?,
                (LogEntry::Sort { rows, steps }, Some(player)) => {
                    let sort = SortTrace { messages: localizer.messages, rows, steps };
                    player.show(&sort, &mut self.out)?;
                }
                (LogEntry::Sort { .. }, None) => {}
            }
        }
        Ok(())
    }

    pub fn pause(&mut self, length: Duration) -> Result<()> {
        if !length.is_zero() {
            self.out.flush()?;
            interrupt::sleep(length);
        }
        Ok(())
    }
}

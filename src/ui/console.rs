//! Tells a battle on standard output.

use std::time::Duration;

use anyhow::Result;

use super::animation::Animation;
use super::log::{Log, Passage};
use super::output::Output;
use super::voice::Voice;
use super::{interrupt, jsonl};
use crate::battle::State;
use crate::event::{Detail, Event, Journal};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum BattleFormat {
    Text,
    Jsonl,
}

pub struct Console {
    pub out: Output,
    pub format: BattleFormat,
    animate: bool,
    log: Log,
}

impl Console {
    pub fn new(format: BattleFormat, animate: bool) -> Self {
        let out = Output::new();
        Self { log: Log::new(out.columns), out, format, animate }
    }

    /// A subscriber that hears as much as this tells.
    pub fn journal(&self) -> Journal {
        Journal::of(if self.animate { Detail::SortSteps } else { Detail::Lists })
    }

    /// Lines for people only; they would spoil a stream of JSON.
    pub fn remark(&mut self, lines: &[String]) -> Result<()> {
        if self.format == BattleFormat::Text { self.out.lines(lines) } else { Ok(()) }
    }

    /// Shows a battle that is already under way.
    pub fn take_up(&mut self, voice: Voice, state: &State) -> Result<()> {
        let lines = self.log.take_up(voice, state);
        self.remark(&lines)
    }

    pub fn start_over(&mut self) {
        self.log = Log::new(self.out.columns);
    }

    pub fn show_order(&mut self, voice: Voice, state: &State) -> Result<()> {
        self.start_over();
        let lines = self.log.order(voice, state);
        self.remark(&lines)
    }

    pub fn tell(&mut self, voice: Voice, state: &State, events: &[Event]) -> Result<()> {
        if self.format == BattleFormat::Jsonl {
            let mut lines = events
                .iter()
                .filter(|event| self.animate || !matches!(event, Event::Sort { .. }))
                .flat_map(|event| jsonl::lines(&voice.fight.tables, event));
            return lines.try_for_each(|line| self.out.json_line(&line));
        }
        for passage in self.log.tell(voice, state, events) {
            match passage {
                Passage::Line(line) => self.out.line(&line)?,
                Passage::Sort { .. } if !self.animate => {}
                Passage::Sort { rows, steps } => {
                    Animation { messages: voice.messages, rows, steps }
                        .show(&mut self.out, None)?;
                }
            }
        }
        Ok(())
    }

    pub fn pause(&mut self, length: Duration) -> Result<()> {
        if !length.is_zero() {
            self.out.flush()?;
            interrupt::pause(length);
        }
        Ok(())
    }
}

//! Prints a battle's events to standard output, as text or as JSON lines.

use std::time::Duration;

use anyhow::Result;

use super::animation::{Animation, Projector};
use super::localizer::Localizer;
use super::log::{Log, Passage};
use super::output::Output;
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
    /// `None` unless sorts are animated.
    projector: Option<Projector>,
    log: Log,
}

impl Console {
    pub fn new(format: BattleFormat, animate: bool) -> Self {
        let out = Output::new();
        Self {
            log: Log::new(out.columns),
            out,
            format,
            projector: animate.then(Projector::in_a_battle),
        }
    }

    /// Stops animations from reading the keyboard, for a caller that reads lines from it.
    pub fn leave_the_keys(&mut self) {
        self.projector.iter_mut().for_each(|projector| projector.takes_keys = false);
    }

    /// A journal that records as much detail as this console shows.
    pub fn journal(&self) -> Journal {
        Journal::of(if self.projector.is_some() { Detail::SortSteps } else { Detail::Lists })
    }

    /// Prints lines in text format only, since they would break a stream of JSON.
    pub fn remark(&mut self, lines: &[String]) -> Result<()> {
        if self.format == BattleFormat::Text { self.out.lines(lines) } else { Ok(()) }
    }

    /// Shows a battle that is already under way.
    pub fn take_up(&mut self, localizer: Localizer, state: &State) -> Result<()> {
        let lines = self.log.take_up(localizer, state);
        self.remark(&lines)
    }

    pub fn start_over(&mut self) {
        self.log = Log::new(self.out.columns);
    }

    pub fn show_order(&mut self, localizer: Localizer, state: &State) -> Result<()> {
        self.start_over();
        let lines = self.log.order(localizer, state);
        self.remark(&lines)
    }

    pub fn tell(&mut self, localizer: Localizer, state: &State, events: &[Event]) -> Result<()> {
        if self.format == BattleFormat::Jsonl {
            let mut lines = events
                .iter()
                .filter(|event| self.projector.is_some() || !matches!(event, Event::Sort { .. }))
                .flat_map(|event| jsonl::lines(&localizer.fight.compiled, event));
            return lines.try_for_each(|line| self.out.json_line(&line));
        }
        for passage in self.log.tell(localizer, state, events) {
            match passage {
                Passage::Line(line) => self.out.line(&line)?,
                Passage::Sort { rows, steps } => {
                    if let Some(projector) = &mut self.projector {
                        let sort = Animation { messages: localizer.messages, rows, steps };
                        projector.show(&sort, &mut self.out)?;
                    }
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

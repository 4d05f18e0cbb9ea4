//! The text log of a battle: its turns, and the turn order whenever that changes.

mod events;
pub mod rolls;
#[cfg(test)]
mod tests;

use super::animation::Row;
use super::localizer::Localizer;
use super::messages::say;
use super::standings::{self, Gauge};
use super::text::{Tone, clip};
use crate::battle::State;
use crate::event::{Event, Step};
use crate::terms::CombatantId;
use crate::turn_order::Scheme;
pub use events::Sentences;

const TURNS_AHEAD: usize = 6;

pub enum Passage<'a> {
    Line(String),
    Sort { rows: Vec<Row>, steps: &'a [Step] },
}

pub struct Log {
    columns: usize,
    /// The turn order that was last printed.
    shown: Vec<CombatantId>,
    begun: bool,
}

impl Log {
    pub fn new(columns: usize) -> Self {
        Self { columns, shown: Vec::new(), begun: false }
    }

    /// The opening lines for a battle that was loaded.
    pub fn take_up(&mut self, localizer: Localizer, state: &State) -> Vec<String> {
        let loaded = say!(localizer, "battle-loaded", turn = state.turn);
        let headings = standings::fight_heading(localizer).into_iter().chain([loaded]);
        let mut lines: Vec<_> = headings.map(|it| Tone::Strong.on(it)).collect();
        lines.extend(self.order(localizer, state));
        lines.extend(self.coming(localizer, state));
        lines
    }

    pub fn order(&mut self, localizer: Localizer, state: &State) -> Vec<String> {
        let mut lines = vec![say!(localizer, if self.begun { "order-updated" } else { "order" })];
        self.begun = true;
        lines.extend(standings::order(localizer, state, &self.shown, self.columns));
        self.shown = state.order().list().into();
        lines
    }

    /// The next turns, in schemes where the order alone does not show who is next.
    fn coming(&self, localizer: Localizer, state: &State) -> Option<String> {
        let agenda = state.agenda();
        let has_priority = |id| state.one(id).is_to_come() && agenda.priority(id) != 0;
        let is_needed =
            localizer.fight.compiled.scheme == Scheme::Timeline || state.ids().any(has_priority);
        let line = (is_needed && state.open.is_none())
            .then(|| standings::coming(localizer, state, TURNS_AHEAD, None));
        line.flatten().map(|line| clip(&line, self.columns))
    }

    /// `state` is the state after the events.
    pub fn tell<'e>(
        &mut self,
        localizer: Localizer,
        state: &State,
        events: &'e [Event],
    ) -> Vec<Passage<'e>> {
        let mut passages = Vec::new();
        let mut sentences = Sentences::new(localizer, state, Some(Gauge::of(localizer, state)));
        if events.contains(&Event::Fight) {
            *self = Self::new(self.columns);
        } else if !self.begun {
            passages.push(Passage::Line(Tone::Strong.on(say!(localizer, "battle-begins"))));
        }
        for event in events {
            sentences.add(event);
            if let Event::Sort { before, steps } = event {
                passages.extend(sentences.take().into_iter().map(Passage::Line));
                let rows = before.iter().map(|place| {
                    let label =
                        format!("{} ({})", clip(&localizer.name(place.id), 24), place.initiative);
                    Row { label, value: place.initiative.into() }
                });
                passages.push(Passage::Sort { rows: rows.collect(), steps });
            }
        }
        let mut lines = sentences.take();
        if events.iter().any(|event| matches!(event, Event::Order(_)))
            && (state.outcome.is_none() || !self.begun)
        {
            lines.extend(self.order(localizer, state));
        }
        lines.extend(self.coming(localizer, state));
        passages.extend(lines.into_iter().map(Passage::Line));
        passages
    }
}

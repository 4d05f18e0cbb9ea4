//! The log of a game as lines, move by move. Moves from before the screen opened are told only when
//! someone scrolls back to them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::event::Event;
use crate::play::{Move, Remark};
use crate::record::Moment;
use crate::ui::localizer::Localizer;
use crate::ui::log::Sentences;
use crate::ui::play::{Sitting, words};
use crate::ui::text::{Tone, escape};

/// Of one move, only the last so many turns are told.
const MOST_TURNS: usize = 500;
/// Going back pauses after this, so that no key waits for it.
const LONGEST_SEARCH: Duration = Duration::from_millis(8);

pub struct Chronicle {
    /// What came before the first move; `None` until it is told.
    opening: Option<Vec<String>>,
    /// The latest moves, oldest first.
    moves: VecDeque<Vec<String>>,
    /// The moment before the first of them; `None` if there is no way further back.
    earliest: Option<Moment>,
}

impl Chronicle {
    pub fn new(sitting: &Sitting) -> Self {
        let game = &sitting.game;
        let is_new = game.history().done().is_empty() && !game.last_move().events.is_empty();
        let opening = is_new.then(|| told(sitting, game.now(), game.last_move()));
        Self { opening, moves: VecDeque::new(), earliest: Some(game.now().clone()) }
    }

    /// Follows the game after a move.
    pub fn add(&mut self, sitting: &Sitting) {
        let game = &sitting.game;
        let line = game.history().done().back().map_or("", |step| &step.line);
        self.moves.push_back(or_line(told(sitting, game.now(), game.last_move()), line));
    }

    pub fn undo(&mut self, now: &Moment) {
        if self.moves.pop_back().is_none() {
            self.earliest = Some(now.clone());
        }
    }

    /// Tells earlier moves until there are so many lines. Returns whether it told any.
    pub fn reach_back(&mut self, sitting: &Sitting, wanted: usize) -> bool {
        let (game, start, before) = (&sitting.game, Instant::now(), self.moves.len());
        while self.latest_first().flatten().nth(wanted).is_none()
            && start.elapsed() < LONGEST_SEARCH
            && let Some(step) = game.history().done().iter().nth_back(self.moves.len())
            && let Some(after) = self.earliest.take()
        {
            self.earliest = step.patch.apply(&after).ok();
            let again = self.earliest.as_ref().and_then(|it| game.retell(&step.line, it, &after));
            let lines = again.map(|(after, made)| told(sitting, &after, &made));
            self.moves.push_front(or_line(lines.unwrap_or_default(), &step.line));
        }
        if let (None, Some(first), true) = (&self.opening, &self.earliest, self.is_whole(sitting)) {
            let lines =
                game.retell_opening(first).map(|(after, made)| told(sitting, &after, &made));
            self.opening = Some(lines.unwrap_or_default());
        }
        self.moves.len() > before
    }

    fn is_whole(&self, sitting: &Sitting) -> bool {
        self.moves.len() >= sitting.game.history().done().len()
    }

    fn latest_first(&self) -> impl Iterator<Item = &Vec<String>> {
        self.moves.iter().rev()
    }

    /// The lines of each move, the latest move first.
    pub fn passages(&self, sitting: &Sitting) -> impl Iterator<Item = &Vec<String>> {
        self.latest_first().chain(self.opening.as_ref().filter(|_| self.is_whole(sitting)))
    }
}

/// A move that has nothing to tell shows as it was typed.
fn or_line(lines: Vec<String>, line: &str) -> Vec<String> {
    if lines.is_empty() { vec![format!(":{}", escape(line))] } else { lines }
}

/// Without the headings that the screen makes needless.
fn told(sitting: &Sitting, after: &Moment, made: &Move) -> Vec<String> {
    let localizer = Localizer { messages: sitting.messages, fight: &after.fight };
    let is_turn = |at: &usize| matches!(made.events[*at], Event::Turn { .. });
    let from = (0..made.events.len()).rev().filter(is_turn).nth(MOST_TURNS).unwrap_or(0);
    let mut sentences = Sentences::new(localizer, &after.state, None);
    made.events[from..].iter().for_each(|event| sentences.add(event));
    let remark = made.remark.iter().map(|remark| words::remark(localizer, &after.state, remark));
    let cautions = made.cautions.iter().map(|caution| {
        Tone::Warning.on(format!("! {}", words::caution(localizer, &sitting.game.control, caution)))
    });
    let mut lines: Vec<_> = remark.flatten().collect();
    let at =
        if made.remark.as_ref().is_some_and(Remark::follows_the_events) { 0 } else { lines.len() };
    lines.splice(at..at, sentences.take());
    lines.into_iter().chain(cautions).collect()
}

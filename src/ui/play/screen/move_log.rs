//! The log pane's text, move by move. Moves made before the screen opened are formatted only when
//! the user scrolls back to them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::event::Event;
use crate::play::Move;
use crate::record::Moment;
use crate::ui::localizer::Localizer;
use crate::ui::log::Sentences;
use crate::ui::play::{Sitting, words};
use crate::ui::text::escape;

/// Only this many of a move's last turns are shown.
const MOST_TURNS: usize = 500;
/// Loading earlier moves pauses after this time, so that keys stay responsive.
const LONGEST_SEARCH: Duration = Duration::from_millis(8);

pub struct Chronicle {
    /// The lines before the first move, or `None` until they are loaded.
    opening: Option<Vec<String>>,
    /// The latest moves, oldest first.
    moves: VecDeque<Vec<String>>,
    /// The moment before the first of `moves`, or `None` if the history cannot be undone further.
    earliest: Option<Moment>,
}

impl Chronicle {
    pub fn new(sitting: &Sitting) -> Self {
        let game = &sitting.game;
        let is_new = game.history().done().is_empty() && !game.last_move().events.is_empty();
        let opening = is_new.then(|| told(sitting, game.now(), game.last_move()));
        Self { opening, moves: VecDeque::new(), earliest: Some(game.now().clone()) }
    }

    /// Appends the game's latest move.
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

    /// Loads earlier moves until there are more than `wanted` lines. Returns whether it loaded any.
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
        if self.opening.is_none()
            && self.is_whole(sitting)
            && let Some(first) = &self.earliest
        {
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

/// A move that produced no text is shown as its command.
fn or_line(lines: Vec<String>, line: &str) -> Vec<String> {
    if lines.is_empty() { vec![format!(":{}", escape(line))] } else { lines }
}

/// Formats a move, without the headings that the full screen makes unnecessary.
fn told(sitting: &Sitting, after: &Moment, made: &Move) -> Vec<String> {
    let localizer = Localizer { messages: sitting.messages, fight: &after.fight };
    let is_turn = |at: &usize| matches!(made.events[*at], Event::Turn { .. });
    let from = (0..made.events.len()).rev().filter(is_turn).nth(MOST_TURNS).unwrap_or(0);
    let mut sentences = Sentences::new(localizer, &after.state, None);
    made.events[from..].iter().for_each(|event| sentences.add(event));
    let mut lines = sentences.take();
    if let Some(notice) = &made.remark {
        let index = if notice.follows_the_events() { lines.len() } else { 0 };
        lines.splice(index..index, words::remark(localizer, &after.state, notice));
    }
    for warning in &made.cautions {
        lines.push(words::alert(&words::caution(localizer, &sitting.game.control, warning)));
    }
    lines
}

//! The log pane's text, move by move. Moves made before the screen opened are formatted only when
//! the user scrolls back to them.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use crate::event::Event;
use crate::play::MoveReport;
use crate::record::Snapshot;
use crate::ui::localizer::Localizer;
use crate::ui::log::EventFormatter;
use crate::ui::play::{PlayState, format};
use crate::ui::text::escape;

/// Only this many of a move's last turns are shown.
const MAX_TURNS_PER_MOVE: usize = 500;
/// Loading earlier moves pauses after this time, so that keys stay responsive.
const MAX_LOAD_TIME: Duration = Duration::from_millis(8);

pub struct MoveLog {
    /// The lines before the first move, or `None` until they are loaded.
    opening: Option<Vec<String>>,
    /// The latest moves, oldest first.
    moves: VecDeque<Vec<String>>,
    /// The snapshot before the first of `moves`, or `None` if the history cannot be undone further.
    earliest: Option<Snapshot>,
}

impl MoveLog {
    pub fn new(play: &PlayState) -> Self {
        let game = &play.game;
        let is_new = game.history().done().is_empty() && !game.last_move().events.is_empty();
        let opening = is_new.then(|| format_move(play, game.now(), game.last_move()));
        Self { opening, moves: VecDeque::new(), earliest: Some(game.now().clone()) }
    }

    /// Appends the game's latest move.
    pub fn add(&mut self, play: &PlayState) {
        let game = &play.game;
        let line = game.history().done().back().map_or("", |step| &step.line);
        self.moves.push_back(or_command(format_move(play, game.now(), game.last_move()), line));
    }

    pub fn undo(&mut self, now: &Snapshot) {
        if self.moves.pop_back().is_none() {
            self.earliest = Some(now.clone());
        }
    }

    /// Loads earlier moves until there are more than `wanted` lines. Returns whether it loaded any.
    pub fn load_earlier(&mut self, play: &PlayState, wanted: usize) -> bool {
        let (game, start, before) = (&play.game, Instant::now(), self.moves.len());
        let format_replay = |replay: Option<(Snapshot, MoveReport)>| {
            replay.map_or(Vec::new(), |(after, report)| format_move(play, &after, &report))
        };
        while self.moves.iter().rev().flatten().nth(wanted).is_none()
            && start.elapsed() < MAX_LOAD_TIME
            && let Some(step) = game.history().done().iter().nth_back(self.moves.len())
            && let Some(after) = self.earliest.take()
        {
            self.earliest = step.patch.apply(&after).ok();
            let before = self.earliest.as_ref();
            let replay = before.and_then(|before| game.replay_move(&step.line, before, &after));
            self.moves.push_front(or_command(format_replay(replay), &step.line));
        }
        if self.opening.is_none()
            && self.is_fully_loaded(play)
            && let Some(first) = &self.earliest
        {
            self.opening = Some(format_replay(game.replay_opening(first)));
        }
        self.moves.len() > before
    }

    fn is_fully_loaded(&self, play: &PlayState) -> bool {
        self.moves.len() >= play.game.history().done().len()
    }

    /// The lines of each move, the latest move first.
    pub fn entries(&self, play: &PlayState) -> impl Iterator<Item = &Vec<String>> {
        self.moves.iter().rev().chain(self.opening.as_ref().filter(|_| self.is_fully_loaded(play)))
    }
}

/// A move that produced no text is shown as its command.
fn or_command(lines: Vec<String>, line: &str) -> Vec<String> {
    if lines.is_empty() { vec![format!(":{}", escape(line))] } else { lines }
}

/// Formats a move, without the headings that the full screen makes unnecessary.
fn format_move(play: &PlayState, after: &Snapshot, report: &MoveReport) -> Vec<String> {
    let localizer = Localizer { messages: play.messages, fight: &after.fight };
    let is_turn = |position: &usize| matches!(report.events[*position], Event::Turn { .. });
    let from = (0..report.events.len()).rev().filter(is_turn).nth(MAX_TURNS_PER_MOVE).unwrap_or(0);
    let mut formatter = EventFormatter::new(localizer, &after.state, None);
    report.events[from..].iter().for_each(|event| formatter.add(event));
    let mut lines = formatter.take_lines();
    if let Some(notice) = &report.notice {
        let index = if notice.follows_events() { lines.len() } else { 0 };
        lines.splice(index..index, format::notice(localizer, &after.state, notice));
    }
    for warning in &report.warnings {
        lines.push(format::alert(&format::warning(localizer, &play.game.control, warning)));
    }
    lines
}

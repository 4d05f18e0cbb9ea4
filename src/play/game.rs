//! A battle that a person plays, with its undo history.

use std::sync::{Arc, LazyLock};

use super::command::{Command, Deed, Query, Refusal};
use super::control::{Control, run_on};
use super::history::History;
use super::moves;
use super::names::format_choice;
use super::parser::Reader;
use super::pending::Pending;
use super::report::{Caution, Move};
use crate::battle::Choice;
use crate::battle::compiled::Value;
use crate::dice::Seed;
use crate::event::{DueRoll, Journal};
use crate::record::{Moment, Patch};
use crate::scenario::{Fight, Scenario};

/// The result of a command that succeeded.
pub enum Reply {
    /// A move was made. `Game::last_move` has the report.
    Moved,
    Undone(String),
    /// A move was redone from its patch, but replaying it gives another result, so it has no
    /// report.
    Redone(String),
    /// The front end must handle the query. Nothing has changed.
    Asked(Query),
}

pub struct Game {
    pub control: Control,
    /// Creatures that `add` knows by name.
    pub bestiary: Arc<Scenario>,
    /// Loads the library of classes and conditions. It is a function so that loading is lazy.
    pub classes: fn() -> &'static Scenario,
    now: Moment,
    history: History,
    last_move: Move,
    pending: Pending,
}

impl Game {
    fn new(now: Moment, history: History, last_move: Move, control: Control) -> Self {
        let pending = Pending::new(&last_move.events);
        Self {
            control,
            bestiary: Arc::default(),
            classes: no_classes,
            now,
            history,
            last_move,
            pending,
        }
    }

    pub fn start(fight: Arc<Fight>, seed: Seed, control: Control) -> Self {
        let (origin, journal) = Moment::start(fight, seed, Journal::default());
        let Self { now, history, mut last_move, control, .. } = Self::begin_at(origin, control);
        last_move.events.splice(..0, journal.events);
        Self::new(now, history, last_move, control)
    }

    /// Starts a game with an empty history from any moment of a battle.
    pub fn begin_at(origin: Moment, control: Control) -> Self {
        let compiled = &origin.fight.compiled;
        let is_rolled = compiled.unsettled.iter().any(|start| start.value == Value::Initiative);
        // Wait before the first turn, so that the referee can enter the table's initiatives.
        let waits = compiled.refereed && is_rolled && origin.state.turn == 0;
        let (now, last_move) =
            if waits { (origin, Move::default()) } else { run_on(origin, &control) };
        Self::new(now, History::default(), last_move, control)
    }

    /// Resumes a game that was left at `saved`. `changed` is that moment after the command-line
    /// `flags`, which are recorded as a move that can be undone.
    pub fn resume(
        saved: &Moment,
        mut history: History,
        flags: &str,
        changed: Moment,
        control: Control,
    ) -> Self {
        let waits =
            changed.fight.compiled.refereed || flags.is_empty() && changed.state.open.is_some();
        let (now, last_move) =
            if waits { (changed, Move::default()) } else { run_on(changed, &control) };
        let back = Patch::between(&now, saved);
        if !back.is_empty() {
            history.add(if flags.is_empty() { "next" } else { flags }, back);
        }
        Self::new(now, history, last_move, control)
    }

    pub fn now(&self) -> &Moment {
        &self.now
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The report of the latest move, or of the battle's opening. It is empty after an undo.
    pub fn last_move(&self) -> &Move {
        &self.last_move
    }

    /// The saves and triggered actions that have been called for and not yet resolved.
    pub fn due(&self) -> &[DueRoll] {
        self.pending.due()
    }

    /// The fight as it was before any command changed it.
    pub fn first_fight(&self) -> Arc<Fight> {
        let typed = self.history.done().iter().rev().take_while(|step| !step.is_of_flags());
        let first = Patch::apply_all(typed.map(|step| &step.patch), &self.now);
        first.map_or_else(|_| self.now.fight.clone(), |moment| moment.fight)
    }

    /// Starts the next fight, if there is one to start.
    pub fn go_on(&mut self) {
        _ = self.obey("fight");
    }

    /// Parses and runs a command line. On an error nothing changes.
    pub fn obey(&mut self, line: &str) -> Result<Reply, Refusal> {
        self.follow(line, true)
    }

    /// Runs a line that was accepted before, and so skips the checks for typos.
    pub fn obey_again(&mut self, line: &str) -> Result<Reply, Refusal> {
        self.follow(line, false)
    }

    /// Makes a choice for the actor. The history records it as the equivalent command line.
    pub fn choose(&mut self, choice: Choice) -> Result<Reply, Refusal> {
        let line = format_choice(self.now.view(), &choice);
        self.make_move(&line, Deed::Choose(choice), self.now.clone())
    }

    fn follow(&mut self, line: &str, asks_back: bool) -> Result<Reply, Refusal> {
        let (command, before) = self.read(line, &self.now, asks_back)?;
        let (reply, now, made) = match command {
            Command::Ask(query) => return Ok(Reply::Asked(query)),
            Command::Make(new_move) => return self.make_move(line, new_move, before),
            Command::Undo => {
                let (line, before) = self.history.undo(&self.now)?;
                (Reply::Undone(line), before, Move::default())
            }
            Command::Redo => {
                let (line, after) = self.history.redo(&self.now)?;
                match self.retell(&line, &self.now, &after) {
                    Some((after, made)) => (Reply::Moved, after, made),
                    None => (Reply::Redone(line), after, Move::default()),
                }
            }
        };
        self.now = now;
        self.pending = Pending::new(&made.events);
        self.last_move = made;
        Ok(reply)
    }

    fn make_move(&mut self, line: &str, new_move: Deed, before: Moment) -> Result<Reply, Refusal> {
        let (after, mut report) = self.pending.apply(new_move, before, &self.control)?;
        if self.history.add(line, Patch::between(&after, &self.now)) {
            report.cautions.push(Caution::Forgetting);
        }
        self.now = after;
        self.last_move = report;
        Ok(Reply::Moved)
    }

    /// Also returns a copy of `now` in which the line's dice are rolled and its new words are known.
    fn read(
        &self,
        line: &str,
        now: &Moment,
        asks_back: bool,
    ) -> Result<(Command, Moment), Refusal> {
        let mut thrown = now.clone();
        let mut reader = Reader {
            now,
            chance: &mut thrown.chance,
            bestiary: &self.bestiary,
            classes: self.classes,
            asks_back,
            new_words: Default::default(),
        };
        let (command, new_words) = (reader.command(line)?, reader.new_words);
        thrown.fight = Fight::knowing(thrown.fight, new_words)?;
        Ok((command, thrown))
    }

    /// The history stores no events, so this recovers them by replaying the move. `None` if the
    /// replay does not lead to `after`. The ids in the events belong to the returned moment.
    pub fn retell(&self, line: &str, before: &Moment, after: &Moment) -> Option<(Moment, Move)> {
        self.controls(before).find_map(|control| {
            let again = match self.read(line, before, false) {
                Ok((Command::Make(deed), thrown)) => {
                    moves::make(&deed, thrown, &control, &[]).ok()?
                }
                _ => run_on(before.clone(), &control),
            };
            Patch::are_alike(&again.0, after).then_some(again)
        })
    }

    /// Recovers the events before the first move, if restarting the battle leads to `first`.
    pub fn retell_opening(&self, first: &Moment) -> Option<(Moment, Move)> {
        let games = self.controls(first).map(|it| Self::start(first.fight.clone(), first.seed, it));
        let mut games = games.filter(|game| Patch::are_alike(&game.now, first));
        games.next().map(|game| (game.now, game.last_move))
    }

    /// The `Control` settings that may have been in force at an earlier moment, the current one
    /// first.
    fn controls(&self, then: &Moment) -> impl Iterator<Item = Control> {
        let teams =
            then.fight.compiled.teams.iter().take(4).map(|it| Control::Team(it.name.clone()));
        let others = teams.chain([Control::All]).filter(|other| *other != self.control);
        std::iter::once(self.control.clone())
            .chain(others.filter(|_| !then.fight.compiled.refereed))
    }
}

fn no_classes() -> &'static Scenario {
    static NONE: LazyLock<Scenario> = LazyLock::new(Scenario::default);
    &NONE
}

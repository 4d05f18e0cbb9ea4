//! A battle in a person's hands: commands, the referee's edits, undo.

mod command;
mod joining;
mod moves;
mod names;
pub mod reminders;
#[cfg(test)]
mod tests;

pub use command::{COMMANDS, Query, Refusal, quoted};
pub use moves::Remark;

use std::sync::Arc;

use crate::battle::{Battle, State, View};
use crate::dice::{Seed, Seeded};
use crate::event::{CombatantId, Detail, Event, Subscriber};
use crate::scenario::Fight;
use crate::scenario::model::Entry;

/// Whose turns wait for a person.
#[derive(Clone, Debug, PartialEq)]
pub enum Control {
    All,
    Team(String),
}

/// Everything that a move can change, the dice included.
#[derive(Clone)]
pub struct Moment {
    pub fight: Arc<Fight>,
    pub state: State,
    pub chance: Seeded,
}

/// What a person did, and all that followed until the next choice.
pub struct Move {
    /// As it was typed; empty for the opening.
    pub line: String,
    pub remark: Option<Remark>,
    pub events: Vec<Event>,
    pub after: Moment,
}

pub enum Reply {
    Moved,
    Undone(String),
    Redone,
    /// A question or an order for whoever shows the battle; nothing has changed.
    Asked(Query),
}

struct Journal(Vec<Event>);

impl Subscriber for Journal {
    fn on(&mut self, event: Event) {
        self.0.push(event);
    }

    fn detail(&self) -> Detail {
        Detail::SortSteps
    }
}

type Played<'a> = Battle<'a, Seeded, Journal>;

impl Moment {
    pub fn view(&self) -> View<'_> {
        View { tables: &self.fight.tables, state: &self.state }
    }
}

pub struct Game {
    pub seed: Seed,
    pub control: Control,
    /// Where the battle stood before anyone had a choice to make.
    pub origin: Moment,
    /// The opening, then each move; those from `done` on are undone.
    moves: Vec<Move>,
    done: usize,
    /// Creatures that `add` knows by name.
    pub bestiary: Vec<Entry>,
    /// Those of them that were added.
    pub borrowed: Vec<Entry>,
}

impl Game {
    pub fn start(fight: Arc<Fight>, seed: Seed, control: Control) -> Self {
        let Battle { state, chance, subscriber, .. } =
            Battle::start(&fight.tables, Seeded::new(seed), Journal(Vec::new()));
        let mut game = Self::resume(Moment { fight, state, chance }, seed, control);
        game.moves[0].events.splice(..0, subscriber.0);
        game
    }

    pub fn resume(origin: Moment, seed: Seed, control: Control) -> Self {
        let tables = &origin.fight.tables;
        let mut battle = Battle::resume(
            tables,
            origin.state.clone(),
            origin.chance.clone(),
            Journal(Vec::new()),
        );
        // A referee first gets to enter the initiatives that were rolled at the table.
        let is_rolled = tables
            .unsettled
            .iter()
            .any(|start| start.value == crate::battle::tables::Value::Initiative);
        if !(tables.refereed && is_rolled && battle.state.turn == 0) {
            control.run_on(&mut battle);
        }
        let Battle { state, chance, subscriber, .. } = battle;
        let after = Moment { fight: origin.fight.clone(), state, chance };
        let moves = vec![Move { line: String::new(), remark: None, events: subscriber.0, after }];
        Self { seed, control, origin, moves, done: 1, bestiary: Vec::new(), borrowed: Vec::new() }
    }

    /// The opening and every move that stands.
    pub fn moves(&self) -> &[Move] {
        &self.moves[..self.done]
    }

    pub fn last_move(&self) -> &Move {
        &self.moves[self.done - 1]
    }

    pub fn now(&self) -> &Moment {
        &self.last_move().after
    }

    /// Every move as it was typed, and how many of the last are undone.
    pub fn history(&self) -> (Vec<String>, usize) {
        (
            self.moves[1..].iter().map(|made| made.line.clone()).collect(),
            self.moves.len() - self.done,
        )
    }

    /// A refusal changes nothing.
    pub fn obey(&mut self, line: &str) -> Result<Reply, Refusal> {
        let (verb, words) = command::split(line)?;
        match verb {
            "undo" | "redo" if !words.is_empty() => return Err(Refusal::Usage(verb)),
            "undo" if self.done == 1 => return Err(Refusal::NothingToUndo),
            "redo" if self.done == self.moves.len() => return Err(Refusal::NothingToRedo),
            "undo" => {
                self.done -= 1;
                return Ok(Reply::Undone(self.moves[self.done].line.clone()));
            }
            "redo" => {
                self.done += 1;
                return Ok(Reply::Redone);
            }
            _ => {}
        }
        if let Some(query) = Query::of(verb, &words) {
            return Ok(Reply::Asked(query));
        }
        let made = Move { line: line.trim().into(), ..self.make_move(verb, &words)? };
        self.moves.truncate(self.done);
        self.moves.push(made);
        self.done += 1;
        Ok(Reply::Moved)
    }
}

impl Control {
    pub fn covers(&self, view: View, id: CombatantId) -> bool {
        match self {
            Self::All => true,
            Self::Team(team) => view.tables.team(view.state.one(id).team).name == *team,
        }
    }

    /// Plays on until a person has a choice to make, or the battle is over.
    fn run_on(&self, battle: &mut Played) {
        while !battle.is_over() && battle.state.combatants.iter().any(|one| one.is_alive()) {
            match battle.state.open {
                Some(open) if self.covers(battle.view(), open.actor) => return,
                Some(_) => battle.play_turn(),
                // A referee is not hurried past a turn in which nobody can act.
                None => {
                    battle.begin_turn();
                    if battle.tables.refereed {
                        return;
                    }
                }
            }
        }
    }
}

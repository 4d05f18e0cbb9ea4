//! Reads the history of a version 1 save. That was the commands as they were typed, to be replayed
//! from the start of the game. The rest of such a save reads as a current one does.

use serde::Deserialize;

use crate::play::{Control, Game, History, KnownCreatures};
use crate::record::{Patch, Record, Snapshot};
use crate::scenario::model::{CombatantDef, Scenario};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CommandHistory {
    /// Commands, of which the last `undone` were undone.
    moves: Vec<String>,
    undone: usize,
    /// The team that the player controlled; `None` for all.
    control: Option<String>,
    /// The bestiary creatures that `add` commands need.
    creatures: Vec<CombatantDef>,
    origin: Record,
}

impl CommandHistory {
    /// `None` if replaying the commands no longer leads to the saved snapshot.
    pub fn into_history(self, saved: &Snapshot) -> Option<History> {
        let mut game =
            Game::from_snapshot(self.origin.restore().ok()?, Control::from(self.control));
        let all = Scenario { combatants: self.creatures, ..Scenario::default() };
        game.set_bestiary(|| KnownCreatures { all, unreadable: None });
        let undos = std::iter::repeat_n("undo", self.undone.min(self.moves.len()));
        for line in self.moves.iter().map(String::as_str).chain(undos) {
            game.execute_recorded(line).ok()?;
        }
        Patch::are_equal_in_v1(game.now(), saved).then(|| game.history().clone())
    }
}

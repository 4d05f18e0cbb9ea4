//! Version 1 of the save format. Its record reads as today's does, but its history was the lines
//! that were typed, to be played again from where the game began.

use serde::Deserialize;

use crate::play::{Control, Game, History};
use crate::record::{Moment, Patch, Record};
use crate::scenario::model::{CombatantDef, Scenario};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lines {
    /// Line commands, of which the last `undone` are undone.
    moves: Vec<String>,
    undone: usize,
    /// A team, or `None` for all.
    control: Option<String>,
    /// From a bestiary, for the moves that add them.
    creatures: Vec<CombatantDef>,
    origin: Record,
}

impl Lines {
    /// `None` unless they still lead to the moment that was saved.
    pub fn into_history(self, saved: &Moment) -> Option<History> {
        let mut game = Game::begin_at(self.origin.restore().ok()?, Control::from(self.control));
        game.bestiary = Scenario { combatants: self.creatures, ..Scenario::default() }.into();
        let undos = std::iter::repeat_n("undo", self.undone.min(self.moves.len()));
        for line in self.moves.iter().map(String::as_str).chain(undos) {
            game.obey_again(line).ok()?;
        }
        Patch::are_alike(game.now(), saved).then(|| game.history().clone())
    }
}

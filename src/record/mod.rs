//! A moment of a battle, and its record: the same as plain data, with names in place of ids. A save
//! holds a record, and a game's history the differences between records.

mod form;
mod patch;
mod restore;
mod store;

pub use form::Record;
pub use patch::Patch;

use std::sync::Arc;

use crate::battle::{State, View};
use crate::dice::{Seed, Seeded};
use crate::scenario::Fight;

/// Everything that a move can change, the dice included.
#[derive(Clone)]
pub struct Moment {
    pub fight: Arc<Fight>,
    pub seed: Seed,
    pub state: State,
    pub chance: Seeded,
}

impl Moment {
    pub fn view(&self) -> View<'_> {
        View::of(&self.fight.tables, &self.state)
    }
}

//! Creatures of a bestiary in a scenario.

mod inherit;
pub mod opponents;
mod own;
mod search;

pub use inherit::{DroppedActions, resolve_creatures, resolve_newcomer};
pub use search::*;

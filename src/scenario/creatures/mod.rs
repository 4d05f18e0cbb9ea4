//! Creatures of a bestiary in a scenario.

pub mod foes;
mod inherit;
mod search;

pub use inherit::{Dropped, joining, take_from};
pub use search::*;

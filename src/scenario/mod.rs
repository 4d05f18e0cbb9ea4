//! A fight as users write it, and compiling it for the battle.

pub mod compile;
pub mod creatures;
pub mod defaults;
mod fight;
mod levels;
pub mod levers;
pub mod library;
pub mod model;
mod named_actions;
mod numbers;
mod prepare;
pub mod problem;
pub mod revision;
mod roster;
pub mod series;
pub mod setting;
pub mod shapes;
mod targeting;
#[cfg(test)]
mod tests;
pub mod translation;
pub mod warnings;

pub use creatures::foes;
pub use fight::Fight;
pub use model::Scenario;
pub use prepare::those_met;
pub use roster::{MOST_COMBATANTS, PARTY, without_number};

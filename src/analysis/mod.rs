//! Odds, best play and balance questions, all answered by running the battle's rules many times.

mod accumulator;
pub mod action_stats;
pub mod advice;
mod budget;
pub mod difficulty;
mod enumerator;
pub mod estimate;
pub mod exact;
mod explorer;
mod graph;
mod initiative;
pub mod live_wins;
mod matchup;
pub mod odds;
pub mod order_preview;
pub mod plan;
pub mod play_table;
mod position;
pub mod profile;
pub mod rollouts;
pub mod runaway;
pub mod sampled;
pub mod search;
pub mod series;
pub mod solver;
mod state_key;
pub mod strike_preview;
pub mod styles;
#[cfg(test)]
mod tests;
mod turn_seeder;
pub mod variants;
mod watcher;

pub use budget::{Budget, ExactError};
pub use matchup::Matchup;
pub use watcher::{Silent, Watcher};

//! A fight as users write it, and compiling it for the battle.

pub mod action_stats;
mod build;
mod compile;
pub mod creatures;
pub mod defaults;
pub mod encounters;
pub mod error;
mod fight;
mod levels;
pub mod library;
pub mod model;
mod named_actions;
mod new_level;
mod numbers;
mod prepare;
pub mod revision;
mod roster;
pub mod series;
pub mod setting;
mod shared_stats;
pub mod tactics;
mod targeting;
#[cfg(test)]
mod tests;
pub mod tweaks;
mod user_defaults;
pub mod warnings;

pub use build::{add_spell, find_option, spell_level};
pub use compile::TacticsCompiler;
pub use creatures::opponents;
pub use fight::{PreparedFight, UpcomingFight};
pub use model::Scenario;
pub use named_actions::expand_named_action;
pub use prepare::{describe_group, describe_opponents};
pub use roster::{MAX_COMBATANTS, PARTY, TOO_MANY_COMBATANTS, split_number};
pub use shared_stats::ListedStat;

//! The reports of `odds`: for one source, for two side by side, and for several groups of enemies.

mod actions;
mod comparison;
mod encounters;
mod json;
mod plays;
mod profile;
mod result;
mod series;
mod single;

pub use comparison::ComparisonReport;
pub use encounters::EncountersReport;
pub use result::{OddsResult, live_line};

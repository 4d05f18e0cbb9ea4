//! What only the fifth edition knows. A d20 roll itself is a mechanic of the engine.

pub mod abilities;
pub mod affinity;
pub mod areas;
pub mod experience;
pub mod party;

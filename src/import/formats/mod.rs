//! Reads each tool's format into a `StatBlock`.

pub mod battler;
mod databases;
mod five_etools;
pub mod json;
mod markup;
mod obsidian;
pub mod prose;
mod text;
mod values;

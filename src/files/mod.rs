//! Reads and writes our own files, and loads a fight from them.

pub mod atomic;
pub mod baseline;
pub mod bestiary;
pub mod built_in;
pub mod catalog;
pub mod characters;
pub mod draft;
pub mod library;
pub mod library_pages;
pub mod load;
pub mod narrow;
pub mod page;
pub mod project;
mod replace;
pub mod roster;
pub mod save;
pub mod scenario_file;
pub mod scenario_toml;
pub mod sheets;
pub mod shelf;
pub mod sortable;
pub mod source;

use std::path::Path;

fn has_ending(path: &Path, endings: &[&str]) -> bool {
    path.extension().is_some_and(|own| endings.iter().any(|it| own.eq_ignore_ascii_case(it)))
}

//! Reads and writes our own files, and loads a fight from them.

pub mod atomic;
pub mod bestiary;
pub mod bestiary_toml;
pub mod built_in;
pub mod catalog;
pub mod draft;
pub mod library;
pub mod library_pages;
pub mod load;
pub mod page;
mod replace;
pub mod roster;
pub mod save;
pub mod shelf;
pub mod sortable;
pub mod source;

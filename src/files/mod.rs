//! Everything that is read from or written to a file.

pub mod atomic;
pub mod built_in;
pub mod document;
pub mod draft;
pub mod headers;
pub mod library;
pub mod library_pages;
pub mod page;
pub mod roster;
pub mod save;
pub mod shelf;
pub mod sortable;
pub mod source;
pub mod table;
pub mod text;

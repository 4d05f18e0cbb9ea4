//! Parses the syntax that our own files and other tools' share: encodings, tables, TOML and JSON.

pub mod document;
pub mod headers;
pub mod table;
pub mod text;

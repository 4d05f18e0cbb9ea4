//! Everything that is read from or written to a file.

pub mod atomic;
pub mod save;
pub mod text;

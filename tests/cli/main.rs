//! The binary, as a user runs it. Every test has a folder of its own.

mod saves;
mod simulate;
mod support;

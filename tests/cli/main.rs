//! The binary, as a user runs it. Every test has a folder of its own.

mod manual;
mod odds;
mod saves;
mod scenarios;
mod simulate;
mod support;

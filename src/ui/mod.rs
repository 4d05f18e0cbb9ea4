//! All output and input: the log, JSON, reports and the full screen.

pub mod animation;
pub mod check;
pub mod console;
pub mod creatures;
pub mod effects;
pub mod input;
mod inspection;
pub mod interrupt;
pub mod jsonl;
pub mod localizer;
pub mod log;
pub mod messages;
pub mod output;
pub mod play;
pub mod progress;
mod raw_mode;
pub mod report;
mod sheet;
pub mod sorted;
pub mod spectator;
pub mod standings;
mod terminal;
pub mod text;
pub mod warnings;

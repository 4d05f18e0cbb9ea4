//! Writes to standard output and standard error, and decides whether to use colour.

use std::io::{self, BufWriter, IsTerminal, Stdout, Write};

use anyhow::{Result, anyhow};
use ratatui::crossterm::style;
use serde::Serialize;

use super::messages::{Messages, tr};
use super::text::{escape, is_unsafe_char, to_ansi, wrap};

/// The reader closed the pipe. This is not a failure.
#[derive(Debug, thiserror::Error)]
#[error("the output was closed")]
pub struct Closed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Colour {
    Auto,
    Always,
    Never,
}

impl Colour {
    /// Decided once for the whole program, since each library reads the environment in its own way.
    pub fn apply(self) {
        // Even with colour forced on, or with only a progress bar to show, the console must be told.
        understands_escape_codes();
        let variable = |name| std::env::var_os(name).filter(|value| !value.is_empty());
        colored::control::set_override(match self {
            Self::Always => true,
            Self::Never => false,
            Self::Auto if variable("NO_COLOR").is_some() => false,
            Self::Auto if variable("CLICOLOR_FORCE").is_some_and(|value| value != "0") => true,
            Self::Auto => is_interactive() && variable("CLICOLOR").is_none_or(|value| value != "0"),
        });
        // The full screen uses colour only if it is on, so crossterm must not decide again.
        style::force_color_output(true);
    }
}

/// Whether output goes to a terminal that can move its cursor.
pub fn is_interactive() -> bool {
    io::stdout().is_terminal() && understands_escape_codes()
}

#[cfg(not(windows))]
fn understands_escape_codes() -> bool {
    std::env::var_os("TERM").is_none_or(|term| term != "dumb")
}

/// A Windows console prints escape codes as text until a program turns them on, which this does.
#[cfg(windows)]
fn understands_escape_codes() -> bool {
    ratatui::crossterm::ansi_support::supports_ansi()
}

/// Columns and rows. Fixed when output is not a terminal, so that it is reproducible.
pub fn size() -> (usize, usize) {
    let size = terminal_size::terminal_size_of(io::stdout());
    size.map_or((80, 24), |(columns, rows)| (usize::from(columns.0).max(20), rows.0.into()))
}

/// Prints to standard error. A failure is ignored, since there is nowhere left to report it.
pub fn notice(text: &str) {
    let lines: String = text.lines().map(|line| escape(line) + "\n").collect();
    let _ = io::stderr().write_all(lines.as_bytes());
}

pub fn warn(messages: &Messages, text: &str) {
    notice(&tr!(messages, "warning", text = text));
}

pub struct Output {
    stdout: BufWriter<Stdout>,
    pub columns: usize,
}

impl Output {
    pub fn new() -> Self {
        Self { stdout: BufWriter::new(io::stdout()), columns: size().0 }
    }

    /// Prints styled text, wrapped to the width of the terminal.
    pub fn line(&mut self, text: &str) -> Result<()> {
        wrap(text, self.columns).iter().try_for_each(|line| self.raw(&(to_ansi(line) + "\n")))
    }

    pub fn lines<T: AsRef<str>>(&mut self, lines: impl IntoIterator<Item = T>) -> Result<()> {
        lines.into_iter().try_for_each(|line| self.line(line.as_ref()))
    }

    pub fn json_line(&mut self, value: &impl Serialize) -> Result<()> {
        self.json_text(&serde_json::to_string(value)?)
    }

    pub fn json(&mut self, value: &impl Serialize) -> Result<()> {
        self.json_text(&serde_json::to_string_pretty(value)?)
    }

    /// Escapes the control characters that JSON allows but a terminal would act on.
    fn json_text(&mut self, json: &str) -> Result<()> {
        let mut text = String::with_capacity(json.len() + 1);
        for c in json.chars().chain(['\n']) {
            if c != '\n' && is_unsafe_char(c) {
                text += &format!("\\u{:04x}", c as u32);
            } else {
                text.push(c);
            }
        }
        self.raw(&text)
    }

    pub fn raw(&mut self, text: &str) -> Result<()> {
        self.stdout.write_all(text.as_bytes()).map_err(write_error)
    }

    pub fn flush(&mut self) -> Result<()> {
        self.stdout.flush().map_err(write_error)
    }
}

fn write_error(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Closed.into(),
        _ => anyhow!("cannot write the output: {error}"),
    }
}

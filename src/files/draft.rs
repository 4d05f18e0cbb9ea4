//! A scenario as it is read from TOML, JSON or a table, and where in that each value stands.

use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::roster::unread::Leftovers;
use super::{document, roster};
use crate::scenario::Scenario;
use crate::scenario::problem::{Key, Problem};

pub const AS_A_BESTIARY: &str = "take creatures from it, as in `turnorder odds party --vs \"2 NAME\" --bestiary FILE`, or list them with `turnorder import FILE`";

/// A scenario as read, not yet compiled.
pub struct Draft {
    pub scenario: Scenario,
    pub origin: Origin,
    /// Empty unless it is a roster.
    pub leftovers: Leftovers,
    /// The legacy encoding that its file was taken to be in, if any.
    pub encoding: Option<&'static str>,
}

/// Where a scenario was written, to point at its lines.
pub struct Origin {
    pub name: String,
    lines: Lines,
    /// Nobody in it has a team, so it may be no fight at all.
    is_teamless: bool,
}

enum Lines {
    Toml(String),
    OfEntries(Vec<usize>),
    Unknown,
}

impl Origin {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), lines: Lines::Unknown, is_teamless: false }
    }

    pub fn explain(&self, problem: &Problem) -> anyhow::Error {
        let line = match (&self.lines, problem.field.0.get(1)) {
            // Finding the line means parsing again, which a vast file is not worth.
            (Lines::Toml(text), _) if text.len() < 1 << 20 => {
                document::toml_line(text, &problem.field)
            }
            (Lines::OfEntries(lines), Some(Key::Index(entry, _))) => lines.get(*entry).copied(),
            _ => None,
        };
        let line = line.map(|line| format!("line {line}: ")).unwrap_or_default();
        let doubt = match problem.field.0.last() {
            Some(Key::Name(key)) if key == "team" && self.is_teamless => {
                format!(". Nobody in it has a team; if it is a bestiary, {AS_A_BESTIARY}")
            }
            _ => String::new(),
        };
        anyhow!("{}: {line}{problem}{doubt}", self.name)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Toml,
    Json,
    Table,
}

impl Format {
    /// By its content where that is plain, as a file's name may be anything.
    pub fn of(path: &Path, text: &str) -> Self {
        let mut lines = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty() && !line.starts_with('#'))
            .take(20);
        let ending = path.extension().map(|ending| ending.to_ascii_lowercase());
        let head = text.trim_start();
        let listed =
            head.strip_prefix('[').is_some_and(|rest| rest.trim_start().starts_with(['{', ']']));
        match ending.as_ref().and_then(|ending| ending.to_str()) {
            _ if head.starts_with('{') || listed => Self::Json,
            Some("toml") => Self::Toml,
            Some("json") => Self::Json,
            Some("csv" | "tsv") => Self::Table,
            _ if lines.any(|line| line.starts_with('[') || line.contains(" = ")) => Self::Toml,
            _ => Self::Table,
        }
    }
}

impl Draft {
    pub fn read(path: &Path, format: Format, text: &str) -> Result<Self> {
        let mut leftovers = Leftovers::default();
        let of_entries = |combatants| Scenario { combatants, ..Scenario::default() };
        let (scenario, lines): (Scenario, _) = match format {
            Format::Json if text.trim_start().starts_with('[') => {
                (of_entries(document::from_json(text)?), Lines::Unknown)
            }
            Format::Json => (document::from_json(text)?, Lines::Unknown),
            Format::Toml => (document::from_toml(text)?, Lines::Toml(text.into())),
            Format::Table => {
                let roster = roster::read(text)?;
                leftovers = roster.leftovers;
                let rows = roster.rows.into_iter().map(|(line, entry)| {
                    Ok((line, entry.with_context(|| format!("line {line}"))?))
                });
                let (lines, entries) = rows.collect::<Result<_>>()?;
                (of_entries(entries), Lines::OfEntries(lines))
            }
        };
        let is_teamless = scenario.combatants.iter().all(|entry| entry.team.is_none());
        let origin = Origin { name: path.display().to_string(), lines, is_teamless };
        Ok(Self {
            scenario: Scenario { schema: None, ..scenario },
            origin,
            leftovers,
            encoding: None,
        })
    }
}

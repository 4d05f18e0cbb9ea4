//! A SOURCE: a scenario file, a save, or the name of a built-in scenario.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::bestiary::Bestiary;
use super::roster::unread::Leftovers;
use super::save::Save;
use super::text::{decode, read_bytes, read_stream};
use super::{built_in, document, roster};
use crate::scenario::Scenario;
use crate::scenario::problem::{Key, Problem, nearest};

const AS_A_BESTIARY: &str = "take creatures from it, as in `turnorder odds party --vs \"2 NAME\" --bestiary FILE`, or list them with `turnorder import FILE`";

pub enum Source {
    Scenario(Box<Draft>),
    /// With the file as it was read.
    Save(Box<Save>, Vec<u8>),
}

/// A scenario as read, not yet compiled.
pub struct Draft {
    pub scenario: Scenario,
    pub origin: Origin,
    /// Empty unless it is a roster.
    pub leftovers: Leftovers,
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

impl Source {
    /// A file of that name comes before a built-in one; `-` is standard input.
    pub fn open(path: &Path) -> Result<Self> {
        let name = path.display().to_string();
        let bytes = match built_in::find(&name) {
            Some(text) if !path.is_file() => Ok(text.into()),
            _ if name == "-" => read_stream(std::io::stdin()),
            _ if !path.exists() && path.extension().is_none() && path.components().count() == 1 => {
                let cure = nearest(&name, built_in::names()).map_or_else(
                    || format!("those are: {}", built_in::names().collect::<Vec<_>>().join(", ")),
                    |near| format!("did you mean \"{near}\"?"),
                );
                Err(anyhow!("there is no such file, and no built-in scenario of that name; {cure}"))
            }
            _ => read_bytes(path),
        };
        bytes.and_then(|bytes| Self::read(path, bytes)).context(name)
    }

    pub fn empty() -> Self {
        Self::Scenario(
            Draft {
                scenario: Scenario::default(),
                origin: Origin::named(""),
                leftovers: Leftovers::default(),
            }
            .into(),
        )
    }

    /// Whatever files there are.
    pub fn built_in(name: &str) -> Result<Self> {
        Self::read(Path::new(name), built_in::find(name).unwrap_or_default().into())
    }

    pub fn read(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let text = decode(&bytes)?;
        if text.trim().is_empty() {
            bail!("the file is empty; `turnorder new starter` prints a scenario to start from");
        }
        let format = Format::of(path, &text);
        if format == Format::Json && Save::is_meant(&text) {
            return Ok(Self::Save(Save::from_text(&text)?.into(), bytes));
        }
        match Draft::read(path, format, &text) {
            Ok(draft) => Ok(Self::Scenario(draft.into())),
            Err(error) => Err(another_kind(format, &text).unwrap_or(error)),
        }
    }
}

/// What a file that failed as a scenario is instead, and what it is good for.
fn another_kind(format: Format, text: &str) -> Option<anyhow::Error> {
    if text.starts_with(r#"{"event":"#) {
        return Some(anyhow!(
            "it is the log of a battle, not a scenario; give the scenario that it came from, or a save"
        ));
    }
    let bestiary = Bestiary::foreign(format, text).ok()??;
    let name = &bestiary.creatures.combatants.first()?.name;
    Some(anyhow!("it is a bestiary, not a scenario; {}", AS_A_BESTIARY.replace("NAME", name)))
}

impl Draft {
    fn read(path: &Path, format: Format, text: &str) -> Result<Self> {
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
        Ok(Self { scenario: Scenario { schema: None, ..scenario }, origin, leftovers })
    }
}

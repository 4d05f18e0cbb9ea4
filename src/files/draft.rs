//! A scenario as it is read from TOML, JSON or a table, and where in that each value stands.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::library::{D20, d20};
use super::roster::unread::Leftovers;
use super::{document, roster};
use crate::dnd5e::party::unknown_class;
use crate::scenario::Scenario;
use crate::scenario::creatures::find_class;
use crate::scenario::model::{CombatantDef, look_up};
use crate::scenario::problem::{Fault, Field, Key, Problem};
use crate::scenario::shapes::{Several, TextOr};

pub const AS_A_BESTIARY: &str = "take creatures from it, as in `turnorder odds party --vs \"2 NAME\" --bestiary FILE`, or list them with `turnorder import FILE`";

/// A scenario as read, not yet compiled.
#[derive(Clone)]
pub struct Draft {
    pub scenario: Scenario,
    pub origin: Origin,
    /// Those of its libraries.
    pub creatures: Vec<CombatantDef>,
    /// Empty unless it is a roster.
    pub leftovers: Leftovers,
    /// The legacy encoding that its file was taken to be in, if any.
    pub encoding: Option<&'static str>,
}

/// Where a scenario was written, to point at its lines.
#[derive(Clone)]
pub struct Origin {
    pub name: String,
    lines: Lines,
    /// Nobody in it has a team, so it may be no fight at all.
    is_teamless: bool,
    /// Each library, with the formulas, actions and conditions that it gave.
    libraries: Vec<(Vec<Field>, Origin)>,
}

#[derive(Clone)]
enum Lines {
    Toml(String),
    OfEntries(Vec<usize>),
    Unknown,
}

impl Origin {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), lines: Lines::Unknown, is_teamless: false, libraries: Vec::new() }
    }

    pub fn explain(&self, problem: &Problem) -> anyhow::Error {
        let (origin, field) = (self.origin_of(&problem.field), &problem.field);
        if !std::ptr::eq(origin, self) {
            return origin.explain(problem);
        }
        let line = self.line_of(field).map(|line| format!("line {line}: ")).unwrap_or_default();
        let doubt = match problem.field.0.last() {
            Some(Key::Name(key)) if key == "team" && self.is_teamless => {
                format!(". Nobody in it has a team; if it is a bestiary, {AS_A_BESTIARY}")
            }
            _ => self.definition_of_action(field).unwrap_or_default(),
        };
        anyhow!("{}: {line}{problem}{doubt}", self.name)
    }

    /// The library that gave it, or else this.
    fn origin_of(&self, field: &Field) -> &Self {
        let gave_it =
            |(given, _): &&(Vec<Field>, _)| given.iter().any(|it| field.0.starts_with(&it.0));
        self.libraries.iter().find(gave_it).map_or(self, |(_, library)| library.origin_of(field))
    }

    fn line_of(&self, field: &Field) -> Option<usize> {
        match (&self.lines, field.0.get(1)) {
            // Finding the line means parsing again, which a vast file is not worth.
            (Lines::Toml(text), _) if text.len() < 1 << 20 => document::toml_line(text, field),
            (Lines::OfEntries(lines), Some(Key::Index(entry, _))) => lines.get(*entry).copied(),
            _ => None,
        }
    }

    /// A mistake in a combatant's action may be in the library that it came from.
    fn definition_of_action(&self, field: &Field) -> Option<String> {
        let [_, _, Key::Name(_), Key::Index(_, Some(name)), rest @ ..] = &field.0[..] else {
            return None;
        };
        let mut defined = Field::default().key("actions").key(name);
        defined.0.extend_from_slice(rest);
        let library =
            Some(self.origin_of(&defined)).filter(|origin| !std::ptr::eq(*origin, self))?;
        let line =
            library.line_of(&defined).map(|line| format!(", line {line}")).unwrap_or_default();
        Some(format!(" (the action is defined in {}{line})", library.name))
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
    pub fn empty() -> Self {
        Self {
            scenario: Scenario::default(),
            origin: Origin::named(""),
            creatures: Vec::new(),
            leftovers: Leftovers::default(),
            encoding: None,
        }
    }

    /// A roster can name no library, so one that has heroes by class gets the built-in one. A class
    /// that this lacks, or that has no level, is only noted, if the row can do without.
    pub(super) fn take_classes(&mut self) -> Result<()> {
        let is_a_roster = matches!(self.origin.lines, Lines::OfEntries(_));
        let mut has_heroes = false;
        for (at, entry) in self.scenario.combatants.iter_mut().enumerate().filter(|_| is_a_roster) {
            let Some(word) = entry.class.take() else { continue };
            let field = Field::default().key("combatants").item(at, Some(&entry.name));
            match find_class(d20(), &word) {
                Some(class) if entry.level().is_some() => {
                    (entry.from, has_heroes) = (Some(class.name.clone()), true)
                }
                _ if entry.health.is_some() => {
                    entry.notes = Several::List([&entry.notes[..], &[TextOr::Text(word)]].concat())
                }
                Some(_) => {
                    let missing = Fault::Missing("5, in a column Level");
                    return Err(self.origin.explain(&field.key("level").has(missing)));
                }
                None => {
                    let unknown = field.key("class").has(unknown_class(d20(), &word));
                    return Err(self.origin.explain(&unknown));
                }
            }
        }
        if has_heroes { self.take_d20() } else { Ok(()) }
    }

    pub fn has_d20(&self) -> bool {
        self.origin.libraries.iter().any(|(_, library)| library.name == D20)
    }

    pub(super) fn take_library(&mut self, library: Self) {
        let (own, its) = (&self.scenario, &library.scenario);
        let formulas = its.formulas.keys().filter(|name| look_up(&own.formulas, name).is_none());
        let conditions =
            its.conditions.keys().filter(|name| look_up(&own.conditions, name).is_none());
        let field = |table, name| Field::default().key(table).key(name);
        let given = (formulas.map(|name| field("formulas", name)))
            .chain(conditions.map(|name| field("conditions", name)));
        let actions = its.actions.keys().filter(|name| look_up(&own.actions, name).is_none());
        let given = given.chain(actions.map(|name| field("actions", name)));
        self.origin.libraries.push((given.collect(), library.origin));
        self.scenario.take_library(its);
        self.creatures.extend(library.scenario.combatants.into_iter().chain(library.creatures));
    }

    /// Those of its libraries before those of a bestiary, but for classes, which come last.
    pub fn creatures_with(&self, mut bestiary: Arc<Scenario>) -> Arc<Scenario> {
        if !self.creatures.is_empty() {
            let (classes, others): (Vec<_>, Vec<_>) =
                self.creatures.iter().cloned().partition(|it| it.class.is_some());
            let all = &mut Arc::make_mut(&mut bestiary).combatants;
            all.splice(..0, others);
            all.extend(classes);
        }
        bestiary
    }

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
        let origin =
            Origin { name: path.display().to_string(), lines, is_teamless, libraries: Vec::new() };
        Ok(Self {
            scenario: Scenario { schema: None, ..scenario },
            origin,
            creatures: Vec::new(),
            leftovers,
            encoding: None,
        })
    }
}

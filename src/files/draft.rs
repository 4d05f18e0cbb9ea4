//! A scenario that is parsed but not yet compiled, and the file and line that each value came from.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};

use super::roster;
use super::roster::unused::UnusedData;
use crate::parse::document::{self, Format};
use crate::scenario::Scenario;
use crate::scenario::error::{FieldPath, PathSegment, ScenarioError};
use crate::scenario::model::{CombatantDef, look_up};

pub const BESTIARY_HINT: &str = "take creatures from it, as in `turnorder odds party --vs \"2 NAME\" --bestiary FILE`, or list them with `turnorder import FILE`";

#[derive(Clone, Default)]
pub struct Draft {
    pub scenario: Scenario,
    pub origin: Origin,
    /// The combatants that its libraries define.
    pub creatures: Vec<CombatantDef>,
    /// Empty unless the file is a roster.
    pub unused: UnusedData,
    /// The encoding that was guessed for the file, if it is not Unicode.
    pub encoding: Option<&'static str>,
}

/// Where a scenario was written, so that an error can name a file and a line.
#[derive(Clone, Default)]
pub struct Origin {
    pub name: String,
    lines: Lines,
    /// No combatant has a team, which suggests that the file is a bestiary.
    is_teamless: bool,
    /// Each library, with the formulas, actions and conditions that came from it.
    libraries: Vec<(Vec<FieldPath>, Origin)>,
}

#[derive(Clone, Default)]
enum Lines {
    Toml(String),
    /// The line of each combatant of a roster.
    Rows(Vec<usize>),
    #[default]
    Unknown,
}

impl Origin {
    pub fn named(name: &str) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    pub fn is_roster(&self) -> bool {
        matches!(self.lines, Lines::Rows(_))
    }

    pub fn has_library(&self, name: &str) -> bool {
        self.libraries.iter().any(|(_, library)| library.name == name)
    }

    /// Adds the file and the line to an error.
    pub fn error_for(&self, error: &ScenarioError) -> anyhow::Error {
        let (origin, field) = (self.origin_of(&error.field), &error.field);
        if !std::ptr::eq(origin, self) {
            return origin.error_for(error);
        }
        let line = self.line_of(field).map(|line| format!("line {line}: ")).unwrap_or_default();
        let hint = match error.field.0.last() {
            Some(PathSegment::Name(key)) if key == "team" && self.is_teamless => {
                format!(". Nobody in it has a team; if it is a bestiary, {BESTIARY_HINT}")
            }
            _ => self.action_definition_hint(field).unwrap_or_default(),
        };
        anyhow!("{}: {line}{error}{hint}", self.name)
    }

    /// The library that a field came from, or else this file.
    fn origin_of(&self, field: &FieldPath) -> &Self {
        let defines =
            |fields: &[FieldPath]| fields.iter().any(|prefix| field.0.starts_with(&prefix.0));
        let library = self.libraries.iter().find(|(fields, _)| defines(fields));
        library.map_or(self, |(_, library)| library.origin_of(field))
    }

    fn line_of(&self, field: &FieldPath) -> Option<usize> {
        match (&self.lines, field.0.get(1)) {
            // Finding the line means parsing the file again, which is too slow for a huge one.
            (Lines::Toml(text), _) if text.len() < 1 << 20 => document::toml_line(text, field),
            (Lines::Rows(lines), Some(PathSegment::Index(row, _))) => lines.get(*row).copied(),
            _ => None,
        }
    }

    /// Names the library that defines a combatant's action, as the mistake may be there.
    fn action_definition_hint(&self, field: &FieldPath) -> Option<String> {
        let [_, _, PathSegment::Name(_), PathSegment::Index(_, Some(name)), rest @ ..] =
            &field.0[..]
        else {
            return None;
        };
        let mut defined = FieldPath::default().key("actions").key(name);
        defined.0.extend_from_slice(rest);
        let library =
            Some(self.origin_of(&defined)).filter(|origin| !std::ptr::eq(*origin, self))?;
        let line =
            library.line_of(&defined).map(|line| format!(", line {line}")).unwrap_or_default();
        Some(format!(" (the action is defined in {}{line})", library.name))
    }
}

impl Draft {
    pub(super) fn merge_library(&mut self, library: Self) -> Result<()> {
        let (own, other) = (&self.scenario, &library.scenario);
        let added = [
            new_fields("formulas", &own.formulas, &other.formulas),
            new_fields("conditions", &own.conditions, &other.conditions),
            new_fields("actions", &own.actions, &other.actions),
        ];
        self.origin.libraries.push((added.concat(), library.origin));
        self.scenario.import_library(other)?;
        self.creatures.extend(library.scenario.combatants.into_iter().chain(library.creatures));
        Ok(())
    }

    /// Adds the libraries' combatants to a bestiary: creatures before its own, and classes after.
    pub fn merge_creatures_into(&self, mut bestiary: Arc<Scenario>) -> Arc<Scenario> {
        if !self.creatures.is_empty() {
            let (classes, others): (Vec<_>, Vec<_>) =
                self.creatures.iter().cloned().partition(|def| def.class.is_some());
            let all = &mut Arc::make_mut(&mut bestiary).combatants;
            all.splice(..0, others);
            all.extend(classes);
        }
        bestiary
    }

    pub fn parse(path: &Path, format: Format, text: &str) -> Result<Self> {
        let mut unused = UnusedData::default();
        let from_combatants = |combatants| Scenario { combatants, ..Scenario::default() };
        let (mut scenario, lines): (Scenario, _) = match format {
            Format::Json if text.trim_start().starts_with('[') => {
                (from_combatants(document::from_json(text)?), Lines::Unknown)
            }
            Format::Json => (document::from_json(text)?, Lines::Unknown),
            Format::Toml => (document::from_toml(text)?, Lines::Toml(text.into())),
            Format::Table => {
                let roster = roster::parse(text)?;
                unused = roster.unused;
                let at_line =
                    |(line, def): (_, Result<_>)| Ok((line, def.context(format!("line {line}"))?));
                let (lines, defs) = roster.rows.into_iter().map(at_line).collect::<Result<_>>()?;
                (from_combatants(defs), Lines::Rows(lines))
            }
        };
        let is_teamless = scenario.combatants.iter().all(|def| def.team.is_none());
        let origin = Origin { lines, is_teamless, ..Origin::named(&path.display().to_string()) };
        scenario.schema = None;
        Ok(Self { scenario, origin, unused, ..Self::default() })
    }
}

/// The fields of a table that `other` has and `own` lacks.
fn new_fields<T>(
    table: &str,
    own: &BTreeMap<String, T>,
    other: &BTreeMap<String, T>,
) -> Vec<FieldPath> {
    let names = other.keys().filter(|name| look_up(own, name).is_none());
    names.map(|name| FieldPath::default().key(table).key(name)).collect()
}

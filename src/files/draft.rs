//! A scenario that is parsed but not yet compiled, and the file and line that each value came from.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use serde_json::Value;

use super::library::is_d20_library;
use super::roster;
use super::roster::unused::UnusedData;
use crate::dnd5e::edition::Edition;
use crate::import::rpg_maker::Database;
use crate::parse::document::{self, Format};
use crate::scenario::error::{ErrorKind, FieldPath, PathSegment, ScenarioError, shortened};
use crate::scenario::model::{CombatantDef, is_same_name, look_up, to_json};
use crate::scenario::{Scenario, creatures};

pub const BESTIARY_HINT: &str = "take creatures from it, as in `turnorder odds party --vs \"2 NAME\" --bestiary FILE`, or list them with `turnorder import FILE`";

#[derive(Clone, Default)]
pub struct Draft {
    pub scenario: Scenario,
    pub origin: Origin,
    /// The combatants that its libraries define.
    pub creatures: Vec<CombatantDef>,
    /// Empty unless the file is a roster.
    pub unused: UnusedData,
    /// The same for each of its sheets, with the sheet's name.
    pub unused_in_sheets: Vec<(String, UnusedData)>,
    /// The encoding that was guessed for the file, if it is not Unicode.
    pub encoding: Option<&'static str>,
    /// The edition that the user has asked for, in place of any that the file names.
    pub edition: Option<Edition>,
    /// The heroes of --party, if it names files.
    pub party: Option<Vec<CombatantDef>>,
    /// An RPG Maker project. Its scenario is made as it is loaded, for the party and the enemies asked for.
    pub project: Option<Arc<Database>>,
}

/// Where a scenario was written, so that an error can name a file and a line.
#[derive(Clone, Default)]
pub struct Origin {
    pub name: String,
    lines: Lines,
    /// No combatant has a team, which suggests that the file is a bestiary.
    is_teamless: bool,
    /// Each library, with the formulas, actions and conditions that came from it.
    libraries: Vec<(Arc<[FieldPath]>, Arc<Origin>)>,
    /// The names of the combatants that this file itself lists.
    combatants: Vec<String>,
}

#[derive(Clone, Default)]
enum Lines {
    Toml(String),
    /// The line of each combatant of a roster.
    Rows(Vec<usize>),
    /// The sheet, row and column of each field of a game. A field comes before those that hold it.
    Cells(Arc<[(FieldPath, String)]>),
    #[default]
    Unknown,
}

impl Origin {
    pub(super) fn of_sheets(
        creatures: &[CombatantDef],
        mut cells: Vec<(FieldPath, String)>,
    ) -> Self {
        let combatants = creatures.iter().map(|def| def.name.clone()).collect();
        cells.sort_by_key(|(field, _)| std::cmp::Reverse(field.0.len()));
        Self { lines: Lines::Cells(cells.into()), combatants, ..Self::default() }
    }

    /// Sheets count as a library, which has the skills and the encounters of their rows.
    pub(super) fn add_sheets(&mut self, sheets: Self) {
        let Lines::Cells(cells) = &sheets.lines else { return };
        let is_own = |field: &&FieldPath| !field.starts_with(&FieldPath::root("combatants"));
        let fields = cells.iter().map(|(field, _)| field).filter(is_own).cloned().collect();
        self.libraries.insert(0, (fields, sheets.into()));
    }

    pub fn has_sheets(&self) -> bool {
        self.libraries.iter().any(|(_, library)| matches!(library.lines, Lines::Cells(_)))
    }

    pub fn is_roster(&self) -> bool {
        matches!(self.lines, Lines::Rows(_))
    }

    /// Whether any of its libraries, or of theirs, is the d20 library.
    pub fn uses_d20(&self) -> bool {
        let mut libraries = self.libraries.iter().map(|(_, library)| library);
        libraries.any(|library| is_d20_library(&library.name) || library.uses_d20())
    }

    /// Adds the file and the line to an error.
    pub fn error_for(&self, error: &ScenarioError) -> anyhow::Error {
        self.error_at(&error.field, error)
    }

    /// The library that a field came from, or else this file.
    fn origin_of(&self, field: &FieldPath) -> &Self {
        let defines = |fields: &[FieldPath]| fields.iter().any(|prefix| field.starts_with(prefix));
        let library = self.libraries.iter().find(|(fields, _)| defines(fields));
        library.map_or(self, |(_, library)| library.origin_of(field))
    }

    /// The file and the line, or the sheet and the cell.
    fn place_of(&self, field: &FieldPath) -> String {
        if let Lines::Cells(cells) = &self.lines
            && let Some((_, place)) = cells.iter().find(|(own, _)| field.starts_with(own))
        {
            return place.clone();
        }
        let line = self.line_of(field).map(|line| format!(": line {line}"));
        self.name.clone() + &line.unwrap_or_default()
    }

    fn line_of(&self, field: &FieldPath) -> Option<usize> {
        match (&self.lines, field.0.get(1)) {
            // Finding the line means parsing the file again, which is too slow for a huge one.
            (Lines::Toml(text), _) if text.len() < 1 << 20 => document::toml_line(text, field),
            (Lines::Rows(lines), Some(PathSegment::Index(row, _))) => lines.get(*row).copied(),
            _ => None,
        }
    }

    /// The library that lists a creature, and the creature's index there.
    fn library_of(&self, creature: &str) -> Option<(&Self, usize)> {
        self.libraries.iter().find_map(|(_, library)| {
            let index = library.combatants.iter().position(|name| is_same_name(name, creature));
            index.map(|index| (&**library, index)).or_else(|| library.library_of(creature))
        })
    }

    /// The error as it is worded for the combatant, at the place where the value is defined.
    fn error_at(&self, defined: &FieldPath, error: &ScenarioError) -> anyhow::Error {
        let origin = self.origin_of(defined);
        let lacks_team = defined.0.last() == Some(&PathSegment::Name("team".into()));
        let hint = (lacks_team && origin.is_teamless)
            .then(|| format!(". Nobody in it has a team; if it is a bestiary, {BESTIARY_HINT}"));
        anyhow!("{}: {error}{}", origin.place_of(defined), hint.unwrap_or_default())
    }
}

impl Draft {
    /// Whether --level can change its own party.
    pub fn has_levels(&self) -> bool {
        let [party, _] = self.scenario.split_party(&self.creatures);
        self.project.is_some() || party.iter().any(|def| self.has_a_level(def))
    }

    pub fn has_a_level(&self, def: &CombatantDef) -> bool {
        let base = def.from.as_ref().and_then(|name| creatures::find(&self.creatures, name));
        def.level().or(base.and_then(CombatantDef::level)).is_some()
    }

    /// Adds to an error the file and the line where the wrong value is written. That may be a
    /// library or a bestiary. `resolved` is the scenario after its creatures were copied in.
    pub fn locate(&self, error: &ScenarioError, resolved: &Scenario) -> anyhow::Error {
        let path = &error.field.0;
        let is_list = |it: &PathSegment| *it == PathSegment::Name("combatants".into());
        let Some([PathSegment::Index(_, Some(name)), inner @ ..]) =
            path.iter().position(is_list).map(|list| &path[list + 1..])
        else {
            return self.origin.error_for(error);
        };
        let is_it = |def: &&CombatantDef| shortened(def.name_or_base()).eq_ignore_ascii_case(name);
        let in_fight = resolved.all_combatants().find(is_it);
        if let Some(default) = in_fight.and_then(|def| self.default_behind(def, inner)) {
            return self.origin.error_at(&default, error);
        }
        // Several fights may have an entry of one name, so the error's own path is tried first.
        let mut namesakes = self.scenario.all_combatants().filter(is_it);
        let is_here =
            |def: &&CombatantDef| self.path_of(def).is_some_and(|it| error.field.starts_with(&it));
        let written = namesakes.clone().find(is_here).or(namesakes.next());
        let keys = written.map(to_json).unwrap_or_default();
        let has = |keys: &Value, key: Option<&PathSegment>| matches!(key, Some(PathSegment::Name(key)) if keys.get(key).is_some());
        if let [PathSegment::Name(_), PathSegment::Index(_, Some(action)), rest @ ..] = inner
            && let Some((action, _)) = look_up(&self.scenario.actions, action)
        {
            let own = written.iter().flat_map(|def| def.actions.iter().chain(&*def.more_actions));
            let mut own =
                own.filter(|it| is_same_name(it.from.as_ref().unwrap_or(&it.name), action));
            if !own.any(|it| has(&to_json(it), rest.first())) {
                return self
                    .origin
                    .error_at(&FieldPath::root("actions").key(action).join(rest), error);
            }
        }
        let base = written.map_or(Some(name), |def| def.from.as_ref());
        let is_missing = matches!(error.kind, ErrorKind::Missing(_));
        let is_inherited = !has(&keys, inner.first())
            && (!is_missing || inner == [PathSegment::Name("health".into())]);
        let base = base.filter(|_| is_inherited);
        if let Some((library, index)) = base.and_then(|base| self.origin.library_of(base)) {
            return library
                .error_at(&FieldPath::root("combatants").item(index, None).join(inner), error);
        }
        match in_fight.and_then(|def| def.source.as_ref()) {
            Some(bestiary) if base.is_some() => anyhow!("{bestiary}: {error}"),
            _ => match written.and_then(|def| self.path_of(def)) {
                Some(entry) => self.origin.error_at(&entry.join(inner), error),
                None => anyhow!("{}: {error}", self.origin.name),
            },
        }
    }

    /// The key of `[defaults]` that gave a combatant the value at `field`, if one did.
    fn default_behind(&self, def: &CombatantDef, field: &[PathSegment]) -> Option<FieldPath> {
        let (keys, field, tables) = match field {
            [PathSegment::Name(_), PathSegment::Index(_, Some(name)), rest @ ..] => {
                let action = def.actions.iter().find(|action| shortened(&action.name) == *name)?;
                (to_json(action), rest, &["action"][..])
            }
            _ => (to_json(def), field, &["combatant", "action"][..]),
        };
        let (defaults, PathSegment::Name(key)) = (to_json(&self.scenario.defaults), field.first()?)
        else {
            return None;
        };
        let table = tables.iter().find(|table| defaults[table].get(key) == Some(&keys[key]))?;
        Some(FieldPath::root("defaults").key(table).join(field))
    }

    /// Where a combatant is written. Flags and `vs` move the combatants, so an error's own path
    /// may not say.
    fn path_of(&self, def: &CombatantDef) -> Option<FieldPath> {
        let fights = self.scenario.fights.iter().enumerate();
        let fights =
            fights.map(|(at, it)| (FieldPath::root("fights").item(at, None), &it.combatants));
        let mut lists =
            [(FieldPath::default(), &self.scenario.combatants)].into_iter().chain(fights);
        lists.find_map(|(path, list)| {
            Some(path.key("combatants").item(list.element_offset(def)?, None))
        })
    }

    pub(super) fn merge_library(&mut self, library: Self) -> Result<()> {
        let (own, other) = (&self.scenario, &library.scenario);
        let added = [
            new_fields("formulas", &own.formulas, &other.formulas),
            new_fields("conditions", &own.conditions, &other.conditions),
            new_fields("actions", &own.actions, &other.actions),
            new_fields("options", &own.options, &other.options),
        ];
        ensure!(
            other.sheets.is_empty(),
            "{}: a library cannot have sheets; name them in the scenario",
            library.origin.name
        );
        self.origin.libraries.push((added.concat().into(), library.origin.into()));
        self.scenario.import_library(other)?;
        self.creatures.extend(library.scenario.combatants.into_iter().chain(library.creatures));
        Ok(())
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
        scenario.schema = None;
        Ok(Self { unused, ..Self::with_lines(path, scenario, lines) })
    }

    /// For a scenario that was converted from another tool's file.
    pub fn new(path: &Path, scenario: Scenario) -> Self {
        Self::with_lines(path, scenario, Lines::Unknown)
    }

    fn with_lines(path: &Path, scenario: Scenario, lines: Lines) -> Self {
        let is_teamless = scenario.combatants.iter().all(|def| def.team.is_none());
        let combatants = scenario.combatants.iter().map(|def| def.name.clone()).collect();
        let name = path.display().to_string();
        let origin = Origin { name, lines, is_teamless, combatants, libraries: Vec::new() };
        Self { scenario, origin, ..Self::default() }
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

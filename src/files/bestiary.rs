//! Reads one bestiary file: a scenario, a save or a roster of ours, or another tool's file.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result, bail, ensure};

use super::draft::Draft;
use super::library::{D20, d20, is_d20_library};
use super::roster;
use super::roster::unused::{UnusedColumn, UnusedData};
use super::save::Save;
use crate::import::{self, StatBlock};
use crate::parse::document::Format;
use crate::parse::text::{decode, read_file_or_stdin};
use crate::scenario::Scenario;
use crate::scenario::error::FieldPath;
use crate::scenario::model::{CombatantDef, OneOrMany, name_key};

const BUILT_IN: [(&str, &str); 2] = [
    ("bestiary.toml", include_str!("../../examples/bestiary.toml")),
    ("bestiary.md", include_str!("../../examples/bestiary.md")),
];

/// The SRD's monsters, parsed on first use.
fn srd() -> &'static Bestiary {
    static SRD: LazyLock<Bestiary> = LazyLock::new(|| {
        let text = include_bytes!("../../libraries/d20/bestiary.toml");
        let mut srd = Bestiary::from_bytes(Path::new("srd.toml"), text).expect("it is valid");
        srd.creatures.combatants.iter_mut().for_each(import::built_in::complete);
        srd
    });
    &SRD
}

/// What an imported creature may refer to.
pub fn known() -> import::Known {
    import::Known { library: d20(), creatures: || &srd().creatures.combatants }
}

#[derive(Clone, Default)]
pub struct Bestiary {
    /// The creatures are this scenario's combatants.
    pub creatures: Scenario,
    /// Errors that did not stop the rest of the file from being read.
    pub warnings: Vec<String>,
    pub unused: UnusedData,
    /// Whether it is another tool's file.
    pub is_imported: bool,
    /// The `name_key` of each creature.
    names: HashSet<String>,
    /// Imported creatures that are not yet converted, each with the index of its placeholder.
    pending: Vec<(usize, StatBlock)>,
}

impl Bestiary {
    /// Converting is slow, so an imported creature has only its name until `convert` is called.
    pub fn open_lazily(path: &Path) -> Result<Self> {
        read_file_or_stdin(path)
            .and_then(|bytes| Self::from_bytes(path, &bytes))
            .with_context(|| path.display().to_string())
    }

    pub fn convert(&mut self, is_wanted: impl Fn(&str) -> bool) {
        let wanted = self.pending.extract_if(.., |(_, block)| is_wanted(&block.name));
        for (index, block) in wanted {
            self.creatures.combatants[index] = import::to_combatant(&block, known());
        }
    }

    pub fn convert_all(mut self) -> Self {
        self.convert(|_| true);
        self
    }

    pub fn built_in() -> Result<Self> {
        let [toml, markdown] =
            BUILT_IN.map(|(name, text)| Self::from_bytes(Path::new(name), text.as_bytes()));
        Ok(srd().clone().followed_by(toml?).followed_by(markdown?))
    }

    /// Adds the creatures and definitions of `other` whose names are not taken.
    pub fn followed_by(mut self, other: Self) -> Self {
        self.creatures.import_definitions(&other.creatures);
        self.creatures.import_translations(&other.creatures);
        if other.is_d20() && !self.is_d20() {
            self.creatures.library = other.creatures.library;
        }
        let mut pending: HashMap<_, _> = other.pending.into_iter().collect();
        for (index, def) in other.creatures.combatants.into_iter().enumerate() {
            if self.names.insert(name_key(&def.name)) {
                let new_index = self.creatures.combatants.len();
                self.pending.extend(pending.remove(&index).map(|block| (new_index, block)));
                self.creatures.combatants.push(def);
            }
        }
        self
    }

    /// Whether it has a creature for every name in `other`.
    pub fn covers(&self, other: &Self) -> bool {
        self.names.is_superset(&other.names)
    }

    /// Whether its creatures are made for the d20 library, as all stat blocks are.
    pub fn is_d20(&self) -> bool {
        self.creatures.library.iter().any(|name| is_d20_library(name))
    }

    /// Reads lazily, as `open_lazily` does.
    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        ensure!(
            !text.trim().is_empty(),
            "it is empty; if it was fetched or pasted, that has failed"
        );
        let format = Format::detect(path, &text);
        let imported = Self::import(format, &text);
        let has_no_importer = matches!(imported, Ok(None));
        let result = imported.and_then(|imported| match imported {
            None if format == Format::Table => Self::from_roster(&text),
            None => Self::from_scenario(path, format, &text),
            // A bare JSON list of our own combatants looks like another tool's file.
            Some(empty) if empty.names.is_empty() && format == Format::Json => {
                let ours = Self::from_scenario(path, format, &text).ok();
                Ok(ours.filter(Self::has_health).unwrap_or(empty))
            }
            Some(bestiary) => Ok(bestiary),
        });
        if result.as_ref().is_ok_and(|bestiary| !bestiary.names.is_empty()) {
            return result;
        }
        import::unsupported::reject(&text)?;
        let is_prose = format == Format::Table
            && text.lines().next().is_some_and(|line| !line.contains([',', ';', '\t']));
        let reason = match result {
            Err(_) if is_prose && has_no_importer => None,
            result => result?.warnings.first().map(|warning| format!(" ({warning})")),
        };
        bail!(
            "no creature could be read{}; it should be {}, or a scenario",
            reason.unwrap_or_default(),
            import::SUPPORTED
        )
    }

    /// `None` if no importer recognizes the text.
    pub fn import(format: Format, text: &str) -> Result<Option<Self>> {
        let Some(records) = import::read(format, text, super::shelf::originals)? else {
            return Ok(None);
        };
        let mut bestiary =
            Self { warnings: records.warnings, is_imported: true, ..Self::default() };
        let unused = |header| UnusedColumn { header, stat: None, meant: None };
        bestiary.unused.columns = records.unused_columns.into_iter().map(unused).collect();
        for record in records.all {
            match record.block {
                Ok(block) => {
                    let index = bestiary.creatures.combatants.len();
                    let placeholder =
                        CombatantDef { name: block.name.clone(), ..Default::default() };
                    if bestiary.add(&record.location, Ok(placeholder)) {
                        bestiary.pending.push((index, block));
                    }
                }
                Err(error) => _ = bestiary.add(&record.location, Err(error)),
            }
        }
        let blocks: Vec<_> = bestiary.pending.iter().map(|(_, block)| block).collect();
        bestiary.warnings.extend(import::missing_data_warnings(&blocks));
        bestiary.creatures.library = OneOrMany::one(D20.into());
        Ok(Some(bestiary))
    }

    fn from_scenario(path: &Path, format: Format, text: &str) -> Result<Self> {
        let scenario = if format == Format::Json && Save::looks_like_save(text) {
            Save::from_text(text)?.snapshot.fight.scenario.clone()
        } else {
            let mut draft = Draft::parse(path, format, text)?;
            // Every creature can use the d20 library anyway, so it is loaded only for its classes.
            let is_only_d20 =
                draft.scenario.library[..] == [D20] && !path.with_file_name(D20).is_file();
            if !is_only_d20 || draft.scenario.combatants.iter().any(|def| def.from.is_some()) {
                draft.load_libraries(path)?;
            }
            draft.load_named_sheets(path)?;
            if draft.origin.uses_d20() {
                draft.scenario.library = OneOrMany::one(D20.into());
            }
            // A game's party only names its creatures.
            let is_own = |name: &String| draft.creatures.iter().any(|def| def.name == *name);
            let only_names =
                |def: &CombatantDef| def.name.is_empty() && def.from.as_ref().is_some_and(is_own);
            draft.scenario.combatants.retain(|def| !only_names(def));
            draft.scenario.combatants.extend(draft.creatures);
            let (rules, defaults) = (draft.scenario.clone(), &draft.scenario.defaults);
            for def in draft.scenario.combatants.iter_mut().filter(|def| def.from.is_none()) {
                rules.give_defaults(defaults, def, &FieldPath::root(&def.name))?;
            }
            draft.scenario
        };
        let mut bestiary = Self::default();
        bestiary.creatures.import_definitions(&scenario);
        bestiary.creatures.names = scenario.names;
        bestiary.creatures.library = scenario.library;
        for (def, number) in scenario.combatants.into_iter().zip(1..) {
            bestiary.add(&format!("combatant {number}"), Ok(def));
        }
        Ok(bestiary)
    }

    fn from_roster(text: &str) -> Result<Self> {
        let roster = roster::parse(text)?;
        let mut bestiary = Self::default();
        for (line, def) in roster.rows {
            bestiary.add(&format!("line {line}"), def);
        }
        bestiary.warnings.extend(roster.unused.stat_warnings());
        bestiary.unused.columns = roster.unused.columns;
        Ok(bestiary)
    }

    fn has_health(&self) -> bool {
        self.creatures.combatants.iter().any(|def| def.health.is_some())
    }

    /// Adds a creature, or else a warning. Returns whether the creature was added.
    fn add(&mut self, location: &str, def: Result<CombatantDef>) -> bool {
        let warning = match def {
            Err(error) => format!("{error:#}; it is left out"),
            Ok(def) if def.name.trim().is_empty() || def.name.chars().nth(200).is_some() => {
                "its name is missing, or past the limit of 200 characters; it is left out".into()
            }
            Ok(def) if !self.names.insert(name_key(&def.name)) => {
                "that name is there twice, and the first is used".into()
            }
            Ok(def) => {
                self.creatures.combatants.push(def);
                return true;
            }
        };
        self.warnings.push(format!("{location}: {warning}"));
        false
    }
}

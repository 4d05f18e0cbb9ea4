//! Tracks the data of a table that a fight does not use, so that none is dropped without a warning.

use std::fmt;

use serde_json::Value;

use super::stat_usage;
use crate::parse::headers::{keys_match, to_key};
use crate::scenario::Scenario;
use crate::scenario::error::{ErrorKind, PathSegment, ScenarioError};
use crate::scenario::model::{CombatantDef, to_json};

/// A table's possibly unused columns, and the cells that were skipped.
#[derive(Clone, Debug, Default)]
pub struct UnusedData {
    pub columns: Vec<UnusedColumn>,
    pub cells: Vec<BadCells>,
    /// Why the whole table was skipped, if it was.
    pub skipped: Option<&'static str>,
}

/// A column that may be unused. That is known only once the whole fight is put together.
#[derive(Clone, Debug)]
pub struct UnusedColumn {
    pub header: String,
    /// The stat that it became; `None` if the column was ignored.
    pub stat: Option<String>,
    /// The scenario key that its header may have meant.
    pub meant: Option<&'static str>,
}

/// The cells of one column that are not numbers and were skipped.
#[derive(Clone, Debug)]
pub struct BadCells {
    pub column: usize,
    /// The line of the first such cell, and what is wrong with it.
    pub first: String,
    /// The names of the combatants in those rows.
    pub owners: Vec<String>,
    /// The attack key of the column, which only a refereed fight can do without; `None` for a stat.
    pub key: Option<&'static str>,
}

impl fmt::Display for BadCells {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}; it is left out", self.first)?;
        match self.owners.len() {
            ..=1 => Ok(()),
            all => write!(f, ", with {} more of that column", all - 1),
        }
    }
}

#[derive(Debug, PartialEq)]
pub enum UnusedWarning {
    Columns(Vec<String>),
    Misnamed {
        header: String,
        meant: String,
    },
    /// This column gives armor, but nobody rolls to hit.
    Armor(String),
    /// These combatants have no damage, and a column that looks like damage is unused.
    Unarmed(Vec<String>),
    Cells(String),
}

impl UnusedWarning {
    /// With a referee, attacks are rolled at the table, so only the tracked values matter.
    pub fn matters_to_referee(&self) -> bool {
        const TRACKED: [&str; 5] = ["initiative", "health", "armor", "team", "count"];
        matches!(self, Self::Misnamed { meant, .. } if TRACKED.contains(&meant.as_str()))
    }
}

impl UnusedData {
    /// Removes attack keys whose cells were text, because a referee rolls attacks by hand. Returns
    /// a warning for each column with skipped cells.
    pub fn drop_text_attacks(&self, scenario: &mut Scenario) -> Vec<String> {
        for BadCells { key, owners, .. } in &self.cells {
            let Some(key) = *key else { continue };
            for def in scenario.combatants.iter_mut().filter(|def| owners.contains(&def.name)) {
                let Value::Object(mut keys) = to_json(def) else { continue };
                keys.remove(key);
                if let Ok(without) = serde_json::from_value(keys.into()) {
                    *def = without;
                }
            }
        }
        self.cells.iter().map(BadCells::to_string).collect()
    }

    /// Points to the column that may hold what an error says is missing or unknown.
    pub fn hint_for(&self, file: &str, error: &ScenarioError) -> Option<String> {
        self.columns.iter().find_map(|UnusedColumn { header, stat, meant }| match &error.kind {
            ErrorKind::Missing(_) => {
                let key = meant.filter(|key| error.field.0.last() == Some(&PathSegment::Name((*key).into())))?;
                Some(format!("\nIf the column \"{header}\" of {file} means {key}, name it so."))
            }
            ErrorKind::Unknown { word, .. } if stat.is_none() && keys_match(&to_key(header), &to_key(word)) => {
                Some(format!("\nThe column \"{header}\" of {file} is no stat, because it does not hold numbers."))
            }
            _ => None,
        })
    }

    /// A warning for each stat column with skipped cells.
    pub fn stat_warnings(&self) -> impl Iterator<Item = String> {
        self.cells.iter().filter(|cells| cells.key.is_none()).map(BadCells::to_string)
    }

    pub fn warnings(&self, scenario: &Scenario) -> Vec<UnusedWarning> {
        let mut warnings: Vec<_> = self.stat_warnings().map(UnusedWarning::Cells).collect();
        warnings.extend(self.skipped.map(|why| UnusedWarning::Cells(why.into())));
        if self.columns.is_empty() {
            return warnings;
        }
        let referenced = stat_usage::in_scenario(scenario);
        let mut others = Vec::new();
        let mut lacks_damage = false;
        for UnusedColumn { header, stat, meant } in self.columns.iter().cloned() {
            let near = stat.as_ref().and_then(|stat| {
                let save = format!("{stat}_save");
                referenced.iter().find(|name| keys_match(name, stat) || **name == save)
            });
            match (stat, near.map(String::as_str).or(meant)) {
                (Some(stat), _) if referenced.contains(&stat) => {}
                (Some(stat), _) if stat == "armor" => warnings.push(UnusedWarning::Armor(header)),
                (_, Some(meant)) => {
                    lacks_damage |= meant == "damage";
                    warnings.push(UnusedWarning::Misnamed { header, meant: meant.into() });
                }
                (_, None) => others.push(header),
            }
        }
        warnings.extend((!others.is_empty()).then_some(UnusedWarning::Columns(others)));
        let is_unarmed = |def: &&CombatantDef| {
            def.damage.is_empty() && def.actions.is_empty() && scenario.rules.damage.is_empty()
        };
        let unarmed: Vec<_> =
            scenario.combatants.iter().filter(is_unarmed).map(|def| def.name.clone()).collect();
        if lacks_damage && !unarmed.is_empty() {
            warnings.push(UnusedWarning::Unarmed(unarmed));
        }
        warnings
    }
}

//! What a table held that a fight makes no use of. None of it is passed over in silence.

use std::fmt;

use serde_json::Value;

use super::reads;
use crate::files::headers::same_letters;
use crate::scenario::Scenario;
use crate::scenario::model::{CombatantDef, written};

#[derive(Clone, Debug, Default)]
pub struct Leftovers {
    pub columns: Vec<Doubtful>,
    pub cells: Vec<BadCells>,
}

/// A column that may go unread. That is known only once the whole fight is put together.
#[derive(Clone, Debug)]
pub struct Doubtful {
    pub header: String,
    /// The name by which it could be read; `None` if it was passed over.
    pub stat: Option<String>,
    /// The key that it may have meant.
    pub meant: Option<&'static str>,
}

/// The cells of one column that are no numbers, in a table that can do without them.
#[derive(Clone, Debug)]
pub struct BadCells {
    pub column: usize,
    /// The place of the first, and what is wrong with it.
    pub first: String,
    /// The combatants whose cells they are.
    pub owners: Vec<String>,
    /// A key of the attack, which only a referee can do without; `None` for a stat.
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

/// One warning.
#[derive(Debug, PartialEq)]
pub enum Unread {
    Columns(Vec<String>),
    Mistaken {
        header: String,
        meant: String,
    },
    /// Nobody rolls to hit against the column of this header.
    Armor(String),
    /// These combatants have no damage, and a column that looks like it is unread.
    Unarmed(Vec<String>),
    Cells(String),
}

impl Unread {
    /// Attacks are rolled at the table, so only what is tracked counts.
    pub fn matters_to_a_referee(&self) -> bool {
        const TRACKED: [&str; 5] = ["initiative", "health", "armor", "team", "count"];
        matches!(self, Self::Mistaken { meant, .. } if TRACKED.contains(&meant.as_str()))
    }
}

impl Leftovers {
    /// Takes out of the scenario the words that stand for attacks, as a referee rolls those by hand.
    /// Returns a complaint for each column that has lost cells.
    pub fn excuse_for_referee(&self, scenario: &mut Scenario) -> Vec<String> {
        for (key, owners) in self.cells.iter().filter_map(|it| Some((it.key?, &it.owners))) {
            for entry in scenario.combatants.iter_mut().filter(|it| owners.contains(&it.name)) {
                let Value::Object(mut keys) = written(entry) else { continue };
                keys.remove(key);
                if let Ok(without) = serde_json::from_value(keys.into()) {
                    *entry = without;
                }
            }
        }
        self.cells.iter().map(BadCells::to_string).collect()
    }

    /// A complaint for each stat that has lost cells.
    pub fn lost_stats(&self) -> impl Iterator<Item = String> {
        self.cells.iter().filter(|cells| cells.key.is_none()).map(BadCells::to_string)
    }

    pub fn unread_in(&self, scenario: &Scenario) -> Vec<Unread> {
        let mut found: Vec<_> = self.lost_stats().map(Unread::Cells).collect();
        if self.columns.is_empty() {
            return found;
        }
        let (read, mut others, mut lacks_damage) =
            (reads::in_scenario(scenario), Vec::new(), false);
        for Doubtful { header, stat, meant } in self.columns.iter().cloned() {
            let near = stat.as_ref().and_then(|stat| {
                let save = format!("{stat}_save");
                read.iter().find(|name| same_letters(name, stat) || **name == save)
            });
            match (stat, near.map(String::as_str).or(meant)) {
                (Some(stat), _) if read.contains(&stat) => {}
                (Some(stat), _) if stat == "armor" => found.push(Unread::Armor(header)),
                (_, Some(meant)) => {
                    lacks_damage |= meant == "damage";
                    found.push(Unread::Mistaken { header, meant: meant.into() });
                }
                (_, None) => others.push(header),
            }
        }
        found.extend((!others.is_empty()).then_some(Unread::Columns(others)));
        let is_unarmed = |entry: &&CombatantDef| {
            entry.damage.is_empty() && entry.actions.is_empty() && scenario.rules.damage.is_empty()
        };
        let unarmed: Vec<_> =
            scenario.combatants.iter().filter(is_unarmed).map(|it| it.name.clone()).collect();
        found.extend((lacks_damage && !unarmed.is_empty()).then_some(Unread::Unarmed(unarmed)));
        found
    }
}

//! Bestiaries: our own, and other tools', each known by its content.

mod adapters;
mod multiattack;
mod prose;
mod stat_block;
#[cfg(test)]
mod tests;
pub mod writing;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, anyhow, bail, ensure};
use indexmap::IndexMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::document::json_syntax;
use super::draft::{Draft, Format};
use super::roster;
use super::roster::unread::{Doubtful, Leftovers};
use super::save::Save;
use super::table::{Expectation, Row, Table};
use super::text::{decode, read_bytes};
use crate::scenario::Scenario;
use crate::scenario::model::Entry;
use crate::scenario::problem::shortened;

const MOST_CREATURES: usize = 50_000;
const TOO_MANY: &str = "it holds more than the limit of 50,000 records in a bestiary";
const LARGEST_RECORD: usize = 256 << 10;

/// Creatures as the combatants of a scenario, and what was wrong with single records.
#[derive(Default)]
pub struct Bestiary {
    pub creatures: Scenario,
    pub complaints: Vec<String>,
    /// The columns of a table that may go unread.
    pub leftovers: Leftovers,
    names: HashSet<String>,
}

impl Bestiary {
    pub fn open(path: &Path) -> Result<Self> {
        read_bytes(path)
            .and_then(|bytes| Self::read(path, bytes))
            .with_context(|| path.display().to_string())
    }

    pub fn built_in() -> Result<Self> {
        Self::read(
            Path::new("bestiary.toml"),
            include_str!("../../../examples/bestiary.toml").into(),
        )
    }

    fn read(path: &Path, bytes: Vec<u8>) -> Result<Self> {
        let text = decode(&bytes)?;
        let format = Format::of(path, &text);
        let bestiary = match Self::foreign(format, &text)? {
            None if format == Format::Table && !text.trim().is_empty() => Self::of_roster(&text)?,
            None => Self::own(path, format, &text)?,
            // A bare list of our own combatants looks like another tool's.
            Some(nobody) if nobody.names.is_empty() && format == Format::Json => {
                Self::own(path, format, &text).ok().filter(Self::has_health).unwrap_or(nobody)
            }
            Some(bestiary) => bestiary,
        };
        if bestiary.creatures.combatants.is_empty() {
            let first =
                bestiary.complaints.first().map(|first| format!(" ({first})")).unwrap_or_default();
            bail!(
                "no creature could be read{first}; it should be from 5e-database, Open5e, Improved Initiative or DnD-battler, or a scenario"
            );
        }
        Ok(bestiary)
    }

    /// `None` if it is in a format of ours.
    pub fn foreign(format: Format, text: &str) -> Result<Option<Self>> {
        let mut bestiary = Self::default();
        let is_foreign = match format {
            Format::Json => bestiary.read_json(text)?,
            Format::Table => bestiary.read_battler(text)?,
            Format::Toml => false,
        };
        Ok(is_foreign.then_some(bestiary))
    }

    fn own(path: &Path, format: Format, text: &str) -> Result<Self> {
        let own = match format == Format::Json && Save::is_meant(text) {
            true => Save::from_text(text)?.moment.fight.scenario.clone(),
            false => {
                let mut draft = Draft::read(path, format, text)?;
                draft.take_libraries(path)?;
                draft.scenario.combatants.extend(draft.creatures);
                draft.scenario
            }
        };
        let mut bestiary = Self::default();
        bestiary.creatures.take_names_from(&own);
        bestiary.creatures.names = own.names;
        for (entry, at) in own.combatants.into_iter().zip(1..) {
            bestiary.add(&format!("combatant {at}"), Ok(entry));
        }
        Ok(bestiary)
    }

    fn of_roster(text: &str) -> Result<Self> {
        let (roster, mut bestiary) = (roster::read(text)?, Self::default());
        for (line, entry) in roster.rows {
            bestiary.add(&format!("line {line}"), entry);
        }
        bestiary.complaints.extend(roster.leftovers.lost_stats());
        bestiary.leftovers.columns = roster.leftovers.columns;
        Ok(bestiary)
    }

    fn has_health(&self) -> bool {
        self.creatures.combatants.iter().any(|entry| entry.health.is_some())
    }

    fn add(&mut self, place: &str, entry: Result<Entry>) {
        let complaint = match entry {
            Err(why) => format!("{why:#}; it is left out"),
            Ok(entry) if entry.name.trim().is_empty() || entry.name.chars().nth(200).is_some() => {
                "its name is missing, or past the limit of 200 characters; it is left out".into()
            }
            Ok(entry) if !self.names.insert(entry.name.to_lowercase()) => {
                "that name was there already, and the first stands".into()
            }
            Ok(entry) => return self.creatures.combatants.push(entry),
        };
        self.complaints.push(format!("{place}: {complaint}"));
    }

    /// Records are parsed one at a time, so that memory follows the file's size. `false` if it is ours.
    fn read_json(&mut self, text: &str) -> Result<bool> {
        ensure!(
            text.bytes().filter(|byte| *byte == b',').count() <= 60 * MOST_CREATURES,
            "it holds more than the limit of 3,000,000 values"
        );
        let numbered = |list: &str| -> Result<Vec<(String, Box<str>)>> {
            let records: Vec<&RawValue> =
                serde_json::from_str(list).map_err(|error| json_syntax(list, &error))?;
            ensure!(records.len() <= MOST_CREATURES, TOO_MANY);
            Ok(records
                .iter()
                .zip(1..)
                .map(|(record, at)| (format!("record {at}"), record.get().into()))
                .collect())
        };
        let records = if text.trim_start().starts_with('[') {
            numbered(text)?
        } else {
            let top: IndexMap<String, &RawValue> =
                serde_json::from_str(text).map_err(|error| json_syntax(text, &error))?;
            self.complaints.extend(other_pages(&top));
            let is_creature = |key: &str| {
                let key = key.trim_start_matches("ImprovedInitiative.");
                ["Creatures.", "PersistentCharacters.", "PlayerCharacters."]
                    .iter()
                    .any(|kind| key.starts_with(kind))
            };
            match ["results", "creatures", "Creatures", "monsters"]
                .iter()
                .find_map(|key| top.get(*key).filter(|list| list.get().starts_with('[')))
            {
                _ if top.contains_key("combatants") => return Ok(false),
                _ if top.keys().any(|key| is_creature(key)) => top
                    .iter()
                    .filter(|(key, _)| is_creature(key))
                    .map(|(key, record)| (shortened(key), record.get().into()))
                    .collect(),
                Some(list) => numbered(list.get())?,
                None => vec![("its one record".into(), text.into())],
            }
        };
        ensure!(records.len() <= MOST_CREATURES, TOO_MANY);
        for (place, record) in records {
            let record = parsed(&record);
            let name = record
                .as_ref()
                .ok()
                .and_then(|record| record["name"].as_str().or(record["Name"].as_str()));
            let place = name.map_or(place.clone(), |name| format!("{place} ({})", shortened(name)));
            self.add(
                &place,
                record.and_then(|record| adapters::of_json(&record)).map(|block| block.entry()),
            );
        }
        Ok(true)
    }

    /// `false` if it is a roster of ours.
    fn read_battler(&mut self, text: &str) -> Result<bool> {
        let is_header = |row: &Row| {
            row.cells
                .iter()
                .any(|cell| cell.to_lowercase().replace(' ', "_") == "attack_parameters")
        };
        if !text
            .lines()
            .take(60)
            .any(|line| line.to_lowercase().replace(' ', "_").contains("attack_parameters"))
        {
            return Ok(false);
        }
        let header = &|rows: &[Row]| rows.iter().position(is_header);
        let expected = Expectation {
            header,
            no_header: "no row is a header with attack_parameters",
            most_rows: MOST_CREATURES,
            too_many: TOO_MANY,
            ragged: true,
            headed: true,
        };
        let mut table = Table::read(text, &expected)?;
        table.header.cells.iter_mut().for_each(|cell| *cell = cell.replace(' ', "_"));
        table.rows.retain(|row| !row.is_total());
        let is_added = |(at, header): &(usize, &String)| {
            !adapters::is_battler_column(header)
                && table.rows.iter().any(|row| !row.cell(*at).is_empty())
        };
        let added = table.header.cells.iter().enumerate().filter(is_added);
        self.leftovers.columns = added
            .map(|(at, _)| Doubtful { header: table.header.title(at), stat: None, meant: None })
            .collect();
        let name_column = table
            .header
            .cells
            .iter()
            .position(|cell| cell.eq_ignore_ascii_case("name"))
            .unwrap_or(0);
        for row in &table.rows {
            let place = format!("line {} ({})", row.line, shortened(row.cell(name_column)));
            let is_shifted =
                row.cells.iter().skip(table.header.cells.len()).any(|cell| !cell.is_empty());
            let read = if is_shifted {
                Err(anyhow!("it has more cells than the header"))
            } else {
                adapters::of_battler_row(&table.header, row)
            };
            if let Ok((_, Some(complaint))) = read {
                self.complaints.push(format!("{place}: {complaint}"));
            }
            self.add(&place, read.map(|(block, _)| block.entry()));
        }
        Ok(true)
    }
}

/// Open5e's API answers a page at a time.
fn other_pages(top: &IndexMap<String, &RawValue>) -> Option<String> {
    let address = |key: &str| {
        let address: String = serde_json::from_str(top.get(key)?.get()).ok()?;
        (!address.is_empty())
            .then(|| format!("the {key} is at {}", address.chars().take(300).collect::<String>()))
    };
    let other = address("next").or_else(|| address("previous"))?;
    let count = top.get("count").and_then(|count| count.get().parse::<u64>().ok());
    let whole = count.map_or("a longer list".into(), |count| format!("{count} creatures"));
    Some(format!("it is only one page of {whole}; {other}; give each page with --bestiary"))
}

/// Older exports of Improved Initiative hold each record as JSON within a string.
fn parsed(record: &str) -> Result<Value> {
    ensure!(record.len() <= LARGEST_RECORD, "it is larger than the limit of 256 KiB a record");
    match serde_json::from_str(record)? {
        Value::String(inner) => Ok(serde_json::from_str(&inner)?),
        record => Ok(record),
    }
}

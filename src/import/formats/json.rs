//! Finds the records in another tool's JSON.

use anyhow::{Result, ensure};
use indexmap::IndexMap;
use serde_json::Value;
use serde_json::value::RawValue;

use super::{LARGEST_RECORD, MOST_CREATURES, Record, Records, TOO_LARGE, TOO_MANY, databases};
use crate::files::document::json_syntax;
use crate::scenario::problem::shortened;

/// Records are parsed one at a time, so that memory follows the file's size. `None` if it is ours.
pub fn read(text: &str) -> Result<Option<Records<'_>>> {
    let mut complaints = Vec::new();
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
        complaints.extend(other_pages(&top));
        let is_creature = |key: &str| {
            let key = key.trim_start_matches("ImprovedInitiative.");
            ["Creatures.", "PersistentCharacters.", "PlayerCharacters."]
                .iter()
                .any(|kind| key.starts_with(kind))
        };
        match ["results", "creatures", "Creatures", "monsters", "monster"]
            .iter()
            .find_map(|key| top.get(*key).filter(|list| list.get().starts_with('[')))
        {
            _ if top.contains_key("combatants") => return Ok(None),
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

    let records = records.into_iter().map(|(place, record)| {
        let record = parsed(&record);
        let name = record.as_ref().ok().and_then(|it| it["name"].as_str().or(it["Name"].as_str()));
        let name = name.unwrap_or_default().to_owned();
        Record::at(place, &name, record.and_then(|record| databases::of_json(&record)))
    });
    Ok(Some(Records { complaints, ..Records::of(records) }))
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
    ensure!(record.len() <= LARGEST_RECORD, TOO_LARGE);
    match serde_json::from_str(record)? {
        Value::String(inner) => Ok(serde_json::from_str(&inner)?),
        record => Ok(record),
    }
}

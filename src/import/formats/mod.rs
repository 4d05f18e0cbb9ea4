//! Other tools' formats, each known by its content, and where each keeps the parts of a stat block.

mod battler;
mod databases;
mod five_etools;
mod json;
mod markup;
mod obsidian;
pub mod strangers;
mod text;
mod values;

use anyhow::{Result, ensure};

use super::stat_block::StatBlock;
use crate::files::draft::Format;
use crate::files::roster::unread::Doubtful;
use crate::scenario::problem::shortened;

const MOST_CREATURES: usize = 50_000;
const TOO_MANY: &str = "it holds more than the limit of 50,000 records in a bestiary";
const LARGEST_RECORD: usize = 256 << 10;
const TOO_LARGE: &str = "it is larger than the limit of 256 KiB a record";
const MOST_LINES: usize = 2_000_000;

pub struct Record {
    /// Such as "record 3 (Imp)".
    pub place: String,
    pub block: Result<StatBlock>,
}

pub struct Records<'a> {
    pub all: Box<dyn Iterator<Item = Record> + 'a>,
    pub complaints: Vec<String>,
    /// Those of a table that nothing reads.
    pub columns: Vec<Doubtful>,
}

impl Record {
    fn at(place: String, name: &str, block: Result<StatBlock>) -> Self {
        Self {
            place: if name.is_empty() { place } else { format!("{place} ({})", shortened(name)) },
            block,
        }
    }
}

impl<'a> Records<'a> {
    fn of(all: impl Iterator<Item = Record> + 'a) -> Self {
        Self { all: Box::new(all), complaints: Vec::new(), columns: Vec::new() }
    }
}

/// `None` if it is in a format of ours.
pub fn read(format: Format, text: &str) -> Result<Option<Records<'_>>> {
    // Homebrewery's blocks open with two braces, as JSON never does.
    if format == Format::Json
        && text.trim_start().starts_with(['{', '['])
        && !text.trim_start().starts_with("{{")
    {
        return json::read(text);
    }
    if let Some(table) = battler::read(text)? {
        return Ok(Some(table));
    }
    if text.contains("[[combatants]]") {
        return Ok(None);
    }
    ensure!(
        text.lines().nth(MOST_LINES).is_none(),
        "it has more than the limit of 2,000,000 lines"
    );
    let mut records: Vec<_> = obsidian::read(text).take(MOST_CREATURES + 1).collect();
    if records.iter().all(|record| record.block.is_err()) {
        records.splice(..0, text::read(text));
    }
    ensure!(records.len() <= MOST_CREATURES, TOO_MANY);
    Ok((!records.is_empty()).then(|| Records::of(records.into_iter())))
}

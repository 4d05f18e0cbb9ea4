//! The importer for text and Markdown: Obsidian's YAML blocks, and plain text.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::five_etools::copies::OtherFiles;
use super::{obsidian, text};
use crate::import::record::{MAX_RECORDS, Record, Records, TOO_MANY};
use crate::parse::document::Format;

const MAX_LINES: usize = 2_000_000;

/// Any text may hold stat blocks, unless it is one of our own TOML files.
pub fn detect(_: Format, text: &str) -> bool {
    !text.contains("[[combatants]]")
}

pub fn read(text: &str, _: OtherFiles) -> Result<Option<Records>> {
    ensure!(text.lines().nth(MAX_LINES).is_none(), "it has more than the limit of 2,000,000 lines");
    let mut records: Vec<_> = obsidian::read(text).take(MAX_RECORDS + 1).collect();
    // A note may give one creature both ways.
    let name = |record: &Record| Some(record.block.as_ref().ok()?.name.clone());
    let names: HashSet<_> = records.iter().filter_map(name).collect();
    let mut written = text::read(text);
    written.retain(|record| name(record).is_none_or(|name| !names.contains(&name)));
    records.splice(..0, written);
    ensure!(records.len() <= MAX_RECORDS, TOO_MANY);
    Ok((!records.is_empty()).then(|| Records::new(records.into_iter())))
}

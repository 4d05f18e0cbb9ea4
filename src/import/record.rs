//! What an importer returns, and the limits that every importer keeps to.

use anyhow::Result;

use super::stat_block::StatBlock;
use crate::scenario::error::shortened;

pub const MAX_RECORDS: usize = 50_000;
pub const TOO_MANY: &str = "it holds more than the limit of 50,000 records in a bestiary";
pub const MAX_RECORD_BYTES: usize = 256 << 10;
pub const TOO_LARGE: &str = "it is larger than the limit of 256 KiB a record";
/// A bestiary with more creatures than this is expected to have every kind of defense.
const FULL_BOOK: usize = 200;

pub struct Record {
    /// Where it is in its file, such as "record 3 (Imp)".
    pub location: String,
    pub block: Result<StatBlock>,
}

pub struct Records {
    pub all: Box<dyn Iterator<Item = Record>>,
    pub warnings: Vec<String>,
    /// The headers of a table's columns that the importer does not know.
    pub unused_columns: Vec<String>,
}

impl Record {
    pub fn new(mut location: String, name: &str, block: Result<StatBlock>) -> Self {
        if !name.is_empty() {
            location += &format!(" ({})", shortened(name));
        }
        Self { location, block }
    }
}

impl Records {
    pub fn new(all: impl Iterator<Item = Record> + 'static) -> Self {
        Self { all: Box::new(all), warnings: Vec::new(), unused_columns: Vec::new() }
    }
}

/// Warns about data that no creature of a file has, which suggests that its export lost it.
pub fn missing_data_warnings(blocks: &[&StatBlock]) -> Vec<String> {
    let mut warnings = Vec::new();
    if blocks.len() > 1 && blocks.iter().all(|block| block.kind.is_empty()) {
        warnings.push("it gives no creature a type or a size, so each counts as Medium, and Turn Undead and Hold Person affect none; another export of the book may have them".into());
    }
    let mut missing = Vec::new();
    for (index, name) in ["resistance", "immunity", "vulnerability"].into_iter().enumerate() {
        if blocks.iter().all(|block| block.defenses[index].is_empty()) {
            missing.push(name);
        }
    }
    if blocks.len() > FULL_BOOK && !missing.is_empty() {
        warnings.push(format!(
            "it gives no creature any {}, so this export may have lost them; give one like --set NAME.resist=fire",
            missing.join(" or ")
        ));
    }
    warnings
}

//! Reads the YAML of Obsidian's Fantasy Statblocks, from code blocks or from a note's front matter.

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;

use super::values::*;
use crate::import::record::{MAX_RECORD_BYTES, Record, TOO_LARGE};
use crate::import::stat_block::{Feature, Section, StatBlock};
use crate::import::unsupported::OTHER_GAME_HINT;
use crate::parse::headers::to_key;
use crate::scenario::error::shortened;

/// Words that mark a `layout` as another game's.
#[rustfmt::skip]
const OTHER_GAMES: [&str; 10] = [
    "pathfinder", "pf1", "pf2", "starfinder", "fate", "13th age", "daggerheart", "bunkers",
    "savage", "shadowdark",
];

/// The YAML blocks that look like creatures, each with its first line.
fn blocks(text: &str) -> Vec<(usize, String)> {
    let (mut blocks, mut lines, mut first) = (Vec::new(), Vec::<&str>::new(), 1);
    for (line, number) in text.lines().chain(["---"]).zip(1..) {
        // A block may be inside a callout.
        let line = line.strip_prefix("> ").unwrap_or(line);
        if !line.trim_start().starts_with("```") && line.trim_end() != "---" {
            // An image link is not valid YAML.
            lines.push(if line.starts_with("image:") { "" } else { line });
            continue;
        }
        let has =
            |keys: &[&str]| lines.iter().any(|line| keys.iter().any(|key| line.starts_with(key)));
        let is_creature = has(&["name:"]) && has(&["hp:", "ac:", "layout:"])
            || has(&["monster:", "creature:"]) && lines.len() < 20;
        blocks.extend(is_creature.then(|| (first, lines.join("\n"))));
        (lines, first) = (Vec::new(), number + 1);
    }
    blocks
}

pub fn read(text: &str) -> impl Iterator<Item = Record> {
    blocks(text).into_iter().map(|(line, yaml)| {
        let record = parse_yaml(&yaml, line);
        let name =
            record.as_ref().map(|record| super::values::text(&record["name"])).unwrap_or_default();
        Record::new(format!("line {line}"), &name, record.and_then(|record| read_record(&record)))
    })
}

fn parse_yaml(yaml: &str, line: usize) -> Result<Value> {
    ensure!(yaml.len() <= MAX_RECORD_BYTES, TOO_LARGE);
    serde_saphyr::from_str(yaml).map_err(|error| {
        let line = error.location().map_or(line, |location| line + location.line() as usize - 1);
        anyhow!("its YAML cannot be read, near line {line}; mind the indents, give each key once, and put a text that has a colon in quotes")
    })
}

/// A feature is written as `{name, desc}` or as `[name, desc]`.
fn feature(section: Section, item: &Value) -> Feature {
    let part = |key, index: usize| item.get(key).unwrap_or(&item[index]);
    Feature::new(section, &text(part("name", 0)), &lines(part("desc", 1)))
}

pub fn read_record(record: &Value) -> Result<StatBlock> {
    let layout = text(&record["layout"]);
    if OTHER_GAMES.iter().any(|game| layout.to_lowercase().contains(game)) {
        bail!("its layout, {}, is another game's; {OTHER_GAME_HINT}", shortened(&layout));
    }
    if let Some(other) = ["monster", "creature", "extends"].iter().find_map(|key| record.get(key)) {
        bail!(
            "it only refers to {}, which Obsidian keeps elsewhere; give that creature's own note",
            shortened(&text(other))
        );
    }
    // Its keys are the sections' headings, as in `bonus_actions`.
    let keys: Vec<_> = Section::ALL.iter().map(|section| to_key(section.heading())).collect();
    let spells = items(&record["spells"]).iter().map(|item| match fields(item).next() {
        Some((heading, list)) => format!("{heading}: {}", text(list)),
        None => text(item),
    });
    let spells =
        Feature::new(Section::Traits, "Spellcasting", spells.collect::<Vec<_>>().join("\n").trim());
    let intro = legendary_intro(&record["legendary_description"]);
    let features = intro.into_iter().chain(features(record, &keys, feature)).chain([spells]);
    let saves = fields(&record["saves"]).chain(items(&record["saves"]).iter().flat_map(fields));
    Ok(StatBlock {
        challenge: challenge_from_value(&record["cr"]),
        scores: std::array::from_fn(|index| integer(&record["stats"][index])),
        initiative: integer(&record["modifier"]),
        saves: bonuses(saves),
        features: features.filter(|feature| !feature.text.is_empty()).collect(),
        ..with_common_keys(new_block(&record["name"], &record["hp"], &record["ac"])?, record)
    })
}

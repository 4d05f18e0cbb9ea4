//! Reads the YAML of Obsidian's Fantasy Statblocks, from code blocks or from a note's front matter.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, anyhow, bail, ensure};
use serde_json::Value;

use super::fields::{Fields, REPEATS_OF_PROSE};
use super::markup::without_links;
use super::numbers::{Numbers, with_detail};
use super::values::*;
use crate::import::record::{MAX_RECORD_BYTES, Record, TOO_LARGE};
use crate::import::stat_block::{Feature, Section, StatBlock};
use crate::import::unsupported::OTHER_GAME_HINT;
use crate::scenario::error::shortened;
use crate::scenario::model::name_key;

/// Words that mark a `layout` as another game's.
#[rustfmt::skip]
const OTHER_GAMES: [&str; 10] = [
    "pathfinder", "pf1", "pf2", "starfinder", "fate", "13th age", "daggerheart", "bunkers",
    "savage", "shadowdark",
];
#[rustfmt::skip]
const SECTION_KEYS: [&str; 7] = [
    "traits", "actions", "bonus_actions", "reactions", "legendary_actions", "mythic_actions", "lair_actions",
];

/// The keys that name the creature on which a block is based.
const BASE_KEYS: [&str; 3] = ["monster", "creature", "extends"];
/// Every block may copy its base, so that must be small.
const MAX_BASE_BYTES: usize = 16 << 10;

/// The YAML blocks that look like creatures, each with its first line.
fn blocks(text: &str) -> Vec<(usize, String)> {
    let (mut blocks, mut lines, mut first) = (Vec::new(), Vec::<&str>::new(), 1);
    for (line, number) in text.lines().chain(["---"]).zip(1..) {
        // A block may be inside callouts.
        let line = line.trim_start_matches("> ");
        if !line.trim_start().starts_with("```") && line.trim_end() != "---" {
            // An image link is not valid YAML.
            lines.push(if line.starts_with("image:") || line == ">" { "" } else { line });
            continue;
        }
        let keys = || lines.iter().filter_map(|line| line.split_once(':'));
        let has = |wanted: &[&str]| {
            keys().any(|(key, _)| wanted.contains(&key.trim_matches(['"', '\''])))
        };
        let is_creature =
            has(&["name"]) && has(&["hp", "ac", "layout"]) || has(&BASE_KEYS) && lines.len() < 20;
        blocks.extend(is_creature.then(|| (first, lines.join("\n"))));
        (lines, first) = (Vec::new(), number + 1);
    }
    blocks
}

pub fn read(text: &str) -> impl Iterator<Item = Record> {
    let mut earlier = HashMap::new();
    blocks(text).into_iter().map(move |(line, yaml)| {
        let record = parse_yaml(&yaml, line).map(|record| with_base(record, &earlier));
        let name =
            record.as_ref().map(|record| super::values::text(&record["name"])).unwrap_or_default();
        let block = record.and_then(|record| {
            let block = Fields::account_for(&record, read_record)?;
            if record.to_string().len() <= MAX_BASE_BYTES {
                earlier.entry(name_key(&name)).or_insert(record);
            }
            Ok(block)
        });
        Record::new(format!("line {line}"), &name, block)
    })
}

/// Fills in a record from the creature that it is based on, if that came earlier in the file. Its
/// own features replace those of the same name, and a key like `actions-` takes some away.
fn with_base(mut record: Value, earlier: &HashMap<String, Value>) -> Value {
    let base = BASE_KEYS.iter().find_map(|key| earlier.get(&name_key(&text(&record[key]))));
    let (Some(base), Some(own)) = (base, record.as_object_mut()) else { return record };
    own.retain(|key, _| !BASE_KEYS.contains(&&**key));
    for (key, inherited) in entries(base) {
        if !SECTION_KEYS.contains(&key) {
            own.entry(key).or_insert(inherited.clone());
            continue;
        }
        let added = own.get(key).map_or(&[][..], items).to_vec();
        let removed = own.shift_remove(&format!("{key}-")).unwrap_or_default();
        let name = |item: &Value| text(item.get("name").or(item.get(0)).unwrap_or(item));
        let gone: HashSet<_> = added.iter().chain(items(&removed)).map(name).collect();
        let kept = items(inherited).iter().filter(|item| !gone.contains(&name(item)));
        own.insert(key.into(), kept.cloned().chain(added).collect());
    }
    record
}

fn parse_yaml(yaml: &str, line: usize) -> Result<Value> {
    ensure!(yaml.len() <= MAX_RECORD_BYTES, TOO_LARGE);
    // Obsidian allows links where YAML would see lists, and reads "No" as a word.
    let options = serde_saphyr::options! { strict_booleans: true };
    // A paste from a web page may be indented with no-break spaces.
    let yaml = without_links(yaml).replace('\u{a0}', " ");
    serde_saphyr::from_str_with_options(&yaml, options).map_err(|error| {
        let line = error.location().map_or(line, |location| line + location.line() as usize - 1);
        anyhow!("its YAML cannot be read, near line {line}; mind the indents, give each key once, and put a text that has a colon in quotes")
    })
}

/// A feature is written as `{name, desc}`, as `[name, desc]` or as `name: desc`.
fn feature(section: Section, item: &Value) -> Feature {
    match (item, entries(item).next()) {
        // Without quotes, YAML splits the text at each comma and colon.
        (Value::Array(parts), _) if parts.len() > 1 => {
            Feature::new(section, &text(&parts[0]), &text(&parts[1..].into()))
        }
        (Value::Object(all), Some((name, desc)))
            if all.len() == 1 && !["name", "desc"].contains(&name) =>
        {
            Feature::new(section, name, &lines(desc))
        }
        (Value::Object(_), _) => {
            let item = Fields::new(item);
            item.skip(REPEATS_OF_PROSE);
            let feature = match (item.text("name"), lines(&item["desc"])) {
                (name, desc) if name.is_empty() => Feature::unnamed(section, &desc),
                (name, desc) => Feature::new(section, &name, &desc),
            };
            Feature { unread: item.unread(), ..feature }
        }
        _ => Feature::unnamed(section, &lines(item)),
    }
}

/// A save is written as `dexterity: 5` or as `{name, desc}`.
fn save(item: &Value) -> String {
    match item.get("name") {
        Some(name) => format!("{} {}", text(name), text(&item["desc"])),
        None => text(item),
    }
}

pub fn read_record(record: &Fields) -> Result<StatBlock> {
    let layout = record.text("layout");
    if OTHER_GAMES.iter().any(|game| layout.to_lowercase().contains(game)) {
        bail!("its layout, {}, is another game's; {OTHER_GAME_HINT}", shortened(&layout));
    }
    let base = shortened(&BASE_KEYS.map(|key| record.text(key)).concat());
    ensure!(
        base.is_empty() || ["hp", "ac", "stats"].iter().all(|key| !record[key].is_null()),
        "it only refers to {base}, which Obsidian keeps elsewhere; give that creature's own note, or put it earlier in this file",
    );
    // A key like `actions+` adds to the list of `actions`.
    let list = |key: &str| [items(&record[key]), items(&record[&format!("{key}+")])].concat();
    let mut all = Vec::from_iter(legendary_intro(&record.text("legendary_description")));
    for (&section, key) in Section::ALL.iter().zip(SECTION_KEYS) {
        all.extend(list(key).iter().map(|item| feature(section, item)));
    }
    let spells = [list("spells"), list("spellsNotes")].concat();
    all.push(Feature::new(Section::Traits, "Spellcasting", &lines(&spells.into())));
    // An empty template has features with no text, and at most a name that is no sentence.
    all.retain(|it| !it.text.is_empty() || !it.unread.is_empty() || it.name.ends_with('.'));
    let numbers = Numbers {
        health: with_detail(record.text("hp"), &record.text("hit_dice")),
        armor: with_detail(record.text("ac"), &record.text("ac_class")),
        challenge: record.text("cr"),
        saves: Vec::from_iter(list("saves").iter().map(save)).join(", "),
        scores: std::array::from_fn(|index| integer(&record["stats"][index])),
    };
    let mut block = with_common_keys(numbers.read(&record.text("name"))?, record);
    block.notes.extend((!base.is_empty()).then(|| format!("Whatever it takes from {base}.")));
    Ok(StatBlock { initiative: integer(&record["modifier"]), features: all, ..block })
}

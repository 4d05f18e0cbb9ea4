//! Helpers to read the values of JSON and YAML records, however a tool has written them.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::import::grammar::words::normalize;
use crate::import::stat_block::{Feature, Section, StatBlock};
use crate::scenario::model::parse_challenge;

pub const DEFENSE_KEYS: [&str; 4] =
    ["damage_resistances", "damage_immunities", "damage_vulnerabilities", "condition_immunities"];

/// A number, or the leading number of a text such as "15 (natural armor)".
pub fn integer(value: &Value) -> Option<i32> {
    let written = || normalize(value.as_str()?).split([' ', '(']).next()?.parse().ok();
    value.as_f64().or_else(written).filter(|number| number.abs() < 1e9).map(|number| number as i32)
}

pub fn text(value: &Value) -> String {
    lines(value).replace('\n', " ")
}

pub fn lines(value: &Value) -> String {
    let text = html_escape::decode_html_entities(value.as_str().unwrap_or_default());
    text.replace(|c: char| c.is_control() && c != '\n', " ").trim().into()
}

pub fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

pub fn fields(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

/// Joins a value into one line. It may be a string, a list of strings or of named objects, or a
/// table such as that of speeds.
pub fn line(value: &Value, separator: &str) -> String {
    let listed = items(value).iter().map(|item| text(item.get("name").unwrap_or(item)));
    let shown = |value: &Value| {
        let number = integer(value).filter(|_| value.is_number());
        number.map_or(text(value), |number| number.to_string())
    };
    let keyed = fields(value).filter_map(|(key, value)| {
        let value = shown(value);
        let is_shown = key != "unit" && !["", "0"].contains(&&*value);
        is_shown.then(|| format!("{} {value}", key.replace('_', " ")))
    });
    text(value) + &listed.chain(keyed).collect::<Vec<_>>().join(separator)
}

pub fn bonuses<'a>(
    listed: impl Iterator<Item = (impl Into<String>, &'a Value)>,
) -> Vec<(String, i32)> {
    listed.filter_map(|(name, bonus)| Some((name.into(), integer(bonus)?))).collect()
}

/// Normalizes a challenge rating to the books' form: 0.25 becomes "1/4".
pub fn normalize_challenge(text: &str) -> Option<String> {
    let text = text.replace('½', "1/2").replace('¼', "1/4").replace('⅛', "1/8");
    let number = parse_challenge(text.split([' ', '(']).next()?)?;
    Some(if number > 0.0 && number < 1.0 {
        format!("1/{}", (1.0 / number).round())
    } else {
        number.to_string()
    })
}

pub fn challenge_from_value(value: &Value) -> Option<String> {
    normalize_challenge(&value.as_f64().map_or(text(value), |number| number.to_string()))
}

/// Joins a size and a creature type, as in "Large dragon".
pub fn kind(size: &Value, kind: &Value) -> String {
    let [size, kind] = [size, kind].map(|value| text(value.get("name").unwrap_or(value)));
    format!("{size} {kind}").trim().into()
}

/// Reads each list of features with `read`. `keys` are in the order of `Section::ALL`.
pub fn features(
    record: &Value,
    keys: &[impl AsRef<str>],
    read: fn(Section, &Value) -> Feature,
) -> impl Iterator<Item = Feature> {
    let lists = Section::ALL.iter().copied().zip(keys);
    lists.flat_map(move |(section, key)| {
        items(&record[key.as_ref()]).iter().map(move |item| read(section, item))
    })
}

/// The introduction to the legendary actions, which says how many there are.
pub fn legendary_intro(intro: &Value) -> Option<Feature> {
    let intro = text(intro);
    let is_intro = intro.contains("legendary action");
    is_intro.then(|| Feature::new(Section::LegendaryActions, "Uses", &intro))
}

/// `keys` are those of the speed, the senses and the languages.
pub fn remarks(record: &Value, keys: [&str; 3]) -> Vec<(&'static str, String)> {
    let labels = ["Speed", "Senses", "Languages"].into_iter();
    labels.zip(keys.map(|key| line(&record[key], ", "))).collect()
}

/// Adds the keys that 5e-database, the first Open5e and Obsidian spell alike.
pub fn with_common_keys(block: StatBlock, record: &Value) -> StatBlock {
    let separator = |key| if key == "condition_immunities" { ", " } else { "; " };
    StatBlock {
        kind: kind(&record["size"], &record["type"]),
        defenses: DEFENSE_KEYS.map(|key| line(&record[key], separator(key))),
        remarks: remarks(record, ["speed", "senses", "languages"]),
        ..block
    }
}

/// Starts a stat block from the values that it must have.
pub fn new_block(name: &Value, health: &Value, armor: &Value) -> Result<StatBlock> {
    let health = integer(health)
        .filter(|health| *health > 0)
        .context("its hit points are missing, or no number above 0")?;
    let armor = integer(armor).context("its armor class is missing, or no number")?;
    Ok(StatBlock { name: text(name), health, armor, ..StatBlock::default() })
}

//! The values of JSON and YAML records, in whichever way a tool has written them.

use anyhow::{Context, Result};
use serde_json::Value;

use crate::import::grammar::words::plain;
use crate::import::stat_block::StatBlock;
use crate::scenario::model::challenge_number;

/// Also from text, such as "15 (natural armor)".
pub fn whole(value: &Value) -> Option<i32> {
    let written = || plain(value.as_str()?).split([' ', '(']).next()?.parse().ok();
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

/// One string, a list of strings or of things with names, or a table such as that of speeds.
pub fn line(value: &Value, between: &str) -> String {
    let listed = items(value).iter().map(|item| text(item.get("name").unwrap_or(item)));
    let shown = |value: &Value| {
        whole(value).filter(|_| value.is_number()).map_or(text(value), |it| it.to_string())
    };
    let keyed = fields(value)
        .filter(|it| it.0 != "unit")
        .map(|(key, value)| (key.replace('_', " "), shown(value)));
    let keyed = keyed
        .filter(|it| !["", "0"].contains(&&*it.1))
        .map(|(key, value)| format!("{key} {value}"));
    text(value) + &listed.chain(keyed).collect::<Vec<_>>().join(between)
}

pub fn bonuses<'a>(
    listed: impl Iterator<Item = (impl Into<String>, &'a Value)>,
) -> Vec<(String, i32)> {
    listed.filter_map(|(name, bonus)| Some((name.into(), whole(bonus)?))).collect()
}

/// As the books write it: 0.25 is "1/4".
pub fn challenge(written: &str) -> Option<String> {
    let written = written.replace('½', "1/2").replace('¼', "1/4").replace('⅛', "1/8");
    let number = challenge_number(written.split([' ', '(']).next()?)?;
    Some(if number > 0.0 && number < 1.0 {
        format!("1/{}", (1.0 / number).round())
    } else {
        number.to_string()
    })
}

pub fn challenge_of(value: &Value) -> Option<String> {
    challenge(&value.as_f64().map_or(text(value), |number| number.to_string()))
}

/// "Large" and "dragon".
pub fn kind(size: &Value, kind: &Value) -> String {
    let [size, kind] = [size, kind].map(|it| text(it.get("name").unwrap_or(it)));
    format!("{size} {kind}").trim().into()
}

pub fn begin(name: &Value, health: &Value, armor: &Value) -> Result<StatBlock> {
    let health = whole(health)
        .filter(|health| *health > 0)
        .context("its hit points are missing, or no number above 0")?;
    let armor = whole(armor).context("its armor class is missing, or no number")?;
    Ok(StatBlock { name: text(name), health, armor, ..StatBlock::default() })
}

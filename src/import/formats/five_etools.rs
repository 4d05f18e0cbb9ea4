//! Reads the JSON records of 5etools, whose text is full of `{@tags}`.

use anyhow::{Result, bail};
use serde_json::Value;

use super::values::*;
use crate::dnd5e::abilities::{ABILITIES, DEXTERITY, ability_index};
use crate::import::grammar::words::capitalize;
use crate::import::stat_block::{Feature, Section, StatBlock};
use crate::scenario::error::shortened;

/// Expands the codes of an attack tag: "mw" is "Melee Weapon".
fn attack(codes: &str, label: &str) -> String {
    let words = |table: [(char, &'static str); 2]| {
        table.into_iter().filter(|(code, _)| codes.contains(*code)).map(|(_, word)| word)
    };
    let range = Vec::from_iter(words([('m', "Melee"), ('r', "Ranged")])).join(" or ");
    let means = words([('w', " Weapon"), ('s', " Spell")]).next().unwrap_or_default();
    format!("{range}{means} {label}:")
}

/// The text that `{@tag body}` displays.
fn tag_text(tag: &str, body: &str) -> String {
    let fields: Vec<_> = body.split('|').map(str::trim).collect();
    let first = fields[0];
    match tag {
        "atk" => attack(first, "Attack"),
        "atkr" => attack(first, "Attack Roll"),
        "hit" if !first.starts_with(['+', '-']) => format!("+{first}"),
        "h" => "Hit: ".into(),
        "m" => "Miss: ".into(),
        "hom" => "Hit or Miss: ".into(),
        "dc" => format!("DC {first}"),
        "recharge" if ["", "6"].contains(&first) => "(Recharge 6)".into(),
        "recharge" => format!("(Recharge {first}-6)"),
        "actSave" => {
            let ability = ability_index(first).map_or(first, |index| ABILITIES[index]);
            format!("{} Saving Throw:", capitalize(ability))
        }
        "actSaveFail" if first == "2" => "Second Failure:".into(),
        "actSaveFail" => "Failure:".into(),
        "actSaveFailBy" => format!("Failure by {first} or More:"),
        "actSaveSuccess" => "Success:".into(),
        "actSaveSuccessOrFail" => "Failure or Success:".into(),
        "actTrigger" => "Trigger:".into(),
        "actResponse" => "Response:".into(),
        "hit" | "damage" | "dice" => first.into(),
        _ => fields.get(2).filter(|text| !text.is_empty()).unwrap_or(&first).to_string(),
    }
}

/// Replaces every tag with its text. Tags may be nested.
fn expand_tags(text: &str) -> String {
    let (mut plain, mut open) = (String::new(), Vec::new());
    for chunk in text.split_inclusive(['{', '}']) {
        plain += chunk;
        if chunk.ends_with('{') {
            open.extend((open.len() < 8).then_some(plain.len() - 1));
        } else if let Some(start) = open.pop_if(|_| chunk.ends_with('}')) {
            let inside = plain.split_off(start);
            let inside = inside[1..inside.len() - 1].trim_start_matches('@');
            let (tag, body) = inside.split_once(' ').unwrap_or((inside, ""));
            plain += &tag_text(tag, body);
        }
    }
    plain
}

/// Flattens nested entries into lines. A named entry is one line that starts with its name.
fn entries(value: &Value) -> String {
    match value {
        Value::Array(all) => all.iter().map(entries).collect::<Vec<_>>().join("\n"),
        Value::Object(_) => {
            let name = value["name"]
                .as_str()
                .map(|name| format!("{}. ", expand_tags(name).trim_end_matches('.')));
            let within = ["entries", "entry", "items"].map(|key| {
                entries(&value[key]).replace('\n', if name.is_some() { " " } else { "\n" })
            });
            name.unwrap_or_default() + &within.concat()
        }
        _ => expand_tags(&lines(value)),
    }
}

/// A list of defenses, whose items are words or tables like `{resist: [...], note: "..."}`.
fn defenses(value: &Value, key: &str) -> String {
    let group = |item: &Value| match item {
        Value::Object(_) => {
            let [before, special, after] =
                ["preNote", "special", "note"].map(|key| expand_tags(&text(&item[key])));
            let listed = defenses(&item[key], key).replace(';', ",");
            format!("{before} {special}{listed} {after}").trim().into()
        }
        word => text(word),
    };
    items(value).iter().map(group).collect::<Vec<String>>().join("; ")
}

fn spellcasting(casting: &Value) -> Feature {
    let spells = |list: &Value| items(list).iter().map(entries).collect::<Vec<_>>().join(", ");
    let is_shown = |key: &str| !items(&casting["hidden"]).iter().any(|hidden| hidden == key);
    let mut lines = vec![entries(&casting["headerEntries"])];
    if let Some(list) = casting.get("will").filter(|_| is_shown("will")) {
        lines.push(format!("At will: {}", spells(list)));
    }
    let mut usage = String::new();
    for key in ["daily", "rest", "restLong", "recharge"] {
        for (times, list) in fields(&casting[key]) {
            let times = times.trim_end_matches('e');
            match key {
                "recharge" => usage = format!(" (Recharge {times}-6)"),
                _ if is_shown(key) => lines.push(format!("{times}/day each: {}", spells(list))),
                _ => {}
            }
        }
    }
    lines.extend(fields(&casting["spells"]).map(|(level, list)| match integer(&list["slots"]) {
        Some(slots) => format!("{level}th level ({slots} slots): {}", spells(&list["spells"])),
        None if level == "0" => format!("Cantrips (at will): {}", spells(&list["spells"])),
        None => format!("{level}th level (0 slots): {}", spells(&list["spells"])),
    }));
    lines.push(entries(&casting["footerEntries"]));
    let section = match casting["displayAs"].as_str() {
        Some("action") => Section::Actions,
        Some("bonus") => Section::BonusActions,
        Some("reaction") => Section::Reactions,
        Some("legendary") => Section::LegendaryActions,
        _ => Section::Traits,
    };
    let name = expand_tags(&text(&casting["name"]));
    let name = if name.contains('(') { name } else { name + &usage };
    Feature::new(section, &name, &lines.join("\n"))
}

pub fn read(record: &Value) -> Result<StatBlock> {
    if let Some(copy) = record.get("_copy") {
        let [name, book] = ["name", "source"].map(|key| shortened(&text(&copy[key])));
        bail!(
            "it is only a changed copy of {name}, from the book {book}; download it from 5etools as Markdown, which writes it out"
        );
    }
    let (armor, cr, kind) = (&record["ac"][0], &record["cr"], &record["type"]);
    let size = match text(record["size"].get(0).unwrap_or(&record["size"])).as_str() {
        "T" => "Tiny",
        "S" => "Small",
        "L" => "Large",
        "H" => "Huge",
        "G" => "Gargantuan",
        _ => "Medium",
    };
    let keys = ["trait", "action", "bonus", "reaction", "legendary", "mythic"];
    let defense_keys = ["resist", "immune", "vulnerable", "conditionImmune"];
    let feature = |section, item: &Value| {
        Feature::new(section, &expand_tags(&text(&item["name"])), &entries(&item["entries"]))
    };
    let intro = integer(&record["legendaryActions"])
        .map(|uses| format!("It can take {uses} legendary actions."));
    let mut all_features = Vec::from_iter(legendary_intro(&intro.into()));
    all_features.extend(features(record, &keys, feature));
    all_features.extend(items(&record["spellcasting"]).iter().map(spellcasting));
    let mut block = StatBlock {
        kind: super::values::kind(&size.into(), kind.get("type").unwrap_or(kind)),
        challenge: challenge_from_value(cr.get("cr").unwrap_or(cr)),
        scores: ABILITIES.map(|name| integer(&record[&name[..3]])),
        saves: bonuses(fields(&record["save"])),
        defenses: defense_keys.map(|key| defenses(&record[key], key)),
        remarks: remarks(record, ["speed", "senses", "languages"]),
        features: all_features,
        ..new_block(&record["name"], &record["hp"]["average"], armor.get("ac").unwrap_or(armor))?
    };
    let initiative = &record["initiative"];
    let proficient = integer(&initiative["proficiency"])
        .map(|times| block.modifier(DEXTERITY) + times.clamp(0, 2) * block.proficiency());
    block.initiative = integer(initiative).or(integer(&initiative["initiative"])).or(proficient);
    Ok(block)
}

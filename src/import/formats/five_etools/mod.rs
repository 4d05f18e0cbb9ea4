//! Reads the JSON records of 5etools.

pub mod copies;
mod tags;

use anyhow::Result;
use serde_json::Value;
use tags::{displayed, displayed_line};

use super::fields::Fields;
use super::numbers::{Numbers, with_detail};
use super::values::*;
use crate::dnd5e::abilities::{ABILITIES, DEXTERITY};
use crate::import::stat_block::{Feature, InitiativeRoll, SIZES, Section, StatBlock};

const SECTION_KEYS: [&str; 6] = ["trait", "action", "bonus", "reaction", "legendary", "mythic"];
/// The lists of spells that are grouped by a number, each with its heading in a book.
const LIMITED_LISTS: [(&str, &str); 9] = [
    ("recharge", "Recharge N-6"),
    ("rest", "N/Rest"),
    ("restLong", "N/Long Rest"),
    ("daily", "N/Day"),
    ("weekly", "N/Week"),
    ("monthly", "N/Month"),
    ("yearly", "N/Year"),
    ("charges", "N charges"),
    ("legendary", "N legendary actions"),
];

/// A list of defenses, whose items are words or tables like `{resist: [...], note: "..."}`.
fn defenses(value: &Value, key: &str) -> String {
    let group = |item: &Value| match item {
        Value::Object(_) => {
            let [before, special, after] =
                ["preNote", "special", "note"].map(|key| displayed_line(&item[key]));
            let listed = defenses(&item[key], key).replace(';', ",");
            format!("{before} {special}{listed} {after}").trim().into()
        }
        word => text(word),
    };
    items(value).iter().map(group).collect::<Vec<String>>().join("; ")
}

fn spellcasting(casting: &Value) -> Feature {
    let casting = Fields::new(casting);
    let spells = |list: &Value| Vec::from_iter(items(list).iter().map(displayed)).join(", ");
    // The spells of a hidden list are named in the introduction instead.
    let hidden = items(&casting["hidden"]);
    let is_shown = |key: &str| !hidden.iter().any(|hidden| hidden == key);
    let (mut name, mut lines) = (displayed_line(&casting["name"]), Vec::new());
    lines.push(displayed(&casting["headerEntries"]));
    for (key, heading) in [("constant", "Constant"), ("will", "At will")] {
        let list = Some(spells(&casting[key])).filter(|list| !list.is_empty() && is_shown(key));
        lines.extend(list.map(|list| format!("{heading}: {list}")));
    }
    for (key, heading) in LIMITED_LISTS {
        for (number, list) in entries(&casting[key]) {
            let heading = heading.replace('N', number.trim_end_matches('e'));
            let each = if number.ends_with('e') { " each" } else { "" };
            if is_shown(key) {
                lines.push(format!("{heading}{each}: {}", spells(list)));
            } else if key != "legendary" && !name.contains('(') {
                name = with_detail(name, &heading);
            }
        }
    }
    for (level, list) in entries(&casting["spells"]) {
        let slots =
            integer(&list["slots"]).map_or("at will".into(), |slots| format!("{slots} slots"));
        let heading = match level {
            "0" => "Cantrips".into(),
            "1" => "1st level".into(),
            "2" => "2nd level".into(),
            "3" => "3rd level".into(),
            _ => format!("{level}th level"),
        };
        lines.push(format!("{heading} ({slots}): {}", spells(&list["spells"])));
    }
    lines.push(displayed(&casting["footerEntries"]));
    let index = SECTION_KEYS.iter().position(|key| casting["displayAs"] == *key);
    // The introduction names the ability, and a ritual takes too long for a fight.
    casting.skip(&["type", "ability", "ritual"]);
    let section = index.map_or(Section::Traits, |index| Section::ALL[index]);
    Feature { unread: casting.unread(), ..Feature::new(section, &name, &lines.join("\n")) }
}

fn feature(section: Section, item: &Value) -> Feature {
    if !item.is_object() {
        return Feature::unnamed(section, &displayed(item));
    }
    let item = Fields::new(item);
    item.skip(&["type", "sort"]);
    let feature =
        Feature::new(section, &displayed_line(&item["name"]), &displayed(&item["entries"]));
    Feature { unread: item.unread(), ..feature }
}

fn all_features(record: &Fields) -> Vec<Feature> {
    let uses = integer(&record["legendaryActions"]);
    let uses = uses.map(|uses| format!("It can take {uses} legendary actions."));
    let intros = [uses.unwrap_or_default(), displayed_line(&record["legendaryHeader"])];
    let mut all: Vec<_> = intros.iter().filter_map(|intro| legendary_intro(intro)).collect();
    all.extend(features(record, &SECTION_KEYS, feature));
    all.extend(items(&record["spellcasting"]).iter().map(spellcasting));
    // A group that is in another file has only its name.
    let lair = match &record["legendaryGroup"] {
        // The books that give experience for a lair have no lair actions.
        group if group.is_null() || !record["cr"]["xpLair"].is_null() => String::new(),
        group if entries(group).count() <= 2 => {
            format!("those of the legendary group {}, if it has any.", text(&group["name"]))
        }
        group => displayed(&group["lairActions"]),
    };
    all.extend((!lair.is_empty()).then(|| Feature::unnamed(Section::LairActions, &lair)));
    all
}

fn armor(list: &Value) -> String {
    let one = |armor: &Value| match armor {
        Value::Object(_) => {
            let parts = ["ac", "special", "condition"].map(|key| displayed_line(&armor[key]));
            Vec::from_iter(parts.into_iter().filter(|part| !part.is_empty())).join(" ")
        }
        number => text(number),
    };
    items(list).iter().map(one).collect::<Vec<String>>().join(", ")
}

pub fn read(record: &Fields) -> Result<StatBlock> {
    let (health, challenge, initiative) = (&record["hp"], &record["cr"], &record["initiative"]);
    let figure = text(&health["average"]) + &displayed_line(&health["special"]);
    let numbers = Numbers {
        health: with_detail(figure, &text(&health["formula"])),
        armor: armor(&record["ac"]),
        challenge: text(challenge.get("cr").unwrap_or(challenge)),
        saves: record.text("save"),
        scores: ABILITIES.map(|name| integer(&record[&name[..3]])),
    };
    let code = items(&record["size"]).first().map(text).unwrap_or("M".into());
    let size = SIZES.into_iter().find(|size| size.starts_with(&code)).unwrap_or("Medium");
    let creature_type = record["type"].get("type").unwrap_or(&record["type"]);
    let defense_keys = ["resist", "immune", "vulnerable", "conditionImmune"];
    let mut block = StatBlock {
        kind: kind(&size.into(), creature_type.get("choose").unwrap_or(creature_type)),
        defenses: defense_keys.map(|key| defenses(&record[key], key)),
        remarks: remarks(record, ["speed", "senses", "languages"]),
        features: all_features(record),
        initiative_roll: match initiative["advantageMode"].as_str() {
            Some("adv") => InitiativeRoll::Advantage,
            Some("dis") => InitiativeRoll::Disadvantage,
            _ => InitiativeRoll::Normal,
        },
        ..numbers.read(&record.text("name"))?
    };
    let proficient = integer(&initiative["proficiency"])
        .map(|times| block.modifier(DEXTERITY) + times.clamp(0, 2) * block.proficiency());
    block.initiative = integer(initiative).or(integer(&initiative["initiative"])).or(proficient);
    block.notes.extend(items(&record[copies::NOT_APPLIED]).iter().map(displayed_line));
    Ok(block)
}

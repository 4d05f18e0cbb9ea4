//! The records of 5etools, whose text is full of tags.

use anyhow::{Result, bail};
use serde_json::Value;

use super::databases::remarks;
use super::values::*;
use crate::import::grammar::words::capitalised;
use crate::import::stat_block::{ABILITIES, Feature, Section, StatBlock, ability};
use crate::scenario::problem::shortened;

fn attack(codes: &str, ending: &str) -> String {
    let has = |code| codes.contains(code);
    let manners =
        [('m', "Melee"), ('r', "Ranged")].into_iter().filter(|it| has(it.0)).map(|it| it.1);
    let means = if has('w') {
        " Weapon"
    } else if has('s') {
        " Spell"
    } else {
        ""
    };
    format!("{}{means} {ending}:", Vec::from_iter(manners).join(" or "))
}

/// What `{@tag body}` shows.
fn shown(tag: &str, body: &str) -> String {
    let pieces: Vec<_> = body.split('|').map(str::trim).collect();
    let first = pieces[0];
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
        "actSave" => format!(
            "{} Saving Throw:",
            capitalised(ability(first).map_or(first, |at| ABILITIES[at]))
        ),
        "actSaveFail" if first == "2" => "Second Failure:".into(),
        "actSaveFail" => "Failure:".into(),
        "actSaveFailBy" => format!("Failure by {first} or More:"),
        "actSaveSuccess" => "Success:".into(),
        "actSaveSuccessOrFail" => "Failure or Success:".into(),
        "actTrigger" => "Trigger:".into(),
        "actResponse" => "Response:".into(),
        "hit" | "damage" | "dice" => first.into(),
        _ => pieces.get(2).filter(|it| !it.is_empty()).unwrap_or(&first).to_string(),
    }
}

/// Tags may stand within tags.
fn untagged(text: &str) -> String {
    let (mut plain, mut open) = (String::new(), Vec::new());
    for piece in text.split_inclusive(['{', '}']) {
        plain += piece;
        if piece.ends_with('{') {
            open.extend((open.len() < 8).then_some(plain.len() - 1));
        } else if let Some(start) = open.pop_if(|_| piece.ends_with('}')) {
            let inside = plain.split_off(start);
            let inside = inside[1..inside.len() - 1].trim_start_matches('@');
            let (tag, body) = inside.split_once(' ').unwrap_or((inside, ""));
            plain += &shown(tag, body);
        }
    }
    plain
}

/// A line for each, and a name before those that have one.
fn entries(value: &Value) -> String {
    match value {
        Value::Array(all) => all.iter().map(entries).collect::<Vec<_>>().join("\n"),
        Value::Object(_) => {
            let name = value["name"]
                .as_str()
                .map(|name| format!("{}. ", untagged(name).trim_end_matches('.')));
            let within = ["entries", "entry", "items"].map(|key| {
                entries(&value[key]).replace('\n', if name.is_some() { " " } else { "\n" })
            });
            name.unwrap_or_default() + &within.concat()
        }
        _ => untagged(&lines(value)),
    }
}

/// Words, and tables such as `{resist: [...], note: "from nonmagical attacks"}`.
fn defenses(value: &Value, key: &str) -> String {
    let group = |item: &Value| match item {
        Value::Object(_) => {
            let [before, special, after] =
                ["preNote", "special", "note"].map(|key| untagged(&text(&item[key])));
            format!("{before} {special}{} {after}", defenses(&item[key], key).replace(';', ","))
                .trim()
                .into()
        }
        word => text(word),
    };
    items(value).iter().map(group).collect::<Vec<String>>().join("; ")
}

fn spellcasting(casting: &Value) -> Feature {
    let spells = |list: &Value| items(list).iter().map(entries).collect::<Vec<_>>().join(", ");
    let is_shown = |key: &str| !items(&casting["hidden"]).iter().any(|hidden| hidden == key);
    let mut lines = vec![entries(&casting["headerEntries"])];
    lines.extend(
        casting
            .get("will")
            .filter(|_| is_shown("will"))
            .map(|list| format!("At will: {}", spells(list))),
    );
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
    lines.extend(fields(&casting["spells"]).map(|(level, its)| match whole(&its["slots"]) {
        Some(slots) => format!("{level}th level ({slots} slots): {}", spells(&its["spells"])),
        None if level == "0" => format!("Cantrips (at will): {}", spells(&its["spells"])),
        None => format!("{level}th level (0 slots): {}", spells(&its["spells"])),
    }));
    lines.push(entries(&casting["footerEntries"]));
    let section = match casting["displayAs"].as_str() {
        Some("action") => Section::Actions,
        Some("bonus") => Section::BonusActions,
        Some("reaction") => Section::Reactions,
        Some("legendary") => Section::LegendaryActions,
        _ => Section::Traits,
    };
    let name = untagged(&text(&casting["name"]));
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
    let features = Section::ALL.into_iter().zip(keys).flat_map(|(section, key)| {
        let feature = move |it: &Value| {
            Feature::new(section, &untagged(&text(&it["name"])), &entries(&it["entries"]))
        };
        items(&record[key]).iter().map(feature)
    });
    let uses = whole(&record["legendaryActions"]).map(|uses| {
        Feature::new(
            Section::LegendaryActions,
            "Uses",
            &format!("It can take {uses} legendary actions."),
        )
    });
    let mut block = StatBlock {
        kind: super::values::kind(&size.into(), kind.get("type").unwrap_or(kind)),
        challenge: challenge_of(cr.get("cr").unwrap_or(cr)),
        scores: ABILITIES.map(|name| whole(&record[&name[..3]])),
        saves: bonuses(fields(&record["save"])),
        defenses: ["resist", "immune", "vulnerable"].map(|key| defenses(&record[key], key)),
        condition_immunities: defenses(&record["conditionImmune"], "conditionImmune"),
        remarks: remarks(record, ["speed", "senses", "languages"]),
        features: uses
            .into_iter()
            .chain(features)
            .chain(items(&record["spellcasting"]).iter().map(spellcasting))
            .collect(),
        ..begin(&record["name"], &record["hp"]["average"], armor.get("ac").unwrap_or(armor))?
    };
    let initiative = &record["initiative"];
    let proficient = whole(&initiative["proficiency"])
        .map(|times| block.modifier(1) + times.clamp(0, 2) * block.proficiency());
    block.initiative = whole(initiative).or(whole(&initiative["initiative"])).or(proficient);
    Ok(block)
}

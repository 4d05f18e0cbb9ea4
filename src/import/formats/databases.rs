//! The records of 5e-database, Open5e and Improved Initiative.

use anyhow::{Result, bail};
use serde_json::Value;

use super::five_etools;
use super::values::*;
use crate::import::grammar::words::capitalised;
use crate::import::stat_block::{ABILITIES, Feature, Section, StatBlock, Usage, modifier};

const DEFENSES: [&str; 3] = ["damage_resistances", "damage_immunities", "damage_vulnerabilities"];

fn feature(section: Section, item: &Value) -> Feature {
    let (usage, limits) = (&item["usage"], &item["usage_limits"]);
    let kind = (text(&usage["type"]) + &text(&limits["type"])).to_lowercase();
    let figure = whole(&usage["min_value"]).or(whole(&usage["times"])).or(whole(&limits["param"]));
    let mut name = text(item.get("name").unwrap_or(&item["Name"]));
    name.extend(item["Usage"].as_str().filter(|it| !it.is_empty()).map(|it| format!(" ({it})")));
    let usage = match figure {
        _ if kind.is_empty() => None,
        Some(needs @ 1..=6) if kind.contains("recharge") && !kind.contains("rest") => {
            Some(Usage::Recharge(needs))
        }
        times => Some(Usage::Uses(times.unwrap_or(1).clamp(1, 1_000))),
    };
    let cost = whole(&item["legendary_action_cost"]).filter(|cost| (2..=9).contains(cost));
    Feature {
        section,
        name,
        usage,
        cost,
        text: lines(item.get("desc").unwrap_or(&item["Content"])),
    }
}

/// `keys` are in the order of the sections.
pub fn features(record: &Value, keys: &[&str]) -> Vec<Feature> {
    let lists = Section::ALL.into_iter().zip(keys);
    lists
        .flat_map(|(section, key)| items(&record[key]).iter().map(move |it| feature(section, it)))
        .collect()
}

pub fn remarks(
    record: &Value,
    [speed, senses, languages]: [&str; 3],
) -> Vec<(&'static str, String)> {
    let labels = [("Speed", speed), ("Senses", senses), ("Languages", languages)];
    labels.map(|(label, key)| (label, line(&record[key], ", "))).into()
}

/// The words that lead up to the legendary actions say how many there are.
pub fn legendary_lead(lead: &Value) -> Option<Feature> {
    let lead = text(lead);
    lead.contains("legendary action")
        .then(|| Feature::new(Section::LegendaryActions, "Uses", &lead))
}

/// Each record is known by its own keys, so one file may mix formats.
pub fn of_json(record: &Value) -> Result<StatBlock> {
    let has = |keys: &[&str]| keys.iter().any(|key| record.get(key).is_some());
    match record {
        _ if record["StatBlock"].is_object() => {
            let block = improved_initiative(&record["StatBlock"])?;
            let name =
                Some(text(&record["Name"])).filter(|name| !name.is_empty()).unwrap_or(block.name);
            Ok(StatBlock {
                name,
                is_player: text(&record["StatBlock"]["Player"]) != "npc",
                ..block
            })
        }
        _ if has(&["HP", "Name"]) => improved_initiative(record),
        _ if has(&["ability_scores", "saving_throws_all"]) => open5e_v2(record),
        _ if has(&["_copy"]) || record["hp"].is_object() => five_etools::read(record),
        _ if has(&["hp"]) && record["stats"].is_array() => super::obsidian::of_record(record),
        _ if has(&["name"]) => database_or_open5e_v1(record),
        _ => bail!("it is no creature, as it has no name"),
    }
}

/// The two differ only in how they give armor, saves and lists.
fn database_or_open5e_v1(record: &Value) -> Result<StatBlock> {
    let armor = &record["armor_class"];
    let proficient = items(&record["proficiencies"]).iter().filter_map(|it| {
        Some((it["proficiency"]["index"].as_str()?.strip_prefix("saving-throw-")?, &it["value"]))
    });
    let keyed = fields(record).filter_map(|(key, bonus)| Some((key.strip_suffix("_save")?, bonus)));
    let keys = ["special_abilities", "actions", "bonus_actions", "reactions", "legendary_actions"];
    Ok(StatBlock {
        kind: kind(&record["size"], &record["type"]),
        challenge: challenge_of(&record["challenge_rating"]),
        scores: ABILITIES.map(|ability| whole(&record[ability])),
        saves: bonuses(proficient.chain(keyed)),
        defenses: DEFENSES.map(|key| line(&record[key], "; ")),
        condition_immunities: line(&record["condition_immunities"], ", "),
        remarks: remarks(record, ["speed", "senses", "languages"]),
        features: legendary_lead(&record["legendary_desc"])
            .into_iter()
            .chain(features(record, &keys))
            .collect(),
        ..begin(
            &record["name"],
            &record["hit_points"],
            if armor.is_array() { &armor[0]["value"] } else { armor },
        )?
    })
}

fn open5e_v2(record: &Value) -> Result<StatBlock> {
    let defense = |key: &str| {
        let all = &record["resistances_and_immunities"];
        // Only the displayed line keeps a qualification.
        Some(text(&all[format!("{key}_display")]))
            .filter(|shown| !shown.is_empty())
            .unwrap_or_else(|| line(&all[key], "; "))
    };
    let mut actions: Vec<_> = items(&record["actions"]).iter().collect();
    actions.sort_by_key(|action| whole(&action["order_in_statblock"]));
    let action = |action: &Value| {
        let section = match action["action_type"].as_str() {
            Some("BONUS_ACTION") => Section::BonusActions,
            Some("REACTION") => Section::Reactions,
            Some("LEGENDARY_ACTION") => Section::LegendaryActions,
            Some("LAIR_ACTION") => Section::LairActions,
            _ => Section::Actions,
        };
        feature(section, action)
    };
    let challenge = ["challenge_rating", "challenge_rating_text", "challenge_rating_decimal"];
    Ok(StatBlock {
        kind: kind(&record["size"], &record["type"]),
        challenge: challenge.iter().find_map(|key| challenge_of(&record[key])),
        scores: ABILITIES.map(|ability| whole(&record["ability_scores"][ability])),
        initiative: whole(&record["initiative_bonus"]),
        saves: bonuses(fields(&record["saving_throws_all"])),
        defenses: DEFENSES.map(defense),
        condition_immunities: defense("condition_immunities"),
        remarks: vec![
            ("Speed", line(&record["speed"], ", ")),
            ("Languages", text(&record["languages"]["as_string"])),
        ],
        features: features(record, &["traits"])
            .into_iter()
            .chain(actions.into_iter().map(action))
            .collect(),
        ..begin(&record["name"], &record["hit_points"], &record["armor_class"])?
    })
}

fn improved_initiative(record: &Value) -> Result<StatBlock> {
    let scores = ABILITIES.map(|name| whole(&record["Abilities"][capitalised(&name[..3])]));
    let keys =
        ["Traits", "Actions", "BonusActions", "Reactions", "LegendaryActions", "MythicActions"];
    Ok(StatBlock {
        kind: text(&record["Type"]).split(',').next().unwrap_or_default().into(),
        challenge: challenge_of(&record["Challenge"]).filter(|_| record["Player"] != "player"),
        is_player: record["Player"] == "player",
        scores,
        initiative: whole(&record["InitiativeModifier"]).map(|more| modifier(scores[1]) + more),
        saves: bonuses(
            items(&record["Saves"]).iter().map(|it| (text(&it["Name"]), &it["Modifier"])),
        ),
        defenses: ["DamageResistances", "DamageImmunities", "DamageVulnerabilities"]
            .map(|key| line(&record[key], ", ")),
        condition_immunities: line(&record["ConditionImmunities"], ", "),
        remarks: remarks(record, ["Speed", "Senses", "Languages"]),
        features: features(record, &keys),
        ..begin(&record["Name"], &record["HP"]["Value"], &record["AC"]["Value"])?
    })
}

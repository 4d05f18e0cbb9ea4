//! Reads the JSON records of 5e-database, Open5e and Improved Initiative.

use anyhow::Result;
use serde_json::Value;

use super::values::*;
use crate::dnd5e::abilities::{ABILITIES, DEXTERITY, modifier};
use crate::import::grammar::words::capitalize;
use crate::import::stat_block::{Feature, Section, StatBlock, Usage};

fn feature(section: Section, item: &Value) -> Feature {
    let (usage, limits) = (&item["usage"], &item["usage_limits"]);
    let kind = (text(&usage["type"]) + &text(&limits["type"])).to_lowercase();
    let count =
        integer(&usage["min_value"]).or(integer(&usage["times"])).or(integer(&limits["param"]));
    let mut name = text(item.get("name").unwrap_or(&item["Name"]));
    if let Some(usage) = item["Usage"].as_str().filter(|usage| !usage.is_empty()) {
        name += &format!(" ({usage})");
    }
    let usage = match count {
        _ if kind.is_empty() => None,
        Some(needs @ 1..=6) if kind.contains("recharge") && !kind.contains("rest") => {
            Some(Usage::Recharge(needs))
        }
        times => Some(Usage::Uses(times.unwrap_or(1).clamp(1, 1_000))),
    };
    let cost = integer(&item["legendary_action_cost"]).filter(|cost| (2..=9).contains(cost));
    let text = lines(item.get("desc").unwrap_or(&item["Content"]));
    Feature { section, name, usage, cost, text }
}

/// These two formats differ only in how they give armor, saves and lists.
pub fn database_or_open5e_v1(record: &Value) -> Result<StatBlock> {
    let armor = &record["armor_class"];
    let armor = if armor.is_array() { &armor[0]["value"] } else { armor };
    let proficient = items(&record["proficiencies"]).iter().filter_map(|item| {
        let ability = item["proficiency"]["index"].as_str()?.strip_prefix("saving-throw-")?;
        Some((ability, &item["value"]))
    });
    let keyed = fields(record).filter_map(|(key, bonus)| Some((key.strip_suffix("_save")?, bonus)));
    let keys = ["special_abilities", "actions", "bonus_actions", "reactions", "legendary_actions"];
    let intro = legendary_intro(&record["legendary_desc"]);
    Ok(StatBlock {
        challenge: challenge_from_value(&record["challenge_rating"]),
        scores: ABILITIES.map(|ability| integer(&record[ability])),
        saves: bonuses(proficient.chain(keyed)),
        features: intro.into_iter().chain(features(record, &keys, feature)).collect(),
        ..with_common_keys(new_block(&record["name"], &record["hit_points"], armor)?, record)
    })
}

pub fn open5e_v2(record: &Value) -> Result<StatBlock> {
    let defense = |key: &str| {
        let all = &record["resistances_and_immunities"];
        // Only the display text keeps a restriction such as "from nonmagical attacks".
        let shown = text(&all[format!("{key}_display")]);
        if shown.is_empty() { line(&all[key], "; ") } else { shown }
    };
    let mut actions: Vec<_> = items(&record["actions"]).iter().collect();
    actions.sort_by_key(|action| integer(&action["order_in_statblock"]));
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
        challenge: challenge.iter().find_map(|key| challenge_from_value(&record[key])),
        scores: ABILITIES.map(|ability| integer(&record["ability_scores"][ability])),
        initiative: integer(&record["initiative_bonus"]),
        saves: bonuses(fields(&record["saving_throws_all"])),
        defenses: DEFENSE_KEYS.map(defense),
        remarks: vec![
            ("Speed", line(&record["speed"], ", ")),
            ("Languages", text(&record["languages"]["as_string"])),
        ],
        features: features(record, &["traits"], feature)
            .chain(actions.into_iter().map(action))
            .collect(),
        ..new_block(&record["name"], &record["hit_points"], &record["armor_class"])?
    })
}

/// Improved Initiative's player characters wrap a stat block.
pub fn improved_initiative_character(record: &Value) -> Result<StatBlock> {
    let block = improved_initiative(&record["StatBlock"])?;
    let name = Some(text(&record["Name"])).filter(|name| !name.is_empty()).unwrap_or(block.name);
    Ok(StatBlock { name, is_player: text(&record["StatBlock"]["Player"]) != "npc", ..block })
}

pub fn improved_initiative(record: &Value) -> Result<StatBlock> {
    let scores = ABILITIES.map(|name| integer(&record["Abilities"][capitalize(&name[..3])]));
    let keys =
        ["Traits", "Actions", "BonusActions", "Reactions", "LegendaryActions", "MythicActions"];
    let defense_keys =
        ["DamageResistances", "DamageImmunities", "DamageVulnerabilities", "ConditionImmunities"];
    let is_player = record["Player"] == "player";
    let saves = items(&record["Saves"]).iter().map(|save| (text(&save["Name"]), &save["Modifier"]));
    let extra_initiative = integer(&record["InitiativeModifier"]);
    Ok(StatBlock {
        kind: text(&record["Type"]).split(',').next().unwrap_or_default().into(),
        challenge: challenge_from_value(&record["Challenge"]).filter(|_| !is_player),
        is_player,
        scores,
        initiative: extra_initiative.map(|extra| modifier(scores[DEXTERITY]) + extra),
        saves: bonuses(saves),
        defenses: defense_keys.map(|key| line(&record[key], ", ")),
        remarks: remarks(record, ["Speed", "Senses", "Languages"]),
        features: features(record, &keys, feature).collect(),
        ..new_block(&record["Name"], &record["HP"]["Value"], &record["AC"]["Value"])?
    })
}

//! Reads the JSON records of 5e-database, Open5e, Improved Initiative and CritterDB.

use anyhow::Result;
use serde_json::Value;

use super::fields::{Fields, REPEATS_OF_PROSE};
use super::numbers::{Numbers, with_detail};
use super::values::*;
use crate::dnd5e::abilities::{ABILITIES, CONSTITUTION, DEXTERITY, ability_index, modifier};
use crate::import::grammar::words::capitalize;
use crate::import::stat_block::{Feature, InitiativeRoll, Section, StatBlock, Usage};

/// The fields that CritterDB derives from the others, and the name of the armor.
#[rustfmt::skip]
const CRITTER_DB_REPEATS: &[&str] = &[
    "extraHealthFromConstitution", "armorType", "armorTypeStr", "challengeRatingStr", "abilityScoreStrs",
    "abilityScoreModifiers",
];

fn usage(limit: &Value) -> Option<Usage> {
    let kind = text(&limit["type"]).to_lowercase();
    match ["min_value", "times", "param"].iter().find_map(|key| integer(&limit[key])) {
        _ if kind.is_empty() || kind == "at will" => None,
        Some(needs @ 1..=6) if kind.contains("recharge") && !kind.contains("rest") => {
            Some(Usage::Recharge(needs))
        }
        times => Some(Usage::Uses(times.unwrap_or(1).clamp(1, 1_000))),
    }
}

fn feature(section: Section, item: &Value) -> Feature {
    if !item.is_object() {
        return Feature::unnamed(section, &lines(item));
    }
    let item = Fields::new(item);
    let name = with_detail(item.text("name") + &item.text("Name"), &item.text("Usage"));
    let text = ["desc", "description", "Content"].map(|key| lines(&item[key])).concat();
    // The prose of a feature with one spell may leave its limit to the structured list.
    let spells = items(&item["spellcasting"]["spells"]);
    let has_limits = ["/day", "per day"].iter().any(|words| text.to_lowercase().contains(words));
    let limits = spells.iter().map(|spell| &spell["usage"]).filter(|_| !has_limits);
    let usage = [&item["usage"], &item["usage_limits"]].into_iter().chain(limits).find_map(usage);
    let cost = integer(&item["legendary_action_cost"]).filter(|cost| (2..=9).contains(cost));
    item.skip(REPEATS_OF_PROSE);
    item.skip(&["action_type"]);
    Feature { section, name, usage, cost, text, unread: item.unread() }
}

/// 5e-database lists the armor class without a shield and with it, and then any that needs a spell
/// or a condition.
fn listed_armor(list: &[Value]) -> String {
    let needs = |armor: &Value| names(armor.get("spell").unwrap_or(&armor["condition"]), "");
    let (usual, others): (Vec<_>, Vec<_>) = list.iter().partition(|armor| needs(armor).is_empty());
    let worn = usual.iter().rfind(|armor| armor["type"] == "armor" && armor["desc"].is_null());
    let Some(&main) = worn.or(usual.first()).or(others.first()) else { return String::new() };
    let others =
        list.iter().filter(|armor| *armor != main && (worn.is_none() || !usual.contains(armor)));
    let other = |armor: &Value| {
        format!("{} with {}{}", text(&armor["value"]), needs(armor), text(&armor["desc"]))
    };
    with_detail(text(&main["value"]), &Vec::from_iter(others.map(other)).join(", "))
}

/// These two formats differ only in how they give armor, saves and lists.
pub fn database_or_open5e_v1(record: &Fields) -> Result<StatBlock> {
    let armor = match &record["armor_class"] {
        Value::Array(list) => listed_armor(list),
        armor => with_detail(text(armor), &record.text("armor_desc")),
    };
    let proficient = items(&record["proficiencies"]).iter().filter_map(|item| {
        let ability = item["proficiency"]["index"].as_str()?.strip_prefix("saving-throw-")?;
        Some((ability.to_owned(), &item["value"]))
    });
    let keyed =
        record.keys().filter_map(|key| Some((key.strip_suffix("_save")?.into(), &record[key])));
    // 5e-database fits its roll to the hit points, even to wrong ones, so the bare dice come first.
    let dice = record.first_text(&["hit_dice", "hit_points_roll"]).unwrap_or_default();
    let numbers = Numbers {
        health: with_detail(record.text("hit_points"), &dice),
        armor,
        challenge: record.text("challenge_rating"),
        saves: saves(proficient.chain(keyed)),
        scores: ABILITIES.map(|ability| integer(&record[ability])),
    };
    record.skip(&["cr"]);
    let keys = ["special_abilities", "actions", "bonus_actions", "reactions", "legendary_actions"];
    let mut all = Vec::from_iter(legendary_intro(&record.text("legendary_desc")));
    all.extend(features(record, &keys, feature));
    Ok(StatBlock { features: all, ..with_common_keys(numbers.read(&record.text("name"))?, record) })
}

fn saves<'a>(listed: impl Iterator<Item = (String, &'a Value)>) -> String {
    let given = listed.filter(|(_, bonus)| !bonus.is_null());
    Vec::from_iter(given.map(|(name, bonus)| format!("{name} {}", text(bonus)))).join(", ")
}

pub fn open5e_v2(record: &Fields) -> Result<StatBlock> {
    let defense = |key: &str| {
        let all = &record["resistances_and_immunities"];
        // Only the display text keeps a restriction such as "from nonmagical attacks".
        let shown = text(&all[format!("{key}_display")]);
        if shown.is_empty() { names(&all[key], "; ") } else { shown }
    };
    let mut actions: Vec<_> = items(&record["actions"]).iter().collect();
    actions.sort_by_key(|action| integer(&action["order_in_statblock"]));
    let action = |action: &Value| {
        let section = match action["action_type"].as_str() {
            Some("ACTION") | None => Section::Actions,
            Some("BONUS_ACTION") => Section::BonusActions,
            Some("REACTION") => Section::Reactions,
            Some("LEGENDARY_ACTION") => Section::LegendaryActions,
            Some("LAIR_ACTION") => Section::LairActions,
            Some(_) => Section::Other,
        };
        feature(section, action)
    };
    let challenges = ["challenge_rating", "challenge_rating_text", "challenge_rating_decimal"];
    let numbers = Numbers {
        health: with_detail(record.text("hit_points"), &record.text("hit_dice")),
        armor: with_detail(record.text("armor_class"), &record.text("armor_detail")),
        challenge: record.first_text(&challenges).unwrap_or_default(),
        saves: record.text("saving_throws_all"),
        scores: ABILITIES.map(|ability| integer(&record["ability_scores"][ability])),
    };
    record.skip(&["modifiers", "saving_throws"]);
    let mut all = features(record, &["traits"], feature);
    all.extend(actions.into_iter().map(action));
    let mut remarks = remarks(record, ["speed", "senses", "languages"]);
    remarks[2].1 = text(&record["languages"]["as_string"]);
    Ok(StatBlock {
        kind: kind(&record["size"], &record["type"]),
        initiative: integer(&record["initiative_bonus"]),
        defenses: DEFENSE_KEYS.map(defense),
        remarks,
        features: all,
        ..numbers.read(&record.text("name"))?
    })
}

/// Improved Initiative's player characters wrap a stat block.
pub fn improved_initiative_character(record: &Fields) -> Result<StatBlock> {
    let mut block = Fields::account_for(&record["StatBlock"], improved_initiative)?;
    if let Some(current) = integer(&record["CurrentHP"]).filter(|current| *current < block.health) {
        let wounds = block.health - current;
        block
            .notes
            .push(format!("Its wounds: it starts unhurt, unless you set wounds = {wounds}."));
    }
    let name = Some(record.text("Name")).filter(|name| !name.is_empty()).unwrap_or(block.name);
    Ok(StatBlock { name, is_player: record["StatBlock"]["Player"] != "npc", ..block })
}

pub fn improved_initiative(record: &Fields) -> Result<StatBlock> {
    let scores = ABILITIES.map(|name| integer(&record["Abilities"][capitalize(&name[..3])]));
    let keys =
        ["Traits", "Actions", "BonusActions", "Reactions", "LegendaryActions", "MythicActions"];
    let defense_keys =
        ["DamageResistances", "DamageImmunities", "DamageVulnerabilities", "ConditionImmunities"];
    let is_player = record["Player"] == "player";
    let with_notes = |key| with_detail(text(&record[key]["Value"]), &text(&record[key]["Notes"]));
    let listed =
        items(&record["Saves"]).iter().map(|save| (text(&save["Name"]), &save["Modifier"]));
    let numbers = Numbers {
        health: with_notes("HP"),
        armor: with_notes("AC"),
        // A player character has its level in this field.
        challenge: Some(record.text("Challenge")).filter(|_| !is_player).unwrap_or_default(),
        saves: saves(listed),
        scores,
    };
    let extra_initiative = integer(&record["InitiativeModifier"]);
    let initiative_roll =
        match (record["InitiativeSpecialRoll"].as_str(), &record["InitiativeAdvantage"]) {
            (Some("disadvantage"), _) => InitiativeRoll::Disadvantage,
            (Some("take-ten"), _) => InitiativeRoll::TakeTen,
            (Some("advantage"), _) | (_, Value::Bool(true)) => InitiativeRoll::Advantage,
            _ => InitiativeRoll::Normal,
        };
    Ok(StatBlock {
        kind: record.text("Type").split(',').next().unwrap_or_default().into(),
        is_player,
        initiative: extra_initiative.map(|extra| modifier(scores[DEXTERITY]) + extra),
        initiative_roll,
        defenses: defense_keys.map(|key| record.text(key)),
        remarks: remarks(record, ["Speed", "Senses", "Languages"]),
        features: features(record, &keys, feature),
        ..numbers.read(&record.text("Name"))?
    })
}

pub fn critter_db(record: &Fields) -> Result<StatBlock> {
    let stats = Fields::new(&record["stats"]);
    let scores = ABILITIES.map(|ability| integer(&stats["abilityScores"][ability]));
    let save = |save: &Value| {
        let name = text(&save["ability"]);
        let proficient =
            || Some(modifier(scores[ability_index(&name)?]) + integer(&stats["proficiencyBonus"])?);
        let bonus = integer(&save["value"]).or(integer(&save["modifier"])).or_else(proficient);
        bonus.map_or(name.clone(), |bonus| format!("{name} {bonus:+}"))
    };
    let dice =
        integer(&stats["numHitDie"]).zip(integer(&stats["hitDieSize"])).map(|(count, sides)| {
            format!("{count}d{sides}{:+}", count.saturating_mul(modifier(scores[CONSTITUTION])))
        });
    let numbers = Numbers {
        health: stats.first_text(&["hitPointsStr", "hitPoints"]).or(dice).unwrap_or_default(),
        armor: stats.text("armorClass"),
        challenge: stats.text("challengeRating"),
        saves: Vec::from_iter(items(&stats["savingThrows"]).iter().map(save)).join(", "),
        scores,
    };
    let keys = ["additionalAbilities", "actions", "bonusActions", "reactions", "legendaryActions"];
    let mut all = features(&stats, &keys, feature);
    let uses = format!("It can take {} legendary actions.", stats.text("legendaryActionsPerRound"));
    let intro =
        legendary_intro(&stats.text("legendaryActionsDescription")).or(legendary_intro(&uses));
    let is_legendary = all.iter().any(|feature| feature.section == Section::LegendaryActions);
    all.splice(..0, intro.filter(|_| is_legendary));
    let defense_keys =
        ["damageResistances", "damageImmunities", "damageVulnerabilities", "conditionImmunities"];
    let mut block = StatBlock {
        kind: kind(&stats["size"], &stats["race"]),
        defenses: defense_keys.map(|key| joined(&stats[key], "; ")),
        remarks: remarks(&stats, ["speed", "senses", "languages"]),
        features: all,
        ..numbers.read(&record.text("name"))?
    };
    stats.skip(CRITTER_DB_REPEATS);
    block.notes.extend(stats.unread());
    Ok(block)
}

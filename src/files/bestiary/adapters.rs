//! Where each format keeps the parts of a stat block.

use anyhow::{Context, Result, bail};
use serde_json::Value;

use super::prose::{ABILITIES, plain};
use super::stat_block::{Feature, Saves, StatBlock, Usage, capitalised};
use crate::files::table::{Row, number};
use crate::scenario::problem::shortened;

/// The columns of DnD-battler's table that hold the numbers that we read.
#[rustfmt::skip]
const BATTLER_NUMBERS: &[&str] = &[
    "stated_hp", "hp", "stated_ac", "ac", "str", "dex", "con", "int", "wis", "cha", "initiative_bonus", "regen",
];
/// Its other columns: those that we read as text, and those that only describe or repeat.
#[rustfmt::skip]
const BATTLER_OTHERS: &[&str] = &[
    "name", "attack_parameters", "log", "healing_spells", "healing_dice", "healing_bonus", "sc_ability", "alt",
    "alignment", "type", "size", "armour_name", "armor_bonus", "expected_hp", "hp_fudge", "level", "hd", "cr",
    "xp", "proficiency", "ab_str", "ab_dex", "ab_con", "ab_int", "ab_wis", "ab_cha",
];

pub fn is_battler_column(header: &str) -> bool {
    BATTLER_NUMBERS.iter().chain(BATTLER_OTHERS).any(|known| header.eq_ignore_ascii_case(known))
}

/// Also from text, such as "15 (natural armor)".
fn whole(value: &Value) -> Option<i64> {
    let written = || plain(value.as_str()?).split_whitespace().next()?.parse().ok();
    value.as_f64().or_else(written).filter(|number| number.abs() < 1e9).map(|number| number as i64)
}

fn text(value: &Value) -> String {
    value.as_str().unwrap_or_default().replace(char::is_control, " ").trim().into()
}

fn items(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// One string, or a list of strings or of things with names.
fn line(value: &Value, between: &str) -> String {
    let listed = items(value).iter().map(|item| text(item.get("name").unwrap_or(item)));
    text(value) + &listed.collect::<Vec<_>>().join(between)
}

fn modifier(score: &Value) -> i64 {
    (whole(score).unwrap_or(10) - 10).div_euclid(2)
}

/// The saves that a record lists by name. One that it leaves out is the ability's modifier.
fn saves<'a>(
    listed: impl Iterator<Item = (String, &'a Value)>,
    modifier: impl Fn(&str) -> i64,
) -> Saves {
    let (mut known, mut others) = ([None; 6], Vec::new());
    for (name, bonus) in listed.filter_map(|(name, bonus)| Some((name, whole(bonus)?))) {
        let lower = name.to_lowercase();
        let word = lower.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let word = word.trim_end_matches("save");
        match ABILITIES.iter().position(|ability| word.len() >= 3 && ability.starts_with(word)) {
            Some(at) => _ = known[at].get_or_insert(bonus),
            None => others.push((name, bonus)),
        }
    }
    let abilities = std::array::from_fn(|at| known[at].unwrap_or_else(|| modifier(ABILITIES[at])));
    Saves { abilities, others }
}

fn fields(value: &Value) -> impl Iterator<Item = (&str, &Value)> {
    value.as_object().into_iter().flatten().map(|(key, value)| (key.as_str(), value))
}

fn features<'a>(list: impl IntoIterator<Item = &'a Value>) -> Vec<Feature> {
    let feature = |item: &Value| {
        let (usage, limits) = (&item["usage"], &item["usage_limits"]);
        let kind = (text(&usage["type"]) + &text(&limits["type"])).to_lowercase();
        let figure =
            whole(&usage["min_value"]).or(whole(&usage["times"])).or(whole(&limits["param"]));
        let mut name = text(item.get("name").unwrap_or(&item["Name"]));
        name.extend(
            item["Usage"]
                .as_str()
                .filter(|usage| !usage.is_empty())
                .map(|usage| format!(" ({usage})")),
        );
        let usage = match figure {
            _ if kind.is_empty() => None,
            Some(needs) if kind.contains("recharge") && !kind.contains("rest") => {
                Some(Usage::Recharge(needs))
            }
            times => Some(Usage::Uses(times.unwrap_or(1).max(1))),
        };
        Feature { name, usage, text: text(item.get("desc").unwrap_or(&item["Content"])) }
    };
    list.into_iter().map(feature).collect()
}

fn begin(name: &Value, health: &Value, armor: &Value) -> Result<StatBlock> {
    let health = whole(health)
        .filter(|health| *health > 0)
        .context("its hit points are missing, or no number above 0")?;
    let armor = whole(armor).context("its armor class is missing, or no number")?;
    Ok(StatBlock { name: text(name), health, armor, ..StatBlock::default() })
}

/// Each record is known by its own keys, so one file may mix formats.
pub fn of_json(record: &Value) -> Result<StatBlock> {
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
        _ if record.get("HP").is_some() || record.get("Name").is_some() => {
            improved_initiative(record)
        }
        _ if record.get("ability_scores").is_some()
            || record.get("saving_throws_all").is_some() =>
        {
            open5e_v2(record)
        }
        _ if record.get("name").is_some() => database_or_open5e_v1(record),
        _ => bail!("it is no creature, as it has no name"),
    }
}

/// The two differ only in how they give armor, saves and lists.
fn database_or_open5e_v1(record: &Value) -> Result<StatBlock> {
    let armor = &record["armor_class"];
    let proficient = items(&record["proficiencies"]).iter().filter_map(|it| {
        let name = it["proficiency"]["index"].as_str()?.strip_prefix("saving-throw-")?;
        Some((name.into(), &it["value"]))
    });
    let keyed =
        fields(record).filter_map(|(key, bonus)| Some((key.strip_suffix("_save")?.into(), bonus)));
    let others = [
        ("Legendary actions", "legendary_actions"),
        ("Bonus actions", "bonus_actions"),
        ("Reactions", "reactions"),
    ];
    Ok(StatBlock {
        kind: text(&record["type"]),
        initiative: modifier(&record["dexterity"]),
        saves: saves(proficient.chain(keyed), |ability| modifier(&record[ability])),
        defenses: ["damage_resistances", "damage_immunities", "damage_vulnerabilities"]
            .map(|key| line(&record[key], "; ")),
        condition_immunities: line(&record["condition_immunities"], ", "),
        actions: features(items(&record["actions"])),
        traits: features(items(&record["special_abilities"])),
        others: others.map(|(heading, key)| (heading, features(items(&record[key])))).into(),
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
    let of_type = |kind: &str| {
        features(
            actions
                .iter()
                .copied()
                .filter(|action| action["action_type"].as_str().unwrap_or("ACTION") == kind),
        )
    };
    let others = [
        ("Legendary actions", "LEGENDARY_ACTION"),
        ("Bonus actions", "BONUS_ACTION"),
        ("Reactions", "REACTION"),
        ("Lair actions", "LAIR_ACTION"),
    ];
    let ability = |name: &str| modifier(&record["ability_scores"][name]);
    Ok(StatBlock {
        kind: text(record["type"].get("name").unwrap_or(&record["type"])),
        initiative: whole(&record["initiative_bonus"]).unwrap_or(ability("dexterity")),
        saves: saves(
            fields(&record["saving_throws_all"]).map(|(name, bonus)| (name.into(), bonus)),
            ability,
        ),
        defenses: ["damage_resistances", "damage_immunities", "damage_vulnerabilities"]
            .map(defense),
        condition_immunities: defense("condition_immunities"),
        actions: of_type("ACTION"),
        traits: features(items(&record["traits"])),
        others: others.map(|(heading, kind)| (heading, of_type(kind))).into(),
        ..begin(&record["name"], &record["hit_points"], &record["armor_class"])?
    })
}

fn improved_initiative(record: &Value) -> Result<StatBlock> {
    let ability = |name: &str| modifier(&record["Abilities"][capitalised(&name[..3])]);
    let listed = items(&record["Saves"]).iter().map(|it| (text(&it["Name"]), &it["Modifier"]));
    let others = [
        ("Legendary actions", "LegendaryActions"),
        ("Mythic actions", "MythicActions"),
        ("Bonus actions", "BonusActions"),
        ("Reactions", "Reactions"),
    ];
    Ok(StatBlock {
        kind: text(&record["Type"]),
        is_player: record["Player"] == "player",
        initiative: ability("dexterity") + whole(&record["InitiativeModifier"]).unwrap_or(0),
        saves: saves(listed, ability),
        defenses: ["DamageResistances", "DamageImmunities", "DamageVulnerabilities"]
            .map(|key| line(&record[key], ", ")),
        condition_immunities: line(&record["ConditionImmunities"], ", "),
        actions: features(items(&record["Actions"])),
        traits: features(items(&record["Traits"])),
        others: others.map(|(heading, key)| (heading, features(items(&record[key])))).into(),
        ..begin(&record["Name"], &record["HP"]["Value"], &record["AC"]["Value"])?
    })
}

/// A row of DnD-battler's table, with a complaint if its attacks could not be read. They are
/// numbers, and are put into words here so that they take the same way as all others.
pub fn of_battler_row(header: &Row, row: &Row) -> Result<(StatBlock, Option<&'static str>)> {
    let cell = |key: &str| {
        header
            .cells
            .iter()
            .position(|name| name.eq_ignore_ascii_case(key))
            .map_or("", |at| row.cell(at))
    };
    // Passed over, a score that a spreadsheet has made a date of would count as 10.
    let is_spoiled = |key: &&&str| {
        cell(key).contains(|c: char| c.is_ascii_digit())
            && !matches!(number(cell(key)), Ok(Some(_)))
    };
    if let Some(key) = BATTLER_NUMBERS.iter().find(is_spoiled) {
        bail!("its {key}, \"{}\", is no plain number", shortened(cell(key)));
    }
    let figure = |key: &str| number(cell(key)).ok().flatten().map_or(Value::Null, Value::from);
    let either =
        |first, second| Some(figure(first)).filter(|it| !it.is_null()).unwrap_or(figure(second));
    let name = cell("name").split(' ').map(capitalised).collect::<Vec<_>>().join(" ");
    let mut block = begin(&name.into(), &either("stated_hp", "hp"), &either("stated_ac", "ac"))?;
    block.kind = cell("type").into();
    // Its own bonus columns stop at 0, so the scores come first.
    block.saves.abilities = ABILITIES.map(|name| modifier(&figure(&name[..3])));
    block.initiative = if figure("dex").is_null() {
        whole(&figure("initiative_bonus")).unwrap_or(0)
    } else {
        block.saves.abilities[1]
    };
    let feature = |name: &str, text| Feature { name: capitalised(name), text, usage: None };
    let regained = whole(&figure("regen")).filter(|regained| *regained > 0);
    block.traits.extend(regained.map(|it| {
        feature("regeneration", format!("It regains {it} hit points at the start of its turn."))
    }));
    block.notes.extend(Some(text(&cell("log").into())).filter(|log| !log.is_empty()));
    block.notes.extend(
        whole(&figure("healing_spells"))
            .filter(|spells| *spells > 0)
            .map(|spells| format!("Healing spells: {spells}")),
    );
    let attacks = cell("attack_parameters").replace(['“', '”', '\u{fffd}'], "\"");
    let attack = |attack: &Value| {
        let [name, numbers @ ..] = items(attack) else { return None };
        let numbers = numbers.iter().map(whole).collect::<Option<Vec<_>>>()?;
        let [to_hit, bonus, dice @ ..] = &numbers[..] else { return None };
        let mut parts: Vec<_> = dice
            .chunk_by(|a, b| a == b)
            .filter(|like| like[0] > 0)
            .map(|like| format!("{}d{}", like.len(), like[0]))
            .collect();
        match parts.first_mut() {
            Some(first) => *first += &format!("{bonus:+}"),
            None => parts.push(bonus.to_string()),
        }
        Some(feature(
            &text(name),
            format!(
                "Melee Attack: {to_hit:+} to hit. Hit: {} damage.",
                parts.join(" damage plus ")
            ),
        ))
    };
    let listed = serde_json::from_str::<Vec<Value>>(&attacks)
        .ok()
        .and_then(|list| list.iter().map(attack).collect::<Option<Vec<_>>>());
    let Some(strikes) = listed.filter(|strikes| !strikes.is_empty()) else {
        block.notes.push(format!("Attacks: {}", text(&attacks.into())));
        return Ok((
            block,
            Some("its attack_parameters are empty or no list of attacks, so it has no attack"),
        ));
    };
    block.routine = strikes.len() > 1;
    block.actions = strikes;
    Ok((block, None))
}

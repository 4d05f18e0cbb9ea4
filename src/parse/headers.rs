//! Maps the headers that people give to a roster's columns to scenario keys.

use crate::scenario::error::{nearest, shortened};
use crate::scenario::model::name_key;

/// Each row is a scenario key followed by its synonyms.
#[rustfmt::skip]
const SYNONYMS: &[&[&str]] = &[
    &["name", "combatant", "character", "creature", "monster", "unit", "character_name", "имя", "название", "персонаж", "боец"],
    &["team", "side", "faction", "команда", "сторона", "фракция"],
    &["count", "number", "qty", "quantity", "количество", "кол_во", "число"],
    &["health", "hp", "hit_points", "hitpoints", "max_hp", "hp_max", "max_health", "life", "здоровье", "хп", "хиты", "оз", "жизнь", "жизни"],
    &["initiative", "init", "ini", "инициатива", "иниц"],
    &["initiative_bonus", "init_bonus", "init_mod", "initiative_mod", "initiative_modifier", "бонус_инициативы"],
    &["armor", "armour", "ac", "armor_class", "armour_class", "броня", "кд", "кб", "класс_доспеха", "класс_брони"],
    &["damage", "dmg", "урон"],
    &["type", "damage_type", "тип", "тип_урона"],
    &["to_hit", "tohit", "hit", "attack_bonus", "hit_bonus", "попадание", "бонус_атаки"],
    &["hit_chance", "шанс_попадания"],
    &["crit_chance", "crit", "шанс_крита"],
    &["attacks", "атаки", "число_атак"],
    &["target", "цель"],
    &["at_zero"],
    &["from"],
    &["resist", "resistance", "resistances", "сопротивление"],
    &["immune", "immunity", "immunities", "иммунитет"],
    &["vulnerable", "vulnerability", "vulnerabilities", "уязвимость"],
    &["notes", "note", "comment", "comments", "заметки", "примечание"],
];

/// Each row is a scenario key followed by headers that mean it in some games and a stat in others.
#[rustfmt::skip]
const AMBIGUOUS_HEADERS: &[&[&str]] = &[
    &["to_hit", "attack", "atk", "att", "attack_mod", "attack_modifier", "attack_roll", "atk_bonus", "atk_mod", "to_hit_bonus", "атака", "атк"],
    &["initiative", "speed", "spd", "agility", "agi", "dex", "dexterity", "скорость", "ловкость"],
    &["armor", "defense", "defence", "def", "защита"],
    &["health", "hit_dice", "hd", "vitality"],
    &["damage", "power", "dpr", "dps"],
    &["hit_chance", "accuracy", "acc", "hit_rate", "точность", "меткость"],
    &["crit_chance", "critical", "crit_rate", "крит"],
    &["attacks", "multiattack", "fire_rate", "мультиатака"],
    &["count", "amount", "copies"],
];

/// Normalizes a header: "Hit Points (max)" becomes `hit_points`.
pub fn to_key(header: &str) -> String {
    let header = name_key(header.split(['(', '[']).next().unwrap_or_default());
    let words = header.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    Vec::from_iter(words).join("_")
}

/// Compares two keys, ignoring underscores, so that `maxhp` equals `max_hp`.
pub fn keys_match(a: &str, b: &str) -> bool {
    a.chars().filter(|c| *c != '_').eq(b.chars().filter(|c| *c != '_'))
}

fn key_in(table: &[&[&'static str]], header: &str) -> Option<&'static str> {
    let header = to_key(&shortened(header));
    let names = table.iter().find(|names| names.iter().any(|name| keys_match(name, &header)));
    names.map(|names| names[0])
}

/// "Hit" is a bonus to a d20, but "Hit %" is a chance.
fn with_unit(key: &'static str, header: &str) -> &'static str {
    if key == "to_hit" && header.contains('%') { "hit_chance" } else { key }
}

/// The scenario key that a header stands for, however its words are separated.
pub fn key_for(header: &str) -> Option<&'static str> {
    key_in(SYNONYMS, header).map(|key| with_unit(key, header))
}

/// The scenario key that a header matches exactly. An inexact match such as "maxhp" may be a stat.
pub fn exact_key(header: &str) -> Option<&'static str> {
    let key = to_key(&shortened(header));
    let names = SYNONYMS.iter().find(|names| names.contains(&key.as_str()))?;
    Some(with_unit(names[0], header))
}

pub fn ambiguous_key(header: &str) -> Option<&'static str> {
    key_in(AMBIGUOUS_HEADERS, header)
}

/// The key that a header suggests, as a whole or by one of its words, as in "Attack 1 damage"
/// or "baseHp".
pub fn hinted_key(header: &str) -> Option<&'static str> {
    const DISTINCTIVE: [&str; 5] = ["team", "health", "initiative", "armor", "damage"];
    let mut spaced = String::new();
    for c in shortened(header).chars() {
        let starts_a_word = c.is_uppercase() && spaced.ends_with(char::is_lowercase);
        spaced.extend(starts_a_word.then_some(' ').into_iter().chain([c]));
    }
    let words = to_key(&spaced);
    let by_word = || words.rsplit('_').filter_map(key_for).find(|key| DISTINCTIVE.contains(key));
    key_for(header).or(ambiguous_key(header)).or_else(by_word)
}

/// The key, among those not yet `taken`, that is one typo away from an unknown header.
pub fn mistyped_key(header: &str, taken: &[&str]) -> Option<&'static str> {
    let key = to_key(&shortened(header));
    let absent = SYNONYMS.iter().map(|names| names[0]);
    nearest(&key, absent.filter(|known| known.len() > 4 && !taken.contains(known)))
        .filter(|known| key != "attack" && strsim::damerau_levenshtein(&key, known) == 1)
}

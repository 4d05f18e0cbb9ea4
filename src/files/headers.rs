//! The names that people give to a roster's columns.

use crate::scenario::problem::{nearest, shortened};

/// Each key, then the other headers that people give its column.
#[rustfmt::skip]
const HEADERS: &[&[&str]] = &[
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

/// Each key, then headers that mean it in some games and a stat in others.
#[rustfmt::skip]
const LOOKALIKES: &[&[&str]] = &[
    &["to_hit", "attack", "atk", "att", "attack_mod", "attack_modifier", "attack_roll", "atk_bonus", "atk_mod", "to_hit_bonus", "атака", "атк"],
    &["initiative", "speed", "spd", "agility", "agi", "dex", "dexterity", "скорость", "ловкость"],
    &["armor", "defense", "defence", "def", "защита"],
    &["health", "hit_dice", "hd", "vitality"],
    &["damage", "power", "dpr", "dps"],
    &["hit_chance", "accuracy", "acc", "точность", "меткость"],
    &["crit_chance", "critical", "крит"],
    &["attacks", "multiattack", "fire_rate", "мультиатака"],
    &["count", "amount", "copies"],
];

/// "Hit Points (max)" as `hit_points`.
pub fn as_key(header: &str) -> String {
    let header = header.split(['(', '[']).next().unwrap_or_default().to_lowercase();
    header
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// Whether two keys differ at most in where their words are parted, as `maxhp` and `max_hp` do.
pub fn same_letters(one: &str, other: &str) -> bool {
    one.chars().filter(|c| *c != '_').eq(other.chars().filter(|c| *c != '_'))
}

fn key_in(table: &[&[&'static str]], header: &str) -> Option<&'static str> {
    let header = as_key(&shortened(header));
    let names = table.iter().find(|names| names.iter().any(|name| same_letters(name, &header)));
    names.map(|names| names[0])
}

/// The scenario key that a header stands for, also in camelCase.
pub fn key_for(header: &str) -> Option<&'static str> {
    key_in(HEADERS, header)
}

/// The key of a header that can be nothing else. One whose words are run together may be a stat.
pub fn certain_key(header: &str) -> Option<&'static str> {
    let header = as_key(&shortened(header));
    HEADERS.iter().find(|names| names.contains(&header.as_str())).map(|names| names[0])
}

pub fn lookalike(header: &str) -> Option<&'static str> {
    key_in(LOOKALIKES, header)
}

/// The key that a header hints at: as a whole, or by one word, as "Attack 1 damage" does.
pub fn hinted_key(header: &str) -> Option<&'static str> {
    let is_telling = |key: &&str| ["team", "health", "initiative", "armor", "damage"].contains(key);
    let by_a_word = || as_key(&shortened(header)).rsplit('_').filter_map(key_for).find(is_telling);
    key_for(header).or(lookalike(header)).or_else(by_a_word)
}

/// The key that an unknown header is one slip away from, among those that have no column.
pub fn mistyped_key(header: &str, taken: &[&str]) -> Option<&'static str> {
    let key = as_key(&shortened(header));
    let absent = HEADERS.iter().map(|names| names[0]);
    nearest(&key, absent.filter(|ours| ours.len() > 4 && !taken.contains(ours)))
        .filter(|ours| key != "attack" && strsim::damerau_levenshtein(&key, ours) == 1)
}

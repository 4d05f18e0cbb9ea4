//! Turns the rows of one hero, each at a level, into a combatant whose numbers depend on its level.

use std::collections::BTreeMap;

use serde_json::Value;

use crate::dice::Number;
use crate::scenario::model::{CombatantDef, to_json};

/// The keys that a growth sheet can give as numbers, beside the stats.
#[rustfmt::skip]
const NUMBER_KEYS: [&str; 8] =
    ["health", "initiative", "armor", "damage", "to_hit", "hit_chance", "crit_chance", "attacks"];

/// One column's filled cells, by level.
type Curve = BTreeMap<u32, String>;

/// Any key that is no number comes from the lowest level that has it.
pub fn hero(rows: &BTreeMap<u32, CombatantDef>) -> serde_json::Result<CombatantDef> {
    let (mut keys, mut curves) = (serde_json::Map::new(), BTreeMap::<_, Curve>::new());
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), String::from);
    for (&level, def) in rows {
        for (stat, amount) in &def.stats {
            curves.entry((true, stat.clone())).or_default().insert(level, amount.0.clone());
        }
        for (key, value) in to_json(def).as_object().into_iter().flatten() {
            if NUMBER_KEYS.contains(&key.as_str()) {
                curves.entry((false, key.clone())).or_default().insert(level, text(value));
            }
            keys.entry(key).or_insert(value.clone());
        }
    }
    let mut keys = Value::Object(keys);
    for ((is_stat, key), curve) in curves {
        let table = if is_stat { &mut keys["stats"] } else { &mut keys };
        table[key] = formula(&curve, is_stat).into();
    }
    let [level, max_level] = [rows.keys().next(), rows.keys().last()].map(|it| it.map(Into::into));
    Ok(CombatantDef { level, max_level, ..serde_json::from_value(keys)? })
}

fn formula(curve: &Curve, is_stat: bool) -> String {
    // A chance is counted in percent, whereas in a stat 95% is 0.95.
    let without_sign = |text: &String| {
        let percent = text.strip_suffix('%').and_then(Number::parse);
        percent.map_or(text.clone(), |it| if is_stat { it / 100.into() } else { it }.to_string())
    };
    let curve: Curve = curve.iter().map(|(level, text)| (*level, without_sign(text))).collect();
    let is_whole = curve.values().all(|text| !text.contains('.'));
    let last = curve.keys().last().copied().unwrap_or(1);
    let values: Vec<_> = (1..=last).map(|level| value_at(&curve, level, is_whole)).collect();
    if values.iter().all(|value| *value == values[0]) {
        return values[0].clone();
    }
    format!("at(level, {})", values.join(", "))
}

/// Numbers are interpolated. Dice and formulas hold until the next row, and the first row also
/// holds for the levels below it.
fn value_at(curve: &Curve, level: u32, is_whole: bool) -> String {
    let (below, above) = (curve.range(..=level).next_back(), curve.range(level..).next());
    let between = || {
        let ((&from, low), (&to, high)) = below.zip(above).filter(|(a, b)| a.0 < b.0)?;
        let (low, high) = (Number::parse(low)?, Number::parse(high)?);
        let value = low + (high - low) * Number::ratio((level - from).into(), (to - from).into());
        let rounded = Number::ratio((value * 10_000.into()).round().into(), 10_000);
        Some(if is_whole { value.floor().to_string() } else { rounded.to_string() })
    };
    between().or(below.or(above).map(|(_, text)| text.clone())).unwrap_or_default()
}

//! Finds the stats that a formula or a scenario refers to.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::dice::formula::Formula;
use crate::dice::notation::{Name, parse_condition, parse_number};
use crate::scenario::model::{name_key, to_json};
use crate::scenario::{Scenario, action_stats};

/// The scenario keys whose values are plain text. Any other string is a formula or a stat's name.
#[rustfmt::skip]
const TEXT_KEYS: &[&str] = &[
    "name", "names", "bestiary", "order", "from", "team", "at_zero", "type", "target", "resist", "immune",
    "vulnerable", "notes", "element", "free", "success", "kind", "ends", "until", "on", "tags", "trigger",
    "of", "by", "condition", "to", "who", "breaks_on", "arrives", "ties", "together", "class", "sheet", "words",
    "among", "timing", "effect_timing", "rounding", "persist", "renews", "sheets", "encounters",
];

/// The stats that a formula uses, in lower case; none if the text is not a formula.
pub fn in_formula(text: &str) -> Vec<String> {
    let text = &action_stats::zeroed(text);
    let formula = parse_number(text).or_else(|_| parse_condition(text));
    formula.map(|formula| stats_in(&formula)).unwrap_or_default()
}

fn stats_in(formula: &Formula<Name>) -> Vec<String> {
    let stats = formula.names().into_iter().flat_map(|name| match name {
        Name::Stat(_, stat) | Name::Team { stat, .. } | Name::EventIs(stat) => {
            vec![name_key(stat)]
        }
        Name::Total(_, each) => stats_in(each),
        Name::Has(..)
        | Name::Takes(..)
        | Name::Is(..)
        | Name::EventAmount
        | Name::EventRoll
        | Name::EventMargin => vec![],
    });
    stats.collect()
}

/// The stats that formulas, saves, `spend` and effects use, and `armor` if anyone rolls to hit.
pub fn in_scenario(scenario: &Scenario) -> BTreeSet<String> {
    let mut found = BTreeSet::new();
    collect("", &to_json(scenario), &mut found);
    found
}

fn collect(key: &str, value: &Value, found: &mut BTreeSet<String>) {
    if key == "to_hit" {
        found.insert("armor".into());
    }
    match value {
        _ if TEXT_KEYS.contains(&key) && !(key == "target" && value.is_object()) => {}
        Value::String(text) => found.extend(in_formula(text)),
        Value::Array(items) => items.iter().for_each(|item| collect(key, item, found)),
        // These tables' keys are the user's own names, which may match one of our keys.
        Value::Object(stats) if ["stats", "spend", "gain", "refill", "formulas"].contains(&key) => {
            found.extend(stats.keys().filter(|_| key == "spend").map(|stat| name_key(stat)));
            stats.values().for_each(|amount| collect("", amount, found));
        }
        Value::Object(table) => table.iter().for_each(|(key, inner)| collect(key, inner, found)),
        _ => {}
    }
}

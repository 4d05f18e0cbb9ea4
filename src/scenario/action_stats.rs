//! Writes an action's own stats into its formulas, in place of `action.power` and the like.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use regex_lite::{Captures, Regex};
use serde_json::Value;

use super::error::{ErrorKind, FieldPath, Result};
use super::model::{Action, Amount, Scenario, Stats, look_up, name_key, to_json};
use super::roster::combatant_field;
use crate::dice::notation::{MAX_CHARACTERS, MAX_NESTING, substitute_names};

type Formulas = BTreeMap<String, Amount>;

/// A stat's name is a run of letters, digits and underscores, in any alphabet.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?i)\baction\.([\w\u{c0}-\u{1fff}\u{3040}-\u{d7af}]+)").expect("it is valid")
});

/// The names of the action's stats that a text reads directly.
pub fn read_by(text: &str) -> impl Iterator<Item = String> {
    REFERENCE.captures_iter(text).map(|found| name_key(&found[1]))
}

/// The text with 0 for each of them, so that it can be parsed without an action.
pub fn zeroed(text: &str) -> String {
    REFERENCE.replace_all(text, "0").into()
}

impl Scenario {
    /// The action's stats that `json` reads, directly or through named formulas.
    pub fn action_stats_read_by(&self, json: &Value) -> Vec<String> {
        let named = self.formulas_used_by(json).into_values().flat_map(|it| read_by(&it.0));
        named.chain(read_by(&json.to_string())).collect()
    }

    pub(super) fn write_out_action_stats(&mut self) -> Result<()> {
        let reads_stats = |it: &Amount| !self.action_stats_read_by(&to_json(it)).is_empty();
        let mut shared = Formulas::new();
        if self.formulas.values().any(|it| REFERENCE.is_match(&it.0)) {
            shared.extend(self.formulas.clone().into_iter().filter(|(_, it)| reads_stats(it)));
        }
        let combatants = self.combatants.iter_mut().enumerate();
        let own = combatants.map(|(index, def)| (combatant_field(index, def), &mut def.actions));
        let granted = self.conditions.iter_mut();
        let granted =
            granted.map(|(name, it)| (FieldPath::root("conditions").key(name), &mut it.actions));
        for (owner, actions) in own.chain(granted) {
            for (index, action) in actions.iter_mut().enumerate() {
                if !action.stats.is_empty() {
                    let field = owner.key("actions").item(index, Some(&action.name));
                    write_out(action, &shared, &field)?;
                }
            }
        }
        Ok(())
    }
}

fn write_out(action: &mut Action, shared: &Formulas, field: &FieldPath) -> Result<()> {
    let stats = std::mem::take(&mut action.stats);
    let mut keys = to_json(action);
    for (key, value) in keys.as_object_mut().into_iter().flatten() {
        replace_in(key, value, &stats, shared).map_err(|kind| field.key(key).error(kind))?;
    }
    *action = serde_json::from_value(keys).map_err(|error| field.error(error.into()))?;
    Ok(())
}

fn replace_in(
    key: &str,
    value: &mut Value,
    stats: &Stats,
    shared: &Formulas,
) -> Result<(), ErrorKind> {
    match value {
        // A named formula may be called like a damage type.
        _ if ["name", "type", "tags", "condition", "kind", "stat"].contains(&key) => {}
        Value::String(text) => *text = with_stats(&expand(text, shared, 0)?, stats)?,
        Value::Array(items) => {
            items.iter_mut().try_for_each(|item| replace_in(key, item, stats, shared))?
        }
        Value::Object(table) => {
            table.iter_mut().try_for_each(|(key, inner)| replace_in(key, inner, stats, shared))?
        }
        _ => {}
    }
    Ok(())
}

/// Writes out the named formulas that read an action's stats.
fn expand(text: &str, shared: &Formulas, depth: usize) -> Result<String, ErrorKind> {
    let meaning = |name: &str| {
        look_up(shared, name).map(|(_, formula)| expand(&formula.0, shared, depth + 1)).transpose()
    };
    let too_long = ErrorKind::Limit("64 levels, or 10,000 characters, in a formula");
    if depth > MAX_NESTING {
        return Err(too_long);
    }
    let expanded = substitute_names(text, |_| false, meaning)?;
    if expanded.len() > MAX_CHARACTERS * 4 { Err(too_long) } else { Ok(expanded) }
}

fn with_stats(text: &str, stats: &Stats) -> Result<String, ErrorKind> {
    if let Some(name) = read_by(text).find(|name| look_up(stats, name).is_none()) {
        return Err(ErrorKind::unknown("stat of this action", &name, stats.keys()));
    }
    let value = |found: &Captures| {
        let value = look_up(stats, &found[1]).map_or("", |(_, value)| &value.0);
        match value.strip_suffix('%') {
            _ if found[0] == *text.trim() || value.bytes().all(|it| it.is_ascii_digit()) => {
                value.into()
            }
            Some(percent) => format!("({percent} / 100)"),
            None => format!("({value})"),
        }
    };
    Ok(REFERENCE.replace_all(text, value).into())
}

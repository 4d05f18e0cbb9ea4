//! Removes what a combatant's level has not reached yet.

use serde_json::Value;

use super::error::{ErrorKind, FieldPath, Result};
use super::model::{Amount, CombatantDef, Scenario, look_up, to_json};
use super::numbers::constant_integer;
use super::roster::combatant_field;

/// Tables whose keys are the user's own words, so that `at_level` there is just a name.
const USER_TABLES: [&str; 7] =
    ["stats", "refill", "renews", "spend", "gain", "resist", "vulnerable"];

/// Makes `level` a stat like any other, for formulas and `--set`.
pub fn move_level_to_stats(def: &mut CombatantDef) {
    if let Some(level) = def.level.take() {
        def.stats.retain(|name, _| !name.eq_ignore_ascii_case("level"));
        def.stats.insert("level".into(), level);
    }
}

/// Removes each action, rider, effect, tag and note whose `at_level` is above its owner's level.
pub fn apply_levels(scenario: &mut Scenario) -> Result<()> {
    let Scenario { combatants, formulas, .. } = scenario;
    for (index, def) in combatants.iter_mut().enumerate() {
        let field = combatant_field(index, def);
        let number = |amount: &Amount, key| {
            let amount = look_up(formulas, &amount.0).map_or(amount, |(_, formula)| formula);
            constant_integer(amount, &field.key(key))
        };
        let level = || match def.level() {
            Some(level) => number(level, "level"),
            None => field.key("level").fail(ErrorKind::Missing("level = 5")),
        };
        if let Some(max) = &def.max_level {
            let (max, level) = (number(max, "max_level")?, level()?);
            if !(1..=max).contains(&level) {
                return field.key("level").fail(ErrorKind::Level { level, max });
            }
        }
        let json_error = |error: serde_json::Error| field.error(error.into());
        let is_too_high = |at_level| {
            let at_level = serde_json::from_value(at_level).map_err(json_error)?;
            Ok(number(&at_level, "at_level")? > level()?)
        };
        let mut json = to_json(def);
        if filter_by_level(&mut json, &is_too_high)? {
            *def = serde_json::from_value(json).map_err(json_error)?;
        }
    }
    let mut ownerless = to_json(&(&scenario.rules, &scenario.conditions));
    if filter_by_level(&mut ownerless, &|_| Ok(false))? {
        return FieldPath::root("conditions")
            .invalid("at_level needs an owner; write it where a combatant names this");
    }
    Ok(())
}

/// Removes the tables whose `at_level` is too high, and that key from the others. Returns whether
/// there was any `at_level`.
fn filter_by_level(value: &mut Value, is_too_high: &dyn Fn(Value) -> Result<bool>) -> Result<bool> {
    let mut found = false;
    match value {
        Value::Object(table) => {
            if let Some(at_level) = table.shift_remove("at_level") {
                if is_too_high(at_level)? {
                    *value = Value::Null;
                    return Ok(true);
                }
                found = true;
            }
            for (key, inner) in table.iter_mut() {
                if !USER_TABLES.contains(&key.as_str()) {
                    found |= filter_by_level(inner, is_too_high)?;
                }
            }
            table.retain(|_, inner| !inner.is_null());
        }
        Value::Array(items) => {
            for item in items.iter_mut() {
                found |= filter_by_level(item, is_too_high)?;
            }
            items.retain(|item| !item.is_null());
        }
        _ => {}
    }
    Ok(found)
}

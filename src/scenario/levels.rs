//! Levels: a combatant has only what its level has reached.

use serde_json::Value;

use super::Scenario;
use super::compile::whole_number;
use super::model::{CombatantDef, challenge_number, look_up, written};
use super::problem::{Fault, Field, Problem};
use super::shapes::Amount;

impl CombatantDef {
    pub fn level(&self) -> Option<&Amount> {
        self.level.as_ref().or(look_up(&self.stats, "level").map(|it| it.1))
    }

    pub fn notes(&self) -> Vec<&str> {
        self.notes.iter().map(|note| note.name()).collect()
    }

    /// A note may go on after a colon with the whole text, which is for the referee.
    pub fn left_out(&self) -> Vec<&str> {
        self.notes().into_iter().map(|note| note.split_once(": ").map_or(note, |it| it.0)).collect()
    }

    /// Its challenge rating; 0 if it has none.
    pub fn rating(&self) -> f64 {
        self.challenge.as_deref().and_then(challenge_number).unwrap_or_default()
    }

    /// Of a bestiary's: it is no class, and is neither scenery nor only summoned.
    pub fn can_be_met(&self) -> bool {
        self.class.is_none() && self.scenery != Some(true) && self.arrives.is_none()
    }

    /// From here on it is a stat like any other, for formulas and `--set`.
    pub(super) fn put_level_among_stats(&mut self) {
        if let Some(level) = self.level.take() {
            self.stats.retain(|name, _| !name.eq_ignore_ascii_case("level"));
            self.stats.insert("level".into(), level);
        }
    }
}

impl Scenario {
    /// Takes away each action, rider, effect, tag and note whose `at_level` is above its owner's level.
    pub(super) fn keep_to_levels(&mut self) -> Result<(), Problem> {
        let Self { combatants, formulas, .. } = self;
        for (at, entry) in combatants.iter_mut().enumerate() {
            let field = Field::default().key("combatants").item(at, Some(&entry.name));
            let number = |amount: &Amount, key| {
                whole_number(
                    look_up(formulas, &amount.0).map_or(amount, |it| it.1),
                    &field.key(key),
                )
            };
            let level = || {
                let missing = field.key("level").has(Fault::Missing("level = 5"));
                number(entry.level().ok_or(missing)?, "level")
            };
            if let Some(most) = &entry.max_level {
                let most = number(most, "max_level")?;
                if !(1..=most).contains(&level()?) {
                    return field.key("level").fails(Fault::Level { level: level()?, most });
                }
            }
            let mut keys = written(entry);
            if take_away(&mut keys, &|at_level| Ok(number(at_level, "at_level")? > level()?))? {
                *entry = serde_json::from_value(keys).unwrap_or_else(|_| entry.clone());
            }
        }
        let mut shared = written(&(&self.rules, &self.conditions));
        let misplaced =
            Fault::Misplaced("at_level needs an owner; write it where a combatant names this");
        take_away(&mut shared, &|_| Field::default().key("conditions").fails(misplaced.clone()))
            .map(drop)
    }
}

type IsTooHigh<'a> = &'a dyn Fn(&Amount) -> Result<bool, Problem>;

/// Also takes the key off what stays. Returns whether it found any.
fn take_away(value: &mut Value, is_too_high: IsTooHigh) -> Result<bool, Problem> {
    let mut has_found = false;
    match value {
        Value::Object(table) => {
            if let Some(at_level) = table.shift_remove("at_level") {
                let at_level = serde_json::from_value(at_level).unwrap_or(Amount(String::new()));
                if is_too_high(&at_level)? {
                    *value = Value::Null;
                    return Ok(true);
                }
                has_found = true;
            }
            // The keys of these are users' words, and may be spelled like ours.
            let is_ours = |key: &str| {
                !["stats", "refill", "renews", "spend", "gain", "resist", "vulnerable"]
                    .contains(&key)
            };
            for (_, inner) in table.iter_mut().filter(|it| is_ours(it.0)) {
                has_found |= take_away(inner, is_too_high)?;
            }
            table.retain(|_, inner| !inner.is_null());
        }
        Value::Array(items) => {
            for item in items.iter_mut() {
                has_found |= take_away(item, is_too_high)?;
            }
            items.retain(|item| !item.is_null());
        }
        _ => {}
    }
    Ok(has_found)
}

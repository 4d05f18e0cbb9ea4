//! The model as plain data, and its names.

use std::collections::BTreeMap;

use serde::Serialize;
use serde_json::Value;

use crate::terms::Reaction;

/// Letter case and the spaces around a name never matter.
pub fn is_same_name(one: &str, other: &str) -> bool {
    // Most differ at once.
    if let ([a @ b'!'..=b'~', ..], [b @ b'!'..=b'~', ..]) = (one.as_bytes(), other.as_bytes())
        && !a.eq_ignore_ascii_case(b)
    {
        return false;
    }
    let (one, other) = (one.trim(), other.trim());
    match one.is_ascii() && other.is_ascii() {
        true => one.eq_ignore_ascii_case(other),
        false => one.to_lowercase() == other.to_lowercase(),
    }
}

/// One of a scenario's named things, in any letter case.
pub fn look_up<'a, T>(named: &'a BTreeMap<String, T>, name: &str) -> Option<(&'a String, &'a T)> {
    named.get_key_value(name).or_else(|| named.iter().find(|(key, _)| is_same_name(key, name)))
}

/// Any part of the model as plain data, without the keys that say nothing.
pub fn written(part: &impl Serialize) -> Value {
    fn prune(value: &mut Value) {
        match value {
            Value::Array(items) => items.iter_mut().for_each(prune),
            Value::Object(table) => table.retain(|key, value| {
                prune(value);
                // An empty reaction is one that does nothing; a missing one is the usual one.
                let empty_table = value.as_object().is_some_and(|it| it.is_empty())
                    && key.parse::<Reaction>().is_err();
                !(value.is_null() || empty_table || value.as_array().is_some_and(Vec::is_empty))
            }),
            _ => {}
        }
    }
    let mut value = serde_json::to_value(part).unwrap_or_default();
    prune(&mut value);
    value
}

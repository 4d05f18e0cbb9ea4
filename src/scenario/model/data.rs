//! Helpers for any part of the model: finding names, converting to JSON, and overlaying.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::terms::Reaction;

/// Ignores letter case and surrounding spaces.
pub fn is_same_name(a: &str, b: &str) -> bool {
    // Most names differ in their first character.
    if let ([a @ b'!'..=b'~', ..], [b @ b'!'..=b'~', ..]) = (a.as_bytes(), b.as_bytes())
        && !a.eq_ignore_ascii_case(b)
    {
        return false;
    }
    let (a, b) = (a.trim(), b.trim());
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        a.to_lowercase() == b.to_lowercase()
    }
}

/// Finds a name in any letter case, preferring an exact match.
pub fn look_up<'a, T>(named: &'a BTreeMap<String, T>, name: &str) -> Option<(&'a String, &'a T)> {
    named.get_key_value(name).or_else(|| named.iter().find(|(key, _)| is_same_name(key, name)))
}

/// Any part of the model as JSON, without null and empty values.
pub fn to_json(part: &impl Serialize) -> Value {
    let mut value = serde_json::to_value(part).expect("every map of the model has string keys");
    prune(&mut value);
    value
}

/// `base` with each key that `overrides` sets replaced. An empty list counts as set.
pub fn overlay<T: Serialize + DeserializeOwned>(base: &T, overrides: &T) -> serde_json::Result<T> {
    let mut merged = to_json(base);
    if let Value::Object(table) = serde_json::to_value(overrides)? {
        for (key, value) in table {
            if !value.is_null() && value != "" && value != json!({}) {
                merged[key] = to_json(&value);
            }
        }
    }
    serde_json::from_value(merged)
}

fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(table) => table.retain(|key, value| {
            prune(value);
            match value {
                Value::Null => false,
                Value::Array(items) => !items.is_empty(),
                // An empty reaction does nothing, whereas a missing one gets the default.
                Value::Object(inner) => !inner.is_empty() || key.parse::<Reaction>().is_ok(),
                _ => true,
            }
        }),
        _ => {}
    }
}

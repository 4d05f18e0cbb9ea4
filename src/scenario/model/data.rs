//! Helpers for any part of the model: finding names, converting to JSON, and overlaying.

use std::collections::BTreeMap;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use unicode_normalization::UnicodeNormalization;

use crate::terms::Reaction;

/// What is left of a name without its letter case, surrounding spaces and Unicode normal form.
pub fn name_key(name: &str) -> String {
    let lower = name.trim().to_lowercase();
    if lower.is_ascii() { lower } else { lower.nfc().collect() }
}

/// Whether two names have the same `name_key`.
pub fn is_same_name(a: &str, b: &str) -> bool {
    // Most names differ in their first character, and no accent can make two such letters equal.
    if let ([a @ b'!'..=b'~', ..], [b @ b'!'..=b'~', ..]) = (a.as_bytes(), b.as_bytes())
        && !a.eq_ignore_ascii_case(b)
    {
        return false;
    }
    let (a, b) = (a.trim(), b.trim());
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        name_key(a) == name_key(b)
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

/// An empty table turns these rules on with their defaults, and makes a reaction do nothing.
fn means_something_empty(key: &str) -> bool {
    ["chaos", "concentration"].contains(&key) || key.parse::<Reaction>().is_ok()
}

fn prune(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(prune),
        Value::Object(table) => table.retain(|key, value| {
            prune(value);
            match value {
                Value::Null => false,
                Value::Array(items) => !items.is_empty(),
                Value::Object(inner) => !inner.is_empty() || means_something_empty(key),
                _ => true,
            }
        }),
        _ => {}
    }
}

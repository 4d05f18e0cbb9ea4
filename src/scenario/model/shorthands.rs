//! Deserializers for keys that have a short form.

use std::collections::BTreeMap;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer};

use super::values::{Amount, OneOrMany, TextOr};
use crate::terms::Renews;

/// A bare name is short for a table that has nothing but that name.
pub fn name_or_table<'de, D, T>(deserializer: D) -> Result<OneOrMany<T>, D::Error>
where
    D: Deserializer<'de>,
    T: Deserialize<'de> + From<String>,
{
    Ok(OneOrMany::<TextOr<T>>::deserialize(deserializer)?.map(|item| match item {
        TextOr::Text(name) => name.into(),
        TextOr::Table(table) => table,
    }))
}

/// The key in `renews` that stands for all stats not named there.
pub const EVERY_STAT: &str = "*";

/// A single word is short for that word under `EVERY_STAT`.
pub fn renews_by_stat<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<BTreeMap<String, Renews>, D::Error> {
    match TextOr::deserialize(deserializer)? {
        TextOr::Table(table) => Ok(table),
        TextOr::Text(word) => {
            let renews = Renews::deserialize(word.into_deserializer())?;
            Ok([(EVERY_STAT.into(), renews)].into())
        }
    }
}

/// Accepts a number as well as a string.
pub fn as_text<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<String>, D::Error> {
    Ok(Option::<Amount>::deserialize(deserializer)?.map(|amount| amount.0))
}

//! Names in other languages. They are for display only.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::values::TextOr;

/// Keyed by language, then by the name as the scenario writes it.
pub type Translations = BTreeMap<String, BTreeMap<String, TextOr<Forms>>>;

/// A name with the forms that its language needs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Forms {
    pub name: String,
    /// Whose: "инициатива Паладина".
    pub genitive: Option<String>,
    /// On whom: "на Паладина".
    pub accusative: Option<String>,
    pub gender: Option<Gender>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Gender {
    Masculine,
    Feminine,
    Neuter,
}

impl Forms {
    pub fn uninflected(name: &str) -> Self {
        Self { name: name.into(), genitive: None, accusative: None, gender: None }
    }
}

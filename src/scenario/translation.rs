//! Names in other languages. They are for display only.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::Scenario;
use super::shapes::TextOr;

/// By language, then by the name as the scenario writes it.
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

impl Scenario {
    pub fn translation(&self, language: &str, name: &str) -> Option<Forms> {
        Some(match self.names.get(language)?.get(name)? {
            TextOr::Text(name) => Forms::bare(name),
            TextOr::Table(forms) => forms.clone(),
        })
    }

    /// Each with its genitive, which Russian has after a number.
    pub fn translations_of<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a str> {
        let forms = self.names.values().filter_map(move |names| names.get(name));
        forms
            .flat_map(|forms| match forms {
                TextOr::Text(name) => [Some(name), None],
                TextOr::Table(forms) => [Some(&forms.name), forms.genitive.as_ref()],
            })
            .flatten()
            .map(String::as_str)
    }
}

impl Forms {
    pub fn bare(name: &str) -> Self {
        Self { name: name.into(), genitive: None, accusative: None, gender: None }
    }
}

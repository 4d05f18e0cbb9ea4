//! Copies named formulas, actions and conditions from libraries and bestiaries into a scenario.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::error::{FieldPath, Result};
use super::model::{Amount, OneOrMany, Scenario, name_key, overlay, to_json};

fn add_missing<T: Clone>(own: &mut BTreeMap<String, T>, other: &BTreeMap<String, T>) {
    let taken: HashSet<_> = own.keys().map(|name| name_key(name)).collect();
    let missing = other.iter().filter(|(name, _)| !taken.contains(&name_key(name)));
    own.extend(missing.map(|(name, item)| (name.clone(), item.clone())));
}

fn conflicts<T: PartialEq>(own: &BTreeMap<String, T>, other: &BTreeMap<String, T>) -> Vec<String> {
    let differs = |name: &&String| own.get(*name).is_some_and(|item| *item != other[*name]);
    other.keys().filter(differs).cloned().collect()
}

impl Scenario {
    /// The names of the formulas, actions and conditions that both have, and define differently.
    pub fn conflicting_names(&self, other: &Self) -> Vec<String> {
        let mut names = conflicts(&self.formulas, &other.formulas);
        names.extend(conflicts(&self.actions, &other.actions));
        names.extend(conflicts(&self.conditions, &other.conditions));
        names
    }

    /// Whether it has the definition that `other` has for `name`.
    pub fn has_same_definition(&self, other: &Self, name: &str) -> bool {
        self.formulas.get(name) == other.formulas.get(name)
            && other.actions.get(name).is_none_or(|action| self.actions.get(name) == Some(action))
            && other.conditions.get(name).is_none_or(|it| self.conditions.get(name) == Some(it))
    }

    /// Adds the definitions of `other` whose names are not taken yet.
    pub fn import_definitions(&mut self, other: &Self) {
        add_missing(&mut self.formulas, &other.formulas);
        add_missing(&mut self.actions, &other.actions);
        add_missing(&mut self.conditions, &other.conditions);
        add_missing(&mut self.options, &other.options);
        let words: IndexSet<_> = self.words.iter().chain(other.words.iter()).cloned().collect();
        self.words = OneOrMany::List(words.into_iter().collect());
    }

    pub fn import_translations(&mut self, other: &Self) {
        for (language, names) in &other.names {
            add_missing(self.names.entry(language.clone()).or_default(), names);
        }
    }

    /// Adds a library's definitions, translations, shared stats, defaults and encounters, but not its
    /// creatures.
    pub fn import_library(&mut self, library: &Self) -> Result<()> {
        self.import_definitions(library);
        self.import_translations(library);
        add_missing(&mut self.battle.stats, &library.battle.stats);
        add_missing(&mut self.battle.renews, &library.battle.renews);
        add_missing(&mut self.teams, &library.teams);
        let (own, other) = (&mut self.defaults, &library.defaults);
        own.combatant = own.combatant.take().or(other.combatant.clone());
        own.action = own.action.take().or(other.action.clone());
        self.encounters.extend_from_slice(&library.encounters);
        let mut reactions = library.rules.reactions.clone();
        reactions.append(&mut self.rules.reactions);
        let rules = overlay(&library.rules, &self.rules);
        self.rules = rules.map_err(|error| FieldPath::root("rules").error(error.into()))?;
        self.rules.reactions = reactions;
        Ok(())
    }

    /// The named formulas that `json` refers to, directly or through each other.
    pub fn formulas_used_by(&self, json: &Value) -> BTreeMap<&String, &Amount> {
        let formulas = by_lowercase_name(&self.formulas);
        let (mut found, mut pending) = (BTreeMap::new(), vec![json.to_string()]);
        while let Some(text) = pending.pop() {
            let text = name_key(&text);
            for &(name, formula) in identifiers(&text).filter_map(|word| formulas.get(word)) {
                if found.insert(name, formula).is_none() {
                    pending.push(formula.0.clone());
                }
            }
        }
        found
    }

    /// A scenario with only the formulas, actions, conditions and translations that `json` refers
    /// to, directly or through each other.
    pub fn definitions_used_by(&self, json: Value) -> Self {
        let formulas = by_lowercase_name(&self.formulas);
        let actions = by_lowercase_name(&self.actions);
        let conditions = by_lowercase_name(&self.conditions);
        let (mut used, mut seen_texts) = (Self::default(), HashSet::new());
        let mut pending = vec![(String::new(), json)];
        while let Some((key, value)) = pending.pop() {
            match value {
                _ if ["text", "notes", "source", "kind"].contains(&key.as_str()) => {}
                Value::Object(table) => pending.extend(table),
                Value::Array(items) => {
                    pending.extend(items.into_iter().map(|item| (key.clone(), item)))
                }
                Value::String(text) => {
                    let text = name_key(&text);
                    if key == "from" {
                        pending.extend(copy_once(&actions, &text, &mut used.actions));
                    }
                    for quoted in text.split(['"', '\'']) {
                        pending.extend(copy_once(&conditions, quoted, &mut used.conditions));
                    }
                    for word in identifiers(&text).filter(|_| key != "name") {
                        pending.extend(copy_once(&formulas, word, &mut used.formulas));
                    }
                    seen_texts.insert(text);
                }
                _ => {}
            }
        }
        if !used.formulas.is_empty()
            || !used.actions.is_empty()
            || !used.conditions.is_empty()
            || seen_texts.iter().any(|text| text.contains("event.is"))
        {
            used.words = self.words.clone();
        }
        let is_seen = |name: &str| seen_texts.contains(&name_key(name));
        for (language, names) in &self.names {
            for (name, forms) in names.iter().filter(|(name, _)| is_seen(name)) {
                used.names.entry(language.clone()).or_default().insert(name.clone(), forms.clone());
            }
        }
        used
    }
}

type NameIndex<'a, T> = HashMap<String, (&'a String, &'a T)>;

fn by_lowercase_name<T>(named: &BTreeMap<String, T>) -> NameIndex<'_, T> {
    named.iter().map(|(name, item)| (name_key(name), (name, item))).collect()
}

fn identifiers(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_')
}

/// Copies a definition. The first time, returns it as JSON under an empty key, to be searched.
fn copy_once<T: Clone + Serialize>(
    from: &NameIndex<T>,
    name: &str,
    into: &mut BTreeMap<String, T>,
) -> Option<(String, Value)> {
    let &(name, item) = from.get(name)?;
    into.insert(name.clone(), item.clone()).is_none().then(|| (String::new(), to_json(item)))
}

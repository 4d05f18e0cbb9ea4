//! `--set Troll.health=300`: changing one value of a scenario from outside.

use std::fmt;
use std::str::FromStr;

use serde_json::{Value, json};

use super::model::{Entry, written};
use super::problem::{Field, Suggestion};
use super::{Scenario, member_names};

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    pub path: String,
    pub value: String,
}

#[derive(Debug, thiserror::Error)]
pub enum SettingError {
    #[error("write it like Troll.health=300 or rules.max_turns=50")]
    Form,
    #[error("there is no combatant or team \"{0}\"; {1}")]
    Owner(String, Suggestion),
    #[error("there is no \"{0}\" there; {1}")]
    Key(String, Suggestion),
    #[error(transparent)]
    Value(#[from] serde_json::Error),
}

impl FromStr for Setting {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let (path, value) = text.split_once('=').ok_or(SettingError::Form)?;
        let (path, value) = (path.trim().to_owned(), value.trim().to_owned());
        if path.is_empty() || value.is_empty() {
            Err(SettingError::Form)
        } else {
            Ok(Self { path, value })
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.path, self.value)
    }
}

/// What follows `name.` at the head of a path, in any letter case.
fn after<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let name = name.trim().to_lowercase();
    let mut dots = path.match_indices('.').map(|(at, _)| at);
    dots.find(|at| path[..*at].trim().trim_matches('"').to_lowercase() == name)
        .map(|at| &path[at + 1..])
}

/// The key that a short word of the table stands for.
pub fn spelled_out(key: &str) -> &str {
    match key.to_lowercase().as_str() {
        "hp" => "health",
        "ac" => "armor",
        "init" => "initiative",
        "side" => "team",
        _ => key,
    }
}

impl Setting {
    pub fn apply(&self, scenario: &mut Scenario) -> Result<(), SettingError> {
        if self.path == "name" {
            scenario.name = Some(self.value.clone());
            return Ok(());
        }
        if let Some(rest) = after(&self.path, "rules") {
            let mut rules = written(&scenario.rules);
            self.put(&mut rules, rest)?;
            scenario.rules = serde_json::from_value(rules)?;
            return Ok(());
        }
        self.single_out(scenario);
        let by_name =
            scenario.combatants.iter().any(|entry| after(&self.path, &entry.name).is_some());
        let mut found = false;
        for entry in &mut scenario.combatants {
            let owner = if by_name { Some(&entry.name) } else { entry.team.as_ref() };
            if let Some(rest) = owner.and_then(|owner| after(&self.path, owner)) {
                self.apply_to(entry, rest)?;
                found = true;
            }
        }
        if found {
            return Ok(());
        }
        let (owner, _) = self.path.split_once('.').ok_or(SettingError::Form)?;
        let known = scenario.combatants.iter().map(|entry| entry.name.as_str()).chain(["rules"]);
        Err(SettingError::Owner(owner.into(), Suggestion::of(owner, known)))
    }

    /// To change "Goblin 2" alone, its group becomes an entry for each.
    fn single_out(&self, scenario: &mut Scenario) {
        let group = scenario.combatants.iter().enumerate().find_map(|(at, entry)| {
            let names =
                member_names(entry, &Field::default()).ok().filter(|names| names.len() > 1)?;
            names.iter().any(|name| after(&self.path, name).is_some()).then_some((at, names))
        });
        if let Some((at, names)) = group {
            let entry = Entry { count: None, ..scenario.combatants[at].clone() };
            scenario
                .combatants
                .splice(at..=at, names.into_iter().map(|name| Entry { name, ..entry.clone() }));
        }
    }

    pub fn apply_to(&self, entry: &mut Entry, path: &str) -> Result<(), SettingError> {
        let mut table = written(entry);
        if entry.actions.len() == 1 {
            table["actions"] = written(&&*entry.actions);
        }
        let stat = entry.stats.keys().find(|stat| stat.to_lowercase() == path.to_lowercase());
        let path = match stat {
            Some(stat) => format!("stats.{stat}"),
            None if entry.actions.iter().any(|action| after(path, &action.name).is_some()) => {
                format!("actions.{path}")
            }
            // The keys of "Attack" are the combatant's own.
            None => spelled_out(after(path, "attack").unwrap_or(path)).into(),
        };
        let (key, keys) = (path.split('.').next().unwrap_or_default(), json!(Entry::default()));
        if keys.get(key.to_lowercase()).is_none() {
            let keys = keys.as_object().into_iter().flat_map(|keys| keys.keys());
            let known = entry
                .stats
                .keys()
                .chain(entry.actions.iter().map(|action| &action.name))
                .chain(keys);
            let known: Vec<_> = known.map(String::as_str).collect();
            return Err(SettingError::Key(key.into(), Suggestion::of(key, known)));
        }
        self.put(&mut table, &path)?;
        *entry = serde_json::from_value(table)?;
        Ok(())
    }

    fn put(&self, place: &mut Value, path: &str) -> Result<(), SettingError> {
        if path.matches('.').count() > 16 {
            return Err(SettingError::Form);
        }
        let (key, rest) =
            path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
        let (inner, rest) = if let Value::Array(items) = place {
            let names: Vec<_> =
                items.iter().map(|item| item["name"].as_str().unwrap_or_default()).collect();
            let named = names
                .iter()
                .enumerate()
                .find_map(|(at, name)| Some((at, Some(after(path, name)?))));
            let numbered = key.parse::<usize>().ok().filter(|at| (1..=items.len()).contains(at));
            let Some((at, rest)) = named.or(numbered.map(|number| (number - 1, rest))) else {
                let numbers: Vec<_> = (1..=items.len()).map(|number| number.to_string()).collect();
                let known = names
                    .into_iter()
                    .filter(|name| !name.is_empty())
                    .chain(numbers.iter().map(String::as_str));
                return Err(SettingError::Key(key.into(), Suggestion::of(key, known)));
            };
            (&mut items[at], rest)
        } else {
            if !place.is_object() {
                *place = json!({});
            }
            let key = if place.get(key).is_some() { key.into() } else { key.to_lowercase() };
            (&mut place[key], rest)
        };
        match rest {
            Some(rest) => self.put(inner, rest),
            None => {
                *inner = self.as_data();
                Ok(())
            }
        }
    }

    /// As TOML would read it, but text needs no quotes.
    fn as_data(&self) -> Value {
        let table = toml::from_str::<Value>(&format!("value = {}", self.value));
        table.map_or_else(|_| self.value.as_str().into(), |mut table| table["value"].take())
    }
}

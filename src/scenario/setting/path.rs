//! Follows a dotted path, such as `Fire Breath.save.dc`, through the model as JSON.

use serde_json::{Value, json};

use super::error::SettingError;
use crate::scenario::error::{FieldPath, Suggestion};
use crate::scenario::model::{CombatantDef, is_same_name};

/// Whether a part of a path, which may be in quotes, is this name.
pub fn is_name(part: &str, name: &str) -> bool {
    is_same_name(part, name) || is_same_name(part.trim().trim_matches('"'), name)
}

/// Whether the path is this name, or leads through it.
pub fn starts_with_name(path: &str, name: &str) -> bool {
    is_name(path, name) || strip_name(path, name).is_some()
}

/// The rest of a path that starts with `name.`, in any letter case. The name may contain dots.
pub fn strip_name<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let mut dots = path.match_indices('.').map(|(index, _)| index);
    dots.find(|index| is_name(&path[..*index], name)).map(|index| &path[index + 1..])
}

/// The key that an abbreviation such as `hp` stands for. Any other key is returned unchanged.
pub fn expand_abbreviation(key: &str) -> &str {
    match key.to_lowercase().as_str() {
        "hp" => "health",
        "ac" => "armor",
        "init" => "initiative",
        "side" => "team",
        _ => key,
    }
}

/// Adds the `stats.`, `refill.` or `actions.` that a combatant's path may leave out.
pub fn full_path(def: &CombatantDef, path: &str) -> Result<String, SettingError> {
    let keys = json!(CombatantDef::default());
    let is_key = |path: &str| keys.get(expand_abbreviation(path).to_lowercase()).is_some();
    let actions = || def.actions.iter().map(|action| &action.name);
    if let Some(stat) = def.stats.keys().find(|stat| is_name(path, stat)) {
        return Ok(format!("stats.{stat}"));
    }
    if let Some(stat) = def.refill.keys().find(|stat| is_name(path, stat)) {
        return Ok(format!("refill.{stat}"));
    }
    for action in def.actions.iter() {
        let key = strip_name(path, &action.name).unwrap_or_default();
        if let Some(stat) = action.stats.keys().find(|stat| is_name(key, stat)) {
            return Ok(format!("actions.{}.stats.{stat}", action.name));
        }
    }
    let is_action =
        |name: &String| strip_name(path, name).is_some() || is_name(path, name) && !is_key(path);
    if actions().any(is_action) {
        return Ok(format!("actions.{path}"));
    }
    // The keys of the basic attack are written on the combatant itself.
    let path = expand_abbreviation(strip_name(path, "attack").unwrap_or(path));
    let key = path.split('.').next().unwrap_or_default().trim();
    if keys.get(key.to_lowercase()).is_some() {
        return Ok(path.into());
    }
    if let Some(stat) = def.stats.keys().find(|stat| is_name(key, stat)) {
        return Ok(format!("stats.{stat}{}", &path[path.find('.').unwrap_or(path.len())..]));
    }
    let keys = keys.as_object().into_iter().flat_map(|keys| keys.keys());
    let known = def.all_stats().map(|(_, name, _)| name).chain(actions()).chain(keys);
    let known: Vec<_> = known.map(String::as_str).collect();
    Err(SettingError::UnknownKey(key.into(), Suggestion::new(key, known)))
}

/// The value that a path leads to, and its field. Missing tables are created on the way.
pub fn follow<'a>(
    value: &'a mut Value,
    path: &str,
    field: FieldPath,
) -> Result<(&'a mut Value, FieldPath), SettingError> {
    let (key, rest) = path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
    let (inner, field, rest) = if let Value::Array(items) = value {
        let names: Vec<_> =
            items.iter().map(|item| item["name"].as_str().unwrap_or_default()).collect();
        let named = names.iter().position(|name| starts_with_name(path, name));
        let named = named.map(|index| (index, strip_name(path, names[index])));
        let numbered = key.parse::<usize>().ok().filter(|index| (1..=items.len()).contains(index));
        let Some((index, rest)) = named.or(numbered.map(|number| (number - 1, rest))) else {
            let numbers: Vec<_> = (1..=items.len()).map(|number| number.to_string()).collect();
            let names = names.into_iter().filter(|name| !name.is_empty());
            let known = names.chain(numbers.iter().map(String::as_str));
            return Err(SettingError::UnknownKey(key.into(), Suggestion::new(key, known)));
        };
        (&mut items[index], field.item(index, None), rest)
    } else {
        if !value.is_object() {
            *value = json!({});
        }
        let mut known = value.as_object().into_iter().flat_map(|table| table.keys());
        let key = known.find(|known| is_name(key, known)).cloned().unwrap_or(key.to_lowercase());
        (&mut value[&key], field.key(&key), rest)
    };
    match rest {
        Some(rest) => follow(inner, rest, field),
        None => Ok((inner, field)),
    }
}

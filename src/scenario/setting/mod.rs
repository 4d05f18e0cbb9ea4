//! `--set Troll.health=300`: changing one value of a scenario from outside.

mod fights;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use indexmap::IndexSet;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::PARTY;
use super::model::{CombatantDef, is_same_name, written};
use super::problem::{Field, Suggestion};
use super::{Scenario, defaults, member_names};
use crate::battle::carry_over::Shift;
use crate::dice::formula::Formula;
use crate::dice::notation::{MOST_DECIMALS, read_decimal};

const MOST_KEYS_IN_A_PATH: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    path: String,
    /// `=`, `+=`, `-=` or `*=`.
    sign: &'static str,
    value: String,
    /// `None` for `=`.
    shift: Option<Shift>,
}

/// Of a series: those whom a bare name stands for, beside the travellers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Among {
    AllFights,
    /// Unless it has nobody of that name.
    ThisFight,
    /// This one is won.
    LaterFights,
}

/// A value of some combatants that a setting has changed.
#[derive(Clone, Debug, PartialEq)]
pub struct Named {
    pub members: Vec<String>,
    /// The path named this one combatant, and no group or team.
    pub singly: bool,
    /// From their entry down.
    pub field: Field,
    pub shift: Option<Shift>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum SettingError {
    #[error("write it like Troll.health=300 or rules.max_turns=50")]
    Form,
    #[error("+= and -= take a whole number, and *= a number like 2 or 1.5")]
    Step,
    #[error("there is no combatant or team \"{0}\"; {1}")]
    Owner(String, Suggestion),
    #[error("there is no \"{0}\" there; {1}")]
    Key(String, Suggestion),
    #[error("\"{0}\" is no single value; add one of its keys, as in {0}.damage=5")]
    Table(String),
    #[error("there is no number there to change; give one with =")]
    NothingToShift,
    #[error("{0}")]
    Value(String),
}

impl From<serde_json::Error> for SettingError {
    fn from(error: serde_json::Error) -> Self {
        Self::Value(error.to_string())
    }
}

impl FromStr for Setting {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self, SettingError> {
        let (head, value) = text.split_once('=').ok_or(SettingError::Form)?;
        let relative = ["+=", "-=", "*="].into_iter().find(|sign| head.ends_with(&sign[..1]));
        let sign = relative.unwrap_or("=");
        let (path, value) = (head[..head.len() + 1 - sign.len()].trim(), value.trim());
        if path.is_empty() || value.is_empty() || path.split('.').count() > MOST_KEYS_IN_A_PATH {
            return Err(SettingError::Form);
        }
        let shift = relative.map(|sign| shift(sign, value).ok_or(SettingError::Step));
        Ok(Self { path: path.into(), sign, value: value.into(), shift: shift.transpose()? })
    }
}

fn shift(sign: &str, number: &str) -> Option<Shift> {
    let whole = |text: &str| text.parse::<i32>().ok().map(i64::from);
    match sign {
        "+=" => Some(Shift::Plus(whole(number)?)),
        "-=" => Some(Shift::Plus(-whole(number)?)),
        _ => {
            let (units, decimals) = number.split_once('.').unwrap_or((number, ""));
            let over = 10i32.checked_pow(decimals.len() as u32)?.into();
            Some(Shift::Times { by: whole(&format!("{units}{decimals}"))?, over })
        }
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.path, self.sign, self.value)
    }
}

fn same(one: &str, other: &str) -> bool {
    is_same_name(one, other) || is_same_name(one.trim().trim_matches('"'), other)
}

/// What follows `name.` at the head of a path, in any letter case.
fn after<'a>(path: &'a str, name: &str) -> Option<&'a str> {
    let mut dots = path.match_indices('.').map(|(at, _)| at);
    dots.find(|at| same(&path[..*at], name)).map(|at| &path[at + 1..])
}

/// "Goblin", of "Goblin 2".
fn group_of(name: &str) -> Option<&str> {
    name.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()).map(|it| it.0)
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
    /// To a text, even one that looks like a number or a list.
    pub fn to(path: String, text: &str) -> Self {
        let plain = Self { path, sign: "=", value: text.into(), shift: None };
        match plain.as_data() == text {
            true => plain,
            false => Self { value: toml::Value::from(text).to_string(), ..plain },
        }
    }

    pub fn plus(path: String, more: i64) -> Self {
        let sign = if more < 0 { "-=" } else { "+=" };
        Self { path, sign, value: more.abs().to_string(), shift: Some(Shift::Plus(more)) }
    }

    /// `health=+2` sets 2, though it may have been meant to add. This is the path, and the 2.
    pub fn looks_relative(&self) -> Option<(&str, i32)> {
        let number = self.value.strip_prefix('+')?.parse().ok()?;
        self.shift.is_none().then_some((&self.path, number))
    }

    pub fn apply(&self, scenario: &mut Scenario) -> Result<Vec<Named>, SettingError> {
        self.apply_in(scenario, Among::AllFights)
    }

    pub fn apply_in(
        &self,
        scenario: &mut Scenario,
        among: Among,
    ) -> Result<Vec<Named>, SettingError> {
        if self.path == "name" && self.shift.is_none() {
            scenario.name = Some(self.value.clone());
            return Ok(Vec::new());
        }
        if same(&self.path, "level") {
            return Self { path: format!("{PARTY}.level"), ..self.clone() }
                .apply_in(scenario, among);
        }
        if let Some(path) = after(&self.path, "rules") {
            let mut rules = written(&scenario.rules);
            self.put(&mut rules, || written(&defaults::usual_rules(scenario)), path)?;
            scenario.rules = serde_json::from_value(rules)?;
            return Ok(Vec::new());
        }
        if let Some(named) = self.apply_to_what_is_named(scenario)? {
            return Ok(named);
        }
        // Nothing of a later fight is under way, so what is changed there is not returned.
        let is_meant = |entry: &CombatantDef| among != Among::LaterFights || !entry.stays();
        let (named, mut is_found) = (self.apply_among(&mut scenario.combatants, is_meant)?, false);
        let goes_on = among != Among::ThisFight || named.is_empty();
        for fight in scenario.fights.iter_mut().filter(|_| goes_on) {
            is_found |= !self.apply_among(&mut fight.combatants, |_| true)?.is_empty();
        }
        match is_found || !named.is_empty() {
            true => Ok(named),
            false => self.apply_to_a_fight(scenario),
        }
    }

    fn apply_among(
        &self,
        entries: &mut Vec<CombatantDef>,
        is_meant: impl Fn(&CombatantDef) -> bool,
    ) -> Result<Vec<Named>, SettingError> {
        self.single_out(entries);
        // A combatant's own name comes first, then a team's, then that of a group that was split up.
        let owners: [fn(&CombatantDef) -> Option<&str>; 3] =
            [|it| Some(&it.name), |it| it.team.as_deref(), |it| group_of(&it.name)];
        let fits = |owner: fn(&CombatantDef) -> Option<&str>, entry: &CombatantDef| {
            after(&self.path, owner(entry).filter(|_| is_meant(entry))?)
        };
        let way =
            (0..owners.len()).find(|at| entries.iter().any(|it| fits(owners[*at], it).is_some()));
        let mut named = Vec::new();
        for entry in entries {
            if let Some(path) = way.and_then(|way| fits(owners[way], entry)) {
                named.push(self.put_and_name(entry, path, way == Some(0))?);
            }
        }
        Ok(named)
    }

    fn unknown_owner<'a>(
        &self,
        entries: impl Iterator<Item = &'a CombatantDef> + Clone,
        others: impl IntoIterator<Item = &'a str>,
    ) -> SettingError {
        let Some((owner, _)) = self.path.split_once('.') else { return SettingError::Form };
        let names = entries.clone().map(|entry| entry.name.as_str());
        let teams = entries.filter_map(|entry| entry.team.as_deref());
        let known: IndexSet<_> = names.chain(teams).chain(others).collect();
        SettingError::Owner(owner.into(), Suggestion::of(owner, known.iter().copied()))
    }

    fn put_and_name(
        &self,
        entry: &mut CombatantDef,
        path: &str,
        by_its_name: bool,
    ) -> Result<Named, SettingError> {
        let field = self.put_in(entry, path)?;
        let members = member_names(entry, &field).unwrap_or_default();
        Ok(Named { singly: by_its_name && members.len() == 1, members, field, shift: self.shift })
    }

    /// `formulas.blow`, `conditions.Held.effect.amount`, and `actions.Fireball.damage` for everyone
    /// who has that action. A combatant or a team of such a name stands first.
    fn apply_to_what_is_named(
        &self,
        scenario: &mut Scenario,
    ) -> Result<Option<Vec<Named>>, SettingError> {
        let owners = scenario.everyone().flat_map(|it| [Some(&it.name), it.team.as_ref()]);
        if owners.flatten().any(|owner| after(&self.path, owner).is_some()) {
            return Ok(None);
        }
        if let Some(path) = after(&self.path, "formulas") {
            self.put_among(&mut scenario.formulas, path)?;
        } else if let Some(path) = after(&self.path, "conditions") {
            self.put_among(&mut scenario.conditions, path)?;
        } else if let Some(path) = after(&self.path, "actions") {
            let has_it = |entry: &CombatantDef| {
                entry.actions.iter().any(|it| after(path, &it.name).is_some())
            };
            if !scenario.everyone().any(has_it) {
                let names = scenario.everyone().flat_map(|entry| entry.actions.iter());
                return Err(unknown_key(path, names.map(|action| action.name.as_str())));
            }
            let later = scenario.fights.iter_mut().flat_map(|fight| &mut fight.combatants);
            for entry in later.filter(|entry| has_it(entry)) {
                self.put_in(entry, path)?;
            }
            let owners = scenario.combatants.iter_mut().filter(|entry| has_it(entry));
            return owners
                .map(|entry| self.put_and_name(entry, path, false))
                .collect::<Result<_, _>>()
                .map(Some);
        } else {
            return Ok(None);
        }
        Ok(Some(Vec::new()))
    }

    fn put_among<T: Serialize + DeserializeOwned>(
        &self,
        named: &mut BTreeMap<String, T>,
        path: &str,
    ) -> Result<(), SettingError> {
        let name = named.keys().find(|name| same(path, name) || after(path, name).is_some());
        let name = name.ok_or_else(|| unknown_key(path, named.keys().map(String::as_str)))?.clone();
        let path = after(path, &name).map_or("it".into(), |rest| format!("it.{rest}"));
        let before = json!({"it": written(&named[&name])});
        let mut table = before.clone();
        self.put(&mut table, || before, &path)?;
        named.insert(name, serde_json::from_value(table["it"].take())?);
        Ok(())
    }

    /// For a setting whose path begins at a combatant's own keys.
    pub fn apply_to(&self, entry: &mut CombatantDef) -> Result<(), SettingError> {
        self.put_in(entry, &self.path).map(drop)
    }

    /// To change "Goblin 2" alone, its group becomes an entry for each.
    fn single_out(&self, entries: &mut Vec<CombatantDef>) {
        let group = entries.iter().enumerate().find_map(|(at, entry)| {
            let names =
                member_names(entry, &Field::default()).ok().filter(|names| names.len() > 1)?;
            names.iter().any(|name| after(&self.path, name).is_some()).then_some((at, names))
        });
        if let Some((at, names)) = group {
            let entry = CombatantDef { count: None, ..entries[at].clone() };
            entries.splice(
                at..=at,
                names.into_iter().map(|name| CombatantDef { name, ..entry.clone() }),
            );
        }
    }

    fn put_in(&self, entry: &mut CombatantDef, path: &str) -> Result<Field, SettingError> {
        let (path, mut table) = (full_path(entry, path)?, as_table(entry));
        let field = self.put(&mut table, || as_table(&defaults::usual_entry(entry)), &path)?;
        *entry = serde_json::from_value(table)?;
        Ok(field)
    }

    /// `usual` is the same table with its defaults written out, which a shift starts from.
    fn put(
        &self,
        table: &mut Value,
        usual: impl FnOnce() -> Value,
        path: &str,
    ) -> Result<Field, SettingError> {
        let value = match self.shift {
            Some(shift) => shifted(follow(&mut usual(), path, Field::default())?.0, shift)?,
            None => self.as_data(),
        };
        let (place, field) = follow(table, path, Field::default())?;
        if let (Some(name), false) = (place["name"].as_str(), value.is_object() || value.is_array())
        {
            return Err(SettingError::Table(name.into()));
        }
        *place = value;
        Ok(field)
    }

    /// As TOML would read it, but text needs no quotes.
    fn as_data(&self) -> Value {
        let table = toml::from_str::<Value>(&format!("value = {}", self.value));
        table.map_or_else(|_| self.value.as_str().into(), |mut table| table["value"].take())
    }
}

fn unknown_key<'a>(path: &str, known: impl Iterator<Item = &'a str>) -> SettingError {
    let (key, known) =
        (path.split('.').next().unwrap_or_default(), IndexSet::<_>::from_iter(known));
    SettingError::Key(key.into(), Suggestion::of(key, known.iter().copied()))
}

/// Even a lone action stands in a list, to be found by its name.
fn as_table(entry: &CombatantDef) -> Value {
    let mut table = written(entry);
    if entry.actions.len() == 1 {
        table["actions"] = written(&&*entry.actions);
    }
    table
}

/// Stats and actions may be named without their tables.
fn full_path(entry: &CombatantDef, path: &str) -> Result<String, SettingError> {
    let keys = json!(CombatantDef::default());
    let is_key = |path: &str| keys.get(spelled_out(path).to_lowercase()).is_some();
    let actions = || entry.actions.iter().map(|action| &action.name);
    if let Some(stat) = entry.stats.keys().find(|stat| same(path, stat)) {
        return Ok(format!("stats.{stat}"));
    }
    if let Some(stat) = entry.refill.keys().find(|stat| same(path, stat)) {
        return Ok(format!("refill.{stat}"));
    }
    if actions().any(|name| after(path, name).is_some() || same(path, name) && !is_key(path)) {
        return Ok(format!("actions.{path}"));
    }
    // The keys of "Attack" are the combatant's own.
    let path = spelled_out(after(path, "attack").unwrap_or(path));
    let key = path.split('.').next().unwrap_or_default().trim();
    if keys.get(key.to_lowercase()).is_some() {
        return Ok(path.into());
    }
    if let Some(stat) = entry.stats.keys().find(|stat| same(key, stat)) {
        return Ok(format!("stats.{stat}{}", &path[path.find('.').unwrap_or(path.len())..]));
    }
    let keys = keys.as_object().into_iter().flat_map(|keys| keys.keys());
    let known: Vec<_> =
        entry.all_stats().map(|it| it.1).chain(actions()).chain(keys).map(String::as_str).collect();
    Err(SettingError::Key(key.into(), Suggestion::of(key, known)))
}

/// The place that a path leads to, which is made if it is not there, and its field.
fn follow<'a>(
    place: &'a mut Value,
    path: &str,
    field: Field,
) -> Result<(&'a mut Value, Field), SettingError> {
    let (key, rest) = path.split_once('.').map_or((path, None), |(key, rest)| (key, Some(rest)));
    let (inner, field, rest) = if let Value::Array(items) = place {
        let names: Vec<_> =
            items.iter().map(|item| item["name"].as_str().unwrap_or_default()).collect();
        let named = names.iter().enumerate().find_map(|(at, name)| {
            (same(path, name) || after(path, name).is_some()).then(|| (at, after(path, name)))
        });
        let numbered = key.parse::<usize>().ok().filter(|at| (1..=items.len()).contains(at));
        let Some((at, rest)) = named.or(numbered.map(|number| (number - 1, rest))) else {
            let numbers: Vec<_> = (1..=items.len()).map(|number| number.to_string()).collect();
            let names = names.into_iter().filter(|name| !name.is_empty());
            let known = names.chain(numbers.iter().map(String::as_str));
            return Err(SettingError::Key(key.into(), Suggestion::of(key, known)));
        };
        (&mut items[at], field.item(at, None), rest)
    } else {
        if !place.is_object() {
            *place = json!({});
        }
        let mut known = place.as_object().into_iter().flat_map(|table| table.keys());
        let key = known.find(|known| same(key, known)).cloned().unwrap_or(key.to_lowercase());
        (&mut place[&key], field.key(&key), rest)
    };
    match rest {
        Some(rest) => follow(inner, rest, field),
        None => Ok((inner, field)),
    }
}

/// A number is worked out; a formula gets one more step.
fn shifted(old: &Value, shift: Shift) -> Result<Value, SettingError> {
    let text = old.as_str().map_or_else(|| old.to_string(), String::from);
    let number = text.trim_end_matches('%').trim();
    if let Ok(number) = number.parse() {
        return Ok(shift.applied_to(number).into());
    }
    if let Ok(Formula::Number(hundredths)) = read_decimal(number, 2)
        && number.contains('.')
    {
        let shift = if let Shift::Plus(more) = shift { Shift::Plus(more * 100) } else { shift };
        return Ok((shift.applied_to(hundredths) as f64 / 100.0).into());
    }
    if !old.is_string() || read_decimal(&text, MOST_DECIMALS).is_err() {
        return Err(SettingError::NothingToShift);
    }
    Ok(Value::String(match shift {
        Shift::Plus(more) => format!("{text}{more:+}"),
        Shift::Times { by, over: 1 } => format!("({text})*{by}"),
        Shift::Times { by, over } => format!("({text})*{by}/{over}"),
    }))
}

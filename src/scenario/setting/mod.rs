//! Parses and applies a setting, such as `--set Troll.health=300`, which changes one value.

mod error;
mod path;
mod shared;

pub use error::SettingError;
pub use path::expand_abbreviation;

use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;

use indexmap::IndexSet;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use self::path::{follow, full_path, is_name, starts_with_name, strip_name};
use super::defaults::{combatant_with_defaults, rules_with_defaults};
use super::error::{FieldPath, PathSegment, Suggestion};
use super::model::{CombatantDef, Encounter, Scenario, to_json};
use super::numbers::without_percent_sign;
use super::roster::{Count, PARTY, member_names};
use crate::battle::carry_over::Adjustment;
use crate::dice::Number;
use crate::dice::notation::parse_number;

type Result<T> = std::result::Result<T, SettingError>;

const MAX_PATH_DEPTH: usize = 16;
/// The keys to whose lists `+=` adds an item.
const LIST_KEYS: [&str; 2] = ["effect", "traits"];
/// The keys of a fight that can be set.
const FIGHT_SETTINGS: [&str; 3] = ["name", "rest", "max_turns"];

#[derive(Clone, Debug, PartialEq)]
pub struct Setting {
    path: String,
    /// `=`, `+=`, `-=` or `*=`.
    sign: &'static str,
    value: String,
    /// `None` for `=`, and for a `+=` that adds to a list.
    adjustment: Option<Adjustment>,
}

/// In which fights of a series a combatant's name is looked for. The party is always included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FightScope {
    AllFights,
    /// Falls back on the later fights if this one has nobody of that name.
    ThisFight,
    /// For when the current fight is already won.
    LaterFights,
}

/// A value that a setting changed on the members of one combatant definition.
#[derive(Clone, Debug, PartialEq)]
pub struct ChangedValue {
    pub members: Vec<String>,
    /// The path named a single combatant, rather than a group or a team.
    pub is_individual: bool,
    /// Relative to the combatant definition, unless it is a shared stat.
    pub field: FieldPath,
    pub adjustment: Option<Adjustment>,
}

impl FromStr for Setting {
    type Err = SettingError;

    fn from_str(text: &str) -> Result<Self> {
        let (head, value) = text.split_once('=').ok_or(SettingError::Syntax)?;
        let relative = ["+=", "-=", "*="].into_iter().find(|sign| head.ends_with(&sign[..1]));
        let sign = relative.unwrap_or("=");
        let (path, value) = (head[..head.len() + 1 - sign.len()].trim(), value.trim());
        if path.is_empty() || value.is_empty() || path.split('.').count() > MAX_PATH_DEPTH {
            return Err(SettingError::Syntax);
        }
        let parse = |sign| parse_adjustment(sign, value).ok_or(SettingError::BadOperand);
        let is_list = LIST_KEYS.iter().any(|key| path.to_lowercase().ends_with(&format!(".{key}")));
        let appends = sign == "+=" && is_list && Number::parse(value).is_none();
        let adjustment = relative.filter(|_| !appends).map(parse).transpose()?;
        Ok(Self { path: path.into(), sign, value: value.into(), adjustment })
    }
}

fn parse_adjustment(sign: &str, number: &str) -> Option<Adjustment> {
    let number = Number::parse(number).filter(|number| number.is_in_range())?;
    Some(match sign {
        "+=" => Adjustment::Plus(number),
        "-=" => Adjustment::Plus(-number),
        _ => Adjustment::Times(number),
    })
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.path, self.sign, self.value)
    }
}

impl Setting {
    /// Sets a string, even if it looks like a number or a list.
    pub fn text(path: String, text: &str) -> Self {
        let plain = Self::new(path, text);
        if plain.parse_value() == text {
            return plain;
        }
        Self { value: toml::Value::from(text).to_string(), ..plain }
    }

    pub fn new(path: String, value: impl ToString) -> Self {
        Self { path, sign: "=", value: value.to_string(), adjustment: None }
    }

    /// Adds an item to a list.
    pub fn append(path: String, item: &str) -> Self {
        Self { sign: "+=", ..Self::text(path, item) }
    }

    pub fn value(&self) -> &str {
        &self.value
    }

    /// Whether it changes anyone's level.
    pub fn is_about_level(&self) -> bool {
        is_name(self.owner_and_key().1, "level")
    }

    /// The number in a setting such as `party.level=5`. `None` for one combatant's, or for `+=`.
    pub fn whole_number_for_party(&self) -> Option<u32> {
        let is_for_party = is_name(self.owner_and_key().0, PARTY) && self.adjustment.is_none();
        self.value.parse().ok().filter(|_| is_for_party)
    }

    /// A bare key, such as `level`, is the party's.
    fn owner_and_key(&self) -> (&str, &str) {
        self.path.rsplit_once('.').unwrap_or((PARTY, &self.path))
    }

    pub fn plus(path: String, more: Number) -> Self {
        let sign = if more < Number::ZERO { "-=" } else { "+=" };
        Self { path, sign, value: more.abs().to_string(), adjustment: Some(Adjustment::Plus(more)) }
    }

    /// The path and number of a setting like `health=+2`, which sets 2 but may be meant as `+=`.
    pub fn looks_relative(&self) -> Option<(&str, i32)> {
        let number = self.value.strip_prefix('+')?.parse().ok()?;
        self.adjustment.is_none().then_some((&self.path, number))
    }

    pub fn apply(&self, scenario: &mut Scenario) -> Result<Vec<ChangedValue>> {
        self.apply_in(scenario, FightScope::AllFights)
    }

    pub fn apply_in(
        &self,
        scenario: &mut Scenario,
        scope: FightScope,
    ) -> Result<Vec<ChangedValue>> {
        if self.path == "name" && self.adjustment.is_none() {
            scenario.name = Some(self.value.clone());
            return Ok(Vec::new());
        }
        if is_name(&self.path, "level") {
            return Self { path: format!("{PARTY}.level"), ..self.clone() }
                .apply_in(scenario, scope);
        }
        if let Some(path) = strip_name(&self.path, "rules") {
            let mut rules = to_json(&scenario.rules);
            self.set_in_json(&mut rules, || to_json(&rules_with_defaults(scenario)), path)?;
            scenario.rules = serde_json::from_value(rules)?;
            return Ok(Vec::new());
        }
        if let Some(changed) = self.apply_to_shared_stat(scenario)? {
            return Ok(vec![changed]);
        }
        if let Some(changed) = self.apply_to_definition(scenario)? {
            return Ok(changed);
        }
        let is_in_scope = |def: &CombatantDef| scope != FightScope::LaterFights || !def.stays();
        let changed = self.apply_to_roster(&mut scenario.combatants, is_in_scope)?;
        let mut is_found = !changed.is_empty();
        if scope != FightScope::ThisFight || !is_found {
            // Later fights have no state to update, so their changes are not returned.
            for fight in &mut scenario.fights {
                is_found |= !self.apply_to_roster(&mut fight.combatants, |_| true)?.is_empty();
            }
        }
        if is_found { Ok(changed) } else { self.apply_to_fight(scenario) }
    }

    /// Returns an empty list if the path names nobody in `defs`.
    fn apply_to_roster(
        &self,
        defs: &mut Vec<CombatantDef>,
        is_in_scope: impl Fn(&CombatantDef) -> bool,
    ) -> Result<Vec<ChangedValue>> {
        self.split_group(defs);
        // The path may start with a combatant's name, else its team's, else that of a split group.
        let owners: [fn(&CombatantDef) -> Option<&str>; 3] =
            [|def| Some(&def.name), |def| def.team.as_deref(), |def| group_of(&def.name)];
        let mut changed = Vec::new();
        for (rank, owner) in owners.into_iter().enumerate() {
            for def in defs.iter_mut().filter(|def| is_in_scope(def)) {
                if let Some(path) = owner(def).and_then(|owner| strip_name(&self.path, owner)) {
                    changed.push(self.set_and_report(def, path, rank == 0)?);
                }
            }
            if !changed.is_empty() {
                break;
            }
        }
        Ok(changed)
    }

    /// For a path that starts with a fight's name, or with its number as in `fights.2`.
    fn apply_to_fight(&self, scenario: &mut Scenario) -> Result<Vec<ChangedValue>> {
        let (index, path) = self.find_fight(scenario)?;
        let within = Self { path: path.into(), ..self.clone() };
        let fight = &mut scenario.fights[index];
        if FIGHT_SETTINGS.iter().any(|key| is_name(path, key)) {
            return within.set_fight_key(fight).map(|()| Vec::new());
        }
        // The opponents of the current fight are among the scenario's own combatants.
        let is_current = fight.number.is_some();
        let defs = if is_current { &mut scenario.combatants } else { &mut fight.combatants };
        match within.apply_to_roster(defs, |_| true)? {
            changed if changed.is_empty() => Err(within.unknown_owner(defs.iter(), FIGHT_SETTINGS)),
            changed => Ok(if is_current { changed } else { Vec::new() }),
        }
    }

    /// The index of the fight that the path starts with, and the rest of the path.
    fn find_fight(&self, scenario: &Scenario) -> Result<(usize, &str)> {
        let fights = &scenario.fights;
        let listed = strip_name(&self.path, "fights").filter(|_| !fights.is_empty());
        let path = listed.unwrap_or(&self.path);
        let first = fights.first().and_then(|fight| fight.number).unwrap_or(1) as usize;
        let numbers: Vec<_> =
            (first..).take(fights.len()).map(|number| number.to_string()).collect();
        let found = fights.iter().zip(&numbers).enumerate().find_map(|(index, (fight, number))| {
            let by_name = fight.name.as_ref().and_then(|name| strip_name(path, name));
            Some((index, by_name.or(listed.and_then(|path| strip_name(path, number)))?))
        });
        let names = fights.iter().filter_map(|fight| fight.name.as_deref());
        found.ok_or_else(|| match listed.map(|path| path.split_once('.')) {
            Some(Some((word, _))) => {
                let known = numbers.iter().map(String::as_str).chain(names);
                SettingError::UnknownKey(word.into(), Suggestion::new(word, known))
            }
            Some(None) => SettingError::NotAValue(self.path.clone()),
            None => {
                let others = ["rules"].into_iter().chain((!fights.is_empty()).then_some("fights"));
                self.unknown_owner(scenario.all_combatants(), others.chain(names))
            }
        })
    }

    /// `rest=none` removes the rest.
    fn set_fight_key(&self, fight: &mut Encounter) -> Result<()> {
        let combatants = std::mem::take(&mut fight.combatants);
        let mut table = to_json(fight);
        self.set_in_json(&mut table, || to_json(fight), &self.path)?;
        if table["rest"] == "none" {
            table["rest"] = Value::Null;
        }
        *fight = Encounter { combatants, ..serde_json::from_value(table)? };
        Ok(())
    }

    fn unknown_owner<'a>(
        &self,
        defs: impl Iterator<Item = &'a CombatantDef> + Clone,
        others: impl IntoIterator<Item = &'a str>,
    ) -> SettingError {
        let Some((owner, _)) = self.path.split_once('.') else { return SettingError::Syntax };
        let names = defs.clone().map(|def| def.name.as_str());
        let teams = defs.filter_map(|def| def.team.as_deref());
        let known: IndexSet<_> = names.chain(teams).chain(others).collect();
        SettingError::UnknownOwner(owner.into(), Suggestion::new(owner, known.iter().copied()))
    }

    fn set_and_report(
        &self,
        def: &mut CombatantDef,
        path: &str,
        is_by_name: bool,
    ) -> Result<ChangedValue> {
        let field = self.set_in_combatant(def, path)?;
        let members = member_names(def, &field).unwrap_or_default();
        let is_individual = is_by_name && members.len() == 1;
        Ok(ChangedValue { is_individual, members, field, adjustment: self.adjustment })
    }

    /// Handles `formulas.blow`, `conditions.Held.effect.amount`, and `actions.Fireball.damage` for
    /// all who have that action. `None` for other paths, or if a combatant or team has that name.
    fn apply_to_definition(&self, scenario: &mut Scenario) -> Result<Option<Vec<ChangedValue>>> {
        let owners = scenario.all_combatants().flat_map(|def| [Some(&def.name), def.team.as_ref()]);
        if owners.flatten().any(|owner| strip_name(&self.path, owner).is_some()) {
            return Ok(None);
        }
        if let Some(path) = strip_name(&self.path, "formulas") {
            self.set_in_map(&mut scenario.formulas, path)?;
        } else if let Some(path) = strip_name(&self.path, "conditions") {
            self.set_in_map(&mut scenario.conditions, path)?;
        } else if let Some(path) = strip_name(&self.path, "actions") {
            let has_action = |def: &CombatantDef| {
                def.actions.iter().any(|action| strip_name(path, &action.name).is_some())
            };
            if !scenario.all_combatants().any(has_action) {
                let names = scenario.all_combatants().flat_map(|def| def.actions.iter());
                return Err(SettingError::unknown_key(path, names.map(|action| &action.name)));
            }
            let later = scenario.fights.iter_mut().flat_map(|fight| &mut fight.combatants);
            for def in later.filter(|def| has_action(def)) {
                self.set_in_combatant(def, path)?;
            }
            let owners = scenario.combatants.iter_mut().filter(|def| has_action(def));
            let changed = owners.map(|def| self.set_and_report(def, path, false));
            return changed.collect::<Result<_>>().map(Some);
        } else {
            return Ok(None);
        }
        Ok(Some(Vec::new()))
    }

    fn set_in_map<T: Serialize + DeserializeOwned>(
        &self,
        named: &mut BTreeMap<String, T>,
        path: &str,
    ) -> Result<()> {
        let Some(name) = named.keys().find(|name| starts_with_name(path, name)).cloned() else {
            return Err(SettingError::unknown_key(path, named.keys()));
        };
        // Wrapped in a table, because the path may end at the definition itself.
        let path = strip_name(path, &name).map_or("it".into(), |rest| format!("it.{rest}"));
        let before = json!({"it": to_json(&named[&name])});
        let mut table = before.clone();
        self.set_in_json(&mut table, || before, &path)?;
        named.insert(name, serde_json::from_value(table["it"].take())?);
        Ok(())
    }

    /// For a path that is relative to a combatant, such as `health`.
    pub fn apply_to(&self, def: &mut CombatantDef) -> Result<()> {
        self.set_in_combatant(def, &self.path).map(drop)
    }

    /// If the path names one member, such as "Goblin 2", gives each member its own definition.
    fn split_group(&self, defs: &mut Vec<CombatantDef>) {
        for (index, def) in defs.iter().enumerate() {
            let names = member_names(def, &FieldPath::default()).unwrap_or_default();
            let can_be_split = names.len() > 1 && def.count_range().is_none();
            if can_be_split && names.iter().any(|name| strip_name(&self.path, name).is_some()) {
                let def = CombatantDef { count: None, ..def.clone() };
                let members = names.into_iter().map(|name| CombatantDef { name, ..def.clone() });
                defs.splice(index..=index, members);
                return;
            }
        }
    }

    fn set_in_combatant(&self, def: &mut CombatantDef, path: &str) -> Result<FieldPath> {
        let (path, mut table) = (full_path(def, path)?, combatant_json(def));
        let field =
            self.set_in_json(&mut table, || combatant_json(&combatant_with_defaults(def)), &path)?;
        *def = serde_json::from_value(table)?;
        Ok(field)
    }

    /// `with_defaults` gives the table with its defaults, from which `+=` reads the old value.
    fn set_in_json(
        &self,
        table: &mut Value,
        with_defaults: impl FnOnce() -> Value,
        path: &str,
    ) -> Result<FieldPath> {
        let value = match self.adjustment {
            Some(adjustment) => {
                let mut filled = with_defaults();
                let (old, field) = follow(&mut filled, path, FieldPath::default())?;
                adjusted(old, adjustment, &field)?
            }
            None => self.parse_value(),
        };
        let (place, field) = follow(table, path, FieldPath::default())?;
        if self.sign == "+=" && self.adjustment.is_none() {
            let mut items = match place.take() {
                Value::Array(items) => items,
                Value::Null => Vec::new(),
                only => vec![only],
            };
            items.push(value);
            *place = items.into();
            return Ok(field);
        }
        if let Some(name) = place["name"].as_str()
            && !value.is_object()
            && !value.is_array()
        {
            return Err(SettingError::NotAValue(name.into()));
        }
        *place = value;
        Ok(field)
    }

    /// Parses the value as TOML, except that a string needs no quotes.
    fn parse_value(&self) -> Value {
        let table = toml::from_str::<Value>(&format!("value = {}", self.value));
        table.map_or_else(|_| self.value.as_str().into(), |mut table| table["value"].take())
    }
}

/// "Goblin" for "Goblin 2".
fn group_of(name: &str) -> Option<&str> {
    let (group, number) = name.rsplit_once(' ')?;
    number.parse::<u32>().is_ok().then_some(group)
}

/// Puts even a single action in a list, so that a path can find it by name.
fn combatant_json(def: &CombatantDef) -> Value {
    let mut table = to_json(def);
    if def.actions.len() == 1 {
        table["actions"] = to_json(&&*def.actions);
    }
    table
}

fn is_stat(field: &FieldPath) -> bool {
    matches!(&field.0[..], [.., PathSegment::Name(table), _] if table == "stats" || table == "refill")
}

/// Applies `+=`, `-=` or `*=`. A number is recomputed, and a formula gets the operation appended.
/// `*=` leaves a whole number whole, unless it is a stat.
fn adjusted(old: &Value, adjustment: Adjustment, field: &FieldPath) -> Result<Value> {
    let (is_stat, is_count) = (is_stat(field), *field == FieldPath::root("count"));
    let text = old.as_str().map_or_else(|| old.to_string(), String::from);
    if let Some(Count { min, max }) = Count::parse_range(&text).filter(|_| is_count) {
        let [min, max] = [min, max].map(|end| adjustment.apply((end as i64).into()).floor().max(0));
        return Ok(Count { min: min as u64, max: max as u64 }.to_string().into());
    }
    let percentage =
        without_percent_sign(&text).map(|it| if is_stat { it / 100.into() } else { it });
    if let Some(number) = Number::parse(&text).or(percentage) {
        let stays_whole =
            !is_stat && !text.contains('.') && matches!(adjustment, Adjustment::Times(_));
        let result = adjustment.apply(number);
        return Ok(if stays_whole { result.floor().into() } else { json!(result) });
    }
    if !old.is_string() || parse_number(&text).is_err() {
        return Err(SettingError::NotANumber);
    }
    Ok(Value::String(match adjustment {
        Adjustment::Plus(more) => format!("{text}{more:+}"),
        Adjustment::Times(factor) => format!("({text})*{factor}"),
    }))
}

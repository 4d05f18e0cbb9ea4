//! A scenario's named formulas, actions and conditions: taking them from a library, and writing
//! the actions into the combatants that name them.

use std::collections::{BTreeMap, HashMap, HashSet};

use indexmap::IndexSet;
use serde_json::{Value, json};

use super::Scenario;
use super::model::{Action, BASIC_ACTION, CombatantDef, is_same_name, look_up, written};
use super::problem::{Fault, Field, Problem, Suggestion};
use super::shapes::{Amount, Several};

/// More than a combatant may have, so that the limit which is named is that one.
const TOO_MANY_ACTIONS: usize = 101;
const MOST_NAMED: usize = 2_000;
/// A few lines that name each other can stand for more than fits in memory.
pub const MOST_WRITTEN_OUT: usize = 4_000_000;
pub const TOO_MUCH_WRITTEN_OUT: Fault =
    Fault::Limit("4,000,000 characters in what is named, once that is written out for everyone");

pub type NamedActions = BTreeMap<String, Several<Action>>;

fn add_missing<T: Clone>(own: &mut BTreeMap<String, T>, more: &BTreeMap<String, T>) {
    let taken: HashSet<_> = own.keys().map(|it| it.to_lowercase()).collect();
    let missing = more.iter().filter(|(name, _)| !taken.contains(&name.to_lowercase()));
    own.extend(missing.map(|(name, it)| (name.clone(), it.clone())));
}

fn check_names<T>(named: &BTreeMap<String, T>, table: &str) -> Result<(), Problem> {
    let (field, mut seen) = (Field::default().key(table), HashSet::new());
    if named.len() > MOST_NAMED {
        return field.fails(Fault::Limit("2,000 each of named formulas, actions and conditions"));
    }
    match named.keys().find(|name| !seen.insert(name.trim().to_lowercase())) {
        Some(name) => field.key(name).fails(Fault::Twice(name.clone())),
        None => Ok(()),
    }
}

impl Scenario {
    /// The formulas, actions and conditions that both have, and define differently.
    pub fn names_at_odds_with(&self, other: &Self) -> Vec<String> {
        fn at_odds<T: PartialEq>(
            own: &BTreeMap<String, T>,
            other: &BTreeMap<String, T>,
        ) -> Vec<String> {
            let differs = |(name, it): &(&String, &T)| own.get(*name).is_some_and(|own| own != *it);
            other.iter().filter(differs).map(|(name, _)| name.clone()).collect()
        }
        [
            at_odds(&self.formulas, &other.formulas),
            at_odds(&self.actions, &other.actions),
            at_odds(&self.conditions, &other.conditions),
        ]
        .concat()
    }

    pub fn defines_as(&self, other: &Self, name: &str) -> bool {
        self.formulas.get(name) == other.formulas.get(name)
            && other.actions.get(name).is_none_or(|it| self.actions.get(name) == Some(it))
            && other.conditions.get(name).is_none_or(|it| self.conditions.get(name) == Some(it))
    }

    /// Its own names stand first.
    pub fn take_names_from(&mut self, other: &Self) {
        add_missing(&mut self.formulas, &other.formulas);
        add_missing(&mut self.actions, &other.actions);
        add_missing(&mut self.conditions, &other.conditions);
        let words: IndexSet<_> = self.words.iter().chain(other.words.iter()).cloned().collect();
        self.words = Several::List(words.into_iter().collect());
    }

    pub fn take_translations_from(&mut self, other: &Self) {
        for (language, names) in &other.names {
            add_missing(self.names.entry(language.clone()).or_default(), names);
        }
    }

    /// All of a library but its creatures: its names, its translations and its default rules.
    pub fn take_library(&mut self, library: &Self) {
        self.take_names_from(library);
        self.take_translations_from(library);
        let mut reactions = library.rules.reactions.clone();
        reactions.append(&mut self.rules.reactions);
        self.rules = overlaid(&library.rules, &self.rules);
        self.rules.reactions = reactions;
    }

    /// Those that some part of it names, and those that these name in turn.
    pub fn formulas_named_in(&self, part: &Value) -> BTreeMap<&String, &Amount> {
        let (mut found, mut texts) = (BTreeMap::new(), vec![part.to_string()]);
        let by_word: HashMap<_, _> =
            self.formulas.iter().map(|it| (it.0.to_lowercase(), it)).collect();
        while let Some(text) = texts.pop().map(|text| text.to_lowercase()) {
            let words = text.split(|c: char| !c.is_alphanumeric() && c != '_');
            for &(name, formula) in words.filter_map(|word| by_word.get(word)) {
                texts.extend(found.insert(name, formula).is_none().then(|| formula.0.clone()));
            }
        }
        found
    }

    /// Those of its formulas, actions and conditions that a part names, or that these name in turn,
    /// with their translations.
    pub fn named_by(&self, part: Value) -> Self {
        fn take<T: Clone + serde::Serialize>(
            from: &HashMap<String, (&String, &T)>,
            name: &str,
            into: &mut BTreeMap<String, T>,
        ) -> Option<Value> {
            let (name, it) = from.get(name)?;
            into.insert((*name).clone(), (*it).clone()).is_none().then(|| written(it))
        }
        fn by_word<T>(named: &BTreeMap<String, T>) -> HashMap<String, (&String, &T)> {
            named.iter().map(|it| (it.0.trim().to_lowercase(), it)).collect()
        }
        let (formulas, actions, conditions) =
            (by_word(&self.formulas), by_word(&self.actions), by_word(&self.conditions));
        let (mut used, mut left, mut said) =
            (Self::default(), vec![(String::new(), part)], HashSet::new());
        while let Some((key, value)) = left.pop() {
            match value {
                _ if ["text", "notes", "source", "kind"].contains(&key.as_str()) => {}
                Value::Object(table) => left.extend(table),
                Value::Array(items) => {
                    left.extend(items.into_iter().map(|item| (key.clone(), item)))
                }
                Value::String(text) => {
                    let (text, mut more) = (text.trim().to_lowercase(), Vec::new());
                    more.extend(
                        (key == "from").then(|| take(&actions, &text, &mut used.actions)).flatten(),
                    );
                    more.extend(
                        text.split(['"', '\''])
                            .filter_map(|it| take(&conditions, it, &mut used.conditions)),
                    );
                    let words = text
                        .split(|c: char| !c.is_alphanumeric() && c != '_')
                        .filter(|_| key != "name");
                    more.extend(words.filter_map(|it| take(&formulas, it, &mut used.formulas)));
                    left.extend(more.into_iter().map(|it| (String::new(), it)));
                    said.insert(text);
                }
                _ => {}
            }
        }
        if !used.formulas.is_empty()
            || !used.actions.is_empty()
            || !used.conditions.is_empty()
            || said.iter().any(|it| it.contains("event.is"))
        {
            used.words = self.words.clone();
        }
        for (language, names) in &self.names {
            let names = names.iter().filter(|it| said.contains(&it.0.to_lowercase()));
            let names: BTreeMap<_, _> =
                names.map(|(name, it)| (name.clone(), it.clone())).collect();
            used.names.extend((!names.is_empty()).then(|| (language.clone(), names)));
        }
        used
    }

    /// Writes out every action that is only named.
    pub fn write_out_actions(&mut self) -> Result<(), Problem> {
        check_names(&self.formulas, "formulas")?;
        check_names(&self.actions, "actions")?;
        check_names(&self.conditions, "conditions")?;
        let mut characters = 0;
        let mut count = |actions: &Several<Action>, field: &Field| {
            characters += written(actions).to_string().len();
            if characters > MOST_WRITTEN_OUT { field.fails(TOO_MUCH_WRITTEN_OUT) } else { Ok(()) }
        };
        let names_any = |actions: &[Action]| actions.iter().any(|action| action.from.is_some());
        self.for_each_roster(|Self { combatants, actions, .. }| {
            for (at, entry) in combatants.iter_mut().enumerate() {
                let field = Field::default().key("combatants").item(at, Some(&entry.name));
                entry.put_level_among_stats();
                let grows = names_any(&entry.actions) || names_any(&entry.more_actions);
                write_out_actions_of(entry, actions, &field)?;
                if grows {
                    count(&entry.actions, &field)?;
                }
            }
            Ok(())
        })?;
        for (name, condition) in self.conditions.iter_mut().filter(|it| names_any(&it.1.actions)) {
            let field = Field::default().key("conditions").key(name).key("actions");
            condition.actions = written_out(&condition.actions, &self.actions, &field)?;
            count(&condition.actions, &field)?;
        }
        Ok(())
    }
}

/// `more_actions` go before its list, and `without` takes things away.
pub fn write_out_actions_of(
    entry: &mut CombatantDef,
    named: &NamedActions,
    field: &Field,
) -> Result<(), Problem> {
    entry.actions = written_out(&entry.actions, named, &field.key("actions"))?;
    for name in std::mem::take(&mut entry.without).iter() {
        take_away(entry, name).map_err(|fault| field.key("without").has(fault))?;
    }
    let more = std::mem::take(&mut entry.more_actions);
    let more = written_out(&more, named, &field.key("more_actions"))?;
    if !more.is_empty() {
        entry.actions = Several::List([&more[..], &entry.actions[..]].concat());
    }
    Ok(())
}

/// An action, a rider or a trait.
fn take_away(entry: &mut CombatantDef, name: &str) -> Result<(), Fault> {
    let mut known = Vec::new();
    let mut stays = |its: Option<&String>| {
        known.extend(its.cloned());
        !its.is_some_and(|its| is_same_name(its, name))
    };
    entry.actions.retain(|action| stays(Some(&action.name)));
    entry.traits.retain(|it| stays(it.condition.as_ref().or(it.name.as_ref())));
    entry.on_hit.retain(|rider| stays(rider.name.as_ref()));
    for action in entry.actions.iter_mut() {
        action.on_hit.retain(|rider| stays(rider.name.as_ref()));
        for strike in action.strikes.iter_mut() {
            strike.on_hit.retain(|rider| stays(rider.name.as_ref()));
        }
    }
    if known.iter().any(|its| is_same_name(its, name)) {
        return Ok(());
    }
    if is_same_name(BASIC_ACTION, name) {
        entry.attacks = Some((&0).into());
        return Ok(());
    }
    let suggestion = Suggestion::of(name, known.iter().map(String::as_str));
    Err(Fault::Unknown { what: "action or trait", word: name.into(), suggestion })
}

fn written_out(
    actions: &Several<Action>,
    named: &NamedActions,
    field: &Field,
) -> Result<Several<Action>, Problem> {
    if actions.iter().all(|action| action.from.is_none()) {
        return Ok(actions.clone());
    }
    let mut all = Vec::new();
    for (at, action) in actions.iter().enumerate() {
        let written = write_out(action, named, &mut Vec::new(), &mut all);
        written.map_err(|fault| field.item(at, None).has(fault))?;
    }
    Ok(Several::List(all))
}

/// Of a list of actions that go together, the first has the list's name and takes the other keys,
/// and all take `at_level`, unless their own is higher.
fn write_out<'a>(
    action: &Action,
    named: &'a NamedActions,
    path: &mut Vec<&'a str>,
    all: &mut Vec<Action>,
) -> Result<(), Fault> {
    if all.len() >= TOO_MANY_ACTIONS || path.len() >= TOO_MANY_ACTIONS {
        return Err(Fault::Limit("100 actions for a combatant"));
    }
    let Some(from) = &action.from else {
        all.push(action.clone());
        return Ok(());
    };
    let (name, list) = look_up(named, from).ok_or_else(|| Fault::Unknown {
        what: "action",
        word: from.clone(),
        suggestion: Suggestion::of(from, named.keys().map(String::as_str)),
    })?;
    let is_a_circle = path.contains(&name.as_str());
    path.push(name);
    if is_a_circle {
        return Err(Fault::Loop(path.join(" -> ")));
    }
    let first = all.len();
    list.iter().try_for_each(|its| write_out(its, named, path, all))?;
    path.pop();
    let level = |it: &Action| it.at_level.as_ref().and_then(|level| level.0.parse::<u32>().ok());
    let comes_later = |its: &Action| list.len() > 1 && level(its) > level(action);
    for its in all[first..].iter_mut().filter(|its| action.at_level.is_some() && !comes_later(its))
    {
        its.at_level.clone_from(&action.at_level);
    }
    let first = all
        .get_mut(first)
        .ok_or(Fault::Misplaced("that list of actions is empty; put one in it"))?;
    if list[0].name.is_empty() {
        first.name.clone_from(name);
    }
    *first = overlaid(first, &Action { from: None, at_level: None, ..action.clone() });
    Ok(())
}

/// `base`, but for the keys that `own` has. An empty list takes one of `base` away.
pub fn overlaid<T: Clone + serde::Serialize + serde::de::DeserializeOwned>(base: &T, own: &T) -> T {
    let mut keys = written(base);
    if let Value::Object(given) = json!(own) {
        let is_said = |value: &Value| !value.is_null() && value != "" && *value != json!({});
        for (key, value) in given.into_iter().filter(|(_, value)| is_said(value)) {
            keys[key] = written(&value);
        }
    }
    serde_json::from_value(keys).unwrap_or_else(|_| base.clone())
}

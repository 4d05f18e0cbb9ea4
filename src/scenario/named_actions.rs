//! Replaces each reference to a named action with that action's keys.

use std::collections::{BTreeMap, HashSet};

use super::build::{plain_damage, with_base};
use super::error::{ErrorKind, FieldPath, Result};
use super::levels::move_level_to_stats;
use super::model::{
    Action, Amount, AmountOr, BASIC_ACTION, CombatantDef, OneOrMany, Scenario, is_same_name,
    look_up, name_key, overlay, to_json,
};
use super::roster::combatant_field;

pub const MAX_ACTIONS: usize = 100;
pub const TOO_MANY_ACTIONS: ErrorKind = ErrorKind::Limit("100 actions for a combatant");
const MAX_DEFINITIONS: usize = 2_000;
/// In characters. A few lines that refer to each other can expand to more than fits in memory.
pub const MAX_EXPANDED_SIZE: usize = 4_000_000;
pub const EXPANSION_TOO_LARGE: ErrorKind = ErrorKind::Limit(
    "4,000,000 characters in what is named, once that is written out for everyone",
);

pub type NamedActions = BTreeMap<String, OneOrMany<Action>>;

impl Scenario {
    /// Expands the actions of all combatants and conditions.
    pub fn expand_actions(&mut self) -> Result<()> {
        validate_names(&self.formulas, "formulas")?;
        validate_names(&self.actions, "actions")?;
        validate_names(&self.conditions, "conditions")?;
        validate_names(&self.options, "options")?;
        let mut size = 0;
        let mut add_size = |actions: &OneOrMany<Action>, field: &FieldPath| {
            size += to_json(actions).to_string().len();
            if size > MAX_EXPANDED_SIZE { field.fail(EXPANSION_TOO_LARGE) } else { Ok(()) }
        };
        self.for_each_roster(|Self { combatants, actions, .. }| {
            for (index, def) in combatants.iter_mut().enumerate() {
                let field = combatant_field(index, def);
                move_level_to_stats(def);
                let grows = has_references(&def.actions) || has_references(&def.more_actions);
                expand_combatant_actions(def, actions, &field)?;
                copy_basic_attack(def).map_err(|kind| field.key("actions").error(kind))?;
                if grows {
                    add_size(&def.actions, &field)?;
                }
            }
            Ok(())
        })?;
        for (name, condition) in &mut self.conditions {
            if has_references(&condition.actions) {
                let field = FieldPath::root("conditions").key(name).key("actions");
                condition.actions = expand_list(&condition.actions, &self.actions, &field)?;
                add_size(&condition.actions, &field)?;
                if has_references(&condition.actions) {
                    return field
                        .invalid("a condition has no \"Attack\"; write the action's own keys");
                }
            }
        }
        Ok(())
    }
}

fn validate_names<T>(named: &BTreeMap<String, T>, table: &str) -> Result<()> {
    let (field, mut seen) = (FieldPath::root(table), HashSet::new());
    if named.len() > MAX_DEFINITIONS {
        return field
            .fail(ErrorKind::Limit("2,000 each of named formulas, actions and conditions"));
    }
    match named.keys().find(|name| !seen.insert(name_key(name))) {
        Some(name) => field.key(name).fail(ErrorKind::Duplicate(name.clone())),
        None => Ok(()),
    }
}

fn has_references(actions: &[Action]) -> bool {
    actions.iter().any(|action| action.from.is_some())
}

/// Also applies `without`, and puts `more_actions` in front.
pub fn expand_combatant_actions(
    def: &mut CombatantDef,
    named: &NamedActions,
    field: &FieldPath,
) -> Result<()> {
    def.actions = expand_list(&def.actions, named, &field.key("actions"))?;
    for name in std::mem::take(&mut def.without).iter() {
        remove_ability(def, name).map_err(|kind| field.key("without").error(kind))?;
    }
    let mut added = Vec::new();
    for (index, action) in std::mem::take(&mut def.more_actions).iter().enumerate() {
        let field = field.key("more_actions").item(index, None);
        if !change_existing(def, action).map_err(|kind| field.error(kind))? {
            expand_action(action, named, &mut Vec::new(), &mut added)
                .map_err(|it| field.error(it))?;
        }
    }
    if !added.is_empty() {
        def.actions = OneOrMany::List([&added[..], &def.actions[..]].concat());
    }
    Ok(())
}

/// Fills in the actions that are `from` the basic attack. Their own riders and tags are added to its own,
/// and `base` in their numbers stands for its numbers.
fn copy_basic_attack(def: &mut CombatantDef) -> Result<(), ErrorKind> {
    let mut basic = Action { tags: def.tags.clone(), ..Action::default() };
    basic.set_own_strike(def.basic_strike());
    for action in def.actions.iter_mut().filter(|action| action.from.is_some()) {
        action.from = None;
        for (own, base) in
            [(&mut action.to_hit, &basic.to_hit), (&mut action.attacks, &basic.attacks)]
        {
            *own = own.as_ref().map(|own| with_base(own, base.as_ref()));
        }
        if let [AmountOr::Amount(own)] = &mut action.damage[..] {
            *own = with_base(own, plain_damage(&basic.damage));
        }
        action.on_hit = OneOrMany::List([&basic.on_hit[..], &action.on_hit[..]].concat());
        action.tags = OneOrMany::List([&basic.tags[..], &action.tags[..]].concat());
        *action = overlay(&basic, action)?;
    }
    Ok(())
}

/// An action that is `from` one which the combatant has at its level changes that one, where it
/// stands in the list. Returns whether it did.
fn change_existing(def: &mut CombatantDef, change: &Action) -> Result<bool, ErrorKind> {
    let Some(from) = &change.from else { return Ok(false) };
    let number = |amount: Option<&Amount>| amount?.0.parse::<u32>().ok();
    let level = number(def.level());
    let is_meant = |action: &&mut Action| {
        is_same_name(&action.name, from)
            && (change.name.is_empty() || is_same_name(&change.name, from))
            && number(action.at_level.as_ref()) <= level
    };
    let Some(existing) = def.actions.iter_mut().find(is_meant) else { return Ok(false) };
    *existing = overlay(existing, &Action { from: None, ..change.clone() })?;
    Ok(true)
}

/// Removes every action, rider and trait of this name.
pub(super) fn remove_ability(def: &mut CombatantDef, name: &str) -> Result<(), ErrorKind> {
    let mut known = Vec::new();
    let mut keep = |ability: Option<&String>| {
        known.extend(ability.cloned());
        !ability.is_some_and(|ability| is_same_name(ability, name))
    };
    def.actions.retain(|action| keep(Some(&action.name)));
    def.traits.retain(|effect| keep(effect.condition.as_ref().or(effect.name.as_ref())));
    def.on_hit.retain(|rider| keep(rider.name.as_ref()));
    for action in def.actions.iter_mut() {
        action.on_hit.retain(|rider| keep(rider.name.as_ref()));
        for strike in action.strikes.iter_mut() {
            strike.on_hit.retain(|rider| keep(rider.name.as_ref()));
        }
    }
    if known.iter().any(|ability| is_same_name(ability, name)) {
        return Ok(());
    }
    if is_same_name(BASIC_ACTION, name) {
        def.attacks = Some((&0).into());
        return Ok(());
    }
    Err(ErrorKind::unknown("action or trait", name, known.iter()))
}

fn expand_list(
    actions: &OneOrMany<Action>,
    named: &NamedActions,
    field: &FieldPath,
) -> Result<OneOrMany<Action>> {
    if !has_references(actions) {
        return Ok(actions.clone());
    }
    let mut expanded = Vec::new();
    for (index, action) in actions.iter().enumerate() {
        let result = expand_action(action, named, &mut Vec::new(), &mut expanded);
        result.map_err(|kind| field.item(index, None).error(kind))?;
    }
    Ok(OneOrMany::List(expanded))
}

/// The actions that a reference to a named one stands for.
pub fn expand_named_action(
    action: &Action,
    named: &NamedActions,
) -> Result<Vec<Action>, ErrorKind> {
    let mut expanded = Vec::new();
    expand_action(action, named, &mut Vec::new(), &mut expanded).map(|()| expanded)
}

/// Appends what `action` stands for. If it names a list, the first action gets the list's name and
/// the overriding keys, and all get its `at_level` unless their own is higher.
pub(super) fn expand_action<'a>(
    action: &Action,
    named: &'a NamedActions,
    path: &mut Vec<&'a str>,
    expanded: &mut Vec<Action>,
) -> Result<(), ErrorKind> {
    if expanded.len() > MAX_ACTIONS || path.len() > MAX_ACTIONS {
        return Err(TOO_MANY_ACTIONS);
    }
    // The basic attack is copied in last, when its owner's keys are final.
    let is_named = |from: &&String| *from != BASIC_ACTION || named.contains_key(*from);
    let Some(from) = action.from.as_ref().filter(is_named) else {
        expanded.push(action.clone());
        return Ok(());
    };
    let (name, list) =
        look_up(named, from).ok_or_else(|| ErrorKind::unknown("action", from, named.keys()))?;
    let is_cycle = path.contains(&name.as_str());
    path.push(name);
    if is_cycle {
        return Err(ErrorKind::ReferenceCycle(path.join(" -> ")));
    }
    let start = expanded.len();
    list.iter().try_for_each(|item| expand_action(item, named, path, expanded))?;
    path.pop();
    let level = |action: &Action| action.at_level.as_ref()?.0.parse::<u32>().ok();
    for item in &mut expanded[start..] {
        let comes_later = list.len() > 1 && level(item) > level(action);
        if action.at_level.is_some() && !comes_later {
            item.at_level.clone_from(&action.at_level);
        }
    }
    let Some(first) = expanded.get_mut(start) else {
        return Err(ErrorKind::Invalid("that list of actions is empty; put one in it"));
    };
    if list[0].name.is_empty() {
        first.name.clone_from(name);
    }
    *first = overlay(first, &Action { from: None, at_level: None, ..action.clone() })?;
    Ok(())
}

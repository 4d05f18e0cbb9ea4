//! Applies a scenario's own `[defaults]`. That happens once for each combatant, as it is loaded.

use serde_json::{Map, Value};

use super::error::{FieldPath, Result};
use super::model::{
    Action, CombatantDef, Defaults, OneOrMany, Scenario, Strike, is_same_name, look_up, overlay,
    to_json,
};
use super::named_actions::{expand_combatant_actions, expand_named_action};
use super::roster::combatant_field;
use super::targeting::action_intent;
use crate::effects::Intent;

/// These say what a combatant or an action is, and so are needed before the defaults.
const WITHOUT_DEFAULT: [&str; 6] = ["name", "from", "without", "options", "spells", "at_level"];
const WAYS_TO_HIT: [&str; 2] = ["to_hit", "hit_chance"];

impl Defaults {
    fn validate(&self) -> Result<()> {
        let tables = [("combatant", to_json(&self.combatant)), ("action", to_json(&self.action))];
        for (table, keys) in tables {
            let is_set = |key: &&str| keys.get(key).is_some_and(|value| value != "");
            if let Some(key) = WITHOUT_DEFAULT.into_iter().find(is_set) {
                let field = FieldPath::root("defaults").key(table).key(key);
                return field.invalid("this key can have no default; write it where it is needed");
            }
        }
        Ok(())
    }
}

impl Scenario {
    /// Its defaults, if it has any, with their named actions written out for those who join a saved
    /// battle. A mistake in a name is reported when the defaults are applied.
    pub fn standalone_defaults(&self) -> Option<Box<Defaults>> {
        let mut defaults = Some(self.defaults.clone()).filter(|it| **it != Defaults::default())?;
        let lists =
            defaults.combatant.iter_mut().flat_map(|it| [&mut it.actions, &mut it.more_actions]);
        for list in lists.filter(|list| !list.is_empty()) {
            let expand =
                |it: &Action| expand_named_action(it, &self.actions).unwrap_or(vec![it.clone()]);
            *list = OneOrMany::List(list.iter().flat_map(expand).collect());
        }
        Some(defaults)
    }

    /// Gives the defaults to everyone in the scenario, whose `from` must be resolved by now.
    pub fn apply_defaults(&mut self, defaults: &Defaults) -> Result<()> {
        defaults.validate()?;
        self.for_each_roster(|scenario| {
            let mut roster = std::mem::take(&mut scenario.combatants);
            let result = roster.iter_mut().enumerate().try_for_each(|(index, def)| {
                scenario.give_defaults(defaults, def, &combatant_field(index, def))
            });
            scenario.combatants = roster;
            result
        })
    }

    /// Scenery gets none, as it has neither stats nor a place in the fight.
    pub fn give_defaults(
        &self,
        defaults: &Defaults,
        def: &mut CombatantDef,
        field: &FieldPath,
    ) -> Result<()> {
        if def.is_scenery() {
            return Ok(());
        }
        let json_error = |error: serde_json::Error| field.error(error.into());
        if let Some(default) = &defaults.combatant {
            *def = with_combatant_defaults(def, default).map_err(json_error)?;
        }
        let Some(default) = &defaults.action else { return Ok(()) };
        expand_combatant_actions(def, &self.actions, field)?;
        // An action that is still `from` the basic attack gets that one's keys later.
        for action in def.actions.iter_mut().filter(|action| action.from.is_none()) {
            *action = self.with_action_defaults(action, default).map_err(json_error)?;
        }
        let mut basic = to_json(&def.basic_strike());
        let mut strike_keys = self.usable_defaults(default, &Action::default());
        strike_keys.retain(|key, _| key != "damage" || self.rules.damage.is_empty());
        let has_damage = !def.damage.is_empty() || !self.rules.damage.is_empty();
        if has_damage || strike_keys.contains_key("damage") {
            fill_in(&mut basic, &strike_keys, |key| Strike::key(key).is_some());
            def.set_basic_strike(serde_json::from_value(basic).map_err(json_error)?);
        }
        Ok(())
    }

    /// Only an action that harms gets `damage` and the other keys of a strike, and only one that
    /// helps gets `heal`.
    pub fn with_action_defaults(
        &self,
        action: &Action,
        default: &Action,
    ) -> serde_json::Result<Action> {
        let mut action = action.clone();
        action.stats = default.stats.clone().into_iter().chain(action.stats).collect();
        let (defaults, mut keys) = (self.usable_defaults(default, &action), to_json(&action));
        let harms = match action_intent(&action, &self.conditions) {
            Intent::Neither => action.trigger.is_none() && defaults.contains_key("damage"),
            intent => intent == Intent::Harm,
        };
        let may_heal = !harms && action.trigger.is_none();
        let is_strike_key = |key: &str| Strike::key(key).is_some();
        let suits = |key: &str| if key == "heal" { may_heal } else { harms && is_strike_key(key) };
        fill_in(&mut keys, &defaults, |key| !is_strike_key(key));
        match keys.get_mut("strikes") {
            Some(Value::Array(strikes)) => {
                strikes.iter_mut().for_each(|strike| fill_in(strike, &defaults, suits))
            }
            Some(strike) => fill_in(strike, &defaults, suits),
            None => fill_in(&mut keys, &defaults, suits),
        }
        serde_json::from_value(keys)
    }

    /// Leaves out each default, or part of a price, that reads only stats which the action lacks.
    fn usable_defaults(&self, default: &Action, action: &Action) -> Map<String, Value> {
        let is_usable = |value: &Value| {
            let read = self.action_stats_read_by(value);
            read.is_empty() || read.iter().any(|stat| look_up(&action.stats, stat).is_some())
        };
        // Sheets give a skill that only has an effect a Power of 0.
        let is_powerless = |value: &Value| {
            let read = self.action_stats_read_by(value);
            let is_zero =
                |stat: &String| look_up(&action.stats, stat).is_none_or(|it| it.1.0 == "0");
            !action.effect.is_empty() && !read.is_empty() && read.iter().all(is_zero)
        };
        let Value::Object(mut keys) = to_json(default) else { return Map::new() };
        keys.retain(|key, value| match value {
            Value::Object(amounts) if key == "spend" || key == "gain" => {
                amounts.retain(|_, amount| is_usable(amount));
                !amounts.is_empty()
            }
            _ if key == "damage" || key == "heal" => is_usable(value) && !is_powerless(value),
            _ => is_usable(value),
        });
        keys
    }
}

fn fill_in(keys: &mut Value, defaults: &Map<String, Value>, is_wanted: impl Fn(&str) -> bool) {
    let can_miss = WAYS_TO_HIT.iter().any(|key| keys.get(key).is_some());
    for (key, value) in defaults.iter().filter(|(key, _)| is_wanted(key)) {
        if keys.get(key).is_none() && !(can_miss && WAYS_TO_HIT.contains(&key.as_str())) {
            keys[key] = value.clone();
        }
    }
}

fn with_combatant_defaults(
    def: &CombatantDef,
    default: &CombatantDef,
) -> serde_json::Result<CombatantDef> {
    let mut default = default.clone();
    if def.to_hit.is_some() || def.hit_chance.is_some() {
        (default.to_hit, default.hit_chance) = (None, None);
    }
    default.level = default.level.filter(|_| def.level().is_none());
    default.stats.retain(|stat, _| !def.lists_stat(stat));
    let is_own = |action: &Action| {
        let name = action.from.as_ref().filter(|_| action.name.is_empty()).unwrap_or(&action.name);
        def.actions.iter().any(|own| is_same_name(&own.name, name))
    };
    default.more_actions.retain(|action| !is_own(action));
    let mut filled = overlay(&default, def)?;
    filled.stats = default.stats.into_iter().chain(def.stats.clone()).collect();
    filled.refill = default.refill.into_iter().chain(def.refill.clone()).collect();
    filled.renews = default.renews.into_iter().chain(def.renews.clone()).collect();
    filled.more_actions = OneOrMany::List([&def.more_actions[..], &default.more_actions].concat());
    Ok(filled)
}

//! Turns a project of RPG Maker MV or MZ into an ordinary scenario.
//!
//! `lineup` finds who fights, and `game` works out which skills, states and rates can come up. Only
//! those are written: `combatants` describes each battler, `skills` and `states` what it can do and
//! bear, `tactics` and `actor_tactics` what it chooses, and `events` what the troop's pages do.

mod actor_tactics;
mod battlers;
mod combatants;
mod database;
mod events;
mod game;
mod lineup;
mod plugins;
mod scopes;
mod script;
mod skills;
mod states;
mod strikes;
mod tactics;
pub mod troops;

use anyhow::Result;
pub use database::Database;
use game::Game;
use lineup::Lineup;
pub use lineup::Request;
use serde_json::{Value, json};

use crate::scenario::model::CombatantDef;
use crate::scenario::{PARTY, Scenario};

/// A battle that lasts this many turns of the game is called a draw.
const MAX_ROUNDS: usize = 200;
/// The names of the scenery that runs events.
const TROOP_EVENTS: &str = "Troop events";
const PARTY_EVENTS: &str = "Party events";
const MONSTERS: &str = "monsters";

pub fn to_scenario(db: &Database, request: Request) -> Result<Scenario> {
    let lineup = Lineup::new(db, request)?;
    let game = Game::new(db, &lineup);
    let pages: Vec<_> = lineup.fights.iter().map(|fight| events::convert(&game, fight)).collect();
    let forced: Vec<_> = pages.iter().flat_map(|events| &events.forced).collect();
    let describe = |battler| combatants::describe(&game, battler, &forced);
    let mut combatants: Vec<_> = lineup.actors.iter().map(describe).collect();
    let mut fights = Vec::new();
    for (fight, events) in lineup.fights.iter().zip(&pages) {
        let present = fight.enemies.iter().chain(&fight.forms).filter(|it| events.can_meet(it));
        let mut enemies: Vec<_> = present.map(describe).collect();
        enemies.extend_from_slice(&events.scenery);
        fights.push(json!({ "name": fight.name, "rest": fight.rest, "combatants": enemies }));
    }
    let size = |fight: &Value| fight["combatants"].as_array().map_or(0, Vec::len);
    let largest = combatants.len() + fights.iter().map(size).max().unwrap_or(0);
    let mut name = db.title();
    if let [fight] = &mut fights[..] {
        name = format!("{name}: {}", lineup.fights[0].name);
        combatants.append(fight["combatants"].as_array_mut().unwrap_or(&mut Vec::new()));
        fights.clear();
    }
    let conditions = states::conditions(&game);
    let mut notes = lineup.notes.clone();
    notes.extend(plugins::note(&db.plugins));
    notes.extend(game.take_notes());
    Ok(serde_json::from_value(without_nulls(json!({
        "name": name,
        "notes": notes,
        "rules": rules(&game, largest, !fights.is_empty()),
        "formulas": game.take_formulas(),
        "conditions": conditions,
        "teams": (!lineup.items.is_empty()).then(|| json!({ PARTY: { "stats": game.inventory() } })),
        "battle": { "stats": game.take_shared_stats() },
        "combatants": combatants,
        "fights": fights,
    })))?)
}

/// The enemies by name, for a command that chooses among them.
pub fn enemies(db: &Database) -> Vec<CombatantDef> {
    let def = |enemy: &database::Enemy| CombatantDef {
        name: enemy.name.trim().into(),
        health: Some((&(enemy.params[0] as i32)).into()),
        ..CombatantDef::default()
    };
    db.enemies.all().filter(|enemy| !enemy.name.trim().is_empty()).map(def).collect()
}

fn rules(game: &Game, combatants: usize, is_a_series: bool) -> Value {
    let mut rules = json!({ "rounding": "nearest", "interrupts": true, "max_health_heals": false, "max_turns": MAX_ROUNDS * combatants });
    if game.has_time_progress() {
        rules["order"] = "timeline".into();
    } else {
        rules["order"] = "declared".into();
        rules["reroll"] = true.into();
        rules["ties"] = "file".into();
        rules["priority_adds"] = true.into();
        rules["effect_timing"] = "round_end".into();
    }
    if is_a_series {
        let lasting = game.states().filter(|state| !state.remove_at_battle_end);
        rules["persist"] = lasting.map(|state| game.state_name(state.id)).collect();
    }
    rules
}

/// The builders write null or an empty list for a key that is not needed.
fn without_nulls(mut value: Value) -> Value {
    match &mut value {
        Value::Object(table) => {
            table.values_mut().for_each(|inner| *inner = without_nulls(inner.take()));
            table.retain(|_, inner| {
                !inner.is_null() && inner.as_array().is_none_or(|it| !it.is_empty())
            });
        }
        Value::Array(items) => {
            items.iter_mut().for_each(|inner| *inner = without_nulls(inner.take()))
        }
        _ => {}
    }
    value
}

/// Lays the keys of `more` over those of `base`.
fn with_keys(mut base: Value, more: Value) -> Value {
    if let (Value::Object(base), Value::Object(more)) = (&mut base, more) {
        base.extend(more);
    }
    base
}

/// The keys of an action that is taken whenever its owner takes one with this tag.
fn set_off_by(tag: &str, needs: Option<String>) -> Value {
    let needs = all_of([format!("event.is(\"{tag}\")")].into_iter().chain(needs));
    json!({ "trigger": "acting", "passive": true, "needs": needs })
}

/// A number of the project, as a formula can hold it.
fn number(value: f64) -> String {
    let rounded = (value.clamp(-2e9, 2e9) * 1e6).round() / 1e6;
    if rounded == 0.0 { "0".into() } else { rounded.to_string() }
}

/// Joins conditions with `and`. `None` if there are none.
fn all_of(conditions: impl IntoIterator<Item = String>) -> Option<String> {
    Some(Vec::from_iter(conditions).join(" and ")).filter(|text| !text.is_empty())
}

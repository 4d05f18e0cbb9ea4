//! From a battle to its save.

use std::collections::BTreeMap;

use super::{FORMAT, History, Save, VERSION, v1};
use crate::battle::tables::{Counter, Tables};
use crate::battle::{State, View};
use crate::combatant::{Combatant, Life};
use crate::event::{CombatantId, Effect, Ends, StatId, Subject};
use crate::play::Control;

pub fn file(save: &Save) -> v1::File {
    let (tables, state): (&Tables, &State) = (&save.fight.tables, &save.state);
    let name = |id: CombatantId| tables.name(id).to_owned();
    let own_stats = own_stats(tables);
    let combatants = state.combatants.iter().zip(&own_stats);
    v1::File {
        format: FORMAT.into(),
        version: VERSION,
        seed: v1::Wide(save.seed.0),
        by_hand: save.by_hand,
        refereed: tables.refereed,
        history: save.history.as_ref().map(|history| {
            let History { moves, undone, creatures, .. } = history.clone();
            let control =
                if let Control::Team(team) = &history.control { Some(team.clone()) } else { None };
            v1::History { control, moves, undone, creatures, origin: file(&history.origin) }.into()
        }),
        turn: state.turn,
        round: state.order.round,
        open_turn: state.open.map(|open| v1::OpenTurn {
            actor: name(open.actor),
            free_action_taken: open.free_taken,
            main_action_cost: open.main_taken,
        }),
        order: state.order.list().iter().copied().map(name).collect(),
        combatants: combatants
            .map(|(one, stats)| combatant(View { tables, state }, one, stats))
            .collect(),
        generator: save.chance.words().map(v1::Wide),
        scenario: save.fight.scenario.clone(),
    }
}

/// For each combatant, the stats that it started with; the rest are 0 for good.
fn own_stats(tables: &Tables) -> Vec<Vec<StatId>> {
    let mut own = vec![Vec::new(); tables.members.len()];
    for start in &tables.starts {
        if let crate::battle::tables::Value::Stat(stat) = start.value {
            own[start.members.clone()].iter_mut().for_each(|stats| stats.push(stat));
        }
    }
    own
}

/// Each counter of a combatant, under its action's name and its own.
pub fn counters(tables: &Tables, id: CombatantId) -> impl Iterator<Item = (&str, String, Counter)> {
    tables.profile(id).actions.iter().flat_map(|action| {
        action.counters().enumerate().filter_map(|(at, counter)| {
            let (rider, key) = (at / 3, ["uses", "spent", "cooldown"][at % 3]);
            Some((
                action.name.as_str(),
                if rider == 0 { key.into() } else { format!("on_hit.{rider}.{key}") },
                counter?,
            ))
        })
    })
}

fn combatant(view: View, one: &Combatant, stats: &[StatId]) -> v1::Combatant {
    let (tables, state) = (view.tables, view.state);
    let mut actions = BTreeMap::<_, BTreeMap<_, _>>::new();
    for (action, key, counter) in counters(tables, one.id) {
        actions
            .entry(action.into())
            .or_default()
            .insert(key, state.counters[tables.counter_at(one.id, counter)]);
    }
    let stat = |stat: &StatId| {
        (tables.words.stats[stat.index()].clone(), state.stats[tables.stat_at(one.id, *stat)])
    };
    let known = !tables.profile(one.id).health_unknown;
    v1::Combatant {
        name: one.name(&tables.names).into(),
        health: known.then_some(one.health),
        max_health: known.then_some(one.max_health),
        damage_taken: (!known).then_some(one.max_health - one.health),
        removed: one.gone,
        delayed: one.delayed,
        initiative: one.initiative,
        armor: one.base_armor,
        down: match one.life {
            Life::Down { successes, failures } => {
                Some(v1::DeathSaves { successes, failures, stable: false })
            }
            Life::Stable => Some(v1::DeathSaves { successes: 0, failures: 0, stable: true }),
            Life::Standing | Life::Dead => None,
        },
        has_fallen: one.has_fallen,
        acted: one.acted,
        charge: one.charge,
        element: one.element,
        effects: one.effects.iter().map(|it| effect(tables, it)).collect(),
        stats: stats.iter().map(stat).collect(),
        actions,
    }
}

fn effect(tables: &Tables, effect: &Effect) -> v1::Effect {
    let words = &tables.words;
    let stat = |stat: StatId| words.stats[stat.index()].clone();
    v1::Effect {
        kind: effect.kind,
        name: effect.name.map(|name| words.labels[name.index()].clone()),
        amount: effect.amount,
        subject: match effect.subject {
            Subject::Whole | Subject::Effects(_) => None,
            Subject::Stat(id) => Some(v1::Subject::Stat(stat(id))),
            Subject::Armor => Some(v1::Subject::Armor),
            Subject::Roll(roll) => Some(v1::Subject::Roll(roll)),
            Subject::AttacksAgainst => Some(v1::Subject::AttacksAgainst),
            Subject::Type(kind) => Some(v1::Subject::Type(words.types[kind.index()].clone())),
        },
        dice: effect.dice.map(|dice| dice.to_string()),
        ends: match effect.ends {
            Ends::Never => None,
            Ends::After(turns) => Some(v1::Ends::AfterTurns(turns)),
            Ends::TurnStart(id) => Some(v1::Ends::AtTurnStartOf(tables.name(id).into())),
            Ends::TurnEnd(id) => Some(v1::Ends::AtTurnEndOf(tables.name(id).into())),
        },
        save_ends: effect
            .save_ends
            .map(|save| v1::Difficulty { stat: stat(save.stat), dc: save.dc }),
        landed_this_turn: effect.fresh,
    }
}

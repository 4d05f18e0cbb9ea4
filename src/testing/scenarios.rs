//! Generated scenarios, for property tests.

use proptest::prelude::*;
use proptest::sample::{select, subsequence};

use super::roster;
use crate::scenario::Fight;

/// Every kind of action, each once.
const ACTIONS: &[&str] = &[
    "damage = 'd4', target = 'all', save = { stat = 'luck', dc = 11 }, recharge = 5",
    "damage = 'd6 + luck', targets = 2, target = 'random', to_hit = 3, cooldown = 1",
    "damage = 2, area = { radius = 1.5 }, element = 'fire', weight = 2",
    "damage = [{ amount = 2, type = 'cold' }, 1], element = 'water', weight = 1",
    "element = 'air', hit_chance = 60, crit_chance = 30, damage = 1, drain = 100, uses = 2",
    "element = 'earth', damage = 1, target = 'strongest', attacks = 2, when = 'turn < 6'",
    "heal = 'd4', free = true, spend = { mp = 2 }",
    "heal = 3, target = 'fallen', uses = 2",
    "target = 'allies', uses = 1, effect = { kind = 'modify', name = 'Bless', stat = ['to_hit', 'saves'], dice = 'd4', turns = 3 }",
    "cooldown = 2, effect = { kind = 'stun', turns = 2, chance = 60 }",
    "uses = 2, effect = { kind = 'stun', save_ends = { stat = 'luck', dc = 12 } }",
    "uses = 2, effect = { kind = 'stun', until = 'bearer_turn_end' }",
    "cooldown = 3, cost = 50, effect = [{ kind = 'slow', amount = 15, turns = 2 }, { kind = 'haste', amount = 'd20', on = 'self' }]",
    "free = 'after', cooldown = 1, effect = { kind = 'guard' }",
    "when = 'not target.has(\"poison\")', effect = { kind = 'poison', amount = 2, turns = 3 }",
    "uses = 1, effect = [{ kind = 'regenerate', amount = 1 }, { kind = 'shield', amount = 4 }]",
    "when = 'target.has(\"stun\")', effect = { kind = 'cleanse', ends = ['stun', 'slow'] }",
    "cooldown = 2, effect = { kind = 'advantage', against = true, until = 'source_turn_start' }",
    "cooldown = 2, effect = { kind = 'vulnerable', until = 'source_turn_end' }",
    "damage = 3, finish_off = true, when = 'target.health == 0'",
    "strikes = [{ damage = 1, to_hit = 5, on_hit = { name = 'Smite', damage = 'd6', spend = { mp = 1 }, once = true } }, { damage = 'd2' }], gain = { mp = 1 }, cooldown = 1",
];

/// Those that keep a fight small enough to work out exactly.
const SMALL_ACTIONS: &[&str] = &[
    "damage = 'd2', target = 'all', save = { stat = 'luck', dc = 11 }, recharge = 5",
    "heal = 2, uses = 1, free = true",
    "heal = 2, target = 'fallen', uses = 1",
    "uses = 1, effect = { kind = 'stun', turns = 1, chance = 60 }",
    "uses = 1, weight = 1, effect = { kind = 'poison', amount = 1, turns = 2 }",
    "damage = 2, weight = 2, hit_chance = 50, crit_chance = 25",
    "uses = 1, effect = { kind = 'guard' }",
];

pub const ORDERS: &[&str] = &["priority", "rounds", "timeline", "random"];

fn fighter(
    actions: &'static [&'static str],
    most: usize,
    own: &'static [&'static str],
) -> impl Strategy<Value = String> {
    let chosen = subsequence(actions, 0..=most).prop_shuffle();
    (chosen, select(own), select(&["dead", "down"][..])).prop_map(|(actions, own, at_zero)| {
        let actions =
            actions.iter().zip(0..).map(|(keys, at)| format!("{{ name = 'Act{at}', {keys} }}"));
        format!(
            "{own}, at_zero = '{at_zero}', stats = {{ luck = 1, mp = 4 }}, actions = [{}]",
            actions.collect::<Vec<_>>().join(", ")
        )
    })
}

fn assembled(rules: &str, teams: usize, fighters: &[String]) -> Fight {
    let rows: Vec<_> = fighters
        .iter()
        .enumerate()
        .map(|(at, keys)| format!("F{at} t{} {keys}", at % teams))
        .collect();
    roster(rules, &rows.iter().map(String::as_str).collect::<Vec<_>>())
}

pub fn any_fight(orders: &'static [&'static str]) -> impl Strategy<Value = Fight> {
    let own = &[
        "health = '2d6', initiative = 'd20', damage = 'd6', to_hit = 2, at = ['d4', 0]",
        "health = 12, initiative = 10, damage = 'd4+1', target = 'random', resist = 'cold'",
        "health = 5, initiative = 10, damage = 4, count = 2, immune = 'stun'",
        "health = 9, initiative = -3",
    ];
    (
        select(orders),
        any::<bool>(),
        2..4usize,
        prop::collection::vec(fighter(ACTIONS, 4, own), 3..6),
    )
        .prop_map(|(order, chaos, teams, fighters)| {
            assembled(
                &format!("order = '{order}', chaos = {chaos}, max_turns = 60"),
                teams,
                &fighters,
            )
        })
}

pub fn small_fight(orders: &'static [&'static str]) -> impl Strategy<Value = Fight> {
    let own = &[
        "health = 'd2+2', initiative = 'd2 * 100', damage = 'd2', to_hit = 2",
        "health = 4, initiative = 100, damage = 2, hit_chance = 70, target = 'random'",
        "health = 2, initiative = 200, damage = 'd3'",
    ];
    let timer = select(&["", "", ", max_turns = 5"][..]);
    (select(orders), timer, prop::collection::vec(fighter(SMALL_ACTIONS, 2, own), 2..4)).prop_map(
        |(order, timer, fighters)| assembled(&format!("order = '{order}'{timer}"), 2, &fighters),
    )
}

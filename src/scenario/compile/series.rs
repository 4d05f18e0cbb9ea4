//! Compiles a series: each fight by itself, with the travellers in it.

use std::sync::Arc;

use indexmap::IndexMap;

use super::vocabulary::checked_name;
use super::{Compiled, compile_one, entry_field, without_number};
use crate::battle::compiled::{Arrival, InSeries, Words};
use crate::battle::{CompiledScenario, Pause};
use crate::scenario::model::{CombatantDef, Encounter, is_same_name};
use crate::scenario::problem::{Fault, Field, Key, Problem};
use crate::scenario::series::{Ahead, MOST_FIGHTS, TOO_MANY_FIGHTS, fight_field};
use crate::scenario::{Fight, MOST_COMBATANTS, Scenario};
use crate::terms::Rest;

const MOST_IN_A_SERIES: usize = 10 * MOST_COMBATANTS;

pub fn compile(mut scenario: Scenario, words: Words, refereed: bool) -> Compiled<Fight> {
    scenario.settle_teams();
    let is_under_way = scenario.fights[0].number.is_some();
    check(&scenario, refereed || is_under_way)?;
    scenario.write_out_actions()?;
    let fights = std::mem::take(&mut scenario.fights);
    let mut first = compile_fight(scenario, &fights, 0, words, refereed)?;
    for at in 1..fights.len() {
        let last = first.ahead.last().map_or(&first, |it| &it.fight);
        let travellers = those_who_go_on(&last.scenario);
        let count = travellers.combatants.len();
        let fight = compile_fight(travellers, &fights, at, Words::default(), refereed)?;
        let pause = Pause::between(&last.compiled, &fight.compiled);
        first.scenario.fights.push(Encounter {
            combatants: fight.scenario.combatants[count..].into(),
            number: None,
            ..fight.scenario.fights[0].clone()
        });
        first.ahead.push(Arc::new(Ahead { pause, fight }));
    }
    Ok(first)
}

fn check(scenario: &Scenario, asks_less: bool) -> Compiled<()> {
    let Scenario { combatants, fights, .. } = scenario;
    if fights.len() > MOST_FIGHTS {
        return Field::default().key("fights").fails(TOO_MANY_FIGHTS);
    } else if scenario.everyone().count() > MOST_IN_A_SERIES {
        return Field::default().key("fights").fails(Fault::Limit("10,000 entries in a series"));
    }
    for (at, fight) in fights.iter().enumerate() {
        let field = fight_field(at, fight);
        if let Some(name) = &fight.name {
            checked_name(name, &field.key("name"))?;
        }
        if fight.vs.is_some() {
            return field.key("vs").fails(Fault::Misplaced(
                "creatures cannot be taken here; use --vs, or write them in the scenario",
            ));
        } else if fight.combatants.is_empty() && !asks_less {
            return field.fails(Fault::Misplaced(
                "nobody is met in this fight; give it vs = \"4 Goblin\", or combatants. A rest is a key of the fight that follows it",
            ));
        }
    }
    let is_astray = |entry: &CombatantDef| {
        !entry.stays()
            && entry.team.as_ref().is_some_and(|it| !is_same_name(it, scenario.travellers_team()))
    };
    match combatants.iter().position(is_astray) {
        _ if asks_less => Ok(()),
        _ if combatants.iter().all(CombatantDef::stays) => Field::default().key("combatants").fails(Fault::Misplaced(
            "nobody goes through these fights; add [[combatants]], or give --party",
        )),
        Some(at) => entry_field(at, &combatants[at]).key("team").fails(Fault::Misplaced(
            "those who go from fight to fight are one team; write enemies among the combatants of a fight",
        )),
        None => Ok(()),
    }
}

/// A latecomer among them has caught up by now.
fn those_who_go_on(last: &Scenario) -> Scenario {
    let mut scenario = last.clone();
    scenario.fights.clear();
    scenario.combatants.retain(|entry| !entry.stays());
    scenario.combatants.iter_mut().filter(|it| !it.is_summoned()).for_each(|it| it.arrives = None);
    scenario
}

fn compile_fight(
    mut scenario: Scenario,
    fights: &[Encounter],
    at: usize,
    words: Words,
    refereed: bool,
) -> Compiled<Fight> {
    let (Encounter { name, rest, combatants, max_turns, .. }, field) =
        (&fights[at], fight_field(at, &fights[at]));
    let travellers = scenario.combatants.len();
    let met =
        combatants.iter().map(|it| CombatantDef { stays: it.stays.or(Some(true)), ..it.clone() });
    scenario.combatants.extend(met);
    let for_all = scenario.rules.max_turns.take();
    scenario.rules.max_turns = max_turns.clone().or(for_all.clone());
    let mut fight =
        compile_one(scenario, words, refereed).map_err(|problem| match problem.field.0.last() {
            Some(Key::Name(key)) if key == "max_turns" && max_turns.is_some() => {
                Problem { field: field.key(key), ..problem }
            }
            _ => problem.among_those_met(&field, travellers),
        })?;
    let first = fights[0].number.unwrap_or(1).clamp(1, 1_000_000);
    let (number, compiled) = (first + at as u32, &mut fight.compiled);
    let until_a_long_rest = fights[at + 1..].iter().take_while(|it| it.rest != Some(Rest::Long));
    let team = compiled.travellers().next().map(|id| compiled.blank.one(id).team);
    compiled.in_series = Some(InSeries {
        number,
        last: first + fights.len() as u32 - 1,
        name: name.clone().unwrap_or_else(|| those_met(compiled, str::to_owned)),
        rest: *rest,
        fights_left: until_a_long_rest.count() as u32,
        travellers: team.unwrap_or_default(),
    });
    // What this one fight's limit came to is no rule for the next.
    fight.scenario.rules.max_turns = for_all;
    let (name, max_turns, number) = (name.clone(), max_turns.clone(), Some(number));
    fight.scenario.fights =
        vec![Encounter { name, rest: *rest, max_turns, number, ..Encounter::default() }];
    Ok(fight)
}

/// "4 Goblin, Ogre", with each name as `shown` has it.
pub fn those_met(compiled: &CompiledScenario, shown: impl Fn(&str) -> String) -> String {
    let mut counts = IndexMap::<_, usize>::new();
    let own = compiled.travellers().next().map(|id| compiled.blank.one(id).team);
    for (id, (member, name)) in
        compiled.blank.ids().zip(compiled.members.iter().zip(&compiled.names))
    {
        let is_an_enemy = Some(compiled.blank.one(id).team) != own && !compiled.refereed;
        if (!member.travels || is_an_enemy) && member.profile.arrives != Arrival::Summoned {
            let stem = Some(without_number(name).0).filter(|stem| !stem.is_empty());
            *counts.entry(stem.unwrap_or(name)).or_default() += 1;
        }
    }
    let groups = counts.into_iter().map(|(name, count)| match count {
        1 => shown(name),
        _ => format!("{count} {}", shown(name)),
    });
    Vec::from_iter(groups).join(", ")
}

//! Prepares a scenario for battle. Each fight of a series is compiled separately, with the party.

use std::sync::Arc;

use indexmap::IndexMap;

use super::compile::{compile_single, merge_symbols};
use super::error::{ErrorKind, FieldPath, PathSegment, Result, ScenarioError};
use super::fight::{PreparedFight, UpcomingFight};
use super::model::{CombatantDef, EVERY_STAT, Encounter, Scenario, is_same_name};
use super::roster::{Count, MAX_COMBATANTS, combatant_field, split_number, validate_name};
use super::series::{MAX_FIGHTS, TOO_MANY_FIGHTS, fight_field};
use crate::battle::compiled::{SeriesInfo, Symbols};
use crate::battle::{CompiledScenario, Pause};
use crate::terms::{CombatantId, Renews, Rest};

const MAX_DEFINITIONS_IN_SERIES: usize = 10 * MAX_COMBATANTS;

impl PreparedFight {
    pub fn compile(scenario: Scenario) -> Result<Self> {
        prepare(scenario, Symbols::default(), false)
    }

    /// For a referee, `team` and `health` are optional, and there may be no combatants yet.
    pub fn compile_refereed(scenario: Scenario) -> Result<Self> {
        prepare(scenario, Symbols::default(), true)
    }

    /// Makes sure that the fight has ids for `symbols`, even if its scenario does not mention them.
    pub fn with_symbols(fight: Arc<Self>, symbols: Symbols) -> Result<Arc<Self>> {
        let Some(all) = merge_symbols(&fight.compiled.symbols, symbols)? else { return Ok(fight) };
        Ok(prepare(fight.scenario.clone(), all, fight.compiled.refereed)?.into())
    }
}

/// `symbols` keep their ids.
pub fn prepare(mut scenario: Scenario, symbols: Symbols, refereed: bool) -> Result<PreparedFight> {
    if scenario.fights.is_empty() {
        return compile_single(scenario, symbols, refereed);
    }
    scenario.assign_default_teams();
    let is_in_progress = scenario.fights[0].number.is_some();
    validate_series(&scenario, refereed || is_in_progress)?;
    scenario.expand_actions()?;
    renew_transferred_stats(&mut scenario);
    let fights = std::mem::take(&mut scenario.fights);
    let mut first = compile_fight(scenario, &fights, 0, symbols, refereed)?;
    for index in 1..fights.len() {
        let last = first.upcoming.last().map_or(&first, |next| &next.fight);
        let party = party_after(&last.scenario);
        let party_size = party.combatants.len();
        // Effects that go on to this fight need the ids that they had in the last.
        let carries_effects = !last.compiled.persistent.is_empty();
        let symbols =
            if carries_effects { last.compiled.symbols.clone() } else { Symbols::default() };
        let fight = compile_fight(party, &fights, index, symbols, refereed)?;
        let pause = Pause::between(&last.compiled, &fight.compiled);
        first.scenario.fights.push(Encounter {
            combatants: fight.scenario.combatants[party_size..].into(),
            number: None,
            ..fight.scenario.fights[0].clone()
        });
        first.upcoming.push(Arc::new(UpcomingFight { pause, fight }));
    }
    Ok(first)
}

/// A rest gives back what a `gain` or `steal` effect has changed. Each fight is compiled without the
/// others, so everyone names those stats in `renews`.
fn renew_transferred_stats(scenario: &mut Scenario) {
    let transferred = Vec::from_iter(scenario.transferred_stats().into_iter().map(String::from));
    let opponents = scenario.fights.iter_mut().flat_map(|fight| &mut fight.combatants);
    for def in scenario.combatants.iter_mut().chain(opponents) {
        let default = def.renews.get(EVERY_STAT).copied().unwrap_or(Renews::Long);
        for stat in def.stats.keys() {
            let is_it = |name: &String| is_same_name(name, stat);
            if transferred.iter().any(is_it)
                && !def.renews.keys().any(is_it)
                && !def.refill.keys().any(is_it)
            {
                def.renews.insert(stat.clone(), default);
            }
        }
    }
}

/// `is_lenient` allows empty fights and a party of several teams, which can arise in play.
fn validate_series(scenario: &Scenario, is_lenient: bool) -> Result<()> {
    let Scenario { combatants, fights, .. } = scenario;
    if fights.len() > MAX_FIGHTS {
        return FieldPath::root("fights").fail(TOO_MANY_FIGHTS);
    } else if scenario.all_combatants().count() > MAX_DEFINITIONS_IN_SERIES {
        return FieldPath::root("fights").fail(ErrorKind::Limit("10,000 entries in a series"));
    }
    for (index, fight) in fights.iter().enumerate() {
        let field = fight_field(index, fight);
        if let Some(name) = &fight.name {
            validate_name(name, &field.key("name"))?;
        }
        if fight.vs.is_some() {
            return field.key("vs").invalid(
                "creatures cannot be looked up here; use --vs, or write them in the scenario",
            );
        } else if fight.combatants.is_empty() && !is_lenient {
            return field.invalid(
                "this fight has no enemies; give it vs = \"4 Goblin\", or combatants. A rest is a key of the fight that follows it",
            );
        }
    }
    if let Some(index) = combatants.iter().position(|it| !it.stays() && it.count_range().is_some())
    {
        let field = combatant_field(index, &combatants[index]).key("count");
        return field.invalid("the party of a series needs one number, and not a range");
    }
    if is_lenient {
        return Ok(());
    }
    if combatants.iter().all(CombatantDef::stays) {
        return FieldPath::root("combatants")
            .invalid("nobody goes through these fights; add [[combatants]], or give --party");
    }
    let party = scenario.party_team();
    let is_outsider = |def: &CombatantDef| {
        !def.stays() && def.team.as_ref().is_some_and(|team| !is_same_name(team, party))
    };
    match combatants.iter().position(is_outsider) {
        Some(index) => combatant_field(index, &combatants[index]).key("team").invalid(
            "the party of a series is one team; write enemies among the combatants of a fight",
        ),
        None => Ok(()),
    }
}

/// The scenario with only those who go on. Late arrivals among them are present from now on.
fn party_after(last: &Scenario) -> Scenario {
    let mut scenario = last.clone();
    scenario.fights.clear();
    scenario.combatants.retain(|def| !def.stays());
    for def in scenario.combatants.iter_mut().filter(|def| !def.arrives_by_effect()) {
        def.arrives = None;
    }
    scenario
}

fn compile_fight(
    mut scenario: Scenario,
    fights: &[Encounter],
    index: usize,
    symbols: Symbols,
    refereed: bool,
) -> Result<PreparedFight> {
    let Encounter { name, rest, combatants, max_turns, .. } = &fights[index];
    let field = fight_field(index, &fights[index]);
    let party_size = scenario.combatants.len();
    for def in combatants {
        scenario.combatants.push(CombatantDef { stays: def.stays.or(Some(true)), ..def.clone() });
    }
    let series_limit = scenario.rules.max_turns.take();
    scenario.rules.max_turns = max_turns.clone().or(series_limit.clone());
    let relocate = |error: ScenarioError| match error.field.0.last() {
        Some(PathSegment::Name(key)) if key == "max_turns" && max_turns.is_some() => {
            field.key(key).error(error.kind)
        }
        _ => error.relocate_to_fight(&field, party_size),
    };
    let mut fight = compile_single(scenario, symbols, refereed).map_err(relocate)?;
    let first = fights[0].number.unwrap_or(1).clamp(1, 1_000_000);
    let (number, compiled) = (first + index as u32, &mut fight.compiled);
    let before_long_rest =
        fights[index + 1..].iter().take_while(|later| later.rest != Some(Rest::Long));
    let team = compiled.party_members().next().map(|id| compiled.base_state.combatant(id).team);
    compiled.series = Some(SeriesInfo {
        number,
        last: first + fights.len() as u32 - 1,
        name: name.clone().unwrap_or_else(|| describe_opponents(compiled, str::to_owned)),
        rest: *rest,
        fights_left: before_long_rest.count() as u32,
        party: team.unwrap_or_default(),
    });
    // This fight's turn limit must not apply to the next.
    fight.scenario.rules.max_turns = series_limit;
    let (name, max_turns, number) = (name.clone(), max_turns.clone(), Some(number));
    fight.scenario.fights =
        vec![Encounter { name, rest: *rest, max_turns, number, ..Encounter::default() }];
    Ok(fight)
}

/// Lists a fight's opponents, as in "4 Goblin, Ogre".
pub fn describe_opponents(
    compiled: &CompiledScenario,
    display_name: impl Fn(&str) -> String,
) -> String {
    let party = compiled.party_members().next().map(|id| compiled.base_state.combatant(id).team);
    let opponents = compiled.base_state.ids().filter(|id| {
        let is_an_enemy =
            Some(compiled.base_state.combatant(*id).team) != party && !compiled.refereed;
        !compiled.instances[id.index()].is_in_party || is_an_enemy
    });
    describe_group(compiled, opponents, display_name)
}

/// Lists these combatants by kind, without those that only an effect brings.
pub fn describe_group(
    compiled: &CompiledScenario,
    ids: impl Iterator<Item = CombatantId>,
    display_name: impl Fn(&str) -> String,
) -> String {
    let mut counts = IndexMap::new();
    for id in ids {
        let (instance, name) = (&compiled.instances[id.index()], compiled.name(id));
        if !instance.template.arrives.is_by_effect() {
            let stem = Some(split_number(name).0).filter(|stem| !stem.is_empty());
            let count = counts.entry(stem.unwrap_or(name)).or_insert(Count::exactly(0));
            let is_sure = instance.template.min_count.is_none_or(|min| count.max < min.into());
            *count = count.plus(Count { min: is_sure.into(), max: 1 });
        }
    }
    let groups = counts.into_iter().map(|(name, count)| match count {
        Count { min: 1, max: 1 } => display_name(name),
        _ => format!("{count} {}", display_name(name)),
    });
    Vec::from_iter(groups).join(", ")
}

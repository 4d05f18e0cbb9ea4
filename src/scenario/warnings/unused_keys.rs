//! Warnings about keys that have no effect where they are written.

use super::combatants::own_actions;
use super::warning::Warning;
use crate::battle::compiled::*;
use crate::effects::EffectType;
use crate::scenario::fight::Fight;
use crate::scenario::model::Strike;
use crate::scenario::shapes::Amount;
use crate::terms::{CombatantId, Rest, Trigger, word};
use crate::turn_order::{Scheme, TieRule, Together, USUAL_COST};

/// Keys that the turn order ignores. Each is reported once, at the first place that has it.
pub fn under_turn_order(fight: &Fight, representatives: &[CombatantId]) -> Vec<Warning> {
    let (compiled, order) = (&fight.compiled, fight.compiled.scheme);
    let (mut found, mut reported) = (Vec::new(), Vec::new());
    let mut check = |place: &str, key, is_for, is_unused: bool| {
        if is_unused && !reported.contains(&key) {
            reported.push(key);
            found.push(Warning::IdleUnderOrder { place: place.into(), key, order, is_for });
        }
    };
    // Under `random`, the initiative list only decides whose triggered action runs first.
    let ignores_list =
        order == Scheme::Random && compiled.actions().all(|action| action.trigger.is_none());
    let ignores_initiative = ignores_list
        && !compiled.contents().vars().any(|var| matches!(var, Var::Of(_, Value::Initiative)));
    let wants_reroll = fight.scenario.rules.reroll == Some(true);
    check("rules", "reroll", "rounds", wants_reroll && !compiled.rerolls());
    check("rules", "ties", "rounds", ignores_list && compiled.ties == TieRule::Random);
    check("rules", "together", "rounds", ignores_initiative && compiled.together.is_some());
    for &id in representatives {
        for action in own_actions(compiled, id) {
            let place = &format!("{}.{}", fight.entry(id).name, action.name);
            let contents = action.contents();
            let has_time_cost = ![0, USUAL_COST.into()].map(Formula::Number).contains(&action.cost);
            let has_priority = action.priority != Formula::Number(0);
            let reads_round = contents.vars().any(|var| *var == Var::Round);
            let is_at_round_start =
                action.trigger.as_ref().is_some_and(|rule| rule.trigger == Trigger::RoundStart);
            check(place, "cost", "timeline", has_time_cost && order != Scheme::Timeline);
            check(place, "priority", "declared", has_priority && order != Scheme::Declared);
            check(place, "round", "rounds", reads_round && !order.has_rounds());
            check(place, "round_start", "rounds", is_at_round_start && !order.has_rounds());
            for kind in contents.kinds {
                let advances = kind == EffectType::Advance;
                check(place, word(kind), "timeline", advances && order != Scheme::Timeline);
                check(place, word(kind), "rounds", kind.changes_initiative() && ignores_initiative);
            }
        }
    }
    found
}

/// Under `together = "team"`, the first member of each team whose own initiative is ignored.
pub fn overridden_initiatives(fight: &Fight) -> impl Iterator<Item = Warning> {
    let compiled = &fight.compiled;
    let is_ignored = |id: &&CombatantId| {
        let own = &fight.entry(**id).initiative;
        *own != fight.entry(compiled.members[id.index()].leader).initiative
            && *own != Some((&"d20").into())
    };
    let teams = compiled.teams.iter().filter(|_| compiled.together == Some(Together::Team));
    teams.filter_map(move |team| team.members.iter().find(is_ignored)).map(|id| {
        Warning::SharedInitiative {
            owner: fight.entry(*id).name.clone(),
            leader: compiled.name(compiled.members[id.index()].leader).into(),
        }
    })
}

/// `crit_multiplier` without `crit_chance`, and `priority` on an action that is never declared.
pub fn without_required_key(fight: &Fight, id: CombatantId) -> Vec<Warning> {
    let (def, mut found) = (fight.entry(id), Vec::new());
    if def.crit_multiplier.is_some() && def.crit_chance.is_none() {
        found.push(Warning::LoneMultiplier { place: def.name.clone() });
    }
    for (written, action) in def.actions.iter().zip(&fight.compiled.profile(id).actions) {
        let place = || format!("{}.{}", def.name, action.name);
        if written
            .all_strikes()
            .any(|strike| strike.crit_multiplier.is_some() && strike.crit_chance.is_none())
        {
            found.push(Warning::LoneMultiplier { place: place() });
        }
        if action.timing != Timing::Main && action.priority != Formula::Number(0) {
            found.push(Warning::Undeclared { place: place() });
        }
    }
    found
}

/// Keys of the basic attack on a combatant that attacks only with its actions.
pub fn without_basic_attack(fight: &Fight, id: CombatantId) -> Vec<Warning> {
    let (def, actions) = (fight.entry(id), &fight.compiled.profile(id).actions);
    let attack =
        actions.iter().find(|action| action.granted_by.is_none() && action.contents().has_damage());
    let Some(attack) = attack.filter(|_| !actions.iter().any(|action| action.is_basic)) else {
        return Vec::new();
    };
    // With `from`, `to_hit` has been copied to the creature's attacks.
    let is_inherited = def.actions.iter().any(|action| {
        action.to_hit == def.to_hit
            || action.strikes.iter().any(|strike| strike.to_hit == def.to_hit)
    });
    // With `damage` or `on_hit` it would have a basic attack, unless `attacks = 0` turns that off.
    #[rustfmt::skip]
    let Strike {
        damage_type, to_hit, hit_chance, crit_chance, crit_multiplier, attacks,
        damage: _, on_hit: _,
        name: _, tags: _, attack: _, save: _, heal: _, drain: _, effect: _, element: _,
    } = def.basic_strike();
    let is_changed = |key, amount: &Option<Amount>| {
        let default = Strike::key(key).and_then(|key| key.default);
        amount.is_some() && *amount != default.as_ref().map(Amount::from)
    };
    let keys = [
        ("to_hit", to_hit.is_some() && !is_inherited),
        ("hit_chance", hit_chance.is_some()),
        ("crit_chance", crit_chance.is_some()),
        ("crit_multiplier", is_changed("crit_multiplier", &crit_multiplier)),
        ("tags", !def.tags.is_empty()),
        ("type", damage_type.is_some()),
        ("attacks", is_changed("attacks", &attacks) && attacks != Some((&0).into())),
    ];
    let warning =
        |(key, _)| Warning::IdleKey { owner: def.name.clone(), key, action: attack.name.clone() };
    keys.into_iter().filter(|(_, is_set)| *is_set).map(warning).collect()
}

pub fn useless_short_rest(compiled: &CompiledScenario) -> Option<Warning> {
    let is_short = compiled.in_series.as_ref()?.rest == Some(Rest::Short);
    let is_useless = !compiled.travellers().any(|id| compiled.gains_by_a_short_rest(id));
    (is_short && is_useless).then_some(Warning::IdleRest)
}

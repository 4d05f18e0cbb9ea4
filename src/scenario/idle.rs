//! Keys that do nothing where they stand.

use super::Fight;
use super::warnings::Warning;
use crate::battle::compiled::*;
use crate::effects::EffectType;
use crate::terms::{CombatantId, Rest, Trigger, word};
use crate::turn_order::{Scheme, TieRule, Together, USUAL_COST};

/// Each key is named once, at the first place that has it.
pub fn under_the_order(fight: &Fight, firsts: &[CombatantId]) -> Vec<Warning> {
    let (compiled, mut found) = (&fight.compiled, Vec::<(String, &str, &str)>::new());
    let mut note = |place: &dyn Fn() -> String, key, is_for, is_idle: bool| {
        if is_idle && !found.iter().any(|it| it.1 == key) {
            found.push((place(), key, is_for));
        }
    };
    let (scheme, rules) = (compiled.scheme, || "rules".to_owned());
    let reads_initiative =
        compiled.contents().vars().any(|it| matches!(it, Var::Of(_, Value::Initiative)));
    // Under `random` the list says only who answers first.
    let is_unlisted =
        scheme == Scheme::Random && !compiled.actions().any(|it| it.trigger.is_some());
    let is_unranked = is_unlisted && !reads_initiative;
    note(
        &rules,
        "reroll",
        "rounds",
        fight.scenario.rules.reroll == Some(true) && !compiled.rerolls(),
    );
    note(&rules, "ties", "rounds", is_unlisted && compiled.ties == TieRule::Random);
    note(&rules, "together", "rounds", is_unranked && compiled.together.is_some());
    for &id in firsts {
        for action in compiled.profile(id).actions.iter().filter(|it| it.granted_by.is_none()) {
            let place = || format!("{}.{}", fight.entry(id).name, action.name);
            let (contents, trigger) =
                (action.contents(), action.trigger.as_ref().map(|it| it.trigger));
            let is_timed = !matches!(action.cost, Formula::Number(cost) if cost == 0 || cost == i64::from(USUAL_COST));
            note(&place, "cost", "timeline", is_timed && scheme != Scheme::Timeline);
            note(
                &place,
                "priority",
                "declared",
                action.priority != Formula::Number(0) && scheme != Scheme::Declared,
            );
            note(
                &place,
                "round",
                "rounds",
                contents.vars().any(|it| *it == Var::Round) && !scheme.has_rounds(),
            );
            note(
                &place,
                "round_start",
                "rounds",
                trigger == Some(Trigger::RoundStart) && !scheme.has_rounds(),
            );
            for kind in contents.kinds {
                note(
                    &place,
                    word(kind),
                    "timeline",
                    kind == EffectType::Advance && scheme != Scheme::Timeline,
                );
                note(&place, word(kind), "rounds", kind.changes_initiative() && is_unranked);
            }
        }
    }
    let warning =
        |(place, key, is_for)| Warning::IdleUnderOrder { place, key, order: scheme, is_for };
    found.into_iter().map(warning).collect()
}

/// Under `together = "team"`, the first in each team whose own initiative is passed over.
pub fn shared_initiatives(fight: &Fight) -> impl Iterator<Item = Warning> {
    let compiled = &fight.compiled;
    let is_passed_over = |id: &&CombatantId| {
        let own = &fight.entry(**id).initiative;
        *own != fight.entry(compiled.members[id.index()].leader).initiative
            && *own != Some((&"d20").into())
    };
    let teams = compiled.teams.iter().filter(|_| compiled.together == Some(Together::Team));
    teams.filter_map(move |team| team.members.iter().find(is_passed_over)).map(|id| {
        Warning::SharedInitiative {
            owner: fight.entry(*id).name.clone(),
            leader: compiled.name(compiled.members[id.index()].leader).into(),
        }
    })
}

/// Keys that need another key, or that are for another kind of action.
pub fn for_lack_of_another(fight: &Fight, id: CombatantId) -> Vec<Warning> {
    let (entry, mut found) = (fight.entry(id), Vec::new());
    if entry.crit_multiplier.is_some() && entry.crit_chance.is_none() {
        found.push(Warning::LoneMultiplier { place: entry.name.clone() });
    }
    for (written, action) in entry.actions.iter().zip(&fight.compiled.profile(id).actions) {
        let place = || format!("{}.{}", entry.name, action.name);
        let mut strikes = [written.own_strike()].into_iter().chain(written.strikes.iter().cloned());
        if strikes.any(|it| it.crit_multiplier.is_some() && it.crit_chance.is_none()) {
            found.push(Warning::LoneMultiplier { place: place() });
        }
        if action.timing != Timing::Main && action.priority != Formula::Number(0) {
            found.push(Warning::Undeclared { place: place() });
        }
    }
    found
}

pub fn of_the_basic_attack(fight: &Fight, id: CombatantId) -> Vec<Warning> {
    let (entry, actions) = (fight.entry(id), &fight.compiled.profile(id).actions);
    let attack = actions.iter().find(|it| it.granted_by.is_none() && it.contents().has_damage());
    let Some(attack) = attack.filter(|_| !actions.iter().any(|action| action.is_basic)) else {
        return Vec::new();
    };
    // Beside `from`, `to_hit` has been handed on to the creature's attacks.
    let is_handed_on = entry.actions.iter().any(|action| {
        action.to_hit == entry.to_hit || action.strikes.iter().any(|it| it.to_hit == entry.to_hit)
    });
    let keys = [
        ("to_hit", entry.to_hit.is_some() && !is_handed_on),
        ("hit_chance", entry.hit_chance.is_some()),
        ("crit_chance", entry.crit_chance.is_some()),
        ("crit_multiplier", entry.crit_multiplier.as_ref().is_some_and(|it| it.0 != "2")),
        ("tags", !entry.tags.is_empty()),
        ("type", entry.damage_type.is_some()),
        ("attacks", entry.attacks.as_ref().is_some_and(|it| !["0", "1"].contains(&&*it.0))),
    ];
    let idle = keys.into_iter().filter(|(_, is_idle)| *is_idle);
    idle.map(|(key, _)| Warning::IdleKey {
        owner: entry.name.clone(),
        key,
        action: attack.name.clone(),
    })
    .collect()
}

pub fn short_rest(compiled: &CompiledScenario) -> Option<Warning> {
    let is_short = compiled.in_series.as_ref()?.rest == Some(Rest::Short);
    let is_idle = !compiled.travellers().any(|id| compiled.gains_by_a_short_rest(id));
    (is_short && is_idle).then_some(Warning::IdleRest)
}

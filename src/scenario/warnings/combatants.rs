//! Warnings about combatants and actions that cannot do what they seem meant to.

use std::collections::{BTreeSet, HashSet};

use super::warning::Warning;
use crate::battle::compiled::*;
use crate::battle::{Battle, Pair, View};
use crate::dice::notation::Whose;
use crate::dice::{Dice, Steady};
use crate::effects::{AppliesTo, EffectApplier, KindOrName};
use crate::event::Nobody;
use crate::scenario::fight::Fight;
use crate::scenario::targeting::GuessedTarget;
use crate::terms::{CombatantId, Roll, StatId};
/// Leaves out the actions that conditions grant.
pub fn own_actions(compiled: &CompiledScenario, id: CombatantId) -> impl Iterator<Item = &Action> {
    compiled.profile(id).actions.iter().filter(|action| action.granted_by.is_none())
}

fn any_applies_to(effects: &[&EffectRule], what: AppliesTo) -> bool {
    effects.iter().flat_map(|rule| &rule.parts).any(|part| part.applies_to.contains(&what))
}

pub fn harmless_teams(
    compiled: &CompiledScenario,
    representatives: &[CombatantId],
    effects: &[&EffectRule],
) -> Vec<Warning> {
    let team_of = |id: &CombatantId| compiled.blank.one(*id).team;
    let fighting: BTreeSet<_> = representatives
        .iter()
        .filter(|id| !compiled.profile(**id).is_scenery)
        .map(team_of)
        .collect();
    let armed: BTreeSet<_> = representatives
        .iter()
        .filter(|id| can_do_damage(compiled, **id, representatives, effects))
        .map(team_of)
        .collect();
    if armed.is_empty() {
        return vec![Warning::NoDamage];
    }
    let harmless = fighting.difference(&armed);
    harmless.map(|team| Warning::Harmless { team: compiled.team(*team).name.clone() }).collect()
}

fn can_do_damage(
    compiled: &CompiledScenario,
    id: CombatantId,
    representatives: &[CombatantId],
    effects: &[&EffectRule],
) -> bool {
    let team = compiled.blank.one(id).team;
    let enemies =
        || representatives.iter().filter(|other| compiled.blank.one(**other).team != team);
    let any_enemy = |test: &dyn Fn(&Template) -> bool| {
        enemies().next().is_none() || enemies().any(|enemy| test(compiled.profile(*enemy)))
    };
    let has_bonuses = any_applies_to(effects, AppliesTo::Roll(Roll::Damage));
    let may_be_positive =
        |amount: &Formula| has_bonuses || !matches!(amount, Formula::Number(..=0));
    let can_apply = |rule: &EffectRule, kind| {
        let fits = |word: &KindOrName| word.kind == Some(kind) || Some(word.name) == rule.name;
        any_enemy(&|enemy| !enemy.immune_to_effects.iter().any(fits))
    };
    let hurts = |on_hit: &OnHit| {
        let gets_through = |kind| any_enemy(&|enemy| !enemy.defenses.immune.has(kind));
        on_hit.damage.iter().any(|part| may_be_positive(&part.formula) && gets_through(part.kind))
            || on_hit.effects.iter().any(|rule| {
                rule.parts.iter().any(|part| part.kind.does_damage() && can_apply(rule, part.kind))
            })
    };
    let reacts = || compiled.reactions.iter().any(|(_, on_hit)| hurts(on_hit));
    let at_enemies =
        compiled.profile(id).actions.iter().filter(|action| action.may_aim_at_enemies());
    at_enemies
        .flat_map(|action| &action.strikes)
        .filter(|strike| !matches!(strike.accuracy, Accuracy::Percent(Formula::Number(0))))
        .any(|strike| {
            strike.contents().on_hits.into_iter().any(hurts) || strike.element.is_some() && reacts()
        })
}

pub fn self_defeating_actions(fight: &Fight, id: CombatantId) -> Vec<Warning> {
    let (owner, mut found) = (&fight.entry(id).name, Vec::new());
    for action in own_actions(&fight.compiled, id) {
        let heals = action.strikes.iter().any(|strike| strike.heal.is_some());
        if heals && action.contents().has_damage() {
            found.push(Warning::HealsWhomItHurts {
                owner: owner.clone(),
                action: action.name.clone(),
            });
        }
        if action.timing == Timing::Main && action.cost == Formula::Number(0) {
            found.push(Warning::Timeless { owner: owner.clone(), action: action.name.clone() });
        }
    }
    found
}

/// Whether dice decide this starting value.
fn is_rolled(compiled: &CompiledScenario, id: CombatantId, value: Value) -> bool {
    compiled
        .unsettled
        .iter()
        .any(|start| start.value == value && start.members.contains(&id.index()))
}

pub fn mortal_wounds(fight: &Fight) -> impl Iterator<Item = Warning> {
    let compiled = &fight.compiled;
    let is_mortal = move |&id: &CombatantId| {
        let wounds =
            fight.entry(id).wounds.as_ref().and_then(|wounds| wounds.0.parse::<i32>().ok());
        wounds.is_some_and(|wounds| wounds >= compiled.blank.one(id).max_health)
            && !is_rolled(compiled, id, Value::Health)
    };
    let owners = compiled.blank.ids().filter(is_mortal).map(|id| fight.entry(id).name.clone());
    owners.map(|owner| Warning::MortalWounds { owner })
}

/// Teams that lose before they arrive, and combatants whom nothing summons.
pub fn never_present(
    fight: &Fight,
    representatives: &[CombatantId],
    effects: &[&EffectRule],
) -> Vec<Warning> {
    let compiled = &fight.compiled;
    let is_late = |id: &CombatantId| compiled.profile(*id).arrives != Arrival::AtTheStart;
    let is_absent = |team: &&Team| {
        let mut fighters = team.members.iter().filter(|id| !compiled.profile(**id).is_scenery);
        fighters.clone().next().is_some() && fighters.all(is_late)
    };
    let is_never_summoned = |id: &&CombatantId| {
        let def_index = compiled.members[id.index()].entry;
        let summons_it = |subject: &AppliesTo| matches!(subject, AppliesTo::ToSummon(defs) if defs.has(def_index));
        let mut parts = effects.iter().flat_map(|rule| &rule.parts);
        compiled.profile(**id).arrives == Arrival::Summoned
            && !parts.any(|part| part.applies_to.iter().any(summons_it))
    };
    let mut found = Vec::new();
    let present = compiled.teams.iter().filter(|team| !team.members.iter().all(is_late));
    if present.count() < 2 {
        for team in compiled.teams.iter().filter(is_absent) {
            found.push(Warning::Unmanned { team: team.name.clone() });
        }
    }
    for id in representatives.iter().filter(is_never_summoned) {
        found.push(Warning::NeverSummoned { owner: fight.entry(*id).name.clone() });
    }
    found
}

pub fn doubtful_targets(fight: &Fight, representatives: &[CombatantId]) -> Vec<Warning> {
    if fight.guessed_targets.is_empty() {
        return Vec::new();
    }
    let compiled = &fight.compiled;
    let state = &Battle::start(compiled, Steady(Dice::middle), Nobody).state;
    let doubt = |guessed: &GuessedTarget| {
        let id = *representatives
            .iter()
            .find(|id| compiled.members[id.index()].entry == guessed.def_index)?;
        let action = &compiled.profile(id).actions[guessed.action_index];
        let at_enemies = action.target.aims_at_enemies();
        let may_have_the_other_sign = |amount: &Formula| {
            let ends = [Dice::lowest, Dice::highest]
                .map(|total| View::of(compiled, state).value_if(amount, Pair::alone(id), total));
            // The stats that it reads may change, so any subtraction can make it negative.
            !at_enemies && amount.subtracts()
                || ends.iter().any(|end| if at_enemies { *end > 0 } else { *end < 0 })
        };
        let effects = action.strikes.iter().flat_map(|strike| &strike.on_hit.effects);
        let modifiers =
            effects.flat_map(|effect| &effect.parts).filter(|part| part.kind.applier().is_signed());
        let mut may_flip = modifiers.map(|part| may_have_the_other_sign(&part.amount));
        let is_doubtful =
            if at_enemies { may_flip.all(|flips| flips) } else { may_flip.any(|flips| flips) };
        let owner = fight.entry(id).name.clone();
        is_doubtful.then(|| Warning::DoubtfulAim { owner, action: action.name.clone(), at_enemies })
    };
    fight.guessed_targets.iter().filter_map(doubt).collect()
}

/// Actions that tactics never take, because an earlier one is always available.
pub fn unreachable_actions(fight: &Fight, id: CombatantId) -> impl Iterator<Item = Warning> {
    let actions = &fight.compiled.profile(id).actions;
    let is_always_available = |action: &Action| {
        let limited = action
            .price
            .as_ref()
            .is_some_and(|cost| cost.counters() != [None; 3] || !cost.spend.is_empty());
        matches!((&action.when, &action.needs), (When::Always, When::Always))
            && !limited
            && action.shortcuts.always_has_a_target
    };
    own_actions(&fight.compiled, id).enumerate().filter_map(move |(index, action)| {
        let competes = |other: &&Action| {
            other.timing == action.timing
                || (other.timing, action.timing) == (Timing::FreeBefore, Timing::FreeAfter)
        };
        let (blocker_index, instead) = actions[..index]
            .iter()
            .enumerate()
            .find(|(_, other)| competes(other) && is_always_available(other))?;
        let is_drawn = action.weight.is_some()
            && actions[..=blocker_index]
                .iter()
                .any(|other| other.timing == action.timing && other.weight.is_some());
        let is_manual_only = matches!(action.when, When::Holds(Formula::Number(0)));
        // An "Attack" that comes from `rules.damage` was not written for this combatant.
        let is_implicit = action.is_basic && fight.entry(id).damage.is_empty();
        let may_be_skipped = !matches!(instead.weight, None | Some(Formula::Number(1..)));
        (!is_drawn && !is_manual_only && !is_implicit && !may_be_skipped).then(|| {
            Warning::Unreachable {
                owner: fight.entry(id).name.clone(),
                action: action.name.clone(),
                instead: instead.name.clone(),
            }
        })
    })
}

pub fn unaffordable_actions(
    fight: &Fight,
    id: CombatantId,
    effects: &[&EffectRule],
) -> Vec<Warning> {
    let (compiled, mut found) = (&fight.compiled, Vec::new());
    let actions = &compiled.profile(id).actions;
    let initial = |stat| i64::from(compiled.blank.stats[compiled.stat_at(id, stat)]);
    let may_grow = |stat: StatId| {
        let mut gains =
            actions.iter().flat_map(Action::prices).flatten().flat_map(|cost| &cost.gain);
        let mut refills = compiled.profile(id).refill.iter();
        gains.any(|(gained, _)| *gained == stat)
            || is_rolled(compiled, id, Value::Stat(stat))
            || any_applies_to(effects, AppliesTo::Stat(stat))
            || refills
                .any(|(refilled, to)| *refilled == stat && *to != Formula::Number(initial(stat)))
    };
    let is_too_much = |(stat, amount): &(StatId, Formula)| {
        matches!(amount, Formula::Number(needed) if *needed > initial(*stat)) && !may_grow(*stat)
    };
    for action in own_actions(compiled, id) {
        if let Some(cost) = &action.price
            && cost.ways_to_spend().all(|way| way.iter().any(is_too_much))
        {
            for (stat, _) in cost.spend.iter().filter(|amount| is_too_much(amount)) {
                let (owner, stat) =
                    (fight.entry(id).name.clone(), compiled.words.stats[stat.index()].clone());
                found.push(Warning::Unaffordable { owner, action: action.name.clone(), stat });
            }
        }
    }
    found
}

pub fn missing_target_stats(fight: &Fight, representatives: &[CombatantId]) -> Vec<Warning> {
    let compiled = &fight.compiled;
    let team_of = |id| compiled.blank.one(id).team;
    // Each stat that is read from a target, whether that is an enemy, and the reader's team.
    let mut reads = BTreeSet::new();
    for &id in representatives {
        for action in own_actions(compiled, id) {
            if action.target == TargetRule::Itself || action.target.is_of_the_occasion() {
                continue;
            }
            for var in action.contents().vars() {
                if let Var::Of(Whose::Target, Value::Stat(stat)) = var {
                    reads.insert((*stat, action.target.aims_at_enemies(), team_of(id)));
                }
            }
        }
    }
    let listed: HashSet<_> =
        compiled.starts.iter().map(|start| (start.members.start, start.value)).collect();
    let lacks = |id: CombatantId, stat| {
        !compiled.profile(id).is_scenery && !listed.contains(&(id.index(), Value::Stat(stat)))
    };
    let targets = reads.into_iter().flat_map(|(stat, is_enemy, team)| {
        let targets = representatives.iter().filter(move |id| (team_of(**id) != team) == is_enemy);
        targets.map(move |id| (*id, stat))
    });
    let warning = |(id, stat): (_, StatId)| Warning::TargetLacks {
        owner: fight.entry(id).name.clone(),
        stat: compiled.words.stats[stat.index()].clone(),
    };
    targets.filter(|&(id, stat)| lacks(id, stat)).take(1_000).map(warning).collect()
}

//! Infers whom an action is for when it has no `target`.

use std::collections::BTreeMap;

use super::model::{Action, Condition, Effect, Scenario, Strike, Target, TargetRule, look_up};
use super::numbers::parse_stat;
use crate::battle::compiled::Relation;
use crate::dice::Number;
use crate::effects::{EffectApplier, Intent, IntentHints};
use crate::terms::Among;

pub type Conditions = BTreeMap<String, Condition>;

/// An action whose target was inferred only from the sign of a modifier, and so may be wrong.
#[derive(Clone, Copy, Debug)]
pub struct GuessedTarget {
    pub def_index: usize,
    pub action_index: usize,
}

pub fn guessed_targets(scenario: &Scenario) -> Vec<GuessedTarget> {
    let is_modifier = |effect: &Effect| effect.kind.is_some_and(|kind| kind.is_signed());
    let mut guessed = Vec::new();
    for (def_index, def) in scenario.combatants.iter().enumerate() {
        for (action_index, action) in def.actions.iter().enumerate() {
            let effects = effects_on_target(action, &scenario.conditions);
            if action.target.is_none()
                && !is_offensive(action)
                && effects.iter().any(is_modifier)
                && effects.iter().all(|it| is_modifier(it) || intent(it) != Intent::Harm)
            {
                guessed.push(GuessedTarget { def_index, action_index });
            }
        }
    }
    guessed
}

/// `None` leaves the target to the combatant's own rule.
///
/// A harmful action triggered by an attack or by damage targets the source, unless that is an ally.
/// A helpful one triggered by what happens to an ally targets that ally.
pub fn default_target(action: &Action, conditions: &Conditions) -> Option<TargetRule> {
    use Relation::{Ally, Itself, OtherAlly};
    let is_own_side = |who| matches!(who, Some(Itself | Ally | OtherAlly));
    match (friendly_target(action, conditions), action.trigger) {
        (None, Some(trigger)) if trigger.properties().is_hostile => {
            Some(if is_own_side(action.by) { TargetRule::Subject } else { TargetRule::Source })
        }
        (Some(TargetRule::Ally), Some(_)) if is_own_side(action.of) && action.targets.is_none() => {
            Some(TargetRule::Subject)
        }
        (target, _) => target,
    }
}

/// Whether it cannot be told if the action helps or harms, because that depends on the formula of
/// a multiplier.
pub fn has_unclear_intent(action: &Action, conditions: &Conditions) -> bool {
    let effects = effects_on_target(action, conditions);
    !is_offensive(action)
        && effects.iter().any(|effect| effect.kind.is_some_and(|kind| kind.is_multiplier()))
        && effects.iter().all(|effect| intent(effect) == Intent::Neither)
}

/// Whether an action harms or helps its target. `Neither` if nothing in it says so yet.
pub fn action_intent(action: &Action, conditions: &Conditions) -> Intent {
    let intents: Vec<_> = effects_on_target(action, conditions).iter().map(intent).collect();
    let among = action.target.as_ref().and_then(|target| match target {
        Target::Rule(rule) => Some(rule.among()),
        Target::Table(table) => table.among,
    });
    let heals = action.all_strikes().any(|strike| strike.heal.is_some());
    match among {
        Some(Among::Enemies) => Intent::Harm,
        Some(
            Among::Itself | Among::Allies | Among::OtherAllies | Among::Wounded | Among::Fallen,
        ) => Intent::Help,
        _ if is_offensive(action) || intents.contains(&Intent::Harm) => Intent::Harm,
        _ if heals || intents.iter().any(|it| *it != Intent::Neither) => Intent::Help,
        _ => Intent::Neither,
    }
}

/// Whom a table of aims picks from, given the target that its action would have without one.
pub fn default_among(default: Option<TargetRule>) -> Among {
    match default {
        Some(TargetRule::Wounded) => Among::Wounded,
        Some(TargetRule::Ally | TargetRule::Itself) => Among::Allies,
        _ => Among::Enemies,
    }
}

/// The target of an action that only helps. `None` if it harms, or if its intent is unclear.
fn friendly_target(action: &Action, conditions: &Conditions) -> Option<TargetRule> {
    let intents: Vec<_> = effects_on_target(action, conditions).iter().map(intent).collect();
    if is_offensive(action) || intents.contains(&Intent::Harm) {
        None
    } else if action.all_strikes().any(|strike| strike.heal.is_some()) {
        Some(TargetRule::Wounded)
    } else if intents.is_empty() || intents.contains(&Intent::OnSelf) {
        Some(TargetRule::Itself)
    } else {
        intents.contains(&Intent::Help).then_some(TargetRule::Ally)
    }
}

/// Whether it is aimed at enemies regardless of its effects.
fn is_offensive(action: &Action) -> bool {
    let is_offensive_strike = |strike| {
        #[rustfmt::skip]
        let Strike {
            damage, on_hit, element, save,
            name: _, tags: _, attack: _, damage_type: _, to_hit: _, hit_chance: _, crit_chance: _,
            crit_multiplier: _, attacks: _, reach: _, heal: _, drain: _, effect: _, lethal: _,
        } = strike;
        !damage.is_empty() || !on_hit.is_empty() || element.is_some() || save.is_some()
    };
    action.area.is_some() || action.all_strikes().any(is_offensive_strike)
}

/// A condition is replaced by its parts.
fn effects_on_target(action: &Action, conditions: &Conditions) -> Vec<Effect> {
    let mut effects = Vec::new();
    for effect in action.all_strikes().flat_map(|strike| strike.effect.to_vec()) {
        if effect.is_on_actor() {
            continue;
        }
        match effect.condition.as_ref().and_then(|name| look_up(conditions, name)) {
            Some((_, condition)) if !condition.effect.is_empty() => {
                effects.extend_from_slice(&condition.effect);
            }
            _ => effects.push(effect),
        }
    }
    effects
}

fn intent(effect: &Effect) -> Intent {
    let mut texts =
        effect.amount.iter().chain(&effect.percent).map(|amount| &amount.0).chain(&effect.dice);
    let is_negative = texts.any(|text| {
        text.trim_start().trim_start_matches("floor(").starts_with(['-', '\u{2212}', '–'])
    });
    let amount = effect.amount.as_ref().and_then(|it| parse_stat(&it.0).ok()?.as_constant());
    let hints = IntentHints {
        against: effect.against == Some(true),
        is_negative,
        is_above_one: amount.map(|amount| amount > Number::ONE),
        has_stat: !effect.stat.is_empty(),
    };
    effect.kind.map_or(Intent::Neither, |kind| kind.intent(hints))
}

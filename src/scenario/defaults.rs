//! What a scenario means where it is silent. It is all written out before compiling, and so into
//! every save: changing a default here cannot change a saved battle.

use std::collections::BTreeMap;

use super::PARTY;
use super::member_names;
use super::model::*;
use super::problem::Field;
use super::shapes::{Amount, AmountOr, FlagOr, Several};
use crate::battle::compiled::{AtZero, Relation, Success, TargetRule};
use crate::effects::{EffectApplier, EffectType, Intent, Written};
use crate::terms::{Reaction, Trigger};
use crate::turn_order::{Scheme, TieRule, Together, USUAL_COST};

pub const NO_TEAM: &str = "-";
pub const TURNS_FOR_EACH: usize = 1_000;

type Conditions = BTreeMap<String, Condition>;

fn fill(amount: &mut Option<Amount>, usual: impl ToString) {
    amount.get_or_insert_with(|| Amount::from(&usual));
}

pub fn write_out(scenario: &mut Scenario, combatants: usize) {
    let has_concentration = scenario.all_actions().any(|it| it.concentration == Some(true));
    let has_areas = scenario.all_actions().any(|action| action.area.is_some());
    let has_elements = scenario
        .all_actions()
        .any(|it| it.element.is_some() || it.strikes.iter().any(|it| it.element.is_some()));
    let rules = &mut scenario.rules;
    rules.order.get_or_insert(Scheme::Rounds);
    rules.reroll.get_or_insert(false);
    rules.ties.get_or_insert(TieRule::Order);
    if *rules.together.get_or_insert(FlagOr::Flag(false)) == FlagOr::Flag(true) {
        rules.together = Some(FlagOr::More(Together::Group));
    }
    fill(&mut rules.max_turns, TURNS_FOR_EACH * combatants.max(1));
    if rules.chaos == Some(FlagOr::Flag(true)) {
        rules.chaos = Some(FlagOr::More(Chaos::default()));
    }
    if let FlagOr::More(chaos) = rules.chaos.get_or_insert(FlagOr::Flag(false)) {
        fill(&mut chaos.chance, 100);
        fill(&mut chaos.haste, "d21+9");
        fill(&mut chaos.slow, "d21+9");
        fill(&mut chaos.stun, 2);
    }
    if rules.concentration == Some(FlagOr::Flag(true))
        || rules.concentration.is_none() && has_concentration
    {
        rules.concentration = Some(FlagOr::More(Concentration::default()));
    }
    if let Some(FlagOr::More(save)) = &mut rules.concentration {
        save.stat.get_or_insert_with(|| "con_save".into());
        fill(&mut save.dc, "max(10, event.amount / 2)");
    }
    write_out_hit(&mut None, &mut rules.down, &mut []);
    for &reaction in <Reaction as strum::VariantArray>::VARIANTS {
        let given = rules.reactions.get(&reaction);
        if given == Some(&FlagOr::Flag(true)) || given.is_none() && has_elements {
            rules.reactions.insert(reaction, FlagOr::More(usual_reaction(reaction)));
        }
        if let Some(FlagOr::More(blow)) = rules.reactions.get_mut(&reaction) {
            write_out_hit(&mut blow.save, &mut blow.effect, &mut []);
        }
    }
    for condition in scenario.conditions.values_mut() {
        if condition.effect.is_empty() {
            condition.effect = Several::one(Effect::of(EffectType::Tag));
        }
        condition.effect.iter_mut().for_each(write_out_part);
    }
    let conditions = scenario.conditions.clone();
    for action in scenario.conditions.values_mut().flat_map(|it| it.actions.iter_mut()) {
        write_out_action(action, &conditions);
    }
    for entry in &mut scenario.combatants {
        write_out_entry(entry, has_areas, &conditions);
    }
}

/// The rules as they would be written out.
pub fn usual_rules(scenario: &Scenario) -> Rules {
    let members = |entry| member_names(entry, &Field::default()).map_or(0, |names| names.len());
    let mut usual = scenario.clone();
    write_out(&mut usual, scenario.combatants.iter().map(members).sum());
    usual.rules
}

/// An entry as it would be written out.
pub fn usual_entry(entry: &CombatantDef) -> CombatantDef {
    let mut usual = entry.clone();
    fill(&mut usual.wounds, 0);
    write_out_entry(&mut usual, true, &Conditions::new());
    usual
}

/// At a table the party, and whoever has no team, are likely to be heroes.
pub fn write_out_for_a_referee(scenario: &mut Scenario, combatants: usize) {
    // More may join, and this is written out once.
    fill(&mut scenario.rules.max_turns, TURNS_FOR_EACH * combatants.max(10));
    for entry in &mut scenario.combatants {
        let team = entry.team.get_or_insert_with(|| NO_TEAM.into());
        if [NO_TEAM, PARTY, "отряд"].contains(&&*team.to_lowercase()) {
            entry.at_zero.get_or_insert(AtZero::Down);
        }
    }
}

fn write_out_entry(entry: &mut CombatantDef, has_areas: bool, conditions: &Conditions) {
    if entry.scenery == Some(true) {
        fill(&mut entry.health, 1);
    }
    fill(&mut entry.count, 1);
    fill(&mut entry.initiative, "d20");
    fill(&mut entry.armor, 10);
    fill(&mut entry.attacks, 1);
    entry.at_zero.get_or_insert(AtZero::Dead);
    entry.target.get_or_insert(TargetRule::Weakest);
    entry.finish_off.get_or_insert(false);
    if has_areas {
        entry.at.get_or_insert_with(|| [(&0).into(), (&0).into()]);
        fill(&mut entry.radius, 1);
    }
    write_out_critical(&entry.crit_chance, &mut entry.crit_multiplier);
    write_out_hit(&mut None, &mut entry.effect, &mut entry.on_hit);
    write_out_hit(&mut None, &mut entry.traits, &mut []);
    entry.actions.iter_mut().for_each(|action| write_out_action(action, conditions));
}

fn write_out_action(action: &mut Action, conditions: &Conditions) {
    if action.trigger.is_some() {
        action.of.get_or_insert(Relation::Itself);
        action.by.get_or_insert(Relation::Anyone);
    }
    // Left open, the target follows the combatant's own, which is written out.
    action.target = action.target.or_else(|| usual_target(action, conditions));
    fill(&mut action.cost, USUAL_COST);
    fill(&mut action.priority, 0);
    if let Some(area) = &mut action.area {
        fill(&mut area.scale, 1);
    }
    if action.strikes.is_empty() {
        fill(&mut action.attacks, 1);
    }
    write_out_critical(&action.crit_chance, &mut action.crit_multiplier);
    write_out_hit(&mut action.save, &mut action.effect, &mut action.on_hit);
    for strike in action.strikes.iter_mut() {
        fill(&mut strike.attacks, 1);
        write_out_critical(&strike.crit_chance, &mut strike.crit_multiplier);
        write_out_hit(&mut strike.save, &mut strike.effect, &mut strike.on_hit);
    }
}

fn write_out_critical(chance: &Option<Amount>, multiplier: &mut Option<Amount>) {
    if chance.is_some() {
        fill(multiplier, 2);
    }
}

fn write_out_part(effect: &mut Effect) {
    if matches!(effect.kind, Some(EffectType::Summon | EffectType::ExtraAction)) {
        fill(&mut effect.amount, 1);
    }
}

fn write_out_hit(save: &mut Option<Save>, effects: &mut [Effect], riders: &mut [Rider]) {
    if let Some(save) = save {
        save.success.get_or_insert(Success::Half);
        write_out_hit(&mut None, &mut save.on_success, &mut []);
    }
    for effect in effects {
        fill(&mut effect.chance, 100);
        write_out_part(effect);
    }
    for rider in riders {
        write_out_hit(&mut rider.save, &mut rider.effect, &mut []);
    }
}

/// An action whose side was told from nothing but the sign of a modifier.
#[derive(Clone, Copy, Debug)]
pub struct GuessedAim {
    pub entry: usize,
    pub action: usize,
}

pub fn guessed_aims(scenario: &Scenario) -> Vec<GuessedAim> {
    let is_guessed = |action: &Action| {
        let is_modifier =
            |effect: &Effect| effect.kind.is_some_and(|kind| kind.applier().is_signed());
        let effects = effects_on_target(action, &scenario.conditions);
        action.target.is_none()
            && !attacks(action)
            && effects.iter().any(is_modifier)
            && effects.iter().all(|effect| is_modifier(effect) || intent(effect) != Intent::Harm)
    };
    let mut guessed = Vec::new();
    for (entry, its) in scenario.combatants.iter().enumerate() {
        let actions = (0..its.actions.len()).filter(|at| is_guessed(&its.actions[*at]));
        guessed.extend(actions.map(|action| GuessedAim { entry, action }));
    }
    guessed
}

fn strikes(action: &Action) -> impl Iterator<Item = Strike> {
    std::iter::once(action.own_strike()).chain(action.strikes.iter().cloned())
}

/// A condition counts as its parts.
fn effects_on_target(action: &Action, conditions: &Conditions) -> Vec<Effect> {
    let effects = strikes(action).flat_map(|strike| strike.effect.to_vec());
    let is_for_target = |it: &Effect| it.on != Some(On::Itself) && it.who.is_none();
    let parts =
        |effect: Effect| match effect.condition.as_ref().and_then(|it| look_up(conditions, it)) {
            Some((_, condition)) if !condition.effect.is_empty() => condition.effect.to_vec(),
            _ => vec![effect],
        };
    effects.filter(is_for_target).flat_map(parts).collect()
}

fn attacks(action: &Action) -> bool {
    let attacks = |it: Strike| {
        !it.damage.is_empty() || !it.on_hit.is_empty() || it.element.is_some() || it.save.is_some()
    };
    action.area.is_some() || strikes(action).any(attacks)
}

/// A harmful answer to an attack or to damage aims at the source, unless that is of its own side.
/// A helpful effect in answer to what befalls its own side is for the subject.
fn usual_target(action: &Action, conditions: &Conditions) -> Option<TargetRule> {
    use Relation::{Ally, Itself, OtherAlly};
    use Trigger::{BeingHit, Damaged, Hit, Missed, TakingDamage};
    let is_own_side = |who| matches!(who, Some(Itself | Ally | OtherAlly));
    match (own_side(action, conditions), action.trigger) {
        (None, Some(BeingHit | Hit | Missed | TakingDamage | Damaged)) => {
            Some(if is_own_side(action.by) { TargetRule::Subject } else { TargetRule::Source })
        }
        (Some(TargetRule::Ally), Some(_)) if is_own_side(action.of) && action.targets.is_none() => {
            Some(TargetRule::Subject)
        }
        (own_side, _) => own_side,
    }
}

/// The target of an action that only helps; `None` for one that harms, or does not say.
fn own_side(action: &Action, conditions: &Conditions) -> Option<TargetRule> {
    let intents: Vec<_> = effects_on_target(action, conditions).iter().map(intent).collect();
    if attacks(action) || intents.contains(&Intent::Harm) {
        None
    } else if strikes(action).any(|strike| strike.heal.is_some()) {
        Some(TargetRule::Wounded)
    } else if intents.is_empty() || intents.contains(&Intent::Stance) {
        Some(TargetRule::Itself)
    } else {
        intents.contains(&Intent::Help).then_some(TargetRule::Ally)
    }
}

fn intent(effect: &Effect) -> Intent {
    let mut texts =
        effect.amount.iter().chain(&effect.percent).map(|amount| &amount.0).chain(&effect.dice);
    let is_negative = texts.any(|text| text.trim_start().starts_with(['-', '\u{2212}', '–']));
    let written = Written { against: effect.against == Some(true), is_negative };
    effect.kind.map_or(Intent::Neither, |kind| kind.applier().intent(written))
}

pub fn usual_reaction(reaction: Reaction) -> ReactionKeys {
    let lasting = |kind, amount: Option<i32>, turns: i32| Effect {
        name: Some(format!("{reaction:?}")),
        amount: amount.as_ref().map(Amount::from),
        turns: Some((&turns).into()),
        ..Effect::of(kind)
    };
    let (damage, effect) = match reaction {
        Reaction::Storm => (Some("2d6"), None),
        Reaction::Steam => (Some("1d6"), Some(lasting(EffectType::Vulnerable, None, 1))),
        Reaction::Mud => (None, Some(lasting(EffectType::Slow, Some(10), 2))),
        Reaction::Lightning => (Some("1d4"), Some(lasting(EffectType::Stun, None, 1))),
        Reaction::Dust => {
            let damage = Several::one("damage".into());
            (None, Some(Effect { stat: damage, ..lasting(EffectType::Modify, Some(-3), 2) }))
        }
        Reaction::Lava => (None, Some(lasting(EffectType::Poison, Some(3), 3))),
    };
    ReactionKeys {
        damage: damage
            .map_or_else(Several::default, |dice| Several::one(AmountOr::Amount((&dice).into()))),
        effect: effect.map_or_else(Several::default, Several::one),
        ..ReactionKeys::default()
    }
}

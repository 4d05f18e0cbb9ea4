//! Applies `attack`, `cast` and `check`, in which the program rolls dice for a referee.

use super::command::{CommandError, CommandResult, Move, SaveCheck};
use super::control::PlayBattle;
use super::readied;
use super::report::MoveWarning;
use crate::battle::compiled::{Action, Attribute, TargetScope};
use crate::battle::rulings::Circumstances;
use crate::battle::{CompiledScenario, IllegalChoice, View};
use crate::effects::{AppliesTo, Effect, EffectError, EffectType, RollMode};
use crate::scenario::model::is_same_name;
use crate::scenario::split_number;
use crate::terms::Among;
use crate::terms::{ActionId, CombatantId, Difficulty, Roll, StatId, Tags};

pub fn needs_no_target(action: &Action) -> bool {
    action.among == Among::Itself || action.targets_everyone()
}

pub fn check_can_use(view: View, actor: CombatantId, action: &Action) -> CommandResult<()> {
    let is_passive = action.trigger.as_ref().is_some_and(|trigger| trigger.is_passive);
    match action.cost.as_ref().and_then(|cost| view.shortfall(actor, cost)) {
        _ if !view.state.combatant(actor).can_act() && !is_passive => {
            Err(CommandError::Unable(actor))
        }
        Some(stat) => Err(CommandError::Lacks(actor, stat)),
        None if !view.is_available(actor, action) => Err(IllegalChoice::Unavailable.into()),
        None => Ok(()),
    }
}

/// Warns of targets that do not meet the action's `needs`. They are still hit, because the referee
/// may know more about them than the scenario says.
pub fn unsuited_targets(view: View, new_move: &Move) -> Vec<MoveWarning> {
    let Move::RollAction { actions, targets } = new_move else { return Vec::new() };
    let warning = |&(actor, action): &(CombatantId, ActionId)| {
        let suits =
            |id: &CombatantId| view.meets_needs(*id, actor, view.compiled.action(actor, action));
        let targets: Vec<_> = targets.iter().copied().filter(|id| !suits(id)).collect();
        (!targets.is_empty()).then_some(MoveWarning::Unsuited { actor, action, targets })
    };
    actions.iter().filter_map(warning).collect()
}

pub fn roll_action(
    battle: &mut PlayBattle,
    (actor, id): (CombatantId, ActionId),
    targets: &[CombatantId],
    circumstances: Circumstances,
) -> CommandResult<()> {
    let action = battle.compiled.action(actor, id);
    check_can_use(battle.view(), actor, action)?;
    check_payment(battle.view(), (actor, id), circumstances.payment)?;
    let mut circumstances = for_action(battle.compiled, action, circumstances)?;
    let is_in_turn = battle.state.open.is_some_and(|open| open.actor == actor);
    if !is_in_turn && action.trigger.is_none() && readied::release(battle, actor) {
        // Further attacks are only for one's own turn, but a spell keeps all of its rays.
        let first = (!is_a_spell(battle.compiled, action)).then_some(0);
        circumstances.only_strike = circumstances.only_strike.or(first);
    }
    battle.set_circumstances(circumstances);
    action.cost.iter().for_each(|cost| battle.announce_payment(actor, cost));
    let view = battle.view();
    let is_out_of_reach = |id: &&CombatantId| {
        !view.state.combatant(**id).is_targetable() && action.among != Among::Fallen
    };
    if let Some(&dead) = targets.iter().find(is_out_of_reach) {
        return Err(CommandError::Rejected(dead, EffectError::Dead));
    }
    if targets.is_empty() && !needs_no_target(action) {
        return Err(CommandError::OnWhom);
    }
    let max_targets = view.max_targets(actor, action).max(1);
    if matches!(action.scope, TargetScope::One) && targets.len() > max_targets {
        return Err(IllegalChoice::TooManyTargets(max_targets).into());
    }
    battle.roll_action(actor, id, targets);
    Ok(())
}

fn is_a_spell(compiled: &CompiledScenario, action: &Action) -> bool {
    let spell = compiled.symbols.tags.iter().position(|tag| tag == "spell").map(Tags::single);
    spell.is_some_and(|spell| compiled.action_traits[action.traits.index()].tags.intersects(spell))
}

/// Advantage is for an action's attack rolls, or for its targets' saves if it has no attack roll.
fn for_action(
    compiled: &CompiledScenario,
    action: &Action,
    circumstances: Circumstances,
) -> CommandResult<Circumstances> {
    let traits = &compiled.action_traits[action.traits.index()];
    if traits.is_d20() {
        Ok(Circumstances { saves: RollMode::default(), ..circumstances })
    } else if circumstances.is_critical || circumstances.saves.is_any() && traits.saves.is_empty() {
        Err(CommandError::NoSuchRoll)
    } else {
        Ok(circumstances)
    }
}

/// Whether the action, or one of its riders, can be paid for with this spell slot, if the command names one.
pub fn check_payment(
    view: View,
    (actor, id): (CombatantId, ActionId),
    slot: Option<StatId>,
) -> CommandResult<()> {
    let Some(slot) = slot else { return Ok(()) };
    let level = split_number(&view.compiled.symbols.stats[slot.index()]).1.parse().unwrap_or(0);
    let cost = view.compiled.action(actor, id).costs().flatten().find(|it| it.may_spend(slot));
    let cost = cost.ok_or(CommandError::NoSuchSlot(level))?;
    match view.payment_with(actor, cost, slot) {
        Some(_) => Ok(()),
        None if view.attribute(actor, Attribute::Stat(slot)) <= 0 => {
            Err(CommandError::Lacks(actor, slot))
        }
        None => Err(CommandError::Lacks(actor, view.shortfall(actor, cost).unwrap_or(slot))),
    }
}

pub fn roll_saves(
    battle: &mut PlayBattle,
    check: &SaveCheck,
    has_stat: impl Fn(CombatantId) -> bool,
) -> CommandResult<Vec<MoveWarning>> {
    let mut stats = battle.compiled.symbols.stats.iter();
    let index = stats.position(|name| is_same_name(name, &check.stat));
    let stat = StatId::from_index(index.unwrap_or_default());
    let difficulty = Difficulty { stat, dc: check.dc, tags: check.tags.unwrap_or_default() };
    let mut warnings = Vec::new();
    for &id in &check.targets {
        if battle.state.combatant(id).is_scenery() {
            return Err(CommandError::Scenery(id));
        } else if !battle.state.combatant(id).is_alive() {
            return Err(CommandError::Rejected(id, EffectError::Dead));
        } else if battle.is_over() {
            break;
        }
        let uncounted =
            conditional_advantage(battle.view(), id, stat).filter(|_| check.tags.is_none());
        warnings.extend(uncounted.map(|effect| MoveWarning::Uncounted(id, effect)));
        battle.roll_referee_save(id, difficulty, check.damage);
    }
    let lacking: Vec<_> = check.targets.iter().copied().filter(|id| !has_stat(*id)).collect();
    warnings.extend((!lacking.is_empty()).then_some(MoveWarning::NoBonus(lacking, stat)));
    Ok(warnings)
}

/// Finds an advantage on this save that depends on what the save is against.
fn conditional_advantage(view: View, id: CombatantId, stat: StatId) -> Option<Effect> {
    view.state.combatant(id).effects.iter().find(|effect| {
        let part = effect.part;
        let is_for_save =
            [AppliesTo::Roll(Roll::Saves), AppliesTo::Stat(stat)].contains(&part.applies_to);
        is_for_save && part.kind == EffectType::Advantage && part.only_while.is_some()
    })
}

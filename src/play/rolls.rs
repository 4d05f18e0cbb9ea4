//! Applies `attack`, `cast` and `check`, in which the program rolls dice for a referee.

use super::command::{Check, Deed, Refusal};
use super::control::Played;
use super::report::Caution;
use crate::battle::compiled::{Action, Reach, TargetRule};
use crate::battle::{IllegalChoice, View};
use crate::effects::{AppliesTo, Effect, EffectError, EffectType};
use crate::scenario::model::is_same_name;
use crate::terms::{ActionId, CombatantId, Difficulty, Roll, StatId};

pub fn needs_no_target(action: &Action) -> bool {
    action.target == TargetRule::Itself || action.target.takes_everyone()
}

pub fn may_take(view: View, actor: CombatantId, action: &Action) -> Result<(), Refusal> {
    let is_passive = action.trigger.as_ref().is_some_and(|it| it.is_passive);
    match action.price.as_ref().and_then(|price| view.shortfall(actor, price)) {
        _ if !view.state.one(actor).can_act() && !is_passive => Err(Refusal::Unable(actor)),
        Some(stat) => Err(Refusal::Lacks(actor, stat)),
        None if !view.is_available(actor, action) => Err(IllegalChoice::Unavailable.into()),
        None => Ok(()),
    }
}

/// Warns of targets that do not meet the action's `needs`. They are still hit, because the referee
/// may know more about them than the scenario says.
pub fn unsuited(view: View, deed: &Deed) -> Vec<Caution> {
    let Deed::RollAction { doers, targets } = deed else { return Vec::new() };
    let caution = |&(actor, action): &(CombatantId, ActionId)| {
        let suits = |id: &CombatantId| view.suits(*id, actor, view.compiled.action(actor, action));
        let targets: Vec<_> = targets.iter().copied().filter(|id| !suits(id)).collect();
        (!targets.is_empty()).then_some(Caution::Unsuited { actor, action, targets })
    };
    doers.iter().filter_map(caution).collect()
}

pub fn roll_action(
    battle: &mut Played,
    (actor, id): (CombatantId, ActionId),
    targets: &[CombatantId],
) -> Result<(), Refusal> {
    let (view, action) = (battle.view(), battle.compiled.action(actor, id));
    may_take(view, actor, action)?;
    let is_out_of_reach = |id: &&CombatantId| {
        !view.state.one(**id).can_be_struck() && action.target != TargetRule::Fallen
    };
    if let Some(&dead) = targets.iter().find(is_out_of_reach) {
        return Err(Refusal::Rejected(dead, EffectError::Dead));
    }
    if targets.is_empty() && !needs_no_target(action) {
        return Err(Refusal::OnWhom);
    }
    let max_targets = view.most_targets(actor, action).max(1);
    if matches!(action.reach, Reach::One) && targets.len() > max_targets {
        return Err(IllegalChoice::TooManyTargets(max_targets).into());
    }
    battle.roll_action(actor, id, targets);
    Ok(())
}

pub fn check(
    battle: &mut Played,
    check: &Check,
    lists: impl Fn(CombatantId) -> bool,
) -> Result<Vec<Caution>, Refusal> {
    let mut stats = battle.compiled.words.stats.iter();
    let stat = StatId::at(stats.position(|it| is_same_name(it, &check.stat)).unwrap_or_default());
    let difficulty = Difficulty { stat, dc: check.dc, tags: check.tags.unwrap_or_default() };
    let mut cautions = Vec::new();
    for &id in &check.targets {
        match battle.state.one(id) {
            one if one.is_scenery() => return Err(Refusal::Scenery(id)),
            one if !one.is_alive() => return Err(Refusal::Rejected(id, EffectError::Dead)),
            _ if battle.is_over() => break,
            _ => {}
        }
        let doubted = edge_in_doubt(battle.view(), id, stat).filter(|_| check.tags.is_none());
        cautions.extend(doubted.map(|effect| Caution::Uncounted(id, effect)));
        battle.call_for_a_save(id, difficulty, check.damage);
    }
    let lacking: Vec<_> = check.targets.iter().copied().filter(|id| !lists(*id)).collect();
    cautions.extend((!lacking.is_empty()).then_some(Caution::NoBonus(lacking, stat)));
    Ok(cautions)
}

/// Finds an advantage on this save that depends on what the save is against.
fn edge_in_doubt(view: View, id: CombatantId, stat: StatId) -> Option<Effect> {
    view.state.one(id).conditions.effects().find(|it| {
        it.part.kind == EffectType::Advantage
            && it.part.only_while.is_some()
            && [AppliesTo::Roll(Roll::Saves), AppliesTo::Stat(stat)].contains(&it.part.applies_to)
    })
}

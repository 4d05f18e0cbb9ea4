//! Applies a move to a battle.

use std::sync::Arc;

use super::command::{CommandError, CommandResult, Edit, Move, import_definitions};
use super::control::{Control, PlayBattle};
use super::hidden::HIDDEN;
use super::report::{MoveReport, MoveWarning, Notice};
use super::rolls::needs_no_target;
use super::{exhaustion, rolls, series};
use crate::battle::carry_over::Override;
use crate::battle::compiled::{Symbols, Timing};
use crate::battle::rulings::{Approval, Circumstances};
use crate::battle::state::TurnKind;
use crate::battle::{Battle, Choice, IllegalChoice};
use crate::combatant::Life;
use crate::effects::*;
use crate::event::*;
use crate::record::Snapshot;
use crate::scenario::model::{FlagOr, OneOrMany, is_same_name, look_up};
use crate::scenario::revision::{Revision, RevisionError};
use crate::scenario::setting::{FightScope, Setting};
use crate::scenario::warnings::new_warnings;
use crate::scenario::{MAX_COMBATANTS, PreparedFight, Scenario, split_number};
use crate::terms::*;
use crate::turn_order::Scheme;

/// Takes its own snapshot, so that an error halfway changes nothing. The move fails unless every
/// triggered action in `approvals` gets to run.
pub fn apply(
    new_move: &Move,
    circumstances: Circumstances,
    before: Snapshot,
    control: &Control,
    approvals: &[Approval],
) -> CommandResult<(Snapshot, MoveReport)> {
    if let Move::Fight { combatants, definitions, hides_all } = new_move {
        return series::start_next_fight(before, combatants, definitions, *hides_all, control);
    }
    let Snapshot { fight: old, seed, state, chance } = match new_move {
        Move::Add(it) if before.state.combatants().len() + it.combatants.len() > MAX_COMBATANTS => {
            before.without_departed()
        }
        _ => before,
    };
    let (fight, overrides) = recompile_for(new_move, &old)?;
    let mut battle = Battle::resume(&fight.compiled, state, chance, EventLog::default());
    let mut warnings = Vec::new();
    if !Arc::ptr_eq(&fight, &old) {
        battle.carry_over(&old.compiled, &overrides);
    }
    if matches!(new_move, Move::Add(_) | Move::Set(_)) {
        warnings.extend(new_warnings(&old, &fight).into_iter().map(MoveWarning::Scenario));
    }
    let settings = match new_move {
        Move::Set(settings) => &settings[..],
        Move::Add(newcomers) => &newcomers.settings,
        _ => &[],
    };
    let relative = settings.iter().filter_map(Setting::looks_relative);
    warnings.extend(relative.map(|(path, number)| MoveWarning::Plus { path: path.into(), number }));
    warnings.extend(rolls::unsuited_targets(battle.view(), new_move));
    let raised = series::with_new_level(&old, &fight);
    warnings.extend(series::fixed_figures(&fight, &raised));
    battle.approve(approvals);
    battle.set_circumstances(circumstances);
    let notice = apply_to_battle(new_move, circumstances, &mut battle, control)?;
    let notice = notice.or((!raised.is_empty()).then_some(Notice::NewLevel(raised)));
    match new_move {
        Move::Rest(rest) => warnings.extend(series::rest(&fight, &mut battle, *rest)),
        &Move::Respond(owner, action) if fight.compiled.action(owner, action).can_cancel() => {
            warnings.push(MoveWarning::Unchanged(owner, action));
        }
        Move::Check(check) => {
            let has_stat = |id| fight.definition(id).lists_stat(&check.stat);
            warnings.extend(rolls::roll_saves(&mut battle, check, has_stat)?);
        }
        _ => {}
    }
    battle.finish_edit();
    if !battle.has_taken_all_approved() {
        return Err(IllegalChoice::Unavailable.into());
    }
    if !fight.compiled.refereed || matches!(new_move, Move::Choose(_) | Move::Delay(_)) {
        warnings.extend(control.play_until_choice(&mut battle));
    }
    let Battle { state, chance, subscriber: EventLog { events, .. }, .. } = battle;
    let mut after = Snapshot { fight, seed, state, chance };
    if let Move::Set(_) = new_move {
        keep_starting_places(&old, &mut after)?;
    }
    Ok((after, MoveReport { notice, events, warnings }))
}

/// `set WHO.at` changes the scenario, but a party member must not start its later fights there.
fn keep_starting_places(old: &PreparedFight, now: &mut Snapshot) -> Result<(), RevisionError> {
    let (fight, party) = (now.fight.clone(), old.scenario.party_team());
    let is_moved = |id: &CombatantId| {
        let def = fight.definition(*id);
        def.at != old.definition(*id).at && def.team.iter().any(|team| is_same_name(team, party))
    };
    let moved = Vec::from_iter(old.compiled.base_state.ids().filter(is_moved));
    if moved.is_empty() || !fight.compiled.has_distance {
        return Ok(());
    }
    let mut revision = Revision::new(&fight);
    for id in moved {
        let def_index = fight.compiled.instances[id.index()].def_index;
        revision.scenario.combatants[def_index].at = old.definition(id).at.clone();
    }
    now.fight = revision.compile()?.0.into();
    now.state = now.state.carried_over(&fight.compiled, &now.fight.compiled);
    Ok(())
}

/// Recompiles the fight if the move changes its scenario or needs a new symbol.
fn recompile_for(
    new_move: &Move,
    old: &Arc<PreparedFight>,
) -> Result<(Arc<PreparedFight>, Vec<Override>), RevisionError> {
    let fight = match new_move {
        Move::Add(newcomers) => {
            let mut revision = Revision::new(old);
            import_definitions(&mut revision.scenario, &newcomers.definitions);
            revision.scenario.combatants.extend_from_slice(&newcomers.combatants);
            return revision.compile().map(|(fight, overrides)| (fight.into(), overrides));
        }
        Move::Set(settings) => {
            let mut revision = Revision::new(old);
            settings.iter().try_for_each(|setting| revision.set(setting, FightScope::ThisFight))?;
            return revision.compile().map(|(fight, overrides)| (fight.into(), overrides));
        }
        Move::Tag { name, definitions, needs_concentration, .. } => {
            with_tag(old, name, definitions.as_deref(), *needs_concentration)?
        }
        Move::Check(check) => {
            let words = Symbols { stats: vec![check.stat.clone()], ..Symbols::default() };
            PreparedFight::with_symbols(old.clone(), words)?
        }
        _ => old.clone(),
    };
    Ok((fight, Vec::new()))
}

/// Returns a fight that knows this tag, adding its condition or the concentration rule if needed.
fn with_tag(
    old: &Arc<PreparedFight>,
    name: &str,
    definitions: Option<&Scenario>,
    needs_concentration: bool,
) -> Result<Arc<PreparedFight>, RevisionError> {
    let own = look_up(&old.scenario.conditions, name).map(|found| found.1);
    let is_new_condition =
        own.map_or(definitions.is_some(), |condition| condition.by_hand.is_none());
    let needs_rule = needs_concentration && old.scenario.rules.concentration.is_none();
    let mut fight = old.clone();
    if is_new_condition || needs_rule {
        let mut revision = Revision::new(old);
        let scenario = &mut revision.scenario;
        if let Some(definitions) = definitions {
            import_definitions(scenario, definitions);
        }
        match scenario.conditions.iter_mut().find(|(own, _)| is_same_name(own, name)) {
            Some((_, condition)) => condition.by_hand = Some(true),
            None => scenario.rules.concentration = Some(FlagOr::Flag(true)),
        }
        if old.compiled.refereed && (name == HIDDEN || exhaustion::is_a_level(name)) {
            make_persistent(scenario, split_number(name).0);
        }
        fight = revision.compile()?.0.into();
    }
    let words = Symbols { labels: vec![name.into()], ..Symbols::default() };
    Ok(PreparedFight::with_symbols(fight, words)?)
}

/// Lets a condition, at each of its levels, last from fight to fight until a long rest.
fn make_persistent(scenario: &mut Scenario, condition: &str) {
    let mut persist = scenario.rules.persist.to_vec();
    for (name, keys) in &mut scenario.conditions {
        if is_same_name(split_number(name).0, condition) && !persist.contains(name) {
            keys.by_hand = Some(true);
            persist.push(name.clone());
        }
    }
    scenario.rules.persist = OneOrMany::List(persist);
}

fn apply_to_battle(
    new_move: &Move,
    circumstances: Circumstances,
    battle: &mut PlayBattle,
    control: &Control,
) -> CommandResult<Option<Notice>> {
    match *new_move {
        Move::Choose(ref choice) if let Some(declarer) = battle.state.declarer() => {
            battle.choose(choice)?;
            return Ok(Some(Notice::Declared(declarer)));
        }
        Move::Choose(ref choice) => choose(battle, choice, circumstances)?,
        Move::Delay(other) => return delay(battle, other).map(|id| Some(Notice::Delayed(id))),
        Move::Reorder { mover, side, other } => battle.place(mover, side, other),
        Move::Recharge(owner, action) if battle.recharge(owner, action) => {
            return Ok(Some(Notice::Recharged(owner, action)));
        }
        Move::Recharge(..) => return Err(CommandError::NotSpent),
        Move::Hold(ref actions, is_held) => {
            return hold(battle, actions, is_held, control).map(Some);
        }
        Move::Respond(..) if !battle.compiled.refereed => return Err(CommandError::NotRefereed),
        Move::Respond(owner, action) => {
            let rule = battle.compiled.action(owner, action);
            rolls::check_can_use(battle.view(), owner, rule)?;
            if needs_no_target(rule) && !rule.rolls_dice() {
                battle.roll_action(owner, action, &[]);
            } else {
                battle.mark_as_taken(owner, action, &[]);
            }
        }
        Move::RollAction { ref actions, ref targets } => {
            for (index, owned_action) in actions.iter().enumerate() {
                // An earlier attacker may have knocked out a target.
                let remains =
                    |id: &CombatantId| index == 0 || battle.state.combatant(*id).is_standing();
                let remaining: Vec<_> = targets.iter().copied().filter(remains).collect();
                if remaining.is_empty() == targets.is_empty() {
                    rolls::roll_action(battle, *owned_action, &remaining, circumstances)?;
                }
            }
        }
        Move::Check(ref check) => {
            let rolled = check.dice.clone().zip(check.damage);
            return Ok(rolled.map(|(dice, damage)| Notice::Rolled(dice, damage.amount)));
        }
        Move::Concentration(ref holders, dc) => {
            for &id in holders {
                if !battle.view().is_concentrating(id) {
                    return Err(CommandError::NotConcentrating(id));
                }
                match dc {
                    Some(dc) => battle.roll_concentration(id, dc),
                    None => battle.end_concentration(id),
                }
            }
        }
        Move::Roll { ref dice, total } => return Ok(Some(Notice::Rolled(dice.clone(), total))),
        Move::Add(ref newcomers) => {
            let joining = newcomers.combatants.iter().filter(|def| def.arrives.is_none());
            let first_new = battle.compiled.names.len() - joining.count();
            let ids: Vec<_> = battle.state.ids().skip(first_new).collect();
            ids.iter().for_each(|id| battle.schedule_newcomer(*id));
            return Ok(Some(Notice::Joined { ids, is_blank: newcomers.is_blank }));
        }
        Move::Set(_) | Move::Fight { .. } | Move::Rest(_) => {}
        Move::Remove(ref ids) => {
            battle.remove(ids);
            return Ok(Some(Notice::Left(ids.clone())));
        }
        Move::Tag { ref targets, ref name, ends, needs_concentration, .. } => {
            let mut labels = battle.compiled.symbols.labels.iter();
            let index = labels.position(|label| is_same_name(label, name));
            let label = LabelId::from_index(index.unwrap_or_default());
            for &id in targets {
                let result = if needs_concentration {
                    battle.concentrate(id, label, ends)
                } else {
                    exhaustion::apply_level(battle, id, label, ends)
                };
                result.map_err(|error| CommandError::Rejected(id, error))?;
            }
            let is_condition =
                battle.compiled.conditions.iter().any(|rule| rule.name == Some(label));
            return Ok(is_condition.then_some(Notice::Tagged(label)));
        }
        Move::Untag(ref effects) => {
            effects.iter().for_each(|(id, effect)| battle.dispel(*id, *effect))
        }
        Move::Edit(ref ids, change) => {
            for &id in ids {
                if !battle.is_over() {
                    edit(battle, id, change)?;
                }
            }
        }
    }
    Ok(None)
}

fn choose(
    battle: &mut PlayBattle,
    choice: &Choice,
    circumstances: Circumstances,
) -> CommandResult<()> {
    match (battle.state.open, choice) {
        (None, _) if !battle.state.is_anyone_alive() => return Err(CommandError::Empty),
        // With no turn open, `next` only starts one.
        (None, Choice::Wait) => {}
        (Some(open), Choice::Act { action, targets }) if battle.compiled.refereed => {
            // The referee decides which targets are in reach.
            match battle.view().check(choice) {
                Ok(()) | Err(IllegalChoice::NoTarget | IllegalChoice::Target(_)) => {}
                Err(illegal) => return Err(illegal.into()),
            }
            if circumstances
                != (Circumstances { payment: circumstances.payment, ..Default::default() })
            {
                return Err(CommandError::NoSuchRoll);
            }
            rolls::check_payment(battle.view(), (open.actor, *action), circumstances.payment)?;
            battle.mark_as_taken(open.actor, *action, targets);
            let has_another = battle.state.open.is_some_and(|open| open.main_taken.is_none());
            if battle.compiled.action(open.actor, *action).timing == Timing::Main && !has_another {
                battle.end_turn();
            }
        }
        _ => battle.choose(choice)?,
    }
    Ok(())
}

/// Holds or releases those of the actions that the person controls and that are not passive.
fn hold(
    battle: &mut PlayBattle,
    actions: &[(CombatantId, ActionId)],
    is_held: bool,
    control: &Control,
) -> CommandResult<Notice> {
    let mut own = actions.to_vec();
    own.retain(|(owner, _)| control.includes(battle.view(), *owner));
    own.first().ok_or(CommandError::NotYours)?;
    own.retain(|(owner, action)| battle.compiled.action(*owner, *action).hold_counter().is_some());
    let &(_, action) = own.first().ok_or(CommandError::Passive)?;
    own.iter().for_each(|&(owner, action)| battle.hold(owner, action, is_held));
    let owners = own.into_iter().map(|(owner, _)| owner).collect();
    Ok(Notice::HoldChanged { owners, action, is_held })
}

/// Returns the combatant who delays.
fn delay(battle: &mut PlayBattle, other: Option<CombatantId>) -> CommandResult<CombatantId> {
    let state = &battle.state;
    let open = state.open.ok_or(IllegalChoice::NoTurn)?;
    let has_turn_left =
        |id: &CombatantId| *id != open.actor && state.combatant(*id).has_turn_left();
    let other =
        other.or(state.order().list().iter().copied().find(has_turn_left)).filter(has_turn_left);
    let uses_order_list = matches!(battle.compiled.scheme, Scheme::Rounds | Scheme::Priority);
    let can_delay = uses_order_list
        && open.kind == TurnKind::Own
        && open.main_taken.is_none()
        && state.combatant(open.actor).is_alive();
    battle.delay_after(other.filter(|_| can_delay).ok_or(CommandError::NobodyToWaitFor)?);
    Ok(open.actor)
}

fn edit(battle: &mut PlayBattle, id: CombatantId, edit: Edit) -> CommandResult<()> {
    let (combatant, rejected) =
        (battle.state.combatant(id), |error| CommandError::Rejected(id, error));
    // With unknown health only damage is counted, and healing someone who is down resets the count.
    let resets_damage = battle.compiled.template(id).health_unknown && !combatant.is_standing();
    let healing = |amount| if resets_damage && amount > 0 { combatant.max_health } else { amount };
    let is_dead = !combatant.is_alive();
    if combatant.is_scenery() && !matches!(edit, Edit::Initiative(_) | Edit::ApplyEffect(..)) {
        return Err(CommandError::Scenery(id));
    }
    match edit {
        Edit::Damage(..) | Edit::Kill if is_dead => return Err(rejected(EffectError::Dead)),
        Edit::Damage(damage) => battle.deal_referee_damage(id, damage),
        Edit::Kill => battle.knock_out(id, true),
        Edit::Down => {
            combatant.check_can_take_effects().map_err(rejected)?;
            battle.knock_out(id, false);
        }
        Edit::Heal(amount) => battle.referee_heals(id, healing(amount)).map_err(rejected)?,
        Edit::Revive(amount) => battle.referee_revives(id, healing(amount)),
        Edit::ApplyEffect(kind, value) => {
            battle.apply_plain_effect(id, kind, value).map_err(rejected)?
        }
        Edit::Initiative(to) => battle.set_initiative(id, to),
        Edit::DeathSave { natural } => match combatant.life {
            Life::Down { .. } => battle.death_save(id, natural, 0),
            _ => return Err(CommandError::NotDown(id)),
        },
    }
    Ok(())
}

//! Applies a move to a battle.

use std::sync::Arc;

use super::command::{Deed, Edit, Newcomers, Refusal};
use super::control::{Control, Played};
use super::report::{Caution, Move, Remark};
use super::rolls::needs_no_target;
use super::{rolls, series};
use crate::battle::carry_over::Renewal;
use crate::battle::compiled::{Timing, Words};
use crate::battle::rulings::Approval;
use crate::battle::state::TurnKind;
use crate::battle::{Battle, Choice, IllegalChoice};
use crate::combatant::Life;
use crate::effects::*;
use crate::event::*;
use crate::record::Moment;
use crate::scenario::model::{is_same_name, look_up};
use crate::scenario::revision::{Revision, RevisionError};
use crate::scenario::setting::{Among, Setting};
use crate::scenario::shapes::FlagOr;
use crate::scenario::warnings::new_warnings;
use crate::scenario::{Fight, Scenario};
use crate::terms::*;
use crate::turn_order::Scheme;

/// Takes its own copy of the moment, so that an error halfway changes nothing. The move fails unless
/// every triggered action in `approvals` gets to run.
pub fn make(
    deed: &Deed,
    before: Moment,
    control: &Control,
    approvals: &[Approval],
) -> Result<(Moment, Move), Refusal> {
    if let Deed::Fight { entries, named } = deed {
        return series::go_on(before, entries, named, control);
    }
    let Moment { fight: old, seed, state, chance } = before;
    let (fight, renewals) = fight_after(deed, &old)?;
    let mut battle = Battle::resume(&fight.compiled, state, chance, Journal::default());
    let mut cautions = Vec::new();
    if !Arc::ptr_eq(&fight, &old) {
        battle.carry_over(&old.compiled, &renewals);
    }
    if matches!(deed, Deed::Add(_) | Deed::Set(_)) {
        cautions.extend(new_warnings(&old, &fight).into_iter().map(Caution::Scenario));
    }
    let settings = match deed {
        Deed::Set(setting) => std::slice::from_ref(setting),
        Deed::Add(newcomers) => &newcomers.settings,
        _ => &[],
    };
    let pluses = settings.iter().filter_map(Setting::looks_relative);
    cautions.extend(pluses.map(|(path, number)| Caution::Plus { path: path.into(), number }));
    cautions.extend(rolls::unsuited(battle.view(), deed));
    battle.approve(approvals);
    let remark = carry_out(deed, &mut battle, control)?;
    match deed {
        Deed::Rest(rest) => cautions.extend(series::rest(&fight, &mut battle, *rest)),
        &Deed::Answer(owner, action) if fight.compiled.action(owner, action).comes_before() => {
            cautions.push(Caution::Unchanged(owner, action));
        }
        Deed::Check(check) => {
            let lists = |id| fight.entry(id).all_stats().any(|it| is_same_name(it.1, &check.stat));
            cautions.extend(rolls::check(&mut battle, check, lists)?);
        }
        _ => {}
    }
    battle.settle_effects();
    if !battle.has_taken_all_approved() {
        return Err(IllegalChoice::Unavailable.into());
    }
    if !fight.compiled.refereed || matches!(deed, Deed::Choose(_) | Deed::Delay(_)) {
        cautions.extend(control.run_on(&mut battle));
    }
    let Battle { state, chance, subscriber: Journal { events, .. }, .. } = battle;
    Ok((Moment { fight, seed, state, chance }, Move { remark, events, cautions }))
}

/// Recompiles the fight if the move changes its scenario or needs a new word.
fn fight_after(deed: &Deed, old: &Arc<Fight>) -> Result<(Arc<Fight>, Vec<Renewal>), RevisionError> {
    let (fight, renewals) = match deed {
        Deed::Add(newcomers) => {
            let Newcomers { entries, named, .. } = &**newcomers;
            let mut revision = Revision::of(old);
            revision.scenario.take_names_from(named);
            revision.scenario.take_translations_from(named);
            revision.scenario.combatants.extend_from_slice(entries);
            revision.compile()?
        }
        Deed::Set(setting) => {
            let mut revision = Revision::of(old);
            revision.set(setting, Among::ThisFight)?;
            revision.compile()?
        }
        Deed::Tag { name, named, is_held, .. } => {
            return Ok((with_a_tag(old, name, named.as_deref(), *is_held)?, Vec::new()));
        }
        Deed::Check(check) => {
            let words = Words { stats: vec![check.stat.clone()], ..Words::default() };
            return Ok((Fight::knowing(old.clone(), words)?, Vec::new()));
        }
        _ => return Ok((old.clone(), Vec::new())),
    };
    Ok((fight.into(), renewals))
}

/// Returns a fight that knows this tag, adding its condition or the concentration rule if needed.
fn with_a_tag(
    old: &Arc<Fight>,
    name: &str,
    named: Option<&Scenario>,
    is_held: bool,
) -> Result<Arc<Fight>, RevisionError> {
    let own = look_up(&old.scenario.conditions, name).map(|it| it.1);
    let is_a_new_condition = own.map_or(named.is_some(), |it| it.by_hand.is_none());
    let needs_the_rule = is_held && old.scenario.rules.concentration.is_none();
    let mut fight = old.clone();
    if is_a_new_condition || needs_the_rule {
        let mut revision = Revision::of(old);
        let scenario = &mut revision.scenario;
        if let Some(named) = named {
            scenario.take_names_from(named);
            scenario.take_translations_from(named);
        }
        match scenario.conditions.iter_mut().find(|it| is_same_name(it.0, name)) {
            Some((_, condition)) => condition.by_hand = Some(true),
            None => scenario.rules.concentration = Some(FlagOr::Flag(true)),
        }
        fight = revision.compile()?.0.into();
    }
    Ok(Fight::knowing(fight, Words { labels: vec![name.into()], ..Words::default() })?)
}

fn carry_out(
    deed: &Deed,
    battle: &mut Played,
    control: &Control,
) -> Result<Option<Remark>, Refusal> {
    match *deed {
        Deed::Choose(ref choice) if let Some(declarer) = battle.state.declarer() => {
            battle.choose(choice)?;
            return Ok(Some(Remark::Declares(declarer)));
        }
        Deed::Choose(ref choice) => choose(battle, choice)?,
        Deed::Delay(other) => return delay(battle, other).map(|id| Some(Remark::Delays(id))),
        Deed::Place { mover, side, other } => battle.place(mover, side, other),
        Deed::Recharge(owner, action) if battle.give_recharge(owner, action) => {
            return Ok(Some(Remark::Recharged(owner, action)));
        }
        Deed::Recharge(..) => return Err(Refusal::NotSpent),
        Deed::Hold(ref actions, is_held) => {
            return hold(battle, actions, is_held, control).map(Some);
        }
        Deed::Answer(..) if !battle.compiled.refereed => return Err(Refusal::NotRefereed),
        Deed::Answer(owner, action) => {
            let rule = battle.compiled.action(owner, action);
            rolls::may_take(battle.view(), owner, rule)?;
            if needs_no_target(rule) && !rule.throws_dice() {
                battle.roll_action(owner, action, &[]);
            } else {
                battle.mark_as_taken(owner, action, &[]);
            }
        }
        Deed::RollAction { ref doers, ref targets } => {
            for (at, doer) in doers.iter().enumerate() {
                // An earlier attacker may have knocked out a target.
                let is_left = |id: &CombatantId| at == 0 || battle.state.one(*id).is_standing();
                let left: Vec<_> = targets.iter().copied().filter(is_left).collect();
                if left.is_empty() == targets.is_empty() {
                    rolls::roll_action(battle, *doer, &left)?;
                }
            }
        }
        Deed::Check(ref check) => {
            let thrown = check.dice.clone().zip(check.damage);
            return Ok(thrown.map(|(dice, (total, _))| Remark::Rolled(dice, total)));
        }
        Deed::Concentration(ref holders, dc) => {
            for &id in holders {
                if !battle.view().is_concentrating(id) {
                    return Err(Refusal::NotConcentrating(id));
                }
                match dc {
                    Some(dc) => battle.roll_concentration(id, dc),
                    None => battle.end_concentration(id),
                }
            }
        }
        Deed::Roll { ref dice, total } => return Ok(Some(Remark::Rolled(dice.clone(), total))),
        Deed::Add(ref newcomers) => {
            let Newcomers { ref entries, is_blank, .. } = **newcomers;
            let ids =
                battle.state.ids().skip(battle.compiled.names.len() - entries.len()).collect();
            return Ok(Some(Remark::Joined { ids, is_blank }));
        }
        Deed::Set(_) | Deed::Fight { .. } | Deed::Rest(_) => {}
        Deed::Remove(ref ids) => {
            battle.remove(ids);
            return Ok(Some(Remark::Left(ids.clone())));
        }
        Deed::Tag { ref bearers, ref name, ends, is_held, .. } => {
            return tag(battle, bearers, name, ends, is_held);
        }
        Deed::Untag(ref borne) => borne.iter().for_each(|(id, mark)| battle.dispel(*id, *mark)),
        Deed::Edit(ref ids, change) => {
            for &id in ids {
                if !battle.is_over() {
                    edit(battle, id, change)?;
                }
            }
        }
    }
    Ok(None)
}

fn tag(
    battle: &mut Played,
    bearers: &[CombatantId],
    name: &str,
    ends: Ends,
    is_held: bool,
) -> Result<Option<Remark>, Refusal> {
    let mut labels = battle.compiled.words.labels.iter();
    let label = LabelId::at(labels.position(|label| is_same_name(label, name)).unwrap_or_default());
    let is_a_condition = battle.compiled.conditions.iter().any(|rule| rule.name == Some(label));
    for &id in bearers {
        let result =
            if is_held { battle.concentrate(id, label, ends) } else { battle.tag(id, label, ends) };
        result.map_err(|why| Refusal::Rejected(id, why))?;
    }
    Ok(is_a_condition.then_some(Remark::Tagged(label)))
}

fn choose(battle: &mut Played, choice: &Choice) -> Result<(), Refusal> {
    match (battle.state.open, choice) {
        (None, _) if !battle.state.is_anyone_alive() => return Err(Refusal::Empty),
        // With no turn open, `next` only starts one.
        (None, Choice::Wait) => {}
        (Some(open), Choice::Act { action, targets }) if battle.compiled.refereed => {
            // The referee decides which targets are in reach.
            match battle.view().check(choice) {
                Ok(()) | Err(IllegalChoice::NoTarget | IllegalChoice::Target(_)) => {}
                Err(illegal) => return Err(illegal.into()),
            }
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
    battle: &mut Played,
    actions: &[(CombatantId, ActionId)],
    is_held: bool,
    control: &Control,
) -> Result<Remark, Refusal> {
    let mut own = actions.to_vec();
    own.retain(|(owner, _)| control.covers(battle.view(), *owner));
    own.first().ok_or(Refusal::NotYours)?;
    own.retain(|(owner, action)| battle.compiled.action(*owner, *action).held().is_some());
    let &(_, action) = own.first().ok_or(Refusal::Passive)?;
    own.iter().for_each(|&(owner, action)| battle.hold(owner, action, is_held));
    Ok(Remark::Holds { owners: own.into_iter().map(|it| it.0).collect(), action, is_held })
}

/// Returns the combatant who delays.
fn delay(battle: &mut Played, other: Option<CombatantId>) -> Result<CombatantId, Refusal> {
    let state = &battle.state;
    let open = state.open.ok_or(IllegalChoice::NoTurn)?;
    let is_to_come = |id: &CombatantId| *id != open.actor && state.one(*id).is_to_come();
    let other = other.or(state.order().list().iter().copied().find(is_to_come)).filter(is_to_come);
    let goes_by_the_list = matches!(battle.compiled.scheme, Scheme::Rounds | Scheme::Priority);
    let can_delay = goes_by_the_list
        && open.kind == TurnKind::Own
        && open.main_taken.is_none()
        && state.one(open.actor).is_alive();
    battle.delay_after(other.filter(|_| can_delay).ok_or(Refusal::NobodyToWaitFor)?);
    Ok(open.actor)
}

fn edit(battle: &mut Played, id: CombatantId, edit: Edit) -> Result<(), Refusal> {
    let (one, rejected) = (battle.state.one(id), |why| Refusal::Rejected(id, why));
    // With unknown health only damage is counted, and healing someone who is down resets the count.
    let starts_again = battle.compiled.profile(id).health_unknown && !one.is_standing();
    let healing = |amount| if starts_again && amount > 0 { one.max_health } else { amount };
    match edit {
        _ if one.is_scenery() && !matches!(edit, Edit::Initiative(_) | Edit::Inflict(..)) => {
            return Err(Refusal::Scenery(id));
        }
        Edit::Damage(..) | Edit::Kill if !one.is_alive() => {
            return Err(rejected(EffectError::Dead));
        }
        Edit::Damage(amount, kind) => battle.deal(id, amount, kind),
        Edit::Kill => battle.fell(id, true),
        Edit::Down => {
            one.can_bear().map_err(rejected)?;
            battle.fell(id, false);
        }
        Edit::Heal(amount) => battle.heal(id, Cause::Referee, healing(amount)).map_err(rejected)?,
        Edit::Revive(amount) => battle.raise(id, Cause::Referee, healing(amount)),
        Edit::Inflict(kind, value) => battle.inflict(id, kind, value).map_err(rejected)?,
        Edit::Initiative(to) => battle.set_initiative(id, to),
        Edit::DeathSave { natural } => match one.life {
            Life::Down { .. } => battle.death_save(id, natural),
            _ => return Err(Refusal::NotDown(id)),
        },
    }
    Ok(())
}

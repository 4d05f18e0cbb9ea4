//! Applies the moves that come between fights: `rest` and `fight`.

use super::command::{CommandResult, import_definitions};
use super::control::{Control, PlayBattle, play_until_choice};
use super::names::present_ids;
use super::report::{MoveReport, MoveWarning, Notice};
use crate::battle::Battle;
use crate::event::{Event, EventLog};
use crate::record::Snapshot;
use crate::scenario::model::{CombatantDef, Encounter};
use crate::scenario::revision::Revision;
use crate::scenario::warnings::new_warnings;
use crate::scenario::{PreparedFight, Scenario};
use crate::terms::Rest;

/// Gives a rest to everyone who would go on to the next fight.
pub fn rest(fight: &PreparedFight, battle: &mut PlayBattle, rest: Rest) -> Vec<MoveWarning> {
    let state = &battle.state;
    let (resting, mut defeated): (Vec<_>, Vec<_>) =
        present_ids(state).partition(|id| fight.joins_next_fight(state, *id));
    defeated.retain(|id| state.combatant(*id).is_down());
    battle.rest_here(&resting, rest);
    let is_idle = rest == Rest::Short && matches!(battle.subscriber.events[..], [Event::Rest(_)]);
    let left_out = (!defeated.is_empty()).then_some(MoveWarning::NotResting(defeated));
    left_out.into_iter().chain(is_idle.then_some(MoveWarning::IdleRest)).collect()
}

/// Starts a fight against `combatants`, or the planned next fight if there are none.
pub fn start_next_fight(
    last: Snapshot,
    combatants: &[CombatantDef],
    definitions: &Scenario,
    control: &Control,
) -> CommandResult<(Snapshot, MoveReport)> {
    let Snapshot { fight: old, state, .. } = &last;
    let is_planned = combatants.is_empty() && !old.upcoming.is_empty();
    let fight = Encounter { combatants: combatants.into(), ..Encounter::default() };
    let mut revision = Revision::new(old);
    import_definitions(&mut revision.scenario, definitions);
    let new_fights = if is_planned { Vec::new() } else { vec![fight] };
    revision.scenario.insert_next_fights(new_fights, old, state);
    let mut now = last.with_fight(revision.compile()?.0, &[]);
    let left: Vec<_> = state.ids().filter(|id| !old.joins_next_fight(state, *id)).collect();
    // Defeated members of a surviving group keep their ids, so hide them.
    let mut battle =
        Battle::resume(&now.fight.compiled, now.state, now.chance.clone(), EventLog::off());
    battle.remove(&left);
    now.state = battle.state;
    let warnings = new_warnings(old, &now.fight).into_iter().map(MoveWarning::Scenario);
    let opening = now.advance_to_next_fight(EventLog::default()).events;
    let (now, mut report) = if old.compiled.refereed {
        (now, MoveReport { warnings: vec![MoveWarning::Initiative], ..MoveReport::default() })
    } else {
        play_until_choice(now, control)
    };
    let left =
        left.into_iter().filter(|id| old.compiled.refereed && !state.combatant(*id).is_absent());
    let left: Vec<_> = left.map(|id| old.compiled.name(id).to_owned()).collect();
    report.notice = (!left.is_empty()).then_some(Notice::LeftBehind(left));
    report.events.splice(..0, opening);
    report.warnings.extend(warnings);
    Ok((now, report))
}

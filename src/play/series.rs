//! Applies the moves that come between fights: `rest` and `fight`.

use super::command::Refusal;
use super::control::{Control, Played, run_on};
use super::report::{Caution, Move, Remark};
use crate::battle::Battle;
use crate::event::{Event, Journal, Nobody};
use crate::record::Moment;
use crate::scenario::model::{CombatantDef, Encounter};
use crate::scenario::revision::Revision;
use crate::scenario::warnings::new_warnings;
use crate::scenario::{Fight, Scenario};
use crate::terms::Rest;

/// Gives a rest to everyone who would go on to the next fight.
pub fn rest(fight: &Fight, battle: &mut Played, rest: Rest) -> Vec<Caution> {
    let state = &battle.state;
    let present = state.ids().filter(|id| !state.one(*id).is_absent());
    let (resting, mut beaten): (Vec<_>, Vec<_>) =
        present.partition(|id| fight.goes_along(state, *id));
    beaten.retain(|id| state.one(*id).is_down());
    battle.rest_here(&resting, rest);
    let is_idle = rest == Rest::Short && matches!(battle.subscriber.events[..], [Event::Rest(_)]);
    let left_out = (!beaten.is_empty()).then_some(Caution::NotResting(beaten));
    left_out.into_iter().chain(is_idle.then_some(Caution::IdleRest)).collect()
}

/// Starts a fight against `combatants`, or the planned next fight if there are none.
pub fn go_on(
    last: Moment,
    entries: &[CombatantDef],
    named: &Scenario,
    control: &Control,
) -> Result<(Moment, Move), Refusal> {
    let Moment { fight: old, state, .. } = &last;
    let is_planned = entries.is_empty() && !old.ahead.is_empty();
    let fight = Encounter { combatants: entries.into(), ..Encounter::default() };
    let mut revision = Revision::of(old);
    revision.scenario.take_names_from(named);
    revision.scenario.take_translations_from(named);
    revision.scenario.go_on_to(Vec::from_iter((!is_planned).then_some(fight)), old, state);
    let mut now = last.under(revision.compile()?.0, &[]);
    let left: Vec<_> = state.ids().filter(|id| !old.goes_along(state, *id)).collect();
    // Defeated members of a surviving group keep their ids, so hide them.
    let mut battle = Battle::resume(&now.fight.compiled, now.state, now.chance.clone(), Nobody);
    battle.remove(&left);
    now.state = battle.state;
    let warnings = new_warnings(old, &now.fight).into_iter().map(Caution::Scenario);
    let opening = now.go_on(Journal::default()).events;
    let (now, mut made) = if old.compiled.refereed {
        (now, Move { cautions: vec![Caution::Initiative], ..Move::default() })
    } else {
        run_on(now, control)
    };
    let left = left.into_iter().filter(|id| old.compiled.refereed && !state.one(*id).is_absent());
    let left: Vec<_> = left.map(|id| old.compiled.name(id).to_owned()).collect();
    made.remark = (!left.is_empty()).then_some(Remark::LeftBehind(left));
    made.events.splice(..0, opening);
    made.cautions.extend(warnings);
    Ok((now, made))
}

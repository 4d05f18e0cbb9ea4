//! The moves of the game that the solver plays. Each runs from one decision to the next.

use crate::analysis::enumerator::Enumerator;
use crate::battle::{Battle, Choice, CompiledScenario, State, View};
use crate::event::EventLog;
use crate::terms::TeamId;

/// Opens the next turn, and makes the declarations of the other teams.
pub fn advance(battle: &mut Battle<Enumerator, EventLog>, team: TeamId) {
    let mut has_begun_turn = false;
    loop {
        match battle.state.declarer() {
            Some(id) if battle.state.combatant(id).team != team => {
                _ = battle.choose(&Choice::Tactics)
            }
            None if battle.state.open.is_none() && !has_begun_turn => {
                has_begun_turn = true;
                battle.begin_turn();
            }
            _ => return,
        }
    }
}

pub fn choices(compiled: &CompiledScenario, state: &State, team: TeamId) -> Vec<Choice> {
    if state.outcome.is_some() {
        Vec::new()
    } else if state.open.is_some_and(|open| state.combatant(open.actor).team == team) {
        View::new(compiled, state).fair_choices()
    } else {
        vec![Choice::Tactics]
    }
}

pub fn play(battle: &mut Battle<Enumerator, EventLog>, choice: &Choice, team: TeamId) {
    if battle.state.open.is_some() {
        let result = battle.choose(choice);
        debug_assert_eq!(result, Ok(()));
    }
    advance(battle, team);
}

//! A compiled fight together with its scenario, and the step to the next fight of a series.
//!
//! In a series, `scenario.combatants` holds the party and then this fight's opponents, which are
//! marked `stays`. `scenario.fights` begins with this fight, followed by the upcoming ones.

use std::sync::Arc;

use super::defaults::{NO_TEAM, TURNS_FOR_EACH};
use super::model::{CombatantDef, Encounter, Scenario, is_same_name};
use super::problem::Field;
use super::roster::PARTY;
use super::targeting::GuessedTarget;
use crate::battle::{CompiledScenario, Pause, State};
use crate::combatant::{Combatant, Life};
use crate::terms::CombatantId;

/// A scenario with every default filled in, and what it compiles to.
#[derive(Clone, Debug)]
pub struct Fight {
    pub scenario: Scenario,
    pub compiled: CompiledScenario,
    /// The remaining fights of its series.
    pub ahead: Vec<Arc<Ahead>>,
    /// Where each of `compiled.starts` is written in the scenario.
    pub(super) start_fields: Vec<Field>,
    pub(super) guessed_targets: Vec<GuessedTarget>,
}

/// A later fight of a series, and the pause that leads to it.
#[derive(Clone, Debug)]
pub struct Ahead {
    pub pause: Pause,
    pub fight: Fight,
}

impl Fight {
    pub fn entry(&self, id: CombatantId) -> &CombatantDef {
        &self.scenario.combatants[self.compiled.instances[id.index()].def_index]
    }

    /// The compiled scenario without a referee, so that tactics and dice can take over. `None`
    /// while anyone's health is unknown.
    pub fn left_to_itself(&self, state: &State) -> Option<CompiledScenario> {
        let is_unknown = |combatant: &Combatant| {
            self.compiled.template(combatant.id).health_unknown && !combatant.removed
        };
        (!state.combatants().iter().any(is_unknown))
            .then(|| CompiledScenario { refereed: false, ..self.compiled.clone() })
    }

    /// Lets tactics and dice take over the remaining fights of a refereed series.
    pub fn leave_the_rest_to_itself(&mut self) {
        for next in &mut self.ahead {
            Arc::make_mut(next).fight.compiled.refereed = false;
        }
    }

    /// This fight, followed by the upcoming ones.
    pub fn and_later(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::once(self).chain(self.ahead.iter().map(|next| &next.fight))
    }

    /// The next fight, with the rest of the series attached to it.
    pub fn next(&self) -> Option<(&Pause, Self)> {
        let (next, later) = self.ahead.split_first()?;
        let mut fight = Self { ahead: later.into(), ..next.fight.clone() };
        fight.scenario.fights.extend_from_slice(&self.scenario.fights[2..]);
        Some((&next.pause, fight))
    }

    /// Whether a combatant goes on to the next fight: it is undefeated and not marked `stays`. The
    /// party takes its dead along. One with no team is defeated if it is at 0 health and not
    /// stable.
    pub fn goes_along(&self, state: &State, id: CombatantId) -> bool {
        let combatant = state.combatant(id);
        let team = &self.compiled.team(combatant.team).name;
        let is_team_standing = state.standing(combatant.team) > 0;
        let is_undefeated = if !self.compiled.refereed {
            is_team_standing
        } else if team == NO_TEAM {
            combatant.is_standing() || combatant.life == Life::Stable
        } else {
            is_same_name(team, PARTY) || is_team_standing && combatant.life != Life::Dead
        };
        let stays = !self.ahead.is_empty() && self.entry(id).stays();
        is_undefeated && !stays && (!combatant.removed || self.entry(id).is_summoned())
    }
}

impl Scenario {
    /// Inserts fights after `current`, before any planned ones, and marks who stays behind.
    pub fn go_on_to(&mut self, fights: Vec<Encounter>, current: &Fight, state: &State) {
        self.combatants.iter_mut().for_each(|def| def.stays = Some(true));
        for id in state.ids().filter(|id| current.goes_along(state, *id)) {
            self.combatants[current.compiled.instances[id.index()].def_index].stays = None;
        }
        if self.fights.is_empty() {
            // The default limit depends on the size of this fight, so it must not apply to the
            // next.
            let default = (&(TURNS_FOR_EACH * current.compiled.names.len())).into();
            let max_turns = self.rules.max_turns.take_if(|limit| *limit == default);
            self.fights.push(Encounter { number: Some(1), max_turns, ..Encounter::default() });
        }
        self.fights.splice(1..1, fights);
    }
}

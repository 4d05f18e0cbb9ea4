//! A compiled fight together with its scenario, and the step to the next fight of a series.
//!
//! In a series, `scenario.combatants` holds the party and then this fight's opponents, which are
//! marked `stays`. `scenario.fights` begins with this fight, followed by the upcoming ones.

use std::collections::HashSet;
use std::sync::Arc;

use super::defaults::{NO_TEAM, TURNS_PER_COMBATANT, UNKNOWN_HEALTH};
use super::error::FieldPath;
use super::model::{
    Amount, CombatantDef, Encounter, OneOrMany, Scenario, Target, TargetRule, is_same_name,
    name_key,
};
use super::roster::PARTY;
use super::targeting::GuessedTarget;
use crate::battle::compiled::Action;
use crate::battle::{CompiledScenario, Pause, State};
use crate::combatant::{Combatant, Life};
use crate::terms::{Among, CombatantId, TeamId};

/// A scenario with every default filled in, and what it compiles to.
#[derive(Clone, Debug)]
pub struct PreparedFight {
    pub scenario: Scenario,
    pub compiled: CompiledScenario,
    /// The remaining fights of its series.
    pub upcoming: Vec<Arc<UpcomingFight>>,
    /// Where each of `compiled.initial_values` is written in the scenario.
    pub(super) initial_fields: Vec<FieldPath>,
    pub(super) guessed_targets: Vec<GuessedTarget>,
}

/// A later fight of a series, and the pause that leads to it.
#[derive(Clone, Debug)]
pub struct UpcomingFight {
    pub pause: Pause,
    pub fight: PreparedFight,
}

impl PreparedFight {
    pub fn definition(&self, id: CombatantId) -> &CombatantDef {
        &self.scenario.combatants[self.compiled.instances[id.index()].def_index]
    }

    /// The target of one of a combatant's own actions, as it is written.
    pub fn written_target(&self, id: CombatantId, action: &Action) -> Target {
        let def = self.definition(id);
        let own = def.actions.get(action.id.index()).and_then(|it| it.target.as_ref());
        match own.or(def.target.as_ref()) {
            // An action that needs no target ignores the one that it was given.
            _ if action.among == Among::Itself => TargetRule::Itself.into(),
            Some(target) if !action.is_basic => target.clone(),
            _ => def.basic_target(),
        }
    }

    /// Whether an effect may last from one fight of its series into the next.
    pub fn carries_effects(&self) -> bool {
        let mut all_but_last = self.and_upcoming().take(self.upcoming.len());
        all_but_last.any(|fight| !fight.compiled.persistent.is_empty())
    }

    /// Nobody walks in a refereed battle, so after its first round the odds assume that the teams have met.
    pub fn assumes_melee(&self, state: &State) -> bool {
        let is_under_way = match self.compiled.scheme.has_rounds() {
            true => state.order().round > 1,
            false => state.turn as usize > state.combatants().len(),
        };
        self.compiled.refereed && self.compiled.has_distance && is_under_way
    }

    /// If a melee is assumed, moves everyone who has no place of its own to where the party starts.
    pub fn close_distance(&self, state: &mut State) {
        let compiled = &self.compiled;
        let Some(places) = compiled.place_stats.filter(|_| self.assumes_melee(state)) else {
            return;
        };
        for id in state.ids() {
            let x = compiled.stat_index(id, places.x);
            let is_placed = !self.definition(id).at.is_empty()
                || state.stats[x] != compiled.base_state.stats[x];
            if !is_placed && !state.combatant(id).is_absent() {
                state.stats[x] = 0.into();
            }
        }
    }

    /// The compiled scenario without a referee, so that tactics and dice can take over. `None`
    /// while anyone's health is unknown.
    pub fn without_referee(&self, state: &State) -> Option<CompiledScenario> {
        let is_unknown = |combatant: &Combatant| {
            self.compiled.template(combatant.id).health_unknown && !combatant.removed
        };
        (!state.combatants().iter().any(is_unknown))
            .then(|| CompiledScenario { refereed: false, ..self.compiled.clone() })
    }

    /// Lets tactics and dice take over this fight and the rest of its series. That needs everyone's
    /// health, so the error is the name of a combatant whose health is unknown.
    pub fn remove_referee(&mut self, state: &State) -> Result<(), String> {
        let present = state.combatants().iter().filter(|it| !it.removed);
        let later = self.scenario.fights.iter().flat_map(|fight| &fight.combatants);
        let mut defs = present.map(|it| self.definition(it.id)).chain(later);
        if let Some(unknown) = defs.find(|def| def.health.is_none()) {
            return Err(unknown.name.clone());
        }
        self.automate();
        for next in &mut self.upcoming {
            Arc::make_mut(next).fight.automate();
        }
        Ok(())
    }

    /// Someone who has left may have no health, and only a refereed scenario compiles without one.
    fn automate(&mut self) {
        self.compiled.refereed = false;
        for def in &mut self.scenario.combatants {
            def.health.get_or_insert((&UNKNOWN_HEALTH).into());
        }
        for template in &mut self.compiled.templates {
            Arc::make_mut(template).health_unknown = false;
        }
    }

    /// How far apart the teams begin. `None` if that makes no difference in any fight of its series.
    pub fn opening_distance(&self) -> Option<&Amount> {
        let depends_on_it = |fight: &Self| {
            fight.compiled.place_stats.is_some()
                && fight.scenario.combatants.iter().any(|def| def.at.is_empty())
        };
        self.scenario.rules.distance.as_ref().filter(|_| self.and_upcoming().any(depends_on_it))
    }

    /// This fight, followed by the upcoming ones.
    pub fn and_upcoming(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::once(self).chain(self.upcoming.iter().map(|next| &next.fight))
    }

    /// The last fight of its series, with the id there of the party. A single fight gives `team`.
    pub fn last_fight_of(&self, team: TeamId) -> (&Self, TeamId) {
        let last = self.and_upcoming().last().unwrap_or(self);
        (last, last.compiled.series.as_ref().map_or(team, |series| series.party))
    }

    /// The highest level in a team; `None` if nobody in it has one.
    pub fn level_of(&self, team: TeamId) -> Option<u32> {
        let members = self.compiled.team(team).members.iter();
        members.filter_map(|id| self.definition(*id).level()?.0.parse().ok()).max()
    }

    /// The highest level that everyone in a team can have; `None` if nobody in it has a limit.
    pub fn max_level_of(&self, team: TeamId) -> Option<u32> {
        let members = self.compiled.team(team).members.iter();
        members.filter_map(|id| self.definition(*id).max_level.as_ref()?.0.parse().ok()).min()
    }

    /// The name of each team in this fight and the upcoming ones, once.
    pub fn team_names(&self) -> Vec<&str> {
        let (teams, mut seen) =
            (self.and_upcoming().flat_map(|it| &it.compiled.teams), HashSet::new());
        teams.map(|team| team.name.as_str()).filter(|name| seen.insert(name_key(name))).collect()
    }

    /// The next fight, with the rest of the series attached to it.
    pub fn next(&self) -> Option<(&Pause, Self)> {
        let (next, later) = self.upcoming.split_first()?;
        let mut fight = Self { upcoming: later.into(), ..next.fight.clone() };
        fight.scenario.fights.extend_from_slice(&self.scenario.fights[2..]);
        Some((&next.pause, fight))
    }

    /// Whether a combatant goes on to the next fight: it is undefeated and not marked `stays`. The
    /// party takes its dead along. Without a team, it must be standing or stable.
    pub fn joins_next_fight(&self, state: &State, id: CombatantId) -> bool {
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
        let stays = !self.upcoming.is_empty() && self.definition(id).stays();
        is_undefeated && !stays && (!combatant.removed || self.definition(id).arrives_by_effect())
    }
}

impl Scenario {
    /// The scenario of a compiled fight that has not begun, as a file would have it: the first
    /// opponents of a series are in their fight again, and no bestiary is needed.
    pub fn standalone(&self) -> Self {
        let mut scenario = Self { bestiary: OneOrMany::Unset, ..self.clone() };
        scenario.all_levels.clear();
        let party = scenario.combatants.iter().rposition(|def| !def.stays()).map_or(0, |it| it + 1);
        if let Some(first) = scenario.fights.first_mut()
            && party < scenario.combatants.len()
        {
            (first.combatants, first.number) = (scenario.combatants.split_off(party), None);
        }
        scenario
    }

    /// Inserts fights after `current`, before any planned ones, and marks who stays behind.
    pub fn insert_next_fights(
        &mut self,
        fights: Vec<Encounter>,
        current: &PreparedFight,
        state: &State,
    ) {
        self.combatants.iter_mut().for_each(|def| def.stays = Some(true));
        for id in state.ids().filter(|id| current.joins_next_fight(state, *id)) {
            self.combatants[current.compiled.instances[id.index()].def_index].stays = None;
        }
        if self.fights.is_empty() {
            // The default limit depends on the size of this fight, so the next must not inherit it.
            let default = (&(TURNS_PER_COMBATANT * current.compiled.names.len())).into();
            let max_turns = self.rules.max_turns.take_if(|limit| *limit == default);
            self.fights.push(Encounter { number: Some(1), max_turns, ..Encounter::default() });
        }
        self.fights.splice(1..1, fights);
    }
}

//! A series of fights: how it is written, and who goes on from one fight to the next.
//!
//! The scenario of a compiled fight has those who are met in it among its own combatants, marked
//! `stays`. Its `fights` begin with that fight, and go on with those that are still to come.

use std::sync::Arc;

use super::PARTY;
use super::defaults::{NO_TEAM, TURNS_FOR_EACH};
use super::model::{CombatantDef, Encounter, is_same_name};
use super::problem::{Fault, Field, Problem};
use super::{Fight, Scenario};
use crate::battle::{Pause, State};
use crate::combatant::Life;
use crate::terms::{CombatantId, Rest};

pub const MOST_FIGHTS: usize = 100;
pub const TOO_MANY_FIGHTS: Fault = Fault::Limit("100 fights in a series");

/// A fight that is still to come, and the way to it from the one before.
#[derive(Clone, Debug)]
pub struct Ahead {
    pub pause: Pause,
    pub fight: Fight,
}

pub fn fight_field(at: usize, fight: &Encounter) -> Field {
    Field::default().key("fights").item(at, fight.name.as_deref())
}

/// "short rest", in either language.
pub fn rest_named(text: &str) -> Option<Rest> {
    let text = text.to_lowercase();
    match text.split([' ', '-', '_']).filter(|word| !word.is_empty()).collect::<Vec<_>>()[..] {
        ["short", "rest"] | ["rest", "short"] | ["короткий", "отдых"] => {
            Some(Rest::Short)
        }
        ["long", "rest"] | ["rest", "long"] | ["долгий" | "длинный", "отдых"] => {
            Some(Rest::Long)
        }
        _ => None,
    }
}

/// The fights of "4 Goblin; short rest; Troll", each with its `vs`.
pub fn fights_in(text: &str) -> Result<Vec<Encounter>, Fault> {
    let (mut fights, mut rest) = (Vec::new(), None);
    for piece in text.split(';').map(str::trim).filter(|piece| !piece.is_empty()) {
        match rest_named(piece) {
            Some(more) => rest = rest.max(Some(more)),
            None if is_same_name(piece, "rest") => {
                return Err(Fault::Misplaced("say which rest it is: short rest, or long rest"));
            }
            None if fights.len() == MOST_FIGHTS => return Err(TOO_MANY_FIGHTS),
            None => fights.push(Encounter {
                vs: Some(piece.into()),
                rest: rest.take(),
                ..Encounter::default()
            }),
        }
    }
    match rest {
        Some(_) => {
            Err(Fault::Misplaced("a rest comes before a fight; put one after it, or leave it out"))
        }
        None if fights.is_empty() => Err(Fault::Missing("--vs \"2 Ogre, 4 Goblin\"")),
        None => Ok(fights),
    }
}

impl CombatantDef {
    pub fn stays(&self) -> bool {
        self.stays == Some(true)
    }

    pub fn is_summoned(&self) -> bool {
        self.arrives.as_ref().is_some_and(|it| it.0.eq_ignore_ascii_case("summoned"))
    }
}

impl Scenario {
    /// Its combatants, and those of all its fights.
    pub fn everyone(&self) -> impl Iterator<Item = &CombatantDef> + Clone {
        self.combatants.iter().chain(self.fights.iter().flat_map(|fight| &fight.combatants))
    }

    pub fn travellers_team(&self) -> &str {
        let travellers = self.combatants.iter().filter(|entry| !entry.stays());
        travellers.filter_map(|entry| entry.team.as_deref()).next().unwrap_or(PARTY)
    }

    /// In a series nobody needs to name a team.
    pub fn settle_teams(&mut self) {
        if !self.fights.is_empty() {
            let travellers = self.travellers_team().to_owned();
            let foes = team_against(&travellers);
            self.combatants.iter_mut().for_each(|it| _ = it.team.get_or_insert(travellers.clone()));
            let met = self.fights.iter_mut().flat_map(|fight| &mut fight.combatants);
            met.for_each(|it| _ = it.team.get_or_insert(foes.into()));
        }
    }

    /// Does the same to its combatants, and then to those of each fight, which stand in their place for it.
    pub fn for_each_roster(
        &mut self,
        mut change: impl FnMut(&mut Self) -> Result<(), Problem>,
    ) -> Result<(), Problem> {
        if self.fights.len() > MOST_FIGHTS {
            return Field::default().key("fights").fails(TOO_MANY_FIGHTS);
        }
        change(self)?;
        for at in 0..self.fights.len() {
            std::mem::swap(&mut self.combatants, &mut self.fights[at].combatants);
            let changed = change(self);
            std::mem::swap(&mut self.combatants, &mut self.fights[at].combatants);
            changed.map_err(|it| it.among_those_met(&fight_field(at, &self.fights[at]), 0))?;
        }
        Ok(())
    }

    /// These come next, before any that were planned. Whoever does not go along stays behind.
    pub fn go_on_to(&mut self, fights: Vec<Encounter>, last: &Fight, state: &State) {
        self.combatants.iter_mut().for_each(|entry| entry.stays = Some(true));
        for id in state.ids().filter(|id| last.goes_along(state, *id)) {
            self.combatants[last.compiled.members[id.index()].entry].stays = None;
        }
        if self.fights.is_empty() {
            // Its own default has been written out, and is no rule for the next.
            let usual = (&(TURNS_FOR_EACH * last.compiled.names.len())).into();
            let max_turns = self.rules.max_turns.take_if(|given| *given == usual);
            self.fights.push(Encounter { number: Some(1), max_turns, ..Encounter::default() });
        }
        self.fights.splice(1..1, fights);
    }
}

pub fn team_against(travellers: &str) -> &'static str {
    if is_same_name(travellers, "monsters") { "enemies" } else { "monsters" }
}

impl Fight {
    /// This one, and those that are still to come.
    pub fn and_later(&self) -> impl Iterator<Item = &Self> + Clone {
        std::iter::once(self).chain(self.ahead.iter().map(|it| &it.fight))
    }

    /// The next of its series, with all that follows that.
    pub fn next(&self) -> Option<(&Pause, Self)> {
        let (Ahead { pause, fight }, later) = self.ahead.split_first().map(|it| (&**it.0, it.1))?;
        let mut next = Self { ahead: later.into(), ..fight.clone() };
        next.scenario.fights.extend_from_slice(&self.scenario.fights[2..]);
        Some((pause, next))
    }

    /// Whether it is there after this fight: if it is not beaten, and was not only met here. A party
    /// takes its dead along. With no teams to go by, whoever lies at 0 health and is not stable is beaten.
    pub fn goes_along(&self, state: &State, id: CombatantId) -> bool {
        let one = state.one(id);
        let team = &self.compiled.team(one.team).name;
        let is_left_by_plan = !self.ahead.is_empty() && self.entry(id).stays();
        let is_unbeaten = match self.compiled.refereed {
            true if team == NO_TEAM => one.is_standing() || one.life == Life::Stable,
            true => {
                is_same_name(team, PARTY) || state.standing(one.team) > 0 && one.life != Life::Dead
            }
            false => state.standing(one.team) > 0,
        };
        is_unbeaten && !is_left_by_plan && (!one.gone || self.entry(id).is_summoned())
    }

    /// For letting tactics and dice take over a refereed series.
    pub fn leave_the_rest_to_itself(&mut self) {
        self.ahead.iter_mut().for_each(|it| Arc::make_mut(it).fight.compiled.refereed = false);
    }
}

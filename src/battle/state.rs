//! All that changes in a battle. It is flat and holds no strings, so it is cheap to copy.

use super::Tables;
use crate::combatant::Combatant;
use crate::event::{CombatantId, Effect, EffectType, Outcome, TeamId};
use crate::turn_order::TurnOrder;

/// A turn that has begun and not ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OpenTurn {
    pub actor: CombatantId,
    pub free_taken: bool,
    /// The cost of its main action, once that is taken.
    pub main_taken: Option<i32>,
}

#[derive(Debug, Default, PartialEq)]
pub struct State {
    /// How many turns have begun.
    pub turn: u32,
    pub open: Option<OpenTurn>,
    pub outcome: Option<Outcome>,
    pub order: TurnOrder,
    pub combatants: Vec<Combatant>,
    /// A row for each combatant, a column for each stat; before effects.
    pub stats: Vec<i32>,
    /// Uses left, recharges awaited and cooldowns running; the tables say which is where.
    pub counters: Vec<i32>,
    pub(super) census: Census,
}

/// Follows from the rest of the state, and is kept to spare a turn the counting.
#[derive(Clone, Debug, Default)]
pub(super) struct Census {
    pub standing: Vec<u16>,
    pub all_standing: u16,
    /// The sorts of effects that anyone may bear; a bit is clear only if nobody does.
    pub effects: u8,
}

impl Census {
    pub const ANY: u8 = 1;
    pub const GUARD: u8 = 2;
    /// Waits for someone's turn.
    pub const AWAITING: u8 = 4;
    pub const TICKING: u8 = 8;
    pub const ENDING: u8 = 16;
    pub const FRESH: u8 = 32;

    #[inline(always)]
    pub fn has(&self, sort: u8) -> bool {
        self.effects & sort != 0
    }

    #[inline]
    pub fn note(&mut self, effect: &Effect) {
        let bit = |sort, holds: bool| sort * u8::from(holds);
        self.effects |= Self::ANY
            | bit(Self::GUARD, effect.kind == EffectType::Guard)
            | bit(Self::AWAITING, effect.awaits().is_some())
            | bit(
                Self::TICKING,
                matches!(effect.kind, EffectType::Poison | EffectType::Regenerate),
            )
            | bit(Self::ENDING | Self::FRESH, !effect.is_for_good());
    }
}

impl PartialEq for Census {
    fn eq(&self, other: &Self) -> bool {
        self.standing == other.standing
    }
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut state = Self::default();
        state.clone_from(self);
        state
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        (self.turn, self.open, self.outcome) = (source.turn, source.open, source.outcome);
        self.order.clone_from(&source.order);
        self.combatants.clone_from(&source.combatants);
        self.stats.clone_from(&source.stats);
        self.counters.clone_from(&source.counters);
        self.census.standing.clone_from(&source.census.standing);
        self.census.all_standing = source.census.all_standing;
        self.census.effects = source.census.effects;
    }
}

impl State {
    #[inline(always)]
    pub fn one(&self, id: CombatantId) -> &Combatant {
        &self.combatants[id.index()]
    }

    pub fn ids(&self) -> impl Iterator<Item = CombatantId> + use<> {
        (0..self.combatants.len()).map(CombatantId::at)
    }

    #[inline(always)]
    pub fn standing(&self, team: TeamId) -> u16 {
        self.census.standing[team.index()]
    }

    #[inline(always)]
    pub fn standing_against(&self, team: TeamId) -> u16 {
        self.census.all_standing - self.standing(team)
    }

    /// Must follow any change that is made from outside the rules.
    pub fn recount(&mut self, teams: usize) {
        let census = &mut self.census;
        census.standing.clear();
        census.standing.resize(teams, 0);
        (census.all_standing, census.effects) = (0, 0);
        for one in &self.combatants {
            census.standing[one.team.index()] += u16::from(one.is_standing());
            census.all_standing += u16::from(one.is_standing());
            one.effects.iter().for_each(|effect| census.note(effect));
        }
    }

    /// Whether the battle is over follows from the rest, however that was changed.
    pub fn settle_outcome(&mut self, tables: &Tables) {
        let out_of_turns = self.turn >= tables.max_turns && self.open.is_none();
        self.outcome = self
            .last_team_standing()
            .or(out_of_turns.then_some(Outcome::Draw))
            .filter(|_| !tables.refereed);
        self.open = self.open.filter(|_| self.outcome.is_none());
    }

    /// How it ends, if at most one team has anyone standing.
    pub fn last_team_standing(&self) -> Option<Outcome> {
        match self.census.all_standing {
            0 => Some(Outcome::Draw),
            all => {
                let team = self.census.standing.iter().position(|standing| *standing == all)?;
                Some(Outcome::Won(TeamId::at(team)))
            }
        }
    }
}

//! All that changes in a battle. It is flat and holds no strings, so it is cheap to copy.

use super::Tables;
use crate::combatant::Combatant;
use crate::event::{CombatantId, Effect, EffectType, Outcome, Subject, TeamId};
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
    pub effects: u16,
    pub weakest: Weakest,
}

impl Census {
    pub const ANY: u16 = 1;
    pub const GUARD: u16 = 1 << 1;
    /// Waits for someone's turn.
    pub const AWAITING: u16 = 1 << 2;
    pub const TICKING: u16 = 1 << 3;
    pub const ENDING: u16 = 1 << 4;
    pub const FRESH: u16 = 1 << 5;
    pub const STUN: u16 = 1 << 6;
    pub const SHIELD: u16 = 1 << 7;
    /// Resistance, immunity or vulnerability.
    pub const DEFENSE: u16 = 1 << 8;
    /// Changes armor, or the dice of an attack.
    pub const AIM: u16 = 1 << 9;
    /// Adds to a roll.
    pub const BONUS: u16 = 1 << 10;

    #[inline(always)]
    pub fn has(&self, sort: u16) -> bool {
        self.effects & sort != 0
    }

    #[inline]
    pub fn note(&mut self, effect: &Effect) {
        use EffectType as Kind;
        let bit = |sort, holds: bool| sort * u16::from(holds);
        let of_kind = match (effect.kind, effect.subject) {
            (Kind::Guard, _) => Self::GUARD,
            (Kind::Poison | Kind::Regenerate, _) => Self::TICKING,
            (Kind::Stun, _) => Self::STUN,
            (Kind::Shield, _) => Self::SHIELD,
            (Kind::Resist | Kind::Immune | Kind::Vulnerable, _) => Self::DEFENSE,
            (Kind::Advantage | Kind::Disadvantage, _) | (Kind::Modify, Subject::Armor) => Self::AIM,
            (Kind::Modify, Subject::Roll(_)) => Self::BONUS,
            _ => 0,
        };
        self.effects |= Self::ANY
            | of_kind
            | bit(Self::AWAITING, effect.awaits().is_some())
            | bit(Self::ENDING | Self::FRESH, !effect.is_for_good());
    }
}

/// The weakest one standing in each team, as far as that is known. It is kept only in a battle of two
/// teams, where one team is all of the other's enemies.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Weakest([u64; 2]);

impl Weakest {
    /// Below every rank, so that no wound replaces it.
    const UNKNOWN: u64 = 0;

    /// Least is weakest, and ties go by file order. 0 health wraps round to last, with no branch to
    /// guess wrong.
    #[inline(always)]
    fn rank(one: &Combatant) -> u64 {
        (u64::from((one.health as u32).wrapping_sub(1)) << 32) + 1 + one.id.index() as u64
    }

    /// Must follow a loss of health.
    #[inline(always)]
    pub fn note_wound(&mut self, one: &Combatant) {
        let known = &mut self.0[one.team.index() % 2];
        *known = Self::rank(one).min(*known);
    }

    /// Must follow a fall, or a gain of health.
    #[inline(always)]
    pub fn forget(&mut self, team: TeamId) {
        self.0[team.index() % 2] = Self::UNKNOWN;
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
        self.census.weakest = Weakest::default();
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

    #[inline(always)]
    pub(super) fn all_stand(&self) -> bool {
        usize::from(self.census.all_standing) == self.combatants.len()
    }

    /// Someone must be standing against `team`.
    #[inline(always)]
    pub(super) fn weakest_against(&mut self, team: TeamId, tables: &Tables) -> CombatantId {
        let other = (team.index() + 1) % 2;
        let mut least = self.census.weakest.0[other];
        if least == Weakest::UNKNOWN {
            let ranks = tables.team(team).enemies.iter().map(|id| Weakest::rank(self.one(*id)));
            least = ranks.fold(u64::MAX, u64::min);
            if tables.teams.len() == 2 {
                self.census.weakest.0[other] = least;
            }
        }
        CombatantId::at((least - 1) as usize & 0xffff)
    }

    /// Must follow any change that is made from outside the rules.
    pub fn recount(&mut self, teams: usize) {
        self.order.look_again();
        let census = &mut self.census;
        census.weakest = Weakest::default();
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
        self.outcome = self.ending(tables.max_turns).filter(|_| !tables.refereed);
        self.open = self.open.filter(|_| self.outcome.is_none());
    }

    /// How it ends, if it cannot go on.
    pub fn ending(&self, max_turns: u32) -> Option<Outcome> {
        let is_out_of_turns = self.turn >= max_turns && self.open.is_none();
        self.last_team_standing().or(is_out_of_turns.then_some(Outcome::Draw))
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

//! The choices of one turn, best first.

use super::estimate::Estimate;
use super::explorer::without_turn_limit;
use super::odds::Odds;
use super::solver::Solution;
use super::{Budget, Matchup, Watcher, rollouts};
use crate::battle::{Choice, State, Tables};
use crate::dice::Seed;
use crate::event::{CombatantId, TeamId};

/// Enough for a small fight, in a few tenths of a second.
const HINT_MIB: u32 = 32;
pub const ROLLOUTS: u64 = 2_000;

#[derive(Clone, Debug)]
pub struct Rated {
    pub choice: Choice,
    pub win: Estimate,
    /// On the team, at the end.
    pub deaths: f64,
    pub health: f64,
}

impl Rated {
    pub fn of_tactics(odds: &Odds, tables: &Tables, team: TeamId) -> Self {
        let members = || tables.team(team).members.iter().map(|id| &odds.combatants[id.index()]);
        let (deaths, health) =
            (members().map(|one| one.death.value).sum(), members().map(|one| one.health).sum());
        Self { choice: Choice::Tactics, win: odds.teams[team.index()].win, deaths, health }
    }
}

pub struct Advice {
    pub actor: CombatantId,
    /// Never empty.
    pub options: Vec<Rated>,
}

impl Advice {
    /// Puts the action that tactics would take in their place, where one is worth just the same.
    pub fn spelled_out(mut self) -> Self {
        let alike = |a: &Rated, b: &Rated| {
            (a.win.value - b.win.value).abs()
                + (a.deaths - b.deaths).abs()
                + (a.health - b.health).abs()
                < 1e-9
        };
        if let Some(at) = self.options.iter().position(|it| it.choice == Choice::Tactics)
            && let Some(twin) = self
                .options
                .iter()
                .position(|it| it.choice != Choice::Tactics && alike(it, &self.options[at]))
        {
            self.options.swap(at.min(twin), twin);
            self.options.remove(at.max(twin));
        }
        self
    }
}

/// For the open turn: exact if that is quick, and else by rollouts until `timer`'s watcher has had enough.
pub fn advise<'w>(
    tables: &Tables,
    state: &State,
    watcher: &dyn Watcher,
    timer: &dyn Fn() -> Box<dyn Watcher + 'w>,
) -> Option<Advice> {
    let (team, endless) = (state.one(state.open?.actor).team, without_turn_limit(tables));
    match Solution::find(
        Matchup { tables: &endless, from: Some(state) },
        team,
        Budget::mib(HINT_MIB),
        watcher,
    ) {
        Ok(mut solution) => solution.advice(state),
        Err(_) => {
            rollouts::rate(tables, state, Seed(0), ROLLOUTS, &*timer()).map(Advice::spelled_out)
        }
    }
}

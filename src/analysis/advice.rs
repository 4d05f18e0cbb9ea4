//! What a choice is worth, and the choices of one turn, best first.

use super::estimate::Estimate;
use super::odds::Odds;
use crate::battle::{Choice, CompiledScenario, State};
use crate::combatant::Life;
use crate::terms::{CombatantId, Outcome, TeamId};

/// What a team can expect. Plans rank by `win`, then by fewest `deaths`, then by most `health`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Worth {
    pub win: f64,
    pub deaths: f64,
    pub health: f64,
}

impl Worth {
    /// If the battle went no further.
    pub fn of(state: &State, team: TeamId) -> Self {
        let members = || state.combatants().iter().filter(|one| one.team == team);
        Self {
            win: f64::from(state.outcome == Some(Outcome::Won(team))),
            deaths: members().filter(|one| one.life == Life::Dead).count() as f64,
            health: members().map(|one| f64::from(one.health)).sum(),
        }
    }

    pub fn add(&mut self, other: Self, weight: f64) {
        self.win += other.win * weight;
        self.deaths += other.deaths * weight;
        self.health += other.health * weight;
    }

    /// By more than rounding could account for.
    pub fn beats(self, other: Self) -> bool {
        let leads = [
            (self.win - other.win, 1e-12),
            (other.deaths - self.deaths, 1e-11),
            (self.health - other.health, 1e-10 * (1.0 + self.health)),
        ];
        leads
            .into_iter()
            .find(|(lead, noise)| lead.abs() > *noise)
            .is_some_and(|(lead, _)| lead > 0.0)
    }
}

#[derive(Clone, Debug)]
pub struct Rated {
    pub choice: Choice,
    pub win: Estimate,
    /// On the team, at the end.
    pub deaths: f64,
    pub health: f64,
}

impl Rated {
    pub fn of_tactics(odds: &Odds, compiled: &CompiledScenario, team: TeamId) -> Self {
        let members = || compiled.team(team).members.iter().map(|id| &odds.combatants[id.index()]);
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

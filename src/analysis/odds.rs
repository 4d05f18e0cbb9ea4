//! The answer to "who wins, and at what cost", and the sums that it is made from.

use super::deeds::Doings;
use super::estimate::Estimate;
use super::series::SeriesOdds;
use crate::battle::{CompiledScenario, State};
use crate::combatant::Life;
use crate::dice::Seed;
use crate::terms::{CombatantId, Outcome};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// Unless `is_timed`, `max_turns` was taken for "never".
    Exact {
        positions: usize,
        is_timed: bool,
    },
    Sampled {
        runs: u64,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub struct Odds {
    pub method: Method,
    pub teams: Vec<TeamOdds>,
    pub draw: Estimate,
    /// Of the battles that end; `None` if none does.
    pub mean_turns: Option<f64>,
    /// Lengths in turns, ascending, each with its probability.
    pub lengths: Vec<(u32, f64)>,
    /// `None` in an order without rounds, or if some battles never end.
    pub mean_rounds: Option<f64>,
    /// As `lengths`, in rounds. An exact answer has none.
    pub rounds: Vec<(u32, f64)>,
    pub combatants: Vec<CombatantOdds>,
    /// With it, the teams and the combatants are those of its cast.
    pub series: Option<SeriesOdds>,
}

impl Odds {
    /// For each of its combatants, the place of the first fight that it is in, and its id there.
    pub fn cast(&self, first: &CompiledScenario) -> Vec<(usize, CombatantId)> {
        let own = || first.blank.ids().map(|id| (0, id)).collect();
        self.series.as_ref().map_or_else(own, |series| series.cast.combatants.clone())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct TeamOdds {
    pub win: Estimate,
    pub any_death: Estimate,
    /// A battle that it wins in its usual way.
    pub typical_win: Option<Seed>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CombatantOdds {
    pub death: Estimate,
    pub down: Estimate,
    pub health: f64,
    /// As its first fight begins; 0 if that is never reached.
    pub max_health: f64,
    pub doings: Doings,
}

/// How battles ended, each counted with a weight: 1 for a sample, or its probability.
#[derive(Clone)]
pub(super) struct Endings {
    pub weight: f64,
    pub draws: f64,
    pub wins: Vec<f64>,
    pub any_death: Vec<f64>,
    /// Dead, fallen, and health left.
    pub fates: Vec<[f64; 3]>,
}

impl Endings {
    pub fn new(teams: usize, combatants: usize) -> Self {
        Self {
            weight: 0.0,
            draws: 0.0,
            wins: vec![0.0; teams],
            any_death: vec![0.0; teams],
            fates: vec![[0.0; 3]; combatants],
        }
    }

    /// The chance of what has so much of the weight.
    pub fn estimate(&self, method: Method, weight: f64) -> Estimate {
        match method {
            Method::Exact { .. } => Estimate::exact(weight),
            Method::Sampled { .. } => Estimate::sampled(weight, self.weight),
        }
    }

    /// Returns how many died.
    pub fn add(&mut self, compiled: &CompiledScenario, state: &State, weight: f64) -> u32 {
        let times = |flag: bool| f64::from(u8::from(flag)) * weight;
        self.weight += weight;
        match state.outcome {
            Some(Outcome::Won(team)) => self.wins[team.index()] += weight,
            _ => self.draws += weight,
        }
        let mut all_deaths = 0;
        for (team, any_death) in compiled.teams.iter().zip(&mut self.any_death) {
            let mut deaths = 0;
            for one in team.members.iter().map(|id| state.one(*id)) {
                let fate = &mut self.fates[one.id.index()];
                fate[0] += times(one.life == Life::Dead);
                fate[1] += times(one.has_fallen);
                fate[2] += f64::from(one.health) * weight;
                deaths += u32::from(one.life == Life::Dead);
            }
            *any_death += times(deaths > 0);
            all_deaths += deaths;
        }
        all_deaths
    }

    pub fn merge(&mut self, other: &Self) {
        (self.weight, self.draws) = (self.weight + other.weight, self.draws + other.draws);
        add_each(&mut self.wins, &other.wins);
        add_each(&mut self.any_death, &other.any_death);
        add_each(self.fates.as_flattened_mut(), other.fates.as_flattened());
    }

    /// What sums are divided by, to be means.
    pub fn whole(&self, method: Method) -> f64 {
        if let Method::Exact { .. } = method { 1.0 } else { self.weight.max(1.0) }
    }

    /// All but the lengths, the most health and the typical battles.
    pub fn odds(&self, method: Method, doings: Vec<Doings>) -> Odds {
        let (estimate, whole) = (|weight| self.estimate(method, weight), self.whole(method));
        let teams = self.wins.iter().zip(&self.any_death);
        let combatants =
            self.fates.iter().zip(doings).map(|([death, down, health], doings)| CombatantOdds {
                death: estimate(*death),
                down: estimate(*down),
                health: health / whole,
                max_health: 0.0,
                doings,
            });
        Odds {
            method,
            teams: teams
                .map(|(win, death)| TeamOdds {
                    win: estimate(*win),
                    any_death: estimate(*death),
                    typical_win: None,
                })
                .collect(),
            draw: estimate(self.draws),
            mean_turns: None,
            lengths: Vec::new(),
            mean_rounds: None,
            rounds: Vec::new(),
            combatants: combatants.collect(),
            series: None,
        }
    }
}

pub(super) fn add_each(sums: &mut [f64], terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

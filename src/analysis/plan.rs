//! The best play for a team: exact where that fits, and else an estimate.

use super::advice::{Advice, Rated};
use super::odds::Method;
use super::sampled::{self, Effort};
use super::solver::Solution;
use super::{Budget, Matchup, Unfinished, Watcher, exact, rollouts};
use crate::battle::{Choice, CompiledScenario, State};
use crate::dice::Seed;
use crate::event::Nobody;
use crate::terms::{CombatantId, TeamId};

/// Enough for a small fight, in a few tenths of a second.
const HINT_MIB: u32 = 32;
const ROLLOUTS: u64 = 2_000;
const MOST_BATTLES: u64 = 100_000;
/// A plan that was tried in fewer is not put forward.
const FEWEST_BATTLES: u64 = 50;

/// Gives a watcher that waits for this share of the time that there is.
pub type Timer<'t, 'w> = &'t dyn Fn(f64) -> Box<dyn Watcher + 'w>;

pub enum Grounds {
    Exact {
        positions: usize,
    },
    /// The plan was measured over so many fresh battles.
    Estimate {
        battles: u64,
    },
    /// There was no time to measure a plan, so the best that is known is tactics, over so many battles.
    Tactics {
        battles: u64,
    },
}

pub struct Opening {
    pub state: State,
    /// Of coming to just this position; `None` if it is one battle's.
    pub chance: Option<f64>,
    pub advice: Advice,
}

pub struct Plan {
    pub team: TeamId,
    pub grounds: Grounds,
    pub best: Rated,
    pub baseline: Rated,
    pub opening: Option<Opening>,
    /// Each of the team's choices with the state that it is made in, if there is no chance in the plan.
    pub steps: Vec<(State, CombatantId, Choice)>,
}

/// Whose play is asked for, and in which battle.
#[derive(Clone, Copy)]
pub struct Question<'a> {
    pub matchup: Matchup<'a>,
    pub team: TeamId,
    pub seed: Seed,
}

impl Question<'_> {
    pub fn explain(
        self,
        mut solution: Solution,
        budget: Budget,
        watcher: &dyn Watcher,
    ) -> Result<Plan, Unfinished> {
        let Self { matchup, team, seed } = self;
        let opening = solution.opening().and_then(|(state, chance)| {
            Some(Opening { advice: solution.advice(&state)?, state, chance: Some(chance) })
        });
        let (grounds, best) = (Grounds::Exact { positions: solution.positions() }, solution.best());
        let (mut battle, mut steps) = (matchup.begin(seed, Nobody), Vec::new());
        let is_certain = solution.is_certain();
        while is_certain && !battle.is_over() {
            rollouts::follow(&mut battle, team, &mut |state| {
                let Some(Advice { actor, options }) = solution.advice(state) else {
                    return Choice::Tactics;
                };
                steps.push((state.clone(), actor, options[0].choice.clone()));
                options[0].choice.clone()
            });
        }
        drop(solution);
        let baseline = exact::chances(matchup, budget, watcher)?;
        let baseline = Rated::of_tactics(&baseline, matchup.compiled, team);
        Ok(Plan { team, grounds, best, baseline, opening, steps })
    }

    pub fn estimate(self, timer: Timer) -> Plan {
        let Self { matchup, team, seed } = self;
        let usual = sampled::odds(matchup, seed, Effort::Precision(0.003), &*timer(0.1));
        let baseline = Rated::of_tactics(&usual, matchup.compiled, team);
        let watcher = timer(0.1);
        let opening = rollouts::first_choice(matchup, team, seed, &*watcher).and_then(|state| {
            let advice = rollouts::rate(matchup.compiled, &state, seed, ROLLOUTS, &*watcher)?;
            Some(Opening { state, chance: None, advice: advice.spelled_out() })
        });
        let (best, battles) = rollouts::measure(matchup, team, seed, MOST_BATTLES, &*timer(0.75));
        let (grounds, best, opening) = match usual.method {
            Method::Sampled { runs } if battles < FEWEST_BATTLES => {
                (Grounds::Tactics { battles: runs }, baseline.clone(), None)
            }
            _ => (Grounds::Estimate { battles }, best, opening),
        };
        Plan { team, grounds, best, baseline, opening, steps: Vec::new() }
    }
}

/// For the open turn: exact if that is quick, and else by rollouts.
pub fn hint(
    compiled: &CompiledScenario,
    state: &State,
    watcher: &dyn Watcher,
    timer: Timer,
) -> Option<Advice> {
    let (matchup, team) =
        (Matchup::alone(compiled, Some(state)), state.one(state.open?.actor).team);
    match Solution::find(matchup, team, Budget::mib(HINT_MIB), watcher) {
        Ok(mut solution) => solution.advice(state),
        Err(_) => rollouts::rate(compiled, state, Seed(0), ROLLOUTS, &*timer(1.0))
            .map(Advice::spelled_out),
    }
}

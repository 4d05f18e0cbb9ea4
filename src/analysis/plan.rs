//! The best play for a team: from the solver where that fits, and otherwise from rollouts.

use super::advice::{Advice, RatedChoice};
use super::odds::Method;
use super::sampled::{self, SampleSize};
use super::solver::Solution;
use super::{Budget, ExactError, Matchup, Watcher, exact, rollouts};
use crate::battle::{Choice, CompiledScenario, State, View};
use crate::dice::Seed;
use crate::event::EventLog;
use crate::terms::{CombatantId, TeamId};

/// Enough to solve a small fight, in a few tenths of a second.
const HINT_MIB: u32 = 32;
const ROLLOUTS: u64 = 2_000;
const MAX_BATTLES: u64 = 100_000;
/// A plan that was measured over fewer battles is not recommended.
const MIN_BATTLES: u64 = 50;

/// Makes a watcher that cancels after the given fraction of the available time.
pub type Timer<'t, 'w> = &'t dyn Fn(f64) -> Box<dyn Watcher + 'w>;

/// How a plan was found.
pub enum Basis {
    /// The exact solution, over this many positions.
    Solver { positions: usize },
    /// The rollout policy, measured over this many battles.
    Rollouts { battles: u64 },
    /// There was no time to measure a policy, so the plan is to follow tactics.
    Tactics { battles: u64 },
}

/// The team's first decision.
pub struct Opening {
    pub state: State,
    /// The chance of reaching this position; `None` if it comes from one sampled battle.
    pub chance: Option<f64>,
    pub advice: Advice,
}

pub struct Plan {
    pub team: TeamId,
    pub basis: Basis,
    pub best: RatedChoice,
    /// The result of following tactics.
    pub baseline: RatedChoice,
    pub opening: Option<Opening>,
    /// Each of the team's choices, with the state before it. Empty if the plan depends on dice.
    pub steps: Vec<(State, CombatantId, Choice)>,
}

#[derive(Clone, Copy)]
pub struct Planner<'a> {
    pub matchup: Matchup<'a>,
    pub team: TeamId,
    pub seed: Seed,
}

impl Planner<'_> {
    pub fn exact_plan(
        self,
        mut solution: Solution,
        budget: Budget,
        watcher: &dyn Watcher,
    ) -> Result<Plan, ExactError> {
        let Self { matchup, team, seed } = self;
        let opening = solution.opening().and_then(|(state, chance)| {
            Some(Opening { advice: solution.advice(&state)?, state, chance: Some(chance) })
        });
        let (basis, best) = (Basis::Solver { positions: solution.positions() }, solution.best());
        let (mut battle, mut steps) = (matchup.begin(seed, EventLog::off()), Vec::new());
        let is_deterministic = solution.is_deterministic();
        while is_deterministic && !battle.is_over() {
            rollouts::play_turn(&mut battle, team, &mut |state| {
                let Some(Advice { actor, options }) = solution.advice(state) else {
                    return Choice::Tactics;
                };
                steps.push((state.clone(), actor, options[0].choice.clone()));
                options[0].choice.clone()
            });
        }
        // The baseline may need the whole memory budget.
        drop(solution);
        let odds = exact::odds_without_histogram(matchup, budget, watcher)?;
        let baseline = RatedChoice::from_odds(&odds, matchup.compiled, team);
        Ok(Plan { team, basis, best, baseline, opening, steps })
    }

    pub fn estimated_plan(self, timer: Timer) -> Plan {
        let Self { matchup, team, seed } = self;
        let odds = sampled::odds(matchup, seed, SampleSize::Precision(0.003), &*timer(0.1));
        let baseline = RatedChoice::from_odds(&odds, matchup.compiled, team);
        let watcher = timer(0.1);
        let opening = rollouts::first_choice(matchup, team, seed, &*watcher).and_then(|state| {
            let advice = rollout_advice(View::new(matchup.compiled, &state), seed, &*watcher)?;
            Some(Opening { state, chance: None, advice })
        });
        let (best, battles) =
            rollouts::measure_policy(matchup, team, seed, MAX_BATTLES, &*timer(0.75));
        let (basis, best, opening) = match odds.method {
            Method::Sampled { runs } if battles < MIN_BATTLES => {
                (Basis::Tactics { battles: runs }, baseline.clone(), None)
            }
            _ => (Basis::Rollouts { battles }, best, opening),
        };
        Plan { team, basis, best, baseline, opening, steps: Vec::new() }
    }
}

fn rollout_advice(view: View, seed: Seed, watcher: &dyn Watcher) -> Option<Advice> {
    rollouts::advise(view, seed, ROLLOUTS, watcher).map(Advice::with_explicit_tactics)
}

/// Advice for the open turn: from the solver if that is quick, and otherwise from rollouts.
pub fn hint(
    compiled: &CompiledScenario,
    state: &State,
    watcher: &dyn Watcher,
    timer: Timer,
) -> Option<Advice> {
    let team = state.combatant(state.open?.actor).team;
    let matchup = Matchup::single_fight(compiled, Some(state));
    match Solution::find(matchup, team, Budget::mib(HINT_MIB), watcher) {
        Ok(mut solution) => solution.advice(state),
        Err(_) => rollout_advice(View::new(compiled, state), Seed(0), &*timer(1.0)),
    }
}

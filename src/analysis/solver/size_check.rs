//! Rejects a battle that is far too large to solve, by estimating its size from random walks.

use super::moves;
use crate::analysis::enumerator::Enumerator;
use crate::analysis::position::PositionTable;
use crate::analysis::state_key::StateKeyMask;
use crate::analysis::{Budget, ExactError, Matchup, Watcher};
use crate::battle::compiled::Walk;
use crate::battle::{Battle, State};
use crate::dice::{Chance, Seed, SeededRng};
use crate::event::EventLog;
use crate::terms::TeamId;

/// The size is estimated after this many steps, and again whenever the steps have doubled.
const FIRST_CHECK: usize = 2_000;
/// The limit for a small battle with simple rules; others get fewer steps.
const MAX_STEPS: usize = 1_000_000;
const MAX_WALK_LENGTH: usize = 500;
/// Once a smaller fraction of the steps finds a new position, there is little left to find.
const MIN_DISCOVERY_RATE: f64 = 0.02;
/// The estimate tends to be low, but must still exceed the budget by this factor.
const SAFETY_FACTOR: f64 = 1.5;

#[derive(Default)]
struct Counts {
    steps: usize,
    /// For each position: how many walks visited it, and the last one that did.
    visits: Vec<(u32, usize)>,
    /// The sum of the positions' branching factors, each estimated from the first step out of it.
    branches: f64,
}

impl Counts {
    fn seen_by(&self, walks: u32) -> f64 {
        self.visits.iter().filter(|(count, _)| *count == walks).count() as f64
    }

    /// The Chao1 estimator: the more positions were seen once, and the fewer twice, the more are unseen.
    fn estimated_positions(&self) -> f64 {
        let (once, twice) = (self.seen_by(1), self.seen_by(2));
        self.visits.len() as f64 + once * (once - 1.0) / (2.0 * (twice + 1.0))
    }
}

/// A battle that passes may still prove too large.
pub fn check(
    matchup: Matchup,
    team: TeamId,
    budget: Budget,
    watcher: &dyn Watcher,
) -> Result<(), ExactError> {
    let (compiled, mut chance) = (matchup.compiled, SeededRng::new(Seed(0)));
    let mut battle =
        Battle::resume(compiled, State::default(), Enumerator::random_walk(), EventLog::off());
    let mut positions = PositionTable::new(matchup, StateKeyMask::new(matchup));
    let mut counts = Counts::default();
    let size = 1 + compiled.names.len() / 10;
    let max_steps = MAX_STEPS / size / if compiled.usage().is_complex { 8 } else { 1 };
    let mut next_check = FIRST_CHECK.min(max_steps);
    for walk in 0.. {
        matchup.load_state(&mut battle);
        matchup.start_if_new(&mut battle);
        moves::advance(&mut battle, team);
        battle.chance.end_walk()?;
        for _ in 0..MAX_WALK_LENGTH {
            let node = positions.intern(&battle.state) as usize;
            let is_new = node == counts.visits.len();
            counts.visits.extend(is_new.then_some((0, usize::MAX)));
            let (walks, last_walk) = &mut counts.visits[node];
            *walks += u32::from(*last_walk != walk);
            *last_walk = walk;
            counts.steps += 1;
            let choices = moves::choices(compiled, &battle.state, team);
            if choices.is_empty() || watcher.is_cancelled() {
                break;
            }
            moves::play(&mut battle, &choices[chance.pick(choices.len() as u32) as usize], team);
            let branches = battle.chance.end_walk()? * choices.len() as f64;
            counts.branches += if is_new { branches } else { 0.0 };
        }
        if watcher.is_cancelled() {
            return Err(ExactError::Cancelled);
        }
        // A few long walks share no positions, however small the battle is.
        if counts.steps < next_check || walk < 100 && counts.steps < max_steps {
            continue;
        }
        next_check = (counts.steps * 2).min(max_steps);
        let seen = counts.visits.len() as f64;
        let total = if walk < 100 { seen } else { counts.estimated_positions() };
        if total > budget.max_positions() as f64 * SAFETY_FACTOR {
            return Err(ExactError::EstimatedTooLarge(total));
        }
        if total * counts.branches / seen * size as f64 > budget.replays as f64 {
            return Err(ExactError::TooManyOutcomes);
        }
        if counts.steps >= max_steps || counts.seen_by(1) < counts.steps as f64 * MIN_DISCOVERY_RATE
        {
            break;
        }
    }
    Ok(())
}

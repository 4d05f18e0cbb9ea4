//! Tells in a moment whether a battle is far too large to solve, from walks through it at random.

use super::{choices_in, take};
use crate::analysis::enumerator::Enumerator;
use crate::analysis::matters::StateKeyMask;
use crate::analysis::position::Positions;
use crate::analysis::{Budget, Matchup, Unfinished, Watcher};
use crate::battle::{Battle, State};
use crate::dice::{Chance, Seed, Seeded};
use crate::event::Nobody;
use crate::terms::TeamId;

/// It looks at its counts after so many steps, and again each time that they have doubled.
const FIRST_LOOK: usize = 2_000;
/// Of a small, plain battle.
const MOST_STEPS: usize = 1_000_000;
const LONGEST_WALK: usize = 500;
/// Once less than this share of the steps leads anywhere new, there is little left to find.
const SELDOM: f64 = 0.02;
/// Chao's bound errs on the low side, but it is an estimate.
const DOUBT: f64 = 1.5;

#[derive(Default)]
struct Counts {
    steps: usize,
    /// For each position: how many walks came to it, and the last that did.
    walks: Vec<(u32, usize)>,
    /// The ways on from each position, by the first step that was taken from it, summed.
    ways: f64,
}

impl Counts {
    fn met_by(&self, walks: u32) -> f64 {
        self.walks.iter().filter(|it| it.0 == walks).count() as f64
    }

    /// Chao's lower bound, as for species in a wood: the more were met once and the fewer twice,
    /// the more were never met.
    fn positions(&self) -> f64 {
        let (once, twice) = (self.met_by(1), self.met_by(2));
        self.walks.len() as f64 + once * (once - 1.0) / (2.0 * (twice + 1.0))
    }
}

/// `Ok` promises nothing: a battle may still prove too large.
pub fn survey(
    matchup: Matchup,
    team: TeamId,
    budget: Budget,
    watcher: &dyn Watcher,
) -> Result<(), Unfinished> {
    let (compiled, mut chance) = (matchup.compiled, Seeded::new(Seed(0)));
    let mut battle = Battle::resume(compiled, State::default(), Enumerator::wandering(), Nobody);
    let (mut positions, mut counts) =
        (Positions::new(matchup, StateKeyMask::of(matchup)), Counts::default());
    let size = 1 + compiled.names.len() / 10;
    let most_steps = MOST_STEPS / size / if compiled.blank.is_lively() { 8 } else { 1 };
    let mut next_look = FIRST_LOOK.min(most_steps);
    for walk in 0.. {
        matchup.reset(&mut battle);
        super::run_on(&mut battle, team);
        battle.chance.end_way()?;
        for _ in 0..LONGEST_WALK {
            let node = positions.enter(&battle.state) as usize;
            let is_new = node == counts.walks.len();
            counts.walks.extend(is_new.then_some((0, usize::MAX)));
            let (walks, last) = &mut counts.walks[node];
            (*walks, *last) = (*walks + u32::from(*last != walk), walk);
            counts.steps += 1;
            let choices = choices_in(compiled, &battle.state, team);
            if choices.is_empty() || watcher.has_had_enough() {
                break;
            }
            take(&mut battle, &choices[chance.pick(choices.len() as u32) as usize], team);
            let ways = battle.chance.end_way()? * choices.len() as f64;
            counts.ways += if is_new { ways } else { 0.0 };
        }
        if watcher.has_had_enough() {
            return Err(Unfinished::Stopped);
        }
        // A few long walks share no positions, however small the battle is.
        if counts.steps < next_look || walk < 100 && counts.steps < most_steps {
            continue;
        }
        next_look = (counts.steps * 2).min(most_steps);
        let all = if walk < 100 { counts.walks.len() as f64 } else { counts.positions() };
        let replays = all * counts.ways / counts.walks.len() as f64 * size as f64;
        match () {
            () if all > budget.positions() as f64 * DOUBT => return Err(Unfinished::Vast(all)),
            () if replays > budget.replays as f64 => return Err(Unfinished::Ways),
            () if counts.steps >= most_steps => break,
            () if counts.met_by(1) < counts.steps as f64 * SELDOM => break,
            () => {}
        }
    }
    Ok(())
}

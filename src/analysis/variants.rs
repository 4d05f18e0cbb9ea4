//! The one way of running many variants of a scenario. All are fought on the same seeds, in the same
//! batches, so that they can be set against each other batch by batch.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use rayon::prelude::*;

use super::sampled::{Arena, Seeds};
use super::trial::{Measure, Reading, Trial};
use super::{Budget, Matchup, Unfinished, Watcher, exact};
use crate::battle::State;
use crate::scenario::Fight;
use crate::terms::TeamId;

const BATCHES: u64 = 32;
/// So many battles tell well enough how long one takes.
const RUNS_TO_TIME: u64 = 32;
/// A turn with answers and conditions takes about so many times as long as a plain one.
const LIVELY_TURN: f64 = 8.0;

/// A battle, and the team that it is judged for.
#[derive(Clone)]
pub struct Variant {
    pub fight: Arc<Fight>,
    pub from: Option<State>,
    pub team: TeamId,
}

impl Variant {
    pub fn matchup(&self) -> Matchup<'_> {
        Matchup {
            compiled: &self.fight.compiled,
            from: self.from.as_ref(),
            ahead: &self.fight.ahead,
        }
    }
}

/// An amount of computing, in plain turns. It is no time, so that a seed gives the same answer on
/// any machine.
#[derive(Clone, Copy)]
pub struct Work(pub f64);

impl Work {
    /// About a second of one core.
    pub const SECOND: f64 = 6e6;
}

#[derive(Clone, Copy)]
pub struct Bench<'a> {
    pub seeds: Seeds,
    pub watcher: &'a dyn Watcher,
}

impl Bench<'_> {
    /// `None` if it was called off before any battle was over.
    pub fn sample(self, variant: &Variant, runs: u64) -> Option<Trial> {
        let arena = Arena::new(variant.matchup(), self.seeds, self.watcher);
        let (batches, done) = (BATCHES.min(runs), AtomicU64::new(1));
        let readings = (0..batches).into_par_iter().map(|batch| {
            let odds = arena.odds_of(runs * batch / batches..runs * (batch + 1) / batches);
            self.watcher.progress(done.fetch_add(1, Ordering::Relaxed), batches);
            Reading::of(variant, &odds)
        });
        Trial::sampled(readings.collect())
    }

    pub fn exact(self, variant: &Variant, budget: Budget) -> Result<Trial, Unfinished> {
        let odds = exact::chances(variant.matchup(), budget, self.watcher)?;
        Ok(Trial::exact(Reading::of(variant, &odds)))
    }

    /// Exact if that can be had within the budget.
    pub fn measure(self, variant: &Variant, budget: Option<Budget>, runs: u64) -> Option<Trial> {
        let exact = budget.and_then(|budget| self.exact(variant, budget).ok());
        exact.or_else(|| self.sample(variant, runs))
    }

    /// How many battles each of so many variants like this one can have: a round number.
    pub fn runs_within(self, work: Work, variants: usize, like: &Variant) -> u64 {
        let Some(trial) = self.sample(like, RUNS_TO_TIME) else { return 1 };
        let compiled = &like.fight.compiled;
        let turn = if compiled.blank.is_lively() { LIVELY_TURN } else { 1.0 };
        let crowd = 1.0 + compiled.names.len() as f64 / 30.0;
        let battle = (trial.of(Measure::Turns).value + 2.0) * turn * crowd;
        let runs = (work.0 / battle / variants.max(1) as f64) as u64;
        let unit = 10u64.pow(runs.max(1).ilog10());
        runs / unit * unit
    }

    /// Does a job for each item, on all cores. Those that were not begun when it was called off
    /// have `None`.
    pub fn each<T: Sync, R: Send>(
        self,
        items: &[T],
        job: impl Fn(&T, Bench) -> R + Sync,
    ) -> Vec<Option<R>> {
        let done = AtomicU64::new(0);
        items.par_iter().map(|item| self.do_one(&done, items.len(), |it| job(item, it))).collect()
    }

    /// The same for jobs that must wait for each other, as each may take all of the memory.
    pub fn each_in_turn<T, R>(
        self,
        items: &[T],
        mut job: impl FnMut(&T, Bench) -> R,
    ) -> Vec<Option<R>> {
        let done = AtomicU64::new(0);
        items.iter().map(|item| self.do_one(&done, items.len(), |it| job(item, it))).collect()
    }

    fn do_one<R>(self, done: &AtomicU64, jobs: usize, job: impl FnOnce(Bench) -> R) -> Option<R> {
        if self.watcher.has_had_enough() {
            return None;
        }
        let share = Share { watcher: self.watcher, own: AtomicU64::new(0), done, jobs };
        let result = job(Bench { watcher: &share, ..self });
        share.progress(1, 1);
        Some(result)
    }
}

/// Adds the progress of one job to that of all, in thousandths of a job.
struct Share<'a> {
    watcher: &'a dyn Watcher,
    own: AtomicU64,
    done: &'a AtomicU64,
    jobs: usize,
}

impl Watcher for Share<'_> {
    fn has_had_enough(&self) -> bool {
        self.watcher.has_had_enough()
    }

    fn progress(&self, done: u64, of: u64) {
        let now = (done.saturating_mul(1_000) / of.max(1)).min(1_000);
        let more = now.saturating_sub(self.own.fetch_max(now, Ordering::Relaxed));
        if more > 0 {
            let all = self.done.fetch_add(more, Ordering::Relaxed) + more;
            self.watcher.progress(all, self.jobs as u64 * 1_000);
        }
    }
}

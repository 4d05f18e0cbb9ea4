//! One team's wins in a sample that is still running, for another thread to show.

use std::sync::Mutex;

use super::estimate::Estimate;
use crate::terms::TeamId;

pub struct LiveWins {
    pub team: TeamId,
    runs_and_wins: Mutex<(u64, f64)>,
}

impl LiveWins {
    pub fn new(team: TeamId) -> Self {
        Self { team, runs_and_wins: Mutex::default() }
    }

    pub(super) fn add(&self, runs: u64, wins: f64) {
        if let Ok(mut sums) = self.runs_and_wins.lock() {
            *sums = (sums.0 + runs, sums.1 + wins);
        }
    }

    /// The chance to win and the number of runs; `None` until a run has finished.
    pub fn estimate(&self) -> Option<(Estimate, u64)> {
        let (runs, wins) = *self.runs_and_wins.lock().ok()?;
        (runs > 0).then(|| (Estimate::sampled(wins, runs as f64), runs))
    }
}

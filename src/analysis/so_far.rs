//! The wins of a sample that is still being taken, for another thread to show.

use std::sync::Mutex;

use super::estimate::Estimate;
use crate::terms::TeamId;

/// Of one team.
pub struct SoFar {
    pub team: TeamId,
    runs_and_wins: Mutex<(u64, f64)>,
}

impl SoFar {
    pub fn of(team: TeamId) -> Self {
        Self { team, runs_and_wins: Mutex::default() }
    }

    pub(super) fn add(&self, runs: u64, wins: f64) {
        if let Ok(mut sums) = self.runs_and_wins.lock() {
            *sums = (sums.0 + runs, sums.1 + wins);
        }
    }

    /// With the number of battles, once there is any.
    pub fn chance(&self) -> Option<(Estimate, u64)> {
        let (runs, wins) = *self.runs_and_wins.lock().ok()?;
        (runs > 0).then(|| (Estimate::sampled(wins, runs as f64), runs))
    }
}

//! The limits on an exact computation, and the ways in which it can exceed them.

#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub bytes: usize,
    /// Work needs a limit of its own, as a few positions may have a great many transitions.
    pub(super) replays: u64,
    /// The limit for all the parts of a fight that is split up.
    total_replays: u64,
}

impl Budget {
    pub const DEFAULT_MIB: u32 = 768;

    pub fn mib(mib: u32) -> Self {
        let replays = u64::from(mib) << 16;
        Self { bytes: (mib as usize).saturating_mul(1 << 20), replays, total_replays: replays }
    }

    /// Allows more work, for a user who asked for an exact answer and will wait for it.
    pub fn with_extra_work(self) -> Self {
        Self { total_replays: self.replays * 5, ..self }
    }

    /// The budget for one of `parts`, when `threads` of them are computed at once.
    pub(super) fn split(self, parts: usize, threads: usize) -> Self {
        let replays = self.replays.min(self.total_replays / parts as u64);
        Self { bytes: self.bytes / threads, replays, ..self }
    }

    /// Applies even if more would fit, so that too large a fight fails within seconds.
    pub(super) fn max_positions(self) -> usize {
        self.bytes / 360
    }
}

/// Why there is no exact answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExactError {
    /// Holds the number of positions found when the search stopped.
    TooManyPositions(usize),
    /// Holds a lower bound on the number of positions, estimated before the search.
    EstimatedTooLarge(f64),
    /// The dice have too many outcomes.
    TooManyOutcomes,
    /// Solving the cycles between positions took too many steps.
    NotConverged,
    TimedOut,
    Cancelled,
}

//! Progress reports and cancellation for long computations.

pub trait Watcher: Sync {
    fn has_had_enough(&self) -> bool {
        false
    }

    fn progress(&self, _done: u64, _total: u64) {}
}

/// Forwards cancellation and drops progress reports.
pub struct Silent<'a>(pub &'a dyn Watcher);

impl Watcher for Silent<'_> {
    fn has_had_enough(&self) -> bool {
        self.0.has_had_enough()
    }
}

//! Progress reports and cancellation for long computations.

pub trait Watcher: Sync {
    fn is_cancelled(&self) -> bool {
        false
    }

    fn progress(&self, _done: u64, _total: u64) {}
}

/// Forwards cancellation and drops progress reports.
pub struct Silent<'a>(pub &'a dyn Watcher);

impl Watcher for Silent<'_> {
    fn is_cancelled(&self) -> bool {
        self.0.is_cancelled()
    }
}

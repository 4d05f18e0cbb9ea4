//! Ctrl-C and termination signals, turned into a request that long work looks out for.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal asks the work to stop. A second one ends a program that is stuck.
pub fn watch() {
    // This fails only if a handler is set already, or none can be; either way we go on.
    let _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::thread::sleep(Duration::from_secs(1));
            std::process::exit(130);
        }
    });
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Sleeps, but not through an interruption.
pub fn pause(length: Duration) {
    let start = Instant::now();
    while !requested() && start.elapsed() < length {
        std::thread::sleep(length.saturating_sub(start.elapsed()).min(Duration::from_millis(15)));
    }
}

pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

/// Waits for work until Ctrl-C.
pub struct Interruptible;

impl crate::analysis::Watcher for Interruptible {
    fn has_had_enough(&self) -> bool {
        requested()
    }
}

//! Turns Ctrl-C and termination signals into a flag that long-running work checks.

use std::sync::Once;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on a signal asks the work to stop. A second signal ends the program if it is stuck.
pub fn install_handler() {
    static WATCHING: Once = Once::new();
    // Where no handler can be set, a signal just ends the program.
    WATCHING.call_once(|| drop(set_handler()));
}

#[cfg(unix)]
fn set_handler() -> anyhow::Result<()> {
    use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};

    let ignored = ignored_signals();
    let handled =
        [SIGHUP, SIGINT, SIGTERM].into_iter().filter(|signal| ignored & (1 << (signal - 1)) == 0);
    let mut signals = signal_hook::iterator::Signals::new(handled)?;
    std::thread::spawn(move || signals.forever().for_each(|_| on_signal()));
    Ok(())
}

#[cfg(windows)]
fn set_handler() -> anyhow::Result<()> {
    Ok(ctrlc::set_handler(on_signal)?)
}

/// A bit mask of the signals that the parent process, such as `nohup`, has set to be ignored. Only
/// Linux exposes this to safe code.
#[cfg(unix)]
fn ignored_signals() -> u128 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok()).unwrap_or(0)
}

fn on_signal() {
    if REQUESTED.swap(true, Ordering::Relaxed) {
        std::thread::sleep(Duration::from_secs(1));
        if ratatui::crossterm::terminal::is_raw_mode_enabled().unwrap_or(false) {
            // Do not join the thread, because the terminal may be what is stuck.
            std::thread::spawn(super::raw_mode::restore);
            std::thread::sleep(Duration::from_millis(200));
        }
        std::process::exit(130);
    }
}

pub fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Sleeps, but returns early on Ctrl-C.
pub fn sleep(length: Duration) {
    let start = Instant::now();
    while !requested() && start.elapsed() < length {
        std::thread::sleep(length.saturating_sub(start.elapsed()).min(Duration::from_millis(15)));
    }
}

pub fn request() {
    REQUESTED.store(true, Ordering::Relaxed);
}

/// Cancels an analysis on Ctrl-C.
pub struct Interruptible;

impl crate::analysis::Watcher for Interruptible {
    fn is_cancelled(&self) -> bool {
        requested()
    }
}

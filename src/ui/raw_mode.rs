//! Puts the terminal in raw mode, and restores it however the program ends.

use std::io;
use std::sync::{Mutex, Once, PoisonError};

use ratatui::crossterm::{cursor, event, execute, terminal};

#[derive(Clone, Copy, PartialEq)]
pub enum RawMode {
    Inline,
    FullScreen,
}

static CURRENT_MODE: Mutex<Option<RawMode>> = Mutex::new(None);

pub fn enter(mode: RawMode) -> io::Result<()> {
    // A release build aborts on panic, so no `Drop` would restore the terminal.
    static HOOKED: Once = Once::new();
    HOOKED.call_once(|| {
        let previous_hook = std::panic::take_hook();
        std::panic::set_hook(Box::new(move |panic| {
            restore();
            previous_hook(panic);
        }));
    });
    terminal::enable_raw_mode()?;
    *CURRENT_MODE.lock().unwrap_or_else(PoisonError::into_inner) = Some(mode);
    Ok(())
}

/// Restores the terminal. It may be gone by now, so errors are ignored.
pub fn restore() {
    let mode = CURRENT_MODE.lock().unwrap_or_else(PoisonError::into_inner).take();
    if mode == Some(RawMode::FullScreen) {
        _ = execute!(io::stdout(), terminal::LeaveAlternateScreen, event::DisableBracketedPaste);
    }
    if mode.is_some() {
        _ = terminal::disable_raw_mode();
        _ = execute!(io::stdout(), cursor::Show);
    }
}

//! The two front ends of `play`, full screen and line by line, and the state that they share.

pub mod format;
pub mod lines;
mod odds;
mod protocol;
pub mod screen;
mod turn_preview;

use anyhow::{Result, bail};

use crate::dice::Seed;
use crate::files::save::{Autosaver, SaveOutcome};
use crate::play::Game;
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, tr};
use crate::ui::text::shell_quote;

/// A game with the settings that both front ends need.
pub struct PlayState<'a> {
    pub messages: &'a Messages,
    pub game: Game,
    /// Whether every move is saved.
    pub autosave: bool,
    pub fresh_seed: fn() -> Seed,
    /// Warnings printed before the game opened. The full screen hides them, so it repeats them.
    pub warnings: Vec<String>,
}

impl PlayState<'_> {
    fn localizer(&self) -> Localizer<'_> {
        Localizer { messages: self.messages, fight: &self.game.now().fight }
    }

    /// Restarts the original fight with a new seed.
    fn restart(&mut self) {
        let old = &self.game;
        let mut game = Game::start(old.original_fight(), (self.fresh_seed)(), old.control.clone());
        game.bestiary = old.bestiary.clone();
        game.library = old.library;
        self.game = game;
    }
}

/// The message for the result of a save, and whether it is a warning.
pub fn save_message(messages: &Messages, result: Result<SaveOutcome>) -> (String, bool) {
    let shown = |path: std::path::PathBuf| path.display().to_string();
    match result {
        Ok(SaveOutcome::InPlace(path, None)) => (tr!(messages, "saved", path = shown(path)), false),
        Ok(SaveOutcome::InPlace(_, Some(backup))) => {
            (tr!(messages, "backup", path = shown(backup)), true)
        }
        Ok(SaveOutcome::Elsewhere(path, error)) => {
            let error = error.root_cause().to_string();
            (tr!(messages, "saved-elsewhere", path = shown(path), why = error), true)
        }
        Err(error) => (tr!(messages, "not-saved", why = error.root_cause().to_string()), true),
    }
}

/// The message on exit, which says how to resume the game. It is an error if the last move was not
/// saved.
pub fn exit_message(messages: &Messages, autosaver: &Autosaver) -> Result<Option<String>> {
    if let Some(error) = autosaver.failure() {
        bail!(tr!(messages, "left-unsaved", why = error));
    }
    let path = autosaver.path().filter(|path| path.exists()).map(|path| path.display().to_string());
    Ok(path.map(|path| tr!(messages, "saved-play-on", argument = shell_quote(&path), path = path)))
}

//! `play`: the full screen, and the same game line by line.

pub mod lines;
mod outlook;
mod protocol;
pub mod screen;
mod track;
pub mod words;

use anyhow::{Result, bail};

use crate::dice::Seed;
use crate::files::save::{Keeper, Kept};
use crate::play::Game;
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, say};

/// A game, and how it is kept.
pub struct Sitting<'a> {
    pub messages: &'a Messages,
    pub game: Game,
    /// Whether every move is saved.
    pub autosave: bool,
    pub fresh_seed: fn() -> Seed,
    /// What was said before the game opened, which the full screen would hide.
    pub warnings: Vec<String>,
}

impl Sitting<'_> {
    fn localizer(&self) -> Localizer<'_> {
        Localizer { messages: self.messages, fight: &self.game.now().fight }
    }

    /// The same fight from its start, with other dice.
    fn start_again(&mut self) {
        let known = (std::mem::take(&mut self.game.bestiary), self.game.classes);
        self.game =
            Game::start(self.game.first_fight(), (self.fresh_seed)(), self.game.control.clone());
        (self.game.bestiary, self.game.classes) = known;
    }
}

/// What a person must know of a save, and whether it is bad news.
pub fn saving_news(messages: &Messages, kept: Result<Kept>) -> (String, bool) {
    let shown = |path: std::path::PathBuf| path.display().to_string();
    match kept {
        Ok(Kept::There(path, None)) => (say!(messages, "saved", path = shown(path)), false),
        Ok(Kept::There(_, Some(backup))) => (say!(messages, "backup", path = shown(backup)), true),
        Ok(Kept::Elsewhere(path, why)) => (
            say!(
                messages,
                "saved-elsewhere",
                path = shown(path),
                why = why.root_cause().to_string()
            ),
            true,
        ),
        Err(why) => (say!(messages, "not-saved", why = why.root_cause().to_string()), true),
    }
}

/// How to come back to a game that was left. It is an error if the latest move is not saved.
pub fn parting(
    messages: &Messages,
    keeper: &Keeper,
    as_argument: fn(&str) -> String,
) -> Result<Option<String>> {
    if let Some(why) = keeper.failure() {
        bail!(say!(messages, "left-unsaved", why = why));
    }
    let path = keeper.path().filter(|path| path.exists()).map(|path| path.display().to_string());
    Ok(path.map(|path| say!(messages, "saved-play-on", argument = as_argument(&path), path = path)))
}

//! Keeps a game that is played by hand saved, move after move.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::{History, Save, Slot};
use crate::dice::Seed;
use crate::play::{Control, Game, Moment};

impl Save<'static> {
    fn at(moment: &Moment, seed: Seed) -> Self {
        Self::new(
            Cow::Owned((*moment.fight).clone()),
            seed,
            moment.state.clone(),
            moment.chance.clone(),
        )
    }

    pub fn of_game(game: &Game) -> Self {
        let (moves, undone) = game.history();
        let (control, origin) = (game.control.clone(), Self::at(&game.origin, game.seed).into());
        let history = History { control, origin, moves, undone, creatures: game.borrowed.clone() };
        Self { by_hand: true, history: Some(history), ..Self::at(game.now(), game.seed) }
    }

    fn moment(&self) -> Moment {
        Moment {
            fight: Arc::new(self.fight.clone().into_owned()),
            state: self.state.clone(),
            chance: self.chance.clone(),
        }
    }

    /// With its moves to undo, if playing them again leads to this very save. It does not once
    /// the save was edited, or someone else is to be controlled.
    pub fn to_game(&self, control: Control) -> Game {
        let replayed = self.history.as_ref().filter(|history| history.control == control).and_then(
            |history| {
                let mut game = Game::resume(history.origin.moment(), self.seed, control.clone());
                game.bestiary.clone_from(&history.creatures);
                let undos = std::iter::repeat_n("undo", history.undone);
                history
                    .moves
                    .iter()
                    .map(String::as_str)
                    .chain(undos)
                    .try_for_each(|line| game.obey(line).map(drop))
                    .ok()?;
                let bare = |moment: &Moment| Self::at(moment, self.seed).to_bytes().ok();
                (bare(game.now()) == bare(&self.moment())).then_some(game)
            },
        );
        replayed.unwrap_or_else(|| Game::resume(self.moment(), self.seed, control))
    }
}

pub struct Keeper {
    /// `None` until the first move, if no path was given.
    slot: Option<Slot>,
}

pub enum Kept {
    /// Where it was, with the file that was in the way if there was one.
    There(PathBuf, Option<PathBuf>),
    /// In a new file, as the old one could not be written for this reason.
    Elsewhere(PathBuf, anyhow::Error),
}

impl Keeper {
    pub fn new(slot: Option<Slot>) -> Self {
        Self { slot }
    }

    pub fn path(&self) -> Option<&Path> {
        self.slot.as_ref().map(|slot| slot.path.as_path())
    }

    pub fn keep(&mut self, save: &Save) -> Result<Kept> {
        let trouble = match self.slot.as_mut().map(|slot| (slot.write(save), slot.path.clone())) {
            Some((Ok(backup), path)) => return Ok(Kept::There(path, backup)),
            Some((Err(trouble), _)) => Some(trouble),
            None => None,
        };
        let mut names = (1..).map(|n| {
            if n == 1 {
                format!("saves/play-{}.json", save.seed)
            } else {
                format!("saves/play-{}-{n}.json", save.seed)
            }
        });
        let mut fresh = || {
            let mut slot = Slot::new(
                names
                    .find(|name| Path::new(name).symlink_metadata().is_err())
                    .unwrap_or_default()
                    .into(),
                false,
            );
            slot.write(save).map(|_| slot)
        };
        // Another program may take the free name first.
        match (fresh().or_else(|_| fresh()), trouble) {
            (Err(error), trouble) => Err(trouble.unwrap_or(error)),
            (Ok(slot), trouble) => {
                let path = self.slot.insert(slot).path.clone();
                Ok(trouble.map_or(Kept::There(path.clone(), None), |trouble| {
                    Kept::Elsewhere(path, trouble)
                }))
            }
        }
    }

    /// Goes on saving to another file, once that has worked.
    pub fn keep_at(&mut self, path: PathBuf, save: &Save) -> Result<Kept> {
        // No shell has seen this path.
        let home =
            path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = home.unwrap_or(path);
        let same = |own: &Path| {
            own == path
                || own
                    .canonicalize()
                    .is_ok_and(|own| path.canonicalize().is_ok_and(|path| own == path))
        };
        if self.path().is_some_and(same) {
            return self.keep(save);
        }
        let mut slot = Slot::new(path.clone(), false);
        let backup = slot.write(save)?;
        self.slot = Some(slot);
        Ok(Kept::There(path, backup))
    }
}

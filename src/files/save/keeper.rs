//! Keeps a game that is played by hand saved, move after move.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Save, Slot};

pub struct Keeper {
    /// `None` until the first move, if no path was given.
    slot: Option<Slot>,
    /// Why the latest save could not be written, if it could not.
    failure: Option<String>,
}

pub enum Kept {
    /// Where it was, with the file that was in the way if there was one.
    There(PathBuf, Option<PathBuf>),
    /// In a new file, as the old one could not be written for this reason.
    Elsewhere(PathBuf, anyhow::Error),
}

impl Keeper {
    pub fn new(slot: Option<Slot>) -> Self {
        Self { slot, failure: None }
    }

    pub fn path(&self) -> Option<&Path> {
        self.slot.as_ref().map(|slot| slot.path.as_path())
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub fn keep(&mut self, save: &Save) -> Result<Kept> {
        let kept = self.write_somewhere(save);
        self.failure = kept.as_ref().err().map(|error| error.root_cause().to_string());
        kept
    }

    fn write_somewhere(&mut self, save: &Save) -> Result<Kept> {
        let trouble = match self.slot.as_mut().map(|slot| (slot.write(save), slot.path.clone())) {
            Some((Ok(backup), path)) => return Ok(Kept::There(path, backup)),
            Some((Err(trouble), _)) => Some(trouble),
            None => None,
        };
        let mut names = (1..).map(|n| {
            if n == 1 {
                format!("saves/play-{}.json", save.moment.seed)
            } else {
                format!("saves/play-{}-{n}.json", save.moment.seed)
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
        (self.slot, self.failure) = (Some(slot), None);
        Ok(Kept::There(path, backup))
    }
}

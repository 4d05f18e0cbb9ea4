//! Saves a game that is played by hand after every move.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Save, Slot};

pub struct Autosaver {
    /// `None` until the first move, if no path was given.
    slot: Option<Slot>,
    /// Why the latest save could not be written, if it could not.
    failure: Option<String>,
}

/// Where a save was written.
pub enum SaveOutcome {
    /// At the expected path. The second path is the backup of a file that was in the way.
    InPlace(PathBuf, Option<PathBuf>),
    /// In a new file, because writing to the expected one failed with this error.
    Elsewhere(PathBuf, anyhow::Error),
}

impl Autosaver {
    pub fn new(slot: Option<Slot>) -> Self {
        Self { slot, failure: None }
    }

    pub fn path(&self) -> Option<&Path> {
        self.slot.as_ref().map(|slot| slot.path.as_path())
    }

    pub fn failure(&self) -> Option<&str> {
        self.failure.as_deref()
    }

    pub fn save(&mut self, save: &Save) -> Result<SaveOutcome> {
        let result = self.write_with_fallback(save);
        self.failure = result.as_ref().err().map(|error| error.root_cause().to_string());
        result
    }

    fn write_with_fallback(&mut self, save: &Save) -> Result<SaveOutcome> {
        let mut failure = None;
        if let Some(slot) = &mut self.slot {
            match slot.write(save) {
                Ok(backup) => return Ok(SaveOutcome::InPlace(slot.path.clone(), backup)),
                Err(error) => failure = Some(error),
            }
        }
        let seed = save.snapshot.seed;
        let mut names = (1..).map(|number| match number {
            1 => format!("saves/play-{seed}.json"),
            _ => format!("saves/play-{seed}-{number}.json"),
        });
        let mut write_new_file = || {
            let free = names.find(|name| Path::new(name).symlink_metadata().is_err());
            let mut slot = Slot::new(free.unwrap_or_default().into(), false);
            slot.write(save).map(|_| slot)
        };
        // Try twice, because another program may take the free name first.
        let path = match write_new_file().or_else(|_| write_new_file()) {
            Ok(slot) => self.slot.insert(slot).path.clone(),
            Err(error) => return Err(failure.unwrap_or(error)),
        };
        Ok(match failure {
            Some(error) => SaveOutcome::Elsewhere(path, error),
            None => SaveOutcome::InPlace(path, None),
        })
    }

    /// Saves to `path` and, if that works, keeps saving there.
    pub fn save_as(&mut self, path: PathBuf, save: &Save) -> Result<SaveOutcome> {
        // The path was typed inside the game, so no shell has expanded `~`.
        let home =
            path.strip_prefix("~").ok().and_then(|rest| Some(std::env::home_dir()?.join(rest)));
        let path = home.unwrap_or(path);
        if self.slot.as_ref().is_some_and(|slot| slot.is_at(&path)) {
            return self.save(save);
        }
        let mut slot = Slot::new(path.clone(), false);
        let backup = slot.write(save)?;
        (self.slot, self.failure) = (Some(slot), None);
        Ok(SaveOutcome::InPlace(path, backup))
    }
}

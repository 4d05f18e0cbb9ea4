//! The file that a save goes to, and the rules for replacing what is already there.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Save;
use crate::files::replace::{self, Policy, is_unedited};

pub struct Slot {
    pub path: PathBuf,
    force: bool,
    /// The file's content as this run last read or wrote it, to detect a write by another program.
    last_seen: Option<Vec<u8>>,
    /// Makes the next write keep a copy, because the new save cannot lead back to the old one.
    pub needs_copy: bool,
}

impl Slot {
    pub fn new(path: PathBuf, force: bool) -> Self {
        Self { path, force, last_seen: None, needs_copy: false }
    }

    /// The slot of a file that was just loaded, with its content.
    pub fn opened(path: PathBuf, force: bool, bytes: Vec<u8>) -> Self {
        Self { path, force, last_seen: Some(bytes), needs_copy: false }
    }

    /// Whether a path leads to this slot's file, however it is spelled.
    pub fn is_at(&self, path: &Path) -> bool {
        let canonical = path.canonicalize().ok();
        self.path == path || canonical.is_some() && self.path.canonicalize().ok() == canonical
    }

    /// Fails early if `write` would refuse to replace the file.
    pub fn check(&self, save: &Save) -> Result<()> {
        replace::check(&self.path, &Writing { slot: self, save })
            .with_context(|| self.write_error())
    }

    /// Returns the path of the copy, if one was made.
    pub fn write(&mut self, save: &Save) -> Result<Option<PathBuf>> {
        let bytes =
            save.to_bytes().with_context(|| format!("cannot save to {}", self.path.display()))?;
        let copy = replace::write(&self.path, &bytes, &Writing { slot: self, save })
            .with_context(|| self.write_error())?;
        (self.last_seen, self.needs_copy) = (Some(bytes), false);
        Ok(copy)
    }

    fn write_error(&self) -> String {
        format!("cannot save to {} (--save PATH saves elsewhere)", self.path.display())
    }
}

/// A save on its way into a slot.
struct Writing<'a> {
    slot: &'a Slot,
    save: &'a Save,
}

impl Policy for Writing<'_> {
    fn needs_copy(&self, old: &[u8]) -> Result<bool> {
        let objection = match &self.slot.last_seen {
            Some(seen) if seen == old => return Ok(self.slot.needs_copy),
            Some(_) => "another program has changed it meanwhile",
            None => match Save::from_bytes(old) {
                Err(_) => "the file there is no save",
                Ok(other) if other.by_hand => "a battle that was played by hand is there",
                Ok(other) => {
                    let is_rerun = !self.save.by_hand && other.is_same_battle(self.save);
                    return Ok(self.slot.needs_copy || !(is_rerun && is_unedited(old)));
                }
            },
        };
        ensure!(self.slot.force, "{objection}; --force replaces it");
        Ok(true)
    }

    /// Loading a checkpoint again and again must not push out the copy of that checkpoint.
    fn starts_from(&self, copy: &[u8]) -> bool {
        Save::from_bytes(copy).is_ok_and(|copy| copy.snapshot.seed == self.save.snapshot.seed)
    }
}

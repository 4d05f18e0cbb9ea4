//! The file that a save goes to, and the rules for replacing what is already there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::Save;
use crate::files::atomic::{LockedFile, with_suffix};
use crate::parse::text::read_bytes;

pub struct Slot {
    pub path: PathBuf,
    force: bool,
    /// The file's content as this run last read or wrote it, to detect a write by another program.
    last_seen: Option<Vec<u8>>,
    /// Makes the next write keep a backup, as the file holds something that it would lose.
    pub needs_backup: bool,
}

impl Slot {
    pub fn new(path: PathBuf, force: bool) -> Self {
        Self { path, force, last_seen: None, needs_backup: false }
    }

    /// The slot of a file that was just loaded, with its content.
    pub fn opened(path: PathBuf, force: bool, bytes: Vec<u8>) -> Self {
        Self { path, force, last_seen: Some(bytes), needs_backup: false }
    }

    /// Fails early if `write` would refuse to replace the file.
    pub fn check(&self, save: &Save) -> Result<()> {
        self.content_to_back_up(save).map(drop).with_context(|| self.write_error())
    }

    /// Returns the path of the backup, if one was made.
    pub fn write(&mut self, save: &Save) -> Result<Option<PathBuf>> {
        let bytes =
            save.to_bytes().with_context(|| format!("cannot save to {}", self.path.display()))?;
        let backup = self.replace(save, &bytes).with_context(|| self.write_error())?;
        (self.last_seen, self.needs_backup) = (Some(bytes), false);
        Ok(backup)
    }

    fn write_error(&self) -> String {
        format!("cannot save to {} (--save PATH saves elsewhere)", self.path.display())
    }

    fn replace(&self, save: &Save, bytes: &[u8]) -> Result<Option<PathBuf>> {
        let file = LockedFile::acquire(&self.path)?;
        let mut backup = None;
        if let Some(old) = self.content_to_back_up(save)? {
            file.write(backup.insert(backup_path(&file.path)), &old)?;
        }
        file.write(&file.path, bytes)?;
        Ok(backup)
    }

    /// The existing file's content, if replacing it would lose something. Fails if the file is one
    /// that only --force may replace.
    fn content_to_back_up(&self, save: &Save) -> Result<Option<Vec<u8>>> {
        let Ok(metadata) = fs::metadata(&self.path) else { return Ok(None) };
        ensure!(metadata.is_file(), "a folder or a device is in its place");
        let bytes = read_bytes(&self.path)?;
        let objection = match &self.last_seen {
            Some(seen) if *seen == bytes => return Ok(self.needs_backup.then_some(bytes)),
            Some(_) => "another program has changed it meanwhile",
            None => match Save::from_bytes(&bytes) {
                Err(_) => "the file there is no save",
                Ok(old) if old.by_hand => "a battle that was played by hand is there",
                Ok(old) if !save.by_hand && old.is_same_battle(save) => return Ok(None),
                Ok(_) => return Ok(Some(bytes)),
            },
        };
        ensure!(self.force, "{objection}; --force replaces it");
        Ok(Some(bytes))
    }
}

/// `NAME.bak`, or a numbered name if that file holds something that a seed cannot reproduce.
fn backup_path(path: &Path) -> PathBuf {
    let is_disposable = |path: &Path| {
        let Ok(metadata) = fs::symlink_metadata(path) else { return true };
        let read = || Save::from_bytes(&read_bytes(path)?);
        metadata.is_file() && read().is_ok_and(|old| !old.by_hand)
    };
    let mut backup = with_suffix(path, ".bak");
    let mut number = 1;
    while !is_disposable(&backup) {
        number += 1;
        backup = with_suffix(path, &format!(".{number}.bak"));
    }
    backup
}

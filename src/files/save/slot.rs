//! Where a save goes, and what it may replace there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::Save;
use crate::files::atomic::{Claim, with_ending};
use crate::files::text::read_bytes;

pub struct Slot {
    pub path: PathBuf,
    force: bool,
    /// The file as this run last read or wrote it, to notice another program's writing.
    known: Option<Vec<u8>>,
    /// What is there holds something that the next save will not.
    is_worth_keeping: bool,
}

enum Occupant {
    /// Nothing, or the battle that is being saved.
    Replaceable,
    /// Replaced, and kept as a backup.
    Kept(Vec<u8>),
    /// Replaced only by force, for the reason given.
    Precious(&'static str),
}

impl Slot {
    pub fn new(path: PathBuf, force: bool) -> Self {
        Self { path, force, known: None, is_worth_keeping: false }
    }

    /// The file that a battle was just loaded from.
    pub fn opened(path: PathBuf, force: bool, bytes: Vec<u8>) -> Self {
        Self { path, force, known: Some(bytes), is_worth_keeping: false }
    }

    /// The first write leaves a backup of the file.
    pub fn keep_what_is_there(&mut self) {
        self.is_worth_keeping = true;
    }

    /// Refuses beforehand what `write` would refuse.
    pub fn check(&self, save: &Save) -> Result<()> {
        self.occupant(save).map(drop).with_context(|| self.failure())
    }

    /// Returns where the file that was in the way is kept, if there was one.
    pub fn write(&mut self, save: &Save) -> Result<Option<PathBuf>> {
        let bytes =
            save.to_bytes().with_context(|| format!("cannot save to {}", self.path.display()))?;
        let backup = self.replace(save, &bytes).with_context(|| self.failure())?;
        (self.known, self.is_worth_keeping) = (Some(bytes), false);
        Ok(backup)
    }

    fn failure(&self) -> String {
        format!("cannot save to {} (--save PATH saves elsewhere)", self.path.display())
    }

    fn replace(&self, save: &Save, bytes: &[u8]) -> Result<Option<PathBuf>> {
        let claim = Claim::take(&self.path)?;
        let backup = match self.occupant(save)? {
            Occupant::Replaceable => None,
            Occupant::Kept(old) => Some(old),
            Occupant::Precious(_) => Some(read_bytes(&self.path)?),
        };
        let kept = backup.map(|old| {
            let path = backup_path(&claim.path);
            claim.write(&path, &old).map(|()| path)
        });
        let kept = kept.transpose()?;
        claim.write(&claim.path, bytes)?;
        Ok(kept)
    }

    fn occupant(&self, save: &Save) -> Result<Occupant> {
        match fs::metadata(&self.path) {
            Err(_) => return Ok(Occupant::Replaceable),
            Ok(facts) if !facts.is_file() => bail!("a folder or a device is in its place"),
            Ok(_) => {}
        }
        let bytes = read_bytes(&self.path)?;
        let occupant = match &self.known {
            Some(known) if *known == bytes && self.is_worth_keeping => Occupant::Kept(bytes),
            Some(known) if *known == bytes => Occupant::Replaceable,
            Some(_) => Occupant::Precious("another program has changed it meanwhile"),
            None => match Save::from_bytes(&bytes) {
                Err(_) => Occupant::Precious("the file there is no save"),
                Ok(old) if old.by_hand => {
                    Occupant::Precious("a battle that was played by hand is there")
                }
                Ok(old) if !save.by_hand && old.is_same_battle(save) => Occupant::Replaceable,
                Ok(_) => Occupant::Kept(bytes),
            },
        };
        match occupant {
            Occupant::Precious(reason) if !self.force => bail!("{reason}; --force replaces it"),
            _ => Ok(occupant),
        }
    }
}

/// `NAME.bak`, or a numbered one if that holds something that a seed cannot bring back.
fn backup_path(path: &Path) -> PathBuf {
    let is_spare = |path: &Path| {
        fs::symlink_metadata(path).ok().is_none_or(|facts| {
            facts.is_file()
                && read_bytes(path)
                    .and_then(|bytes| Save::from_bytes(&bytes))
                    .is_ok_and(|old| !old.by_hand)
        })
    };
    let mut backup = with_ending(path, ".bak");
    let mut number = 1;
    while !is_spare(&backup) {
        number += 1;
        backup = with_ending(path, &format!(".{number}.bak"));
    }
    backup
}

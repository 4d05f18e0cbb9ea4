//! The user's shelf: bestiaries that are installed once and then available to every command.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow, bail, ensure};
use etcetera::BaseStrategy;

use super::atomic::{LockedFile, with_suffix};
use super::bestiary::Bestiary;
use crate::scenario::error::{ErrorKind, Suggestion, shortened};
use crate::scenario::model::{is_same_name, to_json};

const EXTENSION: &str = "bestiary";
const MAX_NAME_LENGTH: usize = 40;

pub const FETCH_SRD_COMMAND: &str = "curl -L https://raw.githubusercontent.com/5e-bits/5e-database/bfd3db4bcc31699cce703b46feb9af3f0ff08999/src/2014/en/5e-SRD-Monsters.json | turnorder bestiary add srd -";

pub struct ShelfFile {
    pub name: String,
    pub path: PathBuf,
}

pub fn folder() -> Result<PathBuf> {
    let home: PathBuf = match std::env::var_os("TURNORDER_HOME").filter(|home| !home.is_empty()) {
        Some(home) => home.into(),
        None => etcetera::base_strategy::choose_native_strategy()
            .context("there is no home folder for the shelf; set TURNORDER_HOME to one")?
            .data_dir()
            .join("turnorder"),
    };
    Ok(home.join("bestiaries"))
}

/// Sorted by name, which is the order in which they are searched.
pub fn all() -> Vec<ShelfFile> {
    let Ok(Ok(files)) = folder().map(std::fs::read_dir) else { return Vec::new() };
    let shelved = |path: PathBuf| {
        let name = path.file_stem()?.to_str()?.into();
        (path.extension()? == EXTENSION).then_some(ShelfFile { name, path })
    };
    let mut all: Vec<_> = files.flatten().filter_map(|file| shelved(file.path())).collect();
    all.sort_by_key(|file| file.name.to_lowercase());
    all
}

fn find(name: &str) -> Option<ShelfFile> {
    all().into_iter().find(|file| is_same_name(&file.name, name))
}

pub fn check_name(name: &str) -> Result<()> {
    let is_plain = name.chars().all(|c| c.is_alphanumeric() || "-_ ".contains(c));
    let fits = name.chars().count() <= MAX_NAME_LENGTH;
    ensure!(
        is_plain && fits && name.starts_with(char::is_alphanumeric),
        "\"{}\" cannot name a bestiary; choose up to {MAX_NAME_LENGTH} letters, digits, spaces, - and _, as in `turnorder bestiary add srd monsters.json`",
        shortened(name)
    );
    Ok(())
}

/// Stores another tool's file unchanged, so that a later release can read more of it. One of ours
/// is stored with its libraries merged in. Returns the backup of an earlier file of that name.
pub fn add(name: &str, bestiary: &Bestiary, bytes: &[u8]) -> Result<Option<PathBuf>> {
    let earlier = find(name).map(|file| file.path);
    let path = earlier.clone().unwrap_or(folder()?.join(format!("{}.{EXTENSION}", name.trim())));
    let own = (!bestiary.is_imported).then(|| to_json(&bestiary.creatures).to_string());
    let write = || {
        let file = LockedFile::acquire(&path)?;
        let backup = earlier.map(|path| with_suffix(&path, ".old"));
        if let Some(backup) = &backup {
            file.write(backup, &std::fs::read(&path)?)?;
        }
        file.write(&file.path, own.as_ref().map_or(bytes, String::as_bytes)).map(|()| backup)
    };
    write().with_context(|| {
        format!("{} cannot be written; set TURNORDER_HOME to a folder that can", path.display())
    })
}

pub fn remove(name: &str) -> Result<()> {
    let Some(ShelfFile { path, .. }) = find(name) else {
        let hint = Suggestion::new(name, all().iter().map(|file| file.name.as_str()));
        bail!("the shelf has no \"{}\"; {hint}", shortened(name));
    };
    std::fs::remove_file(&path).with_context(|| path.display().to_string())
}

/// Adds a hint to the error for an unknown creature. If the shelf is empty, the user most likely
/// wants a monster of the SRD.
pub fn with_srd_hint(kind: &ErrorKind, error: anyhow::Error) -> anyhow::Error {
    match kind {
        ErrorKind::Unknown { what: "creature", .. } if all().is_empty() => anyhow!(
            "{error}\nThe shelf is empty. This puts the SRD's monsters on it:\n{FETCH_SRD_COMMAND}"
        ),
        _ => error,
    }
}

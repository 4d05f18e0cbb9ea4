//! The one rule for every file that we write: what the user cannot make again is never replaced or
//! deleted without a copy.
//!
//! A file that a command can make again holds a checksum of itself, which shows any later edit.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::atomic::{LockedFile, with_suffix};
use crate::parse::text::read_bytes;

/// Marks the place in a text where `with_checksum` writes. It must come before any user's text.
pub const CHECKSUM_PLACEHOLDER: &str = "crc32:00000000";

/// Fills in the checksum of everything else in the text.
pub fn with_checksum(text: &str) -> String {
    let checksum = crc32fast::hash(text.as_bytes());
    text.replacen(CHECKSUM_PLACEHOLDER, &format!("crc32:{checksum:08x}"), 1)
}

/// Whether we wrote this content, and nobody has changed it since.
pub fn is_unedited(content: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(content) else { return false };
    let found =
        text.find("crc32:").and_then(|start| text.get(start..start + CHECKSUM_PLACEHOLDER.len()));
    found.is_some_and(|found| with_checksum(&text.replacen(found, CHECKSUM_PLACEHOLDER, 1)) == text)
}

/// The content of a file that is in the way, if there is one.
fn existing(path: &Path) -> Result<Option<Vec<u8>>> {
    let Ok(metadata) = fs::metadata(path) else { return Ok(None) };
    ensure!(metadata.is_file(), "a folder or a device is in its place");
    read_bytes(path).map(Some)
}

/// Says what may happen to the content that a write replaces.
pub trait Policy {
    /// Fails for content that the user must first agree to replace.
    fn needs_copy(&self, old: &[u8]) -> Result<bool> {
        Ok(!is_unedited(old))
    }

    /// Whether the new content can be made from this unedited copy. The first such copy is kept.
    fn starts_from(&self, _copy: &[u8]) -> bool {
        false
    }
}

/// Asks nobody, and copies any file without a valid checksum.
pub struct KeepEdits;

impl Policy for KeepEdits {}

/// Fails if `write` would refuse to replace the file.
pub fn check(path: &Path, policy: &dyn Policy) -> Result<()> {
    if let Some(old) = existing(path)? {
        policy.needs_copy(&old)?;
    }
    Ok(())
}

/// Returns the path of the copy, if one was made.
pub fn write(path: &Path, content: &[u8], policy: &dyn Policy) -> Result<Option<PathBuf>> {
    let file = LockedFile::acquire(path)?;
    let copy = match existing(&file.path)? {
        Some(old) if old != content && policy.needs_copy(&old)? => {
            Some(keep_copy(&file, &old, policy)?)
        }
        _ => None,
    };
    file.write(&file.path, content)?;
    Ok(copy)
}

/// Returns the path of the copy.
pub fn remove(path: &Path) -> Result<PathBuf> {
    let file = LockedFile::acquire(path)?;
    let copy = keep_copy(&file, &read_bytes(&file.path)?, &KeepEdits)?;
    fs::remove_file(path)?;
    Ok(copy)
}

/// Writes `NAME.bak`. If that holds something that must stay, it writes `NAME.2.bak`, and so on.
fn keep_copy(file: &LockedFile, content: &[u8], policy: &dyn Policy) -> Result<PathBuf> {
    let (mut path, mut number) = (with_suffix(&file.path, ".bak"), 1);
    let mut has_start = false;
    while let Ok(metadata) = fs::symlink_metadata(&path) {
        match metadata.is_file().then(|| read_bytes(&path)) {
            Some(Ok(copy)) if copy == content => return Ok(path),
            Some(Ok(copy)) if is_unedited(&copy) => {
                if has_start || !policy.starts_from(&copy) {
                    break;
                }
                has_start = true;
            }
            _ => {}
        }
        number += 1;
        path = with_suffix(&file.path, &format!(".{number}.bak"));
    }
    file.write(&path, content)?;
    Ok(path)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_checksum_shows_any_edit() {
        let original = with_checksum(&format!("a {CHECKSUM_PLACEHOLDER} b"));
        assert!(is_unedited(original.as_bytes()));
        for edited in [original.replace("a ", "A "), original.clone() + "\n", original[..8].into()]
        {
            assert!(!is_unedited(edited.as_bytes()), "{edited}");
        }
    }
}

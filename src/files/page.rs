//! Writes an HTML report, without overwriting a file of another kind.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::atomic::LockedFile;
use crate::parse::text::read_bytes;

fn write_error(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Refuses to replace anything but a page, so that a mistyped `--html fight.toml` loses nothing.
pub fn check(path: &Path) -> Result<()> {
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let has_html_extension = extension == "html" || extension == "htm";
    let is_html = |bytes: Vec<u8>| bytes.is_empty() || bytes.starts_with(b"<!doctype html>");
    let is_page = || read_bytes(path).is_ok_and(is_html);
    ensure!(
        !path.exists() || path.is_file() && (has_html_extension || is_page()),
        "{}: something that is no page is there; choose another name",
        write_error(path)
    );
    Ok(())
}

pub fn write(path: &Path, page: &str) -> Result<()> {
    LockedFile::acquire(path)
        .and_then(|file| file.write(&file.path, page.as_bytes()))
        .with_context(|| write_error(path))
}

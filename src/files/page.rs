//! Writing a report's page.

use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::atomic::Claim;
use super::text::read_bytes;

fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// `--html fight.toml` is an easy slip, and must not cost the scenario.
pub fn check(path: &Path) -> Result<()> {
    let named_so = path.extension().is_some_and(|ending| {
        ending.eq_ignore_ascii_case("html") || ending.eq_ignore_ascii_case("htm")
    });
    let is_page = || {
        read_bytes(path)
            .is_ok_and(|bytes| bytes.is_empty() || bytes.starts_with(b"<!doctype html>"))
    };
    ensure!(
        !path.exists() || path.is_file() && (named_so || is_page()),
        "{}: something that is no page is there; choose another name",
        failure(path)
    );
    Ok(())
}

pub fn write(path: &Path, page: &str) -> Result<()> {
    Claim::take(path)
        .and_then(|claim| claim.write(&claim.path, page.as_bytes()))
        .with_context(|| failure(path))
}

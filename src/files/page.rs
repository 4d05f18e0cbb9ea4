//! Writes an HTML report. It replaces an earlier report, but no page of the user's own.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::replace::{self, CHECKSUM_PLACEHOLDER, Policy};

/// Every report of every release has this in its head.
const REPORT_MARKER: &str = "<meta http-equiv=\"Content-Security-Policy\" content=\"default-src 'none'; style-src 'unsafe-inline'\">\n<title>";

pub struct PageFile<'a> {
    pub path: &'a Path,
    pub force: bool,
}

impl Policy for PageFile<'_> {
    fn needs_copy(&self, old: &[u8]) -> Result<bool> {
        let is_report = String::from_utf8_lossy(old).replace('\r', "").contains(REPORT_MARKER);
        ensure!(
            self.force || is_report || old.is_empty(),
            "the file there is not one of turnorder's reports; choose another name, or give --force"
        );
        Ok(!old.is_empty() && !replace::is_unedited(old))
    }
}

impl PageFile<'_> {
    /// Fails early if `write` would refuse to replace the file.
    pub fn check(&self) -> Result<()> {
        replace::check(self.path, self).with_context(|| self.write_error())
    }

    /// Returns the path of the copy, if one was made.
    pub fn write(&self, page: &str) -> Result<Option<PathBuf>> {
        let page =
            page.replacen('\n', &format!("\n<!-- turnorder {CHECKSUM_PLACEHOLDER} -->\n"), 1);
        replace::write(self.path, replace::with_checksum(&page).as_bytes(), self)
            .with_context(|| self.write_error())
    }

    fn write_error(&self) -> String {
        format!("cannot write {}", self.path.display())
    }
}

//! The --bestiary flag, and the printing of warnings about files.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use anyhow::Result;
use clap::Args;

use crate::files::catalog::{Cache, Catalog};
use crate::scenario::Scenario;
use crate::ui::output::notice;

#[derive(Args, Clone, Default)]
pub struct Bestiaries {
    /// Creatures for `from`, --vs and `add`, before those of the shelf and the built-in ones; repeatable
    #[arg(long = "bestiary", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    #[arg(skip)]
    cache: Arc<Mutex<Cache>>,
}

impl Bestiaries {
    pub fn catalog(&self) -> Catalog<'_> {
        Catalog { paths: &self.paths, cache: &self.cache, warn: print_file_warnings }
    }

    pub fn file_names(&self, named: &[String], source: &Path) -> Vec<String> {
        self.catalog().file_names(named, source)
    }

    pub fn creatures(
        &self,
        named: &[String],
        source: &Path,
        wanted: Option<&str>,
    ) -> Result<Arc<Scenario>> {
        self.catalog().creatures(named, source, wanted)
    }
}

pub fn print_file_warnings(path: &Path, warnings: &[String], max: usize) {
    let path = path.display();
    for warning in warnings.iter().take(max) {
        notice(&format!("warning: {path}: {warning}"));
    }
    if warnings.len() > max {
        notice(&format!("warning: {path}: and {} more like these", warnings.len() - max));
    }
}

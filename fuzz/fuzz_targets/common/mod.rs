//! What the targets that load a whole source share.

use std::path::Path;

use crate::files::catalog::Catalog;
use crate::files::load::{Loaded, Loader};

/// Loading may fail, but only with a message.
pub fn load(path: &Path, level: Option<u32>, vs: &[String]) -> Option<Loaded> {
    let (cache, warning_count) = Default::default();
    let catalog = Catalog { paths: &[], cache: &cache, show_warnings: |_, _, _| {}, warning_count: &warning_count };
    let loader = Loader { settings: &[], order: None, vs, area: None, distance: None, party: None, level, edition: None, catalog };
    let loaded = loader.open_source(path).and_then(|it| loader.load(&it, path, false));
    loaded.inspect_err(|error| assert!(!error.to_string().is_empty())).ok()
}

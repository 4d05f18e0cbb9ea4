//! The bestiaries of one run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::Result;
use clap::Args;

use crate::files::bestiary::Bestiary;
use crate::scenario::Scenario;
use crate::ui::output::notice;

const COMPLAINTS_SHOWN: usize = 5;

#[derive(Args, Clone, Default)]
pub struct Bestiaries {
    /// Creatures for `from`, --vs and `add`; repeatable [default: a few built-in ones]
    #[arg(long = "bestiary", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// `tune` asks for them once for each value.
    #[arg(skip)]
    read: Arc<Mutex<HashMap<Vec<PathBuf>, Arc<Scenario>>>>,
}

impl Bestiaries {
    /// Those of the flags, then those that the scenario at `source` names.
    pub fn with(&self, named: &[String], source: &Path) -> Vec<PathBuf> {
        let beside = named.iter().map(|name| source.parent().unwrap_or(Path::new("")).join(name));
        self.paths.iter().cloned().chain(beside).collect()
    }

    /// Of two namesakes the first stands.
    pub fn creatures(&self, named: &[String], source: &Path) -> Result<Arc<Scenario>> {
        let paths = self.with(named, source);
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(creatures) = read.get(&paths) {
            return Ok(creatures.clone());
        }
        let mut all =
            if paths.is_empty() { Bestiary::built_in()?.creatures } else { Scenario::default() };
        for path in &paths {
            let Bestiary { creatures, complaints, .. } = Bestiary::open(path)?;
            complain(path, &complaints, COMPLAINTS_SHOWN);
            all.combatants.extend(creatures.combatants);
            for (language, names) in creatures.names {
                all.names.entry(language).or_default().extend(names);
            }
        }
        Ok(read.entry(paths).or_insert(all.into()).clone())
    }
}

pub fn complain(path: &Path, complaints: &[String], most: usize) {
    complaints
        .iter()
        .take(most)
        .for_each(|complaint| notice(&format!("warning: {}: {complaint}", path.display())));
    if complaints.len() > most {
        notice(&format!(
            "warning: {}: and {} more like these",
            path.display(),
            complaints.len() - most
        ));
    }
}

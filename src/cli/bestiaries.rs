//! The bestiaries of one run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};
use clap::Args;

use crate::files::bestiary::Bestiary;
use crate::files::draft::Draft;
use crate::scenario::Scenario;
use crate::scenario::shapes::Several;
use crate::ui::output::notice;
use crate::ui::unread::Sheet;

const COMPLAINTS_SHOWN: usize = 5;

#[derive(Args, Clone, Default)]
pub struct Bestiaries {
    /// Creatures for `from`, --vs and `add`; repeatable [default: a few built-in ones]
    #[arg(long = "bestiary", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// `tune` asks for them once for each value.
    #[arg(skip)]
    read: Arc<Mutex<HashMap<Vec<PathBuf>, Shelf>>>,
}

/// Several bestiaries, read together.
struct Shelf {
    creatures: Arc<Scenario>,
    sheets: Vec<Sheet>,
}

impl Bestiaries {
    /// Those of the flags, then those that the scenario at `source` names.
    fn files(&self, named: &[String], source: &Path) -> Vec<PathBuf> {
        let beside = named.iter().map(|name| source.parent().unwrap_or(Path::new("")).join(name));
        self.paths.iter().cloned().chain(beside).collect()
    }

    /// As a save keeps them, for `add` to find from any folder.
    pub fn to_remember(&self, named: &[String], source: &Path) -> Result<Several<String>> {
        let whole = |path| Ok(std::path::absolute(path).context("bestiary")?.display().to_string());
        self.files(named, source).into_iter().map(whole).collect::<Result<_>>().map(Several::List)
    }

    /// What may go unread of the scenario at `source`, and of the bestiaries that were opened for it.
    pub fn sheets(&self, draft: &Draft, source: &Path) -> Vec<Sheet> {
        let read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let shelf = read.get(&self.files(&draft.scenario.bestiary, source));
        let own = (draft.origin.name.clone(), draft.leftovers.clone());
        [own].into_iter().chain(shelf.into_iter().flat_map(|it| it.sheets.clone())).collect()
    }

    /// Of two namesakes the first stands.
    pub fn creatures(&self, named: &[String], source: &Path) -> Result<Arc<Scenario>> {
        let (paths, mut sheets) = (self.files(named, source), Vec::new());
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(shelf) = read.get(&paths) {
            return Ok(shelf.creatures.clone());
        }
        let mut all =
            if paths.is_empty() { Bestiary::built_in()?.creatures } else { Scenario::default() };
        for path in &paths {
            let Bestiary { creatures, complaints, leftovers, .. } = Bestiary::open(path)?;
            complain(path, &complaints, COMPLAINTS_SHOWN);
            sheets.push((path.display().to_string(), leftovers));
            let at_odds = all.names_at_odds_with(&creatures).into_iter();
            let at_odds = at_odds.map(|name| {
                format!(
                    "an earlier bestiary defines \"{name}\" otherwise, and that stands; rename one"
                )
            });
            complain(path, &at_odds.collect::<Vec<_>>(), COMPLAINTS_SHOWN);
            all.take_names_from(&creatures);
            all.combatants.extend(creatures.combatants);
            for (language, names) in creatures.names {
                all.names.entry(language).or_default().extend(names);
            }
        }
        Ok(read.entry(paths).or_insert(Shelf { creatures: all.into(), sheets }).creatures.clone())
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

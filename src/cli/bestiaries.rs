//! The bestiaries of one run.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, anyhow};
use clap::Args;

use crate::files::draft::Draft;
use crate::files::library::d20;
use crate::files::shelf::{self, HOW_TO_FETCH_THE_SRD, Shelved};
use crate::import::Bestiary;
use crate::scenario::Scenario;
use crate::scenario::creatures::BUILT_IN;
use crate::scenario::creatures::may_be_meant_by;
use crate::scenario::model::CombatantDef;
use crate::scenario::problem::Fault;
use crate::scenario::shapes::Several;
use crate::ui::output::notice;
use crate::ui::unread::Sheet;

pub const COMPLAINTS_SHOWN: usize = 5;
/// The `source` of our own creatures.

#[derive(Args, Clone, Default)]
pub struct Bestiaries {
    /// Creatures for `from`, --vs and `add`, before those of the shelf and the built-in ones; repeatable
    #[arg(long = "bestiary", value_name = "FILE")]
    pub paths: Vec<PathBuf>,
    /// `tune` asks for them once for each value.
    #[arg(skip)]
    read: Arc<Mutex<HashMap<Vec<PathBuf>, Gathered>>>,
    #[arg(skip)]
    opened: Arc<Mutex<HashMap<PathBuf, Bestiary>>>,
}

/// Several bestiaries, read together.
struct Gathered {
    creatures: Arc<Scenario>,
    wanted: Option<String>,
    sheets: Vec<Sheet>,
}

impl Bestiaries {
    /// Those of the flags, then those that the scenario at `source` names.
    fn files(&self, named: &[String], source: &Path) -> Vec<PathBuf> {
        let beside = named.iter().map(|name| source.parent().unwrap_or(Path::new("")).join(name));
        self.paths.iter().cloned().chain(beside).collect()
    }

    /// As their creatures have them for their `source`.
    pub fn names_of_files(&self, named: &[String], source: &Path) -> Vec<String> {
        self.files(named, source).iter().map(|path| name_of(path)).collect()
    }

    /// As a save keeps them, for `add` to find from any folder.
    pub fn to_remember(&self, named: &[String], source: &Path) -> Result<Several<String>> {
        let whole = |path| Ok(std::path::absolute(path).context("bestiary")?.display().to_string());
        let files = self.files(named, source).into_iter().filter(|path| path != Path::new("-"));
        files.map(whole).collect::<Result<_>>().map(Several::List)
    }

    /// What may go unread of the scenario at `source`, and of the bestiaries that were opened for it.
    pub fn sheets(&self, draft: &Draft, source: &Path) -> Vec<Sheet> {
        let read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        let gathered = read.get(&self.files(&draft.scenario.bestiary, source));
        let own = (draft.origin.name.clone(), draft.leftovers.clone());
        [own].into_iter().chain(gathered.into_iter().flat_map(|it| it.sheets.clone())).collect()
    }

    /// Those of the files, of the shelf and the built-in ones. Of two namesakes the first stands.
    /// If some are `wanted` by name, others may have only their names, which is much quicker.
    pub fn creatures(
        &self,
        named: &[String],
        source: &Path,
        wanted: Option<&str>,
    ) -> Result<Arc<Scenario>> {
        let paths = self.files(named, source);
        let mut read = self.read.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(gathered) =
            read.get(&paths).filter(|it| it.wanted.is_none() || it.wanted.as_deref() == wanted)
        {
            return Ok(gathered.creatures.clone());
        }
        let (mut books, mut sheets) = (Vec::new(), Vec::new());
        for path in &paths {
            let book = self.leaf_through(path)?;
            sheets.push((path.display().to_string(), book.leftovers.clone()));
            books.push((name_of(path), book));
        }
        for Shelved { name, path } in shelf::all() {
            let cure = || {
                format!("the shelf's {name}, which `turnorder bestiary remove {name}` takes off")
            };
            books.push((name.clone(), Bestiary::leaf_through(&path).with_context(cure)?));
        }
        books.push((BUILT_IN.into(), Bestiary::built_in()?));
        let from = books
            .iter()
            .flat_map(|it| &it.1.creatures.combatants)
            .filter_map(|it| it.from.as_deref());
        let (is_meant, mut all) =
            (may_be_meant_by(&Vec::from_iter(from.chain(wanted))), Scenario::default());
        for (name, mut book) in books {
            book.read_out(|name| wanted.is_none() || is_meant(name));
            gather(&mut all, book.creatures, &name);
        }
        all.take_names_from(d20());
        all.take_translations_from(d20());
        let (creatures, wanted) = (Arc::new(all), wanted.map(String::from));
        read.insert(paths, Gathered { creatures: creatures.clone(), wanted, sheets });
        Ok(creatures)
    }

    /// Standard input can be read only once, and a file's complaints are told only once.
    fn leaf_through(&self, path: &Path) -> Result<Bestiary> {
        let mut opened = self.opened.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(book) = opened.get(path) {
            return Ok(book.clone());
        }
        let book = Bestiary::leaf_through(path)?;
        complain(path, &book.complaints, COMPLAINTS_SHOWN);
        Ok(opened.entry(path.into()).or_insert(book).clone())
    }
}

fn name_of(path: &Path) -> String {
    let name = path.file_name().filter(|_| path != Path::new("-"));
    name.map_or("standard input".into(), |it| it.to_string_lossy().into_owned())
}

fn gather(all: &mut Scenario, more: Scenario, source: &str) {
    let at_odds = all.names_at_odds_with(&more).into_iter().map(|name| {
        format!("an earlier bestiary defines \"{name}\" otherwise, and that stands; rename one")
    });
    complain(Path::new(source), &at_odds.collect::<Vec<_>>(), COMPLAINTS_SHOWN);
    all.take_names_from(&more);
    all.take_translations_from(&more);
    all.combatants.extend(
        more.combatants.into_iter().map(|it| CombatantDef { source: Some(source.into()), ..it }),
    );
}

/// Whoever asks for an unknown creature and has an empty shelf most likely wants the SRD's.
pub fn with_the_way_to_more(fault: &Fault, error: anyhow::Error) -> anyhow::Error {
    match fault {
        Fault::Unknown { what: "creature", .. } if shelf::all().is_empty() => {
            anyhow!(
                "{error}\nThe shelf is empty. This puts the SRD's monsters on it:\n{HOW_TO_FETCH_THE_SRD}"
            )
        }
        _ => error,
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

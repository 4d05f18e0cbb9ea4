//! Merges the bestiaries of a run: those of the flags, the scenario and the shelf, and ours.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result};

use super::bestiary::Bestiary;
use super::draft::Draft;
use super::library::d20;
use super::roster::unused::UnusedData;
use super::shelf::{self, ShelfFile};
use crate::scenario::Scenario;
use crate::scenario::creatures::{BUILT_IN, name_prefilter};
use crate::scenario::model::{CombatantDef, OneOrMany};

pub const MAX_WARNINGS_SHOWN: usize = 5;

/// In its methods, `named` is the `bestiary` key of the scenario whose file is `source`.
pub struct Catalog<'a> {
    /// The files given with --bestiary.
    pub paths: &'a [PathBuf],
    pub cache: &'a Mutex<Cache>,
    /// Shows a file's warnings, up to the given number.
    pub warn: fn(&Path, &[String], usize),
}

#[derive(Default)]
pub struct Cache {
    /// Standard input can be read only once, and a file's warnings should be shown only once.
    files: HashMap<PathBuf, Bestiary>,
    /// `tune` asks for the same creatures for every value that it tries.
    merged: HashMap<Vec<PathBuf>, Merged>,
}

struct Merged {
    creatures: Arc<Scenario>,
    /// The names that were converted in full; `None` if all were.
    wanted: Option<String>,
}

impl Catalog<'_> {
    fn files(&self, named: &[String], source: &Path) -> Vec<PathBuf> {
        let folder = source.parent().unwrap_or(Path::new(""));
        self.paths.iter().cloned().chain(named.iter().map(|name| folder.join(name))).collect()
    }

    /// The files' names, as they appear in the `source` key of their creatures.
    pub fn file_names(&self, named: &[String], source: &Path) -> Vec<String> {
        self.files(named, source).iter().map(|path| file_name(path)).collect()
    }

    /// The paths to store in a save, so that `add` finds the files from any folder.
    pub fn absolute_paths(&self, named: &[String], source: &Path) -> Result<OneOrMany<String>> {
        let absolute =
            |path| Ok(std::path::absolute(path).context("bestiary")?.display().to_string());
        let files = self.files(named, source).into_iter().filter(|path| path != Path::new("-"));
        files.map(absolute).collect::<Result<_>>().map(OneOrMany::List)
    }

    /// The possibly unused data of a scenario, and of the bestiaries that were opened for it.
    pub fn unused_data(&self, draft: &Draft, source: &Path) -> Vec<(String, UnusedData)> {
        let cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        let mut files = vec![(draft.origin.name.clone(), draft.unused.clone())];
        let paths = self.files(&draft.scenario.bestiary, source);
        if cache.merged.contains_key(&paths) {
            for path in &paths {
                files.push((path.display().to_string(), cache.files[path].unused.clone()));
            }
        }
        files
    }

    /// All creatures, in the order in which names are looked up. Given the text that names the
    /// `wanted` ones, the others may have only their names, which is much faster.
    pub fn creatures(
        &self,
        named: &[String],
        source: &Path,
        wanted: Option<&str>,
    ) -> Result<Arc<Scenario>> {
        let paths = self.files(named, source);
        let mut cache = self.cache.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(merged) = cache.merged.get(&paths)
            && (merged.wanted.is_none() || merged.wanted.as_deref() == wanted)
        {
            return Ok(merged.creatures.clone());
        }
        let mut bestiaries = Vec::new();
        for path in &paths {
            if !cache.files.contains_key(path) {
                let bestiary = Bestiary::open_lazily(path)?;
                (self.warn)(path, &bestiary.warnings, MAX_WARNINGS_SHOWN);
                cache.files.insert(path.clone(), bestiary);
            }
            bestiaries.push((file_name(path), cache.files[path].clone()));
        }
        for ShelfFile { name, path } in shelf::all() {
            let bestiary = Bestiary::open_lazily(&path).with_context(|| {
                format!("the shelf's {name}, which `turnorder bestiary remove {name}` takes off")
            })?;
            bestiaries.push((name, bestiary));
        }
        bestiaries.push((BUILT_IN.into(), Bestiary::built_in()?));
        let creatures = Arc::new(self.merge(bestiaries, wanted));
        let wanted = wanted.map(String::from);
        cache.merged.insert(paths, Merged { creatures: creatures.clone(), wanted });
        Ok(creatures)
    }

    fn merge(&self, bestiaries: Vec<(String, Bestiary)>, wanted: Option<&str>) -> Scenario {
        let defs = bestiaries.iter().flat_map(|(_, bestiary)| &bestiary.creatures.combatants);
        let bases = defs.filter_map(|def| def.from.as_deref());
        let is_wanted = name_prefilter(&Vec::from_iter(bases.chain(wanted)));
        let mut all = Scenario::default();
        for (source, mut bestiary) in bestiaries {
            bestiary.convert(|name| wanted.is_none() || is_wanted(name));
            let more = bestiary.creatures;
            let conflicts = all.conflicting_names(&more).into_iter().map(|name| {
                format!(
                    "an earlier bestiary defines \"{name}\" otherwise, and that stands; rename one"
                )
            });
            (self.warn)(Path::new(&source), &Vec::from_iter(conflicts), MAX_WARNINGS_SHOWN);
            all.import_definitions(&more);
            all.import_translations(&more);
            let with_source = |def| CombatantDef { source: Some(source.clone()), ..def };
            all.combatants.extend(more.combatants.into_iter().map(with_source));
        }
        all.import_definitions(d20());
        all.import_translations(d20());
        all
    }
}

fn file_name(path: &Path) -> String {
    let name = path.file_name().filter(|_| path != Path::new("-"));
    name.map_or("standard input".into(), |name| name.to_string_lossy().into_owned())
}

//! Merges everything in which a creature is looked up, in the order of docs/reference/bestiaries.md:
//! the scenario's libraries, the files of the flags and of the scenario, the shelf, and our own.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result, anyhow};

use super::bestiary::Bestiary;
use super::draft::Draft;
use super::library::d20;
use super::roster::unused::UnusedData;
use super::shelf::{self, FETCH_SRD_COMMAND};
use crate::scenario::Scenario;
use crate::scenario::creatures::{BUILT_IN, name_prefilter, summoned_names};
use crate::scenario::error::ErrorKind;
use crate::scenario::model::{CombatantDef, OneOrMany, OwnCreatures, to_json};

pub const MAX_WARNINGS_SHOWN: usize = 5;
pub const OWN_GAME_HINT: &str = "This game has its own creatures, so it borrows none from d20 unless its scenario says library = \"d20\".";

/// The creatures that one scenario can name.
#[derive(Clone, Default)]
pub struct Scope {
    /// The files of its `bestiary` key.
    pub named: Vec<PathBuf>,
    /// The creatures of all its libraries.
    pub libraries: Vec<CombatantDef>,
    pub own: Arc<OwnCreatures>,
}

impl Scope {
    /// For a scenario that was loaded before, and so has absolute paths.
    pub fn of_loaded(scenario: &Scenario) -> Self {
        let named = scenario.bestiary.iter().map(PathBuf::from).collect();
        Self { named, libraries: scenario.own.of_libraries.clone(), own: scenario.own.clone() }
    }
}

/// All the creatures in a scope.
#[derive(Clone, Default)]
pub struct Creatures {
    pub all: Arc<Scenario>,
    /// Why a bestiary of the shelf could not be read. It may have had any name, so nothing that
    /// comes after it is in `all` either.
    pub unreadable: Option<String>,
}

impl Creatures {
    /// Adds the likely cause and its cure to the error for an unknown creature.
    pub fn explain(&self, kind: &ErrorKind, error: anyhow::Error) -> anyhow::Error {
        let hint = match &self.unreadable {
            _ if !matches!(kind, ErrorKind::Unknown { what: "creature", .. }) => return error,
            Some(cause) => format!("It may be in {cause}"),
            None if self.all.own.is_own_game => OWN_GAME_HINT.into(),
            None if shelf::all().is_empty() => {
                format!(
                    "The shelf is empty. This puts the SRD's monsters on it:\n{FETCH_SRD_COMMAND}"
                )
            }
            None => return error,
        };
        anyhow!("{error}\n{hint}")
    }
}

#[derive(Clone, Copy)]
pub struct Catalog<'a> {
    /// The files given with --bestiary.
    pub paths: &'a [PathBuf],
    pub cache: &'a Mutex<Cache>,
    /// Shows a file's warnings, up to the given number.
    pub show_warnings: fn(&Path, &[String], usize),
    pub warning_count: &'a AtomicUsize,
}

#[derive(Default)]
pub struct Cache {
    /// Standard input can be read only once, and a file's warnings should be shown only once.
    files: HashMap<PathBuf, Bestiary>,
    /// `tune` asks for the same creatures for every value that it tries.
    merged: HashMap<Vec<PathBuf>, Merged>,
}

struct Merged {
    creatures: Creatures,
    is_own_game: bool,
    /// The names that were converted in full; `None` if all were.
    wanted: Option<String>,
}

impl Catalog<'_> {
    fn files(&self, scope: &Scope) -> Vec<PathBuf> {
        self.paths.iter().chain(&scope.named).cloned().collect()
    }

    fn cache(&self) -> MutexGuard<'_, Cache> {
        self.cache.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The files' names, as they appear in the `source` key of their creatures.
    pub fn file_names(&self, scope: &Scope) -> Vec<String> {
        self.files(scope).iter().map(|path| file_name(path)).collect()
    }

    /// The paths to store in a save, so that `add` finds the files from any folder.
    pub fn absolute_paths(&self, scope: &Scope) -> Result<OneOrMany<String>> {
        let absolute =
            |path| Ok(std::path::absolute(path).context("bestiary")?.display().to_string());
        let files = self.files(scope).into_iter().filter(|path| path != Path::new("-"));
        files.map(absolute).collect::<Result<_>>().map(OneOrMany::List)
    }

    /// The possibly unused data of the files, or nothing if no creature was looked up in them.
    pub fn unused_data(&self, scope: &Scope) -> Vec<(String, UnusedData)> {
        let (cache, paths) = (self.cache(), self.files(scope));
        if !cache.merged.contains_key(&paths) {
            return Vec::new();
        }
        let unused =
            |path: &PathBuf| (path.display().to_string(), cache.files[path].unused.clone());
        paths.iter().map(unused).collect()
    }

    /// Shows the warnings about a file, and counts them.
    pub fn warn(&self, path: &Path, warnings: &[String], max: usize) {
        self.warning_count.fetch_add(warnings.len(), Ordering::Relaxed);
        (self.show_warnings)(path, warnings, max);
    }

    pub fn count_warnings(&self) -> usize {
        self.warning_count.load(Ordering::Relaxed)
    }

    /// The files of the flags, and then those of the scenario.
    pub fn open_files(&self, scope: &Scope) -> Result<Vec<(String, Bestiary)>> {
        let (mut cache, mut bestiaries) = (self.cache(), Vec::new());
        for path in self.files(scope) {
            if !cache.files.contains_key(&path) {
                let bestiary = Bestiary::open_lazily(&path)?;
                self.warn(&path, &bestiary.warnings, MAX_WARNINGS_SHOWN);
                cache.files.insert(path.clone(), bestiary);
            }
            bestiaries.push((file_name(&path), cache.files[&path].clone()));
        }
        Ok(bestiaries)
    }

    /// What a scenario can name. `source` is its file.
    pub fn scope_of(&self, draft: &Draft, source: &Path) -> Result<Scope> {
        let (scenario, folder) = (&draft.scenario, source.parent().unwrap_or(Path::new("")));
        let named = scenario.bestiary.iter().map(|name| folder.join(name)).collect();
        let scope = Scope { named, libraries: draft.creatures.clone(), ..Scope::default() };
        let uses_d20 = draft.origin.uses_d20();
        let mut of_libraries = draft.creatures.clone();
        of_libraries.retain(|def| !(uses_d20 && d20().combatants.contains(def)));
        // A roster cannot name a library, so its armor or its rolls to hit are what make it d20.
        let rolls_d20 = |def: &CombatantDef| def.armor.is_some() || def.to_hit.is_some();
        let has_own_creatures = draft.project.is_some()
            || !scope.named.is_empty()
            || !of_libraries.is_empty()
            || !self.paths.is_empty() && !scenario.all_combatants().any(rolls_d20)
            || to_json(&scenario.rules.damage).to_string().contains("target.");
        let is_own_game = !uses_d20
            && has_own_creatures
            && !self.open_files(&scope)?.iter().any(|(_, bestiary)| bestiary.is_d20());
        let defaults = scenario.standalone_defaults();
        let own = OwnCreatures { opponents: Vec::new(), of_libraries, is_own_game, defaults };
        Ok(Scope { own: own.into(), ..scope })
    }

    /// All creatures, in the order in which names are looked up. Given the text that names the
    /// `wanted` ones, the others may have only their names, which is much faster.
    pub fn creatures(&self, scope: &Scope, wanted: Option<&str>) -> Result<Creatures> {
        let bases = scope.libraries.iter().chain(&scope.own.opponents);
        let bases = bases.filter_map(|def| def.from.as_deref());
        let wanted = wanted.map(|names| Vec::from_iter(bases.chain([names])).join(", "));
        let mut creatures = self.merged_files(scope, wanted)?;
        if !scope.libraries.is_empty() || *scope.own != OwnCreatures::default() {
            // Classes come last, so that "Druid" without a level is the creature of that name.
            let (classes, others): (Vec<_>, Vec<_>) =
                scope.libraries.iter().cloned().partition(|def| def.class.is_some());
            let all = Arc::make_mut(&mut creatures.all);
            all.combatants.splice(..0, others);
            all.combatants.extend(classes);
            all.own = scope.own.clone();
        }
        Ok(creatures)
    }

    fn merged_files(&self, scope: &Scope, wanted: Option<String>) -> Result<Creatures> {
        let (paths, is_own_game) = (self.files(scope), scope.own.is_own_game);
        if let Some(merged) = self.cache().merged.get(&paths)
            && merged.is_own_game == is_own_game
            && (merged.wanted.is_none() || merged.wanted == wanted)
        {
            return Ok(merged.creatures.clone());
        }
        let (mut bestiaries, mut unreadable) = (self.open_files(scope)?, None);
        for shelved in shelf::all() {
            match shelved.open_lazily() {
                Ok(bestiary) if is_own_game && bestiary.is_d20() => {}
                Ok(bestiary) => bestiaries.push((shelved.name, bestiary)),
                Err(error) => {
                    unreadable = Some(format!("{error:#}"));
                    break;
                }
            }
        }
        if !is_own_game && unreadable.is_none() {
            bestiaries.push((BUILT_IN.into(), Bestiary::built_in()?));
        }
        let all = self.merge(bestiaries, wanted.as_deref()).into();
        let creatures = Creatures { all, unreadable };
        let merged = Merged { creatures: creatures.clone(), is_own_game, wanted };
        self.cache().merged.insert(paths, merged);
        Ok(creatures)
    }

    fn merge(&self, mut bestiaries: Vec<(String, Bestiary)>, wanted: Option<&str>) -> Scenario {
        convert_wanted(&mut bestiaries, wanted);
        let mut all = Scenario::default();
        for (source, bestiary) in bestiaries {
            let more = bestiary.creatures;
            let conflicts = all.conflicting_names(&more).into_iter().map(|name| {
                format!(
                    "an earlier bestiary defines \"{name}\" differently, and that definition is used; rename one"
                )
            });
            self.warn(Path::new(&source), &Vec::from_iter(conflicts), MAX_WARNINGS_SHOWN);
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

/// Converts the imported creatures that `wanted` may name, or all of them, and those that any
/// creature builds on or summons.
fn convert_wanted(bestiaries: &mut [(String, Bestiary)], wanted: Option<&str>) {
    // Whom a creature summons is known only once it is converted.
    for _ in 0..2 {
        let defs = bestiaries.iter().flat_map(|(_, bestiary)| &bestiary.creatures.combatants);
        let needed = defs.flat_map(|def| summoned_names(def).chain(def.from.as_deref()));
        let is_wanted = name_prefilter(&Vec::from_iter(needed.chain(wanted)));
        for (_, bestiary) in bestiaries.iter_mut() {
            bestiary.convert(|name| wanted.is_none() || is_wanted(name));
        }
    }
}

fn file_name(path: &Path) -> String {
    let name = path.file_name().filter(|_| path != Path::new("-"));
    name.map_or("standard input".into(), |name| name.to_string_lossy().into_owned())
}

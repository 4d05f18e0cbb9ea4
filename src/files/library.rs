//! Libraries: the built-in ones and files, and the libraries that those name in turn.

use std::path::{Path, PathBuf};
use std::sync::{LazyLock, OnceLock};

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::draft::{Draft, Format};
use super::text::{decode, read_bytes};
use crate::scenario::Scenario;
use crate::scenario::problem::{Fault, Field, Suggestion};
use crate::scenario::shapes::Several;

pub const D20: &str = "d20";

macro_rules! libraries {
    ($($name:literal),*) => {
        [$(($name, include_str!(concat!("../../libraries/", $name, ".toml")))),*]
    };
}

/// Names and texts.
pub const BUILT_IN: &[(&str, &str)] = &libraries!(
    "d20",
    "d20/conditions",
    "d20/spells",
    "d20/features",
    "d20/resting",
    "d20/monsters",
    "d20/classes",
    "d20/russian"
);
const MOST_LIBRARIES: usize = 64;

impl Draft {
    /// Takes in all that its libraries hold, so that it needs none. `path` is its own.
    pub fn take_libraries(&mut self, path: &Path) -> Result<()> {
        let mut gatherer = Gatherer { open: vec![whole(path)], read: Vec::new() };
        gatherer.gather(self, path, false)
    }

    /// Whatever files there are.
    pub fn take_d20(&mut self) -> Result<()> {
        self.scenario.library = Several::one(D20.into());
        Gatherer { open: Vec::new(), read: Vec::new() }.gather(self, Path::new(""), true)
    }
}

/// The built-in library with its creatures, read when it is first asked for.
pub fn d20() -> &'static Scenario {
    static LIBRARY: LazyLock<Scenario> = LazyLock::new(|| {
        let mut draft = Draft::empty();
        // A test holds that it can be read.
        let _ = draft.take_d20();
        Scenario { combatants: draft.creatures, ..draft.scenario }
    });
    &LIBRARY
}

/// The same for every way of writing one file's path.
fn whole(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or(path.into())
}

struct Gatherer {
    /// Those that are being read, each named by the one before.
    open: Vec<PathBuf>,
    read: Vec<PathBuf>,
}

impl Gatherer {
    /// Of two namesakes the first stands.
    fn gather(&mut self, draft: &mut Draft, path: &Path, is_built_in: bool) -> Result<()> {
        let field = Field::default().key("library");
        for name in std::mem::take(&mut draft.scenario.library).iter() {
            let file = path.parent().unwrap_or(Path::new("")).join(name);
            let built_in = BUILT_IN
                .iter()
                .position(|it| it.0.eq_ignore_ascii_case(name) && (is_built_in || !file.is_file()));
            let file = built_in.map_or(file, |at| BUILT_IN[at].0.into());
            let fault = self
                .circle_to(&file)
                .or_else(|| unknown(name, &file).filter(|_| built_in.is_none()));
            if let Some(fault) = fault {
                return Err(draft.origin.explain(&field.has(fault)));
            }
            if self.read.contains(&whole(&file)) {
                continue;
            }
            ensure!(
                self.read.len() < MOST_LIBRARIES,
                "there are more than the limit of 64 libraries"
            );
            self.read.push(whole(&file));
            let library = built_in.map_or_else(|| read(&file), read_built_in);
            let mut library = library.with_context(|| format!("library {}", file.display()))?;
            self.open.push(whole(&file));
            self.gather(&mut library, &file, built_in.is_some())?;
            self.open.pop();
            draft.take_library(library);
        }
        Ok(())
    }

    fn circle_to(&self, file: &Path) -> Option<Fault> {
        let first = self.open.iter().position(|open| *open == whole(file))?;
        let circle = self.open[first..].iter().chain([&self.open[first]]);
        let names: Vec<_> =
            circle.map(|it| it.file_name().unwrap_or_default().to_string_lossy()).collect();
        Some(Fault::Loop(names.join(" -> ")))
    }
}

/// With the nearest of the built-in ones and the files beside it.
fn unknown(name: &str, file: &Path) -> Option<Fault> {
    if file.exists() {
        return None;
    }
    let folder = file.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    let beside = folder.read_dir().into_iter().flatten().flatten().take(1_000);
    let beside =
        beside.map(|it| Path::new(name).with_file_name(it.file_name()).display().to_string());
    let beside: Vec<_> =
        beside.filter(|it| it.ends_with(".toml") || it.ends_with(".json")).collect();
    let known = BUILT_IN.iter().map(|it| it.0).chain(beside.iter().map(String::as_str));
    Some(Fault::Unknown {
        what: "library",
        word: name.into(),
        suggestion: Suggestion::of(name, known),
    })
}

/// A party and its foes may both need one, so it is read only once.
fn read_built_in(at: usize) -> Result<Draft> {
    static READ: [OnceLock<Draft>; BUILT_IN.len()] = [const { OnceLock::new() }; BUILT_IN.len()];
    let (name, text) = BUILT_IN[at];
    match READ[at].get() {
        Some(draft) => Ok(draft.clone()),
        None => Draft::read(Path::new(name), Format::Toml, text)
            .inspect(|it| _ = READ[at].set(it.clone())),
    }
}

fn read(file: &Path) -> Result<Draft> {
    let text = decode(&read_bytes(file)?)?;
    match Format::of(file, &text) {
        _ if text.trim().is_empty() => {
            bail!("the file is empty; write [actions] or [conditions] in it")
        }
        Format::Table => Err(anyhow!("a library is TOML or JSON; name a roster as a bestiary")),
        format => Draft::read(file, format, &text),
    }
}

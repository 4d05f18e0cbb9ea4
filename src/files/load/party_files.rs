//! Takes heroes from the files and folders that --party names, beside any classes in its list.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::Loader;
use crate::dnd5e::edition::Edition;
use crate::dnd5e::{hero, party};
use crate::files::draft::Draft;
use crate::files::has_ending;
use crate::files::library::d20;
use crate::files::source::Source;
use crate::import::{characters, unsupported};
use crate::parse::document::{self, Format};
use crate::parse::text::{decode, read_bytes};
use crate::scenario::model::{CombatantDef, to_json};
use crate::scenario::{MAX_COMBATANTS, PARTY, Scenario, TOO_MANY_COMBATANTS};

/// Files with these endings may be meant as characters, so none is skipped in silence.
const ENDINGS: [&str; 5] = ["json", "toml", "csv", "pdf", "xml"];

/// A class wins over a folder of the same name, unless that is written as `./fighter`.
fn is_a_path(piece: &str) -> bool {
    let path = Path::new(piece);
    let looks_like_one = piece.starts_with(['.', '/', '~']) || piece.ends_with(['/', '\\']);
    looks_like_one
        || has_ending(path, &ENDINGS)
        || path.exists() && hero::parse(d20(), piece).is_err()
}

/// The pieces of a list for --party, if any is a path. A path may have commas of its own.
pub fn split_if_has_files(list: &str) -> Option<Vec<&str>> {
    let pieces = if Path::new(list).exists() { vec![list] } else { hero::split_list(list, &[',']) };
    pieces.iter().any(|piece| is_a_path(piece)).then_some(pieces)
}

/// One piece of the list.
enum Heroes<'a> {
    Classes(&'a str),
    /// A file's party, with all that it needs from its libraries.
    Resolved(Box<Scenario>),
}

impl Loader<'_> {
    /// Loads the d20 library into `draft`, with whatever else the heroes need, and returns them.
    pub(super) fn read_heroes(
        &self,
        draft: &mut Draft,
        pieces: &[&str],
        level: Option<u32>,
    ) -> Result<Vec<CombatantDef>> {
        ensure!(pieces.len() <= MAX_COMBATANTS, TOO_MANY_COMBATANTS);
        ensure!(
            level.is_none() || !pieces.iter().all(|piece| is_a_path(piece)),
            "--level is for classes; a character from a file has a level of its own"
        );
        let mut all = Vec::new();
        for piece in pieces {
            match Path::new(piece) {
                _ if !is_a_path(piece) => all.push(Heroes::Classes(piece)),
                folder if folder.is_dir() => {
                    for file in self
                        .character_files(folder)
                        .with_context(|| folder.display().to_string())?
                    {
                        all.push(self.resolve_party(&file)?);
                    }
                }
                file => all.push(self.resolve_party(file)?),
            }
        }
        if !draft.origin.uses_d20() {
            draft.edition = draft.edition.or(Some(commonest_edition(&all)));
        }
        draft.load_d20()?;
        let mut heroes = Vec::new();
        for piece in all {
            match piece {
                Heroes::Classes(text) => {
                    let library =
                        Scenario { combatants: draft.creatures.clone(), ..Scenario::default() };
                    heroes.extend(
                        party::parse(&library, text, level.unwrap_or(1)).context("--party")?,
                    );
                }
                Heroes::Resolved(party) => heroes.extend(adopt(&mut draft.scenario, *party)),
            }
        }
        Ok(party::number_duplicates(&heroes))
    }

    fn resolve_party(&self, file: &Path) -> Result<Heroes<'static>> {
        let Source::Scenario(draft) = Source::open(file, self.edition)? else {
            bail!(
                "{}: it is a save; to send its winners on, give it as the source, with --vs",
                file.display()
            );
        };
        let plain = Loader { party: None, vs: &[], ..*self };
        let (mut scenario, _) = plain.resolve_creatures(&draft, file)?;
        [scenario.combatants, _] = scenario.split_party(&[]);
        ensure!(!scenario.combatants.is_empty(), "{}: nobody is in it", file.display());
        Ok(Heroes::Resolved(scenario.into()))
    }

    /// In the order of their names. Other files get a warning, if they might have been meant.
    fn character_files(&self, folder: &Path) -> Result<Vec<PathBuf>> {
        let mut files = Vec::new();
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            let is_hidden =
                path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
            // A sheet for printing often lies beside the export.
            let is_a_printout =
                has_ending(&path, &["pdf"]) && path.with_extension("json").is_file();
            if path.is_file() && has_ending(&path, &ENDINGS) && !is_hidden && !is_a_printout {
                files.push(path);
            }
            ensure!(files.len() <= MAX_COMBATANTS, "it holds more than the limit of 1,000 files");
        }
        files.sort();
        let mut found = Vec::new();
        for file in files {
            let name = file.file_name().unwrap_or_default().display().to_string();
            if holds_heroes(&file).context(name)? {
                found.push(file);
            } else {
                self.catalog.warn(&file, &["it holds no character, and is skipped".into()], 1);
            }
        }
        ensure!(
            !found.is_empty(),
            "no character is in this folder; put in each one's JSON from D&D Beyond or Foundry VTT"
        );
        Ok(found)
    }
}

/// A file that is damaged, or a character of another tool, is an error, as the party would be short of it.
fn holds_heroes(file: &Path) -> Result<bool> {
    let text = decode(&read_bytes(file)?)?;
    unsupported::reject_other_character(&text)?;
    let format = Format::detect(file, &text);
    if format == Format::Json {
        document::from_json::<serde::de::IgnoredAny>(&text)?;
        return Ok(!characters::read(format, &text)?.is_empty());
    }
    let draft = Draft::parse(file, format, &text)?;
    let is_a_hero = |def: &CombatantDef| def.level().is_some() || def.class.is_some();
    Ok(draft.scenario.combatants.iter().any(is_a_hero))
}

fn commonest_edition(all: &[Heroes]) -> Edition {
    let count = |edition| -> usize {
        let in_piece = |piece: &Heroes| match piece {
            Heroes::Resolved(it) if Edition::of_rules(it) == edition => {
                it.combatants.iter().filter(|def| def.class.is_some()).count()
            }
            _ => 0,
        };
        all.iter().map(in_piece).sum()
    };
    if count(Edition::Of2024) > count(Edition::Of2014) { Edition::Of2024 } else { Edition::Of2014 }
}

/// Copies in the definitions that the party needs. A hero of another edition keeps that edition's
/// features and spells, but conditions are the same for everyone.
fn adopt(scenario: &mut Scenario, party: Scenario) -> Vec<CombatantDef> {
    let needed = party.definitions_used_by(to_json(&party.combatants));
    scenario.import_definitions(&needed);
    scenario.import_translations(&needed);
    let own = Some(Edition::of_rules(&party)).filter(|own| *own != Edition::of_rules(scenario));
    let mut heroes = party.combatants;
    for hero in &mut heroes {
        hero.team = Some(PARTY.into());
        if let Some(edition) = own.filter(|_| hero.class.is_some()) {
            edition.give_to(hero);
        }
    }
    heroes
}

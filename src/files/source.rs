//! Opens a SOURCE argument: a scenario file, a save, or the name of a built-in scenario.

use std::path::Path;

use anyhow::{Context, Result, anyhow, bail};

use super::bestiary::Bestiary;
use super::draft::{BESTIARY_HINT, Draft};
use super::save::Save;
use super::{built_in, characters};
use crate::dnd5e::edition::Edition;
use crate::import::unsupported;
use crate::parse::document::Format;
use crate::parse::text::{decode_with_encoding, read_file_or_stdin};
use crate::scenario::error::nearest;

pub enum Source {
    Scenario(Box<Draft>),
    /// The save, and the bytes of its file.
    Save(Box<Save>, Vec<u8>),
}

impl Source {
    pub fn is_project(&self) -> bool {
        matches!(self, Self::Scenario(draft) if draft.project.is_some())
    }

    /// Whether --vs and --level choose among its own encounters and levels.
    pub fn is_a_game(&self) -> bool {
        self.is_project()
            || matches!(self, Self::Scenario(it) if !it.scenario.encounters.is_empty())
    }

    /// A file takes priority over a built-in scenario of the same name. `-` is standard input.
    pub fn open(path: &Path, edition: Option<Edition>) -> Result<Self> {
        let name = path.display().to_string();
        let is_bare_name =
            name != "-" && path.extension().is_none() && path.components().count() == 1;
        let bytes = match built_in::find(&name) {
            Some(text) if !path.is_file() => Ok(text.into()),
            _ if is_bare_name && !path.exists() => {
                let hint = nearest(&name, built_in::names()).map_or_else(
                    || format!("those are: {}", built_in::names().collect::<Vec<_>>().join(", ")),
                    |near| format!("did you mean \"{near}\"?"),
                );
                Err(anyhow!("there is no such file, and no built-in scenario of that name; {hint}"))
            }
            _ => read_file_or_stdin(path),
        };
        bytes
            .and_then(|bytes| Self::from_bytes(path, bytes, edition))
            .context(name)?
            .with_libraries(path, edition)
    }

    fn with_libraries(mut self, path: &Path, edition: Option<Edition>) -> Result<Self> {
        if let Self::Scenario(draft) = &mut self {
            draft.edition = edition;
            draft.load_libraries(path)?;
            draft.load_named_sheets(path)?;
            draft.resolve_classes()?;
        }
        Ok(self)
    }

    pub fn empty(edition: Option<Edition>) -> Self {
        Self::Scenario(Draft { edition, ..Draft::default() }.into())
    }

    /// Opens a built-in scenario, even if a file has that name.
    pub fn built_in(name: &str) -> Result<Self> {
        let path = Path::new(name);
        let text = built_in::find(name).unwrap_or_default();
        Self::from_bytes(path, text.into(), None)?.with_libraries(path, None)
    }

    pub fn from_bytes(path: &Path, bytes: Vec<u8>, edition: Option<Edition>) -> Result<Self> {
        let (text, encoding) = decode_with_encoding(&bytes)?;
        if text.trim().is_empty() {
            bail!("the file is empty; `turnorder new starter` prints a scenario to start from");
        }
        let format = Format::detect(path, &text);
        if format == Format::Json && Save::looks_like_save(&text) {
            return Ok(Self::Save(Save::from_text(&text)?.into(), bytes));
        }
        match Draft::parse(path, format, &text) {
            Err(_) if let Some(party) = characters::read(format, &text, edition)? => {
                Ok(Self::Scenario(Draft::new(path, party).into()))
            }
            Ok(draft) => Ok(Self::Scenario(Draft { encoding, ..draft }.into())),
            Err(error) => Err(wrong_kind_error(format, &text).unwrap_or(error)),
        }
    }
}

/// A better error for a file that is not a scenario because it is a log, a bestiary, or the character
/// of a tool that is not read.
fn wrong_kind_error(format: Format, text: &str) -> Option<anyhow::Error> {
    if text.starts_with(r#"{"event":"#) {
        return Some(anyhow!(
            "it is the log of a battle, not a scenario; give the scenario that it came from, or a save"
        ));
    }
    if let Err(error) = unsupported::reject_other_character(text) {
        return Some(error);
    }
    let bestiary = Bestiary::import(format, text).ok()??;
    let name = &bestiary.creatures.combatants.first()?.name;
    Some(anyhow!("it is a bestiary, not a scenario; {}", BESTIARY_HINT.replace("NAME", name)))
}

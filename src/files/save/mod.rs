//! Saves: a whole battle in one readable file.

mod keeper;
mod restore;
mod slot;
mod store;
mod v1;

pub use keeper::{Keeper, Kept};
pub use slot::Slot;

use std::borrow::Cow;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;

use super::document::{from_json, json_syntax};
use super::text::decode;
use crate::battle::State;
use crate::dice::{Seed, Seeded};
use crate::play::Control;
use crate::scenario::Fight;
use crate::scenario::model::Entry;

const FORMAT: &str = "turnorder-save";
const VERSION: u64 = 1;

#[derive(Clone)]
pub struct Save<'a> {
    pub fight: Cow<'a, Fight>,
    pub seed: Seed,
    pub state: State,
    pub chance: Seeded,
    /// A person has made moves in it, so no seed brings it back.
    pub by_hand: bool,
    pub history: Option<History>,
}

/// How a game came to where it stands, so that its moves can be undone after a break.
#[derive(Clone)]
pub struct History {
    pub control: Control,
    origin: Box<Save<'static>>,
    moves: Vec<String>,
    undone: usize,
    creatures: Vec<Entry>,
}

/// What every version of the format has.
#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

impl<'a> Save<'a> {
    pub fn new(fight: Cow<'a, Fight>, seed: Seed, state: State, chance: Seeded) -> Self {
        Self { fight, seed, state, chance, by_hand: false, history: None }
    }

    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = serde_json::to_vec_pretty(&store::file(self))?;
        bytes.push(b'\n');
        Ok(bytes)
    }

    /// Whether JSON claims to be a save, sound or not.
    pub fn is_meant(text: &str) -> bool {
        text.contains(&format!("\"{FORMAT}\""))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Save<'static>> {
        Self::from_text(&decode(bytes)?)
    }

    pub fn from_text(text: &str) -> Result<Save<'static>> {
        const NO_SAVE: &str =
            "it is not a turnorder save; to run a scenario, use `turnorder simulate FILE`";
        if text.trim().is_empty() {
            bail!("the file is empty; `turnorder simulate` writes a new save");
        }
        let header: Header = serde_json::from_str(text).map_err(|error| {
            match error.is_eof() || Self::is_meant(text) {
                true => anyhow!("{}; mend it, or load a backup", json_syntax(text, &error)),
                false => anyhow!(NO_SAVE),
            }
        })?;
        match (header.format.as_deref(), header.version) {
            (Some(FORMAT), Some(VERSION)) => restore::save(from_json(text)?),
            (Some(FORMAT), Some(newer)) if newer > VERSION => bail!(
                "it has format version {newer}, newer than this program's {VERSION}; upgrade turnorder"
            ),
            (Some(FORMAT), _) => {
                bail!("its \"version\" is missing or wrong; it should be {VERSION}")
            }
            _ => bail!(NO_SAVE),
        }
    }

    fn is_same_battle(&self, other: &Save) -> bool {
        self.seed == other.seed && self.fight.scenario == other.fight.scenario
    }
}

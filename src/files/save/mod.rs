//! Saves: a whole battle in one readable file.

mod slot;
mod v1;

pub use slot::Slot;

use std::borrow::Cow;

use anyhow::{Result, anyhow, bail};
use serde::Deserialize;
use serde_json::error::Category;

use super::text::decode;
use crate::battle::State;
use crate::dice::{Seed, Seeded};
use crate::scenario::Fight;

const FORMAT: &str = "turnorder-save";
const VERSION: u64 = 1;

#[derive(Clone)]
pub struct Save<'a> {
    pub fight: Cow<'a, Fight>,
    pub seed: Seed,
    pub state: State,
    pub chance: Seeded,
}

/// What every version of the format has.
#[derive(Deserialize)]
struct Header {
    format: Option<String>,
    version: Option<u64>,
}

impl Save<'_> {
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let mut bytes = serde_json::to_vec_pretty(&v1::File::of(self))?;
        bytes.push(b'\n');
        Ok(bytes)
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Save<'static>> {
        const NO_SAVE: &str = "it is not a turnorder save; `turnorder simulate` writes one";
        let text = decode(bytes)?;
        if text.trim().is_empty() {
            bail!("the file is empty; `turnorder simulate` writes a new save");
        }
        let header: Header =
            serde_json::from_str(&text).map_err(|error| match error.classify() {
                Category::Eof => anyhow!("it is cut short at line {}; try a backup", error.line()),
                _ if text.contains(FORMAT) => {
                    anyhow!("it is damaged: {error}; mend that, or try a backup")
                }
                _ => anyhow!(NO_SAVE),
            })?;
        match (header.format.as_deref(), header.version) {
            (Some(FORMAT), Some(VERSION)) => v1::File::read(&text),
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

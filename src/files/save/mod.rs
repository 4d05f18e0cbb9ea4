//! Saves: a whole battle in one readable file.

mod keeper;
mod slot;
mod v1;

pub use keeper::{Keeper, Kept};
pub use slot::Slot;

use anyhow::{Result, anyhow, bail, ensure};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;

use super::document::{check_json_size, from_json, json_syntax};
use super::text::{MOST_BYTES, decode};
use crate::play::{Control, Game, History};
use crate::record::{Moment, Record};

const FORMAT: &str = "turnorder-save";
const VERSION: u64 = 2;

#[derive(Clone)]
pub struct Save {
    pub moment: Moment,
    /// A person has made moves in it, so no seed brings it back.
    pub by_hand: bool,
    past: Past,
}

/// How a game came to where it stands.
#[derive(Clone)]
enum Past {
    None,
    Known(Sitting),
    /// As a file of this version has it. Only `play` needs it read.
    Unread(u64, Box<RawValue>),
}

#[derive(Clone, Serialize, Deserialize)]
struct Sitting {
    control: Control,
    moves: History,
}

#[derive(Serialize)]
struct File<'a> {
    format: &'static str,
    version: u64,
    by_hand: bool,
    #[serde(flatten)]
    record: Record,
    history: Option<&'a Sitting>,
}

/// What every version of the format has around its record.
#[derive(Deserialize)]
struct Envelope<'a> {
    format: Option<String>,
    version: Option<u64>,
    #[serde(default)]
    by_hand: bool,
    #[serde(borrow)]
    history: Option<&'a RawValue>,
}

/// The file has moves that cannot be undone any more.
#[derive(Debug)]
pub struct LostMoves;

impl Save {
    pub fn new(moment: Moment, by_hand: bool) -> Self {
        Self { moment, by_hand, past: Past::None }
    }

    pub fn of_game(game: &Game) -> Self {
        let sitting = Sitting { control: game.control.clone(), moves: game.history().clone() };
        Self { moment: game.now().clone(), by_hand: true, past: Past::Known(sitting) }
    }

    /// Whom a person led in it.
    pub fn control(&self) -> Option<Control> {
        #[derive(Deserialize)]
        struct Led {
            control: Control,
        }
        match &self.past {
            Past::None => None,
            Past::Known(sitting) => Some(sitting.control.clone()),
            Past::Unread(_, json) => Some(serde_json::from_str::<Led>(json.get()).ok()?.control),
        }
    }

    pub fn history(&self) -> Result<History, LostMoves> {
        let is_sound = |history: &History| {
            history.patches().all(|patch| check_json_size(patch.text().as_bytes()).is_ok())
        };
        match &self.past {
            Past::None => Some(History::default()),
            Past::Known(sitting) => Some(sitting.moves.clone()),
            Past::Unread(1, json) => from_json::<v1::Lines>(json.get())
                .ok()
                .and_then(|lines| lines.into_history(&self.moment)),
            Past::Unread(_, json) => serde_json::from_str::<Sitting>(json.get())
                .ok()
                .map(|sitting| sitting.moves)
                .filter(is_sound),
        }
        .ok_or(LostMoves)
    }

    /// It refuses to make a file that could not be opened again.
    pub fn to_bytes(&self) -> Result<Vec<u8>> {
        let (by_hand, record) = (self.by_hand, Record::of(&self.moment));
        let history = if let Past::Known(sitting) = &self.past { Some(sitting) } else { None };
        let file = File { format: FORMAT, version: VERSION, by_hand, record, history };
        let text = serde_json::to_string_pretty(&file)? + "\n";
        let battle = &text[..text.find("\n  \"history\":").unwrap_or(text.len())];
        ensure!(
            text.len() as u64 <= MOST_BYTES && check_json_size(battle.as_bytes()).is_ok(),
            "the battle is past the limits of a file; it needs fewer combatants, stats or actions"
        );
        Ok(text.into())
    }

    /// Whether JSON claims to be a save, sound or not.
    pub fn is_meant(text: &str) -> bool {
        text.contains(&format!("\"{FORMAT}\""))
    }

    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        Self::from_text(&decode(bytes)?)
    }

    pub fn from_text(text: &str) -> Result<Self> {
        const NO_SAVE: &str =
            "it is not a turnorder save; to run a scenario, use `turnorder simulate FILE`";
        if text.trim().is_empty() {
            bail!("the file is empty; `turnorder simulate` writes a new save");
        }
        let Envelope { format, version, by_hand, history } =
            serde_json::from_str(text).map_err(|error| {
                match error.is_eof() || Self::is_meant(text) {
                    true => anyhow!("{}; mend it, or load a backup", json_syntax(text, &error)),
                    false => anyhow!(NO_SAVE),
                }
            })?;
        let version = match (format.as_deref(), version) {
            (Some(FORMAT), Some(version @ 1..=VERSION)) => version,
            (Some(FORMAT), Some(newer)) if newer > VERSION => bail!(
                "it has format version {newer}, newer than this program's {VERSION}; upgrade turnorder"
            ),
            (Some(FORMAT), _) => {
                bail!("its \"version\" is missing or wrong; it should be {VERSION}")
            }
            _ => bail!(NO_SAVE),
        };
        let record: Record = match history {
            Some(history) => from_json(&without(text, history.get()))?,
            None => from_json(text)?,
        };
        let past = history.map_or(Past::None, |json| Past::Unread(version, json.to_owned()));
        Ok(Self { moment: record.restore()?, by_hand, past })
    }

    fn is_same_battle(&self, other: &Self) -> bool {
        let (one, other) = (&self.moment, &other.moment);
        one.seed == other.seed && one.fight.scenario == other.fight.scenario
    }
}

/// The text without a part that is a slice of it, its lines keeping their numbers. A history stays
/// text, so it does not count toward the limits of what is parsed.
fn without(text: &str, part: &str) -> String {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    let breaks = "\n".repeat(part.matches('\n').count());
    format!("{}null{breaks}{}", &text[..start], &text[start + part.len()..])
}

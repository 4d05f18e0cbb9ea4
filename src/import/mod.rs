//! Bestiaries: our own, and other tools', each known by its content.

mod creature;
mod formats;
mod grammar;
mod reading;
mod stat_block;
#[cfg(test)]
mod tests;
pub mod writing;

use std::collections::HashSet;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use stat_block::StatBlock;

use crate::files::draft::{Draft, Format};
use crate::files::library::D20;
use crate::files::roster;
use crate::files::roster::unread::Leftovers;
use crate::files::save::Save;
use crate::files::text::{decode, read_bytes, read_stream};
use crate::scenario::Scenario;
use crate::scenario::model::CombatantDef;
use crate::scenario::shapes::Several;

/// Among so many creatures, some have each kind of defense.
const A_WHOLE_BOOK: usize = 200;
const BUILT_IN: [(&str, &str); 2] = [
    ("bestiary.toml", include_str!("../../examples/bestiary.toml")),
    ("bestiary.md", include_str!("../../examples/bestiary.md")),
];

/// Creatures as the combatants of a scenario, and what was wrong with single records.
#[derive(Clone, Default)]
pub struct Bestiary {
    pub creatures: Scenario,
    pub complaints: Vec<String>,
    /// The columns of a table that may go unread.
    pub leftovers: Leftovers,
    /// It is another tool's, so a later release may read more of it.
    pub is_foreign: bool,
    names: HashSet<String>,
    /// The stat blocks of those of its creatures that have only their names so far, by their places.
    unread: Vec<(usize, StatBlock)>,
}

/// `-` is standard input.
pub fn bytes_of(path: &Path) -> Result<Vec<u8>> {
    if path == Path::new("-") { read_stream(std::io::stdin()) } else { read_bytes(path) }
}

impl Bestiary {
    pub fn open(path: &Path) -> Result<Self> {
        Self::leaf_through(path).map(Self::whole)
    }

    /// Another tool's creatures have only their names until `read_out` is asked for them.
    pub fn leaf_through(path: &Path) -> Result<Self> {
        bytes_of(path)
            .and_then(|bytes| Self::read(path, &bytes))
            .with_context(|| path.display().to_string())
    }

    pub fn read_out(&mut self, is_wanted: impl Fn(&str) -> bool) {
        for (at, block) in self.unread.extract_if(.., |it| is_wanted(&it.1.name)) {
            self.creatures.combatants[at] = creature::entry(&block);
        }
    }

    pub fn whole(mut self) -> Self {
        self.read_out(|_| true);
        self
    }

    pub fn built_in() -> Result<Self> {
        let [first, second] =
            BUILT_IN.map(|(name, text)| Self::read(Path::new(name), text.as_bytes()));
        let (first, mut all) = (first?.creatures, second?);
        all.unread.iter_mut().for_each(|it| it.0 += first.combatants.len());
        all.creatures =
            Scenario { combatants: [first.combatants, all.creatures.combatants].concat(), ..first };
        Ok(all)
    }

    pub fn read(path: &Path, bytes: &[u8]) -> Result<Self> {
        let text = decode(bytes)?;
        ensure!(
            !text.trim().is_empty(),
            "it is empty; if it was fetched or pasted, that has failed"
        );
        let format = Format::of(path, &text);
        let foreign = Self::foreign(format, &text);
        let is_no_known_format = matches!(foreign, Ok(None));
        let read = foreign.and_then(|foreign| match foreign {
            None if format == Format::Table => Self::of_roster(&text),
            None => Self::own(path, format, &text),
            // A bare list of our own combatants looks like another tool's.
            Some(nobody) if nobody.names.is_empty() && format == Format::Json => {
                Ok(Self::own(path, format, &text).ok().filter(Self::has_health).unwrap_or(nobody))
            }
            Some(bestiary) => Ok(bestiary),
        });
        if read.as_ref().is_ok_and(|bestiary| !bestiary.names.is_empty()) {
            return read;
        }
        formats::strangers::refuse(&text)?;
        let is_prose = format == Format::Table
            && text.lines().next().is_some_and(|it| !it.contains([',', ';', '\t']));
        let first = match read {
            Err(_) if is_prose && is_no_known_format => None,
            read => read?.complaints.into_iter().next(),
        };
        bail!(
            "no creature could be read{}; it should be stat blocks as text or Markdown, with a name, an armor class and hit points, or a file of 5e-database, Open5e, 5etools, Obsidian, Improved Initiative or DnD-battler, or a scenario",
            first.map(|first| format!(" ({first})")).unwrap_or_default()
        )
    }

    /// `None` if it is in a format of ours.
    pub fn foreign(format: Format, text: &str) -> Result<Option<Self>> {
        let Some(records) = formats::read(format, text)? else { return Ok(None) };
        let mut bestiary =
            Self { complaints: records.complaints, is_foreign: true, ..Self::default() };
        bestiary.leftovers.columns = records.columns;
        for record in records.all {
            let (at, mut unread) = (bestiary.creatures.combatants.len(), None);
            let named = record.block.map(|block| CombatantDef {
                name: unread.insert(block).name.clone(),
                ..CombatantDef::default()
            });
            bestiary.add(&record.place, named);
            bestiary.unread.extend(
                unread.filter(|_| bestiary.creatures.combatants.len() > at).map(|it| (at, it)),
            );
        }
        if bestiary.unread.len() > 1 && bestiary.unread.iter().all(|it| it.1.kind.is_empty()) {
            bestiary.complaints.push("it gives no creature a type or a size, so each counts as Medium, and Turn Undead and Hold Person affect none; another export of the book may have them".into());
        }
        let is_nowhere = |at: usize| bestiary.unread.iter().all(|it| it.1.defenses[at].is_empty());
        let lost = ["resistance", "immunity", "vulnerability"].into_iter().enumerate();
        let lost: Vec<_> = lost.filter(|it| is_nowhere(it.0)).map(|it| it.1).collect();
        if bestiary.unread.len() > A_WHOLE_BOOK && !lost.is_empty() {
            bestiary.complaints.push(format!(
                "it gives no creature any {}, so this export may have lost them; give one like --set NAME.resist=fire",
                lost.join(" or ")
            ));
        }
        bestiary.creatures.library = Several::one(D20.into());
        Ok(Some(bestiary))
    }

    fn own(path: &Path, format: Format, text: &str) -> Result<Self> {
        let own = match format == Format::Json && Save::is_meant(text) {
            true => Save::from_text(text)?.moment.fight.scenario.clone(),
            false => {
                let mut draft = Draft::read(path, format, text)?;
                // Every creature can name what d20 has, so that is taken in only for its classes.
                let is_only_d20 =
                    draft.scenario.library[..] == [D20] && !path.with_file_name(D20).is_file();
                if !is_only_d20 || draft.scenario.combatants.iter().any(|it| it.from.is_some()) {
                    draft.take_libraries(path)?;
                }
                draft.scenario.combatants.extend(draft.creatures);
                draft.scenario
            }
        };
        let mut bestiary = Self::default();
        bestiary.creatures.take_names_from(&own);
        (bestiary.creatures.names, bestiary.creatures.library) = (own.names, own.library);
        for (entry, at) in own.combatants.into_iter().zip(1..) {
            bestiary.add(&format!("combatant {at}"), Ok(entry));
        }
        Ok(bestiary)
    }

    fn of_roster(text: &str) -> Result<Self> {
        let (roster, mut bestiary) = (roster::read(text)?, Self::default());
        for (line, entry) in roster.rows {
            bestiary.add(&format!("line {line}"), entry);
        }
        bestiary.complaints.extend(roster.leftovers.lost_stats());
        bestiary.leftovers.columns = roster.leftovers.columns;
        Ok(bestiary)
    }

    fn has_health(&self) -> bool {
        self.creatures.combatants.iter().any(|entry| entry.health.is_some())
    }

    fn add(&mut self, place: &str, entry: Result<CombatantDef>) {
        let complaint = match entry {
            Err(why) => format!("{why:#}; it is left out"),
            Ok(entry) if entry.name.trim().is_empty() || entry.name.chars().nth(200).is_some() => {
                "its name is missing, or past the limit of 200 characters; it is left out".into()
            }
            Ok(entry) if !self.names.insert(entry.name.to_lowercase()) => {
                "that name was there already, and the first stands".into()
            }
            Ok(entry) => return self.creatures.combatants.push(entry),
        };
        self.complaints.push(format!("{place}: {complaint}"));
    }
}

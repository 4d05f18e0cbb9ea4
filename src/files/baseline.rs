//! The figures of a survey as a file, and what has moved between two of them.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::replace::{self, Policy};
use crate::analysis::estimate::{Estimate, Z_95};
use crate::analysis::variants::measurement::Metric;
use crate::analysis::variants::survey::Row;
use crate::parse::document::from_json;
use crate::parse::text::{decode, read_bytes};
use crate::scenario::Scenario;
use crate::scenario::model::{OneOrMany, is_same_name, to_json};

/// How many standard errors two samples must differ by. Noise does that about once in 150,000 figures.
const Z: f64 = 4.5;
/// A share that moves by less than this, or a length that moves by less than twice this share of
/// itself, is no news.
const MIN_CHANGE: f64 = 0.01;
const NOT_A_SURVEY: &str =
    "it is not the result of a survey; make one with `turnorder survey --save FILE`";

/// The part of a survey's JSON that a later one is compared with.
#[derive(Deserialize)]
pub struct Baseline {
    /// The style of each team that had one.
    pub play: IndexMap<String, String>,
    pub encounters: Vec<Figures>,
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Figures {
    pub name: String,
    pub level: Option<u32>,
    pub win: f64,
    /// `None` in an order without rounds.
    pub rounds: Option<f64>,
    /// The damage that the party takes, as a share of its health.
    pub cost: f64,
    pub resources: IndexMap<String, f64>,
    pub deaths: f64,
    pub turns: f64,
    /// Half the width of the 95% interval of each figure and resource.
    pub margins: IndexMap<String, Option<f64>>,
    /// The same fight has the same checksum, in one version of the program.
    pub checksum: String,
}

#[derive(Serialize)]
pub struct Moved {
    pub what: String,
    pub before: f64,
    pub after: f64,
}

/// What has happened to one encounter.
#[derive(Serialize)]
#[serde(tag = "change", rename_all = "snake_case")]
pub enum Difference {
    Added { name: String },
    Removed { name: String },
    Moved { name: String, figures: Vec<Moved> },
}

impl Figures {
    pub fn new(row: &Row) -> Self {
        let own = Metric::FIGURES.map(|(name, metric)| (name.to_owned(), row.result.get(metric)));
        let (costs, finite) = (row.profile.costs(), |it: f64| it.is_finite().then_some(it));
        let margin = |(name, it): (String, Estimate)| (name, finite(it.margin()));
        // Where its files are and what it is called make no difference to a fight.
        let fight =
            Scenario { name: None, bestiary: OneOrMany::Unset, ..row.usual.fight.scenario.clone() };
        let text = format!("{}{}", env!("CARGO_PKG_VERSION"), to_json(&fight));
        Self {
            name: row.encounter.title().into(),
            level: row.level,
            win: row.mean(Metric::Win),
            rounds: finite(row.mean(Metric::Rounds)),
            cost: row.mean(Metric::Hurt),
            resources: costs.iter().map(|(name, cost)| (name.clone(), cost.value)).collect(),
            deaths: row.mean(Metric::Deaths),
            turns: row.mean(Metric::Turns),
            margins: costs.into_iter().chain(own).map(margin).collect(),
            checksum: format!("{:08x}", crc32fast::hash(text.as_bytes())),
        }
    }

    fn values(&self) -> IndexMap<&str, f64> {
        let length = self.rounds.map_or(("turns", self.turns), |rounds| ("rounds", rounds));
        let own = [("win", self.win), length, ("cost", self.cost), ("deaths", self.deaths)];
        let resources = self.resources.iter().map(|(name, share)| (&**name, *share));
        own.into_iter().chain(resources.filter(|it| own.iter().all(|own| own.0 != it.0))).collect()
    }

    /// The figures that differ from those of `before` by more than noise.
    pub fn moved_since(&self, before: &Self) -> Vec<Moved> {
        if self.checksum == before.checksum {
            return Vec::new();
        }
        let (old, new) = (before.values(), self.values());
        let moved = new.into_iter().filter_map(|(what, after)| {
            let margin = |it: &Self| it.margins.get(what).copied().flatten();
            let noise = margin(self)?.hypot(margin(before)?) * Z / Z_95;
            let before = *old.get(what)?;
            let least =
                if ["rounds", "turns"].contains(&what) { 2.0 * before } else { 1.0 } * MIN_CHANGE;
            ((after - before).abs() > noise.max(least)).then(|| Moved {
                what: what.into(),
                before,
                after,
            })
        });
        moved.collect()
    }
}

impl Baseline {
    pub fn read(path: &Path) -> Result<Self> {
        let read = || from_json(&decode(&read_bytes(path)?)?).context(NOT_A_SURVEY);
        read().with_context(|| path.display().to_string())
    }

    /// `compare` says what has moved in a row since its earlier figures. Encounters of the same
    /// name are matched in order.
    pub fn differences(
        &self,
        rows: &[Row],
        is_whole_game: bool,
        compare: impl Fn(&Row, &Figures) -> Result<Vec<Moved>>,
    ) -> Result<Vec<Difference>> {
        let (mut unmatched, mut found) = (Vec::from_iter(&self.encounters), Vec::new());
        for row in rows {
            let name = row.encounter.title().to_owned();
            match unmatched.iter().position(|old| is_same_name(&old.name, &name)) {
                None => found.push(Difference::Added { name }),
                Some(index) => {
                    let figures = compare(row, unmatched.remove(index))?;
                    found.extend(
                        (!figures.is_empty()).then_some(Difference::Moved { name, figures }),
                    );
                }
            }
        }
        unmatched.retain(|_| is_whole_game);
        found.extend(unmatched.iter().map(|old| Difference::Removed { name: old.name.clone() }));
        Ok(found)
    }
}

/// The file of `--save`. It replaces only an earlier survey, and keeps a copy of that.
pub struct BaselineFile<'a>(pub &'a Path);

impl Policy for BaselineFile<'_> {
    fn needs_copy(&self, old: &[u8]) -> Result<bool> {
        let is_a_survey = decode(old).is_ok_and(|text| from_json::<Baseline>(&text).is_ok());
        ensure!(
            old.is_empty() || is_a_survey,
            "the file there is not a survey; choose another name"
        );
        Ok(is_a_survey)
    }
}

impl BaselineFile<'_> {
    /// Fails early if `write` would refuse.
    pub fn check(&self) -> Result<()> {
        replace::check(self.0, self).with_context(|| self.write_error())
    }

    /// Returns the path of the copy, if one was made.
    pub fn write(&self, survey: &serde_json::Value) -> Result<Option<PathBuf>> {
        replace::write(self.0, format!("{survey:#}\n").as_bytes(), self)
            .with_context(|| self.write_error())
    }

    fn write_error(&self) -> String {
        format!("cannot write {}", self.0.display())
    }
}

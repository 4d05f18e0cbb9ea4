//! Measures every encounter of a game, at its own level or at the lowest that wins it.

pub mod curves;
pub mod flags;
mod skills;

use std::ops::RangeInclusive;

use anyhow::Result;

use super::Variant;
use super::experiment::{Experiment, TURNS_PER_SECOND};
use super::measurement::{Measurement, Metric};
use crate::analysis::profile::Profile;
use crate::analysis::sampled::SeedMode;
use crate::analysis::search::{Coverage, FULL_BUDGET, QUICK_BUDGET};
use crate::analysis::styles::Styles;
use crate::analysis::{Silent, Watcher};
use crate::dice::Seed;
use crate::scenario::model::ListedEncounter;
use crate::scenario::tactics::Tactics;

/// The chance to win that an encounter with no level of its own is measured at.
pub const WANTED_WIN: f64 = 0.9;
/// Levels and skills are judged on the same dice in every survey, so that only a change to the game
/// changes the answer.
const FIXED_SEED: Seed = Seed(0x51c3_9e0d_7a44_b2f1);
/// A level gets more battles only while it is unclear whether it wins often enough.
const RUNS_FOR_A_LEVEL: [u64; 3] = [32, 256, 1_024];
const TURN_BUDGET: f64 = 6.0 * TURNS_PER_SECOND;
const RUNS: RangeInclusive<u64> = 100..=4_000;
const PROFILE_RUNS: u64 = 300;

#[derive(Clone, Copy, PartialEq)]
pub enum LevelKind {
    /// The encounter's own, or the party's.
    Given,
    /// The lowest that wins often enough.
    Lowest,
    /// The highest, which still does not.
    Highest,
}

pub struct Row<'a> {
    /// Its index in `Survey::encounters`.
    pub index: usize,
    pub encounter: &'a ListedEncounter,
    /// `None` if the party has no levels.
    pub level: Option<u32>,
    pub level_kind: LevelKind,
    /// With the scenario's own tactics.
    pub usual: Variant,
    pub tactics: Tactics,
    pub result: Measurement,
    pub profile: Profile,
}

impl Row<'_> {
    pub fn is_boss(&self) -> bool {
        self.encounter.boss == Some(true)
    }

    pub fn mean(&self, metric: Metric) -> f64 {
        self.result.get(metric).value
    }
}

pub struct Survey<'a> {
    pub encounters: &'a [ListedEncounter],
    /// Takes the index of an encounter, and a level for the party.
    pub make_variant: &'a (dyn Fn(usize, Option<u32>) -> Result<Variant> + Sync),
    /// `None` if the party's level cannot be searched for.
    pub max_level: Option<u32>,
    pub styles: &'a Styles,
    /// The battles for each encounter, if the user has chosen that.
    pub runs: Option<u64>,
    pub seed: Seed,
}

impl<'a> Survey<'a> {
    /// The tactics for each encounter. Skilled ones are searched for at the level that its usual tactics
    /// need, starting from those of the encounter before.
    pub fn find_tactics(&self, watcher: &dyn Watcher) -> Result<(Vec<Tactics>, Coverage)> {
        let (fixed, count) = (self.styles.fixed_tactics(), self.encounters.len());
        let (mut all, mut coverage) = (Vec::new(), Coverage::Full);
        let searched = Vec::from_iter(0..if self.styles.has_skilled() { count } else { 0 });
        let budget = QUICK_BUDGET.min(FULL_BUDGET / count as f64);
        let results = self.experiment(watcher).map_sequential(&searched, |&index, experiment| {
            let (level, _) = self.level_for(index, &fixed, watcher)?;
            let (base, known) =
                ((self.make_variant)(index, level)?, &all[all.len().saturating_sub(1)..]);
            let found = self.styles.find_tactics(&base, known, budget, experiment.watcher)?;
            coverage = coverage.min(found.coverage);
            all.push(found.tactics);
            anyhow::Ok(())
        });
        results.into_iter().flatten().collect::<Result<()>>()?;
        all.resize(count, fixed);
        Ok((all, coverage))
    }

    /// After a cancellation some rows are missing.
    pub fn measure(&self, tactics: &[Tactics], watcher: &dyn Watcher) -> Result<Vec<Row<'a>>> {
        let indexes = Vec::from_iter(0..self.encounters.len());
        let rows = self.experiment(watcher).map_parallel(&indexes, |&index, experiment| {
            let (level, level_kind) = self.level_for(index, &tactics[index], watcher)?;
            let row =
                self.measure_at(index, level, &tactics[index], &Silent(experiment.watcher))?;
            Ok(row.map(|row| Row { level_kind, ..row }))
        });
        rows.into_iter().flatten().filter_map(Result::transpose).collect()
    }

    /// `None` if it was cancelled.
    pub fn measure_at(
        &self,
        index: usize,
        level: Option<u32>,
        tactics: &Tactics,
        watcher: &dyn Watcher,
    ) -> Result<Option<Row<'a>>> {
        let (usual, experiment) = ((self.make_variant)(index, level)?, self.experiment(watcher));
        let (played, count) = (usual.with_tactics(tactics)?, self.encounters.len());
        let runs = self
            .runs
            .unwrap_or_else(|| experiment.affordable_runs(TURN_BUDGET, count, &played, RUNS));
        let profile = Profile::measure(&played, self.seed, runs.min(PROFILE_RUNS), watcher);
        let result = experiment.sample(&played, runs).filter(|_| !watcher.is_cancelled());
        Ok(result.map(|result| Row {
            index,
            encounter: &self.encounters[index],
            level: usual.fight.level_of(usual.team),
            level_kind: LevelKind::Given,
            usual,
            tactics: tactics.clone(),
            result,
            profile,
        }))
    }

    fn experiment<'w>(&self, watcher: &'w dyn Watcher) -> Experiment<'w> {
        Experiment { seeds: SeedMode::PerBattle(self.seed), watcher }
    }

    /// Bisects the levels, since a higher one is taken to do no worse.
    fn level_for(
        &self,
        index: usize,
        tactics: &Tactics,
        watcher: &dyn Watcher,
    ) -> Result<(Option<u32>, LevelKind)> {
        let own = self.encounters[index].level;
        let (None, Some(max)) = (own, self.max_level) else { return Ok((own, LevelKind::Given)) };
        let experiment =
            Experiment { seeds: SeedMode::PerBattle(FIXED_SEED), watcher: &Silent(watcher) };
        let (mut fails, mut wins) = (0, max + 1);
        while wins - fails > 1 {
            // Most fights are won early, and there the party has few skills to compile.
            let level = fails.midpoint(wins).min(2 * fails + 2);
            let variant = (self.make_variant)(index, Some(level))?.with_tactics(tactics)?;
            *if wins_often_enough(&variant, experiment) { &mut wins } else { &mut fails } = level;
        }
        Ok((Some(wins.min(max)), if wins > max { LevelKind::Highest } else { LevelKind::Lowest }))
    }
}

fn wins_often_enough(variant: &Variant, experiment: Experiment) -> bool {
    let mut win = 0.0;
    for result in RUNS_FOR_A_LEVEL.into_iter().map_while(|runs| experiment.sample(variant, runs)) {
        let estimate = result.get(Metric::Win);
        win = estimate.value;
        if !(estimate.low..=estimate.high).contains(&WANTED_WIN) {
            break;
        }
    }
    win >= WANTED_WIN
}

//! A table of variants. Each row is the curve of one number, for one value of a second number or
//! for one group of enemies.

use std::ops::RangeInclusive;

use anyhow::Result;

use super::Variant;
use super::experiment::{Experiment, TURNS_PER_SECOND};
use super::tuner::{Curve, CurveSettings, Fit, Point, Target, grid, tune};
use crate::analysis::Budget;

/// A range with more values than this is shown at `GRID_STEPS` even steps.
const MAX_VALUES: i64 = 20;
const GRID_STEPS: i64 = 10;
const TURN_BUDGET: f64 = 5.0 * TURNS_PER_SECOND;
const RUNS: RangeInclusive<u64> = 400..=10_000;
/// If the middle cell has exact odds within the probe's budget, every cell is tried with the other.
const PROBE_MIB: u32 = 2;
const EXACT_MIB: u32 = 8;
/// The most rows that the search for two targets inserts.
const MAX_EXTRA_ROWS: usize = 8;
/// The number of best cells that are measured again.
const FINALISTS: usize = 6;

pub fn axis_values(range: &RangeInclusive<i64>) -> Vec<i64> {
    let span = range.end() - range.start();
    grid(range, if span < MAX_VALUES { span } else { GRID_STEPS })
}

pub struct Row {
    pub key: i64,
    /// It is tuned for the first target, so it may have points between the columns.
    pub curve: Curve,
}

/// The cell that comes nearest to all the targets.
pub struct BestCell {
    pub key: i64,
    pub point: Point,
    pub is_near: bool,
}

pub struct Table<'a> {
    /// Takes the key of a row and the value of a column.
    make_variant: &'a (dyn Fn(i64, i64) -> Result<Variant> + Sync),
    targets: &'a [Target],
    settings: CurveSettings,
    /// Ascending by key. After a cancellation some are missing.
    pub rows: Vec<Row>,
}

impl<'a> Table<'a> {
    /// With `runs` it always samples.
    pub fn measure(
        make_variant: &'a (dyn Fn(i64, i64) -> Result<Variant> + Sync),
        keys: &[i64],
        columns: &[i64],
        targets: &'a [Target],
        runs: Option<u64>,
        experiment: Experiment,
    ) -> Result<Self> {
        let middle = make_variant(keys[keys.len() / 2], columns[columns.len() / 2])?;
        let is_small = runs.is_none() && experiment.exact(&middle, Budget::mib(PROBE_MIB)).is_ok();
        let cells = keys.len() * columns.len() * (1 + targets.len());
        let runs =
            runs.unwrap_or_else(|| experiment.affordable_runs(TURN_BUDGET, cells, &middle, RUNS));
        let settings = CurveSettings {
            values: columns.into(),
            budget: is_small.then(|| Budget::mib(EXACT_MIB)),
            runs: runs..=runs * 4,
            runs_per_pass: 0,
        };
        let mut table = Self { make_variant, targets, settings, rows: Vec::new() };
        table.add_rows(keys, experiment)?;
        Ok(table)
    }

    fn add_rows(&mut self, keys: &[i64], experiment: Experiment) -> Result<()> {
        let rows = experiment.map_sequential(keys, |&key, experiment| {
            let make_variant = |value| (self.make_variant)(key, value);
            let target = self.targets.first().copied();
            let curve = tune(&make_variant, self.settings.clone(), target, experiment)?;
            anyhow::Ok((!curve.points.is_empty()).then_some(Row { key, curve }))
        });
        for row in rows.into_iter().flatten() {
            self.rows.extend(row?);
        }
        self.rows.sort_by_key(|row| row.key);
        Ok(())
    }

    /// The distance from all the targets, in tolerances.
    fn distance(&self, point: &Point) -> f64 {
        let distances = self.targets.iter().map(|it| it.error(point).abs() / it.tolerance());
        distances.fold(0.0, f64::hypot)
    }

    /// Only for a table whose keys are values. Each row already meets the first target if it can.
    /// This inserts rows where the second is crossed, and measures the best cells more precisely.
    pub fn find_best(&mut self, experiment: Experiment) -> Result<Option<BestCell>> {
        let shown_keys: Vec<_> = self.rows.iter().map(|row| row.key).collect();
        for _ in 0..MAX_EXTRA_ROWS {
            let Some(key) = self.next_key_to_try() else { break };
            self.add_rows(&[key], experiment)?;
        }
        let mut cells = Vec::new();
        for row in &self.rows {
            cells.extend(row.curve.points.iter().map(|point| (row.key, point.clone())));
        }
        self.rows.retain(|row| shown_keys.contains(&row.key));
        cells.sort_by(|a, b| self.distance(&a.1).total_cmp(&self.distance(&b.1)));
        cells.truncate(FINALISTS);
        let results = experiment.map_parallel(&cells, |(key, point), experiment| {
            if point.result.is_exact() {
                return Ok(None);
            }
            let variant = (self.make_variant)(*key, point.value)?;
            anyhow::Ok(experiment.sample(&variant, self.settings.runs.end() * 4))
        });
        for ((_, point), result) in cells.iter_mut().zip(results) {
            let result = result.transpose()?.flatten();
            if let Some(better) = result.filter(|it| it.runs > point.result.runs) {
                point.result = better;
            }
        }
        cells.sort_by(|a, b| self.distance(&a.1).total_cmp(&self.distance(&b.1)));
        Ok(cells.into_iter().next().map(|(key, point)| {
            let is_near = self.targets.iter().all(|it| it.error(&point).abs() <= it.tolerance());
            BestCell { key, point, is_near }
        }))
    }

    /// The middle of a gap in which the last target is crossed, or else of one beside the best row.
    fn next_key_to_try(&self) -> Option<i64> {
        let target = self.targets.last()?;
        let distance =
            |row: &Row| row.curve.tuned.as_ref().map_or(f64::MAX, |it| self.distance(&it.nearest));
        let error = |row: &Row| {
            let reachable = row.curve.tuned.as_ref().filter(|it| it.fit != Fit::OutOfReach);
            reachable.map_or(0.0, |it| target.error(&it.nearest))
        };
        let least = self.rows.iter().map(distance).fold(f64::MAX, f64::min);
        let gaps = self.rows.array_windows().filter(|[a, b]| b.key - a.key > 1 && least > 0.3);
        let crossing = gaps.clone().find(|[a, b]| error(a) * error(b) < 0.0);
        let beside_best = gaps.filter(|[a, b]| distance(a) == least || distance(b) == least);
        let [a, b] = crossing.or(beside_best.max_by_key(|[a, b]| b.key - a.key))?;
        Some(a.key.midpoint(b.key))
    }
}

//! Many variants side by side: for each row, the curve of one number. A row is a value of another
//! number, or a group of enemies.

use std::ops::RangeInclusive;

use super::Budget;
use super::tuner::{Fit, Plan, Point, Target, Tuned, Tuner, grid};
use super::variants::{Bench, Variant, Work};

/// A range of up to so many values is shown whole, and a wider one at so many even steps.
const MOST_VALUES: i64 = 20;
const STEPS: i64 = 10;
const WORK: Work = Work(5.0 * Work::SECOND);
const RUNS: RangeInclusive<u64> = 400..=10_000;
/// If one cell can be had exactly within the first, all are tried within the second.
const EXACT_MIB: [u32; 2] = [2, 8];
/// At most so many rows are put between the others, in the search for two targets.
const MORE_ROWS: usize = 8;
const RIVALS: usize = 6;

pub fn values_of(range: &RangeInclusive<i64>) -> Vec<i64> {
    let span = range.end() - range.start();
    grid(range, if span < MOST_VALUES { span } else { STEPS })
}

pub struct Row {
    pub key: i64,
    /// Those of the columns, and any that the search put between them.
    pub points: Vec<Point>,
    /// For the first target.
    pub tuned: Option<Tuned>,
}

/// The two numbers that come nearest to the targets.
pub struct Best {
    pub key: i64,
    pub point: Point,
    pub is_near: bool,
}

pub struct Table<'a, E> {
    /// By the key of a row, and a value.
    variant: &'a (dyn Fn(i64, i64) -> Result<Variant, E> + Sync),
    range: RangeInclusive<i64>,
    targets: &'a [Target],
    plan: Plan,
    /// Ascending by key. If it was called off, some are missing.
    pub rows: Vec<Row>,
}

impl<'a, E: Send> Table<'a, E> {
    /// With `runs` it always samples.
    pub fn fill(
        variant: &'a (dyn Fn(i64, i64) -> Result<Variant, E> + Sync),
        (keys, range): (&[i64], &RangeInclusive<i64>),
        targets: &'a [Target],
        runs: Option<u64>,
        bench: Bench,
    ) -> Result<Self, E> {
        let values = values_of(range);
        let middle = variant(keys[keys.len() / 2], values[values.len() / 2])?;
        let [cheap, ample] = EXACT_MIB.map(Budget::mib);
        let budget = (runs.is_none() && bench.exact(&middle, cheap).is_ok()).then_some(ample);
        let cells = keys.len() * values.len() * (1 + targets.len());
        let runs = runs.unwrap_or_else(|| {
            bench.runs_within(WORK, cells, &middle).clamp(*RUNS.start(), *RUNS.end())
        });
        let plan = Plan { values, budget, runs: runs..=runs * 4, runs_a_round: 0 };
        let mut table = Self { variant, range: range.clone(), targets, plan, rows: Vec::new() };
        table.add_rows(keys, bench)?;
        Ok(table)
    }

    pub fn columns(&self) -> Vec<i64> {
        values_of(&self.range)
    }

    fn add_rows(&mut self, keys: &[i64], bench: Bench) -> Result<(), E> {
        let row = |key: &i64, bench: Bench| {
            let variant = |value| (self.variant)(*key, value);
            let mut tuner = Tuner::trace(&variant, self.plan.clone(), bench)?;
            let tuned = self.targets.first().map(|it| tuner.seek(*it, bench)).transpose()?;
            Ok(Row { key: *key, points: tuner.points(), tuned: tuned.flatten() })
        };
        for row in bench.each_in_turn(keys, row).into_iter().flatten() {
            self.rows.extend(Some(row?).filter(|row| !row.points.is_empty()));
        }
        self.rows.sort_by_key(|row| row.key);
        Ok(())
    }

    fn miss(&self, point: &Point) -> f64 {
        let misses = self.targets.iter().map(|it| it.lead(point).abs() / it.tolerance());
        misses.fold(0.0, f64::hypot)
    }

    /// For rows that are values too. Each row has met the first target if it can; rows are added
    /// where the second is crossed, and the best of all are measured again with more battles.
    pub fn best(&mut self, bench: Bench) -> Result<Option<Best>, E> {
        let keys: Vec<_> = self.rows.iter().map(|row| row.key).collect();
        for _ in 0..MORE_ROWS {
            let Some(key) = self.gap_to_fill() else { break };
            self.add_rows(&[key], bench)?;
        }
        let all =
            self.rows.iter().flat_map(|row| row.points.iter().map(|it| (row.key, it.clone())));
        let mut rivals: Vec<_> = all.collect();
        self.rows.retain(|row| keys.contains(&row.key));
        rivals.sort_by(|a, b| self.miss(&a.1).total_cmp(&self.miss(&b.1)));
        rivals.truncate(RIVALS);
        let again = bench.each(&rivals, |(key, point), bench| match point.trial.runs() {
            0 => Ok(None),
            _ => Ok(bench.sample(&(self.variant)(*key, point.value)?, self.plan.runs.end() * 4)),
        });
        for ((_, point), trial) in rivals.iter_mut().zip(again) {
            let trial = trial.transpose()?.flatten();
            if let Some(trial) = trial.filter(|it| it.runs() > point.trial.runs()) {
                point.trial = trial;
            }
        }
        let best = rivals.into_iter().min_by(|a, b| self.miss(&a.1).total_cmp(&self.miss(&b.1)));
        Ok(best.map(|(key, point)| {
            let is_near = self.targets.iter().all(|it| it.lead(&point).abs() <= it.tolerance());
            Best { key, point, is_near }
        }))
    }

    /// The middle between two rows where the last target is crossed, or else beside the best row.
    fn gap_to_fill(&self) -> Option<i64> {
        let target = self.targets.last()?;
        let nearest = |row: &Row| row.tuned.as_ref().map(|it| it.nearest.clone());
        let miss = |row: &Row| nearest(row).map_or(f64::MAX, |it| self.miss(&it));
        let least = self.rows.iter().map(miss).fold(f64::MAX, f64::min);
        let is_within_reach =
            |row: &Row| row.tuned.as_ref().is_some_and(|it| it.fit != Fit::OutOfReach);
        let lead = |row: &Row| nearest(row).map_or(0.0, |it| target.lead(&it));
        let gaps = self.rows.windows(2).filter(|pair| pair[1].key - pair[0].key > 1 && least > 0.3);
        let crossing = gaps
            .clone()
            .find(|pair| pair.iter().all(is_within_reach) && lead(&pair[0]) * lead(&pair[1]) < 0.0);
        let beside = gaps.filter(|pair| pair.iter().any(|row| miss(row) == least));
        let pair = crossing.or(beside.max_by_key(|pair| pair[1].key - pair[0].key))?;
        Some(pair[0].key.midpoint(pair[1].key))
    }
}

//! The chance to win as one number varies, and the value that comes nearest to a wanted chance.
//! Nothing here supposes that the curve only rises or only falls.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;
use std::sync::Arc;

use rayon::prelude::*;

use super::estimate::Estimate;
use super::sampled::{self, Effort};
use super::{Budget, Matchup, Watcher, exact};
use crate::battle::State;
use crate::dice::Seed;
use crate::scenario::Fight;
use crate::terms::TeamId;

/// A wider range is first tried at so many even steps.
const GRID: i64 = 200;
const FIRST_RUNS: u64 = 1_000;
const MOST_RUNS: u64 = 256_000;
/// Each round of the search spends about this many runs, on ever fewer values.
const RUNS_A_ROUND: u64 = 400_000;
/// Shared among the values. Where that does not do, an exact answer is not cheap.
const EXACT_MIB: usize = 1_600;
/// A value this far from the target, with its neighbour on the other side, is at a jump.
const JUMP: f64 = 0.02;

/// The battle at one value.
pub struct Variant {
    pub fight: Arc<Fight>,
    pub from: Option<State>,
    pub team: TeamId,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Point {
    pub value: i64,
    pub win: Estimate,
    /// 0 if it is exact.
    pub runs: u64,
}

#[derive(Debug, PartialEq)]
pub enum Fit {
    Near,
    OutOfReach,
    /// The target lies between the nearest value and this neighbour.
    Jump(Point),
}

#[derive(Debug)]
pub struct Tuned {
    pub nearest: Point,
    pub fit: Fit,
    /// Values near which the curve meets the target too.
    pub elsewhere: Vec<i64>,
}

pub struct Tuner<'a, E> {
    variant: &'a (dyn Fn(i64) -> Result<Variant, E> + Sync),
    seed: Seed,
    watcher: &'a dyn Watcher,
    /// `None` once exact answers have proved too dear.
    budget: Option<Budget>,
    /// For each value at first, and at the most.
    runs: RangeInclusive<u64>,
    points: BTreeMap<i64, Point>,
}

struct Silent<'a>(&'a dyn Watcher);

impl Watcher for Silent<'_> {
    fn has_had_enough(&self) -> bool {
        self.0.has_had_enough()
    }
}

fn grid(range: &RangeInclusive<i64>, steps: i64) -> Vec<i64> {
    let (start, span) = (*range.start(), range.end() - range.start());
    let steps = steps.min(span).max(1);
    let mut values: Vec<_> = (0..=steps).map(|step| start + span * step / steps).collect();
    values.dedup();
    values
}

impl<'a, E: Send> Tuner<'a, E> {
    /// Traces the whole curve. With `runs` it always samples; else with `usual_runs` where it must.
    pub fn trace(
        variant: &'a (dyn Fn(i64) -> Result<Variant, E> + Sync),
        range: &RangeInclusive<i64>,
        runs: Option<u64>,
        usual_runs: Option<u64>,
        seed: Seed,
        watcher: &'a dyn Watcher,
    ) -> Result<Self, E> {
        let values = grid(range, GRID);
        let budget = runs.is_none().then(|| Budget::mib((EXACT_MIB / values.len()).min(64) as u32));
        let most = runs.map_or(MOST_RUNS, |runs| runs * 16);
        let runs = runs.or(usual_runs).unwrap_or(FIRST_RUNS);
        let mut tuner =
            Self { variant, seed, watcher, budget, runs: runs..=most, points: BTreeMap::new() };
        tuner.measure(&grid(range, 2), runs)?;
        tuner.budget = budget.filter(|_| {
            tuner.points.values().filter(|point| point.runs == 0).count() * 2 > tuner.points.len()
        });
        tuner.measure(&values, runs)?;
        Ok(tuner)
    }

    pub fn points(&self) -> Vec<Point> {
        self.points.values().copied().collect()
    }

    /// Every value is sampled on the same seeds, so that noise moves neighbours alike.
    fn measure(&mut self, values: &[i64], runs: u64) -> Result<(), E> {
        let wanted: Vec<_> = values
            .iter()
            .filter(|value| self.points.get(value).is_none_or(|it| (1..runs).contains(&it.runs)))
            .collect();
        let (done, silent) = (std::sync::atomic::AtomicU64::new(1), &Silent(self.watcher));
        let points = wanted.par_iter().map(|&&value| {
            let Variant { fight, from, team } = (self.variant)(value)?;
            let matchup =
                Matchup { tables: &fight.tables, from: from.as_ref(), ahead: &fight.ahead };
            let budget = self.budget.filter(|_| !self.points.contains_key(&value));
            let point = match budget.and_then(|budget| exact::chances(matchup, budget, silent).ok())
            {
                Some(odds) => Point { value, win: odds.teams[team.index()].win, runs: 0 },
                None => Point {
                    value,
                    win: sampled::odds(matchup, self.seed, Effort::Runs(runs), silent).teams
                        [team.index()]
                    .win,
                    runs,
                },
            };
            self.watcher.progress(
                done.fetch_add(1, std::sync::atomic::Ordering::Relaxed),
                wanted.len() as u64,
            );
            Ok(point)
        });
        for point in points.collect::<Vec<Result<_, E>>>() {
            let point = point?;
            self.points.insert(point.value, point);
        }
        Ok(())
    }

    /// Spends its further runs only on the values that could still be the nearest.
    pub fn seek(&mut self, target: f64) -> Result<Tuned, E> {
        let miss = |point: &Point| (point.win.value - target).abs();
        let mut runs = *self.runs.start();
        loop {
            self.close_in(target, runs)?;
            let mut rivals = self.points();
            rivals.sort_by(|a, b| miss(a).total_cmp(&miss(b)));
            let nearest = rivals[0];
            if nearest.runs == 0 && rivals.iter().all(|rival| rival.runs == 0)
                || runs >= *self.runs.end()
                || self.watcher.has_had_enough()
            {
                let well_known = rivals.iter().find(|rival| rival.runs == 0 || rival.runs >= runs);
                return Ok(self.judged(*well_known.unwrap_or(&nearest), target));
            }
            runs *= 4;
            rivals.retain(|rival| {
                miss(rival) - rival.win.margin() <= miss(&nearest) + nearest.win.margin()
            });
            let rivals: Vec<_> = rivals
                .iter()
                .map(|rival| rival.value)
                .take((RUNS_A_ROUND / runs).max(3) as usize)
                .collect();
            self.measure(&rivals, runs)?;
        }
    }

    /// Fills in the values that the grid stepped over, where the curve crosses the target or comes nearest it.
    fn close_in(&mut self, target: f64, runs: u64) -> Result<(), E> {
        for _ in 0..40 {
            let points = self.points();
            let lead = |point: &Point| point.win.value - target;
            let least = points
                .iter()
                .min_by(|a, b| lead(a).abs().total_cmp(&lead(b).abs()))
                .map(|point| point.value);
            let matters = |pair: &&[Point]| {
                lead(&pair[0]) * lead(&pair[1]) < 0.0
                    || pair.iter().any(|point| Some(point.value) == least)
            };
            // Between two samples that noise cannot tell apart there is nothing to find.
            let is_open = |pair: &&[Point]| {
                pair[1].value - pair[0].value > 1
                    && (lead(&pair[0]) - lead(&pair[1])).abs()
                        > pair[0].win.margin().min(pair[1].win.margin())
            };
            let middles: Vec<_> = points
                .windows(2)
                .filter(matters)
                .filter(is_open)
                .map(|pair| pair[0].value.midpoint(pair[1].value))
                .take(6)
                .collect();
            if middles.is_empty() || self.watcher.has_had_enough() {
                break;
            }
            self.measure(&middles, runs)?;
        }
        Ok(())
    }

    fn judged(&self, nearest: Point, target: f64) -> Tuned {
        let side = |point: &Point| (point.win.low > target) as i8 - (point.win.high < target) as i8;
        let miss = (nearest.win.value - target).abs();
        let clear: Vec<_> = self.points.values().filter(|point| side(point) != 0).collect();
        let crossings: Vec<_> = clear
            .windows(2)
            .filter(|pair| side(pair[0]) != side(pair[1]))
            .map(|pair| (pair[0].value, pair[1].value))
            .collect();
        // Of a level stretch, the end at which the curve jumps is the one to name.
        let points = self.points();
        let steps = points.windows(2).filter(|pair| {
            pair[1].value - pair[0].value == 1 && side(&pair[0]) * side(&pair[1]) < 0
        });
        let is_level = |point: &Point| {
            (point.win.value - nearest.win.value).abs()
                <= point.win.margin() + nearest.win.margin() + 1e-12
        };
        let edge = steps
            .flat_map(|pair| [(pair[0], pair[1]), (pair[1], pair[0])])
            .find(|(near, _)| miss > JUMP && is_level(near));
        let (nearest, across) = edge.map_or((nearest, None), |(near, across)| (near, Some(across)));
        let fit = match across {
            Some(neighbour) => Fit::Jump(neighbour),
            None if crossings.is_empty() && side(&nearest) != 0 && miss > 0.005 => Fit::OutOfReach,
            _ => Fit::Near,
        };
        let others =
            crossings.iter().filter(|(low, high)| !(*low..=*high).contains(&nearest.value));
        Tuned {
            nearest,
            fit,
            elsewhere: others.map(|(low, high)| low.midpoint(*high)).take(5).collect(),
        }
    }
}

//! How a battle goes as one number varies, and the value that comes nearest to a target.
//! Nothing here supposes that the curve only rises or only falls.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use super::Budget;
use super::estimate::Estimate;
use super::trial::{Measure, Trial};
use super::variants::{Bench, Variant};

/// A wider range is first tried at so many even steps.
const GRID: i64 = 200;
const FIRST_RUNS: u64 = 1_000;
/// For each value of a curve that is drawn for its own sake.
const CURVE_RUNS: u64 = 4_000;
const MOST_RUNS: u64 = 256_000;
const RUNS_A_ROUND: u64 = 400_000;
/// Shared among the values. Where that does not do, an exact answer is not cheap.
const EXACT_MIB: usize = 1_600;

#[derive(Clone, Debug, PartialEq)]
pub struct Point {
    pub value: i64,
    pub trial: Trial,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    pub measure: Measure,
    pub value: f64,
}

impl Target {
    /// What is this far off has missed it: 2 points of a chance, and else 5%.
    pub fn tolerance(self) -> f64 {
        if self.measure.is_a_chance() { 0.02 } else { self.value.max(1.0) * 0.05 }
    }

    fn at(self, point: &Point) -> Estimate {
        point.trial.of(self.measure)
    }

    /// By how much a point is above it. A battle that never ends is longer than any.
    pub fn lead(self, point: &Point) -> f64 {
        Some(self.at(point).value - self.value).filter(|it| !it.is_nan()).unwrap_or(f64::MAX)
    }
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

/// How much is spent on a curve.
#[derive(Clone)]
pub struct Plan {
    /// Those that are tried first, ascending.
    pub values: Vec<i64>,
    /// For an exact answer at one value; `None` if those are too dear.
    pub budget: Option<Budget>,
    /// For each value at first, and at the most.
    pub runs: RangeInclusive<u64>,
    /// Each round of the search spends about this many runs, on ever fewer values.
    pub runs_a_round: u64,
}

impl Plan {
    /// With `runs` it always samples.
    pub fn for_one_curve(
        range: &RangeInclusive<i64>,
        runs: Option<u64>,
        has_a_target: bool,
    ) -> Self {
        let values = grid(range, GRID);
        let budget = runs.is_none().then(|| Budget::mib((EXACT_MIB / values.len()).min(64) as u32));
        let most = runs.map_or(MOST_RUNS, |runs| runs * 16);
        let first = runs.unwrap_or(if has_a_target { FIRST_RUNS } else { CURVE_RUNS });
        Self { values, budget, runs: first..=most, runs_a_round: RUNS_A_ROUND }
    }
}

pub struct Tuner<'a, E> {
    variant: &'a (dyn Fn(i64) -> Result<Variant, E> + Sync),
    plan: Plan,
    points: BTreeMap<i64, Point>,
}

pub(super) fn grid(range: &RangeInclusive<i64>, steps: i64) -> Vec<i64> {
    let (start, span) = (*range.start(), range.end() - range.start());
    let steps = steps.min(span).max(1);
    let mut values: Vec<_> = (0..=steps).map(|step| start + span * step / steps).collect();
    values.dedup();
    values
}

impl<'a, E: Send> Tuner<'a, E> {
    /// Traces the whole curve. If it is called off, it has the values that were tried by then.
    pub fn trace(
        variant: &'a (dyn Fn(i64) -> Result<Variant, E> + Sync),
        plan: Plan,
        bench: Bench,
    ) -> Result<Self, E> {
        let (values, runs) = (plan.values.clone(), *plan.runs.start());
        let mut tuner = Self { variant, plan, points: BTreeMap::new() };
        let silent = Bench { watcher: &super::Silent(bench.watcher), ..bench };
        tuner.measure(&grid(&(values[0]..=values[values.len() - 1]), 2), runs, silent)?;
        let exact = tuner.points.values().filter(|point| point.trial.runs() == 0).count();
        tuner.plan.budget.take_if(|_| exact * 2 <= tuner.points.len());
        tuner.measure(&values, runs, bench)?;
        Ok(tuner)
    }

    pub fn points(&self) -> Vec<Point> {
        self.points.values().cloned().collect()
    }

    /// Every value is sampled on the same seeds, so that noise moves neighbours alike.
    fn measure(&mut self, values: &[i64], runs: u64, bench: Bench) -> Result<(), E> {
        let had = |value: &i64| self.points.get(value).map(|it| it.trial.runs());
        let wanted = values.iter().filter(|it| had(it).is_none_or(|had| (1..runs).contains(&had)));
        let points = bench.each(&Vec::from_iter(wanted), |&&value, bench| {
            let budget = self.plan.budget.filter(|_| had(&value).is_none());
            let trial = bench.measure(&(self.variant)(value)?, budget, runs);
            let trial = trial.filter(|it| had(&value).is_none_or(|had| it.runs() > had));
            Ok(trial.map(|trial| (value, Point { value, trial })))
        });
        for point in points.into_iter().flatten() {
            self.points.extend(point?);
        }
        Ok(())
    }

    /// Spends its further runs only on the values that could still be the nearest. `None` if it was
    /// called off before any value was tried.
    pub fn seek(&mut self, target: Target, bench: Bench) -> Result<Option<Tuned>, E> {
        let (miss, margin) =
            (|it: &Point| target.lead(it).abs(), |it: &Point| target.at(it).margin());
        let mut runs = *self.plan.runs.start();
        loop {
            self.close_in(target, runs, bench)?;
            let mut rivals = self.points();
            rivals.sort_by(|a, b| miss(a).total_cmp(&miss(b)));
            let Some(nearest) = rivals.first().cloned() else { return Ok(None) };
            if rivals.iter().all(|rival| rival.trial.runs() == 0)
                || runs >= *self.plan.runs.end()
                || bench.watcher.has_had_enough()
            {
                let well_known =
                    rivals.into_iter().find(|it| !(1..runs).contains(&it.trial.runs()));
                return Ok(Some(self.judged(&well_known.unwrap_or(nearest), target)));
            }
            runs *= 4;
            rivals.retain(|it| miss(it) - margin(it) <= miss(&nearest) + margin(&nearest));
            rivals.truncate((self.plan.runs_a_round / runs).max(3) as usize);
            self.measure(&Vec::from_iter(rivals.iter().map(|rival| rival.value)), runs, bench)?;
        }
    }

    /// Fills in the values that the grid stepped over, where the curve crosses the target or comes nearest it.
    fn close_in(&mut self, target: Target, runs: u64, bench: Bench) -> Result<(), E> {
        for _ in 0..40 {
            let (points, lead) = (self.points(), |point: &Point| target.lead(point));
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
                        > target.at(&pair[0]).margin().min(target.at(&pair[1]).margin())
            };
            let middles: Vec<_> = points
                .windows(2)
                .filter(matters)
                .filter(is_open)
                .map(|pair| pair[0].value.midpoint(pair[1].value))
                .take(6)
                .collect();
            if middles.is_empty() || bench.watcher.has_had_enough() {
                break;
            }
            self.measure(&middles, runs, bench)?;
        }
        Ok(())
    }

    fn judged(&self, nearest: &Point, target: Target) -> Tuned {
        let side = |point: &Point| {
            let its = target.at(point);
            (its.low > target.value) as i8 - (its.high < target.value) as i8
        };
        let miss = target.lead(nearest).abs();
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
            let [its, best] = [point, nearest].map(|it| target.at(it));
            (its.value - best.value).abs() <= its.margin() + best.margin() + 1e-12
        };
        let edge = steps
            .flat_map(|pair| [(&pair[0], &pair[1]), (&pair[1], &pair[0])])
            .find(|(near, _)| miss > target.tolerance() && is_level(near));
        let (nearest, across) = edge.map_or((nearest, None), |(near, across)| (near, Some(across)));
        let is_short = side(nearest) != 0 && miss > target.tolerance() / 4.0;
        let fit = match across {
            Some(neighbour) => Fit::Jump(neighbour.clone()),
            None if crossings.is_empty() && is_short => Fit::OutOfReach,
            _ => Fit::Near,
        };
        let others =
            crossings.iter().filter(|(low, high)| !(*low..=*high).contains(&nearest.value));
        let elsewhere = others.map(|(low, high)| low.midpoint(*high)).take(5).collect();
        Tuned { nearest: nearest.clone(), fit, elsewhere }
    }
}

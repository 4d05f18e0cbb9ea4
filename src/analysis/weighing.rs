//! What matters to a team: each small change is tried, and those that stand out of the noise are ranked.

use indexmap::IndexMap;

use super::deeds::Deed;
use super::estimate::{Estimate, Z, z_for_all_of};
use super::odds::Odds;
use super::sampled::{self, Effort, Seeds};
use super::trial::{Measure, Trial};
use super::variants::{Bench, Variant, Work};
use super::{Budget, Unfinished, exact};
use crate::scenario::levers::Lever;

const WORK: Work = Work(10.0 * Work::SECOND);
const RUNS: std::ops::RangeInclusive<u64> = 200..=200_000;
/// Within this, an exact answer for every change costs no more than sampling.
const CHEAP_MIB: u32 = 2;
/// A team that wins less often than this, or loses less often, is weighed by health.
pub const LOPSIDED: f64 = 0.05;
/// An exact difference below this would be shown as 0.
const NEGLIGIBLE: f64 = 5e-5;

#[derive(Clone, Copy)]
pub enum Care {
    Usual,
    Runs(u64),
    Exact(Budget),
}

/// The actions and riders of each entry, with whether any of its members ever used them.
pub struct Usage(IndexMap<String, IndexMap<String, bool>>);

impl Usage {
    pub fn survey(bench: Bench, base: &Variant, care: Care) -> Result<Self, Unfinished> {
        let (Seeds::Whole(seed) | Seeds::ByTurn(seed)) = bench.seeds;
        let runs = match care {
            Care::Exact(budget) => {
                return Ok(Self::of(base, &exact::chances(base.matchup(), budget, bench.watcher)?));
            }
            Care::Runs(runs) => runs,
            Care::Usual => runs_for(bench, base, 20),
        };
        let odds = sampled::odds(base.matchup(), seed, Effort::Runs(runs), bench.watcher);
        Ok(Self::of(base, &odds))
    }

    fn of(base: &Variant, odds: &Odds) -> Self {
        let (fights, mut all) = (Vec::from_iter(base.fight.and_later()), IndexMap::new());
        for ((at, id), its) in odds.cast(&base.fight.compiled).into_iter().zip(&odds.combatants) {
            let own: &mut IndexMap<_, _> =
                all.entry(fights[at].entry(id).name.clone()).or_default();
            let is_its_own =
                |deed: &&Deed| !deed.is_granted && (deed.uses() > 0.0 || !deed.is_occasional());
            for deed in its.doings.deeds.iter().filter(is_its_own) {
                *own.entry(deed.name.clone()).or_default() |= deed.uses() > 0.0;
            }
        }
        Self(all)
    }

    pub fn used_by(&self, entry: &str) -> Vec<String> {
        let own = self.0.get(entry).into_iter().flatten();
        own.filter(|it| *it.1).map(|it| it.0.clone()).collect()
    }

    /// Each with its owner first.
    pub fn unused(&self) -> impl Iterator<Item = (&str, &str)> {
        self.0
            .iter()
            .flat_map(|(who, own)| own.iter().filter(|it| !it.1).map(|it| (&**who, &**it.0)))
    }
}

fn runs_for(bench: Bench, base: &Variant, variants: usize) -> u64 {
    bench.runs_within(WORK, variants, base).clamp(*RUNS.start(), *RUNS.end())
}

pub struct Weighed {
    pub lever: Lever,
    trial: Trial,
    /// It is more than noise, even allowing for how many changes were tried.
    pub is_clear: bool,
}

impl Weighed {
    pub fn win(&self) -> Estimate {
        self.trial.of(Measure::Win)
    }

    /// 0 if it is exact.
    pub fn runs(&self) -> u64 {
        self.trial.runs()
    }
}

pub struct Weighing {
    pub base: Trial,
    /// `Win` or `Lead`.
    pub by: Measure,
    /// The clear ones first, by the size of their difference; the others as they came.
    pub changes: Vec<Weighed>,
    /// The scenario cannot be without these, or cannot take them; each with the reason.
    pub refused: Vec<(Lever, String)>,
    /// As it was called off.
    pub untried: usize,
}

impl Weighing {
    /// If it is called off, it has the changes that were tried by then.
    pub fn of(
        bench: Bench,
        base: &Variant,
        levers: &[Lever],
        pulled: impl Fn(&Lever) -> Result<Variant, String> + Sync,
        care: Care,
    ) -> Result<Self, Unfinished> {
        let cheap = Budget::mib(CHEAP_MIB);
        let (budget, runs) = match care {
            Care::Exact(budget) => (Some(budget), None),
            Care::Runs(runs) => (None, Some(runs)),
            Care::Usual => (
                bench.exact(base, cheap).is_ok().then(|| Budget::mib(CHEAP_MIB * 8)),
                Some(runs_for(bench, base, levers.len() + 1)),
            ),
        };
        let measure = |variant: &Variant, bench: Bench| match (budget, runs) {
            (Some(budget), None) => bench.exact(variant, budget),
            _ => bench.measure(variant, budget, runs.unwrap_or(1)).ok_or(Unfinished::Stopped),
        };
        let base = measure(base, bench)?;
        let job = |lever: &Lever, bench: Bench| pulled(lever).map(|it| measure(&it, bench));
        let results = match care {
            Care::Exact(_) => bench.each_in_turn(levers, job),
            _ => bench.each(levers, job),
        };
        let win = base.of(Measure::Win).value;
        let by = if win.min(1.0 - win) < LOPSIDED { Measure::Lead } else { Measure::Win };
        let mut weighing = Self { base, by, changes: Vec::new(), refused: Vec::new(), untried: 0 };
        for (lever, result) in levers.iter().cloned().zip(results) {
            match result {
                None | Some(Ok(Err(Unfinished::Stopped))) => weighing.untried += 1,
                Some(Ok(trial)) => weighing.add(lever, trial?, z_for_all_of(levers.len())),
                Some(Err(why)) => weighing.refused.push((lever, why)),
            }
        }
        let size = |it: &Weighed| match it.is_clear {
            true => it.trial.minus(&weighing.base, by, Z).value.abs(),
            false => 0.0,
        };
        weighing.changes.sort_by(|a, b| size(b).total_cmp(&size(a)));
        Ok(weighing)
    }

    fn add(&mut self, lever: Lever, trial: Trial, z: f64) {
        let Estimate { value, low, high } = trial.minus(&self.base, self.by, z);
        let is_clear = (low > 0.0 || high < 0.0) && value.abs() >= NEGLIGIBLE;
        match value.is_finite() {
            true => self.changes.push(Weighed { lever, trial, is_clear }),
            false => self.untried += 1,
        }
    }

    /// With its 95% interval.
    pub fn difference(&self, change: &Weighed, measure: Measure) -> Estimate {
        change.trial.minus(&self.base, measure, Z)
    }
}

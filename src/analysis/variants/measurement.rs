//! How one variant goes for one team, with confidence intervals.

use super::Variant;
use crate::analysis::difficulty::{FightCost, side_stats};
use crate::analysis::estimate::{Estimate, Z_95};
use crate::analysis::odds::Odds;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Metric {
    Win,
    AnyDeath,
    Deaths,
    EnemyDeaths,
    /// The fraction of its health that the team has left.
    Health,
    /// `Health` minus that of the enemies. It still varies where one side always wins.
    HealthLead,
    /// The damage taken, as a fraction of the team's health.
    Hurt,
    /// NaN if no battle ends.
    Turns,
    /// NaN in an order without rounds, or if some battles never end.
    Rounds,
}

impl Metric {
    /// The figures that `--expect` checks and a survey saves, by the names that users give them.
    pub const FIGURES: [(&str, Self); 5] = [
        ("win", Self::Win),
        ("rounds", Self::Rounds),
        ("cost", Self::Hurt),
        ("deaths", Self::Deaths),
        ("turns", Self::Turns),
    ];

    pub fn is_probability(self) -> bool {
        matches!(self, Self::Win | Self::AnyDeath)
    }

    /// Its name in JSON and in message ids.
    pub fn name(self) -> &'static str {
        self.into()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Batch {
    /// 0 if it is exact.
    runs: u64,
    /// Indexed by `Metric`.
    means: [f64; 9],
}

impl Batch {
    pub fn from_odds(variant: &Variant, odds: &Odds) -> Self {
        let team = &odds.teams[variant.team.index()];
        let [own, enemies] = side_stats(variant.matchup(), odds, variant.team);
        let means = [
            team.win.value,
            team.any_death.value,
            own.deaths,
            enemies.deaths,
            own.health,
            own.health - enemies.health,
            own.hurt,
            odds.mean_turns.unwrap_or(f64::NAN),
            odds.mean_rounds.unwrap_or(f64::NAN),
        ];
        Self { runs: odds.method.runs(), means }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Measurement {
    /// An exact measurement has one. A cancelled batch may have no runs.
    batches: Vec<Batch>,
    /// 0 if it is exact.
    pub runs: u64,
}

impl Measurement {
    pub fn exact(batch: Batch) -> Self {
        Self { batches: vec![batch], runs: 0 }
    }

    pub fn sampled(batches: Vec<Batch>) -> Option<Self> {
        let runs = batches.iter().map(|batch| batch.runs).sum();
        (runs > 0).then_some(Self { batches, runs })
    }

    pub fn is_exact(&self) -> bool {
        self.runs == 0
    }

    /// Whether it is exact, or sampled at least `runs` times.
    pub fn is_as_good_as(&self, runs: u64) -> bool {
        self.is_exact() || self.runs >= runs
    }

    pub fn get(&self, metric: Metric) -> Estimate {
        let batches = self.batches.iter().map(|batch| (batch.means[metric as usize], batch.runs));
        if self.is_exact() {
            Estimate::point(self.batches[0].means[metric as usize])
        } else if metric.is_probability() {
            let hits = batches.map(|(mean, runs)| (mean * runs as f64).round()).sum();
            Estimate::sampled(hits, self.runs as f64)
        } else {
            Estimate::from_batches(batches, Z_95)
        }
    }

    /// The paired difference from `base`, give or take `z` standard errors.
    pub fn minus(&self, base: &Self, metric: Metric, z: f64) -> Estimate {
        let mean = |batch: &Batch| batch.means[metric as usize];
        if self.is_exact() && base.is_exact() {
            return Estimate::point(mean(&self.batches[0]) - mean(&base.batches[0]));
        } else if self.is_exact() {
            return base.minus(self, metric, z).negated();
        }
        let pairs = self.batches.iter().zip(base.batches.iter().cycle());
        // A batch that was cancelled midway has no counterpart.
        let pairs = pairs.filter(|(own, other)| own.runs == other.runs || other.runs == 0);
        let differences = pairs.map(|(own, other)| (mean(own) - mean(other), own.runs));
        let difference = Estimate::from_batches(differences, z);
        match metric {
            // The rule of three: what never happened in n battles may still have a chance of 3/n.
            Metric::Win | Metric::AnyDeath => {
                difference.with_min_margin(3.0 / self.runs as f64).clamped(1.0)
            }
            Metric::HealthLead => difference.clamped(2.0),
            _ => difference,
        }
    }

    pub fn cost_range(&self) -> [FightCost; 3] {
        FightCost::range(self.get(Metric::Hurt), self.get(Metric::AnyDeath), self.get(Metric::Win))
    }
}

//! How one variant of a battle goes for one team, and how sure that is.

use super::cost::{Cost, Sides};
use super::estimate::{Estimate, Z};
use super::odds::{Method, Odds};
use super::variants::Variant;

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Measure {
    Win,
    AnyDeath,
    Deaths,
    EnemyDeaths,
    /// The share of its health that it has at the end.
    Health,
    /// The same, less its enemies' share. It still moves where one side always wins.
    Lead,
    /// As in `Cost`.
    Hurt,
    Turns,
    /// Like the turns, not a number where there are none to count.
    Rounds,
}

impl Measure {
    pub fn is_a_chance(self) -> bool {
        matches!(self, Self::Win | Self::AnyDeath)
    }
}

/// The means of one batch of battles, by `Measure`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// 0 if it is exact.
    runs: u64,
    means: [f64; 9],
}

impl Reading {
    pub fn of(variant: &Variant, odds: &Odds) -> Self {
        let its = &odds.teams[variant.team.index()];
        let Sides { own, enemies } = Sides::of(variant.matchup(), odds, variant.team);
        let means = [
            its.win.value,
            its.any_death.value,
            own.deaths,
            enemies.deaths,
            own.health,
            own.health - enemies.health,
            own.hurt,
            odds.mean_turns.unwrap_or(f64::NAN),
            odds.mean_rounds.unwrap_or(f64::NAN),
        ];
        Self { runs: if let Method::Sampled { runs } = odds.method { runs } else { 0 }, means }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    /// One that is exact, or one for each batch. A batch that was called off may have no runs.
    readings: Vec<Reading>,
    runs: u64,
}

impl Trial {
    pub fn exact(reading: Reading) -> Self {
        Self { readings: vec![reading], runs: 0 }
    }

    pub fn sampled(readings: Vec<Reading>) -> Option<Self> {
        let runs = readings.iter().map(|it| it.runs).sum();
        (runs > 0).then_some(Self { readings, runs })
    }

    /// 0 if it is exact.
    pub fn runs(&self) -> u64 {
        self.runs
    }

    pub fn of(&self, measure: Measure) -> Estimate {
        let batches = self.readings.iter().map(|it| (it.means[measure as usize], it.runs));
        match (self.runs, measure.is_a_chance()) {
            (0, _) => Estimate::certain(self.readings[0].means[measure as usize]),
            (runs, true) => {
                let times = batches.map(|(share, runs)| (share * runs as f64).round()).sum();
                Estimate::sampled(times, runs as f64)
            }
            (_, false) => Estimate::of_batches(batches, Z),
        }
    }

    /// The difference that it makes to `base`, within `z` standard errors.
    pub fn minus(&self, base: &Self, measure: Measure, z: f64) -> Estimate {
        let mean = |reading: &Reading| reading.means[measure as usize];
        let pairs = self.readings.iter().zip(base.readings.iter().cycle());
        // A batch that was cut short has no twin.
        let pairs = pairs.filter(|(own, other)| own.runs == other.runs || other.runs == 0);
        let difference = match (self.runs, base.runs) {
            (0, 0) => return Estimate::certain(mean(&self.readings[0]) - mean(&base.readings[0])),
            (0, _) => return base.minus(self, measure, z).negated(),
            _ => Estimate::of_batches(pairs.map(|it| (mean(it.0) - mean(it.1), it.0.runs)), z),
        };
        // What never happened in so many battles may still happen about once in a third as many.
        match measure {
            Measure::Win | Measure::AnyDeath => {
                difference.no_surer_than(3.0 / self.runs as f64).within(1.0)
            }
            Measure::Lead => difference.within(2.0),
            _ => difference,
        }
    }

    /// At the low ends of its intervals, as measured, and at their high ends.
    pub fn costs(&self) -> [Cost; 3] {
        let [hurt, death, win] =
            [Measure::Hurt, Measure::AnyDeath, Measure::Win].map(|measure| self.of(measure));
        [
            Cost::new(hurt.low, death.low, win.high),
            Cost::new(hurt.value, death.value, win.value),
            Cost::new(hurt.high, death.high, win.low),
        ]
    }
}

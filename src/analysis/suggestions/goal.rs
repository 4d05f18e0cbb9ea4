//! How hard an encounter is to be, and how far one is from that.

use crate::analysis::cost::Difficulty;
use crate::analysis::trial::{Measure, Trial};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Win(f64),
    Difficulty(Difficulty),
}

impl Goal {
    /// How far a chance may be from the one that is wanted.
    pub fn tolerance(chance: f64) -> f64 {
        (chance.min(1.0 - chance) / 2.0).clamp(0.005, 0.04)
    }

    /// By how much it is too hard, at the low end of its interval, as measured, and at the high
    /// end. From -1 to 1 it is as asked.
    pub(super) fn excess(self, trial: &Trial) -> [f64; 3] {
        match self {
            Self::Win(wanted) => {
                let win = trial.of(Measure::Win);
                [win.high, win.value, win.low].map(|it| (wanted - it) / Self::tolerance(wanted))
            }
            Self::Difficulty(wanted) => {
                trial.costs().map(|cost| (cost.severity() - f64::from(wanted as u8) - 0.5) / 0.5)
            }
        }
    }

    /// A fight in which next to nothing happens is not easy, but none at all.
    pub(super) fn miss(self, trial: &Trial) -> f64 {
        // Of two that are both sure to be lost, or won, the closer fight is the nearer.
        let lopsidedness = trial.of(Measure::Lead).value.abs() / 100.0;
        match self.excess(trial)[1] {
            excess @ ..-0.7 if self == Self::Difficulty(Difficulty::Easy) => -2.0 * excess,
            excess if excess.abs() > 1.0 => excess.abs() + lopsidedness,
            excess => excess.abs(),
        }
    }

    pub fn is_exceeded_by(self, trial: &Trial) -> bool {
        self.excess(trial)[1] > 1.0
    }

    pub(super) fn is_plainly_missed_by(self, trial: &Trial) -> bool {
        let [low, _, high] = self.excess(trial);
        low > 1.0 || high < -1.0
    }

    /// A difficulty must hold over all of the interval, so that `odds` will give the same word.
    pub(super) fn is_met_by(self, trial: &Trial) -> bool {
        let [low, _, high] = self.excess(trial);
        self.miss(trial) <= 1.0 && (matches!(self, Self::Win(_)) || low > -1.0 && high < 1.0)
    }
}

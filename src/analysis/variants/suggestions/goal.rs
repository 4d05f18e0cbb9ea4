//! How hard an encounter should be, and how far a measured one is from that.

use crate::analysis::difficulty::Difficulty;
use crate::analysis::variants::measurement::{Measurement, Metric};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Win(f64),
    Difficulty(Difficulty),
}

impl Goal {
    /// How far the chance to win may be from the wanted one.
    pub fn tolerance(chance: f64) -> f64 {
        (chance.min(1.0 - chance) / 2.0).clamp(0.005, 0.04)
    }

    /// How much too hard the encounter is: at the low end of its interval, as measured, and at the
    /// high end. Values from -1 to 1 meet the goal.
    pub(super) fn excess(self, result: &Measurement) -> [f64; 3] {
        match self {
            Self::Win(wanted) => {
                let win = result.get(Metric::Win);
                [win.high, win.value, win.low].map(|it| (wanted - it) / Self::tolerance(wanted))
            }
            Self::Difficulty(wanted) => {
                result.cost_range().map(|it| (it.severity() - f64::from(wanted as u8) - 0.5) / 0.5)
            }
        }
    }

    /// The distance from the goal, by which encounters are ranked.
    pub(super) fn distance(self, result: &Measurement) -> f64 {
        let [_, excess, _] = self.excess(result);
        if self == Self::Difficulty(Difficulty::Easy) && excess < -0.7 {
            // A fight in which almost nothing happens is too trivial to count as easy.
            -2.0 * excess
        } else if excess.abs() > 1.0 {
            // Among fights that are certain to be lost, or won, the closer one is the better.
            excess.abs() + result.get(Metric::HealthLead).value.abs() / 100.0
        } else {
            excess.abs()
        }
    }

    pub(super) fn is_exceeded_by(self, result: &Measurement) -> bool {
        self.excess(result)[1] > 1.0
    }

    pub(super) fn is_clearly_missed_by(self, result: &Measurement) -> bool {
        let [low, _, high] = self.excess(result);
        low > 1.0 || high < -1.0
    }

    /// A difficulty must hold over the whole interval, so that `odds` will report the same one.
    pub(super) fn is_met_by(self, result: &Measurement) -> bool {
        let [low, _, high] = self.excess(result);
        self.distance(result) <= 1.0 && (matches!(self, Self::Win(_)) || low > -1.0 && high < 1.0)
    }
}

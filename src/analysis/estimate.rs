//! Probabilities with honest error bars.

/// For 95% intervals.
pub const Z: f64 = 1.959_963_984_540_054;

/// In place of `Z`, so that 19 times in 20 none of so many intervals misses. This is Bonferroni's
/// rule, with Hastings's formula for the tail of the normal curve.
pub fn z_for_all_of(intervals: usize) -> f64 {
    let t = (-2.0 * (0.025 / intervals.max(1) as f64).ln()).sqrt();
    t - (2.30753 + 0.27061 * t) / (1.0 + 0.99229 * t + 0.04481 * t * t)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        // Sums of many small terms may stray by a rounding.
        Self::certain(if value > 1.0 - 1e-13 { 1.0 } else { value.max(0.0) })
    }

    /// Of any number, where `exact` is for chances.
    pub fn certain(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The mean of some batches, each with its size, within `z` standard errors. Their scatter tells
    /// the error, and Student's correction allows for how few they are.
    pub fn of_batches(batches: impl Iterator<Item = (f64, u64)>, z: f64) -> Self {
        let batches: Vec<_> = batches.filter(|it| it.1 > 0).map(|it| (it.0, it.1 as f64)).collect();
        let (runs, freedom) =
            (batches.iter().map(|it| it.1).sum::<f64>(), batches.len() as f64 - 1.0);
        let value = batches.iter().fold(0.0, |sum, (mean, size)| sum + mean * size) / runs;
        let scatter: f64 = batches.iter().map(|(mean, size)| size * (mean - value).powi(2)).sum();
        let t = z + (z.powi(3) + z) / (4.0 * freedom) + z.powi(5) / (16.0 * freedom * freedom);
        let margin =
            if freedom < 1.0 { f64::INFINITY } else { t * (scatter / freedom / runs).sqrt() };
        Self::certain(value).no_surer_than(margin)
    }

    pub fn no_surer_than(self, margin: f64) -> Self {
        let Self { value, low, high } = self;
        Self { value, low: low.min(value - margin), high: high.max(value + margin) }
    }

    /// For what cannot be further from 0 than this.
    pub fn within(self, most: f64) -> Self {
        Self { low: self.low.max(-most), high: self.high.min(most), ..self }
    }

    pub fn negated(self) -> Self {
        Self { value: -self.value, low: -self.high, high: -self.low }
    }

    /// Wilson's interval, which stays honest near 0 and 1.
    pub fn sampled(times: f64, runs: f64) -> Self {
        if runs == 0.0 {
            return Self { value: 0.0, low: 0.0, high: 1.0 };
        }
        let (value, pull) = (times / runs, Z * Z / runs);
        let centre = (value + pull / 2.0) / (1.0 + pull);
        let half = (pull * value * (1.0 - value) + pull * pull / 4.0).sqrt() / (1.0 + pull);
        let low = if times == 0.0 { 0.0 } else { centre - half };
        Self { value, low, high: if times == runs { 1.0 } else { centre + half } }
    }

    /// The farther of its two bounds.
    pub fn margin(self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// It rests on so few battles that its value alone would mislead.
    pub fn is_vague(self) -> bool {
        self.margin() > 0.15
    }

    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// Newcombe's interval. For samples on the same seeds it is, if anything, too wide.
    pub fn minus(self, other: Self) -> Self {
        let value = self.value - other.value;
        Self {
            value,
            low: value - (self.value - self.low).hypot(other.high - other.value),
            high: value + (self.high - self.value).hypot(other.value - other.low),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // By the formulas of Wilson and of Newcombe.
    #[test]
    fn intervals_follow_their_formulas() {
        let bounds = |it: Estimate| format!("{:.4} {:.4}", it.low, it.high);
        assert_eq!(bounds(Estimate::sampled(81.0, 263.0)), "0.2553 0.3662");
        assert_eq!(bounds(Estimate::sampled(0.0, 20.0)), "0.0000 0.1611");
        assert_eq!(
            bounds(Estimate::sampled(56.0, 70.0).minus(Estimate::sampled(48.0, 80.0))),
            "0.0524 0.3339"
        );
    }

    // By the tables of the normal curve, and of Student's t for 31 degrees of freedom.
    #[test]
    fn wider_intervals_follow_their_tables() {
        assert!(
            (z_for_all_of(1) - 1.960).abs() < 0.003 && (z_for_all_of(50) - 3.291).abs() < 0.003
        );
        let mean = Estimate::of_batches((0..32).map(|at| (f64::from(at % 2) * 2.0, 10)), Z);
        assert_eq!(mean.value, 1.0);
        assert!((mean.margin() - 2.040 / 31f64.sqrt()).abs() < 0.001);
    }
}

//! Estimates with confidence intervals.

/// The z-score of a 95% confidence interval.
pub const Z_95: f64 = 1.959_963_984_540_054;

/// The z-score at which all of `intervals` hold together with 95% confidence. This is the
/// Bonferroni correction, with Hastings's approximation for the tail of the normal distribution.
pub fn bonferroni_z(intervals: usize) -> f64 {
    let t = (-2.0 * (0.025 / intervals.max(1) as f64).ln()).sqrt();
    t - (2.30753 + 0.27061 * t) / (1.0 + 0.99229 * t + 0.04481 * t * t)
}

pub(super) fn add_each(sums: &mut [f64], terms: &[f64]) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term);
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    /// An exact probability, clamped because a sum of many terms may be off by a rounding error.
    pub fn exact(value: f64) -> Self {
        Self::point(if value > 1.0 - 1e-13 { 1.0 } else { value.max(0.0) })
    }

    /// Any number that is known without error.
    pub fn point(value: f64) -> Self {
        Self { value, low: value, high: value }
    }

    /// The mean of `(mean, size)` batches, give or take `z` standard errors. The error comes from
    /// the variance between batches, with Student's correction for their small number.
    pub fn from_batches(batches: impl Iterator<Item = (f64, u64)>, z: f64) -> Self {
        let batches: Vec<_> = batches.filter(|it| it.1 > 0).map(|it| (it.0, it.1 as f64)).collect();
        let runs: f64 = batches.iter().map(|(_, size)| size).sum();
        let freedom = batches.len() as f64 - 1.0;
        let value = batches.iter().fold(0.0, |sum, (mean, size)| sum + mean * size) / runs;
        let squares: f64 = batches.iter().map(|(mean, size)| size * (mean - value).powi(2)).sum();
        let t = z + (z.powi(3) + z) / (4.0 * freedom) + z.powi(5) / (16.0 * freedom * freedom);
        let margin =
            if freedom < 1.0 { f64::INFINITY } else { t * (squares / freedom / runs).sqrt() };
        Self::point(value).with_min_margin(margin)
    }

    pub fn with_min_margin(self, margin: f64) -> Self {
        let Self { value, low, high } = self;
        Self { value, low: low.min(value - margin), high: high.max(value + margin) }
    }

    /// Narrows the interval to `-limit..=limit`.
    pub fn clamped(self, limit: f64) -> Self {
        Self { low: self.low.max(-limit), high: self.high.min(limit), ..self }
    }

    pub fn negated(self) -> Self {
        Self { value: -self.value, low: -self.high, high: -self.low }
    }

    /// A sampled probability with Wilson's interval, which stays accurate near 0 and 1.
    pub fn sampled(hits: f64, runs: f64) -> Self {
        if runs == 0.0 {
            return Self { value: 0.0, low: 0.0, high: 1.0 };
        }
        let (value, bias) = (hits / runs, Z_95 * Z_95 / runs);
        let centre = (value + bias / 2.0) / (1.0 + bias);
        let half = (bias * value * (1.0 - value) + bias * bias / 4.0).sqrt() / (1.0 + bias);
        let low = if hits == 0.0 { 0.0 } else { centre - half };
        Self { value, low, high: if hits == runs { 1.0 } else { centre + half } }
    }

    /// The distance from the value to its farther bound.
    pub fn margin(self) -> f64 {
        (self.high - self.value).max(self.value - self.low)
    }

    /// Whether the sample is so small that the value would mislead without its interval.
    pub fn is_imprecise(self) -> bool {
        self.margin() > 0.15
    }

    pub fn is_exact(self) -> bool {
        self.low == self.high
    }

    /// The difference, with Newcombe's interval. For samples that share seeds it errs on the wide side.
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

    // The expected values come from the formulas of Wilson and of Newcombe.
    #[test]
    fn intervals_follow_their_formulas() {
        let bounds = |it: Estimate| format!("{:.4} {:.4}", it.low, it.high);
        assert_eq!(bounds(Estimate::sampled(81.0, 263.0)), "0.2553 0.3662");
        assert_eq!(bounds(Estimate::sampled(0.0, 20.0)), "0.0000 0.1611");
        let difference = Estimate::sampled(56.0, 70.0).minus(Estimate::sampled(48.0, 80.0));
        assert_eq!(bounds(difference), "0.0524 0.3339");
    }

    // The expected values come from tables of z, and of t with 31 degrees of freedom.
    #[test]
    fn corrected_intervals_match_published_tables() {
        assert!((bonferroni_z(1) - 1.960).abs() < 0.003);
        assert!((bonferroni_z(50) - 3.291).abs() < 0.003);
        let mean =
            Estimate::from_batches((0..32).map(|index| (f64::from(index % 2) * 2.0, 10)), Z_95);
        assert_eq!(mean.value, 1.0);
        assert!((mean.margin() - 2.040 / 31f64.sqrt()).abs() < 0.001);
    }
}

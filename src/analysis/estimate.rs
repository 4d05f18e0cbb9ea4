//! Probabilities with honest error bars.

/// For 95% intervals.
pub const Z: f64 = 1.959_963_984_540_054;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Estimate {
    pub value: f64,
    pub low: f64,
    pub high: f64,
}

impl Estimate {
    pub fn exact(value: f64) -> Self {
        // Sums of many small terms may stray by a rounding.
        let value = if value > 1.0 - 1e-13 { 1.0 } else { value.max(0.0) };
        Self { value, low: value, high: value }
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
}

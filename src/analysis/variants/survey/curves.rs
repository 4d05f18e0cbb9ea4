//! Finds the spikes and dips in the curve of a game.

use super::flags::Finding;
use super::{LevelKind, Row};
use crate::analysis::variants::measurement::Metric;

/// How many encounters on each side are a fight's neighbours.
const NEIGHBOURS: usize = 3;
/// A cost is out of line if it differs from its neighbours' by both this factor and this share of health.
const SPIKE_IN_COST: (f64, f64) = (1.75, 0.2);
const DIP_IN_COST: (f64, f64) = (4.0, 0.06);
/// The same for the level that a fight needs.
const JUMP_IN_LEVEL: (f64, f64) = (1.5, 3.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Curve {
    /// What the fights that have a level of their own cost.
    Cost,
    /// The levels that the other fights need.
    Level,
}

/// Judges the rows with these indexes. Bosses have a curve of their own.
pub fn find(rows: &[Row], mut indexes: Vec<usize>) -> Vec<(usize, Option<Finding>)> {
    indexes.sort_by_key(|it| rows[*it].level.filter(|_| rows[*it].level_kind == LevelKind::Given));
    let mut found = Vec::new();
    for is_boss in [false, true] {
        for (curve, kind) in [(Curve::Cost, LevelKind::Given), (Curve::Level, LevelKind::Lowest)] {
            let is_on_it = |row: &Row| row.level_kind == kind && row.is_boss() == is_boss;
            let on_curve = indexes.iter().copied().filter(|it| is_on_it(&rows[*it]));
            let values = Vec::from_iter(on_curve.clone().map(|it| curve.value(&rows[it])));
            // Two fights make no curve.
            if values.len() > 2 {
                found.extend(on_curve.zip(curve.judge_all(&values)));
            }
        }
    }
    found
}

fn is_far_above(high: f64, low: f64, (factor, gap): (f64, f64)) -> bool {
    high >= low * factor && high >= low + gap
}

fn sorted(values: &[f64]) -> Vec<f64> {
    let mut values = values.to_vec();
    values.sort_by(f64::total_cmp);
    values
}

fn last_sorted(values: &[f64], count: usize) -> Vec<f64> {
    sorted(&values[values.len().saturating_sub(count)..])
}

impl Curve {
    pub fn value(self, row: &Row) -> f64 {
        match self {
            Self::Cost => row.mean(Metric::Hurt),
            Self::Level => row.level.unwrap_or(0).into(),
        }
    }

    /// A fight that is out of line is no measure for the next, until several in a row show that the
    /// game has changed for good. A level that has been reached is kept at once.
    fn judge_all(self, values: &[f64]) -> Vec<Option<Finding>> {
        let (mut usual, mut outliers) = (Vec::new(), Vec::new());
        let judge = |(at, &value): (usize, &f64)| {
            let finding =
                self.judge(value, &usual, &values[at + 1..values.len().min(at + 1 + NEIGHBOURS)]);
            if finding.is_none()
                || matches!(finding, Some(Finding::Spike { curve: Self::Level, .. }))
            {
                outliers.clear();
                usual.push(value);
            } else {
                outliers.push(value);
            }
            if outliers.len() == NEIGHBOURS {
                usual.append(&mut outliers);
            }
            finding
        };
        values.iter().enumerate().map(judge).collect()
    }

    fn judge(self, value: f64, before: &[f64], after: &[f64]) -> Option<Finding> {
        let recent = last_sorted(before, NEIGHBOURS);
        let has_enough_recent = recent.len() > 1;
        let (high, low, [spike, dip]) = match self {
            // Levels should rise, so only those before count.
            Self::Level => {
                let reached = last_sorted(before, 2 * NEIGHBOURS).pop().or(sorted(after).pop());
                (reached, recent.first().copied().filter(|_| has_enough_recent), [JUMP_IN_LEVEL; 2])
            }
            Self::Cost => {
                // One of several neighbours may be out of line itself.
                let around = sorted(&[&recent, after].concat());
                let skipped = usize::from(around.len() > 2);
                let highs =
                    [around.iter().nth_back(skipped), recent.last().filter(|_| has_enough_recent)];
                let lows = [around.get(skipped), recent.first().filter(|_| has_enough_recent)];
                let high = highs.into_iter().flatten().copied().reduce(f64::min);
                (
                    high,
                    lows.into_iter().flatten().copied().reduce(f64::max),
                    [SPIKE_IN_COST, DIP_IN_COST],
                )
            }
        };
        let high = high.filter(|high| is_far_above(value, *high, spike));
        let low = low.filter(|low| is_far_above(*low, value, dip));
        let spike = high.map(|usual| Finding::Spike { curve: self, usual });
        spike.or(low.map(|usual| Finding::Dip { curve: self, usual }))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shape(curve: Curve, values: &[f64]) -> String {
        let letter = |finding| match finding {
            Some(Finding::Spike { .. }) => '^',
            Some(_) => 'v',
            None => '-',
        };
        curve.judge_all(values).into_iter().map(letter).collect()
    }

    #[test]
    fn fights_beside_outliers_are_not_flagged() {
        assert_eq!(shape(Curve::Cost, &[0.2, 0.3, 0.1, 0.25, 0.4, 0.2]), "------");
        assert_eq!(shape(Curve::Cost, &[0.25, 0.25, 0.25, 0.04, 0.04, 0.26]), "---vv-");
        assert_eq!(shape(Curve::Cost, &[0.7, 0.2, 0.2, 0.7, 0.7, 0.2]), "^--^^-");
        assert_eq!(shape(Curve::Cost, &[0.2, 0.2, 0.7, 0.7, 0.7, 0.7, 0.7]), "--^^^--");
        assert_eq!(
            shape(Curve::Level, &[1.0, 3.0, 5.0, 6.0, 7.0, 1.0, 8.0, 14.0, 15.0]),
            "-----v-^-"
        );
    }
}

//! How likely each total of some dice is.

use super::{Dice, Keep};

/// About a tenth of a second's work.
const MOST_STEPS: f64 = 5e7;

impl Dice {
    /// The probability of each total, from the lowest up; `None` if that is too much work.
    pub fn spread(self) -> Option<Vec<f64>> {
        let (count, sides) = (usize::from(self.count), self.sides as usize);
        let steps = (count * sides) as f64 * (count * sides) as f64 / 2.0;
        match self.keep {
            Keep::All if count == 1 || steps <= MOST_STEPS => Some(sum_of(count, sides)),
            Keep::Highest(kept) | Keep::Lowest(kept)
                if steps * f64::from(self.count) * f64::from(kept) <= MOST_STEPS =>
            {
                let mut spread = highest_of(count, sides, kept.into());
                if matches!(self.keep, Keep::Lowest(_)) {
                    spread.reverse();
                }
                Some(spread)
            }
            _ => None,
        }
    }
}

fn sum_of(count: usize, sides: usize) -> Vec<f64> {
    (0..count).fold(vec![1.0], |spread, _| {
        let mut next = vec![0.0; spread.len() + sides - 1];
        for (total, chance) in spread.iter().enumerate() {
            next[total..total + sides].iter_mut().for_each(|sum| *sum += chance / sides as f64);
        }
        next
    })
}

/// Deals the dice out to the faces, highest first; the first `kept` to be dealt are those that count.
fn highest_of(count: usize, sides: usize, kept: usize) -> Vec<f64> {
    let blank = vec![vec![0.0; kept * (sides - 1) + 1]; count + 1];
    let mut dealt = blank.clone();
    dealt[0][0] = 1.0;
    for face in (0..sides).rev() {
        let (mut next, here) = (blank.clone(), 1.0 / (face + 1) as f64);
        for (before, totals) in dealt.iter().enumerate() {
            let (left, mut ways) = (count - before, 1.0);
            for showing in 0..=left {
                let chance =
                    ways * here.powi(showing as i32) * (1.0 - here).powi((left - showing) as i32);
                let added = face * showing.min(kept.saturating_sub(before));
                for (sum, so_far) in next[before + showing][added..].iter_mut().zip(totals) {
                    *sum += so_far * chance;
                }
                ways *= (left - showing) as f64 / (showing + 1) as f64;
            }
        }
        dealt = next;
    }
    dealt.swap_remove(count)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spreads_agree_with_counting_every_throw() {
        for keep in [Keep::All, Keep::Highest(3), Keep::Highest(1), Keep::Lowest(2)] {
            let dice = Dice { count: 4, sides: 6, keep };
            let mut counted = vec![0.0; (dice.highest() - dice.lowest() + 1) as usize];
            for throw in 0..6usize.pow(4) {
                let mut faces = [1, 6, 36, 216].map(|place| throw / place % 6);
                faces.sort_by_key(|face| if keep == Keep::Lowest(2) { *face } else { 5 - face });
                counted[faces.iter().take(dice.kept().into()).sum::<usize>()] += 1.0 / 1296.0;
            }
            let spread = dice.spread().unwrap();
            assert_eq!(spread.len(), counted.len());
            assert!(
                spread.iter().zip(counted).all(|(ours, counted)| (ours - counted).abs() < 1e-12)
            );
        }
    }
}

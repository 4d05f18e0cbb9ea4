//! The generator of real battles. The order of its draws must never change: see docs/internals/dice.md.

use std::fmt;

use rand_xoshiro::Xoshiro256PlusPlus;
use rand_xoshiro::rand_core::{Rng, SeedableRng};

use super::{Chance, Dice, Keep, MAX_EXPLOSIONS, Reroll};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Seed(pub u64);

impl Seed {
    /// Sampled battles take the seeds from this one on. It is scattered, so that nearby seeds share no
    /// battles, and short, so that any of them can be typed.
    pub fn first_run(self) -> Self {
        Self(self.derive(0).0 >> 24)
    }

    /// Another seed for each number, none of them near this one.
    pub fn derive(self, number: u64) -> Self {
        Self(SeededRng::new(self).words()[0].wrapping_add(number))
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SeededRng(Xoshiro256PlusPlus);

impl SeededRng {
    pub fn new(seed: Seed) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed.0))
    }

    pub fn words(&self) -> [u64; 4] {
        let bytes = self.0.state();
        let (words, _) = bytes.as_chunks();
        std::array::from_fn(|at| u64::from_le_bytes(words[at]))
    }

    /// `None` for four zeros, a state that the generator can neither reach nor leave.
    pub fn from_words(words: [u64; 4]) -> Option<Self> {
        let bytes = std::array::from_fn(|at| words[at / 8].to_le_bytes()[at % 8]);
        (words != [0; 4]).then(|| Self(Xoshiro256PlusPlus::from_seed(bytes)))
    }

    /// Lemire's unbiased reduction. It is written here because `rand` may change its own.
    fn below(&mut self, n: u64) -> u64 {
        if n <= 1 {
            return 0;
        }
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(n);
            // The first test only saves the division, for all but one draw in four billion.
            if product as u64 >= n || product as u64 >= n.wrapping_neg() % n {
                return (product >> 64) as u64;
            }
        }
    }

    fn die(&mut self, sides: u32) -> i64 {
        self.below(sides.into()) as i64 + 1
    }

    fn die_with_rerolls(&mut self, Dice { sides, reroll, .. }: Dice) -> i64 {
        let mut face = self.die(sides);
        match reroll {
            Reroll::UpTo(low) if face <= low.into() => self.die(sides),
            Reroll::Never | Reroll::UpTo(_) => face,
            Reroll::AtLeast(low) => face.max(low.into()),
            Reroll::Explodes => {
                let mut explosions = 0;
                while face == i64::from(sides) && explosions < MAX_EXPLOSIONS {
                    (face, explosions) = (self.die(sides), explosions + 1);
                }
                i64::from(explosions * sides) + face
            }
        }
    }

    fn roll_and_keep(&mut self, dice: Dice) -> i64 {
        let (mut sum, mut highest, mut lowest) = (0, 0, i64::MAX);
        let mut faces = Vec::new();
        let keeps_several = matches!(dice.keep, Keep::Highest(0 | 2..) | Keep::Lowest(0 | 2..));
        for _ in 0..dice.count {
            let face = self.die_with_rerolls(dice);
            sum += face;
            highest = highest.max(face);
            lowest = lowest.min(face);
            if keeps_several {
                faces.push(face);
            }
        }
        match dice.keep {
            Keep::All => sum,
            Keep::Highest(1) => highest,
            Keep::Lowest(1) => lowest.min(sum),
            Keep::Highest(kept) | Keep::Lowest(kept) => {
                faces.sort_unstable();
                if matches!(dice.keep, Keep::Highest(_)) {
                    faces.reverse();
                }
                faces.iter().take(kept.into()).sum()
            }
        }
    }
}

impl Chance for SeededRng {
    fn pick(&mut self, n: u32) -> u32 {
        self.below(n.into()) as u32
    }

    fn roll(&mut self, dice: Dice) -> i64 {
        if dice.keep != Keep::All || dice.reroll != Reroll::Never {
            return self.roll_and_keep(dice);
        }
        (0..dice.count).map(|_| self.die(dice.sides)).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    // The first outputs of the reference xoshiro256++ from the state 1, 2, 3, 4.
    #[test]
    fn matches_the_reference_generator() {
        let mut chance = SeededRng::from_words([1, 2, 3, 4]).unwrap();
        let drawn = [(); 4].map(|()| chance.0.next_u64());
        assert_eq!(drawn, [41943041, 58720359, 3588806011781223, 3591011842654386]);
    }

    // The first outputs of the reference SplitMix64 from 0.
    #[test]
    fn a_seed_is_spread_by_splitmix() {
        let words =
            [0xe220a8397b1dcdaf, 0x6e789e6aa1b965f4, 0x06c45d188009454f, 0xf88bb8a8724c81ec];
        assert_eq!(SeededRng::new(Seed(0)).words(), words);
    }

    // Worked out apart from this program, by the method in docs/internals/dice.md.
    #[test]
    fn seed_42_rolls_the_pinned_dice() {
        let mut chance = SeededRng::new(Seed(42));
        assert_eq!([(); 8].map(|()| chance.roll(Dice::new(1, 20))), [17, 7, 20, 15, 16, 12, 3, 13]);
    }

    #[test]
    fn kept_dice_are_the_highest_or_lowest_of_the_same_faces() {
        let mut chance = SeededRng::new(Seed(7));
        let mut faces = [(); 4].map(|()| chance.roll(Dice::new(1, 6)));
        faces.sort();
        let roll = |keep| SeededRng::new(Seed(7)).roll(Dice { keep, ..Dice::new(4, 6) });
        assert_eq!(roll(Keep::Highest(3)), faces[1..].iter().sum::<i64>());
        assert_eq!(roll(Keep::Lowest(1)), faces[0]);
    }

    // Seed 42 rolls 17, 7, 20, 15, 16, 12.
    #[test]
    fn a_die_is_rerolled_before_the_next_is_rolled() {
        let roll = |reroll| SeededRng::new(Seed(42)).roll(Dice { reroll, ..Dice::new(3, 20) });
        assert_eq!(roll(Reroll::Explodes), 17 + 7 + (20 + 15));
        assert_eq!(roll(Reroll::UpTo(17)), 7 + 20 + 16);
    }

    #[test]
    fn a_certain_outcome_draws_nothing() {
        let mut chance = SeededRng::new(Seed(1));
        assert_eq!((chance.pick(1), chance.roll(Dice::new(3, 1))), (0, 3));
        assert_eq!(chance, SeededRng::new(Seed(1)));
    }
}

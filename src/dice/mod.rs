//! Chance: the seam through which the rules ask for outcomes, and the dice they ask with.

pub mod cards;
pub mod formula;
pub mod notation;
#[cfg(test)]
mod script;
mod seeded;

#[cfg(test)]
pub use script::Script;
pub use seeded::{Seed, Seeded};

use std::fmt;

/// Which dice of a roll count toward its total.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Keep {
    All,
    Highest(u16),
    Lowest(u16),
}

/// Like dice thrown together: `2d6`, `4d6kh3`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Dice {
    pub count: u16,
    pub sides: u32,
    pub keep: Keep,
}

impl Dice {
    pub const fn new(count: u16, sides: u32) -> Self {
        Self { count, sides, keep: Keep::All }
    }

    /// How many of the dice count; also the lowest total.
    pub fn kept(self) -> u16 {
        match self.keep {
            Keep::All => self.count,
            Keep::Highest(kept) | Keep::Lowest(kept) => kept,
        }
    }

    pub fn highest(self) -> i64 {
        i64::from(self.kept()) * i64::from(self.sides)
    }
}

impl fmt::Display for Dice {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}d{}", self.count, self.sides)?;
        match self.keep {
            Keep::All => Ok(()),
            Keep::Highest(kept) => write!(f, "kh{kept}"),
            Keep::Lowest(kept) => write!(f, "kl{kept}"),
        }
    }
}

/// Whatever answers the rules' questions: a generator, a test's script or an enumerator.
pub trait Chance {
    /// One of `0..n`, each as likely.
    fn pick(&mut self, n: u32) -> u32;

    /// The total of the dice.
    fn roll(&mut self, dice: Dice) -> i64;
}

//! Chance for tests: rolls that are written down beforehand.

use std::collections::VecDeque;

use super::{Chance, Dice};

/// Fails the test on an impossible roll, and on one too few or too many.
#[derive(Debug, Default)]
pub struct ScriptedRolls(VecDeque<i64>);

impl ScriptedRolls {
    pub fn new(rolls: &[i64]) -> Self {
        Self(rolls.iter().copied().collect())
    }

    fn next_roll(&mut self, lowest: i64, highest: i64) -> i64 {
        if lowest == highest {
            return lowest;
        }
        let roll = self.0.pop_front().expect("the script ran out");
        assert!((lowest..=highest).contains(&roll), "{roll} is outside {lowest}..={highest}");
        roll
    }
}

impl Chance for ScriptedRolls {
    fn pick(&mut self, n: u32) -> u32 {
        self.next_roll(0, i64::from(n) - 1) as u32
    }

    fn roll(&mut self, dice: Dice) -> i64 {
        self.next_roll(dice.kept().into(), dice.highest())
    }
}

impl Drop for ScriptedRolls {
    fn drop(&mut self) {
        assert!(std::thread::panicking() || self.0.is_empty(), "left over: {:?}", self.0);
    }
}

//! What the deeds of a replay count for, before its probability is known.

use crate::analysis::deeds::{Scorer, Sums};
use crate::analysis::enumerator::IsInLeg;
use crate::analysis::explorer::{Amounts, Counter, Explorer};
use crate::analysis::graph::Node;

pub type Counting<'a> = Explorer<'a, Scorer<'a, Counted>>;

pub struct Counted {
    pub amounts: Amounts,
    /// What comes before the leg has been counted with the legs before.
    pub is_in_leg: IsInLeg,
}

impl Sums for Counted {
    #[inline(always)]
    fn add(&mut self, place: usize, amount: i32) {
        self.add_share(place, amount.into());
    }

    #[inline(always)]
    fn add_share(&mut self, place: usize, amount: f64) {
        if self.is_in_leg.get() {
            self.amounts.push((place as Node, amount));
        }
    }
}

impl Counter for Scorer<'_, Counted> {
    fn counted(&mut self) -> Option<&mut Amounts> {
        Some(&mut self.sums.amounts)
    }
}

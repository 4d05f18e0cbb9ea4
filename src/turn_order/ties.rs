//! Who stands first among those with equal initiative.

use smallvec::SmallVec;

use crate::dice::Chance;
use crate::terms::{CombatantId, words};

words! {
    /// How those with equal initiative are ordered: as they were, or by chance.
    pub enum TieRule { Order, Random }
}

words! {
    /// Who shares one initiative.
    pub enum Together { Group, Team }
}

/// A row of the list: its initiative, and the first of those with whom it stays together.
pub type Band = (i32, CombatantId);

/// For each row, its place in a tie. Only those who are tied draw anything.
pub fn places(rows: &[Band], rule: TieRule, chance: &mut impl Chance) -> SmallVec<[usize; 16]> {
    let mut bands = SmallVec::<[Band; 16]>::new();
    for band in rows {
        if bands.contains(band) {
            continue;
        }
        bands.push(*band);
        if rule == TieRule::Random {
            // It changes places with one of those tied so far, itself among them.
            let mut tied = (0..bands.len()).filter(|at| bands[*at].0 == band.0);
            let count = tied.clone().count() as u32;
            if let Some(other) =
                (count > 1).then(|| tied.nth(chance.pick(count) as usize)).flatten()
            {
                let last = bands.len() - 1;
                bands.swap(other, last);
            }
        }
    }
    rows.iter().map(|band| bands.iter().take_while(|other| *other != band).count()).collect()
}

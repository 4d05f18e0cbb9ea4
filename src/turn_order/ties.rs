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
    let mut places = SmallVec::from_elem(0, rows.len());
    for (row, band) in rows.iter().enumerate() {
        let (earlier, own) = places.split_at_mut(row);
        if rows[..row].iter().any(|other| other.0 == band.0) {
            let tied = rows.iter().zip(earlier).filter(|(other, _)| other.0 == band.0);
            own[0] = join_a_tie(band, tied.collect(), rule, chance);
        }
    }
    places
}

/// A band that is new to it comes last or, by chance, changes places with any of those tied so far.
fn join_a_tie(
    band: &Band,
    tied: SmallVec<[(&Band, &mut usize); 8]>,
    rule: TieRule,
    chance: &mut impl Chance,
) -> usize {
    if let Some((_, place)) = tied.iter().find(|it| it.0 == band) {
        return **place;
    }
    let last = tied.iter().fold(0, |last, it| last.max(*it.1 + 1));
    let place = if rule == TieRule::Random { chance.pick(last as u32 + 1) as usize } else { last };
    tied.into_iter().filter(|it| *it.1 == place).for_each(|it| *it.1 = last);
    place
}

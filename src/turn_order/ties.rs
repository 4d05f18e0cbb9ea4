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
        if rows[..row].iter().any(|other| other.0 == band.0) {
            places[row] = join_a_tie(band, &rows[..row], &mut places, rule, chance);
        }
    }
    places
}

/// A band that is new to it comes last or, by chance, changes places with any of those tied so far.
#[cold]
fn join_a_tie(
    band: &Band,
    earlier: &[Band],
    places: &mut [usize],
    rule: TieRule,
    chance: &mut impl Chance,
) -> usize {
    if let Some(row) = earlier.iter().position(|other| other == band) {
        return places[row];
    }
    let tied = || (0..earlier.len()).filter(|row| earlier[*row].0 == band.0);
    let last = tied().fold(0, |last, row| last.max(places[row] + 1));
    let place = if rule == TieRule::Random { chance.pick(last as u32 + 1) as usize } else { last };
    for row in tied() {
        if places[row] == place {
            places[row] = last;
        }
    }
    place
}

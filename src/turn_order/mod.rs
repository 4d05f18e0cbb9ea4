//! Who acts: a list in descending initiative, and the four schemes that read it.

mod gnome;
mod schemes;
#[cfg(test)]
mod tests;

pub use gnome::gnome_sort;
pub use schemes::{Scheme, USUAL_COST};

use std::ops::Range;

use crate::combatant::Combatant;
use crate::event::{CombatantId, Detail, EffectError, Event, Place, Subscriber};

#[derive(Debug, Default)]
pub struct TurnOrder {
    list: Vec<CombatantId>,
    /// Under `rounds`, from 1; 0 before the first turn.
    pub round: u32,
    waiting: Waiting,
    /// Working room for the sort, which is quicker with each initiative beside its id.
    rows: Vec<(i32, CombatantId)>,
}

/// Who is still to come in this round, for one stretch of the list at a time. Only a shortcut: from
/// the default, it is drawn up again.
#[derive(Debug, Default)]
struct Waiting {
    stretch: Range<usize>,
    /// A bit for each row of the stretch, lowest first.
    rows: u64,
}

impl Clone for TurnOrder {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), round: self.round, ..Self::default() }
    }

    #[inline]
    fn clone_from(&mut self, source: &Self) {
        self.list.clone_from(&source.list);
        self.round = source.round;
        self.look_again();
    }
}

impl PartialEq for TurnOrder {
    fn eq(&self, other: &Self) -> bool {
        (&self.list, self.round) == (&other.list, other.round)
    }
}

impl TurnOrder {
    #[inline(always)]
    pub fn list(&self) -> &[CombatantId] {
        &self.list
    }

    #[inline]
    pub fn list_mut(&mut self) -> &mut Vec<CombatantId> {
        self.look_again();
        &mut self.list
    }

    /// Someone who was passed over in this round may be able to act after all.
    #[inline]
    pub fn look_again(&mut self) {
        self.waiting = Waiting::default();
    }

    pub fn places(&self, combatants: &[Combatant]) -> Vec<Place> {
        self.list.iter().map(|id| combatants[id.index()].place()).collect()
    }

    /// Highest first. Ties keep the order they had.
    pub fn sort_by_initiative(&mut self, combatants: &[Combatant], out: &mut impl Subscriber) {
        self.rows.clear();
        self.rows.extend(self.list.iter().map(|&id| (combatants[id.index()].initiative, id)));
        let descending = |a: &(i32, _), b: &(i32, _)| b.0.cmp(&a.0);
        if out.detail() == Detail::SortSteps {
            let (before, mut steps) = (self.places(combatants), Vec::new());
            gnome_sort(&mut self.rows, descending, Some(&mut |step| steps.push(step)));
            out.on(Event::Sort { before, steps });
        } else {
            gnome_sort(&mut self.rows, descending, None);
        }
        self.list.iter_mut().zip(&self.rows).for_each(|(id, row)| *id = row.1);
        self.look_again();
        if out.detail() >= Detail::Lists {
            out.on(Event::Order(self.places(combatants)));
        }
    }

    /// Applies a change to one combatant, then sorts again if its initiative moved.
    pub fn update_initiative<S: Subscriber>(
        &mut self,
        combatants: &mut [Combatant],
        target: CombatantId,
        out: &mut S,
        apply: impl FnOnce(&mut Combatant, &mut S) -> Result<(), EffectError>,
    ) -> Result<(), EffectError> {
        let bearer = combatants.get_mut(target.index()).ok_or(EffectError::UnknownCombatant)?;
        let from = bearer.initiative;
        apply(bearer, out)?;
        if bearer.initiative != from {
            out.on(Event::Initiative { target, from, to: bearer.initiative });
            self.sort_by_initiative(combatants, out);
        }
        Ok(())
    }
}

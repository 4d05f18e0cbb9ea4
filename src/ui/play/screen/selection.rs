//! Who is picked in the order.

use crate::battle::State;
use crate::terms::CombatantId;

#[derive(Default)]
pub struct Selection {
    pub cursor: Option<CombatantId>,
    /// In the order in which they were marked.
    pub marked: Vec<CombatantId>,
    /// While initiatives are being entered: those who have theirs.
    pub entered: Option<Vec<CombatantId>>,
}

fn present(state: &State) -> impl Iterator<Item = CombatantId> {
    state.ids().filter(|id| !state.one(*id).is_absent())
}

/// Each keeps its capital letter, however the order changes; past Z those who have left give theirs up.
pub fn letters(state: &State) -> impl Iterator<Item = (char, CombatantId)> {
    let has_room = state.combatants().len() <= 26;
    ('A'..='Z').zip(state.ids().filter(move |id| has_room || !state.one(*id).is_absent()))
}

impl Selection {
    /// The marked, or else the one at the cursor.
    pub fn ids(&self) -> Vec<CombatantId> {
        if self.marked.is_empty() { Vec::from_iter(self.cursor) } else { self.marked.clone() }
    }

    pub fn toggle(&mut self, id: CombatantId) {
        match self.marked.iter().position(|marked| *marked == id) {
            Some(at) => _ = self.marked.remove(at),
            None => self.marked.push(id),
        }
        self.cursor = Some(id);
    }

    /// From the actor, if there is no cursor yet.
    pub fn move_by(&mut self, rows: isize, state: &State) {
        let list: Vec<_> =
            state.order().list().iter().filter(|id| !state.one(**id).is_absent()).collect();
        let from = self.cursor.or(state.open.map(|open| open.actor));
        let at = match list.iter().position(|id| Some(**id) == from) {
            Some(at) => (at as isize + rows).rem_euclid(list.len() as isize) as usize,
            None => 0,
        };
        self.cursor = list.get(at).map(|id| **id);
    }

    pub fn ask_for_initiatives(&mut self, state: &State) {
        *self = Self { entered: Some(Vec::new()), ..Self::default() };
        self.go_to_the_next(state);
    }

    /// In the order in which they joined, as the other changes with every number.
    pub fn go_to_the_next(&mut self, state: &State) {
        let Some(entered) = &mut self.entered else { return };
        entered.extend(self.marked.drain(..).chain(self.cursor));
        self.cursor = present(state).find(|id| !entered.contains(id) && state.one(*id).is_alive());
        self.entered.take_if(|_| self.cursor.is_none());
    }

    /// After a move. An undo may have taken away whoever was picked.
    pub fn settle(&mut self, state: &State) {
        self.marked.clear();
        self.cursor.take_if(|id| !present(state).any(|other| other == *id));
    }
}

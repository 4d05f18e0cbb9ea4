//! Who acts: a list in descending initiative, and the schemes that read it.

mod gnome;
mod schedule;
mod schemes;
#[cfg(test)]
mod tests;
mod ties;

pub use gnome::gnome_sort;
pub use schedule::{Declaration, Declared, MAX_EXTRA_TURNS, Schedule};
pub use schemes::{DEFAULT_TIME_COST, Scheme};
pub use ties::{TieRule, Together};

use smallvec::SmallVec;

use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::event::{Detail, Event, OrderRow, Subscriber};
use crate::terms::CombatantId;

#[derive(Debug, Default)]
pub struct TurnOrder {
    list: Vec<CombatantId>,
    /// Counts from 1. It is 0 before the first turn, and in an order without rounds.
    pub round: u32,
    pub schedule: Schedule,
    /// Nobody above this row has a turn left in this round. It only shortens the search: 0 is always valid.
    cursor: usize,
}

impl Clone for TurnOrder {
    fn clone(&self) -> Self {
        Self { list: self.list.clone(), schedule: self.schedule.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        self.list.clone_from(&source.list);
        if !(self.schedule.is_empty() && source.schedule.is_empty()) {
            self.schedule.clone_from(&source.schedule);
        }
        (self.round, self.cursor) = (source.round, source.cursor);
    }
}

impl PartialEq for TurnOrder {
    fn eq(&self, other: &Self) -> bool {
        (&self.list, self.round, &self.schedule) == (&other.list, other.round, &other.schedule)
    }
}

impl TurnOrder {
    pub fn list(&self) -> &[CombatantId] {
        &self.list
    }

    pub fn list_mut(&mut self) -> &mut Vec<CombatantId> {
        self.reset_cursor();
        &mut self.list
    }

    /// Call this when someone who was skipped in this round may be able to act after all.
    pub fn reset_cursor(&mut self) {
        self.cursor = 0;
    }

    pub fn update_cursor(&mut self, combatants: &[Combatant]) {
        let passed = self.list.iter().take_while(|id| !combatants[id.index()].has_turn_left());
        self.cursor = passed.count();
    }

    pub fn is_cursor_valid(&self, combatants: &[Combatant]) -> bool {
        !self.list[..self.cursor].iter().any(|id| combatants[id.index()].has_turn_left())
    }

    /// The combatants before `id` in the list, or everyone for `None`.
    pub fn before(&self, id: Option<CombatantId>) -> &[CombatantId] {
        let row = self.list.iter().position(|other| Some(*other) == id);
        &self.list[..row.unwrap_or(self.list.len())]
    }

    fn rows(&self, combatants: &[Combatant]) -> Vec<OrderRow> {
        self.list.iter().map(|id| OrderRow::new(&combatants[id.index()])).collect()
    }

    /// Highest first. Ties keep the order they had.
    pub fn sort_by_initiative(&mut self, combatants: &[Combatant], out: &mut impl Subscriber) {
        self.sort_by(|_, combatant| combatant.initiative().into(), combatants, out);
    }

    /// Sorts after initiative has been rolled, and breaks ties by the `rule`. Combatants with the
    /// same leader stay together.
    pub fn sort_and_break_ties(
        &mut self,
        combatants: &[Combatant],
        rule: TieRule,
        leader_of: impl Fn(CombatantId) -> CombatantId,
        chance: &mut impl Chance,
        out: &mut impl Subscriber,
    ) {
        let tie_key = |id: &CombatantId| (combatants[id.index()].initiative(), leader_of(*id));
        let tie_keys: SmallVec<[_; 16]> = self.list.iter().map(tie_key).collect();
        let ranks = ties::ranks(&tie_keys, rule, chance);
        self.sort_by(
            |row, combatant| (i64::from(combatant.initiative()) << 32) - ranks[row] as i64,
            combatants,
            out,
        );
    }

    /// Highest first.
    fn sort_by(
        &mut self,
        key: impl Fn(usize, &Combatant) -> i64,
        combatants: &[Combatant],
        out: &mut impl Subscriber,
    ) {
        let rows = self.list.iter().enumerate();
        let rows = rows.map(|(row, id)| (key(row, &combatants[id.index()]), *id));
        let mut rows: SmallVec<[_; 16]> = rows.collect();
        let by_key = |a: &(i64, _), b: &(i64, _)| b.0.cmp(&a.0);
        if out.detail() == Detail::SortSteps {
            let (before, mut steps) = (self.rows(combatants), Vec::new());
            gnome_sort(&mut rows, by_key, Some(&mut |step| steps.push(step)));
            out.on_event(Event::Sort { before, steps });
        } else {
            gnome_sort(&mut rows, by_key, None);
        }
        self.list_mut().iter_mut().zip(&rows).for_each(|(id, row)| *id = row.1);
        self.emit_order(combatants, out);
    }

    pub fn emit_order(&self, combatants: &[Combatant], out: &mut impl Subscriber) {
        if out.detail() >= Detail::Lists {
            out.on_event(Event::Order(self.rows(combatants)));
        }
    }

    /// Sorts again if someone's initiative is no longer what it was.
    pub fn update_initiative(
        &mut self,
        combatants: &[Combatant],
        target: CombatantId,
        from: i32,
        out: &mut impl Subscriber,
    ) {
        let to = combatants[target.index()].initiative();
        if to != from {
            out.on_event(Event::Initiative { target, from, to });
            self.sort_by_initiative(combatants, out);
        }
    }
}

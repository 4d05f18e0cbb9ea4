//! How a battle begins: starting values, the opening sort, starting effects.

use super::occasion::Occasion;
use super::tables::{Formula, Listeners, Member, Start, Value, Var};
use super::{Battle, Pair, State, Tables, View};
use crate::dice::{Chance, Dice};
use crate::event::Subscriber;
use crate::terms::{CombatantId, Trigger};
use crate::turn_order::TieRule;

impl State {
    /// Health is at least 1, and makes whole. The order is left to be sorted.
    pub(super) fn set(&mut self, tables: &Tables, id: CombatantId, value: Value, to: i32) {
        match value {
            Value::Health | Value::MaxHealth => {
                self.change(id, |one| (one.health, one.max_health) = (to.max(1), to.max(1)));
            }
            Value::Initiative => self.change(id, |one| one.set_initiative(to)),
            Value::Armor => self.change(id, |one| one.base_armor = to),
            Value::Shield => {}
            Value::Stat(stat) => self.stats[tables.stat_at(id, stat)] = to,
            Value::Counter(counter) => self.counters[tables.counter_at(id, counter)] = to.max(0),
        }
    }
}

impl Tables {
    /// Writes those of `starts` that no dice decide into `blank`, so that no battle has to, and finds
    /// the short ways of the whole battle.
    pub fn settle(&mut self) {
        let mut blank = self.blank.clone();
        for start in &self.starts {
            if self.is_known_beforehand(start) {
                for id in start.ids() {
                    let number = View::of(self, &blank).value_if(
                        &start.formula,
                        Pair::alone(id),
                        Dice::lowest,
                    );
                    blank.set(self, id, start.value, number);
                }
            } else {
                self.unsettled.push(start.clone());
            }
        }
        blank.liven(self.are_lively());
        self.blank = blank;
        self.listeners = Listeners::of(self);
        let has_some = |id: &CombatantId| !self.profile(*id).starting_effects.is_empty();
        self.with_effects = self.blank.ids().filter(has_some).collect();
        for Member { profile, always_has_upkeep, .. } in &mut self.members {
            *always_has_upkeep = !profile.repertoire.recharging.is_empty()
                || !profile.refill.is_empty()
                || self.listeners.heed(Trigger::TurnStart);
        }
    }

    /// An initiative is so only if it is given as a number, and is its owner's own.
    fn is_known_beforehand(&self, start: &Start) -> bool {
        let is_rolled = |value: Value| {
            let value = if value == Value::MaxHealth { Value::Health } else { value };
            let of_its_entry = |it: &Start| it.members == start.members && it.value == value;
            self.unsettled.iter().any(of_its_entry)
        };
        match (&start.formula, start.value) {
            (formula, Value::Initiative) => {
                matches!(formula, Formula::Number(_)) && self.together.is_none()
            }
            (formula, _) => {
                let is_known = |name: &Var| matches!(name, Var::Of(_, value) if !is_rolled(*value));
                !formula.has_dice() && formula.names().into_iter().all(is_known)
            }
        }
    }
}

impl<'a, C: Chance, S: Subscriber> Battle<'a, C, S> {
    pub fn start(tables: &'a Tables, chance: C, subscriber: S) -> Self {
        let mut battle = Self::resume(tables, State::default(), chance, subscriber);
        battle.start_afresh();
        battle
    }

    pub fn start_afresh(&mut self) {
        let tables = self.tables;
        self.state.clone_from(&tables.blank);
        for start in &tables.unsettled {
            for id in start.ids() {
                let number = self
                    .shared_initiative(id, start)
                    .unwrap_or_else(|| self.starting_value(id, start));
                self.state.set(tables, id, start.value, number);
            }
        }
        if self.state.is_lively() {
            self.state.ids().for_each(|id| self.take_place(id));
        }
        self.sort_and_settle_ties();
        tables.with_effects.iter().for_each(|id| self.give_starting_effects(*id));
        // A Haste or a Slow that is there from the start may have made new ties.
        let is_moved = |id: &CombatantId| self.one(*id).influence().changes_initiative();
        if tables.ties == TieRule::Random && tables.with_effects.iter().any(is_moved) {
            self.sort_and_settle_ties();
        }
        if self.state.is_lively() {
            self.conclude();
            self.announce_to_all(Trigger::BattleStart);
            self.count_answers_anew();
        }
        // No turn is under way, so the very next one counts toward what has landed.
        self.state.age_effects();
        self.end_if_decided();
    }

    /// A latecomer gets them as it joins.
    pub(super) fn give_starting_effects(&mut self, id: CombatantId) {
        let effects = &self.tables.profile(id).starting_effects;
        if self.one(id).is_alive() {
            self.land_all(effects, &Occasion::of(id), None);
        }
    }
}

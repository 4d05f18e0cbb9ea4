//! How a battle begins: starting values, the opening sort, starting effects.

use super::reading::{Pair, Throws};
use super::tables::{Formula, Start, Value};
use super::{Battle, State, Tables};
use crate::dice::formula::narrow;
use crate::dice::{Chance, Dice};
use crate::event::{CombatantId, Subscriber};

impl State {
    #[inline(always)]
    pub(super) fn set(&mut self, tables: &Tables, id: CombatantId, value: Value, to: i64) {
        let (one, to) = (&mut self.combatants[id.index()], narrow(to));
        match value {
            Value::Health | Value::MaxHealth => {
                (one.health, one.max_health) = (to.max(1), to.max(1));
                self.census.weakest.forget(one.team);
            }
            Value::Initiative => one.initiative = to,
            Value::Armor => one.base_armor = to,
            Value::Shield => {}
            Value::Stat(stat) => self.stats[tables.stat_at(id, stat)] = to,
            Value::Counter(counter) => self.counters[tables.counter_at(id, counter)] = to.max(0),
        }
    }
}

impl Tables {
    /// Writes the plain numbers among `starts` into `blank`, so that no battle has to.
    pub fn settle(&mut self) {
        let mut blank = self.blank.clone();
        for start in &self.starts {
            match start.formula {
                Formula::Number(number) => {
                    let ids = start.members.clone().map(CombatantId::at);
                    ids.for_each(|id| blank.set(self, id, start.value, number));
                }
                _ => self.unsettled.push(start.clone()),
            }
        }
        blank.recount(self.teams.len());
        self.blank = blank;
    }
}

impl<'a, C: Chance, S: Subscriber> Battle<'a, C, S> {
    pub fn start(tables: &'a Tables, chance: C, subscriber: S) -> Self {
        let mut battle = Self::resume(tables, State::default(), chance, subscriber);
        battle.start_afresh();
        battle
    }
}

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    pub fn start_afresh(&mut self) {
        let tables = self.tables;
        self.state.clone_from(&tables.blank);
        for start in &tables.unsettled {
            for id in start.members.clone().map(CombatantId::at) {
                let number = self.starting_value(id, start);
                self.state.set(tables, id, start.value, number);
            }
        }
        self.state.order.sort_by_initiative(&self.state.combatants, &mut self.subscriber);
        if !PLAIN && tables.profiles.iter().any(|profile| !profile.starting_effects.is_empty()) {
            self.state.ids().for_each(|id| self.give_starting_effects(id));
        }
        self.end_if_decided();
    }

    #[inline(always)]
    pub(super) fn starting_value(&mut self, id: CombatantId, start: &Start) -> i64 {
        match !PLAIN && self.tables.refereed && start.value != Value::Initiative {
            true => self.view().suppose(&start.formula, Pair::alone(id), Dice::middle),
            false => self.work_out(&start.formula, Pair::alone(id)),
        }
    }

    pub(super) fn give_starting_effects(&mut self, id: CombatantId) {
        self.land_all(&self.tables.profile(id).starting_effects, Pair::alone(id), Throws::Fresh);
        // No turn is under way, so the very next one counts toward them.
        self.one_mut(id).effects.iter_mut().for_each(|effect| effect.fresh = false);
    }
}

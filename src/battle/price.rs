//! What an action needs and uses up: uses, recharge, cooldown, `spend` and `gain`.

use super::formulas::Pair;
use super::tables::{Counter, Formula, Price, Value};
use super::{Battle, View};
use crate::dice::{Chance, Dice};
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, StatId};

impl View<'_> {
    #[inline(always)]
    pub fn can_pay(self, actor: CombatantId, price: Option<&Price>) -> bool {
        let Some(price) = price else { return true };
        let Price { uses, recharge, cooldown, spend, gain: _ } = price;
        let count = |counter| self.state.counters[self.tables.counter_at(actor, counter)];
        let is_clear =
            |held: &Option<(Counter, _)>| held.as_ref().is_none_or(|it| count(it.0) == 0);
        if uses.is_some_and(|uses| count(uses) <= 0) || !is_clear(recharge) || !is_clear(cooldown) {
            return false;
        }
        for (stat, amount) in spend {
            let most = self.value_if(amount, Pair::alone(actor), Dice::highest);
            if self.value(actor, Value::Stat(*stat)) < most {
                return false;
            }
        }
        true
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub(super) fn pay(&mut self, actor: CombatantId, price: &Price) {
        let Price { uses, recharge, cooldown, spend, gain } = price;
        if let Some(uses) = uses {
            *self.counter(actor, *uses) -= 1;
        }
        if let Some((spent, _)) = recharge {
            *self.counter(actor, *spent) = 1;
        }
        if let Some((counter, turns)) = cooldown {
            // The end of this very turn takes one off.
            let turns = self.roll(turns, Pair::alone(actor)).max(0).saturating_add(1);
            *self.counter(actor, *counter) = turns;
        }
        spend.iter().for_each(|(stat, amount)| self.change_stat(actor, *stat, amount, -1));
        gain.iter().for_each(|(stat, amount)| self.change_stat(actor, *stat, amount, 1));
    }

    fn change_stat(&mut self, actor: CombatantId, stat: StatId, amount: &Formula, sign: i32) {
        let change = self.roll(amount, Pair::alone(actor)).max(0) * sign;
        let held = &mut self.state.stats[self.tables.stat_at(actor, stat)];
        *held = held.saturating_add(change);
        let left = self.view().value(actor, Value::Stat(stat));
        self.emit(Event::Pool { actor, stat, change, left });
    }

    pub(super) fn counter(&mut self, owner: CombatantId, counter: Counter) -> &mut i32 {
        &mut self.state.counters[self.tables.counter_at(owner, counter)]
    }

    #[inline(always)]
    pub(super) fn count_down_cooldowns(&mut self, actor: Option<CombatantId>) {
        match actor {
            _ if self.state.counters.is_empty() => {}
            Some(actor) if self.tables.scheme.gives_own_turns() => self.cool(actor),
            _ => self.state.ids().for_each(|id| self.cool(id)),
        }
    }

    #[inline(always)]
    fn cool(&mut self, id: CombatantId) {
        for &cooldown in &self.tables.profile(id).cooldowns {
            let left = self.counter(id, cooldown);
            *left = (*left - 1).max(0);
        }
    }
}

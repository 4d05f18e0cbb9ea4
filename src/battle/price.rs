//! What an action needs and uses up: uses, recharge, cooldown, `spend`, `gain` and `refill`.

use super::compiled::{Action, Amounts, Attribute, Cost, Counter, Formula, When};
use super::formulas::Pair;
use super::{Battle, View};
use crate::dice::{Chance, Dice};
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, StatId};

impl<'a> View<'a> {
    /// Whether anyone could take it: it can be paid for, and what it needs of its owner holds.
    #[inline(always)]
    pub fn is_available(&self, actor: CombatantId, action: &Action) -> bool {
        (!action.shortcuts.has_needs || self.has_what_it_needs(actor, action))
            && self.can_pay(actor, action.cost.as_ref())
    }

    #[inline(always)]
    fn has_what_it_needs(&self, actor: CombatantId, action: &Action) -> bool {
        let bears = |name| self.state.combatant(actor).effects.has_name(name);
        action.granted_by.is_none_or(bears)
            && match &action.needs {
                When::Actor(needs) => self.is_so(needs, Pair::alone(actor)),
                When::Always | When::Target(_) => true,
            }
    }

    #[inline(always)]
    pub fn can_pay(&self, actor: CombatantId, price: Option<&Cost>) -> bool {
        let Some(price) = price else { return true };
        let Cost { uses, recharge, cooldown, spend, alternatives, paid: _, gain: _ } = price;
        let count = |counter| self.state.counters[self.compiled.counter_index(actor, counter)];
        let is_clear =
            |held: &Option<(Counter, _)>| held.as_ref().is_none_or(|it| count(it.0) == 0);
        if uses.is_some_and(|uses| count(uses) <= 0) || !is_clear(recharge) || !is_clear(cooldown) {
            return false;
        }
        self.can_spend(actor, spend)
            || !alternatives.is_empty() && self.first_to_afford(actor, alternatives).is_some()
    }

    /// However the dice of the amounts may fall.
    #[inline(always)]
    fn can_spend(&self, actor: CombatantId, spend: &[(StatId, Formula)]) -> bool {
        for (stat, amount) in spend {
            if self.attribute(actor, Attribute::Stat(*stat))
                < self.evaluate(amount, Pair::alone(actor), Dice::highest)
            {
                return false;
            }
        }
        true
    }

    #[cold]
    fn first_to_afford(&self, actor: CombatantId, ways: &[Amounts]) -> Option<usize> {
        ways.iter().position(|spend| self.can_spend(actor, spend))
    }

    /// A stat of which it has too little, however it would pay.
    pub fn shortfall(self, actor: CombatantId, price: &Cost) -> Option<StatId> {
        let lacks = |cost: &&(StatId, Formula)| !self.can_spend(actor, std::slice::from_ref(*cost));
        let is_always_spent =
            |stat: &StatId| price.payment_options().all(|way| way.iter().any(|it| it.0 == *stat));
        let lacking = || price.spend.iter().filter(lacks).map(|it| it.0);
        let can_spend = price.payment_options().any(|way| self.can_spend(actor, way));
        lacking().find(is_always_spent).or(lacking().next()).filter(|_| !can_spend)
    }

    /// The first that can be paid, with its number.
    pub fn payment(self, actor: CombatantId, price: &Cost) -> (i32, &Amounts) {
        let is_dear = !price.alternatives.is_empty() && !self.can_spend(actor, &price.spend);
        let other = is_dear.then(|| self.first_to_afford(actor, &price.alternatives)).flatten();
        other.map_or((1, &price.spend), |at| (at as i32 + 2, &price.alternatives[at]))
    }

    pub(super) fn stats_to_spend(
        self,
        actor: CombatantId,
        action: &'a Action,
    ) -> impl Iterator<Item = StatId> {
        action.cost.iter().flat_map(move |price| self.payment(actor, price).1).map(|it| it.0)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub(super) fn pay(&mut self, actor: CombatantId, price: &Cost) {
        let Cost { uses, recharge, cooldown, spend, alternatives: _, paid, gain } = price;
        if let Some(uses) = uses {
            *self.counter(actor, *uses) -= 1;
        }
        if let Some((spent, _)) = recharge {
            *self.counter(actor, *spent) = 1;
        }
        if let Some((counter, turns)) = cooldown {
            let turns = self.roll(turns, Pair::alone(actor)).max(0);
            // The end of this very turn takes one off, if it counts for the actor.
            let this_turn = i32::from(self.is_a_turn_of(actor));
            *self.counter(actor, *counter) = turns.saturating_add(this_turn).max(1);
        }
        let mut spend = spend;
        if let Some(paid) = paid {
            (*self.counter(actor, *paid), spend) = self.view().payment(actor, price);
        }
        spend.iter().for_each(|(stat, amount)| self.change_stat(actor, *stat, amount, -1));
        gain.iter().for_each(|(stat, amount)| self.change_stat(actor, *stat, amount, 1));
    }

    /// Whether the end of the present turn counts toward its cooldowns.
    fn is_a_turn_of(&self, id: CombatantId) -> bool {
        self.whose_turn()
            .is_some_and(|actor| actor == id || !self.compiled.scheme.gives_own_turns())
    }

    /// Once nothing is left that may read `paid`.
    pub(super) fn forget_what_was_paid(&mut self, actor: CombatantId, price: Option<&Cost>) {
        if let Some(paid) = price.and_then(|price| price.paid) {
            *self.counter(actor, paid) = 0;
        }
    }

    /// As its turn begins.
    pub(super) fn refill(&mut self, actor: CombatantId) {
        for (stat, formula) in &self.compiled.template(actor).refill {
            let (stat, to) = (*stat, self.roll(formula, Pair::alone(actor)));
            if std::mem::replace(&mut self.state.stats[self.compiled.stat_index(actor, stat)], to)
                != to
            {
                self.emit(Event::Refill { actor, stat, to });
            }
        }
    }

    #[inline(always)]
    fn change_stat(&mut self, actor: CombatantId, stat: StatId, amount: &Formula, sign: i32) {
        let change = self.roll(amount, Pair::alone(actor)).max(0) * sign;
        let held = &mut self.state.stats[self.compiled.stat_index(actor, stat)];
        *held = held.saturating_add(change);
        let left = self.view().attribute(actor, Attribute::Stat(stat));
        self.emit(Event::StatChange { actor, stat, change, left });
    }

    pub(super) fn counter(&mut self, owner: CombatantId, counter: Counter) -> &mut i32 {
        &mut self.state.counters[self.compiled.counter_index(owner, counter)]
    }

    #[inline(always)]
    pub(super) fn count_down_cooldowns(&mut self, actor: Option<CombatantId>) {
        match actor {
            _ if self.state.counters.is_empty() => {}
            Some(actor) if self.compiled.scheme.gives_own_turns() => self.cool(actor),
            _ => self.state.ids().for_each(|id| self.cool(id)),
        }
    }

    #[inline(always)]
    fn cool(&mut self, id: CombatantId) {
        for &cooldown in &self.compiled.template(id).cooldowns {
            let left = self.counter(id, cooldown);
            *left = (*left - 1).max(0);
        }
    }
}

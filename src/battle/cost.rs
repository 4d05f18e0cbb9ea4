//! What an action needs and uses up: uses, recharge, cooldown, `spend`, `gain` and `refill`.

use super::Battle;
use super::compiled::{
    Action, Amounts, Attribute, CompiledScenario, Cost, Counter, Formula, Pair, TriggerContext,
    View, When, has_stat,
};
use crate::dice::{Chance, Dice, Number};
use crate::event::{Event, PendingRoll, Subscriber};
use crate::terms::{CombatantId, StatId};

impl CompiledScenario {
    /// A cooldown of 0 on a triggered action or on one of its riders means once in anyone's turn.
    /// Returns the indices of those cooldowns in `State::counters`.
    pub(super) fn find_once_a_turn(&self) -> Vec<usize> {
        let mut indices = Vec::new();
        for id in self.base_state.ids() {
            let triggered = self.template(id).action_lists.triggered.iter();
            let costs = triggered.flat_map(|action| self.action(id, *action).costs()).flatten();
            for (counter, turns) in costs.filter_map(|cost| cost.cooldown.as_ref()) {
                if *turns == Formula::Number(0) {
                    indices.push(self.counter_index(id, *counter));
                }
            }
        }
        indices
    }
}

impl<'a> View<'a> {
    /// Whether anyone could take the action now: its owner meets its `needs`, and can pay for it.
    #[inline(always)]
    pub fn is_available(&self, actor: CombatantId, action: &Action) -> bool {
        let effects = &self.state.combatant(actor).effects;
        // A form's actions take the place of its bearer's own.
        if !action.granted_by.map_or(effects.modifiers().form.is_none(), |it| effects.has_name(it))
        {
            return false;
        }
        if let When::Actor(needs) = &action.needs
            && !self.is_true(needs, Pair::alone(actor))
        {
            return false;
        }
        self.can_pay(actor, action.cost.as_ref())
    }

    #[inline(always)]
    pub fn can_pay(&self, actor: CombatantId, cost: Option<&Cost>) -> bool {
        let Some(cost) = cost else { return true };
        let Cost { uses, recharge, cooldown, spend, alternatives, paid: _, gain: _ } = cost;
        let count = |counter| self.state.counters[self.compiled.counter_index(actor, counter)];
        uses.is_none_or(|uses| count(uses) > 0)
            && recharge.as_ref().is_none_or(|(spent, _)| count(*spent) == 0)
            && cooldown.as_ref().is_none_or(|(turns, _)| count(*turns) == 0)
            && (self.can_spend(actor, spend)
                || self.first_affordable(actor, alternatives).is_some())
    }

    fn first_affordable(&self, actor: CombatantId, options: &[Amounts]) -> Option<usize> {
        options.iter().position(|option| self.can_spend(actor, option))
    }

    /// To spend an amount with dice, the actor needs their highest result.
    #[inline(always)]
    fn can_spend(&self, actor: CombatantId, spend: &[(StatId, Formula)]) -> bool {
        spend.iter().all(|(stat, amount)| {
            self.value(actor, Attribute::Stat(*stat))
                >= self.evaluate_exactly(amount, Pair::alone(actor), Dice::highest)
        })
    }

    /// A stat of which the actor has too little, if it can afford none of the options.
    pub fn shortfall(self, actor: CombatantId, cost: &Cost) -> Option<StatId> {
        if cost.payment_options().any(|option| self.can_spend(actor, option)) {
            return None;
        }
        let is_short =
            |entry: &&(StatId, Formula)| !self.can_spend(actor, std::slice::from_ref(*entry));
        let mut short = cost.spend.iter().filter(is_short).map(|(stat, _)| *stat);
        let is_in_every_option =
            |stat: &StatId| cost.payment_options().all(|option| has_stat(option, *stat));
        short.clone().find(is_in_every_option).or(short.next())
    }

    /// The first option that the actor can afford, with its number from 1.
    pub fn payment(self, actor: CombatantId, cost: &Cost) -> (i32, &Amounts) {
        if cost.alternatives.is_empty() {
            return (1, &cost.spend);
        }
        let mut options = (1..).zip(cost.payment_options());
        options.find(|(_, option)| self.can_spend(actor, option)).unwrap_or((1, &cost.spend))
    }

    /// The first option that spends `stat` and that the actor can afford, with its number from 1.
    pub fn payment_with(
        self,
        actor: CombatantId,
        cost: &Cost,
        stat: StatId,
    ) -> Option<(i32, &Amounts)> {
        let mut options = (1..).zip(cost.payment_options());
        options.find(|(_, option)| has_stat(option, stat) && self.can_spend(actor, option))
    }

    pub(super) fn stats_to_spend(
        self,
        actor: CombatantId,
        action: &'a Action,
    ) -> impl Iterator<Item = StatId> {
        let amounts = action.cost.as_ref().map_or(&[][..], |cost| self.payment(actor, cost).1);
        amounts.iter().map(|(stat, _)| *stat)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub(super) fn pay(&mut self, actor: CombatantId, cost: &Cost) {
        let Cost { uses, recharge, cooldown, spend, alternatives: _, paid, gain } = cost;
        if let Some(uses) = uses {
            *self.counter(actor, *uses) -= 1;
        }
        if let Some((spent, _)) = recharge {
            *self.counter(actor, *spent) = 1;
        }
        if let Some((counter, turns)) = cooldown {
            let turns = self.roll(turns, Pair::alone(actor), None).max(0);
            // The end of this very turn takes one off, if it counts for the actor.
            let this_turn = i32::from(self.turn_counts_for(actor));
            *self.counter(actor, *counter) = turns.saturating_add(this_turn).max(1);
        }
        let mut spend = spend;
        if let Some(paid) = paid {
            (*self.counter(actor, *paid), spend) = self.chosen_payment(actor, cost);
        }
        spend.iter().for_each(|(stat, amount)| self.change_stat(actor, *stat, amount, -1));
        gain.iter().for_each(|(stat, amount)| self.change_stat(actor, *stat, amount, 1));
    }

    /// The option that a referee has asked for, or else the first that the actor can afford.
    fn chosen_payment<'c>(&self, actor: CombatantId, cost: &'c Cost) -> (i32, &'c Amounts) {
        let (view, asked) = (self.view(), self.triggers.circumstances.payment);
        let asked = asked.and_then(|stat| view.payment_with(actor, cost, stat));
        asked.unwrap_or_else(|| view.payment(actor, cost))
    }

    /// Lets formulas read `paid` before the action is paid for, as its number of targets must.
    pub fn announce_payment(&mut self, actor: CombatantId, cost: &Cost) {
        if let Some(paid) = cost.paid {
            *self.counter(actor, paid) = self.chosen_payment(actor, cost).0;
        }
    }

    /// Whether the end of the current turn counts toward this combatant's cooldowns.
    fn turn_counts_for(&self, id: CombatantId) -> bool {
        self.current_actor()
            .is_some_and(|actor| actor == id || !self.compiled.scheme.gives_own_turns())
    }

    /// Call this once no formula of the action can still read `paid`.
    pub(super) fn clear_paid(&mut self, actor: CombatantId, cost: Option<&Cost>) {
        if let Some(paid) = cost.and_then(|cost| cost.paid) {
            *self.counter(actor, paid) = 0;
        }
    }

    fn change_stat(&mut self, actor: CombatantId, stat: StatId, amount: &Formula, sign: i32) {
        let change =
            self.roll_exactly(amount, Pair::alone(actor), None).max(Number::ZERO) * sign.into();
        let left = self.add_to_stat(actor, stat, change);
        self.emit(Event::StatChange { actor, stat, change, left });
    }

    /// An effect adds to a stat, or takes from it.
    pub(super) fn gain(&mut self, target: CombatantId, stat: StatId, change: Number) {
        if !change.is_zero() {
            let left = self.add_to_stat(target, stat, change);
            self.emit(Event::Gain { target, stat, change, left });
        }
    }

    /// The context's source takes from its subject, but no more than that has.
    pub(super) fn steal(&mut self, context: &TriggerContext, stat: StatId, most: Number) {
        let Pair { actor, target } = context.source_pair();
        let taken = most.min(self.view().value(target, Attribute::Stat(stat))).max(Number::ZERO);
        self.gain(target, stat, -taken);
        self.gain(actor, stat, taken);
    }

    /// Returns its new value.
    fn add_to_stat(&mut self, actor: CombatantId, stat: StatId, change: Number) -> Number {
        let value = &mut self.state.stats[self.compiled.stat_index(actor, stat)];
        *value = (*value + change).saturated();
        self.state.share_stat(self.compiled, actor, stat);
        self.view().value(actor, Attribute::Stat(stat))
    }

    pub(super) fn counter(&mut self, owner: CombatantId, counter: Counter) -> &mut i32 {
        &mut self.state.counters[self.compiled.counter_index(owner, counter)]
    }

    /// Its own stats, and then those of its form.
    pub(super) fn refill(&mut self, actor: CombatantId) {
        let (compiled, form) = (self.compiled, self.combatant(actor).modifiers().form);
        let of_form = form.map_or(&[][..], |form| &compiled.template(form).refill);
        for &(stat, ref formula) in compiled.template(actor).refill.iter().chain(of_form) {
            let to = self.roll_exactly(formula, Pair::alone(actor), None);
            let value = &mut self.state.stats[self.compiled.stat_index(actor, stat)];
            if std::mem::replace(value, to) != to {
                self.state.share_stat(self.compiled, actor, stat);
                self.emit(Event::Refill { actor, stat, to });
            }
        }
    }

    pub(super) fn roll_recharges(&mut self, actor: CombatantId) {
        for &action in &self.compiled.template(actor).action_lists.recharging {
            if let Some((spent, needs)) = self.compiled.action(actor, action).recharge()
                && *self.counter(actor, *spent) != 0
                && self.should_roll(PendingRoll::Recharge { actor, action })
            {
                let needs = self.roll(needs, Pair::alone(actor), None);
                let is_threshold = |roll| roll == i64::from(needs);
                let roll = self.chance.roll_with_thresholds(Dice::D6, is_threshold) as i32;
                *self.counter(actor, *spent) = (roll < needs).into();
                self.emit(Event::Recharge { actor, action, roll, needs });
            }
        }
    }

    pub(super) fn count_down_cooldowns(&mut self, actor: Option<CombatantId>) {
        match actor {
            Some(actor) if self.compiled.scheme.gives_own_turns() => self.cool_down(actor),
            _ => self.state.ids().for_each(|id| self.cool_down(id)),
        }
    }

    fn cool_down(&mut self, id: CombatantId) {
        for &cooldown in &self.compiled.template(id).cooldowns {
            let left = self.counter(id, cooldown);
            *left = (*left - 1).max(0);
        }
    }

    pub(super) fn reset_once_a_turn(&mut self) {
        self.compiled.once_a_turn.iter().for_each(|index| self.state.counters[*index] = 0);
    }
}

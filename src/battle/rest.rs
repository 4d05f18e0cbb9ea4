//! What a pause between fights gives back.

use super::compiled::{SupplyKind, Value};
use super::{Battle, View};
use crate::combatant::Life;
use crate::dice::Chance;
use crate::event::{Cause, Event, Subscriber};
use crate::terms::{CombatantId, Renews, Rest, Trigger};

const MOST_TIMES_IN_A_REST: usize = 100;

impl View<'_> {
    pub fn without_effects(self, id: CombatantId, value: Value) -> i32 {
        match value {
            Value::Stat(stat) => self.state.stats[self.compiled.stat_at(id, stat)],
            _ => self.value(id, value),
        }
    }

    /// What a rest gives back of a supply; any other value stays as it is.
    pub fn when_rested(self, id: CombatantId, value: Value) -> i32 {
        let at = self.compiled.supply_at(id, value);
        at.map_or_else(|| self.without_effects(id, value), |at| self.state.rested[at])
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// A rest where the last fight was. As in any pause, effects end and the downed get up.
    pub fn rest_here(&mut self, resting: &[CombatantId], rest: Rest) {
        let outcome = self.state.outcome.take();
        (self.state.open, self.answering.is_a_rest) = (None, true);
        self.emit(Event::Rest(rest));
        for &id in resting {
            self.expire(id, |effect| !effect.ties.is_trait);
            self.state.change(id, |one| one.element = None);
            if self.one(id).is_down() {
                self.restore(id, Cause::Rest, 1);
            }
            self.renew_supplies(id, Some(rest), self.one(id).is_alive());
        }
        self.recover(resting, rest);
        (self.state.outcome, self.answering.is_a_rest) = (outcome, false);
    }

    /// The dead do not rest, so they regain only what any fight starts with.
    pub(super) fn renew_supplies(
        &mut self,
        actor: CombatantId,
        rest: Option<Rest>,
        is_alive: bool,
    ) {
        let rest = rest.filter(|_| is_alive);
        let supplies = self.compiled.profile(actor).supplies.iter().enumerate();
        for (at, supply) in supplies.filter(|it| it.1.renews.in_a_pause_with(rest)) {
            let to = self.view().when_rested(actor, supply.value);
            let is_news = to != self.view().without_effects(actor, supply.value);
            self.state.set(self.compiled, actor, supply.value, to);
            let goes_without_saying =
                supply.kind != SupplyKind::Resource && supply.renews == Renews::Fight;
            if is_news && is_alive && !goes_without_saying {
                self.emit(Event::Renewed { actor, supply: at, to });
            }
        }
    }

    /// A long rest gives the living all their health. In either kind they take their actions for it.
    pub(super) fn recover(&mut self, resting: &[CombatantId], rest: Rest) {
        let trigger = match rest {
            Rest::Short => Trigger::ShortRest,
            Rest::Long => {
                resting.iter().for_each(|id| self.sleep(*id));
                Trigger::LongRest
            }
        };
        if self.compiled.listeners.heed(trigger) {
            self.sit_down(resting, trigger);
        }
    }

    fn sleep(&mut self, id: CombatantId) {
        let wounds = self.view().value(id, Value::Wounds);
        if wounds > 0 && self.one(id).is_standing() {
            self.restore(id, Cause::Rest, wounds);
        }
    }

    /// Nobody else is there, to answer or to be struck. `resting` is in file order.
    fn sit_down(&mut self, resting: &[CombatantId], trigger: Trigger) {
        let others = self.state.ids().filter(|id| resting.binary_search(id).is_err());
        let away: Vec<_> = others.map(|id| (id, self.one(id).health, self.one(id).life)).collect();
        for &(id, ..) in &away {
            self.state.change(id, |one| (one.health, one.life) = (0, Life::Awaited));
        }
        self.answering.is_a_rest = true;
        resting.iter().for_each(|id| self.make_use_of_a_rest(*id, trigger));
        self.answering.is_a_rest = false;
        for (id, health, life) in away {
            self.state.change(id, |one| (one.health, one.life) = (health, life));
        }
    }

    /// Again and again, while anything comes of it. A cooldown lasts until the rest is over.
    fn make_use_of_a_rest(&mut self, id: CombatantId, trigger: Trigger) {
        for _ in 0..MOST_TIMES_IN_A_REST {
            let answers = self.state.answers;
            if self.one(id).is_alive() {
                self.announce(trigger, id);
            }
            if self.state.answers == answers {
                break;
            }
        }
        self.count_answers_anew();
        for cooldown in &self.compiled.profile(id).cooldowns {
            *self.counter(id, *cooldown) = 0;
        }
    }
}

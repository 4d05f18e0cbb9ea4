//! What a pause between fights gives back.

use super::compiled::{Attribute, ResourceKind};
use super::{Battle, View};
use crate::combatant::Life;
use crate::dice::Chance;
use crate::event::{Cause, Event, Subscriber};
use crate::terms::{CombatantId, Renews, Rest, Trigger};

const MOST_TIMES_IN_A_REST: usize = 100;

impl View<'_> {
    pub fn base_attribute(self, id: CombatantId, value: Attribute) -> i32 {
        match value {
            Attribute::Stat(stat) => self.state.stats[self.compiled.stat_index(id, stat)],
            _ => self.attribute(id, value),
        }
    }

    /// What a rest gives back of a supply; any other value stays as it is.
    pub fn rested_value(self, id: CombatantId, value: Attribute) -> i32 {
        let at = self.compiled.resource_index(id, value);
        at.map_or_else(|| self.base_attribute(id, value), |at| self.state.rested_values[at])
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// A rest where the last fight was. As in any pause, effects end and the downed get up.
    pub fn rest_here(&mut self, resting: &[CombatantId], rest: Rest) {
        let outcome = self.state.outcome.take();
        (self.state.open, self.answering.is_a_rest) = (None, true);
        self.emit(Event::Rest(rest));
        for &id in resting {
            self.expire(id, |effect| !effect.flags.is_trait);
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
        let supplies = self.compiled.template(actor).resources.iter().enumerate();
        for (at, supply) in supplies.filter(|it| it.1.renews.renews_after(rest)) {
            let to = self.view().rested_value(actor, supply.value);
            let is_news = to != self.view().base_attribute(actor, supply.value);
            self.state.set(self.compiled, actor, supply.value, to);
            let goes_without_saying =
                supply.kind != ResourceKind::Consumable && supply.renews == Renews::Fight;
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
        let wounds = self.view().attribute(id, Attribute::Wounds);
        if wounds > 0 && self.one(id).is_standing() {
            self.restore(id, Cause::Rest, wounds);
        }
    }

    /// Nobody else is there, to answer or to be struck. `resting` is in file order.
    fn sit_down(&mut self, resting: &[CombatantId], trigger: Trigger) {
        let others = self.state.ids().filter(|id| resting.binary_search(id).is_err());
        let away: Vec<_> = others.map(|id| (id, self.one(id).health, self.one(id).life)).collect();
        for &(id, ..) in &away {
            self.state.change(id, |one| (one.health, one.life) = (0, Life::NotArrived));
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
            let answers = self.state.activations;
            if self.one(id).is_alive() {
                self.announce(trigger, id);
            }
            if self.state.activations == answers {
                break;
            }
        }
        self.count_answers_anew();
        for cooldown in &self.compiled.template(id).cooldowns {
            *self.counter(id, *cooldown) = 0;
        }
    }
}

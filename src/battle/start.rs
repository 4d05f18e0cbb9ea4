//! How a battle begins: starting values, the opening sort, starting effects.

use super::compiled::{
    Attribute, Formula, InitialValue, Instance, Listeners, SeriesInfo, Variable,
};
use super::occasion::Occasion;
use super::{Battle, CompiledScenario, Pair, State, View};
use crate::dice::{Chance, Dice};
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, Trigger};
use crate::turn_order::{Scheme, TieRule};

impl State {
    /// Health is at least 1, and makes whole. The order is left to be sorted.
    #[inline(always)]
    pub(super) fn set(
        &mut self,
        compiled: &CompiledScenario,
        id: CombatantId,
        value: Attribute,
        to: i32,
    ) {
        match value {
            Attribute::Health | Attribute::MaxHealth => {
                self.change(id, |one| (one.health, one.max_health) = (to.max(1), to.max(1)));
            }
            Attribute::Wounds => self.change(id, |one| {
                if one.is_standing() {
                    one.health = one.max_health.saturating_sub(to).clamp(1, one.max_health);
                }
            }),
            Attribute::Initiative => self.change(id, |one| one.set_initiative(to)),
            Attribute::Armor => self.change(id, |one| one.base_armor = to),
            Attribute::Shield => {}
            Attribute::Stat(stat) => self.stats[compiled.stat_index(id, stat)] = to,
            Attribute::Counter(counter) => {
                self.counters[compiled.counter_index(id, counter)] = to.max(0)
            }
        }
    }

    /// As `set`, for a value that a rest may have to give back.
    #[inline(always)]
    pub(super) fn start_with(
        &mut self,
        compiled: &CompiledScenario,
        id: CombatantId,
        value: Attribute,
        to: i32,
    ) {
        self.set(compiled, id, value, to);
        if let Attribute::Stat(_) | Attribute::Counter(_) = value {
            self.set_rested_value(compiled, id, value, to);
        }
    }

    pub fn set_rested_value(
        &mut self,
        compiled: &CompiledScenario,
        id: CombatantId,
        supply: Attribute,
        start: i32,
    ) {
        if let Some(at) = compiled.resource_index(id, supply) {
            self.rested_values[at] = start;
        }
    }
}

impl CompiledScenario {
    /// Writes those of `starts` that no dice decide into `blank`, so that no battle has to, and finds
    /// the short ways of the whole battle.
    pub fn finalize(&mut self) {
        let mut blank = self.base_state.clone();
        for start in &self.initial_values {
            if self.is_known_beforehand(start) {
                for id in start.ids() {
                    let number = View::new(self, &blank).evaluate(
                        &start.formula,
                        Pair::alone(id),
                        Dice::lowest,
                    );
                    blank.start_with(self, id, start.value, number);
                }
            } else {
                self.rolled_values.push(start.clone());
            }
        }
        blank.liven(self.are_lively());
        self.base_state = blank;
        self.find_short_ways();
    }

    pub(super) fn find_short_ways(&mut self) {
        self.listeners = Listeners::of(self);
        self.always_has_a_closing = self.scheme == Scheme::Timeline
            || self.chaos.is_some()
            || self.templates.iter().any(|template| !template.cooldowns.is_empty());
        let has_some = |id: &CombatantId| !self.template(*id).starting_effects.is_empty();
        self.with_effects = self.base_state.ids().filter(has_some).collect();
        for (id, Instance { template, always_has_upkeep, routine, .. }) in
            self.base_state.ids().zip(&mut self.instances)
        {
            *routine = template.routine();
            *always_has_upkeep = !template.action_lists.recharging.is_empty()
                || !template.refill.is_empty()
                || self.listeners.heed_of(Trigger::TurnStart, id);
        }
    }

    /// An initiative is so only if it is given as a number, and is its owner's own. Wounds never
    /// are, so that other starting values read the whole health.
    fn is_known_beforehand(&self, start: &InitialValue) -> bool {
        let is_rolled = |value: Attribute| {
            let value = if value == Attribute::MaxHealth { Attribute::Health } else { value };
            let of_its_entry = |it: &InitialValue| it.members == start.members && it.value == value;
            self.rolled_values.iter().any(of_its_entry)
        };
        match (&start.formula, start.value) {
            (_, Attribute::Wounds) => false,
            (formula, Attribute::Initiative) => {
                matches!(formula, Formula::Number(_)) && self.together.is_none()
            }
            (formula, _) => {
                let is_known = |name: &Variable| matches!(name, Variable::Attribute(_, value) if !is_rolled(*value));
                !formula.has_dice() && formula.names().into_iter().all(is_known)
            }
        }
    }
}

impl<'a, C: Chance, S: Subscriber> Battle<'a, C, S> {
    pub fn start(compiled: &'a CompiledScenario, chance: C, subscriber: S) -> Self {
        let mut battle = Self::resume(compiled, State::default(), chance, subscriber);
        battle.restart();
        battle
    }

    pub fn restart(&mut self) {
        self.set_up();
        self.begin();
    }

    /// All that comes before a single fight, or before the first of a series.
    pub fn set_up(&mut self) {
        self.state.clone_from(&self.compiled.base_state);
        self.roll_starting_values(|_, _| true);
        if let Some(SeriesInfo { rest: Some(rest), .. }) = self.compiled.series {
            self.rest_before_the_first_fight(rest);
        }
    }

    pub(super) fn roll_starting_values(&mut self, is_due: impl Fn(CombatantId, Attribute) -> bool) {
        let compiled = self.compiled;
        for start in &compiled.rolled_values {
            for id in start.ids().filter(|id| is_due(*id, start.value)) {
                let number = self
                    .shared_initiative(id, start)
                    .unwrap_or_else(|| self.roll_initial_value(id, start));
                self.state.start_with(compiled, id, start.value, number);
            }
        }
    }

    /// Once everyone has its starting values.
    pub fn begin(&mut self) {
        let compiled = self.compiled;
        if compiled.series.is_some() {
            self.emit(Event::Fight);
        }
        if self.state.is_lively() {
            self.state.ids().for_each(|id| self.take_place(id));
        }
        self.sort_and_settle_ties();
        compiled.with_effects.iter().for_each(|id| self.give_starting_effects(*id));
        // A Haste or a Slow that is there from the start may have made new ties.
        let is_moved = |id: &CombatantId| self.one(*id).modifiers().changes_initiative();
        if compiled.ties == TieRule::Random && compiled.with_effects.iter().any(is_moved) {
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

    /// A latecomer gets them as it joins. A traveller has come with most of its traits.
    pub(super) fn give_starting_effects(&mut self, id: CombatantId) {
        let effects = &self.compiled.template(id).starting_effects;
        let has_travelled = self.one(id).effects.iter().any(|it| it.flags.is_trait);
        if self.one(id).is_alive() {
            for rule in effects.iter().filter(|rule| !(has_travelled && rule.counts_in_a_pause())) {
                self.land_all(std::slice::from_ref(rule), &Occasion::of(id), None);
            }
        }
    }
}

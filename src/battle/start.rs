//! How a battle begins: starting values, the opening sort, starting effects.

use super::compiled::{Formula, InSeries, Listeners, Member, Start, Value, Var};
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
        value: Value,
        to: i32,
    ) {
        match value {
            Value::Health | Value::MaxHealth => {
                self.change(id, |one| (one.health, one.max_health) = (to.max(1), to.max(1)));
            }
            Value::Wounds => self.change(id, |one| {
                if one.is_standing() {
                    one.health = one.max_health.saturating_sub(to).clamp(1, one.max_health);
                }
            }),
            Value::Initiative => self.change(id, |one| one.set_initiative(to)),
            Value::Armor => self.change(id, |one| one.base_armor = to),
            Value::Shield => {}
            Value::Stat(stat) => self.stats[compiled.stat_at(id, stat)] = to,
            Value::Counter(counter) => self.counters[compiled.counter_at(id, counter)] = to.max(0),
        }
    }

    /// As `set`, for a value that a rest may have to give back.
    #[inline(always)]
    pub(super) fn start_with(
        &mut self,
        compiled: &CompiledScenario,
        id: CombatantId,
        value: Value,
        to: i32,
    ) {
        self.set(compiled, id, value, to);
        if let Value::Stat(_) | Value::Counter(_) = value {
            self.remember(compiled, id, value, to);
        }
    }

    pub fn remember(
        &mut self,
        compiled: &CompiledScenario,
        id: CombatantId,
        supply: Value,
        start: i32,
    ) {
        if let Some(at) = compiled.supply_at(id, supply) {
            self.rested[at] = start;
        }
    }
}

impl CompiledScenario {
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
                    blank.start_with(self, id, start.value, number);
                }
            } else {
                self.unsettled.push(start.clone());
            }
        }
        blank.liven(self.are_lively());
        self.blank = blank;
        self.find_short_ways();
    }

    pub(super) fn find_short_ways(&mut self) {
        self.listeners = Listeners::of(self);
        self.always_has_a_closing = self.scheme == Scheme::Timeline
            || self.chaos.is_some()
            || self.profiles.iter().any(|profile| !profile.cooldowns.is_empty());
        let has_some = |id: &CombatantId| !self.profile(*id).starting_effects.is_empty();
        self.with_effects = self.blank.ids().filter(has_some).collect();
        for (id, Member { profile, always_has_upkeep, routine, .. }) in
            self.blank.ids().zip(&mut self.members)
        {
            *routine = profile.routine();
            *always_has_upkeep = !profile.repertoire.recharging.is_empty()
                || !profile.refill.is_empty()
                || self.listeners.heed_of(Trigger::TurnStart, id);
        }
    }

    /// An initiative is so only if it is given as a number, and is its owner's own. Wounds never
    /// are, so that other starting values read the whole health.
    fn is_known_beforehand(&self, start: &Start) -> bool {
        let is_rolled = |value: Value| {
            let value = if value == Value::MaxHealth { Value::Health } else { value };
            let of_its_entry = |it: &Start| it.members == start.members && it.value == value;
            self.unsettled.iter().any(of_its_entry)
        };
        match (&start.formula, start.value) {
            (_, Value::Wounds) => false,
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
    pub fn start(compiled: &'a CompiledScenario, chance: C, subscriber: S) -> Self {
        let mut battle = Self::resume(compiled, State::default(), chance, subscriber);
        battle.start_afresh();
        battle
    }

    pub fn start_afresh(&mut self) {
        self.set_out();
        self.begin();
    }

    /// All that comes before a single fight, or before the first of a series.
    pub fn set_out(&mut self) {
        self.state.clone_from(&self.compiled.blank);
        self.roll_starting_values(|_, _| true);
        if let Some(InSeries { rest: Some(rest), .. }) = self.compiled.in_series {
            self.rest_before_the_first_fight(rest);
        }
    }

    pub(super) fn roll_starting_values(&mut self, is_due: impl Fn(CombatantId, Value) -> bool) {
        let compiled = self.compiled;
        for start in &compiled.unsettled {
            for id in start.ids().filter(|id| is_due(*id, start.value)) {
                let number = self
                    .shared_initiative(id, start)
                    .unwrap_or_else(|| self.starting_value(id, start));
                self.state.start_with(compiled, id, start.value, number);
            }
        }
    }

    /// Once everyone has its starting values.
    pub fn begin(&mut self) {
        let compiled = self.compiled;
        if compiled.in_series.is_some() {
            self.emit(Event::Fight);
        }
        if self.state.is_lively() {
            self.state.ids().for_each(|id| self.take_place(id));
        }
        self.sort_and_settle_ties();
        compiled.with_effects.iter().for_each(|id| self.give_starting_effects(*id));
        // A Haste or a Slow that is there from the start may have made new ties.
        let is_moved = |id: &CombatantId| self.one(*id).influence().changes_initiative();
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
        let effects = &self.compiled.profile(id).starting_effects;
        let has_travelled = self.one(id).conditions.effects().any(|it| it.ties.is_trait);
        if self.one(id).is_alive() {
            for rule in effects.iter().filter(|rule| !(has_travelled && rule.counts_in_a_pause())) {
                self.land_all(std::slice::from_ref(rule), &Occasion::of(id), None);
            }
        }
    }
}

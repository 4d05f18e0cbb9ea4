//! How a battle begins: initial values, the opening sort, starting effects.

use super::compiled::{
    Attribute, ExactHints, Formula, InitialValue, Listeners, SeriesInfo, Variable,
};
use super::{Battle, CompiledScenario, Pair, State, TriggerContext, View};
use crate::dice::{Chance, Dice, Number};
use crate::event::{Event, Subscriber};
use crate::terms::{CombatantId, Trigger};
use crate::turn_order::TieRule;

impl State {
    /// Setting health also sets the maximum, and it is at least 1. The caller must sort the order.
    pub(super) fn set(
        &mut self,
        compiled: &CompiledScenario,
        id: CombatantId,
        attribute: Attribute,
        value: Number,
    ) {
        let to = value.to_i32();
        match attribute {
            Attribute::Health | Attribute::MaxHealth => self.update(id, |combatant| {
                combatant.max_health = to.max(1);
                combatant.health = combatant.max_health;
            }),
            Attribute::Wounds if self.combatant(id).is_standing() => {
                let max = self.combatant(id).max_health;
                self.update(id, |combatant| {
                    combatant.health = max.saturating_sub(to).clamp(1, max)
                });
            }
            Attribute::Initiative => self.update(id, |combatant| combatant.set_initiative(to)),
            Attribute::Armor => self.update(id, |combatant| combatant.base_armor = to),
            Attribute::Stat(stat) => self.stats[compiled.stat_index(id, stat)] = value.saturated(),
            Attribute::Counter(counter) => {
                self.counters[compiled.counter_index(id, counter)] = to.max(0)
            }
            Attribute::Wounds | Attribute::Shield => {}
        }
    }

    /// Sets an attribute, and records the value for a rest to restore.
    pub(super) fn set_initial(
        &mut self,
        compiled: &CompiledScenario,
        id: CombatantId,
        attribute: Attribute,
        to: Number,
    ) {
        if attribute == Attribute::Initiative {
            // A Haste or a Slow from the last fight adds to it.
            return self.update(id, |combatant| combatant.base_initiative = to.to_i32());
        }
        self.set(compiled, id, attribute, to);
        if let Attribute::Stat(_) | Attribute::Counter(_) = attribute {
            self.set_rested_value(compiled, id, attribute, to);
        }
    }

    pub fn set_rested_value(
        &mut self,
        compiled: &CompiledScenario,
        id: CombatantId,
        resource: Attribute,
        initial: Number,
    ) {
        if let Some(index) = compiled.resource_index(id, resource) {
            self.rested_values[index] = match resource {
                Attribute::Stat(_) => initial.saturated(),
                _ => initial.to_i32().into(),
            };
        }
    }
}

impl CompiledScenario {
    /// The last step of compiling. It writes the initial values that are the same in every battle
    /// into the base state, and builds the indexes.
    pub fn finalize(&mut self) {
        let mut state = self.base_state.clone();
        for initial in &self.initial_values {
            if !self.is_constant(initial) {
                self.rolled_values.push(initial.clone());
                continue;
            }
            for id in initial.ids() {
                let view = View::new(self, &state);
                let number = view.evaluate_exactly(&initial.formula, Pair::alone(id), Dice::lowest);
                state.set_initial(self, id, initial.attribute, number);
            }
        }
        self.base_state = state;
        self.listeners = Listeners::new(self);
        self.exact_hints = ExactHints::new(self);
        self.once_a_turn = self.find_once_a_turn();
        self.threats = self.estimate_threats();
    }

    /// Whether a value is the same in every battle. An initiative must be a plain number that is not
    /// shared. Wounds are always set last, so that other initial values read the full health.
    fn is_constant(&self, initial: &InitialValue) -> bool {
        let is_rolled = |attribute: Attribute| {
            let attribute =
                if attribute == Attribute::MaxHealth { Attribute::Health } else { attribute };
            let of_same_def = |it: &InitialValue| {
                it.combatants == initial.combatants && it.attribute == attribute
            };
            self.rolled_values.iter().any(of_same_def)
        };
        match (&initial.formula, initial.attribute) {
            (_, Attribute::Wounds) => false,
            (formula, Attribute::Initiative) => {
                matches!(formula, Formula::Number(_)) && self.together.is_none()
            }
            (formula, _) => {
                let is_known = |name: &Variable| match name {
                    Variable::Attribute(_, attribute) => !is_rolled(*attribute),
                    _ => false,
                };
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

    /// Everything that comes before a single fight, or before the first of a series.
    pub fn set_up(&mut self) {
        self.state.clone_from(&self.compiled.base_state);
        self.roll_initial_values(|_, _| true);
        if let Some(SeriesInfo { rest: Some(rest), .. }) = self.compiled.series {
            self.rest_before_first_fight(rest);
        }
    }

    pub(super) fn roll_initial_values(&mut self, is_due: impl Fn(CombatantId, Attribute) -> bool) {
        let compiled = self.compiled;
        for initial in &compiled.rolled_values {
            for id in initial.ids().filter(|id| is_due(*id, initial.attribute)) {
                let shared = self.shared_initiative(id, initial);
                let number =
                    shared.map_or_else(|| self.roll_initial_value(id, initial), Number::from);
                self.state.set_initial(compiled, id, initial.attribute, number);
            }
        }
    }

    /// Call this once everyone has its initial values.
    pub fn begin(&mut self) {
        let compiled = self.compiled;
        if compiled.series.is_some() {
            self.emit(Event::Fight);
        }
        self.state.ids().for_each(|id| self.set_up_life(id));
        self.roll_group_sizes();
        self.sort_and_break_ties();
        self.state.ids().for_each(|id| self.apply_starting_effects(id));
        // A Haste or a Slow that is there from the start may have made new ties.
        let is_moved = |id| {
            !compiled.template(id).starting_effects.is_empty()
                && self.combatant(id).modifiers().changes_initiative()
        };
        if compiled.ties == TieRule::Random && self.state.ids().any(is_moved) {
            self.sort_and_break_ties();
        }
        self.resolve_queue();
        self.fire_for_everyone(Trigger::Joining);
        self.fire_for_everyone(Trigger::BattleStart);
        self.reset_for_next_turn();
    }

    /// A latecomer gets them when it joins. A combatant who comes from an earlier fight already has its traits.
    pub fn apply_starting_effects(&mut self, id: CombatantId) {
        let rules = &self.compiled.template(id).starting_effects;
        if rules.is_empty() || !self.combatant(id).is_alive() {
            return;
        }
        let has_traits = self.combatant(id).effects.iter().any(|effect| effect.flags.is_trait);
        for rule in rules.iter().filter(|rule| !(has_traits && rule.applies_between_fights())) {
            self.roll_effects(std::slice::from_ref(rule), &TriggerContext::new(id), None);
        }
    }
}

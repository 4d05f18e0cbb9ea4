//! Going on under a scenario that was changed in mid-fight.

use std::collections::{HashMap, HashSet};

use super::compiled::{Action, Attribute, Counter, Formula, InitialValue};
use super::{Battle, CompiledScenario, State, View};
use crate::combatant::{Combatant, Life};
use crate::dice::Chance;
use crate::dice::formula::{Operator, saturate};
use crate::event::{Event, Subscriber};
use crate::terms::CombatantId;
use crate::turn_order::{Declaration, Declared, Scheme};

/// A change that depends on the value that it changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Adjustment {
    Plus(i64),
    /// Rounds down.
    Times {
        by: i64,
        over: i64,
    },
}

impl Adjustment {
    pub fn apply(self, value: i64) -> i64 {
        match self {
            Self::Plus(more) => value.saturating_add(more),
            Self::Times { by, over } => Operator::Divide.apply(value.saturating_mul(by), over),
        }
    }
}

/// A starting value that was set, so that the present one must follow.
#[derive(Clone, Copy, Debug)]
pub struct Override {
    pub id: CombatantId,
    pub value: Attribute,
    /// With `None` it is worked out anew.
    pub adjustment: Option<Adjustment>,
    pub revives: bool,
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Takes up a state of the `old` tables, in which everyone had the id that they have now. Only
    /// what is new, and what `renewals` names, gets a value from the scenario.
    pub fn carry_over(&mut self, old: &CompiledScenario, renewals: &[Override]) {
        let compiled = self.compiled;
        let before = std::mem::replace(&mut self.state, compiled.base_state.clone());
        self.take_up_combatants(&before);
        self.take_up_declarations(old, &before);
        let kept = self.take_up_values(old, &before);
        let mut set = HashMap::<_, Vec<_>>::new();
        renewals.iter().for_each(|it| set.entry((it.id, it.value)).or_default().push(*it));
        for start in &compiled.initial_values {
            for id in start.ids() {
                let is_new = !kept.contains(&(id, start.value));
                self.renew(
                    id,
                    start,
                    is_new,
                    set.get(&(id, start.value)).map_or(&[], Vec::as_slice),
                );
            }
        }
        let newcomers = || compiled.base_state.ids().skip(before.combatants().len());
        newcomers().for_each(|id| self.take_place(id));
        self.state.sort_by_initiative(&mut self.subscriber);
        for id in newcomers() {
            self.give_starting_effects(id);
            self.state.change(id, |one| one.effects.clear_fresh());
        }
        self.state.update_outcome(compiled);
    }

    fn take_up_combatants(&mut self, before: &State) {
        let state = &mut self.state;
        (state.turn, state.open, state.activations) =
            (before.turn, before.open, before.activations);
        let newcomers = state.ids().skip(before.combatants().len());
        state.rebuild(|combatants, order| {
            order.clone_from(before.order());
            order.list_mut().extend(newcomers);
            for (one, was) in combatants.iter_mut().zip(before.combatants()) {
                *one = Combatant { team: one.team, ..was.clone() };
            }
        });
    }

    /// An action may have moved in its list, or be gone. If the order has only now become
    /// `declared`, those who are still to come declare.
    fn take_up_declarations(&mut self, old: &CompiledScenario, before: &State) {
        for id in before.ids() {
            let Some(declared) = before.schedule().declared(id).cloned() else { continue };
            let name = declared.action.map(|action| &old.action(id, action).name);
            let action = self.compiled.template(id).main_action(name.map_or("", |it| it));
            self.state
                .schedule_mut()
                .declare(id, Declaration::Made(Declared { action, ..declared }));
        }
        if self.compiled.scheme == Scheme::Declared && old.scheme != Scheme::Declared {
            self.state.await_declarations(self.compiled);
            if let Some(open) = self.state.open {
                self.state.schedule_mut().declare(open.actor, Declaration::LeftToTactics);
            }
        }
    }

    /// Copies stats and counters, whose places may have moved. Returns the values that were there before.
    fn take_up_values(
        &mut self,
        old: &CompiledScenario,
        before: &State,
    ) -> HashSet<(CombatantId, Attribute)> {
        let (compiled, state) = (self.compiled, &mut self.state);
        let of_members = |start: &InitialValue| {
            let value = start.value;
            start.ids().map(move |id| (id, value))
        };
        let mut kept: HashSet<_> = old.initial_values.iter().flat_map(of_members).collect();
        kept.retain(|(_, value)| !matches!(value, Attribute::Counter(_)));
        kept.extend(before.ids().map(|id| (id, Attribute::Wounds)));
        let when_rested = |id, supply| View::new(old, before).rested_value(id, supply);
        for (id, value) in compiled.initial_values.iter().flat_map(of_members) {
            if let (Attribute::Stat(stat), true) = (value, kept.contains(&(id, value))) {
                state.stats[compiled.stat_index(id, stat)] = before.stats[old.stat_index(id, stat)];
                state.set_rested_value(compiled, id, value, when_rested(id, value));
            }
        }
        for id in before.ids() {
            for (was, is) in
                same_counters(&old.template(id).actions, &compiled.template(id).actions)
            {
                state.counters[compiled.counter_index(id, is)] =
                    before.counters[old.counter_index(id, was)];
                state.set_rested_value(
                    compiled,
                    id,
                    Attribute::Counter(is),
                    when_rested(id, Attribute::Counter(was)),
                );
                kept.insert((id, Attribute::Counter(is)));
            }
        }
        kept
    }

    fn renew(
        &mut self,
        id: CombatantId,
        start: &InitialValue,
        is_new: bool,
        renewals: &[Override],
    ) {
        // The scenario has every shift written in, so what is worked out anew needs none.
        if is_new || renewals.iter().any(|renewal| renewal.adjustment.is_none()) {
            // A newcomer shares the initiative of its group or team, unless it is given a number.
            let may_share = is_new && !matches!(start.formula, Formula::Number(_));
            let shared = self.shared_initiative(id, start).filter(|_| may_share);
            let number = shared.unwrap_or_else(|| self.roll_initial_value(id, start));
            match start.value {
                Attribute::Health => {
                    let raises_the_dead = renewals.iter().any(|renewal| renewal.revives);
                    self.renew_health(id, number.max(1), raises_the_dead);
                }
                value if is_new => self.state.start_with(self.compiled, id, value, number),
                value => self.set_what_is_left(id, value, number),
            }
        } else {
            let shifts = renewals.iter().filter_map(|renewal| renewal.adjustment);
            shifts.for_each(|shift| self.shift(id, start.value, shift));
        }
    }

    fn renew_health(&mut self, target: CombatantId, health: i32, raises_the_dead: bool) {
        let one = self.one(target);
        let gets_up = one.is_down() || one.is_revivable() && raises_the_dead;
        let health = health.saturating_add(one.modifiers().max_health).max(1);
        self.state.change(target, |one| {
            one.max_health = health;
            if one.is_standing() || gets_up {
                one.charge = if one.is_alive() { one.charge } else { 0 };
                (one.health, one.life) = (health, Life::Standing);
            }
        });
        if gets_up {
            self.emit(Event::Revive { target, health });
        }
    }

    fn shift(&mut self, id: CombatantId, value: Attribute, shift: Adjustment) {
        let (compiled, shifted) =
            (self.compiled, |number: i32| saturate(shift.apply(number.into())));
        let present = match value {
            // Wounds stay, and nobody falls or gets up by it.
            Attribute::Health | Attribute::MaxHealth => {
                return self.state.change(id, |one| {
                    one.max_health = shifted(one.max_health).max(1);
                    if one.is_standing() {
                        one.health = shifted(one.health).clamp(1, one.max_health);
                    }
                });
            }
            Attribute::Armor => self.one(id).base_armor,
            Attribute::Stat(stat) => self.state.stats[compiled.stat_index(id, stat)],
            _ => self.view().attribute(id, value),
        };
        self.set_what_is_left(id, value, shifted(present));
    }

    /// To lower a supply is to spend it, so a rest gives back as much as before.
    fn set_what_is_left(&mut self, id: CombatantId, value: Attribute, to: i32) {
        let rested = self.view().rested_value(id, value).max(to);
        self.state.set(self.compiled, id, value, to);
        self.state.set_rested_value(self.compiled, id, value, rested);
    }
}

/// An action is the one of its name or, if it was renamed, the one in its place.
pub(super) fn same_counters(old: &[Action], new: &[Action]) -> Vec<(Counter, Counter)> {
    let namesake = |among: &[Action], action: &Action| {
        among.iter().position(|it| it.name == action.name && it.is_basic == action.is_basic)
    };
    let mut pairs = Vec::new();
    for (at, is) in new.iter().enumerate() {
        let renamed = || old.get(at).filter(|was| namesake(new, was).is_none());
        if let Some(was) = namesake(old, is).map(|at| &old[at]).or_else(renamed) {
            let was: HashMap<_, _> = was.counters().collect();
            pairs.extend(is.counters().filter_map(|(key, is)| Some((*was.get(&key)?, is))));
        }
    }
    pairs
}

//! The rules of a battle. They know nothing of screens or files: chance comes in through `Chance`,
//! events go out to a `Subscriber`, and whoever acts makes a `Choice`.
//!
//! Start with turn.rs, and go on to action.rs, strike.rs and triggers.rs. The two folders hold the
//! data that the rules work on, and import no rule: `compiled` never changes, and `state` does.
//!
//! | topic | files |
//! |---|---|
//! | the course of a battle | start, rounds, turn, arrivals, ending, forecast |
//! | choosing an action | tactics, threat, choices, declarations, casting |
//! | taking it | action, cost, shared_stats, sides, targets, picks, distance |
//! | a strike | strike, hit, d20, damage, defenses, elements, health, dormancy |
//! | effects | roll_effects, apply_effects, stages, forms, durations, concentration |
//! | triggers and formulas | triggers, context, formulas |
//! | a referee | referee, rulings, carry_over |
//! | a series | pause, rest |
//! | exact odds | checkpoints |

mod action;
mod apply_effects;
mod arrivals;
pub mod carry_over;
mod casting;
mod checkpoints;
mod choices;
pub mod compiled;
mod concentration;
mod context;
mod cost;
mod d20;
mod damage;
mod declarations;
mod defenses;
mod distance;
mod dormancy;
mod durations;
mod elements;
mod ending;
mod forecast;
mod forms;
mod formulas;
mod health;
mod hit;
mod pause;
mod picks;
pub mod referee;
mod rest;
mod roll_effects;
mod rounds;
pub mod rulings;
mod shared_stats;
mod sides;
mod stages;
mod start;
pub mod state;
mod strike;
mod tactics;
mod targets;
#[cfg(test)]
mod tests;
mod threat;
mod triggers;
mod turn;

pub use action::MAX_ATTACKS;
pub use choices::{Choice, IllegalChoice};
pub use compiled::{CompiledScenario, Pair, TriggerContext, View};
pub use pause::Pause;
pub use state::State;
pub use triggers::{MAX_ACTIVATIONS, MAX_TRIGGER_DEPTH};

use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::CombatantId;
use triggers::TriggerStack;

/// A running battle: its state, where its chance comes from and where its events go.
pub struct Battle<'a, C, S> {
    pub compiled: &'a CompiledScenario,
    pub state: State,
    pub chance: C,
    pub subscriber: S,
    /// The state at the last checkpoint at which `chance` paused the battle.
    pub paused_state: Option<Box<State>>,
    triggers: TriggerStack,
}

impl<'a, C: Chance, S: Subscriber> Battle<'a, C, S> {
    pub fn resume(compiled: &'a CompiledScenario, state: State, chance: C, subscriber: S) -> Self {
        let triggers = TriggerStack::default();
        Self { compiled, state, chance, subscriber, paused_state: None, triggers }
    }

    pub fn view(&self) -> View<'_> {
        View { compiled: self.compiled, state: &self.state, context: &self.triggers.context }
    }

    /// Borrows both at once, to roll dice while reading the battle.
    fn view_and_chance(&mut self) -> (View<'_>, &mut C) {
        let Self { compiled, state, chance, triggers, .. } = self;
        (View { compiled, state, context: &triggers.context }, chance)
    }

    pub fn is_over(&self) -> bool {
        self.state.outcome.is_some()
    }

    #[inline(always)]
    fn emit(&mut self, event: Event) {
        self.subscriber.on_event(event);
    }

    fn combatant(&self, id: CombatantId) -> &Combatant {
        self.state.combatant(id)
    }
}

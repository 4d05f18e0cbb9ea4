//! The rules of a battle. They know nothing of screens or files: chance comes in through `Chance`,
//! events go out to a `Subscriber`, and whoever acts takes a `Choice`.
//!
//! Read them from turn.rs on: action.rs, strike.rs, damage.rs, answers.rs.

mod action;
mod answers;
mod arrivals;
mod bearing;
pub mod carry_over;
mod choices;
pub mod compiled;
mod concentration;
mod d20;
mod damage;
mod declaring;
mod durations;
mod elements;
mod forecast;
mod formulas;
mod health;
mod landing;
mod occasion;
mod pause;
mod prepared;
mod price;
pub mod referee;
mod rest;
mod rounds;
mod routine;
pub mod rulings;
mod start;
pub mod state;
mod strike;
mod tactics;
mod targets;
#[cfg(test)]
mod tests;
mod turn;
mod waypoints;

pub use action::MAX_ATTACKS;
pub use answers::{MAX_ACTIVATIONS, MAX_TRIGGER_DEPTH};
pub use choices::{Choice, IllegalChoice};
pub use compiled::CompiledScenario;
pub use formulas::Pair;
pub use pause::Pause;
pub use state::State;

use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::CombatantId;
use answers::Answering;
use occasion::Occasion;
use waypoints::Waypoint;

/// A battle to look at.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub compiled: &'a CompiledScenario,
    pub state: &'a State,
    /// What `event` is in a formula.
    occasion: &'a Occasion,
}

impl<'a> View<'a> {
    pub fn new(compiled: &'a CompiledScenario, state: &'a State) -> Self {
        Self { compiled, state, occasion: &Occasion::NONE }
    }

    fn about(self, occasion: &'a Occasion) -> Self {
        Self { occasion, ..self }
    }
}

/// A battle in motion: its state, where its chance comes from and where its events go.
pub struct Battle<'a, C, S> {
    pub compiled: &'a CompiledScenario,
    pub state: State,
    pub chance: C,
    pub subscriber: S,
    /// Its state when chance last broke it off.
    pub paused_state: Option<Box<State>>,
    answering: Answering,
}

impl<'a, C: Chance, S: Subscriber> Battle<'a, C, S> {
    pub fn resume(compiled: &'a CompiledScenario, state: State, chance: C, subscriber: S) -> Self {
        Self {
            compiled,
            state,
            chance,
            subscriber,
            paused_state: None,
            answering: Answering::default(),
        }
    }

    pub fn view(&self) -> View<'_> {
        View { compiled: self.compiled, state: &self.state, occasion: &self.answering.occasion }
    }

    /// To throw dice while looking.
    fn view_and_chance(&mut self) -> (View<'_>, &mut C) {
        let Self { compiled, state, chance, answering, .. } = self;
        (View { compiled, state, occasion: &answering.occasion }, chance)
    }

    pub fn is_over(&self) -> bool {
        self.state.outcome.is_some()
    }

    #[inline(always)]
    fn emit(&mut self, event: Event) {
        self.subscriber.on_event(event);
    }

    fn one(&self, id: CombatantId) -> &Combatant {
        self.state.combatant(id)
    }
}

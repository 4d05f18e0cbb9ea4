//! The rules of a battle. They know nothing of screens or files: chance comes in through `Chance`,
//! events go out to a `Subscriber`, and whoever acts takes a `Choice`.
//!
//! Read them from turn.rs on: action.rs, strike.rs, damage.rs.

mod action;
pub mod carry_over;
mod choices;
mod d20;
mod damage;
mod durations;
mod elements;
mod formulas;
mod health;
mod landing;
mod price;
pub mod referee;
mod start;
pub mod state;
mod strike;
pub mod tables;
mod tactics;
mod targets;
#[cfg(test)]
mod tests;
mod turn;

pub use action::MOST_ATTACKS;
pub use choices::{Choice, IllegalChoice};
pub use formulas::Pair;
pub use state::State;
pub use tables::Tables;

use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::event::{Event, Subscriber};
use crate::terms::CombatantId;

/// A battle to look at.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub tables: &'a Tables,
    pub state: &'a State,
}

/// A battle in motion: its state, where its chance comes from and where its events go.
pub struct Battle<'a, C, S> {
    pub tables: &'a Tables,
    pub state: State,
    pub chance: C,
    pub subscriber: S,
}

impl<'a, C: Chance, S: Subscriber> Battle<'a, C, S> {
    pub fn resume(tables: &'a Tables, state: State, chance: C, subscriber: S) -> Self {
        Self { tables, state, chance, subscriber }
    }

    pub fn view(&self) -> View<'_> {
        View { tables: self.tables, state: &self.state }
    }

    pub fn is_over(&self) -> bool {
        self.state.outcome.is_some()
    }

    /// Inlined, so that an event that nobody wants is never built.
    fn emit(&mut self, event: Event) {
        self.subscriber.on(event);
    }

    fn one(&self, id: CombatantId) -> &Combatant {
        self.state.one(id)
    }
}

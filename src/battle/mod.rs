//! The rules of a battle. They know nothing of screens or files: chance comes in through `Chance`,
//! events go out to a `Subscriber`, and whoever acts takes a `Choice`.

mod action;
pub mod carry_over;
mod choices;
mod durations;
mod health;
mod landing;
mod reading;
pub mod referee;
mod start;
pub mod state;
mod strike;
mod survey;
pub mod tables;
mod tactics;
mod targets;
#[cfg(test)]
mod tests;
mod turn;

pub use action::MOST_ATTACKS;
pub use choices::{Choice, IllegalChoice};
pub use reading::Pair;
pub use state::State;
pub use tables::Tables;

use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::event::{CombatantId, Event, Subscriber};
use reading::Held;
use state::Census;

/// A battle to look at.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub tables: &'a Tables,
    pub state: &'a State,
}

/// A battle in motion: its state, where its chance comes from and where its events go.
///
/// With `PLAIN` these same rules are compiled without the branches that `Tables::is_plain` rules out.
pub struct Battle<'a, C, S, const PLAIN: bool = false> {
    pub tables: &'a Tables,
    pub state: State,
    pub chance: C,
    pub subscriber: S,
    scratch: Scratch,
}

/// Working room, kept so that a turn allocates nothing. No turn reads what another left here.
#[derive(Default)]
struct Scratch {
    passed: Vec<CombatantId>,
    pool: Vec<CombatantId>,
    aimed: Vec<CombatantId>,
    weights: Vec<u32>,
    strike_dice: Held,
    when_dice: Held,
}

impl<'a, C: Chance, S: Subscriber> Battle<'a, C, S> {
    pub fn resume(tables: &'a Tables, state: State, chance: C, subscriber: S) -> Self {
        Self { tables, state, chance, subscriber, scratch: Scratch::default() }
    }

    /// Itself again, unless it has nothing but plain strikes.
    pub fn into_plain(self) -> Result<Battle<'a, C, S, true>, Box<Self>> {
        if !self.tables.is_plain()
            || self.state.census.has(Census::ANY)
            || self.state.combatants.iter().any(|one| one.delayed)
            || self.state.open.is_some()
        {
            return Err(self.into());
        }
        let Self { tables, state, chance, subscriber, scratch } = self;
        Ok(Battle { tables, state, chance, subscriber, scratch })
    }
}

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    #[inline(always)]
    fn any_effects(&self) -> bool {
        self.may_meet(Census::ANY)
    }

    /// Whether anyone may bear an effect of this sort. Asking spares a search whose length is hard to guess.
    #[inline(always)]
    fn may_meet(&self, sort: u16) -> bool {
        !PLAIN && self.state.census.has(sort)
    }

    #[inline(always)]
    pub fn view(&self) -> View<'_> {
        View { tables: self.tables, state: &self.state }
    }

    #[inline(always)]
    pub fn is_over(&self) -> bool {
        self.state.outcome.is_some()
    }

    #[inline(always)]
    fn emit(&mut self, event: Event) {
        self.subscriber.on(event);
    }

    #[inline(always)]
    fn one(&self, id: CombatantId) -> &Combatant {
        self.state.one(id)
    }

    #[inline(always)]
    fn one_mut(&mut self, id: CombatantId) -> &mut Combatant {
        &mut self.state.combatants[id.index()]
    }
}

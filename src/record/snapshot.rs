//! A battle at one instant.

use std::sync::Arc;

use crate::battle::carry_over::Override;
use crate::battle::{Battle, State, View};
use crate::dice::{Seed, SeededRng};
use crate::event::{EventLog, Subscriber};
use crate::scenario::PreparedFight;

/// Everything that a move can change, including the state of the dice.
#[derive(Clone)]
pub struct Snapshot {
    pub fight: Arc<PreparedFight>,
    pub seed: Seed,
    pub state: State,
    pub chance: SeededRng,
}

impl Snapshot {
    pub fn start<S: Subscriber>(fight: Arc<PreparedFight>, seed: Seed, subscriber: S) -> (Self, S) {
        let Battle { state, chance, subscriber, .. } =
            Battle::start(&fight.compiled, SeededRng::new(seed), subscriber);
        (Self { fight, seed, state, chance }, subscriber)
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.fight.compiled, &self.state)
    }

    /// Plays the pause and starts the next fight of the series, if there is one.
    pub fn advance_to_next_fight<S: Subscriber>(&mut self, subscriber: S) -> S {
        let Some((pause, fight)) = self.fight.next() else { return subscriber };
        let mut battle =
            Battle::resume(&fight.compiled, State::default(), self.chance.clone(), subscriber);
        battle.enter_from(pause, self.view());
        battle.begin_next_fight(pause);
        let Battle { state, chance, subscriber, .. } = battle;
        *self = Self { fight: fight.into(), seed: self.seed, state, chance };
        subscriber
    }

    /// Carries this state over to a changed scenario.
    pub fn with_fight(&self, fight: PreparedFight, overrides: &[Override]) -> Self {
        let (state, chance) = (self.state.clone(), self.chance.clone());
        let mut battle = Battle::resume(&fight.compiled, state, chance, EventLog::off());
        battle.carry_over(&self.fight.compiled, overrides);
        let Battle { state, chance, .. } = battle;
        Self { fight: fight.into(), seed: self.seed, state, chance }
    }
}

//! Questions about a battle, answered by driving its one set of rules many times over.

pub mod advice;
mod chain;
pub mod cost;
mod dealer;
pub mod deeds;
mod enumerator;
pub mod estimate;
pub mod exact;
mod explorer;
pub mod foresight;
mod graph;
mod initiative;
mod ledger;
mod matters;
pub mod odds;
pub mod plan;
mod position;
pub mod preview;
pub mod rollouts;
pub mod sampled;
pub mod series;
pub mod so_far;
pub mod solver;
pub mod suggestions;
pub mod table;
#[cfg(test)]
mod tests;
pub mod trial;
pub mod tuner;
pub mod variants;
pub mod weighing;

use std::sync::Arc;

use crate::battle::compiled::Trimmed;
use crate::battle::{Battle, CompiledScenario, State, View};
use crate::dice::{Chance, Seed, Seeded};
use crate::event::Subscriber;
use crate::scenario::defaults::TURNS_FOR_EACH;
use crate::scenario::series::Ahead;

/// A battle from its start, or from where it stands.
#[derive(Clone, Copy)]
pub struct Matchup<'a> {
    pub compiled: &'a CompiledScenario,
    pub from: Option<&'a State>,
    /// The fights that follow it. Only odds go on to them.
    pub ahead: &'a [Arc<Ahead>],
}

impl<'a> Matchup<'a> {
    pub fn alone(compiled: &'a CompiledScenario, from: Option<&'a State>) -> Self {
        Self { compiled, from, ahead: &[] }
    }

    /// The tables of each fight, its own first.
    fn fights(self) -> impl Iterator<Item = &'a CompiledScenario> + Clone {
        std::iter::once(self.compiled).chain(self.ahead.iter().map(|it| &it.fight.compiled))
    }

    /// Each of its fights; none once it has begun, as a person may have changed anything.
    fn trimmed(self) -> Vec<Trimmed> {
        let mut all = Vec::new();
        if self.from.is_none() {
            all.push(Trimmed::of(self.compiled, None));
            for (at, next) in self.ahead.iter().enumerate() {
                all.push(Trimmed::of(&next.fight.compiled, Some((&next.pause, &all[at]))));
            }
        }
        all
    }

    /// Its own fight is won already, and counts for nothing.
    fn is_at_a_pause(self) -> bool {
        self.from.is_some_and(|state| self.leads_on(0, state))
    }

    /// Whether another fight follows, once the one at this place has ended so.
    fn leads_on(self, at: usize, state: &State) -> bool {
        at < self.ahead.len()
            && View::of(
                at.checked_sub(1).map_or(self.compiled, |it| &self.ahead[it].fight.compiled),
                state,
            )
            .leads_on()
    }

    pub fn begin<S: Subscriber>(self, seed: Seed, subscriber: S) -> Battle<'a, Seeded, S> {
        let mut battle =
            Battle::resume(self.compiled, State::default(), Seeded::new(seed), subscriber);
        self.reset(&mut battle);
        battle
    }

    /// The turns that are over at its start. An open one is counted in the state, but is yet to be played.
    fn turns_played(self) -> u32 {
        self.from
            .map_or(0, |state| state.turn.saturating_sub(state.turn_under_way().is_some().into()))
    }

    /// At its start. Those of a fight that is won already do not count.
    fn rounds_begun(self) -> u32 {
        self.from.filter(|_| !self.is_at_a_pause()).map_or(0, |state| state.order().round)
    }

    /// Until it is a draw.
    fn turns_left(self) -> u32 {
        let is_open = self.from.is_some_and(|state| state.turn_under_way().is_some());
        self.compiled.max_turns.saturating_sub(self.turns_played()).max(is_open.into())
    }

    /// Whether `max_turns` is so high that it only stands for "never", as the default one does.
    fn is_untimed(self) -> bool {
        self.compiled.max_turns as usize >= TURNS_FOR_EACH * self.compiled.names.len()
    }

    fn reset<C: Chance, S: Subscriber>(self, battle: &mut Battle<C, S>) {
        self.set_out(battle);
        self.open(battle);
    }

    fn set_out<C: Chance, S: Subscriber>(self, battle: &mut Battle<C, S>) {
        match self.from {
            Some(state) => battle.state.clone_from(state),
            None => battle.set_out(),
        }
    }

    fn open<C: Chance, S: Subscriber>(self, battle: &mut Battle<C, S>) {
        if self.from.is_none() {
            battle.begin();
        }
    }
}

/// Whoever waits for long work: it hears how far that is, and may call it off.
pub trait Watcher: Sync {
    fn has_had_enough(&self) -> bool {
        false
    }

    fn progress(&self, _done: u64, _of: u64) {}
}

/// Another watcher, which is told of no progress.
struct Silent<'a>(&'a dyn Watcher);

impl Watcher for Silent<'_> {
    fn has_had_enough(&self) -> bool {
        self.0.has_had_enough()
    }
}

/// Waits for anything.
#[cfg(test)]
pub struct Patient;

#[cfg(test)]
impl Watcher for Patient {}

/// What an exact answer may use.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub bytes: usize,
    /// Work is rationed along with memory, as a few positions may have a great many ways between them.
    replays: u64,
    /// For a fight that is worked out in parts.
    replays_in_all: u64,
}

impl Budget {
    pub const USUAL_MIB: u32 = 768;

    pub fn mib(mib: u32) -> Self {
        let replays = u64::from(mib) << 16;
        Self { bytes: (mib as usize).saturating_mul(1 << 20), replays, replays_in_all: replays }
    }

    /// For someone who has asked for an exact answer, and will wait for it.
    pub fn with_patience(self) -> Self {
        Self { replays_in_all: self.replays * 5, ..self }
    }

    /// For one of so many parts, of which so many are worked on at once.
    fn shared(self, parts: usize, at_once: usize) -> Self {
        let replays = self.replays.min(self.replays_in_all / parts as u64);
        Self { bytes: self.bytes / at_once, replays, ..self }
    }

    /// Even where more would fit, so that a fight that is too large is found out in seconds.
    fn positions(self) -> usize {
        self.bytes / 360
    }
}

/// Why there is no exact answer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unfinished {
    /// There are more than fit; it stopped at so many.
    Positions(usize),
    /// A survey has found at least about so many.
    Vast(f64),
    /// The dice can fall in too many ways.
    Ways,
    Circles,
    /// It might have fitted, but not into the time that was given.
    Late,
    Stopped,
}

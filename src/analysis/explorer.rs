//! Walks the positions of a battle with the enumerating chance, within a budget.

use super::enumerator::Enumerator;
use super::graph::{Node, Steps};
use super::position::Positions;
use super::{Budget, Matchup, Unfinished, Watcher};
use crate::battle::{Battle, State, Tables};
use crate::event::Subscriber;

/// What working out the answer takes for each position, once all are known.
const WORKING_BYTES: usize = 80;

/// Without the turn in them, positions that differ only in when they come are one.
pub fn without_turn_limit(tables: &Tables) -> Tables {
    Tables { max_turns: u32::MAX, ..tables.clone() }
}

pub(super) struct Explorer<'a, S> {
    pub positions: Positions,
    pub steps: Steps,
    pub battle: Battle<'a, Enumerator, S>,
    /// The position that is being looked at.
    pub here: State,
    /// Memory that the caller has filled.
    pub other_bytes: usize,
    matchup: Matchup<'a>,
    budget: Budget,
    watcher: &'a dyn Watcher,
    work: u64,
    next_check: u64,
}

impl<'a, S: Subscriber> Explorer<'a, S> {
    pub fn new(
        matchup: Matchup<'a>,
        budget: Budget,
        watcher: &'a dyn Watcher,
        subscriber: S,
    ) -> Self {
        let battle =
            Battle::resume(matchup.tables, State::default(), Enumerator::default(), subscriber);
        let (positions, steps, here) = (Positions::new(matchup), Steps::new(), State::default());
        Self {
            positions,
            steps,
            battle,
            here,
            other_bytes: 0,
            matchup,
            budget,
            watcher,
            work: 0,
            next_check: 0,
        }
    }

    pub fn look_at(&mut self, node: usize) {
        self.positions.unpack(node as Node, &mut self.here);
    }

    /// Makes a list of steps to the positions in which the battle can start.
    pub fn start(
        &mut self,
        mut then: impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), Unfinished> {
        let matchup = self.matchup;
        self.here.clone_from(&matchup.tables.blank);
        self.branch(|battle| {
            matchup.reset(battle);
            then(battle);
        })
    }

    /// Makes a list of steps to wherever `play` can lead from `here`.
    pub fn branch(
        &mut self,
        play: impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), Unfinished> {
        self.add_branches(1.0, play).map(|()| self.steps.close_list())
    }

    /// The same, but it leaves the list open for more. `here` has so much of its probability.
    pub fn add_branches(
        &mut self,
        share: f64,
        mut play: impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), Unfinished> {
        // A replay costs by the size of the battle; a small one counts as one.
        let work = 1 + self.here.combatants().len() as u64 / 10;
        loop {
            self.battle.state.clone_from(&self.here);
            play(&mut self.battle);
            self.steps.add(
                self.positions.enter(&self.battle.state),
                self.battle.chance.probability() * share,
            );
            self.work += work;
            if self.work >= self.next_check {
                self.check_budget()?;
            }
            if !self.battle.chance.next_way()? {
                return Ok(());
            }
        }
    }

    fn check_budget(&mut self) -> Result<(), Unfinished> {
        self.next_check = self.work + 256;
        let positions = self.positions.len();
        let bytes = self.positions.memory()
            + self.steps.memory()
            + self.other_bytes
            + positions * WORKING_BYTES;
        let (used, work) = (
            bytes as f64 / self.budget.bytes as f64,
            self.work as f64 / self.budget.replays() as f64,
        );
        let used = used.max(positions as f64 / self.budget.positions() as f64);
        self.watcher.progress((used.max(work) * 1e3) as u64, 1_000);
        // Starting values are rolled whatever the others showed, so there the count is sure.
        let hopeless = self.steps.lists() == 0
            && self.battle.chance.ways_like_this() > self.budget.replays() as f64;
        match () {
            () if self.watcher.has_had_enough() => Err(Unfinished::Stopped),
            () if used > 1.0 => Err(Unfinished::Positions(positions)),
            () if work > 1.0 || hopeless => Err(Unfinished::Ways),
            () => Ok(()),
        }
    }
}

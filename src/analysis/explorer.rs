//! Builds the graph of a battle's positions, by replaying each turn for every outcome of its dice.
//!
//! The enumerator splits a turn into segments at its waypoints. What follows a waypoint is computed
//! once and cached, so several attacks cost the sum of their outcomes and not the product.

use std::hash::Hash;

use super::action_stats::{StatCollector, StatSink};
use super::enumerator::{Enumerator, IsInSegment};
use super::graph::{EdgeLists, Node};
use super::initiative::Rankings;
use super::position::PositionTable;
use super::{Budget, ExactError, Watcher};
use crate::battle::{Battle, CompiledScenario, State};
use crate::event::{EventLog, Subscriber};

/// The memory that solving the finished graph will take for each position.
const SOLVING_BYTES: usize = 80;
/// The turn cache is cleared when it exceeds the memory budget divided by this.
const CACHE_DIVISOR: usize = 3;

/// Without a limit the turn number is left out of positions, so many more of them merge.
pub fn without_turn_limit(compiled: &CompiledScenario) -> CompiledScenario {
    CompiledScenario { max_turns: u32::MAX, ..compiled.clone() }
}

/// The stats of one replay, which are held until its probability is known.
pub struct ReplayStats {
    /// Slots of the `StatLayout`, each with an amount.
    pub amounts: Vec<(u32, f64)>,
    /// Events before the current segment were counted with the earlier segments.
    pub is_in_segment: IsInSegment,
}

impl StatSink for ReplayStats {
    fn add_fraction(&mut self, slot: usize, amount: f64) {
        if self.is_in_segment.get() {
            self.amounts.push((slot as u32, amount));
        }
    }
}

pub trait ReplaySubscriber: Subscriber {
    fn stats(&mut self) -> Option<&mut ReplayStats> {
        None
    }
}

impl ReplaySubscriber for EventLog {}

impl ReplaySubscriber for StatCollector<'_, ReplayStats> {
    fn stats(&mut self) -> Option<&mut ReplayStats> {
        Some(&mut self.sink)
    }
}

/// Positions in the middle of a turn, each with where the turn ends and the stats on the way.
struct TurnCache {
    positions: PositionTable,
    /// For each position, the index of its list in `outcomes` and in `stats`.
    lists: Vec<usize>,
    outcomes: EdgeLists,
    stats: EdgeLists,
}

impl TurnCache {
    fn new(positions: PositionTable) -> Self {
        Self { positions, lists: Vec::new(), outcomes: EdgeLists::new(), stats: EdgeLists::new() }
    }

    fn memory(&self) -> usize {
        let edges = self.outcomes.memory() + self.stats.memory();
        self.positions.memory() + self.lists.capacity() * 8 + edges
    }
}

pub(super) struct Explorer<'a, S> {
    pub positions: PositionTable,
    pub edges: EdgeLists,
    battle: Battle<'a, Enumerator, S>,
    /// The state that replays start from.
    pub current: State,
    /// The stats of all replays so far, weighted by probability and indexed by `StatLayout`.
    pub stats: Vec<f64>,
    /// Memory that the caller uses, which also counts against the budget.
    pub extra_bytes: usize,
    cache: TurnCache,
    /// Stacks of the outcomes and the stats of the segments that are being explored.
    pending_outcomes: Vec<(Node, f64)>,
    pending_stats: Vec<(u32, f64)>,
    rankings: Rankings<'a>,
    budget: Budget,
    watcher: &'a dyn Watcher,
    work: u64,
    next_check: u64,
}

impl<'a, S: ReplaySubscriber> Explorer<'a, S> {
    pub fn new(
        rankings: Rankings<'a>,
        positions: PositionTable,
        budget: Budget,
        watcher: &'a dyn Watcher,
        subscriber: impl FnOnce(IsInSegment) -> S,
    ) -> Self {
        let (compiled, chance) = (rankings.compiled, Enumerator::default());
        let subscriber = subscriber(chance.is_in_segment.clone());
        Self {
            cache: TurnCache::new(positions.empty_copy()),
            positions,
            edges: EdgeLists::new(),
            battle: Battle::resume(compiled, State::default(), chance, subscriber),
            current: State::default(),
            stats: Vec::new(),
            extra_bytes: 0,
            pending_outcomes: Vec::new(),
            pending_stats: Vec::new(),
            rankings,
            budget,
            watcher,
            work: 0,
            next_check: 0,
        }
    }

    pub fn load(&mut self, node: usize) {
        self.positions.unpack(node as Node, &mut self.current);
    }

    /// Adds a list of edges to every position that `play` can lead to from `current`. Calls with
    /// the same `cache_key` must play in the same way.
    pub fn expand(
        &mut self,
        cache_key: impl Hash,
        mut play: impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), ExactError> {
        if self.cache.memory() > self.budget.bytes / CACHE_DIVISOR {
            self.cache = TurnCache::new(self.positions.empty_copy());
        }
        let cache_key = (cache_key, self.current.open);
        self.explore_segment(&mut |battle| {
            battle.chance.begin_replay(true, &cache_key);
            play(battle);
        })?;
        self.flush_pending(1.0);
        self.edges.close_list();
        Ok(())
    }

    /// Explores what happens before a fight's first turn, and leaves the list of edges open.
    /// `weight` is the probability of `current`.
    pub fn add_setup(
        &mut self,
        weight: f64,
        mut play: impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), ExactError> {
        self.explore_segment(&mut |battle| {
            battle.chance.begin_replay(false, ());
            play(battle);
        })?;
        self.flush_pending(weight);
        Ok(())
    }

    /// Calls `add_setup` for each initiative ranking. `play` is given a function that applies the
    /// ranking, and its weight.
    pub fn add_ranked_setups(
        &mut self,
        weight: f64,
        mut play: impl FnMut(&mut Battle<Enumerator, S>, &dyn Fn(&mut State), f64),
    ) -> Result<(), ExactError> {
        for (ranking, chance) in self.rankings.for_state(&self.current, self.budget)?.iter() {
            let rank = |state: &mut State| ranking.apply(state);
            self.add_setup(weight * chance, |battle| play(battle, &rank, weight * chance))?;
        }
        Ok(())
    }

    fn flush_pending(&mut self, weight: f64) {
        for (node, chance) in self.pending_outcomes.drain(..) {
            self.edges.add(node, chance * weight);
        }
        for (slot, amount) in self.pending_stats.drain(..) {
            self.stats[slot as usize] += amount * weight;
        }
    }

    /// Replays every outcome of the enumerator's current segment onto the pending stacks.
    fn explore_segment(
        &mut self,
        play: &mut impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), ExactError> {
        loop {
            self.battle.state.clone_from(&self.current);
            play(&mut self.battle);
            let chance = self.battle.chance.probability();
            if let Some(stats) = self.battle.subscriber.stats() {
                let amounts = stats.amounts.drain(..);
                self.pending_stats.extend(amounts.map(|(slot, amount)| (slot, amount * chance)));
            }
            self.count_work()?;
            let path = self.battle.chance.paused_path();
            if let Some((path, state)) = path.zip(self.battle.paused_state.as_ref()) {
                let entry = self.cache.positions.intern_with_prefix(state, path) as usize;
                if entry == self.cache.lists.len() {
                    self.fill_cache_entry(play)?;
                }
                self.use_cache_entry(entry, chance);
            } else {
                self.pending_outcomes.push((self.positions.intern(&self.battle.state), chance));
            }
            if !self.battle.chance.next_outcome()? {
                return Ok(());
            }
        }
    }

    /// Explores the rest of the turn from the waypoint at which the last replay stopped.
    fn fill_cache_entry(
        &mut self,
        play: &mut impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), ExactError> {
        let entry = self.cache.lists.len();
        let (first_outcome, first_stat) = (self.pending_outcomes.len(), self.pending_stats.len());
        self.cache.lists.push(usize::MAX);
        let segment = self.battle.chance.enter_segment();
        self.explore_segment(play)?;
        self.battle.chance.return_to(segment);
        self.cache.lists[entry] = self.cache.outcomes.list_count();
        self.cache.outcomes.add_list(self.pending_outcomes.drain(first_outcome..));
        self.cache.stats.add_list(self.pending_stats.drain(first_stat..));
        Ok(())
    }

    fn use_cache_entry(&mut self, entry: usize, chance: f64) {
        let list = self.cache.lists[entry];
        let scaled = |(target, amount): (usize, f64)| (target as Node, amount * chance);
        self.pending_outcomes.extend(self.cache.outcomes.list(list).map(scaled));
        self.pending_stats.extend(self.cache.stats.list(list).map(scaled));
        self.work += self.cache.outcomes.list(list).len() as u64 / 64;
    }

    /// A small replay costs 1, and more for many combatants or many rolls.
    fn count_work(&mut self) -> Result<(), ExactError> {
        let (size, rolls) = (self.current.combatants().len(), self.battle.chance.draw_count());
        self.work += (1 + size / 10 + rolls / 8) as u64;
        if self.work >= self.next_check { self.check_budget() } else { Ok(()) }
    }

    fn check_budget(&mut self) -> Result<(), ExactError> {
        self.next_check = self.work + 256;
        let (budget, positions) = (self.budget, self.positions.len());
        let bytes = self.positions.memory()
            + self.edges.memory()
            + self.cache.memory()
            + self.extra_bytes
            + positions * SOLVING_BYTES;
        let pending_bytes = (self.pending_outcomes.capacity() + self.pending_stats.capacity()) * 16;
        let memory_used = (bytes as f64 / budget.bytes as f64)
            .max(positions as f64 / budget.max_positions() as f64);
        let work_used = self.work as f64 / budget.replays as f64;
        self.watcher.progress((memory_used.max(work_used) * 1e3) as u64, 1_000);
        // Starting values are rolled independently, so one replay tells how many outcomes they have.
        let is_hopeless = self.edges.list_count() == 0
            && self.battle.chance.estimated_outcomes() > budget.replays as f64;
        if self.watcher.is_cancelled() {
            Err(ExactError::Cancelled)
        } else if memory_used > 1.0 {
            Err(ExactError::TooManyPositions(positions))
        } else if work_used > 1.0 || is_hopeless || bytes + pending_bytes > budget.bytes {
            Err(ExactError::TooManyOutcomes)
        } else {
            Ok(())
        }
    }
}

//! Walks the positions of a battle with the enumerating chance, within a budget.

use std::hash::Hash;

use super::enumerator::{Enumerator, IsInLeg};
use super::graph::{Node, Steps};
use super::initiative::Rankings;
use super::position::Positions;
use super::{Budget, Matchup, Unfinished, Watcher};
use crate::battle::{Battle, CompiledScenario, State};
use crate::event::{Nobody, Subscriber};

/// What working out the answer takes for each position, once all are known.
const WORKING_BYTES: usize = 80;
/// Midways are forgotten when they take more than one part in so many of the memory.
const MIDWAY_SHARE: usize = 3;

/// Without the turn in them, positions that differ only in when they come are one.
pub fn without_turn_limit(compiled: &CompiledScenario) -> CompiledScenario {
    CompiledScenario { max_turns: u32::MAX, ..compiled.clone() }
}

/// Amounts, each for a position or for a place among the counts.
pub type Amounts = Vec<(Node, f64)>;

/// A subscriber that may count what happens in a leg.
pub trait Counter: Subscriber {
    fn counted(&mut self) -> Option<&mut Amounts> {
        None
    }
}

impl Counter for Nobody {}

/// Positions in the middle of a turn, each with where it ends and what is counted on the way there.
struct Midways {
    positions: Positions,
    /// For each, its list of `ends` and of `counts`.
    lists: Vec<usize>,
    ends: Steps,
    counts: Steps,
}

impl Midways {
    fn new(positions: Positions) -> Self {
        Self { positions, lists: Vec::new(), ends: Steps::new(), counts: Steps::new() }
    }

    fn memory(&self) -> usize {
        self.positions.memory()
            + self.lists.capacity() * 8
            + self.ends.memory()
            + self.counts.memory()
    }
}

pub(super) struct Explorer<'a, S> {
    pub positions: Positions,
    pub steps: Steps,
    pub battle: Battle<'a, Enumerator, S>,
    /// The position that is being looked at.
    pub here: State,
    /// What the branches have counted, by place, each time with its probability.
    pub counts: Vec<f64>,
    /// Memory that the caller has filled.
    pub other_bytes: usize,
    midways: Midways,
    /// Where the ways of the legs that are being looked into have ended, and what they have counted.
    found: Amounts,
    counted: Amounts,
    rankings: Rankings<'a>,
    budget: Budget,
    watcher: &'a dyn Watcher,
    work: u64,
    next_check: u64,
}

impl<'a, S: Counter> Explorer<'a, S> {
    pub fn new(
        rankings: Rankings<'a>,
        positions: Positions,
        budget: Budget,
        watcher: &'a dyn Watcher,
        subscriber: impl FnOnce(IsInLeg) -> S,
    ) -> Self {
        let (compiled, chance) = (rankings.compiled, Enumerator::default());
        let subscriber = subscriber(chance.is_in_leg.clone());
        Self {
            midways: Midways::new(positions.like_these()),
            positions,
            steps: Steps::new(),
            battle: Battle::resume(compiled, State::default(), chance, subscriber),
            here: State::default(),
            counts: Vec::new(),
            other_bytes: 0,
            found: Vec::new(),
            counted: Vec::new(),
            rankings,
            budget,
            watcher,
            work: 0,
            next_check: 0,
        }
    }

    pub fn look_at(&mut self, node: usize) {
        self.positions.unpack(node as Node, &mut self.here);
    }

    /// Makes a list of steps to wherever `play` can lead from `here`. Whatever is played with one
    /// `purpose` must play alike.
    pub fn branch(
        &mut self,
        purpose: impl Hash,
        mut play: impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), Unfinished> {
        if self.midways.memory() > self.budget.bytes / MIDWAY_SHARE {
            self.midways = Midways::new(self.positions.like_these());
        }
        let purpose = (purpose, self.here.open);
        self.follow_leg(&mut |battle| {
            battle.chance.set_out(true, &purpose);
            play(battle);
        })?;
        self.take_in(1.0);
        self.steps.close_list();
        Ok(())
    }

    /// For what comes before a fight's first turn. It adds to the list of steps, and leaves it open.
    /// `here` has so much of the list's probability.
    pub fn add_branches(
        &mut self,
        share: f64,
        mut play: impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), Unfinished> {
        self.follow_leg(&mut |battle| {
            battle.chance.set_out(false, ());
            play(battle);
        })?;
        self.take_in(share);
        Ok(())
    }

    /// The same for each way in which initiative can rank those of `here`. `play` is given that
    /// ranking, and its share.
    pub fn add_openings(
        &mut self,
        share: f64,
        mut play: impl FnMut(&mut Battle<Enumerator, S>, &dyn Fn(&mut State), f64),
    ) -> Result<(), Unfinished> {
        for (ranking, chance) in self.rankings.in_state(&self.here, self.budget)?.iter() {
            let rank = |state: &mut State| ranking.give_to(state);
            self.add_branches(share * chance, |battle| play(battle, &rank, share * chance))?;
        }
        Ok(())
    }

    fn take_in(&mut self, share: f64) {
        self.found.drain(..).for_each(|(node, chance)| self.steps.add(node, chance * share));
        self.counted.drain(..).for_each(|(at, count)| self.counts[at as usize] += count * share);
    }

    /// Adds to `found` and `counted`, for every way of the enumerator's leg.
    fn follow_leg(
        &mut self,
        play: &mut impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), Unfinished> {
        loop {
            self.battle.state.clone_from(&self.here);
            play(&mut self.battle);
            let chance = self.battle.chance.probability();
            if let Some(counted) = self.battle.subscriber.counted() {
                self.counted.extend(counted.drain(..).map(|(at, count)| (at, count * chance)));
            }
            self.count_work()?;
            match self.battle.chance.trail_if_broken_off().zip(self.battle.when_broken_off.as_ref())
            {
                None => self.found.push((self.positions.enter(&self.battle.state), chance)),
                Some((trail, state)) => {
                    let midway = self.midways.positions.enter_with(state, trail) as usize;
                    if midway == self.midways.lists.len() {
                        self.look_into_midway(play)?;
                    }
                    self.go_on_from(midway, chance);
                }
            }
            if !self.battle.chance.next_way()? {
                return Ok(());
            }
        }
    }

    /// The one at which the replay was broken off, and which is new.
    fn look_into_midway(
        &mut self,
        play: &mut impl FnMut(&mut Battle<Enumerator, S>),
    ) -> Result<(), Unfinished> {
        let (midway, found, counted) =
            (self.midways.lists.len(), self.found.len(), self.counted.len());
        self.midways.lists.push(usize::MAX);
        let leg = self.battle.chance.go_on();
        self.follow_leg(play)?;
        self.battle.chance.go_back_to(leg);
        let Midways { lists, ends, counts, .. } = &mut self.midways;
        lists[midway] = ends.lists();
        ends.add_list(self.found.drain(found..));
        counts.add_list(self.counted.drain(counted..));
        Ok(())
    }

    fn go_on_from(&mut self, midway: usize, chance: f64) {
        let Midways { lists, ends, counts, .. } = &self.midways;
        let scaled = |(to, amount): (usize, f64)| (to as Node, amount * chance);
        self.found.extend(ends.list(lists[midway]).map(scaled));
        self.counted.extend(counts.list(lists[midway]).map(scaled));
        self.work += ends.span(lists[midway]..lists[midway] + 1).len() as u64 / 64;
    }

    /// A replay costs by the size of the battle and by its length; a small one counts as one.
    fn count_work(&mut self) -> Result<(), Unfinished> {
        let (size, length) = (self.here.combatants().len(), self.battle.chance.questions_asked());
        self.work += (1 + size / 10 + length / 8) as u64;
        if self.work >= self.next_check { self.check_budget() } else { Ok(()) }
    }

    fn check_budget(&mut self) -> Result<(), Unfinished> {
        self.next_check = self.work + 256;
        let positions = self.positions.len();
        let bytes = self.positions.memory()
            + self.steps.memory()
            + self.midways.memory()
            + self.other_bytes
            + positions * WORKING_BYTES;
        let in_hand = (self.found.capacity() + self.counted.capacity()) * 16;
        let (used, work) = (
            bytes as f64 / self.budget.bytes as f64,
            self.work as f64 / self.budget.replays as f64,
        );
        let used = used.max(positions as f64 / self.budget.positions() as f64);
        self.watcher.progress((used.max(work) * 1e3) as u64, 1_000);
        // Starting values are rolled whatever the others showed, so there the count is sure.
        let hopeless = self.steps.lists() == 0
            && self.battle.chance.ways_like_this() > self.budget.replays as f64;
        match () {
            () if self.watcher.has_had_enough() => Err(Unfinished::Stopped),
            () if used > 1.0 => Err(Unfinished::Positions(positions)),
            () if work > 1.0 || hopeless || bytes + in_hand > self.budget.bytes => {
                Err(Unfinished::Ways)
            }
            () => Ok(()),
        }
    }
}

impl Explorer<'_, Nobody> {
    /// Makes a list of steps to the positions in which the battle can start.
    pub fn start(
        &mut self,
        matchup: Matchup,
        mut then: impl FnMut(&mut Battle<Enumerator, Nobody>),
    ) -> Result<(), Unfinished> {
        self.here.clone_from(&matchup.compiled.blank);
        self.add_openings(1.0, |battle, rank, _| {
            matchup.set_out(battle);
            rank(&mut battle.state);
            matchup.open(battle);
            then(battle);
        })?;
        self.steps.close_list();
        Ok(())
    }
}

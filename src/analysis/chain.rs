//! How probability flows through the positions of a battle.

use super::graph::{Cycles, Node, Steps, eliminate};
use super::{Unfinished, Watcher};

/// Cycles up to this size are solved as equations at once; larger ones only if flowing is too slow.
const SMALL_CYCLE: usize = 64;
const LARGE_CYCLE: usize = 2_000;
const MOST_FLOW_STEPS: usize = 2_000_000_000;
/// The histogram stops when no more than this is still fighting, or after so many steps.
const LONG_TAIL: f64 = 1e-6;
const MOST_LENGTH_STEPS: usize = 300_000_000;
/// Less than this is lost in rounding anyway.
const NEGLIGIBLE: f64 = 1e-14;

/// Where the battles went.
pub struct Course {
    /// How often a turn is played from each position.
    pub turns_from: Vec<f64>,
    /// The probability that the battle gets no further than each position.
    pub stops_at: Vec<f64>,
    /// The probability of the battles that end, and their turns, each weighted by its probability.
    pub ended: f64,
    pub turns: f64,
    /// Each length, ascending, with its probability.
    pub lengths: Vec<(u32, f64)>,
}

/// List 0 of the steps leads to the starts, and list `n + 1` on from position `n`.
pub struct Chain<'a> {
    steps: &'a Steps,
    cycles: Cycles,
    /// Probability comes to rest here: at an end, or in a cycle with no way out.
    rests: Vec<bool>,
    watcher: &'a dyn Watcher,
}

impl<'a> Chain<'a> {
    pub fn new(steps: &'a Steps, watcher: &'a dyn Watcher) -> Self {
        let count = steps.lists() - 1;
        let next = |node: usize| &steps.targets[steps.span(node + 1..node + 2)];
        let cycles = Cycles::find(count, next);
        let (mut rests, mut later) = (vec![false; count], vec![false; count]);
        for group in cycles.groups() {
            let leaves = group
                .iter()
                .any(|node| next(*node as usize).iter().any(|target| later[*target as usize]));
            group
                .iter()
                .for_each(|node| (rests[*node as usize], later[*node as usize]) = (!leaves, true));
        }
        Self { steps, cycles, rests, watcher }
    }

    pub fn len(&self) -> usize {
        self.rests.len()
    }

    fn next(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        self.steps.list(node + 1)
    }

    fn is_end(&self, node: usize) -> bool {
        self.next(node).next().is_none()
    }

    fn start(&self) -> Vec<f64> {
        let mut start = vec![0.0; self.len()];
        self.steps.list(0).for_each(|(node, chance)| start[node] += chance);
        start
    }

    /// How often each position is met, given what flows into each from outside.
    fn visits(&self, mut inflow: Vec<f64>) -> Result<Vec<f64>, Unfinished> {
        let (mut visits, mut place) = (vec![0.0; self.len()], vec![usize::MAX; self.len()]);
        let (mut rows, mut steps_left) = (Vec::new(), MOST_FLOW_STEPS);
        for group in self.cycles.groups().rev() {
            let nodes = || group.iter().map(|node| *node as usize);
            if self.rests[group[0] as usize] {
                nodes().for_each(|node| visits[node] = inflow[node]);
                continue;
            }
            if group.len() > SMALL_CYCLE
                && self.drain(group, &mut inflow, &mut visits, &mut steps_left)?
            {
                continue;
            }
            let (size, width) = (group.len(), group.len() + 1);
            nodes().enumerate().for_each(|(at, node)| place[node] = at);
            rows.clear();
            rows.resize(size * width, 0.0);
            for (at, node) in nodes().enumerate() {
                rows[at * width + at] += 1.0;
                rows[at * width + size] = inflow[node];
                self.next(node)
                    .filter(|step| place[step.0] < size)
                    .for_each(|(target, chance)| rows[place[target] * width + at] -= chance);
            }
            eliminate(&mut rows, size, width);
            for (at, node) in nodes().enumerate() {
                let times = rows[at * width + size];
                (visits[node], place[node]) = (visits[node] + times, usize::MAX);
                self.next(node).for_each(|(target, chance)| inflow[target] += times * chance);
            }
        }
        Ok(visits)
    }

    /// Lets probability flow round a large cycle until none is left in it. `false` leaves the rest to equations.
    fn drain(
        &self,
        group: &[Node],
        inflow: &mut [f64],
        visits: &mut [f64],
        steps_left: &mut usize,
    ) -> Result<bool, Unfinished> {
        let left = |inflow: &[f64]| group.iter().map(|node| inflow[*node as usize]).sum::<f64>();
        let (negligible, mut sweeps) = (left(inflow) * 1e-15, 0);
        while left(inflow) > negligible {
            sweeps += 1;
            if sweeps > group.len() && group.len() <= LARGE_CYCLE {
                return Ok(false);
            }
            if self.watcher.has_had_enough() {
                return Err(Unfinished::Stopped);
            }
            for node in group.iter().map(|node| *node as usize) {
                let flow = std::mem::take(&mut inflow[node]);
                visits[node] += flow;
                self.next(node).for_each(|(target, chance)| inflow[target] += flow * chance);
                *steps_left = steps_left
                    .checked_sub(4 + self.steps.span(node + 1..node + 2).len())
                    .ok_or(Unfinished::Circles)?;
            }
        }
        Ok(true)
    }

    /// The turns of the battles that end, each weighted by its probability.
    fn turns_to_the_end(&self, visits: &[f64]) -> Result<f64, Unfinished> {
        let under_way = |node: &usize| !self.rests[*node];
        let all = || 0..self.len();
        if all().all(|node| under_way(&node) || self.is_end(node)) {
            return Ok(all().filter(under_way).map(|node| visits[node]).sum());
        }
        // Each visit is one turn of whichever battles go on from there to an end.
        let turns = self.visits(
            all().map(|node| if under_way(&node) { visits[node] } else { 0.0 }).collect(),
        )?;
        Ok(all().filter(|node| self.is_end(*node)).map(|node| turns[node]).sum())
    }

    /// For battles that go on for as long as it takes. One that can never end has no length.
    pub fn endless_course(&self) -> Result<Course, Unfinished> {
        let visits = self.visits(self.start())?;
        let ended: f64 = (0..self.len()).filter(|at| self.is_end(*at)).map(|at| visits[at]).sum();
        let turns = if ended > 0.0 { self.turns_to_the_end(&visits)? } else { 0.0 };
        let only = |resting: bool| {
            let all = visits.iter().zip(&self.rests);
            all.map(|(times, rests)| if *rests == resting { *times } else { 0.0 }).collect()
        };
        Ok(Course {
            turns_from: only(false),
            stops_at: only(true),
            ended,
            turns,
            lengths: Vec::new(),
        })
    }

    /// The lengths of an endless course, but for the longest few.
    pub fn lengths(&self) -> Vec<(u32, f64)> {
        let (mut wave, mut lengths) = (Wave::new(self), Vec::new());
        for turn in 0..100_000 {
            let mut ends = 0.0;
            let fighting = wave.advance(self, |node, flow| {
                ends += if self.rests[node] && self.is_end(node) { flow } else { 0.0 };
                !self.rests[node]
            });
            lengths.extend((ends > 0.0).then_some((turn, ends)));
            if fighting < LONG_TAIL || wave.steps > MOST_LENGTH_STEPS {
                break;
            }
        }
        lengths
    }

    /// For battles that stop where they stand after `limit` turns.
    pub fn timed_course(&self, limit: u32) -> Result<Course, Unfinished> {
        let (mut turns_from, mut stops_at) = (vec![0.0; self.len()], vec![0.0; self.len()]);
        let (mut wave, mut lengths) = (Wave::new(self), Vec::new());
        for turn in 0..=limit {
            let mut ends = 0.0;
            let fighting = wave.advance(self, |node, flow| {
                let goes_on = turn < limit && !self.is_end(node);
                ends += if goes_on { 0.0 } else { flow };
                *if goes_on { &mut turns_from[node] } else { &mut stops_at[node] } += flow;
                goes_on
            });
            lengths.extend((ends > 0.0).then_some((turn, ends)));
            match () {
                () if fighting < NEGLIGIBLE => break,
                () if self.watcher.has_had_enough() => return Err(Unfinished::Stopped),
                () if wave.steps > MOST_FLOW_STEPS => return Err(Unfinished::Circles),
                () => {}
            }
        }
        let turns = turns_from.iter().sum();
        Ok(Course { turns_from, stops_at, ended: 1.0, turns, lengths })
    }
}

/// Where the probability is after some turns.
struct Wave {
    now: Vec<(usize, f64)>,
    next: Vec<f64>,
    reached: Vec<Node>,
    /// The work done so far.
    steps: usize,
}

impl Wave {
    fn new(chain: &Chain) -> Self {
        let (now, next) = (chain.steps.list(0).collect(), vec![0.0; chain.len()]);
        Self { now, next, reached: Vec::new(), steps: 0 }
    }

    /// Plays one turn from every position that `goes_on` lets pass. Returns how much did.
    fn advance(&mut self, chain: &Chain, mut goes_on: impl FnMut(usize, f64) -> bool) -> f64 {
        let Self { now, next, reached, steps } = self;
        let (mut fighting, mut count) = (0.0, 0);
        for (node, flow) in now.drain(..) {
            if !goes_on(node, flow) || flow < 1e-18 {
                continue;
            }
            fighting += flow;
            let ways = chain.steps.span(node + 1..node + 2).len();
            if reached.len() < count + ways {
                reached.resize(count + ways, 0);
            }
            for (target, chance) in chain.next(node) {
                // Always written and kept only if new, as a branch here is guessed wrong.
                reached[count] = target as Node;
                count += usize::from(next[target] == 0.0);
                next[target] += flow * chance;
            }
            *steps += ways + 4;
        }
        let nodes = reached[..count].iter().map(|node| *node as usize);
        now.extend(nodes.map(|node| (node, std::mem::take(&mut next[node]))));
        fighting
    }
}

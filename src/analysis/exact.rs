//! True probabilities: every position that tactics can reach, and how much probability flows through it.

use super::explorer::{Explorer, without_turn_limit};
use super::graph::{Cycles, Node, Steps, eliminate, make_room};
use super::odds::{Endings, Method, Odds};
use super::{Budget, Matchup, Unfinished, Watcher};
use crate::event::{Cause, Detail, Event, Subscriber};

/// Cycles up to this size are solved as equations at once; larger ones only if flowing is too slow.
const SMALL_CYCLE: usize = 64;
const LARGE_CYCLE: usize = 2_000;
const MOST_FLOW_STEPS: usize = 2_000_000_000;
/// The histogram stops when no more than this is still fighting, or after so many steps.
const LONG_TAIL: f64 = 1e-6;
const MOST_LENGTH_STEPS: usize = 300_000_000;

/// The blows of one replay, as places in the flattened `Blows::totals`.
struct Struck(Vec<(u16, i32)>);

impl Subscriber for Struck {
    #[inline(always)]
    fn on(&mut self, event: Event) {
        // Told no lists, we get no event that owns memory. If we might have to drop it, it would
        // be built in full.
        if let Event::Damage { cause, target, lost, .. } = *std::mem::ManuallyDrop::new(event) {
            self.0.push((target.index() as u16 * 2 + 1, lost));
            if let Cause::Combatant(source) = cause {
                self.0.push((source.index() as u16 * 2, lost));
            }
        }
    }

    #[inline(always)]
    fn detail(&self) -> Detail {
        Detail::NoLists
    }
}

pub fn odds(matchup: Matchup, budget: Budget, watcher: &dyn Watcher) -> Result<Odds, Unfinished> {
    work_out(matchup, budget, watcher, true)
}

/// Without the lengths of battles, which take a good part of the time.
pub fn chances(
    matchup: Matchup,
    budget: Budget,
    watcher: &dyn Watcher,
) -> Result<Odds, Unfinished> {
    work_out(matchup, budget, watcher, false)
}

fn work_out(
    matchup: Matchup,
    budget: Budget,
    watcher: &dyn Watcher,
    with_lengths: bool,
) -> Result<Odds, Unfinished> {
    let tables = &without_turn_limit(matchup.tables);
    let mut explorer =
        Explorer::new(Matchup { tables, ..matchup }, budget, watcher, Struck(Vec::new()));
    explorer.start(|_| {})?;
    // The blows to expect of each position's turn: position, place in the totals, amount.
    let (mut expected, mut sums) =
        (Vec::<(Node, u16, f32)>::new(), vec![0.0; tables.names.len() * 2]);
    while let Some(node) =
        Some(explorer.steps.lists() - 1).filter(|node| *node < explorer.positions.len())
    {
        explorer.look_at(node);
        if explorer.here.outcome.is_some() {
            explorer.steps.close_list();
            continue;
        }
        explorer.branch(
            #[inline(always)]
            |battle| {
                battle.play_turn();
                let probability = battle.chance.probability();
                battle
                    .subscriber
                    .0
                    .drain(..)
                    .for_each(|(at, lost)| sums[usize::from(at)] += f64::from(lost) * probability);
            },
        )?;
        for (at, sum) in sums.iter_mut().enumerate().filter(|(_, sum)| **sum != 0.0) {
            make_room(&mut expected, 1).push((node as Node, at as u16, std::mem::take(sum) as f32));
        }
        explorer.other_bytes = expected.capacity() * 12;
    }

    let chain = Chain::new(&explorer.steps, watcher);
    let visits = chain.visits(chain.start())?;
    let (mut endings, mut ended, mut state) = (Endings::new(tables), 0.0, explorer.here.clone());
    for node in (0..chain.len()).filter(|node| chain.rests[*node] && visits[*node] > 0.0) {
        explorer.positions.unpack(node as Node, &mut state);
        endings.add(tables, &state, visits[node]);
        ended += if chain.is_end(node) { visits[node] } else { 0.0 };
    }
    let mut blows = vec![[0.0; 2]; tables.names.len()];
    for &(node, at, amount) in expected.iter().filter(|(node, ..)| !chain.rests[*node as usize]) {
        blows.as_flattened_mut()[usize::from(at)] += visits[node as usize] * f64::from(amount);
    }
    let mut odds = endings.odds(Method::Exact { positions: chain.len() }, &blows);
    // An open turn is counted already, though finishing it takes a step.
    let before =
        matchup.from.map_or(0, |state| state.turn.saturating_sub(state.open.is_some().into()));
    if with_lengths && ended > 0.0 {
        odds.mean_turns = Some(f64::from(before) + chain.turns_to_the_end(&visits)? / ended);
        odds.lengths = chain.lengths(before);
    }
    Ok(odds)
}

/// List 0 of the steps leads to the starts, and list `n + 1` on from position `n`.
struct Chain<'a> {
    steps: &'a Steps,
    cycles: Cycles,
    /// Probability comes to rest here: at an end, or in a cycle with no way out.
    rests: Vec<bool>,
    watcher: &'a dyn Watcher,
}

impl<'a> Chain<'a> {
    fn new(steps: &'a Steps, watcher: &'a dyn Watcher) -> Self {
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

    fn len(&self) -> usize {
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

    fn lengths(&self, before: u32) -> Vec<(u32, f64)> {
        let (mut next, mut reached) = (vec![0.0; self.len()], Vec::<Node>::new());
        let mut now: Vec<_> = self.steps.list(0).collect();
        let (mut lengths, mut steps) = (Vec::new(), 0);
        for turn in before..before.saturating_add(100_000) {
            let (mut ends, mut fighting, mut count) = (0.0, 0.0, 0);
            for (node, flow) in now.drain(..) {
                if self.rests[node] {
                    ends += if self.is_end(node) { flow } else { 0.0 };
                } else if flow > 1e-15 {
                    fighting += flow;
                    let ways = self.steps.span(node + 1..node + 2).len();
                    if reached.len() < count + ways {
                        reached.resize(count + ways, 0);
                    }
                    for (target, chance) in self.next(node) {
                        // Always written and kept only if new, as a branch here is guessed wrong.
                        reached[count] = target as Node;
                        count += usize::from(next[target] == 0.0);
                        next[target] += flow * chance;
                    }
                    steps += ways;
                }
            }
            lengths.extend((ends > 0.0).then_some((turn, ends)));
            if fighting < LONG_TAIL || steps > MOST_LENGTH_STEPS {
                break;
            }
            let nodes = reached[..count].iter().map(|node| *node as usize);
            now.extend(nodes.map(|node| (node, std::mem::take(&mut next[node]))));
        }
        lengths
    }
}

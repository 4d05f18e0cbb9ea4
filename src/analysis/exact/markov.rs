//! The Markov chain of a battle: how probability flows through its positions.

use crate::analysis::graph::{Components, EdgeLists, Node, solve_linear};
use crate::analysis::{ExactError, Watcher};

/// Cycles up to this size are always solved as linear equations.
const SMALL_CYCLE: usize = 64;
/// Cycles up to this size are solved as equations if iteration converges too slowly.
const LARGE_CYCLE: usize = 2_000;
const MAX_FLOW_STEPS: usize = 2_000_000_000;
/// The histogram ends once the chance that the battle is still going is below this.
const HISTOGRAM_TAIL: f64 = 1e-6;
const MAX_HISTOGRAM_STEPS: usize = 300_000_000;
/// A smaller probability is lost in rounding anyway.
const NEGLIGIBLE: f64 = 1e-14;

pub struct Flow {
    /// The expected number of turns played from each position.
    pub turns_from: Vec<f64>,
    /// The probability that the battle stops at each position.
    pub stops_at: Vec<f64>,
    /// The probability that the battle ends.
    pub ended: f64,
    /// The lengths of the battles that end, summed with their probabilities as weights.
    pub turns: f64,
    /// Each length, ascending, with its probability.
    pub histogram: Vec<(u32, f64)>,
}

pub struct MarkovChain<'a> {
    /// List 0 leads to the starting positions, and list `n + 1` leads on from position `n`.
    edges: &'a EdgeLists,
    components: Components,
    /// Whether each position is terminal or in a cycle with no exit.
    is_absorbing: Vec<bool>,
    watcher: &'a dyn Watcher,
}

impl<'a> MarkovChain<'a> {
    pub fn new(edges: &'a EdgeLists, watcher: &'a dyn Watcher) -> Self {
        let count = edges.list_count() - 1;
        let successors = |node: usize| edges.targets(node + 1..node + 2);
        let components = Components::find(count, successors);
        let (mut is_absorbing, mut is_downstream) = (vec![false; count], vec![false; count]);
        for component in components.iter() {
            let mut targets = component.iter().flat_map(|node| successors(*node as usize));
            let has_exit = targets.any(|target| is_downstream[*target as usize]);
            for &node in component {
                is_absorbing[node as usize] = !has_exit;
                is_downstream[node as usize] = true;
            }
        }
        Self { edges, components, is_absorbing, watcher }
    }

    fn len(&self) -> usize {
        self.is_absorbing.len()
    }

    fn transitions(&self, node: usize) -> impl ExactSizeIterator<Item = (usize, f64)> {
        self.edges.list(node + 1)
    }

    fn is_terminal(&self, node: usize) -> bool {
        self.transitions(node).len() == 0
    }

    /// The expected visits to each position, given what flows into each from outside.
    fn visits(&self, mut inflow: Vec<f64>) -> Result<Vec<f64>, ExactError> {
        let (mut visits, mut row_of) = (vec![0.0; self.len()], vec![usize::MAX; self.len()]);
        let (mut rows, mut steps_left) = (Vec::new(), MAX_FLOW_STEPS);
        for component in self.components.iter().rev() {
            let nodes = || component.iter().map(|node| *node as usize);
            if self.is_absorbing[component[0] as usize] {
                nodes().for_each(|node| visits[node] = inflow[node]);
                continue;
            }
            if component.len() > SMALL_CYCLE
                && self.iterate(component, &mut inflow, &mut visits, &mut steps_left)?
            {
                continue;
            }
            let (size, width) = (component.len(), component.len() + 1);
            nodes().enumerate().for_each(|(row, node)| row_of[node] = row);
            rows.clear();
            rows.resize(size * width, 0.0);
            for (row, node) in nodes().enumerate() {
                rows[row * width + row] += 1.0;
                rows[row * width + size] = inflow[node];
                for (target, chance) in self.transitions(node).filter(|it| row_of[it.0] < size) {
                    rows[row_of[target] * width + row] -= chance;
                }
            }
            solve_linear(&mut rows, size, width);
            for (row, node) in nodes().enumerate() {
                let flow = rows[row * width + size];
                visits[node] += flow;
                row_of[node] = usize::MAX;
                self.transitions(node).for_each(|(target, chance)| inflow[target] += flow * chance);
            }
        }
        Ok(visits)
    }

    /// Pushes probability around a large cycle until all of it has left. Returns `false` if it gave
    /// up, and the remaining inflow must be solved as equations.
    fn iterate(
        &self,
        component: &[Node],
        inflow: &mut [f64],
        visits: &mut [f64],
        steps_left: &mut usize,
    ) -> Result<bool, ExactError> {
        let nodes = || component.iter().map(|node| *node as usize);
        let remaining = |inflow: &[f64]| nodes().map(|node| inflow[node]).sum::<f64>();
        let (negligible, mut sweeps) = (remaining(inflow) * 1e-15, 0);
        while remaining(inflow) > negligible {
            sweeps += 1;
            if sweeps > component.len() && component.len() <= LARGE_CYCLE {
                return Ok(false);
            }
            if self.watcher.is_cancelled() {
                return Err(ExactError::Cancelled);
            }
            for node in nodes() {
                let flow = std::mem::take(&mut inflow[node]);
                visits[node] += flow;
                self.transitions(node).for_each(|(target, chance)| inflow[target] += flow * chance);
                let steps = 4 + self.transitions(node).len();
                *steps_left = steps_left.checked_sub(steps).ok_or(ExactError::NotConverged)?;
            }
        }
        Ok(true)
    }

    /// The flow without a turn limit. A battle that can never end adds no turns.
    pub fn unlimited_flow(&self) -> Result<Flow, ExactError> {
        let mut start = vec![0.0; self.len()];
        self.edges.list(0).for_each(|(node, chance)| start[node] += chance);
        let visits = self.visits(start)?;
        let only = |absorbing: bool| -> Vec<f64> {
            let all = visits.iter().zip(&self.is_absorbing);
            all.map(|(count, flag)| if *flag == absorbing { *count } else { 0.0 }).collect()
        };
        let terminal_sum = |values: &[f64]| -> f64 {
            (0..self.len()).filter(|node| self.is_terminal(*node)).map(|node| values[node]).sum()
        };
        let ended = terminal_sum(&visits);
        let turns = if ended <= 0.0 {
            0.0
        } else if (0..self.len()).all(|node| !self.is_absorbing[node] || self.is_terminal(node)) {
            (0..self.len()).filter(|node| !self.is_absorbing[*node]).map(|node| visits[node]).sum()
        } else {
            // Each visit is one turn, which counts only for the battles that go on to an end.
            terminal_sum(&self.visits(only(false))?)
        };
        let (turns_from, stops_at) = (only(false), only(true));
        Ok(Flow { turns_from, stops_at, ended, turns, histogram: Vec::new() })
    }

    /// The lengths of battles without a turn limit, except for the longest few.
    pub fn unlimited_histogram(&self) -> Vec<(u32, f64)> {
        let (mut frontier, mut histogram) = (Frontier::new(self), Vec::new());
        for turn in 0..100_000 {
            let mut ended = 0.0;
            let running = frontier.advance(self, |node, flow| {
                ended += if self.is_absorbing[node] && self.is_terminal(node) { flow } else { 0.0 };
                !self.is_absorbing[node]
            });
            histogram.extend((ended > 0.0).then_some((turn, ended)));
            if running < HISTOGRAM_TAIL || frontier.steps > MAX_HISTOGRAM_STEPS {
                break;
            }
        }
        histogram
    }

    /// The flow for battles that stop after `limit` turns.
    pub fn limited_flow(&self, limit: u32) -> Result<Flow, ExactError> {
        let (mut turns_from, mut stops_at) = (vec![0.0; self.len()], vec![0.0; self.len()]);
        let (mut frontier, mut histogram) = (Frontier::new(self), Vec::new());
        for turn in 0..=limit {
            let mut ended = 0.0;
            let running = frontier.advance(self, |node, flow| {
                let continues = turn < limit && !self.is_terminal(node);
                if continues {
                    turns_from[node] += flow;
                } else {
                    stops_at[node] += flow;
                    ended += flow;
                }
                continues
            });
            histogram.extend((ended > 0.0).then_some((turn, ended)));
            if running < NEGLIGIBLE {
                break;
            } else if self.watcher.is_cancelled() {
                return Err(ExactError::Cancelled);
            } else if frontier.steps > MAX_FLOW_STEPS {
                return Err(ExactError::NotConverged);
            }
        }
        let turns = turns_from.iter().sum();
        Ok(Flow { turns_from, stops_at, ended: 1.0, turns, histogram })
    }
}

/// The distribution over positions after some number of turns.
struct Frontier {
    now: Vec<(usize, f64)>,
    next: Vec<f64>,
    reached: Vec<Node>,
    /// The work done so far.
    steps: usize,
}

impl Frontier {
    fn new(chain: &MarkovChain) -> Self {
        let (now, next) = (chain.edges.list(0).collect(), vec![0.0; chain.len()]);
        Self { now, next, reached: Vec::new(), steps: 0 }
    }

    /// Plays one turn from each position that `continues` accepts, and returns their probability.
    fn advance(
        &mut self,
        chain: &MarkovChain,
        mut continues: impl FnMut(usize, f64) -> bool,
    ) -> f64 {
        let Self { now, next, reached, steps } = self;
        let (mut running, mut count) = (0.0, 0);
        for (node, flow) in now.drain(..) {
            if !continues(node, flow) || flow < 1e-18 {
                continue;
            }
            running += flow;
            let degree = chain.transitions(node).len();
            if reached.len() < count + degree {
                reached.resize(count + degree, 0);
            }
            for (target, chance) in chain.transitions(node) {
                // Always written, and kept only if new, because a branch here is mispredicted.
                reached[count] = target as Node;
                count += usize::from(next[target] == 0.0);
                next[target] += flow * chance;
            }
            *steps += degree + 4;
        }
        let nodes = reached[..count].iter().map(|node| *node as usize);
        now.extend(nodes.map(|node| (node, std::mem::take(&mut next[node]))));
        running
    }
}

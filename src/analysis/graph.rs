//! The ways between positions, and the cycles among them.

use std::ops::Range;

pub type Node = u32;

/// Grows by an eighth rather than doubling, as these lists are what fills the budget.
pub fn make_room<T>(list: &mut Vec<T>, more: usize) -> &mut Vec<T> {
    if list.capacity() - list.len() < more {
        list.reserve_exact(more + list.len() / 8 + 1024);
    }
    list
}

/// Lists of steps, each step to a position with a probability.
pub struct Steps {
    /// List `n` is at `ends[n]..ends[n + 1]`.
    ends: Vec<u32>,
    pub targets: Vec<Node>,
    chances: Vec<f64>,
    /// For each position, the latest step to it.
    latest: Vec<u32>,
}

impl Steps {
    pub fn new() -> Self {
        Self { ends: vec![0], targets: Vec::new(), chances: Vec::new(), latest: Vec::new() }
    }

    pub fn lists(&self) -> usize {
        self.ends.len() - 1
    }

    /// Steps are numbered in 32 bits, so no budget buys more of them than that.
    pub fn memory(&self) -> usize {
        let used =
            (self.ends.capacity() + self.latest.capacity()) * 4 + self.targets.capacity() * 12;
        if self.targets.len() > 1 << 31 { usize::MAX / 2 } else { used }
    }

    /// Adds to the list that is open, joining steps to one position.
    pub fn add(&mut self, target: Node, chance: f64) {
        if self.latest.len() <= target as usize {
            make_room(&mut self.latest, 1).resize(target as usize + 1, u32::MAX);
        }
        let latest = &mut self.latest[target as usize];
        if *latest != u32::MAX && *latest >= self.ends[self.ends.len() - 1] {
            self.chances[*latest as usize] += chance;
        } else {
            *latest = self.targets.len() as u32;
            make_room(&mut self.targets, 1).push(target);
            make_room(&mut self.chances, 1).push(chance);
        }
    }

    pub fn close_list(&mut self) {
        make_room(&mut self.ends, 1).push(self.targets.len() as u32);
    }

    pub fn add_list(&mut self, steps: impl Iterator<Item = (Node, f64)>) {
        steps.for_each(|(target, chance)| self.add(target, chance));
        self.close_list();
    }

    /// Where the steps of these lists are in `targets`.
    pub fn span(&self, lists: Range<usize>) -> Range<usize> {
        self.ends[lists.start] as usize..self.ends[lists.end] as usize
    }

    pub fn list(&self, list: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let span = self.span(list..list + 1);
        self.targets[span.clone()]
            .iter()
            .zip(&self.chances[span])
            .map(|(target, chance)| (*target as usize, *chance))
    }
}

/// Groups of positions that can all reach each other. No step leads to a later group.
pub struct Cycles {
    nodes: Vec<Node>,
    ends: Vec<u32>,
}

impl Cycles {
    /// Tarjan's algorithm, with a stack of its own: the paths are far longer than the thread's allows.
    pub fn find<'a>(count: usize, next: impl Fn(usize) -> &'a [Node]) -> Self {
        const DONE: u32 = u32::MAX;
        let mut cycles = Self { nodes: Vec::with_capacity(count), ends: vec![0] };
        // 0 until it is met; then the earliest place in `open` that it can reach, from 1.
        let mut reach = vec![0u32; count];
        let (mut open, mut path) = (Vec::<Node>::new(), Vec::<(Node, u32, u32)>::new());
        for root in 0..count as Node {
            let mut entering = (reach[root as usize] == 0).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    open.push(node);
                    reach[node as usize] = open.len() as u32;
                    path.push((node, 0, open.len() as u32));
                }
                let Some((node, followed, place)) = path.last_mut() else { break };
                let node = *node as usize;
                for &target in &next(node)[*followed as usize..] {
                    if reach[target as usize] == 0 {
                        entering = Some(target);
                        break;
                    }
                    reach[node] = reach[node].min(reach[target as usize]);
                    *followed += 1;
                }
                if entering.is_none() {
                    if reach[node] == *place {
                        for member in open.drain(*place as usize - 1..) {
                            reach[member as usize] = DONE;
                            cycles.nodes.push(member);
                        }
                        cycles.ends.push(cycles.nodes.len() as u32);
                    }
                    path.pop();
                }
            }
        }
        cycles
    }

    /// From the end of the battle back to its start.
    pub fn groups(&self) -> impl DoubleEndedIterator<Item = &[Node]> {
        self.ends.windows(2).map(|ends| &self.nodes[ends[0] as usize..ends[1] as usize])
    }
}

/// Solves `size` linear equations, each a row of `width` numbers, whose right sides are the columns
/// from `size` on; those then hold the answers. For I − P no pivoting is needed.
pub fn eliminate(rows: &mut [f64], size: usize, width: usize) {
    for pivot in 0..size {
        let (above, rest) = rows.split_at_mut(pivot * width);
        let (own, below) = rest.split_at_mut(width);
        let scale = 1.0 / own[pivot].max(f64::MIN_POSITIVE);
        own[pivot..].iter_mut().for_each(|cell| *cell *= scale);
        for row in above.chunks_exact_mut(width).chain(below.chunks_exact_mut(width)) {
            let factor = row[pivot];
            if factor != 0.0 {
                row[pivot..]
                    .iter_mut()
                    .zip(&own[pivot..])
                    .for_each(|(cell, own)| *cell -= factor * own);
            }
        }
    }
}

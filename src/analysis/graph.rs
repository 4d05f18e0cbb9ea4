//! Compact storage for the graph of positions, and the algorithms that run on it.

use std::ops::Range;

pub type Node = u32;

/// Grows a list by an eighth rather than doubling it, as these lists fill the memory budget.
pub fn reserve<T>(list: &mut Vec<T>, additional: usize) -> &mut Vec<T> {
    if list.capacity() - list.len() < additional {
        list.reserve_exact(additional + list.len() / 8 + 1024);
    }
    list
}

/// Lists of weighted edges, stored end to end and built one list at a time.
pub struct EdgeLists {
    /// List `n` is at `offsets[n]..offsets[n + 1]`.
    offsets: Vec<u32>,
    targets: Vec<Node>,
    weights: Vec<f64>,
    /// For each node, the index of the last edge added that leads to it.
    last_edge_to: Vec<u32>,
}

impl EdgeLists {
    pub fn new() -> Self {
        let (targets, weights) = (Vec::new(), Vec::new());
        Self { offsets: vec![0], targets, weights, last_edge_to: Vec::new() }
    }

    pub fn list_count(&self) -> usize {
        self.offsets.len() - 1
    }

    /// Edge indexes have 32 bits, so too many edges count as more than any budget.
    pub fn memory(&self) -> usize {
        let indexes = self.offsets.capacity() + self.last_edge_to.capacity();
        let used = indexes * 4 + self.targets.capacity() * 12;
        if self.targets.len() > 1 << 31 { usize::MAX / 2 } else { used }
    }

    /// Adds an edge to the open list. Edges with the same target are merged.
    pub fn add(&mut self, target: Node, weight: f64) {
        if self.last_edge_to.len() <= target as usize {
            reserve(&mut self.last_edge_to, 1).resize(target as usize + 1, u32::MAX);
        }
        let last = &mut self.last_edge_to[target as usize];
        if *last != u32::MAX && *last >= self.offsets[self.offsets.len() - 1] {
            self.weights[*last as usize] += weight;
        } else {
            *last = self.targets.len() as u32;
            reserve(&mut self.targets, 1).push(target);
            reserve(&mut self.weights, 1).push(weight);
        }
    }

    pub fn close_list(&mut self) {
        reserve(&mut self.offsets, 1).push(self.targets.len() as u32);
    }

    pub fn add_list(&mut self, edges: impl Iterator<Item = (Node, f64)>) {
        edges.for_each(|(target, weight)| self.add(target, weight));
        self.close_list();
    }

    fn span(&self, lists: Range<usize>) -> Range<usize> {
        self.offsets[lists.start] as usize..self.offsets[lists.end] as usize
    }

    pub fn targets(&self, lists: Range<usize>) -> &[Node] {
        &self.targets[self.span(lists)]
    }

    pub fn list(&self, list: usize) -> impl ExactSizeIterator<Item = (usize, f64)> + Clone {
        let span = self.span(list..list + 1);
        let edges = self.targets[span.clone()].iter().zip(&self.weights[span]);
        edges.map(|(target, weight)| (*target as usize, *weight))
    }
}

/// The strongly connected components of a graph. No edge leads to a later component.
pub struct Components {
    nodes: Vec<Node>,
    offsets: Vec<u32>,
}

impl Components {
    /// Tarjan's algorithm. It is iterative, because the paths would overflow the call stack.
    pub fn find<'a>(count: usize, successors: impl Fn(usize) -> &'a [Node]) -> Self {
        const DONE: u32 = u32::MAX;
        let mut components = Self { nodes: Vec::with_capacity(count), offsets: vec![0] };
        // 0 until a node is visited; then the lowest depth in `stack` that it reaches, from 1.
        let mut low_link = vec![0u32; count];
        let (mut stack, mut path) = (Vec::<Node>::new(), Vec::<(Node, u32, u32)>::new());
        for root in 0..count as Node {
            let mut entering = (low_link[root as usize] == 0).then_some(root);
            loop {
                if let Some(node) = entering.take() {
                    stack.push(node);
                    low_link[node as usize] = stack.len() as u32;
                    path.push((node, 0, stack.len() as u32));
                }
                let Some((node, edges_followed, depth)) = path.last_mut() else { break };
                let node = *node as usize;
                for &target in &successors(node)[*edges_followed as usize..] {
                    if low_link[target as usize] == 0 {
                        entering = Some(target);
                        break;
                    }
                    low_link[node] = low_link[node].min(low_link[target as usize]);
                    *edges_followed += 1;
                }
                if entering.is_none() {
                    if low_link[node] == *depth {
                        for member in stack.drain(*depth as usize - 1..) {
                            low_link[member as usize] = DONE;
                            components.nodes.push(member);
                        }
                        components.offsets.push(components.nodes.len() as u32);
                    }
                    path.pop();
                }
            }
        }
        components
    }

    /// In reverse topological order: from the end of the battle back to its start.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &[Node]> {
        self.offsets.windows(2).map(|pair| &self.nodes[pair[0] as usize..pair[1] as usize])
    }
}

/// Gauss-Jordan elimination on `size` rows of `width` numbers. The columns from `size` on hold the
/// right-hand sides, and then the solutions. The matrix is I − P, so it needs no pivoting.
pub fn solve_linear(rows: &mut [f64], size: usize, width: usize) {
    for pivot in 0..size {
        let (above, rest) = rows.split_at_mut(pivot * width);
        let (pivot_row, below) = rest.split_at_mut(width);
        let scale = 1.0 / pivot_row[pivot].max(f64::MIN_POSITIVE);
        pivot_row[pivot..].iter_mut().for_each(|cell| *cell *= scale);
        for row in above.chunks_exact_mut(width).chain(below.chunks_exact_mut(width)) {
            let factor = row[pivot];
            if factor != 0.0 {
                for (cell, pivot_cell) in row[pivot..].iter_mut().zip(&pivot_row[pivot..]) {
                    *cell -= factor * pivot_cell;
                }
            }
        }
    }
}

//! Finds the best policy, from the end of the battle backward. Cycles are solved by policy
//! iteration, which starts from tactics and makes only strict improvements, so stalling never
//! passes for a win.

use foldhash::{HashMap, HashSet};

use super::game_graph::GameGraph;
use crate::analysis::advice::Score;
use crate::analysis::graph::{Components, Node, solve_linear};
use crate::analysis::{ExactError, Watcher};

/// A larger cycle is evaluated by iteration.
const MAX_EQUATIONS: usize = 300;
const MAX_IMPROVEMENTS: usize = 500;
const MAX_STEPS: usize = 1_000_000_000;

pub fn optimize(graph: &mut GameGraph, watcher: &dyn Watcher) -> Result<(), ExactError> {
    let components = Components::find(graph.scores.len(), |node| graph.successors(node));
    let mut steps_left = MAX_STEPS;
    for nodes in components.iter() {
        let node = nodes[0] as usize;
        if nodes.len() > 1 || graph.successors(node).contains(&nodes[0]) {
            let indexes = nodes.iter().map(|node| *node as usize).zip(0..).collect();
            let stall_scores = nodes.iter().map(|node| graph.scores[*node as usize]).collect();
            let steps_left = &mut steps_left;
            let mut cycle = Cycle { graph, nodes, indexes, stall_scores, watcher, steps_left };
            cycle.iterate_policy()?;
            if cycle.stall_where_lost() {
                cycle.iterate_policy()?;
            }
        } else if !graph.is_terminal(node) {
            graph.improve_choice(node);
            graph.update_score(node);
        }
    }
    Ok(())
}

/// A strongly connected component that is being solved.
struct Cycle<'a> {
    graph: &'a mut GameGraph,
    nodes: &'a [Node],
    /// Each node's index in `nodes`.
    indexes: HashMap<usize, Node>,
    /// Each node's score if the battle never leaves the cycle.
    stall_scores: Vec<Score>,
    watcher: &'a dyn Watcher,
    steps_left: &'a mut usize,
}

impl Cycle<'_> {
    fn iterate_policy(&mut self) -> Result<(), ExactError> {
        for _ in 0..MAX_IMPROVEMENTS {
            self.evaluate()?;
            let mut has_changed = false;
            for &node in self.nodes {
                has_changed |= self.graph.improve_choice(node as usize);
            }
            if !has_changed {
                return Ok(());
            }
        }
        Err(ExactError::NotConverged)
    }

    /// Where no win is possible, a draw with no deaths may be best, and no single change of choice
    /// reveals that. This makes the policy stall wherever it can, and returns whether it did.
    fn stall_where_lost(&mut self) -> bool {
        let graph = &mut *self.graph;
        let nodes = self.nodes.iter().map(|node| *node as usize);
        let mut lost: HashSet<_> = nodes.filter(|node| graph.scores[*node].win == 0.0).collect();
        loop {
            let stays = |choice: &usize| graph.edges.list(*choice).all(|it| lost.contains(&it.0));
            let stall = |&node: &usize| Some((node, graph.choices(node).find(stays)?));
            let stalls: Vec<_> = lost.iter().filter_map(stall).collect();
            if stalls.len() == lost.len() {
                stalls.iter().for_each(|(node, choice)| graph.policy[*node] = *choice as u32);
                return !stalls.is_empty();
            }
            lost = stalls.into_iter().map(|(node, _)| node).collect();
        }
    }

    /// Computes the scores under the current policy, which may split the cycle into smaller ones.
    fn evaluate(&mut self) -> Result<(), ExactError> {
        let (mut targets, mut offsets) = (Vec::new(), vec![0]);
        for &node in self.nodes {
            let transitions = self.graph.transitions(node as usize);
            targets.extend(transitions.filter_map(|(target, _)| self.indexes.get(&target)));
            offsets.push(targets.len());
        }
        self.spend(targets.len() * 16)?;
        let successors = |index: usize| &targets[offsets[index]..offsets[index + 1]];
        for part in Components::find(self.nodes.len(), successors).iter() {
            let nodes: Vec<_> = part.iter().map(|it| self.nodes[*it as usize] as usize).collect();
            let row_of: HashMap<_, _> = nodes.iter().copied().zip(0..).collect();
            let has_exit =
                |node: &usize| self.graph.transitions(*node).any(|it| !row_of.contains_key(&it.0));
            if !nodes.iter().any(has_exit) {
                for (node, index) in nodes.iter().zip(part) {
                    self.graph.scores[*node] = self.stall_scores[*index as usize];
                }
            } else if nodes.len() <= MAX_EQUATIONS {
                self.solve_equations(&nodes, &row_of);
            } else {
                self.iterate_scores(&nodes, &row_of)?;
            }
        }
        Ok(())
    }

    fn solve_equations(&mut self, nodes: &[usize], row_of: &HashMap<usize, usize>) {
        let (graph, size, width) = (&mut *self.graph, nodes.len(), nodes.len() + 3);
        let mut rows = vec![0.0; size * width];
        for (index, (node, row)) in nodes.iter().zip(rows.chunks_exact_mut(width)).enumerate() {
            let mut outside = Score::default();
            row[index] = 1.0;
            for (target, chance) in graph.transitions(*node) {
                match row_of.get(&target) {
                    Some(column) => row[*column] -= chance,
                    None => outside.add(graph.scores[target], chance),
                }
            }
            row[size..].copy_from_slice(&[outside.win, outside.deaths, outside.health]);
        }
        solve_linear(&mut rows, size, width);
        for (node, row) in nodes.iter().zip(rows.chunks_exact(width)) {
            graph.scores[*node] =
                Score { win: row[size], deaths: row[size + 1], health: row[size + 2] };
        }
    }

    /// Gauss-Seidel iteration, until the initial scores have a negligible weight in every result.
    fn iterate_scores(
        &mut self,
        nodes: &[usize],
        row_of: &HashMap<usize, usize>,
    ) -> Result<(), ExactError> {
        let inner_edges = |node: &usize| {
            let edges = self.graph.transitions(*node);
            edges.filter_map(|(target, chance)| Some((*row_of.get(&target)?, chance))).collect()
        };
        let inner_edges: Vec<Vec<_>> = nodes.iter().map(inner_edges).collect();
        let steps = inner_edges.iter().map(|edges| edges.len() + 2).sum();
        let mut residual = vec![1.0; nodes.len()];
        while residual.iter().any(|weight| *weight > 1e-14) {
            self.spend(steps)?;
            for (index, node) in nodes.iter().enumerate().rev() {
                self.graph.update_score(*node);
                residual[index] =
                    inner_edges[index].iter().map(|(row, chance)| residual[*row] * chance).sum();
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: usize) -> Result<(), ExactError> {
        *self.steps_left = self.steps_left.checked_sub(steps).ok_or(ExactError::NotConverged)?;
        if self.watcher.is_cancelled() { Err(ExactError::Cancelled) } else { Ok(()) }
    }
}

//! The positions of a battle, the choices in each, and where those lead.

use std::ops::Range;

use foldhash::HashMap;

use crate::analysis::advice::Score;
use crate::analysis::graph::{EdgeLists, Node};

/// The most positions that `finishes_within` may visit, over all its steps.
const MAX_CHECKED_POSITIONS: usize = 20_000_000;

pub struct GameGraph {
    /// List 0 leads to the starting positions. Every other list is one choice.
    pub edges: EdgeLists,
    /// The choices of position `n` are `offsets[n]..offsets[n + 1]`. The first is to follow tactics.
    pub offsets: Vec<u32>,
    /// At first each position's score if the battle stopped there; then its score under `policy`.
    pub scores: Vec<Score>,
    /// The choice to make in each position.
    pub policy: Vec<u32>,
}

impl GameGraph {
    pub fn choices(&self, node: usize) -> Range<usize> {
        self.offsets[node] as usize..self.offsets[node + 1] as usize
    }

    pub fn is_terminal(&self, node: usize) -> bool {
        self.choices(node).is_empty()
    }

    /// The positions that any choice can lead to.
    pub fn successors(&self, node: usize) -> &[Node] {
        self.edges.targets(self.choices(node))
    }

    /// The edges of the policy's choice.
    pub fn transitions(&self, node: usize) -> impl Iterator<Item = (usize, f64)> {
        self.edges.list(self.policy[node] as usize)
    }

    pub fn choice_score(&self, choice: usize) -> Score {
        let mut score = Score::default();
        self.edges.list(choice).for_each(|(target, chance)| score.add(self.scores[target], chance));
        score
    }

    pub fn update_score(&mut self, node: usize) {
        self.scores[node] = self.choice_score(self.policy[node] as usize);
    }

    /// Switches the policy to a strictly better choice, and returns whether there was one.
    pub fn improve_choice(&mut self, node: usize) -> bool {
        let before = self.policy[node];
        let mut best = self.choice_score(before as usize);
        for choice in self.choices(node).filter(|choice| *choice != before as usize) {
            let score = self.choice_score(choice);
            if score.beats(best) {
                best = score;
                self.policy[node] = choice as u32;
            }
        }
        self.policy[node] != before
    }

    /// Whether the policy almost surely ends the battle within `moves`, each of which is at most
    /// one turn. With `only_wins`, battles that it would not win anyway may go on.
    pub fn finishes_within(&self, moves: u32, only_wins: bool) -> bool {
        let mut frontier: HashMap<_, _> = self.edges.list(0).collect();
        let mut work = 0;
        for _ in 0..moves {
            frontier.retain(|node, flow| {
                let at_stake = if only_wins { self.scores[*node].win } else { 1.0 };
                !self.is_terminal(*node) && *flow * at_stake > 1e-18
            });
            work += frontier.len();
            if frontier.values().sum::<f64>() < 1e-11 || work > MAX_CHECKED_POSITIONS {
                return work <= MAX_CHECKED_POSITIONS || only_wins;
            }
            for (node, flow) in std::mem::take(&mut frontier) {
                for (target, chance) in self.transitions(node) {
                    *frontier.entry(target).or_default() += flow * chance;
                }
            }
        }
        false
    }

    /// Follows the policy and the likeliest roll. Gives each position with the chance of the path so far.
    pub fn likeliest_path(&self) -> impl Iterator<Item = (usize, f64)> {
        let step = |choice, so_far: f64| {
            let (node, chance) =
                self.edges.list(choice).reduce(|a, b| if b.1 > a.1 { b } else { a })?;
            Some((node, chance * so_far))
        };
        let next = move |&(node, chance): &(usize, f64)| {
            if self.is_terminal(node) { None } else { step(self.policy[node] as usize, chance) }
        };
        std::iter::successors(step(0, 1.0), next).take(self.scores.len())
    }
}

//! The exact odds of one fight, from its starting positions to its endings.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::markov::{Flow, MarkovChain};
use crate::analysis::action_stats::{StatCollector, StatLayout};
use crate::analysis::estimate::add_each;
use crate::analysis::explorer::{Explorer, ReplayStats};
use crate::analysis::graph::{EdgeLists, Node, reserve};
use crate::analysis::initiative::RankedScenario;
use crate::analysis::position::PositionTable;
use crate::analysis::state_key::StateKeyMask;
use crate::analysis::watcher::Silent;
use crate::analysis::{Budget, ExactError, Matchup, Watcher};
use crate::battle::State;

/// A turn limit that stands for "never" is ignored if it is at least this many mean lengths away.
const DISTANT_LIMIT: f64 = 20.0;

type StatExplorer<'a> = Explorer<'a, StatCollector<'a, ReplayStats>>;

/// A probability distribution over positions.
pub struct Distribution {
    pub positions: PositionTable,
    pub chances: Vec<(Node, f64)>,
}

impl Distribution {
    pub fn from_first_list(mut explorer: StatExplorer) -> Self {
        explorer.edges.close_list();
        let chances = explorer.edges.list(0).map(|(node, chance)| (node as Node, chance)).collect();
        Self { positions: explorer.positions, chances }
    }

    pub fn total(&self) -> f64 {
        self.chances.iter().map(|(_, chance)| chance).sum()
    }
}

/// The result for all or some of a fight's starting positions, given that the fight is reached.
pub struct FightResult {
    /// The positions in which battles stop, and the probability of each.
    pub endings: PositionTable,
    pub ending_chances: Vec<f64>,
    /// Indexed by `StatLayout`.
    pub stats: Vec<f64>,
    pub histogram: BTreeMap<u32, f64>,
    pub positions: usize,
    pub is_timed: bool,
    /// These two are as in `Flow`.
    ended: f64,
    turns: f64,
}

impl FightResult {
    /// The mean length of the battles that end; `None` if none does.
    pub fn mean_turns(&self) -> Option<f64> {
        (self.ended > 0.0).then(|| self.turns / self.ended)
    }

    pub fn always_ends(&self) -> bool {
        self.ended > 1.0 - 1e-9
    }

    fn add_ending(&mut self, state: &State, chance: f64) {
        match self.ending_chances.get_mut(self.endings.intern(state) as usize) {
            Some(sum) => *sum += chance,
            None => self.ending_chances.push(chance),
        }
    }

    fn merge(&mut self, other: Self) {
        let mut state = State::default();
        for (node, chance) in (0..).zip(other.ending_chances) {
            other.endings.unpack(node, &mut state);
            self.add_ending(&state, chance);
        }
        add_each(&mut self.stats, &other.stats);
        for (length, chance) in other.histogram {
            *self.histogram.entry(length).or_default() += chance;
        }
        self.positions += other.positions;
        self.is_timed |= other.is_timed;
        self.ended += other.ended;
        self.turns += other.turns;
    }
}

#[derive(Clone, Copy)]
pub struct FightJob<'a> {
    pub matchup: Matchup<'a>,
    /// What is actually played, in place of the matchup's scenario.
    pub scenario: &'a RankedScenario,
    pub layout: &'a StatLayout<'a>,
    pub budget: Budget,
    pub watcher: &'a dyn Watcher,
    pub with_histogram: bool,
}

impl<'a> FightJob<'a> {
    fn as_played(self) -> Matchup<'a> {
        Matchup { compiled: &self.scenario.compiled, ..self.matchup }
    }

    pub fn explorer(self) -> StatExplorer<'a> {
        let mask = StateKeyMask::for_odds(self.as_played());
        self.explorer_with(PositionTable::new(self.as_played(), mask))
    }

    fn explorer_with(self, positions: PositionTable) -> StatExplorer<'a> {
        let Self { scenario, layout, budget, watcher, .. } = self;
        let mut explorer =
            Explorer::new(scenario.rankings(), positions, budget, watcher, |is_in_segment| {
                StatCollector::new(layout, ReplayStats { amounts: Vec::new(), is_in_segment })
            });
        explorer.stats = vec![0.0; layout.len];
        explorer
    }

    /// Battles that start in different turn orders and keep them share no position, so they are
    /// computed as separate parts, which takes less memory.
    pub fn run(self, starts: &Distribution) -> Result<FightResult, ExactError> {
        let is_order_fixed =
            !StateKeyMask::new(self.as_played()).initiative && !self.matchup.compiled.rerolls();
        let (mut by_order, mut state) = (IndexMap::<_, Vec<_>>::new(), State::default());
        for &(node, chance) in &starts.chances {
            starts.positions.unpack(node, &mut state);
            let order = if is_order_fixed { state.order().list() } else { &[] };
            by_order.entry(order.to_vec()).or_default().push((node, chance));
        }
        match &Vec::from_iter(by_order.into_values())[..] {
            [only] => self.run_part(&starts.positions, only),
            parts => self.run_parts(&starts.positions, parts),
        }
    }

    /// Runs one part on each core, and fewer at once if a part exceeds its share of the memory.
    fn run_parts(
        self,
        table: &PositionTable,
        parts: &[Vec<(Node, f64)>],
    ) -> Result<FightResult, ExactError> {
        let (mut total, mut done) = (self.empty_result(table), 0);
        let mut threads = rayon::current_num_threads().min(parts.len());
        while done < parts.len() {
            let watcher = &Silent(self.watcher);
            let job = FightJob { budget: self.budget.split(parts.len(), threads), watcher, ..self };
            let batch = parts[done..].par_iter().take(threads);
            for result in batch.map(|part| job.run_part(table, part)).collect::<Vec<_>>() {
                if threads > 1 && matches!(result, Err(ExactError::TooManyPositions(_))) {
                    threads = (threads / 4).max(1);
                    break;
                }
                total.merge(result?);
                done += 1;
            }
            self.watcher.progress(done as u64, parts.len() as u64);
            if total.endings.len() > self.budget.max_positions() {
                return Err(ExactError::TooManyPositions(total.positions));
            }
        }
        Ok(total)
    }

    fn empty_result(self, table: &PositionTable) -> FightResult {
        FightResult {
            endings: table.empty_copy(),
            ending_chances: Vec::new(),
            stats: vec![0.0; self.layout.len],
            histogram: BTreeMap::new(),
            positions: 0,
            is_timed: false,
            ended: 0.0,
            turns: 0.0,
        }
    }

    fn run_part(
        self,
        table: &PositionTable,
        starts: &[(Node, f64)],
    ) -> Result<FightResult, ExactError> {
        let (mut explorer, mut state) = (self.explorer_with(table.empty_copy()), State::default());
        // The chain's cut-offs assume a total probability of 1, so the starts are normalized.
        let weight: f64 = starts.iter().map(|(_, chance)| chance).sum();
        explorer.edges.add_list(starts.iter().map(|&(node, chance)| {
            table.unpack(node, &mut state);
            (explorer.positions.intern(&state), chance / weight)
        }));
        let (turn_stats, depth) =
            explore(&mut explorer, self.matchup.turns_left(), self.matchup.usage().is_complex)?;
        let (flow, is_timed) = self.flow(&explorer.edges, depth)?;
        let mut result = FightResult {
            histogram: flow.histogram.iter().map(|(turns, it)| (*turns, it * weight)).collect(),
            positions: explorer.positions.len(),
            is_timed,
            ended: flow.ended * weight,
            turns: flow.turns * weight,
            ..self.empty_result(table)
        };
        for (node, slot, amount) in turn_stats {
            result.stats[slot as usize] +=
                weight * flow.turns_from[node as usize] * f64::from(amount);
        }
        for (node, chance) in (0..).zip(flow.stops_at).filter(|(_, chance)| *chance > 0.0) {
            explorer.positions.unpack(node, &mut state);
            result.add_ending(&state, chance * weight);
        }
        Ok(result)
    }

    /// `depth` is as `explore` returns it. Also returns whether the turn limit was applied.
    fn flow(self, edges: &EdgeLists, depth: u32) -> Result<(Flow, bool), ExactError> {
        let (chain, limit) = (MarkovChain::new(edges, self.watcher), self.matchup.turns_left());
        if self.matchup.is_untimed() && depth < limit {
            let mut flow = chain.unlimited_flow()?;
            if flow.turns * DISTANT_LIMIT <= f64::from(limit) * flow.ended {
                if self.with_histogram {
                    flow.histogram = chain.unlimited_histogram();
                }
                return Ok((flow, false));
            }
        }
        Ok((chain.limited_flow(limit)?, true))
    }
}

/// A position, a slot of the `StatLayout`, and the amount that a turn from there adds on average.
type TurnStat = (Node, u32, f32);

/// Searches breadth first, to at most `limit` turns. Also returns the depth that it reached.
fn explore(
    explorer: &mut StatExplorer,
    limit: u32,
    is_complex: bool,
) -> Result<(Vec<TurnStat>, u32), ExactError> {
    let mut turn_stats = Vec::new();
    let (mut node, mut depth, mut next_level) = (0, 0, explorer.positions.len());
    while node < explorer.positions.len() {
        if node == next_level {
            depth += 1;
            next_level = explorer.positions.len();
        }
        explorer.load(node);
        if explorer.current.outcome.is_some() || depth == limit {
            explorer.edges.close_list();
        } else {
            explorer.expand((), |battle| {
                battle.play_turn();
                // Only a complex battle can end between two turns. Any other keeps no turn number,
                // and so would also start a round after the last turn that its limit allows.
                if is_complex {
                    battle.prepare_turn();
                }
            })?;
            for (slot, sum) in (0..).zip(&mut explorer.stats).filter(|(_, sum)| **sum != 0.0) {
                reserve(&mut turn_stats, 1).push((node as Node, slot, std::mem::take(sum) as f32));
            }
            explorer.extra_bytes = turn_stats.capacity() * 12;
        }
        node += 1;
    }
    Ok((turn_stats, depth))
}

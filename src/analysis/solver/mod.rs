//! The exact best play for one team, over every position that its choices and the dice can reach.

mod game_graph;
mod moves;
mod policy;
mod size_check;

use super::advice::{Advice, RatedChoice, Score};
use super::explorer::{Explorer, without_turn_limit};
use super::graph::{Node, reserve};
use super::initiative::RankedScenario;
use super::position::PositionTable;
use super::state_key::StateKeyMask;
use super::{Budget, ExactError, Matchup, Watcher};
use crate::battle::{Choice, CompiledScenario, State, View};
use crate::event::EventLog;
use crate::terms::TeamId;
use game_graph::GameGraph;

/// A turn limit this low keeps the graph small, so solving with it is tried first.
const SHORT_LIMIT: u32 = 100;

pub struct Solution<'a> {
    compiled: &'a CompiledScenario,
    team: TeamId,
    positions: PositionTable,
    graph: GameGraph,
}

impl<'a> Solution<'a> {
    /// Ignoring the turn limit gives far fewer positions, and is valid if the resulting policy is
    /// sure to finish in time.
    pub fn find(
        matchup: Matchup<'a>,
        team: TeamId,
        budget: Budget,
        watcher: &dyn Watcher,
    ) -> Result<Self, ExactError> {
        let with_limit = || Self::solve(matchup.compiled, matchup, team, budget, watcher);
        let without_limit = || {
            let unlimited = without_turn_limit(matchup.compiled);
            let solution = Self::solve(&unlimited, matchup, team, budget, watcher)?;
            let is_valid =
                solution.graph.finishes_within(matchup.turns_left(), matchup.is_untimed());
            if is_valid { Ok(solution) } else { Err(ExactError::NotConverged) }
        };
        if matchup.turns_left() <= SHORT_LIMIT {
            return with_limit().or_else(|error| without_limit().map_err(|_| error));
        }
        match without_limit() {
            Err(ExactError::NotConverged) => with_limit(),
            result => result,
        }
    }

    /// `compiled` is the matchup's scenario, possibly without its turn limit.
    fn solve(
        compiled: &CompiledScenario,
        matchup: Matchup<'a>,
        team: TeamId,
        budget: Budget,
        watcher: &dyn Watcher,
    ) -> Result<Self, ExactError> {
        let played = Matchup { compiled, ..matchup };
        size_check::check(played, team, budget, watcher)?;
        let scenario = RankedScenario::new(compiled.clone(), matchup.resume_from);
        let positions = PositionTable::new(played, StateKeyMask::new(played));
        let mut explorer =
            Explorer::new(scenario.rankings(), positions, budget, watcher, |_| EventLog::off());
        explorer.current.clone_from(&compiled.base_state);
        explorer.add_ranked_setups(1.0, |battle, rank, _| {
            played.load_state(battle);
            rank(&mut battle.state);
            played.start_if_new(battle);
            moves::advance(battle, team);
        })?;
        explorer.edges.close_list();
        let (mut offsets, mut scores) = (vec![1], Vec::new());
        while scores.len() < explorer.positions.len() {
            explorer.load(scores.len());
            reserve(&mut scores, 1).push(Score::from_state(&explorer.current, team));
            for choice in &moves::choices(matchup.compiled, &explorer.current, team) {
                explorer.expand(choice, |battle| moves::play(battle, choice, team))?;
            }
            reserve(&mut offsets, 1).push(explorer.edges.list_count() as u32);
        }
        let policy = offsets[..scores.len()].into();
        let mut graph = GameGraph { edges: explorer.edges, offsets, scores, policy };
        policy::optimize(&mut graph, watcher)?;
        Ok(Self { compiled: matchup.compiled, team, positions: explorer.positions, graph })
    }

    pub fn positions(&self) -> usize {
        self.graph.scores.len()
    }

    /// The rating of the best play from the start.
    pub fn best(&self) -> RatedChoice {
        RatedChoice::exact(Choice::Tactics, self.graph.choice_score(0))
    }

    /// The policy's choice in `state`, and all choices with their indexes in the graph.
    fn look_up(&mut self, state: &State) -> Option<(usize, Vec<(usize, Choice)>)> {
        let node = self.positions.intern(state) as usize;
        (node < self.positions() && state.open.is_some()).then(|| {
            let all = self.graph.choices(node).zip(View::new(self.compiled, state).fair_choices());
            (self.graph.policy[node] as usize, all.collect())
        })
    }

    pub fn choice(&mut self, state: &State) -> Choice {
        let Some((best, all)) = self.look_up(state) else { return Choice::Tactics };
        all.into_iter().find(|(index, _)| *index == best).map_or(Choice::Tactics, |it| it.1)
    }

    pub fn advice(&mut self, state: &State) -> Option<Advice> {
        let (best, mut all) = self.look_up(state)?;
        // The policy's choice goes before its equals, which may only postpone the win for ever.
        all.sort_by_cached_key(|(index, _)| {
            let Score { win, deaths, health } = self.graph.choice_score(*index);
            (*index != best, [-win, deaths, -health].map(|it| (it * 1e9).round() as i64))
        });
        let rate = |(index, choice)| RatedChoice::exact(choice, self.graph.choice_score(index));
        let options = all.into_iter().map(rate).collect();
        Some(Advice { actor: state.open?.actor, options }.with_explicit_tactics())
    }

    /// The team's first decision on the likeliest path, and the chance of reaching it.
    pub fn opening(&self) -> Option<(State, f64)> {
        let mut state = State::default();
        for (node, chance) in self.graph.likeliest_path() {
            self.positions.unpack(node as Node, &mut state);
            if state.open.is_some_and(|open| state.combatant(open.actor).team == self.team) {
                return Some((state, chance));
            }
        }
        None
    }

    /// Whether the policy reaches the end of the battle without depending on any dice.
    pub fn is_deterministic(&self) -> bool {
        let end = self.graph.likeliest_path().last();
        end.is_some_and(|(node, chance)| chance > 1.0 - 1e-12 && self.graph.is_terminal(node))
    }
}

//! The best play for one team, exactly: every position that its choices and the dice can reach.

mod policy;
mod survey;

use foldhash::HashMap;

use super::advice::{Advice, Rated, Worth};
use super::enumerator::Enumerator;
use super::estimate::Estimate;
use super::explorer::{Explorer, without_turn_limit};
use super::graph::{Node, Steps, make_room};
use super::initiative::Unrolled;
use super::matters::StateKeyMask;
use super::position::Positions;
use super::{Budget, Matchup, Unfinished, Watcher};
use crate::battle::{Battle, Choice, CompiledScenario, State, View};
use crate::event::Nobody;
use crate::terms::TeamId;

/// A timer this short is solved with at once, as it keeps the battle small.
const SHORT_TIMER: u32 = 100;
/// Positions to look at, in all, in finding out whether a plan finishes in time.
const MOST_CHECKING: usize = 20_000_000;

pub struct Solution<'a> {
    compiled: &'a CompiledScenario,
    team: TeamId,
    positions: Positions,
    maze: Maze,
}

/// Positions, the choices in each, and where those lead.
struct Maze {
    /// List 0 leads to the starts. Each other list is one choice.
    steps: Steps,
    /// Position `n` has the lists `first[n]..first[n + 1]`; the first of them is tactics.
    first: Vec<u32>,
    /// At first what each position is worth if nothing more happens; then under the best plan.
    worth: Vec<Worth>,
    /// The list that the plan takes.
    plan: Vec<u32>,
}

impl Maze {
    fn lists(&self, node: usize) -> std::ops::Range<usize> {
        self.first[node] as usize..self.first[node + 1] as usize
    }

    fn worth_of(&self, list: usize) -> Worth {
        let mut worth = Worth::default();
        self.steps.list(list).for_each(|(target, chance)| worth.add(self.worth[target], chance));
        worth
    }

    /// Whether the plan is all but sure to have ended the battle within so many steps, none of which
    /// is more than a turn. With `only_wins`, battles that it would not win anyway may go on.
    fn finishes_in(&self, steps: u32, only_wins: bool) -> bool {
        let mut now: HashMap<_, _> = self.steps.list(0).collect();
        let mut work = 0;
        for _ in 0..steps {
            now.retain(|node, flow| {
                let at_stake = if only_wins { self.worth[*node].win } else { 1.0 };
                !self.lists(*node).is_empty() && *flow * at_stake > 1e-18
            });
            work += now.len();
            if now.values().sum::<f64>() < 1e-11 || work > MOST_CHECKING {
                return work <= MOST_CHECKING || only_wins;
            }
            for (node, flow) in std::mem::take(&mut now) {
                for (target, chance) in self.steps.list(self.plan[node] as usize) {
                    *now.entry(target).or_default() += flow * chance;
                }
            }
        }
        false
    }
}

/// Positions are kept where a choice is to be made, so each step runs on into the next turn.
fn run_on(battle: &mut Battle<Enumerator, Nobody>, team: TeamId) {
    let mut may_begin = true;
    loop {
        match battle.state.declarer() {
            Some(id) if battle.state.one(id).team != team => _ = battle.choose(&Choice::Tactics),
            None if battle.state.open.is_none() && std::mem::take(&mut may_begin) => {
                battle.begin_turn()
            }
            _ => return,
        }
    }
}

fn choices_in(compiled: &CompiledScenario, state: &State, team: TeamId) -> Vec<Choice> {
    match state.open {
        _ if state.outcome.is_some() => Vec::new(),
        Some(open) if state.one(open.actor).team == team => {
            View::of(compiled, state).fair_choices()
        }
        _ => vec![Choice::Tactics],
    }
}

fn take(battle: &mut Battle<Enumerator, Nobody>, choice: &Choice, team: TeamId) {
    if battle.state.open.is_some() {
        let taken = battle.choose(choice);
        debug_assert_eq!(taken, Ok(()));
    }
    run_on(battle, team);
}

impl<'a> Solution<'a> {
    /// A plan that need not watch the clock has far fewer positions, and will do if it is sure to
    /// finish in time.
    pub fn find(
        matchup: Matchup<'a>,
        team: TeamId,
        budget: Budget,
        watcher: &dyn Watcher,
    ) -> Result<Self, Unfinished> {
        let under =
            |limit: &CompiledScenario| Self::find_under(limit, matchup, team, budget, watcher);
        let timed = || under(matchup.compiled);
        let in_time = || {
            let solution = under(&without_turn_limit(matchup.compiled))?;
            let finishes = solution.maze.finishes_in(matchup.turns_left(), matchup.is_untimed());
            if finishes { Ok(solution) } else { Err(Unfinished::Circles) }
        };
        match matchup.turns_left() {
            ..=SHORT_TIMER => timed().or_else(|why| in_time().map_err(|_| why)),
            _ => {
                in_time().or_else(|why| if why == Unfinished::Circles { timed() } else { Err(why) })
            }
        }
    }

    /// `tables` are the matchup's own, but for the turn limit.
    fn find_under(
        compiled: &CompiledScenario,
        matchup: Matchup<'a>,
        team: TeamId,
        budget: Budget,
        watcher: &dyn Watcher,
    ) -> Result<Self, Unfinished> {
        let played = Matchup { compiled, ..matchup };
        survey::survey(played, team, budget, watcher)?;
        let (unrolled, positions) = (
            Unrolled::of(compiled.clone(), matchup.from),
            Positions::new(played, StateKeyMask::of(played)),
        );
        let mut explorer =
            Explorer::new(unrolled.rankings(), positions, budget, watcher, |_| Nobody);
        explorer.start(played, |battle| run_on(battle, team))?;
        let (mut first, mut worth) = (vec![1], Vec::new());
        while worth.len() < explorer.positions.len() {
            explorer.look_at(worth.len());
            let here = &explorer.here;
            make_room(&mut worth, 1).push(Worth::of(here, team));
            for choice in &choices_in(matchup.compiled, here, team) {
                explorer.branch(choice, |battle| take(battle, choice, team))?;
            }
            make_room(&mut first, 1).push(explorer.steps.lists() as u32);
        }
        let mut maze =
            Maze { steps: explorer.steps, plan: first[..worth.len()].into(), first, worth };
        policy::improve(&mut maze, watcher)?;
        Ok(Self { compiled: matchup.compiled, team, positions: explorer.positions, maze })
    }

    pub fn positions(&self) -> usize {
        self.maze.worth.len()
    }

    fn rated(&self, choice: Choice, list: usize) -> Rated {
        let Worth { win, deaths, health } = self.maze.worth_of(list);
        Rated { choice, win: Estimate::exact(win), deaths, health }
    }

    pub fn best(&self) -> Rated {
        self.rated(Choice::Tactics, 0)
    }

    fn node_of(&mut self, state: &State) -> Option<usize> {
        Some(self.positions.enter(state) as usize)
            .filter(|node| *node < self.positions() && state.open.is_some())
    }

    pub fn choice(&mut self, state: &State) -> Choice {
        let taken =
            self.node_of(state).map(|node| (self.maze.plan[node] - self.maze.first[node]) as usize);
        taken
            .and_then(|at| View::of(self.compiled, state).fair_choices().into_iter().nth(at))
            .unwrap_or(Choice::Tactics)
    }

    pub fn advice(&mut self, state: &State) -> Option<Advice> {
        let node = self.node_of(state)?;
        let mut lists: Vec<_> =
            self.maze.lists(node).zip(View::of(self.compiled, state).fair_choices()).collect();
        // The plan's own choice leads its equals: one of those may only put off the win for ever.
        lists.sort_by_cached_key(|(list, _)| {
            let Worth { win, deaths, health } = self.maze.worth_of(*list);
            (
                *list != self.maze.plan[node] as usize,
                [-win, deaths, -health].map(|it| (it * 1e9).round() as i64),
            )
        });
        let options = lists.into_iter().map(|(list, choice)| self.rated(choice, list)).collect();
        Some(Advice { actor: state.open?.actor, options }.spelled_out())
    }

    /// The team's first choice along the likeliest way, and the chance of coming to just that.
    pub fn opening(&self) -> Option<(State, f64)> {
        let mut state = State::default();
        self.likeliest_way().find_map(|(node, chance)| {
            self.positions.unpack(node as Node, &mut state);
            state
                .open
                .filter(|open| state.one(open.actor).team == self.team)
                .map(|_| (state.clone(), chance))
        })
    }

    /// Whether the plan leads to its end with no chance in it.
    pub fn is_certain(&self) -> bool {
        self.likeliest_way()
            .last()
            .is_some_and(|(node, chance)| chance > 1.0 - 1e-12 && self.maze.lists(node).is_empty())
    }

    fn likeliest_way(&self) -> impl Iterator<Item = (usize, f64)> {
        let step = |list, so_far: f64| {
            self.maze
                .steps
                .list(list)
                .reduce(|a, b| if b.1 > a.1 { b } else { a })
                .map(|(node, chance)| (node, chance * so_far))
        };
        let next = move |(node, chance): &(usize, f64)| {
            step(self.maze.lists(*node).next().map(|_| self.maze.plan[*node] as usize)?, *chance)
        };
        std::iter::successors(step(0, 1.0), next).take(self.positions())
    }
}

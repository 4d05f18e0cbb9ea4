//! Finds the best plan from the end of the battle backward. Within a cycle it starts from tactics and
//! takes only changes that are strictly better, so that waiting for ever never passes for a win.

use foldhash::HashMap;

use super::Maze;
use crate::analysis::advice::Worth;
use crate::analysis::graph::{Cycles, Node, eliminate};
use crate::analysis::{Unfinished, Watcher};

const SOLVED_AS_EQUATIONS: usize = 300;
const MOST_IMPROVEMENTS: usize = 500;
const MOST_STEPS: usize = 1_000_000_000;

pub fn improve(maze: &mut Maze, watcher: &dyn Watcher) -> Result<(), Unfinished> {
    let next = |node| &maze.steps.targets[maze.steps.span(maze.lists(node))];
    let cycles = Cycles::find(maze.worth.len(), next);
    let mut steps_left = MOST_STEPS;
    for group in cycles.groups() {
        let node = group[0] as usize;
        if group.len() > 1
            || maze.steps.targets[maze.steps.span(maze.lists(node))].contains(&group[0])
        {
            let places = group.iter().zip(0..).map(|(node, at)| (*node as usize, at)).collect();
            let standstill = group.iter().map(|node| maze.worth[*node as usize]).collect();
            Cycle { maze, group, places, standstill, watcher, steps_left: &mut steps_left }
                .solve()?;
        } else if !maze.lists(node).is_empty() {
            maze.choose_anew(node);
            maze.worth[node] = maze.worth_of(maze.plan[node] as usize);
        }
    }
    Ok(())
}

impl Maze {
    /// Whether anything beats the plan's present choice.
    fn choose_anew(&mut self, node: usize) -> bool {
        let before = self.plan[node];
        let mut best = self.worth_of(before as usize);
        for list in self.lists(node).filter(|list| *list != before as usize) {
            let worth = self.worth_of(list);
            if worth.beats(best) {
                (best, self.plan[node]) = (worth, list as u32);
            }
        }
        self.plan[node] != before
    }
}

struct Cycle<'a> {
    maze: &'a mut Maze,
    group: &'a [Node],
    places: HashMap<usize, Node>,
    /// What each is worth if the battle goes round for ever.
    standstill: Vec<Worth>,
    watcher: &'a dyn Watcher,
    steps_left: &'a mut usize,
}

impl Cycle<'_> {
    fn solve(&mut self) -> Result<(), Unfinished> {
        self.climb()?;
        if self.stall_where_all_is_lost() { self.climb() } else { Ok(()) }
    }

    fn climb(&mut self) -> Result<(), Unfinished> {
        for _ in 0..MOST_IMPROVEMENTS {
            self.evaluate()?;
            if !self
                .group
                .iter()
                .fold(false, |changed, node| self.maze.choose_anew(*node as usize) | changed)
            {
                return Ok(());
            }
        }
        Err(Unfinished::Circles)
    }

    /// With no win to be had, a draw that loses nobody may be best, and no single change shows that.
    fn stall_where_all_is_lost(&mut self) -> bool {
        let maze = &mut *self.maze;
        let mut lost: foldhash::HashSet<_> = self
            .group
            .iter()
            .map(|node| *node as usize)
            .filter(|node| maze.worth[*node].win == 0.0)
            .collect();
        loop {
            let stay = |node: &usize| {
                Some((
                    *node,
                    maze.lists(*node)
                        .find(|list| maze.steps.list(*list).all(|step| lost.contains(&step.0)))?,
                ))
            };
            let stays: Vec<_> = lost.iter().filter_map(stay).collect();
            if stays.len() == lost.len() {
                stays.iter().for_each(|(node, list)| maze.plan[*node] = *list as u32);
                return !stays.is_empty();
            }
            lost = stays.into_iter().map(|(node, _)| node).collect();
        }
    }

    /// What the present plan is worth. Under it the cycle may fall apart into smaller ones.
    fn evaluate(&mut self) -> Result<(), Unfinished> {
        let (mut inner, mut ends) = (Vec::new(), vec![0]);
        for node in self.group {
            inner.extend(
                self.maze
                    .steps
                    .list(self.maze.plan[*node as usize] as usize)
                    .filter_map(|step| self.places.get(&step.0)),
            );
            ends.push(inner.len());
        }
        self.spend(inner.len() * 16)?;
        for part in Cycles::find(self.group.len(), |at| &inner[ends[at]..ends[at + 1]]).groups() {
            let nodes: Vec<_> = part.iter().map(|at| self.group[*at as usize] as usize).collect();
            let within: HashMap<_, _> = nodes.iter().copied().zip(0..).collect();
            let leaves = |node: &usize| {
                self.maze
                    .steps
                    .list(self.maze.plan[*node] as usize)
                    .any(|step| !within.contains_key(&step.0))
            };
            if !nodes.iter().any(leaves) {
                nodes
                    .iter()
                    .zip(part)
                    .for_each(|(node, at)| self.maze.worth[*node] = self.standstill[*at as usize]);
            } else if nodes.len() <= SOLVED_AS_EQUATIONS {
                self.by_equations(&nodes, &within);
            } else {
                self.by_sweeps(&nodes, &within)?;
            }
        }
        Ok(())
    }

    fn by_equations(&mut self, nodes: &[usize], within: &HashMap<usize, usize>) {
        let (maze, size, width) = (&mut *self.maze, nodes.len(), nodes.len() + 3);
        let mut rows = vec![0.0; size * width];
        for (at, (node, row)) in nodes.iter().zip(rows.chunks_exact_mut(width)).enumerate() {
            let mut outside = Worth::default();
            row[at] = 1.0;
            for (target, chance) in maze.steps.list(maze.plan[*node] as usize) {
                match within.get(&target) {
                    Some(other) => row[*other] -= chance,
                    None => outside.add(maze.worth[target], chance),
                }
            }
            row[size..].copy_from_slice(&[outside.win, outside.deaths, outside.health]);
        }
        eliminate(&mut rows, size, width);
        for (node, row) in nodes.iter().zip(rows.chunks_exact(width)) {
            maze.worth[*node] =
                Worth { win: row[size], deaths: row[size + 1], health: row[size + 2] };
        }
    }

    /// Sweeps until next to nothing of the first guess is left in any value.
    fn by_sweeps(
        &mut self,
        nodes: &[usize],
        within: &HashMap<usize, usize>,
    ) -> Result<(), Unfinished> {
        let inner = |node: &usize| {
            self.maze
                .steps
                .list(self.maze.plan[*node] as usize)
                .filter_map(|(target, chance)| Some((*within.get(&target)?, chance)))
                .collect()
        };
        let inner: Vec<Vec<_>> = nodes.iter().map(inner).collect();
        let (mut guessed, steps) =
            (vec![1.0; nodes.len()], inner.iter().map(|steps| steps.len() + 2).sum());
        while guessed.iter().any(|share| *share > 1e-14) {
            self.spend(steps)?;
            for (at, node) in nodes.iter().enumerate().rev() {
                self.maze.worth[*node] = self.maze.worth_of(self.maze.plan[*node] as usize);
                guessed[at] =
                    inner[at].iter().map(|(other, chance)| guessed[*other] * chance).sum();
            }
        }
        Ok(())
    }

    fn spend(&mut self, steps: usize) -> Result<(), Unfinished> {
        *self.steps_left = self.steps_left.checked_sub(steps).ok_or(Unfinished::Circles)?;
        if self.watcher.has_had_enough() { Err(Unfinished::Stopped) } else { Ok(()) }
    }
}

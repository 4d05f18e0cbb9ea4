//! One fight, from the positions in which it begins to those in which it ends.

use std::collections::BTreeMap;

use indexmap::IndexMap;
use rayon::prelude::*;

use super::Spread;
use super::counting::{Counted, Counting};
use crate::analysis::chain::{Chain, Course};
use crate::analysis::deeds::{Places, Scorer};
use crate::analysis::explorer::Explorer;
use crate::analysis::graph::{Node, make_room};
use crate::analysis::initiative::Unrolled;
use crate::analysis::matters::StateKeyMask;
use crate::analysis::odds::add_each;
use crate::analysis::position::Positions;
use crate::analysis::{Budget, Matchup, Silent, Unfinished, Watcher};
use crate::battle::State;

/// A limit that stands for "never" is taken so while it is this many mean lengths away.
const FAR_OFF: f64 = 20.0;

#[derive(Clone, Copy)]
pub struct Work<'a> {
    pub matchup: Matchup<'a>,
    /// The tables by which it is played.
    pub unrolled: &'a Unrolled,
    pub places: &'a Places<'a>,
    pub budget: Budget,
    pub watcher: &'a dyn Watcher,
    pub with_lengths: bool,
}

/// How a fight goes, or some of its starts, if it is reached.
pub struct Fought {
    /// The positions that battles get no further than, and the probability of each.
    pub ends: Positions,
    pub stops_at: Vec<f64>,
    /// By `Places`.
    pub counts: Vec<f64>,
    pub lengths: BTreeMap<u32, f64>,
    pub positions: usize,
    pub is_timed: bool,
    /// The probability of the battles that end, and their turns, each weighted by its probability.
    ended: f64,
    turns: f64,
}

impl Fought {
    /// Of the battles that end; `None` if none does.
    pub fn mean_turns(&self) -> Option<f64> {
        (self.ended > 0.0).then(|| self.turns / self.ended)
    }

    pub fn always_ends(&self) -> bool {
        self.ended > 1.0 - 1e-9
    }

    fn stop_at(&mut self, state: &State, chance: f64) {
        match self.ends.enter(state) as usize {
            known if known < self.stops_at.len() => self.stops_at[known] += chance,
            _ => self.stops_at.push(chance),
        }
    }

    fn add(&mut self, other: Self) {
        let mut state = State::default();
        for (node, chance) in (0..).zip(other.stops_at) {
            other.ends.unpack(node, &mut state);
            self.stop_at(&state, chance);
        }
        add_each(&mut self.counts, &other.counts);
        for (length, chance) in other.lengths {
            *self.lengths.entry(length).or_default() += chance;
        }
        self.positions += other.positions;
        self.is_timed |= other.is_timed;
        (self.ended, self.turns) = (self.ended + other.ended, self.turns + other.turns);
    }
}

impl<'a> Work<'a> {
    fn as_played(self) -> Matchup<'a> {
        Matchup { compiled: &self.unrolled.compiled, ..self.matchup }
    }

    pub fn explorer(self) -> Counting<'a> {
        let positions = Positions::new(self.as_played(), StateKeyMask::to_odds(self.as_played()));
        self.explorer_of(positions)
    }

    fn explorer_of(self, positions: Positions) -> Counting<'a> {
        let Self { unrolled, places, budget, watcher, .. } = self;
        let scorer = |is_in_leg| Scorer::new(places, Counted { amounts: Vec::new(), is_in_leg });
        let mut explorer = Explorer::new(unrolled.rankings(), positions, budget, watcher, scorer);
        explorer.counts = vec![0.0; places.len];
        explorer
    }

    /// Battles that begin in different orders, and keep them, never meet in a position. They are
    /// worked out apart, which takes less memory.
    pub fn fight(self, starts: &Spread) -> Result<Fought, Unfinished> {
        let keeps_its_order =
            !StateKeyMask::of(self.as_played()).initiative && !self.matchup.compiled.rerolls();
        let (mut by_order, mut state) = (IndexMap::<_, Vec<_>>::new(), State::default());
        for &start in &starts.chances {
            starts.positions.unpack(start.0, &mut state);
            let order = if keeps_its_order { state.order().list() } else { &[] };
            by_order.entry(order.to_vec()).or_default().push(start);
        }
        let parts: Vec<_> = by_order.into_values().collect();
        if let [only] = &parts[..] {
            return self.fight_from(&starts.positions, only);
        }
        self.fight_in_parts(&starts.positions, &parts)
    }

    /// As many at once as there are cores; and fewer, if one does not fit into its share of the memory.
    fn fight_in_parts(
        self,
        all: &Positions,
        parts: &[Vec<(Node, f64)>],
    ) -> Result<Fought, Unfinished> {
        let (mut fought, mut done) = (self.nothing_fought(all), 0);
        let mut at_once = rayon::current_num_threads().min(parts.len());
        while done < parts.len() {
            let watcher = &Silent(self.watcher);
            let each = Work { budget: self.budget.shared(parts.len(), at_once), watcher, ..self };
            let some =
                parts[done..].par_iter().take(at_once).map(|part| each.fight_from(all, part));
            for part in some.collect::<Vec<_>>() {
                if at_once > 1 && matches!(part, Err(Unfinished::Positions(_))) {
                    at_once = (at_once / 4).max(1);
                    break;
                }
                fought.add(part?);
                done += 1;
            }
            self.watcher.progress(done as u64, parts.len() as u64);
            if fought.ends.len() > self.budget.positions() {
                return Err(Unfinished::Positions(fought.positions));
            }
        }
        Ok(fought)
    }

    fn nothing_fought(self, like: &Positions) -> Fought {
        Fought {
            ends: like.like_these(),
            stops_at: Vec::new(),
            counts: vec![0.0; self.places.len],
            lengths: BTreeMap::new(),
            positions: 0,
            is_timed: false,
            ended: 0.0,
            turns: 0.0,
        }
    }

    fn fight_from(self, all: &Positions, starts: &[(Node, f64)]) -> Result<Fought, Unfinished> {
        let (mut explorer, mut state) = (self.explorer_of(all.like_these()), State::default());
        // The chain leaves off where little is left of 1.
        let share: f64 = starts.iter().map(|start| start.1).sum();
        explorer.steps.add_list(starts.iter().map(|&(node, chance)| {
            all.unpack(node, &mut state);
            (explorer.positions.enter(&state), chance / share)
        }));
        let (expected, turns) = explore(&mut explorer, self.matchup.turns_left())?;
        let (course, is_timed) = self.course_through(&explorer, turns)?;
        let mut fought = Fought {
            lengths: course.lengths.iter().map(|(turns, it)| (*turns, it * share)).collect(),
            positions: explorer.positions.len(),
            is_timed,
            ended: course.ended * share,
            turns: course.turns * share,
            ..self.nothing_fought(all)
        };
        for (node, at, amount) in expected {
            fought.counts[at as usize] +=
                share * course.turns_from[node as usize] * f64::from(amount);
        }
        for (node, chance) in (0..).zip(course.stops_at).filter(|it| it.1 > 0.0) {
            explorer.positions.unpack(node, &mut state);
            fought.stop_at(&state, chance * share);
        }
        Ok(fought)
    }

    /// Every position can come within so many `turns`. Returns whether the turn limit was heeded, too.
    fn course_through(self, explorer: &Counting, turns: u32) -> Result<(Course, bool), Unfinished> {
        let (chain, limit) = (Chain::new(&explorer.steps, self.watcher), self.matchup.turns_left());
        let endless = (self.matchup.is_untimed() && turns < limit).then(|| chain.endless_course());
        let is_far_off = |it: &Course| it.turns * FAR_OFF <= f64::from(limit) * it.ended;
        match endless.transpose()?.filter(is_far_off) {
            Some(course) if self.with_lengths => {
                Ok((Course { lengths: chain.lengths(), ..course }, false))
            }
            Some(course) => Ok((course, false)),
            None => Ok((chain.timed_course(limit)?, true)),
        }
    }
}

/// A count to expect of a position's turn: position, place, amount.
type Expected = (Node, u32, f32);

/// Finds every position that can come within so many turns. Returns in how many they all can.
fn explore(explorer: &mut Counting, limit: u32) -> Result<(Vec<Expected>, u32), Unfinished> {
    let mut expected = Vec::new();
    // Positions are met in the order of the first turn at which they can come.
    let (mut turn, mut first_of_next_turn) = (0, explorer.positions.len());
    while let Some(node) =
        Some(explorer.steps.lists() - 1).filter(|node| *node < explorer.positions.len())
    {
        if node == first_of_next_turn {
            (turn, first_of_next_turn) = (turn + 1, explorer.positions.len());
        }
        explorer.look_at(node);
        if explorer.here.outcome.is_some() || turn == limit {
            explorer.steps.close_list();
            continue;
        }
        explorer.branch((), |battle| {
            battle.play_turn();
            battle.prepare_turn();
        })?;
        for (at, sum) in explorer.counts.iter_mut().enumerate().filter(|(_, sum)| **sum != 0.0) {
            make_room(&mut expected, 1).push((node as Node, at as u32, std::mem::take(sum) as f32));
        }
        explorer.other_bytes = expected.capacity() * 12;
    }
    Ok((expected, turn))
}

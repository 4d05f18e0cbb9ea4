//! Odds by fighting the battle many times. Each run has its own seed, and the runs are cut into
//! the same pieces and summed in the same order on any number of threads.

use std::ops::Range;

use rayon::prelude::*;

use super::estimate::{Estimate, Z};
use super::odds::{DamageTotals, Endings, Method, Odds, add_each};
use super::{Matchup, Watcher};
use crate::battle::{Battle, State};
use crate::dice::{Seed, Seeded};
use crate::terms::{Outcome, TeamId};

const FIRST_WAVE: u64 = 1 << 10;
const LARGEST_WAVE: u64 = 1 << 21;
/// Turns and strikes between two looks at the watcher.
const WORK_BETWEEN_LOOKS: u64 = 1 << 10;
const PIECES: u64 = 64;
/// Of each team's wins, so many are kept to choose a typical one from.
const EXAMPLES: usize = 48;

#[derive(Clone, Copy, Debug)]
pub enum Effort {
    Runs(u64),
    /// Until every team's interval lies within so much of its estimate.
    Precision(f64),
}

pub fn odds(matchup: Matchup, seed: Seed, effort: Effort, watcher: &dyn Watcher) -> Odds {
    let mut sample = Sample::new(matchup, seed);
    loop {
        let wanted = match effort {
            Effort::Runs(runs) => runs,
            Effort::Precision(precision) => sample.runs_for(precision),
        };
        if sample.runs() >= wanted || watcher.has_had_enough() {
            return sample.odds();
        }
        // An early estimate of the runs needed is rough, so it is made again as they come in.
        let most = if let Effort::Runs(_) = effort {
            LARGEST_WAVE
        } else {
            (sample.runs() * 7).clamp(FIRST_WAVE, LARGEST_WAVE)
        };
        sample.extend((wanted - sample.runs()).min(most), wanted, watcher);
    }
}

/// So few runs that starting threads would take longer.
pub fn few(matchup: Matchup, seed: Seed, runs: u64, watcher: &dyn Watcher) -> Odds {
    let mut sample = Sample::new(matchup, seed);
    sample.fight(0..runs, watcher);
    sample.odds()
}

/// The first runs of a seed, summed.
pub struct Sample<'a> {
    matchup: Matchup<'a>,
    seed: Seed,
    endings: Endings,
    /// Dealt and taken.
    damage: Vec<[f64; 2]>,
    turns: f64,
    /// By `length_class`.
    lengths: Vec<f64>,
    wins: Vec<Wins>,
}

#[derive(Clone, Default)]
struct Wins {
    /// Turns and deaths, summed.
    sums: [f64; 2],
    examples: Vec<(Seed, [f64; 2])>,
}

/// Lengths up to 1,023 turns are told apart, longer ones to within 0.2%.
fn length_class(turns: u32) -> usize {
    let dropped = (turns | 1).ilog2().saturating_sub(9);
    (dropped as usize * 512) + (turns >> dropped) as usize
}

fn length_of(class: usize) -> u32 {
    let dropped = (class / 512).saturating_sub(1);
    ((class - dropped * 512) << dropped) as u32
}

impl<'a> Sample<'a> {
    pub fn new(matchup: Matchup<'a>, seed: Seed) -> Self {
        let tables = matchup.tables;
        let damage = vec![[0.0; 2]; tables.names.len()];
        let wins = vec![Wins::default(); tables.teams.len()];
        Self {
            matchup,
            seed,
            endings: Endings::new(tables),
            damage,
            turns: 0.0,
            lengths: Vec::new(),
            wins,
        }
    }

    pub fn runs(&self) -> u64 {
        self.endings.weight as u64
    }

    pub fn win(&self, team: TeamId) -> Estimate {
        Estimate::sampled(self.endings.wins[team.index()], self.endings.weight)
    }

    fn runs_for(&self, precision: f64) -> u64 {
        let needed = self.matchup.tables.team_ids().map(|team| self.win(team)).map(|win| {
            let usual = Z * Z * (win.value * (1.0 - win.value) / precision + 1.0) / precision;
            if win.margin() <= precision {
                0
            } else {
                (usual as u64).max(self.runs() + self.runs() / 64 + 64)
            }
        });
        needed.max().unwrap_or(0).max(FIRST_WAVE)
    }

    /// Adds the next runs. `wanted` is the total to show progress against.
    pub fn extend(&mut self, runs: u64, wanted: u64, watcher: &dyn Watcher) {
        let first = self.runs();
        let done = std::sync::atomic::AtomicU64::new(first);
        let pieces = (0..PIECES).into_par_iter().map(|piece| {
            let mut sample = Self::new(self.matchup, self.seed);
            if watcher.has_had_enough() {
                return sample;
            }
            sample
                .fight(first + runs * piece / PIECES..first + runs * (piece + 1) / PIECES, watcher);
            watcher.progress(
                done.fetch_add(sample.runs(), std::sync::atomic::Ordering::Relaxed) + sample.runs(),
                wanted,
            );
            sample
        });
        for piece in pieces.collect::<Vec<_>>() {
            self.merge(piece);
        }
    }

    fn fight(&mut self, runs: Range<u64>, watcher: &dyn Watcher) {
        let tables = self.matchup.tables;
        let damage = DamageTotals { totals: vec![[0; 2]; tables.names.len()], work: 0 };
        let mut battle = Battle::resume(tables, State::default(), Seeded::new(self.seed), damage);
        let (matchup, first_seed) = (self.matchup, self.seed.first_run());
        'runs: for run in
            runs.take_while(|run| !run.is_multiple_of(16) || !watcher.has_had_enough())
        {
            let seed = Seed(first_seed.0 + run);
            battle.chance = Seeded::new(seed);
            matchup.reset(&mut battle);
            while !battle.is_over() {
                battle.play_turn();
                if battle.subscriber.work > WORK_BETWEEN_LOOKS {
                    battle.subscriber.work = 0;
                    if !battle.is_over() && watcher.has_had_enough() {
                        break 'runs;
                    }
                }
            }
            self.add(seed, &battle.state);
        }
        // A battle that was broken off has left damage that belongs to no run; among many it is lost.
        if self.runs() > 0 {
            self.damage =
                battle.subscriber.totals.iter().map(|sums| sums.map(|sum| sum as f64)).collect();
        }
    }

    fn add(&mut self, seed: Seed, state: &State) {
        let deaths = self.endings.add(self.matchup.tables, state, 1.0);
        self.turns += f64::from(state.turn);
        let class = length_class(state.turn);
        if self.lengths.len() <= class {
            self.lengths.resize(class + 1, 0.0);
        }
        self.lengths[class] += 1.0;
        if let Some(Outcome::Won(team)) = state.outcome {
            let (wins, story) = (&mut self.wins[team.index()], [state.turn, deaths].map(f64::from));
            add_each(&mut wins.sums, &story);
            if wins.examples.len() < EXAMPLES {
                wins.examples.push((seed, story));
            }
        }
    }

    fn merge(&mut self, other: Self) {
        self.endings.merge(&other.endings);
        add_each(self.damage.as_flattened_mut(), other.damage.as_flattened());
        self.turns += other.turns;
        self.lengths.resize(self.lengths.len().max(other.lengths.len()), 0.0);
        add_each(&mut self.lengths, &other.lengths);
        for (wins, more) in self.wins.iter_mut().zip(other.wins) {
            add_each(&mut wins.sums, &more.sums);
            wins.examples.extend(more.examples.into_iter().take(EXAMPLES - wins.examples.len()));
        }
    }

    pub fn odds(&self) -> Odds {
        let runs = self.endings.weight;
        let mut odds = self.endings.odds(Method::Sampled { runs: self.runs() }, &self.damage);
        odds.mean_turns = (runs > 0.0).then(|| self.turns / runs);
        let lengths = self.lengths.iter().enumerate().filter(|(_, times)| **times > 0.0);
        odds.lengths = lengths.map(|(class, times)| (length_of(class), times / runs)).collect();
        for ((team, wins), times) in odds.teams.iter_mut().zip(&self.wins).zip(&self.endings.wins) {
            let [turns, deaths] = wins.sums.map(|sum| sum / times);
            let oddness = |story: &[f64; 2]| {
                (story[0] - turns).abs() / turns.max(1.0) * 4.0 + (story[1] - deaths).abs()
            };
            team.typical_win = wins
                .examples
                .iter()
                .min_by(|a, b| oddness(&a.1).total_cmp(&oddness(&b.1)))
                .map(|example| example.0);
        }
        odds
    }
}

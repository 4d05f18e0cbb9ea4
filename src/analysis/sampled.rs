//! Odds by fighting the battle many times. Each run has its own seed, and the runs are cut into
//! the same pieces and summed in the same order on any number of threads.

use std::ops::Range;

use rayon::prelude::*;

use super::estimate::{Estimate, Z};
use super::ledger::Ledger;
use super::odds::{DamageTotals, Method, Odds, add_each};
use super::series::{Cast, Stock};
use super::{Matchup, Watcher};
use crate::battle::{Battle, State, Tables};
use crate::dice::{Seed, Seeded};
use crate::terms::Outcome;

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
    let cast = Cast::of(matchup);
    let mut sample = Sample::new(matchup, &cast, seed);
    loop {
        let wanted = match effort {
            Effort::Runs(runs) => runs,
            Effort::Precision(precision) => sample.runs_for(precision),
        };
        if sample.runs >= wanted || watcher.has_had_enough() {
            return sample.odds();
        }
        // An early estimate of the runs needed is rough, so it is made again as they come in.
        let most = if let Effort::Runs(_) = effort {
            LARGEST_WAVE
        } else {
            (sample.runs * 7).clamp(FIRST_WAVE, LARGEST_WAVE)
        };
        sample.extend((wanted - sample.runs).min(most), wanted, watcher);
    }
}

/// So few runs that starting threads would take longer.
pub fn few(matchup: Matchup, seed: Seed, runs: u64, watcher: &dyn Watcher) -> Odds {
    let cast = Cast::of(matchup);
    let mut sample = Sample::new(matchup, &cast, seed);
    sample.fight(0..runs, watcher);
    sample.odds()
}

/// The first runs of a seed, summed.
struct Sample<'a> {
    matchup: Matchup<'a>,
    cast: &'a Cast,
    seed: Seed,
    runs: u64,
    ledger: Ledger,
    turns: f64,
    /// By `length_class`.
    lengths: Vec<f64>,
    wins: Vec<Wins>,
}

type Sampled<'a> = Battle<'a, Seeded, DamageTotals>;

#[derive(Clone, Default)]
struct Wins {
    times: f64,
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
    fn new(matchup: Matchup<'a>, cast: &'a Cast, seed: Seed) -> Self {
        Self {
            matchup,
            cast,
            seed,
            runs: 0,
            ledger: Ledger::new(matchup),
            turns: 0.0,
            lengths: Vec::new(),
            wins: vec![Wins::default(); cast.teams.len()],
        }
    }

    fn runs_for(&self, precision: f64) -> u64 {
        let wins = self.wins.iter().map(|wins| Estimate::sampled(wins.times, self.runs as f64));
        let needed = wins.map(|win| {
            let usual = Z * Z * (win.value * (1.0 - win.value) / precision + 1.0) / precision;
            if win.margin() <= precision {
                0
            } else {
                (usual as u64).max(self.runs + self.runs / 64 + 64)
            }
        });
        needed.max().unwrap_or(0).max(FIRST_WAVE)
    }

    /// Adds the next runs. `wanted` is the total to show progress against.
    fn extend(&mut self, runs: u64, wanted: u64, watcher: &dyn Watcher) {
        let first = self.runs;
        let done = std::sync::atomic::AtomicU64::new(first);
        let pieces = (0..PIECES).into_par_iter().map(|piece| {
            let mut sample = Self::new(self.matchup, self.cast, self.seed);
            if watcher.has_had_enough() {
                return sample;
            }
            sample
                .fight(first + runs * piece / PIECES..first + runs * (piece + 1) / PIECES, watcher);
            watcher.progress(
                done.fetch_add(sample.runs, std::sync::atomic::Ordering::Relaxed) + sample.runs,
                wanted,
            );
            sample
        });
        for piece in pieces.collect::<Vec<_>>() {
            self.merge(piece);
        }
    }

    fn fight(&mut self, runs: Range<u64>, watcher: &dyn Watcher) {
        let battle = |tables: &'a Tables| {
            let damage = DamageTotals { totals: vec![[0; 2]; tables.names.len()], work: 0 };
            Battle::resume(tables, State::default(), Seeded::new(self.seed), damage)
        };
        let mut battles: Vec<_> = self.matchup.fights().map(battle).collect();
        let first_seed = self.seed.first_run();
        for run in runs.take_while(|run| !run.is_multiple_of(16) || !watcher.has_had_enough()) {
            let seed = Seed(first_seed.0 + run);
            let Some(last) = self.run(&mut battles, seed, watcher) else { break };
            self.add(seed, &battles[..=last]);
        }
        // A battle that was broken off has left damage that belongs to no run; among many it is lost.
        if self.runs > 0 {
            for (page, battle) in self.ledger.fights.iter_mut().zip(&battles) {
                let totals = battle.subscriber.totals.iter();
                page.damage = totals.map(|sums| sums.map(|sum| sum as f64)).collect();
            }
        }
    }

    /// Returns the place of the last fight that was fought, unless the watcher broke it off.
    fn run(&mut self, battles: &mut [Sampled], seed: Seed, watcher: &dyn Watcher) -> Option<usize> {
        let (matchup, first) = (self.matchup, &mut battles[0]);
        first.chance = Seeded::new(seed);
        matchup.set_out(first);
        self.ledger.fights[0].enter(Stock::of(first.view()).as_ref(), 1.0);
        matchup.open(first);
        let mut at = 0;
        loop {
            play_out(&mut battles[at], watcher)?;
            if !matchup.leads_on(at, &battles[at].state) {
                return Some(at);
            }
            let (pause, [last, next, ..]) = (&matchup.ahead[at].pause, &mut battles[at..]) else {
                return Some(at);
            };
            at += 1;
            next.chance.clone_from(&last.chance);
            next.arrive(pause, last.view());
            self.ledger.fights[at].enter(Stock::of(next.view()).as_ref(), 1.0);
            next.meet(pause);
        }
    }

    fn add(&mut self, seed: Seed, fought: &[Sampled]) {
        let (last, mut turns, mut deaths) = (fought.len() - 1, 0u32, 0);
        let past = usize::from(self.matchup.is_at_a_pause());
        for (at, battle) in fought.iter().enumerate().skip(past) {
            let (page, view) = (&mut self.ledger.fights[at], battle.view());
            deaths = page.leave(view, at < last, 1.0);
            page.turns += f64::from(view.state.turn);
            turns = turns.saturating_add(view.state.turn);
        }
        (self.runs, self.turns) = (self.runs + 1, self.turns + f64::from(turns));
        let class = length_class(turns);
        if self.lengths.len() <= class {
            self.lengths.resize(class + 1, 0.0);
        }
        self.lengths[class] += 1.0;
        if let Some(Outcome::Won(team)) = fought[last].state.outcome {
            let wins = &mut self.wins[self.cast.teams_of[last][team.index()]];
            let story = [turns, deaths].map(f64::from);
            wins.times += 1.0;
            add_each(&mut wins.sums, &story);
            if wins.examples.len() < EXAMPLES {
                wins.examples.push((seed, story));
            }
        }
    }

    fn merge(&mut self, other: Self) {
        self.ledger.merge(&other.ledger);
        self.runs += other.runs;
        self.turns += other.turns;
        self.lengths.resize(self.lengths.len().max(other.lengths.len()), 0.0);
        add_each(&mut self.lengths, &other.lengths);
        for (wins, more) in self.wins.iter_mut().zip(other.wins) {
            wins.times += more.times;
            add_each(&mut wins.sums, &more.sums);
            wins.examples.extend(more.examples.into_iter().take(EXAMPLES - wins.examples.len()));
        }
    }

    fn odds(&self) -> Odds {
        let runs = self.runs as f64;
        let mut odds = self.ledger.odds(self.matchup, Method::Sampled { runs: self.runs });
        odds.mean_turns = (runs > 0.0).then(|| self.turns / runs);
        let lengths = self.lengths.iter().enumerate().filter(|(_, times)| **times > 0.0);
        odds.lengths = lengths.map(|(class, times)| (length_of(class), times / runs)).collect();
        for (team, wins) in odds.teams.iter_mut().zip(&self.wins) {
            let [turns, deaths] = wins.sums.map(|sum| sum / wins.times);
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

/// `None` if the watcher breaks it off.
#[inline(always)]
fn play_out(battle: &mut Sampled, watcher: &dyn Watcher) -> Option<()> {
    while !battle.is_over() {
        battle.play_turn();
        if battle.subscriber.work > WORK_BETWEEN_LOOKS {
            battle.subscriber.work = 0;
            if !battle.is_over() && watcher.has_had_enough() {
                return None;
            }
        }
    }
    Some(())
}

//! Monte Carlo odds. Each run has its own seed, and the runs are split into the same chunks and
//! summed in the same order on any number of threads, so the result is reproducible.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::accumulator::Accumulator;
use super::action_stats::{StatCollector, StatLayout, Totals};
use super::estimate::{Estimate, Z_95, add_each};
use super::live_wins::LiveWins;
use super::odds::{Method, Odds};
use super::series::{Reserves, Roster};
use super::turn_seeder::TurnSeeder;
use super::{Matchup, Watcher};
use crate::battle::{Battle, CompiledScenario, State};
use crate::dice::{Seed, SeededRng};
use crate::terms::Outcome;

const MIN_BATCH: u64 = 1 << 10;
const MAX_BATCH: u64 = 1 << 21;
const CHUNKS_PER_BATCH: u64 = 64;
/// The turns and strikes between two checks for cancellation.
const WORK_PER_CHECK: u64 = 1 << 10;
const RUNS_PER_LIVE_UPDATE: u64 = 1 << 10;
/// The number of each team's wins from which a typical one is chosen.
const MAX_EXAMPLES: usize = 48;

#[derive(Clone, Copy, Debug)]
pub enum SampleSize {
    Runs(u64),
    /// Sample until the margin of every team's chance is at most this.
    Precision(f64),
}

#[derive(Clone, Copy, Debug)]
pub enum SeedMode {
    /// Each run is the battle that `simulate` plays for some seed.
    PerBattle(Seed),
    /// The dice are seeded again for each turn, so that similar variants roll alike.
    PerTurn(Seed),
}

pub fn odds(matchup: Matchup, seed: Seed, size: SampleSize, watcher: &dyn Watcher) -> Odds {
    Sampler::new(matchup, SeedMode::PerBattle(seed), watcher).sample(size)
}

/// For so few runs that starting threads would take longer.
pub fn odds_single_threaded(
    matchup: Matchup,
    seed: Seed,
    runs: u64,
    watcher: &dyn Watcher,
) -> Odds {
    Sampler::new(matchup, SeedMode::PerBattle(seed), watcher).sample_range(0..runs)
}

/// Runs the battles of one matchup, and holds what they all share.
pub struct Sampler<'a> {
    matchup: Matchup<'a>,
    roster: Roster,
    layouts: Vec<StatLayout<'a>>,
    /// One for each fight.
    optimized: Vec<CompiledScenario>,
    seeds: SeedMode,
    watcher: &'a dyn Watcher,
    pub live_wins: Option<&'a LiveWins>,
}

impl<'a> Sampler<'a> {
    pub fn new(matchup: Matchup<'a>, seeds: SeedMode, watcher: &'a dyn Watcher) -> Self {
        let layouts = matchup.fights().map(StatLayout::new).collect();
        let (roster, optimized) = (Roster::new(matchup), matchup.optimized());
        Self { matchup, roster, layouts, optimized, seeds, watcher, live_wins: None }
    }

    /// Samples on all threads.
    pub fn sample(&self, size: SampleSize) -> Odds {
        let mut sample = Sample::new(self);
        loop {
            let (wanted, max_batch) = match size {
                SampleSize::Runs(runs) => (runs, MAX_BATCH),
                // An early estimate of the runs needed is rough, so it is revised between batches.
                SampleSize::Precision(precision) => {
                    (sample.runs_needed(precision), (sample.runs * 7).clamp(MIN_BATCH, MAX_BATCH))
                }
            };
            if sample.runs >= wanted || self.watcher.is_cancelled() {
                return sample.odds();
            }
            let is_guess = sample.runs == 0 && matches!(size, SampleSize::Precision(_));
            let total = if is_guess { u64::MAX } else { wanted };
            let done = AtomicU64::new(sample.runs);
            let on_chunk =
                |runs| self.watcher.progress(done.fetch_add(runs, Ordering::Relaxed) + runs, total);
            let batch = sample.runs..wanted.min(sample.runs + max_batch);
            sample.merge(self.run_chunks(batch, CHUNKS_PER_BATCH, &on_chunk));
        }
    }

    /// Samples the runs with these numbers on the current thread.
    pub fn sample_range(&self, runs: Range<u64>) -> Odds {
        self.run_chunks(runs, 1, &|_| {}).odds()
    }

    /// `on_chunk` is given the number of runs in each finished chunk.
    fn run_chunks(
        &self,
        runs: Range<u64>,
        chunks: u64,
        on_chunk: &(dyn Fn(u64) + Sync),
    ) -> Sample<'_> {
        if chunks == 1 || self.watcher.is_cancelled() {
            let mut sample = Sample::new(self);
            sample.run_all(runs);
            on_chunk(sample.runs);
            return sample;
        }
        let middle = runs.start.midpoint(runs.end);
        let (mut first, second) = rayon::join(
            || self.run_chunks(runs.start..middle, chunks / 2, on_chunk),
            || self.run_chunks(middle..runs.end, chunks / 2, on_chunk),
        );
        first.merge(second);
        first
    }
}

/// One team's wins.
#[derive(Clone, Default)]
struct Wins {
    count: f64,
    /// Total turns and total deaths.
    sums: [f64; 2],
    /// Seeds, each with the turns and deaths of its battle.
    examples: Vec<(Seed, [f64; 2])>,
}

impl Wins {
    fn typical(&self) -> Option<Seed> {
        let [turns, deaths] = self.sums.map(|sum| sum / self.count);
        let distance =
            |it: [f64; 2]| (it[0] - turns).abs() / turns.max(1.0) * 4.0 + (it[1] - deaths).abs();
        Some(self.examples.iter().min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)))?.0)
    }
}

/// Counts battle lengths. Those up to 1,023 have a bucket each; longer buckets are 0.2% wide.
#[derive(Default)]
struct Histogram(Vec<f64>);

impl Histogram {
    fn add(&mut self, length: u32) {
        let shift = (length | 1).ilog2().saturating_sub(9);
        let bucket = (shift as usize * 512) + (length >> shift) as usize;
        if self.0.len() <= bucket {
            self.0.resize(bucket + 1, 0.0);
        }
        self.0[bucket] += 1.0;
    }

    fn merge(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0.0);
        add_each(&mut self.0, &other.0);
    }

    fn frequencies(&self, runs: f64) -> Vec<(u32, f64)> {
        let length = |bucket: usize| {
            let shift = (bucket / 512).saturating_sub(1);
            ((bucket - shift * 512) << shift) as u32
        };
        let seen = self.0.iter().enumerate().filter(|(_, count)| **count > 0.0);
        seen.map(|(bucket, count)| (length(bucket), count / runs)).collect()
    }
}

/// The sums over some runs.
struct Sample<'a> {
    sampler: &'a Sampler<'a>,
    runs: u64,
    sums: Accumulator,
    turns: f64,
    turn_histogram: Histogram,
    round_histogram: Histogram,
    wins: Vec<Wins>,
}

impl<'a> Sample<'a> {
    fn new(sampler: &'a Sampler) -> Self {
        Self {
            sampler,
            runs: 0,
            sums: Accumulator::new(&sampler.layouts),
            turns: 0.0,
            turn_histogram: Histogram::default(),
            round_histogram: Histogram::default(),
            wins: vec![Wins::default(); sampler.roster.teams.len()],
        }
    }

    fn runs_needed(&self, precision: f64) -> u64 {
        let wins = self.wins.iter().map(|wins| Estimate::sampled(wins.count, self.runs as f64));
        let needed = wins.filter(|win| win.margin() > precision).map(|win| {
            let runs = Z_95 * Z_95 * (win.value * (1.0 - win.value) / precision + 1.0) / precision;
            (runs as u64).max(self.runs + self.runs / 64 + 64)
        });
        needed.fold(MIN_BATCH, u64::max)
    }

    fn run_all(&mut self, runs: Range<u64>) {
        let Sampler { layouts, optimized, seeds, watcher, .. } = self.sampler;
        let (SeedMode::PerBattle(seed) | SeedMode::PerTurn(seed)) = *seeds;
        let runner = |(index, layout): (usize, &'a StatLayout)| {
            let compiled = &optimized[index];
            let collector = StatCollector::new(layout, Totals::new(layout));
            let battle =
                Battle::resume(compiled, State::default(), SeededRng::new(seed), collector);
            let seeder =
                matches!(seeds, SeedMode::PerTurn(_)).then(|| TurnSeeder::new(layout.compiled));
            FightRunner { battle, seeder }
        };
        let mut fights: Vec<_> = layouts.iter().enumerate().map(runner).collect();
        let (first_seed, mut published) = (seed.first_run(), (0, 0.0));
        for run in runs.take_while(|run| !run.is_multiple_of(16) || !watcher.is_cancelled()) {
            let seed = Seed(first_seed.0 + run);
            let Some(last) = self.run(&mut fights, seed) else { break };
            self.record(seed, &fights[..=last]);
            // Update often at first, as a single battle may be slow.
            if self.runs.is_power_of_two() || self.runs.is_multiple_of(RUNS_PER_LIVE_UPDATE) {
                self.publish_wins(&mut published);
            }
        }
        self.publish_wins(&mut published);
        // A cancelled run leaves partial stats behind, which are negligible beside finished runs.
        if self.runs > 0 {
            for (sums, fight) in self.sums.fights.iter_mut().zip(fights) {
                sums.stats = fight.battle.subscriber.sink.into_vec();
            }
        }
    }

    /// Adds the runs and wins beyond those already `published` to the live count.
    fn publish_wins(&self, published: &mut (u64, f64)) {
        if let Some(live) = self.sampler.live_wins {
            let now = (self.runs, self.wins[live.team.index()].count);
            live.add(now.0 - published.0, now.1 - published.1);
            *published = now;
        }
    }

    /// Returns the index of the last fight that was reached, or `None` if cancelled.
    fn run(&mut self, fights: &mut [FightRunner], seed: Seed) -> Option<usize> {
        let (matchup, first) = (self.sampler.matchup, &mut fights[0].battle);
        first.chance = SeededRng::new(seed);
        matchup.load_state(first);
        self.sums.fights[0].add_entry(Reserves::from_view(first.view()).as_ref(), 1.0);
        matchup.start_if_new(first);
        let mut index = 0;
        loop {
            self.sums.fights[index].add_start(&fights[index].battle.state, 1.0);
            fights[index].play_to_end(seed, index, self.sampler.watcher)?;
            if !matchup.continues_after(index, &fights[index].battle.state) {
                return Some(index);
            }
            let [previous, next, ..] = &mut fights[index..] else { return Some(index) };
            let (previous, next) = (&previous.battle, &mut next.battle);
            let pause = &matchup.later_fights[index].pause;
            index += 1;
            next.chance.clone_from(&previous.chance);
            next.enter_from(pause, previous.view());
            self.sums.fights[index].add_entry(Reserves::from_view(next.view()).as_ref(), 1.0);
            next.begin_next_fight(pause);
        }
    }

    fn record(&mut self, seed: Seed, fights: &[FightRunner]) {
        let last = fights.len() - 1;
        let (mut turns, mut rounds, mut deaths) = (0u32, 0u32, 0);
        let already_won = usize::from(self.sampler.matchup.is_between_fights());
        for (index, fight) in fights.iter().enumerate().skip(already_won) {
            let (sums, view) = (&mut self.sums.fights[index], fight.battle.view());
            deaths = sums.add_ending(view, index < last, 1.0);
            sums.turns += f64::from(view.state.turn);
            turns = turns.saturating_add(view.state.turn);
            rounds = rounds.saturating_add(view.state.order().round);
        }
        self.runs += 1;
        self.turns += f64::from(turns);
        self.turn_histogram.add(turns);
        self.round_histogram.add(rounds);
        if let Some(Outcome::Won(team)) = fights[last].battle.state.outcome {
            let wins = &mut self.wins[self.sampler.roster.team_indexes[last][team.index()]];
            let summary = [turns, deaths].map(f64::from);
            wins.count += 1.0;
            add_each(&mut wins.sums, &summary);
            if wins.examples.len() < MAX_EXAMPLES {
                wins.examples.push((seed, summary));
            }
        }
    }

    fn merge(&mut self, other: Self) {
        self.sums.merge(&other.sums);
        self.runs += other.runs;
        self.turns += other.turns;
        self.turn_histogram.merge(&other.turn_histogram);
        self.round_histogram.merge(&other.round_histogram);
        for (wins, more) in self.wins.iter_mut().zip(other.wins) {
            wins.count += more.count;
            add_each(&mut wins.sums, &more.sums);
            wins.examples.extend(more.examples);
            wins.examples.truncate(MAX_EXAMPLES);
        }
    }

    fn odds(&self) -> Odds {
        let runs = self.runs as f64;
        let Sampler { matchup, layouts, .. } = self.sampler;
        let mut odds = self.sums.odds(*matchup, layouts, Method::Sampled { runs: self.runs });
        odds.mean_turns = (runs > 0.0).then(|| self.turns / runs);
        odds.turn_histogram = self.turn_histogram.frequencies(runs);
        if odds.mean_rounds.is_some() {
            odds.round_histogram = self.round_histogram.frequencies(runs);
        }
        for (team, wins) in odds.teams.iter_mut().zip(&self.wins) {
            team.typical_win = wins.typical();
        }
        odds
    }
}

/// Plays one fight of the matchup, and is reused for every run.
struct FightRunner<'a> {
    battle: Battle<'a, SeededRng, StatCollector<'a, Totals>>,
    seeder: Option<TurnSeeder>,
}

impl FightRunner<'_> {
    /// `index` is that of this fight in the series. Returns `None` if cancelled.
    fn play_to_end(&mut self, seed: Seed, index: usize, watcher: &dyn Watcher) -> Option<()> {
        let Self { battle, seeder } = self;
        if let Some(seeder) = seeder {
            seeder.reset(seed.derive(index as u64));
        }
        battle.subscriber.work = 0;
        while !battle.is_over() {
            if battle.subscriber.work >= WORK_PER_CHECK {
                battle.subscriber.work = 0;
                if watcher.is_cancelled() {
                    return None;
                }
            }
            match seeder {
                Some(seeder) => seeder.play_turn(battle),
                None => battle.play_turn(),
            }
        }
        Some(())
    }
}

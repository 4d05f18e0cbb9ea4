//! Odds by fighting the battle many times. Each run has its own seed, and the runs are cut into
//! the same pieces and summed in the same order on any number of threads.

use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

use super::dealer::Dealer;
use super::deeds::{Places, Scorer, Totals};
use super::estimate::{Estimate, Z};
use super::ledger::Ledger;
use super::odds::{Method, Odds, add_each};
use super::series::{Cast, Stock};
use super::so_far::SoFar;
use super::{Matchup, Watcher};
use crate::battle::compiled::Trimmed;
use crate::battle::{Battle, State};
use crate::dice::{Seed, Seeded};
use crate::terms::Outcome;

const FIRST_WAVE: u64 = 1 << 10;
const LARGEST_WAVE: u64 = 1 << 21;
/// Turns and strikes between two looks at the watcher.
const WORK_BETWEEN_LOOKS: u64 = 1 << 10;
const RUNS_BETWEEN_SHOWINGS: u64 = 1 << 10;
const PIECES: u64 = 64;
/// Of each team's wins, so many are kept to choose a typical one from.
const EXAMPLES: usize = 48;

#[derive(Clone, Copy, Debug)]
pub enum Effort {
    Runs(u64),
    /// Until every team's interval lies within so much of its estimate.
    Precision(f64),
}

/// The dice of a sample's battles.
#[derive(Clone, Copy, Debug)]
pub enum Seeds {
    /// Each is the battle that `simulate` tells for some seed.
    Whole(Seed),
    /// As a `Dealer` deals them.
    ByTurn(Seed),
}

pub fn odds(matchup: Matchup, seed: Seed, effort: Effort, watcher: &dyn Watcher) -> Odds {
    odds_in(Arena::new(matchup, Seeds::Whole(seed), watcher), effort)
}

/// The same, and `so_far` follows it.
pub fn odds_in_view(
    matchup: Matchup,
    seed: Seed,
    effort: Effort,
    watcher: &dyn Watcher,
    so_far: &SoFar,
) -> Odds {
    let arena = Arena::new(matchup, Seeds::Whole(seed), watcher);
    odds_in(Arena { so_far: Some(so_far), ..arena }, effort)
}

fn odds_in(arena: Arena, effort: Effort) -> Odds {
    let watcher = arena.watcher;
    let mut sample = Sample::new(&arena);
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
        let (done, runs) = (AtomicU64::new(sample.runs), (wanted - sample.runs).min(most));
        let is_a_guess = sample.runs == 0 && matches!(effort, Effort::Precision(_));
        let of = if is_a_guess { u64::MAX } else { wanted };
        let tell = |runs| watcher.progress(done.fetch_add(runs, Ordering::Relaxed) + runs, of);
        sample.merge(arena.in_pieces(sample.runs..sample.runs + runs, PIECES, &tell));
    }
}

/// So few runs that starting threads would take longer.
pub fn few(matchup: Matchup, seed: Seed, runs: u64, watcher: &dyn Watcher) -> Odds {
    Arena::new(matchup, Seeds::Whole(seed), watcher).odds_of(0..runs)
}

/// What all the runs of a matchup share.
pub(super) struct Arena<'a> {
    matchup: Matchup<'a>,
    cast: Cast,
    places: Vec<Places<'a>>,
    /// For each fight, unless the battle has begun.
    trimmed: Vec<Trimmed>,
    seeds: Seeds,
    watcher: &'a dyn Watcher,
    so_far: Option<&'a SoFar>,
}

impl<'a> Arena<'a> {
    pub fn new(matchup: Matchup<'a>, seeds: Seeds, watcher: &'a dyn Watcher) -> Self {
        let places = matchup.fights().map(Places::of).collect();
        let (cast, trimmed) = (Cast::of(matchup), matchup.trimmed());
        Self { matchup, cast, places, trimmed, seeds, watcher, so_far: None }
    }

    #[cfg(test)]
    pub fn untrimmed(self) -> Self {
        Self { trimmed: Vec::new(), ..self }
    }

    /// On this thread.
    pub fn odds_of(&self, runs: Range<u64>) -> Odds {
        self.in_pieces(runs, 1, &|_| {}).odds()
    }

    /// `tell` hears how many runs each piece had.
    fn in_pieces(&self, runs: Range<u64>, pieces: u64, tell: &(dyn Fn(u64) + Sync)) -> Sample<'_> {
        if pieces == 1 || self.watcher.has_had_enough() {
            let mut sample = Sample::new(self);
            sample.fight(runs);
            tell(sample.runs);
            return sample;
        }
        let (middle, half) = (runs.start.midpoint(runs.end), pieces / 2);
        let (mut first, second) = rayon::join(
            || self.in_pieces(runs.start..middle, half, tell),
            || self.in_pieces(middle..runs.end, half, tell),
        );
        first.merge(second);
        first
    }
}

/// Some runs, summed.
struct Sample<'a> {
    arena: &'a Arena<'a>,
    runs: u64,
    ledger: Ledger,
    turns: f64,
    /// In turns and in rounds.
    lengths: [Lengths; 2],
    wins: Vec<Wins>,
}

type Scored<'a> = Battle<'a, Seeded, Scorer<'a, Totals>>;

/// One fight of the matchup, used again for every run.
struct Bout<'a> {
    battle: Scored<'a>,
    dealer: Option<Dealer>,
}

#[derive(Clone, Default)]
struct Wins {
    times: f64,
    /// Turns and deaths, summed.
    sums: [f64; 2],
    examples: Vec<(Seed, [f64; 2])>,
}

/// How often each came. Those up to 1,023 are told apart, longer ones to within 0.2%.
#[derive(Default)]
struct Lengths(Vec<f64>);

impl Lengths {
    fn add(&mut self, length: u32) {
        let dropped = (length | 1).ilog2().saturating_sub(9);
        let class = (dropped as usize * 512) + (length >> dropped) as usize;
        if self.0.len() <= class {
            self.0.resize(class + 1, 0.0);
        }
        self.0[class] += 1.0;
    }

    fn merge(&mut self, other: &Self) {
        self.0.resize(self.0.len().max(other.0.len()), 0.0);
        add_each(&mut self.0, &other.0);
    }

    fn shares(&self, runs: f64) -> Vec<(u32, f64)> {
        let length = |class: usize| {
            let dropped = (class / 512).saturating_sub(1);
            ((class - dropped * 512) << dropped) as u32
        };
        let seen = self.0.iter().enumerate().filter(|(_, times)| **times > 0.0);
        seen.map(|(class, times)| (length(class), times / runs)).collect()
    }
}

impl<'a> Sample<'a> {
    fn new(arena: &'a Arena) -> Self {
        Self {
            arena,
            runs: 0,
            ledger: Ledger::new(&arena.places),
            turns: 0.0,
            lengths: Default::default(),
            wins: vec![Wins::default(); arena.cast.teams.len()],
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

    fn fight(&mut self, runs: Range<u64>) {
        let Arena { places, trimmed, seeds, watcher, .. } = self.arena;
        let (Seeds::Whole(seed) | Seeds::ByTurn(seed)) = *seeds;
        let bout = |(at, places): (usize, &'a Places)| {
            let compiled = trimmed.get(at).map_or(places.compiled, |it| &it.compiled);
            let scorer = Scorer::new(places, Totals::new(places));
            let battle = Battle::resume(compiled, State::default(), Seeded::new(seed), scorer);
            let dealer = matches!(seeds, Seeds::ByTurn(_)).then(|| Dealer::new(places.compiled));
            Bout { battle, dealer }
        };
        let (mut bouts, first_seed) =
            (Vec::from_iter(places.iter().enumerate().map(bout)), seed.first_run());
        let mut shown = (0, 0.0);
        for run in runs.take_while(|run| !run.is_multiple_of(16) || !watcher.has_had_enough()) {
            let seed = Seed(first_seed.0 + run);
            let Some(last) = self.run(&mut bouts, seed) else { break };
            self.add(seed, &bouts[..=last]);
            // Often at first, as a single battle may be slow.
            if self.runs.is_power_of_two() || self.runs.is_multiple_of(RUNS_BETWEEN_SHOWINGS) {
                self.show(&mut shown);
            }
        }
        self.show(&mut shown);
        // A battle that was broken off has left counts that belong to no run; among many they are lost.
        if self.runs > 0 {
            for (page, bout) in self.ledger.fights.iter_mut().zip(bouts) {
                page.counts = bout.battle.subscriber.sums.by_place();
            }
        }
    }

    /// What has come since those runs and wins were `shown`.
    fn show(&self, shown: &mut (u64, f64)) {
        if let Some(so_far) = self.arena.so_far {
            let now = (self.runs, self.wins[so_far.team.index()].times);
            so_far.add(now.0 - shown.0, now.1 - shown.1);
            *shown = now;
        }
    }

    /// Returns the place of the last fight that was fought, unless the watcher broke it off.
    fn run(&mut self, bouts: &mut [Bout], seed: Seed) -> Option<usize> {
        let (matchup, first) = (self.arena.matchup, &mut bouts[0].battle);
        first.chance = Seeded::new(seed);
        matchup.set_out(first);
        self.ledger.fights[0].enter(Stock::of(first.view()).as_ref(), 1.0);
        matchup.open(first);
        let mut at = 0;
        loop {
            self.ledger.fights[at].begin(&bouts[at].battle.state, 1.0);
            bouts[at].play_out(seed, at, self.arena.watcher)?;
            if !matchup.leads_on(at, &bouts[at].battle.state) {
                return Some(at);
            }
            let (pause, [last, next, ..]) = (&matchup.ahead[at].pause, &mut bouts[at..]) else {
                return Some(at);
            };
            let (last, next) = (&last.battle, &mut next.battle);
            at += 1;
            next.chance.clone_from(&last.chance);
            next.arrive(pause, last.view());
            self.ledger.fights[at].enter(Stock::of(next.view()).as_ref(), 1.0);
            next.meet(pause);
        }
    }

    fn add(&mut self, seed: Seed, fought: &[Bout]) {
        let (last, mut turns, mut rounds, mut deaths) = (fought.len() - 1, 0u32, 0u32, 0);
        let past = usize::from(self.arena.matchup.is_at_a_pause());
        for (at, bout) in fought.iter().enumerate().skip(past) {
            let (page, view) = (&mut self.ledger.fights[at], bout.battle.view());
            deaths = page.leave(view, at < last, 1.0);
            page.turns += f64::from(view.state.turn);
            turns = turns.saturating_add(view.state.turn);
            rounds = rounds.saturating_add(view.state.order().round);
        }
        (self.runs, self.turns) = (self.runs + 1, self.turns + f64::from(turns));
        self.lengths[0].add(turns);
        self.lengths[1].add(rounds);
        if let Some(Outcome::Won(team)) = fought[last].battle.state.outcome {
            let wins = &mut self.wins[self.arena.cast.teams_of[last][team.index()]];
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
        self.lengths.iter_mut().zip(&other.lengths).for_each(|(own, more)| own.merge(more));
        for (wins, more) in self.wins.iter_mut().zip(other.wins) {
            wins.times += more.times;
            add_each(&mut wins.sums, &more.sums);
            wins.examples.extend(more.examples.into_iter().take(EXAMPLES - wins.examples.len()));
        }
    }

    fn odds(&self) -> Odds {
        let runs = self.runs as f64;
        let Arena { matchup, places, .. } = self.arena;
        let mut odds = self.ledger.odds(*matchup, places, Method::Sampled { runs: self.runs });
        odds.mean_turns = (runs > 0.0).then(|| self.turns / runs);
        odds.lengths = self.lengths[0].shares(runs);
        odds.rounds = odds.mean_rounds.map_or(Vec::new(), |_| self.lengths[1].shares(runs));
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

impl Bout<'_> {
    /// It is the fight at this place in a run. `None` if the watcher breaks it off.
    fn play_out(&mut self, run: Seed, at: usize, watcher: &dyn Watcher) -> Option<()> {
        let Self { battle, dealer } = self;
        dealer.iter_mut().for_each(|dealer| dealer.shuffle(run.and(at as u64)));
        loop {
            match dealer {
                Some(dealer) => play_a_while(battle, |battle| dealer.play_turn(battle)),
                None => play_a_while(battle, Battle::play_turn),
            }
            if battle.is_over() {
                return Some(());
            } else if watcher.has_had_enough() {
                return None;
            }
        }
    }
}

#[inline(never)]
fn play_a_while<'a>(battle: &mut Scored<'a>, mut play_turn: impl FnMut(&mut Scored<'a>)) {
    battle.subscriber.work = 0;
    while !battle.is_over() && battle.subscriber.work < WORK_BETWEEN_LOOKS {
        play_turn(battle);
    }
}

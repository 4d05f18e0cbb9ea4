//! Encounters that measure as asked. Many are screened with a few battles, and those that pass are
//! measured again on seeds that had no part in choosing them.

use std::collections::HashSet;
use std::fmt;

use super::cost::Difficulty;
use super::sampled::Seeds;
use super::trial::{Measure, Trial};
use super::variants::{Bench, Variant, Work};
use crate::dice::{Chance, Seed, Seeded};
use crate::scenario::company::Company;
use crate::scenario::model::Entry;

/// A few battles tell what is far too easy or too hard, and some more what is near.
const GLANCE: u64 = 16;
const SCREENING: u64 = 160;
/// For each finalist.
const WORK: Work = Work(0.25 * Work::SECOND);
const FINAL_RUNS: std::ops::RangeInclusive<u64> = 1_000..=20_000;
const WAVE: usize = 24;
/// The search ends after so many, or so many finalists, for each encounter that is asked for.
const LINES_FOR_EACH: usize = 72;
const FINALISTS_FOR_EACH: usize = 5;
const FOLLOWERS: usize = 4;
/// No game master wants a fight of more turns than this for each combatant.
const DRAGS_ON: f64 = 50.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Win(f64),
    Difficulty(Difficulty),
}

impl Goal {
    /// How far a chance may be from the one that is wanted.
    pub fn tolerance(chance: f64) -> f64 {
        (chance.min(1.0 - chance) / 2.0).clamp(0.005, 0.04)
    }

    /// By how much it is too hard, at the low end of its interval, as measured, and at the high
    /// end. From -1 to 1 it is as asked.
    fn excess(self, trial: &Trial) -> [f64; 3] {
        match self {
            Self::Win(wanted) => {
                let win = trial.of(Measure::Win);
                [win.high, win.value, win.low].map(|it| (wanted - it) / Self::tolerance(wanted))
            }
            Self::Difficulty(wanted) => {
                trial.costs().map(|cost| (cost.severity() - f64::from(wanted as u8) - 0.5) / 0.5)
            }
        }
    }

    fn miss(self, trial: &Trial) -> f64 {
        self.excess(trial)[1].abs()
    }

    /// A difficulty must hold over all of the interval, so that `odds` will give the same word.
    /// A fight in which nothing happens is not easy, but none.
    fn is_met_by(self, trial: &Trial) -> bool {
        let [low, measured, high] = self.excess(trial);
        match self {
            Self::Win(_) => measured.abs() <= 1.0,
            Self::Difficulty(_) => low > -1.0 && high < 1.0 && measured > -0.7,
        }
    }
}

/// Kinds of creatures, and how many of each.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Encounter(pub Vec<(String, u64)>);

impl Encounter {
    fn and(&self, name: &str, count: u64) -> Self {
        let mut groups = self.0.clone();
        match groups.iter_mut().find(|group| group.0 == name) {
            Some(group) => group.1 += count,
            None => groups.push((name.into(), count)),
        }
        Self(groups)
    }

    fn kinds(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|group| &*group.0)
    }
}

/// As `--vs` takes it.
impl fmt::Display for Encounter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let group = |(name, count): &(String, u64)| match count {
            1 => name.clone(),
            _ => format!("{count} {name}"),
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(group)).join(", "))
    }
}

/// Encounters that differ only in how many of one kind there are.
struct Line<'a> {
    core: Encounter,
    more: &'a Entry,
}

pub struct Suggested {
    pub encounter: Encounter,
    pub variant: Variant,
    pub trial: Trial,
    pub fits: bool,
}

pub struct Suggestions {
    /// Those that fit come first. The nearest others are there only if too few do.
    pub encounters: Vec<Suggested>,
    pub screened: usize,
}

pub struct Search<'a> {
    pub goal: Goal,
    /// How many encounters are asked for.
    pub count: usize,
    pub creatures: &'a [&'a Entry],
    pub company: &'a Company<'a>,
    /// They are in every encounter.
    pub with: &'a [(&'a Entry, u64)],
    /// Of one kind.
    pub most: u64,
    /// `None` for an encounter that cannot be fought.
    pub variant: &'a (dyn Fn(&Encounter) -> Option<Variant> + Sync),
}

fn shuffled<T>(mut items: Vec<T>, chance: &mut Seeded) -> Vec<T> {
    for last in (1..items.len()).rev() {
        items.swap(last, chance.pick(last as u32 + 1) as usize);
    }
    items
}

impl<'a> Search<'a> {
    /// If it is called off, it has what was measured by then.
    pub fn run(&self, seed: Seed, watcher: &dyn super::Watcher) -> Suggestions {
        let silent = &super::Silent(watcher);
        let [screen, finals] =
            [1, 2].map(|it| Bench { seeds: Seeds::Whole(seed.and(it)), watcher: silent });
        let lines = self.lines(&mut Seeded::new(seed));
        let (mut found, mut others, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let mut screened = 0;
        for (at, wave) in lines.chunks(WAVE).enumerate() {
            let mut near = Vec::new();
            for (tried, best) in
                screen.each(wave, |it, bench| self.screen(it, bench)).into_iter().flatten()
            {
                screened += tried;
                near.extend(best.filter(|best| seen.insert(best.0.clone())));
            }
            near.sort_by(|a, b| a.1.total_cmp(&b.1));
            others.extend(near.split_off(near.partition_point(|it| it.1 <= 1.2)));
            near.truncate(self.count + 2 - self.count_varied(&found).min(self.count));
            found.extend(self.finals(&near, finals));
            let varied = self.count_varied(&found);
            let done = (varied * 1_000 / self.count).max((at + 1) * WAVE * 1_000 / lines.len());
            watcher.progress(done as u64, 1_000);
            if varied >= self.count || found.len() >= self.count * FINALISTS_FOR_EACH {
                break;
            }
        }
        others.sort_by(|a, b| a.1.total_cmp(&b.1));
        others.truncate(self.count.saturating_sub(found.iter().filter(|it| it.fits).count()));
        found.extend(self.finals(&others, finals));
        Suggestions { encounters: self.chosen(found), screened }
    }

    /// Every creature gets one line before any gets a second.
    fn lines(&self, chance: &mut Seeded) -> Vec<Line<'a>> {
        let (most, creatures) =
            (self.count * LINES_FOR_EACH, shuffled(self.creatures.into(), chance));
        let Some((chief, _)) = self.with.first() else {
            let each = creatures.iter().take(most).map(|it| self.led_by(it, &creatures, chance));
            let mut each: Vec<_> = each.map(Vec::into_iter).collect();
            let rounds = (0..=2 * FOLLOWERS)
                .map(|_| Vec::from_iter(each.iter_mut().filter_map(Iterator::next)));
            return rounds.flatten().take(most).collect();
        };
        let core =
            Encounter(self.with.iter().map(|(it, count)| (it.name.clone(), *count)).collect());
        let (kin, strangers): (Vec<_>, Vec<_>) =
            creatures.into_iter().partition(|it| self.company.go_together(chief, it));
        // One less, as a line adds one at least, and the core may do as it is.
        let mut fewer = core.clone();
        fewer.0[0].1 = fewer.0[0].1.saturating_sub(1);
        let with = |core: &Encounter, more| Line { core: core.clone(), more };
        let twice = core.and(&chief.name, 1);
        let of_kin =
            [&core, &twice].into_iter().flat_map(|core| kin.iter().map(move |it| with(core, *it)));
        let lines = [with(&fewer, *chief)].into_iter().chain(of_kin);
        lines.chain(strangers.into_iter().map(|it| with(&core, it))).take(most).collect()
    }

    /// By itself, or one or two of it with some that are weaker, though not by far.
    fn led_by(&self, chief: &'a Entry, all: &[&'a Entry], chance: &mut Seeded) -> Vec<Line<'a>> {
        let follows = |it: &&'a Entry| {
            it.name != chief.name
                && (chief.rating() / 12.0..=chief.rating()).contains(&it.rating())
                && self.company.go_together(chief, it)
        };
        let followers = shuffled(all.iter().copied().filter(follows).collect(), chance);
        let led = [1, 2].into_iter().flat_map(|count| {
            let core = Encounter(vec![(chief.name.clone(), count)]);
            followers.iter().take(FOLLOWERS).map(move |more| Line { core: core.clone(), more })
        });
        let mut lines: Vec<_> = led.collect();
        let at = lines.len().min(chance.pick(2) as usize);
        lines.insert(at, Line { core: Encounter::default(), more: chief });
        lines
    }

    /// Halves the range of counts. Returns how many it tried, and the nearest with its miss.
    fn screen(&self, line: &Line, bench: Bench) -> (usize, Option<(Encounter, f64)>) {
        let (mut low, mut high, mut tried) = (1, self.most, Vec::new());
        while low <= high {
            // Fewer are quicker to fight, and more often wanted.
            let count = (low * high).isqrt();
            let encounter = line.core.and(&line.more.name, count);
            let Some(trial) = self.glance_at(&encounter, bench) else { break };
            match self.goal.excess(&trial)[1] > 0.0 {
                true => high = count - 1,
                false => low = count + 1,
            }
            tried.push((encounter, self.goal.miss(&trial)));
        }
        (tried.len(), tried.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)))
    }

    fn glance_at(&self, encounter: &Encounter, bench: Bench) -> Option<Trial> {
        let variant = (self.variant)(encounter)?;
        let glance = bench.sample(&variant, GLANCE)?;
        let turns = glance.of(Measure::Turns).value / variant.fight.tables.names.len() as f64;
        let [low, _, high] = self.goal.excess(&glance);
        match () {
            () if turns > DRAGS_ON => None,
            () if low > 1.0 || high < -1.0 => Some(glance),
            () => bench.sample(&variant, SCREENING),
        }
    }

    fn finals(&self, finalists: &[(Encounter, f64)], bench: Bench) -> Vec<Suggested> {
        let measured = bench.each(finalists, |(encounter, _), bench| {
            let variant = (self.variant)(encounter)?;
            let runs = bench.runs_within(WORK, 1, &variant);
            let trial =
                bench.sample(&variant, runs.clamp(*FINAL_RUNS.start(), *FINAL_RUNS.end()))?;
            let fits = self.goal.is_met_by(&trial);
            Some(Suggested { encounter: encounter.clone(), variant, trial, fits })
        });
        measured.into_iter().flatten().flatten().collect()
    }

    /// For each, whether it fits and shares no kind with an earlier one, but for those asked for.
    fn varied(&self, found: &[Suggested]) -> Vec<bool> {
        let mut met = HashSet::new();
        let is_new = |it: &Suggested| {
            let is_free = |kind: &&str| self.with.iter().all(|with| with.0.name != *kind);
            let kinds: Vec<_> = it.encounter.kinds().filter(is_free).map(String::from).collect();
            let is_new = it.fits && !kinds.iter().any(|kind| met.contains(kind));
            met.extend(kinds.into_iter().filter(|_| is_new));
            is_new
        };
        found.iter().map(is_new).collect()
    }

    fn count_varied(&self, found: &[Suggested]) -> usize {
        self.varied(found).into_iter().filter(|it| *it).count()
    }

    fn chosen(&self, found: Vec<Suggested>) -> Vec<Suggested> {
        let mut found: Vec<_> = self.varied(&found).into_iter().zip(found).collect();
        let miss = |it: &Suggested| if it.fits { 0.0 } else { self.goal.miss(&it.trial) };
        found.sort_by(|a, b| {
            (b.0, b.1.fits).cmp(&(a.0, a.1.fits)).then(miss(&a.1).total_cmp(&miss(&b.1)))
        });
        found.into_iter().take(self.count).map(|it| it.1).collect()
    }
}

//! Encounters that measure as asked. Many are screened with a few battles, and those that pass are
//! measured again on seeds that had no part in choosing them.

mod goal;
mod lines;

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

pub use goal::Goal;
pub use lines::Encounter;
use lines::{Line, Variety, in_turns};

use super::sampled::Seeds;
use super::trial::{Measure, Trial};
use super::variants::{Bench, Variant, Work};
use super::{Silent, Watcher};
use crate::dice::{Seed, Seeded};
use crate::dnd5e::company::Company;
use crate::scenario::model::CombatantDef;

/// A few battles tell what is far too easy or too hard, and some more what is near.
const GLANCE: u64 = 16;
const SCREENING: u64 = 128;
/// A little more than the goal allows, as screening is rough.
const NEAR: f64 = 1.2;
/// For each finalist.
const WORK: Work = Work(0.2 * Work::SECOND);
const FINAL_RUNS: RangeInclusive<u64> = 1_000..=20_000;
/// So many lines are screened at a time.
const WAVE: usize = 16;
const MOST_LEADERS: usize = 2_000;
/// For each encounter that is asked for: the search ends after so many screenings or finalists.
const SCREENINGS_FOR_EACH: usize = 45;
const FINALISTS_FOR_EACH: usize = 4;
/// No game master wants a fight of more turns than this for each combatant.
const DRAGS_ON: f64 = 50.0;

pub struct Suggested<'a> {
    pub encounter: Encounter<'a>,
    pub variant: Variant,
    pub trial: Trial,
    pub fits: bool,
}

pub struct Suggestions<'a> {
    /// Those that fit come first. The nearest others are there only if too few do.
    pub encounters: Vec<Suggested<'a>>,
    pub screened: usize,
    /// Those that all were to be built around.
    pub is_the_core_too_hard: bool,
    /// Those that do not fit may then have been only screened.
    pub is_cut_short: bool,
}

pub struct Search<'a> {
    pub goal: Goal,
    /// How many encounters are asked for.
    pub count: usize,
    pub creatures: &'a [&'a CombatantDef],
    pub company: &'a Company<'a>,
    /// They are in every encounter.
    pub with: Encounter<'a>,
    /// Of one kind.
    pub most: u64,
    /// `None` for an encounter that cannot be fought.
    pub variant: &'a (dyn Fn(&Encounter) -> Option<Variant> + Sync),
}

/// The nearest of a line.
struct Screened<'a> {
    encounter: Encounter<'a>,
    trial: Trial,
    miss: f64,
    /// Its line has one on each side of the goal, or it is near itself.
    is_about_right: bool,
}

/// One alone, two or three, up to six, and a crowd; each of those has its turn.
fn of_all_sizes<T>(items: Vec<T>, heads: impl Fn(&T) -> u64) -> Vec<T> {
    let mut sizes = BTreeMap::<_, Vec<_>>::new();
    for item in items {
        let size = [1, 3, 6].partition_point(|most| heads(&item) > *most);
        sizes.entry(size).or_default().push(item);
    }
    in_turns(sizes.into_values())
}

impl<'a> Search<'a> {
    /// If it is called off, it has what was measured by then.
    pub fn run(&self, seed: Seed, watcher: &dyn Watcher) -> Suggestions<'a> {
        let silent = &Silent(watcher);
        let [screen, finals] =
            [1, 2].map(|it| Bench { seeds: Seeds::Whole(seed.and(it)), watcher: silent });
        let (mut lines, mut is_narrowed) = (self.lines(&mut Seeded::new(seed)), false);
        let (mut waiting, mut found, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        let (mut screened, most) = (0, self.count.max(4) * SCREENINGS_FOR_EACH);
        while !lines.is_empty() && screened < most && !watcher.has_had_enough() {
            let wave: Vec<_> = lines.drain(..WAVE.min(lines.len())).collect();
            let wave = screen.each(&wave, |it, bench| self.screen(it, bench));
            for (tried, nearest) in wave.into_iter().flatten() {
                screened += tried.max(1);
                waiting.extend(nearest.filter(|it| seen.insert(it.encounter.to_string())));
            }
            waiting.sort_by(|a, b| a.miss.total_cmp(&b.miss));
            is_narrowed = is_narrowed || self.narrow(&mut lines, &waiting);
            let lacking = self.count.saturating_sub(self.count_varied(&found));
            // With more to choose from than are lacking, they can be of all sizes.
            if self.promising(&waiting, &found, NEAR).len() >= lacking * 2 {
                self.measure_the_next(lacking + 1, NEAR, &mut waiting, &mut found, finals);
            }
            let varied = self.count_varied(&found);
            watcher.progress((varied * most / self.count).max(screened) as u64, most as u64);
            if varied >= self.count || found.len() >= self.count * FINALISTS_FOR_EACH {
                break;
            }
        }
        for near in [NEAR, NEAR * 2.0] {
            let lacking = self.count.saturating_sub(self.count_varied(&found));
            self.measure_the_next(lacking, near, &mut waiting, &mut found, finals);
        }
        // Those that are like others will do now, and so will those that are only the nearest.
        for _ in 0..2 {
            let lacking = self.count.saturating_sub(found.iter().filter(|it| it.fits).count());
            let next: Vec<_> = waiting.drain(..lacking.min(waiting.len())).collect();
            if watcher.has_had_enough() {
                found.extend(next.into_iter().filter_map(
                    |Screened { encounter, trial, .. }| {
                        Some(Suggested {
                            variant: (self.variant)(&encounter)?,
                            encounter,
                            trial,
                            fits: false,
                        })
                    },
                ));
                break;
            }
            found.extend(
                self.measure(&Vec::from_iter(next.into_iter().map(|it| it.encounter)), finals),
            );
        }
        let is_the_core = |it: &&Suggested| it.encounter.heads() == self.with.heads();
        // A glance cannot tell it from itself with one more, when both are hopeless.
        let may_be_nearest = !self.with.0.is_empty() && !watcher.has_had_enough();
        if may_be_nearest && !found.iter().any(|it| it.fits || is_the_core(&it)) {
            found.extend(self.measure(std::slice::from_ref(&self.with), finals));
        }
        let is_the_core_too_hard =
            found.iter().find(is_the_core).is_some_and(|it| self.goal.is_exceeded_by(&it.trial));
        let is_cut_short = watcher.has_had_enough();
        Suggestions { encounters: self.chosen(found), screened, is_the_core_too_hard, is_cut_short }
    }

    /// Once a few have come near, their experience points tell which of the rest to try.
    fn narrow(&self, lines: &mut Vec<Line<'a>>, waiting: &[Screened]) -> bool {
        let near = waiting.iter().filter(|it| it.is_about_right);
        let points: Vec<_> = near.filter_map(|it| it.encounter.experience()).collect();
        if points.len() < 3 {
            return false;
        }
        let usual = (points.iter().map(|it| it.ln()).sum::<f64>() / points.len() as f64).exp();
        lines.iter_mut().for_each(|line| line.keep_near(usual));
        lines.retain(|line| !line.counts.is_empty());
        if self.with.0.is_empty() {
            *lines = of_all_sizes(std::mem::take(lines), |line| line.at(line.middle()).heads());
        }
        true
    }

    /// Halves the range of its counts. Returns how many it tried, and the nearest.
    fn screen(&self, line: &Line<'a>, bench: Bench) -> (usize, Option<Screened<'a>>) {
        let ((mut low, mut high), mut tried) = (line.counts.clone().into_inner(), Vec::new());
        while low <= high {
            let count = (low * high).isqrt();
            let Some(trial) = self.glance_at(&line.at(count), bench) else { break };
            let (miss, excess) = (self.goal.miss(&trial), self.goal.excess(&trial)[1]);
            tried.push((count, miss, trial));
            match excess {
                _ if miss < NEAR / 4.0 => break,
                0.0.. => high = count - 1,
                _ => low = count + 1,
            }
        }
        let is_crossed = low > *line.counts.start() && high < *line.counts.end();
        let nearest =
            tried.iter().min_by(|a, b| a.1.total_cmp(&b.1)).cloned().map(|(count, miss, trial)| {
                Screened {
                    encounter: line.at(count),
                    trial,
                    miss,
                    is_about_right: is_crossed || miss <= NEAR,
                }
            });
        (tried.len(), nearest)
    }

    fn glance_at(&self, encounter: &Encounter, bench: Bench) -> Option<Trial> {
        let variant = (self.variant)(encounter)?;
        let glance = bench.sample(&variant, GLANCE)?;
        let turns = glance.of(Measure::Turns).value / variant.fight.compiled.names.len() as f64;
        match () {
            () if turns > DRAGS_ON => None,
            () if self.goal.is_plainly_missed_by(&glance) => Some(glance),
            () => bench.sample(&variant, SCREENING),
        }
    }

    /// The places of those that are so near, and differ from each other and from what was found.
    fn promising(
        &self,
        waiting: &[Screened<'a>],
        found: &[Suggested<'a>],
        near: f64,
    ) -> Vec<usize> {
        let mut variety = Variety::around(&self.with);
        found.iter().filter(|it| it.fits).for_each(|it| _ = variety.admits(&it.encounter));
        let near = (0..waiting.len()).filter(|at| waiting[*at].miss <= near).collect();
        let mut near = of_all_sizes(near, |at| waiting[*at].encounter.heads());
        near.retain(|at| variety.admits(&waiting[*at].encounter));
        near
    }

    fn measure_the_next(
        &self,
        count: usize,
        near: f64,
        waiting: &mut Vec<Screened<'a>>,
        found: &mut Vec<Suggested<'a>>,
        bench: Bench,
    ) {
        let mut next = self.promising(waiting, found, near);
        next.truncate(count);
        let finalists: Vec<_> = next.iter().map(|at| waiting[*at].encounter.clone()).collect();
        found.extend(self.measure(&finalists, bench));
        let mut places = 0..;
        waiting.retain(|_| places.next().is_some_and(|at| !next.contains(&at)));
    }

    fn measure(&self, finalists: &[Encounter<'a>], bench: Bench) -> Vec<Suggested<'a>> {
        let measured = bench.each(finalists, |encounter, bench| {
            let variant = (self.variant)(encounter)?;
            let runs = bench.runs_within(WORK, 1, &variant);
            let trial =
                bench.sample(&variant, runs.clamp(*FINAL_RUNS.start(), *FINAL_RUNS.end()))?;
            let fits = self.goal.is_met_by(&trial);
            Some(Suggested { encounter: encounter.clone(), variant, trial, fits })
        });
        measured.into_iter().flatten().flatten().collect()
    }

    /// For each, whether it fits and differs from those before it.
    fn varied(&self, found: &[Suggested<'a>]) -> Vec<bool> {
        let mut variety = Variety::around(&self.with);
        found.iter().map(|it| it.fits && variety.admits(&it.encounter)).collect()
    }

    fn count_varied(&self, found: &[Suggested<'a>]) -> usize {
        self.varied(found).into_iter().filter(|it| *it).count()
    }

    /// Those that fit are given with the fewest creatures first.
    fn chosen(&self, found: Vec<Suggested<'a>>) -> Vec<Suggested<'a>> {
        let mut found: Vec<_> = self.varied(&found).into_iter().zip(found).collect();
        let miss = |it: &Suggested| if it.fits { 0.0 } else { self.goal.miss(&it.trial) };
        found.sort_by(|a, b| {
            (b.0, b.1.fits).cmp(&(a.0, a.1.fits)).then(miss(&a.1).total_cmp(&miss(&b.1)))
        });
        let mut chosen: Vec<_> = found.into_iter().take(self.count).map(|it| it.1).collect();
        chosen.sort_by_key(|it| if it.fits { it.encounter.heads() } else { u64::MAX });
        chosen
    }
}

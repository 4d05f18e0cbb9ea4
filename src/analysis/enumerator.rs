//! A `Chance` that produces every outcome in turn. The rules are replayed once for each combination
//! of results.
//!
//! It can work one segment at a time. A replay then repeats fixed results up to one checkpoint, and
//! is paused at the next.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use foldhash::HashMap;

use super::ExactError;
use crate::dice::{Chance, Dice, Seed, SeededRng};

/// A segment with fewer outcomes than this is not worth caching, and runs on into the next.
const MIN_OUTCOMES: f64 = 4.0;
/// Each segment is explored from within the one before, so they must fit on the stack.
const MAX_CHECKPOINTS: usize = 2_000;

/// One call for chance. Its possible results are `results[first..end]`, and `current` is being tried.
struct Draw {
    first: usize,
    current: usize,
    end: usize,
    /// The probability of all the earlier results in its segment.
    probability: f64,
}

/// The part of a replay whose outcomes are being enumerated, given by how much comes before it.
#[derive(Clone, Copy, Default)]
pub struct Segment {
    draws: usize,
    checkpoints: usize,
}

/// Tells a subscriber whether the replay has reached the current segment.
pub type IsInSegment = Rc<Cell<bool>>;

#[derive(Default)]
pub struct Enumerator {
    draws: Vec<Draw>,
    results: Vec<(i64, f64)>,
    drawn: usize,
    distributions: HashMap<Dice, Option<Vec<f64>>>,
    has_too_many_results: bool,
    /// If set, each result is picked at random, and an unlikely one as often as any other.
    rng: Option<SeededRng>,
    /// In a random walk, the outcomes of the segments that it has passed.
    outcomes_passed: f64,
    uses_segments: bool,
    segment: Segment,
    passed: usize,
    pub is_in_segment: IsInSegment,
    /// The replay's purpose, the checkpoints that it has passed, and its aim if it was paused.
    path: KeyBytes,
    is_paused: bool,
}

/// A hasher that keeps every byte, so that two keys can never collide.
#[derive(Default)]
struct KeyBytes(Vec<u8>);

impl Hasher for KeyBytes {
    fn write(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    fn write_usize(&mut self, number: usize) {
        super::position::write_varint(&mut self.0, number as u64);
    }

    fn finish(&self) -> u64 {
        0
    }
}

/// Going through the outcomes.
impl Enumerator {
    /// An enumerator that follows one outcome at random, to estimate how many there are.
    pub fn random_walk() -> Self {
        Self { rng: Some(SeededRng::new(Seed(1))), uses_segments: true, ..Self::default() }
    }

    /// Ends a random walk. The mean of its result is the number of replays that all outcomes would take.
    pub fn end_walk(&mut self) -> Result<f64, ExactError> {
        let outcomes = std::mem::take(&mut self.outcomes_passed) + self.estimated_outcomes();
        self.draws.clear();
        self.results.clear();
        self.segment = Segment::default();
        self.next_outcome().map(|_| outcomes)
    }

    /// The probability of the outcome that was just played, from the start of its segment.
    pub fn probability(&self) -> f64 {
        let last = self.draws[self.segment.draws..].last();
        last.map_or(1.0, |last| last.probability * self.results[last.current].1)
    }

    /// How many outcomes the segment has, if all make the same draws as the one just played.
    pub fn estimated_outcomes(&self) -> f64 {
        let made = &self.draws[self.segment.draws..self.drawn];
        made.iter().map(|draw| (draw.end - draw.first) as f64).product()
    }

    /// A measure of what the replay just played has cost.
    pub fn draw_count(&self) -> usize {
        self.drawn
    }

    /// Moves on to the next outcome of the segment. Returns `false` when all have been played.
    pub fn next_outcome(&mut self) -> Result<bool, ExactError> {
        if self.has_too_many_results {
            return Err(ExactError::TooManyOutcomes);
        }
        self.drawn = 0;
        while let Some(last) = self.draws[self.segment.draws..].last_mut() {
            last.current += 1;
            if last.current < last.end {
                return Ok(true);
            }
            self.results.truncate(last.first);
            self.draws.pop();
        }
        Ok(false)
    }
}

/// Going through the segments.
impl Enumerator {
    /// Call this before each replay. Replays with the same `purpose` must go on alike from the same checkpoint.
    pub fn begin_replay(&mut self, uses_segments: bool, purpose: impl Hash) {
        (self.uses_segments, self.passed, self.is_paused) = (uses_segments, 0, false);
        self.is_in_segment.set(self.segment.checkpoints == 0);
        self.path.0.clear();
        purpose.hash(&mut self.path);
    }

    /// If the replay was paused: everything but the state that the rest of it depends on.
    pub fn paused_path(&self) -> Option<&[u8]> {
        self.is_paused.then_some(&self.path.0)
    }

    /// Enters the segment that begins where the replay was paused. Returns the one that it leaves.
    pub fn enter_segment(&mut self) -> Segment {
        let next = Segment { draws: std::mem::take(&mut self.drawn), checkpoints: self.passed };
        std::mem::replace(&mut self.segment, next)
    }

    pub fn return_to(&mut self, segment: Segment) {
        self.segment = segment;
    }

    fn is_worth_pausing(&self) -> bool {
        self.drawn > self.segment.draws
            && self.passed < MAX_CHECKPOINTS
            && self.estimated_outcomes() >= MIN_OUTCOMES
    }
}

/// Listing the results of a draw.
impl Enumerator {
    fn next_result(&mut self, list: impl FnOnce(&mut Self)) -> i64 {
        if self.drawn == self.draws.len() {
            self.add_draw(list);
        }
        self.drawn += 1;
        self.results[self.draws[self.drawn - 1].current].0
    }

    fn add_draw(&mut self, list: impl FnOnce(&mut Self)) {
        debug_assert!(!self.is_paused);
        let (first, probability) = (self.results.len(), self.probability());
        list(self);
        let end = self.results.len();
        let offset = self.rng.as_mut().map_or(0, |rng| rng.pick((end - first) as u32));
        self.draws.push(Draw { first, current: first + offset as usize, end, probability });
    }

    /// One result for each run of totals. `is_threshold` says where a run begins.
    fn list_totals(&mut self, dice: Dice, is_threshold: impl Fn(i64) -> bool) {
        let Some(distribution) =
            self.distributions.entry(dice).or_insert_with(|| dice.distribution())
        else {
            self.has_too_many_results = true;
            return self.results.push((dice.lowest(), 1.0));
        };
        for (total, chance) in (dice.lowest()..).zip(distribution).filter(|it| *it.1 > 0.0) {
            match self.results.last_mut() {
                Some(run) if total > dice.lowest() && !is_threshold(total) => run.1 += *chance,
                _ => self.results.push((total, *chance)),
            }
        }
        self.has_too_many_results |= self.results.len() > 1 << 22;
    }

    /// One result for each key, which packs both numbers of the first roll with that key.
    fn list_groups<K: PartialEq>(
        &mut self,
        roll: impl Fn(&mut Self) -> [i32; 2],
        key: impl Fn([i32; 2]) -> K,
    ) {
        let mut inner =
            Self { distributions: std::mem::take(&mut self.distributions), ..Self::default() };
        let (first, mut keys) = (self.results.len(), Vec::new());
        for outcome in 0.. {
            let numbers @ [high, low] = roll(&mut inner);
            let own = key(numbers);
            let index = keys.iter().position(|known| *known == own).unwrap_or_else(|| {
                self.results.push((i64::from(high) << 32 | i64::from(low as u32), 0.0));
                keys.push(own);
                keys.len() - 1
            });
            self.results[first + index].1 += inner.probability();
            let has_more = inner.next_outcome();
            self.has_too_many_results |= has_more.is_err() || outcome > 1 << 14;
            if has_more != Ok(true) || self.has_too_many_results {
                break;
            }
        }
        self.distributions = inner.distributions;
    }
}

impl Chance for Enumerator {
    fn pick(&mut self, n: u32) -> u32 {
        self.next_result(|this| {
            this.results
                .extend((0..n.max(1)).map(|index| (index.into(), 1.0 / f64::from(n.max(1)))))
        }) as u32
    }

    fn roll(&mut self, dice: Dice) -> i64 {
        self.next_result(|this| this.list_totals(dice, |_| true))
    }

    fn roll_with_thresholds(&mut self, dice: Dice, is_threshold: impl Fn(i64) -> bool) -> i64 {
        self.next_result(|this| this.list_totals(dice, is_threshold))
    }

    fn roll_with_cap(&mut self, dice: Dice, cap: impl FnOnce() -> Option<i64>) -> i64 {
        self.next_result(|this| {
            let cap = cap().filter(|_| this.uses_segments).unwrap_or(i64::MAX);
            this.list_totals(dice, |total| total <= cap)
        })
    }

    fn pick_weighted(&mut self, weights: &[u32]) -> usize {
        let sum = f64::from(weights.iter().sum::<u32>());
        let possible = (0..).zip(weights).filter(|(_, weight)| **weight > 0);
        self.next_result(|this| {
            this.results.extend(possible.map(|(index, weight)| (index, f64::from(*weight) / sum)))
        }) as usize
    }

    fn roll_grouped<K: PartialEq>(
        &mut self,
        roll: impl Fn(&mut Self) -> [i32; 2],
        key: impl Fn([i32; 2]) -> K,
    ) -> [i32; 2] {
        let both = self.next_result(|this| this.list_groups(roll, key));
        [(both >> 32) as i32, both as i32]
    }

    fn pauses_at(&mut self, checkpoint: impl Hash, aim: impl Hash) -> bool {
        if !self.uses_segments {
            return false;
        }
        if self.rng.is_some() {
            if self.is_worth_pausing() {
                self.outcomes_passed += self.estimated_outcomes();
                self.segment.draws = self.drawn;
            }
            return false;
        }
        checkpoint.hash(&mut self.path);
        self.passed += 1;
        if self.passed <= self.segment.checkpoints {
            self.is_in_segment.set(self.passed == self.segment.checkpoints);
        } else if self.is_worth_pausing() {
            aim.hash(&mut self.path);
            self.is_paused = true;
        }
        self.is_paused
    }
}

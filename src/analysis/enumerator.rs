//! Chance that goes every way in turn. The rules are replayed once for each combination of answers.
//!
//! It may do so leg by leg: a replay then goes by fixed answers to one waypoint, and is broken off
//! at the next.

use std::cell::Cell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use foldhash::HashMap;

use super::ExactError;
use crate::dice::{Chance, Dice, Seed, SeededRng};

/// A leg with fewer ways than this is not worth its bookkeeping, and runs on into the next.
const FEWEST_WAYS: f64 = 4.0;
/// Each leg is looked into from within the one before, so they must fit the stack.
const MOST_WAYPOINTS: usize = 2_000;

/// One question of the rules: its answers lie at `at..end` of `answers`.
struct Question {
    first: usize,
    at: usize,
    end: usize,
    /// Of all the answers before this one in its leg.
    probability: f64,
}

/// The stretch of a replay whose ways are being gone through, by what comes before it.
#[derive(Clone, Copy, Default)]
pub struct Leg {
    questions: usize,
    waypoints: usize,
}

/// Whether the replay is within its leg, for a subscriber to ask.
pub type IsInLeg = Rc<Cell<bool>>;

#[derive(Default)]
pub struct Enumerator {
    questions: Vec<Question>,
    answers: Vec<(i64, f64)>,
    asked: usize,
    spreads: HashMap<Dice, Option<Vec<f64>>>,
    met_huge_dice: bool,
    /// With it, each answer is drawn, and the least likely as often as any.
    whim: Option<SeededRng>,
    /// The ways of the legs that a wandering one has left behind.
    ways_behind: f64,
    goes_by_legs: bool,
    leg: Leg,
    passed: usize,
    pub is_in_leg: IsInLeg,
    /// What the replay set out to do, the waypoints that it has passed, and its aim if it was broken off.
    trail: Bytes,
    is_broken_off: bool,
}

/// Spells out whatever can be hashed, so that two of them can be told apart for sure.
#[derive(Default)]
struct Bytes(Vec<u8>);

impl Hasher for Bytes {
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

/// Way by way.
impl Enumerator {
    /// One that goes a single way at random, to learn how many there are.
    pub fn wandering() -> Self {
        Self { whim: Some(SeededRng::new(Seed(1))), goes_by_legs: true, ..Self::default() }
    }

    /// For a wandering one. Returns a number whose mean is that of the replays that all the ways take.
    pub fn end_way(&mut self) -> Result<f64, ExactError> {
        let ways = std::mem::take(&mut self.ways_behind) + self.ways_like_this();
        self.questions.clear();
        self.answers.clear();
        self.leg = Leg::default();
        self.next_way().map(|_| ways)
    }

    /// Of the way that was just played, from the start of its leg.
    pub fn probability(&self) -> f64 {
        let last = self.questions[self.leg.questions..].last();
        last.map_or(1.0, |last| last.probability * self.answers[last.at].1)
    }

    /// How many ways the leg has, if the others ask as the one just played did.
    pub fn ways_like_this(&self) -> f64 {
        let asked = &self.questions[self.leg.questions..self.asked];
        asked.iter().map(|question| (question.end - question.first) as f64).product()
    }

    /// A measure of what the replay just played has cost.
    pub fn questions_asked(&self) -> usize {
        self.asked
    }

    /// Readies the next way of the leg; `false` when all were played, and it is ready for new questions.
    pub fn next_way(&mut self) -> Result<bool, ExactError> {
        if self.met_huge_dice {
            return Err(ExactError::TooManyOutcomes);
        }
        self.asked = 0;
        while let Some(last) = self.questions[self.leg.questions..].last_mut() {
            last.at += 1;
            if last.at < last.end {
                return Ok(true);
            }
            self.answers.truncate(last.first);
            self.questions.pop();
        }
        Ok(false)
    }
}

/// Leg by leg.
impl Enumerator {
    /// Before each replay. Those that set out with one `purpose` go on alike from like waypoints.
    pub fn set_out(&mut self, goes_by_legs: bool, purpose: impl Hash) {
        (self.goes_by_legs, self.passed, self.is_broken_off) = (goes_by_legs, 0, false);
        self.is_in_leg.set(self.leg.waypoints == 0);
        self.trail.0.clear();
        purpose.hash(&mut self.trail);
    }

    /// If the replay was broken off: all that the rest of it depends on, beside its state.
    pub fn trail_if_broken_off(&self) -> Option<&[u8]> {
        self.is_broken_off.then_some(&self.trail.0)
    }

    /// Turns to the leg that begins where the replay was broken off. Returns the one that it leaves.
    pub fn go_on(&mut self) -> Leg {
        let next = Leg { questions: std::mem::take(&mut self.asked), waypoints: self.passed };
        std::mem::replace(&mut self.leg, next)
    }

    pub fn go_back_to(&mut self, leg: Leg) {
        self.leg = leg;
    }

    fn is_worth_a_stop(&self) -> bool {
        self.asked > self.leg.questions
            && self.passed < MOST_WAYPOINTS
            && self.ways_like_this() >= FEWEST_WAYS
    }
}

/// Answering.
impl Enumerator {
    fn answer(&mut self, list: impl FnOnce(&mut Self)) -> i64 {
        if self.asked == self.questions.len() {
            self.ask_anew(list);
        }
        self.asked += 1;
        self.answers[self.questions[self.asked - 1].at].0
    }

    fn ask_anew(&mut self, list: impl FnOnce(&mut Self)) {
        debug_assert!(!self.is_broken_off);
        let (first, probability) = (self.answers.len(), self.probability());
        list(self);
        let end = self.answers.len();
        let drawn = self.whim.as_mut().map_or(0, |whim| whim.pick((end - first) as u32));
        self.questions.push(Question { first, at: first + drawn as usize, end, probability });
    }

    /// One answer for each run of totals that `begins` marks off.
    fn list_totals(&mut self, dice: Dice, begins: impl Fn(i64) -> bool) {
        let Some(spread) = self.spreads.entry(dice).or_insert_with(|| dice.distribution()) else {
            self.met_huge_dice = true;
            return self.answers.push((dice.lowest(), 1.0));
        };
        for (total, chance) in (dice.lowest()..).zip(spread).filter(|it| *it.1 > 0.0) {
            match self.answers.last_mut() {
                Some(run) if total > dice.lowest() && !begins(total) => run.1 += *chance,
                _ => self.answers.push((total, *chance)),
            }
        }
        self.met_huge_dice |= self.answers.len() > 1 << 22;
    }

    /// One answer for each gist, which holds both numbers of the first throw that has it.
    fn list_gists<G: PartialEq>(
        &mut self,
        throw: impl Fn(&mut Self) -> [i32; 2],
        gist: impl Fn([i32; 2]) -> G,
    ) {
        let mut inner = Self { spreads: std::mem::take(&mut self.spreads), ..Self::default() };
        let (first, mut gists) = (self.answers.len(), Vec::new());
        for way in 0.. {
            let numbers @ [high, low] = throw(&mut inner);
            let its = gist(numbers);
            let at = gists.iter().position(|known| *known == its).unwrap_or_else(|| {
                self.answers.push((i64::from(high) << 32 | i64::from(low as u32), 0.0));
                gists.push(its);
                gists.len() - 1
            });
            self.answers[first + at].1 += inner.probability();
            let goes_on = inner.next_way();
            self.met_huge_dice |= goes_on.is_err() || way > 1 << 14;
            if goes_on != Ok(true) || self.met_huge_dice {
                break;
            }
        }
        self.spreads = inner.spreads;
    }
}

impl Chance for Enumerator {
    fn pick(&mut self, n: u32) -> u32 {
        self.answer(|this| {
            this.answers.extend((0..n.max(1)).map(|at| (at.into(), 1.0 / f64::from(n.max(1)))))
        }) as u32
    }

    fn roll(&mut self, dice: Dice) -> i64 {
        self.answer(|this| this.list_totals(dice, |_| true))
    }

    fn roll_with_thresholds(&mut self, dice: Dice, is_threshold: impl Fn(i64) -> bool) -> i64 {
        self.answer(|this| this.list_totals(dice, is_threshold))
    }

    fn roll_with_cap(&mut self, dice: Dice, enough: impl FnOnce() -> Option<i64>) -> i64 {
        self.answer(|this| {
            let enough = enough().filter(|_| this.goes_by_legs).unwrap_or(i64::MAX);
            this.list_totals(dice, |total| total <= enough)
        })
    }

    fn pick_weighted(&mut self, weights: &[u32]) -> usize {
        let whole = f64::from(weights.iter().sum::<u32>());
        let possible = (0..).zip(weights).filter(|(_, weight)| **weight > 0);
        self.answer(|this| {
            this.answers.extend(possible.map(|(at, weight)| (at, f64::from(*weight) / whole)))
        }) as usize
    }

    fn roll_grouped<G: PartialEq>(
        &mut self,
        throw: impl Fn(&mut Self) -> [i32; 2],
        gist: impl Fn([i32; 2]) -> G,
    ) -> [i32; 2] {
        let both = self.answer(|this| this.list_gists(throw, gist));
        [(both >> 32) as i32, both as i32]
    }

    fn pauses_at(&mut self, waypoint: impl Hash, aim: impl Hash) -> bool {
        if !self.goes_by_legs {
            return false;
        }
        if self.whim.is_some() {
            if self.is_worth_a_stop() {
                self.ways_behind += self.ways_like_this();
                self.leg.questions = self.asked;
            }
            return false;
        }
        waypoint.hash(&mut self.trail);
        self.passed += 1;
        if self.passed <= self.leg.waypoints {
            self.is_in_leg.set(self.passed == self.leg.waypoints);
        } else if self.is_worth_a_stop() {
            aim.hash(&mut self.trail);
            self.is_broken_off = true;
        }
        self.is_broken_off
    }
}

//! Chance that goes every way in turn. The rules are replayed once for each combination of answers.

use foldhash::HashMap;

use super::Unfinished;
use crate::dice::{Chance, Dice, Seed, Seeded};

/// One question of the rules: its answers lie at `at..end` of `answers`.
struct Question {
    first: usize,
    at: usize,
    end: usize,
    /// Of all the answers before this one.
    probability: f64,
}

#[derive(Default)]
pub struct Enumerator {
    questions: Vec<Question>,
    answers: Vec<(i64, f64)>,
    asked: usize,
    spreads: HashMap<Dice, Option<Vec<f64>>>,
    met_huge_dice: bool,
    /// With it, each answer is drawn, and the least likely as often as any.
    whim: Option<Seeded>,
}

impl Enumerator {
    /// One that goes a single way at random, to learn how many there are.
    pub fn wandering() -> Self {
        Self { whim: Some(Seeded::new(Seed(1))), ..Self::default() }
    }

    /// For a wandering one. Returns `ways_like_this`, whose mean is the true number of ways.
    pub fn end_way(&mut self) -> Result<f64, Unfinished> {
        let ways = self.ways_like_this();
        self.questions.clear();
        self.answers.clear();
        self.next_way().map(|_| ways)
    }

    /// Of the way that was just played.
    pub fn probability(&self) -> f64 {
        self.questions.last().map_or(1.0, |last| last.probability * self.answers[last.at].1)
    }

    /// How many ways there are, if the others ask as the one just played did.
    pub fn ways_like_this(&self) -> f64 {
        self.questions.iter().map(|question| (question.end - question.first) as f64).product()
    }

    /// Readies the next way; `false` when all were played, and it is ready for new questions.
    pub fn next_way(&mut self) -> Result<bool, Unfinished> {
        if self.met_huge_dice {
            return Err(Unfinished::Ways);
        }
        self.asked = 0;
        while let Some(last) = self.questions.last_mut() {
            last.at += 1;
            if last.at < last.end {
                return Ok(true);
            }
            self.answers.truncate(last.first);
            self.questions.pop();
        }
        Ok(false)
    }

    fn answer(&mut self, list: impl FnOnce(&mut Self)) -> i64 {
        if self.asked == self.questions.len() {
            let (first, probability) = (self.answers.len(), self.probability());
            list(self);
            let end = self.answers.len();
            let drawn = self.whim.as_mut().map_or(0, |whim| whim.pick((end - first) as u32));
            self.questions.push(Question { first, at: first + drawn as usize, end, probability });
        }
        self.asked += 1;
        self.answers[self.questions[self.asked - 1].at].0
    }

    /// One answer for each run of totals that `begins` marks off.
    fn list_totals(&mut self, dice: Dice, begins: &dyn Fn(i64) -> bool) {
        let Some(spread) = self.spreads.entry(dice).or_insert_with(|| dice.spread()) else {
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
}

impl Chance for Enumerator {
    fn pick(&mut self, n: u32) -> u32 {
        self.answer(|this| {
            this.answers.extend((0..n.max(1)).map(|at| (at.into(), 1.0 / f64::from(n.max(1)))))
        }) as u32
    }

    fn roll(&mut self, dice: Dice) -> i64 {
        self.answer(|this| this.list_totals(dice, &|_| true))
    }

    fn roll_against(&mut self, dice: Dice, marks: &[i64]) -> i64 {
        self.answer(|this| this.list_totals(dice, &|total| marks.contains(&total)))
    }

    fn pick_weighted(&mut self, weights: &[u32]) -> usize {
        let whole = f64::from(weights.iter().sum::<u32>());
        let possible = (0..).zip(weights).filter(|(_, weight)| **weight > 0);
        self.answer(|this| {
            this.answers.extend(possible.map(|(at, weight)| (at, f64::from(*weight) / whole)))
        }) as usize
    }
}

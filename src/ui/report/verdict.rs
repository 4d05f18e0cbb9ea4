//! How hard a fight is for a d20 party, beside what the book's budget calls it.

use serde_json::{Value, json};

use super::figures::{count, percent_to};
use crate::analysis::cost::{Cost, Difficulty, HURT, RISK};
use crate::dnd5e::experience::Budget;
use crate::scenario::Fight;
use crate::terms::{TeamId, word};
use crate::ui::messages::{Messages, say};
use crate::ui::text::Tone;

pub struct Verdict {
    cost: Cost,
    /// At the end of its interval.
    highest_risk: f64,
    experience: Option<u32>,
    budget: Option<Budget>,
}

impl Verdict {
    /// A d20 party is one that has heroes, or whose enemies all have challenge ratings.
    pub fn for_a_d20_party(
        fight: &Fight,
        team: TeamId,
        cost: Cost,
        highest_risk: f64,
    ) -> Option<Self> {
        let verdict = Self::for_anyone(fight, team, cost, highest_risk);
        (fight.has_heroes(team) || verdict.experience.is_some_and(|it| it > 0)).then_some(verdict)
    }

    /// Of the last of its fights.
    pub fn for_anyone(fight: &Fight, team: TeamId, cost: Cost, highest_risk: f64) -> Self {
        let last = fight.and_later().last().unwrap_or(fight);
        let team = last.compiled.in_series.as_ref().map_or(team, |series| series.travellers);
        Self {
            cost,
            highest_risk,
            experience: last.experience_for(team),
            budget: last.budget_kept_by(team),
        }
    }

    pub fn word(&self, messages: &Messages) -> String {
        difficulty(messages, self.cost.difficulty())
    }

    /// "1,800 low"
    pub fn by_the_book(&self, messages: &Messages) -> String {
        let budget = self.budget.map(|it| say!(messages, &format!("budget-{}", word(it))));
        let points = self.experience.map(|points| count(messages, points.into()));
        Vec::from_iter(points.into_iter().chain(budget)).join(" ")
    }

    pub fn sentence(&self, messages: &Messages) -> String {
        let (hurt, risk) = (
            rounded_down(self.cost.hurt),
            match self.cost.risk {
                ..0.01 => format!("<{}%", (self.highest_risk * 100.0).ceil().max(1.0)),
                risk => rounded_down(risk),
            },
        );
        let own = say!(messages, "verdict", word = self.word(messages), hurt = hurt, risk = risk);
        let book = self.experience.zip(self.budget).map(|(points, budget)| {
            let (points, budget) = (count(messages, points.into()), word(budget));
            say!(messages, "verdict-book", points = points, budget = budget)
        });
        Vec::from_iter([own].into_iter().chain(book)).join(" ")
    }

    pub fn json(verdict: Option<&Self>) -> Value {
        json!({
            "difficulty": verdict.map(|it| it.cost.difficulty()),
            "hurt": verdict.map(|it| it.cost.hurt),
            "xp": verdict.and_then(|it| it.experience),
            "xp_budget": verdict.and_then(|it| it.budget),
        })
    }
}

pub fn difficulty(messages: &Messages, difficulty: Difficulty) -> String {
    let tone = [Tone::Good, Tone::Plain, Tone::Warning, Tone::Bad][difficulty as usize];
    tone.on(say!(messages, &format!("difficulty-{}", word(difficulty))))
}

pub fn thresholds(messages: &Messages) -> String {
    let [medium, hard, risky, deadly] =
        [HURT[0], HURT[1], RISK[0], RISK[1]].map(|it| percent_to(it, 0));
    say!(
        messages,
        "verdict-thresholds",
        medium = medium,
        hard = hard,
        risky = risky,
        deadly = deadly
    )
}

/// So that it never shows a threshold which it has not reached.
pub fn rounded_down(share: f64) -> String {
    match (share * 100.0 + 1e-9).floor() {
        0.0 => "<1%".into(),
        percent => format!("{percent}%"),
    }
}

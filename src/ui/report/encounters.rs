//! The report of `odds` for several groups of enemies: a row for each.

use serde_json::{Value, json};

use super::figures::{chance, to_a_tenth};
use super::odds::Answer;
use super::verdict::{rounded_down, thresholds};
use super::{Block, Cell, Report, actions, caveats, csv, head_row, row, without_empty_columns};
use crate::ui::jsonl::joined;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::escape;

/// Each answer with its `--vs`. There is one at least.
pub struct Encounters<'a>(pub Vec<(&'a str, Answer<'a>)>);

/// Of a table with a row for each encounter.
pub(super) fn head(localizer: Localizer) -> Vec<Cell> {
    let length = if localizer.fight.compiled.scheme.has_rounds() { "rounds" } else { "turns" };
    head_row(&localizer, &["against", "wins", "a-death", "hurt", length, "verdict", "xp"])
}

impl Report for Encounters<'_> {
    fn blocks(&self) -> Vec<Block> {
        let first = &self.0[0].1;
        let localizer = first.localizer;
        let has_rounds = localizer.fight.compiled.scheme.has_rounds();
        let has_verdicts = self.0.iter().any(|it| it.1.verdict().is_some());
        let mut rows = vec![head(localizer)];
        for (vs, answer) in &self.0 {
            let (odds, its) = (&answer.odds, &answer.odds.teams[answer.team.index()]);
            let mut row = row![
                escape(vs),
                Cell::Heat { share: its.win.value, text: chance(its.win) },
                chance(its.any_death),
                rounded_down(answer.side().hurt),
                to_a_tenth(if has_rounds { odds.mean_rounds } else { odds.mean_turns })
            ];
            row.extend(
                answer
                    .verdict()
                    .into_iter()
                    .flat_map(|it| row![it.word(&localizer), it.by_the_book(&localizer)]),
            );
            rows.push(row);
        }
        let lead = say!(localizer, "encounters-lead", team = localizer.team(first.team));
        let mut blocks =
            vec![Block::Title(caveats::title(localizer, first.seed)), Block::Lead(lead)];
        blocks.extend(caveats::of_all(self.0.iter().map(|it| it.1.localizer)));
        blocks.push(Block::Table(without_empty_columns(rows)));
        let margins = self.0.iter().map(|it| it.1.odds.teams[it.1.team.index()].win.margin());
        blocks.push(Block::Note(caveats::within(localizer, margins.fold(0.0, f64::max))));
        blocks.extend(has_verdicts.then(|| Block::Text(thresholds(&localizer))));
        blocks.extend(
            self.0
                .iter()
                .flat_map(|(vs, answer)| actions::of_one_among_several(answer, &escape(vs))),
        );
        blocks
    }

    fn json(&self) -> Value {
        let row = |(vs, answer): &(&str, Answer)| {
            joined(joined(json!({"vs": vs}), answer.summary()), answer.json())
        };
        json!({"seed": self.0[0].1.seed.to_string(), "rows": Vec::from_iter(self.0.iter().map(row))})
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        summaries("vs", self.0.iter().map(|(vs, answer)| (*vs, answer)))
    }
}

/// A row for each answer, with its name under `head`.
pub fn summaries<'a>(
    head: &str,
    answers: impl Iterator<Item = (&'a str, &'a Answer<'a>)>,
) -> Vec<Vec<Value>> {
    let rows = answers.map(|(name, answer)| joined(json!({head: name}), answer.summary()));
    let fields = [
        head,
        "team",
        "win",
        "low",
        "high",
        "any_death",
        "health",
        "rounds",
        "turns",
        "difficulty",
        "xp",
        "xp_budget",
    ];
    csv::of_fields(rows, &fields)
}

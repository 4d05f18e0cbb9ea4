//! The report of `odds` for several groups of enemies, with a row for each.

use serde::Serialize;
use serde_json::Value;

use super::actions;
use super::json::{self, OddsJson, SummaryJson};
use super::result::OddsResult;
use crate::ui::messages::tr;
use crate::ui::report::block::{Block, Cell, Report};
use crate::ui::report::caveats;
use crate::ui::report::figures::{chance, table_precision};
use crate::ui::report::json::to_value;
use crate::ui::report::verdict::{EncounterRow, encounter_table, explain_thresholds};
use crate::ui::text::escape;

/// Each `--vs` with its result. Never empty.
pub struct EncountersReport<'a>(pub Vec<(&'a str, &'a OddsResult<'a>)>);

#[derive(Serialize)]
struct EncountersJson<'a> {
    seed: String,
    rows: Vec<RowJson<'a>>,
}

#[derive(Serialize)]
struct RowJson<'a> {
    vs: &'a str,
    #[serde(flatten)]
    summary: SummaryJson<'a>,
    /// Its `rounds` and `turns` replace those of the summary.
    #[serde(flatten)]
    odds: OddsJson<'a>,
}

impl Report for EncountersReport<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (subject, results) = (self.0[0].1.subject, self.0.iter().map(|(_, result)| result));
        let localizer = subject.localizer;
        let rows = self.0.iter().map(|(vs, result)| {
            let team = result.own_team();
            EncounterRow {
                name: escape(vs),
                win: Cell::Heat { fraction: team.win.value, text: chance(team.win) },
                any_death: team.any_death,
                hurt: result.own_side().hurt,
                rounds: result.odds.mean_rounds,
                turns: result.odds.mean_turns,
                verdict: result.verdict(),
            }
        });
        let lead = tr!(localizer, "encounters-lead", team = subject.team_label());
        let mut blocks = vec![subject.title(), Block::Lead(lead)];
        let fights: Vec<_> = results.clone().map(|it| it.subject.localizer).collect();
        blocks.extend(caveats::for_many_fights(&fights));
        blocks.push(encounter_table(subject, rows));
        let wins = results.clone().map(|it| it.own_team().win);
        blocks.push(Block::Note(table_precision(&localizer, wins)));
        if results.clone().any(|it| it.verdict().is_some()) {
            blocks.push(explain_thresholds(&localizer));
        }
        for (vs, result) in &self.0 {
            blocks.extend(actions::section(result, &format!("{}: ", escape(vs))));
        }
        blocks
    }

    fn json(&self) -> Value {
        let rows = self.0.iter().map(|(vs, it)| RowJson {
            vs,
            summary: json::summary(it),
            odds: json::odds(it),
        });
        let seed = self.0[0].1.subject.seed.to_string();
        to_value(EncountersJson { seed, rows: rows.collect() })
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        json::to_csv("vs", &self.0)
    }
}

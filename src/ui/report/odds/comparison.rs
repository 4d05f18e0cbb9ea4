//! The report of `odds` for two sources, A and B, side by side.

use indexmap::IndexMap;
use serde::Serialize;
use serde_json::Value;

use super::actions;
use super::json::{self, OddsJson};
use super::result::OddsResult;
use crate::analysis::estimate::Estimate;
use crate::scenario::model::name_key;
use crate::terms::TeamId;
use crate::ui::messages::tr;
use crate::ui::report::block::{Block, Report, column, row};
use crate::ui::report::caveats;
use crate::ui::report::figures::{DASH, chance, chance_or_interval, one_decimal, signed_points};
use crate::ui::report::json::{WinJson, to_value};
use crate::ui::text::{escape, strip_styles};

pub struct ComparisonReport<'a>(pub [&'a OddsResult<'a>; 2]);

#[derive(Serialize)]
struct ComparisonJson<'a> {
    difference: Vec<DifferenceJson<'a>>,
    a: OddsJson<'a>,
    b: OddsJson<'a>,
}

#[derive(Serialize)]
struct DifferenceJson<'a> {
    name: &'a str,
    #[serde(flatten)]
    win: WinJson,
}

fn team_name<'a>(result: &'a OddsResult, team: TeamId) -> &'a str {
    &result.subject.localizer.fight.compiled.team(team).name
}

impl ComparisonReport<'_> {
    /// For each team that both have: its id in A, and its chance to win in A and in B.
    fn shared_teams(&self) -> impl Iterator<Item = (TeamId, Estimate, Estimate)> {
        let [a, b] = self.0;
        a.teams().filter_map(move |(team, before)| {
            let name = name_key(team_name(a, team));
            let (_, after) = b.teams().find(|(id, _)| name_key(team_name(b, *id)) == name)?;
            Some((team, before.win, after.win))
        })
    }

    fn lead(&self) -> Option<Block> {
        let [a, b] = self.0.map(|result| result.subject.localizer);
        let (team, before, after) = self.shared_teams().next()?;
        let Estimate { low, high, .. } = after.minus(before);
        let id = if low <= 0.0 && high >= 0.0 { "compare-same" } else { "compare-lead" };
        let [before, after] = [before, after].map(chance_or_interval);
        let lead = tr!(a, id, team = a.team(team), before = before, after = after);
        let localizer = if caveats::strongest_partial_monster(b).is_some() { b } else { a };
        Some(caveats::lead(localizer, lead))
    }

    fn table(&self) -> Block {
        // Rows are matched by their plain label, and one that only A or B has is still shown.
        let mut chances = IndexMap::new();
        for (side, result) in self.0.into_iter().enumerate() {
            let mut own = IndexMap::new();
            own.extend(labelled_chances(result).into_iter().map(|row| (strip_styles(&row.0), row)));
            for (key, (label, estimate)) in own {
                chances.entry(key).or_insert((label, [None; 2])).1[side] = Some(estimate);
            }
        }
        let localizer = self.0[0].subject.localizer;
        let mut rows = vec![row!["", "A", "B", column(&localizer, "difference")]];
        for (label, [before, after]) in chances.into_values() {
            let [a, b] = [before, after].map(|it| it.map_or(DASH.into(), chance));
            let difference = before.zip(after).map(|(before, after)| after.minus(before));
            rows.push(row![label, a, b, difference.map(signed_points)]);
        }
        let verdict = |it: &OddsResult| it.verdict().map_or(DASH.into(), |it| it.label(&localizer));
        for (id, [a, b]) in [
            ("row-rounds", self.0.map(|it| one_decimal(it.odds.mean_rounds))),
            ("row-turns", self.0.map(|it| one_decimal(it.odds.mean_turns))),
            ("column-verdict", self.0.map(verdict)),
        ] {
            if a != DASH || b != DASH {
                rows.push(row![tr!(localizer, id), a, b, ""]);
            }
        }
        Block::Table(rows)
    }
}

fn labelled_chances(result: &OddsResult) -> Vec<(String, Estimate)> {
    let localizer = result.subject.localizer;
    let label = |id, team| tr!(localizer, id, team = localizer.team(team));
    let mut rows: Vec<_> = result.teams().map(|(id, it)| (label("row-wins", id), it.win)).collect();
    rows.push((tr!(localizer, "row-draw"), result.odds.draw));
    rows.extend(result.teams().map(|(id, it)| (label("row-any-death", id), it.any_death)));
    for (localizer, id, odds) in result.main_combatants() {
        rows.push((tr!(localizer, "row-dies", who = localizer.name(id)), odds.death));
    }
    rows
}

/// Lists the lines of A and B. A line that only one of them has is marked with its letter.
fn merge_lines([a, b]: [Vec<String>; 2]) -> Vec<Block> {
    let from_a = a.iter().map(|it| if b.contains(it) { it.clone() } else { format!("A: {it}") });
    let from_b = b.iter().filter(|it| !a.contains(it)).map(|it| format!("B: {it}"));
    from_a.chain(from_b).map(Block::Text).collect()
}

impl Report for ComparisonReport<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (subject, sides) = (self.0[0].subject, [("A", self.0[0]), ("B", self.0[1])]);
        let mut blocks = vec![subject.custom_title(tr!(subject.localizer, "compare-title"))];
        blocks.extend(self.lead());
        blocks.extend(merge_lines(self.0.map(|it| caveats::lines(it.subject.localizer))));
        for (letter, result) in sides {
            let method = result.ending.clone().unwrap_or_else(|| result.method());
            blocks.push(Block::Text(format!("{letter}: {}. {method}", escape(&result.arguments))));
        }
        blocks.push(self.table());
        for (letter, result) in sides {
            blocks.extend(actions::section(result, &format!("{letter}: ")));
        }
        blocks.push(Block::Heading(tr!(subject.localizer, "assumed")));
        blocks.extend(merge_lines(self.0.map(OddsResult::assumptions)));
        blocks
    }

    fn json(&self) -> Value {
        let difference = self.shared_teams().map(|(team, before, after)| DifferenceJson {
            name: team_name(self.0[0], team),
            win: after.minus(before).into(),
        });
        let [a, b] = self.0.map(json::odds);
        to_value(ComparisonJson { difference: difference.collect(), a, b })
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        json::to_csv("source", &self.0.map(|result| (&*result.arguments, result)))
    }
}

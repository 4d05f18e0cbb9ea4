//! The report of `odds` for one source.

use serde_json::Value;

use super::result::OddsResult;
use super::{actions, json, plays, profile, series};
use crate::analysis::estimate::Estimate;
use crate::analysis::play_table::PlayTable;
use crate::ui::messages::tr;
use crate::ui::report::block::{Bar, Block, Cell, Report, header_row, row};
use crate::ui::report::caveats;
use crate::ui::report::figures::{DASH, chance, chance_or_interval, interval, one_decimal};
use crate::ui::report::json::to_value;
use crate::ui::report::verdict::explain_thresholds;
use crate::ui::text::{Style, escape};

const MAX_BARS: u32 = 10;
const MAX_TYPICAL_BATTLES: usize = 4;

impl OddsResult<'_> {
    fn headline(&self) -> Option<String> {
        series::lead(self).or_else(|| {
            let (localizer, (team, odds)) = (self.subject.localizer, self.teams().next()?);
            let team = localizer.team(team);
            Some(tr!(localizer, "odds-lead", team = team, chance = chance_or_interval(odds.win)))
        })
    }

    /// The headline and the rows so far, to show while the table of play is filled in.
    pub fn preview(&self, so_far: &PlayTable) -> Vec<String> {
        let rows = so_far.rows.iter().map(|row| plays::preview_line(self, row));
        self.headline().into_iter().chain(rows).collect()
    }
}

impl Report for OddsResult<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (localizer, odds, verdict) = (self.subject.localizer, &self.odds, self.verdict());
        let mut blocks = vec![self.subject.title()];
        if let Some(ending) = &self.ending {
            blocks.push(Block::Lead(ending.clone()));
            return blocks;
        }
        blocks.extend(profile::subtitle(self));
        blocks.extend(self.headline().map(|headline| {
            let sentences = [caveats::qualified(localizer, headline)].into_iter();
            Block::Lead(Vec::from_iter(sentences.chain(plays::lead_note(self))).join(" "))
        }));
        blocks.extend(verdict.as_ref().map(|verdict| {
            let sentences = [verdict.sentence(&localizer)].into_iter();
            Block::Text(
                Vec::from_iter(sentences.chain(plays::verdict_note(self, verdict))).join(" "),
            )
        }));
        let (caveats, overflow) = caveats::for_one_fight(localizer);
        blocks.extend(caveats);
        blocks.push(Block::Text(self.method()));
        blocks.extend(plays::section(self));
        match &odds.series {
            Some(series) => blocks.extend(series::fights_section(self, series)),
            None => blocks.push(teams_table(self)),
        }
        blocks.push(combatants_table(self));
        blocks.extend(odds.series.as_ref().and_then(|it| series::resources_table(self, it)));
        blocks.extend(profile::section(self));
        blocks.extend(actions::section(self, ""));
        blocks.extend(length_section(self));
        blocks.push(Block::Heading(tr!(localizer, "assumed")));
        blocks.extend(self.assumptions().into_iter().map(Block::Text));
        blocks.extend(caveats::edition(localizer).map(Block::Text));
        blocks.extend(verdict.map(|_| explain_thresholds(&localizer)));
        blocks.extend(overflow);
        blocks.extend(typical_battles(self));
        blocks
    }

    fn json(&self) -> Value {
        to_value(json::odds(self))
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        json::to_csv("source", &[(&self.arguments, self)])
    }
}

fn teams_table(result: &OddsResult) -> Block {
    let (localizer, draw) = (result.subject.localizer, result.odds.draw);
    let row = |name: String, win: Estimate, any_death: Option<Estimate>| {
        let interval = (!win.is_exact()).then(|| interval(win));
        row![name, chance(win), Cell::Bar(win.value), interval, any_death.map(chance)]
    };
    let interval = if draw.is_exact() { "" } else { "interval" };
    let mut rows = vec![header_row(&localizer, &["team", "wins", "", interval, "any-death"])];
    rows.extend(result.teams().map(|(id, it)| row(localizer.team(id), it.win, Some(it.any_death))));
    rows.push(row(tr!(localizer, "row-draw"), draw, None));
    Block::Table(rows)
}

fn combatants_table(result: &OddsResult) -> Block {
    let columns = ["combatant", "falls", "dies", "health-left", "dealt", "taken"];
    let mut rows = vec![header_row(&result.subject.localizer, &columns)];
    for (localizer, id, odds) in result.main_combatants() {
        let [health, dealt, taken] =
            [odds.health, odds.stats.dealt(), odds.stats.taken].map(|mean| format!("{mean:.1}"));
        rows.push(if localizer.fight.compiled.template(id).is_scenery {
            row![localizer.name(id), DASH, DASH, DASH, dealt, DASH]
        } else {
            row![localizer.name(id), chance(odds.down), chance(odds.death), health, dealt, taken]
        });
    }
    Block::Table(rows)
}

fn length_section(result: &OddsResult) -> Vec<Block> {
    let (localizer, odds) = (result.subject.localizer, &result.odds);
    let [turns, rounds] = [odds.mean_turns, odds.mean_rounds].map(one_decimal);
    let (id, histogram) = match (odds.mean_turns, odds.mean_rounds) {
        (None, _) => return vec![Block::Heading(tr!(localizer, "odds-endless"))],
        (_, None) => ("odds-length", &odds.turn_histogram),
        // Exact odds have the mean of the rounds, but not their histogram.
        _ if odds.round_histogram.is_empty() => ("odds-length-both", &odds.turn_histogram),
        _ => ("odds-length-rounds", &odds.round_histogram),
    };
    let mut blocks = vec![Block::Heading(tr!(localizer, id, turns = turns, rounds = rounds))];
    blocks.extend(localizer.fight.upcoming.is_empty().then(|| Block::Histogram(bars(histogram))));
    blocks
}

/// Groups a histogram into at most `MAX_BARS` of a round width, and drops its thin tails.
fn bars(histogram: &[(u32, f64)]) -> Vec<Bar> {
    let total: f64 = histogram.iter().map(|(_, chance)| chance).sum();
    let quantile = |fraction: f64| {
        let mut sum = 0.0;
        let reached = histogram.iter().find(|(_, chance)| {
            sum += chance;
            sum >= fraction * total
        });
        reached.map_or(0, |(length, _)| *length)
    };
    let (low, high) = (quantile(0.002), quantile(0.998));
    let mut widths = (0..9).flat_map(|power| [1, 2, 3, 5].map(|width| width * 10u32.pow(power)));
    let width = widths.find(|width| high / width - low / width < MAX_BARS).unwrap_or(u32::MAX / 2);
    let bar = |index: u32| {
        let (first, last) = (index * width, (index * width).saturating_add(width - 1));
        let included = histogram.iter().filter(|(length, _)| (first..=last).contains(length));
        Bar { first, last, fraction: included.fold(0.0, |sum, (_, chance)| sum + chance) }
    };
    (low / width..=high / width).map(bar).collect()
}

/// The commands that replay a typical win of each team.
fn typical_battles(result: &OddsResult) -> Vec<Block> {
    let (mut blocks, arguments) = (Vec::new(), escape(&result.arguments));
    let teams = result.all_teams().into_iter();
    let wins =
        teams.filter_map(|(localizer, team, odds)| Some((localizer, team, odds.typical_win?)));
    for (localizer, team, seed) in wins.take(MAX_TYPICAL_BATTLES) {
        let id = if team.index() == 0 { "typical-win" } else { "typical-loss" };
        let text = tr!(localizer, id, team = localizer.team(team));
        if blocks.is_empty() {
            blocks.push(Block::Heading(text));
        } else {
            blocks.push(Block::Text(Style::Bold.paint(text)));
        }
        blocks.push(Block::Command(format!("turnorder simulate {arguments} --seed {seed}")));
    }
    blocks
}

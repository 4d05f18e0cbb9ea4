//! The report of `tune` over two numbers, or over one and several groups of enemies.

use serde_json::{Value, json};

use super::figures::{measured, trial, wanted};
use super::tune::{found, outcome, point};
use super::{Block, Cell, Report, caveats, csv};
use crate::analysis::table::{Best, Row};
use crate::analysis::trial::Measure;
use crate::analysis::tuner::{Fit, Point, Target};
use crate::dice::Seed;
use crate::terms::TeamId;
use crate::ui::interrupt;
use crate::ui::jsonl::joined;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::text::escape;

/// What the keys of the rows stand for.
pub enum Rows<'a> {
    /// Of the number at this path.
    Values(&'a str),
    /// Places in this list: a `--vs`, and the voice of its fight.
    Enemies(Vec<(&'a str, Localizer<'a>)>),
}

pub struct Tabled<'a> {
    pub localizer: Localizer<'a>,
    pub team: TeamId,
    pub seed: Seed,
    pub labels: Rows<'a>,
    /// Of the number of the columns.
    pub path: &'a str,
    pub columns: Vec<i64>,
    pub rows: Vec<Row>,
    pub targets: &'a [Target],
    pub best: Option<Best>,
}

impl Tabled<'_> {
    fn key(&self, row: &Row) -> Value {
        match &self.labels {
            Rows::Values(_) => row.key.into(),
            Rows::Enemies(all) => all[row.key as usize].0.into(),
        }
    }

    fn voices(&self) -> Vec<Localizer<'_>> {
        match &self.labels {
            Rows::Values(_) => vec![self.localizer],
            Rows::Enemies(all) => all.iter().map(|it| it.1).collect(),
        }
    }

    fn cells<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = Option<&'a Point>> {
        self.columns.iter().map(|value| row.points.iter().find(|it| it.value == *value))
    }

    fn all_cells(&self) -> impl Iterator<Item = &Point> {
        self.rows.iter().flat_map(|row| self.cells(row).flatten())
    }

    /// A row's value for the first target stands after its cells.
    fn heat_map(&self, measure: Measure) -> Block {
        let localizer = self.localizer;
        let means = self.all_cells().map(|it| it.trial.of(measure).value);
        let most = if measure.is_a_chance() { 1.0 } else { means.fold(1e-9, f64::max) };
        let target = self.targets.first().filter(|it| it.measure == measure);
        let corner = match self.labels {
            Rows::Values(path) => escape(path),
            Rows::Enemies(_) => say!(localizer, "column-against"),
        };
        let heads = self.columns.iter().map(i64::to_string);
        let last = target.map(|it| say!(localizer, "table-for", target = wanted(&localizer, *it)));
        let mut rows =
            vec![[corner].into_iter().chain(heads).chain(last).map(Cell::from).collect()];
        for row in &self.rows {
            let label = self.key(row).as_str().map_or(row.key.to_string(), escape);
            let cells = self.cells(row).map(|it| match it.map(|it| it.trial.of(measure).value) {
                Some(mean) if measure.is_a_chance() => {
                    Cell::Heat { share: mean, text: format!("{:.0}", mean * 100.0) }
                }
                Some(mean) if mean.is_finite() => {
                    Cell::Heat { share: mean / most, text: format!("{mean:.1}") }
                }
                _ => String::from("–").into(),
            });
            let last = row.tuned.as_ref().filter(|_| target.is_some()).map(|it| {
                let value =
                    format!("{} ({})", it.nearest.value, measured(&it.nearest.trial, measure));
                if it.fit == Fit::OutOfReach && !interrupt::requested() {
                    "–".into()
                } else {
                    value
                }
            });
            rows.push(
                [label.into()].into_iter().chain(cells).chain(last.map(Cell::from)).collect(),
            );
        }
        Block::Table(rows)
    }

    fn lead(&self) -> Vec<Block> {
        let (localizer, team) = (self.localizer, self.localizer.team(self.team));
        let (Some(Best { key, point, is_near }), Rows::Values(path)) = (&self.best, &self.labels)
        else {
            return vec![Block::Lead(say!(localizer, "table-lead", team = team))];
        };
        let values = escape(&format!("{path} = {key}, {} = {}", self.path, point.value));
        let outcome = outcome(localizer, self.team, point, self.targets);
        let lead = caveats::lead(
            localizer,
            say!(localizer, "tune-lead", values = values, outcome = outcome),
        );
        let wanted: Vec<_> = self.targets.iter().map(|it| wanted(&localizer, *it)).collect();
        let id = if interrupt::requested() { "tune-cut-short" } else { "table-missed" };
        let missed = say!(localizer, id, targets = wanted.join(", "));
        [lead].into_iter().chain((!is_near).then_some(Block::Text(missed))).collect()
    }
}

impl Report for Tabled<'_> {
    fn blocks(&self) -> Vec<Block> {
        let localizer = self.localizer;
        let mut blocks = vec![Block::Title(caveats::title(localizer, self.seed))];
        blocks.extend(self.lead());
        blocks.extend(caveats::of_all(self.voices().into_iter()));
        let others = self.targets.iter().map(|it| it.measure).filter(|it| *it != Measure::Win);
        for measure in [Measure::Win].into_iter().chain(others) {
            let id = format!("table-of-{}", super::figures::name_of(measure));
            let what = say!(localizer, &id, team = localizer.team(self.team));
            let heading = say!(localizer, "table-across", what = what, path = escape(self.path));
            blocks.push(Block::Heading(heading));
            blocks.push(self.heat_map(measure));
        }
        let margins = self.all_cells().map(|it| it.trial.of(Measure::Win).margin());
        blocks.push(Block::Note(caveats::within(localizer, margins.fold(0.0, f64::max))));
        blocks
    }

    fn json(&self) -> Value {
        let name = if let Rows::Values(_) = self.labels { "value" } else { "vs" };
        let rows = self.rows.iter().map(|row| {
            let tuned = self.targets.first().zip(row.tuned.as_ref());
            let curve: Vec<_> = self.cells(row).flatten().map(point).collect();
            json!({name: self.key(row), "found": tuned.map(|it| found(*it.0, it.1)), "curve": curve})
        });
        let best = self.best.as_ref().map_or(json!({}), |Best { key, point, is_near }| {
            let fit = if *is_near { "near" } else { "out_of_reach" };
            joined(json!({"values": [key, point.value], "fit": fit}), trial(&point.trial))
        });
        let vary = match self.labels {
            Rows::Values(path) => vec![path, self.path],
            Rows::Enemies(_) => vec![self.path],
        };
        let left_out = self.voices().into_iter().flat_map(caveats::left_out);
        let own = json!({
            "vary": vary, "team": self.localizer.fight.compiled.team(self.team).name, "seed": self.seed.to_string(),
            "rows": Vec::from_iter(rows), "left_out": indexmap::IndexSet::<_>::from_iter(left_out),
        });
        joined(best, own)
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        let cells = self.rows.iter().flat_map(|row| {
            self.cells(row).flatten().map(|it| joined(json!({"key": self.key(row)}), point(it)))
        });
        let fields = ["key", "value", "win", "low", "high", "deaths", "rounds", "turns"];
        let mut rows = csv::of_fields(cells, &fields);
        rows[0][0] = if let Rows::Values(path) = self.labels { path } else { "vs" }.into();
        rows[0][1] = self.path.into();
        rows
    }
}

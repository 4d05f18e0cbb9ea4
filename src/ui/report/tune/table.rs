//! The report of `tune` for two varied numbers, or for one number and several groups of enemies.

use indexmap::IndexSet;
use serde::Serialize;
use serde_json::Value;

use super::point::{PointJson, TunedJson, extra_metrics, format_metric, format_target, lead};
use crate::analysis::variants::measurement::Metric;
use crate::analysis::variants::table::{BestCell, Row};
use crate::analysis::variants::tuner::{Fit, Point, Target, TuneResult};
use crate::ui::interrupt;
use crate::ui::localizer::Localizer;
use crate::ui::messages::tr;
use crate::ui::report::block::{Block, Cell, Report, column, row};
use crate::ui::report::caveats::{self, LeftOutJson};
use crate::ui::report::csv;
use crate::ui::report::figures::{DASH, table_precision};
use crate::ui::report::json::{MeasurementJson, to_value};
use crate::ui::report::subject::{Subject, SubjectJson};
use crate::ui::text::escape;

/// What the keys of the rows mean.
#[derive(Clone, Copy)]
pub enum RowAxis<'a> {
    /// Values of the number at this path.
    Values(&'a str),
    /// Indexes into this list of `--vs` arguments.
    Enemies(&'a [String]),
}

pub struct TableReport<'a> {
    pub subject: Subject<'a>,
    /// One localizer for each group of enemies.
    pub fights: Vec<Localizer<'a>>,
    pub row_axis: RowAxis<'a>,
    pub column_path: &'a str,
    pub columns: Vec<i64>,
    pub rows: Vec<Row>,
    pub targets: &'a [Target],
    pub best: Option<BestCell>,
}

#[derive(Serialize)]
struct TableJson<'a> {
    #[serde(flatten)]
    best: Option<BestJson>,
    vary: Vec<&'a str>,
    #[serde(flatten)]
    subject: SubjectJson<'a>,
    rows: Vec<RowJson<'a>>,
    left_out: IndexSet<LeftOutJson<'a>>,
}

#[derive(Serialize)]
struct BestJson {
    values: [i64; 2],
    fit: &'static str,
    #[serde(flatten)]
    result: MeasurementJson,
}

#[derive(Serialize)]
struct RowJson<'a> {
    #[serde(skip_serializing_if = "Option::is_none")]
    value: Option<i64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vs: Option<&'a str>,
    found: Option<TunedJson<'a>>,
    curve: Vec<PointJson>,
}

impl TableReport<'_> {
    fn row_path(&self) -> Option<&str> {
        if let RowAxis::Values(path) = self.row_axis { Some(path) } else { None }
    }

    fn enemies(&self, row: &Row) -> Option<&str> {
        if let RowAxis::Enemies(all) = self.row_axis { Some(&all[row.key as usize]) } else { None }
    }

    /// The row's point in each column; `None` where it was cancelled.
    fn cells<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = Option<&'a Point>> {
        self.columns.iter().map(|value| row.curve.points.iter().find(|it| it.value == *value))
    }

    fn all_cells(&self) -> impl Iterator<Item = &Point> {
        self.rows.iter().flat_map(|row| self.cells(row).flatten())
    }

    /// The map of the first target's metric has a last column with each row's tuned value.
    fn heat_map(&self, metric: Metric) -> Block {
        let localizer = self.subject.localizer;
        let mean = |point: &Point| point.result.get(metric).value;
        let max = self.all_cells().map(mean).fold(1e-9, f64::max);
        let target = self.targets.first().filter(|target| target.metric == metric);
        let mut header =
            row![self.row_path().map_or_else(|| column(&localizer, "against"), escape)];
        header.extend(self.columns.iter().map(|value| value.to_string().into()));
        if let Some(target) = target {
            let target = format_target(&localizer, *target);
            header.push(tr!(localizer, "table-for", target = target).into());
        }
        let mut rows = vec![header];
        for row in &self.rows {
            let mut cells = row![self.enemies(row).map_or(row.key.to_string(), escape)];
            cells.extend(self.cells(row).map(|point| match point.map(mean) {
                Some(mean) if metric.is_probability() => {
                    Cell::Heat { fraction: mean, text: format!("{:.0}", mean * 100.0) }
                }
                Some(mean) if mean.is_finite() => {
                    Cell::Heat { fraction: mean / max, text: format!("{mean:.1}") }
                }
                _ => DASH.into(),
            }));
            cells.extend(target.and(row.curve.tuned.as_ref()).map(tuned_cell));
            rows.push(cells);
        }
        Block::Table(rows)
    }

    fn lead(&self) -> Vec<Block> {
        let localizer = self.subject.localizer;
        let (Some(BestCell { key, point, is_near }), Some(path)) = (&self.best, self.row_path())
        else {
            let team = self.subject.team_label();
            return vec![Block::Lead(tr!(localizer, "table-lead", team = team))];
        };
        let values = format!("{path} = {key}, {} = {}", self.column_path, point.value);
        let mut blocks = vec![lead(self.subject, &values, point, self.targets)];
        if !is_near {
            let targets: Vec<_> =
                self.targets.iter().map(|it| format_target(&localizer, *it)).collect();
            let id = if interrupt::requested() { "tune-cut-short" } else { "table-missed" };
            blocks.push(Block::Text(tr!(localizer, id, targets = targets.join(", "))));
        }
        blocks
    }
}

fn tuned_cell(TuneResult { target, nearest, fit, .. }: &TuneResult) -> Cell {
    if *fit == Fit::OutOfReach && !interrupt::requested() {
        return DASH.into();
    }
    format!("{} ({})", nearest.value, format_metric(nearest, target.metric)).into()
}

impl Report for TableReport<'_> {
    fn blocks(&self) -> Vec<Block> {
        let (localizer, path) = (self.subject.localizer, escape(self.column_path));
        let mut blocks = vec![self.subject.title()];
        blocks.extend(self.lead());
        blocks.extend(caveats::for_many_fights(&self.fights));
        for metric in [Metric::Win].into_iter().chain(extra_metrics(self.targets)) {
            let id = format!("table-of-{}", metric.name());
            let what = tr!(localizer, &id, team = self.subject.team_label());
            blocks.push(Block::Heading(tr!(localizer, "table-across", what = what, path = &path)));
            blocks.push(self.heat_map(metric));
        }
        let wins = self.all_cells().map(|point| point.result.get(Metric::Win));
        blocks.push(Block::Note(table_precision(&localizer, wins)));
        blocks
    }

    fn json(&self) -> Value {
        let rows = self.rows.iter().map(|row| RowJson {
            value: self.row_path().map(|_| row.key),
            vs: self.enemies(row),
            found: row.curve.tuned.as_ref().map(TunedJson::from),
            curve: self.cells(row).flatten().map(PointJson::from).collect(),
        });
        let best = self.best.as_ref().map(|BestCell { key, point, is_near }| BestJson {
            values: [*key, point.value],
            fit: if *is_near { "near" } else { "out_of_reach" },
            result: (&point.result).into(),
        });
        to_value(TableJson {
            best,
            vary: self.row_path().into_iter().chain([self.column_path]).collect(),
            subject: self.subject.json(),
            rows: rows.collect(),
            left_out: self.fights.iter().copied().flat_map(caveats::left_out).collect(),
        })
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        let cells = self.rows.iter().flat_map(|row| {
            self.cells(row).flatten().map(|point| {
                let mut cell = to_value(PointJson::from(point));
                cell["key"] = self.enemies(row).map_or(row.key.into(), Value::from);
                cell
            })
        });
        let mut rows = csv::select("key,value,win,low,high,deaths,rounds,turns", cells);
        rows[0][0] = self.row_path().unwrap_or("vs").into();
        rows[0][1] = self.column_path.into();
        rows
    }
}

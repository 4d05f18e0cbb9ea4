//! The report of `tune` for one varied number.

use serde::Serialize;
use serde_json::Value;

use super::point::{PointJson, TunedJson, format_metric, format_target, lead};
use crate::analysis::variants::measurement::Metric;
use crate::analysis::variants::tuner::{Curve, Fit, Point, TuneResult};
use crate::ui::messages::tr;
use crate::ui::report::block::{Block, Cell, CurveChart, Report, column, header_row, row};
use crate::ui::report::caveats::{self, LeftOutJson};
use crate::ui::report::csv;
use crate::ui::report::figures::{chance, count, interval};
use crate::ui::report::json::to_value;
use crate::ui::report::subject::{Subject, SubjectJson};
use crate::ui::text::escape;
use crate::ui::{interrupt, output};

pub struct CurveReport<'a> {
    pub subject: Subject<'a>,
    /// The path of the varied number.
    pub path: &'a str,
    /// It has at least one point.
    pub curve: Curve,
}

#[derive(Serialize)]
struct CurveJson<'a> {
    #[serde(flatten)]
    tuned: Option<TunedJson<'a>>,
    vary: &'a str,
    #[serde(flatten)]
    subject: SubjectJson<'a>,
    curve: Vec<PointJson>,
    left_out: Vec<LeftOutJson<'a>>,
}

impl CurveReport<'_> {
    /// The target's metric, unless that is the chance to win.
    fn extra_metric(&self) -> Option<Metric> {
        self.curve.tuned.as_ref().map(|it| it.target.metric).filter(|it| *it != Metric::Win)
    }

    fn lead(&self) -> Vec<Block> {
        let localizer = self.subject.localizer;
        let Some(TuneResult { target, nearest, fit, elsewhere }) = &self.curve.tuned else {
            let (team, path) = (self.subject.team_label(), escape(self.path));
            return vec![Block::Lead(tr!(localizer, "tune-curve", team = team, path = path))];
        };
        let values = format!("{} = {}", self.path, nearest.value);
        let mut blocks = vec![lead(self.subject, &values, nearest, &[*target])];
        let wanted = format_target(&localizer, *target);
        let warning = match fit {
            _ if interrupt::requested() => Some(tr!(localizer, "tune-cut-short")),
            Fit::Near => None,
            Fit::OutOfReach => Some(tr!(localizer, "tune-out-of-reach", target = &wanted)),
            Fit::Jump(neighbour) => {
                let (value, there) = (neighbour.value, format_metric(neighbour, target.metric));
                Some(tr!(localizer, "tune-jump", target = &wanted, value = value, chance = there))
            }
        };
        blocks.extend(warning.map(Block::Text));
        if !elsewhere.is_empty() {
            let values = Vec::from_iter(elsewhere.iter().map(i64::to_string)).join(", ");
            let text = tr!(localizer, "tune-elsewhere", target = wanted, values = values);
            blocks.push(Block::Text(text));
        }
        blocks
    }

    /// A row of "…" stands wherever values are left out.
    fn table(&self) -> Block {
        let (localizer, points, shown) = (self.subject.localizer, &self.curve.points, self.shown());
        let is_exact = shown.iter().all(|point| point.result.is_exact());
        let columns =
            if is_exact { ["wins", "", "", ""] } else { ["wins", "", "interval", "battles"] };
        let mut header = row![escape(self.path)];
        header.extend(header_row(&localizer, &columns));
        header.extend(self.extra_metric().map(|it| column(&localizer, it.name()).into()));
        let (mut rows, mut next_value) = (vec![header], points[0].value);
        for point in shown {
            rows.extend((point.value > next_value).then(|| row!["…"]));
            next_value = point.value + 1;
            let win = point.result.get(Metric::Win);
            let mut row = row![point.value.to_string(), chance(win), Cell::Bar(win.value)];
            row.extend(match point.result.runs {
                0 => row![tr!(localizer, "exact"), ""],
                runs => row![interval(win), count(&localizer, runs)],
            });
            row.extend(self.extra_metric().map(|it| format_metric(point, it).into()));
            rows.push(row);
        }
        rows.extend((next_value <= points[points.len() - 1].value).then(|| row!["…"]));
        Block::Table(rows)
    }

    /// All the points if they fit on the screen. Otherwise those around the answer, or an even sample.
    fn shown(&self) -> Vec<&Point> {
        // The header and the prompt take three lines. A very short screen has to scroll.
        let max_rows = output::size().1.max(24) - 3;
        let (points, last) = (&self.curve.points, self.curve.points.len() - 1);
        if points.len() <= max_rows {
            points.iter().collect()
        } else if let Some(tuned) = &self.curve.tuned {
            let index = points.iter().position(|it| it.value == tuned.nearest.value).unwrap_or(0);
            points[index.saturating_sub(2)..=last.min(index + 2)].iter().collect()
        } else {
            // Each step takes two rows: a gap and a value.
            let step = last.div_ceil((max_rows - 1) / 2);
            points[..last].iter().step_by(step).chain([&points[last]]).collect()
        }
    }
}

impl Report for CurveReport<'_> {
    fn blocks(&self) -> Vec<Block> {
        let metric = self.extra_metric().unwrap_or(Metric::Win);
        let chart = CurveChart {
            points: self.curve.points.iter().map(|it| (it.value, it.result.get(metric))).collect(),
            target: self.curve.tuned.as_ref().map(|tuned| tuned.target.value),
            is_probability: metric.is_probability(),
        };
        let (caveats, overflow) = caveats::for_one_fight(self.subject.localizer);
        let mut blocks = vec![self.subject.title()];
        blocks.extend(self.lead());
        blocks.extend(caveats);
        blocks.extend([Block::CurveChart(chart), self.table()]);
        blocks.extend(overflow);
        blocks
    }

    fn json(&self) -> Value {
        to_value(CurveJson {
            tuned: self.curve.tuned.as_ref().map(TunedJson::from),
            vary: self.path,
            subject: self.subject.json(),
            curve: self.curve.points.iter().map(PointJson::from).collect(),
            left_out: caveats::left_out(self.subject.localizer),
        })
    }

    fn csv(&self) -> Vec<Vec<Value>> {
        let extra = self.extra_metric().map(|it| format!(",{}", it.name())).unwrap_or_default();
        let points = self.curve.points.iter().map(|point| to_value(PointJson::from(point)));
        csv::select(&format!("value,win,low,high{extra}"), points)
    }
}

//! How both reports of `tune` describe a measured point and a target.

use serde::Serialize;

use crate::analysis::variants::measurement::Metric;
use crate::analysis::variants::tuner::{Fit, Point, Target, TuneResult};
use crate::ui::messages::{Messages, tr};
use crate::ui::report::block::Block;
use crate::ui::report::caveats;
use crate::ui::report::figures::{chance, chance_or_interval, one_decimal, percent};
use crate::ui::report::json::MeasurementJson;
use crate::ui::report::subject::Subject;
use crate::ui::text::escape;

pub fn format_metric(point: &Point, metric: Metric) -> String {
    let estimate = point.result.get(metric);
    match metric {
        _ if metric.is_probability() => chance(estimate),
        Metric::Deaths => format!("{:.2}", estimate.value),
        _ => one_decimal(Some(estimate.value)),
    }
}

/// For example, "70.0%" or "6 rounds".
pub fn format_target(messages: &Messages, Target { metric, value }: Target) -> String {
    match metric {
        Metric::Win => percent(value),
        _ => tr!(messages, &format!("so-many-{}", metric.name()), mean = value.to_string()),
    }
}

/// The metrics that are shown besides the chance to win.
pub fn extra_metrics(targets: &[Target]) -> impl Iterator<Item = Metric> {
    targets.iter().map(|target| target.metric).filter(|metric| *metric != Metric::Win)
}

/// The lead that gives the `values` found and their outcome, such as "party wins 70.2%, in 5.9 rounds".
pub fn lead(subject: Subject, values: &str, point: &Point, targets: &[Target]) -> Block {
    let (localizer, win) = (subject.localizer, chance_or_interval(point.result.get(Metric::Win)));
    let mut outcome = tr!(localizer, "outcome-win", team = subject.team_label(), chance = win);
    for metric in extra_metrics(targets) {
        let id = format!("outcome-{}", metric.name());
        outcome += &format!(", {}", tr!(localizer, &id, mean = format_metric(point, metric)));
    }
    caveats::lead(
        localizer,
        tr!(localizer, "tune-lead", values = escape(values), outcome = outcome),
    )
}

#[derive(Serialize)]
pub struct PointJson {
    value: i64,
    #[serde(flatten)]
    result: MeasurementJson,
}

impl From<&Point> for PointJson {
    fn from(point: &Point) -> Self {
        Self { value: point.value, result: (&point.result).into() }
    }
}

#[derive(Serialize)]
pub struct TunedJson<'a> {
    #[serde(flatten)]
    nearest: PointJson,
    target: f64,
    target_of: &'static str,
    fit: &'static str,
    across: Option<PointJson>,
    elsewhere: &'a [i64],
}

impl<'a> From<&'a TuneResult> for TunedJson<'a> {
    fn from(TuneResult { target, nearest, fit, elsewhere }: &'a TuneResult) -> Self {
        let (fit, across) = match fit {
            Fit::Near => ("near", None),
            Fit::OutOfReach => ("out_of_reach", None),
            Fit::Jump(neighbour) => ("jump", Some(neighbour.into())),
        };
        let (target, target_of) = (target.value, target.metric.name());
        Self { nearest: nearest.into(), target, target_of, fit, across, elsewhere }
    }
}

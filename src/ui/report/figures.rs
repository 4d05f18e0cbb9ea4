//! Formats numbers, estimates and the notes on how they were computed.

use crate::analysis::ExactError;
use crate::analysis::estimate::Estimate;
use crate::ui::messages::{Messages, tr};

/// Stands in a cell for a value that does not exist.
pub const DASH: &str = "–";

/// Uses more than `decimals` where needed, so that it shows as 0% or 100% only if it is.
pub fn percent_with_decimals(fraction: f64, decimals: usize) -> String {
    let distance_to_end = fraction.abs().min((1.0 - fraction).abs()) * 100.0;
    match (decimals..=4).find(|decimals| distance_to_end >= 0.5 / 10f64.powi(*decimals as i32)) {
        _ if distance_to_end == 0.0 => format!("{:.0}%", fraction * 100.0),
        Some(decimals) => format!("{:.decimals$}%", fraction * 100.0),
        None if fraction < 0.5 => "<0.0001%".into(),
        None => ">99.9999%".into(),
    }
}

pub fn percent(fraction: f64) -> String {
    percent_with_decimals(fraction, 1)
}

fn decimals(estimate: Estimate) -> usize {
    match estimate.margin() {
        0.0 => 2,
        0.0005.. => 1,
        0.00005.. => 2,
        _ => 3,
    }
}

/// What never happened in a sample is shown as an upper bound, and not as "0%".
pub fn chance(estimate: Estimate) -> String {
    let bound =
        |fraction| percent_with_decimals(fraction, decimals(estimate)).replace(['<', '>'], "");
    match estimate.value {
        0.0 if !estimate.is_exact() => format!("<{}", bound(estimate.high)),
        1.0 if !estimate.is_exact() => format!(">{}", bound(estimate.low)),
        value => percent_with_decimals(value, decimals(estimate)),
    }
}

/// A chance for use in a sentence. For a very small sample it is the interval.
pub fn chance_or_interval(estimate: Estimate) -> String {
    if estimate.is_imprecise() { interval(estimate) } else { chance(estimate) }
}

pub fn interval(estimate: Estimate) -> String {
    [estimate.low, estimate.high]
        .map(|bound| percent_with_decimals(bound, decimals(estimate)))
        .join(" – ")
}

/// A difference of two chances, in percentage points.
pub fn signed_points(difference: Estimate) -> String {
    let [value, low, high] = [difference.value, difference.low, difference.high]
        .map(|it| format!("{:+.*}", decimals(difference), it * 100.0));
    if difference.is_exact() { value } else { format!("{value} ({low} … {high})") }
}

pub fn one_decimal(mean: Option<f64>) -> String {
    mean.filter(|it| it.is_finite()).map_or(DASH.into(), |mean| format!("{mean:.1}"))
}

/// With thousands separators.
pub fn count(messages: &Messages, number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(&tr!(messages, "thousands"))
}

pub fn exact_method(messages: &Messages, positions: usize) -> String {
    let formatted = count(messages, positions as u64);
    tr!(messages, "method-exact", positions = formatted, number = positions)
}

pub fn sampled_method(messages: &Messages, runs: u64) -> String {
    tr!(messages, "method-sampled", runs = count(messages, runs), number = runs)
}

/// How precise the chances of a table are, judged by the widest of their intervals.
pub fn table_precision(messages: &Messages, chances: impl Iterator<Item = Estimate>) -> String {
    let margin = chances.map(Estimate::margin).fold(0.0, f64::max);
    if margin == 0.0 {
        return tr!(messages, "table-exact");
    }
    tr!(messages, "table-sampled", points = format!("{:.1}", (margin * 1e3).ceil() / 10.0))
}

pub fn why_not_exact(messages: &Messages, error: ExactError) -> String {
    match error {
        ExactError::TooManyPositions(found) => {
            tr!(messages, "unfinished-positions", positions = count(messages, found as u64))
        }
        ExactError::EstimatedTooLarge(estimate) => {
            let unit = 10u64.pow((estimate as u64).max(1).ilog10());
            let positions = count(messages, estimate as u64 / unit * unit);
            tr!(messages, "unfinished-vast", positions = positions)
        }
        ExactError::TimedOut => tr!(messages, "unfinished-late"),
        ExactError::TooManyOutcomes => tr!(messages, "unfinished-ways"),
        ExactError::NotConverged => tr!(messages, "unfinished-circles"),
        ExactError::Cancelled => tr!(messages, "interrupted"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outcome_that_was_never_sampled_is_a_bound_and_not_zero() {
        assert_eq!(chance(Estimate::sampled(0.0, 1000.0)), "<0.4%");
        assert_eq!(chance(Estimate::sampled(1000.0, 1000.0)), ">99.6%");
        assert_eq!(chance(Estimate::exact(0.0)), "0%");
        assert_eq!(chance(Estimate::exact(0.999_97)), "99.997%");
    }
}

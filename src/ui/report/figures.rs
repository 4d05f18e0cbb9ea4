//! Numbers for people.

use serde_json::{Value, json};

use crate::analysis::estimate::Estimate;
use crate::analysis::trial::{Measure, Trial};
use crate::analysis::tuner::Target;
use crate::ui::messages::{Messages, say};

/// So many decimals that it shows as neither 0% nor 100% unless it is.
pub fn percent_to(fraction: f64, decimals: usize) -> String {
    let edge = fraction.abs().min((1.0 - fraction).abs()) * 100.0;
    match (decimals..=4).find(|decimals| edge >= 0.5 / 10f64.powi(*decimals as i32)) {
        _ if edge == 0.0 => format!("{:.0}%", fraction * 100.0),
        Some(decimals) => format!("{:.decimals$}%", fraction * 100.0),
        None if fraction < 0.5 => "<0.0001%".into(),
        None => ">99.9999%".into(),
    }
}

pub fn percent(fraction: f64) -> String {
    percent_to(fraction, 1)
}

fn decimals(estimate: Estimate) -> usize {
    match estimate.margin() {
        0.0 => 2,
        0.0005.. => 1,
        0.00005.. => 2,
        _ => 3,
    }
}

/// What was never seen in a sample is not "0%", but below a bound.
pub fn chance(estimate: Estimate) -> String {
    let bound = |fraction| percent_to(fraction, decimals(estimate)).replace(['<', '>'], "");
    match estimate.value {
        0.0 if !estimate.is_exact() => format!("<{}", bound(estimate.high)),
        1.0 if !estimate.is_exact() => format!(">{}", bound(estimate.low)),
        value => percent_to(value, decimals(estimate)),
    }
}

/// For a sentence, which has no interval beside it: from a handful of battles, only the interval.
pub fn headline(estimate: Estimate) -> String {
    if estimate.is_vague() { interval(estimate) } else { chance(estimate) }
}

pub fn interval(estimate: Estimate) -> String {
    [estimate.low, estimate.high].map(|bound| percent_to(bound, decimals(estimate))).join(" – ")
}

/// A difference of two chances, in percentage points.
pub fn points(difference: Estimate) -> String {
    let [value, low, high] = [difference.value, difference.low, difference.high]
        .map(|it| format!("{:+.*}", decimals(difference), it * 100.0));
    if difference.is_exact() { value } else { format!("{value} ({low} … {high})") }
}

pub fn to_a_tenth(mean: Option<f64>) -> String {
    mean.filter(|it| it.is_finite()).map_or("–".into(), |mean| format!("{mean:.1}"))
}

/// As in JSON, and in the ids of messages.
pub fn name_of(measure: Measure) -> &'static str {
    measure.into()
}

pub fn measured(trial: &Trial, measure: Measure) -> String {
    match trial.of(measure) {
        its if measure.is_a_chance() => chance(its),
        its if measure == Measure::Deaths => format!("{:.2}", its.value),
        its => to_a_tenth(Some(its.value)),
    }
}

/// "70.0%", or "6 rounds".
pub fn wanted(messages: &Messages, Target { measure, value }: Target) -> String {
    match measure {
        Measure::Win => percent(value),
        _ => say!(messages, &format!("so-many-{}", name_of(measure)), mean = value.to_string()),
    }
}

pub fn trial(trial: &Trial) -> Value {
    let (win, mean) = (trial.of(Measure::Win), |measure| trial.of(measure).value);
    json!({
        "win": win.value, "low": win.low, "high": win.high,
        "method": if trial.runs() == 0 { "exact" } else { "sampled" }, "runs": (trial.runs() > 0).then_some(trial.runs()),
        "any_death": mean(Measure::AnyDeath), "deaths": mean(Measure::Deaths), "health": mean(Measure::Health),
        "rounds": mean(Measure::Rounds), "turns": mean(Measure::Turns),
    })
}

pub fn count(messages: &Messages, number: u64) -> String {
    let digits = number.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(&say!(messages, "thousands"))
}

pub fn exact_over(messages: &Messages, positions: usize) -> String {
    say!(
        messages,
        "method-exact",
        positions = count(messages, positions as u64),
        number = positions
    )
}

pub fn sampled_from(messages: &Messages, runs: u64) -> String {
    say!(messages, "method-sampled", runs = count(messages, runs), number = runs)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_sample_never_showed_is_an_interval_and_not_zero() {
        assert_eq!(chance(Estimate::sampled(0.0, 1000.0)), "<0.4%");
        assert_eq!(chance(Estimate::sampled(1000.0, 1000.0)), ">99.6%");
        assert_eq!(chance(Estimate::exact(0.0)), "0%");
        assert_eq!(chance(Estimate::exact(0.999_97)), "99.997%");
    }
}

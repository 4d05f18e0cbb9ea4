//! `--expect party=60%..80%`: a balance check for a game's own CI.

use std::str::FromStr;

use anyhow::{Result, ensure};

use super::options::{Percent, parse_mean};
use super::source::find_team;
use crate::analysis::estimate::Estimate;
use crate::analysis::variants::Variant;
use crate::analysis::variants::measurement::Metric;
use crate::scenario::PreparedFight;
use crate::scenario::model::is_same_name;
use crate::terms::TeamId;
use crate::ui::report::figures::{chance, percent};

pub const HELP: &str = "Exit with 1 unless a figure is in this range: a team's chance to win (party=60%..80%), or the party's rounds, turns, cost or deaths (rounds=3..6, cost=..40%); repeatable";
const USAGE: &str = "write it like party=60%..80%, rounds=3..6 or cost=..40%, the lower first; either end may be left out";

#[derive(Clone)]
pub struct Expectation {
    /// A team, a metric, or both as in `monsters.deaths`.
    subject: String,
    low: f64,
    high: f64,
}

fn metric_named(word: &str) -> Option<Metric> {
    Metric::FIGURES.iter().find(|(name, _)| is_same_name(name, word)).map(|(_, metric)| *metric)
}

impl FromStr for Expectation {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (subject, range) = text.rsplit_once('=').ok_or(USAGE)?;
        let (low, high) = range.split_once("..").ok_or(USAGE)?;
        let metric = subject.rsplit('.').next().and_then(metric_named).unwrap_or(Metric::Win);
        // In 60..80% the one percent sign applies to both ends.
        let has_sign = range.contains('%');
        let end = |text: &str, default: f64| match (text.trim_end_matches('%'), metric) {
            ("", _) => Ok(default),
            (number, Metric::Hurt) if has_sign => parse_mean(number).map(|it| it / 100.0),
            (number, Metric::Win | Metric::Hurt) => {
                format!("{number}{}", if has_sign { "%" } else { "" }).parse().map(|Percent(it)| it)
            }
            (number, _) => parse_mean(number).map(|it| if has_sign { it / 100.0 } else { it }),
        };
        let top = if metric == Metric::Win { 1.0 } else { f64::INFINITY };
        let (low, high) = (end(low, 0.0)?, end(high, top)?);
        if low <= high {
            Ok(Self { subject: subject.trim().into(), low, high })
        } else {
            Err(USAGE)
        }
    }
}

impl Expectation {
    /// The name of its team, if it gives one, and its metric. A team may be called like a metric.
    fn parts(&self, fight: &PreparedFight) -> (Option<&str>, Metric) {
        let (team, last) =
            self.subject.rsplit_once('.').map_or((None, &*self.subject), |it| (Some(it.0), it.1));
        let is_a_team = find_team(fight, Some(&self.subject)).is_ok();
        metric_named(last)
            .filter(|_| !is_a_team)
            .map_or((Some(&self.subject), Metric::Win), |it| (team, it))
    }

    pub fn check(&self, fight: &PreparedFight) -> Result<()> {
        let (team, metric) = self.parts(fight);
        ensure!(
            metric != Metric::Rounds || fight.compiled.scheme.has_rounds(),
            "--expect: this order has no rounds; give turns"
        );
        find_team(fight, team).map(drop)
    }

    pub fn team(&self, fight: &PreparedFight) -> Option<TeamId> {
        find_team(fight, self.parts(fight).0).ok()
    }

    pub fn metric(&self, fight: &PreparedFight) -> Metric {
        self.parts(fight).1
    }

    /// An error message, if the figure that was `found` for the variant's team is outside the range.
    pub fn failure(&self, variant: &Variant, found: Estimate) -> Option<String> {
        if (self.low - 1e-12..=self.high + 1e-12).contains(&found.value) {
            return None;
        }
        let (team, metric, mean) = (variant.team_name(), self.metric(&variant.fight), found.value);
        let fact = match metric {
            _ if mean.is_nan() => return Some("some battles never end".into()),
            Metric::Win => format!("{team} wins {}", chance(found)),
            Metric::Hurt => format!("the fight costs {team} {} of its health", percent(mean)),
            Metric::Deaths => format!("{team} has {mean:.2} deaths"),
            _ => format!("the fight takes {mean:.2} {}", metric.name()),
        };
        let is_a_share = matches!(metric, Metric::Win | Metric::Hurt);
        let [low, high] =
            [self.low, self.high].map(|it| if is_a_share { percent(it) } else { it.to_string() });
        let side = if mean < self.low { "below" } else { "above" };
        let range = if self.high.is_finite() {
            format!("{low} to {high}")
        } else {
            format!("{low} or more")
        };
        Some(format!("{fact}, {side} the expected {range}"))
    }
}

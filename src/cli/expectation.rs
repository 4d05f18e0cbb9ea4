//! `odds --expect party=60%..80%`: a balance check for a game's own CI.

use std::str::FromStr;

use anyhow::Result;

use super::options::Percent;
use super::source::find_team;
use crate::scenario::PreparedFight;
use crate::ui::report::figures::{chance, percent};
use crate::ui::report::odds::OddsResult;

#[derive(Clone)]
pub struct Expectation {
    team: String,
    low: f64,
    high: f64,
}

impl FromStr for Expectation {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str =
            "write it like party=60%..80%, the lower first; either end may be left out";
        let (team, range) = text.rsplit_once('=').ok_or(USAGE)?;
        let (low, high) = range.split_once("..").ok_or(USAGE)?;
        // In 60..80% the one percent sign applies to both ends.
        let sign = if range.contains('%') { "%" } else { "" };
        let end = |text: &str, default| {
            let percent = format!("{}{sign}", text.trim_end_matches('%'));
            if text.is_empty() { Ok(default) } else { percent.parse().map(|Percent(end)| end) }
        };
        let (low, high) = (end(low, 0.0)?, end(high, 1.0)?);
        if low <= high { Ok(Self { team: team.trim().into(), low, high }) } else { Err(USAGE) }
    }
}

impl Expectation {
    pub fn check_team(&self, fight: &PreparedFight) -> Result<()> {
        find_team(fight, Some(&self.team)).map(drop)
    }

    /// An error message, if the team's chance is outside the range.
    pub fn failure(&self, result: &OddsResult) -> Option<String> {
        let team = find_team(result.subject.localizer.fight, Some(&self.team)).ok()?;
        let win = result.odds.teams[team.index()].win;
        let side = if win.value < self.low { "below" } else { "above" };
        let (team, [low, high]) = (&self.team, [self.low, self.high].map(percent));
        (win.value < self.low - 1e-12 || win.value > self.high + 1e-12)
            .then(|| format!("{team} wins {}, {side} the expected {low} to {high}", chance(win)))
    }
}

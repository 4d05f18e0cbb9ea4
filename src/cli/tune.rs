use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::options::{Percent, Reporting, Seeding, Threads};
use super::source::{Changes, Opened, SOURCE_HELP, path_of, team_named};
use super::variants::Variants;
use super::{Setting, WrongUsage};
use crate::analysis::sampled::Seeds;
use crate::analysis::table::{Table, values_of};
use crate::analysis::trial::Measure;
use crate::analysis::tuner::{Plan, Target, Tuner};
use crate::analysis::variants::Bench;
use crate::scenario::setting;
use crate::ui::messages::say;
use crate::ui::progress::Progress;
use crate::ui::report::table::{Rows, Tabled};
use crate::ui::report::tune::Tuning;
use crate::ui::text::plain;

/// The value that gives a team the odds you want, or the whole curve, or a table
#[derive(Args)]
#[command(after_help = "Example:
  turnorder tune party --vary Ogre.health=1..200 --team party --win 70%
  turnorder tune party --vary Goblin.count=0..12
  turnorder tune party --vary Goblin.count=0..6 --vary Ogre.health=20..120 --win 70% --rounds 6
  turnorder tune --party \"fighter, cleric\" --vary level=1..6 --vs Troll --vs \"3 Orc\"")]
pub struct Tune {
    #[arg(help = SOURCE_HELP, required_unless_present = "party")]
    source: Option<PathBuf>,
    /// Any number that --set reaches, and its range, both ends included; twice for a table
    #[arg(long, value_name = "PATH=LOW..HIGH", required = true)]
    vary: Vec<Vary>,
    /// Whose chance to win [default: party, or else the first]
    #[arg(long)]
    team: Option<String>,
    /// The chance that you want; with no target, the whole curve
    #[arg(long, value_name = "PERCENT")]
    win: Option<Percent>,
    /// The mean number of the team's deaths that you want
    #[arg(long, value_name = "N", value_parser = mean)]
    deaths: Option<f64>,
    /// The mean length that you want, in rounds
    #[arg(long, value_name = "N", value_parser = mean)]
    rounds: Option<f64>,
    /// The same in turns, for an order without rounds
    #[arg(long, value_name = "N", value_parser = mean, conflicts_with = "rounds")]
    turns: Option<f64>,
    /// Always sample: this many battles for each value, and up to 16 times that near the answer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 40))]
    runs: Option<u64>,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    changes: Changes,
}

fn mean(text: &str) -> Result<f64, &'static str> {
    let number = text.trim().replace(',', ".").parse().ok();
    number.filter(|it| (0.0..=1e9).contains(it)).ok_or("write a number of 0 or more, like 4 or 0.5")
}

#[derive(Clone)]
struct Vary {
    path: String,
    range: RangeInclusive<i64>,
}

impl FromStr for Vary {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write it like Ogre.health=1..200, with whole numbers, the lower first";
        let (path, range) = text.split_once('=').ok_or(FORM)?;
        let (low, high) = range.split_once("..").ok_or(FORM)?;
        match [low, high.trim_start_matches('=')].map(|end| end.trim().parse::<i32>()) {
            [Ok(low), Ok(high)] if low <= high => {
                Ok(Self { path: path.trim().into(), range: low.into()..=high.into() })
            }
            _ => Err(FORM),
        }
    }
}

impl Tune {
    pub(super) fn run(self, Setting { messages, .. }: &Setting) -> Result<()> {
        let (path, seed, targets) = (path_of(&self.source), self.seeding.seed(), self.targets()?);
        let (source, rows) = (self.changes.source(path)?, self.changes.for_each_vs()?);
        let rows = rows.iter().map(|changes| Variants::new(changes, &source, path));
        let rows = rows.collect::<Result<Vec<_>>>()?;
        let ends: Vec<_> = self.vary.iter().map(|vary| *vary.range.end()).collect();
        let opened = rows.iter().map(|row| self.at(&ends, |it| row.open_with(it)));
        let opened = opened.collect::<Result<Vec<_>>>()?;
        if let Some(ending) = opened[0].ending(messages) {
            bail!(plain(&ending));
        }
        if self.rounds.is_some() && !opened[0].fight.compiled.scheme.has_rounds() {
            bail!("--rounds: this order has no rounds; give --turns");
        }
        let warnings = Opened::warn_of_all(&opened, messages);
        let team = team_named(&opened[0].fight, self.team.as_deref())?;
        self.reporting.check()?;
        self.threads.start()?;
        let progress = Progress::new(say!(messages, "working"));
        let bench = Bench { seeds: Seeds::Whole(seed), watcher: &progress };
        let variant = |row: usize, values: &[i64]| self.at(values, |it| rows[row].with(it, team));
        let (localizer, last) = (opened[0].localizer(messages), &self.vary[self.vary.len() - 1]);
        if self.vary.len() == 1 && rows.len() == 1 {
            let variant = |value| variant(0, &[value]);
            let plan = Plan::for_one_curve(&last.range, self.runs, !targets.is_empty());
            let mut tuner = Tuner::trace(&variant, plan, bench)?;
            let tuned = targets.first().map(|target| tuner.seek(*target, bench)).transpose()?;
            progress.clear();
            let (sought, points) = (targets.first().copied().zip(tuned.flatten()), tuner.points());
            if points.is_empty() {
                return Ok(());
            }
            let tuning = Tuning { localizer, team, seed, path: &last.path, points, sought };
            return self.reporting.show(&tuning, &warnings, messages);
        }
        let (keys, labels) = match &self.vary[..] {
            [first, _] => (values_of(&first.range), Rows::Values(&first.path)),
            _ => {
                let voices = opened.iter().map(|it| it.localizer(messages));
                let labels = self.changes.vs.iter().map(String::as_str).zip(voices);
                ((0..rows.len() as i64).collect(), Rows::Enemies(labels.collect()))
            }
        };
        let variant = |key: i64, value| match self.vary.len() {
            2 => variant(0, &[key, value]),
            _ => variant(key as usize, &[value]),
        };
        let mut table = Table::fill(&variant, (&keys, &last.range), &targets, self.runs, bench)?;
        let has_a_best = self.vary.len() == 2 && !targets.is_empty();
        let best = has_a_best.then(|| table.best(bench)).transpose()?.flatten();
        progress.clear();
        let (path, columns, targets) = (&*last.path, table.columns(), &targets[..]);
        let tabled = Tabled {
            localizer,
            team,
            seed,
            labels,
            path,
            columns,
            rows: table.rows,
            targets,
            best,
        };
        self.reporting.show(&tabled, &warnings, messages)
    }

    /// The chance comes first, as it is met first.
    fn targets(&self) -> Result<Vec<Target>> {
        let given = [
            (Measure::Win, self.win.map(|it| it.0)),
            (Measure::Deaths, self.deaths),
            (Measure::Rounds, self.rounds),
            (Measure::Turns, self.turns),
        ];
        let targets = given.map(|(measure, value)| Some(Target { measure, value: value? }));
        let (targets, numbers) = (Vec::from_iter(targets.into_iter().flatten()), self.vary.len());
        let mistake = match numbers {
            3.. => "a table has two sides, so give --vary at most twice",
            2 if self.changes.vs.len() > 1 => {
                "a table has two sides, so with several --vs give --vary once"
            }
            2 if self.vary[0].path.to_lowercase() == self.vary[1].path.to_lowercase() => {
                "both --vary name the same number; vary two different ones"
            }
            _ if targets.len() > numbers => {
                "each target needs a number of its own to vary; give another --vary, or fewer targets"
            }
            _ => return Ok(targets),
        };
        bail!(WrongUsage(mistake.into()))
    }

    /// Makes something of the settings for a value of each --vary.
    fn at<T>(
        &self,
        values: &[i64],
        make: impl FnOnce(&[setting::Setting]) -> Result<T>,
    ) -> Result<T> {
        let texts = self.vary.iter().zip(values).map(|(it, value)| format!("{}={value}", it.path));
        let settings = texts.clone().map(|text| text.parse().context("--vary"));
        make(&settings.collect::<Result<Vec<_>>>()?)
            .with_context(|| format!("--vary at {}", Vec::from_iter(texts).join(" and ")))
    }
}

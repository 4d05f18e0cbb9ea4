//! The `tune` command.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::options::{Analysis, Percent, parse_mean};
use super::source::{Changes, SOURCE_HELP, find_team, source_path};
use super::styles::{PlayFlags, warn_about_search};
use super::variants::{Rows, VariantBuilder};
use super::{Globals, WrongUsage};
use crate::analysis::sampled::SeedMode;
use crate::analysis::variants::experiment::Experiment;
use crate::analysis::variants::measurement::Metric;
use crate::analysis::variants::table::{Table, axis_values};
use crate::analysis::variants::tactics_pool::TacticsPool;
use crate::analysis::variants::tuner::{CurveSettings, Step, Target, grid, tune};
use crate::dice::Number;
use crate::scenario::setting::Setting;
use crate::ui::interrupt;
use crate::ui::messages::tr;
use crate::ui::progress::Progress;
use crate::ui::report::Subject;
use crate::ui::report::tune::{CurveReport, RowAxis, TableReport};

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
    /// Any number that --set reaches, and its range, both ends included (1..20, or 0.5..2 for decimals); twice for a table
    #[arg(long, value_name = "PATH=LOW..HIGH", required = true)]
    vary: Vec<Vary>,
    /// Whose chance to win [default: party, or else the first]
    #[arg(long)]
    team: Option<String>,
    /// The chance that you want; with no target, the whole curve
    #[arg(long, value_name = "PERCENT")]
    win: Option<Percent>,
    /// The mean number of the team's deaths that you want
    #[arg(long, value_name = "N", value_parser = parse_mean)]
    deaths: Option<f64>,
    /// The mean length that you want, in rounds
    #[arg(long, value_name = "N", value_parser = parse_mean)]
    rounds: Option<f64>,
    /// The same in turns, for an order without rounds
    #[arg(long, value_name = "N", value_parser = parse_mean, conflicts_with = "rounds")]
    turns: Option<f64>,
    /// Always sample: this many battles for each value, and up to 16 times that near the answer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 40))]
    runs: Option<u64>,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    analysis: Analysis,
    #[command(flatten)]
    changes: Changes,
}

#[derive(Clone)]
struct Vary {
    path: String,
    /// The ends, counted in steps.
    range: RangeInclusive<i64>,
    step: Step,
}

impl FromStr for Vary {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const USAGE: &str = "write it like Ogre.health=1..200 or Ogre.rate=0.5..2, the lower first";
        let (path, range) = text.split_once('=').ok_or(USAGE)?;
        let (low, high) = range.split_once("..").ok_or(USAGE)?;
        let ends = [low, high.trim_start_matches('=')];
        let step = Step::for_ends(ends).ok_or("an end may have at most 6 decimals")?;
        match ends.map(|end| Number::parse(end).filter(|it| it.is_in_range())) {
            [Some(low), Some(high)] if low <= high => {
                let range = step.count_to(low)..=step.count_to(high);
                Ok(Self { path: path.trim().into(), range, step })
            }
            _ => Err(USAGE),
        }
    }
}

impl Tune {
    pub(super) fn run(self, Globals { messages, .. }: &Globals) -> Result<()> {
        let (path, seed) = (source_path(&self.source), self.analysis.seeding.seed());
        let targets = self.targets()?;
        let source = self.changes.loader().open_source(path)?;
        let changes = self.changes.split_by_vs()?;
        let builders = changes.iter().map(|changes| VariantBuilder::new(changes, &source, path));
        let builders = builders.collect::<Result<Vec<_>>>()?;
        let highest: Vec<_> = self.vary.iter().map(|vary| *vary.range.end()).collect();
        let loaded =
            builders.iter().map(|builder| self.with_values(&highest, |it| builder.open(it)));
        let loaded = loaded.collect::<Result<Vec<_>>>()?;
        loaded[0].ensure_not_over(messages)?;
        if self.rounds.is_some() && !loaded[0].fight.compiled.scheme.has_rounds() {
            bail!("--rounds: this order has no rounds; give --turns");
        }
        let team = find_team(&loaded[0].fight, self.team.as_deref())?;
        let Rows { loaded, styles, mut warnings } = Rows::new(loaded, |_| &self.play, messages)?;
        let styles = &styles[0];
        self.analysis.start()?;
        let progress = Progress::new(tr!(messages, "working"));
        let experiment = Experiment { seeds: SeedMode::PerBattle(seed), watcher: &progress };
        let subject = Subject { localizer: loaded[0].localizer(messages), team, seed, styles };
        let plain = |enemies: usize, values: &[i64]| {
            self.with_values(values, |settings| builders[enemies].build(settings, team))
        };
        let anchors = if styles.has_skilled() { self.anchors(builders.len()) } else { Vec::new() };
        let anchors = anchors.iter().map(|(enemies, values)| plain(*enemies, values));
        let mut pool = TacticsPool::new(styles, &anchors.collect::<Result<Vec<_>>>()?, experiment)?;
        let Vary { path, range, step } = &self.vary[self.vary.len() - 1];
        if self.vary.len() == 1 && builders.len() == 1 {
            let settings = CurveSettings::single(range, self.runs, !targets.is_empty());
            let target = targets.first().copied();
            let measure = |pool: &TacticsPool| {
                let build = |value| Ok(pool.apply(plain(0, &[value])?, &progress)?);
                tune(&build, settings.clone(), target, experiment)
            };
            let mut curve = measure(&pool)?;
            // The answer should hold for the tactics that a full search finds there.
            if let Some(tuned) = &curve.tuned
                && pool.search_fully(&plain(0, &[tuned.nearest.value])?, &progress)?
            {
                curve = Some(measure(&pool)?).filter(|_| !interrupt::requested()).unwrap_or(curve);
            }
            progress.clear();
            warn_about_search(pool.coverage, messages, &mut warnings);
            if curve.points.is_empty() {
                return Ok(());
            }
            return self.analysis.show(
                &CurveReport { subject, path, step: *step, curve },
                &warnings,
                messages,
            );
        }
        let (keys, row_axis) = match &self.vary[..] {
            [first, _] => (axis_values(&first.range), RowAxis::Values(&first.path, first.step)),
            _ => ((0..builders.len() as i64).collect(), RowAxis::Enemies(&self.changes.vs)),
        };
        let build_cell = |key: i64, value| {
            let variant = match row_axis {
                RowAxis::Values(..) => plain(0, &[key, value])?,
                RowAxis::Enemies(_) => plain(key as usize, &[value])?,
            };
            Ok(pool.apply(variant, &progress)?)
        };
        let columns = axis_values(range);
        let mut table =
            Table::measure(&build_cell, &keys, &columns, &targets, self.runs, experiment)?;
        let has_best = self.vary.len() == 2 && !targets.is_empty();
        let best = if has_best { table.find_best(experiment)? } else { None };
        progress.clear();
        warn_about_search(pool.coverage, messages, &mut warnings);
        let report = TableReport {
            subject,
            fights: loaded.iter().map(|it| it.localizer(messages)).collect(),
            row_axis,
            column_path: path,
            column_step: *step,
            columns,
            rows: table.rows,
            targets: &targets,
            best,
        };
        self.analysis.show(&report, &warnings, messages)
    }

    /// Where skilled tactics are searched for: at a few even steps of each range, against each `--vs`.
    fn anchors(&self, enemies: usize) -> Vec<(usize, Vec<i64>)> {
        let mut anchors = Vec::from_iter((0..enemies).map(|enemies| (enemies, Vec::new())));
        for vary in &self.vary {
            let steps = if enemies == 1 && self.vary.len() == 1 { 4 } else { 2 };
            let with = |(enemies, values): &(usize, Vec<i64>)| {
                let all = grid(&vary.range, steps).into_iter();
                Vec::from_iter(all.map(|value| (*enemies, [&values[..], &[value]].concat())))
            };
            anchors = anchors.iter().flat_map(with).collect();
        }
        anchors
    }

    /// The chance to win comes first, because the first target takes priority.
    fn targets(&self) -> Result<Vec<Target>> {
        let given = [
            (Metric::Win, self.win.map(|it| it.0)),
            (Metric::Deaths, self.deaths),
            (Metric::Rounds, self.rounds),
            (Metric::Turns, self.turns),
        ];
        let targets = given.map(|(metric, value)| Some(Target { metric, value: value? }));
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

    /// Calls `make` with settings that give each `--vary` its value, and names those in any error.
    fn with_values<T>(
        &self,
        values: &[i64],
        make: impl FnOnce(&[Setting]) -> Result<T>,
    ) -> Result<T> {
        let texts = self
            .vary
            .iter()
            .zip(values)
            .map(|(it, steps)| format!("{}={}", it.path, it.step.times(*steps)));
        let settings = texts.clone().map(|text| text.parse().context("--vary"));
        make(&settings.collect::<Result<Vec<_>>>()?)
            .with_context(|| format!("--vary at {}", Vec::from_iter(texts).join(" and ")))
    }
}

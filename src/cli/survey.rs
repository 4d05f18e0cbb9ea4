//! The `survey` command.

use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use clap::Args;

use super::Globals;
use super::expectation::{self, Expectation};
use super::game::Game;
use super::options::{Analysis, announce_written};
use super::source::{Changes, SOURCE_HELP, find_team, source_path};
use super::styles::{PlayFlags, warn_about_search};
use super::variants::Rows;
use crate::analysis::Watcher;
use crate::analysis::sampled::SeedMode;
use crate::analysis::styles::Styles;
use crate::analysis::variants::experiment::Experiment;
use crate::analysis::variants::survey::{self, LevelKind, Row, flags};
use crate::analysis::variants::table::{Table, axis_values};
use crate::files::baseline::{Baseline, BaselineFile, Figures, Moved};
use crate::terms::word;
use crate::ui::interrupt;
use crate::ui::messages::tr;
use crate::ui::progress::Progress;
use crate::ui::report::survey::{LevelMap, SurveyReport};
use crate::ui::report::{Report, Subject};

/// The battles in each cell of the page's map of encounters by level.
const MAP_RUNS: u64 = 100;

/// Measure every encounter of a game, and flag what looks wrong
#[derive(Args)]
#[command(after_help = "Example:
  turnorder survey vale
  turnorder survey vale --play attack --html survey.html
  turnorder survey vale --save before.json
  turnorder survey vale --expect rounds=2..20")]
pub struct Survey {
    #[arg(help = SOURCE_HELP, required_unless_present = "party")]
    source: Option<PathBuf>,
    /// Keep the result, for a later --against
    #[arg(long, value_name = "FILE")]
    save: Option<PathBuf>,
    /// List what has moved beyond noise since that result, and exit with 1 if anything has
    #[arg(long, value_name = "FILE")]
    against: Option<PathBuf>,
    #[arg(help = expectation::HELP, long, value_name = "WHAT=LOW..HIGH")]
    expect: Vec<Expectation>,
    /// Sample this many battles of each encounter [default: what a few seconds allow]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=1 << 40))]
    runs: Option<u64>,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    analysis: Analysis,
    #[command(flatten)]
    changes: Changes,
}

impl Survey {
    pub(super) fn run(self, Globals { messages, .. }: &Globals) -> Result<()> {
        let (path, seed) = (source_path(&self.source), self.analysis.seeding.seed());
        let source = self.changes.loader().open_source(path)?;
        let game = Game::new(&source, path, &self.changes)?;
        ensure!(
            !game.encounters.is_empty(),
            "there are no encounters to survey; add a sheet with the columns Name and Enemies, or [[encounters]], or give --vs. `turnorder survey vale` shows an example"
        );
        let Rows { loaded, styles, mut warnings } =
            Rows::new(game.load_all()?, |_| &self.play, messages)?;
        let (first, styles) = (&loaded[0], &styles[0]);
        let team = find_team(&first.fight, None)?;
        for expected in &self.expect {
            expected.check(&first.fight)?;
            ensure!(
                expected.team(&first.fight) == Some(team),
                "--expect: a survey measures only the party"
            );
        }
        let baseline = self.read_baseline(styles)?;
        self.save.iter().try_for_each(|path| BaselineFile(path).check())?;
        self.analysis.start()?;
        let make_variant = &|index, level| {
            let loaded = game.load(index, level)?;
            Ok(loaded.variant(find_team(&loaded.fight, None)?))
        };
        let (encounters, max_level) = (&game.encounters, game.max_level(first, team));
        let survey =
            survey::Survey { encounters, make_variant, max_level, styles, runs: self.runs, seed };
        let progress = Progress::new(tr!(messages, "searching"));
        let (tactics, coverage) = survey.find_tactics(&progress)?;
        progress.restart(tr!(messages, "working"));
        let rows = survey.measure(&tactics, &progress)?;
        progress.restart(tr!(messages, "survey-trying-skills"));
        let is_whole_game = self.changes.vs.is_empty() && rows.len() == encounters.len();
        let flags = flags::find(&rows, is_whole_game, &progress);
        let compare = |row: &Row, before: &Figures| moved(&survey, row, before, &progress);
        let baseline = baseline.filter(|_| !interrupt::requested());
        let differences =
            baseline.map(|it| it.differences(&rows, is_whole_game, compare)).transpose()?;
        progress.restart(tr!(messages, "working"));
        let map = if self.analysis.writes_a_page() {
            level_map(&survey, &rows, &progress)?
        } else {
            None
        };
        progress.clear();
        if rows.is_empty() {
            return Ok(());
        }
        warn_about_search(coverage, messages, &mut warnings);
        let report = SurveyReport {
            subject: Subject { localizer: first.localizer(messages), team, seed, styles },
            title: game.title.clone(),
            rows: &rows,
            arguments: rows.iter().map(|row| game.arguments(row.index, row.level)).collect(),
            play: self.play.after(String::new()),
            flags,
            differences,
            map,
        };
        let mut failures = self.failed_expectations(&rows);
        let changed = report.differences.as_ref().map_or(0, Vec::len);
        failures.extend((changed > 0).then(|| tr!(messages, "survey-changed", count = changed)));
        self.analysis.show(&report, &warnings, messages)?;
        // The result of an interrupted survey would be a wrong baseline.
        if interrupt::requested() {
            return Ok(());
        }
        if let Some(path) = &self.save {
            announce_written(path, BaselineFile(path).write(&report.json())?, messages);
        }
        if failures.is_empty() { Ok(()) } else { bail!(failures.join("\n")) }
    }

    fn read_baseline(&self, styles: &Styles) -> Result<Option<Baseline>> {
        let Some(path) = &self.against else { return Ok(None) };
        let baseline = Baseline::read(path)?;
        let is_same = |(team, style): (&String, &String)| word(styles.of(team)) == style;
        ensure!(
            baseline.play.len() == styles.0.len() && baseline.play.iter().all(is_same),
            "{}: that survey had another --play, so every figure would differ; give the same",
            path.display()
        );
        Ok(Some(baseline))
    }

    fn failed_expectations(&self, rows: &[Row]) -> Vec<String> {
        let mut failures = Vec::new();
        for (row, expected) in
            rows.iter().flat_map(|row| self.expect.iter().map(move |it| (row, it)))
        {
            let failure =
                expected.failure(&row.usual, row.result.get(expected.metric(&row.usual.fight)));
            failures.extend(failure.map(|failure| format!("{}: {failure}", row.encounter.title())));
        }
        failures
    }
}

/// A fight that now needs another level is compared at its old one, since a small change can tip
/// the level while the figures hardly move.
fn moved(
    survey: &survey::Survey,
    row: &Row,
    before: &Figures,
    watcher: &dyn Watcher,
) -> Result<Vec<Moved>> {
    let levels = before.level.zip(row.level).filter(|(old, new)| old != new);
    let Some((old, new)) = levels else { return Ok(Figures::new(row).moved_since(before)) };
    let level = Moved { what: "level".into(), before: old.into(), after: new.into() };
    if row.level_kind == LevelKind::Given || survey.max_level.is_some_and(|max| old > max) {
        return Ok([level].into_iter().chain(Figures::new(row).moved_since(before)).collect());
    }
    let at_old_level = survey.measure_at(row.index, Some(old), &row.tactics, watcher)?;
    let mut moved = at_old_level.map_or(Vec::new(), |it| Figures::new(&it).moved_since(before));
    moved.splice(..0, (!moved.is_empty()).then_some(level));
    Ok(moved)
}

/// The table that `tune --vary level` would make for these encounters.
fn level_map(
    survey: &survey::Survey,
    rows: &[Row],
    watcher: &dyn Watcher,
) -> Result<Option<LevelMap>> {
    let (Some(max), Some(highest)) =
        (survey.max_level, rows.iter().filter_map(|row| row.level).max())
    else {
        return Ok(None);
    };
    let levels = axis_values(&(1..=max.min(highest + highest / 4 + 2).into()));
    let make_cell = |key: i64, level: i64| {
        let row = &rows[key as usize];
        Ok((survey.make_variant)(row.index, Some(level as u32))?.with_tactics(&row.tactics)?)
    };
    let keys = Vec::from_iter(0..rows.len() as i64);
    let experiment = Experiment { seeds: SeedMode::PerBattle(survey.seed), watcher };
    let rows = Table::measure(&make_cell, &keys, &levels, &[], Some(MAP_RUNS), experiment)?.rows;
    Ok(Some(LevelMap { levels, rows }))
}

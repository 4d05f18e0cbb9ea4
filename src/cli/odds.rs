//! The `odds` command.

use std::path::{Path, PathBuf};

use anyhow::{Error, Result, anyhow, bail};
use clap::Args;

use super::autoplay::is_over;
use super::expectation::Expectation;
use super::options::{Analysis, Memory, Percent};
use super::source::{Changes, SOURCE_HELP, find_team, source_path};
use super::{Globals, WrongUsage};
use crate::analysis::live_wins::LiveWins;
use crate::analysis::sampled::{self, SampleSize, Sampler, SeedMode};
use crate::analysis::variants::experiment::Experiment;
use crate::analysis::{ExactError, Watcher, exact};
use crate::dice::Seed;
use crate::files::load::Loaded;
use crate::ui::interrupt;
use crate::ui::messages::{Messages, tr};
use crate::ui::progress::Progress;
use crate::ui::report::figures::why_not_exact;
use crate::ui::report::odds::{ComparisonReport, EncountersReport, OddsResult, live_line};
use crate::ui::report::{Report, Subject};
use crate::ui::text::escape;

/// The defaults of `--precision`, for one result and for each row of a table.
const PRECISION: f64 = 0.001;
const TABLE_PRECISION: f64 = 0.005;
/// The battles that are sampled beside exact odds, only to find typical ones.
const EXAMPLE_RUNS: u64 = 400;

type Computed = Result<crate::analysis::odds::Odds, ExactError>;

pub(super) fn too_large_error(messages: &Messages, source: &Path, error: ExactError) -> Error {
    let source = Some(source.display().to_string()).filter(|name| !name.is_empty());
    let (source, why) =
        (source.unwrap_or(tr!(messages, "this-fight")), why_not_exact(messages, error));
    anyhow!(tr!(messages, "too-large-for-exact", source = source, why = why))
}

/// Who wins, how often, and at what cost
#[derive(Args)]
#[command(after_help = "Example:
  turnorder odds party
  turnorder odds party --set Ogre.count=3 --compare
  turnorder odds --party \"fighter, cleric, wizard, rogue\" --level 5 --vs \"2 Ogres, Troll\"
  turnorder odds --party \"fighter, cleric\" --level 5 --vs \"6 Orc; short rest; Troll\"
  turnorder odds party --vs Troll --vs \"2 Ogres\" --vs \"8 Goblins\"
  turnorder odds duel --exact --actions")]
pub struct Odds {
    #[arg(help = SOURCE_HELP, required_unless_present = "party")]
    source: Option<PathBuf>,
    /// A second source, to compare with the first
    other: Option<PathBuf>,
    /// Compare the source as it is with what the changes make of it
    #[arg(long, conflicts_with = "other")]
    compare: bool,
    /// Sample this many battles
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 48))]
    runs: Option<u64>,
    /// Sample until every team's 95% interval is within this [default: 0.1%, and 0.5% in a table]
    #[arg(long, value_name = "PERCENT", conflicts_with = "runs", value_parser = Percent::precision)]
    precision: Option<Percent>,
    /// Work out the true probabilities instead of sampling; --runs overrides it
    #[arg(long)]
    exact: bool,
    /// Exit with 1 unless the team's chance is in this range; repeatable
    #[arg(long, value_name = "TEAM=LOW..HIGH", conflicts_with_all = ["other", "compare"])]
    expect: Vec<Expectation>,
    /// Show what each action did; the page and the JSON always have that
    #[arg(long)]
    actions: bool,
    #[command(flatten)]
    analysis: Analysis,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    changes: Changes,
}

impl Odds {
    pub(super) fn run(self, Globals { messages, .. }: &Globals) -> Result<()> {
        let (sources, seed) = (self.sources()?, self.analysis.seeding.seed());
        let mut loaded =
            sources.iter().map(|(path, changes)| changes.open(path)).collect::<Result<Vec<_>>>()?;
        self.expect.iter().try_for_each(|expected| expected.check_team(&loaded[0].fight))?;
        loaded.iter_mut().for_each(|it| it.hide_secrets_or_warn(messages));
        loaded.iter().try_for_each(|it| it.ensure_no_runaway(messages))?;
        self.analysis.start()?;
        let warnings = Loaded::warn_all(&loaded, messages);
        let computed = self.compute_all(&loaded, seed, messages)?;
        let mut results = Vec::new();
        for (((path, changes), loaded), odds) in sources.iter().zip(&loaded).zip(computed) {
            let odds = match odds {
                None | Some(Err(ExactError::Cancelled)) => break,
                Some(odds) => odds.map_err(|error| too_large_error(messages, path, error))?,
            };
            let in_progress = loaded.saved.as_ref().filter(|saved| !saved.view().has_next_fight());
            let team = find_team(&loaded.fight, None)?;
            results.push(OddsResult {
                subject: Subject { localizer: loaded.localizer(messages), team, seed },
                matchup: loaded.matchup(),
                odds,
                arguments: changes.arguments(path),
                from_turn: in_progress.map(|saved| saved.state.turn),
                ending: loaded.ending(messages),
                warnings: loaded.warnings(messages),
                shows_actions: self.actions,
            });
        }
        let report: &dyn Report = match &results[..] {
            [] => return Ok(()),
            all if self.is_table() => {
                &EncountersReport(self.changes.vs.iter().map(String::as_str).zip(all).collect())
            }
            [a, b] => &ComparisonReport([a, b]),
            [only, ..] => only,
        };
        let failures = self.failed_expectations(&results);
        let shown = self.analysis.show(report, &warnings, messages);
        // A failed expectation is reported even if the report could not be written.
        if !failures.is_empty() && !interrupt::requested() {
            bail!(failures.join("; "));
        }
        shown
    }

    fn is_table(&self) -> bool {
        self.changes.vs.len() > 1
    }

    /// The `--vs` of a row, if the report is a table.
    fn row_label(&self, index: usize) -> Option<&String> {
        self.changes.vs.get(index).filter(|_| self.is_table())
    }

    /// Each source to compute the odds for, with its changes.
    fn sources(&self) -> Result<Vec<(&Path, Changes)>> {
        let (path, changes) = (source_path(&self.source), &self.changes);
        let is_unchanged = changes.flags() == changes.baseline(path).flags();
        let mistake = match (&self.other, self.compare) {
            (None, false) => {
                return Ok(changes.split_by_vs()?.into_iter().map(|it| (path, it)).collect());
            }
            _ if self.is_table() => "several --vs make a table, which compares them already",
            (Some(other), _) => return Ok(vec![(path, changes.clone()), (other, changes.clone())]),
            _ if is_unchanged => "--compare needs a change, such as --set Ogre.health=80",
            _ => return Ok(vec![(path, changes.baseline(path)), (path, changes.clone())]),
        };
        bail!(WrongUsage(mistake.into()))
    }

    fn failed_expectations(&self, results: &[OddsResult]) -> Vec<String> {
        let mut failures = Vec::new();
        for (index, result) in results.iter().enumerate() {
            let prefix =
                self.row_label(index).map_or(String::new(), |vs| format!("against {vs}, "));
            let own = self.expect.iter().filter_map(|expected| expected.failure(result));
            failures.extend(own.map(|failure| format!("{prefix}{failure}")));
        }
        failures
    }

    /// On a terminal, each sample's estimate is shown at once and updated in place.
    fn compute_all(
        &self,
        all: &[Loaded],
        seed: Seed,
        messages: &Messages,
    ) -> Result<Vec<Option<Computed>>> {
        let jobs = all.iter().map(|it| Ok((it, LiveWins::new(find_team(&it.fight, None)?))));
        let jobs = jobs.collect::<Result<Vec<_>>>()?;
        let live_lines = || {
            let lines = jobs.iter().enumerate().filter_map(|(index, (loaded, live))| {
                let label = self.row_label(index).map(|vs| format!(" · {}", escape(vs)));
                Some(live_line(loaded.localizer(messages), live)? + &label.unwrap_or_default())
            });
            lines.collect()
        };
        let progress = Progress::new(tr!(messages, "working"));
        let experiment = Experiment { seeds: SeedMode::PerBattle(seed), watcher: &progress };
        Ok(progress.run_with_preview(live_lines, || {
            experiment.map_sequential(&jobs, |(loaded, live), experiment| {
                self.compute(loaded, seed, experiment.watcher, live)
            })
        }))
    }

    fn compute(
        &self,
        loaded: &Loaded,
        seed: Seed,
        watcher: &dyn Watcher,
        live: &LiveWins,
    ) -> Computed {
        let matchup = loaded.matchup();
        if loaded.saved.as_ref().is_some_and(is_over) {
            return exact::odds(matchup, self.memory.budget(), watcher);
        }
        if self.runs.is_some() || !self.exact {
            let default = if self.is_table() { TABLE_PRECISION } else { PRECISION };
            let precision = SampleSize::Precision(self.precision.map_or(default, |it| it.0));
            let mut sampler = Sampler::new(matchup, SeedMode::PerBattle(seed), watcher);
            sampler.live_wins = Some(live);
            return Ok(sampler.sample(self.runs.map_or(precision, SampleSize::Runs)));
        }
        let mut odds = exact::odds(matchup, self.memory.budget(), watcher)?;
        if odds.draw.value < 0.5 {
            let examples = sampled::odds_single_threaded(matchup, seed, EXAMPLE_RUNS, watcher);
            for (team, example) in odds.teams.iter_mut().zip(examples.teams) {
                team.typical_win = example.typical_win;
            }
        }
        Ok(odds)
    }
}

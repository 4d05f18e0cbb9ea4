//! The `odds` command.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use anyhow::{Error, Result, anyhow, bail};
use clap::Args;

use super::autoplay::is_over;
use super::expectation::{self, Expectation};
use super::options::{Analysis, Memory, Percent};
use super::source::{Changes, SOURCE_HELP, find_team, source_path};
use super::styles::{PlayFlags, warn_about_search};
use super::variants::Rows;
use super::{Globals, WrongUsage};
use crate::analysis::live_wins::LiveWins;
use crate::analysis::play_table::{PlayTable, TableBuilder};
use crate::analysis::profile::Profile;
use crate::analysis::sampled::{self, SampleSize, Sampler, SeedMode};
use crate::analysis::search::{FULL_BUDGET, QUICK_BUDGET, Worth};
use crate::analysis::styles::Styles;
use crate::analysis::variants::experiment::Experiment;
use crate::analysis::variants::measurement::{Batch, Measurement, Metric};
use crate::analysis::{ExactError, Matchup, Silent, Watcher, exact};
use crate::dice::Seed;
use crate::files::load::Loaded;
use crate::terms::TeamId;
use crate::ui::interrupt::{self, Interruptible};
use crate::ui::messages::{Messages, tr};
use crate::ui::output::warn;
use crate::ui::progress::Progress;
use crate::ui::report::figures::why_not_exact;
use crate::ui::report::odds::{ComparisonReport, EncountersReport, OddsResult, live_line};
use crate::ui::report::{Report, Subject};
use crate::ui::text::escape;

/// The defaults of `--precision`, for a result and for the other rows of its table of play.
pub(super) const PRECISION: f64 = 0.005;
const PLAY_TABLE_PRECISION: f64 = 0.01;
/// The battles that are sampled beside exact odds, only to find typical ones.
const EXAMPLE_RUNS: u64 = 400;
/// The battles that a page's charts are drawn from.
const PROFILE_RUNS: u64 = 1_000;

type Computed = Result<crate::analysis::odds::Odds, ExactError>;

/// One fight or series to compute the odds for.
#[derive(Clone)]
struct Source<'a> {
    path: &'a Path,
    changes: Changes,
    play: PlayFlags,
}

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
  turnorder odds party --play skilled --play monsters=attack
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
    /// Sample until every team's 95% interval is within this [default: 0.5%]
    #[arg(long, value_name = "PERCENT", conflicts_with = "runs", value_parser = Percent::precision)]
    precision: Option<Percent>,
    /// Work out the true probabilities instead of sampling; --runs overrides it
    #[arg(long)]
    exact: bool,
    #[arg(help = expectation::HELP, long, value_name = "WHAT=LOW..HIGH", conflicts_with_all = ["other", "compare"])]
    expect: Vec<Expectation>,
    /// Show what each action did; the page and the JSON always have that
    #[arg(long)]
    actions: bool,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    analysis: Analysis,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    changes: Changes,
}

impl Odds {
    pub(super) fn run(self, Globals { messages, .. }: &Globals) -> Result<()> {
        let (path, seed) = (source_path(&self.source), self.analysis.seeding.seed());
        let opened = self.changes.loader().open_source(path)?;
        let sources = self.sources(opened.is_a_game())?;
        let load = |it: &Source| match it.path == path && it.changes.party == self.changes.party {
            true => it.changes.load(&opened, path),
            false => it.changes.open(it.path),
        };
        let loaded = sources.iter().map(load).collect::<Result<Vec<_>>>()?;
        self.expect.iter().try_for_each(|expected| expected.check(&loaded[0].fight))?;
        self.analysis.start()?;
        let Rows { mut loaded, styles, mut warnings } =
            Rows::new(loaded, |index| &sources[index].play, messages)?;
        let mut worths = self.apply_styles(&mut loaded, &styles, messages, &mut warnings)?;
        let progress = Progress::new(tr!(messages, "working"));
        let computed = self.compute_all(&loaded, seed, messages, &progress)?;
        let mut results = Vec::new();
        for (index, odds) in computed.into_iter().enumerate() {
            let (Source { path, changes, play }, loaded) = (&sources[index], &loaded[index]);
            let odds = match odds {
                None | Some(Err(ExactError::Cancelled)) => break,
                Some(odds) => odds.map_err(|error| too_large_error(messages, path, error))?,
            };
            let in_progress = loaded.saved.as_ref().filter(|saved| !saved.view().has_next_fight());
            let team = find_team(&loaded.fight, None)?;
            results.push(OddsResult {
                subject: Subject {
                    localizer: loaded.localizer(messages),
                    team,
                    seed,
                    styles: &styles[index],
                },
                matchup: loaded.matchup(),
                odds,
                arguments: play.after(changes.arguments(path)),
                from_turn: in_progress.map(|saved| saved.state.turn),
                ending: loaded.ending(messages),
                warnings: loaded.warnings(messages),
                shows_actions: self.actions,
                worths: std::mem::take(&mut worths),
                plays: PlayTable::default(),
                profile: (self.analysis.writes_a_page() && loaded.fight.upcoming.is_empty()).then(
                    || Profile::measure(&loaded.variant(team), seed, PROFILE_RUNS, &progress),
                ),
            });
        }
        if let ([only], true) = (&mut results[..], sources.len() == 1 && self.wants_play_table()) {
            only.plays = self.play_table(only, &loaded[0], &progress);
        }
        progress.clear();
        let report: &dyn Report = match &results[..] {
            [] => return Ok(()),
            all if self.is_table() => {
                &EncountersReport(self.changes.vs.iter().map(String::as_str).zip(all).collect())
            }
            [a, b] => &ComparisonReport([a, b]),
            [only, ..] => only,
        };
        let failures = self.failed_expectations(&results, &loaded);
        let shown = self.analysis.show(report, &warnings, messages);
        // A failed expectation is reported even if the report could not be written.
        if !failures.is_empty() && !interrupt::requested() {
            bail!(failures.join("; "));
        }
        shown
    }

    /// Returns what the changes of a skilled team are worth, if there is only one source.
    fn apply_styles(
        &self,
        all: &mut [Loaded],
        styles: &[Styles],
        messages: &Messages,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Worth>> {
        // The rows of a table share the time of one search, but each gets at least a quick one.
        let sharers = if self.is_table() { all.len() } else { 1 };
        let (budget, is_single) = (QUICK_BUDGET.max(FULL_BUDGET / sharers as f64), all.len() == 1);
        for (loaded, styles) in all.iter_mut().zip(styles) {
            let usual = loaded.variant(TeamId::default());
            let found = loaded.play(styles, budget, messages)?;
            warn_about_search(found.coverage, messages, warnings);
            if is_single {
                return Ok(styles.explain(&usual, &found.tactics, &Interruptible)?);
            }
        }
        Ok(Vec::new())
    }

    fn is_table(&self) -> bool {
        self.changes.vs.len() > 1
    }

    /// The `--vs` of a row, if the report is a table.
    fn row_label(&self, index: usize) -> Option<&String> {
        self.changes.vs.get(index).filter(|_| self.is_table())
    }

    /// A plain `odds` has the table. CSV has no place for it.
    fn wants_play_table(&self) -> bool {
        let is_plain = self.runs.is_none() && self.precision.is_none() && !self.exact;
        self.play.asks_for_table()
            || is_plain && self.play.is_empty() && !self.analysis.prints_only_csv()
    }

    fn sources(&self, is_a_game: bool) -> Result<Vec<Source<'_>>> {
        let (path, changes) = (source_path(&self.source), &self.changes);
        let is_single = self.other.is_none() && !self.compare && !self.is_table();
        let play = if is_single && self.play.asks_for_table() {
            PlayFlags::default()
        } else {
            self.play.clone()
        };
        let source = |path, changes| Source { path, changes, play: play.clone() };
        let changed = source(path, changes.clone());
        let baseline = changes.baseline(is_a_game || path.as_os_str().is_empty());
        let is_unchanged = changes.flags() == baseline.flags();
        let mistake = match (&self.other, self.compare) {
            (None, false) => {
                return Ok(changes.split_by_vs()?.into_iter().map(|it| source(path, it)).collect());
            }
            _ if self.is_table() => "several --vs make a table, which compares them already",
            (Some(other), _) => return Ok(vec![changed, source(other, changes.clone())]),
            _ if !is_unchanged => return Ok(vec![source(path, baseline), changed]),
            _ if play.is_empty() => "--compare needs a change, such as --set Ogre.health=80",
            // With no other change, it is the play that is compared.
            _ => {
                return Ok(vec![Source { play: PlayFlags::default(), ..changed.clone() }, changed]);
            }
        };
        bail!(WrongUsage(mistake.into()))
    }

    /// On a terminal, the headline and the rows so far are shown meanwhile.
    fn play_table(&self, result: &OddsResult, loaded: &Loaded, progress: &Progress) -> PlayTable {
        let (seed, table) = (result.subject.seed, Mutex::new(PlayTable::default()));
        let measure = |matchup: Matchup| {
            let odds = self.compute(matchup, seed, PLAY_TABLE_PRECISION, &Silent(progress), None);
            odds.ok().filter(|_| !progress.is_cancelled())
        };
        let builder = TableBuilder {
            base: &loaded.variant(result.subject.team),
            usual: &result.odds,
            has_game_master: result.is_d20(),
            measure: &measure,
            table: &table,
        };
        let so_far = || table.lock().expect("a panic ends the program").clone();
        if result.ending.is_none() && !progress.is_cancelled() {
            progress.restart(tr!(result.subject.localizer, "searching"));
            let built =
                progress.run_with_preview(|| result.preview(&so_far()), || builder.build(progress));
            // New tactics may take a scenario past a limit, and its own odds are still worth having.
            if let Err(error) = built {
                progress.clear();
                let messages = &result.subject.localizer;
                warn(messages, &tr!(messages, "play-table-failed", why = error.to_string()));
            }
        }
        so_far()
    }

    fn failed_expectations(&self, results: &[OddsResult], loaded: &[Loaded]) -> Vec<String> {
        let mut failures = Vec::new();
        for (index, result) in results.iter().enumerate() {
            let prefix =
                self.row_label(index).map_or(String::new(), |vs| format!("against {vs}, "));
            let own = self.expect.iter().filter_map(|expected| {
                let variant = loaded[index].variant(expected.team(&loaded[index].fight)?);
                let value = match expected.metric(&variant.fight) {
                    Metric::Win => result.odds.teams[variant.team.index()].win,
                    metric => {
                        Measurement::exact(Batch::from_odds(&variant, &result.odds)).get(metric)
                    }
                };
                expected.failure(&variant, value)
            });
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
        progress: &Progress,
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
        let experiment = Experiment { seeds: SeedMode::PerBattle(seed), watcher: progress };
        Ok(progress.run_with_preview(live_lines, || {
            experiment.map_sequential(&jobs, |(loaded, live), experiment| {
                if loaded.saved.as_ref().is_some_and(is_over) {
                    return exact::odds(loaded.matchup(), self.memory.budget(), experiment.watcher);
                }
                self.compute(loaded.matchup(), seed, PRECISION, experiment.watcher, Some(live))
            })
        }))
    }

    fn compute(
        &self,
        matchup: Matchup,
        seed: Seed,
        default_precision: f64,
        watcher: &dyn Watcher,
        live: Option<&LiveWins>,
    ) -> Computed {
        if self.runs.is_some() || !self.exact {
            let precision =
                SampleSize::Precision(self.precision.map_or(default_precision, |it| it.0));
            let mut sampler = Sampler::new(matchup, SeedMode::PerBattle(seed), watcher);
            sampler.live_wins = live;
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

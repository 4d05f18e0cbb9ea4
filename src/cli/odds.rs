use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::expectation::Expectation;
use super::options::{Computing, Page, Percent, ReportFormat, Seeding};
use super::source::{Changes, Opened, SOURCE_HELP, path_of};
use super::{Setting, WrongUsage};
use crate::analysis::sampled::{self, Effort};
use crate::analysis::{Unfinished, Watcher, exact};
use crate::dice::Seed;
use crate::ui::interrupt;
use crate::ui::messages::say;
use crate::ui::output::{Output, notice};
use crate::ui::progress::Progress;
use crate::ui::report::comparison::comparison;
use crate::ui::report::odds::Answer;
use crate::ui::report::{odds_json, terminal, unfinished};

/// Battles sampled beside an exact answer, only to find typical ones.
const RUNS_FOR_EXAMPLES: u64 = 400;

/// Who wins, how often, and at what cost
#[derive(Args)]
#[command(after_help = "Example:
  turnorder odds party
  turnorder odds party --set Ogre.count=3 --compare
  turnorder odds --party \"fighter, cleric, wizard, rogue\" --level 5 --vs \"2 Ogres, Troll\"
  turnorder odds --party \"fighter, cleric\" --level 5 --vs \"6 Orc; short rest; Troll\"
  turnorder odds duel --exact")]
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
    /// Sample until every team's 95% interval is within this
    #[arg(long, value_name = "PERCENT", default_value = "0.1%", conflicts_with = "runs", value_parser = Percent::precision)]
    precision: Percent,
    /// Work out the true probabilities instead of sampling; --runs overrides it
    #[arg(long)]
    exact: bool,
    /// Exit with 1 unless the team's chance is in this range; repeatable
    #[arg(long, value_name = "TEAM=LOW..HIGH", conflicts_with_all = ["other", "compare"])]
    expect: Vec<Expectation>,
    /// Text for people, or JSON
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    #[command(flatten)]
    page: Page,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    changes: Changes,
}

impl Odds {
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let unchanged = self.changes.only_sources(path_of(&self.source));
        let sides = match (&self.other, self.compare) {
            (Some(other), _) => {
                vec![(path_of(&self.source), &self.changes), (other.as_path(), &self.changes)]
            }
            (None, true) if self.changes.are_none(path_of(&self.source)) => {
                bail!(WrongUsage("--compare needs a change, such as --set Ogre.health=80".into()))
            }
            (None, true) => {
                vec![(path_of(&self.source), &unchanged), (path_of(&self.source), &self.changes)]
            }
            (None, false) => vec![(path_of(&self.source), &self.changes)],
        };
        let mut opened =
            sides.iter().map(|(path, changes)| changes.open(path)).collect::<Result<Vec<_>>>()?;
        self.expect.iter().try_for_each(|expected| expected.check_team(&opened[0].fight))?;
        opened.iter_mut().for_each(|it| it.keep_secrets(&setting.messages));
        self.page.check()?;
        self.computing.threads.start()?;
        let (messages, seed, mut answers) = (&setting.messages, self.seeding.seed(), Vec::new());
        for ((path, changes), opened) in sides.iter().zip(&opened) {
            let warnings = opened.warn(messages);
            let odds = match self.compute(opened, seed, &Progress::new(say!(messages, "working"))) {
                Err(Unfinished::Stopped) => return Ok(()),
                Err(why) => {
                    let (source, why) = (path.display().to_string(), unfinished(messages, why));
                    bail!(say!(messages, "too-large-for-exact", source = source, why = why))
                }
                Ok(odds) => odds,
            };
            let under_way = opened.under_way.as_ref().filter(|saved| !saved.view().leads_on());
            let from_turn = under_way.map(|saved| saved.state.turn);
            answers.push(Answer {
                voice: opened.voice(messages),
                odds,
                seed,
                arguments: changes.arguments(path),
                from_turn,
                ending: opened.ending(messages),
                warnings,
            });
        }
        if interrupt::requested() {
            notice(&say!(messages, "interrupted"));
        }
        let (blocks, json) = match answers.as_slice().try_into() {
            Ok(pair) => (comparison(pair), odds_json::comparison(pair)),
            Err(_) => (answers[0].blocks(), odds_json::answer(&answers[0])),
        };
        let warnings: Vec<_> = answers.iter().flat_map(|it| it.warnings.clone()).collect();
        self.page.write(&blocks, &warnings, messages)?;
        let mut out = Output::new();
        let shown = match self.format {
            ReportFormat::Text => terminal::show(&blocks, &mut out),
            ReportFormat::Json => out.json(&json).and_then(|()| out.flush()),
        };
        // A failed check fails even if nobody reads the report.
        let breaches: Vec<_> =
            self.expect.iter().filter_map(|expected| expected.breach(&answers[0])).collect();
        if breaches.is_empty() || interrupt::requested() {
            shown
        } else {
            bail!(breaches.join("; "))
        }
    }

    fn compute(
        &self,
        opened: &Opened,
        seed: Seed,
        watcher: &dyn Watcher,
    ) -> Result<crate::analysis::odds::Odds, Unfinished> {
        let sample = |effort| sampled::odds(opened.matchup(), seed, effort, watcher);
        if opened
            .under_way
            .as_ref()
            .is_some_and(|it| it.state.outcome.is_some() && !it.view().leads_on())
        {
            return exact::odds(opened.matchup(), self.computing.budget(), watcher);
        }
        if let Some(runs) = self.runs {
            return Ok(sample(Effort::Runs(runs)));
        }
        if !self.exact {
            return Ok(sample(Effort::Precision(self.precision.0)));
        }
        let mut odds = exact::odds(opened.matchup(), self.computing.budget(), watcher)?;
        if odds.draw.value < 0.5 {
            let examples = sampled::few(opened.matchup(), seed, RUNS_FOR_EXAMPLES, watcher);
            odds.teams
                .iter_mut()
                .zip(examples.teams)
                .for_each(|(team, example)| team.typical_win = example.typical_win);
        }
        Ok(odds)
    }
}

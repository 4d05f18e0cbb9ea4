use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use clap::Args;

use super::expectation::Expectation;
use super::options::{Computing, Percent, Reporting, Seeding};
use super::source::{Changes, Opened, SOURCE_HELP, path_of, team_named};
use super::{Setting, WrongUsage};
use crate::analysis::sampled::{self, Effort, Seeds};
use crate::analysis::so_far::SoFar;
use crate::analysis::variants::Bench;
use crate::analysis::{Unfinished, Watcher, exact};
use crate::dice::Seed;
use crate::ui::interrupt;
use crate::ui::messages::{Messages, say};
use crate::ui::progress::Progress;
use crate::ui::report::comparison::Comparison;
use crate::ui::report::encounters::Encounters;
use crate::ui::report::odds::Answer;
use crate::ui::report::{Report, so_far, unfinished};

/// Unless --precision is given: for one answer, and for each row of a table.
const PRECISIONS: [f64; 2] = [0.001, 0.005];
/// Battles sampled beside an exact answer, only to find typical ones.
const RUNS_FOR_EXAMPLES: u64 = 400;

type Computed = Result<crate::analysis::odds::Odds, Unfinished>;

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
    reporting: Reporting,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    changes: Changes,
}

impl Odds {
    pub(super) fn run(self, Setting { messages, .. }: &Setting) -> Result<()> {
        let (sides, seed) = (self.sides()?, self.seeding.seed());
        let mut opened =
            sides.iter().map(|(path, changes)| changes.open(path)).collect::<Result<Vec<_>>>()?;
        self.expect.iter().try_for_each(|expected| expected.check_team(&opened[0].fight))?;
        opened.iter_mut().for_each(|it| it.keep_secrets(messages));
        self.reporting.check()?;
        self.computing.threads.start()?;
        let warnings = Opened::warn_of_all(&opened, messages);
        let all = self.compute_all(&opened, seed, messages)?;
        let mut answers = Vec::new();
        for (((path, changes), opened), odds) in sides.iter().zip(&opened).zip(all) {
            let odds = match odds {
                None | Some(Err(Unfinished::Stopped)) => break,
                Some(Err(why)) => {
                    let (source, why) = (path.display().to_string(), unfinished(messages, why));
                    bail!(say!(messages, "too-large-for-exact", source = source, why = why))
                }
                Some(Ok(odds)) => odds,
            };
            let under_way = opened.under_way.as_ref().filter(|saved| !saved.view().leads_on());
            answers.push(Answer {
                localizer: opened.localizer(messages),
                matchup: opened.matchup(),
                team: team_named(&opened.fight, None)?,
                odds,
                seed,
                arguments: changes.arguments(path),
                from_turn: under_way.map(|saved| saved.state.turn),
                ending: opened.ending(messages),
                warnings: opened.warnings(messages),
                shows_actions: self.actions,
            });
        }
        let breaches = self.breaches(&answers);
        let Some(report) = self.report(answers) else { return Ok(()) };
        let shown = self.reporting.show(&*report, &warnings, messages);
        // A failed check fails even if nobody reads the report.
        if breaches.is_empty() || interrupt::requested() {
            shown
        } else {
            bail!(breaches.join("; "))
        }
    }

    fn is_a_table(&self) -> bool {
        self.changes.vs.len() > 1
    }

    /// Each source that is to be answered, with its changes.
    fn sides(&self) -> Result<Vec<(&Path, Changes)>> {
        let (path, changes) = (path_of(&self.source), &self.changes);
        let mistake = match (&self.other, self.compare) {
            (None, false) => {
                return Ok(changes.for_each_vs()?.into_iter().map(|it| (path, it)).collect());
            }
            _ if self.is_a_table() => "several --vs make a table, which compares them already",
            (Some(other), _) => return Ok(vec![(path, changes.clone()), (other, changes.clone())]),
            _ if changes.are_none(path) => "--compare needs a change, such as --set Ogre.health=80",
            _ => return Ok(vec![(path, changes.only_sources(path)), (path, changes.clone())]),
        };
        bail!(WrongUsage(mistake.into()))
    }

    fn breaches(&self, answers: &[Answer]) -> Vec<String> {
        let of_row = |(at, answer)| {
            let breaches = self.expect.iter().filter_map(move |expected| expected.breach(answer));
            let vs = self.changes.vs.get(at).filter(|_| self.is_a_table());
            breaches
                .map(move |it| vs.map_or(it.clone(), |vs: &String| format!("against {vs}, {it}")))
        };
        answers.iter().enumerate().flat_map(of_row).collect()
    }

    /// `None` if it was called off before any answer.
    fn report<'a>(&'a self, answers: Vec<Answer<'a>>) -> Option<Box<dyn Report + 'a>> {
        if self.is_a_table() && !answers.is_empty() {
            let rows = self.changes.vs.iter().map(String::as_str).zip(answers);
            return Some(Box::new(Encounters(rows.collect())));
        }
        Some(match answers.try_into() {
            Ok(pair) => Box::new(Comparison(pair)),
            Err(one) => Box::new(one.into_iter().next()?),
        })
    }

    /// On a terminal a sample's answer is shown at once, and sharpens in place.
    fn compute_all(
        &self,
        all: &[Opened],
        seed: Seed,
        messages: &Messages,
    ) -> Result<Vec<Option<Computed>>> {
        let so_far = all.iter().map(|it| Ok(SoFar::of(team_named(&it.fight, None)?)));
        let so_far = so_far.collect::<Result<Vec<_>>>()?;
        let line = |(at, (opened, so_far)): (usize, (&Opened, _))| {
            let against = self.changes.vs.get(at).filter(|_| self.is_a_table());
            so_far::line(opened.localizer(messages), so_far, against.map(String::as_str))
        };
        let lines = || all.iter().zip(&so_far).enumerate().filter_map(line).collect();
        let jobs = Vec::from_iter(all.iter().zip(&so_far));
        let progress = Progress::new(say!(messages, "working"));
        let bench = Bench { seeds: Seeds::Whole(seed), watcher: &progress };
        let compute =
            |job: &(&Opened, &SoFar), bench: Bench| self.compute(job.0, seed, bench.watcher, job.1);
        Ok(progress.showing(lines, || bench.each_in_turn(&jobs, compute)))
    }

    fn compute(
        &self,
        opened: &Opened,
        seed: Seed,
        watcher: &dyn Watcher,
        so_far: &SoFar,
    ) -> Computed {
        let matchup = opened.matchup();
        let sample = |effort| sampled::odds_in_view(matchup, seed, effort, watcher, so_far);
        if opened
            .under_way
            .as_ref()
            .is_some_and(|it| it.state.outcome.is_some() && !it.view().leads_on())
        {
            return exact::odds(matchup, self.computing.budget(), watcher);
        }
        if let Some(runs) = self.runs {
            return Ok(sample(Effort::Runs(runs)));
        }
        if !self.exact {
            let usual = PRECISIONS[usize::from(self.is_a_table())];
            return Ok(sample(Effort::Precision(self.precision.map_or(usual, |it| it.0))));
        }
        let mut odds = exact::odds(matchup, self.computing.budget(), watcher)?;
        if odds.draw.value < 0.5 {
            let examples = sampled::few(matchup, seed, RUNS_FOR_EXAMPLES, watcher);
            for (team, example) in odds.teams.iter_mut().zip(examples.teams) {
                team.typical_win = example.typical_win;
            }
        }
        Ok(odds)
    }
}

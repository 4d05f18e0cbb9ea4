//! The `solve` command.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Args;

use super::Globals;
use super::odds::PRECISION;
use super::options::{Memory, ReportFormat, Seeding, Threads};
use super::source::{Changes, SOURCE_HELP, find_team, source_path};
use crate::analysis::advice::RatedChoice;
use crate::analysis::plan::Planner;
use crate::analysis::sampled::{self, SampleSize};
use crate::analysis::search::{FULL_BUDGET, Worth};
use crate::analysis::solver::Solution;
use crate::analysis::styles::{Found, Styles};
use crate::analysis::variants::Variant;
use crate::analysis::variants::experiment::TURNS_PER_SECOND;
use crate::analysis::{ExactError, Silent, rollouts};
use crate::battle::{Choice, State};
use crate::dice::Seed;
use crate::files::load::Loaded;
use crate::files::scenario_file::ScenarioFile;
use crate::scenario::tactics::Style;
use crate::terms::TeamId;
use crate::ui::console::{BattleFormat, Console};
use crate::ui::interrupt;
use crate::ui::messages::{Messages, tr};
use crate::ui::output::{Output, notice};
use crate::ui::progress::{Deadline, Progress};
use crate::ui::report::figures::why_not_exact;
use crate::ui::report::solve::{Answer, Searched, SolveReport};
use crate::ui::report::terminal;
use crate::ui::standings;
use crate::ui::text::shell_quote;

/// Of the --time that is left for a search: the share that its budget is meant to take, and the
/// share after which it is stopped. The rest is for measuring what it found.
const SEARCH_SHARE: f64 = 0.5;
const SEARCH_LIMIT: f64 = 0.6;

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|it| (0.1..=u32::MAX.into()).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or("write a number of seconds, 0.1 or more")
}

/// The best play for a team
#[derive(Args)]
#[command(after_help = "Example:
  turnorder solve troll --team party
  turnorder solve troll --team party --watch
  turnorder solve day --write better.toml")]
pub struct Solve {
    #[arg(help = SOURCE_HELP, required_unless_present = "party")]
    source: Option<PathBuf>,
    /// Whose play to find [default: party, or else the first]
    #[arg(long)]
    team: Option<String>,
    /// Tell one battle that follows the plan
    #[arg(long, conflicts_with = "format")]
    watch: bool,
    /// With --watch: pause between turns, in milliseconds
    #[arg(long, value_name = "MS", requires = "watch")]
    delay: Option<u32>,
    /// Search for tactics even if the fight is small, and save a scenario that has them
    #[arg(long, value_name = "FILE", conflicts_with = "watch")]
    write: Option<PathBuf>,
    /// Let --write replace a file; a copy of it is kept
    #[arg(long, requires = "write")]
    force: bool,
    /// Answer within this many seconds [default: about 10, but an exact answer that fits may take longer]
    #[arg(long, value_name = "SECONDS", value_parser = parse_seconds)]
    time: Option<Duration>,
    /// Text for people, or JSON
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    memory: Memory,
    #[command(flatten)]
    changes: Changes,
}

impl Solve {
    pub(super) fn run(self, globals: &Globals) -> Result<()> {
        let start = Instant::now();
        let (path, messages) = (source_path(&self.source), &globals.messages);
        let mut loaded = self.changes.open(path)?;
        loaded.hide_secrets_or_warn(messages);
        let warnings = loaded.warn(messages);
        loaded.ensure_no_runaway(messages)?;
        if let Some(file) = self.file() {
            loaded.ensure_not_over(messages)?;
            file.check(&loaded)?;
        }
        self.threads.start()?;
        let (team, seed) = (find_team(&loaded.fight, self.team.as_deref())?, self.seeding.seed());
        let mut optimum = None;
        if loaded.fight.upcoming.is_empty() || loaded.ending(messages).is_some() {
            let planner = Planner { matchup: loaded.matchup(), team, seed };
            let (budget, progress) =
                (self.memory.budget(), Progress::new(tr!(messages, "working")));
            let deadline = self.deadline(&progress, start, 0.5);
            let plan = match Solution::find(planner.matchup, team, budget, &deadline) {
                Ok(mut solution) if self.watch => {
                    progress.clear();
                    return self.watch(globals, &loaded, team, seed, &mut |it| solution.choice(it));
                }
                solution => solution.and_then(|it| planner.exact_plan(it, budget, &deadline)),
            };
            progress.clear();
            match plan {
                Ok(plan) if self.write.is_none() => {
                    return self.show(&loaded, team, Answer::Plan(plan.into()), warnings, messages);
                }
                Ok(plan) => optimum = Some(plan.best.win),
                Err(_) if interrupt::requested() => return Ok(()),
                Err(why) => {
                    let why = if why == ExactError::Cancelled { ExactError::TimedOut } else { why };
                    notice(&tr!(messages, "solve-too-large", why = why_not_exact(messages, why)));
                }
            }
        }
        let usual = loaded.variant(team);
        let (found, worths) = self.search(&usual, start, messages)?;
        if interrupt::requested() {
            return Ok(());
        }
        loaded.set_tactics(&found.tactics)?;
        loaded.ensure_no_runaway(messages)?;
        if self.watch {
            return self.watch(globals, &loaded, team, seed, &mut |_| Choice::Tactics);
        }
        let measure = |matchup, share| {
            let progress = Progress::new(tr!(messages, "working"));
            let deadline = self.deadline(&progress, start, share);
            sampled::odds(matchup, seed, SampleSize::Precision(PRECISION), &deadline)
        };
        let before = measure(usual.matchup(), 0.5);
        let after = if found.tactics.0.is_empty() {
            before.clone()
        } else {
            measure(loaded.matchup(), 1.0)
        };
        let rate = |odds| RatedChoice::from_odds(odds, usual.matchup(), team);
        let (best, baseline) = (rate(&after), rate(&before));
        if let Some(file) = self.file() {
            if let Some(copy) = file.write(&loaded)? {
                notice(&tr!(messages, "backup", path = copy.display().to_string()));
            }
            notice(&tr!(messages, "saved", path = file.path.display().to_string()));
        }
        let searched =
            Searched { found, worths, method: after.method, best, baseline, optimum, seed };
        self.show(&loaded, team, Answer::Tactics(searched.into()), warnings, messages)
    }

    fn file(&self) -> Option<ScenarioFile<'_>> {
        Some(ScenarioFile { path: self.write.as_deref()?, force: self.force })
    }

    /// Cancels the work after this share of the --time that is left, if there is one.
    fn deadline<'a>(&self, progress: &'a Progress, start: Instant, share: f64) -> Deadline<'a> {
        match self.time {
            Some(time) => {
                Deadline::new(progress, time.saturating_sub(start.elapsed()).mul_f64(share))
            }
            None => Deadline::none(progress),
        }
    }

    /// Without --time, it finds the tactics that `--play skilled` has.
    fn search(
        &self,
        usual: &Variant,
        start: Instant,
        messages: &Messages,
    ) -> Result<(Found, Vec<Worth>)> {
        let budget = self.time.map_or(FULL_BUDGET, |time| {
            let seconds = time.saturating_sub(start.elapsed()).as_secs_f64() * SEARCH_SHARE;
            seconds * rayon::current_num_threads() as f64 * TURNS_PER_SECOND
        });
        let styles = Styles([(usual.team_name().into(), Style::Skilled)].into());
        let progress = Progress::new(tr!(messages, "searching"));
        let found = styles.find_tactics(
            usual,
            &[],
            budget,
            &self.deadline(&progress, start, SEARCH_LIMIT),
        )?;
        let worths = styles.explain(
            usual,
            &found.tactics,
            &Silent(&self.deadline(&progress, start, 0.5)),
        )?;
        Ok((found, worths))
    }

    fn show(
        &self,
        loaded: &Loaded,
        team: TeamId,
        answer: Answer,
        warnings: Vec<String>,
        messages: &Messages,
    ) -> Result<()> {
        let arguments = self.changes.arguments(source_path(&self.source));
        let name = &loaded.fight.compiled.team(team).name;
        let watch_command = match &self.write {
            Some(path) => {
                format!("turnorder simulate {}", shell_quote(&path.display().to_string()))
            }
            None => format!("turnorder solve {arguments} --team {} --watch", shell_quote(name)),
        };
        let (localizer, ending) = (loaded.localizer(messages), loaded.ending(messages));
        let report = SolveReport { localizer, team, answer, watch_command, ending, warnings };
        let mut out = Output::new();
        match self.format {
            ReportFormat::Text => terminal::render(&report.blocks(), &mut out)?,
            ReportFormat::Json => out.json(&report.json())?,
        }
        out.flush()
    }

    fn watch(
        &self,
        globals: &Globals,
        loaded: &Loaded,
        team: TeamId,
        seed: Seed,
        policy: &mut dyn FnMut(&State) -> Choice,
    ) -> Result<()> {
        let delay = Duration::from_millis(self.delay.unwrap_or(0).into());
        let mut console = Console::new(BattleFormat::Text, globals.animate_sort);
        let localizer = loaded.localizer(&globals.messages);
        let mut battle = loaded.matchup().begin(seed, console.event_log());
        console.print_text(&[localizer.header(seed)])?;
        match loaded.saved {
            Some(_) => console.print_loaded(localizer, &battle.state)?,
            None => console.print_events(localizer, &battle.state, &battle.subscriber.events)?,
        }
        while !battle.is_over() && !interrupt::requested() {
            console.pause(delay)?;
            battle.subscriber.events.clear();
            rollouts::play_turn(&mut battle, team, policy);
            console.print_events(localizer, &battle.state, &battle.subscriber.events)?;
        }
        let summary = standings::summary(localizer, &battle.state, 0, console.out.columns);
        console.print_text(&summary)?;
        console.out.flush()
    }
}

//! The `solve` command.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use clap::Args;

use super::Globals;
use super::options::{Memory, ReportFormat, Seeding, Threads};
use super::source::{Changes, SOURCE_HELP, find_team, source_path};
use crate::analysis::plan::Planner;
use crate::analysis::solver::Solution;
use crate::analysis::{ExactError, Watcher, rollouts};
use crate::battle::{Choice, State};
use crate::files::load::Loaded;
use crate::ui::console::{BattleFormat, Console};
use crate::ui::interrupt::{self, Interruptible};
use crate::ui::messages::tr;
use crate::ui::output::{Output, notice};
use crate::ui::progress::{Deadline, Progress};
use crate::ui::report::figures::why_not_exact;
use crate::ui::report::solve::SolveReport;
use crate::ui::report::terminal;
use crate::ui::standings;
use crate::ui::text::shell_quote;

const DEFAULT_TIME: Duration = Duration::from_secs(10);

fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.trim().parse().ok().filter(|it| (0.1..=u32::MAX.into()).contains(it));
    seconds.map(Duration::from_secs_f64).ok_or("write a number of seconds, 0.1 or more")
}

/// The best play for a team
#[derive(Args)]
#[command(after_help = "Example:
  turnorder solve troll --team party
  turnorder solve troll --team party --watch")]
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
    /// Answer within so many seconds [default: 10, but an exact answer that fits may take longer]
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
        if !loaded.fight.upcoming.is_empty() && loaded.ending(messages).is_none() {
            bail!(tr!(messages, "solve-series"));
        }
        loaded.hide_secrets_or_warn(messages);
        let warnings = loaded.warn(messages);
        loaded.ensure_no_runaway(messages)?;
        self.threads.start()?;
        let (team, seed) = (find_team(&loaded.fight, self.team.as_deref())?, self.seeding.seed());
        let (matchup, budget) = (loaded.matchup(), self.memory.budget());
        let planner = Planner { matchup, team, seed };
        let time = self.time.unwrap_or(DEFAULT_TIME);
        let progress = Progress::new(tr!(messages, "working"));
        let deadline = Deadline::new(&progress, (time / 2).saturating_sub(start.elapsed()));
        let watcher: &dyn Watcher = if self.time.is_some() { &deadline } else { &progress };
        let exact_plan = match Solution::find(matchup, team, budget, watcher) {
            Ok(mut solution) if self.watch => {
                progress.clear();
                return self.watch(globals, &loaded, planner, &mut |state| solution.choice(state));
            }
            solution => solution.and_then(|it| planner.exact_plan(it, budget, watcher)),
        };
        progress.clear();
        let plan = match exact_plan {
            Ok(plan) => plan,
            Err(_) if interrupt::requested() => return Ok(()),
            Err(why) => {
                let why = if why == ExactError::Cancelled { ExactError::TimedOut } else { why };
                notice(&tr!(messages, "solve-too-large", why = why_not_exact(messages, why)));
                if self.watch {
                    return self.watch(globals, &loaded, planner, &mut |state| {
                        rollouts::choose(matchup.compiled, state, seed, &Interruptible)
                    });
                }
                let progress = Progress::new(tr!(messages, "working"));
                let time = time.saturating_sub(start.elapsed()).max(time / 3);
                planner.estimated_plan(&|share| {
                    Box::new(Deadline::new(&progress, time.mul_f64(share)))
                })
            }
        };
        let arguments = self.changes.arguments(path);
        let team_name = shell_quote(&loaded.fight.compiled.team(team).name);
        let watch_command = format!("turnorder solve {arguments} --team {team_name} --watch");
        let (localizer, ending) = (loaded.localizer(messages), loaded.ending(messages));
        let report = SolveReport { localizer, plan, watch_command, ending, warnings };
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
        Planner { matchup, team, seed }: Planner,
        policy: &mut dyn FnMut(&State) -> Choice,
    ) -> Result<()> {
        let localizer = loaded.localizer(&globals.messages);
        let delay = Duration::from_millis(self.delay.unwrap_or(0).into());
        let mut console = Console::new(BattleFormat::Text, globals.animate_sort);
        let mut battle = matchup.begin(seed, console.event_log());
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

use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::Args;

use super::Setting;
use super::options::{Computing, ReportFormat, Seeding, as_argument};
use super::source::{Changes, Opened, SOURCE_HELP, team_named};
use crate::analysis::advice::{Advice, ROLLOUTS, Rated};
use crate::analysis::explorer::without_turn_limit;
use crate::analysis::sampled::{self, Effort};
use crate::analysis::solver::Solution;
use crate::analysis::{Matchup, Unfinished, exact, rollouts};
use crate::battle::{Choice, State};
use crate::dice::Seed;
use crate::event::{Nobody, TeamId};
use crate::ui::console::{BattleFormat, Console};
use crate::ui::interrupt::{self, Interruptible};
use crate::ui::messages::say;
use crate::ui::output::{Output, notice};
use crate::ui::progress::{Deadline, Progress};
use crate::ui::report::solve::{Grounds, Opening, Solved};
use crate::ui::report::terminal;
use crate::ui::standings;

const MOST_BATTLES: u64 = 100_000;

/// The best play for a team
#[derive(Args)]
#[command(after_help = "Example:
  turnorder solve troll --team party
  turnorder solve troll --team party --watch")]
pub struct Solve {
    #[arg(help = SOURCE_HELP)]
    source: PathBuf,
    /// Whose play to find [default: party, or else the first]
    #[arg(long)]
    team: Option<String>,
    /// Tell one battle that follows the plan
    #[arg(long, conflicts_with = "format")]
    watch: bool,
    /// With --watch: pause between turns, in milliseconds
    #[arg(long, value_name = "MS", requires = "watch")]
    delay: Option<u32>,
    /// Beyond the budget: seconds to spend on an estimate
    #[arg(long, value_name = "SECONDS", default_value_t = 10, value_parser = clap::value_parser!(u32).range(1..))]
    time: u32,
    /// Text for people, or JSON
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    changes: Changes,
}

/// One question to answer.
struct Task<'a> {
    setting: &'a Setting,
    opened: &'a Opened,
    team: TeamId,
    seed: Seed,
    command: String,
}

impl Solve {
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let (opened, messages) = (self.changes.open(&self.source)?, &setting.messages);
        opened.warn(messages);
        self.computing.threads.start()?;
        let (team, seed) = (team_named(&opened.fight, self.team.as_deref())?, self.seeding.seed());
        let command = format!(
            "turnorder solve {} --team {} --watch",
            self.changes.arguments(&self.source),
            as_argument(&opened.fight.tables.team(team).name)
        );
        let task = Task { setting, opened: &opened, team, seed, command };
        let (endless, progress) =
            (without_turn_limit(&opened.fight.tables), Progress::new(say!(messages, "working")));
        let solution = Solution::find(
            Matchup { tables: &endless, ..opened.matchup() },
            team,
            self.computing.budget(),
            &progress,
        );
        progress.clear();
        let delay = Duration::from_millis(self.delay.unwrap_or(0).into());
        let solved = match solution {
            Err(Unfinished::Stopped) => return Ok(()),
            Ok(mut solution) if self.watch => {
                return task.watch(delay, |state| solution.choice(state));
            }
            Ok(solution) => task.explain(solution, &self.computing)?,
            Err(why) => {
                notice(&say!(messages, "solve-too-large", why = why.to_string()));
                if self.watch {
                    return task.watch(delay, |state| {
                        rollouts::choose(&opened.fight.tables, state, seed, &Interruptible)
                    });
                }
                task.estimate(Duration::from_secs(self.time.into()))?
            }
        };
        let mut out = Output::new();
        match self.format {
            ReportFormat::Text => terminal::show(&solved.blocks(), &mut out)?,
            ReportFormat::Json => out.json(&solved.json())?,
        }
        out.flush()
    }
}

impl<'a> Task<'a> {
    fn solved(
        &self,
        grounds: Grounds,
        best: Rated,
        baseline: Rated,
        opening: Option<Opening>,
    ) -> Solved<'a> {
        let (voice, command) = (self.opened.voice(&self.setting.messages), self.command.clone());
        Solved {
            voice,
            team: self.team,
            grounds,
            best,
            baseline,
            opening,
            steps: Vec::new(),
            command,
        }
    }

    fn explain(&self, mut solution: Solution, computing: &Computing) -> Result<Solved<'a>> {
        let opening = solution.opening().and_then(|(state, chance)| {
            Some(Opening { advice: solution.advice(&state)?, state, chance: Some(chance) })
        });
        let (grounds, best, mut steps) =
            (Grounds::Exact { positions: solution.positions() }, solution.best(), Vec::new());
        let mut battle = self.opened.matchup().begin(self.seed, Nobody);
        let is_certain = solution.is_certain();
        while is_certain && !battle.is_over() {
            rollouts::follow(&mut battle, self.team, &mut |state| {
                let Some(Advice { actor, options }) = solution.advice(state) else {
                    return Choice::Tactics;
                };
                steps.push((state.clone(), actor, options[0].choice.clone()));
                options[0].choice.clone()
            });
        }
        drop(solution);
        let baseline = exact::chances(self.opened.matchup(), computing.budget(), &Interruptible)?;
        Ok(Solved {
            steps,
            ..self.solved(
                grounds,
                best,
                Rated::of_tactics(&baseline, &self.opened.fight.tables, self.team),
                opening,
            )
        })
    }

    fn estimate(&self, time: Duration) -> Result<Solved<'a>> {
        let (matchup, progress) =
            (self.opened.matchup(), Progress::new(say!(self.setting.messages, "working")));
        let baseline = sampled::odds(
            matchup,
            self.seed,
            Effort::Precision(0.003),
            &Deadline::new(&Interruptible, time / 10),
        );
        let opening = rollouts::first_choice(matchup, self.team, self.seed).and_then(|state| {
            let advice = rollouts::rate(
                matchup.tables,
                &state,
                self.seed,
                ROLLOUTS,
                &Deadline::new(&Interruptible, time / 10),
            )?;
            Some(Opening { state, chance: None, advice: advice.spelled_out() })
        });
        let (best, battles) = rollouts::measure(
            matchup,
            self.team,
            self.seed,
            MOST_BATTLES,
            &Deadline::new(&progress, time * 9 / 10),
        );
        if battles == 0 && !interrupt::requested() {
            bail!(
                "not even a few battles of the plan could be played in {} s; give a longer --time",
                time.as_secs()
            );
        }
        Ok(self.solved(
            Grounds::Estimate { battles },
            best,
            Rated::of_tactics(&baseline, matchup.tables, self.team),
            opening,
        ))
    }

    fn watch(&self, delay: Duration, mut plan: impl FnMut(&State) -> Choice) -> Result<()> {
        let voice = self.opened.voice(&self.setting.messages);
        let mut battle = self
            .opened
            .matchup()
            .begin(self.seed, Console::new(BattleFormat::Text, self.setting.animate_sort));
        battle.subscriber.remark(&[voice.head(self.seed)])?;
        match self.opened.under_way {
            Some(_) => battle.subscriber.take_up(voice, &battle.state)?,
            None => battle.subscriber.tell(voice, &battle.state)?,
        }
        while !battle.is_over() && !interrupt::requested() {
            battle.subscriber.pause(delay)?;
            rollouts::follow(&mut battle, self.team, &mut plan);
            battle.subscriber.tell(voice, &battle.state)?;
        }
        let console = &mut battle.subscriber;
        console.remark(&standings::summary(voice, &battle.state, 0, console.out.columns))?;
        console.out.flush()
    }
}

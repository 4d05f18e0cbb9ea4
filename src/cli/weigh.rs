use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::Args;

use super::Setting;
use super::options::{Computing, Reporting, Seeding};
use super::source::{Changes, SOURCE_HELP, path_of, team_named};
use super::variants::Variants;
use crate::analysis::Unfinished;
use crate::analysis::sampled::Seeds;
use crate::analysis::variants::Bench;
use crate::analysis::weighing::{Care, Usage, Weighing};
use crate::scenario::levers::{Lever, levers};
use crate::scenario::model::is_same_name;
use crate::scenario::problem::Suggestion;
use crate::ui::messages::say;
use crate::ui::progress::Progress;
use crate::ui::report::unfinished;
use crate::ui::report::weigh::Scales;
use crate::ui::text::plain;

const MOST_CHANGES: usize = 2_000;

/// What each action, combatant and number is worth to a team
#[derive(Args)]
#[command(after_help = "Example:
  turnorder weigh party
  turnorder weigh boss --only party --all")]
pub struct Weigh {
    #[arg(help = SOURCE_HELP, required_unless_present = "party")]
    source: Option<PathBuf>,
    /// For whom to weigh [default: party, or else the first]
    #[arg(long)]
    team: Option<String>,
    /// Change only this combatant or team, which leaves more battles for each change; repeatable
    #[arg(long, value_name = "WHO")]
    only: Vec<String>,
    /// List every change, and not only those that matter most
    #[arg(long)]
    all: bool,
    /// Sample this many battles for each change [default: what a few seconds allow]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(2..=1 << 40))]
    runs: Option<u64>,
    /// Work out the true differences, however long it takes; --runs overrides it
    #[arg(long)]
    exact: bool,
    #[command(flatten)]
    reporting: Reporting,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    computing: Computing,
    #[command(flatten)]
    changes: Changes,
}

impl Weigh {
    pub(super) fn run(self, Setting { messages, .. }: &Setting) -> Result<()> {
        let (path, seed) = (path_of(&self.source), self.seeding.seed());
        let source = self.changes.source(path)?;
        let mut opened = self.changes.apply_to(&source, path)?;
        if let Some(ending) = opened.ending(messages) {
            bail!(plain(&ending));
        }
        opened.keep_secrets(messages);
        let (warnings, team) =
            (opened.warn(messages), team_named(&opened.fight, self.team.as_deref())?);
        self.reporting.check()?;
        self.computing.threads.start()?;
        let (variants, base) = (Variants::new(&self.changes, &source, path)?, opened.variant(team));
        let care = match (self.runs, self.exact) {
            (Some(runs), _) => Care::Runs(runs),
            (None, true) => Care::Exact(self.computing.budget()),
            (None, false) => Care::Usual,
        };
        let progress = Progress::new(say!(messages, "working"));
        let bench = Bench { seeds: Seeds::ByTurn(seed), watcher: &progress };
        let give_up = |why| match why {
            Unfinished::Stopped => Ok(()),
            why => bail!(say!(
                messages,
                "too-large-for-exact",
                source = path.display().to_string(),
                why = unfinished(messages, why)
            )),
        };
        let usage = match Usage::survey(bench, &base, care) {
            Ok(usage) => usage,
            Err(why) => return give_up(why),
        };
        let used = |who: &str| usage.used_by(who);
        let levers =
            self.chosen(levers(&variants.scenario, &opened.fight, &used, base.from.is_some()))?;
        let pulled =
            |lever: &Lever| variants.with(&[lever.setting()], team).map_err(|it| format!("{it:#}"));
        let weighing = match Weighing::of(bench, &base, &levers, pulled, care) {
            Ok(weighing) => weighing,
            Err(why) => return give_up(why),
        };
        progress.clear();
        let is_weighed = |who: &str| levers.iter().any(|lever| lever.who == who);
        let unused = usage.unused().filter(|it| is_weighed(it.0)).collect();
        let localizer = opened.localizer(messages);
        let scales = Scales { localizer, team, seed, weighing, unused, shows_all: self.all };
        self.reporting.show(&scales, &warnings, messages)
    }

    fn chosen(&self, mut levers: Vec<Lever>) -> Result<Vec<Lever>> {
        let is_of =
            |it: &Lever, who: &str| is_same_name(&it.who, who) || is_same_name(&it.team, who);
        if let Some(who) = self.only.iter().find(|who| !levers.iter().any(|it| is_of(it, who))) {
            let known = levers.iter().flat_map(|it| [&*it.who, &*it.team]);
            let known = indexmap::IndexSet::<_>::from_iter(known);
            bail!("--only: there is no \"{who}\"; {}", Suggestion::of(who, known.iter().copied()));
        }
        levers.retain(|it| self.only.is_empty() || self.only.iter().any(|who| is_of(it, who)));
        if levers.len() > MOST_CHANGES {
            bail!(
                "there are {} changes to weigh, and the limit is 2,000; name some combatants with --only",
                levers.len()
            );
        }
        Ok(levers)
    }
}

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::str::FromStr;

use anyhow::{Context, Result, bail};
use clap::Args;
use serde_json::json;

use super::Setting;
use super::options::{Page, Percent, Seeding, TableFormat, Threads};
use super::source::{Changes, SOURCE_HELP, path_of, team_named};
use crate::analysis::tuner::{Tuner, Variant};
use crate::scenario::setting;
use crate::ui::interrupt;
use crate::ui::jsonl::joined;
use crate::ui::messages::say;
use crate::ui::output::Output;
use crate::ui::progress::Progress;
use crate::ui::report::tune::Tuning;
use crate::ui::report::{caveats, terminal};
use crate::ui::text::plain;

/// For each value of a curve that is drawn for its own sake.
const CURVE_RUNS: u64 = 4_000;

/// The value that gives a team the odds you want, or the whole curve
#[derive(Args)]
#[command(after_help = "Example:
  turnorder tune party --vary Ogre.health=1..200 --team party --win 70%
  turnorder tune party --vary Goblin.count=0..12")]
pub struct Tune {
    #[arg(help = SOURCE_HELP, required_unless_present = "party")]
    source: Option<PathBuf>,
    /// Any number that --set reaches, and its range, both ends included
    #[arg(long, value_name = "PATH=LOW..HIGH")]
    vary: Vary,
    /// Whose chance to win [default: party, or else the first]
    #[arg(long)]
    team: Option<String>,
    /// The chance that you want; without it, the whole curve
    #[arg(long, value_name = "PERCENT")]
    win: Option<Percent>,
    /// Always sample: this many battles for each value, and up to 16 times that near the answer
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1 << 40))]
    runs: Option<u64>,
    /// Text for people, JSON, or the curve as CSV
    #[arg(long, value_enum, default_value_t)]
    format: TableFormat,
    #[command(flatten)]
    page: Page,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    changes: Changes,
}

#[derive(Clone)]
struct Vary {
    path: String,
    range: RangeInclusive<i64>,
}

impl FromStr for Vary {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        const FORM: &str = "write it like Ogre.health=1..200, with whole numbers, the lower first";
        let (path, range) = text.split_once('=').ok_or(FORM)?;
        let (low, high) = range.split_once("..").ok_or(FORM)?;
        match [low, high.trim_start_matches('=')].map(|end| end.trim().parse::<i32>()) {
            [Ok(low), Ok(high)] if low <= high => {
                Ok(Self { path: path.trim().into(), range: low.into()..=high.into() })
            }
            _ => Err(FORM),
        }
    }
}

impl Tune {
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let (source, messages, seed) =
            (self.changes.source(path_of(&self.source))?, &setting.messages, self.seeding.seed());
        let at = |value: i64| {
            let varied: setting::Setting =
                format!("{}={value}", self.vary.path).parse().context("--vary")?;
            let mut changes = self.changes.clone();
            changes.settings.push(varied.clone());
            changes
                .apply_to(&source, path_of(&self.source))
                .with_context(|| format!("--vary at {varied}"))
        };
        let opened = at(*self.vary.range.end())?;
        if let Some(ending) = opened.ending(messages) {
            bail!(plain(&ending));
        }
        let warnings = opened.warn(messages);
        let team = team_named(&opened.fight, self.team.as_deref())?;
        self.page.check()?;
        self.threads.start()?;
        let variant = |value| {
            at(value).map(|it| Variant {
                fight: it.fight,
                from: it.under_way.map(|saved| saved.state),
                team,
            })
        };
        let progress = Progress::new(say!(messages, "working"));
        let mut tuner = Tuner::trace(
            &variant,
            &self.vary.range,
            self.runs,
            self.win.is_none().then_some(CURVE_RUNS),
            seed,
            &progress,
        )?;
        let sought = self
            .win
            .map(|target| tuner.seek(target.0).map(|tuned| (target.0, tuned)))
            .transpose()?;
        progress.clear();
        if interrupt::requested() {
            return Ok(());
        }
        let tuning = Tuning {
            voice: opened.voice(messages),
            team,
            seed,
            path: &self.vary.path,
            points: tuner.points(),
            sought,
        };
        self.page.write(&tuning.blocks(), &warnings, messages)?;
        let mut out = Output::new();
        match self.format {
            TableFormat::Text => terminal::show(&tuning.blocks(), &mut out)?,
            TableFormat::Json => {
                let more =
                    json!({"warnings": warnings, "left_out": caveats::left_out(tuning.voice)});
                out.json(&joined(tuning.json(), more))?
            }
            TableFormat::Csv => out.raw(&tuning.csv())?,
        }
        out.flush()
    }
}

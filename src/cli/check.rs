//! `turnorder check`: validates a scenario, and shows how it was understood.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use clap::Args;
use indexmap::IndexSet;
use serde_json::json;

use super::Globals;
use super::game::Game;
use super::options::ReportFormat;
use super::source::{Changes, SOURCE_HELP, source_path};
use crate::files::source::Source;
use crate::scenario::creatures::DroppedActions;
use crate::ui::check::ScenarioReport;
use crate::ui::jsonl::merge_objects;
use crate::ui::messages::tr;
use crate::ui::output::{Output, notice, warn};
use crate::ui::text::escape;

/// Validate a scenario, and show it as it was understood
#[derive(Args)]
#[command(after_help = "Example:\n  turnorder check mages")]
pub struct Check {
    #[arg(help = SOURCE_HELP, required_unless_present = "party")]
    source: Option<PathBuf>,
    /// Text for people, or JSON
    #[arg(long, value_enum, default_value_t)]
    format: ReportFormat,
    /// Exit with 1 if there is any warning
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    changes: Changes,
}

impl Check {
    pub(super) fn run(self, globals: &Globals) -> Result<()> {
        let (path, messages) = (source_path(&self.source), &globals.messages);
        let source = self.changes.loader().open_source(path)?;
        let is_whole_game = source.is_a_game() && self.changes.vs.is_empty();
        let game = is_whole_game.then(|| Game::new(&source, path, &self.changes)).transpose()?;
        let encounters = game.as_ref().map_or(Ok(Vec::new()), Game::load_all)?;
        let loaded = match &game {
            // A setting may be for someone who is not in the first encounter.
            Some(game) if !self.changes.settings.is_empty() && !encounters.is_empty() => {
                game.load(0, None)?
            }
            _ => self.changes.loader().load(&source, path, false)?,
        };
        let report = ScenarioReport::new(loaded.localizer(messages));
        let warnings =
            [&loaded].into_iter().chain(&encounters).flat_map(|it| it.warnings(messages));
        let warnings = Vec::from_iter(IndexSet::<_>::from_iter(warnings));
        let encoding = if let Source::Scenario(draft) = &source { draft.encoding } else { None };
        let mut out = Output::new();
        match self.format {
            ReportFormat::Json => out.json(&merge_objects(
                report.json(&warnings),
                json!({"encoding": encoding, "dropped": loaded.overridden.actions}),
            ))?,
            ReportFormat::Text => {
                out.lines(report.lines())?;
                if is_whole_game {
                    out.lines([
                        String::new(),
                        tr!(messages, "check-game", count = encounters.len()),
                    ])?;
                }
                if warnings.is_empty() {
                    out.lines([String::new(), tr!(messages, "check-fine")])?;
                }
            }
        }
        out.flush()?;
        if let Some(encoding) = encoding {
            notice(&tr!(messages, "legacy-encoding", encoding = encoding));
        }
        for DroppedActions { owner, actions } in &loaded.overridden.actions {
            let (owner, actions) = (escape(owner), escape(&actions.join(", ")));
            notice(&tr!(messages, "check-dropped", owner = owner, actions = actions));
        }
        warnings.iter().for_each(|text| warn(messages, text));
        // The warnings about a bestiary were printed as it was read.
        let count = warnings.len() + self.changes.loader().catalog.count_warnings();
        ensure!(!self.strict || count == 0, tr!(messages, "check-strict", count = count));
        Ok(())
    }
}

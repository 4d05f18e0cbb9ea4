//! `turnorder check`: validates a scenario, and shows how it was understood.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::Globals;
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
    #[command(flatten)]
    changes: Changes,
}

impl Check {
    pub(super) fn run(self, globals: &Globals) -> Result<()> {
        let (path, messages) = (source_path(&self.source), &globals.messages);
        let source = self.changes.loader().open_source(path)?;
        let loaded = self.changes.loader().load(&source, path, false)?;
        let report = ScenarioReport::new(loaded.localizer(messages));
        let warnings = loaded.warnings(messages);
        let encoding = if let Source::Scenario(draft) = &source { draft.encoding } else { None };
        let mut out = Output::new();
        match self.format {
            ReportFormat::Json => out.json(&merge_objects(
                report.json(&warnings),
                json!({"encoding": encoding, "dropped": loaded.overridden.actions}),
            ))?,
            ReportFormat::Text => {
                out.lines(report.lines())?;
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
        Ok(())
    }
}

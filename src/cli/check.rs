//! `turnorder check`: validates a scenario, and shows how it was understood.

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;

use super::Setting;
use super::options::ReportFormat;
use super::source::{Changes, SOURCE_HELP, path_of};
use crate::files::source::Source;
use crate::scenario::creatures::Dropped;
use crate::ui::check::ScenarioReport;
use crate::ui::jsonl::joined;
use crate::ui::messages::say;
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
    pub(super) fn run(self, globals: &Setting) -> Result<()> {
        let (path, messages) = (path_of(&self.source), &globals.messages);
        let source = self.changes.source(path)?;
        let opened = self.changes.apply_as(&source, path, false)?;
        let report = ScenarioReport::new(opened.localizer(messages));
        let warnings = opened.warnings(messages);
        let encoding = if let Source::Scenario(draft) = &source { draft.encoding } else { None };
        let mut out = Output::new();
        match self.format {
            ReportFormat::Json => out.json(&joined(
                report.json(&warnings),
                json!({"encoding": encoding, "dropped": opened.overridden.actions}),
            ))?,
            ReportFormat::Text => {
                out.lines(report.lines())?;
                if warnings.is_empty() {
                    out.lines([String::new(), say!(messages, "check-fine")])?;
                }
            }
        }
        out.flush()?;
        if let Some(encoding) = encoding {
            notice(&say!(messages, "legacy-encoding", encoding = encoding));
        }
        for Dropped { owner, actions } in &opened.overridden.actions {
            let (owner, actions) = (escape(owner), escape(&actions.join(", ")));
            notice(&say!(messages, "check-dropped", owner = owner, actions = actions));
        }
        warnings.iter().for_each(|text| warn(messages, text));
        Ok(())
    }
}

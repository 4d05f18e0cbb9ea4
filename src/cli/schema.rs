//! `turnorder schema`: prints the JSON Schema of scenario files.

use anyhow::Result;
use clap::Args;
use schemars::generate::SchemaSettings;

use crate::scenario::Scenario;
use crate::ui::output::Output;

/// Print the JSON Schema of scenarios, for editors
#[derive(Args)]
#[command(after_help = "Example:\n  turnorder schema > scenario.schema.json")]
pub struct Schema;

impl Schema {
    pub(super) fn run(self) -> Result<()> {
        // Draft 7 is what TOML editors understand.
        let schema = SchemaSettings::draft07().into_generator().into_root_schema_for::<Scenario>();
        let mut out = Output::new();
        out.json(&crate::scenario::model::to_json(&schema))?;
        out.flush()
    }
}

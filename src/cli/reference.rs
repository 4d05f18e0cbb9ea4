//! The commands that describe the program to other tools: `schema`, `completions` and `man`.

use anyhow::Result;
use clap::{Args, Command};
use clap_complete::Shell;
use schemars::generate::SchemaSettings;

use crate::scenario::Scenario;
use crate::scenario::model::to_json;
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
        out.json(&to_json(&schema))?;
        out.flush()
    }
}

/// Print the completions for a shell
#[derive(Args)]
#[command(
    after_help = "Example:\n  turnorder completions bash > ~/.local/share/bash-completion/completions/turnorder"
)]
pub struct Completions {
    /// Which one
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, mut program: Command) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "turnorder", &mut script);
        print(&script)
    }
}

/// Print the man page
#[derive(Args)]
#[command(after_help = "Example:\n  turnorder man | man -l -")]
pub struct Man;

impl Man {
    /// Renders a single page, with a section for each command.
    pub(super) fn run(self, program: Command) -> Result<()> {
        let program = program.disable_help_subcommand(true);
        let mut page = Vec::new();
        let main = clap_mangen::Man::new(program.clone());
        main.render_title(&mut page)?;
        main.render_name_section(&mut page)?;
        main.render_synopsis_section(&mut page)?;
        main.render_options_section(&mut page)?;
        for command in program.get_subcommands() {
            let section = clap_mangen::Man::new(command.clone().disable_help_subcommand(true));
            let mut text = Vec::new();
            section.render_synopsis_section(&mut text)?;
            section.render_description_section(&mut text)?;
            section.render_options_section(&mut text)?;
            section.render_extra_section(&mut text)?;
            let text =
                String::from_utf8_lossy(&text).replace(".SH EXTRA", ".PP").replace(".SH", ".SS");
            page.extend(format!(".SH \"turnorder {}\"\n{text}", command.get_name()).bytes());
        }
        print(&page)
    }
}

fn print(text: &[u8]) -> Result<()> {
    let mut out = Output::new();
    out.raw(&String::from_utf8_lossy(text))?;
    out.flush()
}

//! `turnorder man`: prints the man page.

use anyhow::Result;
use clap::{Args, CommandFactory};

use super::Cli;
use crate::ui::output::Output;

/// Print the man page
#[derive(Args)]
#[command(after_help = "Example:\n  turnorder man | man -l -")]
pub struct Man;

impl Man {
    /// Renders a single page, with a section for each command.
    pub(super) fn run(self) -> Result<()> {
        let program = Cli::command().disable_help_subcommand(true);
        let mut page = Vec::new();
        let mut out = Output::new();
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
        out.raw(&String::from_utf8_lossy(&page))?;
        out.flush()
    }
}

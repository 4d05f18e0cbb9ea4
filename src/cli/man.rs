use anyhow::Result;
use clap::{Args, CommandFactory};

use super::Cli;
use crate::ui::output::Output;

/// Print the man page
#[derive(Args)]
#[command(after_help = "Example:\n  turnorder man | man -l -")]
pub struct Man;

impl Man {
    /// One page, with a part for each command.
    pub(super) fn run(self) -> Result<()> {
        let (program, mut page, mut out) =
            (Cli::command().disable_help_subcommand(true), Vec::new(), Output::new());
        let whole = clap_mangen::Man::new(program.clone());
        whole.render_title(&mut page)?;
        whole.render_name_section(&mut page)?;
        whole.render_synopsis_section(&mut page)?;
        whole.render_options_section(&mut page)?;
        for command in program.get_subcommands() {
            let (part, mut text) =
                (clap_mangen::Man::new(command.clone().disable_help_subcommand(true)), Vec::new());
            part.render_synopsis_section(&mut text)?;
            part.render_description_section(&mut text)?;
            part.render_options_section(&mut text)?;
            part.render_extra_section(&mut text)?;
            let text =
                String::from_utf8_lossy(&text).replace(".SH EXTRA", ".PP").replace(".SH", ".SS");
            page.extend(format!(".SH \"turnorder {}\"\n{text}", command.get_name()).bytes());
        }
        out.raw(&String::from_utf8_lossy(&page))?;
        out.flush()
    }
}

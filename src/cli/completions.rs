//! `turnorder completions`: prints a shell's completion script.

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use super::Cli;
use crate::ui::output::Output;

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
    pub(super) fn run(self) -> Result<()> {
        let (mut script, mut out) = (Vec::new(), Output::new());
        clap_complete::generate(self.shell, &mut Cli::command(), "turnorder", &mut script);
        out.raw(&String::from_utf8_lossy(&script))?;
        out.flush()
    }
}

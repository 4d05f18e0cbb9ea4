//! The `load` command.

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::Args;

use super::Globals;
use super::autoplay::{AutoplayArgs, DEFAULT_TURNS, Defaults, is_over};
use crate::files::save::{Save, Slot};
use crate::parse::text::read_bytes;
use crate::ui::localizer::Localizer;
use crate::ui::messages::tr;
use crate::ui::output::notice;
use crate::ui::text::shell_quote;

/// Show where a saved battle stands, and go on with it
#[derive(Args)]
#[command(after_help = "Example:\n  turnorder load saves/battle.json --to-end")]
pub struct Load {
    /// The save. It goes on for 10 turns and is written back, with a copy kept as SAVE.bak
    #[arg(value_name = "SAVE")]
    path: PathBuf,
    #[command(flatten)]
    autoplay: AutoplayArgs,
}

impl Load {
    pub(super) fn run(self, globals: &Globals) -> Result<()> {
        let failure = || format!("cannot load {}", self.path.display());
        let bytes = read_bytes(&self.path).with_context(failure)?;
        let Save { snapshot: saved, by_hand, .. } =
            Save::from_bytes(&bytes).with_context(failure)?;
        let messages = &globals.messages;
        let continues = !is_over(&saved) && self.autoplay.turns(Some(DEFAULT_TURNS)) != Some(0);
        if by_hand {
            let argument = shell_quote(&self.path.display().to_string());
            notice(&tr!(messages, "played-by-hand", argument = argument));
        }
        let slot = (continues && !by_hand)
            .then(|| Slot::opened(self.path, self.autoplay.saving.force, bytes));
        let defaults = Defaults { turns: Some(DEFAULT_TURNS), slot, by_hand, is_resumed: true };
        let console = self.autoplay.console(globals);
        self.autoplay.run(messages, saved, console, defaults, |console, now| {
            console.print_loaded(Localizer { messages, fight: &now.fight }, &now.state)
        })
    }
}

use std::path::PathBuf;

use anyhow::Result;
use clap::Args;

use super::Setting;
use super::bestiaries::complain;
use crate::import::{Bestiary, writing};
use crate::scenario::model::written;
use crate::ui::messages::say;
use crate::ui::output::{Output, notice, warn};
use crate::ui::text::escape;
use crate::ui::unread;

const COMPLAINTS_SHOWN: usize = 1_000;

/// Turn another tool's bestiary into ours
#[derive(Args)]
#[command(after_help = "Example:\n  turnorder import monsters.json > bestiary.toml")]
pub struct Import {
    /// Stat blocks as text or Markdown, or a file of 5e-database, Open5e, 5etools, Obsidian, Improved Initiative or DnD-battler; - for standard input
    file: PathBuf,
    /// What to write
    #[arg(long, value_enum, default_value_t)]
    format: Written,
}

#[derive(Clone, Copy, Default, clap::ValueEnum)]
enum Written {
    #[default]
    #[value(alias = "text")]
    Toml,
    Json,
}

impl Import {
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let (Bestiary { creatures, complaints, mut leftovers, .. }, mut out) =
            (Bestiary::open(&self.file)?, Output::new());
        match self.format {
            Written::Toml => writing::toml(&creatures)
                .lines()
                .try_for_each(|line| out.raw(&(escape(line) + "\n")))?,
            Written::Json => out.json(&written(&creatures))?,
        }
        out.flush()?;
        complain(&self.file, &complaints, COMPLAINTS_SHOWN);
        // Whoever fights these creatures may well roll to hit.
        leftovers.columns.retain(|column| column.stat.as_deref() != Some("armor"));
        let sheet = (self.file.display().to_string(), leftovers);
        for text in unread::warnings(&setting.messages, &[sheet], &creatures, false) {
            warn(&setting.messages, &text);
        }
        let noted = creatures.combatants.iter().filter(|entry| !entry.notes.is_empty()).count();
        notice(&say!(
            setting.messages,
            "imported",
            creatures = creatures.combatants.len(),
            noted = noted
        ));
        Ok(())
    }
}

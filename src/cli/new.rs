//! `turnorder new`: prints a built-in scenario, or a party of heroes, to start from.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::Globals;
use super::source::{Changes, Party};
use crate::dnd5e::edition::Edition;
use crate::dnd5e::party;
use crate::files::built_in;
use crate::files::library::d20;
use crate::files::load::split_if_has_files;
use crate::files::scenario_toml::write_combatants;
use crate::ui::messages::{Messages, tr};
use crate::ui::output::{Output, is_interactive};
use crate::ui::text::{Style, pad};

const EXAMPLE_KEYS: &str = r#"#   armor = 17
#   health = 45
#   stats = { dex = 18 }
#   options = ["Half-Orc", "+1 Greatsword"]
#   spells = ["Shield", "Fireball"]
#   more_actions = ["NAME"]
#   without = ["NAME"]
"#;

/// Print a commented scenario to start from
#[derive(Args)]
#[command(
    mut_arg("level", |level| level.requires("party")),
    after_help = "Example:\n  turnorder new starter > fight.toml\n  turnorder new --party \"fighter, Quill: wizard\" --level 5 > party.toml"
)]
pub struct New {
    /// With none, it lists them; into a file or a pipe it prints `starter` as well. `vale` makes a folder of sheets
    #[arg(ignore_case = true, conflicts_with = "party", value_parser = PossibleValuesParser::new(built_in::names()))]
    template: Option<String>,
    #[command(flatten)]
    party: Party,
}

impl New {
    pub(super) fn run(self, globals: &Globals) -> Result<()> {
        let (messages, mut out) = (&globals.messages, Output::new());
        let about = |name: &str| tr!(messages, &format!("about-{name}"));
        match self.template.as_deref().and_then(built_in::find) {
            Some(text) => out.raw(text)?,
            None if self.template.is_some() => {
                write_game()
                    .with_context(|| format!("cannot make the folder {}", built_in::GAME))?;
                out.line(&tr!(messages, "new-game", folder = built_in::GAME))?;
            }
            None if let Some(spec) = self.party.spec() => {
                // Report a mistake in --party now, and not when the printed file is first used.
                Changes::from_party(self.party.clone()).open(Path::new(""))?;
                ensure!(
                    split_if_has_files(spec.0).is_none(),
                    "--party: `new` takes classes; to print a character's file as a hero, use `turnorder import FILE`"
                );
                out.raw(&party_file(messages, spec, self.party.edition.unwrap_or_default())?)?;
            }
            None if is_interactive() => {
                out.line(&tr!(messages, "templates"))?;
                for name in built_in::names() {
                    out.line(&format!("  {} {}", pad(&Style::Bold.paint(name), 9), about(name)))?;
                }
                out.lines([String::new(), tr!(messages, "templates-how")])?;
            }
            // `turnorder new > fight.toml` must give a valid fight, so the list is a comment.
            None => {
                out.raw(built_in::SCENARIOS[0].1)?;
                out.raw(&format!("\n# {}\n", tr!(messages, "templates")))?;
                for name in built_in::names() {
                    out.raw(&format!("#   {name:9} {}\n", about(name)))?;
                }
            }
        }
        out.flush()
    }
}

fn write_game() -> Result<()> {
    let folder = Path::new(built_in::GAME);
    ensure!(
        !folder.exists(),
        "something of that name is there; move it, or work in another folder"
    );
    fs::create_dir(folder)?;
    Ok(built_in::GAME_FILES
        .iter()
        .try_for_each(|(name, text)| fs::write(folder.join(name), text))?)
}

fn party_file(
    messages: &Messages,
    (classes, level): (&str, Option<u32>),
    edition: Edition,
) -> Result<String> {
    let mut text = format!("# {}\n{EXAMPLE_KEYS}", tr!(messages, "new-party"));
    text += &format!("# {}\nlibrary = \"{}\"\n", tr!(messages, "new-party-how"), edition.library());
    write_combatants(&party::parse(d20(), classes, level.unwrap_or(1))?, "combatants", &mut text);
    Ok(text)
}

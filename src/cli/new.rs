use std::path::Path;

use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::Setting;
use super::source::{Changes, Party};
use crate::files::built_in;
use crate::files::library::{D20, d20};
use crate::scenario::model::written;
use crate::ui::messages::{Messages, say};
use crate::ui::output::{Output, is_screen};
use crate::ui::text::{Tone, pad};

/// Print a commented scenario to start from
#[derive(Args)]
#[command(
    after_help = "Example:\n  turnorder new starter > fight.toml\n  turnorder new --party \"fighter, Quill: wizard\" --level 5 > party.toml"
)]
pub struct New {
    /// With none, it lists them; into a file or a pipe it prints `starter` as well
    #[arg(ignore_case = true, conflicts_with = "party", value_parser = PossibleValuesParser::new(built_in::names()))]
    template: Option<String>,
    #[command(flatten)]
    party: Party,
}

impl New {
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let (messages, mut out) = (&setting.messages, Output::new());
        let about = |name: &str| say!(messages, &format!("about-{name}"));
        match self.template.as_deref().and_then(built_in::find) {
            Some(text) => out.raw(text)?,
            None if self.party.classes.is_some() => out.raw(&party_file(messages, &self.party)?)?,
            None if is_screen() => {
                out.line(&say!(messages, "templates"))?;
                out.lines(
                    built_in::names().map(|name| {
                        format!("  {} {}", pad(&Tone::Strong.on(name), 9), about(name))
                    }),
                )?;
                out.lines([String::new(), say!(messages, "templates-how")])?;
            }
            // `turnorder new > fight.toml` should give a fight; the list rides along as a comment.
            None => {
                out.raw(built_in::SCENARIOS[0].1)?;
                out.raw(&format!("\n# {}\n", say!(messages, "templates")))?;
                built_in::names()
                    .try_for_each(|name| out.raw(&format!("#   {name:9} {}\n", about(name))))?;
            }
        }
        out.flush()
    }
}

fn party_file(messages: &Messages, party: &Party) -> Result<String> {
    // Whatever is wrong with it is said now, and not of the file.
    Changes::of_party(party.clone()).open(Path::new(""))?;
    let examples = [
        "armor = 17",
        "health = 45",
        "stats = { dex = 18 }",
        "more_actions = [\"NAME\"]",
        "without = [\"NAME\"]",
    ];
    let mut text = format!("# {}\n", say!(messages, "new-party"));
    text.extend(examples.map(|line| format!("#   {line}\n")));
    text += &format!("# {}\nlibrary = \"{D20}\"\n", say!(messages, "new-party-how"));
    for hero in party.heroes(d20())?.unwrap_or_default() {
        text += &format!("\n[[combatants]]\n{}", toml::to_string(&written(&hero))?);
    }
    Ok(text)
}

use anyhow::Result;
use clap::Args;
use clap::builder::PossibleValuesParser;

use super::Setting;
use crate::files::built_in;
use crate::ui::messages::say;
use crate::ui::output::{Output, is_screen};
use crate::ui::text::{Tone, pad};

/// Print a commented scenario to start from
#[derive(Args)]
#[command(after_help = "Example:\n  turnorder new starter > fight.toml")]
pub struct New {
    /// With none, it lists them; into a file or a pipe it prints `starter` as well
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(built_in::names()))]
    template: Option<String>,
}

impl New {
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let (messages, mut out) = (&setting.messages, Output::new());
        let about = |name: &str| say!(messages, &format!("about-{name}"));
        match self.template.as_deref().and_then(built_in::find) {
            Some(text) => out.raw(text)?,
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

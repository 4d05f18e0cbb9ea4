//! `turnorder library`: browses the built-in d20 library.

use anyhow::{Result, bail};
use clap::Args;

use super::Globals;
use crate::files::library::{BUILT_IN, d20};
use crate::files::library_pages::{entries, file};
use crate::scenario::error::{nearest, shortened};
use crate::scenario::model::is_same_name;
use crate::ui::messages::tr;
use crate::ui::output::Output;
use crate::ui::text::Style;

/// List the classes, spells and conditions of the d20 library, or print one to copy
#[derive(Args)]
#[command(after_help = "Example:
  turnorder library
  turnorder library Fireball
  turnorder library classes > my-classes.toml")]
pub struct Library {
    /// An entry, or one of the library's files
    name: Vec<String>,
}

impl Library {
    pub(super) fn run(self, globals: &Globals) -> Result<()> {
        let (name, mut out) = (self.name.join(" "), Output::new());
        match file(&name) {
            _ if name.is_empty() => out.lines(list(globals))?,
            Some(text) => out.raw(text)?,
            None => out.raw(&format!("{}\n", find_entry(&name)?.trim_end()))?,
        }
        out.flush()
    }
}

fn list(Globals { messages, .. }: &Globals) -> Vec<String> {
    let translate = |name| {
        let translation = d20().translation(messages.language.code(), name);
        translation.map_or(name.into(), |translation| translation.name)
    };
    let mut lines = Vec::new();
    for section in entries().chunk_by(|a, b| a.section == b.section) {
        let names: Vec<_> = section.iter().map(|entry| translate(entry.names[0])).collect();
        lines.push(Style::Bold.paint(translate(section[0].section)));
        lines.push(format!("  {}", names.join(", ")));
    }
    let files: Vec<_> = BUILT_IN.iter().map(|(name, _)| *name).collect();
    lines.extend([String::new(), files.join(", "), tr!(messages, "library-how")]);
    lines
}

/// The text of the entry with this name, in any language. An entry's own name takes priority over
/// the names of the conditions and actions inside an entry.
fn find_entry(name: &str) -> Result<&'static str> {
    let entries = entries();
    let matches = |known: &&str| {
        is_same_name(known, name)
            || d20().translations_of(known).any(|word| is_same_name(word, name))
    };
    let by_own_name = entries.iter().find(|entry| matches(&entry.names[0]));
    let by_inner_name = || entries.iter().find(|entry| entry.names.iter().any(matches));
    if let Some(entry) = by_own_name.or_else(by_inner_name) {
        return Ok(entry.text);
    }
    let known = entries.iter().flat_map(|entry| entry.names.iter().copied());
    let known = known.flat_map(|name| d20().translations_of(name).chain([name]));
    let hint = match nearest(name, known) {
        Some(near) => format!("did you mean \"{near}\"?"),
        None => "`turnorder library` lists what it has".into(),
    };
    bail!("the library has no \"{}\"; {hint}", shortened(name))
}

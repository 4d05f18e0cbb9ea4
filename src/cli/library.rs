use anyhow::{Result, bail};
use clap::Args;

use super::Setting;
use crate::files::library::{BUILT_IN, d20};
use crate::files::library_pages::{Entry, entries, file};
use crate::scenario::model::is_same_name;
use crate::scenario::problem::{nearest, shortened};
use crate::ui::messages::say;
use crate::ui::output::Output;
use crate::ui::text::Tone;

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
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let (name, mut out) = (self.name.join(" "), Output::new());
        match file(&name) {
            _ if name.is_empty() => out.lines(list(setting))?,
            Some(text) => out.raw(text)?,
            None => out.raw(&format!("{}\n", entry(&name)?.trim_end()))?,
        }
        out.flush()
    }
}

fn list(Setting { messages, .. }: &Setting) -> Vec<String> {
    let shown =
        |name| d20().translation(messages.language.code(), name).map_or(name.into(), |it| it.name);
    let (entries, mut lines) = (entries(), Vec::new());
    for section in entries.chunk_by(|one, other| one.section == other.section) {
        let names: Vec<_> = section.iter().map(|entry| shown(entry.names[0])).collect();
        lines.extend([
            Tone::Strong.on(shown(section[0].section)),
            format!("  {}", names.join(", ")),
        ]);
    }
    let files: Vec<_> = BUILT_IN.iter().map(|it| it.0).collect();
    lines.extend([String::new(), files.join(", "), say!(messages, "library-how")]);
    lines
}

/// By its own name before that of a part of it, in any language.
fn entry(name: &str) -> Result<&'static str> {
    let entries = entries();
    let is_it = |known: &&str| {
        is_same_name(known, name) || d20().translations_of(known).any(|it| is_same_name(it, name))
    };
    let by_a_part = || entries.iter().find(|entry| entry.names.iter().any(is_it));
    if let Some(Entry { text, .. }) =
        entries.iter().find(|entry| is_it(&entry.names[0])).or_else(by_a_part)
    {
        return Ok(text);
    }
    let known = entries.iter().flat_map(|entry| entry.names.iter().copied());
    let known = known.flat_map(|name| d20().translations_of(name).chain([name]));
    let cure = nearest(name, known)
        .map_or("`turnorder library` lists what it has".into(), |near| {
            format!("did you mean \"{near}\"?")
        });
    bail!("the library has no \"{}\"; {cure}", shortened(name))
}

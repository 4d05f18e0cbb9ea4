use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::{Args, Subcommand};
use serde_json::json;

use super::Setting;
use super::bestiaries::{Bestiaries, COMPLAINTS_SHOWN, complain, with_the_way_to_more};
use super::options::ReportFormat;
use crate::files::shelf::{self, HOW_TO_FETCH_THE_SRD, Shelved};
use crate::import::{self, bytes_of};
use crate::scenario::creatures::BUILT_IN;
use crate::scenario::model::{CombatantDef, written};
use crate::scenario::{Fight, Scenario, creatures};
use crate::ui::creatures::{self as shown, Book};
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, say};
use crate::ui::output::Output;
use crate::ui::text::escape;

/// Keep bestiaries on your shelf, and look creatures up
#[derive(Args)]
#[command(after_help = "Example:
  turnorder bestiary add srd monsters.json
  turnorder bestiary find undead
  turnorder bestiary show Ogre")]
pub struct Bestiary {
    #[command(subcommand)]
    command: Option<Command>,
    /// Text for people, or JSON
    #[arg(long, value_enum, default_value_t, global = true)]
    format: ReportFormat,
}

#[derive(Subcommand)]
enum Command {
    /// Put a bestiary on the shelf, where every command finds it
    #[command(after_help = "Example:\n  turnorder bestiary add srd monsters.json")]
    Add {
        /// What to call it
        name: String,
        /// Any file that `import` reads; - for standard input
        file: PathBuf,
    },
    /// List what is on the shelf
    #[command(after_help = "Example:\n  turnorder bestiary list")]
    List,
    /// Take a bestiary off the shelf
    #[command(after_help = "Example:\n  turnorder bestiary remove swamp")]
    Remove {
        /// As `list` shows it
        name: String,
    },
    /// Show a creature's stat block, with what is modelled and what is not
    #[command(after_help = "Example:\n  turnorder bestiary show Rime Wyrm")]
    Show {
        /// Its name
        #[arg(required = true)]
        creature: Vec<String>,
        #[command(flatten)]
        bestiaries: Bestiaries,
    },
    /// List the creatures that have a word in their name or type, or else in their text
    #[command(after_help = "Example:\n  turnorder bestiary find undead")]
    Find {
        /// With none, every creature is listed
        word: Vec<String>,
        #[command(flatten)]
        bestiaries: Bestiaries,
    },
}

impl Bestiary {
    pub(super) fn run(self, Setting { messages, .. }: &Setting) -> Result<()> {
        let mut out = Output::new();
        let (lines, json) = match self.command.unwrap_or(Command::List) {
            Command::Add { name, file } => add(messages, &name, &file)?,
            Command::List => list(messages, out.columns)?,
            Command::Remove { name } => {
                shelf::remove(&name)?;
                (
                    vec![say!(messages, "shelf-removed", name = escape(&name))],
                    json!({"removed": name}),
                )
            }
            Command::Show { creature, bestiaries } => {
                let name = creature.join(" ");
                show(messages, &*bestiaries.creatures(&[], Path::new(""), Some(&name))?, &name)?
            }
            Command::Find { word, bestiaries } => {
                let all = bestiaries.creatures(&[], Path::new(""), None)?;
                let found = shown::found(&all.combatants, &word.join(" "));
                let json =
                    json!({"creatures": Vec::from_iter(found.iter().map(|it| shown::summary(it)))});
                (shown::list(messages, &found, out.columns), json)
            }
        };
        match self.format {
            ReportFormat::Text => out.lines(lines)?,
            ReportFormat::Json => out.json(&json)?,
        }
        // A command to copy is never wrapped.
        if matches!(self.format, ReportFormat::Text) && json["shelf"] == json!([]) {
            out.raw(&format!("  {HOW_TO_FETCH_THE_SRD}\n"))?;
        }
        out.flush()
    }
}

type Told = (Vec<String>, serde_json::Value);

fn add(messages: &Messages, name: &str, file: &Path) -> Result<Told> {
    shelf::check_name(name)?;
    let place = || file.display().to_string();
    let bytes = bytes_of(file).with_context(place)?;
    let read = import::Bestiary::read(file, &bytes).with_context(place)?.whole();
    complain(file, &read.complaints, COMPLAINTS_SHOWN);
    let (earlier, book) = (shelf::add(name, &read, &bytes)?, Book::of(name, &read.creatures));
    let added = say!(
        messages,
        "shelf-added",
        name = escape(name),
        creatures = book.creatures,
        noted = book.noted
    );
    let kept = earlier
        .map(|path| say!(messages, "shelf-replaced", path = escape(&path.display().to_string())));
    Ok(([added].into_iter().chain(kept).collect(), json!(book)))
}

fn list(messages: &Messages, columns: usize) -> Result<Told> {
    let book =
        |Shelved { name, path }| Ok(Book::of(&name, &import::Bestiary::open(&path)?.creatures));
    let books = shelf::all().into_iter().map(book).collect::<Result<Vec<_>>>()?;
    let (built_in, folder) =
        (Book::of(BUILT_IN, &import::Bestiary::built_in()?.whole().creatures), shelf::folder()?);
    let mut lines = shown::books(messages, books.iter().chain([&built_in]), columns);
    let id = if books.is_empty() { "shelf-empty" } else { "shelf-folder" };
    lines.push(say!(messages, id, path = escape(&folder.display().to_string())));
    Ok((
        lines,
        json!({"shelf": books, "built_in": built_in, "folder": folder.display().to_string()}),
    ))
}

fn show(messages: &Messages, all: &Scenario, name: &str) -> Result<Told> {
    let found = creatures::find(&all.combatants, name).ok_or_else(|| {
        let fault = creatures::unknown(&all.combatants, name);
        with_the_way_to_more(&fault, anyhow!("{fault}"))
    })?;
    let alone = CombatantDef {
        from: Some(found.name.clone()),
        name: found.name.clone(),
        ..CombatantDef::default()
    };
    let mut scenario = Scenario { combatants: vec![alone], ..Scenario::default() };
    creatures::take_from(all, &mut scenario)?;
    let fight = Fight::compile_refereed(scenario)?;
    Ok((shown::stat_block(Localizer { messages, fight: &fight }), written(found)))
}

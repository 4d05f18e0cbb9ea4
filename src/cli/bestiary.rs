//! `turnorder bestiary`: manages the shelf, and looks creatures up.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::{Args, Subcommand};
use serde_json::json;

use super::Globals;
use super::options::{Bestiaries, ReportFormat, print_file_warnings};
use crate::files::bestiary::Bestiary as BestiaryFile;
use crate::files::catalog::{Creatures, MAX_WARNINGS_SHOWN, Scope};
use crate::files::shelf::{self, FETCH_SRD_COMMAND};
use crate::parse::text::read_file_or_stdin;
use crate::scenario::creatures::BUILT_IN;
use crate::scenario::model::{CombatantDef, to_json};
use crate::scenario::{PreparedFight, Scenario, creatures};
use crate::ui::creatures::{self as render, BestiarySummary, CreatureSummary};
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, tr};
use crate::ui::output::{Output, warn};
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
    /// Put creatures on the shelf, where every command finds them
    ///
    /// If the bestiary is there already, they join it, and replace those of the same names.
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
    /// Take a bestiary off the shelf; a copy of it is kept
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
    pub(super) fn run(self, Globals { messages, .. }: &Globals) -> Result<()> {
        let mut out = Output::new();
        let (lines, json) = match self.command.unwrap_or(Command::List) {
            Command::Add { name, file } => add(messages, &name, &file)?,
            Command::List => list(messages, out.columns)?,
            Command::Remove { name } => {
                let copies = shelf::remove(&name)?;
                let mut lines = vec![tr!(messages, "shelf-removed", name = escape(&name))];
                lines.extend(copy_lines(messages, &copies));
                (lines, json!({"removed": name, "copies": copies}))
            }
            Command::Show { creature, bestiaries } => {
                let name = creature.join(" ");
                let all = bestiaries.catalog().creatures(&Scope::default(), Some(&name))?;
                show(messages, &all, &name)?
            }
            Command::Find { word, bestiaries } => {
                let Creatures { all, unreadable } =
                    bestiaries.catalog().creatures(&Scope::default(), None)?;
                unreadable.iter().for_each(|cause| warn(messages, cause));
                let found = render::search(&all.combatants, &word.join(" "));
                let summaries: Vec<_> = found.iter().copied().map(CreatureSummary::new).collect();
                let lines = render::creature_table(messages, &found, out.columns);
                (lines, json!({"creatures": summaries}))
            }
        };
        match self.format {
            ReportFormat::Text => out.lines(lines)?,
            ReportFormat::Json => out.json(&json)?,
        }
        // Written raw, because a command that the user will copy must not be wrapped.
        if matches!(self.format, ReportFormat::Text) && json["shelf"] == json!([]) {
            out.raw(&format!("  {FETCH_SRD_COMMAND}\n"))?;
        }
        out.flush()
    }
}

/// A subcommand's result, as lines of text and as JSON.
type Response = (Vec<String>, serde_json::Value);

fn add(messages: &Messages, name: &str, file: &Path) -> Result<Response> {
    shelf::check_name(name)?;
    let file_name = || file.display().to_string();
    let bytes = read_file_or_stdin(file).with_context(file_name)?;
    let bestiary = BestiaryFile::from_bytes(file, &bytes).with_context(file_name)?.convert_all();
    print_file_warnings(file, &bestiary.warnings, MAX_WARNINGS_SHOWN);
    let copies = shelf::add(name, &bestiary, &bytes)?;
    let whole = shelf::find(name).map(|shelved| shelved.open_lazily()).transpose()?;
    let total = whole.map_or(0, |it| it.creatures.combatants.len());
    let summary = BestiarySummary::new(name, &bestiary.creatures);
    let BestiarySummary { creatures, noted, .. } = summary;
    let added =
        tr!(messages, "shelf-added", name = escape(name), creatures = creatures, noted = noted);
    let mut lines = vec![added];
    let kept = total.saturating_sub(creatures);
    lines.extend((kept > 0).then(|| tr!(messages, "shelf-kept", creatures = kept)));
    lines.extend(copy_lines(messages, &copies));
    Ok((lines, json!(summary)))
}

fn copy_lines(messages: &Messages, copies: &[PathBuf]) -> impl Iterator<Item = String> {
    copies
        .iter()
        .map(|path| tr!(messages, "shelf-copy", path = escape(&path.display().to_string())))
}

fn list(messages: &Messages, columns: usize) -> Result<Response> {
    let mut shelved = Vec::new();
    for file in shelf::all() {
        match file.open_lazily() {
            Ok(it) => shelved.push(BestiarySummary::new(&file.name, &it.convert_all().creatures)),
            Err(error) => warn(messages, &format!("{error:#}")),
        }
    }
    let built_in =
        BestiarySummary::new(BUILT_IN, &BestiaryFile::built_in()?.convert_all().creatures);
    let folder = shelf::folder()?.display().to_string();
    let mut lines = render::bestiary_table(messages, shelved.iter().chain([&built_in]), columns);
    let id = if shelved.is_empty() { "shelf-empty" } else { "shelf-folder" };
    lines.push(tr!(messages, id, path = escape(&folder)));
    Ok((lines, json!({"shelf": shelved, "built_in": built_in, "folder": folder})))
}

fn show(messages: &Messages, known: &Creatures, name: &str) -> Result<Response> {
    let all = &known.all;
    let found = creatures::find(&all.combatants, name).ok_or_else(|| {
        let error = creatures::unknown_creature(all, name);
        known.explain(&error, anyhow!("{error}"))
    })?;
    let name = found.name.clone();
    let def = CombatantDef { from: Some(name.clone()), name, ..CombatantDef::default() };
    let mut scenario = Scenario { combatants: vec![def], ..Scenario::default() };
    creatures::resolve_creatures(all, &mut scenario)?;
    let fight = PreparedFight::compile_refereed(scenario)?;
    Ok((render::stat_block(Localizer { messages, fight: &fight }), to_json(found)))
}

//! Reads a designer's sheets into a scenario: its creatures, their growth, skills and encounters.

mod creatures;
mod encounters;
mod growth;
mod sheet;
mod skill_tactics;
mod skills;
mod workbook;

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use indexmap::{IndexMap, IndexSet};

use super::atomic::folder_of;
use super::draft::{Draft, Origin};
use super::roster::unused::{UnusedColumn, UnusedData};
use super::roster::{GameContext, stat_usage};
use super::{built_in, has_ending};
use crate::dnd5e::edition::Edition;
use crate::parse::document::Format;
use crate::parse::text::{decode, read_bytes};
use crate::scenario::error::{ErrorKind, FieldPath};
use crate::scenario::model::{CombatantDef, OneOrMany, name_key, to_json};
use crate::scenario::{PARTY, Scenario, action_stats};
use creatures::Creature;
use sheet::{Kind, Sheet, SheetText, is_a_workbook, is_one_of, title_of};
use skills::Skill;

const RULES: &str = "rules.toml";
const SKIPPED: &str = "it is not a sheet of creatures, growth, skills or encounters, and is skipped; begin its name with _ to say so";
/// Columns that are for people, and so need no warning.
#[rustfmt::skip]
const REMARKS: &[&str] =
    &["id", "description", "note", "notes", "comment", "comments", "icon", "sprite",
    "exp", "xp", "experience", "gold", "gil", "money", "drop", "drops", "price", "опыт", "золото",
    "описание", "заметки"];

/// A game while its sheets are being read.
struct Game<'a> {
    /// Its rules, to which the skills and encounters are added.
    scenario: &'a mut Scenario,
    context: GameContext,
    /// The stats of an action that any formula reads.
    action_stats: BTreeSet<String>,
    /// The stats that any sheet of creatures has a column for.
    stats: BTreeSet<String>,
    /// Both are by `name_key`.
    creatures: IndexMap<String, Creature>,
    skills: IndexMap<String, Skill>,
    /// The sheet, row and column of the skills' and the encounters' fields.
    places: Vec<(FieldPath, String)>,
    unused: Vec<(String, UnusedData)>,
}

fn parse_flag(cell: &str) -> Option<bool> {
    match &*name_key(cell) {
        "yes" | "y" | "true" | "x" | "✓" | "boss" | "да" | "истина" | "1" => Some(true),
        "no" | "n" | "false" | "нет" | "ложь" | "0" => Some(false),
        _ => None,
    }
}

/// Opens a workbook, a folder of sheets or the built-in game. `None` if `path` is none of those.
pub fn open(path: &Path, edition: Option<Edition>) -> Result<Option<Draft>> {
    if path.as_os_str().eq_ignore_ascii_case(built_in::GAME) && !path.exists() {
        return open_built_in().map(Some);
    }
    let has_only_rules = |draft: Draft| {
        let Scenario { sheets, combatants, fights, encounters, .. } = draft.scenario;
        sheets.is_empty() && combatants.is_empty() && fights.is_empty() && encounters.is_empty()
    };
    if path.ends_with(RULES) && read_rules(path).is_ok_and(has_only_rules) {
        return open(folder_of(path), edition);
    }
    let rules = if path.is_dir() {
        rules_in(path)
    } else if is_a_workbook(path) {
        [path.with_extension("toml"), path.with_file_name(RULES)]
            .into_iter()
            .find(|it| it.is_file())
    } else {
        return Ok(None);
    };
    let mut draft = match &rules {
        Some(file) => read_rules(file).with_context(|| file.display().to_string())?,
        None => Draft::new(path, Scenario::default()),
    };
    let (mut texts, folder) = (Vec::new(), rules.as_deref().and_then(Path::parent));
    if draft.scenario.sheets.is_empty() || !path.is_dir() {
        draft.scenario.sheets = OneOrMany::Unset;
        texts = sheet::read_all(path)?;
        // Rosters alone are a folder of characters.
        let is_of_a_game = |it: &SheetText| {
            it.parse().map_or(true, |sheet| sheet.is_some_and(|it| it.kind != Kind::Creatures))
        };
        let has_rules = !texts.is_empty() && path.join(RULES).is_file();
        if path.is_dir() && !has_rules && !texts.iter().any(is_of_a_game) {
            return Ok(None);
        }
    }
    let (rules, folder) = (rules.as_deref().unwrap_or(path), folder.unwrap_or(path));
    // Other paths start from the source's own folder, which the rules' folder need not be.
    for name in draft.scenario.bestiary.iter_mut() {
        *name = std::path::absolute(folder.join(&name))?.display().to_string();
    }
    draft.scenario.name.get_or_insert(title_of(&std::path::absolute(path)?));
    draft.edition = edition;
    draft.load_libraries(rules)?;
    draft.load_named_sheets(rules)?;
    draft.add_sheets(&texts)?;
    Ok(Some(draft))
}

fn open_built_in() -> Result<Draft> {
    let [(_, rules), sheets @ ..] = built_in::GAME_FILES;
    let sheet = |(name, text): (&str, &str)| SheetText {
        label: name.into(),
        title: title_of(Path::new(name)),
        text: text.into(),
    };
    let mut draft = Draft::parse(Path::new(built_in::GAME), Format::Toml, rules)?;
    draft.add_sheets(&sheets.map(sheet))?;
    Ok(draft)
}

/// rules.toml, or else the only TOML file in the folder.
fn rules_in(folder: &Path) -> Option<PathBuf> {
    let files = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
    match &files.filter(|file| has_ending(file, &["toml"])).collect::<Vec<_>>()[..] {
        [only] => Some(only.clone()),
        _ => Some(folder.join(RULES)).filter(|file| file.is_file()),
    }
}

fn read_rules(file: &Path) -> Result<Draft> {
    Draft::parse(file, Format::Toml, &decode(&read_bytes(file)?)?)
}

impl Draft {
    /// Reads the sheets that its `sheets` key names. `path` is its own file.
    pub fn load_named_sheets(&mut self, path: &Path) -> Result<()> {
        let (folder, mut texts) = (folder_of(path), Vec::new());
        for name in std::mem::take(&mut self.scenario.sheets).iter() {
            let named = if name == "." { folder.into() } else { path.with_file_name(name) };
            let found = sheet::read_all(&named)?;
            if found.is_empty() {
                let error = ErrorKind::Invalid("no CSV file or workbook is there; check the path");
                return Err(self.origin.error_for(&FieldPath::root("sheets").error(error)));
            }
            texts.extend(found);
        }
        self.add_sheets(&texts)
    }

    fn add_sheets(&mut self, texts: &[SheetText]) -> Result<()> {
        let (mut sheets, mut unused) = (Vec::new(), Vec::new());
        for text in texts.iter().filter(|it| !it.text.trim().is_empty()) {
            match text.parse()? {
                Some(sheet) => sheets.push(sheet),
                None => {
                    let skipped = UnusedData { skipped: Some(SKIPPED), ..UnusedData::default() };
                    unused.push((text.label.clone(), skipped));
                }
            }
        }
        let Some(first) = texts.first() else { return Ok(()) };
        ensure!(
            !sheets.is_empty(),
            "{}: it is not a sheet of a game; a sheet of creatures begins like: Name,HP,Attack",
            first.label
        );
        let mut game = Game { unused, ..Game::new(&mut self.scenario, &sheets) };
        let party = game.read(&sheets)?;
        let Game { creatures, mut places, unused, .. } = game;
        for (index, creature) in creatures.values().enumerate() {
            let own = FieldPath::root("combatants").item(index, None);
            places
                .extend(creature.places.iter().map(|(field, it)| (own.join(&field.0), it.clone())));
        }
        let defs: Vec<_> = creatures.into_values().map(|creature| creature.def).collect();
        if self.scenario.combatants.is_empty() {
            let member = |name| CombatantDef {
                from: Some(name),
                team: Some(PARTY.into()),
                ..CombatantDef::default()
            };
            self.scenario.combatants.extend(party.into_iter().map(member));
        }
        self.origin.add_sheets(Origin::of_sheets(&defs, places));
        self.creatures.splice(..0, defs);
        self.unused_in_sheets.extend(unused);
        Ok(())
    }
}

impl<'a> Game<'a> {
    fn new(scenario: &'a mut Scenario, sheets: &[Sheet]) -> Self {
        let of_skills = sheets.iter().filter(|sheet| sheet.kind == Kind::Skills);
        let cells = of_skills.flat_map(|sheet| &sheet.table.rows).flat_map(|row| &row.cells);
        let rules = to_json(scenario).to_string();
        let action_stats = cells.clone().chain([&rules]).flat_map(|it| action_stats::read_by(it));
        // A cell of one word is more likely a name or a type than a formula.
        let formulas = cells.filter(|cell| cell.contains(['+', '-', '*', '/', '(', '<', '>']));
        let mut referenced = stat_usage::in_scenario(scenario);
        referenced.extend(formulas.flat_map(|cell| stat_usage::in_formula(cell)));
        let formulas = scenario.formulas.keys().map(|name| name_key(name)).collect();
        Self {
            action_stats: action_stats.collect(),
            scenario,
            context: GameContext { referenced, formulas },
            stats: BTreeSet::new(),
            creatures: IndexMap::new(),
            skills: IndexMap::new(),
            places: Vec::new(),
            unused: Vec::new(),
        }
    }

    /// Returns the names of those who are the party by default.
    fn read(&mut self, sheets: &[Sheet]) -> Result<Vec<String>> {
        let of_kind = |kind| sheets.iter().filter(move |sheet| sheet.kind == kind);
        of_kind(Kind::Skills).try_for_each(|sheet| self.read_skills(sheet))?;
        self.give_skills_tactics()?;
        self.context.referenced.extend(stat_usage::in_scenario(self.scenario));
        of_kind(Kind::Creatures).try_for_each(|sheet| self.read_creatures(sheet))?;
        of_kind(Kind::Growth).try_for_each(|sheet| self.read_growth(sheet))?;
        of_kind(Kind::Encounters).try_for_each(|sheet| self.read_encounters(sheet))?;
        for skill in self.skills.values() {
            if let Some(owner) = skill.owners.iter().find(|it| !self.creatures.contains_key(*it)) {
                let known = self.creatures.values().map(|creature| &creature.def.name);
                bail!("{}: {}", skill.place, ErrorKind::unknown("hero", owner, known));
            }
        }
        let party = self.finish_creatures()?;
        self.note_what_the_whole_game_uses();
        Ok(party)
    }

    /// One fight has only a part of the game, so by itself it cannot tell a mistake from what
    /// other fights use.
    fn note_what_the_whole_game_uses(&mut self) {
        let mut whole = self.scenario.clone();
        whole.combatants.extend(self.creatures.values().map(|creature| creature.def.clone()));
        let read = stat_usage::in_scenario(&whole);
        for (_, unused) in &mut self.unused {
            unused.columns.retain(|UnusedColumn { header, stat, .. }| {
                !header.starts_with('_')
                    && !is_one_of(header, REMARKS)
                    && stat.as_ref().is_none_or(|stat| !read.contains(stat))
            });
        }
        let actions = whole.actions.values().flat_map(|actions| actions.iter());
        let effects = actions.clone().flat_map(|action| action.effect.iter());
        let types = whole.combatants.iter().map(|def| &def.damage_type);
        let types = types.chain(actions.map(|action| &action.damage_type));
        let words = types.chain(effects.map(|effect| &effect.name)).flatten();
        let words: IndexSet<_> = whole.words.iter().chain(words).cloned().collect();
        self.scenario.words = OneOrMany::List(words.into_iter().collect());
    }

    fn warn_about_columns(&mut self, sheet: &Sheet, is_unread: impl Fn(usize) -> bool) {
        let Sheet { label, table, .. } = sheet;
        let has_data =
            |it: usize| table.rows.iter().any(|row| Sheet::filled(row, Some(it)).is_some());
        let unread = (0..table.header.cells.len()).filter(|it| is_unread(*it) && has_data(*it));
        let column =
            |it| UnusedColumn { header: table.header.column_name(it), stat: None, meant: None };
        let columns = unread.map(column).collect();
        self.unused.push((label.clone(), UnusedData { columns, ..UnusedData::default() }));
    }
}

//! Reads the sheets of creatures and of growth, and gives each creature its skills.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use anyhow::{Context, Result, bail};
use indexmap::IndexMap;

use super::sheet::{SKILLS, Sheet, by_synonym, names_in};
use super::{Game, growth};
use crate::dice::Number;
use crate::files::roster::columns::{CLASS, LEVEL};
use crate::files::roster::{GameContext, RowReader};
use crate::parse::headers::{ambiguous_key, key_for, to_key};
use crate::parse::table::{Row, Table};
use crate::scenario::error::{ErrorKind, FieldPath, likely_typo_of};
use crate::scenario::model::{
    Action, BASIC_ACTION, CombatantDef, OneOrMany, is_same_name, look_up, name_key, overlay,
};
use crate::scenario::{PARTY, expand_named_action};

const MAX_CREATURES: usize = 5_000;
/// Keys that a game's sheets have more names for than a roster has.
const SYNONYMS: &[&[&str]] = &[
    &["vulnerable", "weakness", "weaknesses", "weak", "weak_to"],
    &["resist", "resists"],
    &["attacks", "hits"],
];

#[derive(Clone, Default)]
pub struct Creature {
    pub def: CombatantDef,
    /// Each skill's name, and the level at which it is learnt, if a growth sheet says so.
    pub skills: Vec<(String, Option<u32>)>,
    /// Its row has the class of this name, whose growth it follows.
    class: Option<String>,
    /// Where each of its fields is written. The empty path stands for its row.
    pub places: Vec<(FieldPath, String)>,
}

impl Creature {
    fn grows(&self) -> bool {
        self.def.max_level.is_some()
    }

    /// The sheet and the row.
    fn place(&self) -> String {
        self.places.last().map_or(String::new(), |(_, place)| place.clone())
    }

    /// With the keys of `other` in place of its own, and with the skills of both.
    fn overlaid_with(mut self, other: &Self) -> Result<Self> {
        let stats = self.def.stats.clone().into_iter().chain(other.def.stats.clone()).collect();
        self.def = CombatantDef { stats, ..overlay(&self.def, &other.def)? };
        self.skills.extend_from_slice(&other.skills);
        self.places.splice(..0, other.places.clone());
        Ok(self)
    }
}

/// The table as a roster would have it: with a Name column, and without the columns in `own`.
fn as_roster(sheet: &Sheet, own: &[Option<usize>], context: &GameContext) -> Table {
    let mut table = Table { header: sheet.table.header.clone(), rows: sheet.table.rows.clone() };
    for row in [&mut table.header].into_iter().chain(&mut table.rows) {
        let cells = row.cells.iter_mut().enumerate();
        cells.filter(|(column, _)| own.contains(&Some(*column))).for_each(|it| it.1.clear());
    }
    for header in
        table.header.cells.iter_mut().filter(|it| !context.referenced.contains(&to_key(it)))
    {
        if let Some(key) = by_synonym(SYNONYMS, &to_key(header)) {
            *header = key.into();
        }
    }
    if let Some(column) = sheet.name_column() {
        table.header.cells[column] = "name".into();
    }
    table
}

impl Game<'_> {
    /// Reads each row, apart from its skills and the columns in `own`.
    fn read_rows(&mut self, sheet: &Sheet, own: Option<usize>) -> Result<Vec<Creature>> {
        let class = sheet.column(CLASS).filter(|column| Some(*column) != sheet.name_column());
        let table = as_roster(
            sheet,
            &[own, class, sheet.column(SKILLS), sheet.column(&["notes", "note"])],
            &self.context,
        );
        let reader = RowReader::new(&table, Some(&self.context));
        let mut reader = reader.with_context(|| sheet.place(&table.header, None))?;
        let mut creatures = Vec::new();
        for (row, written) in table.rows.iter().zip(&sheet.table.rows) {
            let def = sheet.read_row(row, |row| reader.read(row))?;
            let filled = reader.fields().filter(|it| Sheet::filled(row, Some(it.0)).is_some());
            let places = filled.map(|(column, field)| (field, sheet.place(row, Some(column))));
            let whole_row = (FieldPath::default(), sheet.place(row, None));
            creatures.push(Creature {
                def,
                skills: self.skills_in(sheet, written)?,
                class: Sheet::filled(written, class).map(name_key),
                places: places.chain([whole_row]).collect(),
            });
        }
        self.reject_misnamed_columns(sheet, &reader)?;
        // A bad cell in a column that nothing reads does not matter.
        reader.unused.cells.clear();
        self.stats.extend(reader.stats().cloned());
        self.unused.push((sheet.label.clone(), reader.unused));
        Ok(creatures)
    }

    /// A stat that a sheet lacks is 0, so a column such as DEF must not be passed over for `defense`.
    fn reject_misnamed_columns(&self, sheet: &Sheet, reader: &RowReader) -> Result<()> {
        let referenced = &self.context.referenced;
        let lacking = referenced.iter().filter(|stat| reader.stats().all(|own| own != *stat));
        let lacking = lacking.filter(|stat| key_for(stat).is_none()).map(String::as_str);
        for (column, header) in sheet.table.header.cells.iter().enumerate() {
            let stat = to_key(header);
            let is_unread = reader.stats().any(|own| *own == stat) && !referenced.contains(&stat);
            let is_synonym =
                |it: &&str| ambiguous_key(it).is_some_and(|key| ambiguous_key(&stat) == Some(key));
            let meant = likely_typo_of(&stat, lacking.clone()).or(lacking.clone().find(is_synonym));
            if let Some(meant) = meant.filter(|_| is_unread && !header.starts_with('_')) {
                let message = format!(
                    "the rules read {meant}, which this sheet lacks; give the column that name, or begin its name with _"
                );
                return Err(sheet.error(&sheet.table.header, Some(column), message));
            }
        }
        Ok(())
    }

    fn skills_in(&self, sheet: &Sheet, row: &Row) -> Result<Vec<(String, Option<u32>)>> {
        let (column, known) = (sheet.column(SKILLS), &self.scenario.actions);
        let names = names_in(row, column).into_iter();
        // Everyone has the basic attack, as its last choice.
        let names =
            names.filter(|it| !is_same_name(it, BASIC_ACTION) || look_up(known, it).is_some());
        let find = |name: String| match look_up(known, &name) {
            Some((name, _)) => Ok((name.clone(), None)),
            None if known.is_empty() => {
                Err(sheet.error(row, column, "the game has no skills; add a sheet named Skills"))
            }
            None => Err(sheet.error(row, column, ErrorKind::unknown("skill", &name, known.keys()))),
        };
        names.map(find).collect()
    }

    pub fn read_creatures(&mut self, sheet: &Sheet) -> Result<()> {
        for (creature, row) in self.read_rows(sheet, None)?.into_iter().zip(&sheet.table.rows) {
            let name = sheet.name(row)?;
            if let Some(earlier) = self.creatures.insert(name_key(name), creature) {
                let message = format!("that name is also in {}; rename one", earlier.place());
                return Err(sheet.error(row, sheet.name_column(), message));
            } else if self.creatures.len() > MAX_CREATURES {
                return Err(sheet.error(row, None, ErrorKind::Limit("5,000 creatures in a game")));
            }
        }
        Ok(())
    }

    /// Call this after `read_creatures`. A hero may have a row there too, for what does not grow.
    pub fn read_growth(&mut self, sheet: &Sheet) -> Result<()> {
        let mut heroes = IndexMap::<_, (Creature, BTreeMap<_, _>)>::new();
        let (level_column, mut name) = (sheet.column(LEVEL), None);
        for (mut found, row) in
            self.read_rows(sheet, level_column)?.into_iter().zip(&sheet.table.rows)
        {
            // A merged cell has its name only in the first row.
            let own = Sheet::filled(row, sheet.name_column()).or(name);
            let own = *name.insert(own.map_or_else(|| sheet.name(row), Ok)?);
            let blank = || sheet.error(row, level_column, "it is blank; give the row a level");
            let level = sheet.level(row)?.ok_or_else(blank)?;
            let (hero, rows) = heroes.entry(name_key(own)).or_default();
            hero.skills.extend(found.skills.into_iter().map(|(skill, _)| (skill, Some(level))));
            found.places.retain(|new| hero.places.iter().all(|known| known.0 != new.0));
            hero.places.extend(found.places);
            let health = |def: &CombatantDef| Number::parse(&def.health.as_ref()?.0);
            let below = rows.range(..level).rev().find_map(|(_, def)| health(def));
            if below.zip(health(&found.def)).is_some_and(|(below, own)| own < below) {
                let message =
                    "it has less health than at a lower level; write totals, and not gains";
                return Err(sheet.error(row, None, message));
            }
            if rows.insert(level, CombatantDef { name: own.into(), ..found.def }).is_some() {
                let message = format!("{own} has this level twice; keep one row");
                return Err(sheet.error(row, level_column, message));
            }
        }
        for (key, (mut hero, rows)) in heroes {
            hero.def = growth::hero(&rows)?;
            let own_row = self.creatures.entry(key).or_default();
            if own_row.grows()
                && !rows.values().all(|def| def.health.is_none())
                && own_row.def.health.is_some()
            {
                bail!("{}: {} has another growth sheet too; keep one", sheet.label, hero.def.name);
            }
            // A sheet that only lists what is learnt does not limit the levels.
            if own_row.grows() && hero.def.health.is_none() {
                (hero.def.level, hero.def.max_level) = (None, None);
            }
            own_row.def.stats.remove("level");
            *own_row = own_row.clone().overlaid_with(&hero)?;
        }
        Ok(())
    }

    /// Completes the creatures, and returns the names of those who are the party by default.
    pub fn finish_creatures(&mut self) -> Result<Vec<String>> {
        let (all, mut party) = (self.creatures.clone(), Vec::new());
        let mut creatures = std::mem::take(&mut self.creatures);
        for (key, creature) in &mut creatures {
            let class = creature.class.as_ref().and_then(|class| all.get(class));
            if let Some(class) = class.filter(|class| class.grows() && !creature.grows()) {
                let level = creature.def.stats.remove("level");
                *creature = class.clone().overlaid_with(creature)?;
                creature.def.level = level.or(creature.def.level.take());
                creature.def.team.get_or_insert(PARTY.into());
            }
            let class = all[key].class.as_ref();
            for skill in self.skills.values() {
                if skill.owners.iter().any(|owner| owner == key || Some(owner) == class) {
                    creature.skills.push((skill.name.clone(), None));
                }
            }
            // A blank stat is 0, unless a creature or a default supplies it.
            let default = self.scenario.defaults.combatant.as_ref();
            let has_default = |stat: &&String| default.is_some_and(|def| def.lists_stat(stat));
            for stat in
                self.stats.iter().filter(|it| creature.def.from.is_none() && !has_default(it))
            {
                creature.def.stats.entry(stat.clone()).or_insert((&0).into());
            }
            let has_health =
                [&creature.def].into_iter().chain(default).any(|def| def.health.is_some());
            if !has_health && creature.def.from.is_none() {
                bail!(
                    "{}: {} has no health; give it a cell under HP",
                    creature.place(),
                    creature.def.name
                );
            }
            creature.def.more_actions = self.actions_of(creature)?;
            let is_in_party = creature.def.team.as_ref().is_some_and(|it| is_same_name(it, PARTY));
            party.extend(is_in_party.then(|| creature.def.name.clone()));
        }
        if party.is_empty() {
            let heroes = creatures.values().filter(|it| it.grows() && it.def.team.is_none());
            party.extend(heroes.map(|it| it.def.name.clone()));
        }
        for hero in creatures.values_mut().filter(|it| it.grows()) {
            hero.def.team.get_or_insert(PARTY.into());
        }
        self.creatures = creatures;
        Ok(party)
    }

    /// Tactics take the first action that suits, so healing comes first, and then what is learnt last.
    /// The actions are written out, so that a creature can join a saved battle without the sheets.
    fn actions_of(&self, creature: &Creature) -> Result<OneOrMany<Action>> {
        let mut skills = IndexMap::new();
        for (name, level) in &creature.skills {
            let skill = self.skills.get(&name_key(name));
            if skill.is_some_and(|skill| skill.does_nothing) {
                continue;
            }
            let level = level.or(skill.and_then(|skill| skill.level)).filter(|_| creature.grows());
            skills.entry(name).or_insert((skill.is_some_and(|skill| skill.heals), level));
        }
        skills.sort_by_key(|_, (heals, level)| Reverse((*heals, level.unwrap_or(1))));
        let mut actions = Vec::new();
        for (name, (_, level)) in skills {
            let at_level = level.as_ref().map(Into::into);
            let action = Action { at_level, ..Action::from(name.clone()) };
            let place = || creature.place();
            actions
                .extend(expand_named_action(&action, &self.scenario.actions).with_context(place)?);
        }
        Ok(if actions.is_empty() { OneOrMany::Unset } else { OneOrMany::List(actions) })
    }
}

//! Decides what each column of a roster holds.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::cells::{is_blank, is_challenge, is_date, is_number};
use super::unused::UnusedColumn;
use super::{GameContext, stat_usage};
use crate::dice::notation::parse_number;
use crate::parse::headers::{
    ambiguous_key, exact_key, hinted_key, key_for, keys_match, mistyped_key, to_key,
};
use crate::parse::table::{self, Row, Table};
use crate::scenario::error::shortened;
use crate::scenario::model::Strike;

/// The keys whose cells are text. The cells of all other keys are numbers or formulas.
#[rustfmt::skip]
pub const TEXT_KEYS: [&str; 10] =
    ["name", "from", "team", "type", "notes", "target", "at_zero", "resist", "immune", "vulnerable"];

/// No d20 game adds more than this to its roll.
const MAX_BONUS_TO_HIT: f64 = 40.0;

pub const CLASS: &[&str] = &["class", "класс"];
pub const LEVEL: &[&str] = &["level", "lvl", "lv", "уровень", "ур"];

/// In a table of heroes, these columns hold lists of options.
#[rustfmt::skip]
const OPTIONS: &[&str] = &[
    "subclass", "race", "species", "feat", "feats", "style", "fighting_style", "weapon", "weapons",
    "armor", "armour", "shield", "item", "items", "magic_items", "gear", "equipment", "options",
    "подкласс", "раса", "вид", "черты", "оружие", "доспех", "предметы",
];
const SPELLS: &[&str] = &["spells", "cantrips", "заклинания", "заговоры"];

/// Pairs of keys that serve the same purpose, so that a table needs only one of each pair.
const ALTERNATIVES: [[&str; 2]; 2] = [["initiative", "initiative_bonus"], ["to_hit", "hit_chance"]];

pub enum Column {
    Key(&'static str),
    /// A percentage that is written as a fraction of 1, as a spreadsheet stores it.
    Fraction(&'static str),
    Stat(String),
    /// A column such as "Attack" with cells like +5. It is the bonus to hit, and also a stat that
    /// formulas and `--set` can name.
    ToHitStat(String),
    /// A hero's class. It counts only if the table gives levels.
    Class,
    /// Names for a hero's key `options` or `spells`.
    List(&'static str),
    Ignored,
}

pub struct Columns<'a> {
    table: &'a Table,
    pub kinds: Vec<Column>,
    /// The stats that the table's own formulas use.
    pub referenced: BTreeSet<String>,
    /// The names that a formula in this table can use.
    pub known: BTreeSet<String>,
    /// For each column, whether it holds dice.
    pub with_dice: Vec<bool>,
    /// The keys that have a column.
    taken: Vec<&'static str>,
}

fn cells(table: &Table, index: usize) -> impl Iterator<Item = &str> {
    table.rows.iter().map(move |row| row.cell(index)).filter(|cell| !is_blank(cell))
}

impl<'a> Columns<'a> {
    pub fn new(table: &'a Table, game: Option<&GameContext>) -> Result<Self> {
        // A list is no key, so that a column Armor of names may stand beside a column AC.
        let header = |index| list_key(table, index).map_or(table.header.cell(index), |_| "").into();
        let headers: &[String] = &Vec::from_iter((0..table.header.cells.len()).map(header));
        reject_duplicates(headers)?;
        let holds_formulas = |index: &usize| match key_for(&headers[*index]) {
            Some(key) => !TEXT_KEYS.contains(&key),
            None => list_key(table, *index).is_none() && cells(table, *index).any(is_number),
        };
        let formulas =
            (0..headers.len()).filter(holds_formulas).flat_map(|index| cells(table, index));
        let mut columns = Self {
            table,
            kinds: Vec::new(),
            referenced: formulas.flat_map(stat_usage::in_formula).collect(),
            known: ["health", "max_health", "initiative", "armor"].map(String::from).into(),
            with_dice: (0..headers.len()).map(|index| cells(table, index).any(has_dice)).collect(),
            taken: headers.iter().filter_map(|header| exact_key(header)).collect(),
        };
        if let Some(game) = game {
            columns.referenced.extend(game.referenced.iter().cloned());
            columns.known.extend(game.referenced.iter().chain(&game.formulas).cloned());
        }
        if ALTERNATIVES[0].iter().all(|key| columns.taken.contains(key)) {
            bail!("there are columns for both initiative and its bonus; keep one");
        }
        for (index, header) in headers.iter().enumerate() {
            // A game with its own formulas may have stats such as Hit and Damage.
            let stat = to_key(header);
            let is_own_stat = game.is_some_and(|game| game.referenced.contains(&stat))
                && key_for(&stat).is_none_or(|key| Strike::key(key).is_some() && key != "type");
            let column = if is_own_stat { Column::Stat(stat) } else { columns.classify(index)? };
            match column {
                Column::Key(key) | Column::Fraction(key) => columns.taken.push(key),
                Column::ToHitStat(_) => columns.taken.push("to_hit"),
                _ => {}
            }
            if let Column::Stat(stat) | Column::ToHitStat(stat) = &column {
                columns.known.insert(stat.clone());
            }
            columns.kinds.push(column);
        }
        Ok(columns)
    }

    /// An inexact header yields to an exact one, and is a stat if a formula uses it as one.
    fn classify(&self, index: usize) -> Result<Column> {
        let (header, cells) = (self.table.header.cell(index), || cells(self.table, index));
        if let Some(key) = list_key(self.table, index) {
            return Ok(Column::List(key));
        }
        if let Some(key) = exact_key(header) {
            return Ok(self.key_column(key, index));
        }
        if is_one_of(header, CLASS) && !cells().any(is_number) && may_have_heroes(self.table) {
            return Ok(Column::Class);
        }
        let is_level = is_one_of(header, LEVEL) && !self.referenced.contains(&to_key(header));
        if is_level && may_have_heroes(self.table) {
            return Ok(Column::Stat("level".into()));
        }
        let stat = self.stat_name(header);
        let is_referenced = self.referenced.contains(&stat);
        let is_free = |key: &&str| !is_referenced && self.lacks(key);
        if let Some(key) = key_for(header).filter(is_free) {
            return Ok(self.key_column(key, index));
        }
        if let Some(key) = mistyped_key(header, &self.taken).filter(|_| key_for(header).is_none()) {
            bail!("unknown column \"{}\"; did you mean \"{key}\"?", shortened(header));
        }
        let is_stat = stat.starts_with(char::is_alphabetic)
            && !cells().any(is_challenge)
            && cells().any(|cell| is_number(cell) && (is_referenced || !is_date(cell)));
        let is_bonus = ambiguous_key(header).filter(is_free) == Some("to_hit")
            && cells().any(|cell| cell.starts_with('+'))
            && !cells().any(has_dice);
        Ok(match (is_stat, is_bonus) {
            (true, true) => Column::ToHitStat(stat),
            (true, false) => Column::Stat(stat),
            (false, _) => Column::Ignored,
        })
    }

    /// The cells tell a chance from a bonus to hit, and a fraction from a percentage.
    fn key_column(&self, key: &'static str, index: usize) -> Column {
        let cells = || cells(self.table, index);
        let numbers = || cells().filter_map(|cell| table::parse_number(cell).ok().flatten());
        let are_fractions = cells().count() == numbers().count()
            && numbers().all(|number| (0.0..=1.0).contains(&number))
            // A workbook stores 100% as 1, and nobody means a chance to hit of 1%.
            && numbers().any(|number| number.fract() != 0.0 || key == "hit_chance" && number == 1.0);
        let is_vague = ["hit", "попадание"].contains(&&*to_key(self.table.header.cell(index)));
        let is_chance = are_fractions
            || cells().any(|cell| cell.ends_with('%') && !has_dice(cell))
            || is_vague && numbers().any(|number| number > MAX_BONUS_TO_HIT);
        let key = if key == "to_hit" && is_chance { "hit_chance" } else { key };
        // Under "Crit%", 0.5 more likely means 0.5% than 50%.
        let is_small_percentage = key == "crit_chance"
            && self.table.header.cell(index).contains('%')
            && numbers().any(|number| number >= 0.5);
        match key {
            "hit_chance" | "crit_chance" if are_fractions && !is_small_percentage => {
                Column::Fraction(key)
            }
            _ => Column::Key(key),
        }
    }

    /// The stat's name as the table's formulas spell it, such as `spell_power` for "spellPower".
    fn stat_name(&self, header: &str) -> String {
        let own = to_key(header);
        let has_no_column =
            |name: &str| self.table.header.cells.iter().all(|other| to_key(other) != name);
        let respelled =
            self.referenced.iter().find(|name| keys_match(name, &own) && has_no_column(name));
        let is_plain = !self.referenced.contains(&own) && key_for(header).is_none();
        respelled.filter(|_| is_plain).cloned().unwrap_or(own)
    }

    fn lacks(&self, key: &str) -> bool {
        let alternatives = ALTERNATIVES.iter().filter(|pair| pair.contains(&key)).flatten();
        alternatives.chain([&key]).all(|key| !self.taken.contains(key))
    }

    /// The columns that have data but that the table itself does not use.
    pub fn unused(&self) -> Vec<UnusedColumn> {
        let unused = self.kinds.iter().enumerate().filter_map(|(index, column)| {
            let stat = match column {
                Column::Ignored => None,
                Column::Stat(stat) if !self.referenced.contains(stat) => Some(stat.clone()),
                Column::Key("armor") => Some("armor".into()),
                _ => return None,
            };
            cells(self.table, index).next()?;
            let header = self.table.header.cell(index);
            let meant = match hinted_key(header) {
                Some("to_hit") if cells(self.table, index).any(has_dice) => Some("damage"),
                key => key,
            };
            let meant = meant.filter(|key| self.lacks(key));
            Some(UnusedColumn { header: self.table.header.column_name(index), stat, meant })
        });
        unused.collect()
    }
}

/// Whether any row needs its class. A row with its own health and damage does not.
fn may_have_heroes(table: &Table) -> bool {
    let headers = || table.header.cells.iter();
    let [class, level] =
        [CLASS, LEVEL].map(|words| headers().position(|text| is_one_of(text, words)));
    let column_of = |key| headers().position(|header| key_for(header) == Some(key));
    let (health, damage) = (column_of("health"), column_of("damage"));
    let is_hero = |row: &Row| {
        let has = |column: Option<usize>| column.is_some_and(|index| !is_blank(row.cell(index)));
        let names_a_level = class.is_some_and(|index| row.cell(index).contains(char::is_numeric));
        has(class) && (level.is_some() || names_a_level) && !(has(health) && has(damage))
    };
    table.rows.iter().any(is_hero)
}

/// The key that a column of names fills, in a table of heroes.
fn list_key(table: &Table, index: usize) -> Option<&'static str> {
    let header = table.header.cell(index);
    let lists = [(OPTIONS, "options"), (SPELLS, "spells")].into_iter();
    let (_, key) = lists.into_iter().find(|(words, _)| is_one_of(header, words))?;
    let is_formula = |cell: &str| {
        is_number(cell) || cell.starts_with(char::is_numeric) && parse_number(cell).is_ok()
    };
    let holds_names = cells(table, index).any(|cell| !is_formula(cell));
    (holds_names && may_have_heroes(table)).then_some(key)
}

fn has_dice(cell: &str) -> bool {
    parse_number(cell).is_ok_and(|formula| formula.has_dice())
}

fn reject_duplicates(headers: &[String]) -> Result<()> {
    let meaning = |header: &String| exact_key(header).map_or_else(|| to_key(header), String::from);
    let keys: Vec<_> = headers.iter().map(meaning).collect();
    for (index, key) in keys.iter().enumerate().filter(|(_, key)| !key.is_empty()) {
        if let Some(earlier) = keys[..index].iter().position(|other| other == key) {
            let (first, second) = (shortened(&headers[earlier]), shortened(&headers[index]));
            bail!("the columns \"{first}\" and \"{second}\" mean the same; keep one");
        }
    }
    Ok(())
}

fn is_one_of(header: &str, words: &[&str]) -> bool {
    words.contains(&&*to_key(header))
}

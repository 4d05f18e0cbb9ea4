//! Reads a roster: a spreadsheet with one row for each combatant.

pub(super) mod cells;
pub(super) mod columns;
pub mod stat_usage;
pub mod unused;

use std::collections::BTreeSet;

use anyhow::{Context, Result, anyhow};
use serde_json::{Value, json};

use crate::dice::Percent;
use crate::dnd5e::hero::split_list;
use crate::parse::document::reword_serde_error;
use crate::parse::headers::key_for;
use crate::parse::table::{Row, Table, TableOptions, parse_number};
use crate::scenario::MAX_COMBATANTS;
use crate::scenario::error::{FieldPath, shortened};
use crate::scenario::model::{CombatantDef, Strike};
use cells::{BadCell, is_blank, is_left_blank, is_serial_date, to_formula};
use columns::{Column, Columns, TEXT_KEYS};
use unused::{BadCells, UnusedData};

pub struct Roster {
    /// Each row's line and combatant. A bestiary skips a bad row, and a fight rejects it.
    pub rows: Vec<(usize, Result<CombatantDef>)>,
    pub unused: UnusedData,
}

/// What the rest of a game says about one of its sheets. A roster that stands alone has none.
pub struct GameContext {
    /// The stats that the game's formulas read.
    pub referenced: BTreeSet<String>,
    /// The names of its formulas.
    pub formulas: BTreeSet<String>,
}

/// Reads the rows of one table as combatants.
pub struct RowReader<'a> {
    header: &'a Row,
    columns: Columns<'a>,
    /// In a game, a cell that is no formula is an error at once, and the game decides what a blank cell means.
    is_in_game: bool,
    pub unused: UnusedData,
}

pub fn parse(text: &str) -> Result<Roster> {
    let known_headers = |row: &Row| row.cells.iter().filter(|cell| key_for(cell).is_some()).count();
    let has_name_column = |row: &Row| row.cells.iter().any(|cell| key_for(cell) == Some("name"));
    // Reversed, so that the first of equally good rows wins.
    let find_header = &|rows: &[Row]| {
        let candidates = rows.iter().enumerate().rev().filter(|(_, row)| has_name_column(row));
        candidates.max_by_key(|(_, row)| known_headers(row)).map(|(index, _)| index)
    };
    let options = TableOptions {
        find_header,
        no_header_error: "no row is a header with a \"name\" column; a roster begins like: name,team,health,initiative,damage",
        max_rows: MAX_COMBATANTS,
        too_many_error: "there are more than the limit of 1,000 combatants in a battle",
        allows_long_rows: false,
        has_header: true,
    };
    let mut table = Table::parse(text, &options)?;
    table.rows.retain(|row| !is_total(row, &table.header));
    let mut reader =
        RowReader::new(&table, None).with_context(|| format!("line {}", table.header.line))?;
    let rows = table.rows.iter().map(|row| (row.line, reader.read(row))).collect();
    Ok(Roster { rows, unused: reader.unused })
}

impl<'a> RowReader<'a> {
    pub fn new(table: &'a Table, game: Option<&GameContext>) -> Result<Self> {
        let columns = Columns::new(table, game)?;
        let unused = UnusedData { columns: columns.unused(), ..UnusedData::default() };
        Ok(Self { header: &table.header, columns, is_in_game: game.is_some(), unused })
    }

    pub fn read(&mut self, row: &Row) -> Result<CombatantDef> {
        parse_row(row, self)
    }

    /// The index of each column that is read, and the field of a combatant that it fills.
    pub fn fields(&self) -> impl Iterator<Item = (usize, FieldPath)> {
        self.columns.kinds.iter().enumerate().filter_map(|(index, column)| match column {
            Column::Key("initiative_bonus") => Some((index, FieldPath::root("initiative"))),
            Column::Key(key) | Column::Fraction(key) => Some((index, FieldPath::root(key))),
            Column::Stat(stat) | Column::ToHitStat(stat) => {
                Some((index, FieldPath::root("stats").key(stat)))
            }
            Column::Class | Column::List(_) | Column::Ignored => None,
        })
    }

    pub fn stats(&self) -> impl Iterator<Item = &String> {
        let stats = self.columns.kinds.iter().filter_map(|column| match column {
            Column::Stat(stat) => Some(stat),
            _ => None,
        });
        stats.filter(|stat| *stat != "level")
    }
}

/// Whether a row holds totals. A row with a team is a combatant, even if its name is "Total".
pub(super) fn is_total(row: &Row, header: &Row) -> bool {
    let team = header.cells.iter().position(|cell| key_for(cell) == Some("team"));
    row.is_total() && team.is_none_or(|team| is_blank(row.cell(team)))
}

fn parse_row(row: &Row, reader: &mut RowReader) -> Result<CombatantDef> {
    let RowReader { header, ref columns, is_in_game, .. } = *reader;
    let (mut keys, mut skipped) = (json!({}), Vec::new());
    let cells =
        columns.kinds.iter().enumerate().map(|(index, column)| (index, column, row.cell(index)));
    let is_missing = |cell| if is_in_game { is_left_blank(cell) } else { is_blank(cell) };
    let (blanks, cells): (Vec<_>, Vec<_>) = cells.partition(|(.., cell)| is_missing(cell));
    for (index, column, cell) in cells {
        let amount = || match is_serial_date(cell) && columns.with_dice[index] {
            true => Err(BadCell::Date(cell.into())),
            false => to_formula(cell, |name| columns.known.contains(name)),
        };
        let warning = |error: BadCell| format!("{}: {error}", shortened(header.cell(index)));
        // Text is left for the compiler to reject, because `--set` or `from` may still replace it.
        let required = || match amount() {
            Err(BadCell::Text(_)) if !is_in_game => Ok(cell.to_owned()),
            other => other.with_context(|| shortened(header.cell(index))),
        };
        match column {
            Column::Ignored => {}
            Column::List(key) => {
                let earlier = keys[key].as_array().cloned().unwrap_or_default();
                let names = split_list(cell, &[',', ';', '\n']).into_iter().map(Value::from);
                keys[key] = earlier.into_iter().chain(names).collect();
            }
            Column::Fraction(key) => {
                let fraction = parse_number(cell).ok().flatten().unwrap_or_default();
                keys[key] = Percent::from_decimal(fraction * 100.0).to_string().into();
            }
            Column::Class => keys["class"] = cell.into(),
            Column::Stat(stat) if columns.referenced.contains(stat) => {
                keys["stats"][stat] = required()?.into()
            }
            Column::Stat(stat) => match amount() {
                Ok(amount) => keys["stats"][stat] = amount.into(),
                Err(error) => skipped.push((index, None, warning(error))),
            },
            Column::ToHitStat(stat) => match amount() {
                Err(error @ BadCell::Text(_)) => {
                    keys["to_hit"] = cell.into();
                    skipped.push((index, Some("to_hit"), warning(error)));
                }
                _ => {
                    keys["stats"][stat] = required()?.into();
                    keys["to_hit"] = stat.as_str().into();
                }
            },
            Column::Key(key @ ("target" | "at_zero")) => keys[key] = cell.to_lowercase().into(),
            Column::Key(key @ ("resist" | "immune" | "vulnerable")) => {
                let words = cell.split([',', ';', '/']).map(str::trim);
                keys[key] = words.filter(|word| !word.is_empty()).collect();
            }
            Column::Key(key) if TEXT_KEYS.contains(key) => keys[key] = cell.into(),
            Column::Key("initiative_bonus") => {
                keys["initiative"] = format!("d20+{}", required()?).into()
            }
            Column::Key("initiative") if let Some(bonus) = cell.strip_prefix('+') => {
                let error = Err(BadCell::BonusOrTotal(shortened(bonus)));
                return error.with_context(|| shortened(header.cell(index)));
            }
            Column::Key(key) => {
                keys[key] = required()?.into();
                if let Err(error) = amount()
                    && Strike::key(key).is_some()
                    && !cell.ends_with('%')
                {
                    skipped.push((index, Some(*key), warning(error)));
                }
            }
        }
    }
    let mut def: CombatantDef = serde_json::from_value(keys)
        .map_err(|error| anyhow!(reword_serde_error(&error.to_string())))?;
    if def.from.is_some() || def.health.is_some() && !def.damage.is_empty() {
        def.class = None;
    }
    if def.from.is_none() && def.class.is_none() {
        (def.options, def.spells) = Default::default();
    }
    // A blank stat is 0, unless a creature or a class supplies it.
    let is_whole = def.from.is_none() && def.class.is_none() && !is_in_game;
    for (_, column, _) in blanks.iter().filter(|_| is_whole) {
        if let Column::Stat(stat) = column
            && stat != "level"
        {
            def.stats.insert(stat.clone(), (&0).into());
        }
    }
    let bad_cells = &mut reader.unused.cells;
    for (column, key, warning) in skipped {
        let (first, owner) = (format!("line {}: {warning}", row.line), def.name.clone());
        match bad_cells.iter_mut().find(|cells| cells.column == column) {
            Some(cells) => cells.owners.push(owner),
            None => bad_cells.push(BadCells { column, first, owners: vec![owner], key }),
        }
    }
    Ok(def)
}

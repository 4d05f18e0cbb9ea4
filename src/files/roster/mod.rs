//! A flat roster out of a spreadsheet: a row for each combatant.

mod cells;
mod columns;
mod reads;
pub mod unread;

use anyhow::{Context, Result, anyhow, bail};
use serde_json::json;

use super::document::reworded;
use super::headers::key_for;
use super::table::{Expectation, Row, Table};
use crate::scenario::MOST_COMBATANTS;
use crate::scenario::model::CombatantDef;
use crate::scenario::problem::shortened;
use cells::{BadCell, amount, is_blank};
use columns::{Column, Columns};
use unread::{BadCells, Leftovers};

const KEYS_OF_THE_ATTACK: [&str; 5] = ["damage", "to_hit", "hit_chance", "crit_chance", "attacks"];

pub struct Roster {
    /// Each with its line. A bestiary does without a row that cannot be read; a fight does not.
    pub rows: Vec<(usize, Result<CombatantDef>)>,
    pub leftovers: Leftovers,
}

pub fn read(text: &str) -> Result<Roster> {
    let known = |row: &Row| row.cells.iter().filter(|cell| key_for(cell).is_some()).count();
    let named = |row: &Row| row.cells.iter().any(|cell| key_for(cell) == Some("name"));
    let mut table = Table::read(
        text,
        &Expectation {
            // Of rows that are as good, the first.
            header: &|rows| {
                (0..rows.len())
                    .rev()
                    .filter(|at| named(&rows[*at]))
                    .max_by_key(|at| known(&rows[*at]))
            },
            no_header: "no row is a header with a \"name\" column; a roster begins like: name,team,health,initiative,damage",
            most_rows: MOST_COMBATANTS,
            ragged: false,
            headed: true,
            too_many: "there are more than the limit of 1,000 combatants in a battle",
        },
    )?;
    table.rows.retain(|row| !is_total(row, &table.header));
    let columns = Columns::of(&table).with_context(|| format!("line {}", table.header.line))?;
    let mut leftovers = Leftovers { columns: columns.doubtful(), cells: Vec::new() };
    let rows = (table.rows.iter())
        .map(|row| (row.line, entry(row, &table.header, &columns, &mut leftovers.cells)))
        .collect();
    Ok(Roster { rows, leftovers })
}

/// A row of sums. One that has a team is a combatant, whatever its name.
fn is_total(row: &Row, header: &Row) -> bool {
    let team = header.cells.iter().position(|cell| key_for(cell) == Some("team"));
    row.is_total() && team.is_none_or(|team| is_blank(row.cell(team)))
}

fn entry(
    row: &Row,
    header: &Row,
    columns: &Columns,
    bad: &mut Vec<BadCells>,
) -> Result<CombatantDef> {
    let (mut keys, mut excused) = (json!({}), Vec::new());
    for (at, column) in columns.each.iter().enumerate().filter(|(at, _)| !is_blank(row.cell(*at))) {
        let cell = row.cell(at);
        let amount = || amount(cell, |name| columns.known.contains(name));
        let complaint = |why: BadCell| format!("{}: {why}", shortened(header.cell(at)));
        // Words are kept for the compiler to refuse, as `--set` or an entry with `from` may replace them.
        let needed = || match amount() {
            Err(BadCell::Words(_)) => Ok(cell.to_owned()),
            other => other.map_err(|why| anyhow!(complaint(why))),
        };
        match column {
            Column::Ignored => {}
            Column::Class => keys["class"] = cell.into(),
            Column::Stat(stat) if columns.read.contains(stat) => {
                keys["stats"][stat] = needed()?.into()
            }
            Column::Stat(stat) => match amount() {
                Ok(amount) => keys["stats"][stat] = amount.into(),
                Err(why) => excused.push((at, None, complaint(why))),
            },
            Column::ToHitStat(stat) => match amount() {
                Err(why @ BadCell::Words(_)) => {
                    keys["to_hit"] = cell.into();
                    excused.push((at, Some("to_hit"), complaint(why)));
                }
                _ => {
                    keys["stats"][stat] = needed()?.into();
                    keys["to_hit"] = stat.as_str().into();
                }
            },
            Column::Key(key @ ("name" | "from" | "team" | "type" | "notes")) => {
                keys[key] = cell.into()
            }
            Column::Key(key @ ("target" | "at_zero")) => keys[key] = cell.to_lowercase().into(),
            Column::Key(key @ ("resist" | "immune" | "vulnerable")) => {
                keys[key] = cell
                    .split([',', ';', '/'])
                    .map(str::trim)
                    .filter(|word| !word.is_empty())
                    .collect();
            }
            Column::Key("initiative_bonus") => {
                keys["initiative"] = format!("d20+{}", needed()?).into()
            }
            Column::Key("initiative") if let Some(bonus) = cell.strip_prefix('+') => {
                bail!(complaint(BadCell::BonusOrTotal(shortened(bonus))));
            }
            Column::Key(key) => {
                keys[key] = needed()?.into();
                if let Err(why) = amount()
                    && KEYS_OF_THE_ATTACK.contains(key)
                    && !cell.ends_with('%')
                {
                    excused.push((at, Some(*key), complaint(why)));
                }
            }
        }
    }
    let mut entry: CombatantDef =
        serde_json::from_value(keys).map_err(|error| anyhow!(reworded(&error.to_string())))?;
    if entry.from.is_some() || entry.health.is_some() && !entry.damage.is_empty() {
        entry.class = None;
    }
    for (column, key, complaint) in excused {
        let (first, owner) = (format!("line {}: {complaint}", row.line), entry.name.clone());
        match bad.iter_mut().find(|cells| cells.column == column) {
            Some(cells) => cells.owners.push(owner),
            None => bad.push(BadCells { column, first, owners: vec![owner], key }),
        }
    }
    Ok(entry)
}

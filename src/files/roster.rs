//! A flat roster out of a spreadsheet: a row for each combatant.

use anyhow::{Context, Result, anyhow, bail};
use serde_json::{Value, json};

use super::document::reworded;
use super::table::{Expectation, Row, Table, number};
use crate::dice::notation::read_number;
use crate::scenario::problem::{nearest, shortened};
use crate::scenario::{MOST_COMBATANTS, Scenario};

/// Each key, then the other headers that people give its column.
#[rustfmt::skip]
const HEADERS: &[&[&str]] = &[
    &["name", "combatant", "character", "creature", "monster", "unit", "character_name", "имя", "название", "персонаж", "боец"],
    &["team", "side", "faction", "команда", "сторона", "фракция"],
    &["count", "number", "qty", "quantity", "количество", "кол_во", "число"],
    &["health", "hp", "hit_points", "hitpoints", "max_hp", "hp_max", "max_health", "life", "здоровье", "хп", "хиты", "оз", "жизнь", "жизни"],
    &["initiative", "init", "ini", "инициатива", "иниц"],
    &["initiative_bonus", "init_bonus", "init_mod", "initiative_mod", "initiative_modifier", "бонус_инициативы"],
    &["armor", "armour", "ac", "armor_class", "armour_class", "броня", "кд", "кб", "класс_доспеха", "класс_брони"],
    &["damage", "dmg", "урон"],
    &["type", "damage_type", "тип", "тип_урона"],
    &["to_hit", "tohit", "hit", "attack_bonus", "hit_bonus", "попадание", "бонус_атаки"],
    &["hit_chance", "шанс_попадания"],
    &["crit_chance", "crit", "шанс_крита"],
    &["attacks", "атаки", "число_атак"],
    &["target", "цель"],
    &["at_zero"],
    &["from"],
    &["resist", "resistance", "resistances", "сопротивление"],
    &["immune", "immunity", "immunities", "иммунитет"],
    &["vulnerable", "vulnerability", "vulnerabilities", "уязвимость"],
    &["notes", "note", "comment", "comments", "заметки", "примечание"],
];

const TOTALS: [&str; 7] = ["total", "totals", "subtotal", "grand_total", "sum", "итого", "всего"];

/// "Hit Points (max)" as `hit_points`.
fn as_key(header: &str) -> String {
    let header = header.split(['(', '[']).next().unwrap_or_default().to_lowercase();
    header
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect::<Vec<_>>()
        .join("_")
}

/// The scenario key that a header stands for.
pub fn key_for(header: &str) -> Option<&'static str> {
    let header = as_key(&shortened(header));
    HEADERS.iter().find(|names| names.contains(&header.as_str())).map(|names| names[0])
}

pub struct Roster {
    pub scenario: Scenario,
    /// The line of each entry.
    pub lines: Vec<usize>,
    pub ignored_columns: Vec<String>,
}

enum Column {
    Key(&'static str),
    Stat(String),
    Ignored,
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
            too_many: "there are more than the limit of 1,000 combatants in a battle",
        },
    )?;
    table.rows.retain(|row| !is_total(row, &table.header));
    let columns = columns(&table).with_context(|| format!("line {}", table.header.line))?;
    let mut scenario = Scenario::default();
    for row in &table.rows {
        let entry =
            entry(row, &columns, &table.header).with_context(|| format!("line {}", row.line))?;
        let refused = |error: serde_json::Error| {
            anyhow!("line {}: {}", row.line, reworded(&error.to_string()))
        };
        scenario.combatants.push(serde_json::from_value(entry).map_err(refused)?);
    }
    let ignored = columns
        .iter()
        .zip(&table.header.cells)
        .filter(|(column, header)| matches!(column, Column::Ignored) && !as_key(header).is_empty());
    let ignored_columns = ignored.map(|(_, header)| shortened(header)).collect();
    Ok(Roster { scenario, lines: table.rows.iter().map(|row| row.line).collect(), ignored_columns })
}

fn is_blank(cell: &str) -> bool {
    ["", "-", "–", "—", "n/a", "null", "#n/a", "nan"]
        .iter()
        .any(|blank| cell.eq_ignore_ascii_case(blank))
}

/// A row of sums. One that has a team is a combatant, whatever its name.
fn is_total(row: &Row, header: &Row) -> bool {
    let first = row.cells.iter().find(|cell| !cell.is_empty()).map(|cell| as_key(&shortened(cell)));
    let team = || header.cells.iter().position(|cell| key_for(cell) == Some("team"));
    first.is_some_and(|word| TOTALS.contains(&word.as_str()))
        && team().is_some_and(|team| is_blank(row.cell(team)))
}

/// A column that is none of ours is a stat if it holds whole numbers.
fn columns(table: &Table) -> Result<Vec<Column>> {
    let mut columns = Vec::new();
    let keys: Vec<_> = table
        .header
        .cells
        .iter()
        .map(|header| key_for(header).map_or_else(|| as_key(header), String::from))
        .collect();
    for (at, (header, key)) in table.header.cells.iter().zip(&keys).enumerate() {
        let mut cells = table.rows.iter().map(|row| row.cell(at)).filter(|cell| !is_blank(cell));
        let is_number = |cell: &str| {
            number(cell) != Ok(None)
                || read_number(cell).is_ok_and(|it| it.names().is_empty() || cell.contains('('))
        };
        let is_fraction = |cell| matches!(number(cell), Ok(Some(number)) if number.fract() != 0.0);
        let absent = HEADERS
            .iter()
            .map(|names| names[0])
            .filter(|ours| ours.len() > 4 && !keys.iter().any(|key| key == ours));
        let slip = nearest(key, absent).filter(|ours| {
            key != "attack" && strsim::damerau_levenshtein(&shortened(key), ours) == 1
        });
        if let Some(twin) = keys[..at].iter().position(|other| !key.is_empty() && other == key) {
            bail!(
                "the columns \"{}\" and \"{}\" mean the same; keep one",
                shortened(&table.header.cells[twin]),
                shortened(header)
            );
        }
        columns.push(match (key_for(header), slip) {
            (Some(key), _) => Column::Key(key),
            (None, Some(ours)) => bail!("unknown column \"{header}\"; did you mean \"{ours}\"?"),
            (None, None)
                if key.starts_with(char::is_alphabetic)
                    && !cells.clone().any(is_fraction)
                    && cells.any(is_number) =>
            {
                Column::Stat(key.clone())
            }
            (None, None) => Column::Ignored,
        });
    }
    if keys.iter().any(|key| key == "initiative")
        && keys.iter().any(|key| key == "initiative_bonus")
    {
        bail!("there are columns for both initiative and its bonus; keep one");
    }
    Ok(columns)
}

fn entry(row: &Row, columns: &[Column], header: &Row) -> Result<Value> {
    let mut entry = json!({});
    for (at, column) in columns.iter().enumerate() {
        let cell = row.cell(at);
        if is_blank(cell) {
            continue;
        }
        let amount = || -> Result<String> {
            let number = number(cell).with_context(|| shortened(header.cell(at)))?;
            Ok(number.map_or_else(|| cell.into(), |number| number.to_string()))
        };
        match column {
            Column::Ignored => {}
            Column::Stat(stat) => entry["stats"][stat] = amount()?.into(),
            Column::Key(key @ ("name" | "from" | "team" | "type" | "notes")) => {
                entry[key] = cell.into()
            }
            Column::Key(key @ ("target" | "at_zero")) => entry[key] = cell.to_lowercase().into(),
            Column::Key(key @ ("resist" | "immune" | "vulnerable")) => {
                entry[key] = cell
                    .split([',', ';', '/'])
                    .map(str::trim)
                    .filter(|word| !word.is_empty())
                    .collect();
            }
            Column::Key("initiative_bonus") => {
                entry["initiative"] = format!("d20+{}", amount()?).into()
            }
            Column::Key("initiative") if let Some(bonus) = cell.strip_prefix('+') => {
                bail!(
                    "initiative \"{}\" may be a bonus or a total; write d20+{1} or {1}",
                    shortened(cell),
                    shortened(bonus)
                );
            }
            // As a formula, 30/30 would be 1.
            Column::Key(key @ ("health" | "armor" | "to_hit" | "damage"))
                if cell.contains('/')
                    && cell.split('/').all(|part| part.trim().parse::<i32>().is_ok()) =>
            {
                bail!("{key} \"{}\" holds several values; keep one", shortened(cell));
            }
            Column::Key(key) => entry[key] = amount()?.into(),
        }
    }
    Ok(entry)
}

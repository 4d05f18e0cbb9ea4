//! Reads a sheet of encounters.

use anyhow::Result;

use super::Game;
use super::sheet::{ENEMIES, Sheet};
use crate::files::roster::columns::LEVEL;
use crate::parse::table::{Row, clean_cell, parse_number};
use crate::scenario::encounters::{MAX_ENCOUNTERS, TOO_MANY_ENCOUNTERS};
use crate::scenario::error::FieldPath;
use crate::scenario::model::ListedEncounter;

const AREA: &[&str] = &["area", "zone", "region", "location", "map", "область", "локация", "зона"];
const WEIGHT: &[&str] = &["weight", "frequency", "вес"];
const BOSS: &[&str] = &["boss", "босс"];

impl Game<'_> {
    pub fn read_encounters(&mut self, sheet: &Sheet) -> Result<()> {
        let [enemies, area, weight, boss, level] =
            [ENEMIES, AREA, WEIGHT, BOSS, LEVEL].map(|words| sheet.column(words));
        let highest: Option<u32> = self
            .creatures
            .values()
            .filter_map(|it| it.def.max_level.as_ref()?.0.parse().ok())
            .max();
        for row in &sheet.table.rows {
            let encounters = &mut self.scenario.encounters;
            if encounters.len() >= MAX_ENCOUNTERS {
                return Err(sheet.error(row, None, TOO_MANY_ENCOUNTERS));
            }
            let missing = || sheet.error(row, enemies, "it is blank; write it like 2-4 Imp, Ogre");
            Sheet::filled(row, enemies).ok_or_else(missing)?;
            let lines = enemies.and_then(|column| row.raw.get(column)).unwrap_or_default().lines();
            let lines = lines.map(clean_cell).filter(|line| !line.is_empty());
            let is_boss = |cell| {
                super::parse_flag(cell).ok_or_else(|| sheet.error(row, boss, "write yes or no"))
            };
            if let Some(highest) =
                highest.filter(|highest| sheet.level(row).ok().flatten() > Some(*highest))
            {
                return Err(sheet.error(
                    row,
                    level,
                    format!("the growth sheet ends at level {highest}; add a row there"),
                ));
            }
            let field = FieldPath::root("encounters").item(encounters.len(), None);
            self.places.push((field, sheet.place(row, enemies)));
            encounters.push(ListedEncounter {
                name: Sheet::filled(row, sheet.name_column()).map(String::from),
                vs: Vec::from_iter(lines).join(", "),
                area: Sheet::filled(row, area).map(String::from),
                level: sheet.level(row)?,
                weight: read_weight(sheet, row, weight)?,
                boss: Sheet::filled(row, boss).map(is_boss).transpose()?,
            });
        }
        let read = [sheet.name_column(), enemies, area, weight, boss, level];
        self.warn_about_columns(sheet, |column| !read.contains(&Some(column)));
        Ok(())
    }
}

fn read_weight(sheet: &Sheet, row: &Row, column: Option<usize>) -> Result<Option<f64>> {
    let parse = |cell: &str| {
        let weight = parse_number(cell.trim_end_matches('%')).ok().flatten();
        let weight = weight.filter(|weight| *weight >= 0.0);
        weight.ok_or_else(|| sheet.error(row, column, "it must be a number, 0 or more"))
    };
    Sheet::filled(row, column).map(parse).transpose()
}

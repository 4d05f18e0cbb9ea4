//! One sheet of a game: where it is found, what it holds, and how its cells are named in errors.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use anyhow::{Context, Error, Result, anyhow, ensure};

use super::workbook;
use crate::files::has_ending;
use crate::files::roster::cells::is_blank;
use crate::files::roster::columns::{CLASS, LEVEL};
use crate::files::roster::is_total;
use crate::parse::headers::{key_for, to_key};
use crate::parse::table::{Row, Table, TableOptions, clean_cell, parse_number};
use crate::parse::text::{decode, read_bytes};
use crate::scenario::model::name_key;

const MAX_SHEETS: usize = 200;
const MAX_ROWS: usize = 20_000;

/// Headers that name a row, beside those that a roster knows.
#[rustfmt::skip]
const NAME: &[&str] = &[
    "hero", "actor", "enemy", "skill", "skill_name", "action", "spell", "ability", "encounter", "fight",
    "герой", "враг", "умение", "навык", "заклинание", "встреча",
];
pub const ENEMIES: &[&str] = &["enemies", "monsters", "vs", "враги", "монстры"];
pub const SKILLS: &[&str] = &[
    "skills",
    "actions",
    "abilities",
    "spells",
    "moves",
    "learns",
    "умения",
    "навыки",
    "действия",
];
const GROWTH: &[&str] = &["growth", "levels", "progression", "рост", "уровни"];

/// A sheet before its header is found.
pub struct SheetText {
    /// What errors call it.
    pub label: String,
    /// The name of its tab, or of its file without the ending.
    pub title: String,
    pub text: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Creatures,
    Growth,
    Skills,
    Encounters,
}

pub struct Sheet {
    pub label: String,
    pub kind: Kind,
    /// The `line` of each row is its number in a spreadsheet.
    pub table: Table,
}

pub fn is_a_workbook(path: &Path) -> bool {
    has_ending(path, &workbook::ENDINGS)
}

/// The sheets of a CSV file, of a workbook, or of all those in a folder.
pub fn read_all(path: &Path) -> Result<Vec<SheetText>> {
    let mut files = vec![path.to_owned()];
    if path.is_dir() {
        let entries = fs::read_dir(path).with_context(|| path.display().to_string())?;
        files = entries.flatten().map(|entry| entry.path()).collect();
        files.retain(|file| is_a_workbook(file) || has_ending(file, &["csv", "tsv"]));
        files.retain(|file| file.is_file() && !is_private(&title_of(file)));
        files.sort();
    }
    let mut sheets = Vec::new();
    for file in files {
        let label = file.display().to_string();
        if is_a_workbook(&file) {
            let tabs = workbook::read(&file).context(label.clone())?.into_iter();
            let tabs = tabs.filter(|(title, _)| !is_private(title));
            let label = |title: &str| format!("{label}, sheet {title}");
            sheets.extend(tabs.map(|(title, text)| SheetText {
                label: label(&title),
                title,
                text,
            }));
        } else {
            let text = read_bytes(&file).and_then(|bytes| decode(&bytes)).context(label.clone())?;
            sheets.push(SheetText { label, title: title_of(&file), text });
        }
        ensure!(
            sheets.len() <= MAX_SHEETS,
            "{}: there are more than the limit of 200 sheets",
            path.display()
        );
    }
    Ok(sheets)
}

pub fn title_of(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into()
}

/// Its author has set it aside, or it is a file that a spreadsheet program keeps while it is open.
fn is_private(title: &str) -> bool {
    title.starts_with(['_', '.', '~'])
}

pub fn is_one_of(header: &str, words: &[&str]) -> bool {
    words.contains(&&*to_key(header))
}

/// Each row of `table` is a word followed by its synonyms.
pub fn by_synonym(table: &[&[&'static str]], word: &str) -> Option<&'static str> {
    table.iter().find(|words| words.contains(&word)).map(|words| words[0])
}

/// The column that names the rows: Name, or a word such as Skill, or else Class.
fn name_column(header: &Row) -> Option<usize> {
    let find = |is_it: &dyn Fn(&str) -> bool| header.cells.iter().position(|cell| is_it(cell));
    find(&|cell| key_for(cell) == Some("name"))
        .or_else(|| find(&|cell| is_one_of(cell, NAME)))
        .or_else(|| find(&|cell| is_one_of(cell, CLASS)))
}

/// Of the rows that could be the header, the first of those with the most known words.
fn find_header(rows: &[Row]) -> Option<usize> {
    let known = |row: &Row| {
        let words = [NAME, ENEMIES, SKILLS, LEVEL, CLASS].concat();
        let is_known = |cell: &&String| key_for(cell).is_some() || is_one_of(cell, &words);
        row.cells.iter().filter(is_known).count()
    };
    let can_be_header = |row: &Row| {
        name_column(row).is_some() || row.cells.iter().any(|cell| is_one_of(cell, &ENEMIES[..1]))
    };
    let candidates = rows.iter().enumerate().rev().filter(|(_, row)| can_be_header(row));
    let score = |row: &Row| (row.filled() > 1, known(row));
    candidates.max_by_key(|(_, row)| score(row)).map(|(index, _)| index)
}

const NO_HEADER: &str = "no row is a header with a Name column";

impl SheetText {
    /// Whether its name has one of these words, or a word's singular.
    fn is_titled(&self, words: &[&str]) -> bool {
        let is_it =
            |own: &str| words.iter().any(|it| *it == own || it.strip_suffix('s') == Some(own));
        name_key(&self.title).split(|c: char| !c.is_alphabetic()).any(is_it)
    }

    /// `None` if it holds none of the things that a game is made of.
    pub fn parse(&self) -> Result<Option<Sheet>> {
        let options = TableOptions {
            find_header: &find_header,
            no_header_error: NO_HEADER,
            max_rows: MAX_ROWS,
            too_many_error: "there are more than the limit of 20,000 rows in a sheet",
            allows_long_rows: false,
            has_header: true,
        };
        let mut table = match Table::parse(&self.text, &options) {
            Err(error) if error.to_string() == NO_HEADER => return Ok(None),
            table => table.context(self.label.clone())?,
        };
        let mut extra_lines = 0;
        for row in [&mut table.header].into_iter().chain(&mut table.rows) {
            row.line -= extra_lines;
            extra_lines += row.raw.as_slice().matches('\n').count();
        }
        table.rows.retain(|row| !is_total(row, &table.header));
        let mut sheet = Sheet { label: self.label.clone(), kind: Kind::Creatures, table };
        let Some(kind) = self.kind_of(&sheet) else { return Ok(None) };
        sheet.kind = kind;
        Ok(Some(sheet))
    }

    fn kind_of(&self, sheet: &Sheet) -> Option<Kind> {
        let has_key = |keys: &[&str]| {
            let mut own = sheet.table.header.cells.iter().filter_map(|cell| key_for(cell));
            own.any(|key| keys.contains(&key))
        };
        let is_by_level = || {
            let (name, mut seen) = (sheet.name_column(), HashSet::new());
            let mut names = sheet.table.rows.iter().filter_map(|row| Some(row.cell(name?)));
            let repeats = names.by_ref().filter(|name| is_blank(name) || !seen.insert(*name));
            self.is_titled(GROWTH) || repeats.count() * 2 >= sheet.table.rows.len()
        };
        let has_skills = sheet.column(SKILLS).is_some();
        if sheet.column(ENEMIES).is_some() && !has_key(&["health"]) {
            Some(Kind::Encounters)
        } else if self.is_titled(SKILLS) && !has_skills {
            Some(Kind::Skills)
        } else if sheet.column(LEVEL).is_some()
            && (has_key(&["health"]) || has_skills)
            && is_by_level()
        {
            Some(Kind::Growth)
        } else {
            let has_classes = sheet.column(CLASS).is_some_and(|it| Some(it) != sheet.name_column());
            (has_key(&["health", "team", "from"]) || has_skills || has_classes)
                .then_some(Kind::Creatures)
        }
    }
}

impl Sheet {
    pub fn name_column(&self) -> Option<usize> {
        name_column(&self.table.header)
    }

    /// The first column whose header is one of these words.
    pub fn column(&self, words: &[&str]) -> Option<usize> {
        self.table.header.cells.iter().position(|header| is_one_of(header, words))
    }

    /// A cell that is not blank, in a column that the sheet may not have.
    pub fn filled(row: &Row, column: Option<usize>) -> Option<&str> {
        Some(row.cell(column?)).filter(|cell| !is_blank(cell))
    }

    pub fn place(&self, row: &Row, column: Option<usize>) -> String {
        let column = column.map(|it| format!(", column {}", self.table.header.column_name(it)));
        format!("{}: row {}{}", self.label, row.line, column.unwrap_or_default())
    }

    pub fn error(&self, row: &Row, column: Option<usize>, message: impl ToString) -> Error {
        anyhow!("{}: {}", self.place(row, column), message.to_string())
    }

    pub fn name<'a>(&self, row: &'a Row) -> Result<&'a str> {
        let name = Self::filled(row, self.name_column());
        name.ok_or_else(|| self.error(row, self.name_column(), "it is blank; give the row a name"))
    }

    /// A level, from 1 to 999.
    pub fn level(&self, row: &Row) -> Result<Option<u32>> {
        let column = self.column(LEVEL);
        let parse = |cell: &str| {
            let is_a_level = |it: &f64| it.fract() == 0.0 && (1.0..1e3).contains(it);
            let level = parse_number(cell).ok().flatten().filter(is_a_level).map(|it| it as u32);
            level.ok_or_else(|| self.error(row, column, "it must be a whole number from 1 to 999"))
        };
        Self::filled(row, column).map(parse).transpose()
    }

    /// Reads a row with `read`. If that fails, it finds the first cell that fails by itself.
    pub fn read_row<T>(&self, row: &Row, mut read: impl FnMut(&Row) -> Result<T>) -> Result<T> {
        read(row).map_err(|whole| {
            let mut alone = (0..row.cells.len()).filter_map(|column| {
                let mut cells = vec![String::new(); row.cells.len()];
                cells[column].clone_from(&row.cells[column]);
                Some((Some(column), read(&Row { cells, ..row.clone() }).err()?))
            });
            let (column, error) = alone.next().unwrap_or((None, whole));
            self.error(row, column, error.root_cause())
        })
    }
}

/// The names in a cell, which has commas, semicolons or line breaks between them.
pub fn names_in(row: &Row, column: Option<usize>) -> Vec<String> {
    let cell = column.and_then(|column| row.raw.get(column)).unwrap_or_default();
    let names = cell.split([',', ';', '\n', '|']).map(clean_cell);
    names.filter(|name| !is_blank(name)).collect()
}

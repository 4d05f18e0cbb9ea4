//! Reads the tabs of an .xlsx or .ods workbook, and gives each as CSV text.

use std::collections::BTreeMap;
use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use calamine::{Data, Ods, Reader, SheetType, Xlsx};

use crate::files::has_ending;
use crate::parse::text::read_bytes;

pub const ENDINGS: [&str; 3] = ["xlsx", "xlsm", "ods"];
const UNREADABLE: &str =
    "it cannot be read as a workbook; open it, and save it as .xlsx or .ods without a password";
const MAX_CELLS: usize = 1_000_000;
const TOO_MANY_CELLS: &str = "there are more than the limit of 1,000,000 cells in a workbook";
const MAX_COLUMNS: u32 = 1_000;

/// The filled cells of one tab, by row and column.
#[derive(Default)]
struct Cells(BTreeMap<(u32, u32), String>);

/// The name and the text of each tab.
pub fn read(path: &Path) -> Result<Vec<(String, String)>> {
    let (bytes, mut tabs) = (Cursor::new(read_bytes(path)?), Vec::new());
    let mut room = MAX_CELLS;
    let mut add = |name: String, cells: Result<Cells>| {
        let text = cells.and_then(|cells| cells.into_csv(&mut room));
        text.with_context(|| format!("sheet {name}")).map(|text| tabs.push((name, text)))
    };
    if has_ending(path, &["ods"]) {
        let mut book = Ods::new(bytes).context(UNREADABLE)?;
        for name in book.sheet_names() {
            add(name.clone(), ods_cells(&mut book, &name))?;
        }
    } else {
        let mut book = Xlsx::new(bytes).context(UNREADABLE)?;
        let all = book.sheets_metadata().to_vec();
        for sheet in all.into_iter().filter(|sheet| sheet.typ == SheetType::WorkSheet) {
            add(sheet.name.clone(), xlsx_cells(&mut book, &sheet.name))?;
        }
    }
    Ok(tabs)
}

fn ods_cells(book: &mut Ods<Cursor<Vec<u8>>>, name: &str) -> Result<Cells> {
    let (range, mut cells) = (book.worksheet_range(name)?, Cells::default());
    let (top, left) = range.start().unwrap_or_default();
    for (row, column, value) in range.used_cells() {
        cells.insert((top + row as u32, left + column as u32), value)?;
    }
    Ok(cells)
}

/// Cell by cell, because one stray cell far from the others would make a whole range huge.
fn xlsx_cells(book: &mut Xlsx<Cursor<Vec<u8>>>, name: &str) -> Result<Cells> {
    let merged = book.merge_cells_by_sheet_name(name)?;
    let (mut reader, mut cells) = (book.worksheet_cells_reader(name)?, Cells::default());
    while let Some(cell) = reader.next_cell_with_formula()? {
        let value = Data::from(cell.value);
        if value == Data::Empty && cell.formula.is_some_and(|formula| !formula.is_empty()) {
            bail!(
                "row {}, column {}: its formula has not been computed; open the workbook in a spreadsheet program, and save it",
                cell.pos.0 + 1,
                column_letters(cell.pos.1),
            );
        }
        cells.insert(cell.pos, &value)?;
    }
    // A cell that is merged over several rows holds for each of them.
    for area in merged {
        let Some(text) = cells.0.get(&area.start).cloned().map(Data::String) else { continue };
        (area.start.0..=area.end.0).try_for_each(|row| cells.insert((row, area.start.1), &text))?;
    }
    Ok(cells)
}

fn column_letters(column: u32) -> String {
    let before = (column / 26).checked_sub(1).map(column_letters).unwrap_or_default();
    format!("{before}{}", char::from(b'A' + (column % 26) as u8))
}

impl Cells {
    fn insert(&mut self, position: (u32, u32), value: &Data) -> Result<()> {
        let text = match value {
            Data::Empty => return Ok(()),
            // A computed cell may hold 0.30000000000000004.
            Data::Float(number) => ((number * 1e6).round() / 1e6).to_string(),
            Data::DateTime(date) => {
                let (year, month, day, ..) = date.to_ymd_hms_milli();
                format!("{year}-{month:02}-{day:02}")
            }
            other => other.to_string(),
        };
        ensure!(position.1 < MAX_COLUMNS, "there are more than the limit of 1,000 columns");
        ensure!(self.0.len() < MAX_CELLS, TOO_MANY_CELLS);
        self.0.insert(position, text);
        Ok(())
    }

    /// Each row begins on the line of its number, unless a cell above it has several lines.
    fn into_csv(self, room: &mut usize) -> Result<String> {
        let width = self.0.keys().map(|(_, column)| *column as usize + 1).max().unwrap_or(0);
        let (cells, mut text, mut next_row) = (Vec::from_iter(self.0), String::new(), 0);
        for row in cells.chunk_by(|a, b| a.0.0 == b.0.0) {
            *room = room.checked_sub(width).context(TOO_MANY_CELLS)?;
            let mut quoted = vec![String::new(); width];
            for ((_, column), cell) in row {
                quoted[*column as usize] = format!("\"{}\"", cell.replace('"', "\"\""));
            }
            let number = row[0].0.0 as usize;
            ensure!(number < 2 * MAX_CELLS, TOO_MANY_CELLS);
            text += &"\n".repeat(number - next_row);
            text += &(quoted.join(",") + "\n");
            next_row = number + 1;
        }
        Ok(text)
    }
}

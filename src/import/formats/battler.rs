//! DnD-battler's table.

use anyhow::{Result, anyhow, bail};
use serde_json::Value;

use super::values::{begin, challenge, items, kind, text, whole};
use super::{MOST_CREATURES, Record, Records, TOO_MANY};
use crate::files::roster::unread::Doubtful;
use crate::files::table::{Expectation, Row, Table, number};
use crate::import::grammar::words::capitalised;
use crate::import::stat_block::{ABILITIES, Feature, Section, StatBlock};
use crate::scenario::problem::shortened;

/// The columns of DnD-battler's table that hold the numbers that we read.
#[rustfmt::skip]
const BATTLER_NUMBERS: &[&str] = &[
    "stated_hp", "hp", "stated_ac", "ac", "str", "dex", "con", "int", "wis", "cha", "initiative_bonus", "regen",
];
/// Its other columns: those that we read as text, and those that only describe or repeat.
#[rustfmt::skip]
const BATTLER_OTHERS: &[&str] = &[
    "name", "attack_parameters", "log", "healing_spells", "healing_dice", "healing_bonus", "sc_ability", "alt",
    "alignment", "type", "size", "armour_name", "armor_bonus", "expected_hp", "hp_fudge", "level", "hd", "cr",
    "xp", "proficiency", "ab_str", "ab_dex", "ab_con", "ab_int", "ab_wis", "ab_cha",
];

fn is_battler_column(header: &str) -> bool {
    BATTLER_NUMBERS.iter().chain(BATTLER_OTHERS).any(|known| header.eq_ignore_ascii_case(known))
}

/// `None` if it is a roster of ours.
pub fn read(text: &str) -> Result<Option<Records<'_>>> {
    let is_header = |row: &Row| {
        row.cells.iter().any(|cell| cell.to_lowercase().replace(' ', "_") == "attack_parameters")
    };
    if !text
        .lines()
        .take(60)
        .any(|line| line.to_lowercase().replace(' ', "_").contains("attack_parameters"))
    {
        return Ok(None);
    }
    let header = &|rows: &[Row]| rows.iter().position(is_header);
    let expected = Expectation {
        header,
        no_header: "no row is a header with attack_parameters",
        most_rows: MOST_CREATURES,
        too_many: TOO_MANY,
        ragged: true,
        headed: true,
    };
    let mut table = Table::read(text, &expected)?;
    table.header.cells.iter_mut().for_each(|cell| *cell = cell.replace(' ', "_"));
    table.rows.retain(|row| !row.is_total());
    let is_added = |(at, header): &(usize, &String)| {
        !is_battler_column(header) && table.rows.iter().any(|row| !row.cell(*at).is_empty())
    };
    let added = table.header.cells.iter().enumerate().filter(is_added);
    let columns = added
        .map(|(at, _)| Doubtful { header: table.header.title(at), stat: None, meant: None })
        .collect();
    let name_column =
        table.header.cells.iter().position(|cell| cell.eq_ignore_ascii_case("name")).unwrap_or(0);
    let (mut records, mut complaints) = (Vec::new(), Vec::new());
    for row in &table.rows {
        let is_shifted =
            row.cells.iter().skip(table.header.cells.len()).any(|cell| !cell.is_empty());
        let read = if is_shifted {
            Err(anyhow!("it has more cells than the header"))
        } else {
            of_row(&table.header, row)
        };
        let complaint = read.as_ref().ok().and_then(|it| it.1);
        let record =
            Record::at(format!("line {}", row.line), row.cell(name_column), read.map(|it| it.0));
        complaints.extend(complaint.map(|complaint| format!("{}: {complaint}", record.place)));
        records.push(record);
    }
    Ok(Some(Records { complaints, columns, ..Records::of(records.into_iter()) }))
}

/// A row of DnD-battler's table, with a complaint if its attacks could not be read. They are
/// numbers, and are put into words here so that they take the same way as all others.
fn of_row(header: &Row, row: &Row) -> Result<(StatBlock, Option<&'static str>)> {
    let cell = |key: &str| {
        header
            .cells
            .iter()
            .position(|name| name.eq_ignore_ascii_case(key))
            .map_or("", |at| row.cell(at))
    };
    // Passed over, a score that a spreadsheet has made a date of would count as 10.
    let is_spoiled = |key: &&&str| {
        cell(key).contains(|c: char| c.is_ascii_digit())
            && !matches!(number(cell(key)), Ok(Some(_)))
    };
    if let Some(key) = BATTLER_NUMBERS.iter().find(is_spoiled) {
        bail!("its {key}, \"{}\", is no plain number", shortened(cell(key)));
    }
    let figure = |key: &str| number(cell(key)).ok().flatten().map_or(Value::Null, Value::from);
    let either =
        |first, second| Some(figure(first)).filter(|it| !it.is_null()).unwrap_or(figure(second));
    let name = cell("name").split(' ').map(capitalised).collect::<Vec<_>>().join(" ");
    let mut block = begin(&name.into(), &either("stated_hp", "hp"), &either("stated_ac", "ac"))?;
    block.kind = kind(&cell("size").into(), &cell("type").into());
    // Its own bonus columns stop at 0, so the scores come first.
    block.scores = ABILITIES.map(|name| whole(&figure(&name[..3])));
    block.initiative = whole(&figure("initiative_bonus")).filter(|_| block.scores[1].is_none());
    block.challenge = challenge(cell("cr"));
    let feature =
        |section, name: &str, text: String| Feature::new(section, &capitalised(name), &text);
    let regained = whole(&figure("regen")).filter(|regained| *regained > 0);
    block.features.extend(regained.map(|it| {
        feature(
            Section::Traits,
            "regeneration",
            format!("It regains {it} hit points at the start of its turn."),
        )
    }));
    block.notes.extend(Some(text(&cell("log").into())).filter(|log| !log.is_empty()));
    block.notes.extend(
        whole(&figure("healing_spells"))
            .filter(|spells| *spells > 0)
            .map(|spells| format!("Healing spells: {spells}")),
    );
    let attacks = cell("attack_parameters").replace(['“', '”', '\u{fffd}'], "\"");
    let attack = |attack: &Value| {
        let [name, numbers @ ..] = items(attack) else { return None };
        let numbers = numbers.iter().map(whole).collect::<Option<Vec<_>>>()?;
        let [to_hit, bonus, dice @ ..] = &numbers[..] else { return None };
        let mut parts: Vec<_> = dice
            .chunk_by(|a, b| a == b)
            .filter(|like| like[0] > 0)
            .map(|like| format!("{}d{}", like.len(), like[0]))
            .collect();
        match parts.first_mut() {
            Some(first) => *first += &format!("{bonus:+}"),
            None => parts.push(bonus.to_string()),
        }
        Some(feature(
            Section::Actions,
            &text(name),
            format!(
                "Melee Attack: {to_hit:+} to hit. Hit: {} damage.",
                parts.join(" damage plus ")
            ),
        ))
    };
    let listed = serde_json::from_str::<Vec<Value>>(&attacks)
        .ok()
        .and_then(|list| list.iter().map(attack).collect::<Option<Vec<_>>>());
    let Some(strikes) = listed.filter(|strikes| !strikes.is_empty()) else {
        block.notes.push(format!("Attacks: {}", text(&attacks.into())));
        return Ok((
            block,
            Some("its attack_parameters are empty or no list of attacks, so it has no attack"),
        ));
    };
    block.is_one_routine = strikes.len() > 1;
    block.features.extend(strikes);
    Ok((block, None))
}

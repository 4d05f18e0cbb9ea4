//! The importer for DnD-battler's CSV table.

use anyhow::{Result, bail};
use serde_json::Value;

use super::five_etools::copies::OtherFiles;
use super::numbers::Numbers;
use super::values::{integer, items, kind, text};
use crate::dnd5e::abilities::{ABILITIES, DEXTERITY};
use crate::import::grammar::words::{capitalize, title_case};
use crate::import::record::{MAX_RECORDS, Record, Records, TOO_MANY};
use crate::import::stat_block::{Feature, Section, StatBlock};
use crate::parse::document::Format;
use crate::parse::table::{Row, Table, TableOptions, parse_number};
use crate::scenario::error::shortened;

/// The columns whose numbers are imported.
#[rustfmt::skip]
const NUMBER_COLUMNS: &[&str] = &[
    "stated_hp", "hp", "stated_ac", "ac", "str", "dex", "con", "int", "wis", "cha", "initiative_bonus", "regen",
];
/// The other known columns, which are imported as text, or are descriptive or redundant.
#[rustfmt::skip]
const OTHER_COLUMNS: &[&str] = &[
    "name", "attack_parameters", "log", "healing_spells", "healing_dice", "healing_bonus", "sc_ability", "alt",
    "alignment", "type", "size", "armour_name", "armor_bonus", "expected_hp", "hp_fudge", "level", "hd", "cr",
    "xp", "proficiency", "ab_str", "ab_dex", "ab_con", "ab_int", "ab_wis", "ab_cha",
];
const NO_ATTACK: &str =
    "its attack_parameters are empty or no list of attacks, so it has no attack";

fn is_known_column(header: &str) -> bool {
    NUMBER_COLUMNS.iter().chain(OTHER_COLUMNS).any(|known| header.eq_ignore_ascii_case(known))
}

fn normalize(text: &str) -> String {
    text.to_lowercase().replace(' ', "_")
}

pub fn detect(_: Format, text: &str) -> bool {
    text.lines().take(60).any(|line| normalize(line).contains("attack_parameters"))
}

pub fn read(text: &str, _: OtherFiles) -> Result<Option<Records>> {
    let is_header = |row: &Row| row.cells.iter().any(|cell| normalize(cell) == "attack_parameters");
    let find_header = &|rows: &[Row]| rows.iter().position(is_header);
    let options = TableOptions {
        find_header,
        no_header_error: "no row is a header with attack_parameters",
        max_rows: MAX_RECORDS,
        too_many_error: TOO_MANY,
        allows_long_rows: true,
        has_header: true,
    };
    let mut table = Table::parse(text, &options)?;
    table.header.cells.iter_mut().for_each(|cell| *cell = cell.replace(' ', "_"));
    table.rows.retain(|row| !row.is_total());
    let headers = &table.header.cells;
    let is_unused = |index: &usize| {
        !is_known_column(&headers[*index])
            && table.rows.iter().any(|row| !row.cell(*index).is_empty())
    };
    let unused_columns =
        (0..headers.len()).filter(is_unused).map(|index| table.header.column_name(index)).collect();
    let name_column =
        headers.iter().position(|cell| cell.eq_ignore_ascii_case("name")).unwrap_or(0);
    let (mut records, mut warnings) = (Vec::new(), Vec::new());
    for row in &table.rows {
        let block = parse_row(&table.header, row);
        let has_no_attack = block.as_ref().is_ok_and(|block| {
            block.features.iter().all(|feature| feature.section != Section::Actions)
        });
        let record = Record::new(format!("line {}", row.line), row.cell(name_column), block);
        if has_no_attack {
            warnings.push(format!("{}: {NO_ATTACK}", record.location));
        }
        records.push(record);
    }
    Ok(Some(Records { warnings, unused_columns, ..Records::new(records.into_iter()) }))
}

fn parse_row(header: &Row, row: &Row) -> Result<StatBlock> {
    if row.cells.iter().skip(header.cells.len()).any(|cell| !cell.is_empty()) {
        bail!("it has more cells than the header");
    }
    let cell = |key: &str| {
        let column = header.cells.iter().position(|name| name.eq_ignore_ascii_case(key));
        column.map_or("", |index| row.cell(index))
    };
    // If it were skipped, a score that a spreadsheet has turned into a date would count as 10.
    let is_corrupt = |key: &&&str| {
        cell(key).contains(|c: char| c.is_ascii_digit())
            && !matches!(parse_number(cell(key)), Ok(Some(_)))
    };
    if let Some(key) = NUMBER_COLUMNS.iter().find(is_corrupt) {
        bail!("its {key}, \"{}\", is no plain number", shortened(cell(key)));
    }
    let value = |key: &str| parse_number(cell(key)).ok().flatten();
    let integer = |key: &str| integer(&value(key).into());
    let either = |first, second| text(&integer(first).or(integer(second)).into());
    let numbers = Numbers {
        health: either("stated_hp", "hp"),
        armor: either("stated_ac", "ac"),
        challenge: cell("cr").into(),
        saves: String::new(),
        // The table's bonus columns never go below 0, so the scores take priority.
        scores: ABILITIES.map(|name| integer(&name[..3])),
    };
    let mut block = numbers.read(&text(&title_case(cell("name")).into()))?;
    block.kind = kind(&cell("size").into(), &cell("type").into());
    block.initiative = integer("initiative_bonus").filter(|_| block.scores[DEXTERITY].is_none());
    if let Some(amount @ 1..) = integer("regen") {
        let text = format!("It regains {amount} hit points at the start of its turn.");
        block.features.push(Feature::new(Section::Traits, "Regeneration", &text));
    }
    block.notes.extend(Some(text(&cell("log").into())).filter(|log| !log.is_empty()));
    if let Some(spells @ 1..) = integer("healing_spells") {
        block.notes.push(format!("Healing spells: {spells}"));
    }
    let json = cell("attack_parameters").replace(['“', '”', '\u{fffd}'], "\"");
    let list: Vec<Value> = serde_json::from_str(&json).unwrap_or_default();
    let attacks = list.iter().map(parse_attack).collect::<Option<Vec<_>>>().unwrap_or_default();
    if attacks.is_empty() {
        block.notes.push(format!("Attacks: {}", text(&json.into())));
    }
    block.has_implicit_multiattack = attacks.len() > 1;
    block.features.extend(attacks);
    Ok(block)
}

/// An attack is `[name, to hit, damage bonus, sides of each die...]`. It is put into a stat block's
/// words, so that the same parser handles every format.
fn parse_attack(attack: &Value) -> Option<Feature> {
    let [name, numbers @ ..] = items(attack) else { return None };
    let numbers = numbers.iter().map(integer).collect::<Option<Vec<_>>>()?;
    let [to_hit, bonus, dice @ ..] = &numbers[..] else { return None };
    let groups = dice.chunk_by(|a, b| a == b).filter(|group| group[0] > 0);
    let mut parts: Vec<_> = groups.map(|group| format!("{}d{}", group.len(), group[0])).collect();
    match parts.first_mut() {
        Some(first) => *first += &format!("{bonus:+}"),
        None => parts.push(bonus.to_string()),
    }
    let damage = parts.join(" damage plus ");
    let prose = format!("Melee Attack: {to_hit:+} to hit. Hit: {damage} damage.");
    Some(Feature::new(Section::Actions, &capitalize(&text(name)), &prose))
}

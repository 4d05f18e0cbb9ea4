//! Reads the numbers at the top of a stat block. Every format puts them into a book's words first,
//! so that one reader notes whatever else stands beside a number.

use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::Regex;

use crate::dnd5e::abilities::{ABILITIES, CONSTITUTION, modifier};
use crate::import::grammar::words::{Roll, capitalize, normalize, number};
use crate::import::stat_block::StatBlock;
use crate::scenario::model::parse_challenge;

pub fn regex(pattern: &str) -> Regex {
    Regex::new(pattern).expect("the pattern is a constant")
}

/// A number, its dice, and the rest.
static HEALTH: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"^(?:(\d+)\b(?:\.\d+)?)?[ (]*(\d+ ?d ?\d+(?: ?[+-] ?\d+)?)?[ )]*(?:;? ?bloodied \d+)?(.*)",
    )
});
/// The numbers after an armor class that are counted in it, or that come from a listed spell.
static PART_OF_ARMOR: LazyLock<Regex> =
    LazyLock::new(|| regex(r"\d+ (with )?(mage armor|barkskin)|[(,] ?\+\d [a-z]|[a-z] \+\d[,)]"));
static SAVE: LazyLock<Regex> =
    LazyLock::new(|| regex(r"([A-Za-z][A-Za-z_]*)[.: ]*([+-]?) ?(\d{1,3})\b"));

#[derive(Default)]
pub struct Numbers {
    /// Such as "45 (6d10 + 12)".
    pub health: String,
    /// Such as "15 (natural armor)".
    pub armor: String,
    /// Such as "1/4 (50 XP)".
    pub challenge: String,
    /// Such as "Dex +5, Wis +3".
    pub saves: String,
    /// In the order of `ABILITIES`.
    pub scores: [Option<i32>; 6],
}

impl Numbers {
    /// Starts a stat block.
    pub fn read(self, name: &str) -> Result<StatBlock> {
        let name = name.trim_matches('*');
        let mut block = StatBlock { name: name.into(), scores: self.scores, ..Default::default() };
        read_health(&self.health, &mut block)
            .context("its hit points are missing, or no number above 0")?;
        read_armor(&self.armor, &mut block).context("its armor class is missing, or no number")?;
        read_challenge(&self.challenge, &mut block);
        read_saves(&self.saves, &mut block);
        let missing = ABILITIES.iter().zip(self.scores).filter(|(_, score)| score.is_none());
        let missing: Vec<_> = missing.map(|(name, _)| capitalize(name)).collect();
        if !missing.is_empty() {
            block
                .notes
                .push(format!("{}: no number is given, so 10 is taken.", missing.join(", ")));
        }
        Ok(block)
    }
}

/// Joins two fields into a line like "45 (6d10 + 12)".
pub fn with_detail(figure: String, detail: &str) -> String {
    match detail.trim_matches(['(', ')']) {
        "" => figure,
        detail => format!("{figure} ({detail})").trim_start().into(),
    }
}

fn read_health(line: &str, block: &mut StatBlock) -> Option<()> {
    let text = normalize(line).replace(',', "");
    let parts = HEALTH.captures(&text)?;
    let dice = parts.get(2).and_then(|dice| Roll::parse(&dice.as_str().replace(' ', "")));
    let stated = parts.get(1).and_then(|stated| stated.as_str().parse().ok());
    let average = dice.as_ref().map(|dice| dice.mean as i32);
    block.health = stated.or(average).filter(|health| (1..1_000_000_000).contains(health))?;
    if let Some(Roll { formula, mean }) = dice {
        // Many tools leave out what Constitution adds to each die.
        let count = formula.split('d').next().and_then(number)?;
        let has_bonus = formula.contains(['+', '-']);
        let bonus =
            if has_bonus { 0 } else { count * modifier(block.scores[CONSTITUTION]).clamp(-5, 20) };
        let is_average = |mean: f64| (f64::from(block.health) - mean).abs() <= 1.0;
        if !is_average(mean) && !is_average(mean + f64::from(bonus)) {
            let formula = if bonus == 0 { formula } else { format!("{formula}{bonus:+}") };
            let misprint = format!("{} is not the average of {formula}", block.health);
            block.notes.push(format!("Its hit points: {misprint}; the figure is used."));
        }
    }
    let rest = parts[3].trim_matches(|c: char| !c.is_alphanumeric());
    if !["", "hp", "hit points"].contains(&rest) {
        block.notes.push(format!("Its hit points: {line}; {} is used.", block.health));
    }
    Some(())
}

fn read_armor(line: &str, block: &mut StatBlock) -> Option<()> {
    let text = normalize(line);
    let (digits, rest) =
        text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
    block.armor = number(digits)?;
    let rest = PART_OF_ARMOR.replace_all(rest.trim_start_matches(".0"), "");
    let is_sum = rest.trim_start().starts_with('+') || rest.contains("plus ");
    // Of "18 while in its shell, otherwise 12", only the lower is sure.
    if ["while ", "in ", "with ", "when ", "if "]
        .iter()
        .any(|word| rest.trim_start().starts_with(word))
    {
        let others = rest.split([' ', ',', '(', ')', ';']).filter_map(number).filter(|it| *it >= 5);
        block.armor = others.fold(block.armor, i32::min);
    }
    if is_sum || rest.contains(|c: char| c.is_ascii_digit()) {
        block.notes.push(format!("Its armor class: {line}; {} is used.", block.armor));
    }
    Some(())
}

/// The rating is stored in the books' form: 0.25 becomes "1/4".
fn read_challenge(line: &str, block: &mut StatBlock) {
    let text = normalize(line).replace('½', "1/2").replace('¼', "1/4").replace('⅛', "1/8");
    let text = text.trim_start_matches("cr").trim_start_matches([':', ' ']);
    let first = text.split([' ', '(', ',', ';']).next().unwrap_or_default();
    match parse_challenge(first) {
        Some(rating) if rating > 0.0 && rating < 1.0 => {
            block.challenge = Some(format!("1/{}", (1.0 / rating).round()))
        }
        Some(rating) => block.challenge = Some(rating.to_string()),
        None if ["none", "unknown"].contains(&first) || !first.contains(char::is_alphanumeric) => {}
        None => block.notes.push(format!("Its challenge rating: {line}")),
    }
}

fn read_saves(line: &str, block: &mut StatBlock) {
    let text = line.replace(['−', '–', '—'], "-").replace("+-", "-");
    for save in SAVE.captures_iter(&text) {
        let bonus = number(&save[3]).unwrap_or_default();
        block.saves.push((save[1].into(), if &save[2] == "-" { -bonus } else { bonus }));
    }
    let rest = SAVE.replace_all(&text, "");
    if rest.contains(char::is_alphanumeric) && !rest.trim().eq_ignore_ascii_case("none") {
        block.notes.push(format!("Its saves, in part: {line}"));
    }
}

//! Reads stat blocks from plain text: Markdown, or a paste from a PDF or a web page.

use anyhow::{Context, Result, ensure};

use super::markup::{Line, lines, rejoin};
use super::values::{new_block, normalize_challenge};
use crate::dnd5e::abilities::{ABILITIES, ability_index};
use crate::import::grammar::words::{
    Roll, misprinted_average, normalize, number, stems, title_case,
};
use crate::import::record::{MAX_RECORD_BYTES, MAX_RECORDS, Record, TOO_LARGE};
use crate::import::stat_block::{Feature, Section, StatBlock};
use crate::import::unsupported;

const SIZES: [&str; 6] = ["tiny", "small", "medium", "large", "huge", "gargantuan"];
const SMALL_WORDS: [&str; 14] =
    ["a", "an", "and", "the", "of", "or", "to", "in", "on", "with", "from", "for", "by", "into"];
const MAX_NAME_WORDS: usize = 7;
/// The hit points follow the armor class within this many lines.
const MAX_LINES_TO_HEALTH: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Label {
    Armor,
    Health,
    Initiative,
    Scores,
    Saves,
    Resistances,
    Immunities,
    Vulnerabilities,
    ConditionImmunities,
    Challenge,
    Remark(&'static str),
    Ignored,
}

const DEFENSES: [Label; 4] =
    [Label::Resistances, Label::Immunities, Label::Vulnerabilities, Label::ConditionImmunities];

#[rustfmt::skip]
const LABELS: &[(&str, Label)] = &[
    ("armor class", Label::Armor), ("armour class", Label::Armor), ("ac", Label::Armor),
    ("hit points", Label::Health), ("hp", Label::Health), ("initiative", Label::Initiative),
    ("str", Label::Scores), ("mod save", Label::Scores), ("ability score", Label::Scores),
    ("saving throws", Label::Saves), ("saves", Label::Saves),
    ("damage resistances", Label::Resistances), ("damage resistance", Label::Resistances),
    ("damage immunity", Label::Immunities), ("damage vulnerability", Label::Vulnerabilities),
    ("condition immunity", Label::ConditionImmunities), ("saving throw", Label::Saves),
    ("resistances", Label::Resistances), ("resistant", Label::Resistances),
    ("damage immunities", Label::Immunities), ("immunities", Label::Immunities), ("immune", Label::Immunities),
    ("damage vulnerabilities", Label::Vulnerabilities), ("vulnerabilities", Label::Vulnerabilities),
    ("vulnerable", Label::Vulnerabilities), ("condition immunities", Label::ConditionImmunities),
    ("challenge rating", Label::Challenge), ("challenge", Label::Challenge), ("cr", Label::Challenge),
    ("speed", Label::Remark("Speed")), ("skills", Label::Remark("Skills")), ("gear", Label::Remark("Gear")),
    ("senses", Label::Remark("Senses")), ("languages", Label::Remark("Languages")), ("proficiency", Label::Ignored),
];

/// The label that a line starts with, and the rest. A wrapped line never starts with a capital.
fn label(line: &Line) -> Option<(Label, &str)> {
    let text = Some(&line.text).filter(|text| text.starts_with(char::is_uppercase))?;
    LABELS.iter().find_map(|(word, label)| {
        let (start, rest) = text.split_at_checked(word.len())?;
        if !start.eq_ignore_ascii_case(word) || rest.starts_with(char::is_alphabetic) {
            return None;
        }
        let rest =
            if *label == Label::Scores { text } else { rest.trim_start_matches([':', '.', ' ']) };
        Some((*label, rest))
    })
}

fn section(line: &Line) -> Option<Section> {
    let heading = Some(line.text.trim_end_matches([':', '.']))
        .filter(|text| text.len() < 30 && !text.starts_with(char::is_lowercase))?;
    let heading = heading.replace(' ', "");
    let matches =
        |section: &Section| section.heading().replace(' ', "").eq_ignore_ascii_case(&heading);
    Section::ALL.iter().copied().find(matches)
}

fn is_size_line(line: &Line) -> bool {
    line.text.len() < 100
        && line.text.split(' ').next().is_some_and(|word| SIZES.contains(&&*word.to_lowercase()))
}

/// For each stat block, the indices of its name's line and of its armor class's line.
fn block_starts(lines: &[Line]) -> Vec<(usize, usize)> {
    let filled: Vec<_> = (0..lines.len()).filter(|index| !lines[*index].text.is_empty()).collect();
    let line = |position: usize| &lines[filled[position]];
    let has = |position, wanted| label(line(position)).is_some_and(|(label, _)| label == wanted);
    let (mut starts, mut next_free) = (Vec::new(), 0);
    for armor in (0..filled.len()).filter(|position| has(*position, Label::Armor)) {
        let mut below = (armor..filled.len()).take(MAX_LINES_TO_HEALTH + 1);
        let is_block = below.any(|position| has(position, Label::Health))
            || line(armor).text.contains(" HP ")
            || armor > 0 && is_size_line(line(armor - 1));
        if is_block {
            // The name is on the line above the size or, if there is none, above the armor class.
            let mut above = (next_free + 1..armor).rev().take(3);
            let size = above.find(|position| is_size_line(line(*position)));
            let name = size.unwrap_or(armor).saturating_sub(1).max(next_free);
            starts.push((filled[name], filled[armor]));
            next_free = armor + 1;
        }
    }
    starts
}

pub fn read(text: &str) -> Vec<Record> {
    let lines = rejoin(lines(text));
    let starts = block_starts(&lines);
    let ends = starts.iter().skip(1).map(|next| next.0).chain([lines.len()]);
    let record = |(&(first, armor), end): (&(usize, usize), usize)| {
        let name = if first < armor { name_of(&lines[first].text) } else { String::new() };
        let kind = lines[first..armor].iter().skip(1).find(|line| is_size_line(line));
        let kind =
            kind.map(|line| line.text.rsplit_once(',').map_or(&*line.text, |(kind, _)| kind));
        let block = read_block(&name, kind.unwrap_or_default(), &lines[armor..end]);
        Record::new(format!("line {}", lines[first].number), &name, block)
    };
    starts.iter().zip(ends).take(MAX_RECORDS + 1).map(record).collect()
}

/// Books print names in capitals, which become title case.
fn name_of(line: &str) -> String {
    let name = line.trim_start_matches("title:").trim();
    if name.contains(char::is_lowercase) { name.into() } else { title_case(&name.to_lowercase()) }
}

/// Splits "Fire Breath (Recharge 5–6). The dragon…" into a name and a text. In a paste, only its
/// capitals mark the name.
fn split_feature(line: &Line) -> Option<(&str, &str)> {
    let text = &line.text;
    if let Some(bold) =
        line.bold.as_ref().filter(|bold| !bold.ends_with(':') && text.starts_with(*bold))
    {
        let rest = text[bold.len()..].trim_start_matches(['.', ' ']);
        return (!rest.starts_with(':') && !bold.is_empty())
            .then(|| (bold.trim_end_matches('.'), rest));
    }
    let is_outside =
        |index: &usize| text[..*index].matches('(').count() == text[..*index].matches(')').count();
    let end =
        text.match_indices(['.', '!', '?']).map(|(index, _)| index).take(3).find(is_outside)?;
    let (name, rest) = (&text[..end], text[end + 1..].trim_start());
    let words: Vec<_> = name.split('(').next()?.split_whitespace().collect();
    let is_titled =
        words.iter().all(|word| word.starts_with(char::is_uppercase) || SMALL_WORDS.contains(word));
    let is_name = is_titled
        && (1..=MAX_NAME_WORDS).contains(&words.len())
        && name.starts_with(char::is_uppercase);
    (is_name && !words.iter().any(|word| word.ends_with(':'))).then_some((name, rest))
}

/// The labelled lines at the top of a block, unwrapped, and how many lines they take.
fn header(lines: &[Line]) -> (Vec<(Label, String)>, usize) {
    let mut header = Vec::<(Label, String)>::new();
    for (index, line) in lines.iter().enumerate().filter(|(_, line)| !line.text.is_empty()) {
        let is_after_challenge =
            header.iter().any(|(label, text)| *label == Label::Challenge && !text.is_empty());
        let is_feature = split_feature(line).is_some_and(|(name, text)| {
            let is_sentence =
                line.text[name.len()..].starts_with('.') && text.split(' ').count() > 2;
            is_sentence || is_after_challenge && label(line).is_none()
        });
        let is_new =
            |label| label == Label::Ignored || header.iter().all(|(other, _)| *other != label);
        match (label(line).filter(|(label, _)| is_new(*label)), header.last_mut()) {
            _ if is_feature || section(line).is_some() => return (header, index),
            (Some((label, rest)), _) => header.push((label, rest.into())),
            (None, Some((_, rest))) => {
                rest.extend([if rest.is_empty() { "" } else { " " }, &line.text])
            }
            (None, None) => {}
        }
    }
    (header, lines.len())
}

/// The numbers in a text, each with whether it has a sign.
fn numbers(text: &str) -> Vec<(i32, bool)> {
    let words = stems(text);
    let before = std::iter::once("").chain(words.iter().map(String::as_str));
    let parse = |(before, word): (&str, &String)| {
        let number = number(word)?;
        let signed = if before == "minus" { -number } else { number };
        Some((signed, ["plus", "minus"].contains(&before)))
    };
    before.zip(&words).filter_map(parse).collect()
}

/// Reads six scores, each perhaps with its modifier and its save, or else six modifiers.
fn read_scores(text: &str, block: &mut StatBlock) -> Result<()> {
    // Group the numbers by the name before them. If a name is repeated, its last group counts.
    let (mut order, mut groups) = (Vec::new(), Vec::<String>::new());
    for word in text.split(' ') {
        let name = word.trim_end_matches(|c: char| !c.is_alphabetic());
        match ability_index(name).filter(|_| name.len() == 3) {
            Some(index) if order.last() == Some(&index) => {
                groups.last_mut().into_iter().for_each(String::clear)
            }
            Some(index) => {
                order.push(index);
                groups.push(word[name.len()..].into());
            }
            None => groups.last_mut().into_iter().for_each(|group| group.extend([" ", word])),
        }
    }
    let numbers = if groups.iter().all(|group| numbers(group).len() >= 3) {
        groups.iter().flat_map(|group| numbers(group).into_iter().take(3)).collect()
    } else {
        numbers(&groups.join(" "))
    };
    ensure!(
        order.len() == 6 && [6, 12, 18].contains(&numbers.len()),
        "its six scores cannot be told apart; write them like STR 10 (+0) DEX 14 (+2)"
    );
    for (index, values) in order.into_iter().zip(numbers.chunks(numbers.len() / 6)) {
        let (first, is_modifier) = values[0];
        block.scores[index] = Some(if is_modifier { 10 + 2 * first } else { first });
        block.saves.extend(values.get(2).map(|save| (ABILITIES[index].into(), save.0)));
    }
    Ok(())
}

/// Removes the spaces that a PDF may put inside a leading number of up to `max_digits` digits.
fn join_digits(text: &str, max_digits: usize) -> String {
    let length = text.find(|c: char| !c.is_ascii_digit() && c != ' ').unwrap_or(text.len());
    let (digits, rest) = (text[..length].replace(' ', ""), &text[length..]);
    let is_whole = rest.is_empty() || text[..length].ends_with(' ') || rest.starts_with('(');
    if is_whole && digits.len() <= max_digits { format!("{digits} {rest}") } else { text.into() }
}

/// Returns the hit points, which for bare dice are their average, and a note if the stated number
/// does not match its dice.
fn read_health(text: &str) -> (String, Option<String>) {
    let text = join_digits(text, 3);
    let is_bare = text.split([' ', '(', '+']).next().is_some_and(|first| first.contains('d'));
    match stems(&text).first().and_then(|first| Roll::parse(first)) {
        Some(dice) if is_bare => (dice.mean.floor().to_string(), None),
        _ => {
            let note = misprinted_average(&text)
                .map(|misprint| format!("Its hit points: {misprint}; the figure is used."));
            (text, note)
        }
    }
}

/// Notes for defenses under an unknown label, which end up joined to the previous labelled line.
fn stray_defenses(header: &[(Label, String)]) -> impl Iterator<Item = String> {
    use Label::*;
    let mentions_defense = |text: &str| {
        ["Immun", "Resist", "Vulnerab", "Weakness"].iter().any(|word| text.contains(word))
    };
    let stray = header.iter().filter(move |(label, text)| {
        matches!(label, Remark(_) | Scores | Saves | Health | Challenge) && mentions_defense(text)
    });
    stray.map(|(_, text)| format!("Defenses: {text}"))
}

fn read_block(name: &str, kind: &str, lines: &[Line]) -> Result<StatBlock> {
    let (header, taken) = header(lines);
    let texts: Vec<_> = header.iter().map(|(_, text)| text.as_str()).collect();
    unsupported::reject_other_game(&texts.join(" "))?;
    ensure!(
        !name.is_empty(),
        "it has no name; write one on the line before its size or its armor class"
    );
    let line =
        |wanted| header.iter().find(|(label, _)| *label == wanted).map(|(_, text)| text.as_str());
    // Newer books put the hit points and the initiative on the armor class's line.
    let on_armor_line =
        |word| Some(normalize(line(Label::Armor)?).split_once(word)?.1.trim().to_owned());
    let health = line(Label::Health).map(String::from).or(on_armor_line("hp"));
    let (health, note) = read_health(&health.unwrap_or_default().replace(',', ""));
    let armor = line(Label::Armor).map(|text| join_digits(text, 2));
    let initiative = line(Label::Initiative).map(String::from).or(on_armor_line("initiative"));
    let initiative = initiative.and_then(|text| numbers(&text).first().copied());
    let mut block = StatBlock {
        kind: kind.into(),
        challenge: line(Label::Challenge).and_then(normalize_challenge),
        initiative: initiative.and_then(|(bonus, has_sign)| has_sign.then_some(bonus)),
        defenses: DEFENSES.map(|label| line(label).unwrap_or_default().into()),
        features: features(&lines[taken..])?,
        ..new_block(&name.into(), &health.into(), &armor.into())?
    };
    for save in line(Label::Saves).unwrap_or_default().split([',', ';']) {
        let name = save.trim().split([' ', '+', '-']).next().unwrap_or_default();
        block.saves.extend(numbers(save).first().map(|bonus| (name.into(), bonus.0)));
    }
    let scores = line(Label::Scores)
        .context("its scores are missing; write them like STR 10 (+0) DEX 14 (+2)")?;
    read_scores(scores, &mut block)?;
    let remark = |(label, text): &(Label, String)| {
        if let Label::Remark(label) = label { Some((*label, text.clone())) } else { None }
    };
    block.notes.extend(note.into_iter().chain(stray_defenses(&header)));
    block.remarks = header.iter().filter_map(remark).collect();
    Ok(block)
}

/// Reads features up to a heading that names no section. Each starts after a sentence ends.
fn features(lines: &[Line]) -> Result<Vec<Feature>> {
    let (mut features, mut current, mut size) = (Vec::<Feature>::new(), Section::Traits, 0);
    let (mut is_after_gap, mut is_open) = (true, false);
    for line in lines {
        size += line.text.len();
        ensure!(size <= MAX_RECORD_BYTES, TOO_LARGE);
        let is_end = line.is_heading || line.is_border && !features.is_empty();
        let last = features.last_mut().filter(|_| is_open);
        let is_spell_list = last
            .as_ref()
            .is_some_and(|last| last.name.contains("pellcasting") && last.text.contains(':'));
        let may_begin = is_after_gap
            || line.bold.is_some()
            || is_spell_list
            || last.as_ref().is_none_or(|last| last.text.ends_with(['.', ')', ':', '!', '"', '”']));
        match (section(line), split_feature(line).filter(|_| may_begin), last) {
            (Some(section), ..) => (current, is_open) = (section, false),
            _ if is_end => break,
            _ if line.text.is_empty() => {}
            (_, Some((name, text)), _) if !text.is_empty() || !is_spell_list => {
                features.push(Feature::new(current, name, text));
                is_open = true;
            }
            (.., Some(last)) => last.text += &format!(" {}", line.text),
            (.., None) => {
                let name =
                    if current == Section::LegendaryActions { "Uses" } else { current.heading() };
                features.push(Feature::new(current, name, &line.text));
                is_open = true;
            }
        }
        is_after_gap = line.text.is_empty();
    }
    Ok(features)
}

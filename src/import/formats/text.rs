//! Stat blocks as text: a paste from a PDF or a page, or Markdown.

use anyhow::{Context, Result, ensure};

use super::markup::{Line, lines, unbroken};
use super::values::{begin, challenge};
use super::{LARGEST_RECORD, MOST_CREATURES, Record, TOO_LARGE, strangers};
use crate::import::grammar::words::{Roll, capitalised, odd_average, plain, stems};
use crate::import::stat_block::{ABILITIES, Feature, Section, StatBlock, ability};

const SIZES: [&str; 6] = ["tiny", "small", "medium", "large", "huge", "gargantuan"];
const SMALL_WORDS: [&str; 14] =
    ["a", "an", "and", "the", "of", "or", "to", "in", "on", "with", "from", "for", "by", "into"];
const LONGEST_NAME: usize = 7;
/// Hit points follow the armor class within so many lines.
const NEAR: usize = 4;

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
    Idle,
}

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
    ("senses", Label::Remark("Senses")), ("languages", Label::Remark("Languages")), ("proficiency", Label::Idle),
];

/// With what follows it. A wrapped line may begin with such a word too, but not with a capital.
fn label(line: &Line) -> Option<(Label, &str)> {
    let text = Some(&line.text).filter(|text| text.starts_with(char::is_uppercase))?;
    LABELS.iter().find_map(|(word, label)| {
        let rest = text
            .get(..word.len())
            .filter(|it| it.eq_ignore_ascii_case(word))
            .map(|_| &text[word.len()..])?;
        let rest = (!rest.starts_with(char::is_alphabetic)).then_some(rest)?;
        Some((
            *label,
            if *label == Label::Scores { text } else { rest.trim_start_matches([':', '.', ' ']) },
        ))
    })
}

fn section(line: &Line) -> Option<Section> {
    let heading = Some(line.text.trim_end_matches([':', '.']))
        .filter(|it| it.len() < 30 && !it.starts_with(char::is_lowercase))?;
    let heading = heading.replace(' ', "");
    Section::ALL.into_iter().find(|it| it.heading().replace(' ', "").eq_ignore_ascii_case(&heading))
}

fn is_of_a_size(line: &Line) -> bool {
    line.text.len() < 100
        && line.text.split(' ').next().is_some_and(|word| SIZES.contains(&&*word.to_lowercase()))
}

/// The place of each block's first line, which is its name, and of its armor class.
fn starts(lines: &[Line]) -> Vec<(usize, usize)> {
    let written: Vec<_> = (0..lines.len()).filter(|at| !lines[*at].text.is_empty()).collect();
    let has = |at: &usize, wanted| label(&lines[*at]).is_some_and(|it| it.0 == wanted);
    let (mut starts, mut taken) = (Vec::new(), 0);
    for (place, at) in written.iter().enumerate().filter(|it| has(it.1, Label::Armor)) {
        let is_a_block = written[place..].iter().take(NEAR + 1).any(|at| has(at, Label::Health))
            || lines[*at].text.contains(" HP ")
            || written[..place].last().is_some_and(|at| is_of_a_size(&lines[*at]));
        if is_a_block && place >= taken {
            // Its name stands over its size, or else over its armor class.
            let above = (taken..place).rev().take(3);
            let size = above.clone().find(|it| *it > taken && is_of_a_size(&lines[written[*it]]));
            starts.push((written[size.unwrap_or(place).saturating_sub(1).max(taken)], *at));
            taken = place + 1;
        }
    }
    starts
}

pub fn read(text: &str) -> Vec<Record> {
    let lines = unbroken(lines(text));
    let starts = starts(&lines);
    let ends = starts.iter().skip(1).map(|next| next.0).chain([lines.len()]);
    let record = |(&(first, armor), end): (&(usize, usize), usize)| {
        let name = if first < armor { name_of(&lines[first].text) } else { String::new() };
        let kind = lines[first..armor].iter().skip(1).find(|line| is_of_a_size(line));
        let kind =
            kind.and_then(|line| line.text.rsplit_once(',').map(|it| it.0).or(Some(&line.text)));
        let block = block(&name, kind.unwrap_or_default(), &lines[armor..end]);
        Record::at(format!("line {}", lines[first].number), &name, block)
    };
    starts.iter().zip(ends).take(MOST_CREATURES + 1).map(record).collect()
}

/// Books set names in capitals.
fn name_of(line: &str) -> String {
    let name = line.trim_start_matches("title:").trim();
    match name.contains(char::is_lowercase) {
        true => name.into(),
        false => name.to_lowercase().split(' ').map(capitalised).collect::<Vec<_>>().join(" "),
    }
}

/// "Fire Breath (Recharge 5–6). The dragon…" as its name and its text. In a paste nothing but its
/// capitals marks a name.
fn entry(line: &Line) -> Option<(&str, &str)> {
    let text = &line.text;
    if let Some(bold) = line.bold.as_ref().filter(|it| !it.ends_with(':') && text.starts_with(*it))
    {
        let rest = text[bold.len()..].trim_start_matches(['.', ' ']);
        return (!rest.starts_with(':') && !bold.is_empty())
            .then(|| (bold.trim_end_matches('.'), rest));
    }
    let is_outside =
        |at: &usize| text[..*at].matches('(').count() == text[..*at].matches(')').count();
    let end = text.match_indices(['.', '!', '?']).map(|it| it.0).take(3).find(is_outside)?;
    let (name, rest) = (&text[..end], text[end + 1..].trim_start());
    let words: Vec<_> = name.split('(').next()?.split_whitespace().collect();
    let is_titled =
        words.iter().all(|word| word.starts_with(char::is_uppercase) || SMALL_WORDS.contains(word));
    let is_a_name = is_titled
        && (1..=LONGEST_NAME).contains(&words.len())
        && name.starts_with(char::is_uppercase);
    (is_a_name && !words.iter().any(|word| word.ends_with(':'))).then_some((name, rest))
}

/// The labelled lines, each with those that it wraps onto, and how many lines they take.
fn header(lines: &[Line]) -> (Vec<(Label, String)>, usize) {
    let mut header = Vec::<(Label, String)>::new();
    for (at, line) in lines.iter().enumerate().filter(|it| !it.1.text.is_empty()) {
        let is_past_the_challenge =
            header.iter().any(|it| it.0 == Label::Challenge && !it.1.is_empty());
        let is_a_feature = entry(line).is_some_and(|(name, text)| {
            let is_a_sentence =
                line.text[name.len()..].starts_with('.') && text.split(' ').count() > 2;
            is_a_sentence || is_past_the_challenge && label(line).is_none()
        });
        let is_new = |label| label == Label::Idle || header.iter().all(|it| it.0 != label);
        match (label(line).filter(|it| is_new(it.0)), header.last_mut()) {
            _ if is_a_feature || section(line).is_some() => return (header, at),
            (Some((label, rest)), _) => header.push((label, rest.into())),
            (None, Some((_, rest))) => {
                rest.extend([if rest.is_empty() { "" } else { " " }, &line.text])
            }
            (None, None) => {}
        }
    }
    (header, lines.len())
}

/// The numbers of a text, each with whether it has a sign.
fn numbers(text: &str) -> Vec<(i32, bool)> {
    let words = stems(text);
    let before = std::iter::once("").chain(words.iter().map(String::as_str));
    let number = |(before, word): (&str, &String)| {
        let number: i32 = word.parse().ok().filter(|_| word.len() <= 6)?;
        Some((
            if before == "minus" { -number } else { number },
            ["plus", "minus"].contains(&before),
        ))
    };
    before.zip(&words).filter_map(number).collect()
}

/// Six scores, perhaps each with its modifier, or with that and its save; or only the modifiers.
fn read_scores(text: &str, block: &mut StatBlock) -> Result<()> {
    // Where each name stands beside its figures, the last of a name that is there twice stands.
    let (mut order, mut groups) = (Vec::new(), Vec::<String>::new());
    for word in text.split(' ') {
        let name = word.trim_end_matches(|c: char| !c.is_alphabetic());
        match ability(name).filter(|_| name.len() == 3) {
            Some(at) if order.last() == Some(&at) => {
                groups.last_mut().into_iter().for_each(String::clear)
            }
            Some(at) => {
                order.push(at);
                groups.push(word[name.len()..].into());
            }
            None => groups.last_mut().into_iter().for_each(|group| group.extend([" ", word])),
        }
    }
    let numbers = match groups.iter().all(|group| numbers(group).len() >= 3) {
        true => groups.iter().flat_map(|group| numbers(group).into_iter().take(3)).collect(),
        false => numbers(&groups.join(" ")),
    };
    ensure!(
        order.len() == 6 && [6, 12, 18].contains(&numbers.len()),
        "its six scores cannot be told apart; write them like STR 10 (+0) DEX 14 (+2)"
    );
    for (at, figures) in order.into_iter().zip(numbers.chunks(numbers.len() / 6)) {
        let (first, is_a_modifier) = figures[0];
        block.scores[at] = Some(if is_a_modifier { 10 + 2 * first } else { first });
        block.saves.extend(figures.get(2).map(|save| (ABILITIES[at].into(), save.0)));
    }
    Ok(())
}

/// A PDF may set a space within the number that a text begins with, which has at most so many digits.
fn in_one_piece(text: &str, most_digits: usize) -> String {
    let length = text.find(|c: char| !c.is_ascii_digit() && c != ' ').unwrap_or(text.len());
    let (digits, rest) = (text[..length].replace(' ', ""), &text[length..]);
    let is_whole = rest.is_empty() || text[..length].ends_with(' ') || rest.starts_with('(');
    if is_whole && digits.len() <= most_digits { format!("{digits} {rest}") } else { text.into() }
}

/// Dice alone stand for their average. The note is for a figure that its dice could not give.
fn read_health(text: &str) -> (String, Option<String>) {
    let text = in_one_piece(text, 3);
    let is_bare = text.split([' ', '(', '+']).next().is_some_and(|first| first.contains('d'));
    match stems(&text).first().and_then(|first| Roll::of(first)) {
        Some(dice) if is_bare => (dice.mean.floor().to_string(), None),
        _ => {
            let doubt =
                odd_average(&text).map(|odd| format!("Its hit points: {odd}; the figure is used."));
            (text, doubt)
        }
    }
}

/// Those under a label that we do not know have run on into the line before.
fn stray_defenses(header: &[(Label, String)]) -> impl Iterator<Item = String> {
    let is_of_others = |label: &Label| {
        matches!(
            label,
            Label::Remark(_) | Label::Scores | Label::Saves | Label::Health | Label::Challenge
        )
    };
    let tells_of_one = |text: &&String| {
        ["Immun", "Resist", "Vulnerab", "Weakness"].iter().any(|word| text.contains(word))
    };
    let others = header.iter().filter(move |it| is_of_others(&it.0)).map(|it| &it.1);
    others.filter(tells_of_one).map(|text| format!("Defenses: {text}"))
}

fn block(name: &str, kind: &str, lines: &[Line]) -> Result<StatBlock> {
    let (header, taken) = header(lines);
    let whole = header.iter().map(|it| it.1.as_str()).collect::<Vec<_>>().join(" ");
    strangers::refuse_another_game(&whole)?;
    ensure!(
        !name.is_empty(),
        "it has no name; write one on the line before its size or its armor class"
    );
    let line = |wanted| header.iter().find(|it| it.0 == wanted).map(|it| it.1.as_str());
    // The newer books put several on one line.
    let within =
        |word: &str| plain(line(Label::Armor)?).split_once(word).map(|it| it.1.trim().to_owned());
    let health =
        line(Label::Health).map(String::from).or(within("hp")).unwrap_or_default().replace(',', "");
    let (health, doubt) = read_health(&health);
    let initiative = line(Label::Initiative).map(String::from).or(within("initiative"));
    let immunities = line(Label::Immunities).unwrap_or_default();
    let mut block = StatBlock {
        kind: kind.into(),
        challenge: line(Label::Challenge).and_then(challenge),
        initiative: initiative.and_then(|it| numbers(&it).first().filter(|it| it.1).map(|it| it.0)),
        defenses: [line(Label::Resistances), Some(immunities), line(Label::Vulnerabilities)]
            .map(|it| it.unwrap_or_default().into()),
        condition_immunities: line(Label::ConditionImmunities).unwrap_or_default().into(),
        features: features(&lines[taken..])?,
        ..begin(
            &name.into(),
            &health.into(),
            &line(Label::Armor).map(|it| in_one_piece(it, 2)).into(),
        )?
    };
    for save in line(Label::Saves).unwrap_or_default().split([',', ';']) {
        let name = save.trim().split([' ', '+', '-']).next().unwrap_or_default();
        block.saves.extend(numbers(save).first().map(|bonus| (name.into(), bonus.0)));
    }
    read_scores(
        line(Label::Scores)
            .context("its scores are missing; write them like STR 10 (+0) DEX 14 (+2)")?,
        &mut block,
    )?;
    let remark = |(label, text): &(Label, String)| {
        if let Label::Remark(label) = label { Some((*label, text.clone())) } else { None }
    };
    block.notes.extend(doubt.into_iter().chain(stray_defenses(&header)));
    block.remarks = header.iter().filter_map(remark).collect();
    Ok(block)
}

/// They end at a heading that is no section's. A name can only follow the end of a sentence.
fn features(lines: &[Line]) -> Result<Vec<Feature>> {
    let (mut features, mut within, mut size) = (Vec::<Feature>::new(), Section::Traits, 0);
    let (mut is_after_a_gap, mut is_open) = (true, false);
    for line in lines {
        size += line.text.len();
        ensure!(size <= LARGEST_RECORD, TOO_LARGE);
        let is_the_end = line.is_a_heading || line.is_a_border && !features.is_empty();
        let last = features.last_mut().filter(|_| is_open);
        let is_of_spells = last
            .as_ref()
            .is_some_and(|it| it.name.contains("pellcasting") && it.text.contains(':'));
        let may_begin = is_after_a_gap
            || line.bold.is_some()
            || is_of_spells
            || last.as_ref().is_none_or(|it| it.text.ends_with(['.', ')', ':', '!', '"', '”']));
        match (section(line), entry(line).filter(|_| may_begin), last) {
            (Some(section), ..) => (within, is_open) = (section, false),
            _ if is_the_end => break,
            _ if line.text.is_empty() => {}
            (_, Some((name, text)), _) if !text.is_empty() || !is_of_spells => {
                features.push(Feature::new(within, name, text));
                is_open = true;
            }
            (.., Some(last)) => last.text += &format!(" {}", line.text),
            (.., None) => {
                let name =
                    if within == Section::LegendaryActions { "Uses" } else { within.heading() };
                features.push(Feature::new(within, name, &line.text));
                is_open = true;
            }
        }
        is_after_a_gap = line.text.is_empty();
    }
    Ok(features)
}

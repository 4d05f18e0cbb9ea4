//! Reads what an action does from its text. One reader serves every format, because their
//! structured fields are often wrong and their prose is the rule.

use winnow::ascii::{digit1, space0, space1};
use winnow::combinator::{alt, delimited, opt, preceded, terminated};
use winnow::error::EmptyError;
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use crate::battle::tables::Until;

pub const ABILITIES: [&str; 6] =
    ["strength", "dexterity", "constitution", "intelligence", "wisdom", "charisma"];
pub const NUMBERS: [&str; 10] =
    ["one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];
/// The conditions that the engine has an effect for.
pub const CONDITIONS: [&str; 5] = ["poisoned", "frightened", "blinded", "stunned", "paralyzed"];
/// What a failed save may also do, which we do not model.
const BEYOND_US: [&str; 12] = [
    "prone",
    "push",
    "pull",
    "flung",
    "grappl",
    "restrain",
    "unconscious",
    "curse",
    "disease",
    "maximum",
    "deafen",
    "can't",
];
/// What an action may need first, which never comes about here.
const PRECONDITIONS: [&str; 7] =
    ["grappl", "charmed", "swallow", "engulf", "willing", "sleeping", "wall "];
/// Half of what a formula may hold, because a swarm's has two amounts in it.
const MOST_DICE: i32 = crate::dice::MOST_DICE as i32 / 2;

#[derive(Clone, Debug, PartialEq)]
pub struct Dose {
    pub formula: String,
    pub kind: Option<String>,
    pub mean: f64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition {
    pub name: &'static str,
    pub turns: Option<u32>,
    pub until: Option<Until>,
    pub save_ends: bool,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SavingThrow {
    pub ability: usize,
    pub dc: i32,
    pub half: bool,
    pub damage: Vec<Dose>,
    pub condition: Option<Condition>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reading {
    pub to_hit: Option<i32>,
    pub is_melee: bool,
    /// It is only for a target that is prone, grappled or the like.
    pub needs_opening: bool,
    pub damage: Vec<Dose>,
    pub save: Option<SavingThrow>,
    pub heal: Option<Dose>,
    pub targets: u32,
    /// The text says more than was read.
    pub is_partial: bool,
}

type Cut<T> = Result<T, EmptyError>;

/// Marks that are a minus where one belongs, and something else elsewhere.
const LONG_DASHES: [char; 3] = ['\u{2014}', '\u{2015}', '\u{fe58}'];
const SOFT_HYPHEN: char = '\u{ad}';

/// A long dash is a minus in "1d6 — 1" and "Attack: —1", and a colon in "Hit—7".
fn with_plain_dashes(text: &str) -> String {
    let (text, mut plain) = (text.replace("--", "\u{2014}"), String::new());
    for (at, c) in text.char_indices() {
        let is_minus = || {
            let after = &text[at + c.len_utf8()..];
            let begins_a_number = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
            match plain.trim_end().chars().next_back() {
                Some('0'..='9') => begins_a_number(after.trim_start()),
                None | Some(':' | '+') => begins_a_number(after),
                Some(_) => false,
            }
        };
        match c {
            '\u{2010}'..='\u{2013}' | '\u{2212}' | '\u{2043}' | '˗' | '﹣' | '－' | '➖' => {
                plain.push('-')
            }
            _ if c != SOFT_HYPHEN && !LONG_DASHES.contains(&c) => plain.push(c),
            _ if is_minus() => plain.push('-'),
            SOFT_HYPHEN => {}
            _ => plain.push_str(": "),
        }
    }
    plain
}

/// In lower case, with plain dashes and spaces, no markup, and no full stop but at a sentence's end.
pub fn plain(text: &str) -> String {
    let unmarked = text.replace(['*', '_'], "").replace('’', "'").replace('＋', "+");
    let spaced = unmarked.split_whitespace().collect::<Vec<_>>().join(" ");
    let lower = with_plain_dashes(&spaced).to_lowercase().replace("+ -", "-").replace("+-", "-");
    lower
        .split_whitespace()
        .collect::<Vec<_>>()
        .join(" ")
        .replace("ft. hit", "ft, hit")
        .replace("ft.", "ft")
}

/// The first place, at the start of a word, where the parser fits: what is before it, it, and what is after.
fn find<'a, T>(
    text: &'a str,
    mut parser: impl Parser<&'a str, T, EmptyError>,
) -> Option<(&'a str, T, &'a str)> {
    let starts = std::iter::once(0).chain(text.match_indices([' ', ':']).map(|(at, _)| at + 1));
    starts.into_iter().find_map(|at| {
        let mut rest = &text[at..];
        parser.parse_next(&mut rest).ok().map(|found| (&text[..at], found, rest))
    })
}

fn number(input: &mut &str) -> Cut<i32> {
    digit1.verify(|digits: &str| digits.len() <= 6).parse_to().parse_next(input)
}

fn signed(input: &mut &str) -> Cut<i32> {
    (one_of(['+', '-']), space0, number)
        .map(|(sign, _, number)| if sign == '-' { -number } else { number })
        .parse_next(input)
}

fn dice(input: &mut &str) -> Cut<Dose> {
    let thrown = (opt(number), 'd', number)
        .verify(|(count, _, sides)| count.unwrap_or(1) <= MOST_DICE && *sides > 0);
    let ((count, _, sides), bonus) = (thrown, opt(preceded(space0, signed))).parse_next(input)?;
    let count = count.unwrap_or(1);
    let formula =
        format!("{count}d{sides}{}", bonus.map(|bonus| format!("{bonus:+}")).unwrap_or_default());
    Ok(Dose {
        formula,
        kind: None,
        mean: f64::from(count) * f64::from(sides + 1) / 2.0 + f64::from(bonus.unwrap_or(0)),
    })
}

/// `7 (1d8 + 3)`, `1d8 + 3` or `7`.
fn amount(input: &mut &str) -> Cut<Dose> {
    let flat =
        number.map(|number| Dose { formula: number.to_string(), kind: None, mean: number.into() });
    alt((delimited((opt(number), space0, '(', space0), dice, (space0, ')')), dice, flat))
        .parse_next(input)
}

fn damage(input: &mut &str) -> Cut<Dose> {
    let word = || take_while(1..=40, char::is_alphabetic).verify(|word: &str| word != "damage");
    let kind = terminated(word(), (space1, opt(("or ", word(), space1))));
    let (dose, _, kind, _) = (amount, space0, opt(kind), "damage").parse_next(input)?;
    Ok(Dose { kind: kind.map(String::from), ..dose })
}

/// The sentence that `text` begins in, and the others.
fn sentence(text: &str) -> (&str, &str) {
    text.split_once(". ").unwrap_or((text.trim_end_matches('.'), ""))
}

fn has_any(text: &str, words: &[&str]) -> bool {
    words.iter().any(|word| text.contains(word))
}

/// "If it has nobody grappled" always holds, and so is none.
fn has_precondition(text: &str) -> bool {
    text.split([',', '.']).any(|clause| {
        has_any(clause, &PRECONDITIONS) && !has_any(clause, &["has no", "isn't", "is not"])
    })
}

fn says_more(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

/// "7 (1d8 + 3) piercing damage, or ... with two hands, plus 3 (1d6) fire damage". Returns what is left of
/// the text, and notes whether an alternative was passed over.
fn doses<'a>(text: &'a str, is_partial: &mut bool) -> (Vec<Dose>, &'a str) {
    let mut rest = text.trim_start();
    let Ok(first) = damage(&mut rest) else { return (Vec::new(), text) };
    let mut doses = vec![first];
    if let Some((between, weaker, after)) = find(sentence(rest).0, preceded("or ", damage))
        && !says_more(between)
        && has_any(after, &["half of its hit points or fewer", "is bloodied"])
    {
        doses[0].formula =
            format!("if(health * 2 > max_health, {}, {})", doses[0].formula, weaker.formula);
        rest = &rest
            [sentence(rest).0.len() - after.find(['.', ',']).map_or(0, |at| after.len() - at)..];
    }
    while doses.len() < 8
        && let clause = sentence(rest).0
        && let Some((between, dose, after)) = find(clause, preceded(alt(("plus ", "and ")), damage))
        && !has_any(between, &["saving throw", "target"])
        && !after.starts_with(" if ")
    {
        *is_partial |= says_more(between);
        doses.push(dose);
        rest = &rest[clause.len() - after.len()..];
    }
    (doses, rest)
}

fn ability(input: &mut &str) -> Cut<usize> {
    let word = take_while(3.., char::is_alphabetic).parse_next(input)?;
    ABILITIES.iter().position(|ability| ability.starts_with(word)).ok_or(EmptyError)
}

/// "dc 13 dexterity saving throw", or in the 2024 wording "dexterity saving throw: dc 13".
fn difficulty(input: &mut &str) -> Cut<(i32, usize)> {
    let older = ("dc", space0, number, space1, ability, opt((" or ", ability)), " sav")
        .map(|(_, _, dc, _, ability, _, _)| (dc, ability));
    let newer =
        (ability, " saving throw: dc", space0, number).map(|(ability, _, _, dc)| (dc, ability));
    alt((older, newer)).parse_next(input)
}

/// What follows the difficulty. `None` if a failure does nothing that we model.
fn saving_throw(
    (dc, ability): (i32, usize),
    text: &str,
    is_partial: &mut bool,
) -> Option<SavingThrow> {
    let (own, mut rest) = sentence(text);
    let mut failure = own;
    if ["failure", "on a fail", "a creature takes", "a target takes"]
        .iter()
        .any(|opening| rest.starts_with(opening))
    {
        (failure, rest) = sentence(rest);
    }
    let lead = alt(("taking ", "takes ", "take ", "failure: "));
    let damage = find(failure, (lead, winnow::combinator::peek(damage)))
        .map(|(_, _, from)| doses(from, is_partial));
    let is_later = |after: &str| {
        has_any(after, &["at the start of", "for every", "for each"])
            || own.contains("at the start of")
    };
    let damage =
        damage.filter(|(_, after)| !is_later(after)).map(|(doses, _)| doses).unwrap_or_default();
    let condition = CONDITIONS.iter().find(|name| failure.contains(**name)).map(|name| Condition {
        name,
        turns: failure.contains("1 minute").then_some(10),
        until: [
            ("start of its next", Until::BearerTurnStart),
            ("end of its next", Until::BearerTurnEnd),
            ("until the start of", Until::SourceTurnStart),
            ("until the end of", Until::SourceTurnEnd),
        ]
        .into_iter()
        .find_map(|(words, until)| {
            (failure.contains(words) && !failure.contains("1 minute")).then_some(until)
        }),
        save_ends: has_any(text, &["repeat the saving throw", "repeats the save"]),
    });
    // A stun with no end that we can read would be for good, which is worse than none.
    let condition = condition.filter(|it| {
        it.turns.is_some() || it.until.is_some() || it.save_ends || it.name == "poisoned"
    });
    let half = has_any(text, &["half as much", "half damage", "takes half", "only half"]);
    let is_read = |sentence: &&str| {
        sentence.contains("half") && sentence.len() < 60
            || sentence.contains("repeat the saving throw at the end")
    };
    *is_partial |=
        has_any(failure, &BEYOND_US) || rest.split(". ").filter(|it| !is_read(it)).any(says_more);
    *is_partial |= condition
        .as_ref()
        .map_or_else(|| has_any(failure, &CONDITIONS), |it| it.name == "paralyzed");
    (!damage.is_empty() || condition.is_some()).then_some(SavingThrow {
        ability,
        dc,
        half,
        damage,
        condition,
    })
}

/// How many an area is taken to catch, or how many bolts there are.
fn caught(text: &str) -> u32 {
    if let Some((bolts, _)) = text.split_once("each of which") {
        let count = |word| (1..).zip(NUMBERS).find(|(_, known)| *known == word);
        return bolts.rsplit(' ').find_map(count).map_or(1, |(count, _)| count);
    }
    let Some(each) = text.rfind("each ").or(text.find("creatures")) else { return 1 };
    let size = |text| {
        find(text, terminated(number, (one_of(['-', ' ']), alt(("foot", "feet", "ft")))))
            .map(|found| found.1)
    };
    // A distance before "each creature within 10 feet" is the range, and not the area.
    match size(&text[each..]).or_else(|| size(text)).unwrap_or(0) {
        _ if text.contains(" line") => 2,
        ..=15 => 2,
        16..=30 => 3,
        _ => 4,
    }
}

/// One turn's worth of what a hit deals at the start of each turn.
fn lingering(text: &str) -> Option<Dose> {
    let mut sentences = text.split(". ").filter(|it| it.contains("at the start of each"));
    let (_, dose, _) = sentences.find_map(|it| find(it, preceded("takes ", damage)))?;
    (!text.contains("saving throw")).then_some(dose)
}

pub fn read(text: &str) -> Reading {
    let text = plain(text);
    let to_hit = alt((terminated(signed, (space0, "to hit")), preceded(("roll:", space0), signed)));
    let mut reading = Reading { targets: 1, ..Reading::default() };
    let attack = find(&text, to_hit)
        .filter(|(before, ..)| before.len() < 60 && !before.contains("spell save"));
    if let Some((before, bonus, after)) = attack {
        (reading.to_hit, reading.is_melee) = (Some(bonus), !before.starts_with("ranged"));
        let (aim, hit) = after
            .split_once("hit:")
            .or_else(|| after.split_once(". "))
            .unwrap_or(("", after.trim_start_matches([',', ' '])));
        let (damage, rest) = doses(hit, &mut reading.is_partial);
        reading.damage = damage;
        if reading.damage.is_empty() {
            reading.damage.extend(lingering(hit));
        }
        reading.needs_opening = has_precondition(aim) || aim.contains("prone");
        reading.is_partial |= reading.needs_opening || has_any(aim, &PRECONDITIONS);
        let save = find(rest, difficulty).filter(|(before, ..)| !has_any(before, &PRECONDITIONS));
        reading.save = save.as_ref().and_then(|(_, difficulty, after)| {
            saving_throw(*difficulty, after, &mut reading.is_partial)
        });
        let leads_in = |before: &str| {
            before.trim_start_matches([',', '.', ' ']).contains(". ")
                || has_any(before, &["if ", " or "])
        };
        reading.is_partial |= match (&reading.save, save) {
            (Some(_), Some((before, ..))) => leads_in(before),
            _ => says_more(rest),
        };
    } else if let Some((before, difficulty, after)) = find(&text, difficulty) {
        // The 2024 wording names the targets after the difficulty, and the older one before it.
        let whom = after.strip_prefix(',').map_or("", |after| sentence(after).0);
        let aim = format!("{before} {}", whom.split("failure:").next().unwrap_or_default());
        if !has_precondition(&aim) && !text.starts_with("if ") {
            reading.save = saving_throw(difficulty, after, &mut reading.is_partial);
            reading.targets = caught(&aim);
        }
    } else if let Some((_, heal, after)) = find(&text, delimited("regains ", amount, " hit points"))
    {
        (reading.heal, reading.is_partial) = (Some(heal), says_more(after));
    }
    reading
}

/// The health that a trait gives back each turn, and whether its text says more than that.
pub fn regeneration(text: &str) -> Option<(i32, bool)> {
    let text = plain(text);
    let (_, amount, after) =
        find(&text, delimited("regains ", number, " hit points at the start of"))?;
    Some((amount, says_more(sentence(after).1)))
}

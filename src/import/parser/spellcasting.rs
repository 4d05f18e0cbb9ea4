//! Parses a Spellcasting feature: the caster's numbers, and its lists of spells.

use std::sync::LazyLock;

use crate::import::grammar::names::{Names, Spell, spell};
use crate::import::grammar::weight::Weight;
use crate::import::grammar::words::{Word, plain, words};
use crate::import::grammar::{Phrasebook, Piece};

const MOST_WORDS: usize = 600;

#[derive(Clone, Copy, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Item {
    CasterLevel,
    Ability,
    Dc,
    ToHit,
    AtWill,
    PerDay,
    Slots,
    EndOfList,
    Spell,
    SelfOnly,
    Idle,
}

pub static ITEMS: LazyLock<Phrasebook<Item>> =
    LazyLock::new(|| Phrasebook::of(&[include_str!("../phrases/casting.txt")]));

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Supply {
    AtWill,
    PerDay(i32),
    Slots,
}

#[derive(Clone, Debug)]
pub struct Listed {
    pub spell: Spell,
    pub supply: Supply,
    pub level: Option<i32>,
    pub is_only_for_itself: bool,
    /// Whether it is marked as cast before the fight.
    pub is_ready: bool,
}

impl Listed {
    pub fn new(spell: Spell, supply: Supply, level: Option<i32>) -> Self {
        Self { spell, supply, level, is_only_for_itself: false, is_ready: false }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Casting {
    pub level: Option<i32>,
    /// Such as "wis".
    pub ability: Option<String>,
    pub dc: Option<i32>,
    pub to_hit: Option<i32>,
    /// The number of slots of each level from 1 to 9.
    pub slots: [i32; 9],
    pub spells: Vec<Listed>,
    /// The text in its lists that is no known spell.
    pub unknown: Vec<String>,
}

/// In a list with commas, keeps "mass suggestion" as one unknown name, so that it is not read as
/// the spell Suggestion.
fn with_unknown_names_whole<'a>(
    segments: Vec<Piece<'a, Item>>,
    all: &'a [Word],
    text: &str,
) -> Vec<Piece<'a, Item>> {
    let words = |segment: &Piece<'a, Item>| match segment {
        Piece::Clause(clause) => clause.found.words(),
        Piece::Unread(words) => *words,
    };
    let is_spell = |segment: &Piece<Item>| segment.kind() == Some(Item::Spell);
    let (mut merged, mut index, has_commas) = (Vec::<Piece<Item>>::new(), 0, text.contains(','));
    for segment in segments {
        let (start, end) = (index, index + words(&segment).len());
        index = end;
        let is_unknown = |segment: &Piece<Item>| segment.kind().is_none();
        let joins = |last: &Piece<Item>| {
            let follows_closely =
                has_commas && text[all[start - 1].place.end..all[start].place.start] == *" ";
            let is_in_list = text[..all[start].place.start].contains(':');
            follows_closely
                && is_in_list
                && (is_unknown(last) && is_spell(&segment)
                    || is_spell(last) && is_unknown(&segment))
        };
        match merged.last_mut().filter(|last| joins(last)) {
            Some(last) => *last = Piece::Unread(&all[start - words(last).len()..end]),
            None => merged.push(segment),
        }
    }
    merged
}

impl Casting {
    /// Does not rely on commas, which some books have lost. `None` if the text has no spells or
    /// numbers.
    pub fn of(text: &str, names: &Names) -> Option<Self> {
        let (with_stars, text) = (text.to_lowercase(), plain(&text.replace('\n', ", ")));
        let (mut casting, mut frequency, all) = (Self::default(), None, words(&text));
        let is_precast = text.contains("before combat");
        casting.unknown.extend((all.len() > MOST_WORDS).then(|| "the rest of a long list".into()));
        let segments = ITEMS.split(&all[..all.len().min(MOST_WORDS)], names, |_| true);
        for segment in with_unknown_names_whole(segments, &all, &text) {
            let clause = match segment {
                Piece::Clause(clause) => clause,
                Piece::Unread(run) => {
                    let is_critical = run.iter().any(|word| word.weight == Weight::Grave);
                    let written = &text[run[0].place.start..run[run.len() - 1].place.end];
                    casting
                        .unknown
                        .extend((frequency.is_some() || is_critical).then(|| written.into()));
                    continue;
                }
            };
            let matched = &clause.found;
            match (clause.kind, frequency) {
                (Item::CasterLevel, _) => casting.level = matched.number("n"),
                (Item::Ability, _) => {
                    (casting.ability, frequency) = (matched.stem("ability").map(String::from), None)
                }
                (Item::Dc, _) => casting.dc = casting.dc.or(matched.number("n")),
                (Item::ToHit, _) => casting.to_hit = matched.number("bonus"),
                (Item::AtWill, _) => frequency = Some(Supply::AtWill),
                (Item::PerDay, _) => frequency = matched.number("uses").map(Supply::PerDay),
                (Item::Slots, _) => {
                    let level = matched.all("n").last().filter(|_| matched.all("n").count() > 2);
                    let level = level.map_or(matched.number("level"), |number| number.number("n"));
                    let slots = casting.slots.get_mut(level?.checked_sub(1)? as usize)?;
                    (*slots, frequency) = (matched.number("uses")?, Some(Supply::Slots));
                }
                (Item::EndOfList, _) => frequency = None,
                (Item::Spell, Some(frequency)) => {
                    let named = matched.part("spell")?.words();
                    let written = &text[named[0].place.start..named[named.len() - 1].place.end];
                    casting.spells.push(Listed {
                        is_ready: is_precast && with_stars.contains(&format!("{written}*")),
                        ..Listed::new(spell(named)?, frequency, matched.number("level"))
                    });
                }
                (Item::SelfOnly, _) => casting.spells.last_mut()?.is_only_for_itself = true,
                (Item::Spell | Item::Idle, _) => {}
            }
        }
        let has_numbers = casting.dc.is_some() || casting.ability.is_some();
        (has_numbers || !casting.spells.is_empty()).then_some(casting)
    }
}

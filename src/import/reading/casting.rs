//! Spellcasting: a caster's figures, and its list of spells.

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
    /// It is marked as cast before the fight.
    pub is_ready: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Casting {
    pub level: Option<i32>,
    /// Such as "wis".
    pub ability: Option<String>,
    pub dc: Option<i32>,
    pub to_hit: Option<i32>,
    /// For the levels 1 to 9.
    pub slots: [i32; 9],
    pub spells: Vec<Listed>,
    /// What stands in its lists and is no spell that we know.
    pub unknown: Vec<String>,
}

/// In a list that has its commas, "mass suggestion" is not an unknown word and the spell Suggestion.
fn with_unknown_names_whole<'a>(
    pieces: Vec<Piece<'a, Item>>,
    all: &'a [Word],
    text: &str,
) -> Vec<Piece<'a, Item>> {
    let words = |piece: &Piece<'a, Item>| match piece {
        Piece::Clause(clause) => clause.found.words(),
        Piece::Unread(words) => *words,
    };
    let is_a_spell =
        |piece: &Piece<Item>| matches!(piece, Piece::Clause(it) if it.kind == Item::Spell);
    let (mut whole, mut at, has_commas) = (Vec::<Piece<Item>>::new(), 0, text.contains(','));
    for piece in pieces {
        let (start, end) = (at, at + words(&piece).len());
        at = end;
        let is_unknown = |piece: &Piece<Item>| matches!(piece, Piece::Unread(_));
        let joins = |last: &Piece<Item>| {
            let follows_closely =
                has_commas && text[all[start - 1].place.end..all[start].place.start] == *" ";
            let is_in_a_list = text[..all[start].place.start].contains(':');
            follows_closely
                && is_in_a_list
                && (is_unknown(last) && is_a_spell(&piece)
                    || is_a_spell(last) && is_unknown(&piece))
        };
        match whole.last_mut().filter(|last| joins(last)) {
            Some(last) => *last = Piece::Unread(&all[start - words(last).len()..end]),
            None => whole.push(piece),
        }
    }
    whole
}

impl Casting {
    /// Lists are read without their commas, which some books have lost. `None` if there is no list.
    pub fn of(text: &str, names: &Names) -> Option<Self> {
        let (marked, text) = (text.to_lowercase(), plain(&text.replace('\n', ", ")));
        let (mut casting, mut supply, all) = (Self::default(), None, words(&text));
        let is_precast = text.contains("before combat");
        casting.unknown.extend((all.len() > MOST_WORDS).then(|| "the rest of a long list".into()));
        let pieces = ITEMS.split(&all[..all.len().min(MOST_WORDS)], names, |_| true);
        for piece in with_unknown_names_whole(pieces, &all, &text) {
            let clause = match piece {
                Piece::Clause(clause) => clause,
                Piece::Unread(run) => {
                    let is_grave = run.iter().any(|it| it.weight == Weight::Grave);
                    let written = &text[run[0].place.start..run[run.len() - 1].place.end];
                    casting.unknown.extend((supply.is_some() || is_grave).then(|| written.into()));
                    continue;
                }
            };
            let found = &clause.found;
            match (clause.kind, supply) {
                (Item::CasterLevel, _) => casting.level = found.number("n"),
                (Item::Ability, _) => {
                    (casting.ability, supply) = (found.stem("ability").map(String::from), None)
                }
                (Item::Dc, _) => casting.dc = casting.dc.or(found.number("n")),
                (Item::ToHit, _) => casting.to_hit = found.number("bonus"),
                (Item::AtWill, _) => supply = Some(Supply::AtWill),
                (Item::PerDay, _) => supply = found.number("uses").map(Supply::PerDay),
                (Item::Slots, _) => {
                    let level = found.all("n").last().filter(|_| found.all("n").count() > 2);
                    let level = level.map_or(found.number("level"), |it| it.number("n"));
                    let slots = casting.slots.get_mut(level?.checked_sub(1)? as usize)?;
                    (*slots, supply) = (found.number("uses")?, Some(Supply::Slots));
                }
                (Item::EndOfList, _) => supply = None,
                (Item::Spell, Some(supply)) => {
                    let named = found.part("spell")?.words();
                    let written = &text[named[0].place.start..named[named.len() - 1].place.end];
                    casting.spells.push(Listed {
                        spell: spell(named)?,
                        supply,
                        level: found.number("level"),
                        is_only_for_itself: false,
                        is_ready: is_precast && marked.contains(&format!("{written}*")),
                    });
                }
                (Item::SelfOnly, _) => casting.spells.last_mut()?.is_only_for_itself = true,
                (Item::Spell | Item::Idle, _) => {}
            }
        }
        let has_figures = casting.dc.is_some() || casting.ability.is_some();
        (has_figures || !casting.spells.is_empty()).then_some(casting)
    }
}

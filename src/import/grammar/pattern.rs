//! The notation of a phrase, and fitting one to words. `phrases/parts.txt` explains the notation.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use strum::VariantArray;

use super::names::Names;
use super::weight::Weight;
use super::words::{Roll, Word, number, stems};

/// The most words that `...` passes over.
const LONGEST_GAP: usize = 14;
const LONGEST_NAME: usize = 6;

/// Words that no list can hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Slot {
    #[strum(serialize = "n")]
    Number,
    /// Dice, or a number.
    Dice,
    /// Any one plain word.
    Word,
    /// The creature's own.
    Name,
    Action,
    Spell,
}

#[derive(Debug)]
pub enum Pattern {
    Word(String),
    Slot(Slot),
    /// What it fits is kept under this name.
    Part(&'static str, Arc<Pattern>),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    /// Any number of times, or none.
    Repeat(Box<Pattern>),
    /// Plain words, or none.
    Gap,
    Anything,
    Start,
    End,
}

pub type Parts = HashMap<&'static str, Arc<Pattern>>;

/// What a pattern may begin with.
#[derive(PartialEq, Eq, Hash, Clone, Debug)]
pub enum Opening {
    Word(String),
    Slot(Slot),
    /// Only the start of a sentence.
    Start,
    Any,
}

impl Pattern {
    pub fn read(mut text: &'static str, parts: &Parts) -> Result<Self, String> {
        let pattern = Self::choice(&mut text, parts)?;
        if text.is_empty() { Ok(pattern) } else { Err(format!("stray {text}")) }
    }

    fn choice(text: &mut &'static str, parts: &Parts) -> Result<Self, String> {
        let mut choices = vec![Self::sequence(text, parts)?];
        while let Some(rest) = text.strip_prefix('|') {
            *text = rest;
            choices.push(Self::sequence(text, parts)?);
        }
        Ok(if choices.len() == 1 { choices.remove(0) } else { Self::Choice(choices) })
    }

    fn sequence(text: &mut &'static str, parts: &Parts) -> Result<Self, String> {
        let mut items = Vec::new();
        loop {
            let marks = ['(', ')', '[', ']', '{', '}', '<', '|', '^', '$', '.', '*'];
            let (words, rest) = text.split_at(text.find(marks).unwrap_or(text.len()));
            items.extend(stems(words).into_iter().map(Self::Word));
            *text = rest;
            if text.is_empty() || text.starts_with([')', ']', '}', '|']) {
                return Ok(if items.len() == 1 { items.remove(0) } else { Self::Sequence(items) });
            }
            items.push(Self::marked(text, parts)?);
        }
    }

    fn marked(text: &mut &'static str, parts: &Parts) -> Result<Self, String> {
        let (mark, rest) = text.split_at(if text.starts_with(['.', '*']) { 3 } else { 1 });
        *text = rest;
        let mut until = |end: char| {
            let inner = Self::choice(text, parts)?;
            *text = text.strip_prefix(end).ok_or(format!("no {end}"))?;
            Ok::<_, String>(inner)
        };
        Ok(match mark {
            "(" => until(')')?,
            "[" => Self::Choice(vec![until(']')?, Self::Sequence(Vec::new())]),
            "{" => Self::Repeat(until('}')?.into()),
            "..." => Self::Gap,
            "***" => Self::Anything,
            "^" => Self::Start,
            "$" => Self::End,
            _ => {
                let (name, rest) = text.split_once('>').ok_or("no >")?;
                *text = rest;
                let slot = || name.parse().ok().map(|slot| Arc::new(Self::Slot(slot)));
                Self::Part(
                    name,
                    parts.get(name).cloned().or_else(slot).ok_or(format!("no {name}"))?,
                )
            }
        })
    }

    /// Adds its openings, and returns whether it may fit no word at all.
    pub fn openings(&self, all: &mut Vec<Opening>) -> bool {
        match self {
            Self::Word(word) => all.push(Opening::Word(word.clone())),
            Self::Slot(slot) => all.push(Opening::Slot(*slot)),
            Self::Start => all.push(Opening::Start),
            Self::Gap | Self::Anything => all.push(Opening::Any),
            Self::Part(_, inner) => return inner.openings(all),
            Self::Sequence(items) => return items.iter().all(|item| item.openings(all)),
            Self::Choice(choices) => {
                return choices.iter().filter(|choice| choice.openings(all)).count() > 0;
            }
            Self::Repeat(inner) => {
                inner.openings(all);
                return true;
            }
            Self::End => return true,
        }
        false
    }

    /// The signs of the words that it cannot do without.
    pub fn signs(&self) -> Signs {
        match self {
            Self::Word(word) => sign(word),
            Self::Part(_, inner) => inner.signs(),
            Self::Sequence(items) => items.iter().fold(0, |all, item| all | item.signs()),
            Self::Choice(choices) => {
                choices.iter().fold(Signs::MAX, |all, choice| all & choice.signs())
            }
            _ => 0,
        }
    }
}

/// A bit for each word. Most phrases are ruled out by a bit that the rest of a sentence lacks.
pub type Signs = u128;

pub fn sign(word: &str) -> Signs {
    1 << (word.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into())) % 127)
}

/// A part that was fitted, and the one before it.
struct Kept {
    name: &'static str,
    words: Range<usize>,
    before: Option<usize>,
}

/// One way of having come so far.
#[derive(Clone, Copy)]
struct Way {
    at: usize,
    last_kept: Option<usize>,
}

type Ways = SmallVec<[Way; 4]>;
pub type Fitted = Vec<(&'static str, Range<usize>)>;

/// Of two ways that end alike the first is kept, so the work never multiplies.
fn add(ways: &mut Ways, way: Way) {
    if !ways.iter().any(|other| other.at == way.at) {
        ways.push(way);
    }
}

pub struct Fitter<'a> {
    words: &'a [Word],
    /// For each word, and for the end.
    slots: Vec<Fillings>,
    kept: Vec<Kept>,
}

impl<'a> Fitter<'a> {
    pub fn new(words: &'a [Word], names: &'a Names) -> Self {
        let slots = (0..=words.len()).map(|at| Fillings::of(&words[at..], names)).collect();
        Self { words, slots, kept: Vec::new() }
    }

    /// The slots that can be filled from this word on.
    pub fn slots_at(&self, at: usize) -> impl Iterator<Item = Slot> {
        Slot::VARIANTS.iter().copied().filter(move |slot| self.slots[at].0[*slot as usize] != 0)
    }

    /// The longest fit from this word, if it ends past `beyond`: its end, and its parts in order.
    pub fn fit(&mut self, pattern: &Pattern, at: usize, beyond: usize) -> Option<(usize, Fitted)> {
        self.kept.clear();
        let mut ends = Ways::new();
        self.follow(pattern, Way { at, last_kept: None }, &mut ends);
        let longest = ends.into_iter().filter(|end| end.at > beyond).max_by_key(|end| end.at)?;
        let places = std::iter::successors(longest.last_kept, |at| self.kept[*at].before);
        let mut parts: Fitted =
            places.map(|at| (self.kept[at].name, self.kept[at].words.clone())).collect();
        parts.reverse();
        Some((longest.at, parts))
    }

    /// Adds to `ends` each way in which the pattern can go on from `from`.
    fn follow(&mut self, pattern: &Pattern, from: Way, ends: &mut Ways) {
        let rest = &self.words[from.at..];
        let mut take = |count: usize| add(ends, Way { at: from.at + count, ..from });
        match pattern {
            Pattern::Word(word) if rest.first().is_some_and(|it| it.stem == *word) => take(1),
            Pattern::Start if from.at == 0 => take(0),
            Pattern::End if rest.is_empty() => take(0),
            Pattern::Word(_) | Pattern::Start | Pattern::End => {}
            Pattern::Anything => (0..=rest.len()).for_each(take),
            Pattern::Gap => {
                let is_plain = |word: &&Word| word.weight == Weight::Plain;
                (0..=rest.iter().take(LONGEST_GAP).take_while(is_plain).count()).for_each(take)
            }
            Pattern::Slot(slot) => self.slots[from.at].lengths(*slot).for_each(take),
            Pattern::Choice(choices) => choices.iter().for_each(|it| self.follow(it, from, ends)),
            Pattern::Part(name, inner) => {
                for end in self.after(inner, &[from]) {
                    self.kept.push(Kept { name, words: from.at..end.at, before: end.last_kept });
                    add(ends, Way { at: end.at, last_kept: Some(self.kept.len() - 1) });
                }
            }
            Pattern::Sequence(items) => {
                let mut ways: Ways = smallvec![from];
                for item in items {
                    ways = self.after(item, &ways);
                    if ways.is_empty() {
                        return;
                    }
                }
                ways.into_iter().for_each(|way| add(ends, way));
            }
            Pattern::Repeat(inner) => {
                let (mut ways, mut next): (Ways, _) = (smallvec![from], 0);
                while let Some(&way) = ways.get(next) {
                    self.follow(inner, way, &mut ways);
                    next += 1;
                }
                ways.into_iter().for_each(|way| add(ends, way));
            }
        }
    }

    fn after(&mut self, pattern: &Pattern, ways: &[Way]) -> Ways {
        let mut ends = Ways::new();
        ways.iter().for_each(|way| self.follow(pattern, *way, &mut ends));
        ends
    }
}

/// For each slot, a bit for each number of words that would fill it.
#[derive(Clone, Copy)]
struct Fillings([u8; Slot::VARIANTS.len()]);

impl Fillings {
    fn of(words: &[Word], names: &Names) -> Self {
        Self(std::array::from_fn(|at| {
            let slot = Slot::VARIANTS[at];
            let lengths = 1..=words.len().min(slot.longest(words, names));
            lengths
                .filter(|count| slot.holds(&words[..*count], names))
                .map(|count| 1 << count)
                .sum()
        }))
    }

    fn lengths(self, slot: Slot) -> impl Iterator<Item = usize> {
        (1..=LONGEST_NAME).filter(move |count| self.0[slot as usize] >> count & 1 == 1)
    }
}

impl Slot {
    /// The most words that are worth trying.
    fn longest(self, words: &[Word], names: &Names) -> usize {
        let run = |is_of_it: &dyn Fn(&Word) -> bool| {
            words.iter().take(LONGEST_NAME).take_while(|it| is_of_it(it)).count()
        };
        match self {
            Self::Number | Self::Dice | Self::Word => 1,
            Self::Name => run(&|word| names.is_own(std::slice::from_ref(word))),
            Self::Action => run(&|word| names.may_be_of_an_action(word)),
            Self::Spell => {
                LONGEST_NAME * usize::from(words.first().is_some_and(super::names::begins_a_spell))
            }
        }
    }

    fn holds(self, words: &[Word], names: &Names) -> bool {
        let first = &words[0].stem;
        match self {
            Self::Number => number(first).is_some(),
            Self::Dice => Roll::of(first).is_some(),
            Self::Word => {
                first.len() <= 40
                    && first.starts_with(char::is_alphabetic)
                    && words[0].weight == Weight::Plain
                    && !["and", "that", "is", "must", "make", "take", "have", "plus"]
                        .contains(&first.as_str())
            }
            Self::Name => names.is_own(words),
            Self::Action => names.action(words).is_some(),
            Self::Spell => super::names::spell(words).is_some(),
        }
    }
}

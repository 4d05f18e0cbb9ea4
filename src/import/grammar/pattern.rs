//! Parses phrase patterns, and matches them against words. `phrases/parts.txt` explains the
//! notation.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use strum::VariantArray;

use super::names::Names;
use super::weight::Weight;
use super::words::{Roll, Word, number, stems};

/// The most words that `...` can skip.
const LONGEST_GAP: usize = 14;
const LONGEST_NAME: usize = 6;

/// A placeholder for words that cannot be listed in advance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, strum::EnumString, strum::VariantArray)]
#[strum(serialize_all = "snake_case")]
pub enum Slot {
    #[strum(serialize = "n")]
    Number,
    /// Dice, or a number.
    Dice,
    /// Any one word of plain importance.
    Word,
    /// The creature's own name.
    Name,
    Action,
    Spell,
}

#[derive(Debug)]
pub enum Pattern {
    Word(String),
    Slot(Slot),
    /// A named capture.
    Part(&'static str, Arc<Pattern>),
    Sequence(Vec<Pattern>),
    Choice(Vec<Pattern>),
    /// Zero or more repetitions.
    Repeat(Box<Pattern>),
    /// Zero or more words of plain importance.
    Gap,
    Anything,
    Start,
    End,
}

pub type Parts = HashMap<&'static str, Arc<Pattern>>;

/// A token that a pattern may start with.
#[derive(PartialEq, Eq, Hash, Clone, Debug)]
pub enum Opening {
    Word(String),
    Slot(Slot),
    /// The start of a sentence.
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
            let symbols = ['(', ')', '[', ']', '{', '}', '<', '|', '^', '$', '.', '*'];
            let (words, rest) = text.split_at(text.find(symbols).unwrap_or(text.len()));
            items.extend(stems(words).into_iter().map(Self::Word));
            *text = rest;
            if text.is_empty() || text.starts_with([')', ']', '}', '|']) {
                return Ok(if items.len() == 1 { items.remove(0) } else { Self::Sequence(items) });
            }
            items.push(Self::marked(text, parts)?);
        }
    }

    fn marked(text: &mut &'static str, parts: &Parts) -> Result<Self, String> {
        let (symbol, rest) = text.split_at(if text.starts_with(['.', '*']) { 3 } else { 1 });
        *text = rest;
        let mut until = |end: char| {
            let inner = Self::choice(text, parts)?;
            *text = text.strip_prefix(end).ok_or(format!("no {end}"))?;
            Ok::<_, String>(inner)
        };
        Ok(match symbol {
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
                let inner = parts.get(name).cloned().or_else(slot);
                Self::Part(name, inner.ok_or(format!("no {name}"))?)
            }
        })
    }

    /// Adds the tokens that it may start with to `all`. Returns whether it can match zero words.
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

    /// The mask of the words that every match must contain.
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

/// A Bloom filter with one bit for each word. It rules most phrases out without matching them.
pub type Signs = u128;

pub fn sign(word: &str) -> Signs {
    1 << (word.bytes().fold(0u32, |sum, byte| sum.wrapping_mul(31).wrapping_add(byte.into())) % 127)
}

/// A captured part, linked to the capture before it.
struct Kept {
    name: &'static str,
    words: Range<usize>,
    before: Option<usize>,
}

/// One state of a match in progress: the next word, and the latest capture.
#[derive(Clone, Copy)]
struct Way {
    at: usize,
    last_kept: Option<usize>,
}

type Ways = SmallVec<[Way; 4]>;
pub type Fitted = Vec<(&'static str, Range<usize>)>;

/// Keeps only the first cursor at each position, so that matching never takes exponential time.
fn add(cursors: &mut Ways, cursor: Way) {
    if !cursors.iter().any(|other| other.at == cursor.at) {
        cursors.push(cursor);
    }
}

pub struct Fitter<'a> {
    words: &'a [Word],
    /// One for each word, and one for the end.
    slots: Vec<Fillings>,
    kept: Vec<Kept>,
}

impl<'a> Fitter<'a> {
    pub fn new(words: &'a [Word], names: &'a Names) -> Self {
        let slots = (0..=words.len()).map(|index| Fillings::of(&words[index..], names)).collect();
        Self { words, slots, kept: Vec::new() }
    }

    /// The slots that can be filled starting at this word.
    pub fn slots_at(&self, index: usize) -> impl Iterator<Item = Slot> {
        Slot::VARIANTS.iter().copied().filter(move |slot| self.slots[index].0[*slot as usize] != 0)
    }

    /// The end and the captures of the longest match from this word, if it ends after `beyond`.
    pub fn fit(
        &mut self,
        pattern: &Pattern,
        index: usize,
        beyond: usize,
    ) -> Option<(usize, Fitted)> {
        self.kept.clear();
        let mut ends = Ways::new();
        self.follow(pattern, Way { at: index, last_kept: None }, &mut ends);
        let longest = ends.into_iter().filter(|end| end.at > beyond).max_by_key(|end| end.at)?;
        let chain = std::iter::successors(longest.last_kept, |index| self.kept[*index].before);
        let mut parts: Fitted =
            chain.map(|index| (self.kept[index].name, self.kept[index].words.clone())).collect();
        parts.reverse();
        Some((longest.at, parts))
    }

    /// Adds to `ends` every cursor that matching the pattern from `from` can reach.
    fn follow(&mut self, pattern: &Pattern, from: Way, ends: &mut Ways) {
        let rest = &self.words[from.at..];
        let mut take = |count: usize| add(ends, Way { at: from.at + count, ..from });
        match pattern {
            Pattern::Word(word) if rest.first().is_some_and(|next| next.stem == *word) => take(1),
            Pattern::Start if from.at == 0 => take(0),
            Pattern::End if rest.is_empty() => take(0),
            Pattern::Word(_) | Pattern::Start | Pattern::End => {}
            Pattern::Anything => (0..=rest.len()).for_each(take),
            Pattern::Gap => {
                let is_plain = |word: &&Word| word.weight == Weight::Plain;
                (0..=rest.iter().take(LONGEST_GAP).take_while(is_plain).count()).for_each(take)
            }
            Pattern::Slot(slot) => self.slots[from.at].lengths(*slot).for_each(take),
            Pattern::Choice(choices) => {
                choices.iter().for_each(|choice| self.follow(choice, from, ends))
            }
            Pattern::Part(name, inner) => {
                for end in self.after(inner, &[from]) {
                    self.kept.push(Kept { name, words: from.at..end.at, before: end.last_kept });
                    add(ends, Way { at: end.at, last_kept: Some(self.kept.len() - 1) });
                }
            }
            Pattern::Sequence(items) => {
                let mut cursors: Ways = smallvec![from];
                for item in items {
                    cursors = self.after(item, &cursors);
                    if cursors.is_empty() {
                        return;
                    }
                }
                cursors.into_iter().for_each(|cursor| add(ends, cursor));
            }
            Pattern::Repeat(inner) => {
                let (mut cursors, mut next): (Ways, _) = (smallvec![from], 0);
                while let Some(&cursor) = cursors.get(next) {
                    self.follow(inner, cursor, &mut cursors);
                    next += 1;
                }
                cursors.into_iter().for_each(|cursor| add(ends, cursor));
            }
        }
    }

    fn after(&mut self, pattern: &Pattern, cursors: &[Way]) -> Ways {
        let mut ends = Ways::new();
        cursors.iter().for_each(|cursor| self.follow(pattern, *cursor, &mut ends));
        ends
    }
}

/// For each slot, a bit for each number of words that would fill it here.
#[derive(Clone, Copy)]
struct Fillings([u8; Slot::VARIANTS.len()]);

impl Fillings {
    fn of(words: &[Word], names: &Names) -> Self {
        Self(std::array::from_fn(|index| {
            let slot = Slot::VARIANTS[index];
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
    /// The most words that could fill this slot.
    fn longest(self, words: &[Word], names: &Names) -> usize {
        let run = |belongs: &dyn Fn(&Word) -> bool| {
            words.iter().take(LONGEST_NAME).take_while(|word| belongs(word)).count()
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

//! Parses phrase patterns and matches them. `phrases/parts.txt` explains the notation.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use strum::VariantArray;

use super::names::{Names, spell, starts_spell_name};
use super::words::{Importance, Roll, Word, WordMask, number, stems, word_bit};

/// The most words that `...` can skip.
const MAX_GAP_WORDS: usize = 14;
const MAX_NAME_WORDS: usize = 6;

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
pub enum FirstToken {
    Word(String),
    Slot(Slot),
    /// The start of a sentence.
    Start,
    Any,
}

impl Pattern {
    pub fn parse(mut text: &'static str, parts: &Parts) -> Result<Self, String> {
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
            items.push(Self::operator(text, parts)?);
        }
    }

    fn operator(text: &mut &'static str, parts: &Parts) -> Result<Self, String> {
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
    pub fn first_tokens(&self, all: &mut Vec<FirstToken>) -> bool {
        match self {
            Self::Word(word) => all.push(FirstToken::Word(word.clone())),
            Self::Slot(slot) => all.push(FirstToken::Slot(*slot)),
            Self::Start => all.push(FirstToken::Start),
            Self::Gap | Self::Anything => all.push(FirstToken::Any),
            Self::Part(_, inner) => return inner.first_tokens(all),
            Self::Sequence(items) => return items.iter().all(|item| item.first_tokens(all)),
            Self::Choice(choices) => {
                return choices.iter().filter(|choice| choice.first_tokens(all)).count() > 0;
            }
            Self::Repeat(inner) => {
                inner.first_tokens(all);
                return true;
            }
            Self::End => return true,
        }
        false
    }

    /// The mask of the words that every match must contain.
    pub fn mask(&self) -> WordMask {
        match self {
            Self::Word(word) => word_bit(word),
            Self::Part(_, inner) => inner.mask(),
            Self::Sequence(items) => items.iter().fold(0, |all, item| all | item.mask()),
            Self::Choice(choices) => {
                choices.iter().fold(WordMask::MAX, |all, choice| all & choice.mask())
            }
            _ => 0,
        }
    }
}

/// A captured part, linked to the capture before it.
struct Capture {
    name: &'static str,
    words: Range<usize>,
    previous: Option<usize>,
}

/// One state of a match in progress: the next word, and the latest capture.
#[derive(Clone, Copy)]
struct Cursor {
    position: usize,
    last_capture: Option<usize>,
}

type Cursors = SmallVec<[Cursor; 4]>;
pub type Captures = Vec<(&'static str, Range<usize>)>;

/// Keeps only the first cursor at each position, so that matching never takes exponential time.
fn add(cursors: &mut Cursors, cursor: Cursor) {
    if !cursors.iter().any(|other| other.position == cursor.position) {
        cursors.push(cursor);
    }
}

pub struct Matcher<'a> {
    words: &'a [Word],
    /// One for each word, and one for the end.
    slots: Vec<SlotLengths>,
    captures: Vec<Capture>,
}

impl<'a> Matcher<'a> {
    pub fn new(words: &'a [Word], names: &'a Names) -> Self {
        let slots =
            (0..=words.len()).map(|index| SlotLengths::new(&words[index..], names)).collect();
        Self { words, slots, captures: Vec::new() }
    }

    /// The slots that can be filled starting at this word.
    pub fn slots_at(&self, index: usize) -> impl Iterator<Item = Slot> {
        Slot::VARIANTS.iter().copied().filter(move |slot| self.slots[index].0[*slot as usize] != 0)
    }

    /// The end and the captures of the longest match from this word, if it ends after `beyond`.
    pub fn longest_match(
        &mut self,
        pattern: &Pattern,
        index: usize,
        beyond: usize,
    ) -> Option<(usize, Captures)> {
        self.captures.clear();
        let mut ends = Cursors::new();
        self.advance(pattern, Cursor { position: index, last_capture: None }, &mut ends);
        let longest =
            ends.into_iter().filter(|end| end.position > beyond).max_by_key(|end| end.position)?;
        let last = longest.last_capture.map(|index| &self.captures[index]);
        let chain = std::iter::successors(last, |capture| Some(&self.captures[capture.previous?]));
        let mut parts: Captures =
            chain.map(|capture| (capture.name, capture.words.clone())).collect();
        parts.reverse();
        Some((longest.position, parts))
    }

    /// Adds to `ends` every cursor that matching the pattern from `from` can reach.
    fn advance(&mut self, pattern: &Pattern, from: Cursor, ends: &mut Cursors) {
        let rest = &self.words[from.position..];
        let mut take = |count: usize| add(ends, Cursor { position: from.position + count, ..from });
        match pattern {
            Pattern::Word(word) if rest.first().is_some_and(|next| next.stem == *word) => take(1),
            Pattern::Start if from.position == 0 => take(0),
            Pattern::End if rest.is_empty() => take(0),
            Pattern::Word(_) | Pattern::Start | Pattern::End => {}
            Pattern::Anything => (0..=rest.len()).for_each(take),
            Pattern::Gap => {
                let is_plain = |word: &&Word| word.importance == Importance::Plain;
                (0..=rest.iter().take(MAX_GAP_WORDS).take_while(is_plain).count()).for_each(take)
            }
            Pattern::Slot(slot) => self.slots[from.position].lengths(*slot).for_each(take),
            Pattern::Choice(choices) => {
                choices.iter().for_each(|choice| self.advance(choice, from, ends))
            }
            Pattern::Part(name, inner) => {
                for end in self.advance_all(inner, &[from]) {
                    let words = from.position..end.position;
                    self.captures.push(Capture { name, words, previous: end.last_capture });
                    add(ends, Cursor { last_capture: Some(self.captures.len() - 1), ..end });
                }
            }
            Pattern::Sequence(items) => {
                let mut cursors: Cursors = smallvec![from];
                for item in items {
                    cursors = self.advance_all(item, &cursors);
                    if cursors.is_empty() {
                        return;
                    }
                }
                cursors.into_iter().for_each(|cursor| add(ends, cursor));
            }
            Pattern::Repeat(inner) => {
                let (mut cursors, mut next): (Cursors, _) = (smallvec![from], 0);
                while let Some(&cursor) = cursors.get(next) {
                    self.advance(inner, cursor, &mut cursors);
                    next += 1;
                }
                cursors.into_iter().for_each(|cursor| add(ends, cursor));
            }
        }
    }

    fn advance_all(&mut self, pattern: &Pattern, cursors: &[Cursor]) -> Cursors {
        let mut ends = Cursors::new();
        cursors.iter().for_each(|cursor| self.advance(pattern, *cursor, &mut ends));
        ends
    }
}

/// For each slot, a bit for each number of words that would fill it here.
#[derive(Clone, Copy)]
struct SlotLengths([u8; Slot::VARIANTS.len()]);

impl SlotLengths {
    fn new(words: &[Word], names: &Names) -> Self {
        Self(std::array::from_fn(|index| {
            let slot = Slot::VARIANTS[index];
            let longest = words.len().min(slot.max_words(words, names));
            // Where "Storm Sword" is written out, "Storm" is not short for "Lightning Storm".
            let is_whole_name = |count: &usize| names.exact_action(&words[..*count]).is_some();
            let whole = (1..=longest).filter(|_| matches!(slot, Slot::Action)).find(is_whole_name);
            let lengths = whole.unwrap_or(1)..=longest;
            let accepted = lengths.filter(|count| slot.accepts(&words[..*count], names));
            accepted.map(|count| 1 << count).sum()
        }))
    }

    fn lengths(self, slot: Slot) -> impl Iterator<Item = usize> {
        (1..=MAX_NAME_WORDS).filter(move |count| self.0[slot as usize] >> count & 1 == 1)
    }
}

impl Slot {
    /// The most words that could fill this slot.
    fn max_words(self, words: &[Word], names: &Names) -> usize {
        let run = |belongs: &dyn Fn(&Word) -> bool| {
            words.iter().take(MAX_NAME_WORDS).take_while(|word| belongs(word)).count()
        };
        match self {
            Self::Number | Self::Dice | Self::Word => 1,
            Self::Name => run(&|word| names.is_own(std::slice::from_ref(word))),
            Self::Action => run(&|word| names.may_be_in_action_name(word)),
            Self::Spell if words.first().is_some_and(starts_spell_name) => MAX_NAME_WORDS,
            Self::Spell => 0,
        }
    }

    fn accepts(self, words: &[Word], names: &Names) -> bool {
        let first = &words[0].stem;
        match self {
            Self::Number => number(first).is_some(),
            Self::Dice => Roll::parse(first).is_some(),
            Self::Word => {
                first.len() <= 40
                    && first.starts_with(char::is_alphabetic)
                    && words[0].importance == Importance::Plain
                    && !["and", "that", "is", "must", "make", "take", "have", "plus"]
                        .contains(&first.as_str())
            }
            Self::Name => names.is_own(words),
            Self::Action => names.action(words).is_some(),
            Self::Spell => spell(words).is_some(),
        }
    }
}

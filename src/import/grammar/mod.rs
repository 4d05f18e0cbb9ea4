//! A grammar of clauses. The phrases that it knows are data, in `phrases/`. It splits a sentence
//! into the clauses that those fit, and the words that none does.

pub mod names;
mod pattern;
pub mod weight;
pub mod words;

use std::ops::Range;
use std::str::FromStr;

use foldhash::HashMap;
use names::Names;
use pattern::{Fitted, Fitter, Opening, Parts, Pattern, Signs};
use words::{Roll, Word, capitalised, number};

const PARTS: &str = include_str!("../phrases/parts.txt");

struct Phrase<K> {
    kind: K,
    argument: &'static str,
    pattern: Pattern,
    signs: Signs,
}

/// Phrases, each of a kind `K`.
pub struct Phrasebook<K> {
    phrases: Vec<Phrase<K>>,
    /// So that at each word only a few are tried.
    by_opening: HashMap<Opening, Vec<usize>>,
    /// A test holds that there are none.
    #[cfg_attr(not(test), expect(dead_code))]
    pub faults: Vec<String>,
}

/// Words that a phrase fits.
#[derive(Clone)]
pub struct Clause<'a, K> {
    pub kind: K,
    /// What follows the kind in its heading.
    pub argument: &'static str,
    pub found: Found<'a>,
}

/// Some words of a sentence, with the named parts among them.
#[derive(Clone)]
pub struct Found<'a> {
    sentence: &'a [Word],
    range: Range<usize>,
    parts: Fitted,
}

pub enum Piece<'a, K> {
    Clause(Clause<'a, K>),
    Unread(&'a [Word]),
}

impl<K: FromStr + Copy> Phrasebook<K> {
    pub fn of(files: &[&'static str]) -> Self {
        let (mut phrases, mut faults) = (Vec::new(), Vec::new());
        let (mut parts, mut heading) = (Parts::new(), None);
        let lines = [PARTS].into_iter().chain(files.iter().copied()).flat_map(str::lines);
        for line in lines.filter(|line| !line.is_empty() && !line.starts_with('#')) {
            let mut read = || {
                if let Some(text) = line.strip_prefix("== ") {
                    let (kind, argument) = text.split_once(' ').unwrap_or((text, ""));
                    heading = Some((kind.parse().map_err(|_| "no such kind")?, argument));
                } else if let Some((name, text)) = line.split_once("> = ") {
                    parts.insert(&name[1..], Pattern::read(text, &parts)?.into());
                } else {
                    let (kind, argument) = heading.ok_or("no heading")?;
                    let patterns = match Pattern::read(line, &parts)? {
                        Pattern::Choice(each) => each,
                        only => vec![only],
                    };
                    phrases.extend(patterns.into_iter().map(|pattern| Phrase {
                        kind,
                        argument,
                        signs: pattern.signs(),
                        pattern,
                    }));
                }
                Ok(())
            };
            faults.extend(read().err().map(|fault: String| format!("{line}: {fault}")));
        }
        let mut by_opening = HashMap::<_, Vec<_>>::default();
        for (at, phrase) in phrases.iter().enumerate() {
            let mut openings = Vec::new();
            phrase.pattern.openings(&mut openings);
            openings
                .into_iter()
                .for_each(|opening| by_opening.entry(opening).or_default().push(at));
        }
        Self { phrases, by_opening, faults }
    }

    /// Those that may fit from this word on, in the order in which they are written.
    fn candidates(&self, sentence: &[Word], at: usize, fitter: &Fitter) -> Vec<&Phrase<K>> {
        let signs = sentence[at..].iter().fold(0, |all, word| all | word.sign);
        let openings = [Opening::Word(sentence[at].stem.clone()), Opening::Any].into_iter();
        let openings = openings
            .chain(fitter.slots_at(at).map(Opening::Slot))
            .chain((at == 0).then_some(Opening::Start));
        let all = openings.filter_map(|opening| self.by_opening.get(&opening)).flatten().copied();
        let mut all: Vec<_> = all.filter(|at| self.phrases[*at].signs & !signs == 0).collect();
        all.sort_unstable();
        all.dedup();
        all.into_iter().map(|at| &self.phrases[at]).collect()
    }

    /// From each word on it takes the longest phrase of a kind that is allowed; of equals, the first.
    pub fn split<'a>(
        &self,
        sentence: &'a [Word],
        names: &Names,
        is_allowed: impl Fn(K) -> bool,
    ) -> Vec<Piece<'a, K>> {
        let (mut pieces, mut at, mut fitter) = (Vec::new(), 0, Fitter::new(sentence, names));
        while at < sentence.len() {
            let (mut best, mut end) = (None, at);
            for phrase in self.candidates(sentence, at, &fitter) {
                if is_allowed(phrase.kind)
                    && let Some((further, parts)) = fitter.fit(&phrase.pattern, at, end)
                {
                    (best, end) = (Some((phrase, parts)), further);
                }
            }
            match (best, pieces.last_mut()) {
                (Some((&Phrase { kind, argument, .. }, parts)), _) => {
                    let found = Found { sentence, range: at..end, parts };
                    pieces.push(Piece::Clause(Clause { kind, argument, found }));
                }
                (None, Some(Piece::Unread(words))) => *words = &sentence[at - words.len()..=at],
                (None, _) => pieces.push(Piece::Unread(&sentence[at..=at])),
            }
            at = end.max(at + 1);
        }
        pieces
    }
}

impl<'a> Found<'a> {
    pub fn words(&self) -> &'a [Word] {
        &self.sentence[self.range.clone()]
    }

    /// Each part of that name, with the parts within it.
    pub fn all(&self, name: &'static str) -> impl Iterator<Item = Self> {
        self.parts.iter().filter(move |part| part.0 == name).map(|(_, range)| {
            let is_within =
                |it: &&(_, Range<usize>)| range.start <= it.1.start && it.1.end <= range.end;
            let parts = self.parts.iter().filter(is_within).cloned().collect();
            Self { sentence: self.sentence, range: range.clone(), parts }
        })
    }

    pub fn part(&self, name: &'static str) -> Option<Self> {
        self.all(name).next()
    }

    pub fn has(&self, name: &'static str) -> bool {
        self.parts.iter().any(|part| part.0 == name)
    }

    /// The last word of each part of that name, as "prone" is of "knocked prone".
    pub fn stems(&self, name: &'static str) -> impl Iterator<Item = &'a str> {
        let parts = self.parts.iter().filter(move |part| part.0 == name && !part.1.is_empty());
        parts.map(|(_, range)| self.sentence[range.end - 1].stem.as_str())
    }

    pub fn stem(&self, name: &'static str) -> Option<&'a str> {
        self.stems(name).next()
    }

    /// As the library writes conditions and kinds of creature.
    pub fn titles(&self, name: &'static str) -> Vec<String> {
        self.stems(name).map(capitalised).collect()
    }

    pub fn number(&self, name: &'static str) -> Option<i32> {
        let part = self.part(name)?;
        let sign = if part.words().first()?.stem == "minus" { -1 } else { 1 };
        part.words().iter().find_map(|word| number(&word.stem)).map(|number| sign * number)
    }

    pub fn roll(&self, name: &'static str) -> Option<Roll> {
        Roll::of(self.stem(name)?)
    }
}

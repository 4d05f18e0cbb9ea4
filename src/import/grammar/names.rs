//! What a stat block calls its creature, its actions and its spells.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::weight::Weight;
use super::words::{Word, stems};

/// The words of one creature's names.
#[derive(Default)]
pub struct Vocabulary {
    own: Vec<String>,
    actions: Vec<Vec<String>>,
}

/// Those that one of its features may use.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub vocabulary: &'a Vocabulary,
    /// No action names itself.
    pub but: Option<usize>,
}

impl Vocabulary {
    /// `own` is its name and its type.
    pub fn of<'a>(own: &str, actions: impl Iterator<Item = &'a str>) -> Self {
        let action = |name| {
            let mut words = stems(name);
            words.truncate(
                words.len() - usize::from(words.len() > 1 && words.ends_with(&["attack".into()])),
            );
            words
        };
        let is_telling =
            |word: &String| !["creature", "target", "humanoid", "or"].contains(&&**word);
        let own = stems(own).into_iter().filter(is_telling).collect();
        Self { own, actions: actions.map(action).collect() }
    }
}

/// "Stinger" is like "Sting".
fn is_like(one: &str, other: &str) -> bool {
    one.len().min(other.len()) >= 4 && (one.starts_with(other) || other.starts_with(one))
}

impl Names<'_> {
    /// A warhorse is also "the horse".
    pub fn is_own(&self, words: &[Word]) -> bool {
        let is_own = |word: &Word| {
            let is_its_end = |own: &String| word.stem.len() >= 4 && own.ends_with(&word.stem);
            let is_owning = |own: &String| word.stem.strip_suffix('s') == Some(own);
            self.vocabulary
                .own
                .iter()
                .any(|own| *own == word.stem || is_its_end(own) || is_owning(own))
        };
        words.iter().all(is_own)
            && words.last().is_some_and(|it| !it.stem.starts_with(char::is_numeric))
    }

    pub fn may_be_of_an_action(&self, word: &Word) -> bool {
        self.vocabulary
            .actions
            .iter()
            .flatten()
            .any(|it| *it == word.stem || is_like(it, &word.stem))
    }

    /// By its whole name, or else by the end or the start of it.
    pub fn action(&self, words: &[Word]) -> Option<usize> {
        let said = || words.iter().map(|word| &word.stem);
        let first = |fits: &dyn Fn(&[String]) -> bool| {
            let mut actions = self.vocabulary.actions.iter().enumerate();
            actions.position(|(at, name)| Some(at) != self.but && fits(name))
        };
        let is_telling = |word: &Word| word.stem.len() > 2 && word.weight == Weight::Plain;
        first(&|name| name.iter().eq(said())).or_else(|| {
            words.iter().all(is_telling).then_some(())?;
            let ends_so = |name: &[String]| name.iter().rev().take(words.len()).eq(said().rev());
            first(&ends_so)
                .or_else(|| first(&|name| name.iter().take(words.len()).eq(said())))
                .or_else(|| match words {
                    [word] => first(&|name| name.last().is_some_and(|it| is_like(it, &word.stem))),
                    _ => None,
                })
        })
    }
}

/// What a monster's tactics expect of one casting.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Worth {
    Damage(f64),
    /// So many turns of one hero.
    Turns(f64),
    /// It heals or answers, and its own `when` says all.
    WhenNeeded,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spell {
    /// With its name in the library.
    Known(&'static str, Worth),
    /// It has no bearing on a fight.
    Peaceful,
}

/// A spell, with the words of one of its names.
type NamedSpell = (Vec<String>, Spell);

static SPELLS: LazyLock<HashMap<String, Vec<NamedSpell>>> = LazyLock::new(|| {
    let mut spells = HashMap::<_, Vec<_>>::default();
    let lines = include_str!("../phrases/spells.txt").lines();
    for (worth, list) in
        lines.filter(|it| !it.starts_with('#')).filter_map(|it| it.split_once(": "))
    {
        let figure = |text: &str| text.parse().unwrap_or_default();
        let worth = match worth.split_once(' ') {
            Some((damage, "damage")) => Some(Worth::Damage(figure(damage))),
            Some((turns, "turns")) => Some(Worth::Turns(figure(turns))),
            Some(("when", _)) => Some(Worth::WhenNeeded),
            _ => None,
        };
        for names in list.split(", ") {
            let name = names.split(" = ").next().unwrap_or_default();
            let spell = worth.map_or(Spell::Peaceful, |worth| Spell::Known(name, worth));
            for words in names.split(" = ").map(stems).filter(|words| !words.is_empty()) {
                spells.entry(words[0].clone()).or_default().push((words, spell));
            }
        }
    }
    spells
});

pub fn begins_a_spell(word: &Word) -> bool {
    SPELLS.contains_key(&word.stem)
}

pub fn spell(words: &[Word]) -> Option<Spell> {
    let is_it = |it: &&(Vec<String>, Spell)| it.0.iter().eq(words.iter().map(|word| &word.stem));
    SPELLS.get(&words.first()?.stem)?.iter().find(is_it).map(|it| it.1)
}

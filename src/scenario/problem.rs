//! What can be wrong with a scenario, and where.

use std::fmt;

use crate::dice::notation::{NotationError, is_an_impossible_reroll};

#[derive(Clone, Debug, PartialEq)]
pub enum Key {
    Name(String),
    /// A place in a list, and the name of what stands there.
    Index(usize, Option<String>),
}

/// The way to one value of a scenario.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Field(pub Vec<Key>);

impl Field {
    pub fn key(&self, name: &str) -> Self {
        self.with(Key::Name(name.into()))
    }

    pub fn item(&self, index: usize, name: Option<&str>) -> Self {
        self.with(Key::Index(index, name.filter(|name| !name.is_empty()).map(shortened)))
    }

    fn with(&self, key: Key) -> Self {
        Self(self.0.iter().cloned().chain([key]).collect())
    }

    /// Whether this field of a combatant lies at or under a place that is given from its entry down.
    pub fn in_entry_is_under(&self, place: &Self) -> bool {
        let own = self.0.get(2..).unwrap_or_default();
        own.len() >= place.0.len()
            && own.iter().zip(&place.0).all(|keys| match keys {
                (Key::Index(own, _), Key::Index(other, _)) => own == other,
                (own, other) => own == other,
            })
    }

    pub fn fails<T>(&self, fault: Fault) -> Result<T, Problem> {
        Err(self.has(fault))
    }

    pub fn has(&self, fault: Fault) -> Problem {
        Problem { field: self.clone(), fault }
    }
}

impl Problem {
    /// For a list of combatants of which all but the first `travellers` are written in this fight.
    pub fn among_those_met(self, fight: &Field, travellers: usize) -> Self {
        match &self.field.0[..] {
            [Key::Name(list), Key::Index(at, name), rest @ ..]
                if list == "combatants" && *at >= travellers =>
            {
                let mut field = fight.key(list).item(at - travellers, name.as_deref());
                field.0.extend_from_slice(rest);
                field.has(self.fault)
            }
            _ => self,
        }
    }
}

/// Reads as `--set` takes it: `Drake.Fire Breath.save.dc`.
impl fmt::Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts: Vec<String> = Vec::new();
        for key in &self.0 {
            match (key, parts.last_mut()) {
                (Key::Index(_, Some(name)), Some(list)) => list.clone_from(name),
                (Key::Index(index, _), Some(list)) => *list += &format!(" #{}", index + 1),
                (Key::Index(index, _), None) => parts.push(format!("#{}", index + 1)),
                (Key::Name(name), _) => parts.push(shortened(name)),
            }
        }
        f.write_str(&parts.join("."))
    }
}

/// Users' text, cut to a length that suits a message.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The known word nearest to a mistyped one, if any is near.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shortened(word).to_lowercase();
    let distances = known.into_iter().map(|other| {
        let lower = shortened(other).to_lowercase();
        let begins = word.len() > 2
            && lower.len() > 2
            && (lower.starts_with(&word) || word.starts_with(&lower));
        let distance = strsim::damerau_levenshtein(&word, &lower);
        (if begins { distance.min(word.chars().count().div_ceil(3)) } else { distance }, other)
    });
    let near = distances.filter(|(distance, _)| *distance <= word.chars().count().div_ceil(3));
    near.min_by_key(|(distance, _)| *distance).map(|(_, other)| other)
}

/// The known word that a new one is so like that it is hardly meant to be new. "Guard B" is meant
/// to differ from "Guard A", and "Rob" from "Bob".
pub fn slip_for<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shortened(word).to_lowercase();
    let last = word.rsplit(' ').next().unwrap_or_default();
    if last.chars().count() < 3 || last.ends_with(char::is_numeric) {
        return None;
    }
    known.into_iter().find(|other| {
        let other = shortened(other).to_lowercase();
        let is_transposed = || strsim::levenshtein(&word, &other) == 2;
        let is_long = word.chars().count().max(other.chars().count()) > 4;
        strsim::damerau_levenshtein(&word, &other) == 1 && (is_long || is_transposed())
    })
}

/// The cure for an unknown word: the nearest known one, or else a list of them.
#[derive(Clone, Debug, PartialEq)]
pub enum Suggestion {
    Nearest(String),
    Near(Vec<String>),
    OneOf(Vec<String>),
}

impl Suggestion {
    pub fn of<'a>(word: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> Self {
        match nearest(word, known.clone()) {
            Some(near) => Self::Nearest(near.into()),
            None => Self::OneOf(known.into_iter().take(32).map(shortened).collect()),
        }
    }
}

impl fmt::Display for Suggestion {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Nearest(near) => write!(f, "did you mean \"{near}\"?"),
            Self::Near(near) => write!(f, "the nearest are: {}", near.join("; ")),
            Self::OneOf(known) if known.is_empty() => f.write_str("there are none"),
            Self::OneOf(known) => write!(f, "there are: {}", known.join(", ")),
        }
    }
}

/// Where no known word is near.
fn cure(what: &str, word: &str, suggestion: &Suggestion) -> &'static str {
    match (what, suggestion) {
        (_, Suggestion::Nearest(_)) => "",
        ("stat", _) if is_an_impossible_reroll(word) => {
            ". If you meant dice, reroll up to a face below the highest and below 256, as in d6r2"
        }
        ("stat", _) => ". Give it to a combatant in stats, or in refill",
        ("action", _) => ". Define it under [actions], or name a library that has it",
        ("condition", _) => ". Define it under [conditions], or name a library that has it",
        _ => "",
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{field}: {fault}")]
pub struct Problem {
    pub field: Field,
    pub fault: Fault,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Fault {
    #[error("there is nobody to fight; add combatants, each with a name, a team and health")]
    EmptyRoster,
    #[error("it is missing; write it like {0}")]
    Missing(&'static str),
    #[error("in \"{}\": {error}", shortened(.text))]
    Notation { text: String, error: NotationError },
    #[error("unknown {what} \"{}\"; {suggestion}{}", shortened(.word), cure(.what, .word, .suggestion))]
    Unknown { what: &'static str, word: String, suggestion: Suggestion },
    #[error("{owner} has no stat \"{stat}\"; add it to its stats")]
    Lacks { owner: String, stat: String },
    #[error("the name \"{0}\" is there twice; rename one")]
    Twice(String),
    #[error("the name \"{0}\" is there twice; rename one, or write it once with a count")]
    Namesake(String),
    #[error("there are more than the limit of {0}")]
    Limit(&'static str),
    #[error("it must be {0}")]
    Range(&'static str),
    #[error("there is no level {level}; give one from 1 to {most}")]
    Level { level: i64, most: i64 },
    #[error("starting values read each other in a circle ({0}); make one of them a number")]
    Circle(String),
    #[error("these refer to each other in a circle ({0}); write one of them out")]
    Loop(String),
    #[error("{0}")]
    Misplaced(&'static str),
    #[error("a {0} effect has no use for it; leave it out")]
    Unused(&'static str),
}

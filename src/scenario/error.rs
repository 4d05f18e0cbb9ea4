//! Errors in a scenario: what is wrong, where, and suggestions for misspelled words.

use std::fmt;

use crate::dice::notation::{NotationError, is_impossible_reroll};

pub type Result<T, E = ScenarioError> = std::result::Result<T, E>;

/// One step of a path.
#[derive(Clone, Debug, PartialEq)]
pub enum PathSegment {
    Name(String),
    /// An index in a list, and the name of the item there.
    Index(usize, Option<String>),
}

/// The path to one value of a scenario.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct FieldPath(pub Vec<PathSegment>);

impl FieldPath {
    /// The path to a top-level key.
    pub fn root(name: &str) -> Self {
        Self::default().key(name)
    }

    pub fn join(&self, rest: &[PathSegment]) -> Self {
        Self([&self.0, rest].concat())
    }

    pub fn key(&self, name: &str) -> Self {
        self.join(&[PathSegment::Name(name.into())])
    }

    pub fn item(&self, index: usize, name: Option<&str>) -> Self {
        self.join(&[PathSegment::Index(index, name.filter(|name| !name.is_empty()).map(shortened))])
    }

    /// Whether this path, after its leading `combatants` and index, starts with `prefix`.
    pub fn starts_in_combatant_with(&self, prefix: &Self) -> bool {
        Self(self.0.get(2..).unwrap_or_default().into()).starts_with(prefix)
    }

    /// Items are compared by their indexes, whatever their names.
    pub fn starts_with(&self, prefix: &Self) -> bool {
        self.0.len() >= prefix.0.len()
            && self.0.iter().zip(&prefix.0).all(|keys| match keys {
                (PathSegment::Index(own, _), PathSegment::Index(other, _)) => own == other,
                (own, other) => own == other,
            })
    }

    /// Fails with a message that says what to write instead.
    pub fn invalid<T>(&self, message: &'static str) -> Result<T> {
        self.fail(ErrorKind::Invalid(message))
    }

    /// Fails with "it must be" and then `range`.
    pub fn must_be<T>(&self, range: &'static str) -> Result<T> {
        self.fail(ErrorKind::Range(range))
    }

    pub fn fail<T>(&self, kind: ErrorKind) -> Result<T> {
        Err(self.error(kind))
    }

    pub fn error(&self, kind: ErrorKind) -> ScenarioError {
        ScenarioError { field: self.clone(), kind }
    }
}

/// Formats it as `--set` takes it: `Drake.Fire Breath.save.dc`.
impl fmt::Display for FieldPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut parts: Vec<String> = Vec::new();
        for key in &self.0 {
            match (key, parts.last_mut()) {
                (PathSegment::Index(_, Some(name)), Some(list)) => list.clone_from(name),
                (PathSegment::Index(index, _), Some(list)) => *list += &format!(" #{}", index + 1),
                (PathSegment::Index(index, _), None) => parts.push(format!("#{}", index + 1)),
                (PathSegment::Name(name), _) => parts.push(shortened(name)),
            }
        }
        f.write_str(&parts.join("."))
    }
}

/// Cuts a user's text to a length that suits a message.
pub fn shortened(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// The known word nearest to a mistyped one, if any is near.
pub fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word = shortened(word).to_lowercase();
    let max_distance = word.chars().count().div_ceil(3);
    let distances = known.into_iter().map(|other| {
        let lower = shortened(other).to_lowercase();
        let is_prefix = word.len() > 2
            && lower.len() > 2
            && (lower.starts_with(&word) || word.starts_with(&lower));
        let distance = strsim::damerau_levenshtein(&word, &lower);
        (if is_prefix { distance.min(max_distance) } else { distance }, other)
    });
    let near = distances.filter(|(distance, _)| *distance <= max_distance);
    near.min_by_key(|(distance, _)| *distance).map(|(_, other)| other)
}

/// The known word of which `word` is probably a typo. It is stricter than `nearest`, for places
/// where new words are allowed: "Guard B" is no typo of "Guard A", nor "Rob" of "Bob".
pub fn likely_typo_of<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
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

/// What to offer for an unknown word: the nearest known one, or else a list.
#[derive(Clone, Debug, PartialEq)]
pub enum Suggestion {
    Nearest(String),
    Near(Vec<String>),
    OneOf(Vec<String>),
}

impl Suggestion {
    pub fn new<'a>(word: &str, known: impl IntoIterator<Item = &'a str> + Clone) -> Self {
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

/// Extra advice for an unknown word that resembles no known one.
fn hint(what: &str, word: &str, suggestion: &Suggestion) -> &'static str {
    match (what, suggestion) {
        (_, Suggestion::Nearest(_)) => "",
        ("stat", _) if is_impossible_reroll(word) => {
            ". If you meant dice, reroll up to a face below the highest and below 256, as in d6r2"
        }
        ("stat", _) => ". Give it to a combatant in stats, or in refill",
        ("action", _) => ". Define it under [actions], or name a library that has it",
        ("condition", _) => ". Define it under [conditions], or name a library that has it",
        _ => "",
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{field}: {kind}")]
pub struct ScenarioError {
    pub field: FieldPath,
    pub kind: ErrorKind,
}

impl ScenarioError {
    /// Moves an error under `combatants` to the fight in which that combatant is written. The first
    /// `party_size` combatants are written at the top level, so their errors stay there.
    pub fn relocate_to_fight(self, fight: &FieldPath, party_size: usize) -> Self {
        match &self.field.0[..] {
            [PathSegment::Name(list), PathSegment::Index(index, name), rest @ ..]
                if list == "combatants" && *index >= party_size =>
            {
                let combatant = fight.key(list).item(index - party_size, name.as_deref());
                combatant.join(rest).error(self.kind)
            }
            _ => self,
        }
    }
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum ErrorKind {
    #[error("there is nobody to fight; add combatants, each with a name, a team and health")]
    EmptyRoster,
    #[error("it is missing; write it like {0}")]
    Missing(&'static str),
    #[error("in \"{}\": {error}", shortened(.text))]
    Notation { text: String, error: NotationError },
    #[error("unknown {what} \"{}\"; {suggestion}{}", shortened(.word), hint(.what, .word, .suggestion))]
    Unknown { what: &'static str, word: String, suggestion: Suggestion },
    #[error("{owner} has no stat \"{stat}\"; add it to its stats")]
    MissingStat { owner: String, stat: String },
    #[error(
        "it reads action.{0}, which only an action with that stat can; give the action stats = {{ {0} = 10 }}, or fill in its cell"
    )]
    NoActionStat(String),
    #[error("the name \"{0}\" is there twice; rename one")]
    Duplicate(String),
    #[error("the name \"{0}\" is there twice; rename one, or write it once with a count")]
    DuplicateCombatant(String),
    #[error("there are more than the limit of {0}")]
    Limit(&'static str),
    #[error("it must be {0}")]
    Range(&'static str),
    #[error("there is no level {level}; give one from 1 to {max}")]
    Level { level: i64, max: i64 },
    #[error("there is no fight {number}; give one from {first} to {last}")]
    FightNumber { number: usize, first: usize, last: usize },
    #[error("there cannot be 0 of {0}; give 1 or more, or leave it out")]
    NoneOf(String),
    #[error("starting values read each other in a circle ({0}); make one of them a number")]
    StartingValueCycle(String),
    #[error("these refer to each other in a circle ({0}); write one of them out")]
    ReferenceCycle(String),
    #[error("{0}")]
    Invalid(&'static str),
    #[error("a {0} effect has no use for it; leave it out")]
    UnusedKey(&'static str),
    /// Part of the model was edited as JSON, and the result is not valid.
    #[error("{0}")]
    Json(String),
}

impl ErrorKind {
    /// An unknown word, with a suggestion from among the known ones.
    pub fn unknown<'a>(
        what: &'static str,
        word: &str,
        known: impl Iterator<Item = &'a String> + Clone,
    ) -> Self {
        let suggestion = Suggestion::new(word, known.map(String::as_str));
        Self::Unknown { what, word: word.into(), suggestion }
    }
}

impl From<serde_json::Error> for ErrorKind {
    fn from(error: serde_json::Error) -> Self {
        Self::Json(error.to_string())
    }
}

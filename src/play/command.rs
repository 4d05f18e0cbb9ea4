//! The line commands: their words, and why one may be refused.

use crate::battle::IllegalChoice;
use crate::event::{CombatantId, EffectError};
use crate::scenario::problem::{nearest, shortened};

/// Each command, with what follows it.
pub const COMMANDS: &[(&str, &str)] = &[
    ("act", "ACTION [on WHO]"),
    ("auto", ""),
    ("next", ""),
    ("delay", "[after WHO]"),
    ("damage", "WHO N [TYPE]"),
    ("heal", "WHO N"),
    ("shield", "WHO N"),
    ("haste", "WHO N"),
    ("slow", "WHO N"),
    ("stun", "WHO N"),
    ("init", "WHO N"),
    ("move", "WHO before|after WHO"),
    ("tag", "WHO NAME [N | until start|end of WHO]"),
    ("untag", "WHO NAME"),
    ("deathsave", "WHO N|success|failure"),
    ("down", "WHO"),
    ("kill", "WHO"),
    ("revive", "WHO N"),
    ("recharge", "ACTION"),
    ("add", "[N] NAME [hp=N] [init=N] [ac=N] [team=T]"),
    ("remove", "WHO"),
    ("set", "WHO.KEY=VALUE"),
    ("roll", "DICE"),
    ("odds", ""),
    ("hint", ""),
    ("show", ""),
    ("undo", ""),
    ("redo", ""),
    ("save", "[PATH]"),
    ("again", ""),
    ("help", ""),
    ("quit", ""),
];

const LONGEST_LINE: usize = 4_000;

#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    Odds,
    Hint,
    Show,
    Save(Option<String>),
    Again,
    Help,
    Quit,
}

impl Query {
    pub(super) fn of(verb: &str, words: &[Word]) -> Option<Self> {
        Some(match verb {
            "odds" => Self::Odds,
            "hint" => Self::Hint,
            "show" => Self::Show,
            "save" => Self::Save((!words.is_empty()).then(|| joined(words))),
            "again" => Self::Again,
            "help" => Self::Help,
            "quit" => Self::Quit,
            _ => return None,
        })
    }
}

#[derive(Clone, Debug, PartialEq, strum::IntoStaticStr)]
#[strum(serialize_all = "snake_case")]
pub enum Refusal {
    UnknownCommand {
        word: String,
        near: Option<String>,
    },
    Usage(&'static str),
    UnknownName {
        word: String,
        near: Option<String>,
    },
    Ambiguous {
        word: String,
        names: Vec<String>,
    },
    NotANumber(String),
    Illegal(IllegalChoice),
    Rejected(CombatantId, EffectError),
    NotDown(CombatantId),
    NotSpent,
    NobodyToWaitFor,
    Empty,
    Over,
    /// A change that the scenario does not admit, as its own error words it.
    Scenario(String),
    NothingToUndo,
    NothingToRedo,
}

impl From<IllegalChoice> for Refusal {
    fn from(illegal: IllegalChoice) -> Self {
        Self::Illegal(illegal)
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub quoted: bool,
}

impl Word {
    /// A quoted word is never a keyword.
    pub fn is(&self, keyword: &str) -> bool {
        !self.quoted && self.text.eq_ignore_ascii_case(keyword)
    }
}

pub fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ").replace(" ,", ",")
}

/// A name as a command must have it.
pub fn quoted(name: &str) -> String {
    let is_plain = |word: &str| {
        !word.is_empty()
            && word.chars().all(char::is_alphanumeric)
            && !["on", "until", "before", "after"].contains(&&*word.to_lowercase())
    };
    if name.split(' ').all(is_plain) {
        name.into()
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    }
}

/// The command and its words. A comma is a word of its own, and a quote within quotes is doubled.
pub fn split(line: &str) -> Result<(&'static str, Vec<Word>), Refusal> {
    let (mut words, mut rest) =
        (Vec::new(), line.trim().trim_start_matches([':', '\u{feff}']).chars().peekable());
    if line.len() > LONGEST_LINE {
        return Err(Refusal::UnknownCommand { word: shortened(line), near: None });
    }
    while rest.peek().is_some() {
        let (mut word, mut quote) = (Word { text: String::new(), quoted: false }, None);
        while let Some(c) = rest.next_if(|c| quote.is_some() || *c != ',' || word.text.is_empty()) {
            match c {
                _ if quote == Some(c) && rest.next_if_eq(&c).is_none() => quote = None,
                _ if quote.is_some() => word.text.push(c),
                '"' | '\'' if word.text.is_empty() || word.text.ends_with('=') => {
                    (quote, word.quoted) = (Some(c), word.text.is_empty())
                }
                _ if c.is_whitespace() => break,
                _ => word.text.push(c),
            }
            if word.is(",") && quote.is_none() || word.quoted && quote.is_none() {
                break;
            }
        }
        words.extend((!word.text.is_empty()).then_some(word));
    }
    let typed = if words.is_empty() { String::new() } else { words.remove(0).text.to_lowercase() };
    let verbs = || COMMANDS.iter().map(|(verb, _)| *verb);
    let verb = match typed.as_str() {
        "?" => Some("help"),
        "n" | "wait" => Some("next"),
        "q" | "exit" => Some("quit"),
        "dmg" => Some("damage"),
        typed => verbs().find(|verb| *verb == typed),
    };
    let unknown = || Refusal::UnknownCommand {
        near: nearest(&typed, verbs()).map(String::from),
        word: shortened(&typed),
    };
    Ok((verb.ok_or_else(unknown)?, words))
}

//! Splits a command line into tokens, and quotes names for one.

#[derive(Clone, Debug, PartialEq)]
pub struct Word {
    pub text: String,
    pub quoted: bool,
}

impl Word {
    /// Whether this is the keyword, in any case. A quoted token is never a keyword.
    pub fn is(&self, keyword: &str) -> bool {
        !self.quoted && self.text.eq_ignore_ascii_case(keyword)
    }
}

pub fn joined(words: &[Word]) -> String {
    words.iter().map(|word| word.text.as_str()).collect::<Vec<_>>().join(" ").replace(" ,", ",")
}

/// Quotes a name if a command would otherwise misread it.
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

/// A comma is a token of its own. Inside quotes, a doubled quote stands for one.
pub fn split(line: &str) -> Vec<Word> {
    let mut words = Vec::new();
    let mut rest = line.trim().trim_start_matches([':', '\u{feff}']).chars().peekable();
    while rest.peek().is_some() {
        let (mut word, mut quote) = (Word { text: String::new(), quoted: false }, None);
        while let Some(c) = rest.next_if(|c| quote.is_some() || *c != ',' || word.text.is_empty()) {
            match c {
                _ if quote == Some(c) && rest.next_if_eq(&c).is_none() => quote = None,
                _ if quote.is_some() => word.text.push(c),
                '"' | '\'' if word.text.is_empty() || word.text.ends_with('=') => {
                    quote = Some(c);
                    word.quoted = word.text.is_empty();
                }
                _ if c.is_whitespace() => break,
                _ => word.text.push(c),
            }
            if quote.is_none() && (word.is(",") || word.quoted) {
                break;
            }
        }
        words.extend((!word.text.is_empty()).then_some(word));
    }
    words
}

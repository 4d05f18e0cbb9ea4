//! Splits a command line into tokens, and quotes names for one.

#[derive(Clone, Debug, PartialEq)]
pub struct Token {
    pub text: String,
    pub quoted: bool,
}

impl Token {
    /// Whether this is the keyword, in any case. A quoted token is never a keyword.
    pub fn is(&self, keyword: &str) -> bool {
        !self.quoted && self.text.eq_ignore_ascii_case(keyword)
    }
}

pub fn join(tokens: &[Token]) -> String {
    tokens.iter().map(|token| token.text.as_str()).collect::<Vec<_>>().join(" ").replace(" ,", ",")
}

/// The tokens after `keyword`, if they start with it, and otherwise all of them.
pub fn skip<'t>(keyword: &str, tokens: &'t [Token]) -> &'t [Token] {
    if tokens.first().is_some_and(|first| first.is(keyword)) { &tokens[1..] } else { tokens }
}

/// Drops filler words, which a command may include to read naturally.
pub fn without(fillers: &[&str], tokens: &[Token]) -> Vec<Token> {
    tokens.iter().filter(|token| !fillers.iter().any(|word| token.is(word))).cloned().collect()
}

/// Quotes a name if a command would otherwise misread it.
pub fn quoted(name: &str) -> String {
    let is_plain = |token: &str| {
        !token.is_empty()
            && token.chars().all(char::is_alphanumeric)
            && !["on", "until", "before", "after"].contains(&&*token.to_lowercase())
    };
    if name.split(' ').all(is_plain) {
        name.into()
    } else {
        format!("\"{}\"", name.replace('"', "\"\""))
    }
}

/// A comma is a token of its own. Inside quotes, a doubled quote stands for one.
pub fn tokenize(line: &str) -> Vec<Token> {
    let mut tokens = Vec::new();
    let mut rest = line.trim().trim_start_matches([':', '\u{feff}']).chars().peekable();
    while rest.peek().is_some() {
        let (mut token, mut quote) = (Token { text: String::new(), quoted: false }, None);
        while let Some(c) = rest.next_if(|c| quote.is_some() || *c != ',' || token.text.is_empty())
        {
            match c {
                _ if quote == Some(c) && rest.next_if_eq(&c).is_none() => quote = None,
                _ if quote.is_some() => token.text.push(c),
                '"' | '\'' if token.text.is_empty() || token.text.ends_with('=') => {
                    quote = Some(c);
                    token.quoted = token.text.is_empty();
                }
                _ if c.is_whitespace() => break,
                _ => token.text.push(c),
            }
            if quote.is_none() && (token.is(",") || token.quoted) {
                break;
            }
        }
        tokens.extend((!token.text.is_empty()).then_some(token));
    }
    tokens
}

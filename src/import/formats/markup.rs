//! Markdown, Homebrewery and HTML, as plain lines that remember what their marks meant.

/// So that joining costs no more than reading does.
const MOST_JOINED: usize = 20;

#[derive(Clone, Debug, Default)]
pub struct Line {
    /// From 1.
    pub number: usize,
    pub text: String,
    pub is_a_heading: bool,
    /// A fence, or the end of a Homebrewery block.
    pub is_a_border: bool,
    /// The words in bold that it begins with.
    pub bold: Option<String>,
}

/// Without `<td>` and the like. A `<` that opens no tag stays.
fn without_tags(line: &str) -> String {
    let mut pieces = line.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |text, piece| {
        let is_a_tag = piece.starts_with(|c: char| c.is_ascii_alphabetic() || "/!".contains(c));
        match piece.split_once('>').filter(|_| is_a_tag) {
            Some(("strong" | "/strong" | "b" | "/b", rest)) => text + "**" + rest,
            Some((_, rest)) => text + " " + rest,
            None => text + "<" + piece,
        }
    })
}

/// `[shield](items/shield.md)` and `[[Conditions#Prone|prone]]` as what they show.
fn without_links(line: &str) -> String {
    let mut pieces = line.split("](");
    let first = pieces.next().unwrap_or_default().to_owned();
    let line =
        pieces.fold(first, |text, piece| text + piece.split_once(')').map_or(piece, |it| it.1));
    let shown = |piece: &str| match piece.split_once("]]") {
        Some((link, rest)) => format!("{}{rest}", link.rsplit('|').next().unwrap_or(link)),
        None => piece.into(),
    };
    line.split("[[").map(shown).collect::<String>().replace("![", "").replace('[', "")
}

pub fn lines(text: &str) -> impl Iterator<Item = Line> {
    text.lines().zip(1..).map(|(line, number)| {
        let line = without_links(&without_tags(line.trim_start_matches(['>', ' ', '\t'])));
        let line = html_escape::decode_html_entities(&line);
        let line = line.replace("\\page", "").replace("\\column", "").replace("::", " ");
        let line = line.trim();
        if line.starts_with("```") || line.starts_with("{{") || line == "}}" {
            return Line {
                number,
                is_a_border: !line.starts_with("{{") || line.contains("monster"),
                ..Line::default()
            };
        }
        let is_a_heading = line.starts_with('#');
        let line = ["- ", "* ", "• "]
            .iter()
            .fold(line.trim_start_matches('#').trim_start(), |line, bullet| {
                line.trim_start_matches(bullet)
            });
        let bold = line.strip_prefix("**").or(line.strip_prefix("_**")).or(line.strip_prefix("__"));
        let bold =
            bold.and_then(|rest| rest.trim_start_matches(['*', '_']).split(['*', '_']).next());
        // A star that closes no emphasis says that a spell is cast beforehand.
        let has_emphasis = line.starts_with('*') || line.contains(" *");
        let text =
            line.split("\\*").map(|it| if has_emphasis { it.replace('*', "") } else { it.into() });
        let text = text
            .collect::<Vec<_>>()
            .join("*")
            .replace(['_', '`', '\u{200b}'], "")
            .replace('|', " ");
        let text = text
            .split(|c: char| c.is_whitespace() || c.is_control())
            .filter(|it| !it.is_empty())
            .collect::<Vec<_>>()
            .join(" ");
        let text = if text.contains(char::is_alphanumeric) { text } else { String::new() };
        Line {
            number,
            text,
            is_a_heading,
            is_a_border: false,
            bold: bold.map(|it| it.trim().into()),
        }
    })
}

/// A paste may break a line within a word, or within parentheses.
pub fn unbroken(lines: impl Iterator<Item = Line>) -> Vec<Line> {
    let (mut whole, mut was_joined) = (Vec::<Line>::new(), 0);
    for line in lines {
        let last = whole.last_mut().filter(|_| was_joined < MOST_JOINED);
        match last.and_then(|last| Some((joined(&last.text, &line.text)?, last))) {
            Some((text, last)) => (last.text, was_joined) = (text, was_joined + 1),
            None => {
                whole.push(line);
                was_joined = 0;
            }
        }
    }
    whole
}

fn joined(line: &str, next: &str) -> Option<String> {
    let is_open = line.rfind('(') > line.rfind(')');
    let closes = next.find(')').is_some_and(|at| !next[..at].contains('('));
    match line.strip_suffix(['-', '–', '\u{ad}']) {
        Some(head) if next.starts_with(char::is_lowercase) => {
            let is_broken = head.ends_with(char::is_lowercase) && !head.ends_with("foot");
            Some(format!("{}{next}", if is_broken { head } else { line }))
        }
        Some(_) if is_open && closes => Some(format!("{line}{next}")),
        _ => (is_open && closes).then(|| format!("{line} {next}")),
    }
}

//! Styled text, and its width and wrapping. A style is marked in the string by a control character,
//! so that styled text can pass through translated messages. Users' text goes through `escape`,
//! which removes such characters.

use colored::{ColoredString, Colorize};
use unicode_width::{UnicodeWidthChar, UnicodeWidthStr};

#[derive(Clone, Copy, Debug, PartialEq, Eq, strum::FromRepr, strum::VariantArray)]
pub enum Style {
    Plain,
    Bold,
    Dim,
    Good,
    Warning,
    Bad,
    Cyan,
    Magenta,
    Blue,
    /// Reverse video, which is visible without colour too.
    Highlight,
}

const FIRST_MARKER: u8 = 0x10;

impl Style {
    /// Uses the terminal's palette, which its theme keeps readable on dark and light backgrounds.
    pub fn for_team(index: usize) -> Self {
        [Self::Cyan, Self::Magenta, Self::Good, Self::Blue, Self::Warning, Self::Bad][index % 6]
    }

    pub fn paint(self, text: impl AsRef<str>) -> String {
        let (open, close) = (char::from(FIRST_MARKER + self as u8), char::from(FIRST_MARKER));
        // The end of a nested style switches back to this one.
        format!("{open}{}{close}", text.as_ref().replace(close, open.encode_utf8(&mut [0; 4])))
    }

    fn from_marker(c: char) -> Option<Self> {
        Self::from_repr((c as usize).checked_sub(FIRST_MARKER.into())?)
    }

    fn colour(self, text: &str) -> ColoredString {
        match self {
            Self::Plain => text.normal(),
            Self::Bold => text.bold(),
            Self::Dim => text.dimmed(),
            Self::Good => text.green(),
            Self::Warning => text.yellow(),
            Self::Bad => text.red(),
            Self::Cyan => text.cyan(),
            Self::Magenta => text.magenta(),
            Self::Blue => text.blue(),
            Self::Highlight => text.reversed(),
        }
    }
}

/// Control characters, and those that reorder or break a line.
pub fn is_unsafe_char(c: char) -> bool {
    c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

pub fn escape(text: &str) -> String {
    let shown = |c| match c {
        '\t' | '\n' => ' ',
        _ if is_unsafe_char(c) => char::REPLACEMENT_CHARACTER,
        _ => c,
    };
    text.chars().map(shown).collect()
}

/// Quotes text as a shell argument, if it needs that.
pub fn shell_quote(text: &str) -> String {
    match text {
        _ if text.chars().all(|c| c.is_alphanumeric() || "/._-:=+,%".contains(c)) => text.into(),
        _ if text.contains(['"', '$', '`', '!']) => format!("'{}'", text.replace('\'', r"'\''")),
        _ => format!("\"{text}\""),
    }
}

pub fn spans(text: &str) -> impl Iterator<Item = (Style, &str)> {
    let marks = text.chars().filter_map(Style::from_marker);
    let styles = std::iter::once(Style::Plain).chain(marks);
    styles.zip(text.split(|c| Style::from_marker(c).is_some())).filter(|span| !span.1.is_empty())
}

/// Converts styles to ANSI codes if colour is on, and escapes all other control characters.
pub fn to_ansi(text: &str) -> String {
    spans(text).map(|(style, span)| style.colour(&escape(span)).to_string()).collect()
}

pub fn width(text: &str) -> usize {
    spans(text).map(|(_, span)| span.width()).sum()
}

pub fn max_width<T: AsRef<str>>(texts: impl IntoIterator<Item = T>) -> usize {
    texts.into_iter().map(|text| width(text.as_ref())).max().unwrap_or(0)
}

/// The width of each column that the first row has.
pub fn column_widths(rows: &[Vec<String>]) -> Vec<usize> {
    let widest = |index: usize| max_width(rows.iter().filter_map(|row| row.get(index)));
    (0..rows.first().map_or(0, Vec::len)).map(widest).collect()
}

pub fn comma_list(terms: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(terms).join(", ")
}

pub fn indent(line: String) -> String {
    format!("  {line}")
}

pub fn pad(text: &str, columns: usize) -> String {
    format!("{text}{}", " ".repeat(columns.saturating_sub(width(text))))
}

/// Truncates to `columns`, ending in an ellipsis if anything was cut.
pub fn truncate(text: &str, columns: usize) -> String {
    if width(text) <= columns {
        return text.into();
    }
    let (kept, _) = split_at_width(text, columns.saturating_sub(1));
    format!("{kept}…{}", char::from(FIRST_MARKER))
}

/// Like `fit`, but it keeps the number that tells "Giant Centipede 1" from "Giant Centipede 2".
pub fn fit_name(name: &str, columns: usize) -> String {
    let plain = strip_styles(name);
    match plain.rsplit_once(' ').filter(|(_, number)| number.parse::<u32>().is_ok()) {
        Some((_, number)) if width(name) > columns && columns > number.len() + 1 => {
            pad(&(truncate(name, columns - number.len()) + number), columns)
        }
        _ => fit(name, columns),
    }
}

/// Truncates or pads to exactly `columns`.
pub fn fit(text: &str, columns: usize) -> String {
    pad(&truncate(text, columns), columns)
}

fn split_at_width(text: &str, columns: usize) -> (&str, &str) {
    let mut used = 0;
    let end = text.char_indices().find(|(_, c)| {
        // The emoji selector widens the character before it.
        used += if *c == '\u{fe0f}' { 1 } else { c.width().unwrap_or(0) };
        used > columns
    });
    text.split_at(end.map_or(text.len(), |(index, _)| index))
}

/// Breaks a line after a clause, or else at a space. Continuation lines keep their style, and are
/// indented a little further.
pub fn wrap(text: &str, columns: usize) -> Vec<String> {
    let indent = text.len() - text.trim_start_matches(' ').len();
    let indent = " ".repeat((indent + 2).min(columns / 2));
    let mut lines = Vec::new();
    let (mut lead, mut rest) = (String::new(), text);
    loop {
        let room = columns.saturating_sub(width(&lead)).max(2);
        let (head, tail) = split_at_width(rest, room);
        if tail.is_empty() || width(rest) <= room {
            lines.push(lead + rest);
            return lines;
        }
        let clause = head
            .rfind("; ")
            .map(|index| index + 1)
            .filter(|index| width(&head[..*index]) * 2 > room);
        let space = clause.or_else(|| head.rfind(' ').filter(|_| !tail.starts_with(' ')));
        let end = space.filter(|index| !head[..*index].trim().is_empty()).unwrap_or(head.len());
        let line = lead + rest[..end].trim_end_matches(' ');
        let style = line.chars().rfind(|c| Style::from_marker(*c).is_some());
        lead = indent.chars().chain(style).collect();
        rest = rest[end..].trim_start_matches(' ');
        lines.push(line);
    }
}

/// The bar is empty only at zero health, and full only at maximum health.
pub fn health_bar(health: i32, max_health: i32, cells: usize) -> String {
    let (health, whole) = (i64::from(health.max(0)), i64::from(max_health.max(1)));
    let filled = match health {
        0 => 0,
        _ if health >= whole => cells,
        _ => ((health * cells as i64 + whole / 2) / whole).clamp(1, cells as i64 - 1) as usize,
    };
    let style = match health {
        _ if health * 2 > whole => Style::Good,
        _ if health * 4 > whole => Style::Warning,
        _ => Style::Bad,
    };
    style.paint("█".repeat(filled)) + &Style::Dim.paint("░".repeat(cells - filled))
}

/// The text without its styles.
pub fn strip_styles(text: &str) -> String {
    spans(text).map(|(_, span)| span).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn styles_take_no_room_and_nest() {
        let text = Style::Bad.paint(format!("a{}c", Style::Cyan.paint("龍")));
        assert_eq!(width(&text), 4);
        let expected = [(Style::Bad, "a"), (Style::Cyan, "龍"), (Style::Bad, "c")];
        assert_eq!(spans(&text).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn wrapping_keeps_words_and_styles() {
        let lines = wrap(&Style::Bad.paint("one two three"), 8);
        let plain: Vec<_> = lines.iter().map(|line| strip_styles(line)).collect();
        assert_eq!(plain, ["one two", "  three"]);
        assert_eq!(spans(&lines[1]).last(), Some((Style::Bad, "three")));
        assert_eq!(wrap("龍龍龍龍", 6), ["龍龍龍", "  龍"]);
    }

    #[test]
    fn nearly_full_and_nearly_empty_bars_show_it() {
        assert_eq!(strip_styles(&health_bar(999, 1000, 4)), "███░");
        assert_eq!(strip_styles(&health_bar(1, 1000, 4)), "█░░░");
    }

    #[test]
    fn escaping_removes_control_codes_and_style_markers() {
        assert_eq!(escape("a\x1b[2J\u{9b}\x11"), "a�[2J��");
    }
}

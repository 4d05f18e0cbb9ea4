//! The built-in libraries as text to browse. A line `## Heading` opens a section, and blank lines part its entries.

use indexmap::IndexSet;

use super::library::BUILT_IN;

pub struct Entry {
    pub section: &'static str,
    /// The first is its own; any others are of the conditions and actions that go with it.
    pub names: IndexSet<&'static str>,
    pub text: &'static str,
}

pub fn file(name: &str) -> Option<&'static str> {
    let is_it = |known: &str| {
        [known, known.rsplit('/').next().unwrap_or(known)]
            .iter()
            .any(|it| it.eq_ignore_ascii_case(name))
    };
    BUILT_IN.iter().find(|it| is_it(it.0)).map(|it| it.1)
}

/// In the order of the files.
pub fn entries() -> Vec<Entry> {
    let (mut entries, mut section) = (Vec::new(), "");
    for text in BUILT_IN.iter().flat_map(|it| it.1.split("\n\n")) {
        section = text.strip_prefix("## ").unwrap_or(section);
        let is_a_creature = text.contains("[[combatants]]");
        let names: IndexSet<_> =
            text.lines().filter_map(|line| name_in(line, is_a_creature)).collect();
        entries.extend((!names.is_empty()).then_some(Entry { section, names, text }));
    }
    entries
}

fn name_in(line: &str, is_a_creature: bool) -> Option<&str> {
    let header = line
        .strip_suffix(']')
        .filter(|_| line.starts_with('['))
        .map(|it| it.trim_matches(['[', ']']));
    let name = match header {
        Some(header) => header.strip_prefix("actions.").or(header.strip_prefix("conditions.")),
        None => line.strip_prefix("name = ").filter(|_| is_a_creature),
    };
    name.map(|name| name.trim_matches('"'))
}

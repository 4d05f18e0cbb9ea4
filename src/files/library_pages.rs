//! Splits the built-in libraries' text into entries to browse. A line `## Heading` starts a
//! section, and blank lines separate its entries.

use indexmap::IndexSet;

use super::library::BUILT_IN;

pub struct Entry {
    pub section: &'static str,
    /// The entry's own name, then those of the conditions and actions that it also defines.
    pub names: IndexSet<&'static str>,
    pub text: &'static str,
}

/// The text of a built-in library, named with or without its folder.
pub fn file(name: &str) -> Option<&'static str> {
    let matches = |path: &str| {
        let short = path.rsplit('/').next().unwrap_or(path);
        path.eq_ignore_ascii_case(name) || short.eq_ignore_ascii_case(name)
    };
    BUILT_IN.iter().find(|(path, _)| matches(path)).map(|(_, text)| *text)
}

/// All entries, in the order of the files.
pub fn entries() -> Vec<Entry> {
    let (mut entries, mut section) = (Vec::new(), "");
    for text in BUILT_IN.iter().flat_map(|(_, text)| text.split("\n\n")) {
        section = text.strip_prefix("## ").unwrap_or(section);
        let is_creature = text.contains("[[combatants]]");
        let names: IndexSet<_> =
            text.lines().filter_map(|line| name_in(line, is_creature)).collect();
        entries.extend((!names.is_empty()).then_some(Entry { section, names, text }));
    }
    entries
}

fn name_in(line: &str, is_creature: bool) -> Option<&str> {
    let header =
        (line.starts_with('[') && line.ends_with(']')).then(|| line.trim_matches(['[', ']']));
    let name = match header {
        Some(header) => header.strip_prefix("actions.").or(header.strip_prefix("conditions.")),
        None => line.strip_prefix("name = ").filter(|_| is_creature),
    };
    name.map(|name| name.trim_matches('"'))
}

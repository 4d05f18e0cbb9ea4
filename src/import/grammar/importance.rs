//! Rates how much it matters if a word is not understood.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::words::stems;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Importance {
    #[default]
    Plain,
    /// A word such as "or" or "instead": what follows it may not apply.
    Branching,
    /// A word such as "if" or "unless": the clause just before it may not apply either.
    Qualifying,
    /// A term of the rules.
    Rule,
    /// A term that may decide a fight.
    Critical,
}

static IMPORTANCE: LazyLock<HashMap<String, Importance>> = LazyLock::new(|| {
    let mut table = HashMap::default();
    for line in include_str!("../phrases/importance.txt").lines() {
        if let Some((name, words)) = line.split_once(':')
            && let Ok(importance) = name.parse()
        {
            table.extend(stems(words).into_iter().map(|word| (word, importance)));
        }
    }
    table
});

impl Importance {
    pub fn of(stem: &str) -> Self {
        let is_dice = stem.starts_with(|c: char| c.is_ascii_digit()) && stem.contains('d');
        if is_dice { Self::Rule } else { IMPORTANCE.get(stem).copied().unwrap_or_default() }
    }
}

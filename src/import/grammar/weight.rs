//! How much it matters that a word was not understood.

use std::sync::LazyLock;

use foldhash::HashMap;

use super::words::stems;

#[derive(Clone, Copy, Debug, Default, PartialEq, PartialOrd, Eq, Ord, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Weight {
    #[default]
    Plain,
    /// What follows it may not hold.
    Turning,
    /// Nor may what stands just before it.
    Qualifying,
    /// A word of the rules.
    Weighty,
    /// It may decide a fight.
    Grave,
}

static WEIGHTS: LazyLock<HashMap<String, Weight>> = LazyLock::new(|| {
    let lines = include_str!("../phrases/weights.txt").lines();
    let lists = lines.filter_map(|line| {
        let (weight, words) = line.split_once(':')?;
        Some((weight.parse::<Weight>().ok()?, stems(words)))
    });
    lists.flat_map(|(weight, words)| words.into_iter().map(move |word| (word, weight))).collect()
});

impl Weight {
    pub fn of(stem: &str) -> Self {
        let is_dice = stem.starts_with(|c: char| c.is_ascii_digit()) && stem.contains('d');
        if is_dice { Self::Weighty } else { WEIGHTS.get(stem).copied().unwrap_or_default() }
    }
}

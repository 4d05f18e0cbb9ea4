//! Writes the notes on what matters in a fight but is not modelled.

use std::cmp::Reverse;

use super::Converted;
use super::features::ParsedFeature;
use crate::import::grammar::words::{Importance, max_importance, normalize, strip_markup, words};
use crate::import::stat_block::Section;

/// Notes sort by importance, then with wholly missing features first, then by position.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    priority: Reverse<(Importance, bool)>,
    position: usize,
    pub text: String,
}

impl Note {
    /// A note that is about no single feature.
    pub fn general(importance: Importance, text: String) -> Self {
        Self { priority: Reverse((importance, true)), position: 0, text }
    }
}

/// The note for a feature, if it needs one.
pub fn note(source: &ParsedFeature, position: usize, converted: &Converted) -> Option<Note> {
    let ParsedFeature { feature, title, parsed, casting, .. } = source;
    let unknown_spells = casting.as_ref().map(|casting| casting.unknown.join(", "));
    if let Some(unknown) = unknown_spells.filter(|names| !names.is_empty()) {
        let text = format!("Spells ({unknown})");
        return Some(Note { position, ..Note::general(Importance::Rule, text) });
    }
    let unparsed: Vec<_> =
        title.unparsed.iter().chain(&parsed.unparsed).map(String::as_str).collect();
    let does_nothing = converted.candidates.is_empty()
        && parsed.passives.is_empty()
        && parsed.charges_with.is_none();
    let may_do_nothing = parsed.is_partly_irrelevant
        || parsed.has_options
        || parsed.legendary_uses.is_some()
        || casting.is_some()
        || feature.section == Section::Traits
        || !parsed.plan.is_empty();
    let only_title_is_unparsed = does_nothing && parsed.unparsed.is_empty();
    let is_understood = unparsed.is_empty() || only_title_is_unparsed;
    if converted.is_complete && is_understood && (!does_nothing || may_do_nothing) {
        return None;
    }
    let quotes_everything = does_nothing || unparsed.is_empty();
    let text = if quotes_everything { strip_markup(&feature.text) } else { unparsed.join(" ") };
    let importance = max_importance(&words(&normalize(&text))).max(Importance::Rule);
    // A feature with no text may have had its one sentence taken for a name.
    let text = if text.is_empty() { feature.name.clone() } else { text };
    let text = format!("{}{}: {text}", title.name, if does_nothing { "" } else { ", in part" });
    Some(Note { priority: Reverse((importance, does_nothing)), position, text })
}

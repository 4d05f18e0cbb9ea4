//! Writes the notes on what matters in a fight but is not modelled.

use super::features::ParsedFeature;
use crate::import::grammar::importance::Importance;
use crate::import::grammar::words::{max_importance, normalize, strip_markup, words};
use crate::import::stat_block::Section;

/// Notes sort by importance, then with wholly missing features first, then by position.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    priority: std::cmp::Reverse<(Importance, bool)>,
    position: usize,
    pub text: String,
}

impl Note {
    pub fn new(
        importance: Importance,
        is_wholly_missing: bool,
        position: usize,
        text: String,
    ) -> Self {
        Self {
            priority: std::cmp::Reverse((importance.max(Importance::Rule), is_wholly_missing)),
            position,
            text,
        }
    }
}

/// The note for a feature, if it needs one. `is_complete` is whether its actions cover everything
/// that was parsed from it.
pub fn note(
    source: &ParsedFeature,
    position: usize,
    has_actions: bool,
    is_complete: bool,
) -> Option<Note> {
    let ParsedFeature { feature, title, parsed, casting, .. } = source;
    let unknown_spells = casting.as_ref().map(|casting| casting.unknown.join(", "));
    if let Some(unknown) = unknown_spells.filter(|names| !names.is_empty()) {
        return Some(Note::new(Importance::Rule, true, position, format!("Spells ({unknown})")));
    }
    let unparsed: Vec<_> =
        title.unparsed.iter().chain(&parsed.unparsed).map(String::as_str).collect();
    let does_nothing = !has_actions && parsed.passives.is_empty() && parsed.charges_with.is_none();
    let may_do_nothing = parsed.is_partly_irrelevant
        || parsed.has_options
        || parsed.legendary_uses.is_some()
        || casting.is_some()
        || feature.section == Section::Traits
        || !parsed.plan.is_empty();
    let is_understood = if does_nothing {
        may_do_nothing && parsed.unparsed.is_empty()
    } else {
        unparsed.is_empty()
    };
    if is_complete && is_understood {
        return None;
    }
    let text = if does_nothing || unparsed.is_empty() {
        strip_markup(&feature.text)
    } else {
        unparsed.join(" ")
    };
    let importance = max_importance(&words(&normalize(&text)));
    // A feature with no text may have had its one sentence taken for a name.
    let text = if text.is_empty() { feature.name.clone() } else { text };
    let extent = if does_nothing { "" } else { ", in part" };
    Some(Note::new(importance, does_nothing, position, format!("{}{extent}: {text}", title.name)))
}

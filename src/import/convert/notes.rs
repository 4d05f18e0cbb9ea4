//! Writes the notes on what matters in a fight but is not modelled.

use super::features::Read;
use crate::import::grammar::weight::Weight;
use crate::import::grammar::words::{max_importance, plain, unmarked, words};
use crate::import::stat_block::Section;

/// Notes sort by importance, then with wholly missing features first, then by position.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    gravity: std::cmp::Reverse<(Weight, bool)>,
    place: usize,
    pub text: String,
}

impl Note {
    pub fn of(importance: Weight, is_wholly_missing: bool, position: usize, text: String) -> Self {
        Self {
            gravity: std::cmp::Reverse((importance.max(Weight::Weighty), is_wholly_missing)),
            place: position,
            text,
        }
    }
}

/// The note for a feature, if it needs one. `is_complete` is whether its actions cover everything
/// that was parsed from it.
pub fn note(source: &Read, position: usize, has_actions: bool, is_complete: bool) -> Option<Note> {
    let Read { feature, title, reading: parsed, casting, .. } = source;
    let unknown_spells = casting.as_ref().map(|casting| casting.unknown.join(", "));
    if let Some(unknown) = unknown_spells.filter(|names| !names.is_empty()) {
        return Some(Note::of(Weight::Weighty, true, position, format!("Spells ({unknown})")));
    }
    let unparsed: Vec<_> = title.unread.iter().chain(&parsed.unread).map(String::as_str).collect();
    let does_nothing = !has_actions && parsed.gifts.is_empty() && parsed.charges_with.is_none();
    let may_do_nothing = parsed.is_partly_idle
        || parsed.has_options
        || parsed.legendary_uses.is_some()
        || casting.is_some()
        || feature.section == Section::Traits
        || !parsed.plan.is_empty();
    let is_understood =
        if does_nothing { may_do_nothing && parsed.unread.is_empty() } else { unparsed.is_empty() };
    if is_complete && is_understood {
        return None;
    }
    let text = if does_nothing || unparsed.is_empty() {
        unmarked(&feature.text)
    } else {
        unparsed.join(" ")
    };
    let importance = max_importance(&words(&plain(&text)));
    // A feature with no text may have had its one sentence taken for a name.
    let text = if text.is_empty() { feature.name.clone() } else { text };
    let extent = if does_nothing { "" } else { ", in part" };
    Some(Note::of(importance, does_nothing, position, format!("{}{extent}: {text}", title.name)))
}

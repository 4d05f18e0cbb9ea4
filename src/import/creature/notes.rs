//! What of a creature matters in a fight and is not modelled.

use super::features::Read;
use crate::import::grammar::weight::Weight;
use crate::import::grammar::words::{plain, unmarked, words};
use crate::import::reading::gravest;
use crate::import::stat_block::Section;

/// The gravest sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Note {
    gravity: std::cmp::Reverse<(Weight, bool)>,
    place: usize,
    pub text: String,
}

impl Note {
    pub fn of(weight: Weight, is_whole: bool, place: usize, text: String) -> Self {
        Self { gravity: std::cmp::Reverse((weight.max(Weight::Weighty), is_whole)), place, text }
    }
}

/// `made` says whether there are no moves, and whether they are all that was read; `None` if what was read is of no use.
pub fn note(read: &Read, place: usize, made: Option<(bool, bool)>) -> Option<Note> {
    let Read { feature, title, reading, casting, .. } = read;
    if let Some(unknown) =
        casting.as_ref().map(|it| it.unknown.join(", ")).filter(|it| !it.is_empty())
    {
        return Some(Note::of(Weight::Weighty, true, place, format!("Spells ({unknown})")));
    }
    let unread: Vec<_> = title.unread.iter().chain(&reading.unread).map(String::as_str).collect();
    let (has_no_moves, is_whole) = made.unwrap_or((true, false));
    let does_nothing = has_no_moves && reading.gifts.is_empty() && reading.charges_with.is_none();
    let is_known =
        reading.is_partly_idle || reading.has_options || reading.legendary_uses.is_some();
    let is_harmless = is_known
        || casting.is_some()
        || feature.section == Section::Traits
        || !reading.plan.is_empty();
    if is_whole
        && (unread.is_empty() || does_nothing && reading.unread.is_empty())
        && (!does_nothing || is_harmless)
    {
        return None;
    }
    let text =
        if does_nothing || unread.is_empty() { unmarked(&feature.text) } else { unread.join(" ") };
    let weight = gravest(&words(&plain(&text)));
    // A sentence may stand where a name should.
    let text = if text.is_empty() { feature.name.clone() } else { text };
    let extent = if does_nothing { "" } else { ", in part" };
    Some(Note::of(weight, does_nothing, place, format!("{}{extent}: {text}", title.name)))
}

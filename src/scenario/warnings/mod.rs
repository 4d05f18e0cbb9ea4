//! Finds what is legal in a scenario but probably not what its author meant.

mod combatants;
mod typos;
mod unused_keys;
mod warning;

pub use warning::Warning;

use std::collections::BTreeSet;

use super::fight::Fight;
use super::model::is_same_name;
use crate::battle::compiled::{Walk, Words};

/// The warnings of a fight and of the rest of its series.
pub fn warnings(first: &Fight) -> Vec<Warning> {
    let fights: Vec<_> =
        first.and_later().map(|fight| (&fight.compiled.words, fight_warnings(fight))).collect();
    // A word is no typo if some fight of the series has a use for it.
    let is_used = |word: &String| {
        let is_about_it = |warning: &Warning| matches!(warning, Warning::Stray { word: other, .. } if other == word);
        fights.iter().any(|(words, found)| has_word(words, word) && !found.iter().any(is_about_it))
    };
    let mut all: BTreeSet<_> = fights.iter().flat_map(|(_, found)| found.clone()).collect();
    all.retain(|warning| !matches!(warning, Warning::Stray { word, .. } if is_used(word)));
    all.into_iter().collect()
}

/// The warnings that a change introduced.
pub fn new_warnings(before: &Fight, after: &Fight) -> Vec<Warning> {
    let mut found = warnings(after);
    if !found.is_empty() {
        let old: BTreeSet<_> = warnings(before).into_iter().collect();
        found.retain(|warning| !old.contains(warning));
    }
    found
}

fn has_word(Words { stats, labels, types, tags, .. }: &Words, word: &str) -> bool {
    [stats, labels, types, tags].into_iter().flatten().any(|known| is_same_name(known, word))
}

fn fight_warnings(fight: &Fight) -> BTreeSet<Warning> {
    let compiled = &fight.compiled;
    let effects = compiled.contents().effects;
    let mut found = BTreeSet::new();
    found.extend(typos::unknown_words(fight, &effects));
    found.extend(typos::unknown_event_words(fight));
    found.extend(typos::misspelled_teams(&compiled.teams));
    found.extend(unused_keys::useless_short_rest(compiled));
    // The other checks are about numbers and tactics, which a referee's combatants need not have.
    if compiled.refereed {
        return found;
    }
    if compiled.teams.iter().filter(|team| !team.members.is_empty()).count() == 1 {
        found.insert(Warning::OneTeam);
    }
    // The first member of each combatant definition stands for all of them.
    let mut representatives: Vec<_> = compiled.blank.ids().collect();
    representatives.dedup_by_key(|id| compiled.members[id.index()].entry);
    for &id in &representatives {
        found.extend(combatants::unreachable_actions(fight, id));
        found.extend(combatants::self_defeating_actions(fight, id));
        found.extend(combatants::unaffordable_actions(fight, id, &effects));
        found.extend(unused_keys::without_basic_attack(fight, id));
        found.extend(unused_keys::without_required_key(fight, id));
    }
    found.extend(combatants::harmless_teams(compiled, &representatives, &effects));
    found.extend(combatants::doubtful_targets(fight, &representatives));
    found.extend(combatants::mortal_wounds(fight));
    found.extend(combatants::never_present(fight, &representatives, &effects));
    found.extend(combatants::missing_target_stats(fight, &representatives));
    found.extend(unused_keys::under_turn_order(fight, &representatives));
    found.extend(unused_keys::overridden_initiatives(fight));
    found.extend(typos::fractional_percentages(fight));
    found
}

//! Guesses which creatures belong in one encounter, from their names, types and languages.

use std::collections::{HashMap, HashSet};

use crate::scenario::model::CombatantDef;

/// Any two creatures of one of these types go together. Beasts, such as a bear and a shark, need
/// not.
const CLOSE_KNIT: [&str; 6] = ["celestial", "construct", "fey", "ooze", "plant", "undead"];
/// A word shared by more names than this, such as "Giant" or "Adult", does not mark a family.
const LARGEST_FAMILY: usize = 8;
/// A language spoken by more than this share of a large bestiary does not link its speakers.
const MOST_SPEAKERS: f64 = 0.1;
const EVERYONES_TONGUES: [&str; 2] = ["Common", "Undercommon"];

struct Marks<'a> {
    /// The creature type: "undead" for "Medium undead (shapechanger)".
    kind: String,
    names: HashSet<&'a str>,
    tongues: HashSet<&'a str>,
    /// A generic humanoid, such as a bandit, a guard or a mage.
    is_of_any_people: bool,
}

fn capitalised(text: &str) -> HashSet<&str> {
    let words = text.split(|c: char| !c.is_alphabetic());
    words.filter(|word| word.starts_with(char::is_uppercase)).collect()
}

/// Keeps names of several words whole: "Giant Owl" is one language, unrelated to "Giant".
fn tongues_in(line: &str) -> HashSet<&str> {
    let pieces = line.split([',', ';', '(', ')']).flat_map(|piece| piece.split(" and "));
    let named = pieces.filter_map(|piece| Some(&piece[piece.find(char::is_uppercase)?..]));
    named.filter_map(|piece| piece.split(" but ").next()).map(str::trim).collect()
}

impl<'a> Marks<'a> {
    fn of(creature: &'a CombatantDef) -> Self {
        let kind = creature.kind.as_deref().unwrap_or_default().to_lowercase();
        let kind = kind.split(['(', ',']).next().and_then(|text| text.split_whitespace().last());
        let mut lines = creature.text.iter();
        let languages = lines.find_map(|line| line.strip_prefix("Languages:")).unwrap_or_default();
        Self {
            is_of_any_people: kind == Some("humanoid")
                && (languages.contains("any ") || languages.trim() == EVERYONES_TONGUES[0]),
            kind: kind.unwrap_or_default().into(),
            names: capitalised(creature.name.split(',').next().unwrap_or_default()),
            tongues: tongues_in(languages),
        }
    }
}

/// Whether a creature's only speed above 10 feet is its swimming speed.
pub fn lives_only_in_water(creature: &CombatantDef) -> bool {
    let speed =
        creature.text.iter().find_map(|line| line.strip_prefix("Speed:")).unwrap_or_default();
    let is_fast = |speed: &&str| {
        speed.split_whitespace().any(|word| word.parse().is_ok_and(|feet: u32| feet > 10))
    };
    let mut speeds = speed.split(',').filter(is_fast).peekable();
    speeds.peek().is_some() && speeds.all(|speed| speed.contains("swim"))
}

pub struct Company<'a> {
    marks: HashMap<&'a str, Marks<'a>>,
}

fn counted<'a>(words: impl Iterator<Item = &'a str>) -> HashMap<&'a str, usize> {
    let mut counts = HashMap::new();
    words.for_each(|word| *counts.entry(word).or_default() += 1);
    counts
}

impl<'a> Company<'a> {
    pub fn among(all: &'a [CombatantDef]) -> Self {
        let features = all.iter().rev().map(|def| (&*def.name, Marks::of(def)));
        let mut features: HashMap<_, _> = features.collect();
        let names = counted(features.values().flat_map(|features| features.names.iter().copied()));
        let languages =
            counted(features.values().flat_map(|features| features.tongues.iter().copied()));
        let max_speakers = LARGEST_FAMILY.max((features.len() as f64 * MOST_SPEAKERS) as usize);
        for own in features.values_mut() {
            own.names.retain(|word| names[word] <= LARGEST_FAMILY);
            own.tongues.retain(|language| {
                languages[language] <= max_speakers && !EVERYONES_TONGUES.contains(language)
            });
        }
        Self { marks: features }
    }

    /// Creatures with no type go together if they come from the same bestiary.
    pub fn go_together(&self, first: &CombatantDef, second: &CombatantDef) -> bool {
        let (Some(a), Some(b)) = (self.marks.get(&*first.name), self.marks.get(&*second.name))
        else {
            return false;
        };
        let are_alike = a.kind.is_empty() && first.source == second.source
            || CLOSE_KNIT.contains(&&*a.kind)
            || a.is_of_any_people && b.is_of_any_people
            || !a.names.is_disjoint(&b.names);
        a.kind == b.kind && are_alike || !a.tongues.is_disjoint(&b.tongues)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn related_creatures_are_found_by_name_type_or_language() {
        let all = [
            ("Wolf", "Medium beast", ""),
            ("Dire Wolf", "Large beast", ""),
            ("Shark", "Large beast", ""),
            ("Ogre", "Large giant", "Common, Giant"),
            ("Snow Hound", "Large monstrosity", "understands Giant but can't speak"),
            ("Great Owl", "Large beast", "Giant Owl, understands Common and Elvish"),
            ("Guard", "Medium humanoid (any race)", "any one language (usually Common)"),
            ("Priest", "Medium humanoid", "any two languages"),
            ("Ghost", "Medium undead", "Common"),
            ("Zombie", "Medium undead", ""),
        ];
        let all = all.map(|(name, kind, languages)| CombatantDef {
            name: name.into(),
            kind: Some(kind.into()),
            text: crate::scenario::shapes::Several::one(format!("Languages: {languages}")),
            ..CombatantDef::default()
        });
        let affinity = Company::among(&all);
        let pairs = (0..all.len()).flat_map(|one| (0..one).map(move |other| (other, one)));
        let related: Vec<_> =
            pairs.filter(|pair| affinity.go_together(&all[pair.0], &all[pair.1])).collect();
        assert_eq!(related, [(0, 1), (3, 4), (6, 7), (8, 9)]);
    }
}

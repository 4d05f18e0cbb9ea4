//! Which creatures of a bestiary belong together, judged from their names, types and tongues.

use std::collections::{HashMap, HashSet};

use crate::scenario::model::CombatantDef;

/// Any two of one of these types may be met together. A bear and a shark may not.
const CLOSE_KNIT: [&str; 6] = ["celestial", "construct", "fey", "ooze", "plant", "undead"];
/// So many with one word in their names, as with "Giant" or "Adult", are no family.
const LARGEST_FAMILY: usize = 8;
/// Nor does a tongue bind that more than this share of a large bestiary speaks.
const MOST_SPEAKERS: f64 = 0.1;
const EVERYONES_TONGUES: [&str; 2] = ["Common", "Undercommon"];

struct Marks<'a> {
    /// "undead", of "Medium undead (shapechanger)".
    kind: String,
    names: HashSet<&'a str>,
    tongues: HashSet<&'a str>,
    /// A bandit, a guard or a mage of no people in particular.
    is_of_any_people: bool,
}

fn capitalised(text: &str) -> HashSet<&str> {
    let words = text.split(|c: char| !c.is_alphabetic());
    words.filter(|word| word.starts_with(char::is_uppercase)).collect()
}

/// "Giant Owl" is one tongue, and no kind of Giant.
fn tongues_in(line: &str) -> HashSet<&str> {
    let pieces = line.split([',', ';', '(', ')']).flat_map(|piece| piece.split(" and "));
    let named = pieces.filter_map(|piece| Some(&piece[piece.find(char::is_uppercase)?..]));
    named.filter_map(|piece| piece.split(" but ").next()).map(str::trim).collect()
}

impl<'a> Marks<'a> {
    fn of(creature: &'a CombatantDef) -> Self {
        let kind = creature.kind.as_deref().unwrap_or_default().to_lowercase();
        let kind = kind.split(['(', ',']).next().and_then(|it| it.split_whitespace().last());
        let mut lines = creature.text.iter();
        let tongues = lines.find_map(|line| line.strip_prefix("Languages:")).unwrap_or_default();
        Self {
            is_of_any_people: kind == Some("humanoid")
                && (tongues.contains("any ") || tongues.trim() == EVERYONES_TONGUES[0]),
            kind: kind.unwrap_or_default().into(),
            names: capitalised(creature.name.split(',').next().unwrap_or_default()),
            tongues: tongues_in(tongues),
        }
    }
}

/// It swims, and can hardly walk.
pub fn lives_only_in_water(creature: &CombatantDef) -> bool {
    let speed =
        creature.text.iter().find_map(|line| line.strip_prefix("Speed:")).unwrap_or_default();
    let is_fast = |way: &&str| {
        way.split_whitespace().any(|word| word.parse().is_ok_and(|feet: u32| feet > 10))
    };
    let mut ways = speed.split(',').filter(is_fast).peekable();
    ways.peek().is_some() && ways.all(|way| way.contains("swim"))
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
        let marks = all.iter().rev().map(|it| (&*it.name, Marks::of(it)));
        let mut marks: HashMap<_, _> = marks.collect();
        let names = counted(marks.values().flat_map(|it| it.names.iter().copied()));
        let tongues = counted(marks.values().flat_map(|it| it.tongues.iter().copied()));
        let most_speakers = LARGEST_FAMILY.max((marks.len() as f64 * MOST_SPEAKERS) as usize);
        for own in marks.values_mut() {
            own.names.retain(|word| names[word] <= LARGEST_FAMILY);
            own.tongues
                .retain(|it| tongues[it] <= most_speakers && !EVERYONES_TONGUES.contains(it));
        }
        Self { marks }
    }

    /// Of creatures that have no type nothing is known but that they share a bestiary.
    pub fn go_together(&self, one: &CombatantDef, other: &CombatantDef) -> bool {
        let (Some(its), Some(theirs)) = (self.marks.get(&*one.name), self.marks.get(&*other.name))
        else {
            return false;
        };
        let are_alike = its.kind.is_empty() && one.source == other.source
            || CLOSE_KNIT.contains(&&*its.kind)
            || its.is_of_any_people && theirs.is_of_any_people
            || !its.names.is_disjoint(&theirs.names);
        its.kind == theirs.kind && are_alike || !its.tongues.is_disjoint(&theirs.tongues)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn kin_are_known_by_name_type_or_tongue() {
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
        let all = all.map(|(name, kind, tongues)| CombatantDef {
            name: name.into(),
            kind: Some(kind.into()),
            text: crate::scenario::shapes::Several::one(format!("Languages: {tongues}")),
            ..CombatantDef::default()
        });
        let company = Company::among(&all);
        let pairs = (0..all.len()).flat_map(|one| (0..one).map(move |other| (other, one)));
        let kin: Vec<_> = pairs.filter(|it| company.go_together(&all[it.0], &all[it.1])).collect();
        assert_eq!(kin, [(0, 1), (3, 4), (6, 7), (8, 9)]);
    }
}

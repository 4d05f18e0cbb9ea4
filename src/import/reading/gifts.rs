//! What a creature always has: its traits and its defenses.

use super::deed::Dose;
use super::kinds::{Clause, Kind, Misplaced};
use crate::import::grammar::Found;
use crate::import::grammar::names::Names;

/// The parts of phrases that stand for a formula of the library.
const FIGURES: [&str; 4] = ["parry", "relentless_limit", "gut_limit", "dc"];

#[derive(Clone, Debug)]
pub enum Gift {
    /// An entry of the library, with the stats that it reads and the attack that it makes.
    CombatantDef {
        name: String,
        stats: Vec<(&'static str, i32)>,
        attack: Option<usize>,
    },
    MagicWeapons,
    /// Once a turn, if this holds.
    ExtraDamage(Dose, &'static str),
    Regeneration(i32),
    /// Damage of these types stops its regeneration for a turn.
    StoppedBy(Vec<String>),
    Defense(Defense),
    /// Advantage on these saves, or on all, against these words.
    SavesWell {
        stats: Vec<String>,
        against: Vec<String>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Degree {
    Resist,
    Immune,
    Vulnerable,
}

#[derive(Clone, Debug)]
pub struct Defense {
    pub degree: Degree,
    pub types: Vec<String>,
    pub conditions: Vec<String>,
    /// The types that it holds for only if the weapon is not magical, nor of this metal.
    pub mundane: Option<(Vec<String>, Option<String>)>,
}

const OF_WEAPONS: [&str; 3] = ["bludgeoning", "piercing", "slashing"];

impl Defense {
    /// "From nonmagical attacks" is about the types of weapon damage that are listed just before it.
    pub fn of(degree: Degree, found: &Found) -> Self {
        let mut defense = Self {
            degree,
            types: Vec::new(),
            conditions: found.titles("condition"),
            mundane: None,
        };
        defense.conditions.extend(found.has("sleep").then(|| "Asleep".into()));
        for item in found.all("defended") {
            let types = item.stems("type").map(String::from);
            let Some(mundane) = item.part("mundane") else {
                defense.types.extend(types);
                continue;
            };
            let is_of_a_weapon = |kind: &&String| OF_WEAPONS.contains(&kind.as_str());
            let before = defense.types.iter().rev().take_while(is_of_a_weapon).count();
            let mut bound: Vec<_> = types.collect();
            if bound.is_empty() {
                bound = defense.types.split_off(defense.types.len() - before);
            }
            if bound.is_empty() {
                bound = OF_WEAPONS.map(String::from).into();
            }
            defense.mundane = Some((bound, mundane.stem("metal").map(String::from)));
        }
        defense
    }

    /// Without what some unknown words that follow may be about.
    pub fn without_the_last(mut self) -> Self {
        let weapons =
            self.types.iter().rev().take_while(|it| OF_WEAPONS.contains(&it.as_str())).count();
        if self.mundane.take().is_none() && self.conditions.pop().is_none() {
            self.types.truncate(self.types.len().saturating_sub(weapons.max(1)));
        }
        self
    }
}

impl Gift {
    pub fn of(clause: &Clause, names: &Names) -> Result<Self, Misplaced> {
        let found = &clause.found;
        Ok(match clause.kind {
            Kind::Has => {
                let stat =
                    |name| Some((if name == "dc" { "gut_dc" } else { name }, found.number(name)?));
                let attack = found.part("action").and_then(|it| names.action(it.words()));
                Self::CombatantDef {
                    name: clause.argument.into(),
                    stats: FIGURES.into_iter().filter_map(stat).collect(),
                    attack,
                }
            }
            Kind::MagicWeapons => Self::MagicWeapons,
            Kind::ExtraDamage => {
                Self::ExtraDamage(Dose::of(found).ok_or(Misplaced)?, clause.argument)
            }
            Kind::Regenerates => Self::Regeneration(found.number("n").ok_or(Misplaced)?),
            Kind::StoppedBy => Self::StoppedBy(found.stems("type").map(String::from).collect()),
            Kind::Defense => {
                Self::Defense(Defense::of(clause.argument.parse().map_err(|_| Misplaced)?, found))
            }
            _ => {
                let mut against = found.titles("condition");
                against.extend(found.stems("type").map(String::from));
                against.extend(
                    found.stems("type").any(|it| it == "poison").then(|| "Poisoned".into()),
                );
                against.extend(found.has("spells_too").then(|| "magic".into()));
                let is_of_a_skill = found.words().iter().any(|word| word.stem == "perception");
                let stats = found.stems("ability").filter(|_| !is_of_a_skill);
                Self::SavesWell { stats: stats.map(|it| format!("{it}_save")).collect(), against }
            }
        })
    }
}

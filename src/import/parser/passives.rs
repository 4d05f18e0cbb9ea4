//! Parses passive abilities: a creature's traits and defenses.

use super::action::Dose;
use super::clauses::{Clause, Kind, Misplaced};
use crate::import::grammar::Found;
use crate::import::grammar::names::Names;

/// The captures whose numbers become stats that the library's entries use.
const FIGURES: [&str; 4] = ["parry", "relentless_limit", "gut_limit", "dc"];

#[derive(Clone, Debug)]
pub enum Gift {
    /// An entry of the d20 library, with the stats that it uses and the attack that it makes.
    CombatantDef {
        name: String,
        stats: Vec<(&'static str, i32)>,
        attack: Option<usize>,
    },
    MagicWeapons,
    /// Extra damage once per turn, if this formula holds.
    ExtraDamage(Dose, &'static str),
    Regeneration(i32),
    /// Damage of these types stops its regeneration for a turn.
    StoppedBy(Vec<String>),
    Defense(Defense),
    /// Advantage on the saves in `stats`, or on all if it is empty, against these conditions or
    /// types.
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
    /// The damage types covered only against nonmagical weapons, and a metal that also bypasses it.
    pub mundane: Option<(Vec<String>, Option<String>)>,
}

const OF_WEAPONS: [&str; 3] = ["bludgeoning", "piercing", "slashing"];

impl Defense {
    /// "From nonmagical attacks" restricts the weapon damage types that are listed just before it.
    pub fn of(degree: Degree, matched: &Found) -> Self {
        let conditions = matched.titles("condition");
        let mut defense = Self { degree, types: Vec::new(), conditions, mundane: None };
        defense.conditions.extend(matched.has("sleep").then(|| "Asleep".into()));
        for item in matched.all("defended") {
            let types = item.stems("type").map(String::from);
            let Some(mundane) = item.part("mundane") else {
                defense.types.extend(types);
                continue;
            };
            let before = defense.trailing_weapon_types();
            let mut restricted: Vec<_> = types.collect();
            if restricted.is_empty() {
                restricted = defense.types.split_off(defense.types.len() - before);
            }
            if restricted.is_empty() {
                restricted = OF_WEAPONS.map(String::from).into();
            }
            defense.mundane = Some((restricted, mundane.stem("metal").map(String::from)));
        }
        defense
    }

    fn trailing_weapon_types(&self) -> usize {
        self.types.iter().rev().take_while(|kind| OF_WEAPONS.contains(&kind.as_str())).count()
    }

    /// Drops the last item, which the unknown words that follow it may restrict.
    pub fn without_the_last(mut self) -> Self {
        let weapons = self.trailing_weapon_types();
        if self.mundane.take().is_none() && self.conditions.pop().is_none() {
            self.types.truncate(self.types.len().saturating_sub(weapons.max(1)));
        }
        self
    }
}

impl Gift {
    pub fn of(clause: &Clause, names: &Names) -> Result<Self, Misplaced> {
        let matched = &clause.found;
        Ok(match clause.kind {
            Kind::Has => {
                let stat = |name| {
                    Some((if name == "dc" { "gut_dc" } else { name }, matched.number(name)?))
                };
                let attack = matched.part("action").and_then(|part| names.action(part.words()));
                Self::CombatantDef {
                    name: clause.argument.into(),
                    stats: FIGURES.into_iter().filter_map(stat).collect(),
                    attack,
                }
            }
            Kind::MagicWeapons => Self::MagicWeapons,
            Kind::ExtraDamage => {
                Self::ExtraDamage(Dose::of(matched).ok_or(Misplaced)?, clause.argument)
            }
            Kind::Regenerates => Self::Regeneration(matched.number("n").ok_or(Misplaced)?),
            Kind::StoppedBy => Self::StoppedBy(matched.stems("type").map(String::from).collect()),
            Kind::Defense => {
                Self::Defense(Defense::of(clause.argument.parse().map_err(|_| Misplaced)?, matched))
            }
            _ => {
                let mut against = matched.titles("condition");
                against.extend(matched.stems("type").map(String::from));
                if matched.stems("type").any(|kind| kind == "poison") {
                    against.push("Poisoned".into());
                }
                against.extend(matched.has("spells_too").then(|| "magic".into()));
                // In "Wisdom (Perception) checks", the ability is not a save.
                let abilities =
                    matched.stems("ability").filter(|_| !matched.contains("perception"));
                Self::SavesWell {
                    stats: abilities.map(|name| format!("{name}_save")).collect(),
                    against,
                }
            }
        })
    }
}

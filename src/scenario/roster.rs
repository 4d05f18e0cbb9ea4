//! The names and limits of a scenario's combatants.

use std::fmt;

use super::error::{ErrorKind, FieldPath, Result};
use super::model::CombatantDef;
use super::numbers::constant_integer;

/// The name of the players' team.
pub const PARTY: &str = "party";
pub const MAX_COMBATANTS: usize = 1_000;
pub const TOO_MANY_COMBATANTS: ErrorKind = ErrorKind::Limit("1,000 combatants in a battle");
const MAX_NAME_LENGTH: usize = 200;

pub fn combatant_field(index: usize, def: &CombatantDef) -> FieldPath {
    FieldPath::root("combatants").item(index, Some(&def.name))
}

/// Returns the name trimmed.
pub fn validate_name<'a>(name: &'a str, field: &FieldPath) -> Result<&'a str> {
    match name.trim() {
        "" => field.fail(ErrorKind::Missing("a word or two in quotes")),
        name if name.chars().nth(MAX_NAME_LENGTH).is_some() => {
            field.fail(ErrorKind::Limit("200 characters in a name"))
        }
        name => Ok(name),
    }
}

/// How many there are of one creature. If that is a range, each battle rolls it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Count {
    pub min: u64,
    pub max: u64,
}

impl Count {
    pub fn exactly(count: u64) -> Self {
        Self { min: count, max: count }
    }

    /// Parses a range such as "2-4". `None` for anything else, which includes the formula "4-2".
    pub fn parse_range(text: &str) -> Option<Self> {
        let (min, max) = text.split_once(['-', '–', '~']).or(text.split_once(".."))?;
        let count = Self { min: min.trim().parse().ok()?, max: max.trim().parse().ok()? };
        (count.min < count.max).then_some(count)
    }

    pub fn plus(self, other: Self) -> Self {
        Self { min: self.min.saturating_add(other.min), max: self.max.saturating_add(other.max) }
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { min, max } = self;
        if min == max { write!(f, "{max}") } else { write!(f, "{min}-{max}") }
    }
}

impl CombatantDef {
    pub fn count_range(&self) -> Option<Count> {
        Count::parse_range(&self.count.as_ref()?.0)
    }
}

/// The combatants that a definition stands for: "Goblin", or "Goblin 1", "Goblin 2" and so on.
pub fn member_names(def: &CombatantDef, field: &FieldPath) -> Result<Vec<String>> {
    let name = validate_name(&def.name, &field.key("name"))?;
    let field = field.key("count");
    let most = match (def.count_range(), &def.count) {
        (Some(range), _) => range.max.try_into().unwrap_or(i64::MAX),
        (None, Some(count)) => constant_integer(count, &field)?,
        (None, None) => 1,
    };
    match most {
        1 => Ok(vec![name.into()]),
        ..=-1 => field.must_be("0 or more"),
        count if count > MAX_COMBATANTS as i64 => field.fail(TOO_MANY_COMBATANTS),
        count => Ok((1..=count).map(|number| format!("{name} {number}")).collect()),
    }
}

/// Splits "Goblin 2" into "Goblin" and "2", and "g2" into "g" and "2".
pub fn split_number(name: &str) -> (&str, &str) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.trim_end(), &name[stem.len()..])
}

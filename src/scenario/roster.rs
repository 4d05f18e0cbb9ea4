//! The names and limits of a scenario's combatants.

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

/// The combatants that a definition stands for: "Goblin", or "Goblin 1", "Goblin 2" and so on.
pub fn member_names(def: &CombatantDef, field: &FieldPath) -> Result<Vec<String>> {
    let name = validate_name(&def.name, &field.key("name"))?;
    let field = field.key("count");
    match def.count.as_ref().map_or(Ok(1), |count| constant_integer(count, &field))? {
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

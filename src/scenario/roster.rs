//! The names and limits of a scenario's combatants.

use super::model::CombatantDef;
use super::numbers::constant_integer;
use super::problem::{Fault, Field, Result};

/// The name of the players' team.
pub const PARTY: &str = "party";
pub const MOST_COMBATANTS: usize = 1_000;
pub const TOO_MANY: Fault = Fault::Limit("1,000 combatants in a battle");
const MAX_NAME_LENGTH: usize = 200;

pub fn combatant_field(index: usize, def: &CombatantDef) -> Field {
    Field::root("combatants").item(index, Some(&def.name))
}

/// Returns the name trimmed.
pub fn validate_name<'a>(name: &'a str, field: &Field) -> Result<&'a str> {
    match name.trim() {
        "" => field.fails(Fault::Missing("a word or two in quotes")),
        name if name.chars().nth(MAX_NAME_LENGTH).is_some() => {
            field.fails(Fault::Limit("200 characters in a name"))
        }
        name => Ok(name),
    }
}

/// The combatants that a definition stands for: "Goblin", or "Goblin 1", "Goblin 2" and so on.
pub fn member_names(def: &CombatantDef, field: &Field) -> Result<Vec<String>> {
    let name = validate_name(&def.name, &field.key("name"))?;
    let field = field.key("count");
    match def.count.as_ref().map_or(Ok(1), |count| constant_integer(count, &field))? {
        1 => Ok(vec![name.into()]),
        ..=-1 => field.must_be("0 or more"),
        count if count > MOST_COMBATANTS as i64 => field.fails(TOO_MANY),
        count => Ok((1..=count).map(|number| format!("{name} {number}")).collect()),
    }
}

/// Splits "Goblin 2" into "Goblin" and "2", and "g2" into "g" and "2".
pub fn without_number(name: &str) -> (&str, &str) {
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    (stem.trim_end(), &name[stem.len()..])
}

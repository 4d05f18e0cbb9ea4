//! A fight as users write it, and compiling it into the battle's tables.

pub mod shapes;
pub mod translation;

use serde::{Deserialize, Serialize};

use crate::battle::Tables;
use crate::combatant::Combatant;
use crate::dice::formula::Throw;
use crate::dice::notation::{NotationError, read_number};
use crate::event::{CombatantId, TeamId};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scenario {
    pub name: Option<String>,
    pub rules: Rules,
    pub combatants: Vec<Entry>,
    #[serde(default)]
    pub names: translation::Translations,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Rules {
    pub chaos: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub name: String,
    pub team: String,
    pub health: i32,
    pub initiative: i32,
    pub damage: Option<String>,
}

#[derive(Debug, thiserror::Error)]
pub enum ScenarioError {
    #[error("there are no combatants")]
    EmptyRoster,
    #[error("damage reads no names")]
    Name,
    #[error(transparent)]
    Notation(#[from] NotationError),
}

/// A scenario together with the tables that it compiles to.
#[derive(Clone, Debug)]
pub struct Fight {
    pub scenario: Scenario,
    pub tables: Tables,
}

impl Fight {
    pub fn compile(scenario: Scenario) -> Result<Self, ScenarioError> {
        let max_turns = 1_000 * scenario.combatants.len() as u32;
        let mut tables = Tables { chaos: scenario.rules.chaos, max_turns, ..Tables::default() };
        for (at, entry) in scenario.combatants.iter().enumerate() {
            if !tables.teams.contains(&entry.team) {
                tables.teams.push(entry.team.clone());
            }
            let team = tables.teams.iter().position(|team| *team == entry.team).unwrap_or(0);
            let damage = entry.damage.as_deref().map(|text| {
                read_number(text)?.resolve(&mut Throw(0), &mut |_| Err(ScenarioError::Name))
            });
            tables.damage.push(damage.transpose()?);
            tables.names.push(entry.name.clone());
            tables.starts.push(Combatant {
                id: CombatantId::at(at),
                team: TeamId::at(team),
                health: entry.health,
                max_health: entry.health,
                initiative: entry.initiative,
                stunned_turns: 0,
            });
        }
        if tables.starts.is_empty() {
            return Err(ScenarioError::EmptyRoster);
        }
        Ok(Self { scenario, tables })
    }
}

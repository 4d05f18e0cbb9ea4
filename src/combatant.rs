//! One fighter, as it stands now.

use crate::event::{CombatantId, Place, TeamId};

#[derive(Clone, Debug, PartialEq)]
pub struct Combatant {
    pub id: CombatantId,
    pub team: TeamId,
    pub health: i32,
    pub max_health: i32,
    pub initiative: i32,
    pub stunned_turns: u32,
}

impl Combatant {
    /// Names live in the tables, so that the state holds no strings.
    pub fn name<'a>(&self, names: &'a [String]) -> &'a str {
        &names[self.id.index()]
    }

    pub fn is_alive(&self) -> bool {
        self.health > 0
    }

    pub fn is_stunned(&self) -> bool {
        self.stunned_turns > 0
    }

    pub fn place(&self) -> Place {
        Place { id: self.id, initiative: self.initiative, alive: self.is_alive() }
    }
}

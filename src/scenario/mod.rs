//! A fight as users write it, and compiling it into the battle's tables.

mod compile;
pub mod creatures;
pub mod defaults;
pub mod model;
pub mod problem;
pub mod setting;
pub mod shapes;
#[cfg(test)]
mod tests;
pub mod translation;
pub mod warnings;

pub use compile::{MOST_COMBATANTS, member_names};
pub use model::Scenario;

use crate::battle::tables::Words;
use crate::battle::{State, Tables};
use crate::combatant::Combatant;
use crate::event::{CombatantId, LabelId};
use problem::Problem;

/// A scenario, with every default written out, and the tables that it compiles to.
#[derive(Clone, Debug)]
pub struct Fight {
    pub scenario: Scenario,
    pub tables: Tables,
}

impl Fight {
    pub fn compile(scenario: Scenario) -> Result<Self, Problem> {
        compile::compile(scenario, Words::default(), false)
    }

    /// Asks less: `team` and `health` are optional, and there may be nobody.
    pub fn compile_refereed(scenario: Scenario) -> Result<Self, Problem> {
        compile::compile(scenario, Words::default(), true)
    }

    /// Compiles a changed scenario so that stats, types and effects keep their ids.
    pub fn recompile(&self, scenario: Scenario) -> Result<Self, Problem> {
        compile::compile(
            scenario,
            Words { texts: Vec::new(), ..self.tables.words.clone() },
            self.tables.refereed,
        )
    }

    /// The tables for letting tactics and dice take over; `None` while anyone's health is unknown.
    pub fn left_to_itself(&self, state: &State) -> Option<Tables> {
        let unknown = |one: &Combatant| self.tables.profile(one.id).health_unknown && !one.gone;
        (!state.combatants.iter().any(unknown))
            .then(|| Tables { refereed: false, ..self.tables.clone() })
    }

    /// The id of an effect's name, which need not be one of the scenario's own.
    pub fn label(&mut self, name: &str) -> Result<LabelId, Problem> {
        compile::label(&mut self.tables.words.labels, name)
    }

    pub fn entry(&self, id: CombatantId) -> &model::Entry {
        &self.scenario.combatants[self.tables.members[id.index()].profile]
    }
}

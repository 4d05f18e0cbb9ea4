//! A fight as users write it, and compiling it into the battle's tables.

pub mod compile;
pub mod creatures;
pub mod defaults;
pub mod foes;
mod idle;
mod levels;
pub mod levers;
pub mod library;
pub mod model;
pub mod problem;
pub mod revision;
pub mod series;
pub mod setting;
pub mod shapes;
mod slips;
#[cfg(test)]
mod tests;
pub mod translation;
pub mod warnings;

pub use compile::{MOST_COMBATANTS, member_names, those_met, without_number};
pub use model::Scenario;

use std::sync::Arc;

use crate::battle::compiled::Words;
use crate::battle::{CompiledScenario, State};
use crate::combatant::Combatant;
use crate::terms::CombatantId;
use problem::{Field, Problem};
use series::Ahead;

/// The name of the players' team.
pub const PARTY: &str = "party";

/// A scenario, with every default written out, and the tables that it compiles to.
#[derive(Clone, Debug)]
pub struct Fight {
    pub scenario: Scenario,
    pub compiled: CompiledScenario,
    /// The fights of its series that are still to come.
    pub ahead: Vec<Arc<Ahead>>,
    /// Where each of the tables' starting values is written.
    start_fields: Vec<Field>,
    guessed_aims: Vec<defaults::GuessedAim>,
}

impl Fight {
    pub fn compile(scenario: Scenario) -> Result<Self, Problem> {
        compile::compile(scenario, Words::default(), false)
    }

    /// Asks less: `team` and `health` are optional, and there may be nobody.
    pub fn compile_refereed(scenario: Scenario) -> Result<Self, Problem> {
        compile::compile(scenario, Words::default(), true)
    }

    /// The tables for letting tactics and dice take over; `None` while anyone's health is unknown.
    pub fn left_to_itself(&self, state: &State) -> Option<CompiledScenario> {
        let unknown = |one: &Combatant| self.compiled.profile(one.id).health_unknown && !one.gone;
        (!state.combatants().iter().any(unknown))
            .then(|| CompiledScenario { refereed: false, ..self.compiled.clone() })
    }

    /// The same fight, with ids for these words too, which its scenario need not have.
    pub fn knowing(fight: Arc<Self>, more: Words) -> Result<Arc<Self>, Problem> {
        match compile::with_words(&fight.compiled.words, more)? {
            Some(words) => compile::compile(fight.scenario.clone(), words, fight.compiled.refereed)
                .map(Arc::new),
            None => Ok(fight),
        }
    }

    pub fn entry(&self, id: CombatantId) -> &model::CombatantDef {
        &self.scenario.combatants[self.compiled.members[id.index()].entry]
    }
}

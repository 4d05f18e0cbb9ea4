//! Questions that are answered by measuring many variants of a scenario.

pub mod experiment;
pub mod measurement;
pub mod suggestions;
pub mod survey;
pub mod table;
pub mod tactics_pool;
pub mod tuner;
pub mod weighing;

use std::sync::Arc;

use super::Matchup;
use crate::battle::State;
use crate::scenario::PreparedFight;
use crate::terms::TeamId;

/// A battle, and the team for which it is measured.
#[derive(Clone)]
pub struct Variant {
    pub fight: Arc<PreparedFight>,
    /// The state of a battle in progress.
    pub state: Option<State>,
    pub team: TeamId,
}

impl Variant {
    pub fn matchup(&self) -> Matchup<'_> {
        let PreparedFight { compiled, upcoming, .. } = &*self.fight;
        Matchup { compiled, resume_from: self.state.as_ref(), later_fights: upcoming }
    }
}

//! What one fight knows of the series that it is in.

use super::{CompiledScenario, Value};
use crate::terms::{CombatantId, Outcome, Renews, Rest, TeamId, Trigger};

#[derive(Clone, Debug)]
pub struct InSeries {
    /// From 1.
    pub number: u32,
    pub last: u32,
    pub name: String,
    /// The one before it.
    pub rest: Option<Rest>,
    /// How many follow it before a long rest or the end.
    pub fights_left: u32,
    pub travellers: TeamId,
}

/// The `uses` of an action or a rider, or a stat that its owner spends, gains or refills.
#[derive(Clone, Debug)]
pub struct Supply {
    pub name: String,
    pub value: Value,
    pub renews: Renews,
    pub kind: SupplyKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SupplyKind {
    /// It runs out.
    Resource,
    /// It is only ever gained.
    Count,
    Refilled,
}

impl CompiledScenario {
    pub fn travellers(&self) -> impl Iterator<Item = CombatantId> + Clone {
        (0..self.members.len()).filter(|at| self.members[*at].travels).map(CombatantId::at)
    }

    pub fn fights_left(&self) -> u32 {
        self.in_series.as_ref().map_or(0, |series| series.fights_left)
    }

    /// Where in `State::rested`, if it is a supply of this combatant's.
    pub fn supply_at(&self, id: CombatantId, value: Value) -> Option<usize> {
        let at = self.profile(id).supplies.iter().position(|supply| supply.value == value)?;
        Some(self.members[id.index()].first_supply + at)
    }

    /// The one after which another fight follows.
    pub fn outcome_that_leads_on(&self) -> Option<Outcome> {
        let series = self.in_series.as_ref().filter(|it| it.number < it.last)?;
        Some(Outcome::Won(series.travellers))
    }

    /// Whether a short rest could do anything for it.
    pub fn gains_by_a_short_rest(&self, id: CombatantId) -> bool {
        let profile = self.profile(id);
        let mut triggers = profile.actions.iter().filter_map(|action| action.trigger.as_ref());
        profile.supplies.iter().any(|supply| supply.renews == Renews::Short)
            || triggers.any(|rule| rule.trigger == Trigger::ShortRest)
    }
}

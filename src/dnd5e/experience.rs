//! The fifth edition's own measure of an encounter: experience points and budgets, with the numbers
//! of the System Reference Document 5.2.1.

use crate::scenario::PreparedFight;
use crate::scenario::model::{CombatantDef, parse_challenge};
use crate::terms::{CombatantId, TeamId, words};

/// Experience points for challenge ratings from 1. Below 1 they are 200 times the rating, and at
/// least 10.
#[rustfmt::skip]
const POINTS: [u32; 30] = [
    200, 450, 700, 1_100, 1_800, 2_300, 2_900, 3_900, 5_000, 5_900,
    7_200, 8_400, 10_000, 11_500, 13_000, 15_000, 18_000, 20_000, 22_000, 25_000,
    33_000, 41_000, 50_000, 62_000, 75_000, 90_000, 105_000, 120_000, 135_000, 155_000,
];
/// The low, moderate and high budgets for one hero of each level.
#[rustfmt::skip]
const BUDGETS: [[u32; 3]; 20] = [
    [50, 75, 100], [100, 150, 200], [150, 225, 400],
    [250, 375, 500], [500, 750, 1_100], [600, 1_000, 1_400],
    [750, 1_300, 1_700], [1_000, 1_700, 2_100], [1_300, 2_000, 2_600],
    [1_600, 2_300, 3_100], [1_900, 2_900, 4_100], [2_200, 3_700, 4_700],
    [2_600, 4_200, 5_400], [2_900, 4_900, 6_200], [3_300, 5_400, 7_800],
    [3_800, 6_100, 9_800], [4_500, 7_200, 11_700], [5_000, 8_700, 14_200],
    [5_500, 10_700, 17_200], [6_400, 13_200, 22_000],
];

words! {
    /// The lowest budget that an encounter fits.
    pub enum Budget { Low, Moderate, High, Above }
}

impl CombatantDef {
    /// `None` without a challenge rating.
    pub fn experience(&self) -> Option<u32> {
        match parse_challenge(self.challenge.as_ref()?)? {
            rating @ ..1.0 => Some(((rating * 200.0) as u32).max(10)),
            rating => POINTS.get(rating as usize - 1).copied(),
        }
    }
}

impl PreparedFight {
    /// The definitions of these combatants, without those that only appear when summoned.
    fn unsummoned_defs(&self, ids: &[CombatantId]) -> Vec<&CombatantDef> {
        let own = ids.iter().filter(|id| self.compiled.template(**id).is_regular());
        own.map(|id| self.definition(*id)).collect()
    }

    /// Whether any member of the team has a class.
    pub fn has_heroes(&self, team: TeamId) -> bool {
        let members = self.unsummoned_defs(&self.compiled.team(team).members);
        members.iter().any(|def| def.class.is_some())
    }

    /// The experience points of the team's enemies; `None` if one has no challenge rating.
    pub fn experience_for(&self, team: TeamId) -> Option<u32> {
        let enemies = self.unsummoned_defs(&self.compiled.team(team).enemies);
        enemies.into_iter().map(CombatantDef::experience).sum()
    }

    /// Their low, moderate and high budgets; `None` unless each has a level from 1 to 20.
    fn budgets(&self, members: &[CombatantId]) -> Option<[u32; 3]> {
        let mut sums = [0; 3];
        for def in self.unsummoned_defs(members) {
            let level: usize = def.level()?.0.trim().parse().ok()?;
            let budgets = BUDGETS.get(level.checked_sub(1)?)?;
            sums = std::array::from_fn(|index| sums[index] + budgets[index]);
        }
        Some(sums)
    }

    /// `departed` names those who have left the team.
    pub fn lowest_budget(&self, team: TeamId, departed: &[&str]) -> Option<Budget> {
        let mut members = self.compiled.team(team).members.clone();
        members.retain(|id| !departed.contains(&self.compiled.name(*id)));
        let (points, budgets) = (self.experience_for(team)?, self.budgets(&members)?);
        let exceeded = budgets.iter().filter(|budget| points > **budget).count();
        Some([Budget::Low, Budget::Moderate, Budget::High, Budget::Above][exceeded])
    }
}

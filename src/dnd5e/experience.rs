//! The fifth edition's own measure of an encounter: experience points, with the budgets of 2024
//! (SRD 5.2.1) and the thresholds of 2014 (the Basic Rules).

use strum::VariantArray;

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

/// In 2014, the adjusted points from which a fight is easy, medium, hard and deadly for one hero.
#[rustfmt::skip]
const THRESHOLDS: [[u32; 4]; 20] = [
    [25, 50, 75, 100], [50, 100, 150, 200], [75, 150, 225, 400],
    [125, 250, 375, 500], [250, 500, 750, 1_100], [300, 600, 900, 1_400],
    [350, 750, 1_100, 1_700], [450, 900, 1_400, 2_100], [550, 1_100, 1_600, 2_400],
    [600, 1_200, 1_900, 2_800], [800, 1_600, 2_400, 3_600], [1_000, 2_000, 3_000, 4_500],
    [1_100, 2_200, 3_400, 5_100], [1_250, 2_500, 3_800, 5_700], [1_400, 2_800, 4_300, 6_400],
    [1_600, 3_200, 4_800, 7_200], [2_000, 3_900, 5_900, 8_800], [2_100, 4_200, 6_300, 9_500],
    [2_400, 4_900, 7_300, 10_900], [2_800, 5_700, 8_500, 12_700],
];
/// In 2014, the points count for more from each of these numbers of monsters on.
const CROWDS: [usize; 6] = [1, 2, 3, 7, 11, 15];
/// In percent. A party of fewer than three goes one step up, and one of six or more one step down.
const CROWD_MULTIPLIERS: [u32; 8] = [50, 100, 150, 200, 250, 300, 400, 500];

/// An encounter by the rules of 2014.
#[derive(Clone, Copy)]
pub struct Rating {
    pub adjusted_points: u32,
    pub threshold: Threshold,
}

words! {
    /// The highest threshold that an encounter reaches.
    pub enum Threshold { Trivial, Easy, Medium, Hard, Deadly }
}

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

    /// The experience points of the team's enemies; `None` if one has no challenge rating, or if
    /// their number is rolled.
    pub fn experience_for(&self, team: TeamId) -> Option<u32> {
        let enemies = self.unsummoned_defs(&self.compiled.team(team).enemies);
        enemies
            .into_iter()
            .map(|def| def.experience().filter(|_| def.count_range().is_none()))
            .sum()
    }

    /// The sums of a table's rows for the team's levels, and the size of the team. `None` unless each
    /// has a level from 1 to 20. `departed` names those who have left the team.
    fn sum_by_level<const N: usize>(
        &self,
        table: &[[u32; N]],
        team: TeamId,
        departed: &[&str],
    ) -> Option<([u32; N], usize)> {
        let mut members = self.compiled.team(team).members.clone();
        members.retain(|id| !departed.contains(&self.compiled.name(*id)));
        let (defs, mut sums) = (self.unsummoned_defs(&members), [0; N]);
        for def in &defs {
            let level: usize = def.level()?.0.trim().parse().ok()?;
            let row = table.get(level.checked_sub(1)?)?;
            sums = std::array::from_fn(|index| sums[index] + row[index]);
        }
        Some((sums, defs.len()))
    }

    pub fn lowest_budget(&self, team: TeamId, departed: &[&str]) -> Option<Budget> {
        let (budgets, _) = self.sum_by_level(&BUDGETS, team, departed)?;
        let points = self.experience_for(team)?;
        Some(Budget::VARIANTS[budgets.iter().filter(|budget| points > **budget).count()])
    }

    pub fn rating_of_2014(&self, team: TeamId, departed: &[&str]) -> Option<Rating> {
        let (thresholds, heroes) = self.sum_by_level(&THRESHOLDS, team, departed)?;
        let monsters = self.unsummoned_defs(&self.compiled.team(team).enemies).len();
        let step = CROWDS.iter().filter(|crowd| monsters >= **crowd).count();
        let step = (step + usize::from(heroes < 3)).saturating_sub((heroes >= 6).into());
        let points = u64::from(self.experience_for(team)?) * u64::from(CROWD_MULTIPLIERS[step]);
        let adjusted_points = u32::try_from(points / 100).unwrap_or(u32::MAX);
        let reached = thresholds.iter().filter(|it| adjusted_points >= **it).count();
        Some(Rating { adjusted_points, threshold: Threshold::VARIANTS[reached] })
    }
}

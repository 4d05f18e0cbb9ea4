//! Counts that follow from the combatants, kept to spare a turn the counting.

use crate::battle::compiled::Team;
use crate::combatant::{Combatant, Life};
use crate::effects::{ActiveEffects, CombatantMask};
use crate::terms::{CombatantId, Outcome, TeamId};

#[derive(Debug, Default)]
pub struct Tally {
    teams: Vec<TeamTally>,
    pub is_lively: bool,
    pub all_standing: u16,
    teams_standing: u16,
    /// How many combatants bear an effect that limits aiming, waits for a turn, has an end, or is fresh.
    pub limiting: u16,
    pub awaiting: u16,
    pub with_an_end: u16,
    pub fresh: u16,
    pub latecomers: u16,
    /// All who have held an effect, or whose turn one has awaited, since the last recount.
    pub holders: CombatantMask,
    pub awaited: CombatantMask,
}

#[derive(Clone, Copy, Debug, Default)]
struct TeamTally {
    standing: u16,
    weakest: Weakness,
}

impl TeamTally {
    #[cold]
    fn find_weakest(&mut self, members: &[CombatantId], combatants: &[Combatant]) {
        self.weakest = Weakness::least(members.iter().map(|id| &combatants[id.index()]));
    }
}

/// Least is weakest, and ties go by file order. The default is "not known", and is below all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Weakness(u64);

impl Weakness {
    const UNKNOWN: Self = Self(0);
    /// Of those at 0 health, and of an empty team.
    const FALLEN: Self = Self((u32::MAX as u64) << 32);

    /// 0 health wraps round to last, with no branch to guess wrong.
    fn of(one: &Combatant) -> Self {
        Self((u64::from((one.health as u32).wrapping_sub(1)) << 32) + 1 + one.id.index() as u64)
    }

    fn least<'a>(among: impl Iterator<Item = &'a Combatant>) -> Self {
        among.map(Self::of).fold(Self::FALLEN, Self::min)
    }

    fn whose(self) -> Option<CombatantId> {
        (self < Self::FALLEN).then(|| CombatantId::from_index((self.0 - 1) as usize & 0xffff))
    }
}

/// What the tally counts of one combatant.
#[derive(Clone, Copy, Default)]
pub struct Facts {
    health: i32,
    is_latecomer: bool,
    marks: Marks,
}

impl Facts {
    pub fn of(one: &Combatant) -> Self {
        let is_latecomer = matches!(one.life, Life::NotArrived);
        Self { health: one.health, is_latecomer, marks: Marks::of(&one.effects) }
    }
}

/// The same of its effects.
#[derive(Clone, Copy, Default)]
pub struct Marks {
    limiting: bool,
    with_an_end: bool,
    fresh: bool,
    holders: CombatantMask,
    awaited: CombatantMask,
}

impl Marks {
    pub fn of(conditions: &ActiveEffects) -> Self {
        Self {
            limiting: conditions.any_limits_aiming(),
            with_an_end: conditions.any_has_an_end(),
            fresh: conditions.any_is_fresh(),
            holders: conditions.holders(),
            awaited: conditions.awaited(),
        }
    }
}

#[inline(always)]
fn count(count: &mut u16, was: bool, is: bool) {
    if was != is {
        *count = *count + u16::from(is) - u16::from(was);
    }
}

impl Clone for Tally {
    fn clone(&self) -> Self {
        Self { teams: self.teams.clone(), ..*self }
    }

    fn clone_from(&mut self, source: &Self) {
        let mut teams = std::mem::take(&mut self.teams);
        teams.clone_from(&source.teams);
        *self = Self { teams, ..*source };
    }
}

/// It says nothing that the combatants do not.
impl PartialEq for Tally {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Tally {
    pub fn of_teams(teams: usize) -> Self {
        Self { teams: vec![TeamTally::default(); teams], ..Self::default() }
    }

    pub fn standing(&self, team: TeamId) -> u16 {
        self.teams[team.index()].standing
    }

    #[inline(always)]
    pub fn last_team_standing(&self) -> Option<Outcome> {
        if self.teams_standing < 2 { Some(self.outcome()) } else { None }
    }

    #[cold]
    fn outcome(&self) -> Outcome {
        let standing = self.teams.iter().position(|team| team.standing > 0);
        standing.map(TeamId::from_index).map_or(Outcome::Draw, Outcome::Won)
    }

    /// Inlined, so that only the counts that a change can touch are looked at.
    #[inline(always)]
    pub fn follow(&mut self, before: Facts, one: &Combatant) {
        let now = Facts::of(one);
        self.follow_effects(before.marks, now.marks);
        count(&mut self.latecomers, before.is_latecomer, now.is_latecomer);
        if now.health != before.health {
            let team = &mut self.teams[one.team.index()];
            if (1..before.health).contains(&now.health) {
                team.weakest = team.weakest.min(Weakness::of(one));
            } else {
                team.weakest = Weakness::UNKNOWN;
                let stood = team.standing > 0;
                count(&mut team.standing, before.health > 0, now.health > 0);
                count(&mut self.teams_standing, stood, team.standing > 0);
                count(&mut self.all_standing, before.health > 0, now.health > 0);
            }
        }
    }

    #[inline(always)]
    pub fn follow_effects(&mut self, before: Marks, now: Marks) {
        count(&mut self.limiting, before.limiting, now.limiting);
        count(&mut self.with_an_end, before.with_an_end, now.with_an_end);
        count(&mut self.fresh, before.fresh, now.fresh);
        if now.holders != before.holders {
            self.holders.add(now.holders);
        }
        if now.awaited != before.awaited {
            self.awaited.add(now.awaited);
            count(&mut self.awaiting, before.awaited.is_anyone(), now.awaited.is_anyone());
        }
    }

    pub fn recount(&mut self, combatants: &[Combatant]) {
        let mut teams = std::mem::take(&mut self.teams);
        teams.fill(TeamTally::default());
        *self = Self { teams, is_lively: self.is_lively, ..Self::default() };
        combatants.iter().for_each(|one| self.follow(Facts::default(), one));
        self.teams.iter_mut().for_each(|team| team.weakest = Weakness::FALLEN);
        for one in combatants {
            let team = &mut self.teams[one.team.index()];
            team.weakest = team.weakest.min(Weakness::of(one));
        }
    }

    #[inline(always)]
    pub fn weakest_against(
        &mut self,
        own: TeamId,
        combatants: &[Combatant],
        teams: &[Team],
    ) -> Option<CombatantId> {
        let [first, second] = &mut self.teams[..] else {
            return self.find_weakest_against(own, combatants, teams);
        };
        let (other, at) = if own.index() == 0 { (second, 1) } else { (first, 0) };
        if other.weakest == Weakness::UNKNOWN {
            other.find_weakest(&teams[at].members, combatants);
        }
        other.weakest.whose()
    }

    #[cold]
    fn find_weakest_against(
        &mut self,
        own: TeamId,
        combatants: &[Combatant],
        teams: &[Team],
    ) -> Option<CombatantId> {
        let mut weakest = Weakness::FALLEN;
        for (at, tally) in self.teams.iter_mut().enumerate().filter(|(at, _)| *at != own.index()) {
            if tally.weakest == Weakness::UNKNOWN {
                tally.find_weakest(&teams[at].members, combatants);
            }
            weakest = weakest.min(tally.weakest);
        }
        weakest.whose()
    }

    pub fn is_right_for(&self, combatants: &[Combatant]) -> bool {
        let mut right = self.clone();
        right.recount(combatants);
        let counts = |it: &Self| {
            [
                it.all_standing,
                it.teams_standing,
                it.limiting,
                it.awaiting,
                it.with_an_end,
                it.fresh,
                it.latecomers,
            ]
        };
        let is_team_right = |(team, right): (&TeamTally, &TeamTally)| {
            team.standing == right.standing
                && [Weakness::UNKNOWN, right.weakest].contains(&team.weakest)
        };
        right.holders.add(self.holders);
        right.awaited.add(self.awaited);
        counts(self) == counts(&right)
            && (self.holders, self.awaited) == (right.holders, right.awaited)
            && self.teams.iter().zip(&right.teams).all(is_team_right)
    }
}

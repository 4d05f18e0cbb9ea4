//! The four ways to name the next actor.

use super::TurnOrder;
use crate::combatant::Combatant;
use crate::dice::{Chance, Dice, Steady};
use crate::event::{CombatantId, words};

/// Under `timeline`, the charge that a turn needs.
const FULL_CHARGE: i64 = 10_000;
/// The `cost` that takes one full charge.
pub const USUAL_COST: i32 = 100;

words! {
    pub enum Scheme { Priority, Rounds, Timeline, Random }
}

impl Scheme {
    /// Whether everyone alive gets turns of its own, even to lose them. Durations then count the
    /// bearer's turns; otherwise they count the battle's.
    #[inline(always)]
    pub fn gives_own_turns(self) -> bool {
        matches!(self, Self::Rounds | Self::Timeline)
    }
}

fn can_act(one: &Combatant) -> bool {
    one.is_standing() && !one.is_stunned()
}

impl TurnOrder {
    /// Whose turn comes, or `None` if nobody can act. `passed` hears of everyone whose place went
    /// by without a turn.
    #[inline(always)]
    pub fn next_turn(
        &mut self,
        scheme: Scheme,
        combatants: &mut [Combatant],
        chance: &mut impl Chance,
        passed: impl FnMut(CombatantId),
    ) -> Option<CombatantId> {
        match scheme {
            Scheme::Rounds => self.next_in_round(combatants, passed),
            Scheme::Priority => self.first_able(combatants, passed),
            Scheme::Timeline => self.most_charged(combatants, passed),
            Scheme::Random => any_able(combatants, chance),
        }
    }

    fn first_able(
        &self,
        combatants: &[Combatant],
        mut passed: impl FnMut(CombatantId),
    ) -> Option<CombatantId> {
        for &id in &self.list {
            if can_act(&combatants[id.index()]) {
                return Some(id);
            }
            passed(id);
        }
        None
    }

    #[inline(always)]
    fn next_in_round(
        &mut self,
        combatants: &mut [Combatant],
        mut passed: impl FnMut(CombatantId),
    ) -> Option<CombatantId> {
        self.round = self.round.max(1);
        let mut opened = false;
        loop {
            while let Some(&id) = self.list.get(self.cursor) {
                self.cursor += 1;
                let one = &mut combatants[id.index()];
                if one.acted {
                    continue;
                }
                if one.is_alive() {
                    one.acted = true;
                    return Some(id);
                }
                passed(id);
            }
            if std::mem::replace(&mut opened, true) {
                return None;
            }
            combatants.iter_mut().for_each(|one| one.acted = false);
            (self.round, self.cursor) = (self.round.saturating_add(1), 0);
        }
    }

    fn most_charged(
        &self,
        combatants: &mut [Combatant],
        mut passed: impl FnMut(CombatantId),
    ) -> Option<CombatantId> {
        let speed = |one: &Combatant| one.initiative.max(1) as u64;
        let ticks_to_go =
            |one: &Combatant| ((FULL_CHARGE - one.charge).max(0) as u64).div_ceil(speed(one));
        let ticks = combatants.iter().filter(|one| one.is_alive()).map(ticks_to_go).min()?;
        let mut best = (i64::MIN, None);
        for &id in &self.list {
            let one = &mut combatants[id.index()];
            one.charge = one.charge.saturating_add_unsigned(ticks.saturating_mul(speed(one)));
            if one.is_alive() {
                best = if one.charge > best.0 { (one.charge, Some(id)) } else { best };
            } else if one.charge >= FULL_CHARGE {
                // The dead keep time too, for the effects that wait for their turn.
                one.charge = FULL_CHARGE;
                passed(id);
            }
        }
        best.1
    }

    /// Who would have the next turns if nothing changed; nobody can tell under `random`.
    pub fn upcoming(
        &self,
        scheme: Scheme,
        combatants: &[Combatant],
        turns: usize,
    ) -> Vec<CombatantId> {
        let (mut order, mut combatants) = (self.clone(), combatants.to_vec());
        let next = std::iter::from_fn(|| {
            // Only `random` draws.
            let id = order.next_turn(scheme, &mut combatants, &mut Steady(Dice::lowest), drop)?;
            combatants[id.index()].pay(USUAL_COST);
            Some(id)
        });
        match scheme {
            Scheme::Random => Vec::new(),
            Scheme::Priority => next.take(turns.min(1)).collect(),
            Scheme::Rounds | Scheme::Timeline => next.take(turns).collect(),
        }
    }
}

fn any_able(combatants: &[Combatant], chance: &mut impl Chance) -> Option<CombatantId> {
    let mut able = combatants.iter().filter(|one| can_act(one));
    let count = able.clone().count().max(1);
    able.nth(chance.pick(count as u32) as usize).map(|one| one.id)
}

impl Combatant {
    /// Pays for a turn on the timeline.
    pub fn pay(&mut self, cost: i32) {
        self.charge -= i64::from(cost.max(0)) * (FULL_CHARGE / i64::from(USUAL_COST));
    }
}

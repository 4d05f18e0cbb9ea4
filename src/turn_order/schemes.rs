//! The four ways to name the next actor.

use super::{TurnOrder, Waiting};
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

/// Where to note those who are passed over, if anyone cares.
type Passed<'a> = Option<&'a mut Vec<CombatantId>>;

impl TurnOrder {
    /// Whose turn comes, or `None` if nobody can act. `passed` is told everyone whose place went by
    /// without a turn.
    #[inline(always)]
    pub fn next_turn(
        &mut self,
        scheme: Scheme,
        combatants: &mut [Combatant],
        chance: &mut impl Chance,
        passed: Passed,
    ) -> Option<CombatantId> {
        match scheme {
            Scheme::Rounds => self.next_in_round(combatants, passed),
            Scheme::Priority => self.first_able(combatants, passed),
            Scheme::Timeline => self.most_charged(combatants, passed),
            Scheme::Random => any_able(combatants, chance),
        }
    }

    #[inline(never)]
    fn first_able(&self, combatants: &[Combatant], passed: Passed) -> Option<CombatantId> {
        let able = self.list.iter().position(|id| combatants[id.index()].can_act());
        if let Some(passed) = passed {
            passed.extend(&self.list[..able.unwrap_or(self.list.len())]);
        }
        able.map(|row| self.list[row])
    }

    #[inline(always)]
    fn next_in_round(
        &mut self,
        combatants: &mut [Combatant],
        passed: Passed,
    ) -> Option<CombatantId> {
        if let Some(passed) = passed {
            return self.walk_the_round(combatants, passed);
        }
        loop {
            while self.waiting.rows != 0 {
                let Waiting { stretch, rows } = &mut self.waiting;
                let id = self.list[stretch.start + rows.trailing_zeros() as usize];
                *rows &= *rows - 1;
                let one = &mut combatants[id.index()];
                if one.is_alive() {
                    one.acted = true;
                    return Some(id);
                }
            }
            if !self.draw_up_waiting(combatants) {
                return None;
            }
        }
    }

    /// Opens a new round if nobody is left in this one. `false` if nobody is alive.
    #[inline(never)]
    fn draw_up_waiting(&mut self, combatants: &mut [Combatant]) -> bool {
        self.round = self.round.max(1);
        let waits = |id: CombatantId| {
            let one = &combatants[id.index()];
            one.is_alive() & !one.acted
        };
        if self.find_waiting(self.waiting.stretch.end, waits) {
            return true;
        }
        self.round = self.round.saturating_add(1);
        combatants.iter_mut().for_each(|one| one.acted = false);
        self.find_waiting(0, |id| combatants[id.index()].is_alive())
    }

    /// Moves on to the first stretch from row `start` in which anyone waits, if there is one.
    #[inline(always)]
    fn find_waiting(&mut self, mut start: usize, waits: impl Fn(CombatantId) -> bool) -> bool {
        while start < self.list.len() {
            let end = self.list.len().min(start + u64::BITS as usize);
            let ids = self.list[start..end].iter();
            let rows = ids.rfold(0, |rows, id| rows * 2 + u64::from(waits(*id)));
            if rows != 0 {
                self.waiting = Waiting { stretch: start..end, rows };
                return true;
            }
            start = end;
        }
        self.look_again();
        false
    }

    /// The same turn, and with it the dead whose places come before it.
    #[inline(never)]
    fn walk_the_round(
        &mut self,
        combatants: &mut [Combatant],
        passed: &mut Vec<CombatantId>,
    ) -> Option<CombatantId> {
        let unacted_dead = |combatants: &[Combatant], id: &CombatantId| {
            !combatants[id.index()].is_alive() && !combatants[id.index()].acted
        };
        let left_in_this_round: Vec<_> =
            self.list.iter().copied().filter(|id| unacted_dead(combatants, id)).collect();
        let round = self.round.max(1);
        let actor = self.next_in_round(combatants, None);
        if self.round != round {
            passed.extend(left_in_this_round);
        }
        passed.extend(
            self.list
                .iter()
                .take_while(|id| Some(**id) != actor)
                .filter(|id| unacted_dead(combatants, id)),
        );
        actor
    }

    #[inline(always)]
    fn most_charged(&self, combatants: &mut [Combatant], passed: Passed) -> Option<CombatantId> {
        let speed = |one: &Combatant| i64::from(one.initiative.max(1));
        let mut ticks = i64::MAX;
        for one in combatants.iter().filter(|one| one.is_alive()) {
            let lacks = (FULL_CHARGE - one.charge).max(0) + speed(one) - 1;
            ticks = ticks.min((lacks as u64 / speed(one) as u64) as i64);
        }
        let (mut most, mut actor) = (i64::MIN, CombatantId::default());
        for &id in &self.list {
            let one = &mut combatants[id.index()];
            if one.is_alive() {
                one.charge += ticks * speed(one);
                actor = std::hint::select_unpredictable(one.charge > most, id, actor);
                most = most.max(one.charge);
            } else if one.charge != FULL_CHARGE {
                // The dead keep time too, for the effects that wait for their turn.
                one.charge =
                    one.charge.saturating_add(ticks.saturating_mul(speed(one))).min(FULL_CHARGE);
            }
        }
        if let Some(passed) = passed {
            self.note_charged_dead(combatants, passed);
        }
        (most > i64::MIN).then_some(actor)
    }

    #[inline(never)]
    fn note_charged_dead(&self, combatants: &[Combatant], passed: &mut Vec<CombatantId>) {
        let ones = self.list.iter().map(|id| &combatants[id.index()]);
        let due = ones.filter(|one| !one.is_alive() && one.charge == FULL_CHARGE);
        passed.extend(due.map(|one| one.id));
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
            let id = order.next_turn(scheme, &mut combatants, &mut Steady(Dice::lowest), None)?;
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

#[inline(never)]
fn any_able(combatants: &[Combatant], chance: &mut impl Chance) -> Option<CombatantId> {
    let mut able = combatants.iter().filter(|one| one.can_act());
    let count = able.clone().count().max(1);
    able.nth(chance.pick(count as u32) as usize).map(|one| one.id)
}

impl Combatant {
    /// Pays for a turn on the timeline.
    #[inline]
    pub fn pay(&mut self, cost: i32) {
        self.charge -= i64::from(cost.max(0)) * (FULL_CHARGE / i64::from(USUAL_COST));
    }
}

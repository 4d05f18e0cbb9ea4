//! The ways to name the next actor.

use std::cmp::Reverse;

use super::TurnOrder;
use crate::combatant::Combatant;
use crate::dice::{Chance, Dice, FixedDice};
use crate::terms::{CombatantId, words};

/// Under `timeline`, the charge that a turn needs.
const FULL_CHARGE: i64 = 10_000;
/// No delay takes a charge further below 0 than this.
const MAX_CHARGE: i64 = 1 << 40;
/// The `cost` that takes one full charge.
pub const DEFAULT_TIME_COST: i32 = 100;

words! {
    pub enum Scheme { Priority, Rounds, Timeline, Random, Declared }
}

impl Scheme {
    /// Whether everyone alive gets turns of its own, even to lose them. Durations then count the
    /// bearer's turns; otherwise they count the battle's.
    pub fn gives_own_turns(self) -> bool {
        matches!(self, Self::Rounds | Self::Timeline | Self::Declared)
    }

    pub fn has_rounds(self) -> bool {
        matches!(self, Self::Rounds | Self::Declared)
    }
}

impl TurnOrder {
    /// Whose turn comes, or `None` if nobody can act.
    #[inline(always)]
    pub fn next_turn(
        &mut self,
        scheme: Scheme,
        combatants: &mut [Combatant],
        chance: &mut impl Chance,
    ) -> Option<CombatantId> {
        match scheme {
            Scheme::Priority => self.first_able(combatants),
            Scheme::Random => any_able(combatants, chance),
            Scheme::Rounds => self.next_in_round(combatants),
            Scheme::Timeline => self.most_charged(combatants),
            Scheme::Declared => self.most_urgent(combatants),
        }
    }

    #[cold]
    fn first_able(&self, combatants: &[Combatant]) -> Option<CombatantId> {
        self.list.iter().copied().find(|id| combatants[id.index()].can_act())
    }

    #[inline(always)]
    fn next_in_round(&mut self, combatants: &mut [Combatant]) -> Option<CombatantId> {
        self.round = self.round.max(1);
        let mut actor = self.first_to_come(combatants);
        if actor.is_none() {
            self.start_round(combatants);
            actor = self.first_to_come(combatants);
        }
        actor
    }

    /// It then has had its turn.
    #[inline(always)]
    fn first_to_come(&mut self, combatants: &mut [Combatant]) -> Option<CombatantId> {
        while let Some(&id) = self.list.get(self.next_row) {
            self.next_row += 1;
            let one = &mut combatants[id.index()];
            if one.has_turn_left() {
                one.acted = true;
                return Some(id);
            }
        }
        None
    }

    /// Of those who are still to come, the one who declared the highest priority. Ties go by the list.
    #[cold]
    fn most_urgent(&self, combatants: &mut [Combatant]) -> Option<CombatantId> {
        let to_come = self.list.iter().copied().filter(|id| combatants[id.index()].has_turn_left());
        let actor = to_come.min_by_key(|id| Reverse(self.schedule.priority(*id)))?;
        combatants[actor.index()].acted = true;
        Some(actor)
    }

    /// Nobody is left to have a turn in this round, not even an extra one; or none has opened yet.
    pub fn is_round_over(&self, combatants: &[Combatant]) -> bool {
        let rest = &self.list[self.next_row..];
        self.round == 0
            || !rest.iter().any(|id| combatants[id.index()].has_turn_left())
                && !self.schedule.has_extra_turn(combatants)
    }

    pub fn start_round(&mut self, combatants: &mut [Combatant]) {
        self.round = self.round.saturating_add(1);
        combatants.iter_mut().for_each(|one| one.acted = false);
        self.reset_cursor();
    }

    #[cold]
    fn most_charged(&self, combatants: &mut [Combatant]) -> Option<CombatantId> {
        let living = combatants.iter().filter(|one| one.is_alive());
        let ticks = living.map(Combatant::ticks_to_full_charge).fold(i64::MAX, i64::min);
        let (mut most, mut actor) = (i64::MIN, CombatantId::default());
        for id in &self.list {
            let one = &mut combatants[id.index()];
            if one.is_alive() {
                one.charge += ticks * one.speed();
                actor = std::hint::select_unpredictable(one.charge > most, one.id, actor);
                most = most.max(one.charge);
            } else if one.charge != FULL_CHARGE {
                // The dead keep time too, for the effects that wait for their turn.
                let gained = ticks.saturating_mul(one.speed());
                one.charge = one.charge.saturating_add(gained).min(FULL_CHARGE);
            }
        }
        (most > i64::MIN).then_some(actor)
    }

    /// Whether the turn that a dead one would have had has gone by, now that `actor` is named.
    /// `missed_a_round` says that a round has just closed in which it had no turn.
    pub fn has_passed(
        &self,
        scheme: Scheme,
        dead: &Combatant,
        actor: Option<CombatantId>,
        missed_a_round: bool,
    ) -> bool {
        match scheme {
            Scheme::Rounds | Scheme::Declared => {
                let is_overtaken = match actor.map_or(0, |actor| self.schedule.priority(actor)) {
                    0 => self.before(actor).contains(&dead.id),
                    priority => priority < 0,
                };
                missed_a_round || !dead.acted && is_overtaken
            }
            Scheme::Timeline => dead.charge == FULL_CHARGE,
            Scheme::Priority | Scheme::Random => false,
        }
    }

    /// Who would have the next turns if nothing changed, for as far as anyone can tell.
    pub fn upcoming(
        mut self,
        scheme: Scheme,
        rerolls: bool,
        mut combatants: Vec<Combatant>,
    ) -> impl Iterator<Item = CombatantId> {
        let mut has_named_one = false;
        std::iter::from_fn(move || {
            if let Some(id) = self.schedule.take_extra_turn(&combatants) {
                return Some(id);
            }
            let is_open = match scheme {
                Scheme::Random => true,
                Scheme::Priority => std::mem::replace(&mut has_named_one, true),
                Scheme::Rounds => rerolls && self.round > 0 && self.is_round_over(&combatants),
                Scheme::Declared => self.is_round_over(&combatants),
                Scheme::Timeline => false,
            };
            if is_open {
                return None;
            }
            // Only `random` draws.
            let id = self.next_turn(scheme, &mut combatants, &mut FixedDice(Dice::lowest))?;
            combatants[id.index()].spend_charge(DEFAULT_TIME_COST);
            Some(id)
        })
    }
}

#[cold]
fn any_able(combatants: &[Combatant], chance: &mut impl Chance) -> Option<CombatantId> {
    let mut able = combatants.iter().filter(|one| one.can_act());
    let count = able.clone().count().max(1);
    able.nth(chance.pick(count as u32) as usize).map(|one| one.id)
}

impl Combatant {
    /// It has yet to have its turn in this round.
    pub fn has_turn_left(&self) -> bool {
        self.is_alive() && !self.acted
    }

    /// The charge that it gains in a tick.
    fn speed(&self) -> i64 {
        (i64::from(self.base_initiative) + self.modifiers().initiative()).clamp(1, i32::MAX.into())
    }

    fn ticks_to_full_charge(&self) -> i64 {
        let lacks = (FULL_CHARGE - self.charge).max(0);
        ((lacks + self.speed() - 1) as u64 / self.speed() as u64) as i64
    }

    /// Pays for a turn on the timeline.
    pub fn spend_charge(&mut self, cost: i32) {
        self.charge -= i64::from(cost.max(0)) * (FULL_CHARGE / i64::from(DEFAULT_TIME_COST));
    }

    /// As if it had paid so much less, but not past a full charge.
    pub fn advance(&mut self, amount: i32) {
        let most = self.charge.max(FULL_CHARGE);
        let charge = self.charge + i64::from(amount) * (FULL_CHARGE / i64::from(DEFAULT_TIME_COST));
        self.charge = charge.clamp(-MAX_CHARGE, most);
    }
}

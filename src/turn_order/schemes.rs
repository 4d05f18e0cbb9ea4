//! The four ways to name the next actor.

use super::TurnOrder;
use crate::combatant::Combatant;
use crate::dice::{Chance, Dice, Steady};
use crate::terms::{CombatantId, words};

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
    pub fn gives_own_turns(self) -> bool {
        matches!(self, Self::Rounds | Self::Timeline)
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
        }
    }

    fn first_able(&self, combatants: &[Combatant]) -> Option<CombatantId> {
        self.list.iter().copied().find(|id| combatants[id.index()].can_act())
    }

    #[inline(always)]
    fn next_in_round(&mut self, combatants: &mut [Combatant]) -> Option<CombatantId> {
        self.round = self.round.max(1);
        let actor = self.first_to_come(combatants).or_else(|| {
            self.open_round(combatants);
            self.first_to_come(combatants)
        })?;
        combatants[actor.index()].acted = true;
        Some(actor)
    }

    fn first_to_come(&mut self, combatants: &[Combatant]) -> Option<CombatantId> {
        while let Some(&id) = self.list.get(self.next_row) {
            self.next_row += 1;
            if combatants[id.index()].is_to_come() {
                return Some(id);
            }
        }
        None
    }

    /// Under `rounds`: nobody is left to have a turn in this one, or none has opened yet.
    pub fn is_round_over(&self, combatants: &[Combatant]) -> bool {
        let rest = &self.list[self.next_row..];
        self.round == 0 || !rest.iter().any(|id| combatants[id.index()].is_to_come())
    }

    pub fn open_round(&mut self, combatants: &mut [Combatant]) {
        self.round = self.round.saturating_add(1);
        combatants.iter_mut().for_each(|one| one.acted = false);
        self.look_again();
    }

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
            Scheme::Rounds => {
                missed_a_round || !dead.acted && self.before(actor).contains(&dead.id)
            }
            Scheme::Timeline => dead.charge == FULL_CHARGE,
            Scheme::Priority | Scheme::Random => false,
        }
    }

    /// Who would have the next turns if nothing changed; nobody can tell under `random`.
    pub fn upcoming(
        &self,
        scheme: Scheme,
        mut combatants: Vec<Combatant>,
        turns: usize,
    ) -> Vec<CombatantId> {
        let mut order = self.clone();
        let next = std::iter::from_fn(|| {
            // Only `random` draws.
            let id = order.next_turn(scheme, &mut combatants, &mut Steady(Dice::lowest))?;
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
    let mut able = combatants.iter().filter(|one| one.can_act());
    let count = able.clone().count().max(1);
    able.nth(chance.pick(count as u32) as usize).map(|one| one.id)
}

impl Combatant {
    /// Under `rounds`: it has yet to have its turn in this one.
    pub fn is_to_come(&self) -> bool {
        self.is_alive() && !self.acted
    }

    /// The charge that it gains in a tick.
    fn speed(&self) -> i64 {
        (i64::from(self.base_initiative) + self.influence().initiative()).clamp(1, i32::MAX.into())
    }

    fn ticks_to_full_charge(&self) -> i64 {
        let lacks = (FULL_CHARGE - self.charge).max(0);
        ((lacks + self.speed() - 1) as u64 / self.speed() as u64) as i64
    }

    /// Pays for a turn on the timeline.
    pub fn pay(&mut self, cost: i32) {
        self.charge -= i64::from(cost.max(0)) * (FULL_CHARGE / i64::from(USUAL_COST));
    }
}

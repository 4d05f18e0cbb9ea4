//! Damage, from its roll to the health that it costs.

use super::d20::Saved;
use super::formulas::{Held, Pair};
use super::tables::Damage;
use super::{Battle, View};
use crate::dice::Chance;
use crate::dice::formula::narrow;
use crate::event::{Cause, DamageRoll, Defense, Event, Hit, Subscriber};
use crate::terms::{CombatantId, DamageType};

impl Defense {
    /// `immune` makes it 0, `resist` halves, `vulnerable` doubles.
    pub fn applied_to(self, amount: i32) -> i32 {
        if !(self.immune | self.resists | self.vulnerable) {
            return amount;
        }
        let amount = if self.immune { 0 } else { amount };
        let amount = if self.resists { amount / 2 } else { amount };
        if self.vulnerable { amount.saturating_mul(2) } else { amount }
    }
}

impl View<'_> {
    /// By its nature, and by its effects.
    #[inline(always)]
    pub fn defense(self, target: CombatantId, kind: DamageType) -> Defense {
        let mut all = self.tables.profile(target).defenses;
        all.add(&self.state.one(target).influence().defenses);
        Defense {
            immune: all.immune.has(kind),
            resists: all.resist.has(kind),
            vulnerable: all.vulnerable.has(kind),
        }
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Each part of a hit's damage: never below 0, then the save, then defenses. It is not dealt
    /// yet, and is `None` if there is none at all. The first part gets the bonus.
    #[inline(always)]
    pub(super) fn roll_damage(
        &mut self,
        parts: &[Damage],
        pair: Pair,
        hit: Hit,
        saved: Saved,
        mut bonus: i32,
        held: Option<&Held>,
    ) -> Option<i32> {
        if parts.is_empty() || saved == Saved::Fully {
            return None;
        }
        let (mut total, halved) = (0, saved == Saved::ForHalf);
        for part in parts {
            let rolled = self.roll_for_hit(&part.formula, pair, hit, held);
            let (bonus, defense) =
                (std::mem::take(&mut bonus), self.view().defense(pair.target, part.kind));
            let amount = rolled.saturating_add(bonus).max(0);
            let amount = if hit == Hit::Doubled { amount.saturating_mul(2) } else { amount };
            let amount = defense.applied_to(if halved { amount / 2 } else { amount });
            let (formula, kind) = (part.text, part.kind);
            self.emit(Event::DamageRoll(DamageRoll {
                formula,
                kind,
                rolled,
                bonus,
                hit,
                halved,
                defense,
                amount,
            }));
            total += i64::from(amount);
        }
        Some(narrow(total))
    }

    /// Temporary health takes it first. Returns the health that it cost.
    #[inline(always)]
    pub(super) fn deal_damage(
        &mut self,
        target: CombatantId,
        amount: i32,
        cause: Cause,
        hit: Hit,
    ) -> i32 {
        let one = self.one(target);
        let shield = one.influence().shield;
        let absorbed = amount.min(shield);
        let lost = one.health.min(amount - absorbed);
        let health = one.health - lost;
        self.state.change(target, |one| one.health = health);
        self.emit(Event::Damage { cause, target, amount, absorbed, lost, health });
        if absorbed > 0 {
            self.wear_shield(target, absorbed);
        }
        if health == 0 {
            self.reach_zero(target, amount - absorbed - lost, hit);
        }
        lost
    }

    fn wear_shield(&mut self, bearer: CombatantId, absorbed: i32) {
        if absorbed == self.one(bearer).influence().shield {
            self.expire(bearer, |effect| effect.part.influence().shield > 0);
        } else {
            self.state.change(bearer, |one| one.conditions.wear_shield(absorbed));
        }
    }
}

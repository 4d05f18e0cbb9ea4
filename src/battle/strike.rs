//! One strike on one target, in the order of the rules: the roll to hit, the save, the damage and
//! its riders, drain, healing, effects, element.

use super::Battle;
use super::d20::Saved;
use super::formulas::{Held, Pair};
use super::tables::{Accuracy, Action, Damage, Formula, NO_EXTRAS, Rider, Strike, TargetRule};
use crate::dice::Chance;
use crate::dice::formula::narrow;
use crate::event::{Cause, Event, Hit, HitRoll, Subscriber};
use crate::terms::{CombatantId, Roll, TextId};

/// Who makes which strike of which action.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub actor: CombatantId,
    pub action: &'a Action,
    pub strike: &'a Strike,
    pub damage: &'a [Damage],
    /// What the strike has beside its roll to hit and its damage.
    pub extras: &'a Strike,
    /// If its targets share them: the dice of its damage and of the difficulty of its save.
    pub damage_dice: Option<&'a Held>,
    pub other_dice: Option<&'a Held>,
}

impl<'a> Attempt<'a> {
    pub fn of(actor: CombatantId, action: &'a Action, strike: &'a Strike) -> Self {
        let (damage, extras) = (&strike.on_hit.damage[..], strike);
        Self { actor, action, strike, damage, extras, damage_dice: None, other_dice: None }
    }

    /// The same for a bare strike. The compiler then sees that it has nothing more, and leaves out
    /// the asking.
    pub fn bare(actor: CombatantId, action: &'a Action, strike: &'a Strike) -> Self {
        let (damage, extras) = (&strike.on_hit.damage[..1], NO_EXTRAS);
        Self { damage, extras, ..Self::of(actor, action, strike) }
    }
}

/// Some of a strike's riders, by their places.
#[derive(Clone, Copy, Default)]
struct Riders(u32);

impl Riders {
    fn add(&mut self, at: usize) {
        self.0 |= 1 << at;
    }

    fn has(self, at: usize) -> bool {
        self.0 & 1 << at != 0
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    #[inline(always)]
    pub(super) fn strike(&mut self, attempt: Attempt, target: CombatantId) {
        let Attempt { actor, damage, extras, damage_dice, .. } = attempt;
        let pair = Pair { actor, target };
        let hit = self.roll_to_hit(attempt, pair);
        if hit == Hit::Miss {
            return;
        }
        let bonus = if damage.is_empty() { 0 } else { self.with_bonus(0, actor, Roll::Damage) };
        let saved = self.roll_save(&extras.on_hit, pair, damage_dice);
        let mut damage = self.roll_damage(damage, pair, hit, saved, bonus, damage_dice);
        let mut riders = Riders::default();
        for (at, rider) in extras.riders.iter().enumerate() {
            let Some((more, saved)) = self.roll_rider(rider, pair, hit, damage_dice) else {
                continue;
            };
            if let Some(more) = more {
                damage = Some(damage.unwrap_or(0).saturating_add(more));
            }
            if saved == Saved::No {
                riders.add(at);
            }
        }
        let was_standing = self.one(target).is_standing();
        let lost = match damage {
            Some(amount) => self.deal_damage(target, amount, Cause::Combatant(actor), hit),
            None => 0,
        };
        if let Some(percent) = &extras.drain {
            self.drain(percent, pair, lost, attempt.other_dice);
        }
        if let Some(heal) = &extras.heal {
            self.roll_healing(heal, attempt.action.target, pair, attempt.other_dice);
        }
        if extras.may_leave_effects() && (!was_standing || self.one(target).is_standing()) {
            self.leave_effects(attempt, pair, saved, riders);
        }
        self.end_if_beaten(target);
    }

    /// `to_hit` or `hit_chance`, and then `crit_chance`.
    #[inline(always)]
    fn roll_to_hit(&mut self, attempt: Attempt, pair: Pair) -> Hit {
        let Attempt { actor, action, strike, other_dice: dice, .. } = attempt;
        let (roll, mut hit) = match &strike.accuracy {
            Accuracy::Sure => (HitRoll::Sure, Hit::Normal),
            Accuracy::ToHit(bonus) => {
                let bonus = self.roll_held(bonus, pair, dice);
                let (roll, hit) = self.attack_roll(pair, bonus);
                (HitRoll::D20(roll), hit)
            }
            Accuracy::Percent(percent) => {
                let percent = self.roll_held(percent, pair, dice).clamp(0, 100);
                let hit = if self.chance.check(percent.into()) { Hit::Normal } else { Hit::Miss };
                (HitRoll::Percent(percent), hit)
            }
        };
        if let (Some(percent), Hit::Normal) = (&strike.crit_chance, hit) {
            let percent = self.roll_held(percent, pair, dice);
            if self.chance.check(percent.into()) {
                hit = Hit::Doubled;
            }
        }
        let (action, strike, target) = (action.id, strike.index, pair.target);
        self.emit(Event::Strike { actor, action, strike, target, roll, hit });
        hit
    }

    /// A rider comes if it can be paid for and its `when` holds, and only then pays. Returns its
    /// damage, and how the save against it went.
    fn roll_rider(
        &mut self,
        rider: &Rider,
        pair: Pair,
        hit: Hit,
        dice: Option<&Held>,
    ) -> Option<(Option<i32>, Saved)> {
        let comes = self.view().can_pay(pair.actor, rider.price.as_ref())
            && rider.when.as_ref().is_none_or(|when| self.roll(when, pair) != 0);
        if !comes {
            return None;
        }
        if let Some(name) = rider.name {
            self.emit(Event::Rider { actor: pair.actor, name });
        }
        // What the target may save against is no part of the weapon's blow, so never critical.
        let hit = if rider.on_hit.save.is_some() { Hit::Normal } else { hit };
        let saved = self.roll_save(&rider.on_hit, pair, dice);
        let damage = self.roll_damage(&rider.on_hit.damage, pair, hit, saved, 0, dice);
        if let Some(price) = &rider.price {
            self.pay(pair.actor, price);
        }
        Some((damage, saved))
    }

    /// The actor regains a share of the health that the target lost.
    fn drain(&mut self, percent: &Formula, pair: Pair, lost: i32, dice: Option<&Held>) {
        let percent = self.roll_held(percent, pair, dice);
        let amount = narrow(i64::from(percent) * i64::from(lost) / 100);
        if amount > 0 && self.one(pair.actor).is_standing() {
            self.restore(pair.actor, Cause::Combatant(pair.actor), amount);
        }
    }

    /// Rejected on the dead, unless the action aims at the fallen.
    fn roll_healing(
        &mut self,
        (text, formula): &(TextId, Formula),
        rule: TargetRule,
        pair: Pair,
        dice: Option<&Held>,
    ) {
        let (target, cause) = (pair.target, Cause::Combatant(pair.actor));
        let rolled = self.roll_held(formula, pair, dice);
        self.emit(Event::HealRoll { formula: *text, rolled });
        if rule == TargetRule::Fallen {
            self.raise(target, cause, rolled);
        } else if let Err(reason) = self.heal(target, cause, rolled) {
            self.emit(Event::Rejected { target, kind: None, name: None, reason });
        }
    }

    /// On a target that the strike did not fell: its effects, its riders', and its element.
    fn leave_effects(&mut self, attempt: Attempt, pair: Pair, saved: Saved, riders: Riders) {
        let Attempt { strike, other_dice: dice, .. } = attempt;
        if saved == Saved::No {
            self.land_all(&strike.on_hit.effects, pair, dice);
        }
        for (_, rider) in strike.riders.iter().enumerate().filter(|(at, _)| riders.has(*at)) {
            self.land_all(&rider.on_hit.effects, pair, dice);
        }
        if let Some(element) = strike.element.filter(|_| saved != Saved::Fully) {
            self.touch_with(element, pair);
        }
    }
}

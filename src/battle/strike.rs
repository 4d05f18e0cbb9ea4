//! One strike on one target, in the order of the rules: the roll to hit, the save, the damage,
//! riders, drain, healing, effects, element.

use smallvec::SmallVec;

use super::Battle;
use super::d20::Saved;
use super::formulas::{Pair, Shared};
use super::tables::{Accuracy, Action, Rider, Strike, TargetRule};
use crate::dice::Chance;
use crate::dice::formula::narrow;
use crate::event::{Cause, Event, Hit, HitRoll, Subscriber};
use crate::terms::{ActionId, CombatantId, Roll};

/// Who makes which strike of which action.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub actor: CombatantId,
    pub id: ActionId,
    pub action: &'a Action,
    pub index: usize,
    pub strike: &'a Strike,
}

/// Those whose effects are to land.
type Riders<'a> = SmallVec<[&'a Rider; 2]>;

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub(super) fn strike(&mut self, attempt: Attempt, target: CombatantId, dice: &mut Shared) {
        let Attempt { actor, strike, .. } = attempt;
        let (pair, was_standing) = (Pair { actor, target }, self.one(target).is_standing());

        let hit = self.roll_to_hit(attempt, pair, dice);
        if hit == Hit::Miss {
            return;
        }
        let bonus =
            if strike.on_hit.damage.is_empty() { 0 } else { self.roll_bonus(actor, Roll::Damage) };
        let saved = self.roll_save(&strike.on_hit, pair, dice.for_damage());
        let mut damage =
            self.roll_damage(&strike.on_hit, pair, hit, saved, bonus, dice.for_damage());
        let riders = self.add_riders(strike, pair, hit, &mut damage, dice);
        let lost = damage
            .map_or(0, |amount| self.deal_damage(target, amount, Cause::Combatant(actor), hit));
        self.drain(strike, pair, lost, dice);
        self.roll_healing(attempt, pair, dice);

        let was_felled = was_standing && !self.one(target).is_standing();
        if !was_felled {
            if saved == Saved::No {
                self.land_all(&strike.on_hit.effects, pair, dice.for_the_rest());
            }
            for rider in riders {
                self.land_all(&rider.on_hit.effects, pair, dice.for_the_rest());
            }
            if let Some(element) = strike.element.filter(|_| saved != Saved::Fully) {
                self.touch_with(element, pair);
            }
        }
        self.end_if_beaten(target);
    }

    /// `to_hit` or `hit_chance`, and then `crit_chance`.
    fn roll_to_hit(&mut self, attempt: Attempt, pair: Pair, dice: &mut Shared) -> Hit {
        let Attempt { actor, id, index, strike, .. } = attempt;
        let (roll, mut hit) = match &strike.accuracy {
            Accuracy::Sure => (HitRoll::Sure, Hit::Normal),
            Accuracy::ToHit(bonus) => {
                let bonus = self.roll_held(bonus, pair, dice.for_the_rest());
                let (roll, hit) = self.attack_roll(pair, bonus);
                (HitRoll::D20(roll), hit)
            }
            Accuracy::Percent(percent) => {
                let percent = self.roll_held(percent, pair, dice.for_the_rest()).clamp(0, 100);
                let hit = if self.chance.check(percent.into()) { Hit::Normal } else { Hit::Miss };
                (HitRoll::Percent(percent), hit)
            }
        };
        if let (Some(percent), Hit::Normal) = (&strike.crit_chance, hit) {
            let percent = self.roll_held(percent, pair, dice.for_the_rest());
            if self.chance.check(percent.into()) {
                hit = Hit::Doubled;
            }
        }
        self.emit(Event::Strike {
            actor,
            action: id,
            strike: index,
            target: pair.target,
            roll,
            hit,
        });
        hit
    }

    /// A rider comes if it can be paid for and its `when` holds, and only then pays.
    fn add_riders<'s>(
        &mut self,
        strike: &'s Strike,
        pair: Pair,
        hit: Hit,
        damage: &mut Option<i32>,
        dice: &mut Shared,
    ) -> Riders<'s> {
        let mut riders = Riders::new();
        for rider in &strike.riders {
            let comes = self.view().can_pay(pair.actor, rider.price.as_ref())
                && rider.when.as_ref().is_none_or(|when| self.roll(when, pair) != 0);
            if !comes {
                continue;
            }
            if let Some(name) = rider.name {
                self.emit(Event::Rider { actor: pair.actor, name });
            }
            // What the target may save against is no part of the weapon's blow, so never critical.
            let hit = if rider.on_hit.save.is_some() { Hit::Normal } else { hit };
            let saved = self.roll_save(&rider.on_hit, pair, dice.for_damage());
            if let Some(more) =
                self.roll_damage(&rider.on_hit, pair, hit, saved, 0, dice.for_damage())
            {
                *damage = Some(damage.unwrap_or(0).saturating_add(more));
            }
            riders.extend((saved == Saved::No).then_some(rider));
            self.pay(pair.actor, rider.price.as_ref());
        }
        riders
    }

    /// The actor regains a share of the health that the target lost.
    fn drain(&mut self, strike: &Strike, pair: Pair, lost: i32, dice: &mut Shared) {
        let Some(percent) = &strike.drain else { return };
        let percent = self.roll_held(percent, pair, dice.for_the_rest());
        let amount = narrow(i64::from(percent) * i64::from(lost) / 100);
        if amount > 0 && self.one(pair.actor).is_standing() {
            self.restore(pair.actor, Cause::Combatant(pair.actor), amount);
        }
    }

    /// Rejected on the dead, unless the action aims at the fallen.
    fn roll_healing(&mut self, attempt: Attempt, pair: Pair, dice: &mut Shared) {
        let Some((text, formula)) = &attempt.strike.heal else { return };
        let (target, cause) = (pair.target, Cause::Combatant(pair.actor));
        let rolled = self.roll_held(formula, pair, dice.for_the_rest());
        self.emit(Event::HealRoll { formula: *text, rolled });
        if attempt.action.target == TargetRule::Fallen {
            self.raise(target, cause, rolled);
        } else if let Err(reason) = self.heal(target, cause, rolled) {
            self.emit(Event::Rejected { target, kind: None, name: None, reason });
        }
    }
}

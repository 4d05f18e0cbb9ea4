//! One strike on one target, in the order of docs/reference/actions.md: the roll to hit, the save,
//! the damage and its riders, and then drain, healing, effects and the element.

use super::Battle;
use super::compiled::{Accuracy, Action, AfterHit, Formula, Pair, Rider, Strike, TriggerContext};
use super::hit::{Hit, SaveResult};
use super::rulings::Ruling;
use crate::dice::{Chance, Percent};
use crate::effects::Break;
use crate::event::{Cause, D20Roll, Event, HitResult, HitRoll, Subscriber};
use crate::terms::{Among, TextId, Trigger};

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    pub(super) fn strike(&mut self, action: &Action, strike: &Strike, hit: &mut Hit) {
        let roll = self.roll_to_hit(strike, hit);
        let Pair { actor, target } = hit.pair;
        let (id, index) = (action.id, strike.index);
        self.emit(Event::Strike {
            actor,
            action: id,
            strike: index,
            target,
            roll,
            hit: hit.result,
        });
        if strike.is_attack {
            self.fire_hit_triggers(hit, roll);
        }
        if hit.result != HitResult::Miss {
            let bonus = self.roll_damage_bonus(strike, hit);
            self.roll_save(&strike.on_hit, hit);
            self.roll_strike_damage(strike, bonus, hit);
            self.add_riders(strike, hit);
            if !strike.is_lethal {
                self.make_survivable(&mut hit.context);
            }
            self.deal_hit_damage(hit);
        }
        if strike.is_attack {
            self.finish_attack(hit);
        }
        if hit.result == HitResult::Miss {
            return;
        }
        for step in &strike.after_hit {
            match step {
                AfterHit::Drain(percent) => self.drain(percent, hit),
                AfterHit::Heal(text, amount) => self.roll_healing(action, *text, amount, hit),
                AfterHit::Effects => self.apply_hit_effects(strike, hit),
                AfterHit::Element(element) => self.apply_element(*element, hit),
            }
        }
    }

    /// `to_hit` or `hit_chance`, and then `crit_chance`.
    fn roll_to_hit(&mut self, strike: &Strike, hit: &mut Hit) -> HitRoll {
        let (pair, rolls) = (hit.pair, hit.other_rolls);
        let roll = match &strike.accuracy {
            Accuracy::Sure => HitRoll::Sure,
            Accuracy::ToHit(bonus) => {
                let bonus = self.roll(bonus, pair, rolls);
                HitRoll::D20(self.roll_attack(bonus, hit))
            }
            Accuracy::Percent(percent) => {
                let percent = Percent(self.roll(percent, pair, rolls));
                if !self.chance.check(percent) {
                    hit.result = HitResult::Miss;
                }
                HitRoll::Percent(percent.clamp(Percent::ZERO, Percent::HUNDRED))
            }
        };
        if let (Some(critical), HitResult::Normal) = (&strike.critical, hit.result) {
            let percent = Percent(self.roll(&critical.chance, pair, rolls));
            if self.chance.check(percent) {
                let multiplier = self.roll(&critical.multiplier, pair, rolls).max(0);
                hit.result = HitResult::CriticalMultiplier(Percent(multiplier));
            }
        }
        hit.context.is_critical = hit.result.is_critical();
        roll
    }

    /// `missing` can turn a miss into a hit, unless it is a natural 1. `being_hit` can turn a hit
    /// into a miss.
    fn fire_hit_triggers(&mut self, hit: &mut Hit, roll: HitRoll) {
        if hit.result == HitResult::Miss
            && !matches!(roll, HitRoll::D20(D20Roll { natural: 1, .. }))
            && self.fire_before(Trigger::Missing, &mut hit.context.swapped())
        {
            hit.result = HitResult::Normal;
            hit.context.margin = 0;
        }
        if hit.result != HitResult::Miss && self.fire_before(Trigger::BeingHit, &mut hit.context) {
            hit.result = HitResult::Miss;
            hit.context.is_critical = false;
        }
    }

    /// A rider joins the hit if it can be paid for and its `when` holds. Only then is it paid for.
    fn add_riders(&mut self, strike: &Strike, hit: &mut Hit) {
        let pair = hit.pair;
        for (index, rider) in strike.riders.iter().enumerate() {
            let ruling = self.ruling_on_rider(pair.actor, rider);
            if ruling == Ruling::Withheld
                || !self.view().with_context(&hit.context).can_pay(pair.actor, rider.cost.as_ref())
            {
                continue;
            }
            self.with_context(hit.context, |battle| {
                let when = rider.when.as_ref().filter(|_| ruling == Ruling::ByTactics);
                if when.is_none_or(|when| battle.roll(when, pair, None) != 0) {
                    let save = battle.add_rider(rider, hit);
                    hit.riders |= 1 << index;
                    hit.saved_riders |= u32::from(save != SaveResult::Failed) << index;
                }
            });
        }
    }

    /// A rider has its own save and damage, which it adds to those of the hit.
    fn add_rider(&mut self, rider: &Rider, hit: &mut Hit) -> SaveResult {
        self.emit(Event::Rider { actor: hit.pair.actor, name: rider.name });
        rider.cost.iter().for_each(|cost| self.announce_payment(hit.pair.actor, cost));
        let traits = rider.on_hit.traits;
        let mut own = Hit {
            context: TriggerContext { traits, types: None, save: None, ..hit.context },
            result: if rider.can_be_critical { hit.result } else { HitResult::Normal },
            save: SaveResult::Failed,
            totals: hit.totals.take(),
            ..*hit
        };
        self.roll_save(&rider.on_hit, &mut own);
        own.context.types = hit.context.types;
        self.roll_damage(&rider.on_hit, &mut own);

        hit.has_damage = own.has_damage;
        hit.totals = own.totals;
        hit.context.amount = own.context.amount;
        hit.context.types = own.context.types;
        if hit.context.save.is_none() {
            hit.context.save = own.context.save;
            hit.context.is_saved = own.context.is_saved;
            hit.context.is_half = own.context.is_half;
        }
        if let Some(cost) = &rider.cost {
            self.pay(hit.pair.actor, cost);
        }
        own.save
    }

    pub(super) fn deal_hit_damage(&mut self, hit: &mut Hit) {
        hit.was_standing = self.combatant(hit.pair.target).is_standing();
        if hit.has_damage {
            hit.health_lost = self.deal_damage(&mut hit.context, Cause::Combatant(hit.pair.actor));
        }
    }

    /// Breaks the effects that an attack breaks, and queues `hit` or `missed`. It comes before the
    /// strike's own effects, so that it does not break those.
    fn finish_attack(&mut self, hit: &Hit) {
        self.break_effects(hit.pair.actor, Break::Attacking);
        self.break_effects(hit.pair.target, Break::Attacked);
        match hit.result {
            HitResult::Miss => self.queue(Trigger::Missed, &hit.context),
            _ => self.queue_hit(&hit.context),
        }
    }

    fn drain(&mut self, percent: &Formula, hit: &Hit) {
        let actor = hit.pair.actor;
        let amount = Percent(self.roll(percent, hit.pair, hit.other_rolls)).of(hit.health_lost);
        if amount > 0 && self.combatant(actor).is_standing() {
            self.regain_health(actor, Cause::Combatant(actor), amount);
        }
    }

    /// Healing revives the dead only if the action targets `fallen`, or is triggered and heals its
    /// own actor.
    fn roll_healing(&mut self, action: &Action, text: TextId, amount: &Formula, hit: &Hit) {
        let Pair { actor, target } = hit.pair;
        let cause = Cause::Combatant(actor);
        let rolled = self.roll_logged(amount, hit.pair, hit.other_rolls, false, |_| None);
        self.emit(Event::HealRoll { formula: text, rolled });
        let rises = target == actor && self.combatant(target).is_revivable() && rolled > 0;
        if action.among == Among::Fallen || rises && action.trigger.is_some() {
            self.revive(target, cause, rolled);
        } else if let Err(reason) = self.heal(target, cause, rolled) {
            self.emit(Event::Rejected { target, kind: None, name: None, reason });
        }
    }

    /// The strike's effects and then its riders', unless the hit has knocked the target out.
    fn apply_hit_effects(&mut self, strike: &Strike, hit: &Hit) {
        let target = self.combatant(hit.pair.target);
        let is_knocked_out = hit.was_standing
            && !target.is_undefeated()
            && !self.view().is_down_with_effects(target);
        if !is_knocked_out {
            let effects = strike.on_hit.effects_if(hit.save != SaveResult::Failed);
            self.roll_effects(effects, &hit.context, hit.other_rolls);
        }
        for (index, rider) in strike.riders.iter().enumerate() {
            if hit.riders >> index & 1 == 0 {
                continue;
            }
            let is_saved = hit.saved_riders >> index & 1 == 1;
            let effects = rider.on_hit.effects_if(is_saved);
            if !is_knocked_out && !effects.is_empty() {
                let own = TriggerContext { traits: rider.on_hit.traits, is_saved, ..hit.context };
                self.with_context(hit.context, |battle| {
                    battle.roll_effects(effects, &own, hit.other_rolls);
                });
            }
            self.clear_paid(hit.pair.actor, rider.cost.as_ref());
        }
    }
}

//! One strike on one target: the roll to hit, the save, the damage and what follows.

use super::health::Harm;
use super::reading::{Pair, Throws};
use super::state::Census;
use super::tables::{Accuracy, Blow, Strike, Success, TargetRule, Value};
use super::{Battle, View};
use crate::dice::formula::narrow;
use crate::dice::{Chance, Dice, Keep};
use crate::event::*;

/// A strike as one action makes it.
#[derive(Clone, Copy)]
pub struct Swing<'a> {
    pub action: ActionId,
    pub index: usize,
    pub strike: &'a Strike,
    pub rule: TargetRule,
    pub damage_dice: Throws,
    pub other_dice: Throws,
}

impl View<'_> {
    /// One d20, or the better or worse of two.
    pub fn attack_dice(self, pair: Pair) -> Dice {
        let has = |kind| {
            let bears = |id, subject| {
                self.state.one(id).effects.iter().any(|it| it.kind == kind && it.subject == subject)
            };
            bears(pair.actor, Subject::Whole) || bears(pair.target, Subject::AttacksAgainst)
        };
        match (has(EffectType::Advantage), has(EffectType::Disadvantage)) {
            (true, false) => Dice { count: 2, sides: 20, keep: Keep::Highest(1) },
            (false, true) => Dice { count: 2, sides: 20, keep: Keep::Lowest(1) },
            _ => Dice::D20,
        }
    }
}

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    #[inline(always)]
    pub(super) fn strike(&mut self, swing: Swing, pair: Pair) {
        let (strike, Pair { actor, target }) = (swing.strike, pair);
        let (roll, hit) = self.roll_to_hit(swing, pair);
        self.emit(Event::Strike {
            actor,
            action: swing.action,
            strike: swing.index,
            target,
            roll,
            hit,
        });
        if hit == Hit::Miss {
            return;
        }
        let bonus =
            if strike.blow.parts.is_empty() { 0 } else { self.roll_bonus(actor, Roll::Damage) };
        let (mut amount, saved) = self.reckon(&strike.blow, pair, hit, swing.damage_dice, bonus);
        let riding = if PLAIN || strike.riders.is_empty() {
            0
        } else {
            self.add_riders(swing, pair, hit, &mut amount)
        };
        let cause = Cause::Combatant(actor);
        let was_standing = self.one(target).is_standing();
        let lost = match amount {
            Some(amount) => self.hurt(target, Harm { cause, amount, critical: hit.is_critical() }),
            None => 0,
        };
        if !PLAIN && strike.has_aftermath {
            self.aftermath(swing, pair, Landed { saved, riding, lost, was_standing });
        }
        self.end_if_beaten(target);
    }

    #[inline(always)]
    fn roll_to_hit(&mut self, swing: Swing, pair: Pair) -> (HitRoll, Hit) {
        let (roll, hit) = match &swing.strike.accuracy {
            Accuracy::Sure => (HitRoll::Sure, Hit::Normal),
            Accuracy::ToHit(bonus) => {
                let bonus = narrow(self.look_up(bonus, pair, swing.other_dice));
                let bonus = bonus.saturating_add(self.roll_bonus(pair.actor, Roll::ToHit));
                let target = self.one(pair.target);
                let (dice, against) = match self.may_meet(Census::AIM) {
                    true => (self.view().attack_dice(pair), target.armor()),
                    false => (Dice::D20, target.base_armor),
                };
                let needs = (i64::from(against) - i64::from(bonus)).clamp(2, 20);
                let natural = self.chance.roll_against(dice, &[needs, 20]);
                let hit = match natural {
                    _ if natural < needs => Hit::Miss,
                    20 => Hit::DiceTwice,
                    _ => Hit::Normal,
                };
                (HitRoll::D20(Test { dice, natural: natural as i32, bonus, against }), hit)
            }
            Accuracy::Percent(_) if PLAIN => (HitRoll::Sure, Hit::Normal),
            Accuracy::Percent(percent) => {
                let percent = self.look_up(percent, pair, swing.other_dice).clamp(0, 100);
                let hit = if self.chance.check(percent) { Hit::Normal } else { Hit::Miss };
                (HitRoll::Percent(percent as i32), hit)
            }
        };
        if !PLAIN && let (Some(percent), Hit::Normal) = (&swing.strike.crit_chance, hit) {
            let percent = self.look_up(percent, pair, swing.other_dice);
            if self.chance.check(percent) {
                return (roll, Hit::Doubled);
            }
        }
        (roll, hit)
    }

    /// What effects add to one of a combatant's rolls.
    #[inline(always)]
    fn roll_bonus(&mut self, id: CombatantId, roll: Roll) -> i32 {
        if self.may_meet(Census::BONUS) && !self.one(id).effects.is_empty() {
            self.sum_bonuses(id, roll)
        } else {
            0
        }
    }

    #[inline(never)]
    fn sum_bonuses(&mut self, id: CombatantId, roll: Roll) -> i32 {
        let bonuses = self.state.one(id).modifiers(Subject::Roll(roll)).map(|effect| {
            let thrown = effect.dice.map_or(0, |bonus| {
                self.chance.roll(bonus.dice) * if bonus.subtracts { -1 } else { 1 }
            });
            i64::from(effect.amount) + thrown
        });
        narrow(bonuses.sum())
    }

    pub(super) fn saving_throw(&mut self, id: CombatantId, difficulty: Difficulty) -> (Test, bool) {
        let stat = self.view().value(id, Value::Stat(difficulty.stat));
        let bonus = stat.saturating_add(self.roll_bonus(id, Roll::Saves));
        let needs = i64::from(difficulty.dc) - i64::from(bonus);
        let natural = self.chance.roll_against(Dice::D20, &[needs]);
        (
            Test { dice: Dice::D20, natural: natural as i32, bonus, against: difficulty.dc },
            natural >= needs,
        )
    }

    /// The save against a blow and its damage, not yet dealt: `None` if it does none at all.
    #[inline(always)]
    pub(super) fn reckon(
        &mut self,
        blow: &Blow,
        pair: Pair,
        hit: Hit,
        throws: Throws,
        mut bonus: i32,
    ) -> (Option<i32>, bool) {
        let mut saved = false;
        if !PLAIN && let Some(save) = &blow.save {
            let mut test = None;
            if self.one(pair.target).is_standing() {
                let dc = narrow(self.look_up(&save.dc, pair, throws));
                let thrown = self.saving_throw(pair.target, Difficulty { stat: save.stat, dc });
                (test, saved) = (Some(thrown.0), thrown.1);
            }
            self.emit(Event::Save { target: pair.target, stat: save.stat, test, saved });
            if saved && save.success == Success::None {
                return (None, true);
            }
        }
        // Summed in 64 bits, which is cheaper than saturating at each step.
        let mut total = 0;
        for part in &blow.parts[..if PLAIN { 1 } else { blow.parts.len() }] {
            let rolled =
                narrow(self.work_out_with(&part.formula, pair, throws, hit == Hit::DiceTwice));
            let bonus = std::mem::take(&mut bonus);
            let whole = (i64::from(rolled) + i64::from(bonus)).max(0);
            let whole = narrow(whole << u8::from(hit == Hit::Doubled));
            let defended = !PLAIN && self.tables.has_defenses || self.may_meet(Census::DEFENSE);
            let defense = match defended {
                true => self.view().defense(pair.target, part.kind),
                false => Defense::default(),
            };
            let amount = whole >> u8::from(saved);
            let amount = if defended { defense.lessen(amount) } else { amount };
            let (formula, kind) = (part.text, part.kind);
            self.emit(Event::Part(Reckoning {
                formula,
                kind,
                rolled,
                bonus,
                hit,
                halved: saved,
                defense,
                amount,
            }));
            total += i64::from(amount);
        }
        ((!blow.parts.is_empty()).then(|| narrow(total)), saved)
    }

    /// Adds the riders' damage. Returns a bit for each whose effects are to land.
    #[inline(never)]
    fn add_riders(&mut self, swing: Swing, pair: Pair, hit: Hit, total: &mut Option<i32>) -> u32 {
        let mut riding = 0;
        for (at, rider) in swing.strike.riders.iter().enumerate() {
            if !self.view().can_pay(pair.actor, rider.price.as_ref())
                || rider.when.as_ref().is_some_and(|when| self.work_out(when, pair) == 0)
            {
                continue;
            }
            if let Some(name) = rider.name {
                self.emit(Event::Rider { actor: pair.actor, name });
            }
            // What the target may save against is no part of the weapon's blow, so never critical.
            let hit = if rider.blow.save.is_some() { Hit::Normal } else { hit };
            let (amount, saved) = self.reckon(&rider.blow, pair, hit, swing.damage_dice, 0);
            *total = amount.map(|amount| amount.saturating_add(total.unwrap_or(0))).or(*total);
            riding |= u32::from(!saved) << at;
            if let Some(price) = &rider.price {
                self.pay(pair.actor, price);
            }
        }
        riding
    }

    /// After the damage: drain, healing, effects, element.
    #[inline(never)]
    fn aftermath(&mut self, swing: Swing, pair: Pair, landed: Landed) {
        let (strike, Pair { actor, target }) = (swing.strike, pair);
        let cause = Cause::Combatant(actor);
        if let Some(percent) = &strike.drain {
            let percent = self.look_up(percent, pair, swing.other_dice);
            let amount = narrow(percent.saturating_mul(landed.lost.into()) / 100);
            if amount > 0 && self.one(actor).is_standing() {
                self.restore(actor, cause, amount);
            }
        }
        if let Some((formula, text)) = &strike.heal {
            let rolled = narrow(self.work_out_with(formula, pair, swing.other_dice, false));
            self.emit(Event::HealRoll { formula: *text, rolled });
            if swing.rule == TargetRule::Fallen {
                self.raise(target, cause, rolled);
            } else if let Err(reason) = self.heal(target, cause, rolled) {
                self.emit(Event::Rejected { target, kind: None, name: None, reason });
            }
        }
        if landed.was_standing && !self.one(target).is_standing() {
            return;
        }
        if !landed.saved && !strike.blow.effects.is_empty() {
            self.land_all(&strike.blow.effects, pair, swing.other_dice);
        }
        for (at, rider) in strike.riders.iter().enumerate() {
            if landed.riding >> at & 1 == 1 {
                self.land_all(&rider.blow.effects, pair, swing.other_dice);
            }
        }
        let dodged = landed.saved
            && strike.blow.save.as_ref().is_some_and(|save| save.success == Success::None);
        if let Some(element) = strike.element.filter(|_| !dodged && self.one(target).is_standing())
        {
            self.touch_with(element, pair);
        }
    }
}

/// How a hit went, for what follows it.
struct Landed {
    saved: bool,
    riding: u32,
    lost: i32,
    was_standing: bool,
}

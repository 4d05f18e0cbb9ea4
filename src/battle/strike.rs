//! One strike on one target, in the order of the rules: the roll to hit, the save, the damage and
//! its riders, drain, healing, effects, element.

use super::Battle;
use super::compiled::{
    Accuracy, Action, Damage, Formula, NO_EXTRAS, OnHit, Rider, Strike, TargetRule,
};
use super::d20::Saved;
use super::damage::{Rolled, Sums};
use super::formulas::{Held, Pair};
use super::occasion::Occasion;
use crate::dice::{Chance, Percent};
use crate::effects::Break;
use crate::event::{Cause, D20Roll, Event, HitResult, HitRoll, Subscriber};
use crate::terms::{CombatantId, TextId, Trigger};

/// Who makes which strike of which action.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub actor: CombatantId,
    pub action: &'a Action,
    pub strike: &'a Strike,
    pub damage: &'a [Damage],
    /// What the strike has beside its roll to hit and its damage.
    pub extras: &'a Strike,
    pub is_lively: bool,
    pub is_bare: bool,
    /// If its targets share them: the dice of its damage and of the difficulty of its save.
    pub damage_dice: Option<&'a Held>,
    pub other_dice: Option<&'a Held>,
}

impl<'a> Attempt<'a> {
    pub fn of(actor: CombatantId, action: &'a Action, strike: &'a Strike, is_lively: bool) -> Self {
        let (damage, extras) = (&strike.on_hit.damage[..], strike);
        let (damage_dice, other_dice) = (None, None);
        Self {
            actor,
            action,
            strike,
            damage,
            extras,
            is_lively,
            is_bare: false,
            damage_dice,
            other_dice,
        }
    }

    /// The same for a bare action, in a battle that is not lively. The compiler then sees that it
    /// has nothing more, and leaves out the asking.
    #[inline(always)]
    pub fn bare(actor: CombatantId, action: &'a Action) -> Self {
        let whole = Self::of(actor, action, &action.strikes[0], false);
        Self { damage: &whole.damage[..1], extras: NO_EXTRAS, is_bare: true, ..whole }
    }

    fn may_harm(&self) -> bool {
        !self.damage.is_empty()
            || self.extras.on_hit.save.is_some()
            || !self.extras.riders.is_empty()
    }
}

/// The riders that came, each with how the save against it went, by their places.
#[derive(Clone, Copy, Default)]
struct Riders {
    came: u32,
    saved: u32,
}

/// How a hit went.
#[derive(Clone, Copy)]
struct Landed {
    saved: Saved,
    riders: Riders,
    lost: i32,
    was_standing: bool,
}

impl Landed {
    fn harmlessly(was_standing: bool) -> Self {
        Self { saved: Saved::No, riders: Riders::default(), lost: 0, was_standing }
    }
}

impl Riders {
    fn add(&mut self, at: usize, saved: Saved) {
        self.came |= 1 << at;
        self.saved |= u32::from(saved != Saved::No) << at;
    }

    /// Each with whether it was saved against.
    fn of(self, strike: &Strike) -> impl Iterator<Item = (&Rider, bool)> {
        let came = strike.riders.iter().enumerate().filter(move |(at, _)| self.came >> at & 1 == 1);
        came.map(move |(at, rider)| (rider, self.saved >> at & 1 == 1))
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    #[inline(never)]
    pub(super) fn strike_in_full(
        &mut self,
        action: &Action,
        strike: &Strike,
        pair: Pair,
        [damage_dice, other_dice]: [Option<&Held>; 2],
    ) {
        let attempt = Attempt::of(pair.actor, action, strike, self.state.is_lively());
        self.strike(Attempt { damage_dice, other_dice, ..attempt }, pair.target);
    }

    #[inline(always)]
    pub(super) fn strike(&mut self, attempt: Attempt, target: CombatantId) {
        let Attempt { actor, strike, extras, .. } = attempt;
        let pair = Pair { actor, target };
        let is_watched_attack = attempt.is_lively && strike.is_attack;
        let mut blow = Occasion::of(target).brought_by(actor, strike.on_hit.traits);
        let hit = self.roll_to_hit(attempt, &mut blow);
        if hit == HitResult::Miss {
            if is_watched_attack {
                self.break_after_attack(pair);
                self.note(Trigger::Missed, &blow);
            }
            return;
        }
        let landed = match attempt.may_harm() {
            true => self.harm(attempt, hit, &mut blow),
            false => Landed::harmlessly(self.one(target).is_standing()),
        };
        if is_watched_attack {
            self.break_after_attack(pair);
            self.note_hit(&blow);
        }
        if extras.has_an_aftermath {
            self.aftermath(&attempt, &blow, landed);
        }
        self.end_if_beaten(target);
    }

    /// The save, the damage and its riders.
    #[inline(always)]
    fn harm(&mut self, attempt: Attempt, hit: HitResult, blow: &mut Occasion) -> Landed {
        let Attempt { actor, extras, damage, damage_dice: held, is_lively, is_bare, .. } = attempt;
        let pair = Pair { actor, target: blow.subject };
        let bonus = self.roll_damage_bonus(damage, pair, blow.for_whiles(is_lively));
        let saved = self.roll_save(&extras.on_hit, blow, held);
        let has_several_parts = damage.len() > 1 || !extras.riders.is_empty();
        let sums = (has_several_parts && self.compiled.joins_damage).then(Sums::default);
        let rolled =
            Rolled { pair, hit, saved, bonus, held, sums: sums.as_ref(), is_lively, is_bare };
        let mut has_damage = self.roll_damage(damage, rolled, blow);
        let mut riders = Riders::default();
        for (at, rider) in extras.riders.iter().enumerate() {
            if let Some((saved, adds_damage)) = self.roll_rider(rider, rolled, blow) {
                riders.add(at, saved);
                has_damage |= adds_damage;
            }
        }
        let was_standing = self.one(pair.target).is_standing();
        let cause = Cause::Combatant(actor);
        let lost = if has_damage { self.deal_damage(blow, cause, is_lively) } else { 0 };
        Landed { saved, riders, lost, was_standing }
    }

    /// Drain, healing, and what it leaves on its target.
    #[inline(always)]
    fn aftermath(&mut self, attempt: &Attempt, blow: &Occasion, landed: Landed) {
        let Attempt { actor, action, strike, other_dice: dice, .. } = *attempt;
        let pair = Pair { actor, target: blow.subject };
        if let Some(percent) = &strike.drain {
            self.drain(percent, pair, landed.lost, dice);
        }
        if let Some(heal) = &strike.heal {
            self.roll_healing(heal, action, pair, dice);
        }
        self.leave_effects(attempt, blow, landed);
    }

    /// `to_hit` or `hit_chance`, then `crit_chance`, and then whatever answers an attack's roll.
    #[inline(always)]
    fn roll_to_hit(&mut self, attempt: Attempt, blow: &mut Occasion) -> HitResult {
        let Attempt { actor, action, strike, other_dice: dice, .. } = attempt;
        let pair = Pair { actor, target: blow.subject };
        let (roll, mut hit) = match &strike.accuracy {
            Accuracy::Sure => (HitRoll::Sure, HitResult::Normal),
            Accuracy::ToHit(bonus) => {
                let bonus = self.roll_held(bonus, pair, dice);
                let (roll, hit) = self.attack_roll(pair, bonus, blow.for_whiles(attempt.is_lively));
                (blow.margin, blow.natural) = (roll.margin(), roll.natural as u8);
                blow.kept = roll.dice.keep;
                (HitRoll::D20(roll), hit)
            }
            Accuracy::Percent(percent) => {
                let percent =
                    self.roll_percent(percent, pair, dice).clamp(Percent::ZERO, Percent::HUNDRED);
                let hit =
                    if self.chance.check(percent) { HitResult::Normal } else { HitResult::Miss };
                (HitRoll::Percent(percent), hit)
            }
        };
        if let (Some(critical), HitResult::Normal) = (&strike.critical, hit) {
            let percent = self.roll_percent(&critical.chance, pair, dice);
            if self.chance.check(percent) {
                hit = HitResult::CriticalMultiplier(
                    self.roll_percent(&critical.multiplier, pair, dice).max(Percent::ZERO),
                );
            }
        }
        let (action, index, target) = (action.id, strike.index, pair.target);
        self.emit(Event::Strike { actor, action, strike: index, target, roll, hit });
        blow.is_critical = hit.is_critical();
        if attempt.is_lively && strike.is_attack { self.dispute(blow, roll, hit) } else { hit }
    }

    /// A miss may be turned into a hit, unless it is a natural 1; and a hit into a miss.
    #[inline(always)]
    fn dispute(&mut self, blow: &mut Occasion, roll: HitRoll, mut hit: HitResult) -> HitResult {
        if hit == HitResult::Miss
            && !matches!(roll, HitRoll::D20(D20Roll { natural: 1, .. }))
            && self.compiled.listeners.heed(Trigger::Missing)
            && self.ask(Trigger::Missing, &mut blow.turned_round())
        {
            (hit, blow.margin) = (HitResult::Normal, 0);
        }
        if hit != HitResult::Miss && self.ask(Trigger::BeingHit, blow) {
            (hit, blow.is_critical) = (HitResult::Miss, false);
        }
        hit
    }

    /// Before the strike's own effects land, so that it does not break those.
    #[inline(always)]
    fn break_after_attack(&mut self, pair: Pair) {
        self.break_effects(pair.actor, Break::Attacking);
        self.break_effects(pair.target, Break::Attacked);
    }

    /// A rider comes if it can be paid for and its `when` holds, and only then pays. It adds its
    /// damage to the blow. Returns how the save against it went, and whether it has any damage.
    #[cold]
    fn roll_rider(
        &mut self,
        rider: &Rider,
        of: Rolled,
        blow: &mut Occasion,
    ) -> Option<(Saved, bool)> {
        let pair = of.pair;
        self.on_occasion(*blow, |battle| {
            let comes = battle.view().can_pay(pair.actor, rider.cost.as_ref())
                && rider.when.as_ref().is_none_or(|when| battle.roll(when, pair) != 0);
            if !comes {
                return None;
            }
            battle.emit(Event::Rider { actor: pair.actor, name: rider.name });
            let hit = if rider.can_be_critical { of.hit } else { HitResult::Normal };
            let mut own = Occasion { about: rider.on_hit.traits, types: None, save: None, ..*blow };
            let saved = battle.roll_save(&rider.on_hit, &mut own, of.held);
            let rolled = Rolled { hit, saved, bonus: Default::default(), ..of };
            own.types = blow.types;
            let has_damage = battle.roll_damage(&rider.on_hit.damage, rolled, &mut own);
            blow.take_in(&own);
            if let Some(price) = &rider.cost {
                battle.pay(pair.actor, price);
            }
            Some((saved, has_damage))
        })
    }

    /// The actor regains a share of the health that the target lost.
    #[cold]
    fn drain(&mut self, percent: &Formula, pair: Pair, lost: i32, dice: Option<&Held>) {
        let amount = self.roll_percent(percent, pair, dice).of(lost);
        if amount > 0 && self.one(pair.actor).is_standing() {
            self.restore(pair.actor, Cause::Combatant(pair.actor), amount);
        }
    }

    /// Rejected on the dead, unless the action aims at the fallen, or answers its actor's own fall.
    #[cold]
    fn roll_healing(
        &mut self,
        (text, formula): &(TextId, Formula),
        action: &Action,
        pair: Pair,
        dice: Option<&Held>,
    ) {
        let (target, cause) = (pair.target, Cause::Combatant(pair.actor));
        let rolled = self.roll_and_tell(formula, pair, HitResult::Normal, dice, |_| None);
        self.emit(Event::HealRoll { formula: *text, rolled });
        let rises = target == pair.actor && self.one(target).is_revivable() && rolled > 0;
        if action.target == TargetRule::Fallen || rises && action.trigger.is_some() {
            self.revive(target, cause, rolled);
        } else if let Err(reason) = self.heal(target, cause, rolled) {
            self.emit(Event::Rejected { target, kind: None, name: None, reason });
        }
    }

    /// On a target that the strike did not fell: its effects, its riders', and its element.
    #[inline(always)]
    fn leave_effects(&mut self, attempt: &Attempt, blow: &Occasion, landed: Landed) {
        let Landed { saved, riders, was_standing, .. } = landed;
        let is_felled = was_standing && !self.one(blow.subject).is_standing();
        let Attempt { actor, strike, other_dice: dice, .. } = *attempt;
        let pair = Pair { actor, target: blow.subject };
        if !is_felled {
            self.land_hit(&strike.on_hit, saved != Saved::No, blow, dice);
        }
        for (rider, is_saved) in riders.of(strike) {
            if !is_felled && !rider.on_hit.effects_if(is_saved).is_empty() {
                let own = Occasion { about: rider.on_hit.traits, is_saved, ..*blow };
                self.on_occasion(*blow, |it| it.land_hit(&rider.on_hit, is_saved, &own, dice));
            }
            self.forget_what_was_paid(actor, rider.cost.as_ref());
        }
        if let Some(element) = strike.element.filter(|_| saved != Saved::Fully && !is_felled) {
            self.touch_with(element, pair, blow.about);
        }
    }

    pub(super) fn land_hit(
        &mut self,
        on_hit: &OnHit,
        is_saved: bool,
        blow: &Occasion,
        dice: Option<&Held>,
    ) {
        let effects = on_hit.effects_if(is_saved);
        if !effects.is_empty() {
            self.land_all(effects, blow, dice);
        }
    }
}

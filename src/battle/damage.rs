//! Damage, from its roll to the health that it costs.

use super::Battle;
use super::compiled::{AtZero, Damage, OnHit, Pair, Strike, TriggerContext, View};
use super::d20::Bonus;
use super::hit::{DamageTotals, Hit, SaveResult};
use crate::dice::{Chance, Number, Percent};
use crate::effects::{AppliesTo, Break, EffectPart, EffectType};
use crate::event::{Cause, DamageRoll, Event, HitResult, Subscriber};
use crate::terms::{CombatantId, DamageType, DamageTypes, Roll, Trigger};

impl View<'_> {
    /// The damage roll that kills the target, if nothing could tell a higher roll from it.
    fn killing_roll(self, strike: &Strike, hit: &Hit) -> Option<i32> {
        let OnHit { damage, save, .. } = &strike.on_hit;
        let target = self.state.combatant(hit.pair.target);
        let is_plain = damage.len() == 1
            && save.is_none()
            && strike.after_hit.is_empty()
            && !matches!(hit.result, HitResult::CriticalMultiplier(_))
            && self.state.combatant(hit.pair.actor).effects.is_empty()
            && target.effects.is_empty()
            && !self.may_defend(target.id, damage[0].kind);
        let is_watched = [Trigger::TakingDamage, Trigger::Hit, Trigger::Damaged, Trigger::Fell]
            .into_iter()
            .any(|trigger| self.compiled.listeners.any_for(trigger, target.id));
        let dies =
            target.is_standing() && self.compiled.template(target.id).at_zero == AtZero::Dead;
        (is_plain && !is_watched && dies).then_some(target.health)
    }

    /// The product of the effects of `pair.actor` that multiply this roll.
    pub(super) fn multiplier(self, pair: Pair, roll: Roll) -> Option<Number> {
        let effects = &self.state.combatant(pair.actor).effects;
        if !effects.summary().multiplies_a_roll {
            return None;
        }
        let counts = |part: &&EffectPart| {
            part.is_multiplier_of(AppliesTo::Roll(roll)) && self.is_active(part, pair)
        };
        effects.parts().filter(counts).map(|part| part.amount).reduce(|a, b| a * b)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// What the actor's effects add to a strike's own damage.
    pub(super) fn roll_damage_bonus(&mut self, strike: &Strike, hit: &Hit) -> Bonus {
        let effects = self.combatant(hit.pair.actor).effects.summary();
        if !effects.affects(Roll::Damage) || strike.on_hit.damage.is_empty() {
            return Bonus::default();
        }
        let (view, chance) = self.view_and_chance();
        view.with_context(&hit.context).roll_bonus(hit.pair, Roll::Damage, chance)
    }

    /// A flat bonus adds to the first part of the damage, and a percentage to every part.
    pub(super) fn roll_strike_damage(&mut self, strike: &Strike, mut bonus: Bonus, hit: &mut Hit) {
        let has_several_parts = strike.on_hit.damage.len() > 1 || !strike.riders.is_empty();
        if self.compiled.joins_damage && has_several_parts {
            hit.totals = Some(DamageTotals::default());
        }
        for damage in &strike.on_hit.damage {
            self.roll_damage_part(damage, bonus, Some(strike), hit);
            bonus.amount = 0;
        }
    }

    /// The damage of a rider or of an elemental reaction, which gets no bonus.
    pub(super) fn roll_damage(&mut self, on_hit: &OnHit, hit: &mut Hit) {
        for damage in &on_hit.damage {
            self.roll_damage_part(damage, Bonus::default(), None, hit);
        }
    }

    /// The roll is never below 0. Then come the actor's and the critical multiplier, the save and the
    /// defenses. The result is added to the hit, and not dealt yet.
    #[inline(always)]
    fn roll_damage_part(
        &mut self,
        &Damage { ref formula, text, kind }: &Damage,
        bonus: Bonus,
        of_strike: Option<&Strike>,
        hit: &mut Hit,
    ) {
        if hit.save == SaveResult::Avoided {
            return;
        }
        let doubles_dice = hit.result == HitResult::CriticalDice;
        let cap = |view: View| view.killing_roll(of_strike?, hit);
        let rolled = self.roll_logged(formula, hit.pair, hit.damage_rolls, doubles_dice, cap);
        let rounding = self.compiled.rounding;
        let bonus = bonus.added_to(rolled);
        let mut amount = rolled.saturating_add(bonus).max(0);
        let of_type = TriggerContext { types: Some(DamageTypes::single(kind)), ..hit.context };
        let multiplier = self.view().with_context(&of_type).multiplier(hit.pair, Roll::Damage);
        if let Some(multiplier) = multiplier {
            amount = rounding.apply(multiplier * amount.into());
        }
        if let HitResult::CriticalMultiplier(multiplier) = hit.result {
            amount = rounding.share(multiplier, amount);
        }
        let mut total = hit.totals.as_mut().map(|totals| totals.of_type(kind));
        let halved = hit.save == SaveResult::Halved;
        if halved {
            amount = match &mut total {
                Some(total) => total.halve(amount, rounding),
                None => rounding.share(Percent::HALF, amount),
            };
        }
        let defense = self.view().with_context(&hit.context).defense(amount, kind);
        let undefended = amount;
        amount = match total {
            Some(total) => total.defend(amount, defense, rounding),
            None => defense.apply(amount, rounding),
        };

        let result = hit.result;
        let roll = DamageRoll {
            formula: text,
            kind,
            rolled,
            bonus,
            multiplier,
            hit: result,
            halved,
            defense,
            amount,
        };
        self.emit(Event::DamageRoll(roll));
        hit.has_damage = true;
        hit.context.amount = hit.context.amount.saturating_add(amount);
        let types = hit.context.types.get_or_insert_default();
        if !defense.immune {
            types.insert_all(DamageTypes::single(kind));
        } else {
            self.absorb(hit.pair.target, undefended, kind);
        }
    }

    /// For damage that the target is immune to.
    fn absorb(&mut self, target: CombatantId, amount: i32, kind: DamageType) {
        let combatant = self.combatant(target);
        if combatant.modifiers().absorbs.contains(kind) && combatant.is_undefeated() {
            self.regain_health(target, Cause::Effect(EffectType::Absorb, None), amount);
        }
    }

    /// Damage that is not rolled, such as a tick's. Defenses apply only if it has a type.
    pub(super) fn deal_fixed_damage(
        &mut self,
        mut context: TriggerContext,
        kind: Option<DamageType>,
        cause: Cause,
        is_lethal: bool,
    ) {
        if let Some(kind) = kind {
            let defense = self.view().with_context(&context).defense(context.amount, kind);
            let (target, entered) = (context.subject, context.amount);
            context.amount = defense.apply(entered, self.compiled.rounding);
            if cause == Cause::Referee && context.amount != entered {
                self.emit(Event::Defended { target, kind, entered, defense });
            }
            context.types = Some(DamageTypes::single(kind));
            self.absorb(target, entered, kind);
        }
        if !is_lethal {
            self.make_survivable(&mut context);
        }
        self.deal_damage(&mut context, cause);
    }

    /// Lowers the damage so that it leaves its subject 1 health.
    pub(super) fn make_survivable(&self, context: &mut TriggerContext) {
        let target = self.combatant(context.subject);
        let survivable = (target.health - 1).max(0).saturating_add(target.modifiers().shield);
        context.amount = context.amount.min(survivable);
    }

    /// Deals `context.amount` to its subject, and returns the health that it cost.
    pub(super) fn deal_damage(&mut self, context: &mut TriggerContext, cause: Cause) -> i32 {
        let target = context.subject;
        let is_harmful = context.amount > 0;
        if is_harmful
            && (self.fire_before(Trigger::TakingDamage, context)
                || !self.combatant(target).is_targetable())
        {
            context.amount = 0;
            return 0;
        }
        let was_standing = self.combatant(target).is_standing();
        let lost = self.lose_health(context, cause);
        if !is_harmful {
            return lost;
        }
        self.queue(Trigger::Damaged, context);
        if was_standing && !self.combatant(target).is_standing() {
            self.queue(Trigger::Fell, context);
        }
        if self.combatant(target).effects.summary().breaks_on.contains(Break::Damaged) {
            self.break_on_damage(context);
        }
        if self.combatant(target).effects.summary().saves_on_damage {
            self.repeat_saves_after_damage(target);
        }
        if self.view().is_concentrating(target) {
            self.check_concentration(context);
        }
        lost
    }

    /// Temporary health is lost first, then that of a temporary form, and then its own.
    fn lose_health(&mut self, context: &TriggerContext, cause: Cause) -> i32 {
        let (target, amount) = (context.subject, context.amount);
        let combatant = self.combatant(target);
        let absorbed = amount.min(combatant.modifiers().shield);
        let lost = combatant.health.min(amount - absorbed);
        let (health, max_health) = (combatant.health - lost, combatant.max_health);
        self.state.update(target, |combatant| combatant.health = health);
        self.emit(Event::Damage { cause, target, amount, absorbed, lost, health, max_health });
        if absorbed > 0 {
            self.reduce_shield(target, absorbed);
        }
        if health > 0 {
            return lost;
        }
        let excess = amount - absorbed - lost;
        if !self.end_temporary_form(target) {
            self.reach_zero(target, excess, context.is_critical);
        } else if excess > 0 {
            return lost + self.lose_health(&TriggerContext { amount: excess, ..*context }, cause);
        }
        lost
    }

    fn reduce_shield(&mut self, bearer: CombatantId, absorbed: i32) {
        if absorbed == self.combatant(bearer).modifiers().shield {
            self.expire(bearer, &mut |effect| effect.part.modifiers().shield > 0);
        } else {
            self.change_effects(bearer, |effects, _| effects.reduce_shield(absorbed));
        }
    }
}

//! Effects as time passes: ticks, durations and repeated saves.

use smallvec::SmallVec;

use super::Battle;
use super::compiled::{Pair, TriggerContext, View};
use super::targets::Targets;
use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::effects::{Effect, Expiry, Lifetime, SaveTime, Tick};
use crate::event::{Cause, Event, PendingRoll, Subscriber};
use crate::terms::{CombatantId, Difficulty};

/// When effects tick.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum TickTime {
    TurnStart,
    RoundEnd,
}

impl View<'_> {
    /// In an order where the fallen and the stunned get no turns, an effect that waits for the turn
    /// of one of them would never end.
    fn would_wait_forever(self, effect: &Effect, awaited: CombatantId) -> bool {
        let awaited = self.state.combatant(awaited);
        let is_its_own_stun = || awaited.is_stunned() && effect.part.modifiers().is_stunned;
        !self.compiled.scheme.gives_own_turns()
            && (!awaited.is_standing() && !awaited.is_scenery() || is_its_own_stun())
    }

    /// Whether an effect is over at the end of this actor's turn, once durations have counted down.
    fn has_run_out(self, effect: &Effect, actor: Option<CombatantId>) -> bool {
        let waits_forever = |awaited| !effect.fresh && self.would_wait_forever(effect, awaited);
        effect.has_run_out(actor) || effect.expiry.awaited_turn().is_some_and(waits_forever)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Ends some of a bearer's effects, with an event for each. `should_end` sees each once, in order.
    pub(super) fn expire(
        &mut self,
        target: CombatantId,
        should_end: &mut dyn FnMut(&Effect) -> bool,
    ) {
        self.change_effects(target, |effects, out| {
            effects.remove_if(&mut |effect| {
                let ends = should_end(effect);
                if ends {
                    out.on_event(Event::Expired { target, effect: *effect });
                }
                ends
            });
        });
    }

    /// Ends some of the effects that expire on someone's turn, whoever has them.
    fn expire_awaiting(&mut self, should_end: &mut dyn FnMut(&Effect) -> bool) {
        for bearer in self.state.ids() {
            if !self.combatant(bearer).effects.summary().expires_on_turn_of.is_empty() {
                self.expire(bearer, should_end);
            }
        }
    }

    /// The actor's own guard ends, and then whatever lasts until the start of its turn.
    pub(super) fn expire_at_turn_start(&mut self, actor: CombatantId) {
        if self.combatant(actor).effects.summary().expires_at_turn_start {
            self.expire(actor, &mut |effect| effect.lifetime() == Some(Lifetime::UntilTurnStart));
        }
        if self.state.may_effects_await(actor) {
            self.expire_awaiting(&mut |effect| effect.expiry == Expiry::TurnStart(actor));
        }
    }

    /// An effect that waits for a dead combatant's turn ends when that turn would have come.
    pub(super) fn expire_for_passed_dead(&mut self, next_actor: Option<CombatantId>) {
        let (order, scheme) = (self.state.order(), self.compiled.scheme);
        let passed = self.awaited_dead(|dead| order.has_passed(scheme, dead, next_actor));
        self.expire_awaiting_any_of(&passed);
    }

    /// The dead who pass the test, of those whose turn some effect may be waiting for.
    pub(super) fn awaited_dead(&self, test: impl Fn(&Combatant) -> bool) -> Vec<CombatantId> {
        if !self.state.any_effect_awaits_a_turn() {
            return Vec::new();
        }
        let dead = self.state.combatants().iter().filter(|combatant| !combatant.is_alive());
        dead.filter(|it| self.state.may_effects_await(it.id) && test(it)).map(|it| it.id).collect()
    }

    pub(super) fn expire_awaiting_any_of(&mut self, passed: &[CombatantId]) {
        if !passed.is_empty() {
            self.expire_awaiting(&mut |effect| {
                effect.expiry.awaited_turn().is_some_and(|id| passed.contains(&id))
            });
        }
    }

    /// The effects that are timed by rounds tick, for everyone in turn order, and then count down.
    pub(super) fn tick_round_end_effects(&mut self) {
        let is_timed = |id: &CombatantId| self.combatant(*id).effects.summary().counts_rounds;
        let bearers: Targets = self.state.order().list().iter().copied().filter(is_timed).collect();
        bearers.iter().for_each(|bearer| self.tick_effects(*bearer, TickTime::RoundEnd));
        for &bearer in bearers.iter() {
            if self.view().has_failed_to_rise(bearer, TickTime::RoundEnd) {
                self.die_if_dormant(bearer);
            }
            if !self.is_over() {
                self.state.count_down_durations(bearer, |effect| effect.flags.counts_rounds);
                if self.combatant(bearer).effects.iter().any(|effect| effect.flags.lingers) {
                    self.change_effects(bearer, |effects, _| effects.start_lingering(bearer));
                }
                self.expire(bearer, &mut |effect| effect.expiry == Expiry::After(0));
            }
        }
    }

    /// Poison ticks, then regeneration. They stop if the actor falls, but poison goes on for one
    /// who is down and keeps its effects.
    pub(super) fn tick_effects(&mut self, actor: CombatantId, time: TickTime) {
        if !self.combatant(actor).effects.summary().has_ticks {
            return;
        }
        for (effect, tick) in self.combatant(actor).effects.ticks() {
            let bearer = self.combatant(actor);
            let still_hurts = self.compiled.down_keeps_effects && matches!(tick, Tick::Damage(..));
            if !(bearer.is_undefeated() || bearer.is_down() && still_hurts) || self.is_over() {
                break;
            }
            if self.compiled.is_timed_by_rounds(&effect) != (time == TickTime::RoundEnd) {
                continue;
            }
            let mut context = TriggerContext::new(actor);
            context.effect = Some((effect.part.kind, effect.name));
            // An earlier tick may have ended this effect.
            if !bearer.effects.iter().any(|active| active == effect)
                || !self.view().with_context(&context).is_active(&effect.part, Pair::alone(actor))
            {
                continue;
            }
            let cause = Cause::Effect(effect.part.kind, effect.name);
            match tick {
                Tick::Damage(amount, kind) => {
                    let context = TriggerContext { amount, ..context };
                    self.deal_fixed_damage(context, kind, cause, effect.part.is_lethal);
                    self.resolve_queue();
                }
                Tick::Healing(amount) => {
                    if bearer.health < bearer.max_health && !self.referee_decides(&effect) {
                        self.regain_health(actor, cause, amount);
                    }
                }
            }
        }
    }

    /// A regeneration that fire stops may have been stopped by damage that a referee entered with no type.
    fn referee_decides(&self, regeneration: &Effect) -> bool {
        self.has_referee() && regeneration.part.only_while.is_some()
    }

    pub(super) fn remind_of_regeneration(&mut self, bearer: CombatantId) {
        for (effect, tick) in self.combatant(bearer).effects.ticks() {
            let combatant = self.combatant(bearer);
            if let Tick::Healing(amount) = tick
                && self.referee_decides(&effect)
                && combatant.is_undefeated()
                && combatant.health < combatant.max_health
            {
                let is_stopped = !self.view().is_active(&effect.part, Pair::alone(bearer));
                self.should_roll(PendingRoll::Regeneration { bearer, amount, is_stopped });
            }
        }
    }

    /// Step 4 of a turn. The turn in which an effect is applied never counts toward it.
    pub(super) fn count_down_effects(&mut self, actor: Option<CombatantId>) {
        match actor {
            // Then the turn concerns only the actor's own effects.
            Some(id)
                if self.compiled.scheme.gives_own_turns() && !self.state.may_effects_await(id) =>
            {
                self.count_down(id, actor);
            }
            _ => self.state.ids().for_each(|bearer| self.count_down(bearer, actor)),
        }
        self.state.age_effects();
    }

    fn count_down(&mut self, bearer: CombatantId, actor: Option<CombatantId>) {
        if !self.combatant(bearer).effects.summary().can_expire {
            return;
        }
        if actor == Some(bearer) || !self.compiled.scheme.gives_own_turns() {
            let compiled = self.compiled;
            self.state.count_down_durations(bearer, |effect| !compiled.is_timed_by_rounds(effect));
        }
        if self.combatant(bearer).effects.any_may_expire_now() {
            self.expire_at_turn_end(bearer, actor);
        }
    }

    /// Ends what has run out, and what the bearer saves against.
    fn expire_at_turn_end(&mut self, bearer: CombatantId, actor: Option<CombatantId>) {
        let mut effects = SmallVec::<[_; 4]>::new();
        self.combatant(bearer).effects.iter().filter(|it| !it.flags.is_trait).for_each(|effect| {
            effects.push((effect, self.view().has_run_out(&effect, actor)));
        });
        self.repeat_saves(bearer, actor, &mut effects);
        if effects.iter().any(|(_, is_over)| *is_over) {
            // A response to a save may have changed the bearer's effects, so each is looked up by
            // its value. Two equal ones are matched in order.
            self.expire(bearer, &mut |effect| {
                let index = effects.iter().position(|(listed, _)| listed == effect);
                index.is_some_and(|index| effects.remove(index).1)
            });
        }
    }

    /// One save at the end of the bearer's turn ends all the parts of a named effect, or none.
    /// Each of `effects` comes with whether it is over.
    fn repeat_saves(
        &mut self,
        bearer: CombatantId,
        actor: Option<CombatantId>,
        effects: &mut [(Effect, bool)],
    ) {
        let mut tried = SmallVec::<[Effect; 4]>::new();
        for index in 0..effects.len() {
            let (effect, is_over) = effects[index];
            let Some(difficulty) = effect.save_ends else { continue };
            let is_due = (actor == Some(bearer) || self.view().would_wait_forever(&effect, bearer))
                && effect.flags.saves_on != SaveTime::Damaged
                && !effect.fresh
                && !is_over
                && !tried.iter().any(|other| other.is_same_effect(&effect))
                && self.combatant(bearer).effects.iter().any(|active| active == effect);
            if !is_due {
                continue;
            }
            tried.push(effect);
            if self.should_roll(PendingRoll::Save { bearer, effect })
                && self.save_again(bearer, effect, difficulty)
            {
                effects[index].1 = true;
                for (other, is_over) in effects.iter_mut() {
                    *is_over |= other.is_same_effect(&effect);
                }
            }
        }
    }

    /// The bearer has taken damage, and repeats the saves that this allows.
    pub(super) fn repeat_saves_after_damage(&mut self, bearer: CombatantId) {
        let effects = self.combatant(bearer).effects.iter();
        let mut due = SmallVec::<[Effect; 4]>::new();
        for effect in effects.filter(|it| it.flags.saves_on != SaveTime::TurnEnd) {
            if !due.iter().any(|other| other.is_same_effect(&effect)) {
                due.push(effect);
            }
        }
        for effect in due {
            if let Some(difficulty) = effect.save_ends
                && self.should_roll(PendingRoll::Save { bearer, effect })
                && self.save_again(bearer, effect, difficulty)
            {
                self.expire(bearer, &mut |it| *it == effect || it.is_same_effect(&effect));
            }
        }
    }

    fn save_again(&mut self, target: CombatantId, effect: Effect, difficulty: Difficulty) -> bool {
        let mut context = TriggerContext::new(target);
        context.source = effect.source;
        context.effect = Some((effect.part.kind, effect.name));
        let event = |roll, saved| Event::SaveAgain { target, effect, roll, saved };
        self.saving_throw(&mut context, difficulty, false, event)
    }
}

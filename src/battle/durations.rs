//! Effects as time passes: ticks, durations and repeated saves.

use smallvec::SmallVec;

use super::formulas::Pair;
use super::occasion::Occasion;
use super::{Battle, View};
use crate::dice::Chance;
use crate::effects::{Effect, Expiry, Lifetime, Tick};
use crate::event::{Cause, Event, PendingRoll, Subscriber};
use crate::terms::{CombatantId, Difficulty};

impl View<'_> {
    /// Where the fallen and the stunned get no turn, what waits for one of theirs would wait for ever.
    fn would_wait_for_ever(self, effect: &Effect, awaited: CombatantId) -> bool {
        let awaited = self.state.combatant(awaited);
        let is_its_own_stun = || awaited.is_stunned() && effect.part.modifiers().is_stunned;
        !self.compiled.scheme.gives_own_turns()
            && (!awaited.is_standing() && !awaited.is_scenery() || is_its_own_stun())
    }

    /// At the end of this actor's turn, once durations have counted down.
    fn has_run_out(self, effect: &Effect, actor: Option<CombatantId>) -> bool {
        let waits_for_ever = |awaited| !effect.fresh && self.would_wait_for_ever(effect, awaited);
        effect.has_run_out(actor) || effect.expiry.awaited_turn().is_some_and(waits_for_ever)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Ends some of a bearer's effects, and tells of each. `ends` is asked once of each, in order.
    #[cold]
    pub(super) fn expire(&mut self, target: CombatantId, mut ends: impl FnMut(&Effect) -> bool) {
        self.expire_those(target, &mut ends);
    }

    #[inline(never)]
    fn expire_those(&mut self, target: CombatantId, ends: &mut dyn FnMut(&Effect) -> bool) {
        self.change_effects(target, |bearer, out| {
            bearer.remove_if(&mut |effect| {
                let has_ended = ends(effect);
                if has_ended {
                    out.on_event(Event::Expired { target, effect: *effect });
                }
                has_ended
            });
        });
    }

    /// Of the effects that wait for someone's turn, whoever bears them.
    #[cold]
    pub(super) fn expire_awaiting(&mut self, ends: impl Fn(&Effect) -> bool) {
        for bearer in self.state.ids() {
            if self.one(bearer).effects.any_awaits_a_turn() {
                self.expire(bearer, &ends);
            }
        }
    }

    /// The actor's own guard, and then whatever lasts until the start of its turn.
    pub(super) fn end_effects_that_await(&mut self, actor: CombatantId) {
        if self.one(actor).effects.any_ends_at_own_turn() {
            self.expire(actor, |effect| effect.lifetime() == Some(Lifetime::UntilTurnStart));
        }
        if self.state.may_be_awaited(actor) {
            self.expire_awaiting(|effect| effect.expiry == Expiry::TurnStart(actor));
        }
    }

    /// Poison ticks, then regeneration. A fall ends them all.
    #[cold]
    pub(super) fn tick_effects(&mut self, actor: CombatantId) {
        for (effect, tick) in self.one(actor).effects.ticks() {
            let (one, cause) = (self.one(actor), Cause::Effect(effect.part.kind, effect.name));
            let mut blow = Occasion::of(actor);
            blow.effect = Some((effect.part.kind, effect.name));
            let has_ended = || self.state.is_lively() && !one.effects.iter().any(|it| it == effect);
            match tick {
                _ if !one.is_standing() || self.is_over() => break,
                _ if has_ended()
                    || !self.view().about(&blow).counts(&effect.part, Pair::alone(actor)) => {}
                Tick::Damage(amount, kind) => {
                    blow.amount = amount;
                    self.hurt(blow, kind, cause);
                    self.end_if_beaten(actor);
                    self.conclude_if_lively();
                }
                Tick::Healing(_) if self.leaves_it_to_the_referee(&effect) => {}
                Tick::Healing(amount) if one.health < one.max_health => {
                    self.restore(actor, cause, amount)
                }
                Tick::Healing(_) => {}
            }
        }
    }

    /// A regeneration that something can stop may have been stopped by damage that was given no type.
    fn leaves_it_to_the_referee(&self, regeneration: &Effect) -> bool {
        self.waits_for_the_referee() && regeneration.part.only_while.is_some()
    }

    pub(super) fn remind_of_regeneration(&mut self, bearer: CombatantId) {
        for (effect, tick) in self.one(bearer).effects.ticks() {
            let one = self.one(bearer);
            if let Tick::Healing(amount) = tick
                && self.leaves_it_to_the_referee(&effect)
                && one.is_standing()
                && one.health < one.max_health
            {
                let is_stopped = !self.view().counts(&effect.part, Pair::alone(bearer));
                self.call_for(PendingRoll::Regeneration { bearer, amount, is_stopped });
            }
        }
    }

    /// The turn in which an effect lands never counts toward it.
    #[inline(never)]
    pub(super) fn count_down_effects(&mut self, actor: Option<CombatantId>) {
        for bearer in self.state.concerned_by(actor, self.compiled.scheme) {
            if self.one(bearer).effects.any_has_an_end() {
                self.count_down(bearer, actor);
            }
        }
        self.state.age_effects();
    }

    fn count_down(&mut self, bearer: CombatantId, actor: Option<CombatantId>) {
        if actor == Some(bearer) || !self.compiled.scheme.gives_own_turns() {
            self.state.count_down(bearer);
        }
        if self.one(bearer).effects.any_may_end_now() {
            self.end_what_is_over(bearer, actor);
        }
    }

    /// What has run out, and what its bearer saves against.
    #[cold]
    fn end_what_is_over(&mut self, bearer: CombatantId, actor: Option<CombatantId>) {
        let (view, conditions) = (self.view(), &self.one(bearer).effects);
        if self.compiled.scheme.gives_own_turns() && !conditions.any_has_a_save() {
            return self.expire(bearer, |effect| effect.has_run_out(actor));
        }
        let all = conditions.iter().filter(|it| !it.flags.is_trait);
        let mut all: SmallVec<[_; 4]> = all.map(|it| (it, view.has_run_out(&it, actor))).collect();
        self.repeat_saves(bearer, actor, &mut all);
        if all.iter().any(|(_, is_over)| *is_over) {
            // An answer to a save may have changed the list. Two that are just alike go by their order.
            self.expire(bearer, |effect| {
                all.iter().position(|it| it.0 == *effect).is_some_and(|at| all.remove(at).1)
            });
        }
    }

    /// One save at the end of the bearer's turn ends all the parts of a named effect, or none.
    /// `all` has each effect with whether it is over.
    fn repeat_saves(
        &mut self,
        bearer: CombatantId,
        actor: Option<CombatantId>,
        all: &mut [(Effect, bool)],
    ) {
        let mut tried = SmallVec::<[Effect; 4]>::new();
        for at in 0..all.len() {
            let (effect, is_over) = all[at];
            let Some(difficulty) = effect.save_ends else { continue };
            let is_due = (actor == Some(bearer)
                || self.view().would_wait_for_ever(&effect, bearer))
                && !effect.fresh
                && !is_over
                && !tried.iter().any(|other| other.is_same_effect(&effect))
                && self.one(bearer).effects.iter().any(|it| it == effect);
            if !is_due {
                continue;
            }
            tried.push(effect);
            if self.call_for(PendingRoll::Save { bearer, effect })
                && self.save_again(bearer, effect, difficulty)
            {
                all[at].1 = true;
                all.iter_mut()
                    .for_each(|(other, is_over)| *is_over |= other.is_same_effect(&effect));
            }
        }
    }

    fn save_again(&mut self, target: CombatantId, effect: Effect, difficulty: Difficulty) -> bool {
        let mut occasion = Occasion::of(target);
        (occasion.source, occasion.effect) = (effect.source, Some((effect.part.kind, effect.name)));
        let tell = |roll, saved| Event::SaveAgain { target, effect, roll, saved };
        self.saving_throw(&mut occasion, difficulty, tell)
    }
}

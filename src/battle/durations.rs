//! Effects as time passes: ticks, durations and repeated saves.

use smallvec::SmallVec;

use super::{Battle, View};
use crate::dice::Chance;
use crate::effects::{Effect, Ends, Lifetime, Tick};
use crate::event::{Cause, DueRoll, Event, Hit, Subscriber};
use crate::terms::CombatantId;

impl View<'_> {
    /// Where the fallen and the stunned get no turn, what waits for one of theirs would wait for ever.
    fn would_wait_for_ever(self, effect: &Effect, awaited: CombatantId) -> bool {
        let awaited = self.state.one(awaited);
        let is_its_own_stun = || awaited.is_stunned() && effect.part.influence().is_stunned;
        !self.tables.scheme.gives_own_turns() && (!awaited.is_standing() || is_its_own_stun())
    }

    /// At the end of this actor's turn, once durations have counted down.
    fn has_run_out(self, effect: &Effect, actor: Option<CombatantId>) -> bool {
        let waits_for_ever = |awaited| !effect.fresh && self.would_wait_for_ever(effect, awaited);
        effect.has_run_out(actor) || effect.ends.awaits().is_some_and(waits_for_ever)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Ends some of a bearer's effects, and tells of each. `ends` is asked once of each, in order.
    pub(super) fn expire(&mut self, target: CombatantId, mut ends: impl FnMut(&Effect) -> bool) {
        if self.one(target).conditions.is_empty() {
            return;
        }
        self.state.change_initiative(target, &mut self.subscriber, |bearer, out| {
            bearer.conditions.end(|effect| {
                let has_ended = ends(effect);
                if has_ended {
                    out.on(Event::Expired { target, effect: *effect });
                }
                has_ended
            });
        });
    }

    pub(super) fn expire_everywhere(&mut self, ends: impl Fn(&Effect) -> bool) {
        self.state.ids().for_each(|id| self.expire(id, &ends));
    }

    /// The actor's own guard, and then whatever lasts until the start of its turn.
    pub(super) fn end_effects_that_await(&mut self, actor: CombatantId) {
        if self.one(actor).conditions.any_ends_at_own_turn() {
            self.expire(actor, |effect| effect.lifetime() == Some(Lifetime::UntilItsBearersTurn));
        }
        if self.state.is_a_turn_awaited() {
            self.expire_everywhere(|effect| effect.ends == Ends::TurnStart(actor));
        }
    }

    /// Poison ticks, then regeneration. A fall ends them all.
    pub(super) fn tick_effects(&mut self, actor: CombatantId) {
        for (effect, tick) in self.one(actor).conditions.ticks() {
            let (one, cause) = (self.one(actor), Cause::Effect(effect.part.kind, effect.name));
            match tick {
                _ if !one.is_standing() => break,
                Tick::Damage(amount, kind) => {
                    let defense =
                        kind.map(|kind| self.view().defense(actor, kind)).unwrap_or_default();
                    self.deal_damage(actor, defense.applied_to(amount), cause, Hit::Normal);
                    self.end_if_beaten(actor);
                }
                Tick::Healing(amount) if one.health < one.max_health => {
                    self.restore(actor, cause, amount)
                }
                Tick::Healing(_) => {}
            }
        }
    }

    /// The turn in which an effect lands never counts toward it.
    #[inline(always)]
    pub(super) fn count_down_effects(&mut self, actor: Option<CombatantId>) {
        for bearer in self.state.concerned_by(actor, self.tables.scheme) {
            if self.one(bearer).conditions.any_has_an_end() {
                self.count_down(bearer, actor);
            }
        }
        self.state.age_effects();
    }

    fn count_down(&mut self, bearer: CombatantId, actor: Option<CombatantId>) {
        if actor == Some(bearer) || !self.tables.scheme.gives_own_turns() {
            self.state.count_down(bearer);
        }
        if self.one(bearer).conditions.any_may_end_now() {
            self.end_what_is_over(bearer, actor);
        }
    }

    /// What has run out, and what its bearer saves against.
    fn end_what_is_over(&mut self, bearer: CombatantId, actor: Option<CombatantId>) {
        let (view, conditions) = (self.view(), &self.one(bearer).conditions);
        if self.tables.scheme.gives_own_turns() && !conditions.any_has_a_save() {
            return self.expire(bearer, |effect| effect.has_run_out(actor));
        }
        let mut is_over = SmallVec::<[_; 16]>::new();
        conditions.effects().for_each(|effect| is_over.push(view.has_run_out(&effect, actor)));
        if conditions.any_has_a_save() {
            self.repeat_saves(bearer, actor, &mut is_over);
        }
        if is_over.contains(&true) {
            let mut is_over = is_over.into_iter();
            self.expire(bearer, |_| is_over.next() == Some(true));
        }
    }

    /// One save at the end of the bearer's turn ends all the parts of a named effect, or none.
    fn repeat_saves(
        &mut self,
        bearer: CombatantId,
        actor: Option<CombatantId>,
        is_over: &mut [bool],
    ) {
        let effects: SmallVec<[_; 4]> = self.one(bearer).conditions.effects().collect();
        let mut names_tried = SmallVec::<[_; 4]>::new();
        for (at, &effect) in effects.iter().enumerate() {
            let Some(difficulty) = effect.save_ends else { continue };
            let is_due = (actor == Some(bearer)
                || self.view().would_wait_for_ever(&effect, bearer))
                && !effect.fresh
                && !is_over[at]
                && effect.name.is_none_or(|name| !names_tried.contains(&name));
            if !is_due {
                continue;
            }
            names_tried.extend(effect.name);
            if !self.call_for(DueRoll::Save { bearer, effect }) {
                continue;
            }
            let roll = self.saving_throw(bearer, difficulty);
            let saved = roll.reaches();
            self.emit(Event::SaveAgain { target: bearer, effect, roll, saved });
            for (other, is_over) in effects.iter().zip(&mut *is_over).filter(|_| saved) {
                *is_over |= effect.name.is_some() && other.name == effect.name;
            }
            is_over[at] |= saved;
        }
    }
}

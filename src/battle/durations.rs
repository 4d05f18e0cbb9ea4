//! Effects and cooldowns as time passes.

use super::Battle;
use super::health::Harm;
use super::state::Census;
use super::tables::Member;
use crate::dice::Chance;
use crate::event::{
    Cause, CombatantId, Effect, EffectType, Ends, Event, Hindrance, Subject, Subscriber,
};

#[inline(always)]
pub(super) fn ticks(effect: &Effect) -> bool {
    matches!(effect.kind, EffectType::Poison | EffectType::Regenerate)
}

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    /// Ends some of a bearer's effects, and tells of each.
    #[inline]
    pub(super) fn expire(&mut self, target: CombatantId, ends: impl Fn(&Effect) -> bool) {
        if self.one(target).effects.iter().any(&ends) {
            self.lift(target, &ends, true);
        }
    }

    pub(super) fn lift(&mut self, target: CombatantId, ends: &dyn Fn(&Effect) -> bool, told: bool) {
        let state = &mut self.state;
        let lifted = state.order.update_initiative(
            &mut state.combatants,
            target,
            &mut self.subscriber,
            |bearer, out| {
                bearer.end_effects(|effect| {
                    if told && ends(effect) {
                        out.on(Event::Expired { target, effect: *effect });
                    }
                    ends(effect)
                });
                Ok(())
            },
        );
        debug_assert_eq!(lifted, Ok(()));
    }

    fn expire_everywhere(&mut self, ends: impl Fn(&Effect) -> bool) {
        self.state.ids().for_each(|id| self.expire(id, &ends));
    }

    /// Deals with those whose place in the order went by: the stunned and the dead.
    pub(super) fn pass_over(&mut self) {
        let mut passed = std::mem::take(&mut self.scratch.passed);
        if !self.tables.scheme.gives_own_turns() {
            for &actor in &passed {
                if self.one(actor).is_stunned() {
                    self.emit(Event::Skip { actor, reason: Hindrance::Stunned });
                }
            }
        } else {
            self.expire_everywhere(|effect| effect.awaits().is_some_and(|id| passed.contains(&id)));
        }
        passed.clear();
        self.scratch.passed = passed;
    }

    #[inline(never)]
    pub(super) fn start_effects(&mut self, actor: CombatantId) {
        self.expire(actor, |effect| effect.kind == EffectType::Guard && effect.is_for_good());
        self.expire_everywhere(|effect| effect.ends == Ends::TurnStart(actor));
    }

    /// Poison, then regeneration.
    #[inline(never)]
    pub(super) fn tick_effects(&mut self, actor: CombatantId) {
        for kind in [EffectType::Poison, EffectType::Regenerate] {
            // Counted among their kind, as damage may end a shield and move the rest.
            let mut done = 0;
            while let Some(&effect) =
                self.one(actor).effects.iter().filter(|it| it.kind == kind).nth(done)
            {
                done += 1;
                let cause = Cause::Effect(kind, effect.name);
                let one = self.one(actor);
                if kind == EffectType::Poison {
                    let amount = match effect.subject {
                        Subject::Type(damage) => {
                            self.view().defense(actor, damage).lessen(effect.amount)
                        }
                        _ => effect.amount,
                    };
                    self.hurt(actor, Harm { cause, amount, critical: false });
                    self.end_if_beaten(actor);
                } else if one.health < one.max_health {
                    self.restore(actor, cause, effect.amount);
                }
            }
        }
    }

    #[inline(always)]
    pub(super) fn count_down_effects(&mut self, actor: Option<CombatantId>) {
        let everywhere =
            !self.tables.scheme.gives_own_turns() || self.state.census.has(Census::AWAITING);
        match actor {
            Some(actor) if !everywhere => self.count_down_if_any(actor, Some(actor)),
            _ => self.state.ids().for_each(|id| self.count_down_if_any(id, actor)),
        }
        // What landed in this turn counts from the next, whoever bears it.
        if self.state.census.has(Census::FRESH) {
            self.state.census.effects &= !Census::FRESH;
            for one in &mut self.state.combatants {
                one.effects.iter_mut().for_each(|effect| effect.fresh = false);
            }
        }
    }

    #[inline(always)]
    fn count_down_if_any(&mut self, bearer: CombatantId, actor: Option<CombatantId>) {
        if self.one(bearer).effects.iter().any(|effect| !effect.is_for_good()) {
            self.count_down(bearer, actor);
        }
    }

    #[inline(never)]
    fn count_down(&mut self, bearer: CombatantId, actor: Option<CombatantId>) {
        let own_turns = self.tables.scheme.gives_own_turns();
        let counts = !own_turns || actor == Some(bearer);
        // The parts of a named effect share one save.
        let mut saved_against = Vec::new();
        for at in 0..self.one(bearer).effects.len() {
            let mut effect = self.one(bearer).effects[at];
            // Where the stunned and the fallen get no turn, what waits for one would wait for ever.
            let never_comes = |id| {
                let awaited = self.one(id);
                let stuns_itself = effect.kind == EffectType::Stun && awaited.is_stunned();
                !own_turns && (!awaited.is_standing() || stuns_itself)
            };
            let saves = (actor == Some(bearer) || never_comes(bearer)) && !self.tables.refereed;
            effect.ends = match effect.ends {
                ends if effect.fresh => ends,
                Ends::After(turns) if counts => Ends::After(turns.saturating_sub(1)),
                Ends::TurnEnd(id) if actor == Some(id) => OVER,
                Ends::TurnStart(id) | Ends::TurnEnd(id) if never_comes(id) => OVER,
                ends => ends,
            };
            let is_due = saves && !effect.fresh && effect.ends != OVER;
            if let Some(difficulty) = effect.save_ends.filter(|_| is_due)
                && !effect.name.is_some_and(|name| saved_against.contains(&name))
            {
                saved_against.extend(effect.name);
                let (test, saved) = self.saving_throw(bearer, difficulty);
                self.emit(Event::SaveAgain { target: bearer, effect, test, saved });
                if saved {
                    effect.ends = OVER;
                    let effects = self.one_mut(bearer).effects.iter_mut();
                    effects
                        .filter(|other| other.name.is_some() && other.name == effect.name)
                        .for_each(|part| part.ends = OVER);
                }
            }
            let borne = &mut self.one_mut(bearer).effects[at];
            (borne.ends, borne.fresh) = (effect.ends, false);
        }
        self.expire(bearer, |effect| effect.ends == OVER);
    }

    #[inline(always)]
    pub(super) fn count_down_cooldowns(&mut self, actor: Option<CombatantId>) {
        match actor {
            Some(actor) if self.tables.scheme.gives_own_turns() => self.cool(actor),
            _ => self.state.ids().for_each(|id| self.cool(id)),
        }
    }

    #[inline(always)]
    fn cool(&mut self, id: CombatantId) {
        let Member { profile, first_counter } = self.tables.members[id.index()];
        for counter in &self.tables.profiles[profile].cooldowns {
            let left = &mut self.state.counters[first_counter + counter.0];
            *left = (*left - 1).max(0);
        }
    }
}

const OVER: Ends = Ends::After(0);

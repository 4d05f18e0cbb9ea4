//! How a combatant chooses when nobody chooses for it.

use smallvec::SmallVec;

use super::Battle;
use super::compiled::{Action, MAX_WEIGHT, Shortcuts, Template, Timing, When};
use super::formulas::Pair;
use super::targets::Aim;
use crate::dice::Chance;
use crate::event::Subscriber;
use crate::terms::{ActionId, CombatantId};

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// Step 2 of a turn: takes up to one free action and one main action, if they are left to take.
    pub(super) fn follow_tactics(&mut self) {
        let Some(actor) = self.state.open.map(|open| open.actor) else { return };
        let profile = self.compiled.template(actor);
        if !profile.action_lists.free_before.is_empty() {
            self.take_apart(actor, profile, Timing::FreeBefore);
        }
        if self.view().is_committed() {
            self.take_declared(actor);
            self.take_extra_actions(actor, profile);
        }
        // The dice of `when` are rolled once for the choice, and for the aiming after it.
        let mut aim = Aim::by_rule();
        match self.choose_by_tactics(actor, profile, Timing::Main, &mut aim) {
            Some(action) if action.shortcuts.is_bare && !self.state.is_lively() => {
                self.take_bare_on_turn(actor, action, &mut aim)
            }
            Some(action) => {
                self.take_on_turn(actor, action, &mut aim);
                self.take_extra_actions(actor, profile);
            }
            None => {}
        }
        if !profile.action_lists.free_after.is_empty() {
            self.take_apart(actor, profile, Timing::FreeAfter);
            self.take_extra_actions(actor, profile);
        }
    }

    fn take_extra_actions(&mut self, actor: CombatantId, profile: &Template) {
        let mut offered = 0;
        while let Some(open) = self.state.open.filter(|open| open.extra_actions > offered) {
            offered = open.extra_actions;
            self.take_apart(actor, profile, Timing::Main);
        }
    }

    /// A free action, or an extra one.
    #[inline(never)]
    fn take_apart(&mut self, actor: CombatantId, profile: &Template, timing: Timing) {
        let mut aim = Aim::by_rule();
        if let Some(action) = self.choose_by_tactics(actor, profile, timing, &mut aim) {
            self.take_on_turn(actor, action, &mut aim);
        }
    }

    #[inline(always)]
    fn choose_by_tactics<'a>(
        &mut self,
        actor: CombatantId,
        profile: &'a Template,
        timing: Timing,
        aim: &mut Aim,
    ) -> Option<&'a Action> {
        if !self.state.open.is_some_and(|open| open.allows(timing)) || !self.one(actor).can_act() {
            return None;
        }
        let (actions, ids) = (&profile.actions, profile.action_lists.with(timing));
        match ids.first().map(|id| &actions[id.index()]) {
            Some(first) if first.shortcuts.is_always_taken => Some(first),
            _ => self.decide(actor, actions, ids, aim),
        }
    }

    /// The first of `ids` that could be taken or, if that has a weight, one drawn by weight.
    pub(super) fn decide<'a>(
        &mut self,
        actor: CombatantId,
        actions: &'a [Action],
        ids: &[ActionId],
        aim: &mut Aim,
    ) -> Option<&'a Action> {
        for (at, id) in ids.iter().enumerate() {
            let action = &actions[id.index()];
            if !self.could_take(actor, action, aim) {
                continue;
            }
            if action.weight.is_none() {
                return Some(action);
            }
            let drawn = match &action.shortcuts.fixed_weights {
                Some(weights) => Some(self.chance.pick_weighted(weights)),
                None => {
                    let is_open = |battle: &Self, rival: &Action| battle.is_open(actor, rival);
                    self.draw_by_weight(actor, actions, &ids[at..], aim, &is_open)
                }
            };
            if let Some(drawn) = drawn {
                return Some(&actions[ids[at + drawn].index()]);
            }
        }
        None
    }

    /// It is available, its `when` holds, and it has a target.
    #[inline(always)]
    pub(super) fn could_take(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
    ) -> bool {
        self.is_open(actor, action) && self.would_take(actor, action, aim)
    }

    /// It is available, and not ruled out at first sight.
    #[inline(always)]
    fn is_open(&self, actor: CombatantId, action: &Action) -> bool {
        let (view, Shortcuts { needs_the_fallen, asks_first, .. }) =
            (self.view(), &action.shortcuts);
        (!needs_the_fallen || self.state.has_anyone_fallen())
            && asks_first.as_ref().is_none_or(|asked| view.is_so(asked, Pair::alone(actor)))
            && view.is_available(actor, action)
    }

    /// The same of one that is available.
    #[inline(always)]
    pub(super) fn would_take(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
    ) -> bool {
        let (view, chance) = self.view_and_chance();
        if let When::Actor(when) = &action.when
            && !view.holds(when, Pair::alone(actor), chance, &aim.dice)
        {
            return false;
        }
        action.shortcuts.always_has_a_target || self.has_candidates(actor, action, aim)
    }

    /// Among those that are open and would be taken, as the first is known to. `None` if every weight is 0.
    pub(super) fn draw_by_weight(
        &mut self,
        actor: CombatantId,
        actions: &[Action],
        ids: &[ActionId],
        aim: &mut Aim,
        is_open: &dyn Fn(&Self, &Action) -> bool,
    ) -> Option<usize> {
        let mut weights = SmallVec::<[u32; 8]>::new();
        for (at, id) in ids.iter().enumerate() {
            let action = &actions[id.index()];
            let mut weight = 0;
            if let Some(its) = &action.weight
                && (at == 0 || is_open(self, action) && self.would_take(actor, action, aim))
            {
                weight = self.roll_held(its, Pair::alone(actor), Some(&aim.dice));
            }
            weights.push(weight.clamp(0, MAX_WEIGHT) as u32);
        }
        weights.iter().any(|weight| *weight > 0).then(|| self.chance.pick_weighted(&weights))
    }
}

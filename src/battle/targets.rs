//! Targeting. Every target comes through one pipeline: the action's side, who is alive there and
//! in range, what guards and bars allow, the action's `needs`, its `when`, and then its pick (picks.rs).

use smallvec::SmallVec;

use super::compiled::{Action, Formula, Pair, Strike, TargetScope, TriggerContext, View, When};
use super::formulas::SharedRolls;
use super::picks::Picker;
use super::{Battle, MAX_ATTACKS};
use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::event::{Detail, Event, Subscriber};
use crate::terms::{ActionId, ActionTraitsId, Among, CombatantId, Length};

pub type Targets = SmallVec<[CombatantId; 16]>;

/// How one use of an action picks its targets.
#[derive(Hash)]
pub struct Aim<'a> {
    /// Whom a person or the solver named. If nobody, the action's rule picks among those who pass `when`.
    named: &'a [CombatantId],
    /// A referee named them, so they are struck even if they are not legal targets, and nobody else is.
    is_forced: bool,
    /// The dice of `when` and `weight`, which are rolled once for the choice.
    pub rolls: SharedRolls,
    /// The target that was found while the action was being chosen.
    picked: Option<(ActionId, CombatantId)>,
    pub last_struck: Option<CombatantId>,
    pub is_paid: bool,
    /// The targets of the first attack, for an action that does not retarget.
    locked: Option<Vec<CombatantId>>,
}

impl<'a> Aim<'a> {
    pub fn by_rule() -> Self {
        Self::at(&[])
    }

    pub fn at(named: &'a [CombatantId]) -> Self {
        let rolls = SharedRolls::default();
        Self {
            named,
            is_forced: false,
            rolls,
            picked: None,
            last_struck: None,
            is_paid: false,
            locked: None,
        }
    }

    pub fn forced(named: &'a [CombatantId]) -> Self {
        Self { is_forced: !named.is_empty(), ..Self::at(named) }
    }

    /// Each attack goes to the next named target, and the last one gets all the rest.
    pub fn advance(&mut self, struck: CombatantId) {
        self.last_struck = Some(struck);
        if self.named.len() > 1 {
            self.named = &self.named[1..];
        }
    }

    /// Call this with the targets of each attack.
    pub fn lock(&mut self, action: &Action, targets: &[CombatantId]) {
        if !action.retargets {
            self.locked.get_or_insert_with(|| targets.into());
        }
    }

    /// The `when` that a target must pass. It guides tactics, and does not bind a person who names one.
    fn target_when<'b>(&'b self, action: &'b Action) -> TargetWhen<'b> {
        let when = match &action.when {
            _ if !self.named.is_empty() => None,
            When::Target(_) if self.is_paid => action.retarget_when.as_ref(),
            When::Target(when) => Some(when),
            When::Always | When::Actor(_) => None,
        };
        when.map(|when| (when, &self.rolls))
    }
}

/// An action's `when` about its target, and the dice that it shares. `None` lets every target pass.
type TargetWhen<'a> = Option<(&'a Formula, &'a SharedRolls)>;

/// The steps of the pipeline that say whom an action may target.
#[derive(Clone, Copy)]
struct TargetFilter<'a> {
    view: View<'a>,
    actor: CombatantId,
    action: &'a Action,
    /// How far away a target may be.
    range: Length,
    /// Someone on the side is guarding, and draws this action.
    is_guarded: bool,
}

impl<'a> TargetFilter<'a> {
    fn new(view: View<'a>, actor: CombatantId, action: &'a Action, range: Length) -> Self {
        let mut filter = Self { view, actor, action, range, is_guarded: false };
        if view.state.is_targeting_limited()
            && action.is_drawn_by_guard()
            && view.confusion(actor, action).is_none()
        {
            filter.is_guarded = filter
                .side()
                .any(|it| is_guard(it) && filter.is_in_range(it) && !filter.is_barred(it));
        }
        filter
    }

    fn side(&self) -> impl Iterator<Item = &'a Combatant> + Clone + use<'a> {
        self.view.side(self.actor, self.action)
    }

    fn is_legal(&self, target: &Combatant) -> bool {
        self.view.is_alive_enough(target, self.actor, self.action)
            && self.is_in_range(target)
            && self.effects_allow(target)
            && self.view.meets_needs(target.id, self.actor, self.action)
    }

    fn is_in_range(&self, target: &Combatant) -> bool {
        self.view.is_in_range(Pair { actor: self.actor, target: target.id }, self.range)
    }

    fn effects_allow(&self, target: &Combatant) -> bool {
        !self.view.state.is_targeting_limited()
            || (!self.is_guarded || is_guard(target)) && !self.is_barred(target)
    }

    fn is_barred(&self, target: &Combatant) -> bool {
        self.view.is_barred(Pair { actor: self.actor, target: target.id }, self.action.traits)
    }

    /// A rule that picks among enemies leaves those with a `spare` effect for last.
    fn skips_the_spared(&self) -> bool {
        self.view.state.is_targeting_limited()
            && self.action.among == Among::Enemies
            && !self.action.targets_everyone()
            && self.view.confusion(self.actor, self.action).is_none()
            && self.side().any(|target| !target.modifiers().is_spared && self.is_legal(target))
    }
}

fn is_guard(combatant: &Combatant) -> bool {
    combatant.modifiers().is_guarding && combatant.is_standing()
}

impl<'a> View<'a> {
    /// Those whom the action may target, alive or not.
    #[inline(always)]
    fn side(
        self,
        actor: CombatantId,
        action: &Action,
    ) -> impl Iterator<Item = &'a Combatant> + Clone + use<'a> {
        self.among(self.confusion(actor, action).unwrap_or(action.among), actor)
    }

    /// An enemy must be standing or dormant, and an ally may also be down.
    fn is_alive_enough(self, target: &Combatant, actor: CombatantId, action: &Action) -> bool {
        use Among::*;
        let is_ally = || target.team == self.state.combatant(actor).team;
        match action.among {
            Itself => true,
            Fallen => target.is_revivable(),
            _ if target.is_undefeated() => true,
            Wounded | Allies | OtherAllies => target.is_down(),
            Source | Subject => target.is_down() && (action.finish_off || is_ally()),
            Enemies | Others | Anyone => {
                target.is_down() && (action.finish_off || action.targets_everyone())
            }
        }
    }

    /// Whether a `bar` on either keeps the actor from aiming an action with these traits at the target.
    pub(super) fn is_barred(self, pair: Pair, traits: ActionTraitsId) -> bool {
        let context = TriggerContext::new(pair.target).caused_by(pair.actor, traits);
        let view = self.with_context(&context);
        let may_bar = |id| view.state.combatant(id).effects.summary().limits_targeting;
        pair.target != pair.actor
            && (may_bar(pair.actor) && view.modifiers(pair).own_attacks.is_barred
                || may_bar(pair.target) && view.modifiers(pair.swapped()).attacks_against.is_barred)
    }

    /// Those of an action's first targets that have not fallen since.
    fn still_locked(self, locked: &[CombatantId], actor: CombatantId, action: &Action) -> Targets {
        let is_still_up =
            |id: &CombatantId| self.is_alive_enough(self.state.combatant(*id), actor, action);
        locked.iter().copied().filter(is_still_up).collect()
    }

    /// Everyone whom a person may target with this action, in file order.
    pub fn legal_targets(
        self,
        actor: CombatantId,
        action: &'a Action,
    ) -> impl Iterator<Item = &'a Combatant> + Clone {
        let filter =
            TargetFilter::new(self, actor, action, self.range(actor, action, &action.reach));
        filter.side().filter(move |target| filter.is_legal(target))
    }

    pub(super) fn is_legal_target(
        self,
        actor: CombatantId,
        action: &Action,
        id: CombatantId,
    ) -> bool {
        self.legal_targets(actor, action).any(|target| target.id == id)
    }

    /// If not, the pipeline rules nobody out who is on the right side, alive and in range.
    fn has_target_conditions(self, action: &Action) -> bool {
        self.state.is_targeting_limited()
            || action.among == Among::Wounded
            || matches!(action.needs, When::Target(_))
            || matches!(action.when, When::Target(_))
    }

    /// Whether a target passes the action's `needs`.
    pub fn meets_needs(self, target: CombatantId, actor: CombatantId, action: &Action) -> bool {
        let When::Target(needs) = &action.needs else { return true };
        self.is_true(needs, Pair { actor, target })
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// The named target or, once that is no longer legal, the one that the action's rule picks.
    pub(super) fn aim_at_one(
        &mut self,
        actor: CombatantId,
        action: &Action,
        strike: &Strike,
        aim: &mut Aim,
    ) -> Option<CombatantId> {
        let range = self.view().range(actor, action, &strike.reach);
        let is_in_range = |target| self.view().is_in_range(Pair { actor, target }, range);
        if let Some((picked_for, picked)) = aim.picked.take()
            && picked_for == action.id
            && is_in_range(picked)
        {
            return Some(picked);
        }
        if let Some(locked) = &aim.locked {
            return self.view().still_locked(locked, actor, action).first().copied();
        }
        match aim.named.first() {
            // A referee's further attacks stop once the earlier ones have knocked the target out.
            Some(&named) if aim.is_forced => {
                let goes_on = self.combatant(named).is_standing() || aim.last_struck != Some(named);
                goes_on.then_some(named)
            }
            Some(&named)
                if is_in_range(named) && self.view().is_legal_target(actor, action, named) =>
            {
                Some(named)
            }
            _ => self.pick_one(actor, action, range, aim.target_when(action)),
        }
    }

    /// All the targets are picked, and approached in turn, before any is struck.
    pub(super) fn aim_at_many(
        &mut self,
        actor: CombatantId,
        action: &Action,
        strike: &Strike,
        aim: &mut Aim,
    ) -> Targets {
        let range = self.view().range(actor, action, &strike.reach);
        let mut targets = match &action.scope {
            _ if let Some(locked) = &aim.locked => self.view().still_locked(locked, actor, action),
            _ if aim.is_forced => aim.named.into(),
            TargetScope::Several(count) => {
                let count = self.roll(count, Pair::alone(actor), None).max(0) as usize;
                let is_legal = |id: &CombatantId| self.view().is_legal_target(actor, action, *id);
                if aim.named.iter().any(is_legal) {
                    aim.named.iter().copied().filter(is_legal).take(count).collect()
                } else {
                    self.pick_several(actor, action, range, count, aim.target_when(action))
                }
            }
            TargetScope::Area { radius, scale } => {
                let centre = self.aim_at_one(actor, action, strike, aim);
                return match centre.map(|target| Pair { actor, target }) {
                    Some(pair) if self.approach(pair, action, &strike.reach) => {
                        self.caught_in_area(action, pair, [radius, scale])
                    }
                    _ => Targets::new(),
                };
            }
            // One target who passes `needs` and `when` was enough, and now the whole side is struck.
            TargetScope::One | TargetScope::Everyone => {
                let filter = TargetFilter::new(self.view(), actor, action, range);
                let mut targets = Targets::new();
                for target in filter.side() {
                    if self.view().is_alive_enough(target, actor, action)
                        && filter.effects_allow(target)
                    {
                        targets.push(target.id);
                    }
                }
                targets
            }
        };
        if strike.reach.is_some() {
            targets
                .retain(|&mut target| self.approach(Pair { actor, target }, action, &strike.reach));
        }
        targets
    }

    /// Every living enemy whose own circle meets the one around the target.
    fn caught_in_area(&mut self, action: &Action, pair: Pair, size: [&Formula; 2]) -> Targets {
        let [radius, scale] = size.map(|formula| i64::from(self.roll(formula, pair, None).max(0)));
        let (centre, radius) = (pair.target, Length(radius * scale / Length::UNIT));
        let view = self.view();
        let enemies =
            view.among(view.confusion(pair.actor, action).unwrap_or(Among::Enemies), pair.actor);
        let is_caught = |enemy: &&Combatant| {
            enemy.is_targetable()
                && view.is_in_circle(enemy.id, centre, radius)
                && !view.is_barred(Pair { target: enemy.id, ..pair }, action.traits)
        };
        let caught: Targets = enemies.filter(is_caught).map(|enemy| enemy.id).collect();
        if self.subscriber.detail() >= Detail::Lists {
            self.emit(Event::Area { centre, radius, inside: caught.to_vec() });
        }
        caught
    }

    /// The legal targets that the action's rule would consider. They must also pass `when`, which
    /// is tested on every one because it may roll dice.
    fn candidates(
        &mut self,
        actor: CombatantId,
        action: &Action,
        range: Length,
        when: TargetWhen,
    ) -> Targets {
        let (view, chance) = self.view_and_chance();
        let mut candidates = Targets::new();
        for target in view.side(actor, action) {
            if view.is_alive_enough(target, actor, action) {
                candidates.push(target.id);
            }
        }
        if range != Length::UNLIMITED {
            candidates.retain(|&mut target| view.is_in_range(Pair { actor, target }, range));
        }
        if !view.has_target_conditions(action) {
            return candidates;
        }
        let filter = TargetFilter::new(view, actor, action, range);
        let skips_the_spared = filter.skips_the_spared();
        candidates.retain(|&mut id| {
            let target = view.state.combatant(id);
            let is_unhurt = action.among == Among::Wounded && target.health == target.max_health;
            let passes_when = |chance| {
                when.is_none_or(|(formula, rolls)| {
                    view.roll(formula, Pair { actor, target: id }, chance, Some(rolls)) != 0
                })
            };
            !(is_unhurt || skips_the_spared && target.modifiers().is_spared)
                && filter.effects_allow(target)
                && view.meets_needs(id, actor, action)
                && passes_when(&mut *chance)
        });
        candidates
    }

    /// Whether tactics would find a target. A random one is not drawn until the action is taken.
    pub(super) fn has_target(
        &mut self,
        actor: CombatantId,
        action: &Action,
        aim: &mut Aim,
    ) -> bool {
        let range = self.view().range(actor, action, &action.reach);
        let best = self.best_candidate(actor, action, range, aim.target_when(action));
        if !Picker::new(self.view(), actor, action).is_random() {
            aim.picked = best.map(|target| (action.id, target));
        }
        best.is_some()
    }

    fn best_candidate(
        &mut self,
        actor: CombatantId,
        action: &Action,
        range: Length,
        when: TargetWhen,
    ) -> Option<CombatantId> {
        let candidates = self.candidates(actor, action, range, when);
        Picker::new(self.view(), actor, action).best(&candidates)
    }

    fn pick_one(
        &mut self,
        actor: CombatantId,
        action: &Action,
        range: Length,
        when: TargetWhen,
    ) -> Option<CombatantId> {
        if Picker::new(self.view(), actor, action).is_random() {
            self.pick_several(actor, action, range, 1, when).first().copied()
        } else {
            self.best_candidate(actor, action, range, when)
        }
    }

    /// Up to `count` different targets.
    pub(super) fn pick_several(
        &mut self,
        actor: CombatantId,
        action: &Action,
        range: Length,
        count: usize,
        when: TargetWhen,
    ) -> Targets {
        let mut candidates = self.candidates(actor, action, range, when);
        let (view, chance) = self.view_and_chance();
        if view.confusion(actor, action) == Some(Among::Anyone) {
            view.keep_one_side(actor, &mut candidates, chance);
        }
        let picker = Picker::new(view, actor, action);
        if action.repeats_targets {
            let draws = 0..count.min(MAX_ATTACKS as usize);
            return draws.flat_map(|_| picker.several(candidates.clone(), 1, chance)).collect();
        }
        picker.several(candidates, count, chance)
    }
}

//! Triggered actions: who answers an occasion, in which order, and what comes of it.

use std::ops::ControlFlow::{self, Break, Continue};

use smallvec::SmallVec;

use super::compiled::{Action, Attribute, Audience, Relation, TriggerRule};
use super::formulas::Pair;
use super::occasion::Occasion;
use super::rulings::{Approval, Leave};
use super::targets::{Aim, Targets};
use super::{Battle, View};
use crate::dice::Chance;
use crate::event::{Activation, Event, Subscriber, TriggerLimit};
use crate::terms::{ActionId, CombatantId, StatId, Trigger};

pub const MAX_TRIGGER_DEPTH: usize = 8;
pub const MAX_ACTIVATIONS: u16 = 10_000;
/// So many strikes of an answer count as one more answer.
const STRIKES_TO_AN_ANSWER: usize = 10;

/// What the rules keep in mind while things are answered. Between choices there is nothing in it.
pub struct Answering {
    /// What is being answered, or what a rider rides on.
    pub occasion: Occasion,
    /// Whose turn is beginning or ending, while it is not open.
    pub turn_of: Option<CombatantId>,
    /// No fight is on, so none is decided.
    pub is_a_rest: bool,
    /// What is answered may not have happened, as its dice are on the table.
    pub is_supposed: bool,
    pub approvals: Vec<Approval>,
    under_way: Vec<Activation>,
    /// What has happened and is yet to be answered. Those before `floor` are of outer strikes.
    noted: Vec<(Trigger, Occasion)>,
    floor: usize,
    has_told_of_depth: bool,
}

impl Default for Answering {
    fn default() -> Self {
        Self {
            occasion: Occasion::NONE,
            turn_of: None,
            is_a_rest: false,
            is_supposed: false,
            approvals: Vec::new(),
            under_way: Vec::new(),
            noted: Vec::new(),
            floor: 0,
            has_told_of_depth: false,
        }
    }
}

impl Answering {
    /// Nothing is being answered or waits to be, and it is no rest.
    pub fn is_idle(&self) -> bool {
        self.under_way.is_empty() && self.noted.is_empty() && !self.is_a_rest
    }
}

/// What one combatant's answers to one occasion have used up.
#[derive(Default)]
struct Taken {
    spent: SmallVec<[StatId; 4]>,
    has_drawn: bool,
}

impl Taken {
    fn rules_out(&self, action: &Action) -> bool {
        self.has_drawn && action.weight.is_some()
    }
}

impl<'a> View<'a> {
    fn is_related(self, owner: CombatantId, relation: Relation, other: CombatantId) -> bool {
        relation == Relation::Anyone
            || relation.matches(
                other == owner,
                self.state.combatant(owner).team == self.state.combatant(other).team,
            )
    }

    /// `of` and `by`.
    #[inline(always)]
    fn fits(self, owner: CombatantId, rule: &TriggerRule) -> bool {
        let Occasion { subject, source, .. } = *self.occasion;
        let is_related = |source| self.is_related(owner, rule.by, source);
        self.is_related(owner, rule.of, subject)
            && source.map_or(rule.by == Relation::Anyone, is_related)
    }

    /// It must be standing and not stunned; for a passive action, only standing; for an answer to
    /// its own fall, neither.
    pub(super) fn is_able(self, actor: CombatantId, action: &Action) -> bool {
        let one = self.state.combatant(actor);
        one.can_act()
            || action.trigger.as_ref().is_some_and(|rule| {
                rule.is_passive && (one.is_standing() || one.is_scenery())
                    || rule.trigger == Trigger::Fell && self.occasion.subject == actor
            })
    }

    #[cold]
    fn spends_any_of(self, stats: &[StatId], owner: CombatantId, action: &Action) -> bool {
        self.stats_to_spend(owner, action).any(|stat| stats.contains(&stat))
    }

    pub fn held_actions(self, owner: CombatantId) -> impl Iterator<Item = &'a Action> {
        self.compiled.template(owner).actions.iter().filter(move |it| self.is_held(owner, it))
    }

    pub fn is_held(self, owner: CombatantId, action: &Action) -> bool {
        action.held().is_some_and(|held| self.attribute(owner, Attribute::Counter(held)) != 0)
    }
}

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// For an occasion that is answered before it happens. Returns whether it is cancelled; its
    /// damage may be less afterwards.
    #[inline(always)]
    pub(super) fn ask(&mut self, trigger: Trigger, occasion: &mut Occasion) -> bool {
        self.compiled.listeners.heed_of(trigger, occasion.subject) && self.answer(trigger, occasion)
    }

    /// For an occasion that is answered once what caused it is done.
    #[inline(always)]
    pub(super) fn note(&mut self, trigger: Trigger, occasion: &Occasion) {
        if self.compiled.listeners.heed_of(trigger, occasion.subject) {
            self.answering.noted.push((trigger, *occasion));
        }
    }

    /// A hit is answered before the damage and the fall that were noted of it.
    #[inline(always)]
    pub(super) fn note_hit(&mut self, hit: &Occasion) {
        if self.compiled.listeners.heed_of(Trigger::Hit, hit.subject) {
            let Answering { noted, floor, .. } = &mut self.answering;
            let own = noted[*floor..].iter().rev().take_while(|it| it.1.subject == hit.subject);
            noted.insert(noted.len() - own.count(), (Trigger::Hit, *hit));
        }
    }

    /// Answers what was noted. Unless that is itself part of an answer, the battle may then end.
    #[inline(always)]
    pub(super) fn conclude(&mut self) {
        if self.answering.noted.len() > self.answering.floor {
            self.answer_what_was_noted();
        }
        if let Some(outcome) = self.state.last_team_standing()
            && self.answering.under_way.is_empty()
        {
            self.end(outcome);
        }
    }

    #[cold]
    fn answer_what_was_noted(&mut self) {
        let mut next = self.answering.floor;
        while let Some(&(trigger, mut occasion)) = self.answering.noted.get(next) {
            self.answer(trigger, &mut occasion);
            next += 1;
        }
        self.answering.noted.truncate(self.answering.floor);
    }

    /// For a moment of the battle that belongs to someone.
    #[inline(always)]
    pub(super) fn announce(&mut self, trigger: Trigger, subject: CombatantId) {
        if self.compiled.listeners.heed(trigger) && !self.is_over() {
            if self.answering.noted.len() > self.answering.floor {
                self.answer_what_was_noted();
            }
            self.ask(trigger, &mut Occasion::of(subject));
            self.conclude();
        }
    }

    /// Each combatant is the subject of its own, in the order of the list.
    pub(super) fn announce_to_all(&mut self, trigger: Trigger) {
        if self.compiled.listeners.heed(trigger) {
            for &subject in &Targets::from_slice(self.state.order().list()) {
                if self.one(subject).is_alive() {
                    self.announce(trigger, subject);
                }
            }
        }
    }

    /// The limits are for one turn, and so is what may be used once a turn.
    pub(super) fn count_answers_anew(&mut self) {
        (self.state.activations, self.answering.has_told_of_depth) = (0, false);
        self.compiled.listeners.once_a_turn.iter().for_each(|at| self.state.counters[*at] = 0);
    }

    /// Answers that each strike a crowd would else make a turn of millions of strikes.
    pub(super) fn count_toward_limit(&mut self, strikes: usize) {
        if !self.answering.under_way.is_empty() && self.state.activations < MAX_ACTIVATIONS {
            let more = (strikes / STRIKES_TO_AN_ANSWER) as u16;
            self.state.activations =
                self.state.activations.saturating_add(more).min(MAX_ACTIVATIONS);
        }
    }

    pub(super) fn is_answering_own_fall(&self, id: CombatantId) -> bool {
        let is_it = |it: &Activation| (it.trigger, it.actor, it.subject) == (Trigger::Fell, id, id);
        self.answering.under_way.last().is_some_and(is_it)
    }

    /// Combatants answer in the order of the list, until it is cancelled. Returns whether it is.
    #[inline(always)]
    pub(super) fn answer(&mut self, trigger: Trigger, occasion: &mut Occasion) -> bool {
        let subject = occasion.subject;
        // Nobody else answers the turns of scenery.
        let is_private = !trigger.has_source() && self.one(subject).is_scenery();
        match self.compiled.listeners.audience(trigger, subject) {
            _ if is_private => self.answer_as(subject, trigger, occasion),
            Audience::Nobody => false,
            Audience::Only(owner) => self.answer_as(owner, trigger, occasion),
            Audience::Several => self.answer_in_order(trigger, occasion),
        }
    }

    #[cold]
    fn answer_in_order(&mut self, trigger: Trigger, occasion: &mut Occasion) -> bool {
        if self.has_reached_a_limit() {
            return false;
        }
        let (listeners, subject) = (&self.compiled.listeners, occasion.subject);
        let owners = Targets::from_slice(self.state.order().list());
        let mut owners = owners.iter().filter(|owner| listeners.heeds(**owner, trigger, subject));
        owners.any(|owner| self.answer_as(*owner, trigger, occasion))
    }

    /// Returns whether the occasion is cancelled.
    #[inline(never)]
    fn answer_as(&mut self, owner: CombatantId, trigger: Trigger, occasion: &mut Occasion) -> bool {
        let profile = self.compiled.template(owner);
        let ids = profile.action_lists.answers_to(trigger);
        for (at, id) in ids.iter().enumerate() {
            if self.may_answer(owner, &profile.actions[id.index()], occasion, &[]) {
                return self.take_answers(owner, &ids[at..], trigger, occasion);
            }
        }
        false
    }

    /// It takes every one of `ids` that fits and can be taken, in written order, but at most one for
    /// each stat that they spend, and one of those with a weight. The first is known to fit.
    #[inline(never)]
    fn take_answers(
        &mut self,
        owner: CombatantId,
        ids: &[ActionId],
        trigger: Trigger,
        occasion: &mut Occasion,
    ) -> bool {
        let outer = std::mem::replace(&mut self.answering.occasion, *occasion);
        let floor = std::mem::replace(&mut self.answering.floor, self.answering.noted.len());
        let mut taken = Taken::default();
        let ended = (0..ids.len()).try_for_each(|at| {
            match at == 0
                || self.may_answer_too(owner, self.compiled.action(owner, ids[at]), &taken)
            {
                true => self.try_answer(owner, &ids[at..], trigger, &mut taken),
                false => Continue(()),
            }
        });
        occasion.amount = self.answering.occasion.amount;
        (self.answering.occasion, self.answering.floor) = (outer, floor);
        ended == Break(true)
    }

    #[inline(never)]
    fn may_answer_too(&self, owner: CombatantId, action: &Action, taken: &Taken) -> bool {
        !taken.rules_out(action)
            && self.may_answer(owner, action, &self.answering.occasion, &taken.spent)
    }

    /// The first of `ids`, or one that is drawn in its place. It breaks if the owner is to answer no
    /// more, with whether the occasion is cancelled.
    fn try_answer(
        &mut self,
        owner: CombatantId,
        ids: &[ActionId],
        trigger: Trigger,
        taken: &mut Taken,
    ) -> ControlFlow<bool> {
        let (actions, mut aim) = (&self.compiled.template(owner).actions[..], Aim::by_rule());
        let mut action = &actions[ids[0].index()];
        let answer = self.answer_with(owner, action.id, trigger);
        let leave = match self.waits_for_the_referee() {
            true => self.leave_of_the_referee(answer),
            false => Leave::AsUsual,
        };
        if leave == Leave::Withheld
            || leave == Leave::AsUsual && !self.would_take(owner, action, &mut aim)
        {
            return Continue(());
        }
        if action.weight.is_some() && leave == Leave::AsUsual {
            let fits = |battle: &Self, rival: &Action| battle.may_answer_too(owner, rival, taken);
            let drawn = self.draw_by_weight(owner, actions, ids, &mut aim, &fits);
            taken.has_drawn = true;
            let Some(drawn) = drawn else { return Continue(()) };
            action = &actions[ids[drawn].index()];
        }
        if !self.is_within_limits() {
            return Break(false);
        }
        if ids[1..].iter().any(|id| !taken.rules_out(&actions[id.index()])) {
            self.view().stats_to_spend(owner, action).for_each(|stat| taken.spent.push(stat));
        }
        match self.take_answer(Activation { action: action.id, ..answer }, action, &mut aim) {
            true => Break(true),
            false => Continue(()),
        }
    }

    fn answer_with(&self, actor: CombatantId, action: ActionId, trigger: Trigger) -> Activation {
        let Occasion { subject, source, .. } = self.answering.occasion;
        Activation { actor, action, trigger, subject, source }
    }

    /// All that can be told without dice, but for whom it would aim at.
    #[inline(always)]
    fn may_answer(
        &self,
        owner: CombatantId,
        action: &Action,
        occasion: &Occasion,
        spent: &[StatId],
    ) -> bool {
        let Some(rule @ TriggerRule { trigger, .. }) = &action.trigger else { return false };
        let view = self.view().about(occasion);
        let is_it = |it: &Activation| (it.actor, it.action) == (owner, action.id);
        view.is_available(owner, action)
            && view.fits(owner, rule)
            && view.is_able(owner, action)
            && !self.has_reached_a_limit()
            && !view.is_held(owner, action)
            && (spent.is_empty() || !view.spends_any_of(spent, owner, action))
            && !self.answering.under_way.iter().any(is_it)
            && (trigger.can_be_cancelled() || *trigger == Trigger::Fell || !self.is_decided())
    }

    /// And has said so.
    fn has_reached_a_limit(&self) -> bool {
        let Answering { under_way, has_told_of_depth, .. } = &self.answering;
        self.state.activations > MAX_ACTIVATIONS
            || *has_told_of_depth && under_way.len() >= MAX_TRIGGER_DEPTH
    }

    fn is_decided(&self) -> bool {
        self.can_end() && self.state.last_team_standing().is_some()
    }

    pub(super) fn can_end(&self) -> bool {
        !self.waits_for_the_referee() && !self.answering.is_a_rest
    }

    /// Counts one more answer, or tells which limit it is past.
    fn is_within_limits(&mut self) -> bool {
        if self.answering.under_way.len() >= MAX_TRIGGER_DEPTH {
            if !std::mem::replace(&mut self.answering.has_told_of_depth, true) {
                self.emit(Event::TriggerLimit(TriggerLimit::Depth));
            }
            return false;
        }
        self.state.activations += 1;
        if self.state.activations > MAX_ACTIVATIONS {
            self.emit(Event::TriggerLimit(TriggerLimit::Count));
        }
        self.state.activations <= MAX_ACTIVATIONS
    }

    /// Its strikes and effects, and then `cancel` and `prevent`. Returns whether the occasion is cancelled.
    fn take_answer(&mut self, answer: Activation, action: &Action, aim: &mut Aim) -> bool {
        self.emit(Event::Triggered(answer));
        self.answering.under_way.push(answer);
        let is_cancelled = self.take_action(answer.actor, action, aim)
            && action.trigger.as_ref().is_some_and(|rule| {
                let target = aim.last_struck.unwrap_or(answer.actor);
                self.cancels(answer, rule, Pair { actor: answer.actor, target })
            });
        self.forget_what_was_paid(answer.actor, action.cost.as_ref());
        self.answering.under_way.pop();
        self.emit(Event::TriggerResolved);
        is_cancelled
    }

    /// Damage that is down to 0 is as good as cancelled.
    fn cancels(&mut self, answer: Activation, rule: &TriggerRule, pair: Pair) -> bool {
        if let Some(cancel) = &rule.cancel {
            let succeeds = self.roll(cancel, pair) != 0;
            self.emit(Event::Cancel { activation: answer, succeeds });
            if succeeds {
                return true;
            }
        }
        let Some(prevent) = &rule.prevent else { return false };
        let amount = self.roll(prevent, pair).clamp(0, self.answering.occasion.amount);
        self.answering.occasion.amount -= amount;
        let left = self.answering.occasion.amount;
        self.emit(Event::Prevented { activation: answer, amount, left });
        left == 0
    }
}

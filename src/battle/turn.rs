//! The steps of a turn, and the end of the battle.

use smallvec::SmallVec;

use super::compiled::{Attribute, Chaos};
use super::formulas::Pair;
use super::state::{OpenTurn, TurnKind};
use super::{Battle, Waypoint};
use crate::combatant::Life;
use crate::dice::{Chance, Dice};
use crate::effects::Lifetime;
use crate::event::{Event, OrderRow, PendingRoll, SkipReason, Subscriber, TurnReason};
use crate::terms::{ActionId, CombatantId, Outcome, Trigger};
use crate::turn_order::{DEFAULT_TIME_COST, Scheme};

impl<C: Chance, S: Subscriber> Battle<'_, C, S> {
    /// The next turn by tactics, or the rest of one that is open.
    #[inline(never)]
    pub(super) fn play_turn_in_full(&mut self) {
        if self.state.open.is_none() {
            self.open_next_turn();
        }
        if self.state.declarer().is_some() {
            return self.declare_by_tactics_and_play();
        }
        self.play_open_turn();
    }

    /// The same once its actor is named.
    #[inline(never)]
    pub(super) fn play_turn_of(&mut self, actor: CombatantId) {
        self.open_turn(OpenTurn::new(actor, TurnKind::Own));
        self.play_open_turn();
    }

    #[inline(always)]
    fn play_open_turn(&mut self) {
        self.follow_tactics();
        self.end_turn();
    }

    /// Step 1. It leaves the turn open if its actor has a choice, and else plays it out.
    #[inline(never)]
    pub fn begin_turn(&mut self) {
        self.open_next_turn();
    }

    #[inline(always)]
    fn open_next_turn(&mut self) {
        if self.is_over() {
            return;
        }
        self.prepare_turn();
        if self.is_over()
            || self.compiled.scheme == Scheme::Declared && self.ask_for_a_declaration()
        {
            return;
        }
        let (actor, kind) = match self.name_whose_extra_turn() {
            Some(actor) => (Some(actor), TurnKind::Extra),
            None => (self.name_the_actor(), TurnKind::Own),
        };
        match actor {
            Some(actor) => self.open_turn(OpenTurn::new(actor, kind)),
            None => self.close_turn_of_nobody(),
        }
    }

    #[inline(always)]
    fn open_turn(&mut self, turn: OpenTurn) {
        if self.may_have_upkeep(turn.actor) {
            self.do_upkeep(turn.actor);
            if self.is_over() || !self.one(turn.actor).can_act() && !self.waits_for_the_referee() {
                return self.lose_turn(turn);
            }
        }
        self.state.open = Some(turn);
        if self.compiled.scheme == Scheme::Declared {
            self.play_what_is_foregone();
        }
    }

    #[cold]
    pub(super) fn close_turn_of_nobody(&mut self) {
        self.close_turn(None, DEFAULT_TIME_COST);
    }

    /// Between turns a round may open, and latecomers join.
    #[inline(always)]
    pub fn prepare_turn(&mut self) {
        if self.is_over() || self.state.open.is_some() || !self.state.is_lively() {
            return;
        }
        if self.compiled.scheme == Scheme::Declared {
            self.state.forget_declarations_of_the_past();
        }
        if !self.compiled.scheme.has_rounds() {
            self.let_latecomers_join(self.state.turn.saturating_add(1));
        } else if self.state.order().is_round_over(self.state.combatants()) {
            self.open_round();
        }
        self.conclude();
        // No turn is under way, so the very next one counts toward what has landed.
        self.state.age_effects();
        self.count_answers_anew();
    }

    /// From the naming of its actor until that has paid.
    pub(super) fn whose_turn(&self) -> Option<CombatantId> {
        self.answering.turn_of.or(self.state.turn_in_progress().map(|open| open.actor))
    }

    /// Whether anything may happen between naming the actor and its acting.
    #[inline(always)]
    pub(super) fn may_have_upkeep(&self, actor: CombatantId) -> bool {
        let one = self.one(actor);
        one.delayed
            || !one.is_standing()
            || !one.effects.is_empty()
            || self.state.may_be_awaited(actor)
            || self.compiled.instances[actor.index()].always_has_upkeep
    }

    /// Its guard ends, and its stats refill. Its spent `recharge` actions roll. Poison ticks, then
    /// regeneration. If it is down, it rolls a death save.
    /// Whatever is added here must be named in `may_have_upkeep` too.
    #[inline(always)]
    fn do_upkeep(&mut self, actor: CombatantId) {
        if self.one(actor).delayed {
            // This turn began before it was put off, and nothing ticks twice.
            self.state.change(actor, |one| one.delayed = false);
            return self.roll_death_save(actor);
        }
        self.answering.turn_of = Some(actor);
        self.end_effects_that_await(actor);
        self.refill(actor);
        self.roll_recharges(actor);
        if self.one(actor).effects.any_ticks() {
            self.tick_effects(actor);
        }
        if self.one(actor).is_down() {
            self.roll_death_save(actor);
        }
        if self.state.is_lively() {
            self.conclude();
            self.announce(Trigger::TurnStart, actor);
        }
        self.answering.turn_of = None;
    }

    /// Ends step 2, in which the actor takes its actions, if a turn is open.
    #[inline(always)]
    pub fn end_turn(&mut self) {
        self.forgo_main_action();
        if let Some(open) = self.state.open.take() {
            self.close_turn(Some(open.actor), open.cost());
        }
    }

    /// Steps 3 and 4.
    #[inline(always)]
    pub(super) fn close_turn(&mut self, actor: Option<CombatantId>, cost: i32) {
        if self.is_broken_off_at(Waypoint::Closing { actor, cost }, None) {
            return;
        }
        if self.state.is_lively() {
            self.before_closing(actor);
        }
        if self.is_over() {
            return;
        }
        if let (Scheme::Timeline, Some(actor)) = (self.compiled.scheme, actor) {
            self.state.change(actor, |one| one.spend_charge(cost));
        }
        if let Some(chaos) = &self.compiled.chaos {
            self.let_chaos_fall(chaos);
        }
        if self.state.has_effects_with_an_end() {
            self.count_down_effects(actor);
        }
        self.count_down_cooldowns(actor);
        if self.state.is_lively() {
            self.after_closing(actor);
        }
        self.end_if_out_of_turns();
    }

    #[inline(always)]
    pub(super) fn end_if_out_of_turns(&mut self) {
        if self.state.turn >= self.compiled.max_turns {
            self.end(Outcome::Draw);
        }
        debug_assert!(self.state.are_shortcuts_right());
    }

    #[inline(always)]
    fn before_closing(&mut self, actor: Option<CombatantId>) {
        let Some(actor) = actor else { return };
        self.answering.turn_of = Some(actor);
        self.announce(Trigger::TurnEnd, actor);
        self.answering.turn_of = None;
        if self.one(actor).modifiers().extra_actions > 0 && !self.is_over() {
            self.expire(actor, |it| it.lifetime() == Some(Lifetime::UntilTurnEnd));
        }
    }

    #[inline(always)]
    fn after_closing(&mut self, actor: Option<CombatantId>) {
        if !self.state.schedule().advances.is_empty() {
            self.advance_once_paid(actor);
        }
        self.conclude();
        // What was answered just now may have landed effects.
        self.state.age_effects();
        self.count_answers_anew();
    }

    #[cold]
    fn advance_once_paid(&mut self, actor: Option<CombatantId>) {
        for amount in std::mem::take(&mut self.state.schedule_mut().advances) {
            actor.into_iter().for_each(|actor| self.state.change(actor, |one| one.advance(amount)));
        }
    }

    fn name_whose_extra_turn(&mut self) -> Option<CombatantId> {
        let actor = self.state.next_extra_turn()?;
        self.emit(Event::Turn {
            turn: self.state.turn,
            actor: Some(OrderRow::new(self.one(actor))),
            reason: TurnReason::Extra,
        });
        Some(actor)
    }

    #[inline(always)]
    pub(super) fn name_the_actor(&mut self) -> Option<CombatantId> {
        match self.state.is_a_turn_awaited() && self.the_awaited_dead().next().is_some() {
            true => self.call_the_next_past_the_dead(),
            false => self.call_the_next(),
        }
    }

    #[cold]
    fn call_the_next_past_the_dead(&mut self) -> Option<CombatantId> {
        let (round, dead) = (self.state.order().round, Vec::from_iter(self.the_awaited_dead()));
        let actor = self.call_the_next();
        self.pass_over_the_dead(&dead, actor, self.state.order().round > round.max(1));
        actor
    }

    #[inline(always)]
    fn call_the_next(&mut self) -> Option<CombatantId> {
        let round = self.state.order().round;
        let actor = self.state.next_turn(self.compiled.scheme, &mut self.chance);
        if self.state.order().round != round {
            self.emit(Event::Round(self.state.order().round));
        }
        let place = actor.and_then(|id| self.state.combatants().get(id.index())).map(OrderRow::new);
        let why =
            TurnReason::Own { priority: actor.map_or(0, |id| self.state.schedule().priority(id)) };
        self.emit(Event::Turn { turn: self.state.turn, actor: place, reason: why });
        if self.compiled.scheme == Scheme::Priority {
            self.pass_over_the_stunned(actor);
        }
        actor
    }

    #[cold]
    fn pass_over_the_stunned(&mut self, actor: Option<CombatantId>) {
        for &passed in self.state.order().before(actor) {
            if self.state.combatant(passed).is_stunned() {
                self.subscriber
                    .on_event(Event::Skip { actor: passed, reason: SkipReason::Stunned(None) });
            }
        }
    }

    /// Each with whether it has had a turn in this round.
    pub(super) fn the_awaited_dead(&self) -> impl Iterator<Item = (CombatantId, bool)> {
        let dead = self.state.combatants().iter().filter(|one| !one.is_alive());
        dead.map(|one| (one.id, one.acted)).filter(|it| self.state.may_be_awaited(it.0))
    }

    /// What waits for a dead combatant's turn ends when that turn would have come.
    fn pass_over_the_dead(
        &mut self,
        dead: &[(CombatantId, bool)],
        actor: Option<CombatantId>,
        has_closed_a_round: bool,
    ) {
        let (order, scheme) = (self.state.order(), self.compiled.scheme);
        let has_passed = |(id, had_acted): &&(CombatantId, bool)| {
            order.has_passed(scheme, self.one(*id), actor, has_closed_a_round && !had_acted)
        };
        self.end_what_awaits(dead.iter().filter(has_passed).map(|it| it.0).collect());
    }

    pub(super) fn end_what_awaits(&mut self, passed: SmallVec<[CombatantId; 8]>) {
        if !passed.is_empty() {
            self.expire_awaiting(|effect| {
                effect.expiry.awaited_turn().is_some_and(|id| passed.contains(&id))
            });
        }
    }

    pub(super) fn roll_recharges(&mut self, actor: CombatantId) {
        for &action in &self.compiled.template(actor).action_lists.recharging {
            self.roll_recharge(actor, action);
        }
    }

    #[cold]
    fn roll_recharge(&mut self, actor: CombatantId, action: ActionId) {
        if let Some((spent, needs)) = self.compiled.action(actor, action).recharge()
            && self.view().attribute(actor, Attribute::Counter(*spent)) != 0
            && self.call_for(PendingRoll::Recharge { actor, action })
        {
            let needs = self.roll(needs, Pair::alone(actor));
            let roll = self.chance.roll_with_thresholds(Dice::D6, &[needs.into()]) as i32;
            *self.counter(actor, *spent) = (roll < needs).into();
            self.emit(Event::Recharge { actor, action, roll, needs });
        }
    }

    #[cold]
    pub(super) fn roll_death_save(&mut self, actor: CombatantId) {
        if matches!(self.one(actor).life, Life::Down { .. })
            && !self.is_over()
            && self.call_for(PendingRoll::DeathSave(actor))
        {
            let natural = self.chance.roll_with_thresholds(Dice::D20, &[2, 10, 20]);
            self.death_save(actor, natural as i32);
        }
    }

    #[cold]
    fn lose_turn(&mut self, turn: OpenTurn) {
        let (actor, one) = (turn.actor, self.one(turn.actor));
        if one.is_alive() && !self.is_over() {
            let reason = match one.is_down() {
                true => SkipReason::Down,
                false => SkipReason::Stunned(one.effects.stunning_condition()),
            };
            self.emit(Event::Skip { actor, reason });
        }
        self.close_turn(Some(actor), turn.cost());
    }

    /// An actor who has taken no main action by now takes what it declared, or else waits.
    #[inline(always)]
    pub(super) fn forgo_main_action(&mut self) {
        if let Some(OpenTurn { actor, main_taken: None, .. }) = self.state.open {
            if self.view().is_committed() {
                self.take_declared(actor);
            }
            self.wait();
        }
    }

    #[cold]
    pub(super) fn wait(&mut self) {
        if let Some(open @ OpenTurn { actor, main_taken: None, .. }) = self.state.open
            && !self.waits_for_the_referee()
        {
            self.state.open = Some(OpenTurn { main_taken: Some(DEFAULT_TIME_COST), ..open });
            if open.extra_actions == 0 {
                self.emit(Event::Wait { actor });
            }
        }
    }

    #[cold]
    fn let_chaos_fall(&mut self, chaos: &Chaos) {
        if self.call_for(PendingRoll::Chaos) && self.chance.check(chaos.percent) {
            let (kind, value) =
                &chaos.effects[self.chance.pick(chaos.effects.len() as u32) as usize];
            let fighters = self.state.combatants().iter().filter(|one| one.is_fighter());
            let mut everyone = fighters.map(|one| one.id);
            let drawn = self.chance.pick(everyone.clone().count().max(1) as u32);
            let Some(target) = everyone.nth(drawn as usize) else { return };
            let value = self.roll(value, Pair::alone(target)).max(0);
            if let Err(reason) = self.apply_plain_effect(target, *kind, value) {
                self.emit(Event::Rejected { target, kind: Some(*kind), name: None, reason });
            }
        }
    }

    /// Once a strike or a tick has done all that it does to this one. A lively battle waits for
    /// the answers, and ends in `conclude`.
    #[inline(always)]
    pub(super) fn end_if_beaten(&mut self, struck: CombatantId) {
        let one = self.one(struck);
        if !one.is_standing() && self.state.standing(one.team) == 0 && !self.state.is_lively() {
            self.end_if_decided();
        }
    }

    #[inline(always)]
    pub(super) fn end_if_decided(&mut self) {
        if let Some(outcome) = self.state.last_team_standing() {
            self.end(outcome);
        }
    }

    /// The downed of a beaten team die. A battle ends only once.
    #[cold]
    pub fn end(&mut self, outcome: Outcome) {
        if self.is_over() || !self.can_end() {
            return;
        }
        for target in self.state.ids() {
            let one = self.one(target);
            if one.is_down() && self.state.standing(one.team) == 0 {
                self.die(target);
            }
        }
        (self.state.outcome, self.state.open) = (Some(outcome), None);
        self.state.schedule_mut().advances.clear();
        self.count_answers_anew();
        self.emit(Event::End(outcome));
    }
}

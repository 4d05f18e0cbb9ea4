//! The steps of a turn, and the end of the battle.

use super::Battle;
use super::durations::ticks;
use super::reading::Pair;
use super::state::{Census, OpenTurn};
use super::tables::Chaos;
use crate::combatant::{Combatant, Life};
use crate::dice::formula::narrow;
use crate::dice::{Chance, Dice};
use crate::event::{ActionId, CombatantId, Event, Hindrance, Outcome, Subscriber};
use crate::turn_order::{Scheme, USUAL_COST};

impl<C: Chance, S: Subscriber, const PLAIN: bool> Battle<'_, C, S, PLAIN> {
    /// Plays the next turn by tactics, or the rest of one that is open.
    #[inline(always)]
    pub fn play_turn(&mut self) {
        let open = match self.state.open.filter(|_| !PLAIN) {
            Some(open) => {
                std::hint::cold_path();
                if self.view().actor().is_none() {
                    return self.end_turn();
                }
                Some(open)
            }
            None => self.begin_turn(),
        };
        if let Some(open) = open {
            self.follow_tactics(open);
            self.end_turn();
        }
    }

    /// Step 1. Leaves the turn open if its actor has a choice to make, and else plays it out.
    #[inline(always)]
    pub fn begin_turn(&mut self) -> Option<OpenTurn> {
        if self.is_over() {
            return None;
        }
        let Some(actor) = self.name_actor() else {
            self.close_turn(None, USUAL_COST);
            return None;
        };
        if !PLAIN && self.one(actor).delayed {
            self.one_mut(actor).delayed = false;
        } else {
            self.upkeep(actor);
        }
        let one = self.one(actor);
        if (!one.is_standing() || self.may_meet(Census::STUN) && one.is_stunned())
            && !self.gets_up(actor)
        {
            self.close_turn(Some(actor), USUAL_COST);
            return None;
        }
        self.state.open = Some(OpenTurn { actor, free_taken: false, main_taken: None });
        self.state.open
    }

    #[inline(always)]
    fn upkeep(&mut self, actor: CombatantId) {
        if !PLAIN && self.state.census.has(Census::GUARD | Census::AWAITING) {
            self.start_effects(actor);
        }
        if !PLAIN
            && self.tables.has_recharge
            && self.tables.profile(actor).has_recharge
            && !self.tables.refereed
        {
            self.recharge(actor);
        }
        if self.may_meet(Census::TICKING) && self.one(actor).effects.iter().any(ticks) {
            self.tick_effects(actor);
        }
    }

    #[inline(always)]
    fn name_actor(&mut self) -> Option<CombatantId> {
        let heeds_passed = self.may_meet(Census::AWAITING | Census::STUN)
            && self.state.census.has(if self.tables.scheme.gives_own_turns() {
                Census::AWAITING
            } else {
                Census::STUN
            });
        let (state, passed) = (&mut self.state, &mut self.scratch.passed);
        state.turn = state.turn.wrapping_add(1);
        let round = state.order.round;
        let scheme = if PLAIN { Scheme::Rounds } else { self.tables.scheme };
        let actor = state.order.next_turn(
            scheme,
            &mut state.combatants,
            &mut self.chance,
            heeds_passed.then_some(passed),
        );
        if state.order.round != round {
            self.subscriber.on(Event::Round(state.order.round));
        }
        let place = actor.and_then(|id| state.combatants.get(id.index())).map(Combatant::place);
        self.subscriber.on(Event::Turn { turn: state.turn, actor: place });
        if heeds_passed && !self.scratch.passed.is_empty() {
            self.pass_over();
        }
        actor
    }

    #[inline(never)]
    fn recharge(&mut self, actor: CombatantId) {
        let tables = self.tables;
        for (at, action) in tables.profile(actor).actions.iter().enumerate() {
            let recharge = action.price.as_ref().and_then(|price| price.recharge.as_ref());
            if let Some((counter, needs)) = recharge
                && self.state.counters[tables.counter_at(actor, *counter)] != 0
            {
                let needs = narrow(self.work_out(needs, Pair::alone(actor)));
                let roll = self.chance.roll_against(Dice::D6, &[needs.into()]) as i32;
                self.state.counters[tables.counter_at(actor, *counter)] = (roll < needs).into();
                self.emit(Event::Recharge { actor, action: ActionId::at(at), roll, needs });
            }
        }
    }

    /// For an actor who is stunned or has fallen: whether it can act after all.
    #[inline(never)]
    fn gets_up(&mut self, actor: CombatantId) -> bool {
        // A referee ends even a lost turn.
        if self.tables.refereed {
            return true;
        }
        if matches!(self.one(actor).life, Life::Down { .. }) && !self.is_over() {
            let natural = self.chance.roll_against(Dice::D20, &[2, 10, 20]);
            self.death_save(actor, natural as i32);
        }
        let one = self.one(actor);
        let reason = match () {
            () if one.is_down() => Hindrance::Down,
            () if one.is_stunned() => Hindrance::Stunned,
            () => return one.is_standing(),
        };
        if !self.is_over() {
            self.emit(Event::Skip { actor, reason });
        }
        false
    }

    /// Ends the open turn, if there is one.
    #[inline(always)]
    pub fn end_turn(&mut self) {
        self.forgo_main_action();
        if let Some(open) = self.state.open.take() {
            self.close_turn(Some(open.actor), open.main_taken.unwrap_or(USUAL_COST));
        }
    }

    /// An actor who has taken no main action by now waits instead.
    #[inline(always)]
    pub(super) fn forgo_main_action(&mut self) {
        if let Some(open @ OpenTurn { main_taken: None, .. }) = &mut self.state.open
            && !self.tables.refereed
        {
            open.main_taken = Some(USUAL_COST);
            self.subscriber.on(Event::Wait { actor: open.actor });
        }
    }

    /// Steps 3 and 4.
    #[inline(always)]
    fn close_turn(&mut self, actor: Option<CombatantId>, cost: i32) {
        if self.is_over() {
            return;
        }
        let tables = self.tables;
        if !PLAIN && let (Scheme::Timeline, Some(actor)) = (tables.scheme, actor) {
            self.one_mut(actor).pay(cost);
        }
        if !PLAIN
            && let Some(chaos) = &tables.chaos
            && !tables.refereed
        {
            self.chaos(chaos);
        }
        if !PLAIN && self.state.census.has(Census::ENDING) {
            self.count_down_effects(actor);
        }
        if !PLAIN && !self.state.counters.is_empty() {
            self.count_down_cooldowns(actor);
        }
        if self.state.turn >= tables.max_turns && !tables.refereed {
            self.end(Outcome::Draw);
        }
    }

    #[inline(never)]
    fn chaos(&mut self, chaos: &Chaos) {
        if !self.chance.check(chaos.percent) {
            return;
        }
        let (kind, value) = &chaos.effects[self.chance.pick(chaos.effects.len() as u32) as usize];
        let target = CombatantId::at(self.chance.pick(self.state.combatants.len() as u32) as usize);
        let value = narrow(self.work_out(value, Pair::alone(target))).max(0);
        if let Err(reason) = self.inflict(target, *kind, value) {
            self.emit(Event::Rejected { target, kind: Some(*kind), name: None, reason });
        }
    }

    /// Ends a battle that is not over, as running out of turns does.
    pub fn call_it_a_draw(&mut self) {
        if !self.is_over() {
            self.end(Outcome::Draw);
        }
    }

    /// Once a blow has done all that it does.
    #[inline(always)]
    pub(super) fn end_if_beaten(&mut self, struck: CombatantId) {
        let one = self.one(struck);
        if !one.is_standing() && self.state.standing(one.team) == 0 {
            self.end_if_decided();
        }
    }

    pub(super) fn end_if_decided(&mut self) {
        if let Some(outcome) = self.state.last_team_standing().filter(|_| !self.tables.refereed) {
            self.end(outcome);
        }
    }

    #[inline(never)]
    fn end(&mut self, outcome: Outcome) {
        for target in self.state.ids() {
            let one = self.one(target);
            if one.is_down() && self.state.standing(one.team) == 0 {
                self.die(target);
            }
        }
        (self.state.outcome, self.state.open) = (Some(outcome), None);
        self.emit(Event::End(outcome));
    }
}

//! All that changes in a battle. It is flat and holds no strings, so it is cheap to copy.
//!
//! Combatants change only through the methods here, which keep the order
//! sorted and the tally right.

mod tally;

use std::ops::Range;

use super::CompiledScenario;
use super::compiled::Timing;
use crate::combatant::Combatant;
use crate::dice::Chance;
use crate::dice::formula::saturate;
use crate::effects::ActiveEffects;
use crate::event::Subscriber;
use crate::terms::{CombatantId, Outcome, TeamId};
use crate::turn_order::{DEFAULT_TIME_COST, Schedule, Scheme, TieRule, TurnOrder};
use tally::{Facts, Marks, Tally};

#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize,
)]
#[serde(rename_all = "snake_case")]
pub enum TurnKind {
    /// The one that the order gives.
    #[default]
    Own,
    /// From `again`.
    Extra,
    /// No turn at all: its actor is asked what it declares for the round.
    Declaring,
}

/// A turn that has begun and not ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct OpenTurn {
    pub actor: CombatantId,
    pub kind: TurnKind,
    pub free_taken: bool,
    /// The cost of its main action, once that is taken.
    pub main_taken: Option<i32>,
    /// How often an effect has given it one more main action.
    pub extra_actions: u8,
}

impl OpenTurn {
    pub fn new(actor: CombatantId, kind: TurnKind) -> Self {
        Self { actor, kind, free_taken: false, main_taken: None, extra_actions: 0 }
    }

    /// What it pays on a timeline.
    pub fn cost(self) -> i32 {
        if self.kind == TurnKind::Own { self.main_taken.unwrap_or(DEFAULT_TIME_COST) } else { 0 }
    }

    pub fn allows(self, timing: Timing) -> bool {
        match timing {
            Timing::FreeBefore => !self.free_taken && self.main_taken.is_none(),
            Timing::Main => self.main_taken.is_none(),
            Timing::FreeAfter => !self.free_taken,
            Timing::Triggered => false,
        }
    }
}

#[derive(Debug, Default, PartialEq)]
pub struct State {
    /// How many turns have begun.
    pub turn: u32,
    pub open: Option<OpenTurn>,
    pub outcome: Option<Outcome>,
    /// How many answers this turn has had.
    pub activations: u16,
    /// A row for each combatant, a column for each stat; before effects.
    pub stats: Vec<i32>,
    /// Uses left, recharges awaited and cooldowns running; the tables say which is where.
    pub counters: Vec<i32>,
    /// For each supply of each combatant, what a rest gives back.
    pub rested_values: Vec<i32>,
    order: TurnOrder,
    combatants: Vec<Combatant>,
    tally: Tally,
}

impl Clone for State {
    fn clone(&self) -> Self {
        let mut state = Self::default();
        state.clone_from(self);
        state
    }

    /// Keeps the allocations: odds reset a battle millions of times.
    fn clone_from(&mut self, source: &Self) {
        let Self {
            turn,
            open,
            outcome,
            activations,
            stats,
            counters,
            rested_values,
            order,
            combatants,
            tally,
        } = source;
        (self.turn, self.open, self.outcome, self.activations) =
            (*turn, *open, *outcome, *activations);
        self.stats.clone_from(stats);
        self.counters.clone_from(counters);
        self.rested_values.clone_from(rested_values);
        self.order.clone_from(order);
        self.combatants.clone_from(combatants);
        self.tally.clone_from(tally);
    }
}

/// Reading.
impl State {
    pub fn combatant(&self, id: CombatantId) -> &Combatant {
        &self.combatants[id.index()]
    }

    /// In file order.
    pub fn combatants(&self) -> &[Combatant] {
        &self.combatants
    }

    pub fn ids(&self) -> impl Iterator<Item = CombatantId> + use<> {
        ids(0..self.combatants.len())
    }

    pub fn order(&self) -> &TurnOrder {
        &self.order
    }

    pub fn schedule(&self) -> &Schedule {
        &self.order.schedule
    }

    /// Who is asked to declare.
    pub fn declarer(&self) -> Option<CombatantId> {
        self.open.filter(|open| open.kind == TurnKind::Declaring).map(|open| open.actor)
    }

    /// What is open, unless that is only a declaration.
    pub fn turn_in_progress(&self) -> Option<OpenTurn> {
        self.open.filter(|open| open.kind != TurnKind::Declaring)
    }

    pub fn standing(&self, team: TeamId) -> u16 {
        self.tally.standing(team)
    }

    pub fn standing_against(&self, team: TeamId) -> u16 {
        self.tally.all_standing - self.standing(team)
    }

    /// Whether one thing may lead to another in this battle: it has triggers, concentration,
    /// latecomers or the like. If not, the rules need not ask about any of that.
    pub fn is_lively(&self) -> bool {
        self.tally.is_lively
    }

    pub fn is_anyone_alive(&self) -> bool {
        self.combatants.iter().any(Combatant::is_alive)
    }

    /// How it ends, if it cannot go on.
    pub fn final_outcome(&self, max_turns: u32) -> Option<Outcome> {
        let is_out_of_turns = self.turn >= max_turns && self.turn_in_progress().is_none();
        self.last_team_standing().or(is_out_of_turns.then_some(Outcome::Draw))
    }

    /// How it ends, if at most one team has anyone standing.
    #[inline(always)]
    pub fn last_team_standing(&self) -> Option<Outcome> {
        self.tally.last_team_standing()
    }

    /// The standing enemy with the least health; ties go by file order.
    #[inline(always)]
    pub(super) fn weakest_against(
        &mut self,
        team: TeamId,
        compiled: &CompiledScenario,
    ) -> Option<CombatantId> {
        self.tally.weakest_against(team, &self.combatants, &compiled.teams)
    }

    pub(super) fn has_anyone_fallen(&self) -> bool {
        usize::from(self.tally.all_standing) < self.combatants.len()
    }

    /// If not, it holds none.
    pub(super) fn may_hold_effects(&self, id: CombatantId) -> bool {
        self.tally.holders.may_have(id)
    }

    #[cold]
    pub(super) fn is_anything_held_by(&self, id: CombatantId) -> bool {
        self.combatants.iter().any(|one| one.effects.any_is_held_by(id))
    }

    pub(super) fn has_latecomers(&self) -> bool {
        self.tally.latecomers > 0
    }

    /// By a guard, or by a bar.
    pub(super) fn is_aiming_limited(&self) -> bool {
        self.tally.limiting > 0
    }

    /// Whether any effect waits for someone's turn.
    pub(super) fn is_a_turn_awaited(&self) -> bool {
        self.tally.awaiting > 0
    }

    /// If not, no effect waits for a turn of this one's.
    pub(super) fn may_be_awaited(&self, id: CombatantId) -> bool {
        self.is_a_turn_awaited() && self.tally.awaited.may_have(id)
    }

    pub(super) fn has_effects_with_an_end(&self) -> bool {
        self.tally.with_an_end > 0
    }

    /// Those whose effects the end of this actor's turn may concern, and perhaps others.
    pub(super) fn concerned_by(
        &self,
        actor: Option<CombatantId>,
        scheme: Scheme,
    ) -> impl Iterator<Item = CombatantId> + use<> {
        ids(match actor {
            Some(actor) if scheme.gives_own_turns() && !self.may_be_awaited(actor) => {
                actor.index()..actor.index() + 1
            }
            _ => 0..self.combatants.len(),
        })
    }

    /// Debug builds ask after every turn.
    pub(super) fn are_shortcuts_right(&self) -> bool {
        self.tally.is_right_for(&self.combatants)
            && self.order.has_missed_nobody(&self.combatants)
            && self.combatants.iter().all(|one| one.effects.is_summed_right())
    }
}

fn ids(places: Range<usize>) -> impl Iterator<Item = CombatantId> {
    places.map(CombatantId::from_index)
}

/// Changing.
impl State {
    /// Before the first turn, in file order.
    pub fn new(everyone: Vec<Combatant>, teams: usize) -> Self {
        let mut state = Self { tally: Tally::of_teams(teams), ..Self::default() };
        state.rebuild(|combatants, order| {
            order.list_mut().extend(everyone.iter().map(|one| one.id));
            *combatants = everyone;
        });
        state
    }

    /// Makes it lively if its tables are, or if someone bears what only a lively battle looks after.
    pub fn liven(&mut self, tables_are_lively: bool) {
        let mut borne = self.combatants.iter().flat_map(|one| one.effects.iter());
        self.tally.is_lively |= tables_are_lively
            || !self.order.schedule.is_empty()
            || borne.any(|it| it.flags.can_break() || it.part.is_lively());
    }

    /// For anything but a change of initiative in a battle that has begun.
    #[inline(always)]
    pub(super) fn change<R>(
        &mut self,
        id: CombatantId,
        change: impl FnOnce(&mut Combatant) -> R,
    ) -> R {
        let one = &mut self.combatants[id.index()];
        let (before, was_to_come) = (Facts::of(one), one.has_turn_left());
        let result = change(one);
        let one = &*one;
        if one.has_turn_left() && !was_to_come {
            self.order.reset_cursor();
        }
        self.tally.follow(before, one);
        result
    }

    /// The list is sorted again if that moves it.
    pub(super) fn set_initiative(&mut self, id: CombatantId, to: i32, out: &mut impl Subscriber) {
        let one = &mut self.combatants[id.index()];
        let from = one.initiative();
        one.set_initiative(to);
        self.order.update_initiative(&self.combatants, id, from, out);
    }

    /// For a change to its effects alone. The list is sorted again if they move its initiative.
    #[inline(always)]
    pub(super) fn change_effects<S: Subscriber>(
        &mut self,
        id: CombatantId,
        out: &mut S,
        change: impl FnOnce(&mut ActiveEffects, &mut S),
    ) {
        let one = &mut self.combatants[id.index()];
        let (before, haste) = (Marks::of(&one.effects), one.modifiers().initiative());
        change(&mut one.effects, out);
        self.tally.follow_effects(before, Marks::of(&one.effects));
        if one.modifiers().initiative() != haste {
            let from = saturate(i64::from(one.base_initiative) + haste);
            self.order.update_initiative(&self.combatants, id, from, out);
        }
    }

    /// For a change to anything at all, from outside the turn. It leaves the sorting to its caller.
    pub fn rebuild<R>(
        &mut self,
        change: impl FnOnce(&mut Vec<Combatant>, &mut TurnOrder) -> R,
    ) -> R {
        let result = change(&mut self.combatants, &mut self.order);
        self.order.find_next_row(&self.combatants);
        self.tally.recount(&self.combatants);
        result
    }

    pub fn sort_by_initiative(&mut self, out: &mut impl Subscriber) {
        self.order.sort_by_initiative(&self.combatants, out);
    }

    /// Once initiative has been rolled.
    pub(super) fn sort_and_settle_ties(
        &mut self,
        compiled: &CompiledScenario,
        chance: &mut impl Chance,
        out: &mut impl Subscriber,
    ) {
        if compiled.ties == TieRule::Order && compiled.together.is_none() {
            return self.sort_by_initiative(out);
        }
        let leader_of = |id: CombatantId| compiled.instances[id.index()].leader;
        self.order.sort_and_break_ties(&self.combatants, compiled.ties, leader_of, chance, out);
    }

    pub fn schedule_mut(&mut self) -> &mut Schedule {
        &mut self.order.schedule
    }

    pub(super) fn forget_declarations_of_the_past(&mut self) {
        self.order.schedule.clear_declarations(|id| !self.combatants[id.index()].has_turn_left());
    }

    /// Begins one, if any is owed, and says whose it is.
    pub(super) fn next_extra_turn(&mut self) -> Option<CombatantId> {
        if self.order.schedule.extra_turns.is_empty() {
            return None;
        }
        let actor = self.order.schedule.take_extra_turn(&self.combatants)?;
        self.turn = self.turn.wrapping_add(1);
        Some(actor)
    }

    pub(super) fn open_round(&mut self) {
        self.order.start_round(&mut self.combatants);
    }

    /// Begins a turn, and says whose it is.
    #[inline(always)]
    pub(super) fn next_turn(
        &mut self,
        scheme: Scheme,
        chance: &mut impl Chance,
    ) -> Option<CombatantId> {
        self.turn = self.turn.wrapping_add(1);
        self.order.next_turn(scheme, &mut self.combatants, chance)
    }

    /// A turn has passed for a bearer's effects. Nothing that is tallied changes until they end.
    pub(super) fn count_down(&mut self, bearer: CombatantId) {
        self.combatants[bearer.index()].effects.count_down();
    }

    /// The turn in which effects landed is over, whoever bears them.
    #[inline(always)]
    pub fn age_effects(&mut self) {
        if self.tally.fresh > 0 {
            self.age_fresh_effects();
        }
    }

    #[cold]
    fn age_fresh_effects(&mut self) {
        let bearers = self.combatants.iter_mut().filter(|one| one.effects.any_is_fresh());
        bearers.for_each(|one| one.effects.clear_fresh());
        self.tally.fresh = 0;
    }
}

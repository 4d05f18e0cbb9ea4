//! The battle that is analyzed, and the state from which each run of it starts.

use std::sync::Arc;

use crate::battle::compiled::{Usage, Walk};
use crate::battle::{Battle, CompiledScenario, State, View};
use crate::dice::{Chance, Seed, SeededRng};
use crate::event::Subscriber;
use crate::optimize::optimize;
use crate::scenario::UpcomingFight;
use crate::scenario::defaults::TURNS_PER_COMBATANT;
use crate::terms::CombatantId;

#[derive(Clone, Copy)]
pub struct Matchup<'a> {
    pub compiled: &'a CompiledScenario,
    /// The state of a battle in progress; `None` starts from the beginning.
    pub resume_from: Option<&'a State>,
    /// The later fights of a series. Only odds continue into them.
    pub later_fights: &'a [Arc<UpcomingFight>],
}

impl<'a> Matchup<'a> {
    pub fn single_fight(compiled: &'a CompiledScenario, resume_from: Option<&'a State>) -> Self {
        Self { compiled, resume_from, later_fights: &[] }
    }

    pub(super) fn fights(self) -> impl Iterator<Item = &'a CompiledScenario> + Clone {
        std::iter::once(self.compiled).chain(self.later_fights.iter().map(|it| &it.fight.compiled))
    }

    /// Each of its fights, rewritten for tactics to play faster.
    pub(super) fn optimized(self) -> Vec<CompiledScenario> {
        let later = self.later_fights.iter().map(|next| (&next.pause, &next.fight.compiled));
        optimize(self.compiled, self.resume_from, later)
    }

    /// What its first fight uses, with the effects that are already active.
    pub(super) fn usage(self) -> Usage<'a> {
        let mut usage = self.compiled.usage();
        if let Some(state) = self.resume_from {
            usage.add_state(state);
        }
        usage
    }

    /// Whether a combatant of the first fight has been removed from it, and so is not reported.
    pub fn has_left(self, id: CombatantId) -> bool {
        self.resume_from.is_some_and(|state| state.combatant(id).has_left())
    }

    /// Whether the first fight is already won, so that the odds must leave it out.
    pub(super) fn is_between_fights(self) -> bool {
        self.resume_from.is_some_and(|state| self.continues_after(0, state))
    }

    /// Whether the series goes on when the fight with this index ends in `state`.
    pub(super) fn continues_after(self, fight: usize, state: &State) -> bool {
        let compiled =
            if fight == 0 { self.compiled } else { &self.later_fights[fight - 1].fight.compiled };
        fight < self.later_fights.len() && View::new(compiled, state).has_next_fight()
    }

    pub fn begin<S: Subscriber>(self, seed: Seed, subscriber: S) -> Battle<'a, SeededRng, S> {
        let mut battle =
            Battle::resume(self.compiled, State::default(), SeededRng::new(seed), subscriber);
        self.load_state(&mut battle);
        self.start_if_new(&mut battle);
        battle
    }

    pub(super) fn load_state<C: Chance, S: Subscriber>(self, battle: &mut Battle<C, S>) {
        match self.resume_from {
            Some(state) => battle.state.clone_from(state),
            None => battle.set_up(),
        }
    }

    pub(super) fn start_if_new<C: Chance, S: Subscriber>(self, battle: &mut Battle<C, S>) {
        if self.resume_from.is_none() {
            battle.begin();
        }
    }

    /// Leaves out an open turn, which the state counts although it has not been played.
    pub(super) fn turns_played(self) -> u32 {
        self.resume_from
            .map_or(0, |state| state.turn.saturating_sub(state.turn_in_progress().is_some().into()))
    }

    pub(super) fn rounds_begun(self) -> u32 {
        self.resume_from
            .filter(|_| !self.is_between_fights())
            .map_or(0, |state| state.order().round)
    }

    /// The turns that remain before the battle is a draw.
    pub(super) fn turns_left(self) -> u32 {
        let is_open = self.resume_from.is_some_and(|state| state.turn_in_progress().is_some());
        self.compiled.max_turns.saturating_sub(self.turns_played()).max(is_open.into())
    }

    /// Whether `max_turns` is so high that it only stands for "never", as the default does.
    pub(super) fn is_untimed(self) -> bool {
        self.compiled.max_turns as usize >= TURNS_PER_COMBATANT * self.compiled.names.len()
    }
}

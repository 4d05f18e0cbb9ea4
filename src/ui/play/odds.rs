//! Odds and hints during play. They run on copies with their own dice, so asking changes nothing.

use std::time::Duration;

use crate::analysis::advice::Advice;
use crate::analysis::estimate::Estimate;
use crate::analysis::{Matchup, Watcher, plan, sampled};
use crate::battle::compiled::Walk;
use crate::battle::{CompiledScenario, State};
use crate::dice::Seed;
use crate::record::Snapshot;
use crate::ui::progress::Deadline;

const RUNS: u64 = 10_000;
const TIME_LIMIT: Duration = Duration::from_secs(1);

/// The battle as it runs by itself, with no secrets. `None` if health is unknown, or there is nothing
/// to fight.
fn automatic_battle(snapshot: &Snapshot) -> Option<(CompiledScenario, State)> {
    let compiled = snapshot.fight.without_referee(&snapshot.state)?;
    let mut state = snapshot.view().without_secrets()?;
    snapshot.fight.close_distance(&mut state);
    let is_open = state.decided_outcome().is_none() && state.outcome.is_none();
    let has_damage = compiled.actions().any(|action| action.usage().has_damage());
    (is_open && has_damage).then_some((compiled, state))
}

/// The id of the message that explains why there are no odds or hint.
pub fn unavailable_reason(snapshot: &Snapshot) -> &'static str {
    if snapshot.view().without_secrets().is_none() { "no-odds-unseen" } else { "no-odds" }
}

/// Each team's chance if everyone follows tactics from here.
pub fn win_chances(snapshot: &Snapshot, watcher: &dyn Watcher) -> Option<Vec<Estimate>> {
    let (compiled, state) = automatic_battle(snapshot)?;
    let matchup = Matchup::single_fight(&compiled, Some(&state));
    let odds =
        sampled::odds_single_threaded(matchup, Seed(0), RUNS, &Deadline::new(watcher, TIME_LIMIT));
    odds.mean_turns.map(|_| odds.teams.iter().map(|team| team.win).collect())
}

pub fn hint(snapshot: &Snapshot, watcher: &dyn Watcher) -> Option<Advice> {
    let (compiled, state) = automatic_battle(snapshot)?;
    plan::hint(&compiled, &state, watcher, || Deadline::new(watcher, TIME_LIMIT))
}

//! Where a battle is too large to solve: try each choice, and let tactics play the rest many times.

use rayon::prelude::*;

use super::advice::{Advice, Rated, Worth};
use super::estimate::Estimate;
use super::{Matchup, Watcher};
use crate::battle::{Battle, Choice, CompiledScenario, State, View};
use crate::dice::{Seed, Seeded};
use crate::event::{Nobody, Subscriber};
use crate::terms::{Outcome, TeamId};

/// Of a plan, for each choice at each of its turns.
const PLAN_ROLLOUTS: u64 = 48;
/// A rollout that goes on longer is judged as it stands.
const LONGEST_ROLLOUT: u32 = 2_000;

#[derive(Clone, Copy, Default)]
struct Tally {
    worth: Worth,
    /// Its lead over tactics on the same dice, and the square of that, summed.
    lead: [f64; 2],
}

/// A win, and a little for the health that each side has left, which tells choices apart in far
/// fewer rollouts than wins alone do.
fn score(state: &State, team: TeamId) -> f64 {
    let share = |ours: bool| {
        let side = state.combatants().iter().filter(|one| (one.team == team) == ours);
        let side = side.filter(|one| !one.is_absent());
        let [left, whole] = side.fold([0.0, 0.0], |[left, whole], one| {
            [left + f64::from(one.health), whole + f64::from(one.max_health)]
        });
        left / whole.max(1.0)
    };
    f64::from(state.outcome == Some(Outcome::Won(team))) + (share(true) - share(false)) / 2.0
}

/// Rates every choice of the open turn on the same dice. Tactics stay first unless something beats
/// them by more than the noise, so that following the advice is never much worse than they are.
pub fn rate(
    compiled: &CompiledScenario,
    state: &State,
    seed: Seed,
    rollouts: u64,
    watcher: &dyn Watcher,
) -> Option<Advice> {
    let actor = state.open?.actor;
    let (team, choices) = (state.one(actor).team, View::of(compiled, state).fair_choices());
    let mut tallies = vec![Tally::default(); choices.len()];
    let mut battle = Battle::resume(compiled, State::default(), Seeded::new(seed), Nobody);
    let (first, mut runs) = (seed.first_run(), 0.0);
    let mut ends = Vec::new();
    'runs: for run in 0..rollouts {
        // A run counts only once every choice has had it.
        ends.clear();
        for choice in &choices {
            battle.state.clone_from(state);
            battle.chance = Seeded::new(Seed(first.0 + run));
            battle.choose(choice).ok()?;
            while !battle.is_over() && battle.state.turn < state.turn + LONGEST_ROLLOUT {
                battle.play_turn();
                if battle.state.turn.is_multiple_of(16) && watcher.has_had_enough() {
                    break 'runs;
                }
            }
            ends.push((Worth::of(&battle.state, team), score(&battle.state, team)));
        }
        // Tactics are the first choice.
        let usual = ends[0].1;
        for (tally, (worth, score)) in tallies.iter_mut().zip(&ends) {
            tally.worth.add(*worth, 1.0);
            tally.lead = [tally.lead[0] + score - usual, tally.lead[1] + (score - usual).powi(2)];
        }
        runs += 1.0;
        if watcher.has_had_enough() {
            break;
        }
    }
    if runs == 0.0 {
        return None;
    }
    // Waiting seldom helps, and is on offer at every turn, so luck has the most chances to favour it.
    let sure_lead = |(choice, tally): &(Choice, Tally)| {
        let noise = (tally.lead[1] - tally.lead[0].powi(2) / runs).max(0.0).sqrt();
        tally.lead[0] - noise * if *choice == Choice::Wait { 4.0 } else { 1.0 }
    };
    let mut rated: Vec<_> = choices.into_iter().zip(tallies).collect();
    rated.sort_by(|a, b| sure_lead(b).total_cmp(&sure_lead(a)));
    let options =
        rated.into_iter().map(|(choice, tally)| Rated::sampled(choice, tally.worth, runs));
    Some(Advice { actor, options: options.collect() })
}

/// The plan's choice. Its rollouts have dice of their own, so it never sees the battle's.
pub fn choose(
    compiled: &CompiledScenario,
    state: &State,
    seed: Seed,
    watcher: &dyn Watcher,
) -> Choice {
    let own = Seed(!seed.0.rotate_left(24) ^ u64::from(state.turn));
    rate(compiled, state, own, PLAN_ROLLOUTS, watcher)
        .map_or(Choice::Tactics, |mut advice| advice.options.swap_remove(0).choice)
}

/// Plays the next turn, or the next choice in it; `plan` chooses for `team`, and tactics for the rest.
pub fn follow<S: Subscriber>(
    battle: &mut Battle<Seeded, S>,
    team: TeamId,
    plan: &mut impl FnMut(&State) -> Choice,
) {
    if battle.state.open.is_none() {
        battle.begin_turn();
    }
    while let Some(open) = battle.state.open {
        let choice = if battle.state.one(open.actor).team == team {
            plan(&battle.state)
        } else {
            Choice::Tactics
        };
        if battle.choose(&choice).is_err() {
            battle.play_turn();
        }
    }
}

/// Where the team first has a choice in one battle, if it ever has.
pub fn first_choice(
    matchup: Matchup,
    team: TeamId,
    seed: Seed,
    watcher: &dyn Watcher,
) -> Option<State> {
    let (mut battle, mut found) = (matchup.begin(seed, Nobody), None);
    while found.is_none() && !battle.is_over() && !watcher.has_had_enough() {
        follow(&mut battle, team, &mut |state| {
            found.get_or_insert_with(|| state.clone());
            Choice::Tactics
        });
    }
    found
}

/// How the plan does over whole battles, as many as the watcher waits for.
pub fn measure(
    matchup: Matchup,
    team: TeamId,
    seed: Seed,
    most: u64,
    watcher: &dyn Watcher,
) -> (Rated, u64) {
    let (mut worth, mut runs) = (Worth::default(), 0);
    let wave = 4 * rayon::current_num_threads() as u64;
    while runs < most && !watcher.has_had_enough() {
        let battles = (runs..most.min(runs + wave)).into_par_iter().map(|run| {
            let seed = Seed(seed.first_run().0 + run);
            let mut battle = matchup.begin(seed, Nobody);
            while !battle.is_over() && !watcher.has_had_enough() {
                follow(&mut battle, team, &mut |state| {
                    choose(matchup.compiled, state, seed, watcher)
                });
            }
            Worth::of(&battle.state, team)
        });
        let battles: Vec<_> = battles.collect();
        // A wave that was cut short is dropped whole: keeping its finished battles would favour short ones.
        if !watcher.has_had_enough() {
            runs += battles.len() as u64;
            battles.into_iter().for_each(|battle| worth.add(battle, 1.0));
            watcher.progress(runs, most);
        }
    }
    (Rated::sampled(Choice::Tactics, worth, runs as f64), runs)
}

impl Rated {
    fn sampled(choice: Choice, sums: Worth, runs: f64) -> Self {
        Self {
            choice,
            win: Estimate::sampled(sums.win, runs),
            deaths: sums.deaths / runs.max(1.0),
            health: sums.health / runs.max(1.0),
        }
    }
}

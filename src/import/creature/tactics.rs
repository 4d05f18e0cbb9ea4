//! Puts a creature's moves in the order in which a game master would think of them, and writes out
//! their limits.

use super::moves::{Blasts, Limit, Move, Timing, and, formula, stats};
use crate::battle::compiled::TargetRule;
use crate::import::stat_block::Usage;
use crate::scenario::model::{Action, Stats, is_same_name};
use crate::terms::Trigger;

/// With the actions that go with its spells, this stays within what a combatant may have.
const MOST_MOVES: usize = 70;
/// The worth of a spell for a crowd is that against so many.
const USUAL_CROWD: f64 = 4.0;

fn stat_of(limit: &Limit) -> String {
    let words =
        limit.name.split(|c: char| !c.is_ascii_alphabetic()).filter(|word| !word.is_empty());
    format!("{}_left", Vec::from_iter(words).join("_").to_lowercase())
        .trim_start_matches('_')
        .into()
}

/// A limit that is one move's own is a key of its action. One that is shared is a stat.
fn write_limits(moves: &mut [Move], own_stats: &mut Stats) -> Vec<Action> {
    let all: Vec<_> = moves.iter().flat_map(|it| it.limits.clone()).collect();
    let mut recharges = Vec::new();
    for it in moves {
        for (at, limit) in it.limits.clone().into_iter().enumerate() {
            let is_its_own = at == 0 && all.iter().filter(|other| **other == limit).count() == 1;
            let stat = stat_of(&limit);
            match limit.usage {
                Usage::Recharge(needs) if is_its_own => it.action.recharge = formula(needs),
                Usage::Uses(times) if is_its_own => it.action.uses = formula(times),
                Usage::Uses(times) => own_stats.extend(stats(&[(&stat, times)])),
                Usage::Recharge(_) if own_stats.contains_key(&stat) => {}
                Usage::Recharge(needs) => {
                    own_stats.extend(stats(&[(&stat, 1)]));
                    recharges.push(Action {
                        name: format!("{} (recharge)", limit.name),
                        trigger: Some(Trigger::TurnStart),
                        passive: Some(true),
                        target: Some(TargetRule::Itself),
                        needs: formula(format!("{stat} == 0")),
                        when: formula(format!("d6 >= {needs}")),
                        gain: stats(&[(&stat, 1)]),
                        ..Action::default()
                    });
                }
            }
            if !is_its_own {
                it.spend(&stat, 1);
            }
        }
    }
    recharges
}

/// Against the last one standing, a spell for a crowd gives way to a stronger one for a single enemy.
fn keep_blasts_for_crowds(moves: &mut [Move]) {
    let blasts = |it: &Move, whom| {
        it.timing() == Timing::Main && it.spell.is_some_and(|spell| spell.blasts == Some(whom))
    };
    let best =
        moves.iter().filter(|it| blasts(it, Blasts::One)).map(|it| it.worth).fold(0.0, f64::max);
    for it in
        moves.iter_mut().filter(|it| blasts(it, Blasts::ACrowd) && it.worth / USUAL_CROWD < best)
    {
        it.action.when.take_if(|when| Some(&*when) == formula(true).as_ref());
        and(&mut it.action.when, "enemies > 1");
    }
}

/// The best come first. Whatever is worse than a move that can always be made is left to a person.
/// Returns the names of the moves for which there was no room, too.
pub fn arrange(mut moves: Vec<Move>, own_stats: &mut Stats) -> (Vec<Action>, Vec<String>) {
    keep_blasts_for_crowds(&mut moves);
    moves.sort_by(|a, b| b.worth.total_cmp(&a.worth));
    let lost = moves.drain(MOST_MOVES.min(moves.len())..).map(|it| it.action.name).collect();
    moves.sort_by_key(|it| it.timing() == Timing::Answer);
    let mut settled = Vec::new();
    for it in &mut moves {
        let timing = it.timing();
        let is_for_anyone = [None, formula(true), formula("is_its_prey")].contains(&it.action.when);
        if settled.contains(&timing) || it.worth <= 0.0 {
            it.action.when = formula(false);
        } else if timing != Timing::Answer && it.is_unlimited() && is_for_anyone {
            settled
                .extend((it.action.from.is_none() || it.action.when.is_some()).then_some(timing));
        }
    }
    let recharges = write_limits(&mut moves, own_stats);
    let mut sequels = Vec::<Action>::new();
    for sequel in moves.iter().flat_map(|it| &it.sequels) {
        sequels.extend((!sequels.contains(sequel)).then(|| sequel.clone()));
    }
    let mut actions = Vec::<Action>::new();
    for mut action in moves.into_iter().map(|it| it.action).chain(recharges).chain(sequels) {
        let (name, mut number) = (action.name.clone(), 1);
        while actions.iter().any(|other| is_same_name(&other.name, &action.name)) {
            number += 1;
            action.name = format!("{name} {number}");
        }
        actions.push(action);
    }
    for action in actions.iter_mut().filter(|it| it.from.as_ref() == Some(&it.name)) {
        action.name.clear();
    }
    (actions, lost)
}

//! True probabilities: every position that tactics can reach, and how much probability flows through it.

use super::chain::Chain;
use super::explorer::{Explorer, without_turn_limit};
use super::graph::{Node, make_room};
use super::odds::{Endings, Method, Odds};
use super::{Budget, Matchup, Unfinished, Watcher};
use crate::battle::Battle;
use crate::dice::{Dice, Steady};
use crate::event::{Cause, Detail, Event, Nobody, Subscriber};
use crate::terms::Outcome;

/// A limit that stands for "never" is taken so while it is this many mean lengths away.
const FAR_OFF: f64 = 20.0;

/// The damage of one replay, as places in the flattened `DamageTotals::totals`.
struct Struck(Vec<(u16, i32)>);

impl Struck {
    fn add_to(&mut self, sums: &mut [f64], probability: f64) {
        self.0
            .drain(..)
            .for_each(|(at, lost)| sums[usize::from(at)] += f64::from(lost) * probability);
    }
}

impl Subscriber for Struck {
    #[inline(always)]
    fn on(&mut self, event: Event) {
        // Told no lists, we get no event that owns memory. If we might have to drop it, it would
        // be built in full.
        if let Event::Damage { cause, target, lost, .. } = *std::mem::ManuallyDrop::new(event) {
            self.0.push((target.index() as u16 * 2 + 1, lost));
            if let Cause::Combatant(source) = cause {
                self.0.push((source.index() as u16 * 2, lost));
            }
        }
    }

    fn detail(&self) -> Detail {
        Detail::NoLists
    }
}

pub fn odds(matchup: Matchup, budget: Budget, watcher: &dyn Watcher) -> Result<Odds, Unfinished> {
    compute(matchup, budget, watcher, true)
}

/// Without the lengths of battles, which take a good part of the time.
pub fn chances(
    matchup: Matchup,
    budget: Budget,
    watcher: &dyn Watcher,
) -> Result<Odds, Unfinished> {
    compute(matchup, budget, watcher, false)
}

fn compute(
    matchup: Matchup,
    budget: Budget,
    watcher: &dyn Watcher,
    with_lengths: bool,
) -> Result<Odds, Unfinished> {
    // A step is one turn and what opens the next, in which the battle may end. After the last turn
    // of a timed battle nothing opens, so there the turn stays in the positions.
    let keeps_time = matchup.tables.blank.is_lively() && !matchup.is_untimed();
    let tables =
        &if keeps_time { matchup.tables.clone() } else { without_turn_limit(matchup.tables) };
    let mut explorer =
        Explorer::new(Matchup { tables, ..matchup }, budget, watcher, Struck(Vec::new()));
    let mut at_the_start = vec![0.0; tables.names.len() * 2];
    explorer.start(|battle| {
        battle.prepare_turn();
        battle.subscriber.add_to(&mut at_the_start, battle.chance.probability());
    })?;
    // The damage to expect of each position's turn: position, place in the totals, amount.
    let (mut expected, mut sums) =
        (Vec::<(Node, u16, f32)>::new(), vec![0.0; tables.names.len() * 2]);
    // Positions are met in the order of the first turn at which they can come.
    let (limit, mut turn, mut first_of_next_turn) =
        (matchup.turns_left(), 0, explorer.positions.len());
    while let Some(node) =
        Some(explorer.steps.lists() - 1).filter(|node| *node < explorer.positions.len())
    {
        if node == first_of_next_turn {
            (turn, first_of_next_turn) = (turn + 1, explorer.positions.len());
        }
        explorer.look_at(node);
        if explorer.here.outcome.is_some() || turn == limit {
            explorer.steps.close_list();
            continue;
        }
        explorer.branch(
            #[inline(always)]
            |battle| {
                battle.play_turn();
                battle.prepare_turn();
                battle.subscriber.add_to(&mut sums, battle.chance.probability());
            },
        )?;
        for (at, sum) in sums.iter_mut().enumerate().filter(|(_, sum)| **sum != 0.0) {
            make_room(&mut expected, 1).push((node as Node, at as u16, std::mem::take(sum) as f32));
        }
        explorer.other_bytes = expected.capacity() * 12;
    }

    let chain = Chain::new(&explorer.steps, watcher);
    let endless = (matchup.is_untimed() && turn < limit).then(|| chain.endless_course());
    let endless = endless
        .transpose()?
        .filter(|course| course.mean_turns.is_none_or(|mean| mean * FAR_OFF < f64::from(limit)));
    let is_timed = endless.is_none();
    let mut course = endless.map_or_else(|| chain.timed_course(limit), Ok)?;
    if with_lengths && !is_timed {
        course.lengths = chain.lengths();
    }

    let mut endings = Endings::new(tables);
    let mut last = Battle::resume(tables, explorer.here.clone(), Steady(Dice::lowest), Nobody);
    for (node, chance) in course.stops_at.iter().enumerate().filter(|(_, chance)| **chance > 0.0) {
        explorer.positions.unpack(node as Node, &mut last.state);
        last.end(Outcome::Draw);
        endings.add(tables, &last.state, *chance);
    }
    let mut damage = vec![[0.0; 2]; tables.names.len()];
    damage.as_flattened_mut().copy_from_slice(&at_the_start);
    for &(node, at, amount) in &expected {
        damage.as_flattened_mut()[usize::from(at)] +=
            course.turns_from[node as usize] * f64::from(amount);
    }
    let played = matchup.turns_played();
    Ok(Odds {
        mean_turns: course.mean_turns.map(|mean| f64::from(played) + mean),
        lengths: course.lengths.into_iter().map(|(turns, share)| (played + turns, share)).collect(),
        ..endings.odds(Method::Exact { positions: chain.len(), is_timed }, &damage)
    })
}

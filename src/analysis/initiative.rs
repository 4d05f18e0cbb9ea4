//! Where only the order of the initiatives matters, they are not rolled every way that they can
//! fall. Each ranking of them is tried once, with its probability: four d20 have 75, not 160,000.

use std::rc::Rc;

use indexmap::IndexMap;

use super::enumerator::Enumerator;
use super::matters::StateKeyMask;
use super::{Budget, Matchup, Unfinished};
use crate::battle::compiled::{Start, Value, Var};
use crate::battle::{Battle, CompiledScenario, State};
use crate::event::Nobody;
use crate::terms::CombatantId;

/// What a ranking that is being worked out takes, beside two bytes for each combatant.
const RANKING_BYTES: usize = 200;

/// For each combatant, its place: from 1, and shared in a tie. 0 is none yet.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Ranking(Vec<u16>);

impl Ranking {
    /// Numbers that rank so. An empty one changes nothing.
    pub fn give_to(&self, state: &mut State) {
        state.rebuild(|combatants, _| {
            let each = combatants.iter_mut().zip(&self.0);
            each.for_each(|(one, place)| one.base_initiative = -i32::from(*place));
        });
    }
}

/// The numbers that one initiative can come to, from the highest, each with its probability.
type Spread = Vec<(i32, f64)>;

/// Every ranking that can come, with its probability.
type Ranked = Rc<[(Ranking, f64)]>;

/// A fight's tables, less the rolls of initiative that rankings stand in for.
pub struct Unrolled {
    pub compiled: CompiledScenario,
    rolls: Vec<Start>,
}

impl Unrolled {
    /// `from` is where the battle stands, if it has begun.
    pub fn of(mut compiled: CompiledScenario, from: Option<&State>) -> Self {
        let is_initiative = |start: &Start| start.value == Value::Initiative;
        let is_known = |name: &Var| {
            matches!(name, Var::Of(_, value @ (Value::Stat(_) | Value::Armor))
                if compiled.unsettled.iter().all(|start| start.value != *value))
        };
        let stands_alone = |start: &Start| match is_initiative(start) {
            true => start.formula.names().into_iter().all(is_known),
            false => !start.formula.names().into_iter().any(Var::reads_initiative),
        };
        let can_be_ranked = from.is_none()
            && !StateKeyMask::of(Matchup::alone(&compiled, from)).initiative
            && compiled.unsettled.iter().all(stands_alone);
        let rolls = compiled.unsettled.extract_if(.., |it| can_be_ranked && is_initiative(it));
        Self { rolls: rolls.collect(), compiled }
    }

    pub fn rankings(&self) -> Rankings<'_> {
        Rankings { compiled: &self.compiled, rolls: &self.rolls, last: None }
    }
}

pub struct Rankings<'a> {
    pub compiled: &'a CompiledScenario,
    rolls: &'a [Start],
    /// Travellers mostly come to a fight with the same dice, however hurt they are.
    last: Option<(Vec<Spread>, Ranked)>,
}

impl Rankings<'_> {
    /// With the stats of this state.
    pub fn in_state(&mut self, state: &State, budget: Budget) -> Result<Ranked, Unfinished> {
        if self.rolls.is_empty() {
            return Ok(Rc::new([(Ranking::default(), 1.0)]));
        }
        let leader_of = |id: CombatantId| self.compiled.members[id.index()].leader;
        let leaders: Vec<_> = state.ids().filter(|id| leader_of(*id) == *id).collect();
        let spreads = leaders.iter().map(|id| self.spread_of(*id, state, budget));
        let spreads = spreads.collect::<Result<Vec<_>, _>>()?;
        if let Some((_, known)) = self.last.as_ref().filter(|last| last.0 == spreads) {
            return Ok(known.clone());
        }
        let led_by = |id| leaders.partition_point(|leader| *leader < leader_of(id));
        let of_everyone = |(places, chance): (Ranking, f64)| {
            (Ranking(state.ids().map(|id| places.0[led_by(id)]).collect()), chance)
        };
        let all = rankings_of(&spreads, budget)?.into_iter().map(of_everyone).collect();
        Ok(self.last.insert((spreads, all)).1.clone())
    }

    fn spread_of(
        &self,
        id: CombatantId,
        state: &State,
        budget: Budget,
    ) -> Result<Spread, Unfinished> {
        let Some(roll) = self.rolls.iter().find(|it| it.members.contains(&id.index())) else {
            return Ok(vec![(state.one(id).base_initiative, 1.0)]);
        };
        let mut battle =
            Battle::resume(self.compiled, state.clone(), Enumerator::default(), Nobody);
        let mut chances = std::collections::BTreeMap::new();
        loop {
            let number = battle.starting_value(id, roll);
            *chances.entry(number).or_insert(0.0) += battle.chance.probability();
            if battle.chance.ways_like_this() > (budget.bytes / RANKING_BYTES) as f64 {
                return Err(Unfinished::Ways);
            }
            if !battle.chance.next_way()? {
                return Ok(chances.into_iter().rev().collect());
            }
        }
    }
}

/// Calls out the numbers from the highest down, as a referee does. At each, everyone who has no
/// place yet may prove to have rolled it.
fn rankings_of(spreads: &[Spread], budget: Budget) -> Result<Vec<(Ranking, f64)>, Unfinished> {
    let mut calls = Vec::new();
    for (who, spread) in spreads.iter().enumerate() {
        let mut this_or_lower = 0.0;
        for &(number, chance) in spread.iter().rev() {
            this_or_lower += chance;
            calls.push((number, who, chance / this_or_lower));
        }
    }
    // Numbers to call, and no turn order.
    calls.sort_by_key(|call| std::cmp::Reverse(call.0));
    let bytes_each = RANKING_BYTES + 2 * spreads.len();
    let (mut so_far, mut work) = (vec![(Ranking(vec![0; spreads.len()]), 1.0)], 0);
    for same_number in calls.chunk_by(|a, b| a.0 == b.0) {
        let mut next = IndexMap::<_, f64, foldhash::fast::FixedState>::default();
        for (ranking, chance) in so_far {
            let place = 1 + ranking.0.iter().max().unwrap_or(&0);
            let mut ways = vec![(ranking, chance)];
            for &(_, who, has_it) in same_number {
                ways = ways
                    .into_iter()
                    .flat_map(|it| answer_the_call(it, who, place, has_it))
                    .collect();
                work += ways.len() as u64;
                if work > budget.replays / 16
                    || (next.len() + ways.len()) * bytes_each > budget.bytes
                {
                    return Err(Unfinished::Ways);
                }
            }
            ways.into_iter()
                .for_each(|(ranking, chance)| *next.entry(ranking).or_default() += chance);
        }
        so_far = next.into_iter().collect();
    }
    Ok(so_far)
}

/// One who has no place yet takes this one, with so much probability.
fn answer_the_call(
    (ranking, chance): (Ranking, f64),
    who: usize,
    place: u16,
    has_it: f64,
) -> impl Iterator<Item = (Ranking, f64)> {
    let has_it = if ranking.0[who] == 0 { has_it } else { 0.0 };
    let placed = (has_it > 0.0).then(|| {
        let mut placed = ranking.clone();
        placed.0[who] = place;
        (placed, chance * has_it)
    });
    placed.into_iter().chain((has_it < 1.0).then_some((ranking, chance * (1.0 - has_it))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn rankings_are_as_likely_as_counting_every_throw_makes_them() {
        let faces = [1..=6, 3..=6, 4..=4, 2..=9];
        let spread = |faces: &std::ops::RangeInclusive<i32>| {
            faces.clone().rev().map(|face| (face, 1.0 / faces.clone().count() as f64)).collect()
        };
        let found = rankings_of(&faces.each_ref().map(spread), Budget::mib(8)).unwrap();
        let mut counted = std::collections::HashMap::new();
        for throw in 0..6 * 4 * 8 {
            let numbers = [1 + throw % 6, 3 + throw / 6 % 4, 4, 2 + throw / 24];
            let above = |own: i32| (own + 1..10).filter(|it| numbers.contains(it)).count() as u16;
            *counted.entry(numbers.map(|own| 1 + above(own)).to_vec()).or_insert(0.0) +=
                1.0 / 192.0;
        }
        assert_eq!(found.len(), counted.len());
        assert!(found.iter().all(|(ranking, chance)| (counted[&ranking.0] - chance).abs() < 1e-12));
    }
}

//! The encounters that are worth trying: one kind of creature, or two that belong together.

use std::fmt;
use std::ops::RangeInclusive;

use crate::dice::{Chance, SeededRng};
use crate::dnd5e::affinity::Affinity;
use crate::scenario::model::CombatantDef;

const MAX_LEADERS: usize = 2_000;
const FOLLOWERS_PER_LEADER: usize = 4;
/// A leader's challenge rating is at most this many times its follower's.
const MAX_RATING_RATIO: f64 = 12.0;
/// Experience points may misjudge an encounter by this factor.
const EXPERIENCE_SLACK: f64 = 2.0;

/// Kinds of creatures, and how many of each.
#[derive(Clone, Default)]
pub struct Encounter<'a>(pub Vec<(&'a CombatantDef, u64)>);

impl<'a> Encounter<'a> {
    fn plus(&self, creature: &'a CombatantDef, count: u64) -> Self {
        let mut groups = self.0.clone();
        match groups.iter_mut().find(|(kind, _)| kind.name == creature.name) {
            Some((_, total)) => *total = total.saturating_add(count),
            None => groups.push((creature, count)),
        }
        Self(groups)
    }

    fn kinds(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|(creature, _)| &*creature.name)
    }

    /// The number of creatures.
    pub(super) fn size(&self) -> u64 {
        self.0.iter().fold(0, |size, (_, count)| size.saturating_add(*count))
    }

    /// `None` if a creature has no challenge rating.
    pub(super) fn experience(&self) -> Option<f64> {
        self.0.iter().map(|(it, count)| Some(f64::from(it.experience()?) * *count as f64)).sum()
    }
}

/// Written as `--vs` takes it.
impl fmt::Display for Encounter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let group = |(creature, count): &(&CombatantDef, u64)| match count {
            1 => creature.name.clone(),
            _ => format!("{count} {}", creature.name),
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(group)).join(", "))
    }
}

/// Keeps suggestions varied. No two share a kind of creature, except for the required ones, and at
/// most two share a family, such as "Dragon".
pub(super) struct Variety<'a> {
    required: Vec<&'a str>,
    seen: Vec<&'a str>,
}

fn family(kind: &str) -> Option<&str> {
    kind.split(',').next()?.rsplit(' ').next()
}

impl<'a> Variety<'a> {
    pub fn new(required: &Encounter<'a>) -> Self {
        Self { required: required.kinds().collect(), seen: Vec::new() }
    }

    /// Adds the encounter if it differs enough from those added before, and returns whether it did.
    pub fn try_add(&mut self, encounter: &Encounter<'a>) -> bool {
        let kinds: Vec<_> = encounter.kinds().filter(|it| !self.required.contains(it)).collect();
        let relatives = |kind| self.seen.iter().filter(|it| family(it) == family(kind)).count();
        let is_new = kinds.iter().all(|kind| !self.seen.contains(kind) && relatives(kind) < 2);
        if is_new {
            self.seen.extend(kinds);
        }
        is_new
    }
}

/// A lineup of creatures in which the count of one kind is still to be found.
pub(super) struct Lineup<'a> {
    fixed: Encounter<'a>,
    variable: &'a CombatantDef,
    pub counts: RangeInclusive<u64>,
}

impl<'a> Lineup<'a> {
    pub fn with_count(&self, count: u64) -> Encounter<'a> {
        self.fixed.plus(self.variable, count)
    }

    /// Uses the geometric mean of the counts, which favours small and so quicker fights.
    pub fn typical_size(&self) -> u64 {
        self.with_count((self.counts.start() * self.counts.end()).isqrt()).size()
    }

    /// Keeps only the counts that are worth about `experience`, if the creatures have ratings.
    pub fn narrow_to(&mut self, experience: f64) {
        let Some(fixed) = self.fixed.experience() else { return };
        let Some(each) = self.variable.experience() else { return };
        let [low, high] = [1.0 / EXPERIENCE_SLACK, EXPERIENCE_SLACK]
            .map(|factor| (experience * factor - fixed) / f64::from(each));
        self.counts = (low.ceil() as u64).max(1)..=(high as u64).min(*self.counts.end());
    }
}

fn shuffled<T>(mut items: Vec<T>, chance: &mut SeededRng) -> Vec<T> {
    for last in (1..items.len()).rev() {
        items.swap(last, chance.pick(last as u32 + 1) as usize);
    }
    items
}

/// The first of each list, then the second of each, and so on.
pub(super) fn interleave<T>(lists: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let numbered = lists.into_iter().flat_map(|list| list.into_iter().enumerate());
    let mut numbered: Vec<_> = numbered.collect();
    numbered.sort_by_key(|(index, _)| *index);
    numbered.into_iter().map(|(_, item)| item).collect()
}

/// What encounters may be made of.
pub struct Pool<'a> {
    pub creatures: &'a [&'a CombatantDef],
    pub affinity: &'a Affinity<'a>,
    /// The creatures that are in every encounter.
    pub required: Encounter<'a>,
    pub max_per_kind: u64,
}

impl<'a> Pool<'a> {
    fn lineup(&self, fixed: &Encounter<'a>, variable: &'a CombatantDef) -> Lineup<'a> {
        Lineup { fixed: fixed.clone(), variable, counts: 1..=self.max_per_kind }
    }

    /// Every creature gets one lineup before any gets a second.
    pub(super) fn lineups(&self, chance: &mut SeededRng) -> Vec<Lineup<'a>> {
        let (creatures, required) = (shuffled(self.creatures.into(), chance), &self.required);
        let Some(&(leader, count)) = required.0.first() else {
            let leaders = creatures.iter().take(MAX_LEADERS);
            return interleave(leaders.map(|it| self.lineups_led_by(it, &creatures, chance)));
        };
        let (related, unrelated): (Vec<_>, Vec<_>) =
            creatures.into_iter().partition(|it| self.affinity.go_together(leader, it));
        // A lineup adds at least one creature, and the required ones may be enough as they are.
        let mut one_fewer = required.clone();
        one_fewer.0[0].1 = count.saturating_sub(1);
        let mut lineups = vec![self.lineup(&one_fewer, leader)];
        for extra in 0..3 {
            lineups.extend(related.iter().map(|it| self.lineup(&required.plus(leader, extra), it)));
        }
        lineups.extend(unrelated.into_iter().map(|it| self.lineup(required, it)));
        lineups
    }

    /// The leader's kind alone, and one or two leaders with somewhat weaker followers.
    fn lineups_led_by(
        &self,
        leader: &'a CombatantDef,
        all: &[&'a CombatantDef],
        chance: &mut SeededRng,
    ) -> Vec<Lineup<'a>> {
        let ratings = leader.challenge_rating() / MAX_RATING_RATIO..=leader.challenge_rating();
        let can_follow = |it: &&'a CombatantDef| {
            it.name != leader.name
                && ratings.contains(&it.challenge_rating())
                && self.affinity.go_together(leader, it)
        };
        let mut followers = shuffled(all.iter().copied().filter(can_follow).collect(), chance);
        followers.truncate(FOLLOWERS_PER_LEADER);
        let mut lineups = Vec::new();
        for count in [1, 2] {
            let leaders = Encounter(vec![(leader, count)]);
            lineups.extend(followers.iter().map(|follower| self.lineup(&leaders, follower)));
        }
        let index = lineups.len().min(chance.pick(2) as usize);
        lineups.insert(index, self.lineup(&Encounter::default(), leader));
        lineups
    }
}

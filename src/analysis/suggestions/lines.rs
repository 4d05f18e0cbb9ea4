//! The encounters that are worth a try: one kind of creature, or two that belong together.

use std::fmt;
use std::ops::RangeInclusive;

use super::Search;
use crate::dice::{Chance, Seeded};
use crate::scenario::model::CombatantDef;

const FOLLOWERS: usize = 4;
/// A follower's challenge rating is no less than its leader's divided by this.
const WEAKEST_FOLLOWER: f64 = 12.0;
/// Experience points are a guess that may be off by this factor.
const DOUBT: f64 = 2.0;

/// Kinds of creatures, and how many of each.
#[derive(Clone, Default)]
pub struct Encounter<'a>(pub Vec<(&'a CombatantDef, u64)>);

impl<'a> Encounter<'a> {
    fn and(&self, creature: &'a CombatantDef, count: u64) -> Self {
        let mut groups = self.0.clone();
        match groups.iter_mut().find(|group| group.0.name == creature.name) {
            Some(group) => group.1 = group.1.saturating_add(count),
            None => groups.push((creature, count)),
        }
        Self(groups)
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = &'a str> {
        self.0.iter().map(|group| &*group.0.name)
    }

    pub(super) fn heads(&self) -> u64 {
        self.0.iter().fold(0, |heads, group| heads.saturating_add(group.1))
    }

    /// `None` if one of them has no challenge rating.
    pub(super) fn experience(&self) -> Option<f64> {
        self.0.iter().map(|(it, count)| Some(f64::from(it.experience()?) * *count as f64)).sum()
    }
}

/// As `--vs` takes it.
impl fmt::Display for Encounter<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let group = |(creature, count): &(&CombatantDef, u64)| match count {
            1 => creature.name.clone(),
            _ => format!("{count} {}", creature.name),
        };
        f.write_str(&Vec::from_iter(self.0.iter().map(group)).join(", "))
    }
}

/// Keeps encounters from being alike: none shares a kind with another, but for those that all are
/// built around, and no more than two share a family, such as "Dragon".
pub(super) struct Variety<'a> {
    shared: Vec<&'a str>,
    met: Vec<&'a str>,
}

fn family(kind: &str) -> Option<&str> {
    kind.split(',').next()?.rsplit(' ').next()
}

impl<'a> Variety<'a> {
    pub fn around(core: &Encounter<'a>) -> Self {
        Self { shared: core.kinds().collect(), met: Vec::new() }
    }

    /// If so, it is one of them from now on.
    pub fn admits(&mut self, encounter: &Encounter<'a>) -> bool {
        let kinds: Vec<_> = encounter.kinds().filter(|it| !self.shared.contains(it)).collect();
        let kin = |kind| self.met.iter().filter(|it| family(it) == family(kind)).count();
        let is_new = kinds.iter().all(|kind| !self.met.contains(kind) && kin(kind) < 2);
        self.met.extend(kinds.into_iter().filter(|_| is_new));
        is_new
    }
}

/// Encounters that differ only in how many of one kind there are.
pub(super) struct Line<'a> {
    core: Encounter<'a>,
    more: &'a CombatantDef,
    pub counts: RangeInclusive<u64>,
}

impl<'a> Line<'a> {
    pub fn at(&self, count: u64) -> Encounter<'a> {
        self.core.and(self.more, count)
    }

    /// Nearer the few, who are quicker to fight.
    pub fn middle(&self) -> u64 {
        (self.counts.start() * self.counts.end()).isqrt()
    }

    /// Keeps the counts that are worth about so much, if that can be told.
    pub fn keep_near(&mut self, experience: f64) {
        let Some((core, each)) = self.core.experience().zip(self.more.experience()) else { return };
        let [low, high] = [1.0 / DOUBT, DOUBT].map(|by| (experience * by - core) / f64::from(each));
        self.counts = (low.ceil() as u64).max(1)..=(high as u64).min(*self.counts.end());
    }
}

fn shuffled<T>(mut items: Vec<T>, chance: &mut Seeded) -> Vec<T> {
    for last in (1..items.len()).rev() {
        items.swap(last, chance.pick(last as u32 + 1) as usize);
    }
    items
}

/// The first of each list, then the second of each, and so on.
pub(super) fn in_turns<T>(lists: impl IntoIterator<Item = Vec<T>>) -> Vec<T> {
    let numbered = lists.into_iter().flat_map(|list| list.into_iter().enumerate());
    let mut numbered: Vec<_> = numbered.collect();
    numbered.sort_by_key(|it| it.0);
    numbered.into_iter().map(|it| it.1).collect()
}

impl<'a> Search<'a> {
    fn line(&self, core: &Encounter<'a>, more: &'a CombatantDef) -> Line<'a> {
        Line { core: core.clone(), more, counts: 1..=self.most }
    }

    /// Every creature gets one before any gets a second.
    pub(super) fn lines(&self, chance: &mut Seeded) -> Vec<Line<'a>> {
        let creatures = shuffled(self.creatures.into(), chance);
        if self.with.0.is_empty() {
            let leaders = creatures.iter().take(super::MOST_LEADERS);
            return in_turns(leaders.map(|it| self.led_by(it, &creatures, chance)));
        }
        let (core, leader) = (&self.with, self.with.0[0].0);
        let (kin, strangers): (Vec<_>, Vec<_>) =
            creatures.into_iter().partition(|it| self.company.go_together(leader, it));
        // One less, as a line adds one at least, and they may do as they are.
        let mut fewer = core.clone();
        fewer.0[0].1 = fewer.0[0].1.saturating_sub(1);
        let mut lines = vec![self.line(&fewer, leader)];
        for more in 0..3 {
            lines.extend(kin.iter().map(|it| self.line(&core.and(leader, more), it)));
        }
        lines.extend(strangers.into_iter().map(|it| self.line(core, it)));
        lines
    }

    /// By itself, or one or two of it with some that are weaker, though not by far.
    fn led_by(
        &self,
        leader: &'a CombatantDef,
        all: &[&'a CombatantDef],
        chance: &mut Seeded,
    ) -> Vec<Line<'a>> {
        let ratings = leader.rating() / WEAKEST_FOLLOWER..=leader.rating();
        let follows = |it: &&'a CombatantDef| {
            it.name != leader.name
                && ratings.contains(&it.rating())
                && self.company.go_together(leader, it)
        };
        let followers = shuffled(all.iter().copied().filter(follows).collect(), chance);
        let led = [1, 2].into_iter().flat_map(|count| {
            let core = Encounter(vec![(leader, count)]);
            followers.iter().take(FOLLOWERS).map(move |more| self.line(&core, more))
        });
        let mut lines: Vec<_> = led.collect();
        let at = lines.len().min(chance.pick(2) as usize);
        lines.insert(at, self.line(&Encounter::default(), leader));
        lines
    }
}

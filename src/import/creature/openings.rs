//! Attacks for a certain moment: after a charge, a hit or a kill, or on one who is held.

use super::Creature;
use super::features::Read;
use super::moves::{Move, Timing, and, formula};
use crate::battle::compiled::{Relation, TargetRule};
use crate::import::reading::deed::CHARGING;
use crate::import::stat_block::Section;
use crate::terms::Trigger;

impl Creature {
    fn follow_up(&self, attack: usize, name: &str) -> Option<Move> {
        let mut it = self.own[attack].first().filter(|it| it.action.to_hit.is_some())?.clone();
        it.action.name = format!("{} ({name})", it.action.name);
        Some(it)
    }

    /// On its first turn this attack may be worth more than its best.
    pub fn charge(&self, attack: usize, Read { title, reading, .. }: &Read) -> Option<Move> {
        let mut it = self.follow_up(attack, &title.name)?;
        let pounce =
            reading.pounces_with.and_then(|at| self.own[at].first()).map_or(0.0, |it| it.worth);
        it.worth +=
            pounce / 2.0 + reading.deed.doses().map(|dose| dose.roll.mean).sum::<f64>() / 2.0;
        and(&mut it.action.needs, CHARGING);
        it.action.name.clone_from(&title.name);
        Some(it)
    }

    pub fn pounce(&self, attack: usize, name: &str) -> Option<Move> {
        let mut it = self.follow_up(attack, name)?;
        it.action.needs = formula("has(\"Charging\") and target.has(\"Prone\")");
        it.make_free();
        Some(it)
    }

    pub fn after_a_hit(&self, attack: usize, name: &str) -> Option<Move> {
        let mut it = self.rampage(attack, name)?;
        (it.action.trigger, it.action.target) = (Some(Trigger::Hit), Some(TargetRule::Subject));
        Some(it)
    }

    /// One more attack when it fells someone.
    pub fn rampage(&self, attack: usize, name: &str) -> Option<Move> {
        let mut it = self.follow_up(attack, name)?;
        it.answer(Trigger::Fell, Relation::Enemy);
        (it.action.by, it.action.cooldown) = (Some(Relation::Itself), formula(0));
        and(&mut it.action.needs, "event.is(\"melee\")");
        Some(it)
    }

    /// An attack that is not the best of `moves` may be so at the moment that its own text names.
    pub fn openings(&self, moves: &[Move]) -> Vec<Move> {
        let usual = moves.iter().filter(|it| it.timing() == Timing::Main && it.is_unlimited());
        let best = usual.map(|it| it.worth).fold(0.0, f64::max);
        let opening = |(at, read): (usize, &Read)| {
            self.own[at].first().filter(|it| it.worth < best && it.action.to_hit.is_some())?;
            let (deed, moment) = read.reading.deed.at_its_moment()?;
            let mut it =
                self.bound(at, vec![self.made_of_its_deed(read, &deed, read.is_magic)]).pop()?;
            it.action.name = format!("{} ({moment})", it.action.name);
            let is_a_traits = self.features.iter().any(|it| it.reading.charges_with == Some(at));
            (it.worth > best && read.feature.section == Section::Actions && !is_a_traits)
                .then_some(it)
        };
        self.features.iter().enumerate().filter_map(opening).collect()
    }
}

//! Attacks for a particular situation: after a charge, a hit or a knockout, or on a grappled
//! target.

use super::Creature;
use super::candidate::{Move, Timing, and, formula};
use super::features::Read;
use crate::battle::compiled::{Relation, TargetRule};
use crate::import::parser::action::CHARGING;
use crate::import::stat_block::Section;
use crate::terms::Trigger;

impl Creature {
    fn follow_up(&self, attack: usize, name: &str) -> Option<Move> {
        let mut candidate =
            self.own[attack].first().filter(|own| own.action.to_hit.is_some())?.clone();
        candidate.action.name = format!("{} ({name})", candidate.action.name);
        Some(candidate)
    }

    /// With a charge, on the creature's first turn, this attack may outscore its usual best.
    pub fn charge(
        &self,
        attack: usize,
        Read { title, reading: parsed, .. }: &Read,
    ) -> Option<Move> {
        let mut candidate = self.follow_up(attack, &title.name)?;
        let pounce = parsed.pounces_with.and_then(|index| self.own[index].first());
        let extra_damage: f64 = parsed.deed.doses().map(|part| part.roll.mean).sum();
        candidate.worth += pounce.map_or(0.0, |pounce| pounce.worth) / 2.0 + extra_damage / 2.0;
        and(&mut candidate.action.needs, CHARGING);
        candidate.action.name.clone_from(&title.name);
        Some(candidate)
    }

    pub fn pounce(&self, attack: usize, name: &str) -> Option<Move> {
        let mut candidate = self.follow_up(attack, name)?;
        candidate.action.needs = formula("has(\"Charging\") and target.has(\"Prone\")");
        candidate.make_free();
        Some(candidate)
    }

    pub fn after_a_hit(&self, attack: usize, name: &str) -> Option<Move> {
        let mut candidate = self.rampage(attack, name)?;
        (candidate.action.trigger, candidate.action.target) =
            (Some(Trigger::Hit), Some(TargetRule::Subject));
        Some(candidate)
    }

    /// An extra attack when the creature knocks someone out.
    pub fn rampage(&self, attack: usize, name: &str) -> Option<Move> {
        let mut candidate = self.follow_up(attack, name)?;
        candidate.answer(Trigger::Fell, Relation::Enemy);
        (candidate.action.by, candidate.action.cooldown) = (Some(Relation::Itself), formula(0));
        and(&mut candidate.action.needs, "event.is(\"melee\")");
        Some(candidate)
    }

    /// Variants of weaker attacks that become the best choice in a situation that their text names.
    pub fn openings(&self, candidates: &[Move]) -> Vec<Move> {
        let usual = candidates
            .iter()
            .filter(|other| other.timing() == Timing::Main && other.is_unlimited());
        let best = usual.map(|other| other.worth).fold(0.0, f64::max);
        let opening = |(index, source): (usize, &Read)| {
            self.own[index]
                .first()
                .filter(|own| own.worth < best && own.action.to_hit.is_some())?;
            let (action, situation) = source.reading.deed.at_its_moment()?;
            let mut candidate = self
                .bound(index, vec![self.made_of_its_deed(source, &action, source.is_magic)])
                .pop()?;
            candidate.action.name = format!("{} ({situation})", candidate.action.name);
            let has_charge_trait =
                self.features.iter().any(|other| other.reading.charges_with == Some(index));
            (candidate.worth > best
                && source.feature.section == Section::Actions
                && !has_charge_trait)
                .then_some(candidate)
        };
        self.features.iter().enumerate().filter_map(opening).collect()
    }
}

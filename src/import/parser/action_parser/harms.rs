//! The clauses that harm a target: damage, conditions and drains.

use super::{ActionParser, MAX_DEBUFFS, Sentence, Subject};
use crate::battle::compiled::Until;
use crate::dnd5e::abilities::save_stat;
use crate::effects::{Break, EffectType};
use crate::import::grammar::Match;
use crate::import::grammar::words::Roll;
use crate::import::parser::action::*;
use crate::import::parser::clauses::{Clause, Kind, Misplaced, ensure};
use crate::scenario::model::{Amount, Effect, OneOrMany};

const MAX_DAMAGE_PARTS: usize = 8;
/// What it is worth to take all the health of a hero.
const ASSUMED_HEALTH: f64 = 20.0;
/// The library's condition that a curse's effects come and go with.
const CURSE: &str = "Accursed";
/// The library's formula for when an attack is given up for a grapple.
const WANTS_A_GRAPPLE: &str = "wants_a_grapple";
/// What ends a condition, whatever the text says.
const BREAKS: [(&str, Break); 5] = [
    ("Grappled", Break::SourceIncapacitated),
    ("Swallowed", Break::SourceFalls),
    ("Attached", Break::SourceFalls),
    ("Mocked", Break::Attacking),
    ("Guided", Break::Attacked),
];

impl ActionParser {
    pub(super) fn add_harm(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let matched = &clause.matched;
        let harms_itself = self.sentence.subject == Subject::Itself && clause.kind != Kind::Drains;
        ensure(self.has_target && !harms_itself && !self.sentence.is_about_success)?;
        self.is_past_targeting = true;
        if self.action.steps.is_empty()
            || self.is_rider && self.sentence.step.is_none() && self.action.steps[0].save.is_some()
        {
            self.add_step(None)?;
        }
        let kind = matched.stem("type");
        match clause.kind {
            Kind::Damage if clause.argument == "all" => {
                let roll =
                    Roll { formula: "target.health + target.shield".into(), mean: ASSUMED_HEALTH };
                self.add_damage(DamagePart { roll, kind: None })?
            }
            Kind::Damage => self.add_damage(DamagePart::parse(matched).ok_or(Misplaced)?)?,
            Kind::OtherDamage => self.add_other_damage(clause)?,
            Kind::CriticalDice => {
                let dice =
                    |part: &DamagePart| DamagePart { roll: part.roll.dice_only(), ..part.clone() };
                let damage = self.action.steps[0].damage.iter().map(dice).collect();
                self.action.add_step(Step {
                    guards: vec![CRITICAL.into()],
                    damage,
                    ..Step::default()
                });
            }
            Kind::GrapplesInstead => {
                for DamagePart { roll, .. } in &mut self.action.steps[0].damage {
                    roll.formula = format!("if({WANTS_A_GRAPPLE}, 0, {})", roll.formula);
                }
                self.sentence.guards.push(WANTS_A_GRAPPLE.into());
                self.add_condition("Grappled")?
            }
            Kind::Ongoing => self.add_ongoing_damage(clause)?,
            Kind::Condition if clause.argument.is_empty() => {
                for name in matched.capitalized_stems("condition") {
                    self.add_condition(&name)?;
                }
            }
            Kind::Condition => self.add_condition(clause.argument)?,
            Kind::LastingCondition => {
                if matched.contains("cursed") && clause.argument != CURSE {
                    let curse = self.action.debuffs.iter().position(|debuff| debuff.is(CURSE));
                    self.sentence.parent = Some(curse.ok_or(Misplaced)?);
                }
                self.add_debuff(Debuff::new(named(clause.argument), Duration::Stated))?
            }
            Kind::Debuff => self.add_custom_debuff(clause)?,
            Kind::Kills => {
                ensure(self.sentence.step.is_some())?;
                self.add_debuff(Debuff::new(Effect::new(EffectType::Kill), Duration::Inherent))?
            }
            Kind::DrainsMaxHealth => self.add_max_health_drain(kind)?,
            Kind::Drains => {
                self.action.drains = Some(kind.map(String::from).or(self.drained_type()))
            }
            _ => return Err(Misplaced),
        }
        self.sentence.are_guards_used = true;
        Ok(())
    }

    /// The clause's argument may name a condition that the damage comes and goes with.
    fn add_ongoing_damage(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let mut effect = Effect::new(EffectType::Poison);
        match clause.argument {
            "" => {}
            // It needs no save, and only a target that has no wound yet rolls one.
            "deepens" => {
                let wounded = "target.has(\"Open Wound\")";
                self.action.steps[self.last_save.ok_or(Misplaced)?]
                    .guards
                    .push(format!("not {wounded}"));
                self.sentence.guards.push(wounded.into());
                self.add_step(None)?;
                (effect.name, effect.limit) = (Some("Deep Wound".into()), Some((&1_000).into()));
            }
            condition => {
                self.sentence.parent = Some(self.action.debuffs.len());
                self.add_debuff(Debuff::new(named(condition), Duration::Stated))?
            }
        }
        let mut parts: Vec<_> = clause.matched.all("damage_part").collect();
        if parts.is_empty() {
            parts.push(clause.matched.clone());
        }
        for part in parts {
            let DamagePart { roll, kind } = DamagePart::parse(&part).ok_or(Misplaced)?;
            let (amount, damage_type) =
                (Some(Amount(roll.formula)), OneOrMany::List(Vec::from_iter(kind)));
            let effect = Effect { amount, damage_type, ..effect.clone() };
            self.add_debuff(Debuff { effect, mean: roll.mean, ..Debuff::default() })?;
        }
        Ok(())
    }

    /// Handles "or 9 (2d6 + 2) damage if…", which replaces the damage before it.
    fn add_other_damage(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let other = DamagePart::parse(&clause.matched).ok_or(Misplaced)?;
        let [DamagePart { roll, .. }] = &mut self.action.steps[0].damage[..] else {
            return Err(Misplaced);
        };
        ensure(!roll.formula.starts_with("if"))?;
        let guard = clause.argument;
        if guard.contains("event.") {
            // Only a rider can read the hit, so it adds the dice that the other damage has more.
            let roll = other.roll.minus(roll).ok_or(Misplaced)?;
            let damage = vec![DamagePart { roll, ..other }];
            self.action.add_step(Step { guards: vec![guard.into()], damage, ..Step::default() });
        } else {
            roll.formula = format!("if({guard}, {}, {})", other.roll.formula, roll.formula);
        }
        Ok(())
    }

    /// Adds a debuff that is not one of the library's conditions.
    fn add_custom_debuff(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let matched = &clause.matched;
        let disadvantage_on = |stats: Vec<String>| Effect {
            stat: OneOrMany::List(stats),
            ..Effect::new(EffectType::Disadvantage)
        };
        let mut debuff = Debuff::default();
        debuff.effect = match clause.argument {
            "saves" => disadvantage_on(matched.stems("ability").map(save_stat).collect()),
            "vulnerable" => Effect {
                damage_type: OneOrMany::List(matched.stems("type").map(String::from).collect()),
                ..Effect::new(EffectType::Vulnerable)
            },
            "armor" => armor_modifier(matched),
            roll @ ("to_hit" | "damage") => {
                // It ends together with a debuff that the same sentence has just named.
                let earlier = self.action.debuffs.len().checked_sub(1);
                debuff.parent = earlier.filter(|index| *index >= self.sentence.first_debuff);
                let dice = matched.roll("dice").filter(|roll| *roll == roll.dice_only());
                let dice = Some(format!("-{}", dice.ok_or(Misplaced)?.formula));
                Effect { dice, ..stat_modifier(roll, None) }
            }
            // A target with no such stat is spared, or it would die at once.
            drain @ ("strength" | "strength_kills") => {
                self.sentence.guards.push("target.str > 0".into());
                debuff.duration = Duration::Inherent;
                match matched.roll("dice").filter(|_| drain == "strength") {
                    Some(roll) => {
                        stat_modifier("str", Some(Amount(format!("-({})", roll.formula))))
                    }
                    None => Effect {
                        only_while: Some(Amount("str <= 0".into())),
                        ..Effect::new(EffectType::Kill)
                    },
                }
            }
            // The target has disadvantage on the repeated save.
            _ => {
                let has_repeated_save = |debuff: &Debuff| debuff.effect.save_ends.is_some();
                let index =
                    self.action.debuffs.iter().rposition(has_repeated_save).ok_or(Misplaced)?;
                let Debuff { effect, step, .. } = &self.action.debuffs[index];
                let only_while =
                    effect.condition.as_ref().map(|name| Amount(format!("event.is(\"{name}\")")));
                (debuff.parent, self.sentence.step) = (Some(index), Some(*step));
                Effect { only_while, ..disadvantage_on(vec!["saves".into()]) }
            }
        };
        self.add_debuff(debuff)
    }

    /// The damage type that "that amount" means, after a drain of only part of the damage.
    fn drained_type(&self) -> Option<String> {
        let is_partial = |debuff: &&Debuff| debuff.drains_max_health() && debuff.mean < 100.0;
        let debuffs = &self.action.debuffs;
        debuffs.iter().find(is_partial).and(self.action.damage_parts().last()?.kind.clone())
    }

    fn add_max_health_drain(&mut self, kind: Option<&str>) -> Result<(), Misplaced> {
        ensure(self.action.damage_parts().next().is_some())?;
        let share = self.action.share_of(kind);
        let amount = match share {
            100 => "-event.amount".into(),
            _ => format!("-(event.amount * {share} // 100)"),
        };
        // The library's rules keep an effect of this name until a long rest. A limit makes it add up.
        let effect = Effect {
            name: Some("Drained".into()),
            limit: Some(Amount::from(&1000)),
            ..stat_modifier("max_health", Some(Amount(amount)))
        };
        self.add_debuff(Debuff { mean: share.into(), ..Debuff::new(effect, Duration::Inherent) })
    }

    fn add_damage(&mut self, part: DamagePart) -> Result<(), Misplaced> {
        let Sentence { failed_by, parent, .. } = self.sentence;
        ensure(failed_by.is_none() && parent.is_none() && !self.is_repeated)?;
        ensure(self.action.damage_parts().count() < MAX_DAMAGE_PARTS)?;
        let step = if self.sentence.guards.is_empty() {
            self.sentence.step.unwrap_or(0)
        } else {
            ensure(self.has_riders() && self.sentence.step.is_none())?;
            self.add_step(None)?
        };
        self.action.steps[step].damage.push(part);
        self.sentence.last_damage = Some(step);
        Ok(())
    }

    fn add_condition(&mut self, name: &str) -> Result<(), Misplaced> {
        let name = if name == "Engulfed" { "Swallowed" } else { name };
        let mut debuff = Debuff::new(named(name), Duration::Inherent);
        match name {
            "Prone" => debuff.effect.until = Some(Until::BearerTurnStart),
            "Grappled" | "Swallowed" => {}
            _ => debuff.duration = Duration::Unstated,
        }
        let ends = BREAKS.iter().find(|(condition, _)| *condition == name);
        debuff.effect.breaks_on = ends.map(|(_, it)| OneOrMany::one(*it)).unwrap_or_default();
        // In "is grappled and restrained", Restrained ends together with Grappled.
        if name == "Restrained" {
            let mut in_sentence = self.sentence.first_debuff..self.action.debuffs.len();
            debuff.parent = in_sentence.find(|index| self.action.debuffs[*index].is("Grappled"));
        }
        self.add_debuff(debuff)
    }

    fn add_debuff(&mut self, mut debuff: Debuff) -> Result<(), Misplaced> {
        ensure(self.action.debuffs.len() < MAX_DEBUFFS)?;
        if self.sentence.until.is_some() && debuff.duration == Duration::Unstated {
            (debuff.effect.until, debuff.duration) = (self.sentence.until, Duration::Stated);
        }
        let Sentence { step, failed_by, ref guards, .. } = self.sentence;
        let stage = match failed_by {
            Some(margin) => Stage::FailedBy(margin),
            None if self.is_repeated => Stage::Second,
            None => Stage::First,
        };
        let (step, guards) = (step.unwrap_or(0), guards.clone());
        self.action.debuffs.push(Debuff { step, stage, guards, ..debuff });
        self.sentence.last_damage = None;
        Ok(())
    }
}

fn stat_modifier(stat: &str, amount: Option<Amount>) -> Effect {
    Effect { stat: OneOrMany::one(stat.into()), amount, ..Effect::new(EffectType::Modify) }
}

pub(super) fn armor_modifier(matched: &Match) -> Effect {
    stat_modifier(
        "armor",
        matched.number("bonus").or(matched.number("n")).as_ref().map(Amount::from),
    )
}

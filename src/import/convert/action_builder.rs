//! Builds a scenario action from a parsed action, and scores it for tactics.

use super::candidate::{Move, all_of, formula, list, tags};
use crate::battle::compiled::{Relation, Success, TargetRule, Until};
use crate::dnd5e::areas::Area;
use crate::effects::{Break, EffectType};
use crate::import::parser::action::*;
use crate::scenario::model::{Action, Damage, Effect, Part, Rider, Save};
use crate::scenario::shapes::{AmountOr, Several};
use crate::terms::Trigger;

/// Scores assume that heroes have this armor, and fail half of their saves.
const USUAL_ARMOR: i32 = 16;
const WITHERING: &str = "withering";
/// Followed by `< n`: the actor already grapples the target, or grapples fewer than n enemies.
const IS_UNHELD: &str =
    "target.has(\"Grappled\", self) or total(enemies, target.has(\"Grappled\", self))";

pub struct Maker<'a> {
    pub name: &'a str,
    pub deed: &'a Deed,
    pub tags: Vec<String>,
    /// How much damage it is worth to take one turn away from a hero.
    pub turn: f64,
}

fn damage(parts: &[Dose]) -> (Damage, Option<String>) {
    let amount = |part: &Dose| (&part.roll.formula).into();
    let table = |part: &Dose| {
        AmountOr::Table(Part { amount: amount(part), damage_type: part.kind.clone() })
    };
    match parts {
        [only] => (Several::one(AmountOr::Amount(amount(only))), only.kind.clone()),
        _ => (list(parts.iter().map(table)), None),
    }
}

/// Whether the guards need a rare situation, and not just a certain kind of target.
fn is_seldom(guards: &[String]) -> bool {
    let situations = ["Charging", "Grappled", "Prone", "health"];
    guards.iter().any(|guard| situations.iter().any(|situation| guard.contains(situation)))
}

fn cleanse(names: impl IntoIterator<Item = String>) -> Effect {
    Effect { ends: list(names), ..Effect::of(EffectType::Cleanse) }
}

fn condition(name: &str) -> Effect {
    name.to_owned().into()
}

impl Throw {
    fn save(&self, on_success: Option<Effect>) -> Save {
        let success = Some(if self.is_for_half { Success::Half } else { Success::None });
        Save {
            stat: self.stat.clone(),
            dc: (&self.dc).into(),
            success,
            advantage: None,
            on_success: list(on_success),
        }
    }
}

impl Maker<'_> {
    /// The debuffs of one step and stage.
    fn marks(&self, step: usize, stage: Stage) -> impl Iterator<Item = &Mark> + Clone {
        let debuffs = &self.deed.marks;
        // Two conditions would each get a repeated save, so only the one that takes turns away is
        // kept.
        let is_superseded = |index: usize| {
            let is_worse = |other: &Mark| {
                other.carrier == Some(index)
                    && other.stage == debuffs[index].stage
                    && other.takes_turns_away()
            };
            debuffs[index].effect.save_ends.is_some() && debuffs.iter().any(is_worse)
        };
        let current = debuffs.iter().enumerate().filter(move |(index, debuff)| {
            (debuff.step, debuff.stage) == (step, stage) && !is_superseded(*index)
        });
        current.map(|(_, debuff)| debuff)
    }

    fn guards(&self, debuff: &Mark) -> Vec<String> {
        let mut guards = debuff.guards.clone();
        let parent = debuff.carrier.map(|index| &self.deed.marks[index]);
        let is_grapple =
            debuff.is("Grappled") || parent.is_some_and(|parent| parent.is("Grappled"));
        if let Some(max) = self.deed.holds.filter(|_| is_grapple) {
            guards.push(format!("({IS_UNHELD} < {max})"));
        }
        // A target that is immune to the parent condition is also spared what comes with it.
        let removable = parent.filter(|parent| parent.lasts != Lasts::Fixed);
        let needed = removable.and_then(|parent| parent.effect.condition.as_deref());
        let needed = needed.into_iter().chain(debuff.is("Asleep").then_some("Unconscious"));
        guards.extend(needed.map(|name| format!("target.takes(\"{name}\") > 0")));
        guards
    }

    /// An effect that is not a condition takes its parent's name, so that one save ends both.
    fn effects(&self, debuff: &Mark, guards: &[String]) -> Vec<Effect> {
        let mut effect = debuff.effect.clone();
        if effect.kind.is_some() && debuff.lasts != Lasts::Fixed
            || effect.kind == Some(EffectType::Poison)
        {
            let parent =
                debuff.carrier.and_then(|index| self.deed.marks[index].effect.condition.clone());
            effect.name = Some(parent.unwrap_or(self.name.into()));
        }
        let chance = all_of(guards).and_then(|guard| formula(format!("if({}, 100, 0)", guard.0)));
        let release =
            debuff.is("Swallowed").then(|| cleanse(["Grappled".into(), "Restrained".into()]));
        let effects = release.into_iter().chain([effect]);
        effects.map(|effect| Effect { chance: chance.clone(), ..effect }).collect()
    }

    fn landed(&self, step: usize, stage: Stage) -> Vec<Effect> {
        let mut effects: Vec<_> = self
            .marks(step, stage)
            .flat_map(|debuff| self.effects(debuff, &self.guards(debuff)))
            .collect();
        if stage == Stage::First && self.marks(step, Stage::Second).next().is_some() {
            effects.push(Effect {
                breaks_on: Several::one(Break::SourceFalls),
                ..condition("Succumbing")
            });
        }
        effects
    }

    fn riders(&self) -> Vec<Rider> {
        let mut riders = Vec::new();
        for (index, step) in self.deed.steps.iter().enumerate() {
            let (damage, damage_type) = damage(if index == 0 { &[] } else { &step.damage });
            let (when, once) = (all_of(&step.guards), step.is_once_a_turn.then_some(true));
            let name = step.name.clone();
            let mut rider = Rider { name, damage, damage_type, when, once, ..Rider::default() };
            if let Some(save) = &step.save {
                (rider.save, rider.effect) =
                    (Some(save.save(None)), list(self.landed(index, Stage::First)));
            }
            riders.extend((!rider.damage.is_empty() || !rider.effect.is_empty()).then_some(rider));
            let debuffs: Vec<_> =
                self.marks(index, Stage::First).filter(|_| step.save.is_none()).collect();
            for alike in debuffs.chunk_by(|a, b| self.guards(a) == self.guards(b)) {
                riders.push(Rider {
                    when: all_of(&[&step.guards[..], &self.guards(alike[0])].concat()),
                    effect: list(alike.iter().flat_map(|debuff| self.effects(debuff, &[]))),
                    ..Rider::default()
                });
            }
        }
        riders
    }

    /// The triggered actions for a save that is failed by a wide margin, or failed again a turn
    /// later.
    fn sequels(&self) -> Vec<Action> {
        let mut follow_ups = Vec::new();
        for (index, step) in self.deed.steps.iter().enumerate() {
            let Some(save) = &step.save else { continue };
            let first = || {
                self.marks(index, Stage::First).filter_map(|debuff| debuff.effect.condition.clone())
            };
            let base = Action {
                of: Some(Relation::Enemy),
                passive: Some(true),
                target: Some(TargetRule::Subject),
                ..Action::default()
            };
            let worse = self.landed(index, Stage::Second);
            let end_first_stage = cleanse(first().chain(["Succumbing".into()]));
            follow_ups.extend((!worse.is_empty()).then(|| Action {
                name: format!("{} (again)", self.name),
                trigger: Some(Trigger::TurnEnd),
                needs: formula("target.has(\"Succumbing\", self)"),
                save: Some(save.save(Some(end_first_stage.clone()))),
                effect: list([end_first_stage.clone()].into_iter().chain(worse)),
                ..base.clone()
            }));
            let wide_failure =
                self.deed.marks.iter().filter(|debuff| debuff.step == index).find_map(|debuff| {
                    match debuff.stage {
                        Stage::Badly(margin) => Some((margin, first().next()?)),
                        _ => None,
                    }
                });
            follow_ups.extend(wide_failure.map(|(margin, first)| Action {
                name: format!("{} (worse)", self.name),
                trigger: Some(Trigger::FailingSave),
                by: Some(Relation::Itself),
                needs: formula(format!(
                    "event.is(\"{}\") and event.is(\"{first}\") and event.margin <= -{margin} and not target.has(\"{first}\")",
                    save.stat
                )),
                effect: list(self.landed(index, Stage::Badly(margin))),
                ..base
            }));
        }
        follow_ups
    }

    /// Kills a target whose maximum health the hit would drain to 0. It triggers before the damage,
    /// because being knocked out ends every earlier drain.
    fn fatal_withering(&self) -> Option<Action> {
        let parsed = self.deed;
        let drain =
            parsed.marks.iter().find(|debuff| debuff.withers() && parsed.withers_to_death)?;
        Some(Action {
            name: format!("{} (fatal)", self.name),
            trigger: Some(Trigger::TakingDamage),
            of: Some(Relation::Enemy),
            by: Some(Relation::Itself),
            passive: Some(true),
            target: Some(TargetRule::Subject),
            needs: formula(format!(
                "event.is(\"{WITHERING}\") and event.amount * {} / 100 >= target.max_health",
                drain.mean
            )),
            save: parsed.steps[drain.step].save.as_ref().map(|save| save.save(None)),
            effect: list([Effect::of(EffectType::Kill)]),
            ..Action::default()
        })
    }

    fn worth_of(&self, debuff: &Mark) -> f64 {
        let effect = &debuff.effect;
        let turns = match (effect.until, &effect.save_ends) {
            _ if is_seldom(&debuff.guards) => 0.0,
            (Some(Until::BearerTurnStart), _) => 0.5,
            (Some(_), _) => 1.0,
            _ if effect.breaks_on.contains(&Break::Damaged) => 1.5,
            (_, Some(_)) => 2.0,
            _ => 3.0,
        };
        let share = match effect.condition.as_deref() {
            None if effect.kind == Some(EffectType::Poison) => return debuff.mean * turns,
            None if effect.kind == Some(EffectType::Kill) => 1.5,
            None | Some("Deafened" | "Grappled") => 0.03,
            Some("Off Guard") => 0.05,
            Some("Swallowed") => 0.3,
            Some(_) if debuff.takes_turns_away() => 1.0,
            Some(_) => 0.2,
        };
        share * turns * self.turn * if debuff.stage == Stage::First { 1.0 } else { 0.4 }
    }

    fn worth(&self) -> f64 {
        let step_score = |(index, step): (usize, &Step)| {
            let damage: f64 = step.damage.iter().map(|part| part.roll.mean).sum();
            let debuffs = self.deed.marks.iter().filter(|debuff| debuff.step == index);
            let debuffs: f64 = debuffs.map(|debuff| self.worth_of(debuff)).sum();
            match &step.save {
                _ if is_seldom(&step.guards) => 0.0,
                Some(save) => debuffs / 2.0 + damage * if save.is_for_half { 0.75 } else { 0.5 },
                None => debuffs + damage,
            }
        };
        let per_target: f64 = self.deed.steps.iter().enumerate().map(step_score).sum();
        let caught = match self.deed.crowd {
            Crowd::UpTo(max) => max.min(4),
            Crowd::Each => (self.area() as i32 + 2).min(4),
            _ => 1,
        };
        let hit_chance =
            |attack: Attack| f64::from((21 + attack.bonus - USUAL_ARMOR).clamp(8, 19)) / 20.0;
        per_target * f64::from(caught) * self.deed.attack.map_or(1.0, hit_chance)
    }

    fn area(&self) -> Area {
        self.deed.area.unwrap_or(Area::Small)
    }

    /// The tactics for the action. One that only applies a condition skips targets that already
    /// have it or are immune.
    fn when(&self) -> Vec<String> {
        let parsed = self.deed;
        let main_debuff = self
            .marks(0, Stage::First)
            .max_by(|a, b| self.worth_of(a).total_cmp(&self.worth_of(b)));
        let mut when = Vec::new();
        if let Some(debuff) = main_debuff.filter(|_| parsed.doses().next().is_none())
            && let Some(name) = &debuff.effect.condition
        {
            when.push(format!("not target.has(\"{name}\") and target.takes(\"{name}\") > 0"));
            let is_mass_disable = parsed.crowd == Crowd::Each && debuff.takes_turns_away();
            when.extend(is_mass_disable.then(|| "most_are_a_threat".into()));
        } else if parsed.keeps_to_the_held {
            when.push("is_its_prey".into());
        }
        when
    }

    /// Builds an action that heals or buffs.
    fn help(&self) -> Move {
        let parsed = self.deed;
        let named =
            |buff: &Effect| Effect { name: buff.kind.map(|_| self.name.into()), ..buff.clone() };
        let action = Action {
            name: self.name.into(),
            heal: parsed.heal.as_ref().and_then(|heal| formula(&heal.formula)),
            effect: list(parsed.gains.iter().map(named)),
            target: Some(match parsed.helps {
                Helps::Itself => TargetRule::Itself,
                Helps::Anyone if parsed.heal.is_some() => TargetRule::Wounded,
                Helps::Anyone => TargetRule::Ally,
                Helps::Another => TargetRule::OtherAlly,
            }),
            when: match parsed.gains.first().map(named) {
                Some(buff) if parsed.heal.is_none() => formula(format!(
                    "not target.has({:?})",
                    buff.condition.or(buff.name).unwrap_or_default().replace(['"', '\\'], "")
                )),
                _ => formula("target.health * 2 < target.max_health"),
            },
            ..Action::default()
        };
        Move::of(action, parsed.heal.as_ref().map_or(self.turn / 10.0, |heal| heal.mean * 2.0))
    }

    pub fn make(&self) -> Move {
        let parsed = self.deed;
        let Some(first) = parsed.steps.first().filter(|_| parsed.harms()) else {
            return self.help();
        };
        let (damage, damage_type) = damage(&first.damage);
        let mut needs = parsed.needs.clone();
        needs.extend(parsed.inures.map(|_| "not target.has(\"Inured\", self)".into()));
        let fatal = self.fatal_withering();
        let drain_tag = fatal.iter().map(|_| WITHERING.to_owned());
        let mut action = Action {
            name: self.name.into(),
            tags: tags(&Vec::from_iter(self.tags.iter().cloned().chain(drain_tag))),
            damage,
            damage_type,
            targets: match parsed.crowd {
                Crowd::UpTo(max) => formula(max),
                Crowd::Each => formula(self.area().formula()),
                _ => None,
            },
            needs: all_of(&needs),
            when: all_of(&self.when()),
            drain: parsed
                .drains
                .as_ref()
                .and_then(|kind| formula(parsed.share_of(kind.as_deref()))),
            ..Action::default()
        };
        match parsed.attack {
            Some(attack) => {
                (action.to_hit, action.on_hit) = (formula(attack.bonus), list(self.riders()))
            }
            None => {
                let immunity = |when| (parsed.inures >= Some(when)).then(|| condition("Inured"));
                action.save =
                    first.save.as_ref().map(|save| save.save(immunity(Inures::OnSuccess)));
                action.effect = list(
                    self.landed(0, Stage::First).into_iter().chain(immunity(Inures::EitherWay)),
                );
                action.attack =
                    (action.save.is_none() && !action.damage.is_empty()).then_some(false);
            }
        }
        let follow_ups = self.sequels().into_iter().chain(fatal).collect();
        Move { sequels: follow_ups, ..Move::of(action, self.worth()) }
    }
}

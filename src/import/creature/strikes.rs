//! A deed in the keys of a scenario, and what tactics expect of it.

use super::moves::{Move, all_of, formula, list, tags};
use crate::battle::compiled::{Relation, Success, TargetRule, Until};
use crate::effects::{Break, EffectType};
use crate::import::reading::deed::*;
use crate::scenario::model::{Action, Damage, Effect, Part, Rider, Save};
use crate::scenario::shapes::{AmountOr, Several};
use crate::terms::Trigger;

/// Tactics take it that heroes have this armor, and fail half of their saves.
const USUAL_ARMOR: i32 = 16;
const WITHERING: &str = "withering";
const IS_UNHELD: &str =
    "target.has(\"Grappled\", self) or total(enemies, target.has(\"Grappled\", self))";

/// A deed, with what it takes from its creature.
pub struct Maker<'a> {
    pub name: &'a str,
    pub deed: &'a Deed,
    pub tags: Vec<String>,
    /// The damage that one turn of a hero's is worth.
    pub turn: f64,
}

pub fn damage(doses: &[Dose]) -> (Damage, Option<String>) {
    let amount = |dose: &Dose| (&dose.roll.formula).into();
    let part = |dose: &Dose| {
        AmountOr::Table(Part { amount: amount(dose), damage_type: dose.kind.clone() })
    };
    match doses {
        [only] => (Several::one(AmountOr::Amount(amount(only))), only.kind.clone()),
        _ => (list(doses.iter().map(part)), None),
    }
}

/// It needs an opening, unlike a guard that only asks what kind of creature the target is.
fn is_seldom(guards: &[String]) -> bool {
    let openings = ["Charging", "Grappled", "Prone", "health"];
    guards.iter().any(|guard| openings.iter().any(|opening| guard.contains(opening)))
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
    fn marks(&self, step: usize, stage: Stage) -> impl Iterator<Item = &Mark> + Clone {
        let marks = &self.deed.marks;
        // Two conditions would each have a repeated save, so the one that matters stands for both.
        let is_outdone = |at: usize| {
            let is_worse = |other: &Mark| {
                other.carrier == Some(at)
                    && other.stage == marks[at].stage
                    && other.takes_turns_away()
            };
            marks[at].effect.save_ends.is_some() && marks.iter().any(is_worse)
        };
        let is_it = move |it: &(usize, &Mark)| {
            (it.1.step, it.1.stage) == (step, stage) && !is_outdone(it.0)
        };
        marks.iter().enumerate().filter(is_it).map(|it| it.1)
    }

    fn guards(&self, mark: &Mark) -> Vec<String> {
        let (mut guards, carrier) =
            (mark.guards.clone(), mark.carrier.map(|at| &self.deed.marks[at]));
        let is_a_hold = mark.is("Grappled") || carrier.is_some_and(|it| it.is("Grappled"));
        guards.extend(
            self.deed.holds.filter(|_| is_a_hold).map(|most| format!("({IS_UNHELD} < {most})")),
        );
        let needed = carrier
            .filter(|it| it.lasts != Lasts::Fixed)
            .and_then(|it| it.effect.condition.as_deref());
        let needed = needed.into_iter().chain(mark.is("Asleep").then_some("Unconscious"));
        guards.extend(needed.map(|name| format!("target.takes(\"{name}\") > 0")));
        guards
    }

    /// What is no condition has the name of what it comes with, so that one save ends both.
    fn effects(&self, mark: &Mark, guards: &[String]) -> Vec<Effect> {
        let mut effect = mark.effect.clone();
        if effect.kind.is_some() && mark.lasts != Lasts::Fixed
            || effect.kind == Some(EffectType::Poison)
        {
            let carrier = mark.carrier.and_then(|at| self.deed.marks[at].effect.condition.clone());
            effect.name = Some(carrier.unwrap_or(self.name.into()));
        }
        let chance = all_of(guards).and_then(|guard| formula(format!("if({}, 100, 0)", guard.0)));
        let let_go =
            mark.is("Swallowed").then(|| cleanse(["Grappled".into(), "Restrained".into()]));
        let_go
            .into_iter()
            .chain([effect])
            .map(|it| Effect { chance: chance.clone(), ..it })
            .collect()
    }

    fn landed(&self, step: usize, stage: Stage) -> Vec<Effect> {
        let mut effects: Vec<_> =
            self.marks(step, stage).flat_map(|it| self.effects(it, &self.guards(it))).collect();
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
        for (at, step) in self.deed.steps.iter().enumerate() {
            let (damage, damage_type) = damage(if at == 0 { &[] } else { &step.damage });
            let (when, once) = (all_of(&step.guards), step.is_once_a_turn.then_some(true));
            let name = step.name.clone();
            let mut rider = Rider { name, damage, damage_type, when, once, ..Rider::default() };
            if let Some(throw) = &step.save {
                (rider.save, rider.effect) =
                    (Some(throw.save(None)), list(self.landed(at, Stage::First)));
            }
            riders.extend((!rider.damage.is_empty() || !rider.effect.is_empty()).then_some(rider));
            let marks: Vec<_> =
                self.marks(at, Stage::First).filter(|_| step.save.is_none()).collect();
            for alike in marks.chunk_by(|one, other| self.guards(one) == self.guards(other)) {
                riders.push(Rider {
                    when: all_of(&[&step.guards[..], &self.guards(alike[0])].concat()),
                    effect: list(alike.iter().flat_map(|mark| self.effects(mark, &[]))),
                    ..Rider::default()
                });
            }
        }
        riders
    }

    /// What comes of a save that is failed badly, or failed again a turn later.
    fn sequels(&self) -> Vec<Action> {
        let mut sequels = Vec::new();
        for (at, throw) in
            self.deed.steps.iter().enumerate().filter_map(|(at, it)| Some((at, it.save.as_ref()?)))
        {
            let first =
                || self.marks(at, Stage::First).filter_map(|it| it.effect.condition.clone());
            let sequel = Action {
                of: Some(Relation::Enemy),
                passive: Some(true),
                target: Some(TargetRule::Subject),
                ..Action::default()
            };
            let worse = self.landed(at, Stage::Second);
            let over = cleanse(first().chain(["Succumbing".into()]));
            sequels.extend((!worse.is_empty()).then(|| Action {
                name: format!("{} (again)", self.name),
                trigger: Some(Trigger::TurnEnd),
                needs: formula("target.has(\"Succumbing\", self)"),
                save: Some(throw.save(Some(over.clone()))),
                effect: list([over.clone()].into_iter().chain(worse)),
                ..sequel.clone()
            }));
            let badly =
                self.deed.marks.iter().filter(|it| it.step == at).find_map(|it| match it.stage {
                    Stage::Badly(by) => Some((by, first().next()?)),
                    _ => None,
                });
            sequels.extend(badly.map(|(by, first)| Action {
                name: format!("{} (worse)", self.name),
                trigger: Some(Trigger::FailingSave),
                by: Some(Relation::Itself),
                needs: formula(format!(
                    "event.is(\"{}\") and event.is(\"{first}\") and event.margin <= -{by} and not target.has(\"{first}\")",
                    throw.stat
                )),
                effect: list(self.landed(at, Stage::Badly(by))),
                ..sequel
            }));
        }
        sequels
    }

    /// It comes before the damage, because a fall ends every earlier drain.
    fn fatal_withering(&self) -> Option<Action> {
        let deed = self.deed;
        let drain = deed.marks.iter().find(|mark| mark.withers() && deed.withers_to_death)?;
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
            save: deed.steps[drain.step].save.as_ref().map(|throw| throw.save(None)),
            effect: list([Effect::of(EffectType::Kill)]),
            ..Action::default()
        })
    }

    fn worth_of(&self, mark: &Mark) -> f64 {
        let effect = &mark.effect;
        let turns = match (effect.until, &effect.save_ends) {
            _ if is_seldom(&mark.guards) => 0.0,
            (Some(Until::BearerTurnStart), _) => 0.5,
            (Some(_), _) => 1.0,
            _ if effect.breaks_on.contains(&Break::Damaged) => 1.5,
            (_, Some(_)) => 2.0,
            _ => 3.0,
        };
        let share = match effect.condition.as_deref() {
            None if effect.kind == Some(EffectType::Poison) => return mark.mean * turns,
            None if effect.kind == Some(EffectType::Kill) => 1.5,
            None | Some("Deafened" | "Grappled") => 0.03,
            Some("Off Guard") => 0.05,
            Some("Swallowed") => 0.3,
            Some(_) if mark.takes_turns_away() => 1.0,
            Some(_) => 0.2,
        };
        share * turns * self.turn * if mark.stage == Stage::First { 1.0 } else { 0.4 }
    }

    fn worth(&self) -> f64 {
        let of_a_step = |(at, step): (usize, &Step)| {
            let damage: f64 = step.damage.iter().map(|dose| dose.roll.mean).sum();
            let marks: f64 =
                self.deed.marks.iter().filter(|it| it.step == at).map(|it| self.worth_of(it)).sum();
            match &step.save {
                _ if is_seldom(&step.guards) => 0.0,
                Some(throw) => marks / 2.0 + damage * if throw.is_for_half { 0.75 } else { 0.5 },
                None => marks + damage,
            }
        };
        let each: f64 = self.deed.steps.iter().enumerate().map(of_a_step).sum();
        let caught = match self.deed.crowd {
            Crowd::UpTo(most) => most.min(4),
            Crowd::Each => (self.area() as i32 + 2).min(4),
            _ => 1,
        };
        let hits =
            |attack: Attack| f64::from((21 + attack.bonus - USUAL_ARMOR).clamp(8, 19)) / 20.0;
        each * f64::from(caught) * self.deed.attack.map_or(1.0, hits)
    }

    fn area(&self) -> Area {
        self.deed.area.unwrap_or(Area::Small)
    }

    /// What only lands a condition is not spent on one who has it, or is proof against it.
    fn when(&self) -> Vec<String> {
        let deed = self.deed;
        let gravest = self
            .marks(0, Stage::First)
            .max_by(|a, b| self.worth_of(a).total_cmp(&self.worth_of(b)));
        let mut when = Vec::new();
        if let Some(mark) = gravest.filter(|_| deed.doses().next().is_none())
            && let Some(name) = &mark.effect.condition
        {
            when.push(format!("not target.has(\"{name}\") and target.takes(\"{name}\") > 0"));
            let is_for_a_crowd = deed.crowd == Crowd::Each && mark.takes_turns_away();
            when.extend(is_for_a_crowd.then(|| "most_are_a_threat".into()));
        } else if deed.keeps_to_the_held {
            when.push("is_its_prey".into());
        }
        when
    }

    fn help(&self) -> Move {
        let deed = self.deed;
        let named = |it: &Effect| Effect { name: it.kind.map(|_| self.name.into()), ..it.clone() };
        let action = Action {
            name: self.name.into(),
            heal: deed.heal.as_ref().and_then(|heal| formula(&heal.formula)),
            effect: list(deed.gains.iter().map(named)),
            target: Some(match deed.helps {
                Helps::Itself => TargetRule::Itself,
                Helps::Anyone if deed.heal.is_some() => TargetRule::Wounded,
                Helps::Anyone => TargetRule::Ally,
                Helps::Another => TargetRule::OtherAlly,
            }),
            when: match deed.gains.first().map(named) {
                Some(gain) if deed.heal.is_none() => formula(format!(
                    "not target.has({:?})",
                    gain.condition.or(gain.name).unwrap_or_default().replace(['"', '\\'], "")
                )),
                _ => formula("target.health * 2 < target.max_health"),
            },
            ..Action::default()
        };
        Move::of(action, deed.heal.as_ref().map_or(self.turn / 10.0, |heal| heal.mean * 2.0))
    }

    pub fn make(&self) -> Move {
        let deed = self.deed;
        let Some(first) = deed.steps.first().filter(|_| deed.harms()) else { return self.help() };
        let (damage, damage_type) = damage(&first.damage);
        let mut needs = deed.needs.clone();
        needs.extend(deed.inures.map(|_| "not target.has(\"Inured\", self)".into()));
        let fatal = self.fatal_withering();
        let withering = fatal.iter().map(|_| WITHERING.to_owned());
        let mut action = Action {
            name: self.name.into(),
            tags: tags(&Vec::from_iter(self.tags.iter().cloned().chain(withering))),
            damage,
            damage_type,
            targets: match deed.crowd {
                Crowd::UpTo(most) => formula(most),
                Crowd::Each => formula(self.area().formula()),
                _ => None,
            },
            needs: all_of(&needs),
            when: all_of(&self.when()),
            drain: deed.drains.as_ref().and_then(|kind| formula(deed.share_of(kind.as_deref()))),
            ..Action::default()
        };
        match deed.attack {
            Some(attack) => {
                (action.to_hit, action.on_hit) = (formula(attack.bonus), list(self.riders()))
            }
            None => {
                let inured = |when| (deed.inures >= Some(when)).then(|| condition("Inured"));
                action.save =
                    first.save.as_ref().map(|throw| throw.save(inured(Inures::OnSuccess)));
                action.effect =
                    list(self.landed(0, Stage::First).into_iter().chain(inured(Inures::EitherWay)));
                action.attack =
                    (action.save.is_none() && !action.damage.is_empty()).then_some(false);
            }
        }
        let sequels = self.sequels().into_iter().chain(fatal).collect();
        Move { sequels, ..Move::of(action, self.worth()) }
    }
}

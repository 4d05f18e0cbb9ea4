//! Puts clauses together into a deed, and refuses one that makes no sense where it stands.

use super::deed::*;
use super::kinds::{Clause, Kind, Misplaced, ensure};
use crate::battle::compiled::Until;
use crate::effects::{Break, EffectType};
use crate::import::grammar::Found;
use crate::scenario::model::{Effect, RepeatedSave};
use crate::scenario::shapes::{Amount, Several};

const MOST_DOSES: usize = 8;
const MOST_STEPS: usize = 6;
const MOST_MARKS: usize = 10;
const TURNS_IN_A_MINUTE: i32 = 10;

#[derive(Clone, Copy, Default, PartialEq)]
enum Subject {
    #[default]
    Unsaid,
    Itself,
    Target,
}

/// What holds only until the sentence ends.
#[derive(Default)]
struct Sentence {
    subject: Subject,
    /// The step that is spoken of, if not the strike itself.
    step: Option<usize>,
    guards: Vec<String>,
    /// Something has come since the last guard.
    are_guards_used: bool,
    keeps_guards: bool,
    is_of_a_success: bool,
    badly: Option<i32>,
    carrier: Option<usize>,
    first_mark: usize,
    /// The step whose damage came last, unless a mark came after it.
    last_damage: Option<usize>,
}

#[derive(Default)]
pub struct DeedReader {
    pub deed: Deed,
    /// It joins the hit of another action.
    pub rides: bool,
    /// The text has said who is affected.
    pub is_aimed: bool,
    /// What follows is no longer about whom it may be aimed at.
    is_under_way: bool,
    last_save: Option<usize>,
    is_repeated: bool,
    sentence: Sentence,
}

/// The argument of a clause, with the words that were found in the place of `{part}`.
pub fn filled(clause: &Clause) -> Vec<String> {
    let slots = ["size", "kind", "condition", "n"];
    let Some(slot) = slots.into_iter().find(|it| clause.argument.contains(&format!("{{{it}}}")))
    else {
        return Vec::from_iter((!clause.argument.is_empty()).then(|| clause.argument.into()));
    };
    let words = match slot {
        "size" => clause.found.stems(slot).map(String::from).collect(),
        _ => clause.found.titles(slot),
    };
    let fill = |word: &String| clause.argument.replace(&format!("{{{slot}}}"), word);
    words.iter().map(|word| fill(word).replace("Engulfed", "Swallowed")).collect()
}

impl DeedReader {
    fn has_riders(&self) -> bool {
        self.rides || self.deed.attack.is_some()
    }

    pub fn ride_on_a_hit(&mut self) {
        (self.rides, self.is_aimed, self.is_under_way) = (true, true, true);
    }

    pub fn has_a_roll(&self) -> bool {
        self.deed.attack.is_some() || self.last_save.is_some()
    }

    pub fn take(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let (found, deed) = (&clause.found, &mut self.deed);
        match clause.kind {
            Kind::Subject if clause.argument == "self" => self.sentence.subject = Subject::Itself,
            Kind::Subject => (self.sentence.subject, self.is_aimed) = (Subject::Target, true),
            kind if kind.aims() => self.aim(clause)?,
            Kind::Attack => {
                ensure(deed.steps.is_empty() && !self.rides)?;
                let bonus = found.number("bonus").or(found.number("n")).ok_or(Misplaced)?;
                let is_melee =
                    found.has("melee") || found.words().iter().all(|it| it.stem != "ranged");
                deed.attack = Some(Attack { bonus, is_melee, is_a_spell: found.has("magic") });
                (deed.steps, self.is_aimed) = (vec![Step::default()], true);
            }
            Kind::Hit => {
                ensure(deed.attack.is_some() && !deed.harms())?;
                (self.is_under_way, self.sentence.subject) = (true, Subject::Unsaid);
            }
            Kind::Following => self.sentence.keeps_guards = true,
            Kind::Save => self.save(Throw::of(found).ok_or(Misplaced)?)?,
            Kind::LateSave => self.late_save(clause)?,
            Kind::Failure | Kind::Badly => {
                self.sentence.step = Some(self.last_save.ok_or(Misplaced)?);
                (self.sentence.is_of_a_success, self.is_under_way) = (false, true);
                let dc = self.throw()?.dc;
                self.sentence.badly =
                    found.number("result").map(|result| dc - result).or(found.number("n"));
                self.sentence.subject = Subject::Target;
                ensure(clause.argument.is_empty() || self.is_repeated)?;
            }
            Kind::Again => {
                let step = self.last_save.ok_or(Misplaced)?;
                for mark in
                    deed.marks.iter_mut().filter(|it| it.step == step && it.lasts == Lasts::Unsaid)
                {
                    (mark.effect.until, mark.lasts) = (Some(Until::BearerTurnEnd), Lasts::Said);
                }
                (self.is_repeated, self.sentence.step, self.sentence.carrier) =
                    (true, Some(step), None);
            }
            Kind::Half => self.throw()?.is_for_half = true,
            Kind::Success => self.sentence.is_of_a_success = true,
            Kind::Inured => {
                ensure(self.last_save == Some(0))?;
                let is_either = clause.argument == "either";
                deed.inures = Some(if is_either { Inures::EitherWay } else { Inures::OnSuccess });
            }
            Kind::Withers if clause.argument == "fatally" => deed.withers_to_death = true,
            Kind::OnceARound => deed.is_once_a_round = true,
            Kind::Holds => {
                ensure(deed.marks.iter().any(|mark| mark.is("Grappled")))?;
                let others = i32::from(found.words().iter().any(|it| it.stem == "other"));
                deed.holds =
                    Some(found.number("n").map_or(deed.holds.unwrap_or(1), |n| n + others));
                deed.keeps_to_the_held |= clause.argument == "only" && deed.holds == Some(1);
            }
            Kind::Meanwhile => self.tie(clause)?,
            Kind::Lasts | Kind::Until | Kind::SaveEnds | Kind::Breaks => self.end(clause)?,
            Kind::Heals | Kind::Gains => self.help(clause)?,
            _ => self.harm(clause)?,
        }
        Ok(())
    }

    fn throw(&mut self) -> Result<&mut Throw, Misplaced> {
        self.last_save.and_then(|at| self.deed.steps[at].save.as_mut()).ok_or(Misplaced)
    }

    /// Before anything is done to a target these say who can be one; afterwards, for whom more holds.
    fn aim(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let (found, deed) = (&clause.found, &mut self.deed);
        if self.is_under_way {
            ensure(matches!(clause.kind, Kind::OnlyIf | Kind::Each))?;
            ensure(clause.kind == Kind::OnlyIf || deed.crowd == Crowd::Each)?;
            self.sentence.guards.extend(filled(clause));
            (self.sentence.are_guards_used, self.sentence.subject) = (false, Subject::Target);
            return Ok(());
        }
        deed.needs.extend(filled(clause).into_iter().filter(|_| clause.kind != Kind::Area));
        (self.is_aimed, self.sentence.subject) = (true, Subject::Target);
        let says = |word: &str| found.words().iter().any(|it| it.stem == word);
        match clause.kind {
            Kind::Several => {
                deed.crowd = Crowd::UpTo(found.number("n").ok_or(Misplaced)?.clamp(1, 20))
            }
            Kind::Each if !matches!(deed.crowd, Crowd::UpTo(_)) => deed.crowd = Crowd::Each,
            Kind::OnlyIf if says("each") => deed.crowd = Crowd::Each,
            Kind::One if deed.crowd == Crowd::Unsaid => deed.crowd = Crowd::One,
            _ => {}
        }
        let feet = found.number("reach").or((clause.argument == "space").then_some(0));
        // A distance that comes before "each creature" is the range, and not the area.
        let is_the_area = found.has("shape") || deed.crowd == Crowd::Each && deed.area.is_none();
        if let Some(feet) = feet.filter(|_| is_the_area) {
            deed.area = Some(Area::of(found.stem("shape").unwrap_or_default(), feet));
        }
        Ok(())
    }

    fn add_step(&mut self, save: Option<Throw>) -> Result<usize, Misplaced> {
        ensure(self.deed.steps.len() < MOST_STEPS)?;
        let guards = std::mem::take(&mut self.sentence.guards);
        self.deed.steps.push(Step { guards, save, ..Step::default() });
        self.sentence.step = Some(self.deed.steps.len() - 1);
        Ok(self.deed.steps.len() - 1)
    }

    fn save(&mut self, throw: Throw) -> Result<(), Misplaced> {
        ensure(self.sentence.subject != Subject::Itself && !self.sentence.is_of_a_success)?;
        ensure(
            self.sentence.carrier.is_none() && (self.has_riders() || self.deed.steps.is_empty()),
        )?;
        self.last_save = Some(self.add_step(Some(throw))?);
        (self.is_aimed, self.is_repeated) = (true, false);
        self.is_under_way |= self.has_riders();
        Ok(())
    }

    /// "7 (2d6) fire (DC 13 Dex half)": the save is named after what it avoids.
    fn late_save(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let is_for_half = clause.argument == "half";
        let throw = Throw { is_for_half, ..Throw::of(&clause.found).ok_or(Misplaced)? };
        let first = self.sentence.first_mark;
        if self.has_riders() {
            ensure(!is_for_half && self.deed.marks.len() > first)?;
            let step = self.add_step(Some(throw))?;
            self.deed.marks[first..].iter_mut().for_each(|mark| mark.step = step);
            self.last_save = Some(step);
        } else {
            ensure(self.last_save.is_none())?;
            self.deed.steps.first_mut().ok_or(Misplaced)?.save = Some(throw);
            self.last_save = Some(0);
        }
        Ok(())
    }

    fn harm(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let found = &clause.found;
        let is_its_own = self.sentence.subject == Subject::Itself && clause.kind != Kind::Drains;
        ensure(self.is_aimed && !is_its_own && !self.sentence.is_of_a_success)?;
        self.is_under_way = true;
        if self.deed.steps.is_empty()
            || self.rides && self.sentence.step.is_none() && self.deed.steps[0].save.is_some()
        {
            self.add_step(None)?;
        }
        let kind = found.stem("type");
        match clause.kind {
            Kind::Damage => self.damage(Dose::of(found).ok_or(Misplaced)?)?,
            Kind::Weaker => {
                let [Dose { roll, .. }] = &mut self.deed.steps[0].damage[..] else {
                    return Err(Misplaced);
                };
                let weaker = found.roll("dice").ok_or(Misplaced)?.formula;
                ensure(!roll.formula.starts_with("if"))?;
                roll.formula = format!("if(health * 2 > max_health, {}, {weaker})", roll.formula);
            }
            Kind::Ongoing => {
                let Dose { roll, kind } = Dose::of(found).ok_or(Misplaced)?;
                let effect = Effect {
                    amount: Some(Amount(roll.formula)),
                    damage_type: Several::List(Vec::from_iter(kind)),
                    ..Effect::of(EffectType::Poison)
                };
                self.mark(Mark { effect, mean: roll.mean, ..Mark::default() })?;
            }
            Kind::Lands if clause.argument.is_empty() => {
                found.titles("condition").iter().try_for_each(|name| self.land(name))?
            }
            Kind::Lands => self.land(clause.argument)?,
            Kind::Hinders => self.hinder(clause)?,
            Kind::Kills => {
                ensure(self.sentence.step.is_some())?;
                self.mark(Mark {
                    effect: Effect::of(EffectType::Kill),
                    lasts: Lasts::Fixed,
                    ..Mark::default()
                })?
            }
            Kind::Withers => self.wither(kind)?,
            Kind::Drains => {
                self.deed.drains = Some(kind.map(String::from).or(self.withered_type()))
            }
            _ => return Err(Misplaced),
        }
        self.sentence.are_guards_used = true;
        Ok(())
    }

    /// An effect that is no condition of the library's.
    fn hinder(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let found = &clause.found;
        let stats = |stats: Vec<String>| Effect {
            stat: Several::List(stats),
            ..Effect::of(EffectType::Disadvantage)
        };
        let mut mark = Mark::default();
        mark.effect = match clause.argument {
            "saves" => stats(found.stems("ability").map(|it| format!("{it}_save")).collect()),
            "vulnerable" => Effect {
                damage_type: Several::List(found.stems("type").map(String::from).collect()),
                ..Effect::of(EffectType::Vulnerable)
            },
            "armor" => Effect {
                stat: Several::one("armor".into()),
                amount: found.number("bonus").as_ref().map(Amount::from),
                ..Effect::of(EffectType::Modify)
            },
            // It makes the repeated save with disadvantage.
            _ => {
                let at = self
                    .deed
                    .marks
                    .iter()
                    .rposition(|it| it.effect.save_ends.is_some())
                    .ok_or(Misplaced)?;
                let Mark { effect, step, .. } = &self.deed.marks[at];
                let only_while =
                    effect.condition.as_ref().map(|name| Amount(format!("event.is(\"{name}\")")));
                (mark.carrier, self.sentence.step) = (Some(at), Some(*step));
                Effect { only_while, ..stats(vec!["saves".into()]) }
            }
        };
        self.mark(mark)
    }

    /// "That amount" is what was last spoken of.
    fn withered_type(&self) -> Option<String> {
        let is_partly = |mark: &&Mark| mark.withers() && mark.mean < 100.0;
        self.deed.marks.iter().find(is_partly).and(self.deed.doses().last()?.kind.clone())
    }

    fn wither(&mut self, kind: Option<&str>) -> Result<(), Misplaced> {
        ensure(self.deed.attack.is_some())?;
        let share = self.deed.share_of(kind);
        let amount = if share == 100 {
            "-event.amount".into()
        } else {
            format!("-(event.amount * {share} / 100)")
        };
        let effect = Effect {
            stat: Several::one("max_health".into()),
            amount: Some(Amount(amount)),
            ..Effect::of(EffectType::Modify)
        };
        self.mark(Mark { effect, lasts: Lasts::Fixed, mean: share.into(), ..Mark::default() })
    }

    fn damage(&mut self, dose: Dose) -> Result<(), Misplaced> {
        ensure(
            self.sentence.badly.is_none() && !self.is_repeated && self.sentence.carrier.is_none(),
        )?;
        ensure(self.deed.doses().count() < MOST_DOSES)?;
        let step = match self.sentence.guards.is_empty() {
            true => self.sentence.step.unwrap_or(0),
            false if self.has_riders() && self.sentence.step.is_none() => self.add_step(None)?,
            false => return Err(Misplaced),
        };
        self.deed.steps[step].damage.push(dose);
        self.sentence.last_damage = Some(step);
        Ok(())
    }

    fn land(&mut self, name: &str) -> Result<(), Misplaced> {
        let name = if name == "Engulfed" { "Swallowed" } else { name };
        let mut mark = Mark { effect: name.to_owned().into(), ..Mark::default() };
        match name {
            "Prone" => {
                (mark.effect.until, mark.lasts) = (Some(Until::BearerTurnStart), Lasts::Fixed)
            }
            "Grappled" | "Swallowed" => {
                (mark.effect.breaks_on, mark.lasts) =
                    (Several::one(Break::SourceFalls), Lasts::Fixed)
            }
            _ => {}
        }
        // "Is grappled and restrained" ends as one.
        let in_this_sentence = self.sentence.first_mark..self.deed.marks.len();
        mark.carrier = in_this_sentence.into_iter().find(|at| self.deed.marks[*at].is("Grappled"));
        mark.carrier = mark.carrier.filter(|_| name == "Restrained");
        self.mark(mark)
    }

    fn mark(&mut self, mark: Mark) -> Result<(), Misplaced> {
        ensure(self.deed.marks.len() < MOST_MARKS)?;
        let Sentence { step, badly, ref guards, .. } = self.sentence;
        let stage = match badly {
            Some(by) => Stage::Badly(by),
            None if self.is_repeated => Stage::Second,
            None => Stage::First,
        };
        self.deed.marks.push(Mark {
            step: step.unwrap_or(0),
            stage,
            guards: guards.clone(),
            ..mark
        });
        self.sentence.last_damage = None;
        Ok(())
    }

    /// "While poisoned in this way": what this sentence lands ends with that.
    fn tie(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let named = clause.found.titles("condition").pop().unwrap_or(clause.argument.into());
        let named = named.replace("Engulfed", "Swallowed");
        let carrier = self.deed.marks.iter().position(|mark| mark.is(&named));
        self.sentence.carrier = Some(carrier.ok_or(Misplaced)?);
        self.sentence.subject = Subject::Target;
        Ok(())
    }

    /// It is for the marks of the step and the stage that were last spoken of.
    fn end(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let (kind, found) = (clause.kind, &clause.found);
        let repeated =
            self.throw().ok().map(|it| RepeatedSave { stat: it.stat.clone(), dc: (&it.dc).into() });
        let Deed { marks, gains, .. } = &mut self.deed;
        let Some(&Mark { step, stage, .. }) = marks.last() else {
            gains.iter_mut().try_for_each(|gain| set_end(gain, clause, None))?;
            // What it is about may have had no bearing.
            return ensure(kind != Kind::SaveEnds || repeated.is_some());
        };
        let step = if kind == Kind::SaveEnds { self.last_save.ok_or(Misplaced)? } else { step };
        let is_a_time = matches!(kind, Kind::Lasts | Kind::Until);
        let is_open = |mark: &&mut Mark| match mark.lasts {
            Lasts::Unsaid => true,
            Lasts::Said => !is_a_time,
            Lasts::Fixed => false,
        };
        let is_as_long = found.words().iter().any(|word| word.stem == "same");
        let like = marks[0].effect.clone();
        for mark in
            marks.iter_mut().filter(|it| (it.step, it.stage) == (step, stage)).filter(is_open)
        {
            if kind == Kind::Breaks && !mark.takes_turns_away() {
                continue;
            }
            set_end(&mut mark.effect, clause, repeated.clone())?;
            if is_as_long {
                (mark.effect.turns, mark.effect.until) = (like.turns.clone(), like.until);
            }
            if is_a_time {
                mark.lasts = Lasts::Said;
            }
        }
        Ok(())
    }

    fn help(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let (found, deed) = (&clause.found, &mut self.deed);
        ensure(!deed.harms() && deed.attack.is_none() && self.last_save.is_none())?;
        if self.sentence.subject == Subject::Target && deed.helps == Helps::Itself {
            deed.helps = Helps::Anyone;
        }
        let figure = |found: &Found| found.roll("dice").map(|it| Amount(it.formula));
        match (clause.kind, clause.argument) {
            (Kind::Heals, "other") => deed.helps = Helps::Another,
            (Kind::Heals, _) => deed.heal = found.roll("dice"),
            (_, "temporary") => {
                deed.gains.push(Effect { amount: figure(found), ..Effect::of(EffectType::Shield) })
            }
            (_, "armor") => deed.gains.push(Effect {
                stat: Several::one("armor".into()),
                amount: found.number("bonus").as_ref().map(Amount::from),
                ..Effect::of(EffectType::Modify)
            }),
            (_, name) => deed.gains.push(Effect {
                breaks_on: Several::one(Break::Attacking),
                ..name.to_owned().into()
            }),
        }
        ensure(deed.gains.len() < MOST_MARKS)
    }

    /// A save that was not understood must not lend its outcomes to an earlier one.
    pub fn lose_the_thread(&mut self) {
        (self.last_save, self.is_aimed) = (None, self.is_aimed && !self.is_under_way);
    }

    pub fn end_sentence(&mut self) -> Result<(), Misplaced> {
        let first_mark = self.deed.marks.len();
        let over =
            std::mem::replace(&mut self.sentence, Sentence { first_mark, ..Sentence::default() });
        self.is_under_way |= self.has_a_roll() || self.rides;
        if let Some(at) = over.carrier {
            let Mark { step, stage, .. } = self.deed.marks[at];
            let is_later =
                |(place, mark): &(usize, &mut Mark)| *place > at && mark.lasts != Lasts::Fixed;
            for (_, mark) in
                self.deed.marks.iter_mut().enumerate().skip(over.first_mark).filter(is_later)
            {
                mark.carrier = Some(at);
                if mark.stage == stage {
                    mark.step = step;
                }
            }
        }
        if over.keeps_guards {
            self.sentence.guards = over.guards;
        } else if !over.guards.is_empty() && !over.are_guards_used {
            return self.guard_the_last(over);
        }
        Ok(())
    }

    /// "…and is grappled if it is Large or smaller".
    fn guard_the_last(&mut self, over: Sentence) -> Result<(), Misplaced> {
        let has_riders = self.has_riders();
        let Deed { steps, marks, .. } = &mut self.deed;
        match over.last_damage {
            Some(0) if has_riders && steps[0].damage.len() > 1 => {
                let damage = Vec::from_iter(steps[0].damage.pop());
                steps.push(Step { guards: over.guards, damage, ..Step::default() });
            }
            Some(_) => return Err(Misplaced),
            None => marks[over.first_mark..]
                .iter_mut()
                .for_each(|it| it.guards.extend(over.guards.clone())),
        }
        Ok(())
    }

    /// Each mark now ends with the one that carries it.
    pub fn finish(mut self) -> Deed {
        let marks = &mut self.deed.marks;
        for at in 0..marks.len() {
            let Some(carrier) = marks[at].carrier.map(|at| marks[at].clone()) else { continue };
            let (mark, ends) = (&mut marks[at], carrier.effect);
            if mark.effect.turns.is_none() && mark.effect.until.is_none() {
                (mark.effect.turns, mark.effect.until) = (ends.turns, ends.until);
            }
            mark.effect.save_ends = mark.effect.save_ends.take().or(ends.save_ends);
            if mark.effect.breaks_on.is_empty() {
                mark.effect.breaks_on = ends.breaks_on;
            }
            mark.guards.extend(carrier.guards);
            mark.lasts = carrier.lasts;
        }
        self.deed
    }
}

fn set_end(
    effect: &mut Effect,
    clause: &Clause,
    repeated: Option<RepeatedSave>,
) -> Result<(), Misplaced> {
    let found = &clause.found;
    match clause.kind {
        Kind::Lasts if clause.argument == "long" => {}
        Kind::Lasts => {
            let is_in_minutes = found.words().iter().any(|word| word.stem == "minute");
            let turns = found.number("n").filter(|it| *it > 0).ok_or(Misplaced)?;
            let turns = turns * if is_in_minutes { TURNS_IN_A_MINUTE } else { 1 };
            (effect.turns, effect.until) = (Some((&turns).into()), None);
        }
        Kind::Until => (effect.turns, effect.until) = (None, clause.argument.parse().ok()),
        Kind::SaveEnds => effect.save_ends = Some(repeated.ok_or(Misplaced)?),
        _ => {
            if clause.argument.is_empty() {
                effect.breaks_on = Several::one(Break::Damaged);
            }
            if effect.condition.as_deref() == Some("Unconscious") {
                effect.condition = Some("Asleep".into());
            }
        }
    }
    Ok(())
}

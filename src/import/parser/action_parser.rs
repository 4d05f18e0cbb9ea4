//! Assembles clauses into a `ParsedAction`, and rejects a clause that makes no sense where it is.

use super::action::*;
use super::clauses::{Clause, Kind, Misplaced, ensure};
use crate::battle::compiled::Until;
use crate::dnd5e::areas::Area;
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

/// The parser's state within one sentence.
#[derive(Default)]
struct Sentence {
    subject: Subject,
    /// The step that the sentence is about, if not the strike itself.
    step: Option<usize>,
    guards: Vec<String>,
    /// Whether an effect has followed the latest guard.
    are_guards_used: bool,
    keeps_guards: bool,
    is_of_a_success: bool,
    /// The margin of failure that the sentence is about.
    badly: Option<i32>,
    carrier: Option<usize>,
    first_mark: usize,
    /// The step that last got damage, unless a debuff came after that.
    last_damage: Option<usize>,
}

#[derive(Default)]
pub struct DeedReader {
    pub deed: Deed,
    /// Whether the action adds to the hit of another action.
    pub rides: bool,
    /// Whether the text has said who is affected.
    pub is_aimed: bool,
    /// Whether the text has moved on from choosing targets to what happens to them.
    is_under_way: bool,
    last_save: Option<usize>,
    is_repeated: bool,
    sentence: Sentence,
}

/// The clause's argument, once for each captured word that replaces its `{part}`.
fn filled(clause: &Clause) -> Vec<String> {
    let slots = ["size", "kind", "condition", "n"];
    let Some(slot) =
        slots.into_iter().find(|slot| clause.argument.contains(&format!("{{{slot}}}")))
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
        let (matched, action) = (&clause.found, &mut self.deed);
        match clause.kind {
            Kind::Subject if clause.argument == "self" => self.sentence.subject = Subject::Itself,
            Kind::Subject => (self.sentence.subject, self.is_aimed) = (Subject::Target, true),
            kind if kind.aims() => self.aim(clause)?,
            Kind::Attack => {
                ensure(action.steps.is_empty() && !self.rides)?;
                let bonus = matched.number("bonus").or(matched.number("n")).ok_or(Misplaced)?;
                let is_melee = matched.has("melee") || !matched.contains("ranged");
                action.attack = Some(Attack { bonus, is_melee, is_a_spell: matched.has("magic") });
                (action.steps, self.is_aimed) = (vec![Step::default()], true);
            }
            Kind::Hit => {
                ensure(action.attack.is_some() && !action.harms())?;
                (self.is_under_way, self.sentence.subject) = (true, Subject::Unsaid);
            }
            Kind::Following => self.sentence.keeps_guards = true,
            Kind::Save => self.save(Throw::of(matched).ok_or(Misplaced)?)?,
            Kind::LateSave => self.late_save(clause)?,
            Kind::Failure | Kind::Badly => {
                self.sentence.step = Some(self.last_save.ok_or(Misplaced)?);
                self.sentence.is_of_a_success = false;
                self.is_under_way = true;
                let dc = self.throw()?.dc;
                self.sentence.badly =
                    matched.number("result").map(|result| dc - result).or(matched.number("n"));
                self.sentence.subject = Subject::Target;
                ensure(clause.argument.is_empty() || self.is_repeated)?;
            }
            Kind::Again => {
                let step = self.last_save.ok_or(Misplaced)?;
                for debuff in &mut action.marks {
                    if debuff.step == step && debuff.lasts == Lasts::Unsaid {
                        debuff.effect.until = Some(Until::BearerTurnEnd);
                        debuff.lasts = Lasts::Said;
                    }
                }
                self.is_repeated = true;
                self.sentence.step = Some(step);
                self.sentence.carrier = None;
            }
            Kind::Half => self.throw()?.is_for_half = true,
            Kind::Success => self.sentence.is_of_a_success = true,
            Kind::Inured => {
                ensure(self.last_save == Some(0))?;
                let is_either = clause.argument == "either";
                action.inures = Some(if is_either { Inures::EitherWay } else { Inures::OnSuccess });
            }
            Kind::Withers if clause.argument == "fatally" => action.withers_to_death = true,
            Kind::OnceARound => action.is_once_a_round = true,
            Kind::Holds => {
                ensure(action.marks.iter().any(|debuff| debuff.is("Grappled")))?;
                let others = i32::from(matched.contains("other"));
                action.holds =
                    Some(matched.number("n").map_or(action.holds.unwrap_or(1), |n| n + others));
                action.keeps_to_the_held |= clause.argument == "only" && action.holds == Some(1);
            }
            Kind::Meanwhile => self.tie(clause)?,
            Kind::Lasts | Kind::Until | Kind::SaveEnds | Kind::Breaks => self.end(clause)?,
            Kind::Heals | Kind::Gains => self.help(clause)?,
            _ => self.harm(clause)?,
        }
        Ok(())
    }

    fn throw(&mut self) -> Result<&mut Throw, Misplaced> {
        self.last_save.and_then(|index| self.deed.steps[index].save.as_mut()).ok_or(Misplaced)
    }

    /// Before any effect, a targeting clause says who can be targeted. After one, it guards what
    /// follows.
    fn aim(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let (matched, action) = (&clause.found, &mut self.deed);
        if self.is_under_way {
            ensure(matches!(clause.kind, Kind::OnlyIf | Kind::Each))?;
            ensure(clause.kind == Kind::OnlyIf || action.crowd == Crowd::Each)?;
            self.sentence.guards.extend(filled(clause));
            (self.sentence.are_guards_used, self.sentence.subject) = (false, Subject::Target);
            return Ok(());
        }
        action.needs.extend(filled(clause).into_iter().filter(|_| clause.kind != Kind::Area));
        (self.is_aimed, self.sentence.subject) = (true, Subject::Target);
        match clause.kind {
            Kind::Several => {
                action.crowd = Crowd::UpTo(matched.number("n").ok_or(Misplaced)?.clamp(1, 20))
            }
            Kind::Each if !matches!(action.crowd, Crowd::UpTo(_)) => action.crowd = Crowd::Each,
            Kind::OnlyIf if matched.contains("each") => action.crowd = Crowd::Each,
            Kind::One if action.crowd == Crowd::Unsaid => action.crowd = Crowd::One,
            _ => {}
        }
        let feet = matched.number("reach").or((clause.argument == "space").then_some(0));
        // A distance that comes before "each creature" is the range, not the area.
        let is_area = matched.has("shape") || action.crowd == Crowd::Each && action.area.is_none();
        if let Some(feet) = feet.filter(|_| is_area) {
            action.area = Some(Area::new(matched.stem("shape").unwrap_or_default(), feet));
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

    fn save(&mut self, save: Throw) -> Result<(), Misplaced> {
        ensure(self.sentence.subject != Subject::Itself && !self.sentence.is_of_a_success)?;
        ensure(
            self.sentence.carrier.is_none() && (self.has_riders() || self.deed.steps.is_empty()),
        )?;
        self.last_save = Some(self.add_step(Some(save))?);
        (self.is_aimed, self.is_repeated) = (true, false);
        self.is_under_way |= self.has_riders();
        Ok(())
    }

    /// Handles a save that is named after what it avoids, as in "7 (2d6) fire (DC 13 Dex half)".
    fn late_save(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let is_for_half = clause.argument == "half";
        let save = Throw { is_for_half, ..Throw::of(&clause.found).ok_or(Misplaced)? };
        let first = self.sentence.first_mark;
        if self.has_riders() {
            ensure(!is_for_half && self.deed.marks.len() > first)?;
            let step = self.add_step(Some(save))?;
            self.deed.marks[first..].iter_mut().for_each(|debuff| debuff.step = step);
            self.last_save = Some(step);
        } else {
            ensure(self.last_save.is_none())?;
            self.deed.steps.first_mut().ok_or(Misplaced)?.save = Some(save);
            self.last_save = Some(0);
        }
        Ok(())
    }

    fn harm(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let matched = &clause.found;
        let harms_itself = self.sentence.subject == Subject::Itself && clause.kind != Kind::Drains;
        ensure(self.is_aimed && !harms_itself && !self.sentence.is_of_a_success)?;
        self.is_under_way = true;
        if self.deed.steps.is_empty()
            || self.rides && self.sentence.step.is_none() && self.deed.steps[0].save.is_some()
        {
            self.add_step(None)?;
        }
        let kind = matched.stem("type");
        match clause.kind {
            Kind::Damage => self.damage(Dose::of(matched).ok_or(Misplaced)?)?,
            Kind::Weaker => {
                let [Dose { roll, .. }] = &mut self.deed.steps[0].damage[..] else {
                    return Err(Misplaced);
                };
                let weaker = matched.roll("dice").ok_or(Misplaced)?.formula;
                ensure(!roll.formula.starts_with("if"))?;
                roll.formula = format!("if(health * 2 > max_health, {}, {weaker})", roll.formula);
            }
            Kind::Ongoing => {
                let Dose { roll, kind } = Dose::of(matched).ok_or(Misplaced)?;
                let effect = Effect {
                    amount: Some(Amount(roll.formula)),
                    damage_type: Several::List(Vec::from_iter(kind)),
                    ..Effect::of(EffectType::Poison)
                };
                self.mark(Mark { effect, mean: roll.mean, ..Mark::default() })?;
            }
            Kind::Lands if clause.argument.is_empty() => {
                matched.titles("condition").iter().try_for_each(|name| self.land(name))?
            }
            Kind::Lands => self.land(clause.argument)?,
            Kind::Hinders => self.hinder(clause)?,
            Kind::Kills => {
                ensure(self.sentence.step.is_some())?;
                let effect = Effect::of(EffectType::Kill);
                self.mark(Mark { effect, lasts: Lasts::Fixed, ..Mark::default() })?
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

    /// Adds a debuff that is not one of the library's conditions.
    fn hinder(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let matched = &clause.found;
        let disadvantage_on = |stats: Vec<String>| Effect {
            stat: Several::List(stats),
            ..Effect::of(EffectType::Disadvantage)
        };
        let mut debuff = Mark::default();
        debuff.effect = match clause.argument {
            "saves" => disadvantage_on(
                matched.stems("ability").map(|ability| format!("{ability}_save")).collect(),
            ),
            "vulnerable" => Effect {
                damage_type: Several::List(matched.stems("type").map(String::from).collect()),
                ..Effect::of(EffectType::Vulnerable)
            },
            "armor" => armor_modifier(matched),
            // The target has disadvantage on the repeated save.
            _ => {
                let has_repeated_save = |debuff: &Mark| debuff.effect.save_ends.is_some();
                let index = self.deed.marks.iter().rposition(has_repeated_save).ok_or(Misplaced)?;
                let Mark { effect, step, .. } = &self.deed.marks[index];
                let only_while =
                    effect.condition.as_ref().map(|name| Amount(format!("event.is(\"{name}\")")));
                (debuff.carrier, self.sentence.step) = (Some(index), Some(*step));
                Effect { only_while, ..disadvantage_on(vec!["saves".into()]) }
            }
        };
        self.mark(debuff)
    }

    /// The damage type that "that amount" means, after a drain of only part of the damage.
    fn withered_type(&self) -> Option<String> {
        let is_partial = |debuff: &&Mark| debuff.withers() && debuff.mean < 100.0;
        self.deed.marks.iter().find(is_partial).and(self.deed.doses().last()?.kind.clone())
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

    fn damage(&mut self, part: Dose) -> Result<(), Misplaced> {
        ensure(
            self.sentence.badly.is_none() && !self.is_repeated && self.sentence.carrier.is_none(),
        )?;
        ensure(self.deed.doses().count() < MOST_DOSES)?;
        let step = if self.sentence.guards.is_empty() {
            self.sentence.step.unwrap_or(0)
        } else {
            ensure(self.has_riders() && self.sentence.step.is_none())?;
            self.add_step(None)?
        };
        self.deed.steps[step].damage.push(part);
        self.sentence.last_damage = Some(step);
        Ok(())
    }

    fn land(&mut self, name: &str) -> Result<(), Misplaced> {
        let name = if name == "Engulfed" { "Swallowed" } else { name };
        let mut debuff = Mark { effect: name.to_owned().into(), ..Mark::default() };
        match name {
            "Prone" => {
                (debuff.effect.until, debuff.lasts) = (Some(Until::BearerTurnStart), Lasts::Fixed)
            }
            "Grappled" | "Swallowed" => {
                (debuff.effect.breaks_on, debuff.lasts) =
                    (Several::one(Break::SourceFalls), Lasts::Fixed)
            }
            _ => {}
        }
        // In "is grappled and restrained", Restrained ends together with Grappled.
        let in_this_sentence = self.sentence.first_mark..self.deed.marks.len();
        debuff.carrier =
            in_this_sentence.into_iter().find(|index| self.deed.marks[*index].is("Grappled"));
        debuff.carrier = debuff.carrier.filter(|_| name == "Restrained");
        self.mark(debuff)
    }

    fn mark(&mut self, debuff: Mark) -> Result<(), Misplaced> {
        ensure(self.deed.marks.len() < MOST_MARKS)?;
        let Sentence { step, badly, ref guards, .. } = self.sentence;
        let stage = match badly {
            Some(margin) => Stage::Badly(margin),
            None if self.is_repeated => Stage::Second,
            None => Stage::First,
        };
        let (step, guards) = (step.unwrap_or(0), guards.clone());
        self.deed.marks.push(Mark { step, stage, guards, ..debuff });
        self.sentence.last_damage = None;
        Ok(())
    }

    /// Handles "while poisoned in this way": this sentence's debuffs end together with that
    /// condition.
    fn tie(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let named = clause.found.titles("condition").pop().unwrap_or(clause.argument.into());
        let named = named.replace("Engulfed", "Swallowed");
        let parent = self.deed.marks.iter().position(|debuff| debuff.is(&named));
        self.sentence.carrier = Some(parent.ok_or(Misplaced)?);
        self.sentence.subject = Subject::Target;
        Ok(())
    }

    /// Applies a duration to the debuffs of the latest step and stage, or else to the buffs.
    fn end(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let (kind, matched) = (clause.kind, &clause.found);
        let repeated = self
            .throw()
            .ok()
            .map(|save| RepeatedSave { stat: save.stat.clone(), dc: (&save.dc).into() });
        let Deed { marks: debuffs, gains: buffs, .. } = &mut self.deed;
        let Some(&Mark { step, stage, .. }) = debuffs.last() else {
            buffs.iter_mut().try_for_each(|buff| set_end(buff, clause, None))?;
            // With no debuffs, the clause may be about something that was ignored as irrelevant.
            return ensure(kind != Kind::SaveEnds || repeated.is_some());
        };
        let step = if kind == Kind::SaveEnds { self.last_save.ok_or(Misplaced)? } else { step };
        let is_duration = matches!(kind, Kind::Lasts | Kind::Until);
        let is_open = |debuff: &&mut Mark| match debuff.lasts {
            Lasts::Unsaid => true,
            Lasts::Said => !is_duration,
            Lasts::Fixed => false,
        };
        let is_same_duration = matched.contains("same");
        let first = debuffs[0].effect.clone();
        for debuff in debuffs
            .iter_mut()
            .filter(|debuff| (debuff.step, debuff.stage) == (step, stage))
            .filter(is_open)
        {
            if kind == Kind::Breaks && !debuff.takes_turns_away() {
                continue;
            }
            set_end(&mut debuff.effect, clause, repeated.clone())?;
            if is_same_duration {
                (debuff.effect.turns, debuff.effect.until) = (first.turns.clone(), first.until);
            }
            if is_duration {
                debuff.lasts = Lasts::Said;
            }
        }
        Ok(())
    }

    fn help(&mut self, clause: &Clause) -> Result<(), Misplaced> {
        let (matched, action) = (&clause.found, &mut self.deed);
        ensure(!action.harms() && action.attack.is_none() && self.last_save.is_none())?;
        if self.sentence.subject == Subject::Target && action.helps == Helps::Itself {
            action.helps = Helps::Anyone;
        }
        match (clause.kind, clause.argument) {
            (Kind::Heals, "other") => action.helps = Helps::Another,
            (Kind::Heals, _) => action.heal = matched.roll("dice"),
            (_, "temporary") => {
                let amount = matched.roll("dice").map(|roll| Amount(roll.formula));
                action.gains.push(Effect { amount, ..Effect::of(EffectType::Shield) })
            }
            (_, "armor") => action.gains.push(armor_modifier(matched)),
            (_, name) => action.gains.push(Effect {
                breaks_on: Several::one(Break::Attacking),
                ..name.to_owned().into()
            }),
        }
        ensure(action.gains.len() < MOST_MARKS)
    }

    /// Called after an unparsed save, so that its outcomes are not attached to an earlier save.
    pub fn lose_the_thread(&mut self) {
        (self.last_save, self.is_aimed) = (None, self.is_aimed && !self.is_under_way);
    }

    pub fn end_sentence(&mut self) -> Result<(), Misplaced> {
        let first_mark = self.deed.marks.len();
        let ended =
            std::mem::replace(&mut self.sentence, Sentence { first_mark, ..Sentence::default() });
        self.is_under_way |= self.has_a_roll() || self.rides;
        if let Some(index) = ended.carrier {
            let Mark { step, stage, .. } = self.deed.marks[index];
            for (later, debuff) in self.deed.marks.iter_mut().enumerate().skip(ended.first_mark) {
                if later <= index || debuff.lasts == Lasts::Fixed {
                    continue;
                }
                debuff.carrier = Some(index);
                if debuff.stage == stage {
                    debuff.step = step;
                }
            }
        }
        if ended.keeps_guards {
            self.sentence.guards = ended.guards;
        } else if !ended.guards.is_empty() && !ended.are_guards_used {
            return self.guard_the_last(ended);
        }
        Ok(())
    }

    /// Applies a trailing guard to what came before it: "…and is grappled if it is Large or
    /// smaller".
    fn guard_the_last(&mut self, ended: Sentence) -> Result<(), Misplaced> {
        let has_riders = self.has_riders();
        let Deed { steps, marks: debuffs, .. } = &mut self.deed;
        match ended.last_damage {
            Some(0) if has_riders && steps[0].damage.len() > 1 => {
                let damage = Vec::from_iter(steps[0].damage.pop());
                steps.push(Step { guards: ended.guards, damage, ..Step::default() });
            }
            Some(_) => return Err(Misplaced),
            None => {
                for debuff in &mut debuffs[ended.first_mark..] {
                    debuff.guards.extend(ended.guards.clone());
                }
            }
        }
        Ok(())
    }

    /// Copies each parent's duration and guards to the debuffs that end with it.
    pub fn finish(mut self) -> Deed {
        let debuffs = &mut self.deed.marks;
        for index in 0..debuffs.len() {
            let Some(parent) = debuffs[index].carrier.map(|index| debuffs[index].clone()) else {
                continue;
            };
            let (debuff, ends) = (&mut debuffs[index], parent.effect);
            if debuff.effect.turns.is_none() && debuff.effect.until.is_none() {
                (debuff.effect.turns, debuff.effect.until) = (ends.turns, ends.until);
            }
            debuff.effect.save_ends = debuff.effect.save_ends.take().or(ends.save_ends);
            if debuff.effect.breaks_on.is_empty() {
                debuff.effect.breaks_on = ends.breaks_on;
            }
            debuff.guards.extend(parent.guards);
            debuff.lasts = parent.lasts;
        }
        self.deed
    }
}

fn armor_modifier(matched: &Found) -> Effect {
    Effect {
        stat: Several::one("armor".into()),
        amount: matched.number("bonus").as_ref().map(Amount::from),
        ..Effect::of(EffectType::Modify)
    }
}

fn set_end(
    effect: &mut Effect,
    clause: &Clause,
    repeated: Option<RepeatedSave>,
) -> Result<(), Misplaced> {
    let matched = &clause.found;
    match clause.kind {
        Kind::Lasts if clause.argument == "long" => {}
        Kind::Lasts => {
            let turns = matched.number("n").filter(|turns| *turns > 0).ok_or(Misplaced)?;
            let turns = turns * if matched.contains("minute") { TURNS_IN_A_MINUTE } else { 1 };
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

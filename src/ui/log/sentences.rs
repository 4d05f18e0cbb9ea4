//! Events as sentences. The rolls of one strike join into one line that tells why.

use super::rolls;
use crate::battle::compiled::{Formula, Reach};
use crate::battle::{MOST_ANSWERS, MOST_DEPTH, State};
use crate::effects::EffectType;
use crate::event::*;
use crate::terms::*;
use crate::ui::effects;
use crate::ui::localizer::Localizer;
use crate::ui::messages::say;
use crate::ui::report::figures::count;
use crate::ui::standings::{self, Gauge, health_figure};
use crate::ui::text::{Tone, pad, width};

/// Where health bars line up.
const BAR_COLUMN: usize = 46;
/// Of an answer, under what it answers.
const INDENT: usize = 2;

pub struct Sentences<'a> {
    localizer: Localizer<'a>,
    state: &'a State,
    /// `None` where the reader has health bars, and whose turn it is, in view anyway.
    gauge: Option<Gauge>,
    lines: Vec<String>,
    open: Option<OpenLine>,
    /// A round has begun, and its first turn is yet to be told.
    round_told: bool,
    /// The last clause is a name, and the next belongs to it.
    runs_on: bool,
    /// How many answers the next line stands under.
    depth: usize,
    /// Of the next roll of damage or healing.
    working: Vec<i64>,
    /// The condition whose parts are landing, and on whom.
    landing: Option<(CombatantId, Option<LabelId>)>,
    /// The last reminder of answers, and how many lines there were after it.
    offered: Option<(Answer, Vec<ActionId>, usize)>,
}

struct OpenLine {
    head: String,
    clauses: Vec<String>,
    /// Whether it says anything without clauses.
    stands_alone: bool,
}

impl<'a> Sentences<'a> {
    pub fn new(localizer: Localizer<'a>, state: &'a State, gauge: Option<Gauge>) -> Self {
        Self {
            localizer,
            state,
            gauge,
            lines: Vec::new(),
            open: None,
            round_told: false,
            runs_on: false,
            depth: 0,
            working: Vec::new(),
            landing: None,
            offered: None,
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        self.close();
        self.offered = None;
        std::mem::take(&mut self.lines)
    }

    fn close(&mut self) {
        self.runs_on = false;
        match self.open.take() {
            Some(open) if !open.clauses.is_empty() => {
                self.lines.push(format!("{}: {}", open.head, open.clauses.join("; ")))
            }
            Some(open) if open.stands_alone => self.lines.push(open.head),
            _ => {}
        }
    }

    fn begin(&mut self, head: String, stands_alone: bool) {
        self.close();
        let head = " ".repeat(self.depth * INDENT) + &head;
        self.open = Some(OpenLine { head, clauses: Vec::new(), stands_alone });
    }

    fn line(&mut self, line: String) {
        self.begin(line, true);
        self.close();
    }

    fn heading(&mut self, text: String) {
        self.line(String::new());
        self.line(Tone::Strong.on(text));
    }

    /// The parts of one named effect end together.
    fn line_once(&mut self, line: String) {
        self.close();
        if self.lines.last().is_none_or(|last| last.trim_start() != line) {
            self.line(line);
        }
    }

    fn indented(&mut self, line: String) {
        self.line(format!("  {line}"));
    }

    /// "X answers a hit on Y with Z", or that it may.
    fn answering(&self, id: &str, answer: Answer, actions: &[ActionId]) -> String {
        let localizer = self.localizer;
        let own = if answer.subject == answer.actor { "yes" } else { "no" };
        let what = say!(
            localizer,
            &format!("trigger-{}", word(answer.trigger)),
            who = localizer.who(answer.subject),
            own = own
        );
        let names = actions.iter().map(|it| Tone::Strong.on(localizer.action(answer.actor, *it)));
        let action = Vec::from_iter(names).join(" / ");
        say!(localizer, id, who = localizer.who(answer.actor), what = what, action = action)
    }

    /// All that one combatant may answer one thing with share a line.
    fn offer(&mut self, answer: Answer) {
        self.close();
        let is_the_same = |(last, _, lines): &(Answer, _, usize)| {
            Answer { action: last.action, ..answer } == *last && *lines == self.lines.len()
        };
        let earlier = self.offered.take().filter(is_the_same).map(|it| it.1);
        self.lines.truncate(self.lines.len() - usize::from(earlier.is_some()));
        let actions = [earlier.unwrap_or_default(), vec![answer.action]].concat();
        self.indented(Tone::Warning.on(self.answering("may-answer", answer, &actions)));
        self.offered = Some((answer, actions, self.lines.len()));
    }

    fn clause(&mut self, clause: String) {
        match &mut self.open {
            Some(open) => {
                match open.clauses.last_mut().filter(|_| std::mem::take(&mut self.runs_on)) {
                    Some(name) => *name += &format!(": {clause}"),
                    None => open.clauses.push(clause),
                }
            }
            None => self.line(format!("  {clause}")),
        }
    }

    fn with_health(&mut self, sentence: String, target: CombatantId, health: i32) {
        let one = self.state.one(target);
        self.line(match self.gauge {
            Some(gauge) => {
                format!(
                    "  {} {}",
                    pad(&sentence, BAR_COLUMN.saturating_sub(self.depth * INDENT)),
                    gauge.show(self.localizer, health, one).trim_end()
                )
            }
            None => {
                format!(
                    "  {} {}",
                    pad(&sentence, 34_usize.saturating_sub(self.depth * INDENT)),
                    Tone::Faint.on(health_figure(self.localizer, health, one))
                )
            }
        });
    }

    pub fn add(&mut self, event: &Event) {
        let localizer = self.localizer;
        let who = |id| localizer.who(id);
        if matches!(
            event,
            Event::Turn { .. } | Event::Action { .. } | Event::Answer(_) | Event::Strike { .. }
        ) {
            self.landing = None;
        }
        match *event {
            Event::Reminder(DueRoll::Answer(answer)) => self.offer(answer),
            Event::Reminder(DueRoll::Concentration { holder, difficulty }) => {
                let (stat, dc) = (localizer.stat(difficulty.stat), difficulty.dc);
                self.indented(Tone::Warning.on(say!(
                    localizer,
                    "remind-concentration",
                    who = who(holder),
                    stat = stat,
                    dc = dc
                )))
            }
            Event::Order(_)
            | Event::Sort { .. }
            | Event::Reminder(_)
            | Event::Refill { .. }
            | Event::End(_) => {}
            Event::Rest(rest) => self.heading(say!(localizer, &format!("{}-rest", word(rest)))),
            Event::Fight => {
                standings::fight_heading(localizer).into_iter().for_each(|it| self.heading(it))
            }
            Event::Renewed { actor, supply, to } => {
                let head = say!(localizer, "regains", who = who(actor));
                if self.open.as_ref().is_none_or(|open| open.head != head) {
                    self.begin(head, false);
                }
                let name =
                    localizer.word(&localizer.fight.compiled.profile(actor).supplies[supply].name);
                self.clause(format!("{name} {to}"));
            }
            Event::Answer(answer) if answer.trigger.is_a_rest() => {
                let action = Tone::Strong.on(localizer.action(answer.actor, answer.action));
                self.begin(say!(localizer, "uses", who = who(answer.actor), action = action), true);
            }
            Event::Answer(answer) => {
                self.depth += 1;
                self.begin(
                    format!("↳ {}", self.answering("answers", answer, &[answer.action])),
                    true,
                );
            }
            Event::Answered => {
                self.close();
                self.depth = self.depth.saturating_sub(1);
            }
            Event::Cancel { answer, succeeds } => {
                let id = if succeeds {
                    format!("cancels-{}", word(answer.trigger))
                } else {
                    "cancel-fails".into()
                };
                self.clause(say!(localizer, &id));
            }
            Event::Prevented { amount, left, .. } => {
                self.clause(say!(localizer, "prevents", amount = amount, left = left))
            }
            Event::Unanswered(limit) => {
                let id = format!("limit-{}", word(limit));
                self.indented(Tone::Warning.on(say!(
                    localizer,
                    &id,
                    depth = MOST_DEPTH,
                    count = count(&localizer, MOST_ANSWERS.into())
                )));
            }
            Event::Joins { target } => {
                self.line(Tone::Strong.on(say!(localizer, "joins", who = who(target))))
            }
            Event::Leaves { target } => self.line(say!(localizer, "leaves", who = who(target))),
            Event::Working(ref numbers) => self.working.clone_from(numbers),
            Event::Concentration { target, stat, roll, saved } => {
                self.begin(
                    format!("  {}", say!(localizer, "keeps-concentration", who = who(target))),
                    true,
                );
                self.clause(rolls::save(localizer, stat, roll, saved));
            }
            Event::Round(round) if self.gauge.is_none() => {
                self.line(Tone::Faint.on(say!(localizer, "round", round = round)))
            }
            Event::Turn { actor: Some(actor), why, .. } if self.gauge.is_none() => {
                self.close();
                // A referee's turns often tell nothing of their own.
                if localizer.fight.compiled.refereed {
                    self.line(
                        Tone::Faint
                            .on(format!("─ {}", say!(localizer, "turn-of", who = who(actor.id)))),
                    );
                }
                self.why(actor.id, why);
            }
            Event::Reroll(_) => self.line(say!(localizer, "reroll")),
            Event::Thwarted { actor, action } => self.line(say!(
                localizer,
                "thwarted",
                who = who(actor),
                action = localizer.action(actor, action)
            )),
            Event::Round(round) => {
                self.heading(say!(localizer, "round", round = round));
                self.round_told = true;
            }
            Event::Turn { turn, actor, why } => {
                self.turn(turn, actor);
                actor.into_iter().for_each(|actor| self.why(actor.id, why));
            }
            Event::Skip { actor, reason: Hindrance::Stunned(Some(name)) } => self.line(say!(
                localizer,
                "skip-held",
                who = who(actor),
                what = effects::name(localizer, EffectType::Stun, Some(name))
            )),
            Event::Skip { actor, reason } => {
                let own_turn = localizer.fight.compiled.scheme.gives_own_turns();
                let id =
                    if own_turn { format!("skip-{}", word(reason)) } else { "passed-over".into() };
                self.line(say!(localizer, &id, who = who(actor)));
            }
            Event::Recharge { actor, action, roll, needs } => {
                let id = if roll >= needs { "recharged" } else { "not-recharged" };
                self.line(say!(
                    localizer,
                    id,
                    action = localizer.action(actor, action),
                    roll = roll,
                    needs = needs
                ));
            }
            Event::Wait { actor } => self.line(say!(localizer, "waits", who = who(actor))),
            Event::Action { actor, action } => {
                let rule = localizer.fight.compiled.action(actor, action);
                let id = if rule.timing.is_free() { "uses-free" } else { "uses" };
                self.begin(
                    say!(
                        localizer,
                        id,
                        who = who(actor),
                        action = Tone::Strong.on(localizer.action(actor, action))
                    ),
                    !rule.is_basic,
                );
            }
            // The using up of what comes once a turn goes without saying.
            Event::Pool { actor, stat, change: -1, left: 0 }
                if localizer
                    .fight
                    .compiled
                    .profile(actor)
                    .refill
                    .contains(&(stat, Formula::Number(1))) => {}
            Event::Pool { stat, change, left, .. } => {
                self.clause(say!(
                    localizer,
                    "pool",
                    stat = localizer.stat(stat),
                    change = format!("{change:+}"),
                    left = left
                ));
            }
            Event::Area { centre, radius, ref inside } => {
                let names: Vec<_> = inside.iter().map(|id| localizer.name(*id)).collect();
                self.line(format!(
                    "  {}",
                    say!(
                        localizer,
                        "area",
                        who = who(centre),
                        radius = radius.units().to_string(),
                        names = names.join(", ")
                    )
                ));
            }
            Event::Strike { actor, action, strike, target, roll, hit } => {
                self.strike(actor, action, strike, target, roll, hit)
            }
            Event::Check { target } => self.begin(localizer.name(target), false),
            Event::Save { stat, roll: test, saved, .. } => {
                self.clause(rolls::save(localizer, stat, test, saved))
            }
            Event::Rider { name: None, .. } => {}
            Event::Rider { name: Some(name), .. } => {
                self.clause(Tone::Strong.on(localizer.quote(name)));
                self.runs_on = true;
            }
            Event::DamageRoll(part) => rolls::damage(localizer, part, &self.working)
                .into_iter()
                .for_each(|it| self.clause(it)),
            Event::HealRoll { formula, rolled } => {
                let working = rolls::working(localizer, formula, &self.working);
                if working != rolled.to_string() {
                    self.clause(format!("{working} = {rolled}"));
                }
            }
            Event::Damage { cause, target, amount, absorbed, health, .. } => {
                let mut sentence = say!(localizer, "damage", who = who(target), amount = amount)
                    + &self.cause(cause);
                if absorbed > 0 {
                    sentence += &format!(", {}", say!(localizer, "absorbed", amount = absorbed));
                }
                self.with_health(sentence, target, health);
            }
            Event::Heal { target, amount, health, .. }
                if amount == health && localizer.fight.compiled.profile(target).health_unknown => {}
            Event::Heal { cause, target, amount, health } => {
                self.with_health(
                    say!(localizer, "heal", who = who(target), amount = amount)
                        + &self.cause(cause),
                    target,
                    health,
                );
            }
            Event::Down { target } => {
                self.indented(Tone::Bad.on(say!(localizer, "down", who = who(target))))
            }
            Event::DeathSave { target, natural, successes, failures } => {
                let (id, roll) = match natural {
                    None => ("death-save-struck", 0),
                    Some(20) => ("death-save-twenty", 20),
                    Some(natural) => ("death-save", natural),
                };
                self.line(format!(
                    "  {}",
                    say!(
                        localizer,
                        id,
                        who = who(target),
                        roll = roll,
                        successes = successes,
                        failures = failures
                    )
                ));
            }
            Event::Stable { target } => self.indented(say!(localizer, "stable", who = who(target))),
            Event::Death { target } => {
                self.indented(Tone::Bad.on(say!(localizer, "death", who = who(target))))
            }
            Event::Revive { target, .. } => {
                self.indented(Tone::Good.on(say!(localizer, "revive", who = who(target))))
            }
            Event::Effect { target, effect } if self.landing == Some((target, effect.name)) => {}
            Event::Effect { target, effect } => {
                self.landing = effect.ties.is_condition.then_some((target, effect.name));
                let name = effects::name_for_amount(
                    localizer,
                    effect.part.kind,
                    effect.name,
                    effect.part.amount,
                );
                let line = say!(localizer, "effect", effect = name, who = who(target))
                    + &effects::details(localizer, &effect);
                self.line(line);
                if let Some(turns) = effects::turns_stunned(&effect) {
                    self.line(say!(localizer, "stunned-for", who = who(target), turns = turns));
                }
            }
            Event::EffectFails { target, kind, name, percent } => {
                self.line(format!(
                    "  {}",
                    say!(
                        localizer,
                        "effect-fails",
                        effect = effects::name(localizer, kind, name),
                        who = who(target),
                        percent = percent.to_string()
                    )
                ));
            }
            Event::SaveAgain { target, effect, roll: test, saved } => {
                self.begin(
                    say!(
                        localizer,
                        "save-again",
                        who = who(target),
                        effect = effects::name(localizer, effect.part.kind, effect.name)
                    ),
                    true,
                );
                self.clause(rolls::save(
                    localizer,
                    effect.save_ends.map_or(StatId::at(0), |save| save.stat),
                    test,
                    saved,
                ));
            }
            Event::Expired { target, effect } => {
                let line = say!(
                    localizer,
                    "expired",
                    effect = effects::name(localizer, effect.part.kind, effect.name),
                    who = who(target)
                );
                self.line_once(line);
            }
            Event::Initiative { target, from, to } => {
                self.line(say!(localizer, "initiative", who = who(target), from = from, to = to))
            }
            Event::Rejected { target, kind, name, reason } => {
                let effect = kind.map_or_else(
                    || say!(localizer, "healing"),
                    |kind| effects::name(localizer, kind, name),
                );
                self.line(Tone::Warning.on(say!(
                    localizer,
                    "rejected",
                    effect = effect,
                    who = who(target),
                    reason = word(reason)
                )));
            }
            Event::Element { target, element } => {
                self.line(format!(
                    "  {}",
                    say!(
                        localizer,
                        "element",
                        who = who(target),
                        element = localizer.word(word(element))
                    )
                ));
            }
            Event::Reaction { target, reaction } => {
                let [one, other] = reaction.elements().map(|element| localizer.word(word(element)));
                let name = Tone::Strong.on(localizer.word(&format!("{reaction:?}")));
                self.begin(
                    format!(
                        "  {}",
                        say!(
                            localizer,
                            "reaction",
                            who = who(target),
                            one = one,
                            other = other,
                            reaction = name
                        )
                    ),
                    true,
                );
            }
        }
    }

    fn turn(&mut self, turn: u32, actor: Option<Place>) {
        let localizer = self.localizer;
        if !std::mem::take(&mut self.round_told) {
            self.line(String::new());
        }
        self.line(Tone::Strong.on(say!(localizer, "turn", turn = turn)));
        self.line(match actor {
            Some(actor) => {
                say!(
                    localizer,
                    "acting",
                    who = localizer.who(actor.id),
                    initiative = actor.initiative
                )
            }
            None => say!(localizer, "all-stunned"),
        });
    }

    fn why(&mut self, actor: CombatantId, why: Why) {
        let (localizer, who) = (self.localizer, self.localizer.who(actor));
        match why {
            Why::Own { priority: 0 } => {}
            Why::Own { priority } => self.line(say!(
                localizer,
                "by-priority",
                who = who,
                priority = format!("{priority:+}")
            )),
            Why::Extra => self.line(say!(localizer, "extra-turn", who = who)),
        }
    }

    fn cause(&self, cause: Cause) -> String {
        match cause {
            Cause::Effect(kind, name) => {
                format!(" ({})", effects::name(self.localizer, kind, name))
            }
            _ => String::new(),
        }
    }

    fn strike(
        &mut self,
        actor: CombatantId,
        action: ActionId,
        strike: usize,
        target: CombatantId,
        roll: HitRoll,
        hit: Hit,
    ) {
        let (localizer, action) =
            (self.localizer, self.localizer.fight.compiled.action(actor, action));
        let name = action.strikes[strike]
            .name
            .as_ref()
            .map(|name| localizer.word(name) + " ")
            .unwrap_or_default();
        let aimed = format!("{name}→ {}", localizer.name(target));
        let alone = matches!(action.reach, Reach::One)
            && action.strikes.len() == 1
            && action.strikes[0].attacks == Formula::Number(1);
        match &mut self.open {
            _ if action.is_basic => self.begin(
                say!(
                    localizer,
                    "attacks",
                    actor = localizer.name(actor),
                    who = localizer.who(target)
                ),
                true,
            ),
            Some(_) if alone && target == actor => {}
            Some(open) if alone && width(&open.head) < BAR_COLUMN => {
                open.head += &format!(" {aimed}")
            }
            _ => self.begin(format!("  {aimed}"), false),
        }
        let verdict = match hit {
            Hit::Miss => say!(localizer, "miss"),
            Hit::Normal => say!(localizer, "hit"),
            Hit::DiceTwice | Hit::Multiplied(_) => Tone::Strong.on(say!(localizer, "critical")),
        };
        match roll {
            HitRoll::Sure if hit == Hit::Normal => {}
            HitRoll::Sure => self.clause(verdict),
            HitRoll::Percent(percent) => self.clause(format!(
                "{}: {verdict}",
                say!(localizer, "percent-to-hit", percent = percent.to_string())
            )),
            HitRoll::D20(test) if test.natural == 1 || test.natural == 20 => {
                self.clause(format!(
                    "{}: {verdict}",
                    say!(
                        localizer,
                        "natural",
                        dice = rolls::die(localizer, test),
                        natural = test.natural
                    )
                ));
            }
            HitRoll::D20(test) => {
                self.clause(format!("{}: {verdict}", rolls::test(localizer, test)))
            }
        }
    }
}

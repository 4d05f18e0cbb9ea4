//! Events as sentences. The rolls of one strike join into one line that tells why.

use super::rolls;
use crate::battle::tables::{Formula, Reach};
use crate::battle::{MOST_ANSWERS, MOST_DEPTH, State};
use crate::effects::EffectType;
use crate::event::*;
use crate::terms::*;
use crate::ui::effects;
use crate::ui::messages::say;
use crate::ui::report::figures::count;
use crate::ui::standings::{self, Gauge, health_figure};
use crate::ui::text::{Tone, pad, width};
use crate::ui::voice::Voice;

/// Where health bars line up.
const BAR_COLUMN: usize = 46;
/// Of an answer, under what it answers.
const INDENT: usize = 2;

pub struct Sentences<'a> {
    voice: Voice<'a>,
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
    pub fn new(voice: Voice<'a>, state: &'a State, gauge: Option<Gauge>) -> Self {
        Self {
            voice,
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
        let voice = self.voice;
        let own = if answer.subject == answer.actor { "yes" } else { "no" };
        let what = say!(
            voice,
            &format!("trigger-{}", word(answer.trigger)),
            who = voice.who(answer.subject),
            own = own
        );
        let names = actions.iter().map(|it| Tone::Strong.on(voice.action(answer.actor, *it)));
        let action = Vec::from_iter(names).join(" / ");
        say!(voice, id, who = voice.who(answer.actor), what = what, action = action)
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
                    gauge.show(self.voice, health, one).trim_end()
                )
            }
            None => {
                format!(
                    "  {} {}",
                    pad(&sentence, 34_usize.saturating_sub(self.depth * INDENT)),
                    Tone::Faint.on(health_figure(self.voice, health, one))
                )
            }
        });
    }

    pub fn add(&mut self, event: &Event) {
        let voice = self.voice;
        let who = |id| voice.who(id);
        if matches!(
            event,
            Event::Turn { .. } | Event::Action { .. } | Event::Answer(_) | Event::Strike { .. }
        ) {
            self.landing = None;
        }
        match *event {
            Event::Reminder(DueRoll::Answer(answer)) => self.offer(answer),
            Event::Reminder(DueRoll::Concentration { holder, difficulty }) => {
                let (stat, dc) = (voice.stat(difficulty.stat), difficulty.dc);
                self.indented(Tone::Warning.on(say!(
                    voice,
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
            Event::Rest(rest) => self.heading(say!(voice, &format!("{}-rest", word(rest)))),
            Event::Fight => {
                standings::fight_heading(voice).into_iter().for_each(|it| self.heading(it))
            }
            Event::Renewed { actor, supply, to } => {
                let head = say!(voice, "regains", who = who(actor));
                if self.open.as_ref().is_none_or(|open| open.head != head) {
                    self.begin(head, false);
                }
                let name = voice.word(&voice.fight.tables.profile(actor).supplies[supply].name);
                self.clause(format!("{name} {to}"));
            }
            Event::Answer(answer) if answer.trigger.is_a_rest() => {
                let action = Tone::Strong.on(voice.action(answer.actor, answer.action));
                self.begin(say!(voice, "uses", who = who(answer.actor), action = action), true);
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
                self.clause(say!(voice, &id));
            }
            Event::Prevented { amount, left, .. } => {
                self.clause(say!(voice, "prevents", amount = amount, left = left))
            }
            Event::Unanswered(limit) => {
                let id = format!("limit-{}", word(limit));
                self.indented(Tone::Warning.on(say!(
                    voice,
                    &id,
                    depth = MOST_DEPTH,
                    count = count(&voice, MOST_ANSWERS.into())
                )));
            }
            Event::Joins { target } => {
                self.line(Tone::Strong.on(say!(voice, "joins", who = who(target))))
            }
            Event::Leaves { target } => self.line(say!(voice, "leaves", who = who(target))),
            Event::Working(ref numbers) => self.working.clone_from(numbers),
            Event::Concentration { target, stat, roll, saved } => {
                self.begin(
                    format!("  {}", say!(voice, "keeps-concentration", who = who(target))),
                    true,
                );
                self.clause(rolls::save(voice, stat, roll, saved));
            }
            Event::Round(round) if self.gauge.is_none() => {
                self.line(Tone::Faint.on(say!(voice, "round", round = round)))
            }
            Event::Turn { actor: Some(actor), why, .. } if self.gauge.is_none() => {
                self.close();
                // A referee's turns often tell nothing of their own.
                if voice.fight.tables.refereed {
                    self.line(
                        Tone::Faint
                            .on(format!("─ {}", say!(voice, "turn-of", who = who(actor.id)))),
                    );
                }
                self.why(actor.id, why);
            }
            Event::Reroll(_) => self.line(say!(voice, "reroll")),
            Event::Thwarted { actor, action } => self.line(say!(
                voice,
                "thwarted",
                who = who(actor),
                action = voice.action(actor, action)
            )),
            Event::Round(round) => {
                self.heading(say!(voice, "round", round = round));
                self.round_told = true;
            }
            Event::Turn { turn, actor, why } => {
                self.turn(turn, actor);
                actor.into_iter().for_each(|actor| self.why(actor.id, why));
            }
            Event::Skip { actor, reason: Hindrance::Stunned(Some(name)) } => self.line(say!(
                voice,
                "skip-held",
                who = who(actor),
                what = effects::name(voice, EffectType::Stun, Some(name))
            )),
            Event::Skip { actor, reason } => {
                let own_turn = voice.fight.tables.scheme.gives_own_turns();
                let id =
                    if own_turn { format!("skip-{}", word(reason)) } else { "passed-over".into() };
                self.line(say!(voice, &id, who = who(actor)));
            }
            Event::Recharge { actor, action, roll, needs } => {
                let id = if roll >= needs { "recharged" } else { "not-recharged" };
                self.line(say!(
                    voice,
                    id,
                    action = voice.action(actor, action),
                    roll = roll,
                    needs = needs
                ));
            }
            Event::Wait { actor } => self.line(say!(voice, "waits", who = who(actor))),
            Event::Action { actor, action } => {
                let rule = voice.fight.tables.action(actor, action);
                let id = if rule.timing.is_free() { "uses-free" } else { "uses" };
                self.begin(
                    say!(
                        voice,
                        id,
                        who = who(actor),
                        action = Tone::Strong.on(voice.action(actor, action))
                    ),
                    !rule.is_basic,
                );
            }
            // The using up of what comes once a turn goes without saying.
            Event::Pool { actor, stat, change: -1, left: 0 }
                if voice
                    .fight
                    .tables
                    .profile(actor)
                    .refill
                    .contains(&(stat, Formula::Number(1))) => {}
            Event::Pool { stat, change, left, .. } => {
                self.clause(say!(
                    voice,
                    "pool",
                    stat = voice.stat(stat),
                    change = format!("{change:+}"),
                    left = left
                ));
            }
            Event::Area { centre, radius, ref inside } => {
                let names: Vec<_> = inside.iter().map(|id| voice.name(*id)).collect();
                self.line(format!(
                    "  {}",
                    say!(
                        voice,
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
            Event::Check { target } => self.begin(voice.name(target), false),
            Event::Save { stat, roll: test, saved, .. } => {
                self.clause(rolls::save(voice, stat, test, saved))
            }
            Event::Rider { name: None, .. } => {}
            Event::Rider { name: Some(name), .. } => {
                self.clause(Tone::Strong.on(voice.quote(name)));
                self.runs_on = true;
            }
            Event::DamageRoll(part) => {
                rolls::damage(voice, part, &self.working).into_iter().for_each(|it| self.clause(it))
            }
            Event::HealRoll { formula, rolled } => {
                let working = rolls::working(voice, formula, &self.working);
                if working != rolled.to_string() {
                    self.clause(format!("{working} = {rolled}"));
                }
            }
            Event::Damage { cause, target, amount, absorbed, health, .. } => {
                let mut sentence =
                    say!(voice, "damage", who = who(target), amount = amount) + &self.cause(cause);
                if absorbed > 0 {
                    sentence += &format!(", {}", say!(voice, "absorbed", amount = absorbed));
                }
                self.with_health(sentence, target, health);
            }
            Event::Heal { target, amount, health, .. }
                if amount == health && voice.fight.tables.profile(target).health_unknown => {}
            Event::Heal { cause, target, amount, health } => {
                self.with_health(
                    say!(voice, "heal", who = who(target), amount = amount) + &self.cause(cause),
                    target,
                    health,
                );
            }
            Event::Down { target } => {
                self.indented(Tone::Bad.on(say!(voice, "down", who = who(target))))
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
                        voice,
                        id,
                        who = who(target),
                        roll = roll,
                        successes = successes,
                        failures = failures
                    )
                ));
            }
            Event::Stable { target } => self.indented(say!(voice, "stable", who = who(target))),
            Event::Death { target } => {
                self.indented(Tone::Bad.on(say!(voice, "death", who = who(target))))
            }
            Event::Revive { target, .. } => {
                self.indented(Tone::Good.on(say!(voice, "revive", who = who(target))))
            }
            Event::Effect { target, effect } if self.landing == Some((target, effect.name)) => {}
            Event::Effect { target, effect } => {
                self.landing = effect.ties.is_condition.then_some((target, effect.name));
                let name = effects::name_for_amount(
                    voice,
                    effect.part.kind,
                    effect.name,
                    effect.part.amount,
                );
                let line = say!(voice, "effect", effect = name, who = who(target))
                    + &effects::details(voice, &effect);
                self.line(line);
                if let Some(turns) = effects::turns_stunned(&effect) {
                    self.line(say!(voice, "stunned-for", who = who(target), turns = turns));
                }
            }
            Event::EffectFails { target, kind, name, percent } => {
                self.line(format!(
                    "  {}",
                    say!(
                        voice,
                        "effect-fails",
                        effect = effects::name(voice, kind, name),
                        who = who(target),
                        percent = percent.to_string()
                    )
                ));
            }
            Event::SaveAgain { target, effect, roll: test, saved } => {
                self.begin(
                    say!(
                        voice,
                        "save-again",
                        who = who(target),
                        effect = effects::name(voice, effect.part.kind, effect.name)
                    ),
                    true,
                );
                self.clause(rolls::save(
                    voice,
                    effect.save_ends.map_or(StatId::at(0), |save| save.stat),
                    test,
                    saved,
                ));
            }
            Event::Expired { target, effect } => {
                let line = say!(
                    voice,
                    "expired",
                    effect = effects::name(voice, effect.part.kind, effect.name),
                    who = who(target)
                );
                self.line_once(line);
            }
            Event::Initiative { target, from, to } => {
                self.line(say!(voice, "initiative", who = who(target), from = from, to = to))
            }
            Event::Rejected { target, kind, name, reason } => {
                let effect = kind.map_or_else(
                    || say!(voice, "healing"),
                    |kind| effects::name(voice, kind, name),
                );
                self.line(Tone::Warning.on(say!(
                    voice,
                    "rejected",
                    effect = effect,
                    who = who(target),
                    reason = word(reason)
                )));
            }
            Event::Element { target, element } => {
                self.line(format!(
                    "  {}",
                    say!(voice, "element", who = who(target), element = voice.word(word(element)))
                ));
            }
            Event::Reaction { target, reaction } => {
                let [one, other] = reaction.elements().map(|element| voice.word(word(element)));
                let name = Tone::Strong.on(voice.word(&format!("{reaction:?}")));
                self.begin(
                    format!(
                        "  {}",
                        say!(
                            voice,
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
        let voice = self.voice;
        if !std::mem::take(&mut self.round_told) {
            self.line(String::new());
        }
        self.line(Tone::Strong.on(say!(voice, "turn", turn = turn)));
        self.line(match actor {
            Some(actor) => {
                say!(voice, "acting", who = voice.who(actor.id), initiative = actor.initiative)
            }
            None => say!(voice, "all-stunned"),
        });
    }

    fn why(&mut self, actor: CombatantId, why: Why) {
        let (voice, who) = (self.voice, self.voice.who(actor));
        match why {
            Why::Own { priority: 0 } => {}
            Why::Own { priority } => {
                self.line(say!(voice, "by-priority", who = who, priority = format!("{priority:+}")))
            }
            Why::Extra => self.line(say!(voice, "extra-turn", who = who)),
        }
    }

    fn cause(&self, cause: Cause) -> String {
        match cause {
            Cause::Effect(kind, name) => format!(" ({})", effects::name(self.voice, kind, name)),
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
        let (voice, action) = (self.voice, self.voice.fight.tables.action(actor, action));
        let name = action.strikes[strike]
            .name
            .as_ref()
            .map(|name| voice.word(name) + " ")
            .unwrap_or_default();
        let aimed = format!("{name}→ {}", voice.name(target));
        let alone = matches!(action.reach, Reach::One)
            && action.strikes.len() == 1
            && action.strikes[0].attacks == Formula::Number(1);
        match &mut self.open {
            _ if action.is_basic => self.begin(
                say!(voice, "attacks", actor = voice.name(actor), who = voice.who(target)),
                true,
            ),
            Some(_) if alone && target == actor => {}
            Some(open) if alone && width(&open.head) < BAR_COLUMN => {
                open.head += &format!(" {aimed}")
            }
            _ => self.begin(format!("  {aimed}"), false),
        }
        let verdict = match hit {
            Hit::Miss => say!(voice, "miss"),
            Hit::Normal => say!(voice, "hit"),
            Hit::DiceTwice | Hit::Multiplied(_) => Tone::Strong.on(say!(voice, "critical")),
        };
        match roll {
            HitRoll::Sure if hit == Hit::Normal => {}
            HitRoll::Sure => self.clause(verdict),
            HitRoll::Percent(percent) => self.clause(format!(
                "{}: {verdict}",
                say!(voice, "percent-to-hit", percent = percent.to_string())
            )),
            HitRoll::D20(test) if test.natural == 1 || test.natural == 20 => {
                self.clause(format!(
                    "{}: {verdict}",
                    say!(voice, "natural", dice = rolls::die(voice, test), natural = test.natural)
                ));
            }
            HitRoll::D20(test) => self.clause(format!("{}: {verdict}", rolls::test(voice, test))),
        }
    }
}

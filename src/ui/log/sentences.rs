//! Events as sentences. The rolls of one strike join into one line that tells why.

use crate::battle::State;
use crate::battle::tables::Reach;
use crate::dice::Keep;
use crate::event::*;
use crate::terms::*;
use crate::ui::effects;
use crate::ui::messages::say;
use crate::ui::standings::{Gauge, health_figure};
use crate::ui::text::{Tone, pad, width};
use crate::ui::voice::Voice;

/// Where health bars line up.
const BAR_COLUMN: usize = 46;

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
        }
    }

    pub fn take(&mut self) -> Vec<String> {
        self.close();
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
        self.open = Some(OpenLine { head, clauses: Vec::new(), stands_alone });
    }

    fn line(&mut self, line: String) {
        self.begin(line, true);
        self.close();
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
                    pad(&sentence, BAR_COLUMN),
                    gauge.show(self.voice, health, one).trim_end()
                )
            }
            None => {
                format!(
                    "  {} {}",
                    pad(&sentence, 34),
                    Tone::Faint.on(health_figure(self.voice, health, one))
                )
            }
        });
    }

    pub fn add(&mut self, event: &Event) {
        let voice = self.voice;
        let who = |id| voice.who(id);
        match *event {
            Event::Order(_) | Event::Sort { .. } | Event::Reminder(_) | Event::End(_) => {}
            Event::Round(round) if self.gauge.is_none() => {
                self.line(Tone::Faint.on(say!(voice, "round", round = round)))
            }
            Event::Turn { actor: Some(_), .. } if self.gauge.is_none() => self.close(),
            Event::Round(round) => {
                self.line(String::new());
                self.line(Tone::Strong.on(say!(voice, "round", round = round)));
                self.round_told = true;
            }
            Event::Turn { turn, actor } => self.turn(turn, actor),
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
                let id = if rule.timing == crate::battle::tables::Timing::Main {
                    "uses"
                } else {
                    "uses-free"
                };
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
            Event::Save { stat, roll: test, saved, .. } => {
                self.clause(self.save(stat, test, saved))
            }
            Event::Rider { name, .. } => {
                self.clause(Tone::Strong.on(voice.quote(name)));
                self.runs_on = true;
            }
            Event::DamageRoll(part) => self.part(part),
            Event::HealRoll { formula, rolled } => {
                if voice.quote(formula) != rolled.to_string() {
                    self.clause(format!("{} = {rolled}", voice.quote(formula)));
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
                self.line(format!("  {}", Tone::Bad.on(say!(voice, "down", who = who(target)))))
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
            Event::Stable { target } => {
                self.line(format!("  {}", say!(voice, "stable", who = who(target))))
            }
            Event::Death { target } => {
                self.line(format!("  {}", Tone::Bad.on(say!(voice, "death", who = who(target)))))
            }
            Event::Revive { target, .. } => {
                self.line(format!("  {}", Tone::Good.on(say!(voice, "revive", who = who(target)))))
            }
            Event::Effect { target, effect } => {
                let name = effects::name(voice, effect.part.kind, effect.name);
                self.line(
                    say!(voice, "effect", effect = name, who = who(target))
                        + &effects::details(voice, &effect),
                );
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
                        percent = percent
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
                self.clause(self.save(
                    effect.save_ends.map_or(StatId::at(0), |save| save.stat),
                    Some(test),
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
                self.close();
                // The parts of one named effect end together.
                if self.lines.last() != Some(&line) {
                    self.line(line);
                }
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
            && action.strikes[0].attacks == crate::battle::tables::Formula::Number(1);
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
            Hit::DiceTwice | Hit::Doubled => Tone::Strong.on(say!(voice, "critical")),
        };
        match roll {
            HitRoll::Sure if hit == Hit::Normal => {}
            HitRoll::Sure => self.clause(verdict),
            HitRoll::Percent(percent) => self
                .clause(format!("{}: {verdict}", say!(voice, "percent-to-hit", percent = percent))),
            HitRoll::D20(test) if test.natural == 1 || test.natural == 20 => {
                self.clause(format!(
                    "{}: {verdict}",
                    say!(voice, "natural", dice = self.die(test), natural = test.natural)
                ));
            }
            HitRoll::D20(test) => self.clause(format!("{}: {verdict}", self.test(test))),
        }
    }

    fn die(&self, test: D20Roll) -> String {
        match test.dice.keep {
            Keep::All => "d20".into(),
            Keep::Highest(_) => say!(self.voice, "d20-better"),
            Keep::Lowest(_) => say!(self.voice, "d20-worse"),
        }
    }

    fn test(&self, test: D20Roll) -> String {
        let D20Roll { natural, bonus, against, .. } = test;
        let (sign, total) = (if bonus < 0 { '-' } else { '+' }, test.total());
        let sum = format!("{} {natural} {sign} {} = {total}", self.die(test), bonus.unsigned_abs());
        say!(self.voice, "test", sum = sum, against = against)
    }

    fn save(&self, stat: StatId, test: Option<D20Roll>, saved: bool) -> String {
        let voice = self.voice;
        let verdict = say!(voice, if saved { "save-made" } else { "save-failed" });
        format!(
            "{} {}: {verdict}",
            voice.stat(stat),
            test.map_or_else(|| say!(voice, "save-while-down"), |test| self.test(test))
        )
    }

    fn part(&mut self, part: DamageRoll) {
        let voice = self.voice;
        let DamageRoll { rolled, bonus, hit, halved, defense, amount, .. } = part;
        let formula = voice.quote(part.formula);
        let is_plain = formula == rolled.to_string();
        let mut clause = match (is_plain, hit) {
            (true, _) => formula,
            (false, Hit::DiceTwice) => {
                say!(voice, "dice-twice", formula = formula, rolled = rolled)
            }
            (false, _) => format!("{formula} = {rolled}"),
        };
        if part.kind != DamageType::UNTYPED {
            clause += &format!(" {}", voice.damage_type(part.kind));
        }
        let steps = [
            (hit == Hit::Doubled, "doubled"),
            (halved, "halved"),
            (defense.immune, "immune"),
            (defense.resists && !defense.immune, "resisted"),
            (defense.vulnerable && !defense.immune, "vulnerable"),
        ];
        let steps = steps.into_iter().filter(|step| step.0).map(|step| say!(voice, step.1));
        let steps: Vec<_> =
            (bonus != 0).then(|| format!("{bonus:+}")).into_iter().chain(steps).collect();
        if !steps.is_empty() {
            self.clause(format!("{clause}, {}: {amount}", steps.join(", ")));
        } else if !is_plain || part.kind != DamageType::UNTYPED {
            self.clause(clause);
        }
    }
}

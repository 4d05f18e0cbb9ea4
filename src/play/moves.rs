//! Carries out the commands that change a battle.

use std::sync::Arc;

use super::command::{Refusal, Word, joined};
use super::{Game, Journal, Moment, Move, Played};
use crate::battle::referee::Side;
use crate::battle::tables::Timing;
use crate::battle::{Battle, Choice, IllegalChoice};
use crate::combatant::Life;
use crate::dice::formula::narrow;
use crate::dice::notation::roll_text;
use crate::event::*;
use crate::scenario::Fight;
use crate::turn_order::Scheme;

/// What a move did that is no event of the rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Remark {
    Joined(Vec<CombatantId>),
    Left(Vec<CombatantId>),
    Delays(CombatantId),
    Recharged(CombatantId, ActionId),
    Rolled(String, i32),
}

type Done = Result<Option<Remark>, Refusal>;

impl Game {
    /// Works on a copy, so that a refusal halfway leaves nothing behind.
    pub(super) fn make_move(
        &mut self,
        verb: &'static str,
        words: &[Word],
    ) -> Result<Move, Refusal> {
        let before = self.now().clone();
        if before.state.outcome.is_some() && verb != "roll" {
            return Err(Refusal::Over);
        }
        let fight = match verb {
            "add" => Arc::new(self.with_newcomers(words)?),
            "set" => Arc::new(self.with_setting(words)?),
            "tag" => Arc::new(with_label(&before, words)?),
            _ => before.fight.clone(),
        };
        let mut battle = Battle::resume(
            &fight.tables,
            before.state.clone(),
            before.chance.clone(),
            Journal(Vec::new()),
        );
        let mut hands = Hands { battle: &mut battle, before: &before, verb };
        let remark = match verb {
            "act" | "auto" | "next" | "delay" => hands.take_turn(words)?,
            _ => hands.edit(words)?,
        };
        battle.settle_effects();
        if !fight.tables.refereed || matches!(verb, "act" | "auto" | "next" | "delay") {
            self.control.run_on(&mut battle);
        }
        let Battle { state, chance, subscriber, .. } = battle;
        Ok(Move {
            line: String::new(),
            remark,
            events: subscriber.0,
            after: Moment { fight, state, chance },
        })
    }
}

/// The name of a tag, and the words that say when it ends.
fn name_and_ending(words: &[Word]) -> (String, &[Word]) {
    let ends = |word: &Word| {
        word.is("until") || word.is("for") || !word.quoted && word.text.parse::<i64>().is_ok()
    };
    let (name, ending) =
        words.split_at(words.iter().skip(1).position(ends).map_or(words.len(), |at| at + 1));
    (joined(name), ending)
}

fn with_label(before: &Moment, words: &[Word]) -> Result<Fight, Refusal> {
    let (_, rest) =
        before.whom_and_rest(words).map_err(|refusal| refusal.unwrap_or(Refusal::Usage("tag")))?;
    let mut fight = Fight::clone(&before.fight);
    fight
        .label(&name_and_ending(rest).0)
        .map_err(|problem| Refusal::Scenario(problem.fault.to_string()))?;
    Ok(fight)
}

struct Hands<'a, 'b> {
    battle: &'a mut Played<'b>,
    before: &'a Moment,
    verb: &'static str,
}

impl Hands<'_, '_> {
    fn usage(&self) -> Refusal {
        Refusal::Usage(self.verb)
    }

    fn whom(&self, words: &[Word]) -> Result<Vec<CombatantId>, Refusal> {
        if words.is_empty() { Err(self.usage()) } else { self.before.whom(words) }
    }

    fn one(&self, words: &[Word]) -> Result<CombatantId, Refusal> {
        <[_; 1]>::try_from(self.whom(words)?).map(|[one]| one).map_err(|_| self.usage())
    }

    /// A number, or dice that the person asks us to throw.
    fn number(&mut self, words: &[Word]) -> Result<i32, Refusal> {
        let text = joined(words);
        roll_text(&text, &mut self.battle.chance).map(narrow).ok_or(Refusal::NotANumber(text))
    }

    fn amount(&mut self, words: &[Word]) -> Result<i32, Refusal> {
        match self.number(words)? {
            ..0 if joined(words).parse::<i32>().is_ok() => Err(Refusal::NotANumber(joined(words))),
            amount => Ok(amount.max(0)),
        }
    }

    fn take_turn(&mut self, words: &[Word]) -> Done {
        let refereed = self.battle.tables.refereed;
        let Some(open) = self.battle.state.open else {
            let anyone = self.battle.state.combatants.iter().any(|one| one.is_alive());
            return match self.verb {
                _ if !anyone => Err(Refusal::Empty),
                "next" => Ok(None),
                _ => Err(IllegalChoice::NoTurn.into()),
            };
        };
        match self.verb {
            "delay" => return self.delay(open.actor, words),
            "auto" | "next" if !words.is_empty() => return Err(self.usage()),
            "auto" => self.battle.choose(&Choice::Tactics)?,
            "next" => self.battle.choose(&Choice::Wait)?,
            _ if words.is_empty() => return Err(self.usage()),
            _ => {
                let whole =
                    self.before.action_of(open.actor, words).map(|action| (action, Vec::new()));
                let (action, targets) = match words.iter().rposition(|word| word.is("on")) {
                    Some(on) if whole.is_err() => (
                        self.before.action_of(open.actor, &words[..on])?,
                        self.whom(&words[on + 1..])?,
                    ),
                    _ => whole?,
                };
                let choice = Choice::Act { action, targets };
                if !refereed {
                    self.battle.choose(&choice)?;
                    return Ok(None);
                }
                match self.battle.view().check(&choice) {
                    Ok(()) | Err(IllegalChoice::NoTarget | IllegalChoice::Target(_)) => {
                        self.battle.declare(open.actor, action)
                    }
                    Err(illegal) => return Err(illegal.into()),
                }
                if self.battle.tables.action(open.actor, action).timing == Timing::Main {
                    self.battle.end_turn();
                }
            }
        }
        Ok(None)
    }

    fn delay(&mut self, actor: CombatantId, words: &[Word]) -> Done {
        let state = &self.battle.state;
        let is_to_come =
            |id: &CombatantId| *id != actor && state.one(*id).is_alive() && !state.one(*id).acted;
        let other = match words {
            [] => state.order.list().iter().copied().find(is_to_come),
            [after, whom @ ..] if after.is("after") => Some(self.one(whom)?).filter(is_to_come),
            whom => Some(self.one(whom)?).filter(is_to_come),
        };
        let by_the_list = matches!(self.battle.tables.scheme, Scheme::Rounds | Scheme::Priority);
        let unspent =
            state.open.is_some_and(|open| open.main_taken.is_none()) && state.one(actor).is_alive();
        self.battle
            .delay_after(other.filter(|_| by_the_list && unspent).ok_or(Refusal::NobodyToWaitFor)?);
        Ok(Some(Remark::Delays(actor)))
    }

    fn edit(&mut self, words: &[Word]) -> Done {
        let old = &self.before.fight.tables;
        match self.verb {
            "add" | "set" => {
                self.battle.carry_over(old);
                self.battle.state.settle_outcome(self.battle.tables);
                let newcomers: Vec<_> = self.battle.state.ids().skip(old.names.len()).collect();
                Ok((!newcomers.is_empty()).then_some(Remark::Joined(newcomers)))
            }
            "roll" if words.is_empty() => Err(self.usage()),
            "roll" => Ok(Some(Remark::Rolled(joined(words), self.number(words)?))),
            "move" => {
                let at = words
                    .iter()
                    .position(|word| word.is("before") || word.is("after"))
                    .ok_or(self.usage())?;
                let (mover, other) = (self.one(&words[..at])?, self.one(&words[at + 1..])?);
                if mover == other {
                    return Err(self.usage());
                }
                self.battle.place(
                    mover,
                    if words[at].is("before") { Side::Before } else { Side::After },
                    other,
                );
                Ok(None)
            }
            "recharge" => {
                let actor = self.battle.state.open.ok_or(IllegalChoice::NoTurn)?.actor;
                let action = self.before.action_of(actor, words)?;
                self.battle
                    .give_recharge(actor, action)
                    .then_some(Some(Remark::Recharged(actor, action)))
                    .ok_or(Refusal::NotSpent)
            }
            "remove" => {
                let ids = self.whom(words)?;
                self.each(&ids, |hands, id| {
                    hands.battle.remove(id);
                    Ok(())
                })?;
                Ok(Some(Remark::Left(ids)))
            }
            "down" | "kill" => self.each(&self.whom(words)?, |hands, id| {
                let one = hands.battle.state.one(id);
                one.can_bear().or_else(|why| {
                    if hands.verb == "kill" && one.is_alive() {
                        Ok(())
                    } else {
                        Err(Refusal::Rejected(id, why))
                    }
                })?;
                hands.battle.fell(id, hands.verb == "kill");
                Ok(())
            }),
            _ => {
                let (ids, rest) = self
                    .before
                    .whom_and_rest(words)
                    .map_err(|refusal| refusal.unwrap_or(self.usage()))?;
                self.edit_each(&ids, rest)
            }
        }
    }

    /// Each one once, and only while the battle lasts.
    fn each(
        &mut self,
        ids: &[CombatantId],
        mut edit: impl FnMut(&mut Self, CombatantId) -> Result<(), Refusal>,
    ) -> Done {
        for (at, &id) in ids.iter().enumerate() {
            if !ids[..at].contains(&id) && !self.battle.is_over() {
                edit(self, id)?;
            }
        }
        Ok(None)
    }

    fn edit_each(&mut self, ids: &[CombatantId], rest: &[Word]) -> Done {
        let (verb, words) = (self.verb, &self.battle.tables.words);
        let rejected = |id| move |why| Refusal::Rejected(id, why);
        match verb {
            "tag" => {
                let effect = self.tag(rest)?;
                self.each(ids, |hands, id| {
                    hands.battle.land(id, effect, false).map_err(rejected(id))
                })
            }
            "untag" => self.each(ids, |hands, id| {
                hands.battle.dispel(id, hands.before.borne_by(id, rest)?);
                Ok(())
            }),
            "deathsave" => {
                let natural = match joined(rest).to_lowercase().as_str() {
                    "success" | "pass" | "+" => 10,
                    "failure" | "fail" | "-" => 9,
                    _ => Some(self.number(rest)?)
                        .filter(|roll| (1..=20).contains(roll))
                        .ok_or(self.usage())?,
                };
                self.each(ids, |hands, id| match hands.battle.state.one(id).life {
                    Life::Down { .. } => {
                        hands.battle.death_save(id, natural);
                        Ok(())
                    }
                    _ => Err(Refusal::NotDown(id)),
                })
            }
            "damage" => {
                let is_type = |word: &Word| word.text.chars().all(char::is_alphabetic);
                let (amount, kind) = match rest {
                    [amount @ .., kind] if !amount.is_empty() && is_type(kind) => {
                        (amount, kind.text.to_lowercase())
                    }
                    amount => (amount, String::new()),
                };
                let kind = DamageType::at(
                    words.types.iter().position(|known| known.to_lowercase() == kind).unwrap_or(0),
                );
                let amount = self.amount(amount)?;
                self.each(ids, |hands, id| match hands.battle.state.one(id).is_alive() {
                    true => {
                        hands.battle.deal(id, amount, kind);
                        Ok(())
                    }
                    false => Err(Refusal::Rejected(id, EffectError::Dead)),
                })
            }
            "init" => {
                let initiative = self.number(rest)?;
                self.each(ids, |hands, id| {
                    hands.battle.set_initiative(id, initiative).map_err(rejected(id))
                })
            }
            _ => {
                let amount = self.amount(rest)?;
                self.each(ids, |hands, id| match verb.parse() {
                    Ok(kind) => hands.battle.inflict(id, kind, amount).map_err(rejected(id)),
                    Err(_) => hands.restore(id, amount).map_err(rejected(id)),
                })
            }
        }
    }

    fn restore(&mut self, id: CombatantId, amount: i32) -> Result<(), EffectError> {
        let one = self.battle.state.one(id);
        // Of unknown health only the damage is counted, and that starts again from a fall.
        let unknown =
            self.battle.tables.profile(id).health_unknown && !one.is_standing() && amount > 0;
        let amount = if unknown { one.max_health } else { amount };
        if self.verb == "revive" {
            self.battle.raise(id, Cause::Referee, amount);
            return Ok(());
        }
        self.battle.heal(id, Cause::Referee, amount)
    }

    fn tag(&mut self, words: &[Word]) -> Result<Effect, Refusal> {
        let (name, ending) = name_and_ending(words);
        let ending: Vec<_> = ending
            .iter()
            .filter(|word| !["for", "turn", "turns", "the"].iter().any(|it| word.is(it)))
            .cloned()
            .collect();
        let ends = match &ending[..] {
            [] => Ends::Never,
            [until, moment, whom @ ..]
                if until.is("until") && (moment.is("start") || moment.is("end")) =>
            {
                let whom = self.one(
                    whom.split_first().filter(|(of, _)| of.is("of")).map_or(whom, |(_, whom)| whom),
                )?;
                if moment.is("start") { Ends::TurnStart(whom) } else { Ends::TurnEnd(whom) }
            }
            [turns] if let Ok(turns @ 1..) = turns.text.parse() => Ends::After(turns),
            _ => return Err(self.usage()),
        };
        let labels = &self.battle.tables.words.labels;
        let name = labels
            .iter()
            .position(|label| label.to_lowercase() == name.trim().to_lowercase())
            .map(LabelId::at);
        Ok(Effect { name, ends, ..Effect::plain(EffectType::Tag, 0) })
    }
}

//! Parses a whole line: dispatches on its verb, and parses the simple commands.

use super::{Read, Reader};
use crate::battle::Choice;
use crate::battle::referee::Side;
use crate::effects::EffectType;
use crate::play::command::{Command, Deed, Edit, Query, Refusal, Verb};
use crate::play::names::Wildcard;
use crate::play::tokens::{Word, joined, split};
use crate::scenario::problem::shortened;
use crate::scenario::setting::SettingError;
use crate::terms::{ActionId, CombatantId};

const LONGEST_LINE: usize = 4_000;

impl Reader<'_> {
    pub fn command(&mut self, line: &str) -> Read<Command> {
        if line.len() > LONGEST_LINE {
            return Err(Refusal::UnknownCommand { word: shortened(line), near: None });
        }
        let words = split(line);
        let (first, words) = words.split_at(words.len().min(1));
        let verb = Verb::parse(&joined(first).to_lowercase())?;
        let may_stand_alone = verb.takes().is_empty()
            || matches!(verb, Verb::Delay | Verb::Save | Verb::Fight | Verb::Show);
        let has_too_much = verb.takes().is_empty() && !words.is_empty() && verb != Verb::Help;
        if has_too_much || words.is_empty() && !may_stand_alone {
            return Err(Refusal::Usage(verb));
        }
        let deed = match verb {
            Verb::Undo => return Ok(Command::Undo),
            Verb::Redo => return Ok(Command::Redo),
            Verb::Odds => return Ok(Command::Ask(Query::Odds)),
            Verb::Hint => return Ok(Command::Ask(Query::Hint)),
            Verb::Show if words.is_empty() => return Ok(Command::Ask(Query::Show)),
            Verb::Show => return Ok(Command::Ask(Query::Inspect(self.whom(verb, words)?))),
            Verb::Again => return Ok(Command::Ask(Query::Again)),
            Verb::Help => return Ok(Command::Ask(Query::Help)),
            Verb::Quit => return Ok(Command::Ask(Query::Quit)),
            Verb::Save => {
                return Ok(Command::Ask(Query::Save((!words.is_empty()).then(|| joined(words)))));
            }
            Verb::Roll => Deed::Roll { dice: joined(words), total: self.number(words)? },
            Verb::Fight => self.next_fight(words)?,
            Verb::Rest => self.rest(words)?,
            Verb::Next | Verb::Auto if self.now.view().leads_on() => self.next_fight(&[])?,
            _ if self.now.view().leads_on() => return Err(Refusal::Paused),
            _ if self.now.state.outcome.is_some() => return Err(Refusal::Over),
            Verb::Attack | Verb::Cast if self.now.fight.compiled.refereed => {
                self.rolled_action(verb, words)?
            }
            Verb::Act | Verb::Attack | Verb::Cast => {
                let (action, targets) = self.aimed_action(verb, words)?;
                Deed::Choose(Choice::Act { action, targets })
            }
            Verb::Preview => {
                let (action, targets) = self.aimed_action(verb, words)?;
                self.now.view().check(&Choice::Act { action, targets: targets.clone() })?;
                return Ok(Command::Ask(Query::Preview(action, targets)));
            }
            Verb::Check => self.check(words)?,
            Verb::Auto => Deed::Choose(Choice::Tactics),
            Verb::Next => Deed::Choose(Choice::Wait),
            Verb::Delay => match words {
                [] => Deed::Delay(None),
                [after, whom @ ..] if after.is("after") => Deed::Delay(Some(self.one(verb, whom)?)),
                whom => Deed::Delay(Some(self.one(verb, whom)?)),
            },
            Verb::Move => self.place(words)?,
            Verb::Recharge => {
                Deed::Recharge(self.actor()?, self.now.action_of(self.actor()?, words)?)
            }
            Verb::Hold | Verb::Release => {
                Deed::Hold(self.triggered(verb, words)?, verb == Verb::Hold)
            }
            Verb::Answer => match self.triggered(verb, words)?[..] {
                [(owner, action)] => Deed::Answer(owner, action),
                _ => return Err(Refusal::Usage(verb)),
            },
            Verb::Add => self.add(words)?,
            Verb::Set => Deed::Set(joined(words).parse().map_err(|error| match error {
                SettingError::Form => Refusal::Usage(verb),
                error => error.into(),
            })?),
            Verb::Remove => Deed::Remove(self.whom(verb, words)?),
            Verb::Down => Deed::Edit(self.whom(verb, words)?, Edit::Down),
            Verb::Kill => Deed::Edit(self.whom(verb, words)?, Edit::Kill),
            Verb::Tag => self.tag(words)?,
            Verb::Untag => self.untag(words)?,
            Verb::Damage => {
                let (ids, rest) = self.whom_and_rest(verb, words)?;
                let (amount, kind) = self.typed_damage(rest)?;
                Deed::Edit(ids, Edit::Damage(amount, kind))
            }
            Verb::DeathSave => {
                let (ids, rest) = self.whom_and_rest(verb, words)?;
                Deed::Edit(ids, self.death_save(rest)?)
            }
            Verb::Init => {
                let (ids, rest) = self.whom_and_rest(verb, words)?;
                Deed::Edit(ids, Edit::Initiative(self.number(rest)?))
            }
            Verb::Heal => self.edit(verb, words, Edit::Heal)?,
            Verb::Revive => self.edit(verb, words, Edit::Revive)?,
            Verb::Shield => self.edit(verb, words, |n| Edit::Inflict(EffectType::Shield, n))?,
            Verb::Haste => self.edit(verb, words, |n| Edit::Inflict(EffectType::Haste, n))?,
            Verb::Slow => self.edit(verb, words, |n| Edit::Inflict(EffectType::Slow, n))?,
            Verb::Stun => self.edit(verb, words, |n| Edit::Inflict(EffectType::Stun, n))?,
        };
        Ok(Command::Make(deed))
    }

    /// `ACTION [on WHO]`
    fn aimed_action(&self, verb: Verb, words: &[Word]) -> Read<(ActionId, Vec<CombatantId>)> {
        let actor = self.actor()?;
        let whole = self.now.action_of(actor, words);
        match words.iter().rposition(|word| word.is("on")).map(|on| words.split_at(on)) {
            Some((_, [_])) if whole.is_err() => Err(Refusal::Usage(verb)),
            Some((action, [_, whom @ ..])) if whole.is_err() => {
                Ok((self.now.action_of(actor, action)?, self.now.whom(whom, Wildcard::Living)?))
            }
            _ => Ok((whole?, Vec::new())),
        }
    }

    /// `[WHO] ACTION`. Without a name, it means the actor's action if the actor has it, and
    /// otherwise everyone's.
    fn triggered(&self, verb: Verb, words: &[Word]) -> Read<Vec<(CombatantId, ActionId)>> {
        let everyones =
            self.now.triggered_actions(&self.now.state.ids().collect::<Vec<_>>(), words);
        let mut found = match (everyones, self.whom_and_rest(verb, words)) {
            (Err(_), Ok((owners, action))) => return self.now.triggered_actions(&owners, action),
            (found, _) => found?,
        };
        if verb != Verb::Answer && found.iter().any(|it| Ok(it.0) == self.actor()) {
            found.retain(|it| Ok(it.0) == self.actor());
        }
        Ok(found)
    }

    /// `WHO before|after WHO`
    fn place(&self, words: &[Word]) -> Read<Deed> {
        let usage = Refusal::Usage(Verb::Move);
        let at = words.iter().position(|word| word.is("before") || word.is("after"));
        let at = at.ok_or(usage.clone())?;
        let side = if words[at].is("before") { Side::Before } else { Side::After };
        let mover = self.one(Verb::Move, &words[..at])?;
        let other = self.one(Verb::Move, &words[at + 1..])?;
        if mover == other { Err(usage) } else { Ok(Deed::Place { mover, side, other }) }
    }

    /// `WHO AMOUNT`
    fn edit(&mut self, verb: Verb, words: &[Word], edit: fn(i32) -> Edit) -> Read<Deed> {
        let (ids, rest) = self.whom_and_rest(verb, words)?;
        Ok(Deed::Edit(ids, edit(self.amount(rest)?)))
    }

    fn death_save(&mut self, words: &[Word]) -> Read<Edit> {
        let natural = match joined(words).to_lowercase().as_str() {
            "success" | "pass" | "+" => 10,
            "failure" | "fail" | "-" => 9,
            _ => self.number(words)?,
        };
        match natural {
            1..=20 => Ok(Edit::DeathSave { natural }),
            _ => Err(Refusal::Usage(Verb::DeathSave)),
        }
    }
}

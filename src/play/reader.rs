//! Reads a typed line into a command, against the battle as it stands.

use super::command::{Command, Deed, Edit, Query, Refusal, Verb};
use super::names::{Wildcard, damage_type};
use super::rolls::means_concentration;
use super::words::{Word, joined, split};
use super::{CONDITIONS, DAMAGE_TYPES};
use crate::battle::compiled::Words;
use crate::battle::referee::Side;
use crate::battle::{Choice, IllegalChoice};
use crate::dice::Seeded;
use crate::dice::formula::narrow;
use crate::dice::notation::roll_text;
use crate::effects::{EffectType, Ends};
use crate::record::Moment;
use crate::scenario::model::{is_same_name, look_up};
use crate::scenario::problem::{nearest, shortened, slip_for};
use crate::scenario::setting::SettingError;
use crate::scenario::{Fight, Scenario};
use crate::terms::{ActionId, CombatantId, DamageType, word};

const LONGEST_LINE: usize = 4_000;

type Read<T> = Result<T, Refusal>;

pub struct Reader<'a> {
    pub now: &'a Moment,
    /// Throws the dice that a person types.
    pub chance: &'a mut Seeded,
    pub bestiary: &'a Scenario,
    pub classes: fn() -> &'static Scenario,
    /// Not for a line that was obeyed before.
    pub asks_back: bool,
    /// Damage types and tags that the fight asks about and nothing in it carries. It must learn them.
    pub new_words: Words,
}

pub fn verb(typed: &str) -> Read<Verb> {
    match typed {
        "?" => Ok(Verb::Help),
        "n" | "wait" => Ok(Verb::Next),
        "q" | "exit" => Ok(Verb::Quit),
        "dmg" => Ok(Verb::Damage),
        _ => typed.parse().map_err(|_| Refusal::UnknownCommand {
            near: nearest(typed, Verb::all().map(word)).map(String::from),
            word: shortened(typed),
        }),
    }
}

impl Reader<'_> {
    pub fn command(&mut self, line: &str) -> Read<Command> {
        if line.len() > LONGEST_LINE {
            return Err(Refusal::UnknownCommand { word: shortened(line), near: None });
        }
        let words = split(line);
        let (first, words) = words.split_at(words.len().min(1));
        let verb = verb(&joined(first).to_lowercase())?;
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
            Verb::Untag => {
                let (bearers, name) = self.whom_and_rest(verb, words)?;
                let holds = |id: &CombatantId| self.now.view().is_concentrating(*id);
                if means_concentration(&joined(name)) && bearers.iter().all(holds) {
                    return Ok(Command::Make(Deed::Concentration(bearers, None)));
                }
                let borne = bearers.into_iter().map(|id| Ok((id, self.now.borne_by(id, name)?)));
                Deed::Untag(borne.collect::<Read<_>>()?)
            }
            Verb::Damage => self.edit(verb, words, |it, words| {
                it.typed_damage(words).map(|(amount, kind)| Edit::Damage(amount, kind))
            })?,
            Verb::DeathSave => self.edit(verb, words, Self::death_save)?,
            Verb::Init => self.edit(verb, words, |it, n| it.number(n).map(Edit::Initiative))?,
            Verb::Heal => self.edit(verb, words, |it, n| it.amount(n).map(Edit::Heal))?,
            Verb::Revive => self.edit(verb, words, |it, n| it.amount(n).map(Edit::Revive))?,
            Verb::Shield => self.inflict(verb, words, EffectType::Shield)?,
            Verb::Haste => self.inflict(verb, words, EffectType::Haste)?,
            Verb::Slow => self.inflict(verb, words, EffectType::Slow)?,
            Verb::Stun => self.inflict(verb, words, EffectType::Stun)?,
        };
        Ok(Command::Make(deed))
    }

    /// A word that may be new is asked back if it is a slip away from a known one.
    pub(super) fn not_mistyped<'k>(
        &self,
        typed: &[Word],
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Read<()> {
        let word = joined(typed);
        let is_known = known.clone().any(|it| it.to_lowercase() == word.to_lowercase());
        self.ask_back(typed, slip_for(&word, known).filter(|_| !is_known))
    }

    /// Quotes say that a word is meant as it is.
    fn ask_back(&self, typed: &[Word], near: Option<&str>) -> Read<()> {
        match near.filter(|_| self.asks_back && !typed.iter().any(|word| word.quoted)) {
            Some(near) => {
                Err(Refusal::Mistyped { word: shortened(&joined(typed)), near: near.into() })
            }
            None => Ok(()),
        }
    }

    pub(super) fn actor(&self) -> Read<CombatantId> {
        let anyone = self.now.state.is_anyone_alive();
        let open = self.now.state.open.map(|open| open.actor);
        open.ok_or(if anyone { IllegalChoice::NoTurn.into() } else { Refusal::Empty })
    }

    /// Each one once.
    fn whom(&self, verb: Verb, words: &[Word]) -> Read<Vec<CombatantId>> {
        if words.is_empty() {
            return Err(Refusal::Usage(verb));
        }
        self.now.whom(words, Wildcard::of(verb)).map(once_each)
    }

    fn one(&self, verb: Verb, words: &[Word]) -> Read<CombatantId> {
        match self.whom(verb, words)?[..] {
            [one] => Ok(one),
            _ => Err(Refusal::Usage(verb)),
        }
    }

    pub(super) fn whom_and_rest<'w>(
        &self,
        verb: Verb,
        words: &'w [Word],
    ) -> Read<(Vec<CombatantId>, &'w [Word])> {
        let found = self.now.whom_and_rest(words, Wildcard::of(verb));
        let (ids, rest) = found.map_err(|refusal| refusal.unwrap_or(Refusal::Usage(verb)))?;
        Ok((once_each(ids), rest))
    }

    /// A number, or dice that the person asks us to throw.
    fn number(&mut self, words: &[Word]) -> Read<i32> {
        let text = joined(words);
        roll_text(&text, self.chance).map(narrow).ok_or(Refusal::NotANumber(text))
    }

    fn amount(&mut self, words: &[Word]) -> Read<i32> {
        match self.number(words)? {
            ..0 if joined(words).parse::<i32>().is_ok() => Err(Refusal::NotANumber(joined(words))),
            amount => Ok(amount.max(0)),
        }
    }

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

    /// `[WHO] ACTION`. With no name it is the actor's own if it has it, and else everyone's.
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

    fn place(&self, words: &[Word]) -> Read<Deed> {
        let usage = Refusal::Usage(Verb::Move);
        let at = words.iter().position(|word| word.is("before") || word.is("after"));
        let at = at.ok_or(usage.clone())?;
        let side = if words[at].is("before") { Side::Before } else { Side::After };
        let mover = self.one(Verb::Move, &words[..at])?;
        let other = self.one(Verb::Move, &words[at + 1..])?;
        if mover == other { Err(usage) } else { Ok(Deed::Place { mover, side, other }) }
    }

    fn edit(
        &mut self,
        verb: Verb,
        words: &[Word],
        what: impl FnOnce(&mut Self, &[Word]) -> Read<Edit>,
    ) -> Read<Deed> {
        let (ids, rest) = self.whom_and_rest(verb, words)?;
        Ok(Deed::Edit(ids, what(self, rest)?))
    }

    fn inflict(&mut self, verb: Verb, words: &[Word], kind: EffectType) -> Read<Deed> {
        self.edit(verb, words, |reader, amount| Ok(Edit::Inflict(kind, reader.amount(amount)?)))
    }

    pub(super) fn typed_damage(&mut self, words: &[Word]) -> Read<(i32, DamageType)> {
        let is_type = |word: &Word| word.text.chars().all(char::is_alphabetic);
        let (amount, kind) = match words {
            [amount @ .., kind] if !amount.is_empty() && is_type(kind) => (amount, Some(kind)),
            amount => (amount, None),
        };
        let kind = kind.map_or(Ok(DamageType::UNTYPED), |typed| self.damage_type(typed))?;
        Ok((self.amount(amount)?, kind))
    }

    fn is_asked_about(&self, word: &Word) -> bool {
        self.now.fight.compiled.asked.iter().any(|it| is_same_name(&it.word, &word.text))
    }

    /// A type that the scenario does not know is one that nobody has a defense against.
    fn damage_type(&mut self, typed: &Word) -> Read<DamageType> {
        if let Some(kind) = damage_type(&self.now.fight, &typed.text) {
            return Ok(kind);
        }
        if self.is_asked_about(typed) {
            self.new_words.types = vec![typed.text.clone()];
            return Ok(DamageType::at(self.now.fight.compiled.words.types.len()));
        }
        let known = self.now.fight.compiled.words.types.iter().map(String::as_str);
        let begun = |name: &&str| name.to_lowercase().starts_with(&typed.text.to_lowercase());
        let near = known.clone().find(begun).or(slip_for(&typed.text, known));
        let near = near.filter(|_| !DAMAGE_TYPES.contains(&&*typed.text.to_lowercase()));
        self.ask_back(std::slice::from_ref(typed), near).map(|()| DamageType::UNTYPED)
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

    fn tag(&self, words: &[Word]) -> Read<Deed> {
        // In `tag Mira Vane` the surname is no condition.
        let last_name = joined(words.rsplit(|word| word.is(",")).next().unwrap_or(words));
        if self.now.fight.compiled.names.iter().any(|name| is_same_name(name, &last_name)) {
            return Err(Refusal::Usage(Verb::Tag));
        }
        let (bearers, words) = self.whom_and_rest(Verb::Tag, words)?;
        let begins_ending = |word: &Word| {
            word.is("until") || word.is("for") || !word.quoted && word.text.parse::<i64>().is_ok()
        };
        let cut = words.iter().skip(1).position(begins_ending).map_or(words.len(), |at| at + 1);
        let (name, ending) = words.split_at(cut);
        let Fight { compiled, scenario, .. } = &*self.now.fight;
        let named = self.condition_from_the_library(name);
        let known = compiled.words.labels.iter().chain(scenario.conditions.keys());
        let known =
            known.map(String::as_str).chain(CONDITIONS.into_iter().filter(|_| compiled.refereed));
        let is_held = self.may_be_the_librarys(name) && means_concentration(&joined(name));
        if named.is_none() && !is_held {
            self.not_mistyped(name, known)?;
        }
        let is_filler = |word: &&Word| ["for", "turn", "turns", "the"].iter().any(|it| word.is(it));
        let ending: Vec<_> = ending.iter().filter(|word| !is_filler(word)).cloned().collect();
        let whose = |whom: &[Word]| match whom {
            [of, whom @ ..] if of.is("of") => self.one(Verb::Tag, whom),
            whom => self.one(Verb::Tag, whom),
        };
        let ends = match &ending[..] {
            [] => Ends::Never,
            [until, start, whom @ ..] if until.is("until") && start.is("start") => {
                Ends::TurnStart(whose(whom)?)
            }
            [until, end, whom @ ..] if until.is("until") && end.is("end") => {
                Ends::TurnEnd(whose(whom)?)
            }
            [turns] if let Ok(turns @ 1..) = turns.text.parse() => Ends::After(turns),
            _ => return Err(Refusal::Usage(Verb::Tag)),
        };
        let (name, named) = named.map_or((joined(name), None), |it| (it.0, Some(it.1.into())));
        let name =
            if is_held && is_same_name(&name, "conc") { "Concentrating".into() } else { name };
        Ok(Deed::Tag { bearers, name, ends, named, is_held })
    }

    /// A referee has the d20 conditions, unless the name is in quotes. The moves of a save of version 1
    /// are made again without the library, and so stay the bare marks that they were.
    fn may_be_the_librarys(&self, typed: &[Word]) -> bool {
        let Fight { compiled, scenario, .. } = &*self.now.fight;
        compiled.refereed
            && !typed[0].quoted
            && look_up(&scenario.conditions, &joined(typed)).is_none()
            && !(self.classes)().conditions.is_empty()
    }

    /// In any language.
    fn condition_from_the_library(&self, typed: &[Word]) -> Option<(String, Scenario)> {
        let (library, name) = ((self.classes)(), joined(typed));
        let is_it = |known: &&String| {
            is_same_name(known, &name)
                || library.translations_of(known).any(|it| is_same_name(it, &name))
        };
        let may_be = self.may_be_the_librarys(typed);
        let name = library.conditions.keys().filter(|_| may_be).find(is_it)?;
        Some((name.clone(), library.named_by(name.as_str().into())))
    }
}

fn once_each(ids: Vec<CombatantId>) -> Vec<CombatantId> {
    ids.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

//! Parses a command line against the current battle. `line` is the entry point, and this file holds
//! what all commands share.

mod add;
mod line;
mod rolls;
mod series;
mod tag;

use super::command::{Refusal, Verb};
use super::keywords::DAMAGE_TYPES;
use super::names::{Wildcard, damage_type};
use super::tokens::{Word, joined};
use crate::battle::IllegalChoice;
use crate::battle::compiled::Words;
use crate::dice::Seeded;
use crate::dice::formula::narrow;
use crate::dice::notation::roll_text;
use crate::record::Moment;
use crate::scenario::Scenario;
use crate::scenario::model::is_same_name;
use crate::scenario::problem::{shortened, slip_for};
use crate::terms::{CombatantId, DamageType};

type Read<T> = Result<T, Refusal>;

pub struct Reader<'a> {
    pub now: &'a Moment,
    /// Rolls the dice that appear in the command.
    pub chance: &'a mut Seeded,
    pub bestiary: &'a Scenario,
    pub classes: fn() -> &'static Scenario,
    /// Off when replaying a line that was accepted before.
    pub asks_back: bool,
    /// Damage types and tags that the command uses and that the fight must add to its vocabulary.
    pub new_words: Words,
}

impl Reader<'_> {
    /// Where a new word is allowed, refuses one that looks like a typo of a known word.
    fn not_mistyped<'k>(
        &self,
        typed: &[Word],
        known: impl Iterator<Item = &'k str> + Clone,
    ) -> Read<()> {
        let word = joined(typed);
        let is_known = known.clone().any(|it| it.to_lowercase() == word.to_lowercase());
        self.ask_back(typed, slip_for(&word, known).filter(|_| !is_known))
    }

    /// Refuses the word in favour of `near`, unless it is quoted to show that it is meant as typed.
    fn ask_back(&self, typed: &[Word], near: Option<&str>) -> Read<()> {
        match near.filter(|_| self.asks_back && !typed.iter().any(|word| word.quoted)) {
            Some(near) => {
                Err(Refusal::Mistyped { word: shortened(&joined(typed)), near: near.into() })
            }
            None => Ok(()),
        }
    }

    fn actor(&self) -> Read<CombatantId> {
        let anyone = self.now.state.is_anyone_alive();
        let open = self.now.state.open.map(|open| open.actor);
        open.ok_or(if anyone { IllegalChoice::NoTurn.into() } else { Refusal::Empty })
    }

    /// Resolves a list of names, without duplicates.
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

    fn whom_and_rest<'w>(
        &self,
        verb: Verb,
        words: &'w [Word],
    ) -> Read<(Vec<CombatantId>, &'w [Word])> {
        let found = self.now.whom_and_rest(words, Wildcard::of(verb));
        let (ids, rest) = found.map_err(|refusal| refusal.unwrap_or(Refusal::Usage(verb)))?;
        Ok((once_each(ids), rest))
    }

    /// Parses a number, or rolls dice notation.
    fn number(&mut self, words: &[Word]) -> Read<i32> {
        let text = joined(words);
        roll_text(&text, self.chance).map(narrow).ok_or(Refusal::NotANumber(text))
    }

    /// A number that is never negative. A negative literal is an error, and a negative roll is 0.
    fn amount(&mut self, words: &[Word]) -> Read<i32> {
        match self.number(words)? {
            ..0 if joined(words).parse::<i32>().is_ok() => Err(Refusal::NotANumber(joined(words))),
            amount => Ok(amount.max(0)),
        }
    }

    /// `AMOUNT [TYPE]`
    fn typed_damage(&mut self, words: &[Word]) -> Read<(i32, DamageType)> {
        let is_type = |word: &Word| word.text.chars().all(char::is_alphabetic);
        let (amount, kind) = match words {
            [amount @ .., kind] if !amount.is_empty() && is_type(kind) => (amount, Some(kind)),
            amount => (amount, None),
        };
        let kind = kind.map_or(Ok(DamageType::UNTYPED), |typed| self.damage_type(typed))?;
        Ok((self.amount(amount)?, kind))
    }

    /// A type that the scenario never mentions counts as untyped, since nobody has a defense
    /// against it.
    fn damage_type(&mut self, typed: &Word) -> Read<DamageType> {
        if let Some(kind) = damage_type(&self.now.fight, &typed.text) {
            return Ok(kind);
        }
        if self.now.fight.compiled.asked.iter().any(|asked| is_same_name(&asked.word, &typed.text))
        {
            self.new_words.types = vec![typed.text.clone()];
            return Ok(DamageType::at(self.now.fight.compiled.words.types.len()));
        }
        let known = self.now.fight.compiled.words.types.iter().map(String::as_str);
        let begun = |name: &&str| name.to_lowercase().starts_with(&typed.text.to_lowercase());
        let near = known.clone().find(begun).or(slip_for(&typed.text, known));
        let near = near.filter(|_| !DAMAGE_TYPES.contains(&&*typed.text.to_lowercase()));
        self.ask_back(std::slice::from_ref(typed), near).map(|()| DamageType::UNTYPED)
    }
}

fn once_each(ids: Vec<CombatantId>) -> Vec<CombatantId> {
    ids.into_iter().collect::<indexmap::IndexSet<_>>().into_iter().collect()
}

//! Parses damage as a referee enters it: `10`, `2d6+3 fire`, `10 magic slashing crit`.

use super::Parser;
use crate::battle::referee::RefereeDamage;
use crate::play::command::{CommandError, CommandResult, Verb};
use crate::play::keywords::{CRITICAL, DAMAGE_TAGS, DAMAGE_TYPES};
use crate::play::names::find_damage_type;
use crate::play::tokens::Token;
use crate::scenario::error::{likely_typo_of, nearest};
use crate::scenario::model::{is_same_name, name_key};
use crate::terms::{DamageType, Tags};

impl Parser<'_> {
    /// `AMOUNT`, and then in any order a type, tags and `crit`.
    pub(super) fn damage(&mut self, tokens: &[Token]) -> CommandResult<RefereeDamage> {
        let is_word = |token: &Token| name_key(&token.text).chars().all(char::is_alphabetic);
        let words = tokens.iter().skip(1).rev().take_while(|token| is_word(token)).count();
        let (amount, words) = tokens.split_at(tokens.len() - words);
        let (mut damage, mut has_type) = (RefereeDamage::default(), false);
        for word in words {
            let is_type = find_damage_type(&self.now.fight, &word.text).is_some();
            if !is_type && CRITICAL.iter().any(|critical| word.is(critical)) {
                damage.is_critical = true;
            } else if let Some(tag) = self.find_tag(word) {
                damage.tags = damage.tags.union(tag);
            } else {
                damage.kind = self.damage_type(word)?;
                if std::mem::replace(&mut has_type, true) {
                    return Err(CommandError::Usage(Verb::Damage));
                }
            }
        }
        Ok(RefereeDamage { amount: self.amount(amount)?, ..damage })
    }

    /// Finds a tag of the fight. The usual ones of d20 are accepted even if nothing has them yet.
    pub(super) fn find_tag(&mut self, token: &Token) -> Option<Tags> {
        let symbols = &self.now.fight.compiled.symbols;
        let usual = DAMAGE_TAGS.iter().find(|spellings| spellings.iter().any(|it| token.is(it)));
        let name = usual.map_or(&*token.text, |spellings| spellings[0]);
        if symbols.types.iter().any(|kind| is_same_name(kind, &token.text)) {
            return None;
        }
        let mut known = symbols.tags.iter().chain(&self.new_words.tags);
        let count = symbols.tags.len() + self.new_words.tags.len();
        match known.position(|tag| is_same_name(tag, name)) {
            Some(index) => Some(Tags::single(index)),
            None if usual.is_none() => None,
            None if count >= Tags::MAX_COUNT => Some(Tags::NONE),
            None => {
                self.new_words.tags.push(name.into());
                Some(Tags::single(count))
            }
        }
    }

    /// A type that the scenario never mentions counts as untyped, since nobody resists it.
    fn damage_type(&mut self, typed: &Token) -> CommandResult<DamageType> {
        if let Some(kind) = find_damage_type(&self.now.fight, &typed.text) {
            return Ok(kind);
        }
        let (compiled, word) = (&self.now.fight.compiled, name_key(&typed.text));
        if compiled.keywords.iter().any(|keyword| is_same_name(&keyword.word, &word)) {
            self.new_words.types = vec![typed.text.clone()];
            return Ok(DamageType::from_index(compiled.symbols.types.len()));
        }
        let types = compiled.symbols.types.iter().map(String::as_str);
        let begun = types.clone().find(|name| name_key(name).starts_with(&word));
        let tags = DAMAGE_TAGS.iter().map(|spellings| spellings[0]);
        let near =
            begun.or(nearest(&word, types.chain([CRITICAL[0]]))).or(likely_typo_of(&word, tags));
        let near = near.filter(|_| !DAMAGE_TYPES.contains(&&*word));
        self.reject_typo(std::slice::from_ref(typed), near).map(|()| DamageType::UNTYPED)
    }
}

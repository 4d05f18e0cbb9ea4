//! Parses `attack`, `cast` and `check`, in which the program rolls dice for a referee.

use super::Reader;
use crate::play::command::{Check, Deed, Refusal, Verb};
use crate::play::keywords::{ABILITIES, means_concentration};
use crate::play::names::{Wildcard, stat};
use crate::play::tokens::{Word, joined};
use crate::scenario::model::is_same_name;
use crate::terms::{ActionId, CombatantId, Tags};

impl Reader<'_> {
    /// `[WHO] ACTION [on WHO]`
    pub(super) fn rolled_action(&self, verb: Verb, words: &[Word]) -> Result<Deed, Refusal> {
        let on = words.iter().rposition(|word| word.is("on") && self.doers(verb, words).is_err());
        let (action, targets) = match on.map(|on| words.split_at(on)) {
            Some((_, [_])) => return Err(Refusal::Usage(verb)),
            Some((action, [_, whom @ ..])) => {
                (self.doers(verb, action)?, self.now.whom(whom, Wildcard::Living)?)
            }
            _ => (self.doers(verb, words)?, Vec::new()),
        };
        Ok(Deed::RollAction { doers: action, targets })
    }

    /// `[WHO] ACTION`. Without a name, it means the actor's action, or else the only triggered
    /// action of that name.
    fn doers(&self, verb: Verb, words: &[Word]) -> Result<Vec<(CombatantId, ActionId)>, Refusal> {
        let own = self.actor().and_then(|id| Ok(vec![(id, self.now.action_of(id, words)?)]));
        let named = || {
            let (owners, action) = self.whom_and_rest(verb, words)?;
            owners.into_iter().map(|id| Ok((id, self.now.action_of(id, action)?))).collect()
        };
        let anyones = || {
            let living = self.now.state.ids().filter(|id| self.now.state.one(*id).is_alive());
            let found = self.now.triggered_actions(&Vec::from_iter(living), words).ok();
            found.filter(|found| found.len() == 1)
        };
        own.or_else(|refusal| match (anyones(), named()) {
            (Some(found), _) | (_, Ok(found)) => Ok(found),
            (_, Err(its)) if self.whom_and_rest(verb, words).is_ok() => Err(its),
            _ => Err(refusal),
        })
    }

    /// `WHO STAT DC [DAMAGE [TYPE]] [TAG]`
    pub(super) fn check(&mut self, words: &[Word]) -> Result<Deed, Refusal> {
        const USAGE: Refusal = Refusal::Usage(Verb::Check);
        let is_filler = |word: &&Word| ["dc", "save"].iter().any(|it| word.is(it));
        let (targets, words) = self.whom_and_rest(Verb::Check, words)?;
        let words: Vec<_> = words.iter().filter(|word| !is_filler(word)).cloned().collect();
        let [what, dc, rest @ ..] = &words[..] else { return Err(USAGE) };
        let number = dc.text.trim_start_matches(['d', 'D', 'c', 'C']).parse();
        let dc = number.map_err(|_| Refusal::NotANumber(dc.text.clone()))?;
        if means_concentration(&what.text) {
            return rest.is_empty().then_some(Deed::Concentration(targets, Some(dc))).ok_or(USAGE);
        }
        let (rest, tags) = match rest {
            [before @ .., last] if let Some(tag) = self.tag_called(last) => (before, Some(tag)),
            _ => (rest, None),
        };
        let damage = (!rest.is_empty()).then(|| self.typed_damage(rest)).transpose()?;
        let is_of_dice =
            |word: &&Word| word.text.contains(|c: char| c.is_ascii_digit() || c == '+');
        let dice = joined(&Vec::from_iter(rest.iter().take_while(is_of_dice).cloned()));
        let dice = Some(dice).filter(|dice| dice.contains(['d', 'D', 'к']));
        let stat = self.stat_to_save(what)?;
        Ok(Deed::Check(Check { targets, stat, dc, tags, damage, dice }))
    }

    /// Finds a tag of the fight. "magic" and "spell" are always accepted, even if nothing tests
    /// them.
    fn tag_called(&mut self, word: &Word) -> Option<Tags> {
        let words = &self.now.fight.compiled.words;
        let is_it = |name: &String| is_same_name(name, &word.text);
        match words.tags.iter().position(is_it).filter(|_| !words.types.iter().any(is_it)) {
            Some(at) => Some(Tags::only(at)),
            None if !word.is("magic") && !word.is("spell") => None,
            None if words.tags.len() >= 64 => Some(Tags::default()),
            None => {
                self.new_words.tags = vec![word.text.clone()];
                Some(Tags::only(words.tags.len()))
            }
        }
    }

    /// Resolves the stat of a saving throw. An ability such as "dex" means its save, not its score.
    fn stat_to_save(&self, typed: &Word) -> Result<String, Refusal> {
        let word = typed.text.to_lowercase();
        let stem = word.trim_end_matches("_save");
        let of_an_ability = |name: &str| {
            let mut all = ABILITIES.iter().filter(|it| name.len() >= 3 && it.starts_with(name));
            all.next().map(|it| format!("{}_save", &it[..3]))
        };
        let (fight, known) = (&self.now.fight, &self.now.fight.compiled.words.stats);
        let is_its_own =
            |save: &String| !known.contains(save) && known.contains(&word) && word.len() > 3;
        if let Some(save) = of_an_ability(stem).filter(|save| !typed.quoted && !is_its_own(save)) {
            return Ok(save);
        }
        let name = stat(fight, &typed.text)?;
        Ok(of_an_ability(&name)
            .filter(|save| !typed.quoted && known.contains(save))
            .unwrap_or(name))
    }
}

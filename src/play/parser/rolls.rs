//! Parses `attack`, `cast` and `check`, in which the program rolls dice for a referee.

use super::Parser;
use crate::play::command::{CommandError, Move, SaveCheck, Verb};
use crate::play::keywords::{ABILITIES, is_concentration};
use crate::play::names::{Wildcard, resolve_stat};
use crate::play::tokens::{Token, join};
use crate::scenario::model::is_same_name;
use crate::terms::{ActionId, CombatantId, Tags};

impl Parser<'_> {
    /// `[WHO] ACTION [on WHO]`
    pub(super) fn rolled_action(&self, verb: Verb, tokens: &[Token]) -> Result<Move, CommandError> {
        let on = tokens
            .iter()
            .rposition(|token| token.is("on") && self.owned_actions(verb, tokens).is_err());
        let (action, targets) = match on.map(|on| tokens.split_at(on)) {
            Some((_, [_])) => return Err(CommandError::Usage(verb)),
            Some((action, [_, names @ ..])) => (
                self.owned_actions(verb, action)?,
                self.now.resolve_names(names, Wildcard::Living)?,
            ),
            _ => (self.owned_actions(verb, tokens)?, Vec::new()),
        };
        Ok(Move::RollAction { actions: action, targets })
    }

    /// `[WHO] ACTION`. Without a name, it means the actor's action, or else the only triggered
    /// action of that name.
    fn owned_actions(
        &self,
        verb: Verb,
        tokens: &[Token],
    ) -> Result<Vec<(CombatantId, ActionId)>, CommandError> {
        let own = self.actor().and_then(|id| Ok(vec![(id, self.now.resolve_action(id, tokens)?)]));
        let named = || {
            let (owners, action) = self.split_names(verb, tokens)?;
            owners.into_iter().map(|id| Ok((id, self.now.resolve_action(id, action)?))).collect()
        };
        let unique_triggered = || {
            let living = self.now.state.ids().filter(|id| self.now.state.one(*id).is_alive());
            let found = self.now.resolve_triggered(&Vec::from_iter(living), tokens).ok();
            found.filter(|found| found.len() == 1)
        };
        own.or_else(|error| match (unique_triggered(), named()) {
            (Some(found), _) | (_, Ok(found)) => Ok(found),
            (_, Err(named_error)) if self.split_names(verb, tokens).is_ok() => Err(named_error),
            _ => Err(error),
        })
    }

    /// `WHO STAT DC [DAMAGE [TYPE]] [TAG]`
    pub(super) fn check(&mut self, tokens: &[Token]) -> Result<Move, CommandError> {
        const USAGE: CommandError = CommandError::Usage(Verb::Check);
        let is_filler = |token: &&Token| ["dc", "save"].iter().any(|filler| token.is(filler));
        let (targets, tokens) = self.split_names(Verb::Check, tokens)?;
        let tokens: Vec<_> = tokens.iter().filter(|token| !is_filler(token)).cloned().collect();
        let [stat_token, dc, rest @ ..] = &tokens[..] else { return Err(USAGE) };
        let number = dc.text.trim_start_matches(['d', 'D', 'c', 'C']).parse();
        let dc = number.map_err(|_| CommandError::NotANumber(dc.text.clone()))?;
        if is_concentration(&stat_token.text) {
            return rest.is_empty().then_some(Move::Concentration(targets, Some(dc))).ok_or(USAGE);
        }
        let (rest, tags) = match rest {
            [before @ .., last] if let Some(tag) = self.find_tag(last) => (before, Some(tag)),
            _ => (rest, None),
        };
        let damage = (!rest.is_empty()).then(|| self.damage(rest)).transpose()?;
        let is_dice =
            |token: &&Token| token.text.contains(|c: char| c.is_ascii_digit() || c == '+');
        let dice = join(&Vec::from_iter(rest.iter().take_while(is_dice).cloned()));
        let dice = Some(dice).filter(|dice| dice.contains(['d', 'D', 'к']));
        let stat = self.save_stat(stat_token)?;
        Ok(Move::Check(SaveCheck { targets, stat, dc, tags, damage, dice }))
    }

    /// Finds a tag of the fight. "magic" and "spell" are always accepted, even if nothing tests
    /// them.
    fn find_tag(&mut self, token: &Token) -> Option<Tags> {
        let tokens = &self.now.fight.compiled.words;
        let matches_name = |name: &String| is_same_name(name, &token.text);
        match tokens
            .tags
            .iter()
            .position(matches_name)
            .filter(|_| !tokens.types.iter().any(matches_name))
        {
            Some(index) => Some(Tags::only(index)),
            None if !token.is("magic") && !token.is("spell") => None,
            None if tokens.tags.len() >= 64 => Some(Tags::default()),
            None => {
                self.new_words.tags = vec![token.text.clone()];
                Some(Tags::only(tokens.tags.len()))
            }
        }
    }

    /// Resolves the stat of a saving throw. An ability such as "dex" means its save, not its score.
    fn save_stat(&self, typed: &Token) -> Result<String, CommandError> {
        let token = typed.text.to_lowercase();
        let stem = token.trim_end_matches("_save");
        let ability_save = |name: &str| {
            let mut all =
                ABILITIES.iter().filter(|ability| name.len() >= 3 && ability.starts_with(name));
            all.next().map(|ability| format!("{}_save", &ability[..3]))
        };
        let (fight, known) = (&self.now.fight, &self.now.fight.compiled.words.stats);
        let is_custom_stat =
            |save: &String| !known.contains(save) && known.contains(&token) && token.len() > 3;
        if let Some(save) = ability_save(stem).filter(|save| !typed.quoted && !is_custom_stat(save))
        {
            return Ok(save);
        }
        let name = resolve_stat(fight, &typed.text)?;
        Ok(ability_save(&name).filter(|save| !typed.quoted && known.contains(save)).unwrap_or(name))
    }
}

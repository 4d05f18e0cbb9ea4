//! Parses `attack`, `cast` and `check`, in which the program rolls dice for a referee.

use super::Parser;
use crate::play::command::{CommandError, CommandResult, Move, SaveCheck, Verb};
use crate::play::keywords::{ABILITIES, is_concentration};
use crate::play::names::resolve_stat;
use crate::play::tokens::{Token, join, without};
use crate::scenario::model::is_same_name;
use crate::terms::{ActionId, CombatantId, Tags};

impl Parser<'_> {
    /// `[WHO] ACTION`. Without a name, it means the actor's action, or else the only triggered
    /// action of that name.
    pub(super) fn owned_actions(
        &self,
        verb: Verb,
        tokens: &[Token],
    ) -> CommandResult<Vec<(CombatantId, ActionId)>> {
        let own = self.actor().and_then(|id| Ok(vec![(id, self.now.resolve_action(id, tokens)?)]));
        let named = || {
            let (owners, action) = self.split_names(verb, tokens)?;
            owners.into_iter().map(|id| Ok((id, self.now.resolve_action(id, action)?))).collect()
        };
        let unique_triggered = || {
            let living = self.now.state.ids().filter(|id| self.now.state.combatant(*id).is_alive());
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
    pub(super) fn check(&mut self, tokens: &[Token]) -> CommandResult<Move> {
        const USAGE: CommandError = CommandError::Usage(Verb::Check);
        let (targets, tokens) = self.split_names(Verb::Check, tokens)?;
        let tokens = without(&["dc", "save"], tokens);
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

    /// Finds a tag of the fight. "magic" and "spell" are accepted even if nothing tests them.
    fn find_tag(&mut self, token: &Token) -> Option<Tags> {
        let symbols = &self.now.fight.compiled.symbols;
        let matches_name = |name: &String| is_same_name(name, &token.text);
        let is_damage_type = symbols.types.iter().any(matches_name);
        match symbols.tags.iter().position(matches_name).filter(|_| !is_damage_type) {
            Some(index) => Some(Tags::single(index)),
            None if !token.is("magic") && !token.is("spell") => None,
            None if symbols.tags.len() >= 64 => Some(Tags::default()),
            None => {
                self.new_words.tags = vec![token.text.clone()];
                Some(Tags::single(symbols.tags.len()))
            }
        }
    }

    /// Resolves the stat of a saving throw. An ability such as "dex" means its save, not its score.
    fn save_stat(&self, typed: &Token) -> CommandResult<String> {
        let (fight, known) = (&self.now.fight, &self.now.fight.compiled.symbols.stats);
        let ability_save = |name: &str| {
            let ability = ABILITIES.iter().find(|ability| ability.starts_with(name))?;
            (name.len() >= 3 && !typed.quoted).then(|| format!("{}_save", &ability[..3]))
        };
        let text = typed.text.to_lowercase();
        let is_own_stat = known.contains(&text) && text.len() > 3;
        let save = ability_save(text.trim_end_matches("_save"));
        if let Some(save) = save.filter(|save| known.contains(save) || !is_own_stat) {
            return Ok(save);
        }
        let name = resolve_stat(fight, &typed.text)?;
        Ok(ability_save(&name).filter(|save| known.contains(save)).unwrap_or(name))
    }
}

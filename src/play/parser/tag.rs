//! Parses `tag` and `untag`, which apply and remove conditions by hand.

use super::{ParseResult, Parser};
use crate::effects::Ends;
use crate::play::command::{CommandError, Move, Verb};
use crate::play::keywords::{CONDITIONS, is_concentration};
use crate::play::tokens::{Token, join};
use crate::scenario::model::{is_same_name, look_up};
use crate::scenario::{Fight, Scenario};
use crate::terms::CombatantId;

impl Parser<'_> {
    /// `WHO NAME`
    pub(super) fn untag(&self, tokens: &[Token]) -> ParseResult<Move> {
        let (ids, name) = self.split_names(Verb::Untag, tokens)?;
        let is_concentrating = |id: &CombatantId| self.now.view().is_concentrating(*id);
        if is_concentration(&join(name)) && ids.iter().all(is_concentrating) {
            return Ok(Move::Concentration(ids, None));
        }
        let effects = ids.into_iter().map(|id| Ok((id, self.now.resolve_effect(id, name)?)));
        Ok(Move::Untag(effects.collect::<ParseResult<_>>()?))
    }

    /// `WHO NAME [N | until start|end of WHO]`
    pub(super) fn tag(&self, tokens: &[Token]) -> ParseResult<Move> {
        // In `tag Mira Vane`, the surname must not be taken for a condition.
        let last_name = join(tokens.rsplit(|token| token.is(",")).next().unwrap_or(tokens));
        if self.now.fight.compiled.names.iter().any(|name| is_same_name(name, &last_name)) {
            return Err(CommandError::Usage(Verb::Tag));
        }
        let (targets, tokens) = self.split_names(Verb::Tag, tokens)?;
        let starts_duration = |token: &Token| {
            token.is("until")
                || token.is("for")
                || !token.quoted && token.text.parse::<i64>().is_ok()
        };
        let cut =
            tokens.iter().skip(1).position(starts_duration).map_or(tokens.len(), |index| index + 1);
        let (name, duration) = tokens.split_at(cut);
        let Fight { compiled, scenario, .. } = &*self.now.fight;
        let definitions = self.library_condition(name);
        let known = compiled.words.labels.iter().chain(scenario.conditions.keys());
        let known =
            known.map(String::as_str).chain(CONDITIONS.into_iter().filter(|_| compiled.refereed));
        let needs_concentration = self.can_use_library(name) && is_concentration(&join(name));
        if definitions.is_none() && !needs_concentration {
            self.check_typo(name, known)?;
        }
        let is_filler =
            |token: &&Token| ["for", "turn", "turns", "the"].iter().any(|filler| token.is(filler));
        let duration: Vec<_> = duration.iter().filter(|token| !is_filler(token)).cloned().collect();
        let turn_owner = |names: &[Token]| match names {
            [of, names @ ..] if of.is("of") => self.combatant(Verb::Tag, names),
            names => self.combatant(Verb::Tag, names),
        };
        let ends = match &duration[..] {
            [] => Ends::Never,
            [until, start, names @ ..] if until.is("until") && start.is("start") => {
                Ends::TurnStart(turn_owner(names)?)
            }
            [until, end, names @ ..] if until.is("until") && end.is("end") => {
                Ends::TurnEnd(turn_owner(names)?)
            }
            [turns] if let Ok(turns @ 1..) = turns.text.parse() => Ends::After(turns),
            _ => return Err(CommandError::Usage(Verb::Tag)),
        };
        let (name, definitions) =
            definitions.map_or((join(name), None), |found| (found.0, Some(found.1.into())));
        let name = if needs_concentration && is_same_name(&name, "conc") {
            "Concentrating".into()
        } else {
            name
        };
        Ok(Move::Tag { targets, name, ends, definitions, needs_concentration })
    }

    /// A referee can use the d20 library's conditions, unless the name is quoted. Version 1 saves
    /// are replayed without the library, so their tags stay plain labels.
    fn can_use_library(&self, typed: &[Token]) -> bool {
        let Fight { compiled, scenario, .. } = &*self.now.fight;
        compiled.refereed
            && !typed[0].quoted
            && look_up(&scenario.conditions, &join(typed)).is_none()
            && !(self.library)().conditions.is_empty()
    }

    /// Finds a library condition by its name in any language, with the definitions that it refers
    /// to.
    fn library_condition(&self, typed: &[Token]) -> Option<(String, Scenario)> {
        let (library, name) = ((self.library)(), join(typed));
        let matches_name = |known: &&String| {
            is_same_name(known, &name)
                || library
                    .translations_of(known)
                    .any(|translation| is_same_name(translation, &name))
        };
        let is_allowed = self.can_use_library(typed);
        let name = library.conditions.keys().filter(|_| is_allowed).find(matches_name)?;
        Some((name.clone(), library.named_by(name.as_str().into())))
    }
}

//! Parses `tag` and `untag`, which apply and remove conditions by hand.

use super::{Read, Reader};
use crate::effects::Ends;
use crate::play::command::{Deed, Refusal, Verb};
use crate::play::keywords::{CONDITIONS, means_concentration};
use crate::play::tokens::{Word, joined};
use crate::scenario::model::{is_same_name, look_up};
use crate::scenario::{Fight, Scenario};
use crate::terms::CombatantId;

impl Reader<'_> {
    /// `WHO NAME`
    pub(super) fn untag(&self, words: &[Word]) -> Read<Deed> {
        let (ids, name) = self.whom_and_rest(Verb::Untag, words)?;
        let is_concentrating = |id: &CombatantId| self.now.view().is_concentrating(*id);
        if means_concentration(&joined(name)) && ids.iter().all(is_concentrating) {
            return Ok(Deed::Concentration(ids, None));
        }
        let effects = ids.into_iter().map(|id| Ok((id, self.now.borne_by(id, name)?)));
        Ok(Deed::Untag(effects.collect::<Read<_>>()?))
    }

    /// `WHO NAME [N | until start|end of WHO]`
    pub(super) fn tag(&self, words: &[Word]) -> Read<Deed> {
        // In `tag Mira Vane`, the surname must not be taken for a condition.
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

    /// A referee can use the d20 library's conditions, unless the name is quoted. Version 1 saves
    /// are replayed without the library, so their tags stay plain labels.
    fn may_be_the_librarys(&self, typed: &[Word]) -> bool {
        let Fight { compiled, scenario, .. } = &*self.now.fight;
        compiled.refereed
            && !typed[0].quoted
            && look_up(&scenario.conditions, &joined(typed)).is_none()
            && !(self.classes)().conditions.is_empty()
    }

    /// Finds a library condition by its name in any language, with the definitions that it refers
    /// to.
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

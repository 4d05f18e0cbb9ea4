//! Tab completion for an unfinished command line.

use indexmap::IndexSet;

use super::command::Verb;
use super::game::Game;
use super::keywords::{ABILITIES, CONCENTRATION, CONDITIONS, DAMAGE_TYPES};
use super::names::Wildcard;
use super::tokens::{quoted, split};
use crate::scenario::creatures::classes;
use crate::terms::{CombatantId, word};

const MOST: usize = 40;

#[derive(Default)]
pub struct Completions {
    /// The byte offset from which a completion replaces the rest of the line.
    pub start: usize,
    pub words: Vec<String>,
}

impl Completions {
    pub fn line_with(&self, line: &str, at: usize) -> Option<String> {
        Some(format!("{}{}", &line[..self.start], quoted(self.words.get(at)?)))
    }
}

/// The candidates that start with `typed`, followed by those with a later word that does.
fn fitting(typed: &str, known: Vec<String>) -> Vec<String> {
    let known = IndexSet::<String>::from_iter(known);
    let typed = typed.trim_start_matches(['"', '\'']).to_lowercase();
    let later = format!(" {typed}");
    let (mut first, rest): (Vec<_>, Vec<_>) =
        known.into_iter().partition(|it| it.to_lowercase().starts_with(&typed));
    first.extend(rest.into_iter().filter(|it| it.to_lowercase().contains(&later)));
    first.truncate(MOST);
    first
}

impl Game {
    /// A name may have several words, so this completes the longest suffix of the line that it can.
    pub fn completions(&self, line: &str) -> Completions {
        let Some((first, _)) = line.split_once(' ') else {
            let verbs = Verb::all().map(|verb| word(verb).into()).collect();
            return Completions { start: 0, words: fitting(line, verbs) };
        };
        let Ok(verb) = Verb::parse(&first.to_lowercase()) else {
            return Completions::default();
        };
        let starts: Vec<_> = line.match_indices([' ', ',']).map(|(at, _)| at + 1).collect();
        let last_few = starts[starts.len().saturating_sub(5)..].iter();
        let mut found = last_few.filter(|at| !line[**at..].starts_with(' ')).map(|&start| {
            let known = self.words_after(verb, line[first.len()..start].trim());
            Completions { start, words: fitting(&line[start..], known) }
        });
        found.find(|it| !it.words.is_empty()).unwrap_or_default()
    }

    /// The words that may come next, given the verb and the arguments typed so far.
    fn words_after(&self, verb: Verb, said: &str) -> Vec<String> {
        let (now, words) = (self.now(), split(said));
        let (compiled, actor) = (&now.fight.compiled, now.state.open.map(|open| open.actor));
        let present = now.state.order().list().iter().filter(|id| !now.state.one(**id).is_absent());
        let names = || present.clone().map(|id| compiled.name(*id).to_owned());
        let actions = |ids: &[CombatantId], are_triggered: Option<bool>| {
            let all = ids.iter().flat_map(|id| &compiled.profile(*id).actions);
            let all = all.filter(|it| are_triggered.is_none_or(|are| are == it.trigger.is_some()));
            all.map(|it| it.name.clone()).collect::<Vec<_>>()
        };
        let owned = |words: &[&str]| words.iter().map(|it| it.to_string()).collect::<Vec<_>>();
        let types =
            || compiled.words.types[1..].iter().cloned().chain(owned(&DAMAGE_TYPES)).collect();
        let last_is = |keywords: &[&str]| {
            words.last().is_some_and(|it| keywords.iter().any(|key| it.is(key)))
        };
        let named = now.whom(&words, Wildcard::of(verb)).ok().filter(|_| !words.is_empty());
        let everyone = Vec::from_iter(present.clone().copied());
        let mut last_group = words.iter().rev().take_while(|word| !word.is(","));
        let has_name = last_group.any(|word| word.text.parse::<u32>().is_err());
        use Verb::*;
        match (verb, named) {
            (Add | Fight, _) if has_name => Vec::new(),
            (Add | Fight, _) => {
                let all = self.bestiary.combatants.iter().chain(classes((self.classes)()));
                let mut names: Vec<_> = all.filter_map(|it| it.name.split(',').next()).collect();
                names.sort_by_key(|name| name.len());
                names.into_iter().map(String::from).collect()
            }
            (Rest, _) if words.is_empty() => owned(&["short", "long"]),
            (Rest | Roll | Save, _) => Vec::new(),
            _ if verb.takes().is_empty() => Vec::new(),
            _ if last_is(&["on", ",", "after", "before", "of"]) => names().collect(),
            (Act | Preview | Recharge, _) if words.is_empty() => {
                actions(actor.as_slice(), Some(false))
            }
            (Attack | Cast, _) if words.is_empty() => {
                let own = actions(actor.as_slice(), Some(false)).into_iter();
                own.chain(names()).chain(actions(&everyone, Some(true))).collect()
            }
            (Attack | Cast, Some(ids)) => actions(&ids, None),
            (Act | Preview | Attack | Cast, _) if !words.iter().any(|it| it.is("on")) => {
                owned(&["on"])
            }
            (Hold | Release | Answer, None) if words.is_empty() => {
                actions(&everyone, Some(true)).into_iter().chain(names()).collect()
            }
            (Hold | Release | Answer, Some(ids)) => actions(&ids, Some(true)),
            _ if words.is_empty() => names().collect(),
            (Tag, Some(_)) => {
                let standard = CONDITIONS.into_iter().chain(["Concentrating"]);
                let standard = standard.filter(|_| compiled.refereed).map(String::from);
                standard.chain(now.fight.scenario.conditions.keys().cloned()).collect()
            }
            (Untag, Some(ids)) => {
                let borne = ids.iter().flat_map(|id| now.marks_of(*id)).map(|it| it.1.to_owned());
                let is_holding = ids.iter().any(|id| now.view().is_concentrating(*id));
                borne.chain(is_holding.then(|| CONCENTRATION.into())).collect()
            }
            (Check, Some(_)) => {
                [owned(&ABILITIES.map(|name| &name[..3])), owned(&[CONCENTRATION])].concat()
            }
            (Damage | Check, None) if said.ends_with(|c: char| c.is_ascii_digit()) => types(),
            _ => Vec::new(),
        }
    }
}

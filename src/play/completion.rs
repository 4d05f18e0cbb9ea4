//! What the last words of an unfinished line may be going to be.

use indexmap::IndexSet;

use super::command::Verb;
use super::names::Wildcard;
use super::rolls::{ABILITIES, CONCENTRATION};
use super::words::{quoted, split};
use super::{CONDITIONS, DAMAGE_TYPES, Game};
use crate::scenario::creatures::classes;
use crate::terms::{CombatantId, word};

const MOST: usize = 40;

#[derive(Default)]
pub struct Completions {
    /// Each takes the place of the line from here on.
    pub start: usize,
    pub words: Vec<String>,
}

impl Completions {
    pub fn line_with(&self, line: &str, at: usize) -> Option<String> {
        Some(format!("{}{}", &line[..self.start], quoted(self.words.get(at)?)))
    }
}

/// Those that begin so, and then those with a later word that does.
fn fitting(typed: &str, known: IndexSet<String>) -> Vec<String> {
    let typed = typed.trim_start_matches(['"', '\'']).to_lowercase();
    let later = format!(" {typed}");
    let (mut first, rest): (Vec<_>, Vec<_>) =
        known.into_iter().partition(|it| it.to_lowercase().starts_with(&typed));
    first.extend(rest.into_iter().filter(|it| it.to_lowercase().contains(&later)));
    first.truncate(MOST);
    first
}

impl Game {
    /// A name may have several words, so the longest end of the line that begins one is taken.
    pub fn completions(&self, line: &str) -> Completions {
        let Some((first, _)) = line.split_once(' ') else {
            let verbs = Verb::all().map(|verb| word(verb).into()).collect();
            return Completions { start: 0, words: fitting(line, verbs) };
        };
        let Ok(verb) = super::reader::verb(&first.to_lowercase()) else {
            return Completions::default();
        };
        let starts: Vec<_> = line.match_indices([' ', ',']).map(|(at, _)| at + 1).collect();
        let last_few = starts[starts.len().saturating_sub(5)..].iter();
        let mut found = last_few.filter(|at| !line[**at..].starts_with(' ')).map(|&start| {
            let known = self.words_after(verb, line[first.len()..start].trim());
            Completions { start, words: fitting(&line[start..], known) }
        });
        // A name that is whole and has a space after it is done with.
        found.find(|it| !it.words.is_empty()).unwrap_or_default()
    }

    fn words_after(&self, verb: Verb, said: &str) -> IndexSet<String> {
        let (now, words) = (&self.now, split(said));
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
        use Verb::*;
        match (verb, named) {
            (Add | Fight, _)
                if words
                    .iter()
                    .rev()
                    .take_while(|it| !it.is(","))
                    .any(|it| it.text.parse::<u32>().is_err()) =>
            {
                IndexSet::new()
            }
            (Add | Fight, _) => {
                let all = self.bestiary.combatants.iter().chain(classes((self.classes)()));
                let mut names: Vec<_> = all.filter_map(|it| it.name.split(',').next()).collect();
                names.sort_by_key(|name| name.len());
                names.into_iter().map(String::from).collect()
            }
            (Rest, _) if words.is_empty() => owned(&["short", "long"]).into_iter().collect(),
            (Rest | Roll | Save, _) => IndexSet::new(),
            _ if verb.takes().is_empty() => IndexSet::new(),
            _ if last_is(&["on", ",", "after", "before", "of"]) => names().collect(),
            (Act | Preview | Recharge, _) if words.is_empty() => {
                actions(actor.as_slice(), Some(false)).into_iter().collect()
            }
            (Attack | Cast, _) if words.is_empty() => {
                let own = actions(actor.as_slice(), Some(false)).into_iter();
                own.chain(names()).chain(actions(&everyone, Some(true))).collect()
            }
            (Attack | Cast, Some(ids)) => actions(&ids, None).into_iter().collect(),
            (Act | Preview | Attack | Cast, _) if !words.iter().any(|it| it.is("on")) => {
                IndexSet::from(["on".into()])
            }
            (Hold | Release | Answer, None) if words.is_empty() => {
                actions(&everyone, Some(true)).into_iter().chain(names()).collect()
            }
            (Hold | Release | Answer, Some(ids)) => actions(&ids, Some(true)).into_iter().collect(),
            _ if words.is_empty() => names().collect(),
            (Tag, Some(_)) => {
                let usual =
                    CONDITIONS.iter().chain(&["Concentrating"]).filter(|_| compiled.refereed);
                usual
                    .map(|it| it.to_string())
                    .chain(now.fight.scenario.conditions.keys().cloned())
                    .collect()
            }
            (Untag, Some(ids)) => {
                let borne = ids.iter().flat_map(|id| now.marks_of(*id)).map(|it| it.1.to_owned());
                let is_holding = ids.iter().any(|id| now.view().is_concentrating(*id));
                borne.chain(is_holding.then(|| CONCENTRATION.into())).collect()
            }
            (Check, Some(_)) => ABILITIES
                .iter()
                .map(|it| &it[..3])
                .chain([CONCENTRATION])
                .map(String::from)
                .collect(),
            (Damage | Check, None) if said.ends_with(|c: char| c.is_ascii_digit()) => types(),
            _ => IndexSet::new(),
        }
    }
}

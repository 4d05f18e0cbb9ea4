//! Resolves typed names to ids, by prefix and in any case or language, and formats ids as names.

use super::command::{Refusal, Verb};
use super::tokens::{Word, joined, quoted};
use crate::battle::{Choice, CompiledScenario, View};
use crate::combatant::{Combatant, Life};
use crate::effects::KindOrName;
use crate::record::Moment;
use crate::scenario::model::is_same_name;
use crate::scenario::problem::{nearest, shortened};
use crate::scenario::shapes::TextOr;
use crate::scenario::{Fight, Scenario, without_number};
use crate::terms::{ActionId, CombatantId, DamageType, LabelId, word};

/// "Goblin 1, Ogre", quoted where a command needs it.
pub fn format_names(compiled: &CompiledScenario, ids: &[CombatantId]) -> String {
    Vec::from_iter(ids.iter().map(|id| quoted(compiled.name(*id)))).join(", ")
}

/// " on Goblin 1, Ogre", or nothing if there are no targets.
pub fn format_targets(compiled: &CompiledScenario, ids: &[CombatantId]) -> String {
    if ids.is_empty() { String::new() } else { format!(" on {}", format_names(compiled, ids)) }
}

/// The command line that makes this choice.
pub fn format_choice(view: View, choice: &Choice) -> String {
    match (choice, view.state.open) {
        (Choice::Act { action, targets }, Some(open)) => {
            let name = quoted(&view.compiled.action(open.actor, *action).name);
            format!("act {name}{}", format_targets(view.compiled, targets))
        }
        (Choice::Tactics, _) => "auto".into(),
        _ => "next".into(),
    }
}

/// The name and then its translations, all in lower case.
fn spellings(scenario: &Scenario, name: &str) -> Vec<String> {
    let (stem, number) = without_number(name);
    let mut spellings = vec![name.trim().to_lowercase()];
    for names in scenario.names.values() {
        let (translation, number) = match (names.get(name), names.get(stem)) {
            (Some(translation), _) => (translation, ""),
            (None, Some(translation)) => (translation, number),
            (None, None) => continue,
        };
        let text = match translation {
            TextOr::Text(text) => text,
            TextOr::Table(forms) => &forms.name,
        };
        spellings.push(format!("{text} {number}").trim().to_lowercase());
    }
    spellings
}

/// How well typed text matches a name, best first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Match {
    Exact,
    AnySpelling,
    Prefix,
    /// "g2" for "Goblin 2".
    PrefixAndNumber,
}

fn match_name(scenario: &Scenario, typed: &str, name: &str) -> Option<Match> {
    if typed.is_empty() {
        return None;
    }
    let lower = typed.to_lowercase();
    let (stem, number) = without_number(&lower);
    let is_numbered = !stem.is_empty() && !number.is_empty();
    let matches = spellings(scenario, name).into_iter().filter_map(|spelling| match spelling {
        _ if name == typed => Some(Match::Exact),
        _ if spelling == lower => Some(Match::AnySpelling),
        _ if spelling.starts_with(&lower) => Some(Match::Prefix),
        _ if is_numbered && spelling.starts_with(stem) && without_number(&spelling).1 == number => {
            Some(Match::PrefixAndNumber)
        }
        _ => None,
    });
    matches.min()
}

/// The one candidate whose name matches best. It is an error if there is none, or a tie.
fn only<T: Copy>(scenario: &Scenario, typed: &str, named: &[(T, &str)]) -> Result<T, Refusal> {
    let names: Vec<_> = named.iter().map(|(_, name)| *name).collect();
    best_match(scenario, typed, &names).map(|index| named[index].0)
}

fn best_match(scenario: &Scenario, typed: &str, names: &[&str]) -> Result<usize, Refusal> {
    let matches: Vec<_> = names.iter().map(|name| match_name(scenario, typed, name)).collect();
    let word = shortened(typed);
    let Some(&best) = matches.iter().flatten().min() else {
        let has_word = |name: &&str| name.split(' ').any(|word| is_same_name(word, typed));
        let near = nearest(typed, names.iter().copied()).or(names.iter().copied().find(has_word));
        return Err(Refusal::UnknownName { word, near: near.map(String::from) });
    };
    let tied: Vec<_> = (0..names.len()).filter(|index| matches[*index] == Some(best)).collect();
    if let [index] = tied[..] {
        return Ok(index);
    }
    let names = tied.into_iter().take(6).map(|index| names[index].into()).collect();
    Err(Refusal::Ambiguous { word, names })
}

/// Matches whole names only, because "light" may be a type of its own as well as "lightning".
pub fn damage_type(fight: &Fight, typed: &str) -> Option<DamageType> {
    let is_it = |name: &String| spellings(&fight.scenario, name).contains(&typed.to_lowercase());
    fight.compiled.words.types.iter().position(is_it).map(DamageType::at)
}

pub fn stat(fight: &Fight, typed: &str) -> Result<String, Refusal> {
    let named: Vec<_> = fight.compiled.words.stats.iter().map(|name| (&**name, &**name)).collect();
    only(&fight.scenario, typed, &named).map(String::from)
}

/// Which combatants a pattern such as `Goblin*` includes. That depends on the command.
#[derive(Clone, Copy)]
pub enum Wildcard {
    Living,
    Everyone,
    Fallen,
    Dying,
}

impl Wildcard {
    pub fn of(verb: Verb) -> Self {
        match verb {
            Verb::Remove | Verb::Show => Self::Everyone,
            Verb::Revive => Self::Fallen,
            Verb::DeathSave => Self::Dying,
            _ => Self::Living,
        }
    }

    fn takes(self, one: &Combatant) -> bool {
        match self {
            Self::Living => one.can_be_struck(),
            Self::Everyone => true,
            Self::Fallen => one.lies_fallen(),
            Self::Dying => matches!(one.life, Life::Down { .. }),
        }
    }
}

impl Moment {
    /// Resolves a comma-separated list of names and wildcards.
    pub(super) fn whom(
        &self,
        words: &[Word],
        wildcard: Wildcard,
    ) -> Result<Vec<CombatantId>, Refusal> {
        let present = self.state.combatants().iter().filter(|one| !one.is_absent());
        let named: Vec<_> = present.map(|one| (one.id, self.fight.compiled.name(one.id))).collect();
        let (scenario, mut ids) = (&self.fight.scenario, Vec::new());
        for name in words.split(|word| word.is(",")) {
            let typed = joined(name);
            let stem = typed.strip_suffix('*').filter(|_| !name[0].quoted).map(str::to_lowercase);
            let begins = |(id, name): &&(CombatantId, &str)| {
                wildcard.takes(self.state.one(*id))
                    && stem.as_ref().is_some_and(|stem| {
                        spellings(scenario, name).iter().any(|name| name.starts_with(stem))
                    })
            };
            let count = ids.len();
            ids.extend(named.iter().filter(begins).map(|(id, _)| *id));
            if ids.len() == count {
                ids.push(only(scenario, &typed, &named)?);
            }
        }
        Ok(ids)
    }

    /// Resolves the longest prefix of the tokens that names combatants and leaves at least one
    /// token. Returns the combatants and the remaining tokens.
    pub(super) fn whom_and_rest<'w>(
        &self,
        words: &'w [Word],
        wildcard: Wildcard,
    ) -> Result<(Vec<CombatantId>, &'w [Word]), Option<Refusal>> {
        let mut refusal = None;
        for cut in (1..words.len()).rev() {
            match self.whom(&words[..cut], wildcard) {
                Ok(_) if words[cut].is(",") => break,
                Ok(ids) => return Ok((ids, &words[cut..])),
                Err(ambiguous @ Refusal::Ambiguous { .. }) => return Err(Some(ambiguous)),
                Err(unknown) if !words[cut - 1].is(",") => refusal = Some(unknown),
                Err(_) => break,
            }
        }
        Err(refusal)
    }

    pub(super) fn action_of(
        &self,
        owner: CombatantId,
        words: &[Word],
    ) -> Result<ActionId, Refusal> {
        let actions = self.fight.compiled.profile(owner).actions.iter().enumerate();
        let named: Vec<_> =
            actions.map(|(at, action)| (ActionId::at(at), action.name.as_str())).collect();
        only(&self.fight.scenario, &joined(words), &named)
    }

    /// Resolves the name of a triggered action, and returns it for each of the owners who has it.
    pub(super) fn triggered_actions(
        &self,
        owners: &[CombatantId],
        words: &[Word],
    ) -> Result<Vec<(CombatantId, ActionId)>, Refusal> {
        let all = owners.iter().flat_map(|&owner| {
            let profile = self.fight.compiled.profile(owner);
            profile.repertoire.answers.iter().map(move |id| (owner, &profile.actions[id.index()]))
        });
        let names: indexmap::IndexSet<_> = all.clone().map(|it| it.1.name.as_str()).collect();
        let named: Vec<_> = names.into_iter().map(|name| (name, name)).collect();
        let name = only(&self.fight.scenario, &joined(words), &named)?;
        Ok(all.filter(|it| it.1.name == name).map(|(owner, action)| (owner, action.id)).collect())
    }

    /// The effects that can be removed from a combatant, each with its name or else that of its
    /// kind.
    pub(super) fn marks_of(&self, bearer: CombatantId) -> Vec<(KindOrName, &str)> {
        let labels = &self.fight.compiled.words.labels;
        let mut named: Vec<_> = (self.state.one(bearer).conditions.effects())
            .filter(|effect| !effect.ties.is_trait)
            .map(|effect| match effect.name {
                Some(name) => (KindOrName { kind: None, name }, labels[name.index()].as_str()),
                None => (
                    KindOrName { kind: Some(effect.part.kind), name: LabelId::at(labels.len()) },
                    word(effect.part.kind),
                ),
            })
            .collect();
        named.sort_unstable();
        named.dedup();
        named
    }

    pub(super) fn borne_by(&self, id: CombatantId, words: &[Word]) -> Result<KindOrName, Refusal> {
        only(&self.fight.scenario, &joined(words), &self.marks_of(id))
    }
}

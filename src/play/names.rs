//! Finds whom and what a person means: a name or its beginning, in any case and any language.

use super::command::{Refusal, Verb};
use super::words::{Word, joined};
use crate::combatant::{Combatant, Life};
use crate::effects::KindOrName;
use crate::record::Moment;
use crate::scenario::model::is_same_name;
use crate::scenario::problem::{nearest, shortened};
use crate::scenario::shapes::TextOr;
use crate::scenario::{Fight, Scenario, without_number};
use crate::terms::{ActionId, CombatantId, DamageType, LabelId, word};

/// Its own name first, all in lower case.
fn spellings(scenario: &Scenario, name: &str) -> Vec<String> {
    let (stem, number) = without_number(name);
    let translated = scenario.names.values().filter_map(|names| {
        let (entry, number) = names
            .get(name)
            .map(|entry| (entry, ""))
            .or_else(|| Some((names.get(stem)?, number)))?;
        let text = match entry {
            TextOr::Text(text) => text,
            TextOr::Table(forms) => &forms.name,
        };
        Some(format!("{text} {number}"))
    });
    std::iter::once(name.into())
        .chain(translated)
        .map(|name: String| name.trim().to_lowercase())
        .collect()
}

/// Those whom the typed text fits best: exactly, else by its beginning, else as "g2" fits "Goblin 2".
fn fitting<T: Copy>(scenario: &Scenario, typed: &str, named: &[(T, &str)]) -> Vec<(T, String)> {
    let lower = typed.to_lowercase();
    let (stem, number) = without_number(&lower);
    let tests: [&dyn Fn(&str) -> bool; 3] =
        [&|name| name == lower, &|name| name.starts_with(&lower), &|name| {
            !number.is_empty()
                && !stem.is_empty()
                && without_number(name).1 == number
                && name.starts_with(stem)
        }];
    let found = |test: &dyn Fn(&str, &str) -> bool| {
        named
            .iter()
            .filter(|(_, name)| test(name, typed))
            .map(|(it, name)| (*it, (*name).to_owned()))
            .collect::<Vec<_>>()
    };
    let loosely = tests
        .iter()
        .map(|test| found(&|name, _| spellings(scenario, name).iter().any(|name| test(name))));
    std::iter::once(found(&|name, typed| name == typed))
        .chain(loosely)
        .find(|found| !found.is_empty() && !typed.is_empty())
        .unwrap_or_default()
}

fn only<T: Copy>(scenario: &Scenario, typed: &str, named: &[(T, &str)]) -> Result<T, Refusal> {
    let names = named.iter().map(|it| it.1);
    let has_the_word = |name: &&str| name.split(' ').any(|word| is_same_name(word, typed));
    match fitting(scenario, typed, named).as_slice() {
        [(only, _)] => Ok(*only),
        [] => Err(Refusal::UnknownName {
            word: shortened(typed),
            near: nearest(typed, names.clone())
                .or_else(|| names.clone().find(has_the_word))
                .map(String::from),
        }),
        several => Err(Refusal::Ambiguous {
            word: shortened(typed),
            names: several.iter().take(6).map(|it| it.1.clone()).collect(),
        }),
    }
}

/// By its whole name only, as "light" may well be a type of its own beside "lightning".
pub fn damage_type(fight: &Fight, typed: &str) -> Option<DamageType> {
    let is_it = |name: &String| spellings(&fight.scenario, name).contains(&typed.to_lowercase());
    fight.compiled.words.types.iter().position(is_it).map(DamageType::at)
}

pub fn stat(fight: &Fight, typed: &str) -> Result<String, Refusal> {
    let named: Vec<_> = fight.compiled.words.stats.iter().map(|name| (&**name, &**name)).collect();
    only(&fight.scenario, typed, &named).map(String::from)
}

/// Whom `Goblin*` stands for, of those whose names begin so: those that the command is for.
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
    /// Names with commas between them.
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
            let group: Vec<_> = named.iter().filter(begins).map(|it| it.0).collect();
            ids.extend(if group.is_empty() {
                vec![only(scenario, &typed, &named)?]
            } else {
                group
            });
        }
        Ok(ids)
    }

    /// The longest opening of the words that names someone and leaves a word over, and the rest.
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

    /// Those of one name, among all that these owners have with a trigger.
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

    /// Each effect that someone bears and could lose, by its name or its kind.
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

    pub(super) fn borne_by(
        &self,
        bearer: CombatantId,
        words: &[Word],
    ) -> Result<KindOrName, Refusal> {
        only(&self.fight.scenario, &joined(words), &self.marks_of(bearer))
    }
}

//! Creatures from a bestiary in a scenario: finding them, and `from`.

use std::collections::HashSet;

use indexmap::IndexSet;
use serde_json::json;

use super::foes::write_out_vs;
use super::library::{NamedActions, overlaid, write_out_actions_of};
use super::model::{CombatantDef, Rules, written};
use super::problem::{Fault, Field, Problem, Suggestion, nearest, shortened};
use super::series::{MOST_FIGHTS, fight_field};
use super::{MOST_COMBATANTS, Scenario};

/// The bestiary that comes with the program.
pub const BUILT_IN: &str = "built-in";
const MOST_GENERATIONS: usize = 64;
const MOST_SUGGESTED: usize = 5;

/// What a name may be the plural of; "Swarms of Bats" and "Wolves" too.
fn singulars(name: &str) -> Vec<String> {
    let (head, tail) = name.split_at(name.find(" of ").or(name.find(',')).unwrap_or(name.len()));
    let endings = [
        ("s", ""),
        ("es", ""),
        ("ies", "y"),
        ("ves", "f"),
        ("ves", "fe"),
        ("men", "man"),
        ("i", "us"),
        ("ice", "ouse"),
    ];
    endings
        .iter()
        .filter_map(|(plural, singular)| {
            Some(format!("{}{singular}{tail}", head.strip_suffix(plural)?))
        })
        .collect()
}

/// In any letter case, or in the plural. "Vampire" also finds "Vampire, Bat Form".
pub fn find<'a>(bestiary: &'a [CombatantDef], name: &str) -> Option<&'a CombatantDef> {
    let name = name.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let spellings: Vec<_> = [name.clone()].into_iter().chain(singulars(&name)).collect();
    let whole = spellings
        .iter()
        .find_map(|name| bestiary.iter().find(|entry| entry.name.to_lowercase() == *name));
    let forms = |name: &String| {
        let forms = || {
            bestiary
                .iter()
                .filter(|entry| entry.name.to_lowercase().starts_with(&format!("{name},")))
        };
        forms()
            .find(|entry| {
                entry.name.to_lowercase().contains("hybrid")
                    || entry.name.to_lowercase().matches(name).count() > 1
            })
            .or(forms().next())
    };
    whole.or_else(|| spellings.iter().find_map(forms))
}

/// A quick test that lets through every name that `find` could find for these, and few others.
pub fn may_be_meant_by(said: &[&str]) -> impl Fn(&str) -> bool + use<> {
    let is_a_gap = |c: char| !c.is_alphanumeric();
    let said = said.iter().flat_map(|text| text.split(is_a_gap)).map(str::to_lowercase);
    let words: HashSet<_> =
        said.flat_map(|word| singulars(&word).into_iter().chain([word])).collect();
    move |name| words.contains(&name.split(is_a_gap).next().unwrap_or_default().to_lowercase())
}

pub fn classes(library: &Scenario) -> impl Iterator<Item = &CombatantDef> + Clone {
    library.combatants.iter().filter(|entry| entry.class.is_some())
}

/// In any letter case or language, or in the plural.
pub fn find_class<'a>(library: &'a Scenario, name: &str) -> Option<&'a CombatantDef> {
    let name = name.trim().to_lowercase();
    let spellings: Vec<_> = singulars(&name).into_iter().chain([name]).collect();
    let is_it = |name: &str| spellings.contains(&name.to_lowercase());
    classes(library)
        .find(|class| is_it(&class.name) || library.translations_of(&class.name).any(is_it))
}

/// At the start or the end of one of its words: "rats" are in "Wererat", and not in "Triceratops".
pub fn has_word(text: &str, word: &str) -> bool {
    let (text, word) = (format!(" {} ", text.to_lowercase()), word.trim().to_lowercase());
    let text = text.replace([',', '(', ')'], " ");
    let mut spellings = singulars(&word).into_iter().filter(|it| it.len() > 2).chain([word]);
    spellings.any(|it| text.contains(&format!(" {it}")) || text.contains(&format!("{it} ")))
}

/// Those whose names have these words in them; the shortest first.
pub fn with_words<'a>(bestiary: &'a [CombatantDef], words: &str) -> Vec<&'a CombatantDef> {
    let words = words.to_lowercase();
    let has_them = |entry: &&CombatantDef| {
        let name = entry.name.to_lowercase();
        words.split_whitespace().all(|word| {
            name.contains(word)
                || singulars(word).iter().any(|it| it.len() > 2 && name.contains(it))
        })
    };
    let mut found: Vec<_> = bestiary.iter().filter(has_them).collect();
    found.sort_by_key(|entry| entry.name.len());
    found
}

pub fn unknown(bestiary: &[CombatantDef], name: &str) -> Fault {
    let names = bestiary.iter().map(|entry| entry.name.as_str());
    let alike = with_words(bestiary, name).into_iter().map(|entry| entry.name.as_str());
    let near: IndexSet<_> = nearest(name, names.clone()).into_iter().chain(alike).collect();
    let mut near: Vec<String> = near.into_iter().take(MOST_SUGGESTED).map(String::from).collect();
    let suggestion = match near.len() {
        0 => {
            let lower = shortened(name).to_lowercase();
            let likeness =
                |other: &str| strsim::sorensen_dice(&lower, &shortened(other).to_lowercase());
            let mut all: Vec<_> = names.map(|other| (likeness(other), other)).collect();
            all.sort_by(|a, b| b.0.total_cmp(&a.0));
            let all: IndexSet<_> = all.into_iter().map(|it| it.1).collect();
            Suggestion::Near(all.into_iter().take(MOST_SUGGESTED).map(shortened).collect())
        }
        1 => Suggestion::Nearest(near.remove(0)),
        _ => Suggestion::Near(near),
    };
    Fault::Unknown { what: "creature", word: name.into(), suggestion }
}

/// The actions of a creature that an entry's own list took the place of.
#[derive(serde::Serialize)]
pub struct Dropped {
    pub owner: String,
    pub actions: Vec<String>,
}

/// Puts its creature into each entry that has a `from`. Of the bestiary's names only those come along
/// that the scenario then uses.
pub fn take_from(bestiary: &Scenario, scenario: &mut Scenario) -> Result<Vec<Dropped>, Problem> {
    scenario.settle_teams();
    for at in 0..scenario.fights.len().min(MOST_FIGHTS) {
        let field = fight_field(at, &scenario.fights[at]).key("vs");
        write_out_vs(&bestiary.combatants, scenario, at).map_err(|fault| field.has(fault))?;
    }
    let (mut dropped, mut known) = (Vec::new(), Scenario::default());
    known.take_names_from(scenario);
    known.take_names_from(bestiary);
    known.take_translations_from(bestiary);
    scenario
        .for_each_roster(|scenario| take_for_roster(bestiary, &known, scenario, &mut dropped))?;
    Ok(dropped)
}

fn take_for_roster(
    bestiary: &Scenario,
    known: &Scenario,
    scenario: &mut Scenario,
    dropped: &mut Vec<Dropped>,
) -> Result<(), Problem> {
    let (mut next, mut creatures) = (0, Vec::new());
    while let Some(entry) = scenario.combatants.get_mut(next).filter(|_| next <= MOST_COMBATANTS) {
        let field = Field::default().key("combatants").item(next, Some(&entry.name)).key("from");
        next += 1;
        let Some(name) = entry.from.take() else { continue };
        // A druid of some level is the class, even where a bestiary has a creature of that name.
        let class = entry.level().and_then(|_| find_class(bestiary, &name));
        let found = class.or_else(|| find(&bestiary.combatants, &name));
        let found = found.ok_or_else(|| field.has(unknown(&bestiary.combatants, &name)))?;
        let creature = &whole(&bestiary.combatants, found, &known.actions, &field)?;
        *entry = overridden(creature, entry);
        let is_kept = |name: &String| {
            entry.actions.iter().any(|it| it.name == *name || it.from.as_ref() == Some(name))
        };
        let actions = creature.actions.iter().map(|action| action.name.clone());
        let actions: Vec<_> = actions.filter(|name| !is_kept(name)).collect();
        dropped
            .extend((!actions.is_empty()).then(|| Dropped { owner: entry.name.clone(), actions }));
        if brings_its_own_attacks(creature) {
            keep_own_attacks(entry, &scenario.rules);
        }
        let team = entry.team.clone();
        bring_summons(creature, team, &bestiary.combatants, &mut scenario.combatants);
        creatures.push(creature.name.clone());
    }
    let used =
        known.named_by(json!([written(&scenario.combatants), written(&scenario.rules), creatures]));
    scenario.take_names_from(&used);
    scenario.take_translations_from(&used);
    Ok(())
}

/// With its actions written out, and all that it takes `from` another creature.
fn whole<'a>(
    bestiary: &'a [CombatantDef],
    creature: &'a CombatantDef,
    named: &NamedActions,
    field: &Field,
) -> Result<CombatantDef, Problem> {
    let mut line = vec![creature];
    while let Some(from) = line.last().and_then(|last| last.from.as_ref()) {
        // A creature may be drawn from a later one of its own name.
        let is_met = |it: &CombatantDef| line.iter().any(|met| std::ptr::eq(*met, it));
        let namesake =
            || bestiary.iter().find(|it| it.name.eq_ignore_ascii_case(from) && !is_met(it));
        let found = find(bestiary, from).ok_or_else(|| field.has(unknown(bestiary, from)))?;
        match if is_met(found) { namesake() } else { Some(found) } {
            Some(parent) if line.len() < MOST_GENERATIONS => line.push(parent),
            Some(_) => return field.fails(Fault::Limit("64 creatures, each from the next")),
            None => {
                let names: Vec<_> =
                    line.iter().map(|it| it.name.as_str()).chain([&**from]).collect();
                return field.fails(Fault::Loop(names.join(" -> ")));
            }
        }
    }
    let mut whole = CombatantDef::default();
    for (at, own) in line.into_iter().rev().enumerate() {
        whole = if at == 0 {
            own.clone()
        } else {
            CombatantDef { from: None, ..overridden(&whole, own) }
        };
        write_out_actions_of(&mut whole, named, field)?;
    }
    Ok(whole)
}

/// Those of its bestiary whom a creature summons, unless the scenario has them.
fn bring_summons(
    creature: &CombatantDef,
    team: Option<String>,
    bestiary: &[CombatantDef],
    all: &mut Vec<CombatantDef>,
) {
    let of_strikes =
        creature.actions.iter().flat_map(|it| it.strikes.iter()).flat_map(|it| it.effect.iter());
    let effects = creature.actions.iter().flat_map(|it| it.effect.iter()).chain(of_strikes);
    for who in effects.filter_map(|effect| effect.who.as_ref()) {
        let is_it = |name: &String| name.to_lowercase() == who.trim().to_lowercase();
        let is_there = |it: &CombatantDef| {
            is_it(&it.name) || it.name.is_empty() && it.from.as_ref().is_some_and(is_it)
        };
        if let (Some(called), false) =
            (bestiary.iter().find(|it| is_it(&it.name)), all.iter().any(is_there))
        {
            all.push(CombatantDef {
                name: called.name.clone(),
                from: Some(called.name.clone()),
                team: team.clone(),
                count: called.count.clone(),
                arrives: Some((&"summoned").into()),
                ..CombatantDef::default()
            });
        }
    }
}

fn brings_its_own_attacks(creature: &CombatantDef) -> bool {
    creature.actions.iter().any(|it| it.trigger.is_none())
}

/// The scenario's formula for damage is not meant for such a one.
fn keep_own_attacks(entry: &mut CombatantDef, rules: &Rules) {
    if entry.damage.is_empty() && brings_its_own_attacks(entry) && !rules.damage.is_empty() {
        entry.attacks = Some((&0).into());
    }
}

/// A creature as it joins a fight that is under way.
pub fn joining(
    bestiary: &Scenario,
    creature: &CombatantDef,
    scenario: &Scenario,
) -> Result<CombatantDef, Problem> {
    let field = Field::default().key(&creature.name);
    let mut entry = whole(&bestiary.combatants, creature, &bestiary.actions, &field)?;
    keep_own_attacks(&mut entry, &scenario.rules);
    Ok(entry)
}

fn overridden(creature: &CombatantDef, own: &CombatantDef) -> CombatantDef {
    let mut entry = overlaid(&CombatantDef { count: None, from: None, ..creature.clone() }, own);
    entry.stats = creature.stats.clone();
    entry.stats.extend(own.stats.clone());
    entry.refill = creature.refill.clone();
    entry.refill.extend(own.refill.clone());
    entry.renews = creature.renews.clone();
    entry.renews.extend(own.renews.clone());
    // A creature's attacks are among its actions, and the keys of the basic attack must reach them.
    for action in entry.actions.iter_mut().filter(|_| own.actions.is_empty()) {
        let rolls = [&mut action.to_hit]
            .into_iter()
            .chain(action.strikes.iter_mut().map(|strike| &mut strike.to_hit));
        for roll in rolls.flatten() {
            *roll = own.to_hit.clone().unwrap_or(roll.clone());
            if !own.damage.is_empty() && own.hit_chance.is_none() {
                entry.to_hit.get_or_insert(roll.clone());
            }
        }
        if !own.damage.is_empty()
            && action.trigger.is_none()
            && action.when.is_none()
            && action.uses.is_none()
            && action.recharge.is_none()
        {
            action.when = Some((&false).into());
        }
    }
    entry
}

/// "2 Ogres", "2x Ogre" or "Ogre x2".
pub fn counted(text: &str) -> (u64, &str) {
    let count = |word: &str| word.trim_matches(['x', '×']).parse().ok();
    let before = text.split_once(' ').and_then(|(first, name)| {
        Some((count(first)?, name.trim_start().trim_start_matches("x ").trim_start_matches("× ")))
    });
    let after = || {
        text.rsplit_once(' ')
            .filter(|(_, last)| last.starts_with(['x', '×']))
            .and_then(|(name, last)| Some((count(last)?, name)))
    };
    before.or_else(after).unwrap_or((1, text))
}

/// Whether it is `from` a class. If it names no team, it will then be of the party.
pub fn is_a_hero(bestiary: &[CombatantDef], entry: &CombatantDef) -> bool {
    let is_a_class = |name| find(bestiary, name).is_some_and(|it| it.class.is_some());
    entry.from.as_deref().is_some_and(|name| entry.level().is_some() || is_a_class(name))
}

/// One of ours with a common name, such as Goblin. Those with a challenge rating have names of their own.
pub fn is_our_namesake(entry: &CombatantDef) -> bool {
    entry.source.as_deref() == Some(BUILT_IN) && entry.challenge.is_none() && entry.class.is_none()
}

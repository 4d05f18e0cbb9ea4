//! Warnings about words and numbers that look mistyped.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use serde_json::Value as Json;

use super::warning::Warning;
use crate::battle::compiled::*;
use crate::effects::{AppliesTo, EffectType};
use crate::scenario::fight::Fight;
use crate::scenario::model::{Strike, is_same_name, look_up, written};
use crate::scenario::problem::nearest;
use crate::terms::{Tags, word};

/// A typo in a team's name makes a new team, which fights the one that was meant.
pub fn misspelled_teams(teams: &[Team]) -> Vec<Warning> {
    let letters = |team: &Team| -> String {
        let to_half_width = |c| match c {
            '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
            _ => c,
        };
        team.name
            .to_lowercase()
            .chars()
            .map(to_half_width)
            .filter(|c| c.is_alphanumeric())
            .collect()
    };
    // "Team A" and "Team B" are meant to differ by a letter, and so are short words.
    let ends_in_long_word = |team: &Team| {
        let last = team.name.rsplit([' ', '_', '-']).next().unwrap_or_default();
        last.chars().count() > 3 && !last.ends_with(|c: char| c.is_numeric() || c.is_uppercase())
    };
    // Every pair is compared, so a free-for-all is only sampled.
    let mut teams: Vec<_> = teams.iter().take(32).map(|team| (team, letters(team))).collect();
    teams.sort_by_key(|(team, _)| (Reverse(team.members.len()), team.name.len()));
    let typos = teams.iter().enumerate().filter_map(|(index, (team, word))| {
        let (near, _) = teams[..index].iter().find(|(other, known)| {
            let max_distance = usize::from(
                ends_in_long_word(team)
                    && ends_in_long_word(other)
                    && word.chars().count().max(known.chars().count()) > 4,
            );
            !word.is_empty() && strsim::damerau_levenshtein(word, known) <= max_distance
        })?;
        Some(Warning::StrayTeam { team: team.name.clone(), near: near.name.clone() })
    });
    typos.collect()
}

/// Mistyped names of effects, damage types and saves.
pub fn unknown_words(fight: &Fight, effects: &[&EffectRule]) -> Vec<Warning> {
    let (compiled, words) = (&fight.compiled, &fight.compiled.words);
    let contents = compiled.contents();
    let named: BTreeSet<_> = effects.iter().filter_map(|effect| effect.name).collect();
    let kinds = <EffectType as strum::VariantArray>::VARIANTS.iter().map(|kind| word(*kind));
    let effect_words: Vec<_> = named
        .iter()
        .map(|name| words.labels[name.index()].as_str())
        .chain(kinds)
        .take(200)
        .collect();
    let keyword = contents.vars().filter_map(|var| match var {
        Var::Has(_, keyword, _) => Some(*keyword),
        _ => None,
    });
    let cleansed =
        contents.parts.iter().flat_map(|part| &part.applies_to).filter_map(|to| match to {
            AppliesTo::Effects(keyword) => Some(*keyword),
            _ => None,
        });
    let unknown: BTreeSet<_> = keyword
        .chain(cleansed)
        .filter(|keyword| keyword.kind.is_none() && !named.contains(&keyword.name))
        .collect();
    let defined = || fight.scenario.conditions.keys().map(String::as_str);
    let mut found: Vec<_> = (unknown.iter().map(|keyword| &words.labels[keyword.name.index()]))
        .filter(|word| look_up(&fight.scenario.conditions, word).is_none())
        .map(|word| Warning::Stray {
            word: word.clone(),
            near: nearest(word, effect_words.iter().copied().chain(defined())).map(String::from),
        })
        .collect();
    // To resist what nobody deals, or to save with a stat that nobody has, is common and harmless,
    // unless the word is one typo away from one that would count.
    let mut check_typo = |word: &str, known: &[&str]| {
        let lower = word.to_lowercase();
        if word.len() <= 3 || known.iter().any(|other| is_same_name(other, word)) {
            return;
        }
        let is_near = |other: &&&str| {
            other.chars().count().abs_diff(word.chars().count()) <= 1
                && strsim::damerau_levenshtein(&lower, &other.to_lowercase()) == 1
        };
        if let Some(near) = known.iter().find(is_near) {
            found.push(Warning::Stray { word: word.into(), near: Some((*near).into()) });
        }
    };
    let dealt: BTreeSet<_> = (contents.on_hits.iter())
        .flat_map(|on_hit| &on_hit.damage)
        .map(|part| words.types[part.kind.index()].as_str())
        .collect();
    let known: Vec<_> = dealt.into_iter().chain(effect_words).collect();
    words.types.iter().for_each(|word| check_typo(word, &known));
    let stats = fight.scenario.combatants.iter().flat_map(|def| def.all_stats());
    let listed = Vec::from_iter(BTreeSet::from_iter(stats.map(|(_, name, _)| name.as_str())));
    words.stats.iter().for_each(|word| check_typo(word, &listed));
    found
}

/// Words in `event.is` that nothing in the scenario has.
pub fn unknown_event_words(fight: &Fight) -> Vec<Warning> {
    let (compiled, words) = (&fight.compiled, &fight.compiled.words);
    let is_known = |keyword: &&Asked| {
        keyword.tag != Tags::default()
            || keyword.kind.is_some()
            || keyword.stat.is_some()
            || keyword.effect_kind.is_some()
            || keyword.effect_name.is_some()
            || keyword.fact.is_some()
            || look_up(&fight.scenario.conditions, &keyword.word).is_some()
            || fight.scenario.words.iter().any(|word| is_same_name(word, &keyword.word))
    };
    let facts = <Fact as strum::VariantArray>::VARIANTS.iter().map(|fact| word(*fact));
    let own = [&words.tags, &words.types, &words.stats, &words.labels].into_iter().flatten();
    let known: Vec<_> = facts.chain(own.map(String::as_str)).take(500).collect();
    let typos = compiled.asked.iter().filter(|keyword| !is_known(keyword)).take(100);
    typos
        .map(|keyword| Warning::Stray {
            word: keyword.word.clone(),
            near: nearest(&keyword.word, known.iter().copied()).map(String::from),
        })
        .collect()
}

/// Percentages below 1 without a percent sign: a spreadsheet saves 75% as 0.75.
pub fn fractional_percentages(fight: &Fight) -> impl Iterator<Item = Warning> {
    fn first_fraction<'a>(key: &'a str, value: &'a Json) -> Option<(&'a str, &'a str)> {
        let is_percent = Strike::key(key).is_some_and(|key| key.is_percent)
            || ["chance", "percent", "resist", "vulnerable"].contains(&key);
        match value {
            Json::String(text) if is_percent => text
                .parse()
                .is_ok_and(|number: f64| number != 0.0 && number.abs() < 1.0)
                .then_some((key, text)),
            Json::Array(items) => items.iter().find_map(|item| first_fraction(key, item)),
            Json::Object(shares) if is_percent => {
                shares.values().find_map(|percent| first_fraction(key, percent))
            }
            Json::Object(table) => table.iter().find_map(|(key, inner)| first_fraction(key, inner)),
            _ => None,
        }
    }
    let scenario = &fight.scenario;
    let defs = scenario.combatants.iter().map(|def| (def.name.as_str(), written(def)));
    let others =
        [("rules", written(&scenario.rules)), ("conditions", written(&scenario.conditions))];
    defs.chain(others).filter_map(|(owner, keys)| {
        let (key, number) = first_fraction("", &keys)?;
        Some(Warning::Fraction { owner: owner.into(), key: key.into(), number: number.into() })
    })
}

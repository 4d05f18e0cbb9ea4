//! Warnings about words and numbers that look mistyped.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;
use strum::VariantArray;

use super::checker::Checker;
use super::warning::Warning;
use crate::battle::compiled::*;
use crate::dice::notation::Role;
use crate::dice::{Dice, Percent};
use crate::effects::{AppliesTo, EffectType};
use crate::scenario::error::nearest;
use crate::scenario::fight::PreparedFight;
use crate::scenario::model::{Scenario, Strike, is_same_name, look_up, name_key, to_json};
use crate::terms::{CombatantId, LabelId, StatId, Tags, word};

impl<'a> Checker<'a> {
    /// A typo in a team's name makes a new team, which fights the one that was meant.
    pub fn misspelled_teams(&mut self) {
        // Every pair is compared, so a free-for-all is only sampled.
        let mut teams: Vec<_> = self.compiled.teams.iter().take(32).collect();
        teams.sort_by_key(|team| (Reverse(team.members.len()), team.name.len()));
        for (index, Team { name, .. }) in teams.iter().enumerate() {
            let near = teams[..index].iter().find(|other| is_same_team(name, &other.name));
            if let Some(near) = near.map(|other| other.name.clone()) {
                self.found.insert(Warning::MisspelledTeam { team: name.clone(), near });
            }
        }
    }

    fn effect_names(&self) -> BTreeSet<LabelId> {
        self.usage.effects.iter().filter_map(|effect| effect.name).collect()
    }

    /// The names and kinds of effects, to suggest.
    fn effect_words(&self) -> Vec<&'a str> {
        let labels = &self.compiled.symbols.labels;
        let names = self.effect_names().into_iter().map(|name| labels[name.index()].as_str());
        names.chain(EffectType::VARIANTS.iter().map(|kind| word(*kind))).take(200).collect()
    }

    /// Effects that `has()`, `ends` or `to` name, but that nothing applies.
    pub fn unknown_effects(&mut self) {
        let conditions = &self.fight.scenario.conditions;
        let mut mentioned = BTreeSet::from_iter(self.compiled.persistent.iter().copied());
        for variable in self.usage.variables() {
            if let Variable::Has(_, effect, _) = variable {
                mentioned.insert(*effect);
            }
        }
        for subject in self.usage.parts.iter().flat_map(|part| &part.applies_to) {
            if let AppliesTo::Effects(effect) = subject {
                mentioned.insert(*effect);
            }
        }
        let (applied, mut known) = (self.effect_names(), self.effect_words());
        known.extend(conditions.keys().map(String::as_str));
        let labels = &self.compiled.symbols.labels;
        let unapplied =
            mentioned.iter().filter(|it| it.kind.is_none() && !applied.contains(&it.name));
        // The compiled scenario leaves out the names in `persist` that nothing else mentions.
        let persist = self.fight.scenario.rules.persist.iter();
        let left_out = persist.filter(|word| !labels.iter().any(|it| is_same_name(it, word)));
        for word in unapplied.map(|it| &labels[it.name.index()]).chain(left_out) {
            let is_declared = look_up(conditions, word).is_some()
                || self.fight.scenario.words.iter().any(|it| is_same_name(it, word));
            if !is_declared {
                self.found.insert(unknown_word(word, &known));
            }
        }
    }

    /// To resist what nobody deals, or to save with a stat that nobody has, is common and harmless,
    /// unless the word is one typo away from one that would count.
    pub fn misspelled_types_and_stats(&mut self) {
        let symbols = &self.compiled.symbols;
        let damage = self.usage.on_hits.iter().flat_map(|on_hit| &on_hit.damage);
        let dealt: BTreeSet<_> =
            damage.map(|part| symbols.types[part.kind.index()].as_str()).collect();
        let known: Vec<_> = dealt.into_iter().chain(self.effect_words()).collect();
        self.found.extend(symbols.types.iter().filter_map(|word| one_letter_typo(word, &known)));
        let stats = self.compiled.templates.iter().flat_map(|template| &template.stats);
        let listed = stats.map(|stat| symbols.stats[stat.index()].as_str());
        let listed = Vec::from_iter(BTreeSet::from_iter(listed));
        self.found.extend(symbols.stats.iter().filter_map(|word| one_letter_typo(word, &listed)));
    }

    /// Words in `event.is` that nothing in the scenario has.
    pub fn unknown_event_words(&mut self) {
        let (scenario, symbols) = (&self.fight.scenario, &self.compiled.symbols);
        let is_known = |keyword: &Keyword| {
            keyword.tag != Tags::default()
                || keyword.is_more_than_tag
                || look_up(&scenario.conditions, &keyword.word).is_some()
                || scenario.words.iter().any(|word| is_same_name(word, &keyword.word))
        };
        let facts = Fact::VARIANTS.iter().map(|fact| word(*fact));
        let own =
            [&symbols.tags, &symbols.types, &symbols.stats, &symbols.labels].into_iter().flatten();
        let known: Vec<_> = facts.chain(own.map(String::as_str)).take(500).collect();
        let unknown = self.compiled.keywords.iter().filter(|keyword| !is_known(keyword)).take(100);
        self.found.extend(unknown.map(|keyword| unknown_word(&keyword.word, &known)));
    }

    /// A stat of "95%" is 0.95, and a chance counts in percent.
    pub fn rates_as_chances(&mut self, id: CombatantId) {
        let (fight, compiled) = (self.fight, self.compiled);
        let view = View::new(compiled, &compiled.base_state);
        let is_rate = |stat: &StatId| {
            let value = view.value(id, Attribute::Stat(*stat));
            let written =
                look_up(&fight.definition(id).stats, &compiled.symbols.stats[stat.index()]);
            value.as_whole().is_none() || written.is_some_and(|(_, text)| text.0.ends_with('%'))
        };
        let rate_in = |chance: &Formula| {
            let percent = Percent(view.evaluate(chance, Pair::alone(id), Dice::average));
            let mut stats = chance.names().into_iter().filter_map(|name| match name {
                Variable::Attribute(Role::Actor, Attribute::Stat(stat)) => Some(*stat),
                _ => None,
            });
            // A rate of 0.01 that was multiplied by 100 is rightly 1%.
            let as_percent = |stat| (view.value(id, Attribute::Stat(stat)) * 100.into()).to_i32();
            let is_multiplied =
                |stat: &StatId| percent.0 >= Percent::whole(as_percent(*stat).min(100)).0 / 2;
            let is_tiny = percent > Percent::ZERO && percent < Percent::whole(2);
            stats.find(is_rate).filter(|stat| is_tiny && !is_multiplied(stat))
        };
        for action in self.own_actions(id) {
            let mut chances =
                Vec::from_iter(action.usage().effects.into_iter().map(|it| &it.chance));
            for strike in &action.strikes {
                chances.extend(strike.critical.as_ref().map(|critical| &critical.chance));
                if let Accuracy::Percent(chance) = &strike.accuracy {
                    chances.push(chance);
                }
            }
            if let Some(stat) = chances.into_iter().find_map(rate_in) {
                let place = format!("{}.{}", self.name(id), action.name);
                let stat = self.compiled.symbols.stats[stat.index()].clone();
                self.found.insert(Warning::RateAsChance { place, stat });
            }
        }
    }

    /// Percentages below 1 without a percent sign: a spreadsheet saves 75% as 0.75.
    pub fn fractional_percentages(&mut self) {
        let Scenario { combatants, rules, conditions, .. } = &self.fight.scenario;
        let defs = combatants.iter().map(|def| (def.name.as_str(), to_json(def)));
        let shared = [("rules", to_json(rules)), ("conditions", to_json(conditions))];
        for (owner, json) in defs.chain(shared) {
            if let Some((key, number)) = first_fraction("", &json) {
                let (owner, key, number) = (owner.into(), key.into(), number.into());
                self.found.insert(Warning::Fraction { owner, key, number });
            }
        }
    }
}

/// The names in aims, in `is()` and under `teams` that fit nobody, in any fight of the series.
pub fn unknown_names(first: &PreparedFight) -> Vec<Warning> {
    let mut is_known = BTreeMap::<_, (String, bool)>::new();
    for fight in first.and_upcoming() {
        for variable in fight.compiled.usage().variables() {
            if let Variable::Is(_, group) = variable {
                let entry = is_known.entry(name_key(&group.name));
                entry.or_insert((group.name.clone(), false)).1 |= !group.members.is_empty();
            }
        }
    }
    for team in first.scenario.teams.keys() {
        is_known.insert(name_key(team), (team.clone(), false));
    }
    let defs = first.scenario.all_combatants();
    let known = defs.flat_map(|def| std::iter::once(def.name.as_str()).chain(def.team.as_deref()));
    let is_declared = |name: &str| {
        let words = first.scenario.words.iter().map(String::as_str);
        known.clone().chain(words).any(|it| is_same_name(it, name))
    };
    let unknown = is_known.into_values().filter(|(_, is_known)| !is_known).take(100);
    let warning = |(name, _): (String, _)| {
        let near = nearest(&name, known.clone().take(500)).map(Into::into);
        (!is_declared(&name)).then_some(Warning::UnknownName { name, near })
    };
    unknown.filter_map(warning).collect()
}

/// Whether two names of teams differ only by punctuation, or by one letter.
fn is_same_team(a: &str, b: &str) -> bool {
    let to_half_width = |c| match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    };
    let letters = |name: &str| -> String {
        name.to_lowercase().chars().map(to_half_width).filter(|c| c.is_alphanumeric()).collect()
    };
    // "Team A" and "Team B" are meant to differ by a letter, and so are short symbols.
    let ends_in_long_word = |name: &str| {
        let last = name.rsplit([' ', '_', '-']).next().unwrap_or_default();
        last.chars().count() > 3 && !last.ends_with(|c: char| c.is_numeric() || c.is_uppercase())
    };
    let may_have_typo = ends_in_long_word(a) && ends_in_long_word(b);
    let (a, b) = (letters(a), letters(b));
    let max_distance = usize::from(may_have_typo && a.chars().count().max(b.chars().count()) > 4);
    !a.is_empty() && strsim::damerau_levenshtein(&a, &b) <= max_distance
}

fn unknown_word(word: &str, known: &[&str]) -> Warning {
    let near = nearest(word, known.iter().copied()).map(Into::into);
    Warning::UnknownWord { word: word.into(), near }
}

fn one_letter_typo(word: &str, known: &[&str]) -> Option<Warning> {
    if word.len() <= 3 || known.iter().any(|other| is_same_name(other, word)) {
        return None;
    }
    let lower = word.to_lowercase();
    let near = known.iter().copied().find(|other| {
        other.chars().count().abs_diff(word.chars().count()) <= 1
            && strsim::damerau_levenshtein(&lower, &other.to_lowercase()) == 1
    })?;
    Some(Warning::UnknownWord { word: word.into(), near: Some(near.into()) })
}

/// The key and the text of the first percentage in `value` that is between -1 and 1, and not 0.
fn first_fraction<'a>(key: &'a str, value: &'a Json) -> Option<(&'a str, &'a str)> {
    let is_percent = Strike::key(key).is_some_and(|key| key.is_percent)
        || ["chance", "percent", "resist", "vulnerable"].contains(&key);
    let is_fraction = |number: f64| number != 0.0 && number.abs() < 1.0;
    match value {
        Json::String(text) if is_percent && text.parse().is_ok_and(is_fraction) => {
            Some((key, text))
        }
        Json::Array(items) => items.iter().find_map(|item| first_fraction(key, item)),
        Json::Object(table) if is_percent => table.values().find_map(|it| first_fraction(key, it)),
        Json::Object(table) => table.iter().find_map(|(key, inner)| first_fraction(key, inner)),
        _ => None,
    }
}

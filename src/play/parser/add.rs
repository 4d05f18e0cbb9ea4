//! Parses `add`: which combatants join, and under which names.

use super::Reader;
use crate::dnd5e::party::unknown_class;
use crate::play::command::{Deed, Newcomers, Refusal, Verb};
use crate::play::tokens::{Word, joined};
use crate::scenario::model::{CombatantDef, is_same_name, written};
use crate::scenario::problem::{Field, Problem};
use crate::scenario::setting::{Setting, spelled_out};
use crate::scenario::{Fight, MOST_COMBATANTS, Scenario, creatures, without_number};

const USAGE: Refusal = Refusal::Usage(Verb::Add);

/// Whether the token starts a setting: `hp=5`, or a well-known key as in `init 12`.
pub(super) fn is_key(word: &Word) -> bool {
    const BARE_KEYS: [&str; 6] = ["health", "initiative", "armor", "team", "count", "level"];
    let is_bare_key = BARE_KEYS.contains(&spelled_out(&word.text.to_lowercase()));
    !word.quoted && (word.text.contains('=') || is_bare_key)
}

/// Parses a count such as "x2".
fn times(word: &Word) -> Option<usize> {
    word.text.strip_prefix(['x', '×']).filter(|_| !word.quoted)?.parse().ok()
}

impl Reader<'_> {
    /// In a series, a combatant who joins any team but the travellers' stays in this fight only.
    pub(super) fn add(&self, words: &[Word]) -> Result<Deed, Refusal> {
        let Fight { compiled, scenario, .. } = &*self.now.fight;
        let team =
            compiled.teams.last().filter(|_| !compiled.refereed).map(|team| team.name.as_str());
        let mut newcomers = self.newcomers(words, &compiled.names, team)?;
        for entry in &mut newcomers.entries {
            let is_met = |team: &String| !is_same_name(team, scenario.travellers_team());
            let stays = !scenario.fights.is_empty() && entry.team.as_ref().is_some_and(is_met);
            entry.stays = stays.then_some(true);
        }
        Ok(Deed::Add(newcomers.into()))
    }

    /// Parses `3 Kobold hp=5 init 12`. A name found in the fight or the bestiary copies that
    /// creature.
    pub(super) fn newcomers(
        &self,
        mut words: &[Word],
        taken: &[String],
        usual_team: Option<&str>,
    ) -> Result<Newcomers, Refusal> {
        let (mut count, mut keys) = (1, Vec::new());
        if let [first, rest @ ..] = words
            && !first.quoted
            && !rest.is_empty()
            && let Ok(number) = first.text.trim_end_matches(['x', '×']).parse()
        {
            (count, words) = (number, rest);
        }
        let name_length = words.iter().skip(1).position(is_key).map_or(words.len(), |at| at + 1);
        let (mut name, rest) = words.split_at(name_length);
        if let [_, .., last] = name
            && let Some(number) = times(last)
        {
            count = number;
            name = &name[..name.len() - 1];
        }
        let mut rest = rest.iter().filter(|word| !word.is(",")).map(|word| word.text.as_str());
        while let Some(word) = rest.next() {
            let (key, value) =
                word.split_once('=').or_else(|| Some((word, rest.next()?))).ok_or(USAGE)?;
            match spelled_out(key) {
                "count" => count = value.parse().map_err(|_| Refusal::NotANumber(value.into()))?,
                "initiative" if value.starts_with('+') => keys.push((key, format!("d20{value}"))),
                key => keys.push((key, value.into())),
            }
        }
        let typed = joined(name);
        if typed.is_empty() || typed.contains('=') || !(1..=MOST_COMBATANTS).contains(&count) {
            return Err(USAGE);
        }
        let mut named = Scenario::default();
        named.take_names_from(self.bestiary);
        let known = match self.hero(&typed, &mut keys, &mut named)? {
            None => self.creature(&typed)?,
            hero => hero,
        };
        let compiled = &self.now.fight.compiled;
        let is_new = known.is_none();
        let mut entry = known.unwrap_or(CombatantDef { name: typed, ..CombatantDef::default() });
        // It joins now, even if the creature that it copies arrives later.
        entry.arrives = None;
        let settings = keys.iter().map(|(key, value)| format!("{key}={value}").parse());
        let settings: Vec<Setting> = settings.collect::<Result<_, _>>().map_err(|_| USAGE)?;
        settings.iter().try_for_each(|setting| setting.apply_to(&mut entry))?;
        // A given health shows that a new creature is meant, so its name is not checked for typos.
        let is_blank = is_new && entry.health.is_none();
        if is_blank {
            let present = compiled.names.iter().map(|name| without_number(name).0);
            let bestiary = self.bestiary.combatants.iter().map(|def| &*def.name);
            self.not_mistyped(name, present.chain(bestiary))?;
        }
        entry.team = entry.team.or(usual_team.map(String::from));
        let names = free_names(taken, &entry.name, count);
        let mut named = named.named_by(written(&entry));
        named.take_translations_from(&self.bestiary.named_by(written(&entry)));
        let entries =
            names.map(|name| CombatantDef { name, count: None, ..entry.clone() }).collect();
        Ok(Newcomers { entries, is_blank, named, settings })
    }

    /// Builds a character from a class: `add Wizard level=5` or `add Quill class=wizard level=5`.
    fn hero(
        &self,
        name: &str,
        keys: &mut Vec<(&str, String)>,
        named: &mut Scenario,
    ) -> Result<Option<CombatantDef>, Problem> {
        let place = |wanted: &str| keys.iter().position(|it| it.0.eq_ignore_ascii_case(wanted));
        if place("level").or(place("class")).is_none() {
            return Ok(None);
        }
        let (class, scenario) =
            (place("class").map(|at| keys.remove(at).1), &self.now.fight.scenario);
        // A character in the fight has lost the features above its level, so copy its class
        // instead.
        let of_a_namesake =
            creatures::find(&scenario.combatants, name).and_then(|it| it.class.as_deref());
        let word = class.as_deref().or(of_a_namesake).unwrap_or(name);
        for library in [self.bestiary, (self.classes)()] {
            let Some(found) = creatures::find_class(library, word) else { continue };
            named.take_names_from(library);
            named.take_translations_from(library);
            let entry = creatures::joining(library, found, scenario)?;
            let is_only_its_class = creatures::find_class(library, name).is_some();
            return Ok(Some(CombatantDef {
                name: if is_only_its_class { entry.name.clone() } else { name.into() },
                ..entry
            }));
        }
        let Some(word) = class else { return Ok(None) };
        Field::default().key(name).key("class").fails(unknown_class((self.classes)(), &word))
    }

    /// Finds a creature by name in the fight, or else in the bestiary.
    fn creature(&self, name: &str) -> Result<Option<CombatantDef>, Problem> {
        let is_name = |other: &str| other.to_lowercase() == name.to_lowercase();
        let matches =
            |def: &&CombatantDef| is_name(&def.name) || is_name(without_number(&def.name).0);
        let scenario = &self.now.fight.scenario;
        let present = &scenario.combatants;
        if let Some(def) = present.iter().find(matches).or(creatures::find(present, name)) {
            let name = if is_name(&def.name) { &def.name } else { without_number(&def.name).0 };
            return Ok(Some(CombatantDef { name: name.into(), ..def.clone() }));
        }
        let Some(found) = creatures::find(&self.bestiary.combatants, name) else { return Ok(None) };
        // Commands separate names with commas, so "Vampire, Bat Form" joins as "Vampire".
        let name = found.name.split(',').next().unwrap_or(name).into();
        Ok(Some(CombatantDef { name, ..creatures::joining(self.bestiary, found, scenario)? }))
    }
}

/// Unused names for `count` copies, numbered after the highest in `taken`, which includes those who
/// left.
fn free_names(taken: &[String], name: &str, count: usize) -> impl Iterator<Item = String> {
    let is_free =
        count == 1 && !taken.iter().any(|other| other.to_lowercase() == name.to_lowercase());
    let (stem, number) = without_number(name);
    let stem = if stem.is_empty() || is_free { name } else { stem };
    let kin = taken
        .iter()
        .map(|other| without_number(other))
        .filter(|other| other.0.to_lowercase() == stem.to_lowercase());
    let last = kin.map(|other| other.1.parse::<u32>().map_or(1, u64::from)).max();
    let alone = is_free && (last.is_none() || !number.is_empty());
    (1..=count as u64).map(move |more| {
        if alone { name.into() } else { format!("{stem} {}", last.unwrap_or(0) + more) }
    })
}

//! Reads `add`: who joins, and under which names.

use super::command::{Deed, Refusal, Verb};
use super::reader::Reader;
use super::words::{Word, joined};
use crate::dnd5e::party::unknown_class;
use crate::scenario::model::{CombatantDef, is_same_name, written};
use crate::scenario::problem::{Field, Problem};
use crate::scenario::setting::{Setting, spelled_out};
use crate::scenario::{Fight, MOST_COMBATANTS, Scenario, creatures, without_number};

const USAGE: Refusal = Refusal::Usage(Verb::Add);

pub fn is_bare_key(word: &str) -> bool {
    ["health", "initiative", "armor", "team", "count", "level"]
        .contains(&spelled_out(&word.to_lowercase()))
}

/// Of "x2".
fn times(word: &Word) -> Option<usize> {
    word.text.strip_prefix(['x', '×']).filter(|_| !word.quoted)?.parse().ok()
}

/// Some of one kind who are to join.
pub struct Newcomers {
    pub entries: Vec<CombatantDef>,
    /// Nothing but their name is known.
    pub is_blank: bool,
    /// The formulas, actions and conditions that their bestiary names.
    pub named: Scenario,
    /// The keys that were given.
    pub settings: Vec<Setting>,
}

impl Reader<'_> {
    /// In a series, whoever joins another team than the travellers' is met in this fight only.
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

    /// `3 Kobold hp=5 init 12`. A name that the fight or the bestiary has brings that creature.
    pub(super) fn newcomers(
        &self,
        mut words: &[Word],
        taken: &[String],
        usual_team: Option<&str>,
    ) -> Result<Newcomers, Refusal> {
        let (mut count, mut keys) = (1, Vec::new());
        if let [first, rest @ ..] = words
            && let (Ok(number), false) = (
                first.text.trim_end_matches(['x', '×']).parse::<usize>(),
                first.quoted || rest.is_empty(),
            )
        {
            (count, words) = (number, rest);
        }
        let is_key =
            |word: &Word| !word.quoted && (word.text.contains('=') || is_bare_key(&word.text));
        let (name, rest) =
            words.split_at(words.iter().skip(1).position(is_key).map_or(words.len(), |at| at + 1));
        let name = match name {
            [name @ .., last]
                if !name.is_empty()
                    && let Some(number) = times(last) =>
            {
                count = number;
                name
            }
            name => name,
        };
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
            None => self.creature(&typed).transpose()?,
            hero => hero,
        };
        let compiled = &self.now.fight.compiled;
        let is_new = known.is_none();
        let mut entry = known.unwrap_or(CombatantDef { name: typed, ..CombatantDef::default() });
        // It joins now, whenever its like do.
        entry.arrives = None;
        let settings = keys.iter().map(|(key, value)| format!("{key}={value}").parse());
        let settings: Vec<Setting> = settings.collect::<Result<_, _>>().map_err(|_| USAGE)?;
        settings.iter().try_for_each(|setting| setting.apply_to(&mut entry))?;
        // Whoever gives a health is describing someone new.
        let is_blank = is_new && entry.health.is_none();
        if is_blank {
            let present = compiled.names.iter().map(|name| without_number(name).0);
            self.not_mistyped(
                name,
                present.chain(self.bestiary.combatants.iter().map(|it| &*it.name)),
            )?;
        }
        entry.team = entry.team.or(usual_team.map(String::from));
        let names = free_names(taken, &entry.name, count);
        let mut named = named.named_by(written(&entry));
        named.take_translations_from(&self.bestiary.named_by(written(&entry)));
        let entries =
            names.map(|name| CombatantDef { name, count: None, ..entry.clone() }).collect();
        Ok(Newcomers { entries, is_blank, named, settings })
    }

    /// `add Wizard level=5`, or `add Quill class=wizard level=5`.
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
        // One who is in the fight has lost what is above its level, so its class is looked up.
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
        match class {
            Some(word) => Field::default()
                .key(name)
                .key("class")
                .fails(unknown_class((self.classes)(), &word)),
            None => Ok(None),
        }
    }

    fn creature(&self, name: &str) -> Option<Result<CombatantDef, Problem>> {
        let is_it = |entry: &&CombatantDef| {
            [&*entry.name, without_number(&entry.name).0]
                .iter()
                .any(|its| its.to_lowercase() == name.to_lowercase())
        };
        let scenario = &self.now.fight.scenario;
        let present = &scenario.combatants;
        match present.iter().find(is_it).or(creatures::find(present, name)).cloned() {
            Some(entry) if entry.name.to_lowercase() == name.to_lowercase() => Some(Ok(entry)),
            Some(entry) => {
                Some(Ok(CombatantDef { name: without_number(&entry.name).0.into(), ..entry }))
            }
            None => creatures::find(&self.bestiary.combatants, name).map(|found| {
                // In a command a comma parts two names, so "Vampire, Bat Form" is just Vampire.
                let name = found.name.split(',').next().unwrap_or(name).into();
                Ok(CombatantDef { name, ..creatures::joining(self.bestiary, found, scenario)? })
            }),
        }
    }
}

/// Numbered on from the last of its kind, even one that has left.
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

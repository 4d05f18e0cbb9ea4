//! `add` and `set`: changing the scenario in mid-fight.

use super::Game;
use super::command::{Refusal, Word, joined};
use super::names::without_number;
use crate::scenario::model::Entry;
use crate::scenario::setting::{Setting, spelled_out};
use crate::scenario::{Fight, MOST_COMBATANTS, Scenario, creatures};

fn refused(error: impl ToString) -> Refusal {
    Refusal::Scenario(error.to_string())
}

fn is_bare_key(word: &str) -> bool {
    ["health", "initiative", "armor", "team", "count"].contains(&spelled_out(&word.to_lowercase()))
}

impl Game {
    /// `add 3 Kobold hp=5 init 12`. A name that the fight or the bestiary has brings that creature.
    pub(super) fn with_newcomers(&mut self, mut words: &[Word]) -> Result<Fight, Refusal> {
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
        let mut rest = rest.iter().filter(|word| !word.is(",")).map(|word| word.text.as_str());
        while let Some(word) = rest.next() {
            let (key, value) = word
                .split_once('=')
                .or_else(|| Some((word, rest.next()?)))
                .ok_or(Refusal::Usage("add"))?;
            match spelled_out(key) {
                "count" => count = value.parse().map_err(|_| Refusal::NotANumber(value.into()))?,
                "initiative" if value.starts_with('+') => keys.push((key, format!("d20{value}"))),
                key => keys.push((key, value.into())),
            }
        }
        let name = joined(name);
        if name.is_empty() || name.contains('=') || !(1..=MOST_COMBATANTS).contains(&count) {
            return Err(Refusal::Usage("add"));
        }
        let mut entry = self.creature(&name);
        for (key, value) in keys {
            Setting { path: key.into(), value }.apply_to(&mut entry, key).map_err(refused)?;
        }
        let fight = &self.now().fight;
        if entry.team.is_none() && !fight.tables.refereed {
            entry.team = fight.tables.teams.last().map(|team| team.name.clone());
        }
        let mut scenario = fight.scenario.clone();
        let names = free_names(&fight.tables.names, &entry.name, count);
        scenario.combatants.extend(names.map(|name| Entry { name, count: None, ..entry.clone() }));
        fight.recompile(scenario).map_err(refused)
    }

    fn creature(&mut self, name: &str) -> Entry {
        let is_it = |entry: &&Entry| {
            [&*entry.name, without_number(&entry.name).0]
                .iter()
                .any(|its| its.to_lowercase() == name.to_lowercase())
        };
        let present = &self.now().fight.scenario.combatants;
        let known = present.iter().find(is_it).or(creatures::find(present, name)).cloned();
        match known {
            Some(entry) if entry.name.to_lowercase() == name.to_lowercase() => entry,
            Some(entry) => Entry { name: without_number(&entry.name).0.into(), ..entry },
            None => match creatures::find(&self.bestiary, name) {
                Some(creature) => {
                    self.borrowed
                        .extend((!self.borrowed.contains(creature)).then(|| creature.clone()));
                    creatures::joining(creature, &self.now().fight.scenario)
                }
                None => Entry { name: name.into(), ..Entry::default() },
            },
        }
    }

    pub(super) fn with_setting(&self, words: &[Word]) -> Result<Fight, Refusal> {
        let setting: Setting = joined(words).parse().map_err(|_| Refusal::Usage("set"))?;
        let fight = &self.now().fight;
        let mut scenario: Scenario = fight.scenario.clone();
        setting.apply(&mut scenario).map_err(refused)?;
        let changed = fight.recompile(scenario).map_err(refused)?;
        if changed.tables.names == fight.tables.names {
            Ok(changed)
        } else {
            Err(Refusal::Usage("add"))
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

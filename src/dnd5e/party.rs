//! `--party "fighter, Quill: wizard 6, 2 rogues"`: heroes by class and level.

use crate::scenario::compile::TOO_MANY;
use crate::scenario::creatures::{classes, counted, find_class, is_a_hero};
use crate::scenario::model::{CombatantDef, is_same_name};
use crate::scenario::problem::{Fault, Suggestion};
use crate::scenario::shapes::Amount;
use crate::scenario::{PARTY, Scenario, without_number};

/// Each has only its name, its class as `from`, its level, and a count if there are several.
pub fn heroes(library: &Scenario, text: &str, level: u32) -> Result<Vec<CombatantDef>, Fault> {
    let pieces = text.split(',').map(str::trim).filter(|piece| !piece.is_empty());
    let mut heroes =
        pieces.map(|piece| hero(library, piece, level)).collect::<Result<Vec<_>, _>>()?;
    if heroes.is_empty() {
        return Err(Fault::Missing("--party \"fighter, cleric, Quill: wizard 6\""));
    }
    if heroes.len() > crate::scenario::MOST_COMBATANTS {
        return Err(TOO_MANY);
    }
    number_namesakes(&mut heroes);
    Ok(heroes)
}

fn hero(library: &Scenario, piece: &str, usual_level: u32) -> Result<CombatantDef, Fault> {
    let (name, rest) =
        piece.rsplit_once(':').map_or(("", piece), |(name, rest)| (name.trim(), rest));
    let rest = with_level_last(rest);
    let (count, rest) = counted(&rest);
    let (word, level) = without_number(rest);
    let class = find_class(library, word).ok_or_else(|| unknown_class(library, word))?;
    Ok(CombatantDef {
        name: if name.is_empty() { class.name.clone() } else { name.into() },
        from: Some(class.name.clone()),
        level: Some(if level.is_empty() {
            Amount::from(&usual_level)
        } else {
            Amount(level.into())
        }),
        count: (count != 1).then(|| Amount::from(&count)),
        ..CombatantDef::default()
    })
}

/// "level 5 wizard" and "wizard level 5" are "wizard 5".
fn with_level_last(text: &str) -> String {
    let mut words: Vec<_> = text.split_whitespace().collect();
    let is_a_level =
        |pair: &[&str]| is_same_name(pair[0], "level") && pair[1].parse::<u32>().is_ok();
    if let Some(at) = words.windows(2).position(is_a_level) {
        words.remove(at);
        words[at..].rotate_left(1);
    }
    words.join(" ")
}

pub fn unknown_class(library: &Scenario, word: &str) -> Fault {
    let names = classes(library).map(|class| class.name.as_str());
    let suggestion = match Suggestion::of(
        word,
        names.clone().flat_map(|it| library.translations_of(it).take(1)).collect::<Vec<_>>(),
    ) {
        near @ Suggestion::Nearest(_) => near,
        _ => Suggestion::of(word, names),
    };
    Fault::Unknown { what: "class", word: word.into(), suggestion }
}

/// "wizard 3, wizard 5" are Wizard 1 and Wizard 2.
fn number_namesakes(heroes: &mut Vec<CombatantDef>) {
    let all = std::mem::take(heroes);
    let count = |hero: &CombatantDef| hero.count.as_ref().map_or(Ok(1), |it| it.0.parse::<u16>());
    for (at, hero) in all.iter().enumerate() {
        let namesakes = |among: &[CombatantDef]| {
            among
                .iter()
                .filter(|it| it.name == hero.name)
                .map(|it| usize::from(count(it).unwrap_or(0)))
                .collect::<Vec<_>>()
        };
        match (namesakes(&all).len(), count(hero)) {
            (2.., Ok(count)) if heroes.len() <= crate::scenario::MOST_COMBATANTS => {
                let before: usize = namesakes(&all[..at]).iter().sum();
                let numbered = |number| CombatantDef {
                    name: format!("{} {}", hero.name, before + number),
                    count: None,
                    ..hero.clone()
                };
                heroes.extend((1..=count.into()).map(numbered));
            }
            _ => heroes.push(hero.clone()),
        }
    }
}

/// In place of the team "party", or else of the first of several teams; in a series, of the travellers.
pub fn put_in(library: &Scenario, scenario: &mut Scenario, heroes: Vec<CombatantDef>) {
    if !scenario.fights.is_empty() {
        scenario.combatants.clear();
    }
    let team_of = |entry: &CombatantDef| {
        let is_a_monster = entry.from.is_some() && !is_a_hero(&library.combatants, entry);
        entry.team.clone().unwrap_or_else(|| if is_a_monster { "monsters" } else { PARTY }.into())
    };
    let teams: Vec<_> = scenario.combatants.iter().map(team_of).collect();
    let first = teams.first().filter(|first| teams.iter().any(|team| !is_same_name(team, first)));
    if let Some(replaced) = teams.iter().find(|team| is_same_name(team, PARTY)).or(first) {
        scenario.combatants.retain(|entry| !is_same_name(&team_of(entry), replaced));
    }
    let heroes = heroes.into_iter().map(|hero| CombatantDef { team: Some(PARTY.into()), ..hero });
    scenario.combatants.splice(..0, heroes);
}

//! Turns `--vs "2 Ogre, 4 Goblin; short rest; Troll"` into combatants and fights.

use super::search::{find, is_hero, split_count, unknown_creature};
use crate::scenario::error::ErrorKind;
use crate::scenario::model::{Amount, CombatantDef, Scenario};
use crate::scenario::roster::PARTY;
use crate::scenario::series::{opposing_team, parse_fights, parse_rest};

/// Replaces the scenario's opponents and its series. The party is kept, or else the first team.
pub fn replace_opponents(
    bestiary: &[CombatantDef],
    scenario: &mut Scenario,
    vs: &str,
) -> Result<(), ErrorKind> {
    scenario.assign_default_teams();
    let team_of = |def: &CombatantDef| {
        let class_team = || is_hero(bestiary, def).then_some(PARTY);
        def.team.as_deref().or_else(class_team).unwrap_or_default().to_lowercase()
    };
    let teams = || scenario.combatants.iter().map(team_of);
    let kept = teams().find(|team| team == PARTY).or(teams().next()).unwrap_or_default();
    scenario.combatants.retain(|def| team_of(def) == kept);
    scenario.fights = parse_fights(vs)?;
    expand_all_vs(bestiary, scenario)?;
    if !vs.contains(';') {
        scenario.combatants.extend(scenario.fights.drain(..).flat_map(|fight| fight.combatants));
    }
    Ok(())
}

pub fn expand_all_vs(bestiary: &[CombatantDef], scenario: &mut Scenario) -> Result<(), ErrorKind> {
    (0..scenario.fights.len()).try_for_each(|index| expand_vs(bestiary, scenario, index))
}

/// Turns the `vs` of one fight into combatants, whose `from` is still to be resolved.
pub fn expand_vs(
    bestiary: &[CombatantDef],
    scenario: &mut Scenario,
    index: usize,
) -> Result<(), ErrorKind> {
    let Some(vs) = scenario.fights[index].vs.take() else { return Ok(()) };
    if vs.split([',', ';']).any(|piece| parse_rest(piece).is_some()) {
        return Err(ErrorKind::Invalid(
            "a rest is no creature; in --vs put ; on both sides of it, and in a file give the next fight rest = \"short\"",
        ));
    }
    let team = opposing_team(scenario.party_team());
    for (creature, count) in parse_groups(bestiary, &vs)? {
        let is_taken =
            scenario.combatants.iter().any(|def| !def.stays() && def.name == creature.name);
        scenario.fights[index].combatants.push(CombatantDef {
            name: if is_taken { format!("Enemy {}", creature.name) } else { creature.name.clone() },
            from: Some(creature.name.clone()),
            team: Some(team.into()),
            count: Some(Amount::from(&count)),
            ..CombatantDef::default()
        });
    }
    Ok(())
}

/// Parses "2 Ogre, 4 Goblin" into creatures and their counts.
pub fn parse_groups<'a>(
    bestiary: &'a [CombatantDef],
    vs: &str,
) -> Result<Vec<(&'a CombatantDef, u64)>, ErrorKind> {
    let pieces: Vec<_> = vs.split(',').filter(|piece| !piece.trim().is_empty()).collect();
    let mut groups = Vec::<(&CombatantDef, u64)>::new();
    let mut rest = &pieces[..];
    while let Some(first) = rest.first() {
        // A name may contain commas, so try to join up to three pieces, longest first.
        let parse_pieces = |taken: usize| {
            let text = rest[..taken].join(",");
            let (count, name) = split_count(text.trim());
            match find(bestiary, &text) {
                Some(creature) => Some((creature, 1, taken)),
                None => Some((find(bestiary, name)?, count, taken)),
            }
        };
        let Some((creature, count, taken)) = (1..=rest.len().min(3)).rev().find_map(parse_pieces)
        else {
            return Err(unknown_creature(bestiary, split_count(first.trim()).1));
        };
        match groups.iter_mut().find(|(other, _)| other.name == creature.name) {
            Some((_, total)) => *total = total.saturating_add(count),
            None => groups.push((creature, count)),
        }
        rest = &rest[taken..];
    }
    if groups.is_empty() {
        return Err(ErrorKind::Missing("--vs \"2 Ogre, 4 Goblin\""));
    }
    Ok(groups)
}

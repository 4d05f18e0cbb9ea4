//! `--vs "2 Ogre, 4 Goblin; short rest; Troll"`: whom a party meets.

use super::PARTY;
use super::Scenario;
use super::creatures::{counted, find, is_a_hero, unknown};
use super::model::CombatantDef;
use super::problem::Fault;
use super::series::{fights_in, rest_named, team_against};
use super::shapes::Amount;

/// Puts them in the place of every team but the party, or else the first, and of any series.
pub fn set_against(
    bestiary: &[CombatantDef],
    scenario: &mut Scenario,
    vs: &str,
) -> Result<(), Fault> {
    scenario.settle_teams();
    let team_of = |entry: &CombatantDef| {
        let of_its_class = || is_a_hero(bestiary, entry).then_some(PARTY);
        entry.team.as_deref().or_else(of_its_class).unwrap_or_default().to_lowercase()
    };
    let teams = || scenario.combatants.iter().map(team_of);
    let kept = teams().find(|team| team == PARTY).or(teams().next()).unwrap_or_default();
    scenario.combatants.retain(|entry| team_of(entry) == kept);
    scenario.fights = fights_in(vs)?;
    write_out_all_vs(bestiary, scenario)?;
    if !vs.contains(';') {
        scenario.combatants.extend(scenario.fights.drain(..).flat_map(|fight| fight.combatants));
    }
    Ok(())
}

pub fn write_out_all_vs(bestiary: &[CombatantDef], scenario: &mut Scenario) -> Result<(), Fault> {
    (0..scenario.fights.len()).try_for_each(|at| write_out_vs(bestiary, scenario, at))
}

/// Makes combatants of the `vs` of one fight, each with only a `from`.
pub fn write_out_vs(
    bestiary: &[CombatantDef],
    scenario: &mut Scenario,
    at: usize,
) -> Result<(), Fault> {
    let Some(vs) = scenario.fights[at].vs.take() else { return Ok(()) };
    if vs.split([',', ';']).any(|piece| rest_named(piece).is_some()) {
        return Err(Fault::Misplaced(
            "a rest is no creature; in --vs put ; on both sides of it, and in a file give the next fight rest = \"short\"",
        ));
    }
    let team = team_against(scenario.travellers_team());
    for (creature, count) in groups(bestiary, &vs)? {
        let mut travellers = scenario.combatants.iter().filter(|entry| !entry.stays());
        let is_taken = travellers.any(|entry| entry.name == creature.name);
        scenario.fights[at].combatants.push(CombatantDef {
            name: if is_taken { format!("Enemy {}", creature.name) } else { creature.name.clone() },
            from: Some(creature.name.clone()),
            team: Some(team.into()),
            count: Some(Amount::from(&count)),
            ..CombatantDef::default()
        });
    }
    Ok(())
}

/// Each creature of "2 Ogre, 4 Goblin", and how many.
pub fn groups<'a>(
    bestiary: &'a [CombatantDef],
    foes: &str,
) -> Result<Vec<(&'a CombatantDef, u64)>, Fault> {
    let (pieces, mut groups) = (
        foes.split(',').filter(|piece| !piece.trim().is_empty()).collect::<Vec<_>>(),
        Vec::<(&CombatantDef, u64)>::new(),
    );
    let mut rest = &pieces[..];
    while let Some(first) = rest.first() {
        // A name may hold a comma itself.
        let fits = |taken: usize| {
            let text = rest[..taken].join(",");
            let (count, name) = counted(text.trim());
            find(bestiary, text.trim())
                .map(|it| (it, 1))
                .or_else(|| Some((find(bestiary, name)?, count)))
                .map(|group| (group, taken))
        };
        let ((creature, count), taken) = (1..=rest.len().min(3))
            .rev()
            .find_map(fits)
            .ok_or_else(|| unknown(bestiary, counted(first.trim()).1))?;
        match groups.iter_mut().find(|group| group.0.name == creature.name) {
            Some(group) => group.1 = group.1.saturating_add(count),
            None => groups.push((creature, count)),
        }
        rest = &rest[taken..];
    }
    if groups.is_empty() {
        return Err(Fault::Missing("--vs \"2 Ogre, 4 Goblin\""));
    }
    Ok(groups)
}

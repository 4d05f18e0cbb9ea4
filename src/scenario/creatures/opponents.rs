//! Turns `--vs "2 Ogre, 4 Goblin; short rest; Troll"` into combatants and fights.

use super::search::{find_creature, split_count, unknown_creature};
use super::summons::summoned_names;
use crate::scenario::error::ErrorKind;
use crate::scenario::model::{Amount, CombatantDef, Encounter, Scenario, is_same_name};
use crate::scenario::named_actions::expand_combatant_actions;
use crate::scenario::roster::Count;
use crate::scenario::series::{opposing_team, parse_fights, parse_rest};

/// Replaces the scenario's opponents and its series. The party is kept, or else the first team.
pub fn replace_opponents(
    bestiary: &Scenario,
    scenario: &mut Scenario,
    vs: &str,
) -> Result<(), ErrorKind> {
    scenario.assign_default_teams();
    [scenario.combatants, _] = scenario.split_party(&bestiary.combatants);
    scenario.fights = choose_fights(bestiary, &scenario.fights, 1, vs)?;
    expand_all_vs(bestiary, scenario)?;
    if let Some(fight) = scenario.fights.pop_if(|_| !vs.contains(';')) {
        scenario.combatants.extend(fight.combatants);
        scenario.rules.max_turns = fight.max_turns.or(scenario.rules.max_turns.take());
    }
    Ok(())
}

/// Parses `--vs` into fights. "3", "fight 3" or a fight's name stands for that one of the `planned`
/// fights, whose numbers begin with `first`.
pub fn choose_fights(
    bestiary: &Scenario,
    planned: &[Encounter],
    first: usize,
    vs: &str,
) -> Result<Vec<Encounter>, ErrorKind> {
    let mut fights = parse_fights(vs)?;
    for fight in &mut fights {
        let text = fight.vs.as_deref().unwrap_or_default();
        if planned.is_empty() || parse_groups(bestiary, text).is_ok() {
            continue;
        }
        let has_name = |it: &&Encounter| it.name.as_ref().is_some_and(|it| is_same_name(it, text));
        let chosen = match text.to_lowercase().trim_start_matches("fight").trim().parse::<usize>() {
            Ok(number) => {
                let found = number.checked_sub(first).and_then(|index| planned.get(index));
                let last = first + planned.len() - 1;
                Some(found.ok_or(ErrorKind::FightNumber { number, first, last })?)
            }
            Err(_) => planned.iter().find(has_name),
        };
        if let Some(chosen) = chosen {
            *fight = Encounter { rest: fight.rest, ..chosen.clone() };
        }
    }
    Ok(fights)
}

pub fn expand_all_vs(bestiary: &Scenario, scenario: &mut Scenario) -> Result<(), ErrorKind> {
    (0..scenario.fights.len()).try_for_each(|index| expand_vs(bestiary, scenario, index))
}

/// Turns the `vs` of one fight into combatants, whose `from` is still to be resolved.
pub fn expand_vs(
    bestiary: &Scenario,
    scenario: &mut Scenario,
    index: usize,
) -> Result<(), ErrorKind> {
    let Some(vs) = scenario.fights[index].vs.take() else { return Ok(()) };
    if vs.split([',', ';']).any(|piece| parse_rest(piece).is_some()) {
        return Err(ErrorKind::Invalid(
            "a rest is not a creature; in --vs put ; on both sides of it, and in a file give the next fight rest = \"short\"",
        ));
    }
    let team = Some(opposing_team(scenario.party_team()).to_owned());
    let (mut met, mut summoned) = (Vec::new(), Vec::new());
    for (creature, count) in parse_groups(bestiary, &vs)? {
        let mut def = reference_to(bestiary, creature);
        if scenario.combatants.iter().any(|it| !it.stays() && it.name_or_base() == creature.name) {
            def.name = format!("Enemy {}", creature.name);
        }
        summoned.extend(called_by(&def, &bestiary.own.opponents, scenario));
        met.push(CombatantDef { count: Some(Amount::from(&count)), ..def });
    }
    for def in summoned {
        if !met.iter().any(|other| is_same_name(&other.name, &def.name)) {
            met.push(def);
        }
    }
    let met = met.into_iter().map(|def| CombatantDef { team: team.clone(), stays: None, ..def });
    scenario.fights[index].combatants.extend(met);
    Ok(())
}

/// A combatant that stands for what `find_creature` found, and is there from the start.
pub fn reference_to(bestiary: &Scenario, creature: &CombatantDef) -> CombatantDef {
    let is_own = bestiary.own.opponents.iter().any(|own| std::ptr::eq(own, creature));
    if is_own || creature.arrives.is_some() {
        return CombatantDef { arrives: None, ..creature.clone() };
    }
    let name = creature.name.clone();
    CombatantDef { from: Some(name.clone()), name, ..CombatantDef::default() }
}

/// Those of `candidates` that this one summons or turns into, directly or through each other. A
/// mistake in its actions is reported later.
pub fn called_by(
    def: &CombatantDef,
    candidates: &[CombatantDef],
    scenario: &Scenario,
) -> Vec<CombatantDef> {
    let (mut found, mut pending) = (Vec::<CombatantDef>::new(), vec![def]);
    while let Some(caller) = pending.pop() {
        let mut expanded = CombatantDef { without: Default::default(), ..caller.clone() };
        _ = expand_combatant_actions(&mut expanded, &scenario.actions, &Default::default());
        for called in candidates {
            if summoned_names(&expanded).any(|who| is_same_name(who, called.name_or_base()))
                && !found.contains(called)
            {
                found.push(called.clone());
                pending.push(called);
            }
        }
    }
    found
}

/// Parses "2 Ogre, 4 Goblin" into creatures and their counts.
pub fn parse_groups<'a>(
    bestiary: &'a Scenario,
    vs: &str,
) -> Result<Vec<(&'a CombatantDef, Count)>, ErrorKind> {
    let pieces: Vec<_> = vs.split(',').filter(|piece| !piece.trim().is_empty()).collect();
    let mut groups = Vec::<(&CombatantDef, Count)>::new();
    let mut rest = &pieces[..];
    while let Some(first) = rest.first() {
        // A name may contain commas, so try to join up to three pieces, longest first.
        let parse_pieces = |taken: usize| {
            let text = rest[..taken].join(",");
            let (count, name) = split_range(text.trim());
            match find_creature(bestiary, &text) {
                Some(creature) => Some((creature, Count::exactly(1), taken)),
                None => Some((find_creature(bestiary, name)?, count, taken)),
            }
        };
        let Some((creature, count, taken)) = (1..=rest.len().min(3)).rev().find_map(parse_pieces)
        else {
            return Err(unknown_creature(bestiary, split_range(first.trim()).1));
        };
        if count.max == 0 {
            return Err(ErrorKind::NoneOf(creature.name.clone()));
        }
        match groups.iter_mut().find(|(other, _)| other.name == creature.name) {
            Some((_, total)) => *total = total.plus(count),
            None => groups.push((creature, count)),
        }
        rest = &rest[taken..];
    }
    if groups.is_empty() {
        return Err(ErrorKind::Missing("--vs \"2 Ogre, 4 Goblin\""));
    }
    Ok(groups)
}

/// Like `split_count`, but the count may be a range, as in "2-4 Imp" or "Imp x2-4".
fn split_range(text: &str) -> (Count, &str) {
    let range = |word: &str| Count::parse_range(word.trim_matches(['x', '×']));
    let before = text.split_once(' ').and_then(|(first, name)| Some((range(first)?, name)));
    let last = text.rsplit_once(' ').filter(|(_, last)| last.starts_with(['x', '×']));
    let after = last.and_then(|(name, last)| Some((range(last)?, name)));
    let (count, name) = split_count(text);
    before.or(after).unwrap_or((Count::exactly(count), name))
}

/// Like `parse_groups`, for where every battle must have the same number.
pub fn parse_fixed_groups<'a>(
    bestiary: &'a Scenario,
    text: &str,
) -> Result<Vec<(&'a CombatantDef, u64)>, ErrorKind> {
    let fixed = |(creature, Count { min, max })| match min == max {
        true => Ok((creature, max)),
        false => Err(ErrorKind::Invalid("a range of counts is for --vs; give one number here")),
    };
    parse_groups(bestiary, text)?.into_iter().map(fixed).collect()
}

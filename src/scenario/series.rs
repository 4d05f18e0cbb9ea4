//! A series of fights as it is written: its notation, its rosters and its teams.

use super::error::{ErrorKind, FieldPath, Result};
use super::model::{Encounter, Scenario, is_same_name};
use super::roster::PARTY;
use crate::terms::Rest;

pub const MAX_FIGHTS: usize = 100;
pub const TOO_MANY_FIGHTS: ErrorKind = ErrorKind::Limit("100 fights in a series");

pub fn fight_field(index: usize, fight: &Encounter) -> FieldPath {
    FieldPath::root("fights").item(index, fight.name.as_deref())
}

/// Parses "short rest" or "long rest", in English or Russian.
pub fn parse_rest(text: &str) -> Option<Rest> {
    let text = text.to_lowercase();
    let words: Vec<_> = text.split([' ', '-', '_']).filter(|word| !word.is_empty()).collect();
    match &*words.join(" ") {
        "short rest" | "rest short" | "короткий отдых" => Some(Rest::Short),
        "long rest" | "rest long" | "долгий отдых" | "длинный отдых" => {
            Some(Rest::Long)
        }
        _ => None,
    }
}

/// Parses "4 Goblin; short rest; Troll" into fights, whose `vs` is still text.
pub fn parse_fights(text: &str) -> Result<Vec<Encounter>, ErrorKind> {
    let (mut fights, mut rest) = (Vec::new(), None);
    for piece in text.split(';').map(str::trim).filter(|piece| !piece.is_empty()) {
        match parse_rest(piece) {
            Some(more) => rest = rest.max(Some(more)),
            None if is_same_name(piece, "rest") => {
                return Err(ErrorKind::Invalid("say which rest it is: short rest, or long rest"));
            }
            None if fights.len() == MAX_FIGHTS => return Err(TOO_MANY_FIGHTS),
            None => {
                let vs = Some(piece.into());
                fights.push(Encounter { vs, rest: rest.take(), ..Encounter::default() });
            }
        }
    }
    match rest {
        Some(_) => Err(ErrorKind::Invalid(
            "a rest comes before a fight; put one after it, or leave it out",
        )),
        None if fights.is_empty() => Err(ErrorKind::Missing("--vs \"2 Ogre, 4 Goblin\"")),
        None => Ok(fights),
    }
}

impl Scenario {
    /// The team of the combatants that go from fight to fight.
    pub fn party_team(&self) -> &str {
        let mut party = self.combatants.iter().filter(|def| !def.stays());
        party.find_map(|def| def.team.as_deref()).unwrap_or(PARTY)
    }

    /// Teams are optional in a series, where the party always meets opponents.
    pub fn assign_default_teams(&mut self) {
        if self.fights.is_empty() {
            return;
        }
        let party = self.party_team().to_owned();
        for def in &mut self.combatants {
            def.team.get_or_insert(party.clone());
        }
        for def in self.fights.iter_mut().flat_map(|fight| &mut fight.combatants) {
            def.team.get_or_insert(opposing_team(&party).into());
        }
    }

    /// Calls `change` on the scenario, and then once for each fight, with that fight's combatants
    /// swapped in for the scenario's own.
    pub fn for_each_roster(
        &mut self,
        mut change: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.fights.len() > MAX_FIGHTS {
            return FieldPath::root("fights").fail(TOO_MANY_FIGHTS);
        }
        change(self)?;
        for index in 0..self.fights.len() {
            std::mem::swap(&mut self.combatants, &mut self.fights[index].combatants);
            let result = change(self);
            std::mem::swap(&mut self.combatants, &mut self.fights[index].combatants);
            let field = fight_field(index, &self.fights[index]);
            result.map_err(|error| error.relocate_to_fight(&field, 0))?;
        }
        Ok(())
    }
}

pub fn opposing_team(party: &str) -> &'static str {
    if is_same_name(party, "monsters") { "enemies" } else { "monsters" }
}

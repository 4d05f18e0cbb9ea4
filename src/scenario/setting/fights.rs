//! `--set fights.2.Ogre.health=80`: changing one fight of a series.

use serde_json::Value;

use super::{Named, Setting, SettingError, after, same};
use crate::scenario::Scenario;
use crate::scenario::model::{Encounter, written};
use crate::scenario::problem::Suggestion;

const KEYS: [&str; 3] = ["name", "rest", "max_turns"];

impl Setting {
    /// For a path that begins with no combatant. A fight is given by its name, or as `fights.2`.
    pub(super) fn apply_to_a_fight(
        &self,
        scenario: &mut Scenario,
    ) -> Result<Vec<Named>, SettingError> {
        let (at, path) = self.fight_and_rest(scenario)?;
        let within = Self { path: path.into(), ..self.clone() };
        let fight = &mut scenario.fights[at];
        if KEYS.iter().any(|key| same(path, key)) {
            return within.change_key_of(fight).map(|()| Vec::new());
        }
        // Those who are met in the fight that is under way stand among the travellers.
        let is_under_way = fight.number.is_some();
        let entries = if is_under_way { &mut scenario.combatants } else { &mut fight.combatants };
        match within.apply_among(entries, |_| true)? {
            named if named.is_empty() => Err(within.unknown_owner(entries.iter(), KEYS)),
            named => Ok(if is_under_way { named } else { Vec::new() }),
        }
    }

    fn fight_and_rest(&self, scenario: &Scenario) -> Result<(usize, &str), SettingError> {
        let fights = &scenario.fights;
        let listed = after(&self.path, "fights").filter(|_| !fights.is_empty());
        let path = listed.unwrap_or(&self.path);
        let first = fights.first().and_then(|fight| fight.number).unwrap_or(1) as usize;
        let numbers: Vec<_> = (first..).take(fights.len()).map(|it| it.to_string()).collect();
        let found = fights.iter().zip(&numbers).enumerate().find_map(|(at, (fight, number))| {
            let by_name = fight.name.as_ref().and_then(|name| after(path, name));
            Some((at, by_name.or(listed.and_then(|path| after(path, number)))?))
        });
        let names = fights.iter().filter_map(|fight| fight.name.as_deref());
        found.ok_or_else(|| match listed.map(|path| path.split_once('.')) {
            Some(Some((word, _))) => {
                let known = numbers.iter().map(String::as_str).chain(names);
                SettingError::Key(word.into(), Suggestion::of(word, known))
            }
            Some(None) => SettingError::Table(self.path.clone()),
            None => {
                let others = ["rules"].into_iter().chain((!fights.is_empty()).then_some("fights"));
                self.unknown_owner(scenario.everyone(), others.chain(names))
            }
        })
    }

    /// `rest=none` takes a rest away.
    fn change_key_of(&self, fight: &mut Encounter) -> Result<(), SettingError> {
        let combatants = std::mem::take(&mut fight.combatants);
        let mut table = written(fight);
        self.put(&mut table, || written(fight), &self.path)?;
        if table["rest"] == "none" {
            table["rest"] = Value::Null;
        }
        *fight = Encounter { combatants, ..serde_json::from_value(table)? };
        Ok(())
    }
}

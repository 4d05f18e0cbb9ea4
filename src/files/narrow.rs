//! Cuts a game down to what one fight needs. Loading a fight copies every creature and skill, which
//! for all the encounters of a large game would take the square of its size.

use serde_json::json;

use super::draft::Draft;
use crate::scenario::Scenario;
use crate::scenario::creatures::name_prefilter;
use crate::scenario::model::{CombatantDef, to_json};

/// Narrows one game many times.
pub struct Narrower<'a> {
    whole: &'a Draft,
    /// The game without its creatures and named actions.
    rest: Draft,
}

impl<'a> Narrower<'a> {
    pub fn new(whole: &'a Draft) -> Self {
        let scenario = Scenario { actions: Default::default(), ..whole.scenario.clone() };
        Self { whole, rest: Draft { scenario, creatures: Vec::new(), ..whole.clone() } }
    }

    /// `vs` and `party` are the flags that choose the fight. The result may have more than it needs.
    pub fn narrow(&self, vs: &str, party: Option<&str>) -> Draft {
        let (mut draft, scenario) = (self.rest.clone(), &self.whole.scenario);
        let chosen = scenario.choose_encounter(Some(vs));
        let enemies = chosen.as_ref().map_or(vs, |it| &it.vs);
        let written = json!([
            to_json(&scenario.combatants),
            to_json(&scenario.defaults),
            to_json(&scenario.conditions)
        ]);
        let mut texts =
            vec![enemies.to_owned(), party.unwrap_or_default().into(), written.to_string()];
        // Those who are found may build on others, or summon them.
        loop {
            let is_wanted = name_prefilter(&Vec::from_iter(texts.iter().map(String::as_str)));
            let found = self.whole.creatures.iter().filter(|def| is_wanted(&def.name));
            let found: Vec<CombatantDef> = found.cloned().collect();
            let is_complete = found.len() == draft.creatures.len();
            let used = scenario.definitions_used_by(json!([written, to_json(&found)]));
            texts.push(to_json(&(&found, &used.actions)).to_string());
            (draft.creatures, draft.scenario.actions) = (found, used.actions);
            if is_complete {
                return draft;
            }
        }
    }
}

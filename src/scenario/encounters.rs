//! The list of a game's encounters, and how `--vs` names one.

use super::error::{ErrorKind, nearest, shortened};
use super::model::{ListedEncounter, OneOrMany, Scenario, is_same_name};

pub const MAX_ENCOUNTERS: usize = 2_000;
pub const TOO_MANY_ENCOUNTERS: ErrorKind = ErrorKind::Limit("2,000 encounters in a game");

impl ListedEncounter {
    pub fn title(&self) -> &str {
        self.name.as_deref().unwrap_or(&self.vs)
    }
}

/// What a `--vs` that names encounters stands for.
pub struct Chosen<'a> {
    /// With the enemies of each encounter in place of its name.
    pub vs: String,
    /// The first encounter that it names, and the index of that in the list.
    pub encounter: &'a ListedEncounter,
    pub index: usize,
}

impl Chosen<'_> {
    /// Names the fight in its scenario. `typed` is the `--vs` that chose it.
    pub fn describe(&self, scenario: &mut Scenario, typed: Option<&str>) {
        let title = self.encounter.title();
        if typed.is_none() {
            let note = format!("The encounter is the first, {title}. --vs changes that.");
            scenario.notes = OneOrMany::List([&scenario.notes[..], &[note]].concat());
        }
        if self.vs == self.encounter.vs {
            let game = scenario.name.iter().map(|name| shortened(name));
            scenario.name = Some(Vec::from_iter(game.chain([shortened(title)])).join(": "));
        }
    }
}

impl Scenario {
    /// Finds an encounter by its name, or by its number as in "#3".
    fn find_encounter(&self, text: &str) -> Option<usize> {
        let number = text.trim().strip_prefix('#').and_then(|number| number.parse::<usize>().ok());
        let by_number = number.filter(|it| (1..=self.encounters.len()).contains(it));
        let by_name = || self.encounters.iter().position(|it| is_same_name(it.title(), text));
        by_number.map(|number| number - 1).or_else(by_name)
    }

    /// `None` if `vs` names no encounter. With no `vs`, a scenario that is no series has its first.
    pub fn choose_encounter(&self, vs: Option<&str>) -> Option<Chosen<'_>> {
        let pieces = vs.or(self.fights.is_empty().then_some("#1"))?.split(';');
        let index = pieces.clone().find_map(|piece| self.find_encounter(piece))?;
        let enemies = pieces.map(|piece| match self.find_encounter(piece) {
            Some(index) => self.encounters[index].vs.as_str(),
            None => piece,
        });
        let vs = Vec::from_iter(enemies).join(";");
        Some(Chosen { vs, encounter: &self.encounters[index], index })
    }

    /// What `--vs` takes for the encounter at this index: its name, unless that would mean another.
    pub fn encounter_argument(&self, index: usize) -> String {
        let title = self.encounters[index].title();
        let is_clear = !title.contains(';') && self.find_encounter(title) == Some(index);
        if is_clear { title.into() } else { format!("#{}", index + 1) }
    }

    pub fn nearest_encounter(&self, text: &str) -> Option<&str> {
        nearest(text, self.encounters.iter().map(ListedEncounter::title))
    }
}

//! The encounters of a source, each with the flags that load it.

use std::path::Path;

use anyhow::{Result, anyhow, ensure};

use super::options::print_file_warnings;
use super::source::Changes;
use crate::files::catalog::MAX_WARNINGS_SHOWN;
use crate::files::draft::Draft;
use crate::files::load::Loaded;
use crate::files::narrow::Narrower;
use crate::files::project;
use crate::files::source::Source;
use crate::import::rpg_maker::troops;
use crate::scenario::Scenario;
use crate::scenario::encounters::{MAX_ENCOUNTERS, TOO_MANY_ENCOUNTERS};
use crate::scenario::model::ListedEncounter;
use crate::scenario::setting::SettingError;
use crate::terms::TeamId;

/// For heroes that have a level, but no `max_level`.
const DEFAULT_MAX_LEVEL: u32 = 99;

pub struct Game<'a> {
    source: &'a Source,
    path: &'a Path,
    pub title: Option<String>,
    /// Empty if the source is a single fight or a save.
    pub encounters: Vec<ListedEncounter>,
    /// The flags for each of them.
    changes: Vec<Changes>,
    /// Only for a game from sheets.
    narrower: Option<Narrower<'a>>,
}

/// Its encounters or else the fights of its series, each with what `--vs` calls it.
fn own_encounters(scenario: &Scenario) -> Vec<(ListedEncounter, String)> {
    let listed = scenario.encounters.iter().enumerate();
    let listed = listed.map(|(index, it)| (it.clone(), scenario.encounter_argument(index)));
    let fights = scenario.fights.iter().zip(1..).map(|(fight, number)| {
        let (name, vs) = (fight.name.clone().or(fight.vs.clone()), format!("fight {number}"));
        (ListedEncounter { name, vs: vs.clone(), ..ListedEncounter::default() }, vs)
    });
    if scenario.encounters.is_empty() { fights.collect() } else { listed.collect() }
}

impl<'a> Game<'a> {
    /// With any --vs, those are the encounters.
    pub fn new(source: &'a Source, path: &'a Path, flags: &Changes) -> Result<Self> {
        let mut game = Self {
            source,
            path,
            title: None,
            encounters: Vec::new(),
            changes: Vec::new(),
            narrower: None,
        };
        let Source::Scenario(draft) = source else { return Ok(game) };
        ensure!(draft.scenario.encounters.len() <= MAX_ENCOUNTERS, TOO_MANY_ENCOUNTERS);
        game.title = draft.project.as_ref().map(|it| it.title()).or(draft.scenario.name.clone());
        game.narrower = draft.origin.has_sheets().then(|| Narrower::new(draft));
        let given = |vs: &String| {
            let own =
                draft.scenario.choose_encounter(Some(vs)).filter(|it| it.vs == it.encounter.vs);
            let other = || ListedEncounter { vs: vs.clone(), ..ListedEncounter::default() };
            (own.map_or_else(other, |it| it.encounter.clone()), vs.clone())
        };
        let all = match &draft.project {
            _ if !flags.vs.is_empty() => flags.vs.iter().map(given).collect(),
            None => own_encounters(&draft.scenario),
            Some(project) => {
                let maps = project::read_maps(path)?;
                print_file_warnings(path, &maps.warnings, MAX_WARNINGS_SHOWN);
                let troops = troops::encounters(project, &maps).into_iter();
                troops.map(|it| (it.clone(), it.vs)).collect()
            }
        };
        for (mut encounter, vs) in all {
            encounter.level = flags.party.level.or(encounter.level);
            game.encounters.push(encounter);
            game.changes.push(flags.with_vs(vs));
        }
        if !flags.settings.is_empty() && !game.encounters.is_empty() {
            game.keep_settings_that_apply(flags)?;
        }
        Ok(game)
    }

    /// `--set Imp.health=40` is for the encounters that have an Imp. It is a mistake only if none does.
    fn keep_settings_that_apply(&mut self, flags: &Changes) -> Result<()> {
        let Source::Scenario(draft) = self.source else { return Ok(()) };
        let mut errors = Vec::from_iter(flags.settings.iter().map(|_| Vec::new()));
        for index in 0..self.changes.len() {
            let (narrowed, changes) = (self.narrowed(index), &mut self.changes[index]);
            changes.settings.clear();
            let load = |draft| changes.loader().scenario(draft, self.path);
            let mut scenario =
                narrowed.as_ref().and_then(|it| load(it).ok()).map_or_else(|| load(draft), Ok)?;
            for (setting, errors) in flags.settings.iter().zip(&mut errors) {
                match setting.apply(&mut scenario) {
                    Ok(_) => changes.settings.push(setting.clone()),
                    Err(error) => errors.push(error),
                }
            }
        }
        let unused = flags.settings.iter().zip(errors).find(|it| it.1.len() == self.changes.len());
        let Some((setting, errors)) = unused else { return Ok(()) };
        let error = errors.iter().find(|error| !matches!(error, SettingError::UnknownOwner(..)));
        let error =
            error.map_or("no encounter has anyone of that name".into(), ToString::to_string);
        Err(anyhow!("--set {setting}: {error}"))
    }

    /// With no `level`, at the encounter's own.
    pub fn load(&self, index: usize, level: Option<u32>) -> Result<Loaded> {
        let changes = self.changes_at(index, level);
        let narrowed =
            self.narrowed(index).map(|it| changes.load(&Source::Scenario(it.into()), self.path));
        // An error is worded from the whole game, which has the names to suggest.
        narrowed.and_then(Result::ok).map_or_else(|| changes.load(self.source, self.path), Ok)
    }

    fn narrowed(&self, index: usize) -> Option<Draft> {
        let Changes { vs, party, .. } = &self.changes[index];
        Some(self.narrower.as_ref()?.narrow(&vs[0], party.classes.as_deref()))
    }

    pub fn load_all(&self) -> Result<Vec<Loaded>> {
        (0..self.encounters.len()).map(|index| self.load(index, None)).collect()
    }

    /// The source and the flags that give another command this encounter.
    pub fn arguments(&self, index: usize, level: Option<u32>) -> String {
        self.changes_at(index, level).arguments(self.path)
    }

    fn changes_at(&self, index: usize, level: Option<u32>) -> Changes {
        let is_needed = level != self.encounters[index].level && !self.has_characters();
        self.changes[index].with_level(level.filter(|_| is_needed))
    }

    /// Characters from files keep their own levels.
    fn has_characters(&self) -> bool {
        matches!(self.source, Source::Scenario(draft) if draft.party.is_some())
    }

    /// `first` is any of its encounters. `None` if the party has no levels.
    pub fn max_level(&self, first: &Loaded, team: TeamId) -> Option<u32> {
        match self.source {
            _ if self.has_characters() => None,
            Source::Scenario(draft) if let Some(project) = &draft.project => {
                Some(troops::max_level(project))
            }
            _ => first
                .fight
                .level_of(team)
                .map(|_| first.fight.max_level_of(team).unwrap_or(DEFAULT_MAX_LEVEL)),
        }
    }
}

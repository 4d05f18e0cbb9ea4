//! Loads a source into a fight: fills in its creatures and its party, applies the user's changes,
//! and compiles it.

mod lookup;
mod party_files;

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
pub use lookup::flag_error;
pub use party_files::split_if_has_files;

use super::catalog::{Catalog, Scope};
use super::draft::Draft;
use super::roster::unused::UnusedData;
use super::source::Source;
use super::{project, sheets};
use crate::analysis::Matchup;
use crate::dnd5e::edition::Edition;
use crate::parse::document::reword_serde_error;
use crate::record::Snapshot;
use crate::scenario::creatures::DroppedActions;
use crate::scenario::error::PathSegment;
use crate::scenario::revision::Revision;
use crate::scenario::setting::{FightScope, Setting};
use crate::scenario::{PreparedFight, Scenario, creatures, opponents};
use crate::terms::Outcome;
use crate::turn_order::Scheme;

/// A mistake in the command line that the argument parser cannot detect. It exits with code 2.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongUsage(pub String);

/// The changes to make while loading. Errors name each by its command-line flag.
#[derive(Clone, Copy)]
pub struct Loader<'a> {
    pub settings: &'a [Setting],
    pub order: Option<Scheme>,
    pub vs: &'a [String],
    pub area: Option<u32>,
    pub distance: Option<u32>,
    /// The list of heroes, or of a project's actors.
    pub party: Option<&'a str>,
    /// Their level, if one is given.
    pub level: Option<u32>,
    pub edition: Option<Edition>,
    pub catalog: Catalog<'a>,
}

/// What a scenario's own definitions have replaced in the creatures that it takes from a bestiary.
#[derive(Default)]
pub struct Overridden {
    pub actions: Vec<DroppedActions>,
    /// Formulas, actions and conditions that both define, differently.
    pub names: Vec<String>,
}

/// A compiled fight, with what is needed to warn about it.
pub struct Loaded {
    pub fight: Arc<PreparedFight>,
    /// The saved snapshot, if the source was a save.
    pub saved: Option<Snapshot>,
    pub overridden: Overridden,
    /// The name of each file that was read, with its possibly unused data.
    pub unused: Vec<(String, UnusedData)>,
    pub settings: Vec<Setting>,
    pub has_area_flag: bool,
    pub has_distance_flag: bool,
}

impl Loader<'_> {
    /// Opens a source, with the d20 library if --party needs it. A party needs no file.
    pub fn open_source(&self, path: &Path) -> Result<Source> {
        if let Some(project) = project::open(path)? {
            let draft =
                Draft { project: Some(project.into()), ..Draft::new(path, Scenario::default()) };
            let source = Source::Scenario(draft.into());
            return self.check_edition(&source).map(|()| source);
        }
        let is_only_a_party = self.party.is_some() && path.as_os_str().is_empty();
        let mut source = if is_only_a_party {
            Source::empty(self.edition)
        } else if let Some(game) = sheets::open(path, self.edition)? {
            Source::Scenario(game.into())
        } else if path.is_dir() {
            self.open_folder(path)?
        } else {
            Source::open(path, self.edition)?
        };
        if let (Source::Scenario(draft), Some(list)) = (&mut source, self.party) {
            if let Some(pieces) = split_if_has_files(list) {
                draft.party = Some(self.read_heroes(draft, &pieces, self.level)?);
            } else if self.own_party(draft, path)?.is_none() {
                draft.load_d20()?;
            }
            if draft.origin.name.is_empty() {
                draft.origin.name = "--party".into();
            }
        }
        self.check_edition(&source)?;
        Ok(source)
    }

    /// A folder of characters is a scenario that holds only them.
    fn open_folder(&self, folder: &Path) -> Result<Source> {
        let mut draft = Draft { edition: self.edition, ..Draft::default() };
        draft.origin.name = folder.display().to_string();
        draft.scenario.combatants =
            self.read_heroes(&mut draft, &[&folder.join("").to_string_lossy()], None)?;
        Ok(Source::Scenario(draft.into()))
    }

    fn check_edition(&self, source: &Source) -> Result<()> {
        match (source, self.edition) {
            (Source::Save(save, _), Some(edition))
                if edition != Edition::of_rules(&save.snapshot.fight.scenario) =>
            {
                bail!("--edition cannot change a save, which keeps the rules that it began with")
            }
            (Source::Scenario(draft), Some(_)) if !draft.origin.uses_d20() => bail!(
                "--edition is for the heroes of the d20 library; give --party, or write library = \"d20\""
            ),
            _ => Ok(()),
        }
    }

    pub fn load(&self, source: &Source, path: &Path, refereed: bool) -> Result<Loaded> {
        let has_levels = matches!(source, Source::Scenario(draft) if draft.has_levels());
        if self.level.is_some() && self.party.is_none() && !has_levels {
            bail!(WrongUsage(
                "--level is for the heroes of --party, or of a scenario whose party has levels"
                    .into()
            ));
        }
        let (mut overridden, mut unused) = (Overridden::default(), Vec::new());
        let (fight, saved) = match source {
            Source::Scenario(draft) => {
                let (mut scenario, replaced) = self.resolve_creatures(draft, path)?;
                overridden = replaced;
                if refereed {
                    let warnings = draft.unused.drop_text_attacks(&mut scenario);
                    self.catalog.warn(path, &warnings, usize::MAX);
                }
                unused.push((draft.origin.name.clone(), draft.unused.clone()));
                unused.extend_from_slice(&draft.unused_in_sheets);
                unused.extend(self.catalog.unused_data(&self.catalog.scope_of(draft, path)?));
                (self.compile(scenario, draft, &unused, refereed)?.into(), None)
            }
            Source::Save(save, _) => {
                let mut saved = self.apply_to_save(&save.snapshot)?;
                if refereed {
                    Arc::make_mut(&mut saved.fight).compiled.refereed = true;
                    saved.state.update_outcome(&saved.fight.compiled);
                }
                (saved.fight.clone(), Some(saved))
            }
        };
        let (settings, has_area_flag) = (self.settings.to_vec(), self.area.is_some());
        let has_distance_flag = self.distance.is_some();
        Ok(Loaded { fight, saved, overridden, unused, settings, has_area_flag, has_distance_flag })
    }

    /// The scenario that `load` would compile.
    pub fn scenario(&self, draft: &Draft, path: &Path) -> Result<Scenario> {
        self.apply_changes(self.resolve_creatures(draft, path)?.0)
    }

    /// Applies the changes and compiles. An error blames the flag or the line that caused it.
    fn compile(
        &self,
        scenario: Scenario,
        draft: &Draft,
        unused: &[(String, UnusedData)],
        refereed: bool,
    ) -> Result<PreparedFight> {
        let compile =
            if refereed { PreparedFight::compile_refereed } else { PreparedFight::compile };
        compile(self.apply_changes(scenario.clone())?).map_err(|error| {
            let fails_without_settings = self.settings.is_empty()
                || compile(scenario.clone()).is_err_and(|other| other == error);
            let is_about_level = error.field.0.last() == Some(&PathSegment::Name("level".into()));
            let message = if !fails_without_settings {
                anyhow!("--set: {error}")
            } else if self.party.is_some() && is_about_level {
                anyhow!("--party: {error}")
            } else {
                draft.locate(&error, &scenario)
            };
            let hint = unused.iter().find_map(|(file, data)| data.hint_for(file, &error));
            anyhow!("{message:#}{}", hint.unwrap_or_default())
        })
    }

    fn single_vs(&self) -> Result<Option<&str>> {
        if self.vs.len() > 1 {
            bail!(WrongUsage(
                "only odds, tune and survey take --vs more than once; join creatures with a comma, or fights with ;".into()
            ));
        }
        Ok(self.vs.first().map(String::as_str))
    }

    /// The settings that --area and --distance stand for, then those of --set.
    fn all_settings(&self, scenario: &Scenario) -> Vec<Setting> {
        let areas = self.area.map(|count| scenario.area_settings(count)).unwrap_or_default();
        let distance = self.distance.map(|feet| Setting::new("rules.distance".into(), feet));
        [&areas, distance.as_slice(), self.settings].concat()
    }

    fn apply_changes(&self, mut scenario: Scenario) -> Result<Scenario> {
        scenario.rules.order = self.order.or(scenario.rules.order);
        for setting in &self.all_settings(&scenario) {
            setting.apply(&mut scenario).map_err(|error| setting_error(setting, error))?;
        }
        Ok(scenario)
    }

    fn apply_to_save(&self, saved: &Snapshot) -> Result<Snapshot> {
        if self.party.is_some() {
            bail!(
                "--party cannot change who is in a save; give it a scenario, or use `add` in play"
            );
        }
        let has_bestiaries = !self.catalog.paths.is_empty();
        let changes_rules = !self.settings.is_empty()
            || self.order.is_some()
            || self.area.is_some()
            || self.distance.is_some();
        if !changes_rules && !has_bestiaries && self.vs.is_empty() {
            return Ok(saved.clone());
        }
        let mut revision = Revision::new(&saved.fight);
        revision.scenario.rules.order = self.order.or(revision.scenario.rules.order);
        if has_bestiaries {
            revision.scenario.bestiary = self.catalog.absolute_paths(&Scope::default())?;
        }
        let vs = self.single_vs()?;
        if let Some(vs) = vs {
            self.set_next_fights(vs, saved, &mut revision.scenario)?;
        }
        let is_between_fights = vs.is_some() || saved.view().has_next_fight();
        if self.distance.is_some() && vs.is_none() && saved.fight.upcoming.is_empty() {
            bail!(
                "--distance: this battle has begun; move someone with --set, as in --set Ogre.at=60"
            );
        }
        let scope = if is_between_fights { FightScope::LaterFights } else { FightScope::AllFights };
        for setting in &self.all_settings(&revision.scenario) {
            revision.set(setting, scope).map_err(|error| setting_error(setting, error))?;
        }
        let flag = if vs.is_some() && self.settings.is_empty() { "--vs" } else { "--set" };
        let (fight, renewals) = revision.compile().context(flag)?;
        Ok(saved.with_fight(fight, &renewals))
    }

    /// Makes the winners of a saved battle fight `vs` next, in place of any remaining fights.
    fn set_next_fights(&self, vs: &str, saved: &Snapshot, scenario: &mut Scenario) -> Result<()> {
        match saved.state.decided_outcome() {
            Some(Outcome::Won(_)) => {}
            Some(Outcome::Draw) => bail!("--vs: nobody is left standing in this save to meet them"),
            None => bail!(
                "--vs: nobody has won this battle, so no next fight can begin; finish it first, or use `add` in play"
            ),
        }
        let creatures = self.creatures_for(scenario, &self.scope_of_save(scenario), Some(vs))?;
        let (bestiary, vs_error) = (&creatures.all, |kind| flag_error("--vs", &creatures, kind));
        let next = saved.fight.compiled.series.as_ref().map_or(1, |series| series.number) + 1;
        let planned = scenario.fights.split_off(scenario.fights.len().min(1));
        let fights =
            opponents::choose_fights(bestiary, &planned, next as usize, vs).map_err(vs_error)?;
        scenario.own = bestiary.own.clone();
        scenario.insert_next_fights(fights, &saved.fight, &saved.state);
        opponents::expand_all_vs(bestiary, scenario).map_err(vs_error)?;
        creatures::resolve_creatures(bestiary, scenario).context("--vs")?;
        lookup::add_d20_assumptions(scenario);
        if let Some(defaults) = scenario.own.defaults.clone() {
            // Those of the saved fight have had theirs.
            let mut next = Scenario { combatants: Vec::new(), ..scenario.clone() };
            next.apply_defaults(&defaults).context("--vs")?;
            scenario.fights = next.fights;
        }
        scenario.expand_actions().context("--vs")
    }
}

fn setting_error(setting: &Setting, error: impl ToString) -> anyhow::Error {
    anyhow!("--set {setting}: {}", reword_serde_error(&error.to_string()))
}

impl Loaded {
    pub fn matchup(&self) -> Matchup<'_> {
        Matchup {
            compiled: &self.fight.compiled,
            resume_from: self.saved.as_ref().map(|saved| &saved.state),
            later_fights: &self.fight.upcoming,
        }
    }

    /// Lets a save of a refereed battle run by itself. That needs everyone's health, so the error
    /// is the name of a combatant whose health is unknown.
    pub fn remove_referee(&mut self) -> Result<(), String> {
        let Some(saved) = self.saved.as_mut().filter(|_| self.fight.compiled.refereed) else {
            return Ok(());
        };
        self.fight.close_distance(&mut saved.state);
        Arc::make_mut(&mut self.fight).remove_referee(&saved.state)?;
        saved.state.update_outcome(&self.fight.compiled);
        saved.fight = self.fight.clone();
        Ok(())
    }

    /// Removes hidden declarations from a save's state. Returns false if that is impossible.
    pub fn hide_secrets(&mut self) -> bool {
        let Some(saved) = &mut self.saved else { return true };
        saved.view().without_secrets().map(|state| saved.state = state).is_some()
    }
}

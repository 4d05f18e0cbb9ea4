//! Loads a source into a fight: fills in its creatures and its party, applies the user's changes,
//! and compiles it.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};

use super::catalog::{Catalog, Creatures, OWN_GAME_HINT, Scope};
use super::draft::Draft;
use super::library::d20;
use super::roster::stat_usage;
use super::roster::unused::UnusedData;
use super::source::Source;
use crate::analysis::Matchup;
use crate::dnd5e::party;
use crate::parse::document::reword_serde_error;
use crate::record::Snapshot;
use crate::scenario::creatures::DroppedActions;
use crate::scenario::error::{ErrorKind, PathSegment};
use crate::scenario::model::{Amount, CombatantDef, OwnCreatures, is_same_name, name_key, to_json};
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
pub struct Loader<'a> {
    pub settings: &'a [Setting],
    pub order: Option<Scheme>,
    pub vs: &'a [String],
    pub area: Option<u32>,
    /// The list of heroes, and their level if one is given.
    pub party: Option<(&'a str, Option<u32>)>,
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
}

impl Loader<'_> {
    /// Opens a source, with the d20 library if --party needs it. A party needs no file.
    pub fn open_source(&self, path: &Path) -> Result<Source> {
        if self.party.is_none() {
            return Source::open(path);
        }
        let mut source =
            if path.as_os_str().is_empty() { Source::empty() } else { Source::open(path)? };
        if let Source::Scenario(draft) = &mut source {
            if self.own_party(draft, path)?.is_none() {
                draft.load_d20()?;
            }
            if draft.origin.name.is_empty() {
                draft.origin.name = "--party".into();
            }
        }
        Ok(source)
    }

    pub fn load(&self, source: &Source, path: &Path, refereed: bool) -> Result<Loaded> {
        let (mut overridden, mut unused) = (Overridden::default(), Vec::new());
        let (fight, saved) = match source {
            Source::Scenario(draft) => {
                let (mut scenario, replaced) = self.resolve_creatures(draft, path)?;
                overridden = replaced;
                if refereed {
                    let warnings = draft.unused.drop_text_attacks(&mut scenario);
                    (self.catalog.warn)(path, &warnings, usize::MAX);
                }
                unused.push((draft.origin.name.clone(), draft.unused.clone()));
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
        Ok(Loaded { fight, saved, overridden, unused, settings, has_area_flag })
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
                "only odds and tune take --vs more than once; join creatures with a comma, or fights with ;".into()
            ));
        }
        Ok(self.vs.first().map(String::as_str))
    }

    /// The scenario with the party that --party gives it.
    fn with_party(&self, draft: &Draft, path: &Path) -> Result<Scenario> {
        let mut scenario = draft.scenario.clone();
        let Some((classes, level)) = self.party else { return Ok(scenario) };
        let (combatants, names) = (draft.creatures.clone(), scenario.names.clone());
        let library = Scenario { combatants, names, ..Scenario::default() };
        let heroes = match self.own_party(draft, path)? {
            Some(heroes) => heroes,
            None => party::parse(&library, classes, level.unwrap_or(1)).context("--party")?,
        };
        party::replace_party(&library, &mut scenario, heroes);
        Ok(scenario)
    }

    /// The party of --party, if it names the scenario's own heroes and not classes of the d20 library.
    fn own_party(&self, draft: &Draft, path: &Path) -> Result<Option<Vec<CombatantDef>>> {
        let Some((names, level)) = self.party else { return Ok(None) };
        let scope = self.catalog.scope_of(draft, path)?;
        let is_own_game = scope.own.is_own_game;
        if !is_own_game && (level.is_some() || draft.origin.uses_d20()) {
            return Ok(None);
        }
        let mut known = Scenario::default();
        if is_own_game {
            let all = self.catalog.creatures(&scope, Some(names))?.all;
            known.combatants.extend(all.combatants.iter().filter(|it| it.class.is_none()).cloned());
        }
        let [mut written, _] = draft.scenario.split_party(&[]);
        written.iter_mut().for_each(|def| def.name = def.name_or_base().into());
        known.own = OwnCreatures { opponents: written, ..OwnCreatures::default() }.into();
        let hero = |(creature, count): (_, u64)| {
            let hero = opponents::reference_to(&known, creature);
            let level = level.as_ref().map(Amount::from).or(hero.level.clone());
            CombatantDef { count: Some(Amount::from(&count)), level, ..hero }
        };
        let is_own = |name| opponents::parse_groups(&known, name).is_ok();
        match opponents::parse_groups(&known, names) {
            Ok(groups) => Ok(Some(groups.into_iter().map(hero).collect())),
            Err(error) if is_own_game && names.split(',').any(is_own) => {
                bail!("--party: {error}\n{OWN_GAME_HINT}")
            }
            Err(_) => Ok(None),
        }
    }

    /// Everything that a name in `--vs` can mean for this source. `wanted` is as in the catalog.
    pub fn creatures(
        &self,
        source: &Source,
        path: &Path,
        wanted: Option<&str>,
    ) -> Result<Creatures> {
        match source {
            Source::Scenario(draft) => {
                let scope = self.catalog.scope_of(draft, path)?;
                self.creatures_for(&self.with_party(draft, path)?, &scope, wanted)
            }
            Source::Save(save, _) => {
                let scenario = &save.snapshot.fight.scenario;
                self.creatures_for(scenario, &self.scope_of_save(scenario), wanted)
            }
        }
    }

    /// `--bestiary` replaces the bestiaries that a save names.
    pub fn scope_of_save(&self, scenario: &Scenario) -> Scope {
        let mut scope = Scope::of_loaded(scenario);
        scope.named.retain(|_| self.catalog.paths.is_empty());
        scope
    }

    /// Adds the scenario's opponents to what the catalog has.
    fn creatures_for(
        &self,
        scenario: &Scenario,
        scope: &Scope,
        wanted: Option<&str>,
    ) -> Result<Creatures> {
        let mut creatures = self.catalog.creatures(scope, wanted)?;
        let mut opponents = scenario.written_opponents(&creatures.all.combatants);
        // A file that is given on the command line is meant to be tried out.
        let given = self.catalog.file_names(&Scope::default());
        let is_given = |name: &str| {
            let found = creatures::find(&creatures.all.combatants, name);
            found.and_then(|def| def.source.as_ref()).is_some_and(|file| given.contains(file))
        };
        opponents.retain(|def| def.from.is_some() || given.is_empty() || !is_given(&def.name));
        let earlier = scope.own.opponents.iter().cloned();
        let earlier = earlier.filter(|def| creatures::find(&opponents, &def.name).is_none());
        opponents.extend(Vec::from_iter(earlier));
        if !opponents.is_empty() {
            let own = OwnCreatures { opponents, ..(*scope.own).clone() };
            Arc::make_mut(&mut creatures.all).own = own.into();
        }
        Ok(creatures)
    }

    /// Copies in the party, the creatures and the named actions, so the result needs no other file.
    fn resolve_creatures(&self, draft: &Draft, path: &Path) -> Result<(Scenario, Overridden)> {
        let (scope, vs) = (self.catalog.scope_of(draft, path)?, self.single_vs()?);
        let mut scenario = self.with_party(draft, path)?;
        scenario.bestiary = self.catalog.absolute_paths(&scope)?;
        scenario.own = scope.own.clone();
        let mut overridden = Overridden::default();
        let bases = scenario.all_combatants().flat_map(|def| def.from.as_deref());
        let later_enemies = scenario.fights.iter().filter_map(|fight| fight.vs.as_deref());
        let wanted = Vec::from_iter(bases.chain(later_enemies).chain(vs)).join(", ");
        if !wanted.is_empty() || vs.is_some() || !self.catalog.paths.is_empty() {
            let creatures = self.creatures_for(&scenario, &scope, Some(&wanted))?;
            // Otherwise the opponents stay in the scenario, and need no second copy.
            if vs.is_some() || !scenario.fights.is_empty() {
                scenario.own = creatures.all.own.clone();
            }
            if let Some(vs) = vs {
                opponents::replace_opponents(&creatures.all, &mut scenario, vs)
                    .map_err(|kind| flag_error("--vs", &creatures, kind))?;
            }
            overridden = copy_creatures(&creatures, &mut scenario, draft)?;
        } else if !scenario.fights.is_empty() {
            let opponents = scenario.written_opponents(&[]);
            scenario.own = OwnCreatures { opponents, ..(*scope.own).clone() }.into();
        }
        scenario.assign_default_teams();
        scenario.expand_actions().map_err(|error| draft.locate(&error, &scenario))?;
        Ok((scenario, overridden))
    }

    /// The settings that --area stands for, then those of --set.
    fn all_settings(&self, scenario: &Scenario) -> Vec<Setting> {
        let areas = self.area.map(|count| scenario.area_settings(count)).unwrap_or_default();
        [&areas, self.settings].concat()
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
        let changes_rules =
            !self.settings.is_empty() || self.order.is_some() || self.area.is_some();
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
        match saved.state.last_team_standing() {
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
        scenario.expand_actions().context("--vs")
    }
}

/// Fills in every combatant that has `from`, and reports what the scenario overrides.
fn copy_creatures(
    creatures: &Creatures,
    scenario: &mut Scenario,
    draft: &Draft,
) -> Result<Overridden> {
    let (before, bestiary) = (scenario.clone(), &creatures.all);
    let actions = creatures::resolve_creatures(bestiary, scenario)
        .map_err(|error| creatures.explain(&error.kind, draft.origin.error_for(&error)))?;
    add_absent_stats(bestiary, scenario);
    let copied = scenario.all_combatants().filter(|def| def.source.is_some());
    let needed = bestiary.definitions_used_by(to_json(&Vec::from_iter(copied)));
    let mut names = before.conflicting_names(&needed);
    // The d20 library's definitions are only defaults, unless a d20 creature relies on them.
    let is_default = draft.origin.uses_d20() || bestiary.own.is_own_game;
    names.retain(|name| {
        !(d20().has_same_definition(&needed, name) && (is_default || name.ends_with("_area")))
    });
    Ok(Overridden { actions, names })
}

/// A formula may ask about a stat, such as `target.undead`, that only other creatures of the game
/// have. Those who are met then have it as 0, or else it would look like a typo.
fn add_absent_stats(bestiary: &Scenario, scenario: &mut Scenario) {
    let of_game = bestiary.combatants.iter().filter(|_| bestiary.own.is_own_game);
    let of_game = bestiary.own.opponents.iter().chain(of_game).flat_map(|def| def.stats.keys());
    let of_game: BTreeSet<_> = of_game.map(|stat| name_key(stat)).collect();
    let has = |defs: &[CombatantDef], stat: &str| {
        defs.iter().any(|def| def.all_stats().any(|(_, own, _)| is_same_name(own, stat)))
    };
    let absent: Vec<_> = of_game.iter().filter(|stat| !has(&scenario.combatants, stat)).collect();
    let read = if absent.is_empty() { BTreeSet::new() } else { stat_usage::in_scenario(scenario) };
    let party = scenario.party_team().to_owned();
    for stat in absent.into_iter().filter(|stat| read.contains(*stat)) {
        let rosters = scenario.fights.iter_mut().map(|fight| &mut fight.combatants);
        for roster in rosters.chain([&mut scenario.combatants]).filter(|it| !has(it, stat)) {
            for def in roster.iter_mut().filter(|def| def.team.as_ref() != Some(&party)) {
                def.stats.insert(stat.clone(), (&0).into());
            }
        }
    }
}

/// The error for a mistake in a flag that names creatures.
pub fn flag_error(flag: &str, creatures: &Creatures, kind: ErrorKind) -> anyhow::Error {
    creatures.explain(&kind, anyhow!("{flag}: {kind}"))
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
        let Some(compiled) = self.fight.without_referee(&saved.state) else {
            let unknown = self.fight.scenario.combatants.iter().find(|def| def.health.is_none());
            return Err(unknown.map_or("NAME", |def| &def.name).into());
        };
        saved.state.update_outcome(&compiled);
        let fight = Arc::make_mut(&mut self.fight);
        fight.compiled = compiled;
        fight.automate_upcoming();
        saved.fight = self.fight.clone();
        Ok(())
    }

    /// Removes hidden declarations from a save's state. Returns false if that is impossible.
    pub fn hide_secrets(&mut self) -> bool {
        let Some(saved) = &mut self.saved else { return true };
        saved.view().without_secrets().map(|state| saved.state = state).is_some()
    }
}

//! Finds the creatures that a scenario and its flags name, and copies them into the scenario.

use crate::dnd5e::assumptions::SURPRISED;
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::{Loader, Overridden};
use crate::dnd5e::party;
use crate::files::catalog::{Creatures, OWN_GAME_HINT, Scope};
use crate::files::draft::Draft;
use crate::files::library::d20;
use crate::files::roster::stat_usage;
use crate::files::source::Source;
use crate::import::rpg_maker::{self, Request};
use crate::scenario::PARTY;
use crate::scenario::encounters::Chosen;
use crate::scenario::error::{ErrorKind, FieldPath};
use crate::scenario::model::{Amount, CombatantDef, OwnCreatures, is_same_name, name_key, to_json};
use crate::scenario::{Scenario, creatures, opponents};

impl Loader<'_> {
    /// The scenario with the party that --party gives it.
    fn with_party(&self, draft: &Draft, path: &Path) -> Result<Scenario> {
        let mut scenario = draft.scenario.clone();
        let Some(classes) = self.party else {
            let [party, _] = scenario.split_party(&draft.creatures);
            let heroes = scenario.combatants.iter_mut().filter(|def| party.contains(def));
            for hero in heroes.filter(|def| draft.has_a_level(def)) {
                hero.level = self.level.as_ref().map(Amount::from).or(hero.level.take());
            }
            return Ok(scenario);
        };
        let (combatants, names) = (draft.creatures.clone(), scenario.names.clone());
        let library = Scenario { combatants, names, ..Scenario::default() };
        let heroes = match &draft.party {
            Some(heroes) => heroes.clone(),
            None if let Some(heroes) = self.own_party(draft, path)? => heroes,
            None => party::parse(&library, classes, self.level.unwrap_or(1)).context("--party")?,
        };
        let own = &draft.scenario.combatants;
        let called =
            Vec::from_iter(heroes.iter().flat_map(|it| opponents::called_by(it, own, &scenario)));
        party::replace_party(&library, &mut scenario, heroes);
        for def in called {
            if !scenario
                .combatants
                .iter()
                .any(|it| is_same_name(it.name_or_base(), def.name_or_base()))
            {
                scenario.combatants.push(CombatantDef { team: Some(PARTY.into()), ..def });
            }
        }
        Ok(scenario)
    }

    /// The party of --party, if it names the scenario's own heroes and not classes of the d20 library.
    pub(super) fn own_party(
        &self,
        draft: &Draft,
        path: &Path,
    ) -> Result<Option<Vec<CombatantDef>>> {
        let Some(names) = self.party else { return Ok(None) };
        let scope = self.catalog.scope_of(draft, path)?;
        let is_own_game = scope.own.is_own_game;
        let asks_for_classes = self.level.is_some() && draft.scenario.encounters.is_empty();
        if !is_own_game && (asks_for_classes || draft.origin.uses_d20()) {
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
            let level = self.level.as_ref().map(Amount::from).or(hero.level.clone());
            CombatantDef { count: Some(Amount::from(&count)), level, ..hero }
        };
        let is_own = |name| opponents::parse_groups(&known, name).is_ok();
        match opponents::parse_fixed_groups(&known, names) {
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
        let scope = self.scope_of(source, path)?;
        match source {
            Source::Scenario(draft) if let Some(project) = &draft.project => {
                let own =
                    OwnCreatures { opponents: rpg_maker::enemies(project), ..(*scope.own).clone() };
                self.creatures_for(
                    &Scenario::default(),
                    &Scope { own: own.into(), ..scope },
                    wanted,
                )
            }
            Source::Scenario(draft) => {
                self.creatures_for(&self.with_party(draft, path)?, &scope, wanted)
            }
            Source::Save(save, _) => {
                self.creatures_for(&save.snapshot.fight.scenario, &scope, wanted)
            }
        }
    }

    pub fn scope_of(&self, source: &Source, path: &Path) -> Result<Scope> {
        match source {
            Source::Scenario(draft) => self.catalog.scope_of(draft, path),
            Source::Save(save, _) => Ok(self.scope_of_save(&save.snapshot.fight.scenario)),
        }
    }

    /// `--bestiary` replaces the bestiaries that a save names.
    pub(super) fn scope_of_save(&self, scenario: &Scenario) -> Scope {
        let mut scope = Scope::of_loaded(scenario);
        scope.named.retain(|_| self.catalog.paths.is_empty());
        scope
    }

    /// Adds the scenario's opponents to what the catalog has.
    pub(super) fn creatures_for(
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

    /// The actors of a project are made for one level, so a setting of it must be known beforehand.
    fn actors_level(&self) -> Result<Option<u32>> {
        let mut level = self.level;
        for setting in self.settings.iter().filter(|it| it.is_about_level()) {
            let cure = "a project's actors all have one level; write level=N, with a whole number";
            level = Some(setting.whole_number_for_party().context(cure)?);
        }
        Ok(level)
    }

    /// Copies in the party, the creatures and the named actions, so the result needs no other file.
    pub(super) fn resolve_creatures(
        &self,
        draft: &Draft,
        path: &Path,
    ) -> Result<(Scenario, Overridden)> {
        let (scope, vs) = (self.catalog.scope_of(draft, path)?, self.single_vs()?);
        if let Some(project) = &draft.project {
            let request = Request { party: self.party, level: self.actors_level()?, vs };
            let scenario = rpg_maker::to_scenario(project, request)
                .with_context(|| draft.origin.name.clone())?;
            return Ok((Scenario { own: scope.own, ..scenario }, Overridden::default()));
        }
        let chosen = draft.scenario.choose_encounter(vs);
        let level = self.level.or(chosen.as_ref().and_then(|it| it.encounter.level));
        let mut scenario = Self { level, ..*self }.with_party(draft, path)?;
        (scenario.encounters, scenario.defaults) = Default::default();
        if let Some(chosen) = &chosen {
            ensure!(
                !scenario.combatants.is_empty(),
                "{}: the game has no party; add a growth sheet with the columns Name, Level and HP, or give --party",
                draft.origin.name
            );
            chosen.describe(&mut scenario, vs);
        }
        let vs = chosen.as_ref().map(|it| it.vs.as_str()).or(vs);
        scenario.bestiary = self.catalog.absolute_paths(&scope)?;
        scenario.own = scope.own.clone();
        let mut overridden = Overridden::default();
        let bases = scenario.all_combatants().flat_map(|def| def.from.as_deref());
        let later_enemies = scenario.fights.iter().filter_map(|fight| fight.vs.as_deref());
        let wanted = Vec::from_iter(bases.chain(later_enemies).chain(vs)).join(", ");
        if !wanted.is_empty() || vs.is_some() || !self.catalog.paths.is_empty() {
            let creatures = self.creatures_for(&scenario, &scope, Some(&wanted))?;
            // A save needs its own copy of the opponents only if `--vs` or a series can replace them.
            if vs.is_some() || !scenario.fights.is_empty() {
                scenario.own = creatures.all.own.clone();
            }
            if let Some(vs) = vs {
                opponents::replace_opponents(&creatures.all, &mut scenario, vs)
                    .map_err(|kind| vs_error(draft, chosen.as_ref(), &creatures, kind))?;
            }
            overridden = copy_creatures(&creatures, &mut scenario, draft)?;
        } else if !scenario.fights.is_empty() {
            let opponents = scenario.written_opponents(&[]);
            scenario.own = OwnCreatures { opponents, ..(*scope.own).clone() }.into();
        }
        if let Some(defaults) = &scope.own.defaults {
            scenario.apply_defaults(defaults).map_err(|error| draft.locate(&error, &scenario))?;
        }
        scenario.assign_default_teams();
        scenario.expand_actions().map_err(|error| draft.locate(&error, &scenario))?;
        Ok((scenario, overridden))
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
    add_d20_assumptions(scenario);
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

/// A creature from a stat block needs the library's opening distance, and enemies who can move,
/// even in a scenario that has none of its other rules. A scenario that places anyone keeps its map.
pub(super) fn add_d20_assumptions(scenario: &mut Scenario) {
    let is_from_stat_block = |def: &CombatantDef| def.moves.is_some() && !def.text.is_empty();
    if !scenario.all_combatants().any(is_from_stat_block) {
        return;
    }
    let library = d20();
    if scenario.all_combatants().all(|def| def.at.is_empty()) {
        scenario.rules.distance = scenario.rules.distance.take().or(library.rules.distance.clone());
    }
    scenario.rules.moves = scenario.rules.moves.take().or(library.rules.moves.clone());
    scenario.import_definitions(&library.definitions_used_by(SURPRISED.into()));
}

/// A formula may ask about a stat, such as `target.undead`, that only other creatures of the game
/// have. Those who are met then have it as 0, or else it would look like a typo.
fn add_absent_stats(bestiary: &Scenario, scenario: &mut Scenario) {
    let of_game = bestiary.combatants.iter().filter(|_| bestiary.own.is_own_game);
    let of_game = bestiary.own.opponents.iter().chain(of_game).flat_map(|def| def.stats.keys());
    let of_game: BTreeSet<_> = of_game.map(|stat| name_key(stat)).collect();
    let has = |defs: &[CombatantDef], stat: &str| defs.iter().any(|def| def.lists_stat(stat));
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

/// A mistake in the enemies of an encounter is reported where they are written.
fn vs_error(
    draft: &Draft,
    chosen: Option<&Chosen>,
    creatures: &Creatures,
    kind: ErrorKind,
) -> anyhow::Error {
    if let Some(Chosen { index, encounter, .. }) = chosen.filter(|it| it.vs == it.encounter.vs) {
        let field = FieldPath::root("encounters").item(*index, encounter.name.as_deref());
        return draft.origin.error_for(&field.key("vs").error(kind));
    }
    match &kind {
        ErrorKind::Unknown { word, .. }
            if let Some(near) = draft.scenario.nearest_encounter(word) =>
        {
            anyhow!("--vs: {kind}\nThe game has an encounter \"{near}\".")
        }
        _ => flag_error("--vs", creatures, kind),
    }
}

/// The error for a mistake in a flag that names creatures.
pub fn flag_error(flag: &str, creatures: &Creatures, kind: ErrorKind) -> anyhow::Error {
    creatures.explain(&kind, anyhow!("{flag}: {kind}"))
}

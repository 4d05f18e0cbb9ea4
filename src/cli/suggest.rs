//! The `suggest` command.

use std::collections::{BTreeSet, HashSet};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::options::{Analysis, Percent, one_of};
use super::source::{Changes, SOURCE_HELP, find_team, source_path};
use super::styles::PlayFlags;
use super::{Globals, WrongUsage};
use crate::analysis::Silent;
use crate::analysis::difficulty::Difficulty;
use crate::analysis::search::QUICK_BUDGET;
use crate::analysis::variants::suggestions::{Encounter, Goal, Pool, Search, Stage};
use crate::dnd5e::affinity::{self, Affinity};
use crate::files::load::{Loaded, flag_error};
use crate::files::source::Source;
use crate::scenario::creatures::BUILT_IN;
use crate::scenario::model::{CombatantDef, name_key};
use crate::scenario::{Scenario, creatures, opponents};
use crate::ui::messages::tr;
use crate::ui::output::warn;
use crate::ui::progress::Progress;
use crate::ui::report::Subject;
use crate::ui::report::suggest::SuggestReport;

/// An encounter may have twice the party's size of one kind, clamped to these bounds.
const KIND_LIMIT_BOUNDS: [u64; 2] = [6, 12];

/// Encounters from the bestiaries that measure as hard as you ask
#[derive(Args)]
#[command(after_help = "Example:
  turnorder suggest --party \"fighter, cleric, wizard, rogue\" --level 5 --difficulty hard
  turnorder suggest --party \"barbarian, bard, druid\" --level 3 --environment forest
  turnorder suggest party --win 80% --with Ogre")]
pub struct Suggest {
    #[arg(help = SOURCE_HELP, required_unless_present = "party")]
    source: Option<PathBuf>,
    /// What the fight is to cost the party, as `odds` judges it [default: medium]
    #[arg(long, ignore_case = true, value_parser = one_of::<Difficulty>())]
    difficulty: Option<Difficulty>,
    /// The party's chance to win, in place of a difficulty
    #[arg(long, value_name = "PERCENT", conflicts_with = "difficulty")]
    win: Option<Percent>,
    /// Build each encounter around these, like "Ogre" or "2 Ogres"
    #[arg(long, value_name = "CREATURES")]
    with: Option<String>,
    /// Only creatures of this type, like undead; repeatable
    #[arg(long = "type", value_name = "TYPE")]
    kinds: Vec<String>,
    /// Only creatures that live here, like forest, if their bestiary says; repeatable
    #[arg(long = "environment", value_name = "PLACE")]
    environments: Vec<String>,
    /// Only creatures with this in their name; repeatable
    #[arg(long = "name", value_name = "WORD")]
    names: Vec<String>,
    /// Also take creatures of which something is not modelled
    #[arg(long)]
    partial: bool,
    /// How many encounters to give
    #[arg(long, value_name = "N", default_value_t = 6, value_parser = clap::value_parser!(u16).range(1..=100))]
    count: u16,
    #[command(flatten)]
    play: PlayFlags,
    #[command(flatten)]
    analysis: Analysis,
    #[command(flatten)]
    changes: Changes,
}

impl Suggest {
    pub(super) fn run(self, Globals { messages, .. }: &Globals) -> Result<()> {
        if !self.changes.vs.is_empty() {
            bail!(WrongUsage("suggest finds the enemies; to build on some, give --with".into()));
        }
        let (path, seed) = (source_path(&self.source), self.analysis.seeding.seed());
        let loader = self.changes.loader();
        let source = loader.open_source(path)?;
        if let Source::Save(save, _) = &source
            && save.snapshot.state.decided_outcome().is_none()
        {
            bail!(
                "nobody has won the battle in this save, so there is no next fight to find; finish it first"
            );
        }
        let scope = loader.scope_of(&source, path)?;
        let known = loader.creatures(&source, path, None)?;
        known.unreadable.iter().for_each(|cause| warn(messages, cause));
        let all = &known.all;
        let parse_groups = |text| opponents::parse_fixed_groups(all, text);
        let required = self.with.as_deref().map_or(Ok(Vec::new()), parse_groups);
        let required = required.map_err(|error| flag_error("--with", &known, error))?;
        let creatures = self.candidates(all, &loader.catalog.file_names(&scope))?;
        let against =
            |encounter: &Encounter| self.changes.with_vs(encounter.to_string()).load(&source, path);
        let first = self.open_any_fight(&required, &creatures, &against)?;
        let team = find_team(&first.fight, None)?;
        let warnings = first.warn_about_settings(messages);
        let styles = self.play.styles(&first.fight)?;
        first.ensure_no_runaway(messages)?;
        self.analysis.start()?;
        let members = first.fight.compiled.team(team).members.iter();
        let party_size = members.filter(|id| !first.matchup().has_left(**id)).count() as u64;
        let goal = match self.win {
            Some(win) => Goal::Win(win.0),
            None => Goal::Difficulty(self.difficulty.unwrap_or(Difficulty::Medium)),
        };
        let pool = Pool {
            creatures: &creatures,
            affinity: &Affinity::new(&all.combatants),
            required: Encounter(required),
            max_per_kind: (party_size * 2).clamp(KIND_LIMIT_BOUNDS[0], KIND_LIMIT_BOUNDS[1]),
        };
        let progress = Progress::new(tr!(messages, "working"));
        let make_variant = &|encounter: &Encounter, stage| {
            let budget = if stage == Stage::Final { QUICK_BUDGET } else { QUICK_BUDGET / 8.0 };
            let variant = against(encounter).ok()?.variant(team);
            styles.apply(&variant, &[], budget, &Silent(&progress)).ok()
        };
        let search = Search { goal, count: self.count.into(), pool, make_variant };
        let found = search.run(seed, &progress);
        progress.clear();
        let report = SuggestReport {
            subject: Subject { localizer: first.localizer(messages), team, seed, styles: &styles },
            goal,
            wanted: self.count.into(),
            creatures: creatures.len(),
            found,
            arguments: self.play.after(self.changes.arguments(path)),
        };
        self.analysis.show(&report, &warnings, messages)
    }

    /// Opens some fight up front, to report errors in the party or the flags. The search itself
    /// silently skips every encounter that has an error.
    fn open_any_fight(
        &self,
        required: &[(&CombatantDef, u64)],
        creatures: &[&CombatantDef],
        against: &dyn Fn(&Encounter) -> Result<Loaded>,
    ) -> Result<Loaded> {
        let tried = required.iter().map(|it| it.0).take(1).chain(creatures.iter().copied().take(3));
        let mut tried = tried.map(|it| against(&Encounter(vec![(it, 1)])));
        let first = tried.next().context("there are no creatures")?;
        first.or_else(|error| {
            tried.find(|it| it.is_ok() && required.is_empty()).unwrap_or(Err(error))
        })
    }

    /// Celestials and water creatures make unlikely enemies, so they need an explicit filter.
    fn matches_filters(&self, creature: &CombatantDef) -> bool {
        let kind = creature.kind.as_deref().unwrap_or_default();
        let has_any = |text: &str, words: &[String]| {
            words.is_empty() || words.iter().any(|word| creatures::has_word(text, word))
        };
        let is_in = |place: &String| has_any(place, &self.environments);
        let is_at_home = self.environments.is_empty() || creature.environment.iter().any(is_in);
        if !self.kinds.is_empty() || !self.names.is_empty() {
            return is_at_home
                && has_any(kind, &self.kinds)
                && has_any(&creature.name, &self.names);
        }
        let is_stranded = self.environments.is_empty() && affinity::lives_only_in_water(creature);
        is_at_home && !is_stranded && !creatures::has_word(kind, "celestial")
    }

    /// Refuses an environment that none of the creatures lives in.
    fn check_environments(&self, creatures: &[&CombatantDef]) -> Result<()> {
        let places = creatures.iter().flat_map(|it| it.environment.iter());
        let known: BTreeSet<_> = places.map(|place| place.to_lowercase()).collect();
        let is_known = |wanted: &&String| known.iter().any(|it| creatures::has_word(it, wanted));
        match self.environments.iter().find(|wanted| !is_known(wanted)) {
            None => Ok(()),
            Some(_) if known.is_empty() => bail!(
                "--environment: these bestiaries do not say where their creatures live; choose by --type or --name"
            ),
            Some(wanted) => bail!(
                "--environment: no creature lives in \"{wanted}\"; the environments are {}",
                Vec::from_iter(known).join(", ")
            ),
        }
    }

    /// The creatures of the named bestiaries, or else of the installed ones. The built-in creatures
    /// are included only if those are few.
    fn candidates<'a>(
        &self,
        bestiary: &'a Scenario,
        files: &[String],
    ) -> Result<Vec<&'a CombatantDef>> {
        let all = &bestiary.combatants;
        let source = |it: &'a CombatantDef| it.source.as_deref().unwrap_or_default();
        let has_enough = all.iter().filter(|it| source(it) == BUILT_IN).count() * 2 < all.len();
        let mut seen = HashSet::new();
        let own = bestiary.own.opponents.iter().filter(|_| bestiary.own.is_own_game);
        let available = own.chain(all).filter(|it| {
            // For a creature with several forms, use the one that its plain name finds.
            let stem = it.name.split(',').next().unwrap_or_default();
            let is_default_form = stem == it.name
                || creatures::find(all, stem).is_some_and(|found| found.name == it.name);
            let is_wanted = match files {
                _ if it.source.is_none() => {
                    bestiary.own.is_own_game || bestiary.own.of_libraries.contains(it)
                }
                [] => !has_enough || source(it) != BUILT_IN,
                _ => files.iter().any(|file| file == source(it)),
            };
            seen.insert(name_key(&it.name)) && is_wanted && is_default_form && it.can_be_opponent()
        });
        let available: Vec<_> = available.filter(|it| it.lacks_main_attack != Some(true)).collect();
        self.check_environments(&available)?;
        let matching = available.into_iter().filter(|it| self.matches_filters(it));
        let (complete, partial): (Vec<_>, Vec<_>) =
            matching.partition(|it| self.partial || it.notes.is_empty());
        match (complete.len(), partial.len()) {
            (0, 0) if self.with.is_none() => bail!(
                "no creature passes all of these filters; `turnorder bestiary find` lists them all"
            ),
            (0, _) if self.with.is_none() => {
                bail!("no creature that fits is modelled whole; --partial takes those that are not")
            }
            _ => Ok(complete),
        }
    }
}

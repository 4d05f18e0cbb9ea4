//! Opens a SOURCE, with the flags that change it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, bail};
use clap::Args;
use indexmap::IndexSet;

use super::WrongUsage;
use super::bestiaries::{Bestiaries, complain, with_the_way_to_more};
use super::options::one_of;
use crate::analysis::Matchup;
use crate::dnd5e::party;
use crate::files::document::reworded;
use crate::files::draft::{Draft, Origin};
use crate::files::library::d20;
use crate::files::source::Source;
use crate::record::Moment;
use crate::scenario::creatures::Dropped;
use crate::scenario::model::{CombatantDef, written};
use crate::scenario::problem::{Fault, Key, Suggestion};
use crate::scenario::revision::Revision;
use crate::scenario::setting::{Among, Setting};
use crate::scenario::warnings::warnings;
use crate::scenario::{Fight, PARTY, Scenario, creatures, foes, series};
use crate::terms::{Outcome, TeamId, word};
use crate::turn_order::Scheme;
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, say};
use crate::ui::output::warn;
use crate::ui::text::{as_argument, escape};
use crate::ui::unread::{self, Sheet};
use crate::ui::{check, standings};

const MOST_ROWS: usize = 100;

pub const SOURCE_HELP: &str =
    "A scenario file (TOML, JSON, CSV), a save, or a built-in name; `turnorder new` lists those";

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Changing the scenario")]
pub struct Changes {
    /// Change a value, like Troll.health=300, Knight.wounds=10 or rules.max_turns=50; repeatable
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub settings: Vec<Setting>,
    /// Who acts next
    #[arg(long, value_name = "SCHEME", ignore_case = true, value_parser = one_of::<Scheme>())]
    order: Option<Scheme>,
    /// Creatures in place of every team but the party, like "2 Ogre, 4 Goblin"; with ; a series, like "6 Orc; short rest; Troll"; in odds and tune repeatable, for a table
    #[arg(long, value_name = "CREATURES")]
    pub vs: Vec<String>,
    /// How many every area catches, such as a breath or a Fireball [default: 2 to 6, by its size]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000))]
    area: Option<u32>,
    #[command(flatten)]
    pub party: Party,
    #[command(flatten)]
    pub bestiaries: Bestiaries,
}

#[derive(Args, Clone, Default)]
pub struct Party {
    /// Heroes of the d20 library as the party, like "fighter, Quill: wizard 6, 2 rogues"
    #[arg(long = "party", id = "party", value_name = "CLASSES")]
    pub classes: Option<String>,
    /// Their level, unless one follows the class [default: 1]
    #[arg(long, value_name = "N", requires = "party")]
    level: Option<u32>,
}

impl Party {
    /// `None` without --party.
    pub fn heroes(&self, library: &Scenario) -> Result<Option<Vec<CombatantDef>>> {
        let heroes =
            self.classes.as_ref().map(|text| party::heroes(library, text, self.level.unwrap_or(1)));
        heroes.transpose().context("--party")
    }
}

/// Of a SOURCE that --party may stand in for.
pub fn path_of(source: &Option<PathBuf>) -> &Path {
    source.as_deref().unwrap_or(Path::new(""))
}

/// What a scenario's own has taken the place of, in a bestiary.
#[derive(Default)]
pub struct Overridden {
    pub actions: Vec<Dropped>,
    names: Vec<String>,
}

/// A source, ready to fight.
pub struct Opened {
    pub fight: Arc<Fight>,
    /// If it was a save.
    pub under_way: Option<Moment>,
    pub overridden: Overridden,
    sheets: Vec<Sheet>,
    settings: Vec<Setting>,
    /// --area was given.
    has_an_area: bool,
}

/// In any letter case. With no name: the travellers of a series, the party, or else the first.
pub fn team_named(fight: &Fight, name: Option<&str>) -> Result<TeamId> {
    let (teams, wanted) = (&fight.compiled.teams, name.unwrap_or(PARTY).to_lowercase());
    let exact = teams.iter().position(|team| team.name.to_lowercase() == wanted);
    match (exact, name) {
        (_, None) if let Some(series) = &fight.compiled.in_series => Ok(series.travellers),
        (Some(at), _) => Ok(TeamId::at(at)),
        (None, None) => Ok(TeamId::at(0)),
        (None, Some(name)) => bail!(
            "there is no team \"{name}\"; {}",
            Suggestion::of(name, teams.iter().map(|team| team.name.as_str()))
        ),
    }
}

impl Changes {
    pub fn of_party(party: Party) -> Self {
        Self { party, ..Self::default() }
    }

    pub fn against(&self, vs: String) -> Self {
        Self { vs: vec![vs], ..self.clone() }
    }

    /// One for each --vs, or else itself.
    pub fn for_each_vs(&self) -> Result<Vec<Self>> {
        let each = self.vs.iter().map(|vs| self.against(vs.clone()));
        match self.vs.len() {
            0 => Ok(vec![self.clone()]),
            1..=MOST_ROWS => Ok(each.collect()),
            _ => bail!(WrongUsage("--vs may be given up to the limit of 100 times".into())),
        }
    }

    fn only_vs(&self) -> Result<Option<&str>> {
        if self.vs.len() > 1 {
            bail!(WrongUsage(
                "only odds and tune take --vs more than once; join creatures with a comma, or fights with ;".into()
            ));
        }
        Ok(self.vs.first().map(String::as_str))
    }

    /// Without whatever changes the fight. With no source, --party and --vs are the fight.
    pub fn only_sources(&self, path: &Path) -> Self {
        match path.as_os_str().is_empty() {
            true => Self { settings: Vec::new(), order: None, area: None, ..self.clone() },
            false => Self { bestiaries: self.bestiaries.clone(), ..Self::default() },
        }
    }

    pub fn are_none(&self, path: &Path) -> bool {
        self.flags() == self.only_sources(path).flags()
    }

    /// The source and these flags, as they would be typed.
    pub fn arguments(&self, path: &Path) -> String {
        let source =
            (!path.as_os_str().is_empty()).then(|| as_argument(&path.display().to_string()));
        Vec::from_iter(source.into_iter().chain(self.flags())).join(" ")
    }

    pub fn flags(&self) -> Vec<String> {
        let mut words = Vec::new();
        words.extend(
            self.party.classes.iter().map(|classes| format!("--party {}", as_argument(classes))),
        );
        words.extend(self.party.level.map(|level| format!("--level {level}")));
        words.extend(self.vs.iter().map(|foes| format!("--vs {}", as_argument(foes))));
        words.extend(
            self.bestiaries
                .paths
                .iter()
                .map(|path| format!("--bestiary {}", as_argument(&path.display().to_string()))),
        );
        words.extend(self.area.map(|count| format!("--area {count}")));
        words.extend(self.order.map(|scheme| format!("--order {}", word(scheme))));
        words.extend(
            self.settings
                .iter()
                .map(|setting| format!("--set {}", as_argument(&setting.to_string()))),
        );
        words
    }

    /// With the library that --party needs.
    pub fn source(&self, path: &Path) -> Result<Source> {
        let has_a_party = self.party.classes.is_some();
        let mut source = if has_a_party && path.as_os_str().is_empty() {
            Source::empty()
        } else {
            Source::open(path)?
        };
        if let (Source::Scenario(draft), true) = (&mut source, has_a_party) {
            draft.take_d20()?;
            if draft.origin.name.is_empty() {
                draft.origin.name = "--party".into();
            }
        }
        Ok(source)
    }

    pub fn open(&self, path: &Path) -> Result<Opened> {
        self.apply_to(&self.source(path)?, path)
    }

    /// For letting a battle run by itself, even one that was refereed.
    pub fn apply_to(&self, source: &Source, path: &Path) -> Result<Opened> {
        let mut opened = self.apply_as(source, path, false)?;
        if let (Some(saved), true) = (&mut opened.under_way, opened.fight.compiled.refereed) {
            let compiled = opened.fight.left_to_itself(&saved.state);
            let unknown =
                opened.fight.scenario.combatants.iter().find(|entry| entry.health.is_none());
            let name = unknown.map_or("NAME", |entry| &entry.name);
            let compiled = compiled.with_context(|| {
                format!(
                    "{}: not everyone's health is known; give it with --set {}",
                    path.display(),
                    as_argument(&format!("{name}.health=30"))
                )
            })?;
            saved.state.settle_outcome(&compiled);
            let fight = Arc::make_mut(&mut opened.fight);
            fight.compiled = compiled;
            fight.leave_the_rest_to_itself();
            saved.fight = opened.fight.clone();
        }
        Ok(opened)
    }

    pub fn apply_as(&self, source: &Source, path: &Path, refereed: bool) -> Result<Opened> {
        let (settings, has_an_area) = (self.settings.clone(), self.area.is_some());
        match source {
            Source::Scenario(draft) => {
                let compile = if refereed { Fight::compile_refereed } else { Fight::compile };
                let (mut peopled, overridden) = self.peopled(draft, path)?;
                if refereed {
                    complain(path, &draft.leftovers.excuse_for_referee(&mut peopled), usize::MAX);
                }
                let fight = compile(self.changed(&peopled)?).map_err(|problem| {
                    let as_written = self.settings.is_empty()
                        || compile(peopled.clone()).is_err_and(|own| own == problem);
                    match () {
                        () if !as_written => anyhow!("--set: {problem}"),
                        () if self.party.classes.is_some()
                            && problem.field.0.last() == Some(&Key::Name("level".into())) =>
                        {
                            anyhow!("--party: {problem}")
                        }
                        () if !self.vs.is_empty() || self.party.classes.is_some() => {
                            Origin::named(&draft.origin.name).explain(&problem)
                        }
                        () => draft.origin.explain(&problem),
                    }
                })?;
                let sheets = self.bestiaries.sheets(draft, path);
                Ok(Opened {
                    fight: fight.into(),
                    under_way: None,
                    overridden,
                    sheets,
                    settings,
                    has_an_area,
                })
            }
            Source::Save(save, _) => {
                let mut moment = self.carry_over(&save.moment)?;
                if refereed {
                    Arc::make_mut(&mut moment.fight).compiled.refereed = true;
                    moment.state.settle_outcome(&moment.fight.compiled);
                }
                let fight = moment.fight.clone();
                Ok(Opened {
                    fight,
                    under_way: Some(moment),
                    overridden: Overridden::default(),
                    sheets: Vec::new(),
                    settings,
                    has_an_area,
                })
            }
        }
    }

    pub fn written_into(&self, draft: &Draft, path: &Path) -> Result<Scenario> {
        self.changed(&self.peopled(draft, path)?.0)
    }

    /// With its creatures and its named actions written in, so that it needs no other file.
    fn peopled(&self, draft: &Draft, path: &Path) -> Result<(Scenario, Overridden)> {
        let bestiary = self.bestiaries.to_remember(&draft.scenario.bestiary, path)?;
        let (mut scenario, mut overridden) =
            (Scenario { bestiary, ..draft.scenario.clone() }, Overridden::default());
        let explain = |problem| draft.origin.explain(&problem);
        if self.party.classes.is_some() {
            let library = Scenario {
                combatants: draft.creatures.clone(),
                names: scenario.names.clone(),
                ..Scenario::default()
            };
            let heroes = self.party.heroes(&library)?.unwrap_or_default();
            party::put_in(&library, &mut scenario, heroes);
        }
        let named = scenario.everyone().chain(&draft.creatures).filter_map(|it| it.from.as_deref());
        let met = scenario.fights.iter().filter_map(|fight| fight.vs.as_deref());
        let vs = self.only_vs()?;
        let wanted = Vec::from_iter(named.chain(met.clone()).chain(vs)).join(", ");
        if vs.is_some()
            || !self.bestiaries.paths.is_empty()
            || met.count() > 0
            || scenario.everyone().any(|entry| entry.from.is_some())
        {
            let bestiary =
                self.bestiaries.creatures(&draft.scenario.bestiary, path, Some(&wanted))?;
            let bestiary = draft.creatures_with(bestiary);
            if let Some(vs) = vs {
                foes::set_against(&bestiary.combatants, &mut scenario, vs)
                    .map_err(|it| of_flag("--vs", it))?;
            }
            let own = scenario.clone();
            overridden.actions =
                creatures::take_from(&bestiary, &mut scenario).map_err(|problem| {
                    with_the_way_to_more(&problem.fault, draft.origin.explain(&problem))
                })?;
            let taken = scenario.everyone().filter(|it| it.source.is_some());
            let needed = bestiary.named_by(written(&Vec::from_iter(taken)));
            overridden.names = own.names_at_odds_with(&needed);
            // The library's own figures are there to be changed.
            let is_the_librarys = |name: &String| {
                d20().defines_as(&needed, name) && (draft.has_d20() || name.ends_with("_area"))
            };
            overridden.names.retain(|name| !is_the_librarys(name));
        }
        scenario.settle_teams();
        scenario.write_out_actions().map_err(explain)?;
        Ok((scenario, overridden))
    }

    fn all_settings(&self, scenario: &Scenario) -> Vec<Setting> {
        let areas = self.area.map(|count| scenario.areas_catching(count)).unwrap_or_default();
        [areas, self.settings.clone()].concat()
    }

    fn changed(&self, scenario: &Scenario) -> Result<Scenario> {
        let mut scenario = scenario.clone();
        scenario.rules.order = self.order.or(scenario.rules.order);
        for setting in &self.all_settings(&scenario) {
            setting.apply(&mut scenario).map_err(|error| refused(setting, error))?;
        }
        Ok(scenario)
    }

    fn carry_over(&self, saved: &Moment) -> Result<Moment> {
        if self.flags().is_empty() {
            return Ok(saved.clone());
        }
        if self.party.classes.is_some() {
            bail!(
                "--party cannot change who is in a save; give it a scenario, or use `add` in play"
            );
        }
        let mut revision = Revision::of(&saved.fight);
        revision.scenario.rules.order = self.order.or(revision.scenario.rules.order);
        if !self.bestiaries.paths.is_empty() {
            revision.scenario.bestiary = self.bestiaries.to_remember(&[], Path::new(""))?;
        }
        let vs = self.only_vs()?;
        if let Some(vs) = vs {
            self.go_on_against(vs, saved, &mut revision.scenario)?;
        }
        let is_at_a_pause = vs.is_some() || saved.view().leads_on();
        let among = if is_at_a_pause { Among::LaterFights } else { Among::AllFights };
        for setting in &self.all_settings(&revision.scenario) {
            revision.set(setting, among).map_err(|error| refused(setting, error))?;
        }
        let flag = if vs.is_some() && self.settings.is_empty() { "--vs" } else { "--set" };
        let (fight, renewals) = revision.compile().context(flag)?;
        Ok(saved.under(fight, &renewals))
    }

    /// The survivors of a battle that is won meet these, in place of any fights that were to come.
    fn go_on_against(&self, vs: &str, saved: &Moment, scenario: &mut Scenario) -> Result<()> {
        match saved.state.last_team_standing() {
            Some(Outcome::Won(_)) => {}
            Some(Outcome::Draw) => bail!("--vs: nobody is left standing in this save to meet them"),
            None => bail!(
                "--vs: nobody has won this battle, so no next fight can begin; finish it first, or use `add` in play"
            ),
        }
        let named = if self.bestiaries.paths.is_empty() { &scenario.bestiary[..] } else { &[] };
        let bestiary = self.bestiaries.creatures(named, Path::new(""), Some(vs))?;
        scenario.fights.truncate(1);
        scenario.go_on_to(
            series::fights_in(vs).map_err(|it| of_flag("--vs", it))?,
            &saved.fight,
            &saved.state,
        );
        foes::write_out_all_vs(&bestiary.combatants, scenario).map_err(|it| of_flag("--vs", it))?;
        creatures::take_from(&bestiary, scenario).context("--vs")?;
        scenario.write_out_actions().context("--vs")
    }
}

pub fn of_flag(flag: &str, fault: Fault) -> anyhow::Error {
    with_the_way_to_more(&fault, anyhow!("{flag}: {fault}"))
}

fn refused(setting: &Setting, error: impl ToString) -> anyhow::Error {
    anyhow!("--set {setting}: {}", reworded(&error.to_string()))
}

impl Opened {
    pub fn matchup(&self) -> Matchup<'_> {
        Matchup {
            compiled: &self.fight.compiled,
            from: self.under_way.as_ref().map(|saved| &saved.state),
            ahead: &self.fight.ahead,
        }
    }

    pub fn localizer<'a>(&'a self, messages: &'a Messages) -> Localizer<'a> {
        Localizer { messages, fight: &self.fight }
    }

    pub fn warnings(&self, messages: &Messages) -> Vec<String> {
        let localizer = self.localizer(messages);
        let oddities = warnings(&self.fight).into_iter().map(|it| check::warning(localizer, &it));
        let Fight { scenario, compiled, .. } = &*self.fight;
        let is_area_idle =
            self.has_an_area && scenario.all_actions().all(|it| scenario.catch_of(it).is_none());
        unread::warnings(messages, &self.sheets, scenario, compiled.refereed)
            .into_iter()
            .chain(self.pluses(messages))
            .chain(is_area_idle.then(|| say!(messages, "warn-no-area")))
            .chain(
                self.overridden
                    .names
                    .iter()
                    .map(|it| say!(messages, "warn-at-odds", name = escape(it))),
            )
            .chain(oddities)
            .collect()
    }

    /// For an answer about a save: what is declared unseen stays so, or else a warning says that it does not.
    pub fn keep_secrets(&mut self, messages: &Messages) {
        if !self.hide_secrets() {
            warn(messages, &say!(messages, "warn-secrets"));
        }
    }

    /// Returns whether it could.
    pub fn hide_secrets(&mut self) -> bool {
        let Some(saved) = &mut self.under_way else { return true };
        saved.view().without_secrets().map(|state| saved.state = state).is_some()
    }

    /// How it ended, if it is a save of a battle that is over.
    pub fn ending(&self, messages: &Messages) -> Option<String> {
        let state = &self.under_way.as_ref().filter(|it| !it.view().leads_on())?.state;
        let verdict = standings::verdict(self.localizer(messages), state, state.outcome?);
        Some(format!("{} {verdict}", say!(messages, "already-over")))
    }

    /// Tells the warnings, and returns them for a report to repeat.
    pub fn warn(&self, messages: &Messages) -> Vec<String> {
        Self::warn_of_all(std::slice::from_ref(self), messages)
    }

    /// Each once.
    pub fn warn_of_all(all: &[Self], messages: &Messages) -> Vec<String> {
        let warnings: IndexSet<_> = all.iter().flat_map(|it| it.warnings(messages)).collect();
        warnings.into_iter().inspect(|text| warn(messages, text)).collect()
    }

    /// Only those that would hold against any enemies.
    pub fn warn_of_the_flags(&self, messages: &Messages) -> Vec<String> {
        self.pluses(messages).inspect(|text| warn(messages, text)).collect()
    }

    fn pluses(&self, messages: &Messages) -> impl Iterator<Item = String> {
        let pluses = self.settings.iter().filter_map(Setting::looks_relative);
        pluses.map(|(path, number)| say!(messages, "warn-plus", path = path, number = number))
    }
}

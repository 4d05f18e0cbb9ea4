//! The flags that change a source, and the warnings about the fight that results.

use crate::dnd5e::areas::has_area;
use crate::dnd5e::edition::Edition;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, bail};
use clap::Args;
use indexmap::IndexSet;

use super::WrongUsage;
use super::options::{Bestiaries, one_of};
use crate::analysis::runaway;
use crate::battle::MAX_ACTIVATIONS;
use crate::event::Activation;
use crate::files::load::{Loaded, Loader};
use crate::files::source::Source;
use crate::scenario::error::Suggestion;
use crate::scenario::model::name_key;
use crate::scenario::setting::Setting;
use crate::scenario::warnings::warnings;
use crate::scenario::{PARTY, PreparedFight};
use crate::terms::{TeamId, word};
use crate::turn_order::Scheme;
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, tr};
use crate::ui::output::warn;
use crate::ui::text::{escape, shell_quote, strip_styles};
use crate::ui::{standings, warnings};

const MAX_VS_FLAGS: usize = 100;

pub const SOURCE_HELP: &str = "A scenario file (TOML, JSON, CSV), a save, a game's sheets (a folder or a workbook), an RPG Maker project, or a built-in name; `turnorder new` lists those";

#[derive(Args, Clone, Default)]
#[command(next_help_heading = "Changing the scenario")]
pub struct Changes {
    /// Change a value, like Troll.health=300, Knight.wounds=10 or rules.max_turns=50; repeatable
    #[arg(long = "set", value_name = "PATH=VALUE")]
    pub settings: Vec<Setting>,
    /// Who acts next
    #[arg(long, value_name = "SCHEME", ignore_case = true, value_parser = one_of::<Scheme>())]
    order: Option<Scheme>,
    /// Creatures in place of every team but the party, like "2 Ogre, 4 Goblin"; with ; a series, like "6 Orc; short rest; Troll"; or one of the scenario's encounters or fights; in odds, tune and survey repeatable, for a table
    #[arg(long, value_name = "CREATURES")]
    pub vs: Vec<String>,
    /// How many every area catches, such as a breath or a Fireball [default: by its size and the crowd]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000))]
    area: Option<u32>,
    /// How far apart the sides begin [default: 30 in a d20 fight]
    #[arg(long, value_name = "FEET", value_parser = clap::value_parser!(u32).range(0..=100_000))]
    distance: Option<u32>,
    #[command(flatten)]
    pub party: Party,
    #[command(flatten)]
    pub bestiaries: Bestiaries,
}

#[derive(Args, Clone, Default, PartialEq)]
pub struct Party {
    /// Heroes of the d20 library as the party, like "2 rogues, Grukk: fighter 6 (half-orc, +1 maul), paladin 2 / warlock 4"; character files of D&D Beyond or Foundry VTT, or a folder of them; or a game's own heroes by name
    #[arg(long = "party", id = "party", value_name = "CLASSES")]
    pub classes: Option<String>,
    /// The party's level, unless one follows a class [default: that of the encounter, or 1]
    #[arg(long, value_name = "N")]
    pub level: Option<u32>,
    /// The rules that d20 heroes and spells follow [default: 2014]
    #[arg(long, value_name = "YEAR", value_parser = edition_parser())]
    pub edition: Option<Edition>,
}

pub fn edition_parser() -> impl TypedValueParser<Value = Edition> {
    PossibleValuesParser::new(["2014", "2024"])
        .map(|it| Edition::from_year(&it).unwrap_or_default())
}

impl Party {
    /// The list of heroes and their level; `None` without --party.
    pub fn spec(&self) -> Option<(&str, Option<u32>)> {
        Some((self.classes.as_deref()?, self.level))
    }
}

/// The path of an optional SOURCE. It is empty if --party stands in for the source.
pub fn source_path(source: &Option<PathBuf>) -> &Path {
    source.as_deref().unwrap_or(Path::new(""))
}

/// Finds a team by name, ignoring case. The default is the party of a series, or else the team named party, or
/// else the first team.
pub fn find_team(fight: &PreparedFight, name: Option<&str>) -> Result<TeamId> {
    let (teams, wanted) = (&fight.compiled.teams, name_key(name.unwrap_or(PARTY)));
    let exact = teams.iter().position(|team| name_key(&team.name) == wanted);
    match (exact, name) {
        (_, None) if let Some(series) = &fight.compiled.series => Ok(series.party),
        (Some(index), _) => Ok(TeamId::from_index(index)),
        (None, None) => Ok(TeamId::from_index(0)),
        (None, Some(name)) => bail!(
            "there is no team \"{name}\"; {}",
            Suggestion::new(name, teams.iter().map(|team| team.name.as_str()))
        ),
    }
}

impl Changes {
    pub fn from_party(party: Party) -> Self {
        Self { party, ..Self::default() }
    }

    pub fn with_vs(&self, vs: String) -> Self {
        Self { vs: vec![vs], ..self.clone() }
    }

    pub fn with_level(&self, level: Option<u32>) -> Self {
        let mut changes = self.clone();
        changes.party.level = level.or(self.party.level);
        changes
    }

    /// One copy for each --vs, or a single copy if there is none.
    pub fn split_by_vs(&self) -> Result<Vec<Self>> {
        let each = self.vs.iter().map(|vs| self.with_vs(vs.clone()));
        match self.vs.len() {
            0 => Ok(vec![self.clone()]),
            1..=MAX_VS_FLAGS => Ok(each.collect()),
            _ => bail!(WrongUsage("--vs may be given up to the limit of 100 times".into())),
        }
    }

    pub fn loader(&self) -> Loader<'_> {
        Loader {
            settings: &self.settings,
            order: self.order,
            vs: &self.vs,
            area: self.area,
            distance: self.distance,
            party: self.party.classes.as_deref(),
            level: self.party.level,
            edition: self.party.edition,
            catalog: self.bestiaries.catalog(),
        }
    }

    /// Keeps only the flags that define the unchanged fight. With no source or with a whole game,
    /// --party, --level and --vs do.
    pub fn baseline(&self, flags_choose_the_fight: bool) -> Self {
        if flags_choose_the_fight {
            Self { settings: Vec::new(), order: None, area: None, distance: None, ..self.clone() }
        } else {
            Self { bestiaries: self.bestiaries.clone(), ..Self::default() }
        }
    }

    /// The source and these flags, as they would be typed in a shell.
    pub fn arguments(&self, path: &Path) -> String {
        let source =
            (!path.as_os_str().is_empty()).then(|| shell_quote(&path.display().to_string()));
        Vec::from_iter(source.into_iter().chain(self.flags())).join(" ")
    }

    pub fn flags(&self) -> Vec<String> {
        let flag =
            |name, value: &dyn ToString| format!("--{name} {}", shell_quote(&value.to_string()));
        let mut flags = Vec::new();
        flags.extend(self.party.classes.iter().map(|classes| flag("party", classes)));
        flags.extend(self.party.level.map(|level| flag("level", &level)));
        flags.extend(self.party.edition.map(|edition| flag("edition", &edition)));
        flags.extend(self.vs.iter().map(|enemies| flag("vs", enemies)));
        flags.extend(self.bestiaries.paths.iter().map(|path| flag("bestiary", &path.display())));
        flags.extend(self.area.map(|count| flag("area", &count)));
        flags.extend(self.distance.map(|feet| flag("distance", &feet)));
        flags.extend(self.order.map(|scheme| flag("order", &word(scheme))));
        flags.extend(self.settings.iter().map(|setting| flag("set", setting)));
        flags
    }

    pub fn open(&self, path: &Path) -> Result<Loaded> {
        self.load(&self.loader().open_source(path)?, path)
    }

    /// Loads a battle that will run by itself, even from a save that was refereed.
    pub fn load(&self, source: &Source, path: &Path) -> Result<Loaded> {
        let mut loaded = self.loader().load(source, path, false)?;
        loaded.remove_referee().map_err(|name| {
            let setting = shell_quote(&format!("{name}.health=30"));
            let path = path.display();
            anyhow!("{path}: not everyone's health is known; give it with --set {setting}")
        })?;
        Ok(loaded)
    }
}

impl Loaded {
    pub fn localizer<'a>(&'a self, messages: &'a Messages) -> Localizer<'a> {
        Localizer { messages, fight: &self.fight }
    }

    pub fn warnings(&self, messages: &Messages) -> Vec<String> {
        let PreparedFight { scenario, compiled, .. } = &*self.fight;
        let mut lines = warnings::unused_data(messages, &self.unused, scenario, compiled.refereed);
        lines.extend(self.setting_warnings(messages));
        if self.has_area_flag && !scenario.all_actions().any(has_area) {
            lines.push(tr!(messages, "warn-no-area"));
        }
        if self.has_distance_flag && self.fight.opening_distance().is_none() {
            lines.push(tr!(messages, "warn-no-distance"));
        }
        for name in &self.overridden.names {
            lines.push(tr!(messages, "warn-at-odds", name = escape(name)));
        }
        for warning in warnings(&self.fight) {
            lines.push(warnings::warning(self.localizer(messages), &warning));
        }
        lines
    }

    /// Keeps an analysis of a save from using hidden declarations, or warns that it cannot.
    pub fn hide_secrets_or_warn(&mut self, messages: &Messages) {
        if !self.hide_secrets() {
            warn(messages, &tr!(messages, "warn-secrets"));
        }
    }

    /// Says how the battle ended, if this is a save of one that is over.
    pub fn ending(&self, messages: &Messages) -> Option<String> {
        let state = &self.saved.as_ref().filter(|saved| !saved.view().has_next_fight())?.state;
        let outcome = standings::outcome_text(self.localizer(messages), state, state.outcome?);
        Some(format!("{} {outcome}", tr!(messages, "already-over")))
    }

    /// Refuses to analyze a fight whose triggered actions set each other off without end.
    pub fn ensure_no_runaway(&self, messages: &Messages) -> Result<()> {
        let Some(Activation { actor, action, .. }) = runaway::find(self.matchup()) else {
            return Ok(());
        };
        let action = self.localizer(messages).action(actor, action);
        bail!(tr!(messages, "runaway", action = action, count = u32::from(MAX_ACTIVATIONS)))
    }

    pub fn ensure_not_over(&self, messages: &Messages) -> Result<()> {
        self.ending(messages).map_or(Ok(()), |ending| bail!(strip_styles(&ending)))
    }

    /// Prints the warnings, and returns them for a report to repeat.
    pub fn warn(&self, messages: &Messages) -> Vec<String> {
        Self::warn_all(std::slice::from_ref(self), messages)
    }

    /// Prints and returns the warnings of several fights, without duplicates.
    pub fn warn_all(all: &[Self], messages: &Messages) -> Vec<String> {
        let warnings: IndexSet<_> =
            all.iter().flat_map(|loaded| loaded.warnings(messages)).collect();
        warnings.into_iter().inspect(|text| warn(messages, text)).collect()
    }

    /// Prints and returns only the warnings about --set, which do not depend on the enemies.
    pub fn warn_about_settings(&self, messages: &Messages) -> Vec<String> {
        self.setting_warnings(messages).inspect(|text| warn(messages, text)).collect()
    }

    /// A value such as `+5` looks like an increase, but it replaces the old value.
    fn setting_warnings(&self, messages: &Messages) -> impl Iterator<Item = String> {
        let relative = self.settings.iter().filter_map(Setting::looks_relative);
        relative.map(|(path, number)| tr!(messages, "warn-plus", path = path, number = number))
    }
}

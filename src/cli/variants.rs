//! Builds many variants of one source: the rows of a report, each with its own flags, and from any of
//! those further variants, each with a few more settings.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::source::Changes;
use super::styles::PlayFlags;
use crate::analysis::styles::Styles;
use crate::analysis::variants::Variant;
use crate::files::load::Loaded;
use crate::files::source::Source;
use crate::parse::document::reword_serde_error;
use crate::scenario::setting::Setting;
use crate::scenario::{PreparedFight, Scenario};
use crate::terms::TeamId;
use crate::ui::messages::Messages;

/// The fights that one report sets side by side: those of several --vs, of --compare, or of a survey.
pub struct Rows {
    pub loaded: Vec<Loaded>,
    /// Those of each row.
    pub styles: Vec<Styles>,
    /// They have been printed, and are kept for the report to repeat.
    pub warnings: Vec<String>,
}

impl Rows {
    /// `play` gives the --play of the row with this index.
    pub fn new<'a>(
        mut loaded: Vec<Loaded>,
        play: impl Fn(usize) -> &'a PlayFlags,
        messages: &Messages,
    ) -> Result<Self> {
        let styles = loaded.iter().enumerate().map(|(index, it)| play(index).styles(&it.fight));
        let styles = styles.collect::<Result<_>>()?;
        loaded.iter_mut().for_each(|it| it.hide_secrets_or_warn(messages));
        let warnings = Loaded::warn_all(&loaded, messages);
        loaded.iter().try_for_each(|it| it.ensure_no_runaway(messages))?;
        Ok(Self { loaded, styles, warnings })
    }
}

pub struct VariantBuilder<'a> {
    changes: &'a Changes,
    source: &'a Source,
    path: &'a Path,
    /// Its creatures are resolved and its changes applied, but its levels are not applied yet.
    pub scenario: Scenario,
}

impl Loaded {
    pub fn variant(&self, team: TeamId) -> Variant {
        let state = self.saved.as_ref().map(|saved| saved.state.clone());
        Variant { fight: self.fight.clone(), state, team }
    }
}

impl<'a> VariantBuilder<'a> {
    pub fn new(changes: &'a Changes, source: &'a Source, path: &'a Path) -> Result<Self> {
        let scenario = match source {
            Source::Scenario(draft) => changes.loader().scenario(draft, path)?,
            Source::Save(..) => changes.load(source, path)?.fight.scenario.clone(),
        };
        Ok(Self { changes, source, path, scenario })
    }

    /// Slower than `build`, but it also gives warnings and names the line of an error.
    pub fn open(&self, settings: &[Setting]) -> Result<Loaded> {
        let mut changes = self.changes.clone();
        changes.settings.extend_from_slice(settings);
        changes.load(self.source, self.path)
    }

    pub fn build(&self, settings: &[Setting], team: TeamId) -> Result<Variant> {
        let changes_actors =
            self.source.is_project() && settings.iter().any(Setting::is_about_level);
        if changes_actors || matches!(self.source, Source::Save(..)) {
            let mut loaded = self.open(settings)?;
            loaded.hide_secrets();
            return Ok(loaded.variant(team));
        }
        let mut scenario = self.scenario.clone();
        for setting in settings {
            let result = setting.apply(&mut scenario);
            result.map_err(|error| anyhow!(reword_serde_error(&error.to_string())))?;
        }
        Ok(Variant { fight: PreparedFight::compile(scenario)?.into(), state: None, team })
    }
}

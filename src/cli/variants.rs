//! Builds many variants of one source, each with a few more settings.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::source::{Changes, Opened};
use crate::analysis::variants::Variant;
use crate::files::document::reworded;
use crate::files::source::Source;
use crate::scenario::setting::Setting;
use crate::scenario::{Fight, Scenario};
use crate::terms::TeamId;

pub struct VariantBuilder<'a> {
    changes: &'a Changes,
    source: &'a Source,
    path: &'a Path,
    /// Its creatures are resolved and its changes applied, but its levels are not applied yet.
    pub scenario: Scenario,
}

impl Opened {
    pub fn variant(&self, team: TeamId) -> Variant {
        let state = self.under_way.as_ref().map(|saved| saved.state.clone());
        Variant { fight: self.fight.clone(), state, team }
    }
}

impl<'a> VariantBuilder<'a> {
    pub fn new(changes: &'a Changes, source: &'a Source, path: &'a Path) -> Result<Self> {
        let scenario = match source {
            Source::Scenario(draft) => changes.written_into(draft, path)?,
            Source::Save(..) => changes.apply_to(source, path)?.fight.scenario.clone(),
        };
        Ok(Self { changes, source, path, scenario })
    }

    /// Slower than `build`, but it also gives warnings and names the line of an error.
    pub fn open(&self, settings: &[Setting]) -> Result<Opened> {
        let mut changes = self.changes.clone();
        changes.settings.extend_from_slice(settings);
        changes.apply_to(self.source, self.path)
    }

    pub fn build(&self, settings: &[Setting], team: TeamId) -> Result<Variant> {
        if let Source::Save(..) = self.source {
            let mut opened = self.open(settings)?;
            opened.hide_secrets();
            return Ok(opened.variant(team));
        }
        let mut scenario = self.scenario.clone();
        for setting in settings {
            setting.apply(&mut scenario).map_err(|error| anyhow!(reworded(&error.to_string())))?;
        }
        Ok(Variant { fight: Fight::compile(scenario)?.into(), state: None, team })
    }
}

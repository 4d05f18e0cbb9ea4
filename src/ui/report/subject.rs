//! What a report is about: a fight, the team that it is measured for, and the seed.

use serde::Serialize;

use super::block::Block;
use crate::dice::Seed;
use crate::terms::TeamId;
use crate::ui::localizer::Localizer;
use crate::ui::messages::tr;

#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub localizer: Localizer<'a>,
    pub team: TeamId,
    pub seed: Seed,
}

#[derive(Serialize)]
pub struct SubjectJson<'a> {
    pub team: &'a str,
    pub seed: String,
}

impl<'a> Subject<'a> {
    /// The team's name as the scenario has it.
    pub(super) fn team_name(self) -> &'a str {
        &self.localizer.fight.compiled.team(self.team).name
    }

    /// The team's name, translated and coloured.
    pub(super) fn team_label(self) -> String {
        self.localizer.team(self.team)
    }

    pub(super) fn title(self) -> Block {
        self.custom_title(self.localizer.title())
    }

    pub(super) fn custom_title(self, title: String) -> Block {
        Block::Title(tr!(self.localizer, "head", title = title, seed = self.seed.to_string()))
    }

    pub(super) fn json(self) -> SubjectJson<'a> {
        SubjectJson { team: self.team_name(), seed: self.seed.to_string() }
    }
}

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::Args;

use super::Setting;
use super::options::Seeding;
use super::source::{Changes, SOURCE_HELP, path_of};
use super::telling::{Telling, USUAL_TURNS, Usual};
use crate::battle::Battle;
use crate::dice::Seeded;
use crate::files::built_in;
use crate::files::save::Slot;
use crate::files::source::Source;

const USUAL_SAVE: &str = "saves/battle.json";

/// Run a battle and tell it
///
/// With no SOURCE it runs 10 turns of the classic battle; with one, it runs to the end.
/// It saves to saves/battle.json.
#[derive(Args, Default)]
#[command(after_help = "Example:
  turnorder simulate --turns 10 --seed 42
  turnorder simulate troll --set Troll.health=300")]
pub struct Simulate {
    #[arg(help = SOURCE_HELP)]
    source: Option<PathBuf>,
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    telling: Telling,
    #[command(flatten)]
    changes: Changes,
}

impl Simulate {
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let is_classic = self.source.is_none() && self.changes.party.classes.is_none();
        let opened = match is_classic {
            false => self.changes.open(path_of(&self.source))?,
            true => self
                .changes
                .apply_to(&Source::built_in(built_in::CLASSIC)?, Path::new(built_in::CLASSIC))?,
        };
        opened.warn(&setting.messages);
        let (voice, tables, console) =
            (opened.voice(&setting.messages), &opened.fight.tables, self.telling.console(setting));
        let (seed, battle) = match (&opened.under_way, self.seeding.given()) {
            (Some(saved), None) => (
                saved.seed,
                Battle::resume(tables, saved.state.clone(), saved.chance.clone(), console),
            ),
            (Some(saved), Some(seed)) => {
                (seed, Battle::resume(tables, saved.state.clone(), Seeded::new(seed), console))
            }
            (None, _) => {
                let seed = self.seeding.seed();
                (seed, Battle::start(tables, Seeded::new(seed), console))
            }
        };
        let slot = Slot::new(USUAL_SAVE.into(), self.telling.saving.force);
        let usual =
            Usual { turns: is_classic.then_some(USUAL_TURNS), slot: Some(slot), by_hand: false };
        self.telling.tell(&setting.messages, &opened.fight, seed, battle, usual, |battle| {
            battle.subscriber.remark(self.seeding.explanation(&voice).as_slice())?;
            match opened.under_way {
                Some(_) => battle.subscriber.take_up(voice, &battle.state),
                None => battle.subscriber.tell(voice, &battle.state),
            }
        })
    }
}

use anyhow::Result;
use clap::Args;

use super::Setting;
use super::options::Seeding;
use super::telling::{Telling, USUAL_TURNS, Usual};
use crate::battle::Battle;
use crate::dice::Seeded;
use crate::files::save::Slot;
use crate::scenario::Fight;
use crate::ui::voice::Voice;

const USUAL_SAVE: &str = "saves/battle.json";

/// Run a battle and tell it
#[derive(Args, Default)]
#[command(after_help = "Example:\n  turnorder simulate --turns 10 --seed 42")]
pub struct Simulate {
    #[command(flatten)]
    seeding: Seeding,
    #[command(flatten)]
    telling: Telling,
}

impl Simulate {
    pub(super) fn run(self, setting: &Setting) -> Result<()> {
        let fight = Fight::compile(toml::from_str(include_str!("../../examples/classic.toml"))?)?;
        let voice = Voice { messages: &setting.messages, fight: &fight };
        let seed = self.seeding.seed();
        let battle = Battle::start(&fight.tables, Seeded::new(seed), self.telling.console(setting));
        let slot = Slot::new(USUAL_SAVE.into(), self.telling.saving.force);
        let usual = Usual { turns: Some(USUAL_TURNS), slot: Some(slot) };
        self.telling.tell(voice, seed, battle, usual, |battle| {
            battle.subscriber.remark(self.seeding.explanation(&voice).as_slice())?;
            battle.subscriber.tell(voice, &battle.state)
        })
    }
}

//! What `simulate` and `load` share: play some turns, tell them, save.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::Setting;
use super::options::{Saving, as_argument};
use crate::battle::Battle;
use crate::dice::{Seed, Seeded};
use crate::files::save::{Save, Slot};
use crate::record::Moment;
use crate::scenario::Fight;
use crate::ui::console::{BattleFormat, Console};
use crate::ui::messages::{Messages, say};
use crate::ui::output::{Closed, notice};
use crate::ui::voice::Voice;
use crate::ui::{interrupt, standings};

pub const USUAL_TURNS: u32 = 10;

#[derive(Args, Default)]
pub struct Telling {
    /// Play at most N turns
    #[arg(long, value_name = "N")]
    turns: Option<u32>,
    /// Play until the battle is over
    #[arg(long, conflicts_with = "turns")]
    to_end: bool,
    /// Pause between turns, in milliseconds
    #[arg(long, value_name = "MS")]
    delay: Option<u32>,
    /// Text for people, or one JSON event a line [default: text]
    #[arg(long)]
    format: Option<BattleFormat>,
    #[command(flatten)]
    pub saving: Saving,
}

/// What a command does unless the flags say otherwise.
pub struct Usual {
    /// `None` is to the end.
    pub turns: Option<u32>,
    pub slot: Option<Slot>,
    /// Whether what is saved counts as played by hand.
    pub by_hand: bool,
}

pub type Told<'a> = Battle<'a, Seeded, Console>;

impl Telling {
    pub fn console(&self, setting: &Setting) -> Console {
        Console::new(self.format.unwrap_or(BattleFormat::Text), setting.animate_sort)
    }

    pub fn turns(&self, usual: Option<u32>) -> Option<u32> {
        self.turns.or(usual.filter(|_| !self.to_end))
    }

    /// Tells `opening` and then the battle, and saves the last whole turn however that ends.
    pub fn tell(
        &self,
        messages: &Messages,
        fight: &Arc<Fight>,
        seed: Seed,
        mut battle: Told,
        usual: Usual,
        opening: impl FnOnce(&mut Told) -> Result<()>,
    ) -> Result<()> {
        let voice = Voice { messages, fight };
        let snapshot = |battle: &Told| {
            let (state, chance) = (battle.state.clone(), battle.chance.clone());
            Save::new(Moment { fight: fight.clone(), seed, state, chance }, usual.by_hand)
        };
        let asked = self.saving.save.clone().map(|path| Slot::new(path, self.saving.force));
        if let Some(slot) = &asked {
            slot.check(&snapshot(&battle))?;
        }
        interrupt::watch();
        let head = voice.head(seed);
        let told = (battle.subscriber.remark(&[head]))
            .and_then(|()| opening(&mut battle))
            .and_then(|()| self.play(voice, &mut battle, self.turns(usual.turns)));
        if let Some(mut slot) = asked.or(usual.slot).filter(|_| !self.saving.no_save) {
            match slot.write(&snapshot(&battle)) {
                Ok(_) if told.as_ref().is_err_and(|error| error.is::<Closed>()) => {}
                Ok(backup) => {
                    if let Some(backup) = backup {
                        notice(&say!(voice, "backup", path = backup.display().to_string()));
                    }
                    let path = slot.path.display().to_string();
                    let message =
                        if battle.state.outcome.is_some() { "saved" } else { "saved-go-on" };
                    notice(&say!(voice, message, argument = as_argument(&path), path = path));
                }
                Err(error) if self.saving.save.is_some() => return Err(error),
                Err(error) => notice(&say!(voice, "warning", text = format!("{error:#}"))),
            }
        }
        told
    }

    fn play(&self, voice: Voice, battle: &mut Told, turns: Option<u32>) -> Result<()> {
        let delay = Duration::from_millis(self.delay.unwrap_or(0).into());
        let mut played = 0;
        // Nothing in a refereed battle acts for itself.
        while !battle.is_over() && !battle.tables.refereed && turns != Some(played) {
            if played > 0 {
                battle.subscriber.pause(delay)?;
            }
            if interrupt::requested() {
                break;
            }
            if battle.tables.rerolls() {
                // The new order is shown before anyone acts in it.
                battle.prepare_turn();
                battle.subscriber.tell(voice, &battle.state)?;
            }
            battle.play_turn();
            played += 1;
            battle.subscriber.tell(voice, &battle.state)?;
        }
        let console = &mut battle.subscriber;
        if played > 0 {
            let unplayed = turns.map_or(0, |turns| turns - played);
            console.remark(&standings::summary(
                voice,
                &battle.state,
                unplayed,
                console.out.columns,
            ))?;
        } else if let Some(outcome) = battle.state.outcome {
            console.remark(&[
                say!(voice, "already-over"),
                standings::verdict(voice, &battle.state, outcome),
            ])?;
        }
        console.out.flush()
    }
}

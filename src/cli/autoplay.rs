//! What `simulate` and `load` share: play some turns automatically, print them, and save.

use std::time::Duration;

use anyhow::Result;
use clap::Args;

use super::Globals;
use super::options::Saving;
use crate::battle::Battle;
use crate::dice::SeededRng;
use crate::event::EventLog;
use crate::files::save::{Save, Slot};
use crate::record::Snapshot;
use crate::ui::console::{BattleFormat, Console};
use crate::ui::localizer::Localizer;
use crate::ui::messages::{Messages, tr};
use crate::ui::output::{Closed, notice, warn};
use crate::ui::text::shell_quote;
use crate::ui::{interrupt, standings};

pub const DEFAULT_TURNS: u32 = 10;

#[derive(Args, Default)]
pub struct AutoplayArgs {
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
pub struct Defaults {
    /// `None` plays to the end.
    pub turns: Option<u32>,
    pub slot: Option<Slot>,
    /// Whether what is saved counts as played by hand.
    pub by_hand: bool,
    /// The battle goes on from a save. That may be a checkpoint, so a copy is kept if it is replaced.
    pub is_resumed: bool,
}

/// Whether the fight has ended, and no other follows it.
pub fn is_over(now: &Snapshot) -> bool {
    now.state.outcome.is_some() && !now.view().has_next_fight()
}

impl AutoplayArgs {
    pub fn console(&self, globals: &Globals) -> Console {
        Console::new(self.format.unwrap_or(BattleFormat::Text), globals.animate_sort)
    }

    pub fn turns(&self, defaults: Option<u32>) -> Option<u32> {
        self.turns.or(defaults.filter(|_| !self.to_end))
    }

    /// Prints `opening` and then the battle. The last complete turn is saved even after an error or
    /// Ctrl-C.
    pub fn run(
        &self,
        messages: &Messages,
        now: Snapshot,
        console: Console,
        defaults: Defaults,
        opening: impl FnOnce(&mut Console, &Snapshot) -> Result<()>,
    ) -> Result<()> {
        let requested = self.saving.save.clone().map(|path| Slot::new(path, self.saving.force));
        if let Some(slot) = &requested {
            slot.check(&Save::new(now.clone(), defaults.by_hand))?;
        }
        interrupt::install_handler();
        let delay = Duration::from_millis(self.delay.unwrap_or(0).into());
        let mut autoplay =
            Autoplay { messages, now, console, delay, turns_left: self.turns(defaults.turns) };
        let header = Localizer { messages, fight: &autoplay.now.fight }.header(autoplay.now.seed);
        let result = (autoplay.console.print_text(&[header]))
            .and_then(|()| opening(&mut autoplay.console, &autoplay.now))
            .and_then(|()| autoplay.play());
        let now = autoplay.now;
        let message = if is_over(&now) { "saved" } else { "saved-go-on" };
        if let Some(mut slot) = requested.or(defaults.slot).filter(|_| !self.saving.no_save) {
            slot.needs_copy = defaults.is_resumed;
            match slot.write(&Save::new(now, defaults.by_hand)) {
                Ok(_) if result.as_ref().is_err_and(|error| error.is::<Closed>()) => {}
                Ok(backup) => {
                    if let Some(backup) = backup {
                        notice(&tr!(messages, "backup", path = backup.display().to_string()));
                    }
                    let path = slot.path.display().to_string();
                    notice(&tr!(messages, message, argument = shell_quote(&path), path = path));
                }
                Err(error) if self.saving.save.is_some() => return Err(error),
                Err(error) => warn(messages, &format!("{error:#}")),
            }
        }
        result
    }
}

struct Autoplay<'a> {
    messages: &'a Messages,
    now: Snapshot,
    console: Console,
    delay: Duration,
    /// `None` plays to the end.
    turns_left: Option<u32>,
}

impl Autoplay<'_> {
    /// Plays each fight of a series. If the turns run out just as one is won, it stops before the
    /// next.
    fn play(&mut self) -> Result<()> {
        let mut has_advanced = false;
        loop {
            has_advanced |= self.play_fight()?;
            let continues = self.now.view().has_next_fight() && self.can_continue();
            self.print_summary(has_advanced)?;
            if !continues {
                return self.console.out.flush();
            }
            self.console.pause(self.delay)?;
            let journal = self.now.advance_to_next_fight(self.console.event_log());
            let localizer = Localizer { messages: self.messages, fight: &self.now.fight };
            self.console.print_events(localizer, &self.now.state, &journal.events)?;
            has_advanced = true;
        }
    }

    /// A refereed battle never plays by itself.
    fn can_continue(&self) -> bool {
        self.turns_left != Some(0) && !self.now.fight.compiled.refereed && !interrupt::requested()
    }

    /// Returns whether any turn was played.
    fn play_fight(&mut self) -> Result<bool> {
        let mut has_played = false;
        while self.now.state.outcome.is_none() && self.can_continue() {
            if has_played {
                self.console.pause(self.delay)?;
            }
            if interrupt::requested() {
                break;
            }
            if self.now.fight.compiled.rerolls() || self.now.fight.compiled.reshuffles_ties() {
                // The new order is shown before anyone acts in it.
                self.step(|battle| battle.prepare_turn())?;
            }
            has_played = true;
            self.turns_left = self.turns_left.map(|left| left - 1);
            self.step(|battle| battle.play_turn())?;
        }
        Ok(has_played)
    }

    fn step(&mut self, step: impl FnOnce(&mut Battle<SeededRng, EventLog>)) -> Result<()> {
        let Snapshot { fight, state, chance, .. } = &mut self.now;
        let journal = self.console.event_log();
        let mut battle =
            Battle::resume(&fight.compiled, std::mem::take(state), chance.clone(), journal);
        step(&mut battle);
        *state = battle.state;
        *chance = battle.chance;
        let localizer = Localizer { messages: self.messages, fight };
        self.console.print_events(localizer, state, &battle.subscriber.events)
    }

    fn print_summary(&mut self, has_advanced: bool) -> Result<()> {
        let (Snapshot { fight, state, .. }, console) = (&self.now, &mut self.console);
        let localizer = Localizer { messages: self.messages, fight };
        let has_next_fight = self.now.view().has_next_fight();
        let lines = match state.outcome {
            _ if has_advanced => {
                let unplayed = self.turns_left.filter(|_| !has_next_fight).unwrap_or(0);
                standings::summary(localizer, state, unplayed, console.out.columns)
            }
            Some(outcome) => {
                let text = standings::outcome_text(localizer, state, outcome);
                if has_next_fight { vec![text] } else { vec![tr!(localizer, "already-over"), text] }
            }
            None => Vec::new(),
        };
        console.print_text(&lines)
    }
}

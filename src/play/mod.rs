//! A battle in a person's hands: commands, the referee's edits, undo.

mod command;
pub mod completion;
mod control;
mod history;
mod joining;
mod loose_ends;
mod moves;
mod names;
mod pauses;
mod reader;
pub mod reminders;
pub mod rolls;
#[cfg(test)]
mod tests;
mod words;

pub use command::{Query, Refusal, Verb};
pub use control::Control;
pub use history::History;
pub use moves::{Caution, Move, Remark};
pub use words::quoted;

use std::sync::{Arc, LazyLock};

use crate::battle::Battle;
use crate::battle::compiled::Value;
use crate::dice::Seed;
use crate::event::Journal;
use crate::record::{Moment, Patch};
use crate::scenario::{Fight, Scenario};
use command::Command;
use loose_ends::LooseEnds;
use reader::Reader;

/// Those of the d20 library that a referee most often wants.
#[rustfmt::skip]
pub const CONDITIONS: [&str; 15] = [
    "Prone", "Poisoned", "Grappled", "Restrained", "Frightened", "Stunned", "Paralyzed", "Blinded",
    "Charmed", "Invisible", "Unconscious", "Incapacitated", "Exhausted", "Petrified", "Deafened",
];
/// Offered beside the scenario's own. Of two that begin alike the commoner is first.
#[rustfmt::skip]
pub const DAMAGE_TYPES: [&str; 13] = [
    "fire", "cold", "lightning", "acid", "piercing", "slashing", "bludgeoning", "poison", "necrotic",
    "radiant", "thunder", "force", "psychic",
];

pub enum Reply {
    /// `Game::last_move` tells how it went.
    Moved,
    Undone(String),
    /// A move was made again that today's rules would not make so, and cannot tell.
    Redone(String),
    /// Nothing has changed.
    Asked(Query),
}

pub struct Game {
    pub control: Control,
    /// Creatures that `add` knows by name.
    pub bestiary: Arc<Scenario>,
    /// The library for `add` with a level. It is not read unless that is asked for.
    pub classes: fn() -> &'static Scenario,
    now: Moment,
    history: History,
    last_move: Move,
    loose_ends: LooseEnds,
}

impl Game {
    pub fn start(fight: Arc<Fight>, seed: Seed, control: Control) -> Self {
        let (origin, journal) = Moment::start(fight, seed, Journal::default());
        let mut game = Self::begin_at(origin, control);
        game.last_move.events.splice(..0, journal.events);
        game
    }

    /// A game in a battle in which nobody has made a move yet.
    pub fn begin_at(origin: Moment, control: Control) -> Self {
        let compiled = &origin.fight.compiled;
        let is_rolled = compiled.unsettled.iter().any(|start| start.value == Value::Initiative);
        // A referee first gets to enter the initiatives that were rolled at the table.
        let (now, last_move) = match compiled.refereed && is_rolled && origin.state.turn == 0 {
            true => (origin, Move::default()),
            false => run_on(origin, &control),
        };
        Self {
            control,
            bestiary: Arc::default(),
            classes: no_classes,
            now,
            history: History::default(),
            last_move,
            loose_ends: LooseEnds::default(),
        }
    }

    /// Takes up a game that was left at `saved`. If `flags` made `changed` of that, it is a move like any other.
    pub fn resume(
        saved: &Moment,
        mut history: History,
        flags: &str,
        changed: Moment,
        control: Control,
    ) -> Self {
        let is_as_left = flags.is_empty() && changed.state.open.is_some();
        let (now, last_move) = match is_as_left || changed.fight.compiled.refereed {
            true => (changed, Move::default()),
            false => run_on(changed, &control),
        };
        let back = Patch::between(&now, saved);
        if !back.is_empty() {
            history.add(if flags.is_empty() { "next" } else { flags }, back);
        }
        Self {
            control,
            bestiary: Arc::default(),
            classes: no_classes,
            now,
            history,
            last_move,
            loose_ends: LooseEnds::default(),
        }
    }

    pub fn now(&self) -> &Moment {
        &self.now
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The opening, or the move that was just made; nothing after an undo.
    pub fn last_move(&self) -> &Move {
        &self.last_move
    }

    /// The fight as it was before any command changed it.
    pub fn first_fight(&self) -> Arc<Fight> {
        let typed = self.history.done().iter().rev().take_while(|step| !step.is_of_flags());
        let first = Patch::apply_all(typed.map(|step| &step.patch), &self.now);
        first.map_or_else(|_| self.now.fight.clone(), |moment| moment.fight)
    }

    /// To the next fight, if one is due.
    pub fn go_on(&mut self) {
        _ = self.obey("fight");
    }

    /// A refusal changes nothing.
    pub fn obey(&mut self, line: &str) -> Result<Reply, Refusal> {
        self.follow(line, true)
    }

    /// For a line that was obeyed before, so that nothing in it is asked back.
    pub fn obey_again(&mut self, line: &str) -> Result<Reply, Refusal> {
        self.follow(line, false)
    }

    fn follow(&mut self, line: &str, asks_back: bool) -> Result<Reply, Refusal> {
        let (command, thrown) = self.read(line, &self.now, asks_back)?;
        let mut loose_ends = LooseEnds::default();
        let (reply, now, made) = match command {
            Command::Ask(query) => return Ok(Reply::Asked(query)),
            Command::Undo => {
                let (line, before) = self.history.undo(&self.now)?;
                (Reply::Undone(line), before, Move::default())
            }
            Command::Redo => {
                let (line, after) = self.history.redo(&self.now)?;
                match self.retell(&line, &self.now, &after) {
                    Some((after, made)) => (Reply::Moved, after, made),
                    None => (Reply::Redone(line), after, Move::default()),
                }
            }
            Command::Make(deed) => {
                let (after, mut made, left) = self.make(deed, thrown)?;
                loose_ends = left;
                let forgets = self.history.add(line, Patch::between(&after, &self.now));
                made.cautions.extend(forgets.then_some(Caution::Forgetting));
                (Reply::Moved, after, made)
            }
        };
        (self.now, self.last_move, self.loose_ends) = (now, made, loose_ends);
        Ok(reply)
    }

    /// With a copy of the moment, in which the dice of the line are thrown.
    fn read(
        &self,
        line: &str,
        now: &Moment,
        asks_back: bool,
    ) -> Result<(Command, Moment), Refusal> {
        let mut thrown = now.clone();
        let mut reader = Reader {
            now,
            chance: &mut thrown.chance,
            bestiary: &self.bestiary,
            classes: self.classes,
            asks_back,
            new_words: Default::default(),
        };
        let (command, new_words) = (reader.command(line)?, reader.new_words);
        thrown.fight = Fight::knowing(thrown.fight, new_words)?;
        Ok((command, thrown))
    }

    /// A history keeps no events, so they are had by making the move again, if it still leads to
    /// `after`. Their ids are those of the moment that comes with them.
    pub fn retell(&self, line: &str, before: &Moment, after: &Moment) -> Option<(Moment, Move)> {
        self.controls(before).find_map(|control| {
            let again = match self.read(line, before, false) {
                Ok((Command::Make(deed), thrown)) => moves::make(&deed, thrown, &control).ok()?,
                _ => run_on(before.clone(), &control),
            };
            Patch::are_alike(&again.0, after).then_some(again)
        })
    }

    /// Likewise what came before the first move, if the game began with its battle.
    pub fn retell_opening(&self, first: &Moment) -> Option<(Moment, Move)> {
        let games = self.controls(first).map(|it| Self::start(first.fight.clone(), first.seed, it));
        let mut games = games.filter(|game| Patch::are_alike(&game.now, first));
        games.next().map(|game| (game.now, game.last_move))
    }

    /// Whom the person may have led at an earlier moment.
    fn controls(&self, then: &Moment) -> impl Iterator<Item = Control> {
        let teams =
            then.fight.compiled.teams.iter().take(4).map(|it| Control::Team(it.name.clone()));
        let others = teams.chain([Control::All]).filter(|other| *other != self.control);
        std::iter::once(self.control.clone())
            .chain(others.filter(|_| !then.fight.compiled.refereed))
    }
}

fn no_classes() -> &'static Scenario {
    static NONE: LazyLock<Scenario> = LazyLock::new(Scenario::default);
    &NONE
}

fn run_on(moment: Moment, control: &Control) -> (Moment, Move) {
    let Moment { fight, seed, state, chance } = moment;
    let mut battle = Battle::resume(&fight.compiled, state, chance, Journal::default());
    let cautions = control.run_on(&mut battle).into_iter().collect();
    let Battle { state, chance, subscriber: Journal { events, .. }, .. } = battle;
    (Moment { fight, seed, state, chance }, Move { remark: None, events, cautions })
}

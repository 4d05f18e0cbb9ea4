//! Whose turns wait for a person, and playing on until one does.

use serde::{Deserialize, Serialize};

use super::moves::Caution;
use crate::battle::{Battle, Choice, View};
use crate::dice::Seeded;
use crate::event::Journal;
use crate::terms::CombatantId;

/// Play stops after so many turns or events, even if the person has had no turn.
const MOST_TURNS: u32 = 10_000;
const MOST_EVENTS: usize = 200_000;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Option<String>", into = "Option<String>")]
pub enum Control {
    All,
    Team(String),
}

impl From<Option<String>> for Control {
    fn from(team: Option<String>) -> Self {
        team.map_or(Self::All, Self::Team)
    }
}

impl From<Control> for Option<String> {
    fn from(control: Control) -> Self {
        match control {
            Control::All => None,
            Control::Team(team) => Some(team),
        }
    }
}

pub type Played<'a> = Battle<'a, Seeded, Journal>;

impl Control {
    pub fn covers(&self, view: View, id: CombatantId) -> bool {
        match self {
            Self::All => true,
            Self::Team(team) => {
                view.compiled.team(view.state.one(id).team).name.to_lowercase()
                    == team.to_lowercase()
            }
        }
    }

    /// Plays on until a person has a choice to make, or the battle is over.
    pub(super) fn run_on(&self, battle: &mut Played) -> Option<Caution> {
        let first = battle.state.turn;
        while !battle.is_over() && battle.state.is_anyone_alive() {
            let turns = battle.state.turn - first;
            match battle.state.open {
                Some(open) if self.covers(battle.view(), open.actor) => break,
                Some(_) => _ = battle.choose(&Choice::Tactics),
                None if turns >= MOST_TURNS || battle.subscriber.events.len() >= MOST_EVENTS => {
                    return Some(Caution::NoTurn(turns));
                }
                None => {
                    // As at the start, a referee gets to enter what was rolled at the table.
                    let round = battle.state.order().round;
                    battle.prepare_turn();
                    let has_rerolled =
                        battle.compiled.rerolls() && battle.state.order().round > round.max(1);
                    if battle.compiled.refereed && has_rerolled {
                        break;
                    }
                    battle.begin_turn();
                    // A referee is not hurried past a turn in which nobody can act.
                    if battle.compiled.refereed {
                        break;
                    }
                }
            }
        }
        None
    }
}

//! Decides which combatants a person controls, and plays the others' turns automatically.

use serde::{Deserialize, Serialize};

use super::report::{Caution, Move};
use crate::battle::{Battle, Choice, View};
use crate::dice::Seeded;
use crate::event::Journal;
use crate::record::Moment;
use crate::terms::CombatantId;

/// Automatic play stops after this many turns or events, even if the person has had no turn.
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

    /// Plays until a person has a choice to make, or the battle is over.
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
                    // After a reroll, stop so that the referee can enter the table's initiatives.
                    let round = battle.state.order().round;
                    battle.prepare_turn();
                    let has_rerolled =
                        battle.compiled.rerolls() && battle.state.order().round > round.max(1);
                    if battle.compiled.refereed && has_rerolled {
                        break;
                    }
                    battle.begin_turn();
                    // A referee sees every turn, even one in which nobody can act.
                    if battle.compiled.refereed {
                        break;
                    }
                }
            }
        }
        None
    }
}

/// Plays on from `moment` until a person has a choice to make, and reports what happened.
pub fn run_on(moment: Moment, control: &Control) -> (Moment, Move) {
    let Moment { fight, seed, state, chance } = moment;
    let mut battle = Battle::resume(&fight.compiled, state, chance, Journal::default());
    let cautions = control.run_on(&mut battle).into_iter().collect();
    let Battle { state, chance, subscriber: Journal { events, .. }, .. } = battle;
    (Moment { fight, seed, state, chance }, Move { remark: None, events, cautions })
}

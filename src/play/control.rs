//! Decides which combatants a person controls, and plays the others' turns automatically.

use serde::{Deserialize, Serialize};

use super::report::{MoveReport, MoveWarning};
use crate::battle::{Battle, Choice, View};
use crate::dice::SeededRng;
use crate::event::EventLog;
use crate::record::Snapshot;
use crate::scenario::model::is_same_name;
use crate::terms::CombatantId;

/// Automatic play stops after this many turns or events, even if the person has had no turn.
const MAX_AUTO_TURNS: u32 = 10_000;
const MAX_AUTO_EVENTS: usize = 200_000;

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

pub type PlayBattle<'a> = Battle<'a, SeededRng, EventLog>;

impl Control {
    pub fn includes(&self, view: View, id: CombatantId) -> bool {
        let Self::Team(team) = self else { return true };
        is_same_name(&view.compiled.team(view.state.combatant(id).team).name, team)
    }

    /// Plays until a person has a choice to make, or the battle is over.
    pub(super) fn play_until_choice(&self, battle: &mut PlayBattle) -> Option<MoveWarning> {
        let first = battle.state.turn;
        while !battle.is_over() && battle.state.is_anyone_alive() {
            let turns = battle.state.turn - first;
            if let Some(open) = battle.state.open {
                if self.includes(battle.view(), open.actor) {
                    break;
                }
                _ = battle.choose(&Choice::Tactics);
                continue;
            }
            if turns >= MAX_AUTO_TURNS || battle.subscriber.events.len() >= MAX_AUTO_EVENTS {
                return Some(MoveWarning::NoTurn(turns));
            }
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
        None
    }
}

/// Plays on from `snapshot` until a person has a choice to make, and reports what happened.
pub fn play_until_choice(snapshot: Snapshot, control: &Control) -> (Snapshot, MoveReport) {
    let Snapshot { fight, seed, state, chance } = snapshot;
    let mut battle = Battle::resume(&fight.compiled, state, chance, EventLog::default());
    let warnings = control.play_until_choice(&mut battle).into_iter().collect();
    let Battle { state, chance, subscriber: EventLog { events, .. }, .. } = battle;
    (Snapshot { fight, seed, state, chance }, MoveReport { notice: None, events, warnings })
}

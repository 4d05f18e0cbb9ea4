//! Each rule, with scripted chance. A script fails its test if a roll is missing or left over.

mod effects;
mod invariants;
mod order;
mod parties;
mod strikes;
mod triggers;

use super::Battle;
use crate::dice::ScriptedRolls;
use crate::effects::*;
use crate::event::*;
use crate::scenario::PreparedFight;
use crate::terms::*;
use crate::testing::fight_from_rows;

type Scripted<'a> = Battle<'a, ScriptedRolls, Vec<Event>>;

const A: CombatantId = CombatantId::from_index(0);
const B: CombatantId = CombatantId::from_index(1);
const C: CombatantId = CombatantId::from_index(2);

fn start<'a>(fight: &'a PreparedFight, rolls: &[i64]) -> Scripted<'a> {
    Battle::start(&fight.compiled, ScriptedRolls::new(rolls), Vec::new())
}

/// Everyone's health after so many turns.
#[track_caller]
fn health_after(turns: usize, rules: &str, rows: &[&str], rolls: &[i64]) -> Vec<i32> {
    start(&fight_from_rows(rules, rows), rolls).played(turns).health()
}

impl Scripted<'_> {
    fn played(&mut self, turns: usize) -> &mut Self {
        (0..turns).for_each(|_| self.play_turn());
        self
    }

    fn health(&self) -> Vec<i32> {
        self.state.combatants().iter().map(|one| one.health).collect()
    }

    /// A letter a turn: lower case if the turn was lost, and `-` if nobody had it.
    fn turns(&mut self, turns: usize) -> String {
        let from = self.subscriber.len();
        self.played(turns);
        let mut letters = Vec::new();
        for event in &self.subscriber[from..] {
            match event {
                Event::Turn { actor, .. } => {
                    letters.push(actor.map_or("-", |it| self.compiled.name(it.id)).to_owned())
                }
                Event::Skip { .. } if self.compiled.scheme.gives_own_turns() => {
                    letters.last_mut().unwrap().make_ascii_lowercase()
                }
                _ => {}
            }
        }
        letters.concat()
    }

    fn actions_of(&self, id: CombatantId) -> Vec<&str> {
        let taken = self.subscriber.iter().filter_map(|event| match event {
            Event::Action { actor, action } if *actor == id => {
                Some(self.compiled.action(id, *action).name.as_str())
            }
            _ => None,
        });
        taken.collect()
    }

    fn order(&self) -> String {
        self.state.order().list().iter().map(|id| self.compiled.name(*id)).collect()
    }

    fn rejections(&self) -> Vec<EffectError> {
        let reasons = self.subscriber.iter().map(|event| {
            if let Event::Rejected { reason, .. } = event { Some(*reason) } else { None }
        });
        reasons.flatten().collect()
    }
}

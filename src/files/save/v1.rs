//! Version 1 of the save format.

use std::borrow::Cow;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::{FORMAT, Save, VERSION};
use crate::battle::State;
use crate::dice::{Seed, Seeded};
use crate::event::{CombatantId, Outcome};
use crate::scenario::{Fight, Scenario};
use crate::turn_order::TurnOrder;

#[derive(Serialize, Deserialize)]
pub struct File {
    format: String,
    version: u64,
    seed: String,
    turn: u32,
    order: Vec<String>,
    combatants: Vec<Combatant>,
    generator: [String; 4],
    scenario: Scenario,
}

#[derive(Serialize, Deserialize)]
struct Combatant {
    name: String,
    health: i32,
    initiative: i32,
    stunned_turns: u32,
}

impl File {
    pub fn of(save: &Save) -> Self {
        let names = &save.fight.tables.names;
        let combatants = save.state.combatants.iter().map(|one| Combatant {
            name: one.name(names).into(),
            health: one.health,
            initiative: one.initiative,
            stunned_turns: one.stunned_turns,
        });
        Self {
            format: FORMAT.into(),
            version: VERSION,
            seed: save.seed.to_string(),
            turn: save.state.turn,
            order: save.state.order.list.iter().map(|id| names[id.index()].clone()).collect(),
            combatants: combatants.collect(),
            generator: save.chance.words().map(|word| word.to_string()),
            scenario: save.fight.scenario.clone(),
        }
    }

    pub fn read(text: &str) -> Result<Save<'static>> {
        let file: Self =
            serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(text))?;
        let fight = Fight::compile(file.scenario)?;
        let mut combatants = fight.tables.starts.clone();
        ensure!(file.combatants.len() == combatants.len(), "combatants: list each one once");
        for (one, saved) in combatants.iter_mut().zip(&file.combatants) {
            ensure!(
                (0..=one.max_health).contains(&saved.health),
                "{}: impossible health",
                saved.name
            );
            (one.health, one.initiative, one.stunned_turns) =
                (saved.health, saved.initiative, saved.stunned_turns);
        }
        let mut order = TurnOrder::default();
        for name in &file.order {
            let at = fight.tables.names.iter().position(|known| known == name);
            let id =
                CombatantId::at(at.with_context(|| format!("order: nobody is called {name}"))?);
            ensure!(!order.list.contains(&id), "order: {name} is there twice; list each one once");
            order.list.push(id);
        }
        ensure!(order.list.len() == combatants.len(), "order: list each one once");
        order.sort_by_initiative(&combatants, &mut Vec::new());
        let mut teams = combatants.iter().filter(|one| one.is_alive()).map(|one| one.team);
        let outcome = match teams.next() {
            Some(first) if teams.all(|team| team == first) => Some(Outcome::Won(first)),
            Some(_) if file.turn < fight.tables.max_turns => None,
            _ => Some(Outcome::Draw),
        };
        let chance = Seeded::from_words(file.generator.map(|word| word.parse().unwrap_or(0)));
        Ok(Save {
            seed: Seed(file.seed.parse().context("seed")?),
            state: State { turn: file.turn, combatants, order, outcome },
            chance: chance.context("generator: its state is impossible")?,
            fight: Cow::Owned(fight),
        })
    }
}

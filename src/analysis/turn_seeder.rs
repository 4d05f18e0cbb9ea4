//! Common random numbers, turn by turn. With one stream of dice, two variants of a battle part at
//! the first roll that only one of them makes. Here a combatant's third turn has the same dice in
//! both, whatever came before, so a small difference shows in far fewer battles.

use crate::battle::{Battle, CompiledScenario};
use crate::dice::{Seed, SeededRng};
use crate::event::Subscriber;

pub(super) struct TurnSeeder {
    /// A hash of each combatant's name, because its id may differ between variants.
    name_hashes: Vec<u64>,
    /// The seed of each combatant's last turn.
    seeds: Vec<Seed>,
}

impl TurnSeeder {
    pub fn new(compiled: &CompiledScenario) -> Self {
        let hash = |name: &String| name.bytes().fold(Seed(0), |seed, it| seed.derive(it.into())).0;
        Self { name_hashes: compiled.names.iter().map(hash).collect(), seeds: Vec::new() }
    }

    pub fn reset(&mut self, seed: Seed) {
        self.seeds.clear();
        self.seeds.extend(self.name_hashes.iter().map(|hash| seed.derive(*hash).derive(0)));
    }

    /// What happens between two turns gets a seed of its own too.
    pub fn play_turn<S: Subscriber>(&mut self, battle: &mut Battle<SeededRng, S>) {
        if battle.state.open.is_none() {
            battle.begin_turn();
        }
        let Some(turn) = battle.state.open else { return };
        let seed = &mut self.seeds[turn.actor.index()].0;
        *seed = seed.wrapping_add(2);
        battle.chance = SeededRng::new(Seed(*seed));
        battle.play_turn();
        battle.chance = SeededRng::new(Seed(seed.wrapping_add(1)));
    }
}

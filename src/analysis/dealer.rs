//! Dice that are dealt turn by turn. On one stream of dice, two variants of a battle part at the
//! first roll that only one of them makes. Here each one's third turn has the same dice in both,
//! whatever came before, so a small difference shows in far fewer battles.

use crate::battle::{Battle, CompiledScenario};
use crate::dice::{Seed, SeededRng};
use crate::event::Subscriber;

/// For one fight.
pub(super) struct Dealer {
    /// A number for each combatant's name, as its place may differ between variants.
    names: Vec<u64>,
    /// The seed that each was dealt last.
    dealt: Vec<Seed>,
}

impl Dealer {
    pub fn new(compiled: &CompiledScenario) -> Self {
        let number =
            |name: &String| name.bytes().fold(Seed(0), |seed, it| seed.derive(it.into())).0;
        Self { names: compiled.names.iter().map(number).collect(), dealt: Vec::new() }
    }

    pub fn shuffle(&mut self, seed: Seed) {
        self.dealt.clear();
        self.dealt.extend(self.names.iter().map(|name| seed.derive(*name).derive(0)));
    }

    /// What comes between two turns has dice of its own too.
    pub fn play_turn<S: Subscriber>(&mut self, battle: &mut Battle<SeededRng, S>) {
        if battle.state.open.is_none() {
            battle.begin_turn();
        }
        let Some(open) = battle.state.open else { return };
        let dealt = &mut self.dealt[open.actor.index()].0;
        *dealt = dealt.wrapping_add(2);
        battle.chance = SeededRng::new(Seed(*dealt));
        battle.play_turn();
        battle.chance = SeededRng::new(Seed(dealt.wrapping_add(1)));
    }
}

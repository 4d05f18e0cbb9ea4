//! A battle at one instant.

use std::collections::HashSet;
use std::sync::Arc;

use super::format::Record;
use crate::battle::carry_over::Override;
use crate::battle::{Battle, State, View};
use crate::dice::{Seed, SeededRng};
use crate::event::{EventLog, Subscriber};
use crate::scenario::PreparedFight;
use crate::terms::CombatantId;

/// Everything that a move can change, including the state of the dice.
#[derive(Clone)]
pub struct Snapshot {
    pub fight: Arc<PreparedFight>,
    pub seed: Seed,
    pub state: State,
    pub chance: SeededRng,
}

impl Snapshot {
    pub fn start<S: Subscriber>(fight: Arc<PreparedFight>, seed: Seed, subscriber: S) -> (Self, S) {
        let Battle { state, chance, subscriber, .. } =
            Battle::start(&fight.compiled, SeededRng::new(seed), subscriber);
        (Self { fight, seed, state, chance }, subscriber)
    }

    pub fn view(&self) -> View<'_> {
        View::new(&self.fight.compiled, &self.state)
    }

    /// Plays the pause and starts the next fight of the series, if there is one.
    pub fn advance_to_next_fight<S: Subscriber>(&mut self, subscriber: S) -> S {
        let Some((pause, fight)) = self.fight.next() else { return subscriber };
        let mut battle =
            Battle::resume(&fight.compiled, State::default(), self.chance.clone(), subscriber);
        battle.enter_from(pause, self.view());
        battle.begin_next_fight(pause);
        let Battle { state, chance, subscriber, .. } = battle;
        *self = Self { fight: fight.into(), seed: self.seed, state, chance };
        subscriber
    }

    /// Without the combatants who have left and whom no effect refers to. This changes the ids of
    /// the others. It keeps a long campaign within the limit of combatants.
    pub fn without_departed(&self) -> Self {
        let mut needed = HashSet::new();
        for combatant in self.state.combatants() {
            let is_actor = self.state.open.is_some_and(|open| open.actor == combatant.id);
            needed.extend((!combatant.has_left() || is_actor).then_some(combatant.id));
            for effect in combatant.effects.iter() {
                needed.extend(effect.source.into_iter().chain(effect.expiry.awaited_turn()));
            }
        }
        let (compiled, mut record) = (&self.fight.compiled, Record::capture(self));
        let def_index = |id: &CombatantId| compiled.instances[id.index()].def_index;
        let defs: HashSet<_> = needed.iter().map(def_index).collect();
        let kept = self.state.ids().filter(|id| defs.contains(&def_index(id)));
        let names: HashSet<_> = kept.map(|id| compiled.name(id)).collect();
        record.combatants.retain(|combatant| names.contains(&*combatant.name));
        record.order.retain(|name| names.contains(&**name));
        let mut indexes = 0..;
        record.scenario.combatants.retain(|_| indexes.next().is_some_and(|it| defs.contains(&it)));
        // The scenario may still name one of them, as someone to summon.
        record.restore().unwrap_or_else(|_| self.clone())
    }

    /// Carries this state over to a changed scenario.
    pub fn with_fight(&self, fight: PreparedFight, overrides: &[Override]) -> Self {
        let (state, chance) = (self.state.clone(), self.chance.clone());
        let mut battle = Battle::resume(&fight.compiled, state, chance, EventLog::off());
        battle.carry_over(&self.fight.compiled, overrides);
        let Battle { state, chance, .. } = battle;
        Self { fight: fight.into(), seed: self.seed, state, chance }
    }
}

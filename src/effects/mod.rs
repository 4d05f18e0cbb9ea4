//! Effects. Each lands through its `EffectApplier`.

use crate::combatant::Combatant;
use crate::event::EffectType;

#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum EffectError {
    #[error("no effect lands on the dead")]
    Dead,
    #[error("there is no such combatant")]
    UnknownCombatant,
}

pub trait EffectApplier {
    fn apply(&self, bearer: &mut Combatant, value: i32);
}

pub struct Haste;
pub struct Slow;
pub struct Stun;

impl EffectApplier for Haste {
    fn apply(&self, bearer: &mut Combatant, value: i32) {
        bearer.initiative = bearer.initiative.saturating_add(value);
    }
}

impl EffectApplier for Slow {
    fn apply(&self, bearer: &mut Combatant, value: i32) {
        bearer.initiative = bearer.initiative.saturating_sub(value);
    }
}

impl EffectApplier for Stun {
    fn apply(&self, bearer: &mut Combatant, value: i32) {
        bearer.stunned_turns = bearer.stunned_turns.max(value.max(0) as u32);
    }
}

impl Combatant {
    pub fn apply_effect(&mut self, kind: EffectType, value: i32) -> Result<(), EffectError> {
        if !self.is_alive() {
            return Err(EffectError::Dead);
        }
        match kind {
            EffectType::Haste => Haste.apply(self, value),
            EffectType::Slow => Slow.apply(self, value),
            EffectType::Stun => Stun.apply(self, value),
        }
        Ok(())
    }
}

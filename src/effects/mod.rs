//! Effects. Each lands on its bearer, and leaves it, through its `EffectApplier`.

mod appliers;

use crate::combatant::Combatant;
use crate::event::{Effect, EffectError, EffectType, Ends};
use appliers::{Cleanse, Haste, Lasting, Shield, Slow, Stun};

pub trait EffectApplier {
    fn apply(&self, bearer: &mut Combatant, effect: Effect);

    /// Takes back what `apply` changed, apart from the list of effects.
    fn lift(&self, _bearer: &mut Combatant, _effect: &Effect) {}
}

fn applier(kind: EffectType) -> &'static dyn EffectApplier {
    use EffectType as Kind;
    match kind {
        Kind::Haste => &Haste,
        Kind::Slow => &Slow,
        Kind::Stun => &Stun,
        Kind::Shield => &Shield,
        Kind::Cleanse => &Cleanse,
        Kind::Guard
        | Kind::Poison
        | Kind::Regenerate
        | Kind::Modify
        | Kind::Advantage
        | Kind::Disadvantage
        | Kind::Resist
        | Kind::Immune
        | Kind::Vulnerable
        | Kind::Tag => &Lasting,
    }
}

impl Combatant {
    /// An unnamed effect. `value` is a stun's turns, and anything else's amount.
    pub fn apply_effect(&mut self, kind: EffectType, value: i32) -> Result<(), EffectError> {
        self.bear(Effect::plain(kind, value))
    }

    pub fn bear(&mut self, effect: Effect) -> Result<(), EffectError> {
        self.can_bear()?;
        if effect.ends != Ends::After(0) {
            applier(effect.kind).apply(self, Effect { fresh: !effect.is_for_good(), ..effect });
        }
        Ok(())
    }

    pub fn can_bear(&self) -> Result<(), EffectError> {
        match (self.is_standing(), self.is_alive()) {
            (true, _) => Ok(()),
            (false, true) => Err(EffectError::Down),
            (false, false) => Err(EffectError::Dead),
        }
    }

    pub fn end_effects(&mut self, mut ends: impl FnMut(&Effect) -> bool) {
        let mut effects = std::mem::take(&mut self.effects);
        effects.retain(|effect| {
            let ended = ends(effect);
            if ended {
                applier(effect.kind).lift(self, effect);
            }
            !ended
        });
        self.effects = effects;
    }
}

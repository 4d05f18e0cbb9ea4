use crate::effects::{
    ActiveEffects, Effect, EffectApplier, EffectPart, Intent, IntentHints, Key, Tick,
};

/// Health is lost at the start of each of the bearer's turns.
pub struct Poison;

impl EffectApplier for Poison {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Amount, Key::Type, Key::While]
    }

    fn required_keys(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Harm
    }

    fn tick(&self, part: &EffectPart) -> Option<Tick> {
        Some(Tick::Damage(part.amount, part.damage_type()))
    }

    fn stack(&self, new: Effect, borne: &mut ActiveEffects) {
        // A resistance rounds each dose down by itself.
        if new.part.damage_type().is_some() { borne.add(new) } else { borne.add_or_sum(new) }
    }
}

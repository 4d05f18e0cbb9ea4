use crate::effects::{Conditions, Effect, EffectApplier, Intent, Key, Part, Tick, Written};

/// Health is lost at the start of each of the bearer's turns.
pub struct Poison;

impl EffectApplier for Poison {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount, Key::Type, Key::While]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Harm
    }

    fn tick(&self, part: &Part) -> Option<Tick> {
        Some(Tick::Damage(part.amount, part.damage_type()))
    }

    fn join(&self, new: Effect, borne: &mut Conditions) {
        // A resistance rounds each dose down by itself.
        if new.part.damage_type().is_some() { borne.add(new) } else { borne.add_up(new) }
    }
}

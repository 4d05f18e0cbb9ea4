use crate::effects::{EffectApplier, Intent, Key, Part, Tick, Written};

/// Health is regained at the start of each of the bearer's turns.
pub struct Regenerate;

impl EffectApplier for Regenerate {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount, Key::While]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Help
    }

    fn tick(&self, part: &Part) -> Option<Tick> {
        Some(Tick::Healing(part.amount))
    }
}

use crate::effects::{AtOnce, EffectApplier, Intent, Key, Part, Written};

/// The target dies, whatever its health.
pub struct Kill;

impl EffectApplier for Kill {
    fn takes(&self) -> &'static [Key] {
        &[Key::While]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Harm
    }

    fn at_once(&self, _: &Part) -> Option<AtOnce> {
        Some(AtOnce::Kills)
    }
}

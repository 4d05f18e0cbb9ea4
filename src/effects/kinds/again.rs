use crate::effects::{AtOnce, EffectApplier, Intent, Key, Part, Written};

/// One more turn, straight after this one.
pub struct Again;

impl EffectApplier for Again {
    fn takes(&self) -> &'static [Key] {
        &[Key::While]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Help
    }

    fn at_once(&self, _: &Part) -> Option<AtOnce> {
        Some(AtOnce::GivesATurn)
    }
}

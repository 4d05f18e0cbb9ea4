use crate::effects::{EffectApplier, Intent, Key, Written};

/// Adds to a stat, to armor or to a roll.
pub struct Modify;

impl EffectApplier for Modify {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount, Key::Stat, Key::Dice]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Amount, Key::Stat]
    }

    fn intent(&self, written: Written) -> Intent {
        Intent::harm_if(written.is_negative)
    }

    fn is_bonus(&self) -> bool {
        true
    }
}

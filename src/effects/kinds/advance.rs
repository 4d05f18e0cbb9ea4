use crate::effects::{AtOnce, EffectApplier, Intent, Key, Part, Written};

/// On a timeline the target's next turn comes sooner, or later.
pub struct Advance;

impl EffectApplier for Advance {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount, Key::While]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, written: Written) -> Intent {
        Intent::harm_if(written.is_negative)
    }

    fn is_signed(&self) -> bool {
        true
    }

    fn at_once(&self, part: &Part) -> Option<AtOnce> {
        Some(AtOnce::Advances(part.amount))
    }
}

use crate::effects::{EffectApplier, EffectPart, InstantEffect, Intent, IntentHints, Key};

/// One more turn, straight after this one.
pub struct Again;

impl EffectApplier for Again {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::While]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Help
    }

    fn instant_effect(&self, _: &EffectPart) -> Option<InstantEffect> {
        Some(InstantEffect::ExtraTurn)
    }
}

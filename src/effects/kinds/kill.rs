use crate::effects::{EffectApplier, EffectPart, InstantEffect, Intent, IntentHints, Key};

/// The target dies, whatever its health.
pub struct Kill;

impl EffectApplier for Kill {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::While]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Harm
    }

    fn instant_effect(&self, _: &EffectPart) -> Option<InstantEffect> {
        Some(InstantEffect::Kill)
    }
}

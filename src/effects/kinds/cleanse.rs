use crate::effects::{
    AppliesTo, EffectApplier, EffectPart, InstantEffect, Intent, IntentHints, Key,
};

/// Ends the target's effects of some kinds or names.
pub struct Cleanse;

impl EffectApplier for Cleanse {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Ends, Key::While]
    }

    fn required_keys(&self) -> &'static [Key] {
        &[Key::Ends]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Help
    }

    fn instant_effect(&self, part: &EffectPart) -> Option<InstantEffect> {
        if let AppliesTo::Effects(filter) = part.applies_to {
            Some(InstantEffect::Cleanse(filter))
        } else {
            None
        }
    }
}

use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Key, Modifiers};

/// The bearer cannot target others; or, with `against`, they cannot target it.
pub struct Bar;

impl EffectApplier for Bar {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Against, Key::While]
    }

    fn intent(&self, hints: IntentHints) -> Intent {
        Intent::harm_if(!hints.against)
    }

    fn apply(&self, part: &EffectPart, bearer: &mut Modifiers) {
        bearer.roll_mode_mut(part).is_barred = true;
    }
}

use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Key, Modifiers};

/// The worse of two d20 to hit, or to save.
pub struct Disadvantage;

impl EffectApplier for Disadvantage {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Against, Key::Stat, Key::While]
    }

    fn intent(&self, hints: IntentHints) -> Intent {
        Intent::harm_if(!hints.against)
    }

    fn apply(&self, part: &EffectPart, bearer: &mut Modifiers) {
        bearer.roll_mode_mut(part).disadvantage = true;
    }
}

use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Key, Modifiers};

/// The better of two d20 to hit, or to save.
pub struct Advantage;

impl EffectApplier for Advantage {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Against, Key::Stat, Key::While]
    }

    fn intent(&self, hints: IntentHints) -> Intent {
        Intent::harm_if(hints.against)
    }

    fn apply(&self, part: &EffectPart, bearer: &mut Modifiers) {
        bearer.roll_mode_mut(part).advantage = true;
    }
}

use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Key, Modifiers};

/// The bearer fails some saves without a roll.
pub struct Fail;

impl EffectApplier for Fail {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Stat, Key::While]
    }

    fn required_keys(&self) -> &'static [Key] {
        &[Key::Stat]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Harm
    }

    fn apply(&self, _: &EffectPart, bearer: &mut Modifiers) {
        bearer.saves.is_barred = true;
    }
}

use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Modifiers};

/// The enemy's tactics leave the bearer for last, as one leaves a sleeper.
pub struct Spare;

impl EffectApplier for Spare {
    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Neither
    }

    fn apply(&self, _: &EffectPart, bearer: &mut Modifiers) {
        bearer.is_spared = true;
    }
}

use crate::effects::{EffectApplier, Intent, Modifiers, Part, Written};

/// The enemy's tactics leave the bearer for last, as one leaves a sleeper.
pub struct Spare;

impl EffectApplier for Spare {
    fn intent(&self, _: Written) -> Intent {
        Intent::Neither
    }

    fn apply(&self, _: &Part, bearer: &mut Modifiers) {
        bearer.is_spared = true;
    }
}

use crate::effects::{EffectApplier, Intent, Key, Modifiers, Part, Written};

/// The bearer fails some saves without a roll.
pub struct Fail;

impl EffectApplier for Fail {
    fn takes(&self) -> &'static [Key] {
        &[Key::Stat, Key::While]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Stat]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Harm
    }

    fn apply(&self, _: &Part, bearer: &mut Modifiers) {
        bearer.saves.is_barred = true;
    }
}

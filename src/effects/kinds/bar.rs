use crate::effects::{EffectApplier, Intent, Key, Modifiers, Part, Written};

/// The bearer cannot aim at others; or, with `against`, they cannot aim at it.
pub struct Bar;

impl EffectApplier for Bar {
    fn takes(&self) -> &'static [Key] {
        &[Key::Against, Key::While]
    }

    fn intent(&self, written: Written) -> Intent {
        Intent::harm_if(!written.against)
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        bearer.edge(part).is_barred = true;
    }
}

use crate::effects::{EffectApplier, Intent, Key, Modifiers, Part, Written};

/// The better of two d20 to hit, or to save.
pub struct Advantage;

impl EffectApplier for Advantage {
    fn takes(&self) -> &'static [Key] {
        &[Key::Against, Key::Stat, Key::While]
    }

    fn intent(&self, written: Written) -> Intent {
        Intent::harm_if(written.against)
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        bearer.edge(part).advantage = true;
    }
}

use crate::effects::{EffectApplier, Influence, Intent, Key, Part, Written};

/// The better of two d20 to hit.
pub struct Advantage;

impl EffectApplier for Advantage {
    fn takes(&self) -> &'static [Key] {
        &[Key::Against]
    }

    fn intent(&self, written: Written) -> Intent {
        Intent::harm_if(written.against)
    }

    fn apply(&self, part: &Part, bearer: &mut Influence) {
        bearer.edge(part).advantage = true;
    }
}

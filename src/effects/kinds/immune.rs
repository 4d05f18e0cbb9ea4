use crate::effects::{EffectApplier, Influence, Intent, Key, Part, Written};

/// Damage does nothing.
pub struct Immune;

impl EffectApplier for Immune {
    fn takes(&self) -> &'static [Key] {
        &[Key::Type]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Help
    }

    fn apply(&self, part: &Part, bearer: &mut Influence) {
        bearer.defenses.immune.add(part.damage_types());
    }
}

use crate::effects::{EffectApplier, Intent, Key, Modifiers, Part, Written};

/// Damage is doubled, or more by its percent.
pub struct Vulnerable;

impl EffectApplier for Vulnerable {
    fn takes(&self) -> &'static [Key] {
        &[Key::Type, Key::Percent, Key::While]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Harm
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        bearer.defenses.vulnerable.add(part.damage_types());
    }
}

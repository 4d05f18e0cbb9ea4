use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Key, Modifiers};

/// Damage is doubled, or more by its percent.
pub struct Vulnerable;

impl EffectApplier for Vulnerable {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Type, Key::Percent, Key::While]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Harm
    }

    fn apply(&self, part: &EffectPart, bearer: &mut Modifiers) {
        bearer.defenses.vulnerable.insert_all(part.damage_types());
    }
}

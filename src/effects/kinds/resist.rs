use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Key, Modifiers};

/// Damage is halved, or less by its percent.
pub struct Resist;

impl EffectApplier for Resist {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Type, Key::Percent, Key::While]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Help
    }

    fn apply(&self, part: &EffectPart, bearer: &mut Modifiers) {
        bearer.defenses.resist.insert_all(part.damage_types());
    }
}

use crate::effects::{EffectApplier, Intent, Key, Modifiers, Part, Written};

/// Damage is halved, or less by its percent.
pub struct Resist;

impl EffectApplier for Resist {
    fn takes(&self) -> &'static [Key] {
        &[Key::Type, Key::Percent, Key::While]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Help
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        bearer.defenses.resist.add(part.damage_types());
    }
}

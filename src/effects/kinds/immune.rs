use crate::effects::{AppliesTo, EffectApplier, Intent, Key, KindOrName, Modifiers, Part, Written};

/// Damage does nothing; or, with `to`, some effects do not land.
pub struct Immune;

impl EffectApplier for Immune {
    fn takes(&self) -> &'static [Key] {
        &[Key::Type, Key::To, Key::While]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Help
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        match part.applies_to {
            AppliesTo::Effects(_) => bearer.wards_off = true,
            _ => bearer.defenses.immune.add(part.damage_types()),
        }
    }

    fn wards_off(&self, part: &Part) -> Option<KindOrName> {
        if let AppliesTo::Effects(word) = part.applies_to { Some(word) } else { None }
    }
}

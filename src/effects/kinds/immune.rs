use crate::effects::{
    AppliesTo, EffectApplier, EffectFilter, EffectPart, Intent, IntentHints, Key, Modifiers,
};

/// Damage does nothing; or, with `to`, some effects cannot be applied.
pub struct Immune;

impl EffectApplier for Immune {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Type, Key::To, Key::While]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Help
    }

    fn apply(&self, part: &EffectPart, bearer: &mut Modifiers) {
        match part.applies_to {
            AppliesTo::Effects(_) => bearer.has_effect_immunity = true,
            _ => bearer.defenses.immune.insert_all(part.damage_types()),
        }
    }

    fn immunity(&self, part: &EffectPart) -> Option<EffectFilter> {
        if let AppliesTo::Effects(filter) = part.applies_to { Some(filter) } else { None }
    }
}

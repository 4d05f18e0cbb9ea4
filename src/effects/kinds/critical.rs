use crate::effects::{
    ActiveEffects, Effect, EffectApplier, EffectPart, Intent, IntentHints, Key, Modifiers,
};

/// A d20 attack that hits is critical from the natural roll `amount` up.
pub struct Critical;

impl EffectApplier for Critical {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Amount, Key::Against, Key::While]
    }

    fn required_keys(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, written: IntentHints) -> Intent {
        Intent::harm_if(written.against)
    }

    fn apply(&self, part: &EffectPart, bearer: &mut Modifiers) {
        let edge = bearer.roll_mode_mut(part);
        edge.critical_range = edge.critical_range.max(20 - part.amount.clamp(1, 20) as u8);
    }

    /// Of two that end alike, the one with the lower roll stays.
    fn stack(&self, new: Effect, borne: &mut ActiveEffects) {
        let with = |amount| Effect { part: EffectPart { amount, ..new.part }, ..new };
        let is_like = |old: &Effect| *old == with(old.part.amount);
        borne.merge(new, is_like, |old| with(old.part.amount.min(new.part.amount)));
    }
}

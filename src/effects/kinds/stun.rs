use crate::effects::{
    ActiveEffects, Effect, EffectApplier, EffectPart, Expiry, Intent, IntentHints, Key, Modifiers,
};

/// The bearer loses its turns.
pub struct Stun;

impl EffectApplier for Stun {
    fn required_keys(&self) -> &'static [Key] {
        &[Key::Turns]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Harm
    }

    fn apply(&self, _: &EffectPart, bearer: &mut Modifiers) {
        bearer.is_stunned = true;
    }

    /// Of two stuns the longer stays. Stuns that end in different ways run side by side.
    fn stack(&self, new: Effect, active: &mut ActiveEffects) {
        let ends_alike = |old: &Effect| {
            let both_count =
                matches!((old.expiry, new.expiry), (Expiry::After(_), Expiry::After(_)));
            old.part.kind == new.part.kind
                && old.flags == new.flags
                && (old.source == new.source || !new.flags.depends_on_source())
                && old.save_ends == new.save_ends
                && (both_count || old.expiry == new.expiry)
        };
        active.merge(new, ends_alike, |old| if old.expiry > new.expiry { old } else { new });
    }
}

use crate::effects::{
    Conditions, Effect, EffectApplier, Ends, Intent, Key, Modifiers, Part, Written,
};

/// The bearer loses its turns.
pub struct Stun;

impl EffectApplier for Stun {
    fn needs(&self) -> &'static [Key] {
        &[Key::Turns]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Harm
    }

    fn apply(&self, _: &Part, bearer: &mut Modifiers) {
        bearer.is_stunned = true;
    }

    /// Of two stuns the longer stays. Stuns that end in different ways run side by side.
    fn join(&self, new: Effect, borne: &mut Conditions) {
        let ends_alike = |old: &Effect| {
            let both_count = matches!((old.ends, new.ends), (Ends::After(_), Ends::After(_)));
            old.part.kind == new.part.kind
                && old.ties == new.ties
                && (old.source == new.source || !new.ties.heed_the_source())
                && old.save_ends == new.save_ends
                && (both_count || old.ends == new.ends)
        };
        borne.merge(new, ends_alike, |old| if old.ends > new.ends { old } else { new });
    }
}

use crate::effects::{Conditions, Effect, EffectApplier, Intent, Key, Modifiers, Part, Written};

/// Temporary health.
pub struct Shield;

impl EffectApplier for Shield {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Help
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        bearer.shield = bearer.shield.max(part.amount);
    }

    /// Of two shields the larger stays.
    fn join(&self, new: Effect, borne: &mut Conditions) {
        if new.part.amount >= borne.influence().shield.max(1) {
            borne.end(&mut |old| old.part.kind == new.part.kind);
            borne.add(new);
        }
    }
}

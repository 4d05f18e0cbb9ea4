use crate::effects::{Conditions, Effect, EffectApplier, Intent, Key, Modifiers, Part, Written};

/// A d20 attack that hits is critical from the natural roll `amount` up.
pub struct Critical;

impl EffectApplier for Critical {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount, Key::Against, Key::While]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, written: Written) -> Intent {
        Intent::harm_if(written.against)
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        let edge = bearer.edge(part);
        edge.more_critical = edge.more_critical.max(20 - part.amount.clamp(1, 20) as u8);
    }

    /// Of two that end alike, the one with the lower roll stays.
    fn join(&self, new: Effect, borne: &mut Conditions) {
        let with = |amount| Effect { part: Part { amount, ..new.part }, ..new };
        let is_like = |old: &Effect| *old == with(old.part.amount);
        borne.merge(new, is_like, |old| with(old.part.amount.min(new.part.amount)));
    }
}

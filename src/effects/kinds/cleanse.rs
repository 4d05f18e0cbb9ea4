use crate::effects::{
    AppliesTo, Conditions, Effect, EffectApplier, Intent, Key, KindOrName, Part, Written,
};

/// Ends the target's effects of some kinds or names.
pub struct Cleanse;

impl EffectApplier for Cleanse {
    fn takes(&self) -> &'static [Key] {
        &[Key::Ends]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Ends]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Help
    }

    fn ends(&self, part: &Part) -> Option<KindOrName> {
        if let AppliesTo::Effects(word) = part.applies_to { Some(word) } else { None }
    }

    /// It does not stay.
    fn join(&self, _: Effect, _: &mut Conditions) {}
}

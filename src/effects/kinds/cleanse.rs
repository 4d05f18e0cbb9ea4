use crate::effects::{AppliesTo, AtOnce, EffectApplier, Intent, Key, Part, Written};

/// Ends the target's effects of some kinds or names.
pub struct Cleanse;

impl EffectApplier for Cleanse {
    fn takes(&self) -> &'static [Key] {
        &[Key::Ends, Key::While]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Ends]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Help
    }

    fn at_once(&self, part: &Part) -> Option<AtOnce> {
        if let AppliesTo::Effects(word) = part.applies_to { Some(AtOnce::Ends(word)) } else { None }
    }
}

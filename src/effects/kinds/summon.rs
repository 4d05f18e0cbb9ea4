use crate::effects::{AppliesTo, AtOnce, EffectApplier, Intent, Key, Part, Written};

/// Some of an entry who are still to come join the battle.
pub struct Summon;

impl EffectApplier for Summon {
    fn takes(&self) -> &'static [Key] {
        &[Key::Who, Key::Amount, Key::While]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Who]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Stance
    }

    fn at_once(&self, part: &Part) -> Option<AtOnce> {
        let AppliesTo::ToSummon(entries) = part.applies_to else { return None };
        Some(AtOnce::Summons(entries))
    }
}

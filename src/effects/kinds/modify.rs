use crate::effects::{AppliesTo, EffectApplier, Intent, Key, Modifiers, Part, Written};

/// Adds to a stat, to armor, to the most health or to a roll.
pub struct Modify;

impl EffectApplier for Modify {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount, Key::Stat, Key::Dice, Key::Percent, Key::While]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Amount, Key::Stat]
    }

    fn intent(&self, written: Written) -> Intent {
        Intent::harm_if(written.is_negative)
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        let sum = match part.applies_to {
            AppliesTo::Armor => &mut bearer.armor,
            AppliesTo::MaxHealth => &mut bearer.max_health,
            _ => return,
        };
        *sum = sum.saturating_add(part.amount);
    }

    fn is_bonus(&self) -> bool {
        true
    }
}

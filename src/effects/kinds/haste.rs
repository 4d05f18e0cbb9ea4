use crate::effects::{EffectApplier, Intent, Key, Lifetime, Modifiers, Part, Written};

/// Initiative goes up.
pub struct Haste;

impl EffectApplier for Haste {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount, Key::Percent]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Help
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        bearer.add_initiative(part.amount);
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Forever
    }
}

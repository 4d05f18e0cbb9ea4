use crate::effects::{EffectApplier, Intent, Key, Lifetime, Modifiers, Part, Written};

/// Initiative goes down, even below 0.
pub struct Slow;

impl EffectApplier for Slow {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount, Key::Percent]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Harm
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        bearer.add_initiative(-part.amount);
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::Forever
    }
}

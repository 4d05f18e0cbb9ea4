use crate::effects::{EffectApplier, Intent, Lifetime, Modifiers, Part, Written};

/// Enemies must aim at the bearer, until its next turn begins.
pub struct Guard;

impl EffectApplier for Guard {
    fn intent(&self, _: Written) -> Intent {
        Intent::Stance
    }

    fn apply(&self, _: &Part, bearer: &mut Modifiers) {
        bearer.is_guarding = true;
    }

    fn is_one_to_a_team(&self) -> bool {
        true
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::UntilItsBearersTurn
    }
}

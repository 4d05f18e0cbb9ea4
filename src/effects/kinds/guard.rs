use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Lifetime, Modifiers};

/// Enemies must target the bearer, until its next turn begins.
pub struct Guard;

impl EffectApplier for Guard {
    fn intent(&self, _: IntentHints) -> Intent {
        Intent::OnSelf
    }

    fn apply(&self, _: &EffectPart, bearer: &mut Modifiers) {
        bearer.is_guarding = true;
    }

    fn is_unique_in_team(&self) -> bool {
        true
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::UntilTurnStart
    }
}

use crate::effects::{EffectApplier, Intent, Key, Lifetime, Modifiers, Part, Written};

const MOST: i32 = 100;

/// So many more main actions in each of the bearer's turns.
pub struct ExtraAction;

impl EffectApplier for ExtraAction {
    fn takes(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Stance
    }

    fn apply(&self, part: &Part, bearer: &mut Modifiers) {
        let all = part.amount.saturating_add(bearer.extra_actions.into());
        bearer.extra_actions = all.clamp(0, MOST) as u8;
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::UntilItsBearersTurnEnds
    }
}

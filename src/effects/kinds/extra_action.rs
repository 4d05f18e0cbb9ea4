use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Key, Lifetime, Modifiers};

const MOST: i32 = 100;

/// So many more main actions in each of the bearer's turns.
pub struct ExtraAction;

impl EffectApplier for ExtraAction {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::OnSelf
    }

    fn apply(&self, part: &EffectPart, bearer: &mut Modifiers) {
        let all = part.amount.saturating_add(bearer.extra_actions.into());
        bearer.extra_actions = all.clamp(0, MOST) as u8;
    }

    fn lifetime(&self) -> Lifetime {
        Lifetime::UntilTurnEnd
    }
}

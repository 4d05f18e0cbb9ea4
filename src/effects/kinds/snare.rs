use crate::effects::{EffectApplier, EffectPart, Intent, IntentHints, Key, Modifiers};
use crate::terms::Length;

/// The bearer walks `amount` less in each of its turns.
pub struct Snare;

impl EffectApplier for Snare {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::Amount, Key::While]
    }

    fn required_keys(&self) -> &'static [Key] {
        &[Key::Amount]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Harm
    }

    fn apply(&self, part: &EffectPart, bearer: &mut Modifiers) {
        bearer.snare = bearer.snare.saturating_add(Length::from_units(part.amount).thousandths());
    }
}

use crate::effects::{EffectApplier, Intent, IntentHints, Key};

/// Does nothing, but `has()` sees it.
pub struct Tag;

impl EffectApplier for Tag {
    fn allowed_keys(&self) -> &'static [Key] {
        &[Key::While]
    }

    fn required_keys(&self) -> &'static [Key] {
        &[Key::Name]
    }

    fn intent(&self, _: IntentHints) -> Intent {
        Intent::Neither
    }
}

use crate::effects::{EffectApplier, Intent, Key, Written};

/// Nothing, but `has()` sees it.
pub struct Tag;

impl EffectApplier for Tag {
    fn takes(&self) -> &'static [Key] {
        &[Key::While]
    }

    fn needs(&self) -> &'static [Key] {
        &[Key::Name]
    }

    fn intent(&self, _: Written) -> Intent {
        Intent::Neither
    }
}

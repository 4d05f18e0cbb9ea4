//! Localized messages, loaded from the Fluent files in locales/.

use fluent_bundle::{FluentArgs, FluentBundle, FluentResource};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Language {
    En,
    Ru,
}

impl Language {
    pub fn code(self) -> &'static str {
        match self {
            Self::En => "en",
            Self::Ru => "ru",
        }
    }

    fn source(self) -> &'static str {
        match self {
            Self::En => include_str!("locales/en.ftl"),
            Self::Ru => include_str!("locales/ru.ftl"),
        }
    }

    /// The language of the user's locale if it is supported, and otherwise English.
    pub fn from_locale() -> Self {
        let set = |key| std::env::var(key).ok().filter(|value| !value.is_empty());
        // The variables come first on every system, so that a script can fix the language.
        let locale = ["LC_ALL", "LC_MESSAGES", "LANG"].into_iter().find_map(set);
        let locale = locale.or_else(sys_locale::get_locale).unwrap_or_default();
        let code = locale.split(['_', '-', '.']).next().unwrap_or_default();
        clap::ValueEnum::from_str(code, true).unwrap_or(Self::En)
    }
}

pub struct Messages {
    pub language: Language,
    bundle: FluentBundle<FluentResource>,
}

impl Messages {
    pub fn new(language: Language) -> Self {
        let mut bundle = FluentBundle::new(language.code().parse().into_iter().collect());
        bundle.set_use_isolating(false);
        let resource = FluentResource::try_new(language.source().into());
        debug_assert!(resource.is_ok(), "{:?}", resource.as_ref().err().map(|error| &error.1));
        bundle.add_resource_overriding(resource.unwrap_or_else(|(readable, _)| readable));
        Self { language, bundle }
    }

    fn try_format(&self, id: &str, arguments: &FluentArgs) -> Option<String> {
        let pattern = self.bundle.get_message(id)?.value()?;
        let mut errors = Vec::new();
        let message = self.bundle.format_pattern(pattern, Some(arguments), &mut errors);
        debug_assert!(errors.is_empty(), "{id}: {errors:?}");
        Some(message.into_owned())
    }

    pub fn has(&self, id: &str) -> bool {
        self.bundle.has_message(id)
    }

    /// The built-in translation of a word that scenarios often use, or else the word itself.
    pub fn translate_common(&self, word: &str) -> String {
        self.try_format(&format!("word-{}", word.to_lowercase()), &FluentArgs::new())
            .unwrap_or_else(|| super::text::escape(word))
    }

    pub fn format(&self, id: &str, arguments: &FluentArgs) -> String {
        let message = self.try_format(id, arguments);
        debug_assert!(message.is_some(), "no message {id}");
        message.unwrap_or_else(|| id.into())
    }
}

/// A value that can be passed to a message.
pub trait Argument {
    fn add_to(self, arguments: &mut FluentArgs<'static>, key: &'static str);
}

macro_rules! arguments {
    ($($kind:ty),*) => {$(
        impl Argument for $kind {
            fn add_to(self, arguments: &mut FluentArgs<'static>, key: &'static str) {
                arguments.set(key, self);
            }
        }
    )*};
}
arguments!(u8, u16, u32, u64, usize, i32, i64, String);

impl<T: AsRef<str> + ?Sized> Argument for &T {
    fn add_to(self, arguments: &mut FluentArgs<'static>, key: &'static str) {
        arguments.set(key, self.as_ref().to_owned());
    }
}

/// Formats a message in the user's language: `tr!(messages, "turn", turn = 3)`.
macro_rules! tr {
    ($messages:expr, $id:expr $(, $key:ident = $value:expr)* $(,)?) => {{
        #[allow(unused_mut)]
        let mut arguments = fluent_bundle::FluentArgs::new();
        $($crate::ui::messages::Argument::add_to($value, &mut arguments, stringify!($key));)*
        $messages.format($id, &arguments)
    }};
}

pub(crate) use tr;

#[cfg(test)]
mod tests {
    use super::*;

    fn ids(language: Language) -> Vec<&'static str> {
        let entries =
            language.source().lines().filter(|line| line.starts_with(char::is_alphabetic));
        let ids = entries.filter_map(|line| line.split(' ').next());
        let mut ids: Vec<_> = ids.filter(|id| !id.starts_with("word-")).collect();
        ids.sort_unstable();
        ids
    }

    #[test]
    fn every_language_has_every_message_once() {
        let mut english = ids(Language::En);
        english.dedup();
        for language in <Language as clap::ValueEnum>::value_variants() {
            assert_eq!(ids(*language), english);
        }
    }

    #[test]
    fn russian_counts_turns() {
        let messages = Messages::new(Language::Ru);
        let turns = [1, 2, 5, 11, 21, 22].map(|n| tr!(messages, "turns", turns = n));
        assert_eq!(turns, ["1 ход", "2 хода", "5 ходов", "11 ходов", "21 ход", "22 хода"]);
    }
}

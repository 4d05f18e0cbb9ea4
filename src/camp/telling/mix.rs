//! Mixing elements, by the battle's own table.

use anyhow::Result;
use strum::VariantArray;

use super::Campfire;
use crate::terms::{Element, Reaction, word};
use crate::ui::messages::{Language, Messages, say};
use crate::ui::text::Tone;

/// By its name in any language.
fn element(name: &str) -> Option<Element> {
    let languages = <Language as clap::ValueEnum>::value_variants()
        .iter()
        .map(|language| Messages::new(*language));
    let spoken = |messages: Messages| {
        Element::VARIANTS
            .iter()
            .copied()
            .find(|it| messages.common_word(word(*it)) == name.trim().to_lowercase())
    };
    languages.into_iter().find_map(spoken)
}

impl Campfire<'_> {
    pub fn mix(&mut self, names: [&str; 2]) -> Result<()> {
        let (messages, elements) = (self.messages, names.map(element));
        let [one, other] =
            [0, 1].map(|at| messages.common_word(elements[at].map_or(names[at], |it| word(it))));
        let reaction =
            elements[0].zip(elements[1]).and_then(|(one, other)| Reaction::between(one, other));
        let result = reaction.map_or_else(
            || say!(messages, "mix-nothing"),
            |it| Tone::Strong.on(messages.common_word(&format!("{it:?}"))),
        );
        self.out.line(&format!("{one} + {other} = {result}"))?;
        if elements.contains(&None) {
            self.out.line(&say!(messages, "mix-elements"))
        } else {
            Ok(())
        }
    }

    pub fn mix_all(&mut self) -> Result<()> {
        Reaction::VARIANTS.iter().try_for_each(|reaction| self.mix(reaction.elements().map(word)))
    }
}

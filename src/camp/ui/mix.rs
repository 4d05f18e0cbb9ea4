//! Prints what two elements make, using the battle's reaction table.

use anyhow::Result;
use strum::VariantArray;

use super::Campfire;
use crate::terms::{Element, Reaction, word};
use crate::ui::messages::{Language, Messages, say};
use crate::ui::text::Tone;

/// Finds an element by its name in any language.
fn element(name: &str) -> Option<Element> {
    let name = name.trim().to_lowercase();
    <Language as clap::ValueEnum>::value_variants().iter().find_map(|language| {
        let messages = Messages::new(*language);
        Element::VARIANTS.iter().copied().find(|it| messages.common_word(word(*it)) == name)
    })
}

impl Campfire<'_> {
    pub fn mix(&mut self, names: [&str; 2]) -> Result<()> {
        let (messages, elements) = (self.messages, names.map(element));
        let [one, other] =
            [0, 1].map(|at| messages.common_word(elements[at].map_or(names[at], |it| word(it))));
        let reaction =
            elements[0].zip(elements[1]).and_then(|(one, other)| Reaction::between(one, other));
        let result = match reaction {
            Some(reaction) => Tone::Strong.on(messages.common_word(&format!("{reaction:?}"))),
            None => say!(messages, "mix-nothing"),
        };
        self.out.line(&format!("{one} + {other} = {result}"))?;
        self.out.lines(elements.contains(&None).then(|| say!(messages, "mix-elements")))
    }

    pub fn mix_all(&mut self) -> Result<()> {
        Reaction::VARIANTS.iter().try_for_each(|reaction| self.mix(reaction.elements().map(word)))
    }
}

//! Prints what two elements make, using the battle's reaction table.

use anyhow::Result;
use strum::VariantArray;

use super::CampUi;
use crate::terms::{Element, Reaction, word};
use crate::ui::messages::{Language, Messages, tr};
use crate::ui::text::Style;

/// Finds an element by its name in any language.
fn parse_element(name: &str) -> Option<Element> {
    let name = name.trim().to_lowercase();
    <Language as clap::ValueEnum>::value_variants().iter().find_map(|language| {
        let messages = Messages::new(*language);
        let matches_name = |element: &Element| messages.translate_common(word(*element)) == name;
        Element::VARIANTS.iter().copied().find(matches_name)
    })
}

impl CampUi<'_> {
    pub fn mix(&mut self, names: [&str; 2]) -> Result<()> {
        let (messages, elements) = (self.messages, names.map(parse_element));
        let [first, second] = [0, 1].map(|index| {
            messages.translate_common(elements[index].map_or(names[index], |element| word(element)))
        });
        let reaction = elements[0].zip(elements[1]).and_then(|(a, b)| Reaction::between(a, b));
        let result = match reaction {
            Some(reaction) => {
                Style::Bold.paint(messages.translate_common(&format!("{reaction:?}")))
            }
            None => tr!(messages, "mix-nothing"),
        };
        self.out.line(&format!("{first} + {second} = {result}"))?;
        self.out.lines(elements.contains(&None).then(|| tr!(messages, "mix-elements")))
    }

    pub fn mix_all(&mut self) -> Result<()> {
        Reaction::VARIANTS.iter().try_for_each(|reaction| self.mix(reaction.elements().map(word)))
    }
}

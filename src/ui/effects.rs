//! Effects in words.

use super::localizer::Localizer;
use super::messages::say;
use super::text::Tone;
use crate::dice::Percent;
use crate::effects::{
    AppliesTo, Effect, EffectApplier, EffectType, Ends, Entries, Key, KindOrName, Part,
};
use crate::scenario::without_number;
use crate::terms::{LabelId, word};

fn label(localizer: Localizer, name: LabelId) -> String {
    localizer.word(&localizer.fight.compiled.words.labels[name.index()])
}

/// Its own name, or else its kind's.
pub fn name(localizer: Localizer, kind: EffectType, name: Option<LabelId>) -> String {
    match name {
        Some(name) => label(localizer, name),
        None => say!(localizer, &format!("kind-{}", word(kind))),
    }
}

/// The same, where a kind has another name for an amount below 0.
pub fn name_for_amount(
    localizer: Localizer,
    kind: EffectType,
    own: Option<LabelId>,
    amount: i32,
) -> String {
    let reverse = format!("kind-{}-reversed", word(kind));
    match amount < 0 && own.is_none() && localizer.has(&reverse) {
        true => say!(localizer, &reverse),
        false => name(localizer, kind, own),
    }
}

fn applies_to(localizer: Localizer, applies_to: AppliesTo) -> String {
    match applies_to {
        AppliesTo::Everything => say!(localizer, "all-damage"),
        AppliesTo::Stat(stat) => localizer.stat(stat),
        AppliesTo::Armor => localizer.word("armor"),
        AppliesTo::MaxHealth => say!(localizer, "max-health"),
        AppliesTo::ToSummon(Entries { first, last }) => {
            let name = &localizer.fight.scenario.combatants[usize::from(first)].name;
            localizer.word(if first == last { name } else { without_number(name).0 })
        }
        AppliesTo::Summoned(id) => localizer.name(id),
        AppliesTo::Roll(roll) => localizer.word(word(roll)),
        AppliesTo::AttacksAgainst => say!(localizer, "attacks-against"),
        AppliesTo::Type(kind) => localizer.damage_type(kind),
        AppliesTo::Effects(KindOrName { kind: Some(kind), .. }) => name(localizer, kind, None),
        AppliesTo::Effects(KindOrName { name, .. }) => label(localizer, name),
    }
}

/// An amount, or a percentage with its sign.
pub fn figure(amount: i32, is_share: bool) -> String {
    if is_share { format!("{}%", Percent(amount)) } else { amount.to_string() }
}

/// "+15 initiative"; nothing where its name says it all. A kind may have a `does-` sentence for this.
pub fn doing(localizer: Localizer, effect: &Effect) -> Option<String> {
    let Part { kind, amount, dice, is_share, .. } = effect.part;
    let written = figure(amount, is_share);
    let (own, what) =
        (format!("does-{}", word(kind)), applies_to(localizer, effect.part.applies_to));
    if localizer.has(&own) {
        let dice = dice.map(|dice| dice.to_string());
        let number = (amount != 0 || dice.is_none())
            .then(|| format!("{}{written}", if amount < 0 { "" } else { "+" }));
        let bonus = dice.unwrap_or_default() + &number.unwrap_or_default();
        let against =
            if effect.part.applies_to == AppliesTo::AttacksAgainst { "yes" } else { "no" };
        let said = say!(
            localizer,
            &own,
            amount = amount.to_string(),
            bonus = bonus,
            what = what,
            against = against
        );
        return Some(said).filter(|said| !said.is_empty());
    }
    let what = if is_share { format!("{what} {written}") } else { what };
    let names_something = effect.part.applies_to != AppliesTo::Everything
        || kind.applier().takes().contains(&Key::Type);
    let kind = name(localizer, kind, None).to_lowercase();
    match (effect.name.is_some(), names_something) {
        (true, true) => Some(format!("{kind}: {what}")),
        (true, false) => Some(kind),
        (false, true) => Some(what),
        (false, false) => None,
    }
}

/// For how many turns it stuns, if it does; that gets a sentence of its own.
pub fn turns_stunned(effect: &Effect) -> Option<u32> {
    match effect.ends {
        Ends::After(turns) if effect.part.influence().is_stunned && !effect.ties.is_condition => {
            Some(turns)
        }
        _ => None,
    }
}

fn lasting(localizer: Localizer, effect: &Effect) -> Option<String> {
    match effect.ends {
        Ends::Never => None,
        Ends::After(turns) => Some(say!(localizer, "turns", turns = turns)),
        Ends::TurnStart(id) => Some(say!(localizer, "until-start", who = localizer.who(id))),
        Ends::TurnEnd(id) => Some(say!(localizer, "until-end", who = localizer.who(id))),
    }
}

/// " (+15 initiative, 2 turns)", or nothing.
pub fn details(localizer: Localizer, effect: &Effect) -> String {
    let save = effect
        .save_ends
        .map(|save| say!(localizer, "save-ends", stat = localizer.stat(save.stat), dc = save.dc));
    let breaks = effect
        .ties
        .breaks_on
        .list()
        .into_iter()
        .map(|it| say!(localizer, &format!("breaks-{}", word(it))));
    let held = effect.ties.is_held.then(|| say!(localizer, "concentration"));
    // A condition is shown as one, by its name.
    let parts = [
        doing(localizer, effect).filter(|_| !effect.ties.is_condition),
        lasting(localizer, effect),
    ]
    .into_iter()
    .flatten()
    .filter(|_| turns_stunned(effect).is_none());
    let parts: Vec<_> = parts.chain(save).chain(breaks).chain(held).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

/// A few letters for a table: "Stun 2", "Shield +7". A lasting haste shows in initiative already.
pub fn mark(localizer: Localizer, effect: &Effect) -> Option<String> {
    if effect.outlasts_a_fall() && effect.name.is_none() || effect.ties.is_trait {
        return None;
    }
    let (kind, influence) = (effect.part.kind, effect.part.influence());
    let mut mark = match name(localizer, kind, effect.name) {
        _ if kind.applier().is_bonus() && effect.name.is_none() => doing(localizer, effect)?,
        name if influence.shield > 0 && !effect.ties.is_condition => {
            format!("{name} +{}", influence.shield)
        }
        name => name,
    };
    match effect.ends {
        Ends::Never => {}
        Ends::After(turns) => mark += &format!(" {turns}"),
        Ends::TurnStart(id) | Ends::TurnEnd(id) => mark += &format!(" →{}", localizer.name(id)),
    }
    Some(if influence.is_stunned && !effect.ties.is_condition {
        Tone::Warning.on(mark)
    } else {
        mark
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ui::messages::{Language, Messages};

    #[test]
    fn every_kind_has_a_name() {
        let (messages, fight) = (Messages::new(Language::En), crate::testing::roster("", &["A x"]));
        for kind in <EffectType as strum::VariantArray>::VARIANTS {
            assert!(
                !name(Localizer { messages: &messages, fight: &fight }, *kind, None)
                    .starts_with("kind-")
            );
        }
    }
}

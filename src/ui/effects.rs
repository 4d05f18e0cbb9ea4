//! Effects in words.

use super::messages::say;
use super::text::Tone;
use super::voice::Voice;
use crate::dice::Percent;
use crate::effects::{
    AppliesTo, Effect, EffectApplier, EffectType, Ends, Entries, Key, KindOrName, Part,
};
use crate::scenario::without_number;
use crate::terms::{LabelId, word};

fn label(voice: Voice, name: LabelId) -> String {
    voice.word(&voice.fight.tables.words.labels[name.index()])
}

/// Its own name, or else its kind's.
pub fn name(voice: Voice, kind: EffectType, name: Option<LabelId>) -> String {
    match name {
        Some(name) => label(voice, name),
        None => say!(voice, &format!("kind-{}", word(kind))),
    }
}

/// The same, where a kind has another name for an amount below 0.
pub fn name_for_amount(
    voice: Voice,
    kind: EffectType,
    own: Option<LabelId>,
    amount: i32,
) -> String {
    let reverse = format!("kind-{}-reversed", word(kind));
    match amount < 0 && own.is_none() && voice.has(&reverse) {
        true => say!(voice, &reverse),
        false => name(voice, kind, own),
    }
}

fn applies_to(voice: Voice, applies_to: AppliesTo) -> String {
    match applies_to {
        AppliesTo::Everything => say!(voice, "all-damage"),
        AppliesTo::Stat(stat) => voice.stat(stat),
        AppliesTo::Armor => voice.word("armor"),
        AppliesTo::MaxHealth => say!(voice, "max-health"),
        AppliesTo::ToSummon(Entries { first, last }) => {
            let name = &voice.fight.scenario.combatants[usize::from(first)].name;
            voice.word(if first == last { name } else { without_number(name).0 })
        }
        AppliesTo::Summoned(id) => voice.name(id),
        AppliesTo::Roll(roll) => voice.word(word(roll)),
        AppliesTo::AttacksAgainst => say!(voice, "attacks-against"),
        AppliesTo::Type(kind) => voice.damage_type(kind),
        AppliesTo::Effects(KindOrName { kind: Some(kind), .. }) => name(voice, kind, None),
        AppliesTo::Effects(KindOrName { name, .. }) => label(voice, name),
    }
}

/// An amount, or a percentage with its sign.
pub fn figure(amount: i32, is_share: bool) -> String {
    if is_share { format!("{}%", Percent(amount)) } else { amount.to_string() }
}

/// "+15 initiative"; nothing where its name says it all. A kind may have a `does-` sentence for this.
pub fn doing(voice: Voice, effect: &Effect) -> Option<String> {
    let Part { kind, amount, dice, is_share, .. } = effect.part;
    let written = figure(amount, is_share);
    let (own, what) = (format!("does-{}", word(kind)), applies_to(voice, effect.part.applies_to));
    if voice.has(&own) {
        let dice = dice.map(|dice| dice.to_string());
        let number = (amount != 0 || dice.is_none())
            .then(|| format!("{}{written}", if amount < 0 { "" } else { "+" }));
        let bonus = dice.unwrap_or_default() + &number.unwrap_or_default();
        let against =
            if effect.part.applies_to == AppliesTo::AttacksAgainst { "yes" } else { "no" };
        let said = say!(
            voice,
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
    let kind = name(voice, kind, None).to_lowercase();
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

fn lasting(voice: Voice, effect: &Effect) -> Option<String> {
    match effect.ends {
        Ends::Never => None,
        Ends::After(turns) => Some(say!(voice, "turns", turns = turns)),
        Ends::TurnStart(id) => Some(say!(voice, "until-start", who = voice.who(id))),
        Ends::TurnEnd(id) => Some(say!(voice, "until-end", who = voice.who(id))),
    }
}

/// " (+15 initiative, 2 turns)", or nothing.
pub fn details(voice: Voice, effect: &Effect) -> String {
    let save = effect
        .save_ends
        .map(|save| say!(voice, "save-ends", stat = voice.stat(save.stat), dc = save.dc));
    let breaks = effect
        .ties
        .breaks_on
        .list()
        .into_iter()
        .map(|it| say!(voice, &format!("breaks-{}", word(it))));
    let held = effect.ties.is_held.then(|| say!(voice, "concentration"));
    // A condition is shown as one, by its name.
    let parts =
        [doing(voice, effect).filter(|_| !effect.ties.is_condition), lasting(voice, effect)]
            .into_iter()
            .flatten()
            .filter(|_| turns_stunned(effect).is_none());
    let parts: Vec<_> = parts.chain(save).chain(breaks).chain(held).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

/// A few letters for a table: "Stun 2", "Shield +7". A lasting haste shows in initiative already.
pub fn mark(voice: Voice, effect: &Effect) -> Option<String> {
    if effect.outlasts_a_fall() && effect.name.is_none() || effect.ties.is_trait {
        return None;
    }
    let (kind, influence) = (effect.part.kind, effect.part.influence());
    let mut mark = match name(voice, kind, effect.name) {
        _ if kind.applier().is_bonus() && effect.name.is_none() => doing(voice, effect)?,
        name if influence.shield > 0 && !effect.ties.is_condition => {
            format!("{name} +{}", influence.shield)
        }
        name => name,
    };
    match effect.ends {
        Ends::Never => {}
        Ends::After(turns) => mark += &format!(" {turns}"),
        Ends::TurnStart(id) | Ends::TurnEnd(id) => mark += &format!(" →{}", voice.name(id)),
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
                !name(Voice { messages: &messages, fight: &fight }, *kind, None)
                    .starts_with("kind-")
            );
        }
    }
}

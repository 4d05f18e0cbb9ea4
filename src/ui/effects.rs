//! Effects in words.

use super::messages::say;
use super::text::Tone;
use super::voice::Voice;
use crate::event::{Effect, EffectType, Ends, LabelId, Subject, word};

/// Its own name, or else its kind's.
pub fn name(voice: Voice, kind: EffectType, name: Option<LabelId>) -> String {
    match name {
        Some(name) => voice.word(&voice.fight.tables.words.labels[name.index()]),
        None => say!(voice, &format!("kind-{}", word(kind))),
    }
}

fn subject(voice: Voice, subject: Subject) -> String {
    match subject {
        Subject::Whole => say!(voice, "all-damage"),
        Subject::Stat(stat) => voice.stat(stat),
        Subject::Armor => voice.word("armor"),
        Subject::Roll(roll) => voice.word(word(roll)),
        Subject::AttacksAgainst => say!(voice, "attacks-against"),
        Subject::Type(kind) => voice.damage_type(kind),
        Subject::Effects(mark) => match mark.kind {
            Some(kind) => name(voice, kind, None),
            None => name(voice, EffectType::Tag, Some(mark.name)),
        },
    }
}

/// "+15 initiative"; nothing where its name says it all.
fn doing(voice: Voice, effect: &Effect) -> Option<String> {
    let (amount, kind) = (effect.amount, name(voice, effect.kind, None).to_lowercase());
    let subject = subject(voice, effect.subject);
    Some(match effect.kind {
        EffectType::Haste => say!(voice, "initiative-change", change = format!("+{amount}")),
        EffectType::Slow => say!(voice, "initiative-change", change = format!("-{amount}")),
        EffectType::Poison => say!(voice, "each-turn", change = format!("-{amount}")),
        EffectType::Regenerate => say!(voice, "each-turn", change = format!("+{amount}")),
        EffectType::Shield => say!(voice, "temporary-health", amount = amount),
        EffectType::Modify => match (effect.dice, amount) {
            (Some(dice), 0) => format!("{subject} {dice}"),
            (Some(dice), _) => format!("{subject} {dice}{amount:+}"),
            (None, _) => format!("{subject} {amount:+}"),
        },
        EffectType::Cleanse => subject,
        EffectType::Tag => return None,
        EffectType::Stun | EffectType::Guard | EffectType::Advantage | EffectType::Disadvantage
            if effect.subject == Subject::Whole =>
        {
            return effect.name.map(|_| kind);
        }
        _ if effect.name.is_some() => format!("{kind}: {subject}"),
        _ => subject,
    })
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
    // A stun's turns get a sentence of their own.
    let counted_stun = effect.kind == EffectType::Stun && matches!(effect.ends, Ends::After(_));
    let save = effect
        .save_ends
        .map(|save| say!(voice, "save-ends", stat = voice.stat(save.stat), dc = save.dc));
    let parts = [doing(voice, effect), lasting(voice, effect)]
        .into_iter()
        .flatten()
        .filter(|_| !counted_stun);
    let parts: Vec<_> = parts.chain(save).collect();
    if parts.is_empty() { String::new() } else { format!(" ({})", parts.join(", ")) }
}

/// A few letters for a table: "Stun 2", "Shield +7". A lasting haste shows in initiative already.
pub fn mark(voice: Voice, effect: &Effect) -> Option<String> {
    if effect.outlasts_a_fall() && effect.name.is_none() {
        return None;
    }
    let mut mark = match (effect.kind, effect.name) {
        (EffectType::Modify, None) => doing(voice, effect)?,
        (EffectType::Shield, _) => {
            format!("{} +{}", name(voice, effect.kind, effect.name), effect.amount)
        }
        _ => name(voice, effect.kind, effect.name),
    };
    match effect.ends {
        Ends::Never => {}
        Ends::After(turns) => mark += &format!(" {turns}"),
        Ends::TurnStart(id) | Ends::TurnEnd(id) => mark += &format!(" →{}", voice.name(id)),
    }
    Some(if effect.kind == EffectType::Stun { Tone::Warning.on(mark) } else { mark })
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

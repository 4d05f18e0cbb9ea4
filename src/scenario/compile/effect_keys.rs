//! Checks that an effect has the keys that its kind takes, and no others.

use super::context::first_set;
use super::formulas::exceeds_100_percent;
use crate::battle::compiled::Formula;
use crate::effects::{EffectApplier, EffectType, Key};
use crate::scenario::error::{ErrorKind, FieldPath, Result};
use crate::scenario::model::Effect;
use crate::terms::word;

/// The first key that is set, among those that control how an effect is applied and when it ends.
pub fn first_application_key(effect: &Effect) -> Option<&'static str> {
    first_set(&[
        ("turns", effect.turns.is_some()),
        ("until", effect.until.is_some()),
        ("save_ends", effect.save_ends.is_some()),
        ("breaks_on", !effect.breaks_on.is_empty()),
        ("chance", effect.chance.as_ref().is_some_and(|chance| chance.0 != "100")),
        ("on", effect.on.is_some()),
    ])
}

pub fn check_amount(kind: EffectType, amount: &Formula, field: &FieldPath) -> Result<()> {
    match (kind, amount.clone().with_constant_rounded_down()) {
        (_, Formula::Number(..0)) if !kind.is_signed() => {
            field.must_be("0 or more; the kind says which way it goes")
        }
        (EffectType::Resist, _) if exceeds_100_percent(amount) => {
            field.must_be("a percentage, from 0 to 100")
        }
        (EffectType::Critical, Formula::Number(..1 | 21..)) => {
            field.must_be("the least that the d20 must show, from 1 to 20")
        }
        _ => Ok(()),
    }
}

/// One of the keys that only some kinds of effect take.
pub struct EffectKey {
    pub key: Key,
    pub name: &'static str,
    pub is_set: bool,
    example: &'static str,
}

fn has_an_end(effect: &Effect) -> bool {
    effect.turns.is_some()
        || effect.until.is_some()
        || effect.save_ends.is_some()
        || !effect.breaks_on.is_empty()
}

pub fn effect_keys(effect: &Effect) -> [EffectKey; 15] {
    [
        (Key::Amount, "amount", effect.amount.is_some(), "amount = 5"),
        (Key::Percent, "percent", effect.percent.is_some(), "percent = 50"),
        (Key::Stat, "stat", !effect.stat.is_empty(), "stat = \"armor\", or stat = \"dex_save\""),
        (Key::Dice, "dice", effect.dice.is_some(), "dice = \"d4\""),
        (Key::Type, "type", !effect.damage_type.is_empty(), "type = \"fire\""),
        (Key::Against, "against", effect.against.is_some(), "against = true"),
        (Key::Ends, "ends", !effect.ends.is_empty(), "ends = [\"poison\"]"),
        (Key::To, "to", !effect.to.is_empty(), "to = \"stun\""),
        (Key::Who, "who", effect.who.is_some(), "who = \"Wolf\""),
        (Key::Among, "among", effect.among.is_some(), "among = \"allies\""),
        (Key::Limit, "limit", effect.limit.is_some(), "limit = 2"),
        (Key::Lethal, "lethal", effect.lethal.is_some(), "lethal = false"),
        (Key::While, "while", effect.only_while.is_some(), "while = \"allies > 1\""),
        (Key::Turns, "turns", has_an_end(effect), "turns = 2"),
        (Key::Name, "name", effect.name.is_some(), "name = \"Marked\""),
    ]
    .map(|(key, name, is_set, example)| EffectKey { key, name, is_set, example })
}

/// Rejects keys that this kind does not take, and missing ones that the context does not imply.
pub fn check_keys(
    kind: EffectType,
    effect: &Effect,
    field: &FieldPath,
    is_implied: impl Fn(Key) -> bool,
) -> Result<()> {
    let keys = effect_keys(effect);
    let takes = |key| matches!(key, Key::Turns | Key::Name) || kind.allowed_keys().contains(&key);
    if let Some(unused) = keys.iter().find(|key| key.is_set && !takes(key.key)) {
        return field.key(unused.name).fail(ErrorKind::UnusedKey(word(kind)));
    }
    if effect.amount.is_some() && effect.percent.is_some() {
        return field.key("percent").invalid("give either amount or percent, not both");
    }
    // Dice or a percentage will do for an amount.
    let has_an_amount = effect.dice.is_some() || effect.percent.is_some();
    let needs = |key| {
        kind.required_keys().contains(&key)
            && !is_implied(key)
            && (key != Key::Amount || !has_an_amount)
    };
    match keys.iter().find(|key| !key.is_set && needs(key.key)) {
        Some(missing) => field.key(missing.name).fail(ErrorKind::Missing(missing.example)),
        None => Ok(()),
    }
}

/// Rejects keys that are each allowed, but make no sense together.
pub fn check_combinations(kind: EffectType, effect: &Effect, field: &FieldPath) -> Result<()> {
    if effect.limit.is_some() && (effect.name.is_none() || effect.dice.is_some()) {
        return field.key("limit").invalid(
            "it is for an effect with a name and no dice, outside a condition; give it a name, like name = \"Attack stage\"",
        );
    }
    if kind.is_multiplier() && !effect.stat.is_empty() && !effect.damage_type.is_empty() {
        return field.key("type").invalid(
            "type is for damage that the affected combatant takes; for damage that it deals, write while = 'event.is(\"fire\")'",
        );
    }
    if kind == EffectType::Transform && effect.name.is_some() {
        return field.key("name").invalid("it has the name of its form; leave this out");
    }
    if kind == EffectType::Leave && has_an_end(effect) {
        return field.invalid(
            "whoever leaves does not come back; for a time away use a condition with the parts { kind = \"stun\" } and { kind = \"bar\", against = true }",
        );
    }
    Ok(())
}

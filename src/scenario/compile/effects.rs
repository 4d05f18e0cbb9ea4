//! Compiles effects.

use super::formulas::Reads;
use super::{Compiled, Compiler, each, given};
use crate::battle::tables::{EffectRule, Formula};
use crate::dice::BonusDice;
use crate::effects::{AppliesTo, Key};
use crate::scenario::model::{Effect, On};
use crate::scenario::problem::{Fault, Field};
use crate::scenario::shapes::Several;
use crate::terms::word;

const MOST_EFFECTS: usize = 100;

impl Compiler<'_> {
    /// Those for the target, and those for the actor. `owner` is what has the `effect` key.
    pub(super) fn effects(
        &mut self,
        effects: &Several<Effect>,
        owner: &Field,
    ) -> Compiled<[Vec<EffectRule>; 2]> {
        if effects.len() > MOST_EFFECTS {
            return owner.key("effect").fails(Fault::Limit("100 effects in a list"));
        }
        let mut lists = [Vec::<EffectRule>::new(), Vec::new()];
        for (effect, field) in each(effects, owner.key("effect")) {
            let list = &mut lists[usize::from(effect.on == Some(On::Itself))];
            let rule = self.effect(effect, &field)?;
            let joins = rule.name.is_some() && list.iter().any(|earlier| earlier.name == rule.name);
            list.push(EffectRule { joins, ..rule });
        }
        Ok(lists)
    }

    fn effect(&mut self, effect: &Effect, field: &Field) -> Compiled<EffectRule> {
        let kind = effect.kind;
        check_keys(effect, field)?;
        let amount = self.optional(&effect.amount, &field.key("amount"), Reads::Target)?;
        if !kind.applier().is_bonus() && matches!(amount, Some(Formula::Number(..0))) {
            return field
                .key("amount")
                .fails(Fault::Range("0 or more; the kind says which way it goes"));
        }
        let turns = self.optional(&effect.turns, &field.key("turns"), Reads::Target)?;
        if matches!(turns, Some(Formula::Number(..1))) {
            return field.key("turns").fails(Fault::Range("at least 1"));
        }
        let save_ends = effect.save_ends.as_ref().map(|save| {
            let field = field.key("save_ends");
            let stat = self.vocabulary.any_stat(&save.stat, &field.key("stat"))?;
            Ok((stat, self.number(&save.dc, &field.key("dc"), Reads::Target)?))
        });
        let save_ends = save_ends.transpose()?;
        let applies_to = self.applies_to(effect, field)?;
        let dice = effect.dice.as_ref().map(|dice| {
            dice.parse::<BonusDice>()
                .ok()
                .filter(|_| applies_to.iter().all(|it| matches!(it, AppliesTo::Roll(_))))
                .ok_or_else(|| {
                    field.key("dice").has(Fault::Range(
                        "plain dice like \"d4\" or \"-d4\", for to_hit, saves or damage",
                    ))
                })
        });
        let dice = dice.transpose()?;
        let percent = self.percent(&effect.chance, &field.key("chance"))?;
        Ok(EffectRule {
            name: effect
                .name
                .as_ref()
                .map(|name| self.vocabulary.label(name, &field.key("name")))
                .transpose()?,
            joins: false,
            amount: amount.unwrap_or(Formula::Number(0)),
            until: effect.until,
            percent: given(&percent, &field.key("chance"), "chance = 50")?.clone(),
            kind,
            applies_to,
            dice,
            turns,
            save_ends,
        })
    }

    fn applies_to(&mut self, effect: &Effect, field: &Field) -> Compiled<Vec<AppliesTo>> {
        let mut applies_to = Vec::new();
        for (stat, field) in each(&effect.stat, field.key("stat")) {
            applies_to.push(match stat.trim().to_lowercase().as_str() {
                "armor" => AppliesTo::Armor,
                "initiative" => {
                    return field.fails(Fault::Misplaced(
                        "use the kind haste or slow to change initiative",
                    ));
                }
                name if self.vocabulary.listed_stat(name).is_none()
                    && let Ok(roll) = name.parse() =>
                {
                    AppliesTo::Roll(roll)
                }
                name => AppliesTo::Stat(self.stat(
                    name,
                    &field,
                    &["armor", "to_hit", "saves", "damage"],
                )?),
            });
        }
        for (name, field) in each(&effect.damage_type, field.key("type")) {
            applies_to.push(AppliesTo::Type(self.vocabulary.damage_type(name, &field)?));
        }
        for (word, field) in each(&effect.ends, field.key("ends")) {
            applies_to.push(AppliesTo::Effects(self.vocabulary.kind_or_name(word, &field)?));
        }
        if applies_to.len() > MOST_EFFECTS {
            return field.fails(Fault::Limit("100 stats, types or names in an effect"));
        }
        if applies_to.is_empty() {
            applies_to.push(if effect.against == Some(true) {
                AppliesTo::AttacksAgainst
            } else {
                AppliesTo::Everything
            });
        }
        Ok(applies_to)
    }
}

fn check_keys(effect: &Effect, field: &Field) -> Compiled<()> {
    let has_an_end = effect.turns.is_some() || effect.until.is_some() || effect.save_ends.is_some();
    // Each key, as it is spelled, whether it is written, and an example.
    let keys = [
        (Key::Amount, "amount", effect.amount.is_some(), "amount = 5"),
        (Key::Stat, "stat", !effect.stat.is_empty(), "stat = \"armor\""),
        (Key::Dice, "dice", effect.dice.is_some(), "dice = \"d4\""),
        (Key::Type, "type", !effect.damage_type.is_empty(), "type = \"fire\""),
        (Key::Against, "against", effect.against.is_some(), "against = true"),
        (Key::Ends, "ends", !effect.ends.is_empty(), "ends = [\"poison\"]"),
        (Key::Turns, "turns", has_an_end, "turns = 2"),
        (Key::Name, "name", effect.name.is_some(), "name = \"Marked\""),
    ];
    let applier = effect.kind.applier();
    let takes = |key| matches!(key, Key::Turns | Key::Name) || applier.takes().contains(&key);
    if let Some((_, spelled, ..)) =
        keys.iter().find(|(key, _, written, _)| *written && !takes(*key))
    {
        return field.key(spelled).fails(Fault::Unused(word(effect.kind)));
    }
    if effect.turns.is_some() && effect.until.is_some() {
        return field.key("until").fails(Fault::Misplaced("give either turns or until, not both"));
    }
    // Dice will do for an amount.
    let needs =
        |key| applier.needs().contains(&key) && (key != Key::Amount || effect.dice.is_none());
    match keys.iter().find(|(key, _, written, _)| !*written && needs(*key)) {
        Some((_, spelled, _, example)) => field.key(spelled).fails(Fault::Missing(example)),
        None => Ok(()),
    }
}

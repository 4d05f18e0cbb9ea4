//! Compiles effects.

use super::formulas::Reads;
use super::{Compiled, Compiler, each, given};
use crate::battle::tables::{EffectRule, Formula};
use crate::dice::BonusDice;
use crate::event::{EffectType, Subject, word};
use crate::scenario::model::{Effect, On};
use crate::scenario::problem::{Fault, Field};
use crate::scenario::shapes::Several;

const MOST_EFFECTS: usize = 100;

/// The keys that a kind takes, beside `name`, `chance`, `on` and those that say when it ends.
fn keys_of(kind: EffectType) -> &'static [&'static str] {
    use EffectType::*;
    match kind {
        Haste | Slow | Regenerate | Shield => &["amount"],
        Poison => &["amount", "type"],
        Modify => &["amount", "stat", "dice"],
        Advantage | Disadvantage => &["against"],
        Resist | Immune | Vulnerable => &["type"],
        Cleanse => &["ends"],
        Stun | Guard | Tag => &[],
    }
}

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
        if kind != EffectType::Modify && matches!(amount, Some(Formula::Number(..0))) {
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
        let subjects = self.subjects(effect, field)?;
        let dice = effect.dice.as_ref().map(|dice| {
            dice.parse::<BonusDice>()
                .ok()
                .filter(|_| subjects.iter().all(|it| matches!(it, Subject::Roll(_))))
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
            subjects,
            dice,
            turns,
            save_ends,
        })
    }

    fn subjects(&mut self, effect: &Effect, field: &Field) -> Compiled<Vec<Subject>> {
        let mut subjects = Vec::new();
        for (stat, field) in each(&effect.stat, field.key("stat")) {
            subjects.push(match stat.trim().to_lowercase().as_str() {
                "armor" => Subject::Armor,
                "initiative" => {
                    return field.fails(Fault::Misplaced(
                        "use the kind haste or slow to change initiative",
                    ));
                }
                name if self.vocabulary.listed_stat(name).is_none()
                    && let Ok(roll) = name.parse() =>
                {
                    Subject::Roll(roll)
                }
                name => Subject::Stat(self.stat(
                    name,
                    &field,
                    &["armor", "to_hit", "saves", "damage"],
                )?),
            });
        }
        for (name, field) in each(&effect.damage_type, field.key("type")) {
            subjects.push(Subject::Type(self.vocabulary.damage_type(name, &field)?));
        }
        for (word, field) in each(&effect.ends, field.key("ends")) {
            subjects.push(Subject::Effects(self.vocabulary.mark(word, &field)?));
        }
        if subjects.len() > MOST_EFFECTS {
            return field.fails(Fault::Limit("100 stats, types or names in an effect"));
        }
        if subjects.is_empty() {
            subjects.push(if effect.against == Some(true) {
                Subject::AttacksAgainst
            } else {
                Subject::Whole
            });
        }
        Ok(subjects)
    }
}

fn check_keys(effect: &Effect, field: &Field) -> Compiled<()> {
    let (kind, takes) = (effect.kind, keys_of(effect.kind));
    let written = [
        ("amount", effect.amount.is_some()),
        ("stat", !effect.stat.is_empty()),
        ("dice", effect.dice.is_some()),
        ("type", !effect.damage_type.is_empty()),
        ("against", effect.against.is_some()),
        ("ends", !effect.ends.is_empty()),
    ];
    if let Some((key, _)) = written.iter().find(|(key, written)| *written && !takes.contains(key)) {
        return field.key(key).fails(Fault::Unused(word(kind)));
    }
    let endless = effect.turns.is_none() && effect.until.is_none() && effect.save_ends.is_none();
    let (key, example) = match kind {
        _ if effect.turns.is_some() && effect.until.is_some() => {
            return field
                .key("until")
                .fails(Fault::Misplaced("give either turns or until, not both"));
        }
        _ if takes.contains(&"amount") && effect.amount.is_none() && effect.dice.is_none() => {
            ("amount", "amount = 5")
        }
        EffectType::Modify if effect.stat.is_empty() => ("stat", "stat = \"armor\""),
        EffectType::Cleanse if effect.ends.is_empty() => ("ends", "ends = [\"poison\"]"),
        EffectType::Stun if endless => ("turns", "turns = 2"),
        EffectType::Tag if effect.name.is_none() => ("name", "name = \"Marked\""),
        _ => return Ok(()),
    };
    field.key(key).fails(Fault::Missing(example))
}

//! Compiles effects, conditions and traits.

use super::formulas::{Reads, is_past_all};
use super::{Compiled, Compiler, Within, at_most, each, given};
use crate::battle::compiled::{EffectRule, Formula, PartRule};
use crate::dice::BonusDice;
use crate::effects::{AppliesTo, Breaks, EffectApplier, EffectType, Entries, Key, Part, Ties};
use crate::scenario::model::{CombatantDef, Effect, On, is_same_name, look_up};
use crate::scenario::problem::{Fault, Field, Suggestion};
use crate::scenario::shapes::{Amount, Several};
use crate::scenario::without_number;
use crate::terms::{Roll, WhileId, word};

const MOST_EFFECTS: usize = 100;

fn at_most_100(effects: &[Effect], field: &Field) -> Compiled<()> {
    at_most(effects, MOST_EFFECTS, field.clone(), "100 effects in a list")
}

/// The first key that it has of those that say whether it lands, and when it ends.
fn key_of_landing(effect: &Effect) -> Option<&'static str> {
    let keys = [
        ("turns", effect.turns.is_some()),
        ("until", effect.until.is_some()),
        ("save_ends", effect.save_ends.is_some()),
        ("breaks_on", !effect.breaks_on.is_empty()),
        ("chance", effect.chance.as_ref().is_some_and(|chance| chance.0 != "100")),
        ("on", effect.on.is_some()),
    ];
    keys.into_iter().find(|(_, is_written)| *is_written).map(|(key, _)| key)
}

impl Compiler<'_> {
    /// Those for the target, and those for the actor.
    pub(super) fn effects(
        &mut self,
        effects: &Several<Effect>,
        field: Field,
    ) -> Compiled<[Vec<EffectRule>; 2]> {
        at_most_100(effects, &field)?;
        let mut lists = [Vec::<EffectRule>::new(), Vec::new()];
        for (effect, field) in each(effects, field) {
            let list =
                &mut lists[usize::from(effect.on == Some(On::Itself) || effect.who.is_some())];
            let rule = self.effect(effect, &field)?;
            let joins = rule.name.is_some() && list.iter().any(|earlier| earlier.name == rule.name);
            list.push(EffectRule { joins: joins && !rule.ties.is_condition, ..rule });
        }
        Ok(lists)
    }

    pub(super) fn traits(
        &mut self,
        traits: &Several<Effect>,
        field: Field,
    ) -> Compiled<Vec<EffectRule>> {
        at_most_100(traits, &field)?;
        self.within.is_a_trait = true;
        let rules = each(traits, field).map(|(effect, field)| {
            if let Some(key) = key_of_landing(effect) {
                return field.key(key).fails(Fault::Misplaced(
                    "a trait is always borne; leave this out, or move the trait to effect",
                ));
            }
            let rule = self.effect(effect, &field)?;
            let passes = |it: Part| it.kind.applier().at_once(&it).is_some() || it.influence().shield > 0;
            let is_passing = rule.parts.iter().flat_map(PartRule::samples).any(passes);
            match is_passing {
                true => field.fails(Fault::Misplaced(
                    "this does not last, so it is no trait; give it to an action with trigger = \"battle_start\"",
                )),
                false => Ok(rule),
            }
        });
        let rules = rules.collect();
        self.within.is_a_trait = false;
        rules
    }

    pub(super) fn conditions_by_hand(&mut self) -> Compiled<Vec<EffectRule>> {
        let by_hand = self.scenario.conditions.iter().filter(|(_, it)| it.by_hand == Some(true));
        let effects =
            by_hand.map(|(name, _)| Effect { chance: Some((&100).into()), ..name.clone().into() });
        effects.map(|effect| self.effect(&effect, &Field::default().key("conditions"))).collect()
    }

    fn effect(&mut self, effect: &Effect, field: &Field) -> Compiled<EffectRule> {
        if effect.turns.is_some() && effect.until.is_some() {
            return field
                .key("until")
                .fails(Fault::Misplaced("give either turns or until, not both"));
        }
        let (name, parts) = match &effect.condition {
            Some(name) => self
                .condition_parts(name, effect, field)
                .map(|(name, parts)| (Some(name), parts))?,
            None => (effect.name.clone(), vec![self.part(effect, field, false)?]),
        };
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
        let chance = self.percent(&effect.chance, &field.key("chance"))?;
        Ok(EffectRule {
            name: name.map(|name| self.vocabulary.label(&name, &field.key("name"))).transpose()?,
            joins: false,
            until: effect.until,
            chance: given(&chance, &field.key("chance"), "chance = 50")?.clone(),
            tags: self.within.tags,
            ties: Ties {
                breaks_on: Breaks::of(&effect.breaks_on),
                is_held: self.within.takes_concentration,
                is_trait: self.within.is_a_trait,
                is_condition: effect.condition.is_some(),
            },
            parts,
            turns,
            save_ends,
        })
    }

    /// With its name as it is defined. A `while` beside the name holds for every part.
    fn condition_parts(
        &mut self,
        name: &str,
        effect: &Effect,
        field: &Field,
    ) -> Compiled<(String, Vec<PartRule>)> {
        let conditions = &self.scenario.conditions;
        let Some((name, condition)) = look_up(conditions, name) else {
            let suggestion = Suggestion::of(name, conditions.keys().map(String::as_str));
            return field.fails(Fault::Unknown {
                what: "condition",
                word: name.into(),
                suggestion,
            });
        };
        let own_keys =
            keys_of(effect).into_iter().filter(|it| !matches!(it.0, Key::Turns | Key::While));
        let mut own_keys =
            own_keys.filter(|it| it.2).map(|it| it.1).chain(effect.kind.map(|_| "kind"));
        if let Some(key) = own_keys.next() {
            return field.key(key).fails(Fault::Misplaced(
                "a condition has its own name and parts; leave this out, or write it in the condition",
            ));
        }
        let field = Field::default().key("conditions").key(name).key("effect");
        at_most_100(&condition.effect, &field)?;
        let parts = each(&condition.effect, field).map(|(part, field)| {
            if let Some(key) = key_of_landing(part).or(part.name.as_ref().map(|_| "name")) {
                return field.key(key).fails(Fault::Misplaced(
                    "the parts of a condition land and end as one; write this where the condition is landed",
                ));
            }
            if part.condition.is_some() || part.who.is_some() {
                return field.fails(Fault::Misplaced(
                    "a condition cannot hold another, or a summons; land both in one list of effects",
                ));
            }
            let only_while = match (&part.only_while, &effect.only_while) {
                (Some(own), Some(shared)) => Some(Amount(format!("({}) and ({})", own.0, shared.0))),
                (own, shared) => own.clone().or(shared.clone()),
            };
            self.part(&Effect { only_while, ..part.clone() }, &field, true)
        });
        Ok((name.clone(), parts.collect::<Compiled<_>>()?))
    }

    fn part(
        &mut self,
        effect: &Effect,
        field: &Field,
        is_of_a_condition: bool,
    ) -> Compiled<PartRule> {
        let kind =
            *given(&effect.kind, &field.key("kind"), "kind = \"stun\", or condition = \"Prone\"")?;
        let has_its_end = self.within.takes_concentration || self.within.is_a_trait;
        check_keys(kind, effect, field, |key| match key {
            Key::Name => is_of_a_condition,
            Key::Turns => is_of_a_condition || has_its_end,
            _ => false,
        })?;
        let (key, amount) = match effect.percent {
            Some(_) => ("percent", self.share(&effect.percent, &field.key("percent"))?),
            None => ("amount", self.optional(&effect.amount, &field.key("amount"), Reads::Target)?),
        };
        let range = match (kind, &amount) {
            (_, Some(Formula::Number(..0))) if !kind.applier().is_signed() => {
                Some("0 or more; the kind says which way it goes")
            }
            (EffectType::Resist, Some(percent)) if is_past_all(percent) => {
                Some("a percentage, from 0 to 100")
            }
            (EffectType::Critical, Some(Formula::Number(..1 | 21..))) => {
                Some("the least that the d20 must show, from 1 to 20")
            }
            _ => None,
        };
        if let Some(range) = range {
            return field.key(key).fails(Fault::Range(range));
        }
        let applies_to = self.applies_to(kind, effect, field)?;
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
        let is_of_a_stat = |it: &AppliesTo| matches!(it, AppliesTo::Stat(_) | AppliesTo::MaxHealth);
        if effect.only_while.is_some()
            && kind.applier().is_bonus()
            && applies_to.iter().any(is_of_a_stat)
        {
            return field.key("while").fails(Fault::Misplaced(
                "a stat cannot depend on it; modify armor or a roll, or write if() in the formula that reads the stat",
            ));
        }
        let only_while =
            effect.only_while.as_ref().map(|it| self.only_while(it, &field.key("while")));
        Ok(PartRule {
            only_while: only_while.transpose()?,
            amount: amount.unwrap_or(Formula::Number(0)),
            is_share: effect.percent.is_some(),
            dice: dice.transpose()?,
            kind,
            applies_to,
        })
    }

    /// Its names are the bearer's, and that may be anyone.
    pub(super) fn only_while(&mut self, text: &Amount, field: &Field) -> Compiled<WhileId> {
        let id = self.vocabulary.only_while(&text.0, field)?;
        if id.index() == self.whiles.len() {
            let within = Within { has_an_event: true, ..Within::default() };
            let (owner, outer) = (self.owner.take(), std::mem::replace(&mut self.within, within));
            let condition = self.steady_condition(&Some(text.clone()), field)?;
            self.whiles.extend(condition);
            (self.owner, self.within) = (owner, outer);
        }
        Ok(id)
    }

    fn applies_to(
        &mut self,
        kind: EffectType,
        effect: &Effect,
        field: &Field,
    ) -> Compiled<Vec<AppliesTo>> {
        let mut applies_to = Vec::new();
        for (stat, field) in each(&effect.stat, field.key("stat")) {
            let name = stat.trim().to_lowercase();
            applies_to.push(match kind.applier().is_bonus() {
                true => self.what_is_modified(&name, &field)?,
                false => self.saves_of(&name, &field)?,
            });
        }
        for (name, field) in each(&effect.damage_type, field.key("type")) {
            applies_to.push(AppliesTo::Type(self.vocabulary.damage_type(name, &field)?));
        }
        for (word, field) in
            each(&effect.ends, field.key("ends")).chain(each(&effect.to, field.key("to")))
        {
            applies_to.push(AppliesTo::Effects(self.vocabulary.kind_or_name(word, &field)?));
        }
        if let Some(who) = &effect.who {
            applies_to.push(self.latecomer(who, &field.key("who"))?);
        }
        at_most(
            &applies_to,
            MOST_EFFECTS,
            field.clone(),
            "100 stats, types or names in an effect",
        )?;
        match (applies_to.is_empty(), effect.against == Some(true)) {
            (true, true) => Ok(vec![AppliesTo::AttacksAgainst]),
            (true, false) => Ok(vec![AppliesTo::Everything]),
            (false, true) => field.key("against").fails(Fault::Misplaced(
                "against is for attacks, and stat for saves; write two effects",
            )),
            (false, false) => Ok(applies_to),
        }
    }

    fn what_is_modified(&self, name: &str, field: &Field) -> Compiled<AppliesTo> {
        match name {
            "armor" => Ok(AppliesTo::Armor),
            "max_health" => Ok(AppliesTo::MaxHealth),
            "initiative" => {
                field.fails(Fault::Misplaced("use the kind haste or slow to change initiative"))
            }
            _ if self.vocabulary.listed_stat(name).is_none()
                && let Ok(roll) = name.parse() =>
            {
                Ok(AppliesTo::Roll(roll))
            }
            _ => self
                .stat(name, field, &["armor", "max_health", "to_hit", "saves", "damage"])
                .map(AppliesTo::Stat),
        }
    }

    fn saves_of(&mut self, name: &str, field: &Field) -> Compiled<AppliesTo> {
        match name {
            "saves" => Ok(AppliesTo::Roll(Roll::Saves)),
            "to_hit" | "damage" | "armor" if self.vocabulary.listed_stat(name).is_none() => field
                .fails(Fault::Misplaced(
                    "here stat names saves, or the stats of some; for attacks leave it out",
                )),
            _ => self.vocabulary.any_stat(name, field).map(AppliesTo::Stat),
        }
    }

    /// A group that was split into "Wolf 1" and "Wolf 2" still answers to "Wolf".
    fn latecomer(&self, who: &str, field: &Field) -> Compiled<AppliesTo> {
        let entries = &self.scenario.combatants;
        let is_it = |name: &str| is_same_name(name, who);
        let is_of_the_group = |entry: &CombatantDef| is_it(without_number(&entry.name).0);
        let group = || {
            let first = entries.iter().position(is_of_the_group)?;
            Some((
                first,
                first + entries[first + 1..].iter().take_while(|it| is_of_the_group(it)).count(),
            ))
        };
        match entries.iter().position(|it| is_it(&it.name)).map(|at| (at, at)).or_else(group) {
            Some((first, last)) if entries[first..=last].iter().any(|it| it.arrives.is_some()) => {
                Ok(AppliesTo::ToSummon(Entries { first: first as u16, last: last as u16 }))
            }
            Some(_) => field.fails(Fault::Misplaced(
                "that one is in the battle from the start; give it arrives = \"summoned\"",
            )),
            None => {
                let suggestion = Suggestion::of(who, entries.iter().map(|it| it.name.as_str()));
                field.fails(Fault::Unknown { what: "combatant", word: who.into(), suggestion })
            }
        }
    }
}

/// Each key, as it is spelled, whether it is written, and an example.
fn keys_of(effect: &Effect) -> [(Key, &'static str, bool, &'static str); 12] {
    let has_an_end = effect.turns.is_some()
        || effect.until.is_some()
        || effect.save_ends.is_some()
        || !effect.breaks_on.is_empty();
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
        (Key::While, "while", effect.only_while.is_some(), "while = \"allies > 1\""),
        (Key::Turns, "turns", has_an_end, "turns = 2"),
        (Key::Name, "name", effect.name.is_some(), "name = \"Marked\""),
    ]
}

fn check_keys(
    kind: EffectType,
    effect: &Effect,
    field: &Field,
    is_given: impl Fn(Key) -> bool,
) -> Compiled<()> {
    let (keys, applier) = (keys_of(effect), kind.applier());
    let takes = |key| matches!(key, Key::Turns | Key::Name) || applier.takes().contains(&key);
    if let Some((_, spelled, ..)) =
        keys.iter().find(|(key, _, written, _)| *written && !takes(*key))
    {
        return field.key(spelled).fails(Fault::Unused(word(kind)));
    }
    if effect.amount.is_some() && effect.percent.is_some() {
        return field
            .key("percent")
            .fails(Fault::Misplaced("give either amount or percent, not both"));
    }
    // Dice or a percentage will do for an amount.
    let has_an_amount = effect.dice.is_some() || effect.percent.is_some();
    let needs = |key| {
        applier.needs().contains(&key) && !is_given(key) && (key != Key::Amount || !has_an_amount)
    };
    match keys.iter().find(|(key, _, written, _)| !*written && needs(*key)) {
        Some((_, spelled, _, example)) => field.key(spelled).fails(Fault::Missing(example)),
        None => Ok(()),
    }
}

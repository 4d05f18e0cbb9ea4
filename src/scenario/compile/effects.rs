//! Compiles effects, conditions and traits.

use super::context::{Compiler, Scope, check_count, first_set, required, with_paths};
use super::effect_keys::{
    EffectKey, check_amount, check_combinations, check_keys, effect_keys, first_application_key,
};
use super::formulas::Reads;
use crate::battle::compiled::{EffectRule, Formula, PartRule};
use crate::dice::{BonusDice, Number};
use crate::effects::{
    AppliesTo, BreakSet, DefRange, EffectApplier, EffectFlags, EffectPart, EffectType, Key,
};
use crate::scenario::error::{ErrorKind, FieldPath, Result};
use crate::scenario::model::{
    Amount, CombatantDef, Effect, EffectTiming, OneOrMany, is_same_name, look_up,
};
use crate::scenario::roster::split_number;
use crate::terms::{Among, Roll, WhileId};

const MAX_EFFECTS: usize = 100;
/// What a `modify` effect can change, besides stats.
const MODIFIABLE: [&str; 6] = ["armor", "max_health", "to_hit", "saves", "damage", "healing"];

fn check_effect_count(effects: &[Effect], field: &FieldPath) -> Result<()> {
    check_count(effects, MAX_EFFECTS, field, "100 effects in a list")
}

/// Whether it acts at once or gets used up, rather than lasting.
fn is_transient(part: EffectPart) -> bool {
    part.kind.instant_effect(&part).is_some() || part.modifiers().shield > 0
}

impl Compiler<'_> {
    /// Returns the effects on the target, and those on the actor.
    pub fn effects(
        &mut self,
        effects: &OneOrMany<Effect>,
        field: FieldPath,
    ) -> Result<[Vec<EffectRule>; 2]> {
        check_effect_count(effects, &field)?;
        let mut lists = [Vec::<EffectRule>::new(), Vec::new()];
        for (effect, field) in with_paths(effects, field) {
            let list = &mut lists[usize::from(effect.is_on_actor())];
            let rule = self.effect(effect, &field)?;
            let joins = rule.name.is_some() && list.iter().any(|earlier| earlier.name == rule.name);
            list.push(EffectRule { joins: joins && !rule.flags.is_condition, ..rule });
        }
        Ok(lists)
    }

    pub fn traits(
        &mut self,
        traits: &OneOrMany<Effect>,
        field: FieldPath,
    ) -> Result<Vec<EffectRule>> {
        check_effect_count(traits, &field)?;
        self.scope.is_trait = true;
        let mut rules = Vec::new();
        for (effect, field) in with_paths(traits, field) {
            if let Some(key) = first_application_key(effect) {
                return field.key(key).invalid(
                    "a trait is always borne; leave this out, or move the trait to effect",
                );
            }
            let rule = self.effect(effect, &field)?;
            if rule.parts.iter().flat_map(PartRule::samples).any(is_transient) {
                return field.invalid(
                    "this does not last, so it is no trait; give it to an action with trigger = \"battle_start\"",
                );
            }
            rules.push(rule);
        }
        self.scope.is_trait = false;
        Ok(rules)
    }

    pub fn manual_conditions(&mut self) -> Result<Vec<EffectRule>> {
        let names = self.scenario.manual_conditions();
        let effects = names.map(|name| Effect { chance: Some((&100).into()), ..name.into() });
        effects.map(|effect| self.effect(&effect, &FieldPath::root("conditions"))).collect()
    }

    fn effect(&mut self, effect: &Effect, field: &FieldPath) -> Result<EffectRule> {
        if effect.turns.is_some() && effect.until.is_some() {
            return field.key("until").invalid("give either turns or until, not both");
        }
        let timing = effect.timing.or(self.scenario.rules.effect_timing);
        if effect.lingers == Some(true)
            && (effect.turns.is_none() || timing != Some(EffectTiming::RoundEnd))
        {
            return field.key("lingers").invalid("it is for an effect with turns and timing = \"round_end\"; give those, or leave it out");
        }
        let (name, parts) = match &effect.condition {
            Some(name) => self.condition_parts(name, effect, field)?,
            None => {
                let part = self.part(effect, field, false)?;
                (self.form_name(&part).or(effect.name.clone()), vec![part])
            }
        };
        let turns = self.optional(&effect.turns, &field.key("turns"), Reads::Target)?;
        if matches!(turns, Some(Formula::Number(..1))) {
            return field.key("turns").must_be("at least 1");
        }
        let save_ends = effect.save_ends.as_ref().map(|save| {
            let field = field.key("save_ends");
            let stat = self.vocabulary.any_stat(&save.stat, &field.key("stat"))?;
            Ok((stat, self.number(&save.dc, &field.key("dc"), Reads::Target)?))
        });
        let save_ends = save_ends.transpose()?;
        let chance = self.percent(&effect.chance, &field.key("chance"))?;
        let conditions = &self.scenario.conditions;
        let condition = effect.condition.as_ref().and_then(|name| look_up(conditions, name));
        Ok(EffectRule {
            name: name.map(|name| self.vocabulary.label(&name, &field.key("name"))).transpose()?,
            joins: false,
            is_unique: condition.is_some_and(|(_, it)| it.stacks == Some(false)),
            until: effect.until,
            chance: required(&chance, &field.key("chance"), "chance = 50")?.clone(),
            tags: self.scope.tags,
            flags: EffectFlags {
                breaks_on: BreakSet::from_list(&effect.breaks_on),
                needs_concentration: self.scope.takes_concentration,
                is_trait: self.scope.is_trait,
                is_condition: effect.condition.is_some(),
                counts_rounds: timing == Some(EffectTiming::RoundEnd),
                lingers: effect.lingers == Some(true),
                saves_on: effect.save_ends.as_ref().and_then(|save| save.on).unwrap_or_default(),
            },
            parts,
            turns,
            save_ends,
        })
    }

    /// A transform effect has the name of its form.
    fn form_name(&self, part: &PartRule) -> Option<String> {
        match (part.kind, &part.applies_to[..]) {
            (EffectType::Transform, [AppliesTo::Definitions(defs)]) => {
                Some(self.scenario.combatants[usize::from(defs.first)].name.clone())
            }
            _ => None,
        }
    }

    /// Also returns the name as the condition spells it. The effect's `while` covers every part.
    fn condition_parts(
        &mut self,
        name: &str,
        effect: &Effect,
        field: &FieldPath,
    ) -> Result<(Option<String>, Vec<PartRule>)> {
        let conditions = &self.scenario.conditions;
        let Some((name, condition)) = look_up(conditions, name) else {
            return field.fail(ErrorKind::unknown("condition", name, conditions.keys()));
        };
        let is_conflict =
            |key: &EffectKey| key.is_set && !matches!(key.key, Key::Turns | Key::While);
        let conflict = effect_keys(effect).into_iter().find(is_conflict).map(|key| key.name);
        if let Some(key) = conflict.or(effect.kind.map(|_| "kind")) {
            return field.key(key).invalid(
                "a condition has its own name and parts; leave this out, or write it in the condition",
            );
        }
        let field = FieldPath::root("conditions").key(name).key("effect");
        check_effect_count(&condition.effect, &field)?;
        let parts = with_paths(&condition.effect, field).map(|(part, field)| {
            let own_keys = [("name", part.name.is_some()), ("timing", part.timing.is_some())];
            if let Some(key) = first_application_key(part).or(first_set(&own_keys)) {
                return field.key(key).invalid(
                    "the parts of a condition begin and end together; write this where the condition is applied",
                );
            }
            if part.condition.is_some() || part.who.is_some() {
                return field.invalid(
                    "a condition cannot hold another, a summons or a form; apply both in one list of effects",
                );
            }
            let only_while = match (&part.only_while, &effect.only_while) {
                (Some(Amount(a)), Some(Amount(b))) => Some(Amount(format!("({a}) and ({b})"))),
                (own, shared) => own.clone().or(shared.clone()),
            };
            self.part(&Effect { only_while, ..part.clone() }, &field, true)
        });
        Ok((Some(name.clone()), parts.collect::<Result<_>>()?))
    }

    fn part(&mut self, effect: &Effect, field: &FieldPath, in_condition: bool) -> Result<PartRule> {
        let example = "kind = \"stun\", or condition = \"Prone\"";
        let kind = *required(&effect.kind, &field.key("kind"), example)?;
        let has_implied_end = in_condition || self.scope.takes_concentration || self.scope.is_trait;
        let is_implied =
            |key| key == Key::Name && in_condition || key == Key::Turns && has_implied_end;
        check_keys(kind, effect, field, is_implied)?;
        check_combinations(kind, effect, field)?;
        self.has_distance |= matches!(kind, EffectType::Push | EffectType::Pull);
        let is_percent = effect.percent.is_some();
        let (key, amount) =
            if is_percent { ("percent", &effect.percent) } else { ("amount", &effect.amount) };
        let amount = self.amount_of_part(amount, is_percent, &field.key(key))?;
        amount.iter().try_for_each(|amount| check_amount(kind, amount, &field.key(key)))?;
        let limit = self.amount_of_part(&effect.limit, is_percent, &field.key("limit"))?;
        if limit.as_ref().and_then(Formula::as_constant).is_some_and(|it| it <= Number::ZERO) {
            return field.key("limit").must_be("above 0; it limits the sum in both directions");
        }
        let applies_to = self.applies_to(kind, effect, field)?;
        let is_for_rolls = applies_to.iter().all(|subject| matches!(subject, AppliesTo::Roll(_)));
        let dice = effect.dice.as_ref().map(|dice| match dice.parse::<BonusDice>() {
            Ok(dice) if is_for_rolls => Ok(dice),
            _ => field
                .key("dice")
                .must_be("plain dice like \"d4\" or \"-d4\", for to_hit, saves or damage"),
        });
        let is_stat =
            |subject: &AppliesTo| matches!(subject, AppliesTo::Stat(_) | AppliesTo::MaxHealth);
        if effect.only_while.is_some() && kind.changes_value() && applies_to.iter().any(is_stat) {
            return field.key("while").invalid(
                "a stat cannot depend on it; modify armor or a roll, or write if() in the formula that reads the stat",
            );
        }
        let only_while = effect
            .only_while
            .as_ref()
            .map(|text| self.only_while(text, &field.key("while"), Scope::default()));
        Ok(PartRule {
            only_while: only_while.transpose()?,
            amount: amount.unwrap_or(Formula::Number(0)),
            is_lethal: effect.lethal != Some(false),
            is_percent,
            limit,
            dice: dice.transpose()?,
            kind,
            applies_to,
        })
    }

    fn amount_of_part(
        &mut self,
        amount: &Option<Amount>,
        is_percent: bool,
        field: &FieldPath,
    ) -> Result<Option<Formula>> {
        let compile = |amount| match is_percent {
            true => self.unbounded_percent(amount, field),
            false => self.unrounded(amount, field, Reads::Target),
        };
        amount.as_ref().map(compile).transpose()
    }

    /// Compiles a `while` once for each text. It reads the stats of whoever has the effect, so it
    /// has no owner.
    pub fn only_while(
        &mut self,
        text: &Amount,
        field: &FieldPath,
        scope: Scope,
    ) -> Result<WhileId> {
        let id = self.vocabulary.only_while(&text.0, field)?;
        if id.index() == self.whiles.len() {
            let owner = self.owner.take();
            let outer = std::mem::replace(&mut self.scope, Scope { has_event: true, ..scope });
            let condition = self.diceless_condition(&Some(text.clone()), field)?;
            self.whiles.extend(condition);
            self.owner = owner;
            self.scope = outer;
        }
        Ok(id)
    }

    pub fn whiles_of_bearer(&self) -> Vec<WhileId> {
        let reads_only_bearer = |index: &usize| {
            self.whiles[*index].names().iter().all(|it| !it.reads_event() && !it.reads_target())
        };
        (0..self.whiles.len()).filter(reads_only_bearer).map(WhileId::from_index).collect()
    }

    fn applies_to(
        &mut self,
        kind: EffectType,
        effect: &Effect,
        field: &FieldPath,
    ) -> Result<Vec<AppliesTo>> {
        let mut applies_to = Vec::new();
        for (stat, field) in with_paths(&effect.stat, field.key("stat")) {
            let name = stat.trim().to_lowercase();
            applies_to.push(if kind.is_bonus() {
                self.modified_attribute(&name, &field)?
            } else if kind.is_multiplier() {
                self.multiplied_value(&name, &field)?
            } else if kind.transfers_stat() {
                AppliesTo::Stat(self.stat(&name, &field, &[])?)
            } else {
                self.affected_saves(&name, &field)?
            });
        }
        for (name, field) in with_paths(&effect.damage_type, field.key("type")) {
            applies_to.push(AppliesTo::Type(self.vocabulary.damage_type(name, &field)?));
        }
        let ends = with_paths(&effect.ends, field.key("ends"));
        for (word, field) in ends.chain(with_paths(&effect.to, field.key("to"))) {
            applies_to.push(AppliesTo::Effects(self.vocabulary.kind_or_name(word, &field)?));
        }
        if let Some(who) = &effect.who {
            applies_to.push(match kind {
                EffectType::Transform => self.form(who, &field.key("who"))?,
                _ => self.summon_target(who, &field.key("who"))?,
            });
        }
        match effect.among {
            Some(Among::Wounded | Among::Fallen | Among::Source | Among::Subject) => {
                return field
                    .key("among")
                    .must_be("enemies, allies, other_allies, others, anyone or self");
            }
            among => applies_to.extend(among.map(AppliesTo::Among)),
        }
        check_count(&applies_to, MAX_EFFECTS, field, "100 stats, types or names in an effect")?;
        match (applies_to.is_empty(), effect.against == Some(true)) {
            (true, true) => Ok(vec![AppliesTo::AttacksAgainst]),
            (true, false) => Ok(vec![AppliesTo::Everything]),
            (false, true) => field
                .key("against")
                .invalid("against is for attacks, and stat for saves; write two effects"),
            (false, false) => Ok(applies_to),
        }
    }

    fn modified_attribute(&self, name: &str, field: &FieldPath) -> Result<AppliesTo> {
        match name {
            "armor" => Ok(AppliesTo::Armor),
            "max_health" => Ok(AppliesTo::MaxHealth),
            "initiative" => field.invalid("use the kind haste or slow to change initiative"),
            _ if self.vocabulary.listed_stat(name).is_none()
                && let Ok(roll) = name.parse() =>
            {
                Ok(AppliesTo::Roll(roll))
            }
            _ => self.stat(name, field, &MODIFIABLE).map(AppliesTo::Stat),
        }
    }

    fn multiplied_value(&self, name: &str, field: &FieldPath) -> Result<AppliesTo> {
        match self.modified_attribute(name, field)? {
            value @ (AppliesTo::Stat(_) | AppliesTo::Roll(Roll::Damage | Roll::Healing)) => Ok(value),
            _ => field.invalid(
                "only a stat, damage or healing can be multiplied; for this use kind = \"modify\" with percent",
            ),
        }
    }

    fn affected_saves(&mut self, name: &str, field: &FieldPath) -> Result<AppliesTo> {
        match name {
            "saves" => Ok(AppliesTo::Roll(Roll::Saves)),
            "to_hit" | "damage" | "armor" if self.vocabulary.listed_stat(name).is_none() => field
                .invalid("here stat names saves, or the stats of some; for attacks leave it out"),
            _ => self.vocabulary.any_stat(name, field).map(AppliesTo::Stat),
        }
    }

    fn form(&self, who: &str, field: &FieldPath) -> Result<AppliesTo> {
        let defs = &self.scenario.combatants;
        match defs.iter().position(|def| is_same_name(&def.name, who)) {
            Some(index) if defs[index].is_form() && self.member_ranges[index].len() == 1 => {
                Ok(AppliesTo::Definitions(DefRange { first: index as u16, last: index as u16 }))
            }
            Some(_) => {
                field.invalid("that one is not a form; give it arrives = \"form\", and no count")
            }
            None => {
                field.fail(ErrorKind::unknown("combatant", who, defs.iter().map(|def| &def.name)))
            }
        }
    }

    /// The definitions that `who` summons. "Wolf" also matches a group split into "Wolf 1" and
    /// "Wolf 2".
    fn summon_target(&self, who: &str, field: &FieldPath) -> Result<AppliesTo> {
        let defs = &self.scenario.combatants;
        let matches = |name: &str| is_same_name(name, who);
        let is_in_group = |def: &CombatantDef| matches(split_number(&def.name).0);
        let group = || {
            let first = defs.iter().position(is_in_group)?;
            let size = defs[first..].iter().take_while(|def| is_in_group(def)).count();
            Some((first, first + size - 1))
        };
        let exact = defs.iter().position(|def| matches(&def.name));
        match exact.map(|index| (index, index)).or_else(group) {
            Some((first, _)) if defs[first].is_form() => field.invalid(
                "that one is a form; use kind = \"transform\", or give it arrives = \"summoned\"",
            ),
            Some((first, last)) if defs[first..=last].iter().any(|def| def.arrives.is_some()) => {
                Ok(AppliesTo::Definitions(DefRange { first: first as u16, last: last as u16 }))
            }
            Some(_) => field.invalid(
                "that one is in the battle from the start; give it arrives = \"summoned\"",
            ),
            None => {
                field.fail(ErrorKind::unknown("combatant", who, defs.iter().map(|def| &def.name)))
            }
        }
    }
}

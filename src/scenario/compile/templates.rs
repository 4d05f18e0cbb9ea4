//! Compiles each combatant definition into the template that its members share.

use serde_json::Value as Json;

use super::context::{Compiler, Uses, check_count, required, with_paths};
use super::formulas::Reads;
use crate::battle::compiled::*;
use crate::dice::Percent;
use crate::effects::{AppliesTo, Defenses, EffectPart, EffectType};
use crate::scenario::error::{FieldPath, Result};
use crate::scenario::model::{
    self, Amount, CombatantDef, Scenario, TextOr, TypePercents, look_up, to_json,
};
use crate::scenario::numbers::constant_percent;
use crate::scenario::roster::combatant_field;
use crate::terms::DamageTypes;

const MAX_GRANTED_ACTIONS: usize = 100;

/// The actions of every condition that can be applied in this fight.
pub fn granted_actions(scenario: &Scenario) -> Result<Vec<(&str, usize, &model::Action)>> {
    fn conditions_in(value: &Json, names: &mut Vec<String>) {
        names.extend(value.get("condition").and_then(Json::as_str).map(String::from));
        match value {
            Json::Array(items) => items.iter().for_each(|item| conditions_in(item, names)),
            Json::Object(table) => table.values().for_each(|item| conditions_in(item, names)),
            _ => {}
        }
    }
    let (mut names, mut used) = (Vec::new(), std::collections::BTreeMap::new());
    if scenario.conditions.values().any(|condition| !condition.actions.is_empty()) {
        conditions_in(&to_json(&(&scenario.combatants, &scenario.rules)), &mut names);
    }
    names.extend(scenario.manual_conditions());
    while let Some(name) = names.pop() {
        if let Some((name, condition)) = look_up(&scenario.conditions, &name)
            && used.insert(name.as_str(), &condition.actions).is_none()
        {
            conditions_in(&to_json(&condition.actions), &mut names);
        }
    }
    let granted = used.into_iter().flat_map(|(name, actions)| {
        actions.iter().enumerate().map(move |(index, action)| (name, index, action))
    });
    let granted: Vec<_> = granted.collect();
    let field = FieldPath::root("conditions");
    check_count(
        &granted,
        MAX_GRANTED_ACTIONS,
        &field,
        "100 actions in the conditions that are used",
    )?;
    Ok(granted)
}

impl<'a> Compiler<'a> {
    /// Also returns the `uses` of each, which become starting values.
    pub fn templates(&mut self) -> Result<(Vec<Template>, Vec<Uses>)> {
        let (mut templates, mut uses) = (Vec::new(), Vec::new());
        for (index, def) in self.scenario.combatants.iter().enumerate() {
            templates.push(self.template(def, &combatant_field(index, def))?);
            uses.push(std::mem::take(&mut self.counters).uses);
        }
        Ok((templates, uses))
    }

    fn template(&mut self, def: &'a CombatantDef, field: &FieldPath) -> Result<Template> {
        self.owner = Some(def);
        if def.target.is_some_and(TargetRule::is_from_trigger) {
            return field
                .key("target")
                .invalid("source and subject are for an action with a trigger; write it there");
        }
        let actions = self.actions(def, field)?;
        let (mut immune, mut immune_to_effects) = (DamageTypes::default(), Vec::new());
        for (name, field) in with_paths(&def.immune, field.key("immune")) {
            immune.insert_all(DamageTypes::single(self.vocabulary.damage_type(name, &field)?));
            immune_to_effects.push(self.vocabulary.kind_or_name(name, &field)?);
        }
        let mut percent_defenses = Vec::new();
        let resist = self.type_percents(
            &def.resist,
            EffectType::Resist,
            &mut percent_defenses,
            field.key("resist"),
        )?;
        let vulnerable = self.type_percents(
            &def.vulnerable,
            EffectType::Vulnerable,
            &mut percent_defenses,
            field.key("vulnerable"),
        )?;
        let defenses = Defenses { immune, resist, vulnerable };
        let mut defended_types = defenses.types();
        percent_defenses.iter().for_each(|part| defended_types.insert_all(part.damage_types()));
        let refill = def.refill.iter().map(|(stat, amount)| {
            let field = field.key("refill").key(stat);
            Ok((self.own_stat(stat, &field)?, self.number(amount, &field, Reads::Start)?))
        });
        let refill = refill.collect::<Result<_>>()?;
        let resources = self.supplies(def, &actions, &refill, field)?;
        if def.effect.iter().any(|effect| effect.who.is_some()) {
            return field
                .key("effect")
                .invalid("only an action can summon; give it one with trigger = \"battle_start\"");
        }
        let mut starting_effects = self.traits(&def.traits, field.key("traits"))?;
        starting_effects.extend(self.effects(&def.effect, field.key("effect"))?.concat());
        Ok(Template {
            at_zero: *required(&def.at_zero, &field.key("at_zero"), "at_zero = \"dead\"")?,
            arrives: arrival(&def.arrives, &field.key("arrives"))?,
            is_scenery: def.scenery == Some(true),
            counters: self.counters.count,
            cooldowns: self.counters.cooldowns.clone(),
            health_unknown: def.health.is_none(),
            action_lists: ActionLists::new(&actions),
            actions,
            refill,
            resources,
            defenses,
            percent_defenses,
            defended_types,
            immune_to_effects,
            starting_effects,
        })
    }

    /// Returns the damage types that have the default percentage, and adds the others to `parts`.
    fn type_percents(
        &mut self,
        shares: &TypePercents,
        kind: EffectType,
        parts: &mut Vec<EffectPart>,
        field: FieldPath,
    ) -> Result<DamageTypes> {
        let mut plain = DamageTypes::default();
        for (share, field) in with_paths(shares, field) {
            let table = match share {
                TextOr::Table(table) => table,
                TextOr::Text(name) => {
                    plain.insert_all(DamageTypes::single(
                        self.vocabulary.damage_type(name, &field)?,
                    ));
                    continue;
                }
            };
            for (name, percent) in table {
                let field = field.key(name);
                let percent = constant_percent(percent, &field)?;
                if kind == EffectType::Resist
                    && !(Percent::ZERO..=Percent::HUNDRED).contains(&percent)
                {
                    return field.must_be("a percentage, from 0 to 100");
                } else if percent < Percent::ZERO {
                    return field.must_be("0 or more");
                }
                let applies_to = AppliesTo::Type(self.vocabulary.damage_type(name, &field)?);
                parts.push(EffectPart {
                    applies_to,
                    is_percent: true,
                    ..EffectPart::plain(kind, percent.0)
                });
            }
        }
        Ok(plain)
    }
}

fn arrival(arrives: &Option<Amount>, field: &FieldPath) -> Result<Arrival> {
    let Some(Amount(text)) = arrives else { return Ok(Arrival::AtStart) };
    match text.parse() {
        Ok(round @ 1..=100_000_000) => Ok(Arrival::In(round)),
        _ if text.eq_ignore_ascii_case("summoned") => Ok(Arrival::Summoned),
        _ => field.must_be("a round from 1 on, like 3, or \"summoned\""),
    }
}

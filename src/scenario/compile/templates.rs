//! Compiles each combatant definition into the template that its members share.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;

use super::context::{Compiler, Uses, check_count, required, with_paths};
use super::distance::attack_reaches;
use super::formulas::Reads;
use crate::battle::compiled::*;
use crate::dice::Percent;
use crate::effects::{AppliesTo, Defenses, EffectPart, EffectType};
use crate::scenario::error::{ErrorKind, FieldPath, Result};
use crate::scenario::model::{
    self, Amount, CombatantDef, EVERY_STAT, FlagOr, Scenario, Scenery, TextOr, TypePercents,
    look_up, to_json,
};
use crate::scenario::numbers::constant_percent;
use crate::scenario::roster::combatant_field;
use crate::terms::{DamageTypes, Renews};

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
    let (mut names, mut used) = (Vec::new(), BTreeMap::new());
    if scenario.conditions.values().any(|condition| !condition.actions.is_empty()) {
        conditions_in(&to_json(&(&scenario.combatants, &scenario.rules)), &mut names);
    }
    names.extend(scenario.manual_conditions().chain(scenario.rules.persist.iter().cloned()));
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
    let limit = "100 actions in the conditions that are used";
    check_count(&granted, MAX_GRANTED_ACTIONS, &FieldPath::root("conditions"), limit)?;
    Ok(granted)
}

impl<'a> Compiler<'a> {
    /// Also returns the `uses` of each, which become initial values.
    pub fn templates(&mut self) -> Result<(Vec<Arc<Template>>, Vec<Uses>)> {
        let (mut templates, mut uses) = (Vec::new(), Vec::new());
        for (index, def) in self.scenario.combatants.iter().enumerate() {
            templates.push(Arc::new(self.template(index, def, &combatant_field(index, def))?));
            uses.push(std::mem::take(&mut self.counters).uses);
        }
        Ok((templates, uses))
    }

    fn template(
        &mut self,
        index: usize,
        def: &'a CombatantDef,
        field: &FieldPath,
    ) -> Result<Template> {
        self.owner = Some(def);
        if def.target.as_ref().is_some_and(|target| target.among().is_from_trigger()) {
            return field
                .key("target")
                .invalid("source and subject are for an action with a trigger; write it there");
        }
        // Compiled here first, so that a mistake in it is reported where it is written.
        def.target.iter().try_for_each(|it| self.pick(it, &field.key("target")).map(drop))?;
        let actions = self.actions(index, def, field)?;
        let (mut immune, mut immune_to_effects) = (DamageTypes::default(), Vec::new());
        for (name, field) in with_paths(&def.immune, field.key("immune")) {
            immune.insert_all(DamageTypes::single(self.vocabulary.damage_type(name, &field)?));
            immune_to_effects.push(self.vocabulary.kind_or_name(name, &field)?);
        }
        let mut percent_defenses = Vec::new();
        let mut defense = |percents, kind, key| {
            self.type_percents(percents, kind, &mut percent_defenses, field.key(key))
        };
        let resist = defense(&def.resist, EffectType::Resist, "resist")?;
        let vulnerable = defense(&def.vulnerable, EffectType::Vulnerable, "vulnerable")?;
        let defenses = Defenses { immune, resist, vulnerable, ..Defenses::default() };
        let mut defended_types = defenses.types();
        percent_defenses.iter().for_each(|part| defended_types.insert_all(part.damage_types()));
        let refill = def.refill.iter().map(|(stat, amount)| {
            let field = field.key("refill").key(stat);
            Ok((self.own_stat(stat, &field)?, self.unrounded(amount, &field, Reads::Initial)?))
        });
        let refill = refill.collect::<Result<_>>()?;
        let resources = self.resources(def, &actions, &refill, field)?;
        if def.effect.iter().any(|effect| effect.who.is_some()) {
            return field
                .key("effect")
                .invalid("only an action can summon or transform; give it one with trigger = \"battle_start\"");
        }
        let mut starting_effects = self.traits(&def.traits, field.key("traits"))?;
        starting_effects.extend(self.effects(&def.effect, field.key("effect"))?.concat());
        let stats = self.scenario.stats_of(index).into_iter();
        let stats = stats.map(|it| Ok((self.own_stat(it.name, &it.field)?, it.sharers)));
        let stats: Vec<_> = stats.collect::<Result<_>>()?;
        Ok(Template {
            shared_stats: stats.iter().filter_map(|(stat, it)| Some((*stat, (*it)?))).collect(),
            stats: stats.into_iter().map(|(stat, _)| stat).collect(),
            at_zero: *required(&def.at_zero, &field.key("at_zero"), "at_zero = \"dead\"")?,
            arrives: arrival(&def.arrives, &field.key("arrives"))?,
            min_count: def.count_range().map(|range| range.min as u32),
            is_scenery: def.is_scenery(),
            is_hidden: def.scenery == Some(FlagOr::Value(Scenery::Hidden)),
            moves: self.moves(def, field)?,
            attack_reaches: attack_reaches(&actions),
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

    /// What a rest renews: the stats that it shares, spends, gains or refills, then its actions' `uses`.
    fn resources(
        &mut self,
        def: &CombatantDef,
        actions: &[Action],
        refill: &Amounts,
        field: &FieldPath,
    ) -> Result<Vec<Resource>> {
        let named = def.renews.iter().filter(|(stat, _)| *stat != EVERY_STAT);
        let named = named.map(|(stat, renews)| {
            Ok((self.own_stat(stat, &field.key("renews").key(stat))?, *renews))
        });
        let named = named.collect::<Result<BTreeMap<_, _>>>()?;
        let costs = || actions.iter().flat_map(Action::costs).flatten();
        // If a stat is of several kinds, the last one wins.
        let mut kinds =
            BTreeMap::from_iter(named.keys().map(|stat| (*stat, ResourceKind::Adjusted)));
        for (_, field, table) in self.scenario.shared_tables(def) {
            for name in table.stats.keys() {
                kinds.insert(self.own_stat(name, &field)?, ResourceKind::Count);
            }
            let is_unknown =
                |it: &&String| *it != EVERY_STAT && look_up(&table.stats, it).is_none();
            if let Some(name) = table.renews.keys().find(is_unknown) {
                let error = ErrorKind::unknown("shared stat", name, table.stats.keys());
                return field.key("renews").key(name).fail(error);
            }
        }
        let gained = costs().flat_map(|cost| &cost.gain);
        kinds.extend(gained.map(|&(stat, _)| (stat, ResourceKind::Count)));
        let spent = costs().flat_map(|cost| cost.payment_options()).flatten();
        kinds.extend(spent.map(|&(stat, _)| (stat, ResourceKind::Consumable)));
        kinds.extend(refill.iter().map(|&(stat, _)| (stat, ResourceKind::Refilled)));
        let stats = kinds.into_iter().map(|(stat, kind)| {
            let name = self.vocabulary.stat_name(stat);
            let default = match kind {
                ResourceKind::Refilled => Renews::Fight,
                _ if let Some(table) = self.scenario.table_sharing(def, name) => table.renews(name),
                _ => def.renews.get(EVERY_STAT).copied().unwrap_or(Renews::Long),
            };
            Resource {
                name: name.into(),
                attribute: Attribute::Stat(stat),
                renews: named.get(&stat).copied().unwrap_or(default),
                kind,
            }
        });
        Ok(stats.chain(std::mem::take(&mut self.counters.resources)).collect())
    }

    /// Returns the damage types that have the default percentage, and adds the others to `parts`.
    fn type_percents(
        &mut self,
        percents: &TypePercents,
        kind: EffectType,
        parts: &mut Vec<EffectPart>,
        field: FieldPath,
    ) -> Result<DamageTypes> {
        let mut plain = DamageTypes::default();
        for (item, field) in with_paths(percents, field) {
            let table = match item {
                TextOr::Table(table) => table,
                TextOr::Text(name) => {
                    let damage_type = self.vocabulary.damage_type(name, &field)?;
                    plain.insert_all(DamageTypes::single(damage_type));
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
                let part = EffectPart::plain(kind, percent.0);
                parts.push(EffectPart { applies_to, is_percent: true, ..part });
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
        _ if text.eq_ignore_ascii_case("form") => Ok(Arrival::Form),
        _ => field.must_be("a round from 1 on, like 3, or \"summoned\" or \"form\""),
    }
}

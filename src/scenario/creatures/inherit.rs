//! Resolves `from`: a combatant inherits the keys of a bestiary's creature.

use serde_json::json;

use super::opponents::expand_vs;
use super::search::{find, find_class, unknown_creature};
use super::summons::add_summons;
use crate::scenario::build::{Wishes, add_notes, build};
use crate::scenario::error::{ErrorKind, FieldPath, Result};
use crate::scenario::model::{
    Action, CombatantDef, Rules, Scenario, is_same_name, overlay, to_json,
};
use crate::scenario::named_actions::expand_combatant_actions;
use crate::scenario::roster::{MAX_COMBATANTS, combatant_field};
use crate::scenario::series::{MAX_FIGHTS, fight_field};

const MAX_INHERITANCE_DEPTH: usize = 64;

/// The actions of a creature that were lost because the combatant has its own list.
#[derive(serde::Serialize)]
pub struct DroppedActions {
    pub owner: String,
    pub actions: Vec<String>,
}

/// Resolves every `vs` and `from`, and copies the bestiary's definitions that they use.
pub fn resolve_creatures(
    bestiary: &Scenario,
    scenario: &mut Scenario,
) -> Result<Vec<DroppedActions>> {
    scenario.assign_default_teams();
    for index in 0..scenario.fights.len().min(MAX_FIGHTS) {
        let field = fight_field(index, &scenario.fights[index]).key("vs");
        expand_vs(bestiary, scenario, index).map_err(|kind| field.error(kind))?;
    }
    let (mut dropped, mut definitions) = (Vec::new(), Scenario::default());
    definitions.import_definitions(scenario);
    definitions.import_definitions(bestiary);
    definitions.import_translations(scenario);
    definitions.import_translations(bestiary);
    scenario.for_each_roster(|scenario| {
        resolve_roster(bestiary, &definitions, scenario, &mut dropped)
    })?;
    Ok(dropped)
}

fn resolve_roster(
    bestiary: &Scenario,
    definitions: &Scenario,
    scenario: &mut Scenario,
    dropped: &mut Vec<DroppedActions>,
) -> Result<()> {
    let (mut creature_names, written) = (Vec::new(), scenario.combatants.len());
    // The list grows as summoned creatures are added.
    for index in 0..=MAX_COMBATANTS {
        let Some(def) = scenario.combatants.get_mut(index) else { break };
        let Some(name) = def.from.take() else { continue };
        let field = combatant_field(index, def).key("from");
        // With a level, "Druid" means the class, even if the bestiary has a creature of that name.
        let class = def.level().and_then(|_| find_class(bestiary, &name));
        let found = class.or_else(|| find(&bestiary.combatants, &name));
        let found = found.ok_or_else(|| field.error(unknown_creature(bestiary, &name)))?;
        let (creature, notes) = flatten(bestiary, found, Some(def), definitions, &field)?;
        *def = inherit(&creature, def, &field)?;
        add_notes(def, notes);
        let is_kept = |name: &String| {
            def.actions.iter().any(|own| own.name == *name || own.from.as_ref() == Some(name))
        };
        let names = creature.actions.iter().map(|action| action.name.clone());
        let actions: Vec<_> = names.filter(|name| !is_kept(name)).collect();
        if !actions.is_empty() {
            dropped.push(DroppedActions { owner: def.name.clone(), actions });
        }
        if has_turn_actions(&creature) && !only_adds_actions(found) {
            opt_out_of_default_damage(def, &scenario.rules);
        }
        add_summons(&mut scenario.combatants, index, written, &bestiary.combatants);
        creature_names.push(creature.name);
    }
    let roots = json!([to_json(&scenario.combatants), to_json(&scenario.rules), creature_names]);
    let used = definitions.definitions_used_by(roots);
    scenario.import_definitions(&used);
    scenario.import_translations(&used);
    Ok(())
}

/// Resolves the creatures that `copies` of a newcomer may summon, apart from those that are waiting
/// in the scenario already.
pub fn resolve_summons(
    bestiary: &Scenario,
    newcomer: &mut CombatantDef,
    copies: usize,
    scenario: &Scenario,
    present: &[CombatantDef],
) -> Result<Vec<CombatantDef>> {
    let group = CombatantDef { count: Some((&copies).into()), ..newcomer.clone() };
    let (mut roster, first) = ([present, &[group]].concat(), present.len());
    let mut index = first;
    while let Some(def) = roster.get_mut(index).filter(|_| index <= first + MAX_COMBATANTS) {
        if index > first {
            *def = resolve_newcomer(bestiary, def, scenario)?;
        }
        add_summons(&mut roster, index, first + 1, &bestiary.combatants);
        index += 1;
    }
    let summoned = roster.split_off(first + 1);
    newcomer.actions = roster.swap_remove(first).actions;
    Ok(summoned)
}

/// Resolves a creature that joins a battle in progress.
pub fn resolve_newcomer(
    bestiary: &Scenario,
    creature: &CombatantDef,
    scenario: &Scenario,
) -> Result<CombatantDef> {
    let field = FieldPath::root(&creature.name);
    let (mut def, notes) = flatten(bestiary, creature, None, bestiary, &field)?;
    add_notes(&mut def, notes);
    let is_written = creature.from.is_none() && bestiary.own.opponents.contains(creature);
    if !is_written && !only_adds_actions(creature) {
        opt_out_of_default_damage(&mut def, &scenario.rules);
    }
    if let Some(defaults) = &bestiary.own.defaults {
        scenario.give_defaults(defaults, &mut def, &field)?;
    }
    Ok(def)
}

/// The creature with all that it inherits from its ancestors, and with its actions expanded. It also
/// has the options that its `heir` asks for. Returns notes on those that it cannot have.
fn flatten(
    bestiary: &Scenario,
    creature: &CombatantDef,
    heir: Option<&CombatantDef>,
    definitions: &Scenario,
    field: &FieldPath,
) -> Result<(CombatantDef, Vec<String>)> {
    let chain = ancestry(bestiary, creature, field)?;
    // Options go over the class, and under whatever builds on it.
    let class = chain.iter().rposition(|def| def.class.is_some() || !def.options.is_empty());
    let (class, mut wishes) = (class.unwrap_or(0), Wishes::default());
    heir.iter().chain(&chain[..class]).for_each(|def| wishes.add(def));
    let (mut flat, mut notes) = (None::<CombatantDef>, Vec::new());
    for (index, &child) in chain.iter().enumerate().rev() {
        let mut def = match &flat {
            Some(parent) => CombatantDef { from: None, ..inherit(parent, child, field)? },
            None => child.clone(),
        };
        expand_combatant_actions(&mut def, &definitions.actions, field)?;
        if index == class {
            def.options = child.options.clone();
            wishes.add(&CombatantDef { options: Default::default(), ..child.clone() });
            def.spells = Default::default();
            notes = build(&mut def, &wishes, definitions, field)?;
        }
        flat = Some(def);
    }
    Ok((flat.unwrap_or_default(), notes))
}

/// The creature, the one that it is `from`, and so on.
fn ancestry<'a>(
    bestiary: &'a Scenario,
    creature: &'a CombatantDef,
    field: &FieldPath,
) -> Result<Vec<&'a CombatantDef>> {
    let mut chain = vec![creature];
    while let Some(from) = chain.last().and_then(|last| last.from.as_ref()) {
        let is_in_chain = |def: &CombatantDef| chain.iter().any(|other| std::ptr::eq(*other, def));
        let found = find(&bestiary.combatants, from)
            .ok_or_else(|| field.error(unknown_creature(bestiary, from)))?;
        // A creature may inherit from a later one of its own name.
        let mut namesakes = bestiary.combatants.iter().filter(|def| is_same_name(&def.name, from));
        let parent =
            if is_in_chain(found) { namesakes.find(|def| !is_in_chain(def)) } else { Some(found) };
        match parent {
            Some(parent) if chain.len() < MAX_INHERITANCE_DEPTH => chain.push(parent),
            Some(_) => return field.fail(ErrorKind::Limit("64 creatures, each from the next")),
            None => {
                let names: Vec<_> =
                    chain.iter().map(|def| def.name.as_str()).chain([&**from]).collect();
                return field.fail(ErrorKind::ReferenceCycle(names.join(" -> ")));
            }
        }
    }
    Ok(chain)
}

/// The parent's keys, overridden by the child's. Tables of stats are merged.
fn inherit(parent: &CombatantDef, child: &CombatantDef, field: &FieldPath) -> Result<CombatantDef> {
    let base = CombatantDef { count: None, from: None, ..parent.clone() };
    let mut def = overlay(&base, child).map_err(|error| field.error(error.into()))?;
    // The parent was built with them.
    (def.options, def.spells) = Default::default();
    def.stats = base.stats.into_iter().chain(child.stats.clone()).collect();
    def.refill = base.refill.into_iter().chain(child.refill.clone()).collect();
    def.renews = base.renews.into_iter().chain(child.renews.clone()).collect();
    if !child.actions.is_empty() {
        return Ok(def);
    }
    // A creature's attacks are among its actions. So the child's `to_hit` must apply to those, and
    // its `damage`, which defines a basic attack, must take their place.
    let has_basic_attack = !child.damage.is_empty();
    for action in def.actions.iter_mut() {
        let of_strikes = action.strikes.iter_mut().flat_map(|strike| &mut strike.to_hit);
        for to_hit in action.to_hit.iter_mut().chain(of_strikes) {
            *to_hit = child.to_hit.clone().unwrap_or(to_hit.clone());
            if has_basic_attack && child.hit_chance.is_none() {
                def.to_hit.get_or_insert(to_hit.clone());
            }
        }
        if has_basic_attack && is_at_will(action) {
            action.when = Some((&false).into());
        }
    }
    Ok(def)
}

fn is_at_will(action: &Action) -> bool {
    let Action { trigger, when, uses, recharge, fallback, .. } = action;
    fallback.is_none()
        && trigger.is_none()
        && when.is_none()
        && uses.is_none()
        && recharge.is_none()
}

fn has_turn_actions(def: &CombatantDef) -> bool {
    def.actions.iter().any(|action| action.trigger.is_none())
}

/// Such a creature keeps the basic attack, as its `more_actions` are meant to come beside that.
fn only_adds_actions(creature: &CombatantDef) -> bool {
    creature.from.is_none() && creature.actions.is_empty() && !creature.more_actions.is_empty()
}

/// `rules.damage` would give a basic attack to a creature that has attacks of its own.
fn opt_out_of_default_damage(def: &mut CombatantDef, rules: &Rules) {
    if def.damage.is_empty() && has_turn_actions(def) && !rules.damage.is_empty() {
        def.attacks = Some((&0).into());
    }
}

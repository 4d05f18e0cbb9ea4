//! Changes the scenario of a battle in progress.

use std::collections::HashSet;

use super::error::{PathSegment, ScenarioError};
use super::fight::PreparedFight;
use super::model::{Effect, Scenario, look_up};
use super::new_level;
use super::prepare::prepare;
use super::setting::{ChangedValue, FightScope, Setting, SettingError};
use crate::battle::carry_over::Override;
use crate::terms::CombatantId;

/// An editable copy of a fight's scenario, with the values that were set in it.
pub struct Revision<'a> {
    old: &'a PreparedFight,
    pub scenario: Scenario,
    changed: Vec<ChangedValue>,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum RevisionError {
    #[error(transparent)]
    Setting(#[from] SettingError),
    #[error(transparent)]
    Scenario(#[from] ScenarioError),
    #[error(
        "it cannot change who is in a battle that is under way; set it on the scenario, or use `add` and `remove` in play"
    )]
    Roster,
    #[error(
        "starting effects and traits have been applied already, and scenery is in place; set it on the scenario, or use `tag` and `untag` in play"
    )]
    StartingEffect,
    #[error(
        "a hero can change its level only in a game that was begun with --manual; set it on the scenario, or `remove` the hero and `add` it again"
    )]
    Level,
}

impl<'a> Revision<'a> {
    pub fn new(old: &'a PreparedFight) -> Self {
        Self { old, scenario: old.scenario.clone(), changed: Vec::new() }
    }

    pub fn set(&mut self, setting: &Setting, scope: FightScope) -> Result<(), RevisionError> {
        let changed = setting.apply_in(&mut self.scenario, scope)?;
        let starting_keys =
            ["effect", "traits", "scenery"].map(|key| PathSegment::Name(key.into()));
        let mut keys = changed.iter().filter_map(|value| value.field.0.first());
        if keys.any(|key| starting_keys.contains(key)) {
            return Err(RevisionError::StartingEffect);
        }
        self.changed.extend(changed);
        Ok(())
    }

    /// Returns the changed fight, in which no id has changed, and the values to update.
    pub fn compile(mut self) -> Result<(PreparedFight, Vec<Override>), RevisionError> {
        let old = &self.old.compiled;
        let has_new_level = new_level::rebuild_heroes(&mut self.scenario, self.old)?;
        let fight = prepare(self.scenario, old.symbols.clone(), old.refereed)?;
        if !fight.compiled.names.starts_with(&old.names) {
            return Err(RevisionError::Roster);
        }
        let mut others = old.base_state.ids().filter(|id| !has_new_level.contains(id));
        if others.any(|id| traits_of(self.old, id) != traits_of(&fight, id)) {
            return Err(RevisionError::StartingEffect);
        }
        let set = self.changed.iter().flat_map(|changed| overrides(&fight, changed));
        let rebuilt = has_new_level.iter().flat_map(|id| new_level::overrides(&fight, *id));
        let overrides = set.chain(rebuilt).collect();
        Ok((fight, overrides))
    }
}

/// Each trait, with the parts of the condition that it names.
fn traits_of(fight: &PreparedFight, id: CombatantId) -> Vec<(&Effect, &[Effect])> {
    let parts = |effect: &Effect| {
        Some(&look_up(&fight.scenario.conditions, effect.condition.as_ref()?)?.1.effect[..])
    };
    let traits = fight.definition(id).traits.iter();
    traits.map(|effect| (effect, parts(effect).unwrap_or_default())).collect()
}

/// The initial values at or under the path that was set.
fn overrides(fight: &PreparedFight, changed: &ChangedValue) -> Vec<Override> {
    let members: HashSet<_> = changed.members.iter().collect();
    let is_member = |index: &usize| members.contains(&fight.compiled.names[*index]);
    let mut overrides = Vec::new();
    for (initial, field) in fight.compiled.initial_values.iter().zip(&fight.initial_fields) {
        let is_under = field.starts_in_combatant_with(&changed.field) || *field == changed.field;
        // `at+=5` changes the one number that is written there, and not the y that goes with it.
        let is_reached = changed.adjustment.is_none() || field.0.last() == changed.field.0.last();
        if is_under && is_reached {
            overrides.extend(initial.combatants.clone().filter(is_member).map(|index| Override {
                id: CombatantId::from_index(index),
                attribute: initial.attribute,
                adjustment: changed.adjustment,
                revives: changed.is_individual,
                keeps_losses: false,
            }));
        }
    }
    overrides
}

//! Applies traits to the base state, so that each battle need not apply them again.

use super::{rewrite_templates, set_templates};
use crate::battle::Battle;
use crate::battle::compiled::*;
use crate::dice::{Dice, FixedDice};
use crate::effects::{EffectApplier, EffectPart};
use crate::event::EventLog;
use crate::terms::CombatantId;

pub fn apply_in_advance(compiled: &mut CompiledScenario) {
    let is_known = |id: CombatantId| {
        let Instance { template, is_in_party, .. } = &compiled.instances[id.index()];
        template.arrives == Arrival::AtStart
            && !template.is_scenery
            && template.min_count.is_none()
            && !(*is_in_party && compiled.series.is_some())
            && template.starting_effects.iter().all(is_constant_trait)
    };
    let state = compiled.base_state.clone();
    let mut battle = Battle::resume(compiled, state, FixedDice(Dice::lowest), EventLog::off());
    compiled
        .base_state
        .ids()
        .filter(|id| is_known(*id))
        .for_each(|id| battle.apply_starting_effects(id));
    let state = battle.state;
    let templates = rewrite_templates(compiled, |owner, template| {
        if is_known(owner) {
            template.starting_effects.clear();
        }
    });
    compiled.base_state = state;
    set_templates(compiled, templates);
}

/// It involves no chance, and no initial value can read it.
fn is_constant_trait(rule: &EffectRule) -> bool {
    let is_plain = |part: EffectPart| {
        let kind = part.kind;
        !kind.changes_value() && !kind.is_unique_in_team() && kind.instant_effect(&part).is_none()
    };
    rule.applies_between_fights()
        && rule.always_applies()
        && rule.usage().formulas.iter().all(|formula| matches!(formula, Formula::Number(_)))
        && rule.parts.iter().flat_map(PartRule::samples).all(is_plain)
}

//! Makes sampled battles faster by rewriting a compiled scenario. The rules cannot tell the result
//! from the original: with the same dice they emit the same events, as long as tactics make every
//! choice. tests.rs holds it to that.
//!
//! The passes are, in order: `prune` removes what `possible` shows can never happen, `reaches` removes
//! the reaches that limit nothing, `hoist` moves cheap tests ahead of expensive ones, `traits` applies
//! traits in advance, and `closures` turns formulas into functions.

mod bounds;
mod closures;
mod hoist;
mod possible;
mod prune;
mod reaches;
#[cfg(test)]
mod tests;
mod traits;

use std::sync::Arc;

use crate::battle::compiled::{ActionLists, Listeners, Template};
use crate::battle::{CompiledScenario, Pause, State};
use crate::terms::CombatantId;
use possible::StatBounds;

/// Optimizes a fight, and then each later fight of its series. `from` is the state of a battle
/// that is under way, and the results are valid only from that state on.
pub fn optimize<'a>(
    first: &CompiledScenario,
    from: Option<&State>,
    later: impl IntoIterator<Item = (&'a Pause, &'a CompiledScenario)>,
) -> Vec<CompiledScenario> {
    // What is declared is attempted whatever tactics would do now, so nothing can be ruled out.
    if from.is_some_and(|state| state.ids().any(|id| state.schedule().declared(id).is_some())) {
        let later = later.into_iter().map(|(_, next)| next.clone());
        return std::iter::once(first.clone()).chain(later).collect();
    }
    let may_hold = from.is_some();
    let (optimized, mut stats) =
        optimize_fight(first, from, StatBounds::new(first, from), may_hold);
    let mut fights = vec![optimized];
    for (pause, next) in later {
        let previous = &fights[fights.len() - 1];
        // Nothing can be ruled out when effects come from earlier fights.
        if !previous.persistent.is_empty() {
            let mut next = next.clone();
            closures::compile_formulas(&mut next);
            fights.push(next);
            continue;
        }
        let mut at_start = StatBounds::new(next, None);
        at_start.carry_over(next, pause, previous, &stats);
        let (optimized, next_stats) = optimize_fight(next, None, at_start, may_hold);
        fights.push(optimized);
        stats = next_stats;
    }
    fights
}

/// Also returns the bounds of the stats throughout the fight. With `may_hold`, a person may have
/// held a triggered action back.
fn optimize_fight(
    original: &CompiledScenario,
    from: Option<&State>,
    at_start: StatBounds,
    may_hold: bool,
) -> (CompiledScenario, StatBounds) {
    let mut compiled = original.clone();
    let stats = prune::prune(&mut compiled, from, &at_start, may_hold);
    reaches::remove_needless_reaches(&mut compiled, from);
    hoist::skip_announcements(&mut compiled);
    hoist::hoist_conditions(&mut compiled, from);
    if from.is_none() {
        traits::apply_in_advance(&mut compiled);
    }
    compiled.listeners = Listeners::new(&compiled);
    closures::compile_formulas(&mut compiled);
    (compiled, stats)
}

/// Rewrites each template, given one combatant who has that template.
fn rewrite_templates(
    compiled: &CompiledScenario,
    mut rewrite: impl FnMut(CombatantId, &mut Template),
) -> Vec<Arc<Template>> {
    let mut templates = compiled.templates.clone();
    let mut owners: Vec<_> = compiled.base_state.ids().zip(&compiled.instances).collect();
    owners.dedup_by_key(|(_, instance)| instance.def_index);
    for (owner, instance) in owners {
        let template = Arc::make_mut(&mut templates[instance.def_index]);
        rewrite(owner, template);
        template.action_lists = ActionLists::new(&template.actions);
    }
    templates
}

fn set_templates(compiled: &mut CompiledScenario, templates: Vec<Arc<Template>>) {
    for instance in &mut compiled.instances {
        instance.template = templates[instance.def_index].clone();
    }
    compiled.templates = templates;
}

//! Removes each reach that covers the whole battlefield, so that the rules measure no distance for it.

use super::{rewrite_templates, set_templates};
use crate::battle::State;
use crate::battle::compiled::*;
use crate::effects::EffectType;
use crate::terms::Length;

pub fn remove_needless_reaches(compiled: &mut CompiledScenario, from: Option<&State>) {
    if !compiled.has_distance {
        return;
    }
    let Some(widest) = greatest_distance(compiled, from) else { return };
    let covers_everyone = |reach: &mut Formula| {
        reach.as_constant().is_some_and(|reach| Length(reach.to_i32().into()) >= widest)
    };
    let templates = rewrite_templates(compiled, |_, template| {
        for action in &mut template.actions {
            action.reach.take_if(covers_everyone);
            action.strikes.iter_mut().for_each(|strike| _ = strike.reach.take_if(covers_everyone));
        }
    });
    set_templates(compiled, templates);
}

/// On a line, everyone walks only toward someone else. So unless something pushes, no two
/// combatants are ever farther apart than the outermost two are now. `None` if there is no such bound.
fn greatest_distance(compiled: &CompiledScenario, from: Option<&State>) -> Option<Length> {
    let is_rolled = compiled.rolled_values.iter().any(|it| compiled.is_place(it.attribute));
    if from.is_none() && is_rolled || compiled.usage().kinds.contains(&EffectType::Push) {
        return None;
    }
    let view = View::new(compiled, from.unwrap_or(&compiled.base_state));
    let places = Vec::from_iter(view.state.ids().map(|id| view.place(id)));
    let is_a_line = places.iter().all(|place| place.y == places[0].y);
    let xs = places.iter().map(|place| place.x);
    Some(xs.clone().max()? - xs.min()?).filter(|_| is_a_line)
}
